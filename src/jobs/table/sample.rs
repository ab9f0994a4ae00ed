//! Samples the lines from which a table's regex is inferred. Memory use is roughly independent of the input size.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::Error;
use crate::text::blocks::{BlockSource, LineBlock};
use crate::text::document::Document;
use crate::text::sample::StreamSampler;

/// The length of the input prefix that is sampled in full.
const HEAD_BYTES: usize = 1 << 20;
/// The remainder is sampled in evenly spaced windows of consecutive lines.
const MAX_WINDOW_COUNT: usize = 128;
const MAX_WINDOW_BYTES: usize = 2048;

/// Lines with their 0-based indexes in the concatenated files. An abbreviated line has two variants in one entry.
pub(super) type IndexedLines = Vec<(usize, String)>;

pub(crate) struct TableSample {
    lines: BTreeMap<usize, String>,
    /// The line count of the whole input.
    pub total_line_count: usize,
}

impl TableSample {
    /// Samples the input's prefix, evenly spaced windows, the lines in `line_ranges`, and for each entry of
    /// `search_terms` the first line that contains all its terms. `copy_line` returns the text to store for a line.
    pub fn from_source<S: BlockSource>(
        source: &mut S,
        line_ranges: &[Range<usize>],
        search_terms: &[Vec<&str>],
        copy_line: &(impl Fn(&str) -> String + Sync),
    ) -> Result<Self, S::Error> {
        let first_match_indexes: Vec<_> = search_terms.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
        let sample_block = |block: LineBlock<'_>| -> [IndexedLines; 2] {
            let LineBlock { text, global_offset, .. } = block;
            let lines = || (global_offset.line_count..).zip(block.lines());
            let copy_entry = |(line_index, line): (usize, &str)| (line_index, copy_line(line));
            let mut kept: IndexedLines = Vec::new();
            if global_offset.byte_count < HEAD_BYTES {
                kept.extend(lines().map(copy_entry));
            } else if line_ranges.iter().any(|range| {
                range.end > global_offset.line_count && range.start < global_offset.line_count + text.len()
            }) {
                kept.extend(
                    lines()
                        .filter(|(line_index, _)| line_ranges.iter().any(|range| range.contains(line_index)))
                        .map(copy_entry),
                );
            }
            for (terms, first_match_index) in search_terms.iter().zip(&first_match_indexes) {
                let has_all = |text: &str| terms.iter().all(|term| text.contains(term));
                if first_match_index.load(Ordering::Relaxed) > global_offset.line_count && has_all(text) {
                    let found = lines().find(|(_, line)| has_all(line));
                    found.inspect(|found| _ = first_match_index.fetch_min(found.0, Ordering::Relaxed));
                    kept.extend(found.map(copy_entry));
                }
            }
            let mut remaining_bytes = MAX_WINDOW_BYTES;
            let window = lines().take_while(|(_, line)| {
                remaining_bytes.checked_sub(line.len() + 1).map(|left| remaining_bytes = left).is_some()
            });
            [kept, window.map(copy_entry).collect()]
        };
        let (mut lines, mut windows) = (BTreeMap::new(), StreamSampler::new(MAX_WINDOW_COUNT));
        let size_read = source.scan_blocks(sample_block, |[kept, window]| {
            lines.extend(kept);
            windows.push(window);
        })?;
        lines.extend(windows.into_items().into_iter().flatten());
        Ok(Self { lines, total_line_count: size_read.line_count })
    }

    /// Whether the sample contains every input line, unabbreviated.
    pub fn is_complete(&self) -> bool {
        self.lines.len() == self.total_line_count && !self.lines.values().any(|line| line.contains('\n'))
    }

    /// Returns whether any of `new_lines` was not already in the sample.
    pub fn add_lines(&mut self, new_lines: IndexedLines) -> bool {
        let previous_count = self.lines.len();
        self.lines.extend(new_lines);
        self.lines.len() > previous_count
    }

    /// Converts `line_index` in the input to the line's index in the sample's document.
    pub fn get_document_index(&self, line_index: usize) -> usize {
        self.lines.range(..line_index).count()
    }

    /// Whether the line at `index` in the sample's document is the first variant of an abbreviated line.
    pub fn is_first_variant(&self, index: usize) -> bool {
        let mut document_lines =
            self.lines.values().flat_map(|entry| entry.split_inclusive('\n').chain(entry.is_empty().then_some("")));
        document_lines.nth(index).is_some_and(|line| line.ends_with('\n'))
    }

    pub fn to_document(&self) -> Result<Document, Error> {
        Document::new(self.lines.values().flat_map(|line| [line, "\n"]).collect())
    }
}
