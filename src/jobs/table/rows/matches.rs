//! The table of a regex: one row per match.

use super::{RowSink, ScanCounts};
use crate::infer::layout::LineRole;
use crate::jobs::table::{Extractor, Row};
use crate::regex::matcher::Matcher;
use crate::text::blocks::LineBlock;

pub(crate) struct MatchRows {
    pub extractor: Extractor,
    /// Matches the lines that are similar to the examples.
    pub similar_line_matcher: Option<Matcher>,
}

impl MatchRows {
    pub(super) fn scan_block(&self, block: LineBlock<'_>, sink: &mut impl RowSink) -> ScanCounts {
        let mut counts = ScanCounts::default();
        let (extractor, similar_line_matcher) = (self.extractor.clone(), self.similar_line_matcher.clone());
        let needle =
            extractor.find_shared_literal(similar_line_matcher.as_ref()).filter(|_| !sink.needs_unmatched_lines());
        let mut row = Row::default();
        for (index, line) in block.find_lines_containing(needle) {
            let line_number = block.line_offset + index + 1;
            let is_match = extractor.each_row(line, &mut row, |row| {
                sink.add_row(line_number, |index| Some(line[row.cell_spans[index].clone()?].into()));
            });
            // A file's first line may be a header.
            let is_similar = |matcher: &Matcher| line_number > 1 && matcher.is_match(line);
            match is_match {
                Some(true) => counts.matching_line_count += 1,
                Some(false) if similar_line_matcher.as_ref().is_some_and(is_similar) => {
                    sink.add_skipped_line(line_number, line, LineRole::Other);
                }
                Some(false) => sink.add_skipped_line(line_number, line, LineRole::Blank),
                None => counts.undecided_line_count += 1,
            }
        }
        counts
    }
}
