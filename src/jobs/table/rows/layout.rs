//! The table of files that have a layout: detects it, and splits blocks into rows with it.

use std::sync::{Mutex, PoisonError};

use super::{MAX_NEW_KEY_COUNT, RowSink, ScanCounts};
use crate::infer::layout::{Layout, LineRole, MAX_LAYOUT_LINES};
use crate::jobs::table::FieldCells;
use crate::jobs::table::joined::{FileLayout, JoinedTable, get_value, split_records};
use crate::regex::expr::Regex;
use crate::text::ansi::strip_escape_sequences;
use crate::text::blocks::{BlockSource, LineBlock};
use crate::text::lines::count_lines;

pub(crate) struct LayoutRows {
    table: JoinedTable,
    pub(super) column_names: Vec<String>,
    /// The name in the layout of each of `column_names`, which differs for a named field.
    layout_names: Vec<String>,
    /// The start of a record that the previous block did not complete.
    open_record: Mutex<String>,
}

impl LayoutRows {
    /// Takes one more pass over `files` if the columns of `table` are keys, to find them all.
    pub(super) fn new<S: BlockSource>(mut table: JoinedTable, files: &mut S) -> Result<Self, S::Error> {
        if table.iter_layouts().any(Layout::has_keys) {
            add_remaining_keys(&mut table, files)?;
        }
        let column_names = table.list_column_names();
        Ok(Self { layout_names: column_names.clone(), column_names, table, open_record: Mutex::default() })
    }

    /// Returns the columns of `files` that are `fields`, or `None` if a field is not a whole cell.
    ///
    /// The examples select a kind of line in records and, with `has_examples`, in a log, so those also give `None`.
    pub fn select_fields(files: &mut impl BlockSource, fields: &FieldCells, has_examples: bool) -> Option<Self> {
        let table = detect_layouts(files)?;
        let takes_all_rows = |layout: &&Layout| {
            !(layout.has_keys() || layout.as_stanzas().is_some() || (layout.is_log() && has_examples))
        };
        let columns = table.iter_layouts().filter(takes_all_rows).find_map(|layout| fields.find_columns(layout))?;
        let (column_names, layout_names) = columns.into_iter().unzip();
        Some(Self { table, column_names, layout_names, open_record: Mutex::default() })
    }

    /// Returns the distinct descriptions of the layouts of the files.
    pub fn list_descriptions(&self) -> Vec<String> {
        let mut descriptions: Vec<String> = self.table.iter_layouts().map(Layout::describe).collect();
        descriptions.sort_unstable();
        descriptions.dedup();
        descriptions
    }

    /// Returns the regex that gives the same table, if there is one.
    pub fn build_regex(&self) -> Option<Regex> {
        self.table.build_regex().filter(|_| self.column_names == self.table.list_column_names())
    }

    pub(super) fn is_sequential(&self) -> bool {
        self.table.has_multiline_records()
    }

    pub(super) fn scan_block(&self, block: LineBlock<'_>, sink: &mut impl RowSink) -> ScanCounts {
        let mut counts = ScanCounts::default();
        let layout = self.table.get_layout(block.file_index);
        let column_indexes = self.table.map_columns(block.file_index, &self.layout_names);
        let lock_open_record = || self.open_record.lock().unwrap_or_else(PoisonError::into_inner);
        let open_record = std::mem::take(&mut *lock_open_record());
        let first_line_number = block.line_offset + 1 - count_lines(open_record.as_bytes());
        let mut text = strip_escape_sequences(block.text);
        if !open_record.is_empty() {
            text = (open_record + &text).into();
        }
        let is_continued = self.is_sequential() && !block.is_last;
        let open_record = split_records(layout, &text, is_continued, |record, cells| {
            let line_number = first_line_number + record.line_index;
            let has_cell = || column_indexes.iter().flatten().any(|&index| cells[index].is_some());
            if record.role.is_row() || (record.role == LineRole::Continuation && has_cell()) {
                counts.matching_line_count += record.line_count;
                counts.partial_row_count += usize::from(record.role == LineRole::PartialRow);
                sink.add_row(line_number, |index| get_value(layout, record.text, cells, column_indexes[index]));
            } else {
                sink.add_skipped_line(line_number, record.text, record.role);
            }
        });
        *lock_open_record() = open_record.to_owned();
        counts
    }
}

pub(super) fn detect_layouts(files: &mut impl BlockSource) -> Option<JoinedTable> {
    JoinedTable::new(files.read_heads(MAX_LAYOUT_LINES).map(|head| FileLayout::detect(&head?)).collect())
}

/// Adds the keys that first occur after the head of a file.
fn add_remaining_keys<S: BlockSource>(table: &mut JoinedTable, files: &mut S) -> Result<(), S::Error> {
    let mut new_keys = Vec::new();
    let mut seen_keys = rustc_hash::FxHashSet::default();
    files.scan_blocks(
        |block| (block.file_index, table.find_new_keys(block.file_index, block.text)),
        |(file_index, keys)| {
            let entries = keys.into_iter().map(|key| (file_index, key));
            let capacity = MAX_NEW_KEY_COUNT - new_keys.len();
            new_keys.extend(entries.filter(|entry| seen_keys.insert(entry.clone())).take(capacity));
        },
    )?;
    new_keys.into_iter().for_each(|(file_index, key)| table.add_key(file_index, key));
    Ok(())
}
