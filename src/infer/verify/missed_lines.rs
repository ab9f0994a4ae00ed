//! Finds outlier lines of a large document that are missing from its sample.

use crate::infer::align::document_sample::is_fully_sampled;
use crate::infer::input::{CandidateRegex, InferenceInput};
use crate::regex::matcher::Matcher;
use crate::text::sample::{sample_items, sample_matches};

const BATCH_LINES: usize = 8192;
const MAX_MISSED_LINES_PER_BATCH: usize = 16;
const MAX_MISSED_LINES: usize = 200;

/// Returns the indexes of lines that match the short form of `candidate` but not the full form, except those in
/// `input.missed_lines`. Either the full form is too specific or the short form too general; adding the lines to the
/// sample decides which.
pub(crate) fn find_missed_lines(candidate: &CandidateRegex, input: &InferenceInput<'_, '_>) -> Vec<usize> {
    let Some(document) = input.document.filter(|document| !is_fully_sampled(document)) else { return Vec::new() };
    let Some(matchers) = candidate.short.as_ref().and_then(Matcher::new).zip(Matcher::new(&candidate.regex)) else {
        return Vec::new();
    };
    let missed_lines = sample_matches(document.line_count(), BATCH_LINES, MAX_MISSED_LINES_PER_BATCH, |lines| {
        let (short, full) = matchers.clone();
        let is_missed = move |&line: &usize| short.is_match(document.line(line)) && !full.is_match(document.line(line));
        let lines = if input.budget.check().is_ok() { lines } else { 0..0 };
        lines.filter(is_missed).filter(|line| !input.missed_lines.contains(line))
    });
    sample_items(&missed_lines, MAX_MISSED_LINES)
}
