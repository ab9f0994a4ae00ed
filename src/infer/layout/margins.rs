//! Recognizes the lines of a table that are not rows: titles, comments, headers, units, rules and totals.

use super::LineRole;
use crate::text::numeral::Numeral;

/// The number of leading lines that may precede the first row.
pub(super) const MAX_PREAMBLE_LINES: usize = 40;

/// The lines above the first row. They are recognized by their text, so they may recur.
#[derive(Debug, Default)]
pub(super) struct Preamble(Vec<(String, LineRole)>);

impl Preamble {
    pub fn new(title_lines: &[&str], header_lines: &[&str]) -> Self {
        let headers = header_lines.iter().map(|line| (line.trim_ascii_end().to_owned(), LineRole::Header));
        let titles = title_lines.iter().map(|line| (line.trim_ascii_end().to_owned(), LineRole::Title));
        Self(headers.chain(titles).filter(|(line, _)| !line.is_empty() && !is_rule(line)).collect())
    }

    /// Returns the role of `line` if it is a line of the preamble.
    pub fn find_role(&self, line: &str) -> Option<LineRole> {
        let line = line.trim_ascii_end();
        self.0.iter().find(|(text, _)| text == line).map(|&(_, role)| role)
    }
}

/// Whether `line` is a horizontal line, such as `---- ----`, `+====+`, `|:--|--:|` or `├──┼──┤`.
pub(super) fn is_rule(line: &str) -> bool {
    let is_box_drawing = |c: char| ('\u{2500}'..='\u{257f}').contains(&c);
    let is_stroke = |c: char| matches!(c, '-' | '=' | '_' | '~' | '*' | '─' | '━' | '═');
    line.chars().all(|c| is_stroke(c) || is_box_drawing(c) || matches!(c, ' ' | '\t' | '+' | '|' | ':'))
        && (line.chars().zip(line.chars().skip(1)))
            .any(|(c, next)| is_stroke(c) && (is_stroke(next) || matches!(next, '|' | ':')))
}

/// Whether `line` starts with a total's label, or is a row count such as `(3 rows)`.
pub(super) fn is_total(line: &str) -> bool {
    let mut words = line.split(|c: char| c.is_whitespace() || ",;|│\"()".contains(c)).filter(|word| !word.is_empty());
    match words.next() {
        Some(word) if word.bytes().all(|byte| byte.is_ascii_digit()) => matches!(words.next(), Some("row" | "rows")),
        word => word.is_some_and(is_total_label),
    }
}

/// Whether `cell` is a word such as `Total:`.
pub(super) fn is_total_label(cell: &str) -> bool {
    let cell = cell.trim_matches(['*', ':']);
    ["total", "totals", "subtotal", "sum", "grand total"].iter().any(|label| label.eq_ignore_ascii_case(cell))
}

/// Whether `line` is a comment, even if it could be read as a row. A row may start with `#12` or `#ff0`.
pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').chars().next().is_none_or(char::is_whitespace)
}

/// Whether the cells `first_row` are the units of the columns of `other_rows`, as in `,(kg),m/s`.
pub(super) fn is_unit_row(first_row: &[&str], other_rows: &[Vec<&str>]) -> bool {
    const MAX_UNIT_BYTES: usize = 12;
    let is_number = |cell: &str| Numeral::parse(cell).is_some() || cell.starts_with(|c: char| c.is_ascii_digit());
    let is_bracketed = |cell: &str| cell.starts_with(['(', '[']) && cell.ends_with([')', ']']);
    let units: Vec<(usize, &str)> =
        first_row.iter().copied().enumerate().filter(|(_, cell)| !cell.is_empty()).collect();
    let is_unit = |&(index, cell): &(usize, &str)| {
        !is_number(cell)
            && (cell.len() <= MAX_UNIT_BYTES || is_bracketed(cell))
            && other_rows.iter().all(|row| row[index].is_empty() || is_number(row[index]))
    };
    // A placeholder for missing values is the same in each column.
    let is_placeholder = units.iter().all(|(_, cell)| *cell == units[0].1 && !is_bracketed(cell));
    other_rows.len() >= 2 && !is_placeholder && units.iter().all(is_unit)
}

/// Returns the role of a `line` that is not a row.
pub(super) fn classify_misfit(line: &str) -> LineRole {
    match line {
        _ if is_rule(line) => LineRole::Rule,
        _ if is_total(line) => LineRole::Total,
        _ => LineRole::Other,
    }
}
