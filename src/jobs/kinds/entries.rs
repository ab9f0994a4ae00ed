//! Keeps a log entry and its stack trace in one batch.

use super::clustering::truncate_line;
use crate::infer::layout::{MAX_LINES_BEFORE_FRAME, find_traced_entries};
use crate::text::ansi::strip_formatting;
use crate::text::lines::{find_line_start, split_lines};

/// An entry of up to this size is never divided between two batches.
const MAX_ENTRY_BYTES: usize = 1 << 20;

/// Returns the offset of a line near the end of `text` that starts an entry, whatever text follows.
pub(crate) fn find_batch_end(text: &str) -> usize {
    let tail_start = find_line_start(text, text.floor_char_boundary(text.len().saturating_sub(MAX_ENTRY_BYTES)));
    let lines: Vec<&str> = split_lines(&text[tail_start..]).collect();
    let plain_lines: Vec<_> = lines.iter().map(|line| strip_formatting(truncate_line(line))).collect();
    let entries = find_traced_entries(&plain_lines.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    // A frame in the next batch can continue an entry that ends, or start one that begins, in the last lines.
    let mut end = lines.len().saturating_sub(MAX_LINES_BEFORE_FRAME + 1);
    if let Some(entry) = entries.iter().find(|entry| entry.lines.contains(&end)) {
        end = entry.lines.start;
    }
    if end == 0 { text.len() } else { lines[end].as_ptr().addr() - text.as_ptr().addr() }
}
