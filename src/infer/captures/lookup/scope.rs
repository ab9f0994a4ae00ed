//! Decides which lines of the document should be rows, from its layout and the example.

use std::ops::Range;

use memchr::memmem::Finder;

use super::identifier::{find_event_identifier, is_record};
use super::locator::{FieldLocator, build_context_expr, is_keyed};
use super::{FieldSpans, SampledLine};
use crate::infer::captures::Field;
use crate::infer::label_set::LabelSet;
use crate::regex::expr::{Boundary, CharSet, Regex};
use crate::regex::matcher::Matcher;
use crate::text::document::Document;
use crate::text::lexer::{is_word_char, split_words};
use crate::text::sample::{SampleLimits, sample_items};

/// The limits on the sample of the document, and on that of the event's lines.
const SAMPLE_LIMITS: SampleLimits = SampleLimits { min_count: 8, max_count: 2000, max_bytes: 2 << 20 };

/// The evidence that a line should be a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    /// It has the example's event identifier.
    Event,
    /// The lines are records, and the fields are values of keys.
    Records,
    /// The regex matches it, or it differs from the example only in data and punctuation.
    SameWords,
    /// The fields are constant in the regex's rows, so the user expects other lines.
    ConstantFields,
}

impl ScopeKind {
    pub fn allows(self, locator: &FieldLocator) -> bool {
        self != Self::ConstantFields || locator.is_edge_cell
    }
}

/// The text of the example by which its producer identifies the event.
pub(super) struct EventIdentifier {
    pub bytes: Range<usize>,
}

impl EventIdentifier {
    pub fn get_boundary() -> Boundary {
        Boundary::NotNextTo(CharSet::word())
    }

    pub fn to_regex(&self, example: &str) -> Regex {
        Regex::bounded(build_context_expr(example, self.bytes.clone()), Self::get_boundary())
    }

    /// Returns `None` unless all examples have the same identifier, and `fields` are values of that event rather than
    /// columns of every line, as the header fields and the whole message are.
    fn detect(labels: &LabelSet<'_>, document: &Document, fields: &[&Field<'_>]) -> Option<Self> {
        let example = fields[0].example;
        let lines: Vec<&str> = sample_lines(document, None).chain([example]).collect();
        let bytes = find_event_identifier(&lines, example)?;
        let overlaps = |field: &&Field<'_>| field.bytes.start < bytes.end && bytes.start < field.bytes.end;
        let is_whole_message = |field: &&Field<'_>| {
            field.bytes.end == example.len()
                && example.get(bytes.end..field.bytes.start).is_some_and(|gap| !gap.contains(is_word_char))
        };
        let is_event_value = |field: &&Field<'_>| field.bytes.start >= bytes.end || is_keyed(field);
        let is_shared = labels.positives.iter().all(|positive| positive.text.contains(&example[bytes.clone()]));
        let is_selected = is_shared
            && fields.iter().any(is_event_value)
            && !fields.iter().any(|field| overlaps(field) || is_whole_message(field));
        is_selected.then_some(Self { bytes })
    }
}

pub(super) struct RowScope<'a> {
    pub kind: ScopeKind,
    pub identifier: Option<EventIdentifier>,
    pub lines: Vec<SampledLine<'a>>,
}

impl<'a> RowScope<'a> {
    /// `extract_row` runs the whole-line regex. Returns `None` if nothing suggests other rows than its own.
    pub fn detect(
        labels: &LabelSet<'a>,
        fields: &[&Field<'_>],
        extract_row: &impl Fn(&str) -> Option<FieldSpans>,
    ) -> Option<Self> {
        let (document, example) = (labels.document?, fields[0].example);
        let identifier = EventIdentifier::detect(labels, document, fields);
        let needle = identifier.as_ref().map(|identifier| &example[identifier.bytes.clone()]);
        let to_sampled_line = |text| SampledLine { text, regex_row: extract_row(text), is_in_scope: true };
        let mut lines: Vec<_> = sample_lines(document, needle).map(to_sampled_line).collect();
        let example_words = list_textual_words(example);
        let has_same_words = |line: &SampledLine<'_>| list_textual_words(line.text) == example_words;
        let kind = if let Some(identifier) = &identifier {
            let matcher = Matcher::new(&identifier.to_regex(example))?;
            lines.iter_mut().for_each(|line| line.is_in_scope = matcher.is_match(line.text));
            ScopeKind::Event
        } else if is_record(example) && fields.iter().all(|field| is_keyed(field)) {
            ScopeKind::Records
        } else if lines.iter().any(|line| line.regex_row.is_none() && has_same_words(line)) {
            lines.iter_mut().for_each(|line| line.is_in_scope = line.regex_row.is_some() || has_same_words(line));
            ScopeKind::SameWords
        } else if lines.iter().all(|line| has_example_values(line, fields)) {
            ScopeKind::ConstantFields
        } else {
            return None;
        };
        Some(Self { kind, identifier, lines })
    }
}

/// Samples the non-blank lines of `document`, and separately those that contain `needle`, which may be rare.
fn sample_lines<'a>(document: &'a Document, needle: Option<&str>) -> impl Iterator<Item = &'a str> + use<'a> {
    let count = SAMPLE_LIMITS.compute_count(document.line_count(), document.text().len());
    let sample_indexes = |finder: Option<Finder<'_>>| {
        let indexes: Vec<_> = document.find_lines_containing(finder.as_ref(), 0..document.line_count()).collect();
        sample_items(&indexes, count)
    };
    let mut indexes = sample_indexes(None);
    indexes.extend(needle.into_iter().flat_map(|needle| sample_indexes(Some(Finder::new(needle)))));
    indexes.sort_unstable();
    indexes.dedup();
    indexes.into_iter().map(|index| document.line(index)).filter(|line| !line.trim().is_empty())
}

fn list_textual_words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    split_words(line, &mut words);
    words.iter().filter(|word| word.is_textual()).map(|word| &line[word.bytes()]).collect()
}

/// Whether the regex extracts from `line` the values of `fields`, or no row.
fn has_example_values(line: &SampledLine<'_>, fields: &[&Field<'_>]) -> bool {
    let mut pairs = line.regex_row.iter().flatten().zip(fields);
    pairs.all(|(span, field)| span.clone().is_some_and(|span| line.text[span] == field.example[field.bytes.clone()]))
}
