//! The lines around the example records, from which a table of records is learned.

use std::ops::Range;

use crate::error::Error;
use crate::infer::layout::MAX_LAYOUT_LINES;
use crate::text::ansi::strip_escape_sequences;
use crate::text::blocks::BlockSource;
use crate::text::document::Document;
use crate::text::lines::{count_lines, split_lines};

/// The number of lines before and after the examples from which the table is learned.
const CONTEXT_LINES: usize = 1000;

/// The lines of the input around the examples.
pub(crate) struct Excerpt {
    pub document: Document,
    /// The index in the input of each line of `document`.
    pub line_indexes: Vec<usize>,
}

impl Excerpt {
    /// Reads the lines in `ranges`, which count through all `files`, and [`CONTEXT_LINES`] on each side.
    pub fn read<S: BlockSource>(files: &mut S, ranges: &[Range<usize>]) -> Result<Self, S::Error> {
        let add_context =
            |range: &Range<usize>| range.start.saturating_sub(CONTEXT_LINES)..range.end.saturating_add(CONTEXT_LINES);
        let ranges: Vec<_> = ranges.iter().map(add_context).collect();
        let end = ranges.iter().map(|range| range.end).max().unwrap_or_default();
        let copy_lines = |text: &str, line_offset: usize| -> Vec<(usize, String)> {
            let lines = (line_offset..end).zip(split_lines(text));
            let selected = lines.filter(|(index, _)| ranges.iter().any(|range| range.contains(index)));
            selected.map(|(index, line)| (index, strip_escape_sequences(line).into_owned() + "\n")).collect()
        };
        let (head, mut lines) = (files.read_heads(MAX_LAYOUT_LINES).next().flatten().unwrap_or_default(), Vec::new());
        if count_lines(head.as_bytes()) >= end {
            lines = copy_lines(&head, 0);
        } else {
            files.scan_blocks(
                |block| copy_lines(block.text, block.global_offset.line_count),
                |block_lines| lines.extend(block_lines),
            )?;
        }
        let (line_indexes, text): (Vec<usize>, String) = lines.into_iter().unzip();
        Ok(Self { document: Document::new(text)?, line_indexes })
    }

    /// Converts `range` from lines of the input to lines of the excerpt, without leading and trailing blank lines.
    pub fn resolve_example(&self, range: &Range<usize>) -> Result<Range<usize>, Error> {
        let create_error = |reason: &str| Error::InvalidRecord {
            first_line: range.start + 1,
            last_line: range.end,
            reason: reason.to_owned(),
        };
        let last = self.line_indexes.binary_search(&(range.end - 1));
        let end = last.map_err(|_| create_error("ends after the last line"))? + 1;
        self.document.trim_blank_lines(end - range.len()..end).ok_or_else(|| create_error("has only blank lines"))
    }
}
