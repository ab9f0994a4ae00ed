//! Formats rows as space-aligned columns.

use unicode_width::UnicodeWidthStr;

use crate::jobs::preview::EscapedText;

/// In terminal cells. A wider value shifts the rest of its own row, without widening the column.
const MAX_COLUMN_WIDTH: usize = 60;
const COLUMN_GAP_WIDTH: usize = 2;

/// Tracks the column widths, which grow as rows are formatted.
#[derive(Debug, Default)]
pub(crate) struct ColumnAligner {
    widths: Vec<usize>,
}

impl ColumnAligner {
    /// Returns one line for each of `rows`, with control characters escaped.
    pub fn format_rows<'a>(&mut self, rows: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> Vec<String> {
        let escape_cell = |cell: &str| EscapedText(cell).to_string().replace('\t', " ");
        let rows: Vec<Vec<String>> = rows.map(|row| row.map(escape_cell).collect()).collect();
        for row in &rows {
            self.widths.resize(self.widths.len().max(row.len()), 0);
            self.widths
                .iter_mut()
                .zip(row)
                .for_each(|(width, cell)| *width = cell.width().min(MAX_COLUMN_WIDTH).max(*width));
        }
        let format_row = |row: &Vec<String>| {
            let pad_cell = |(cell, width): (&String, &usize)| {
                cell.clone() + &" ".repeat(width.saturating_sub(cell.width()) + COLUMN_GAP_WIDTH)
            };
            row.iter().zip(&self.widths).map(pad_cell).collect::<String>().trim_end().to_owned()
        };
        rows.iter().map(format_row).collect()
    }
}
