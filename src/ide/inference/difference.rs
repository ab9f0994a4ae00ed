//! Compares the matches of each candidate with those of the first, so that a row can say how it differs.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::candidate::SessionCandidate;
use super::marks::MatchUnit;
use crate::ide::document::edit::Extent;
use crate::text::document::Document;

/// The number of lines around the first example in which matches are compared.
const WINDOW_LINES: usize = 5000;
/// A longer line is quoted from where it differs from the example.
const MAX_WHOLE_LINE_BYTES: usize = 40;

/// How a candidate differs from the first.
#[derive(Debug, Clone)]
pub(crate) enum Difference {
    /// It takes the selection for lines where the first takes it for records, or the reverse.
    Unit,
    Matches {
        /// A quotation of a match that only this candidate has.
        gained: Option<String>,
        /// A quotation of a match that only the first candidate has.
        lost: Option<String>,
        /// Whether the whole document was compared.
        is_complete: bool,
    },
}

/// Sets the `difference` of every candidate but the first, from the matches around `example_line`.
pub(super) fn compute_differences(candidates: &mut [SessionCandidate], document: &Document, example_line: usize) {
    let [first, others @ ..] = candidates else { return };
    let end = (example_line + WINDOW_LINES / 2).max(WINDOW_LINES).min(document.line_count());
    let window = end.saturating_sub(WINDOW_LINES)..end;
    let first_matches = std::cell::LazyCell::new(|| find_matches(first, document, &window));
    for candidate in others {
        candidate.difference = Some(if candidate.get_unit() == first.get_unit() {
            let matches = find_matches(candidate, document, &window);
            let quote =
                |extent: &Extent| quote_match(document, extent, candidate.get_unit(), document.line(example_line));
            Difference::Matches {
                gained: find_missing(&matches, &first_matches).map(quote),
                lost: find_missing(&first_matches, &matches).map(quote),
                is_complete: window.len() == document.line_count(),
            }
        } else {
            Difference::Unit
        });
    }
}

fn find_matches(candidate: &SessionCandidate, document: &Document, lines: &Range<usize>) -> Vec<Extent> {
    candidate.build_matcher().and_then(|matcher| matcher.find_in_document(document, lines.clone())).unwrap_or_default()
}

/// Returns the first of `matches` that is not among `others`. Both are in document order.
fn find_missing<'a>(matches: &'a [Extent], others: &[Extent]) -> Option<&'a Extent> {
    let get_key = |extent: &Extent| (extent.start, extent.end);
    matches.iter().find(|extent| others.binary_search_by_key(&get_key(extent), get_key).is_err())
}

/// Returns a fragment, the first line of a record, or a line from its first word that `example` lacks.
fn quote_match(document: &Document, extent: &Extent, unit: MatchUnit, example: &str) -> String {
    let line = document.line(extent.start.line);
    let strip_digits = |word: &str| word.replace(|c: char| c.is_ascii_digit(), "");
    let example_words: FxHashSet<String> = example.split_whitespace().map(strip_digits).collect();
    let new_word = line.split_whitespace().position(|word| !example_words.contains(&strip_digits(word)));
    match (unit, new_word) {
        (MatchUnit::Fragment, _) => line[extent.start.byte..extent.end.byte].to_owned(),
        (MatchUnit::Line, Some(index)) if index > 0 && line.len() > MAX_WHOLE_LINE_BYTES => {
            format!("…{}", Vec::from_iter(line.split_whitespace().skip(index)).join(" "))
        }
        _ => line.to_owned(),
    }
}
