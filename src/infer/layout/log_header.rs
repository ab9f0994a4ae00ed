//! The hypothesis that lines start with the columns of a log header: timestamp, host, level, component.

use std::ops::Range;

use super::{Dialect, MAX_HEADER_CELLS, MAX_SAMPLE_LINES, MIN_AGREEMENT, fraction_where, has_digit};
use crate::text::lexicon;
use crate::text::sample::sample_indexes;

/// The maximum number of cells in the log source that ends a header, such as `kernel:` or `Server thread -`.
const MAX_SOURCE_CELLS: usize = 3;

/// The types of the leading columns of similar lines.
pub(crate) struct LogHeader(Vec<ColumnType>);

#[derive(Clone, Copy, PartialEq)]
enum ColumnType {
    Data,
    /// Bracketed text, text without lowercase letters, or a log level.
    Label,
    /// The log source, which ends the header, such as `kernel:`.
    Source,
    Other,
}

impl LogHeader {
    /// Classifies the columns of a sample of `lines`.
    pub fn detect(lines: &[&str]) -> Self {
        let rows: Vec<Vec<&str>> = (sample_indexes(lines.len(), MAX_SAMPLE_LINES).map(|index| lines[index]))
            .map(|line| split_leading_cells(line).map(|cell| &line[cell]).collect())
            .collect();
        let fraction = |columns: Range<usize>, test: &dyn Fn(&str) -> bool| {
            fraction_where(&rows, |row| row.iter().take(columns.end).skip(columns.start).any(|cell| test(cell)))
        };
        let mut columns = Vec::new();
        for index in 0..if rows.len() >= 2 { MAX_HEADER_CELLS } else { 0 } {
            let is_typical = |test: fn(&str) -> bool| fraction(index..index + 1, &test) >= MIN_AGREEMENT;
            let is_source = fraction(index..index + 1, &is_header_terminator) >= 0.25
                && fraction(index..index + MAX_SOURCE_CELLS, &is_header_terminator) >= MIN_AGREEMENT;
            let is_data = is_typical(has_digit);
            let has_data = is_data || columns.contains(&ColumnType::Data);
            if has_data
                && is_source
                && (!is_data || is_typical(|cell| cell.ends_with(':')))
                && !is_typical(|cell| cell == "-")
            {
                columns.push(ColumnType::Source);
                break;
            }
            columns.push(match () {
                () if is_data => ColumnType::Data,
                () if is_typical(is_label) => ColumnType::Label,
                () if is_typical(|_| true) => ColumnType::Other,
                () => break,
            });
        }
        Self(columns)
    }

    /// Returns the byte ranges of the header cells of `line`. The header ends with the last data, label or source
    /// column. Without a data or source column, the result is empty.
    pub fn find_cells(&self, line: &str) -> Vec<Range<usize>> {
        let mut cells: Vec<_> = split_leading_cells(line).collect();
        let columns = &self.0[..self.0.len().min(cells.len())];
        let length = match columns.iter().rposition(|&column| column != ColumnType::Other) {
            Some(index) if columns[index] == ColumnType::Source => {
                let source = cells[index..]
                    .iter()
                    .take(MAX_SOURCE_CELLS)
                    .position(|cell| is_header_terminator(&line[cell.clone()]));
                index + source.map_or(0, |length| length + 1)
            }
            Some(index) if columns.contains(&ColumnType::Data) => index + 1,
            _ => 0,
        };
        cells.truncate(length);
        cells
    }
}

fn is_header_terminator(cell: &str) -> bool {
    cell.ends_with(':') || cell == "-"
}

fn is_label(cell: &str) -> bool {
    cell.starts_with(['[', '(', '<']) || !cell.contains(char::is_lowercase) || lexicon::is_severity(cell)
}

/// Returns the byte ranges of the leading cells of `line`, split at whitespace outside square brackets. Excludes the
/// message: the last cell, and everything from the first quoted string or `key=value`.
fn split_leading_cells(line: &str) -> impl Iterator<Item = Range<usize>> {
    let is_message = |cell: &str| {
        cell.starts_with(['"', '{'])
            || (!cell.starts_with('[') && (cell.contains(['=', '|']) || cell.matches([',', ';']).count() > 1))
    };
    let cells = Dialect::BracketedWhitespace.split_cells(line).take(MAX_HEADER_CELLS);
    cells.take_while(move |cell| cell.end < line.trim_ascii_end().len() && !is_message(&line[cell.clone()]))
}
