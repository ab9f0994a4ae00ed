//! Finds the matches of a regex in an open document, whether they lie within a line or span several.

use std::ops::Range;

use super::edit::{Extent, Point, get_selected_lines, lines_to_extent, to_extent};
use super::masked_text::{MatchCount, StopScan};
use super::state::DocumentState;
use crate::budget::Budget;
use crate::ide::error::RequestError;
use crate::jobs::preview::Finder;
use crate::regex::matcher::multiline::MultilineMatcher;
use crate::regex::matcher::record::RecordMatcher;
use crate::text::document::{Document, Span};

/// A compiled regex.
#[derive(Debug)]
pub(crate) enum TextMatcher {
    /// Runs on each line.
    Lines(Finder),
    /// An inferred regex for records.
    Records(Box<RecordMatcher>),
    /// A typed regex that runs on the whole text.
    Multiline(MultilineMatcher),
}

impl TextMatcher {
    /// Returns the first `limit` matches that overlap `lines`. It runs after every keystroke, so a regex for single
    /// lines does not copy the whole text.
    pub fn find_matches(
        &self,
        file: &DocumentState,
        lines: Range<usize>,
        limit: usize,
        budget: &Budget,
    ) -> Result<Vec<Extent>, RequestError> {
        let mut matches = Vec::new();
        if let Self::Lines(finder) = self {
            file.to_masked_text().scan(finder, lines, budget, |span| {
                matches.push(to_extent(&span));
                if matches.len() < limit { Ok(()) } else { Err(StopScan) }
            });
        } else {
            matches = self.find_in_document(&*file.get_document(budget)?, lines)?;
            matches.truncate(limit);
        }
        Ok(matches)
    }

    /// Returns the matches that overlap `lines` of `document`. A record ends at [`Point::end_of`].
    pub fn find_in_document(&self, document: &Document, lines: Range<usize>) -> Result<Vec<Extent>, RequestError> {
        let mut matches: Vec<Extent> = match self {
            Self::Lines(finder) => {
                let find_in_line = |line: usize| {
                    let spans = finder.find_all(document.line(line)).into_iter().flatten();
                    spans.map(move |bytes| to_extent(&Span { line, bytes }))
                };
                (lines.start..lines.end.min(document.line_count())).flat_map(find_in_line).collect()
            }
            Self::Records(matcher) => {
                matcher.find_records(&Vec::from_iter(document.lines()))?.iter().map(lines_to_extent).collect()
            }
            Self::Multiline(matcher) => {
                find_byte_ranges(matcher, document)?.iter().map(|bytes| resolve_extent(document, bytes)).collect()
            }
        };
        matches.retain(|extent| extent.start.line < lines.end && lines.start <= extent.end.line);
        Ok(matches)
    }

    pub fn count_matches(&self, file: &DocumentState, budget: &Budget) -> Result<MatchCount, RequestError> {
        let masked_text = file.to_masked_text();
        if let Self::Lines(finder) = self {
            return Ok(masked_text.count_matches(finder, masked_text.line_range(), budget));
        }
        let matches = self.find_matches(file, masked_text.line_range(), usize::MAX, budget)?;
        let mut lines: Vec<usize> = matches.iter().flat_map(get_selected_lines).collect();
        lines.dedup();
        Ok(MatchCount { matches: matches.len(), lines: lines.len(), is_complete: true })
    }
}

/// Returns the offsets in `document` of all matches of `matcher`.
pub(crate) fn find_byte_ranges(
    matcher: &MultilineMatcher,
    document: &Document,
) -> Result<Vec<Range<usize>>, RequestError> {
    matcher.find_iter(document.text(), 0).collect::<Option<_>>().ok_or(RequestError::BacktrackingLimit)
}

/// Converts the offsets `bytes` of `document` to an extent.
pub(crate) fn resolve_extent(document: &Document, bytes: &Range<usize>) -> Extent {
    let resolve_point = |offset: usize| match document.resolve_span(offset..offset) {
        Span { line, .. } if line == document.line_count() => Point::end_of(line.saturating_sub(1)),
        span => to_extent(&span).start,
    };
    resolve_point(bytes.start)..resolve_point(bytes.end)
}
