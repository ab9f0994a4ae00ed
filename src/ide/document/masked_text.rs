//! The text that regexes are inferred from and run on: a document with the inserted regexes masked out.

use std::ops::Range;

use super::buffer::Buffer;
use super::tracked_spans::TrackedSpans;
use crate::budget::{Budget, StopReason};
use crate::jobs::preview::{Finder, LineScan, LineSearcher, NearMissEffort};
use crate::text::document::Span;

/// The approximate size of the block that a scan copies at a time.
const BLOCK_BYTES: usize = 256 * 1024;

#[derive(Debug, Clone)]
pub(crate) struct MaskedText {
    pub buffer: Buffer,
    pub masked_spans: TrackedSpans,
}

impl MaskedText {
    pub fn line_range(&self) -> Range<usize> {
        0..self.buffer.line_count()
    }

    /// Returns the masked text of `lines` with their line breaks. Line numbers and byte columns are preserved.
    pub fn get_text(&self, lines: Range<usize>) -> String {
        let mut text = String::with_capacity(self.buffer.lines(lines.clone()).len_bytes());
        let mut next = lines.start;
        let masked_lines = self.masked_spans.chunk_by(|left, right| left.line == right.line);
        for index in masked_lines.map(|spans| spans[0].line).filter(|line| lines.contains(line)) {
            text.extend(self.buffer.lines(next..index).chunks());
            let line = self.mask_line(index);
            text += &line;
            let line_break = self.buffer.lines(index..index + 1).byte_slice(self.buffer.line(index).len_bytes()..);
            match line_break.len_bytes() {
                // Around an empty line, CR and LF would merge into one line break, and an empty last line would vanish.
                _ if line.is_empty() && text.ends_with('\r') => text += "\r\n",
                0 if line.is_empty() => text += self.buffer.detect_line_break(),
                _ => text.extend(line_break.chunks()),
            }
            next = index + 1;
        }
        text.extend(self.buffer.lines(next..lines.end).chunks());
        text
    }

    /// Calls `on_match` for each match in `lines`, until it returns [`StopScan`]. Returns whether every line was
    /// scanned and decided.
    pub fn scan(
        &self,
        finder: &Finder,
        lines: Range<usize>,
        budget: &Budget,
        mut on_match: impl FnMut(Span) -> Result<(), StopScan>,
    ) -> bool {
        let (first, end) = (lines.start, lines.end.min(self.line_range().end));
        let mut scan = LineScan::new(finder, 0, NearMissEffort::Bounded, budget);
        let (mut next, search) = (first, LineSearcher::new(finder, budget));
        while next < end && !scan.has_stopped() {
            let block = next..self.buffer.find_line_after_bytes(next, BLOCK_BYTES).min(end);
            next = block.end;
            let result = scan.scan_block(&self.get_text(block), |index, text| {
                let line = first + index;
                let is_masked = text.is_empty() && !self.masked_spans.on_line(line).is_empty();
                search.find_spans(text).filter(|_| !is_masked).try_for_each(|bytes| on_match(Span { line, bytes }))
            });
            if result.is_err() {
                return false;
            }
        }
        let summary = scan.finish();
        summary.stop == StopReason::Finished && summary.undecided_lines == 0
    }

    pub fn count_matches(&self, finder: &Finder, lines: Range<usize>, budget: &Budget) -> MatchCount {
        let (mut count, mut last) = (MatchCount::default(), None);
        count.is_complete = self.scan(finder, lines, budget, |span| {
            count.matches += 1;
            count.lines += usize::from(last.replace(span.line) != Some(span.line));
            Ok(())
        });
        count
    }

    /// Returns line `index` with inserted regexes replaced by spaces, or an empty string if only whitespace remains.
    fn mask_line(&self, index: usize) -> String {
        let mut line = String::from(self.buffer.line(index));
        for bytes in self.masked_spans.on_line(index).iter().map(|span| span.bytes.clone()) {
            if line.get(bytes.clone()).is_some() {
                line.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
            }
        }
        if line.trim().is_empty() { String::new() } else { line }
    }
}

/// Returned by a callback to end a scan.
#[derive(Debug)]
pub(crate) struct StopScan;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct MatchCount {
    pub matches: usize,
    /// The number of lines with a match.
    pub lines: usize,
    pub is_complete: bool,
}
