//! The errors of an inference request.

use crate::limits;

/// Why a request failed. The message is one line and names the cause.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no example, or all examples are whitespace.
    #[error("no examples: give at least one line that is not blank")]
    NoExamples,
    /// This string is both a positive and a negative example.
    #[error("{0:?} is both an example and a counter-example")]
    Contradiction(String),
    /// An example has this many bytes, which exceeds [`limits::MAX_EXAMPLE_BYTES`].
    #[error("an example of {0} bytes exceeds the limit of {kb} KB", kb = limits::MAX_EXAMPLE_BYTES / 1024)]
    ExampleTooLong(usize),
    /// The number of examples exceeds [`limits::MAX_EXAMPLES`].
    #[error("more examples than the limit of {}", limits::MAX_EXAMPLES)]
    TooManyExamples,
    /// The document exceeds [`limits::MAX_DOCUMENT_BYTES`].
    #[error("the document exceeds the limit of {} MB", limits::MAX_DOCUMENT_BYTES >> 20)]
    DocumentTooLarge,
    /// The document exceeds [`limits::MAX_DOCUMENT_LINES`].
    #[error("the document exceeds the limit of {} million lines", limits::MAX_DOCUMENT_LINES / 1_000_000)]
    TooManyLines,
    /// The record that starts at this 1-based line exceeds [`limits::MAX_RECORD_LINES`].
    #[error("the record at line {0} does not end within the limit of {max} lines", max = limits::MAX_RECORD_LINES)]
    RecordTooLong(usize),
    /// The line range of an example record is invalid.
    #[error("record {first_line}-{last_line} {reason}")]
    InvalidRecord {
        /// The first line of the range, from 1.
        first_line: usize,
        /// The last line of the range, from 1.
        last_line: usize,
        /// Why the range is invalid.
        reason: String,
    },
    /// The `alpha` parameter is outside `0.0..=1.0`.
    #[error("alpha must be from 0 to 1, not {0}")]
    Alpha(f64),
    /// A user-defined pattern is invalid.
    #[error("pattern {name:?}: {reason}")]
    Pattern {
        /// The name of the pattern.
        name: String,
        /// Why the pattern is invalid.
        reason: String,
    },
    /// No capture group can be created for a field.
    #[error("field {name:?}: {}", cause.format_message(name))]
    Field {
        /// The name of the field.
        name: String,
        /// Why the group cannot be created.
        cause: FieldError,
    },
    /// The learner with this name requires negative examples, but has none.
    #[error(
        "{0} needs strings that must not match, or it accepts everything: add counter-examples, or a document with other lines"
    )]
    NoNegatives(&'static str),
    /// The input is valid, but no usable regex was found.
    #[error("no regex found: {0}")]
    NoRegexFound(&'static str),
    /// An example pair of a replacement is invalid. The string is the message.
    #[error("{0}")]
    Pair(String),
    /// No single rule is consistent with the example pairs. The string describes the one or two that conflict.
    #[error("no one rule {0}")]
    NoRule(String),
    /// The flavor cannot express the best regex with the same semantics.
    #[error("{flavor} cannot run the best regex, which {reason}{}", format_flavor_hint(capable_flavors))]
    UnsupportedByFlavor {
        /// The name of the flavor.
        flavor: &'static str,
        /// The unsupported requirement, as a clause that follows "which".
        reason: String,
        /// The names of the flavors that can run the regex.
        capable_flavors: Vec<&'static str>,
    },
    /// The request omits anchors, but the best regex is incorrect or unsafe without them.
    #[error(
        "the best regex needs its anchors: without them it contradicts an example or counter-example, or can backtrack excessively"
    )]
    NeedsAnchors,
    /// A regex from an earlier search violates a label of this request, or is unsafe to run.
    #[error("regex \"{regex}\" {reason}")]
    VerificationFailed {
        /// The rendered regex.
        regex: String,
        /// The violated label or the backtracking risk.
        reason: String,
    },
}

/// Why no capture group can be created for a field.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldError {
    /// No example contains this value.
    ValueNotFound(String),
    /// The value occurs several times and no occurrence is selected, or the selected occurrence does not exist.
    AmbiguousValue {
        /// The value of the field.
        value: String,
        /// The number of occurrences of `value` in the example.
        occurrence_count: usize,
    },
    /// The field name is not a valid group name in the flavor.
    InvalidName {
        /// The name of the flavor.
        flavor: &'static str,
        /// A similar, valid name.
        suggestion: String,
    },
    /// One example has two fields with the same name.
    DuplicateName,
    /// The field overlaps the field with this name.
    Overlaps(String),
    /// No regex for the examples has a group at the span of the field.
    NotAligned,
}

impl FieldError {
    fn format_message(&self, name: &str) -> String {
        match self {
            Self::ValueNotFound(value) if value.is_empty() => {
                "the value is empty; specify a substring of an example".to_owned()
            }
            Self::ValueNotFound(value) => {
                format!("{value:?} is in no example; the value must match exactly, including case and whitespace")
            }
            Self::AmbiguousValue { value, occurrence_count: 1 } => {
                format!("{value:?} occurs only once in its example; use {name}={value}")
            }
            Self::AmbiguousValue { value, occurrence_count } => format!(
                "{value:?} occurs {occurrence_count} times in its example; select an occurrence, from {name}@1={value} to {name}@{occurrence_count}={value}"
            ),
            Self::InvalidName { flavor, suggestion } => format!("invalid group name in {flavor}; try {suggestion}"),
            Self::DuplicateName => "the name is used twice in one example; rename the second field".to_owned(),
            Self::Overlaps(other) => format!("the value overlaps field {other:?}; fields must be disjoint"),
            Self::NotAligned => {
                "cannot create the group: every example must contain the field values in the same order".to_owned()
            }
        }
    }
}

fn format_flavor_hint(capable_flavors: &[&str]) -> String {
    if capable_flavors.is_empty() {
        String::new()
    } else {
        format!("; these flavors can: {}", capable_flavors.join(", "))
    }
}
