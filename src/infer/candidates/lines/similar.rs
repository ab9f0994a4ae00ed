//! Builds a regex for given similar lines, for callers that cluster many lines.

use super::{LineSearchSpace, collect_groups};
use crate::budget::Budget;
use crate::infer::align::document_sample::DocumentSample;
use crate::infer::align::table::AlignmentTable;
use crate::infer::input::InferenceInput;
use crate::regex::expr::Regex;

/// Builds a regex that matches all `positives`, and rejects `negatives` where their words distinguish them.
pub(crate) fn build_regex(positives: &[&str], negatives: &[&str], budget: &Budget) -> Option<Regex> {
    let example = [positives[0].into()];
    let input = InferenceInput::new(&example, budget);
    let sample = DocumentSample::from_lines(positives.iter().chain(negatives).copied());
    let space = LineSearchSpace::from_table(&input, AlignmentTable::new(sample, 1, 0, budget), Vec::new());
    let candidate = collect_groups(space.table.group_count(), |group| group < positives.len());
    space.build_column_regex(&candidate)
}
