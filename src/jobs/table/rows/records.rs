//! The table of records of several lines: one row per record.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::{MAX_NEW_KEY_COUNT, RowSink, ScanCounts};
use crate::error::Error;
use crate::infer::layout::LineRole;
use crate::jobs::table::records::{RecordCells, RecordColumns, RecordTable};
use crate::text::ansi::strip_escape_sequences;
use crate::text::blocks::{BlockSource, LineBlock};
use crate::text::lines::split_lines;

pub(crate) struct RecordRows {
    table: RecordTable,
    pub(super) column_names: Vec<String>,
    /// The last lines of the previous block, which may be the start of a record.
    pending_lines: Mutex<Vec<String>>,
}

impl RecordRows {
    /// Takes one more pass over `files` if the columns of `table` are keys, to find them all.
    pub fn new<S: BlockSource>(mut table: RecordTable, files: &mut S) -> Result<Self, S::Error> {
        if let RecordColumns::Keys(columns) = &mut table.columns {
            let (mut new_keys, mut seen_keys) = (Vec::new(), FxHashSet::default());
            files.scan_blocks(
                |block| columns.find_new_keys(&strip_escape_sequences(block.text)),
                |keys| {
                    let capacity = MAX_NEW_KEY_COUNT - new_keys.len();
                    new_keys.extend(keys.into_iter().take(capacity).filter(|key| seen_keys.insert(key.clone())));
                },
            )?;
            new_keys.iter().for_each(|key| columns.add_key(key));
        }
        Ok(Self { column_names: table.columns.list_names(), table, pending_lines: Mutex::default() })
    }

    /// Adds the `lines[gap]`, which are in no record. `lines` starts at `first_line_number`.
    fn add_gap(&self, lines: &[&str], gap: Range<usize>, first_line_number: usize, sink: &mut impl RowSink) {
        for index in gap {
            let role = if self.table.columns.is_missed_line(lines[index]) { LineRole::Other } else { LineRole::Blank };
            sink.add_skipped_line(first_line_number + index, lines[index], role);
        }
    }

    /// Whether the columns are fields that the user named, and not the keys of stanzas.
    pub fn has_named_fields(&self) -> bool {
        matches!(self.table.columns, RecordColumns::Fields(_))
    }

    pub(super) fn scan_block(&self, block: LineBlock<'_>, sink: &mut impl RowSink) -> Result<ScanCounts, Error> {
        let mut counts = ScanCounts::default();
        let mut pending_lines = self.pending_lines.lock().unwrap_or_else(PoisonError::into_inner);
        let (previous_lines, text) = (std::mem::take(&mut *pending_lines), strip_escape_sequences(block.text));
        let lines: Vec<&str> = previous_lines.iter().map(String::as_str).chain(split_lines(&text)).collect();
        let line_offset = block.line_offset - previous_lines.len();
        let scan = self.table.matcher.scan_lines(&lines, line_offset, block.is_last)?;
        let (mut cells, mut gap_start) = (RecordCells::new(), 0);
        for record in scan.records {
            self.add_gap(&lines, gap_start..record.start, line_offset + 1, sink);
            let (line_number, record_lines) = (line_offset + record.start + 1, &lines[record.clone()]);
            counts.matching_line_count += record.len();
            self.table.columns.split_record(record_lines, &mut cells, |index| {
                counts.matching_line_count -= 1;
                sink.add_skipped_line(line_number + index, record_lines[index], LineRole::Other);
            });
            sink.add_row(line_number, |index| cells[index].as_deref().map(Into::into));
            gap_start = record.end;
        }
        self.add_gap(&lines, gap_start..scan.decided_line_count, line_offset + 1, sink);
        pending_lines.extend(lines[scan.decided_line_count..].iter().map(|&line| line.to_owned()));
        Ok(counts)
    }
}
