//! Finds the occurrences in the document of fragments that were given without a span.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use rustc_hash::FxHashSet;

use crate::budget::Budget;
use crate::text::document::{Document, Span};

/// The maximum number of scans. A text that occurs only inside longer texts is searched for again without those.
const MAX_ROUNDS: usize = 8;
/// The number of occurrences to examine for all positive examples, unless the minimum per example gives more.
const BASE_OCCURRENCE_BUDGET: usize = 200_000;
const MIN_OCCURRENCES_PER_POSITIVE: usize = 50;
/// The number of occurrences to collect for all negative examples, unless the minimum per example gives more.
const NEGATIVE_OCCURRENCE_BUDGET: usize = 5000;
const MIN_OCCURRENCES_PER_NEGATIVE: usize = 20;
/// The number of bytes on each side of an occurrence that are compared to detect duplicates.
const CONTEXT_BYTES: usize = 24;

/// Returns, for each of `texts`, its first occurrence outside the longer `texts` that has no [`BoundaryViolations`],
/// or else the first with the least severe ones.
pub fn find_best_occurrences(document: &Document, texts: &[&str], budget: &Budget) -> Vec<Option<Span>> {
    let mut best: Vec<Option<(BoundaryViolations, Range<usize>)>> = vec![None; texts.len()];
    let mut remaining_visits = BASE_OCCURRENCE_BUDGET.max(MIN_OCCURRENCES_PER_POSITIVE * texts.len());
    visit_occurrences(document, texts, budget, |index, bytes| {
        let violations = BoundaryViolations::from_span(document.text(), &bytes);
        if best[index].as_ref().is_none_or(|(best_violations, _)| violations < *best_violations) {
            best[index] = Some((violations, bytes));
        }
        remaining_visits = remaining_visits.saturating_sub(1);
        violations == BoundaryViolations::default() || remaining_visits == 0
    });
    best.into_iter().map(|best| Some(document.resolve_span(best?.1))).collect()
}

/// Returns the first occurrences of each of `texts`, keeping one of those that have the same context.
pub fn find_first_occurrences(document: &Document, texts: &[&str], budget: &Budget) -> Vec<Vec<Span>> {
    let limit = MIN_OCCURRENCES_PER_NEGATIVE.max(NEGATIVE_OCCURRENCE_BUDGET / texts.len().max(1));
    let (mut occurrences, mut seen) = (vec![Vec::new(); texts.len()], FxHashSet::default());
    visit_occurrences(document, texts, budget, |index, bytes| {
        let span = document.resolve_span(bytes);
        let line = document.line(span.line).as_bytes();
        let context = span.bytes.start.saturating_sub(CONTEXT_BYTES)..line.len().min(span.bytes.end + CONTEXT_BYTES);
        if seen.insert((index, &line[context])) {
            occurrences[index].push(span);
        }
        occurrences[index].len() >= limit
    });
    occurrences
}

/// Calls `visit` with the index in `texts` and the byte range of each occurrence, until it returns `true` for that
/// index.
fn visit_occurrences(
    document: &Document,
    texts: &[&str],
    budget: &Budget,
    mut visit: impl FnMut(usize, Range<usize>) -> bool,
) {
    let mut unseen: Vec<usize> = (0..texts.len()).collect();
    for _ in 0..MAX_ROUNDS {
        if unseen.is_empty() || budget.is_cancelled() {
            return;
        }
        let patterns = unseen.iter().map(|&index| texts[index]);
        let Ok(searcher) = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(patterns) else {
            return;
        };
        let (mut is_seen, mut is_done, mut pending_count) =
            (vec![false; texts.len()], vec![false; texts.len()], unseen.len());
        for found in searcher.find_iter(document.text()) {
            let index = unseen[found.pattern()];
            is_seen[index] = true;
            if !is_done[index] && visit(index, found.range()) {
                (is_done[index], pending_count) = (true, pending_count - 1);
            }
            if pending_count == 0 || budget.is_cancelled() {
                break;
            }
        }
        if !is_seen.contains(&true) {
            return;
        }
        unseen.retain(|&index| !is_seen[index]);
    }
}

/// The ways in which an occurrence is part of a longer token, the most severe first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct BoundaryViolations {
    is_in_word: bool,
    /// Like `1.2` in `1.2.3`.
    is_in_number: bool,
}

impl BoundaryViolations {
    fn from_span(text: &str, bytes: &Range<usize>) -> Self {
        let (before, after) = (&text[..bytes.start], &text[bytes.end..]);
        let is_separator = |c: char| matches!(c, '.' | ':' | '-');
        Self {
            is_in_word: before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric),
            is_in_number: before.strip_suffix(is_separator).is_some_and(|rest| rest.ends_with(char::is_numeric))
                || after.strip_prefix(is_separator).is_some_and(|rest| rest.starts_with(char::is_numeric)),
        }
    }
}
