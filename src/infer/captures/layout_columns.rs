//! Applies the document's layout to the matched lines: where its columns are, and what they are called.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::segments::{Cell, find_common_value};
use crate::infer::layout::{Cells, Layout};

/// The columns of a table, the keys of records, or the header fields and the message of a log.
#[derive(Default)]
pub(super) struct LayoutColumns {
    names: Vec<String>,
    /// The cells of each line that fits the layout, keyed by [`Cell::row`].
    rows: FxHashMap<usize, Cells>,
    is_log: bool,
    pub has_keys: bool,
}

impl LayoutColumns {
    /// Splits the lines of `cells` by the layout of `head_lines`, or as a log if there are no `head_lines`.
    pub fn detect(head_lines: &[&str], cells: &[Cell<'_>]) -> Self {
        let own_lines: Vec<&str> = cells.iter().map(|cell| cell.line).collect();
        let lines = if head_lines.is_empty() { &own_lines } else { head_lines };
        let is_usable = |layout: &Layout| layout.is_log() || (layout.has_names() && !head_lines.is_empty());
        let Some(layout) = Layout::detect(lines).filter(is_usable) else { return Self::default() };
        let split_row = |cell: &Cell<'_>| {
            let mut columns = Cells::new();
            layout.split_line(cell.line, &mut columns).is_row().then_some((cell.row, columns))
        };
        let rows = cells.iter().filter_map(split_row).collect();
        Self { names: layout.get_column_names().to_vec(), rows, is_log: layout.is_log(), has_keys: layout.has_keys() }
    }

    /// Whether the line of `cell` starts with a log header.
    pub fn has_log_header(&self, cell: &Cell<'_>) -> bool {
        self.is_log && self.rows.contains_key(&cell.row)
    }

    /// Splits whole records with the same keys into alternating columns: the text before a value, then that value. The
    /// last column is the text after all values. Returns `None` for any other `cells`.
    pub fn split_records<'a>(&self, cells: &[Cell<'a>]) -> Option<Vec<Vec<Cell<'a>>>> {
        let list_values = |cell: &Cell<'a>| {
            let row = self.rows.get(&cell.row).filter(|_| self.has_keys && cell.text() == cell.line)?;
            let mut values: Vec<_> =
                row.iter().zip(0..).filter_map(|(bytes, key)| Some((bytes.clone()?, key))).collect();
            values.sort_by_key(|(bytes, _)| bytes.start);
            Some(values.into_iter().unzip::<_, _, Vec<Range<usize>>, Vec<usize>>())
        };
        let keys = find_common_value(cells, |cell| Some(list_values(cell)?.1))?;
        let mut columns = vec![Vec::new(); 2 * keys.len() + 1];
        for cell in cells {
            let ends = list_values(cell)?.0.into_iter().flat_map(|bytes| [bytes.start, bytes.end]).chain([cell.end]);
            let mut start = 0;
            for (column, end) in columns.iter_mut().zip(ends) {
                column.push(cell.slice(std::mem::replace(&mut start, end)..end));
            }
        }
        Some(columns)
    }

    /// Returns the name of the column whose whole values are `cells`.
    pub fn find_name(&self, cells: &[Cell<'_>]) -> Option<&str> {
        let find_index =
            |cell: &Cell<'_>| self.rows[&cell.row].iter().position(|column| *column == Some(cell.start..cell.end));
        let cells: Vec<_> = cells.iter().copied().filter(|cell| self.rows.contains_key(&cell.row)).collect();
        Some(&self.names[find_common_value(&cells, find_index)?])
    }

    /// Returns the prefix of each of `cells` that is a column, if all start with the same one. A log's message is not
    /// such a column, because it may hold several values.
    pub fn find_leading_column<'a>(&self, cells: &[Cell<'a>]) -> Option<Vec<Cell<'a>>> {
        let find_column = |cell: &Cell<'a>| {
            self.rows.get(&cell.row)?.iter().enumerate().find_map(|(index, column)| {
                let column = column.as_ref().filter(|column| !column.is_empty() && column.end <= cell.end)?;
                (column.start == cell.start).then(|| (index, cell.take_prefix(column.len())))
            })
        };
        let index = find_common_value(cells, |cell| Some(find_column(cell)?.0))?;
        let is_message = self.is_log && self.names[index] == "message";
        cells.iter().map(|cell| Some(find_column(cell).filter(|_| !is_message)?.1)).collect()
    }
}
