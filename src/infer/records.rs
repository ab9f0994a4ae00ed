//! Infers regexes for records of several lines, from example records in a document.

use std::ops::Range;

use super::candidates::records::{RecordLabels, generate_record_regexes};
use super::verify::records::{VerifiedRecords, verify_records};
use crate::budget::Budget;
use crate::error::Error;
use crate::limits::MAX_RECORD_LINES;
use crate::regex::expr::record::RecordRegex;
use crate::regex::render::Flavor;
use crate::text::document::Document;

/// The example records from which to infer a regex.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RecordRequest<'a> {
    pub document: &'a Document,
    /// Zero-based line ranges, in any order. Their leading and trailing blank lines are ignored.
    pub examples: &'a [Range<usize>],
    /// Zero-based line ranges. No match may contain the first non-blank line of one.
    pub counter_examples: &'a [Range<usize>],
    pub flavor: Flavor,
    /// The maximum number of candidates to return.
    pub top: usize,
}

/// A verified regex for records like the examples.
#[derive(Debug, Clone)]
pub(crate) struct RecordCandidate {
    pub regex: RecordRegex,
    /// The regex in the request's flavor.
    pub text: String,
    /// The line ranges of its matches in the document, ascending and disjoint.
    pub records: Vec<Range<usize>>,
}

/// Returns at least one candidate, best first. Each has distinct matches, which include every example.
///
/// # Errors
/// If an example is invalid, no regex matches exactly the examples, or the flavor cannot match across lines.
pub(crate) fn infer_records(request: &RecordRequest<'_>, budget: &Budget) -> Result<Vec<RecordCandidate>, Error> {
    let RecordRequest { document, flavor, top, .. } = *request;
    let examples = normalize_examples(request)?;
    let labels = RecordLabels { examples: &examples, negative_lines: &find_negative_lines(request, &examples)? };
    let (mut candidates, mut first_error) = (Vec::<RecordCandidate>::new(), None);
    for regex in generate_record_regexes(document, labels, flavor.has_lookahead(), budget) {
        if !candidates.is_empty() && regex.has_arbitrary_body() {
            continue;
        }
        match verify_records(&regex, document, labels, flavor) {
            Ok(VerifiedRecords { records, .. }) if candidates.iter().any(|other| other.records == records) => {}
            Ok(VerifiedRecords { text, records }) => candidates.push(RecordCandidate { regex, text, records }),
            // A worse candidate would hide that a record exceeds the limit.
            Err(error @ Error::RecordTooLong(_)) if candidates.is_empty() => return Err(error),
            Err(error) => first_error = first_error.or(Some(error)),
        }
        if candidates.len() >= top.max(1) {
            break;
        }
    }
    if candidates.is_empty() {
        return Err(first_error.unwrap_or(Error::NoRegexFound(match labels.negative_lines {
            [] => "the records have no common start and end",
            _ => "no start line or inner line distinguishes the records from the counter-examples",
        })));
    }
    Ok(candidates)
}

/// Returns the examples without surrounding blank lines, sorted and without duplicates.
fn normalize_examples(request: &RecordRequest<'_>) -> Result<Vec<Range<usize>>, Error> {
    let mut examples: Vec<_> =
        request.examples.iter().map(|example| trim_example(example, request.document)).collect::<Result<_, _>>()?;
    examples.sort_by_key(|example| (example.start, example.end));
    examples.dedup();
    if let Some([first, second]) = examples.array_windows().find(|[first, second]| first.end > second.start) {
        return Err(build_example_error(second, format!("overlaps record {}-{}", first.start + 1, first.end)));
    }
    if examples.is_empty() { Err(Error::NoExamples) } else { Ok(examples) }
}

/// Returns the first non-blank line of each counter-example. Fails if one is in `examples`.
fn find_negative_lines(request: &RecordRequest<'_>, examples: &[Range<usize>]) -> Result<Vec<usize>, Error> {
    let find_line = |counter_example: &Range<usize>| {
        let line = trim_example(counter_example, request.document)?.start;
        let Some(example) = examples.iter().find(|example| example.contains(&line)) else { return Ok(line) };
        let reason = format!("is a counter-example, but starts in the example {}-{}", example.start + 1, example.end);
        Err(build_example_error(counter_example, reason))
    };
    request.counter_examples.iter().map(find_line).collect()
}

fn trim_example(example: &Range<usize>, document: &Document) -> Result<Range<usize>, Error> {
    if example.end > document.line_count() {
        return Err(build_example_error(example, format!("ends after the last line, {}", document.line_count())));
    }
    if example.len() > MAX_RECORD_LINES {
        return Err(Error::RecordTooLong(example.start + 1));
    }
    document
        .trim_blank_lines(example.clone())
        .ok_or_else(|| build_example_error(example, "has only blank lines".to_owned()))
}

fn build_example_error(example: &Range<usize>, reason: String) -> Error {
    Error::InvalidRecord { first_line: example.start + 1, last_line: example.end, reason }
}
