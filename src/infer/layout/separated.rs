//! The hypothesis that a delimiter separates the cells: CSV and its dialects, and tables drawn with vertical bars.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::column_names::{count_header_votes, is_header, strip_header_label};
use super::document::{Hypothesis, RowSyntax};
use super::margins::{MAX_PREAMBLE_LINES, Preamble, classify_misfit, is_rule, is_total_label};
use super::separator::{Quoting, Separator};
use super::{LineRole, fraction_where, has_digit, is_typical};
use crate::regex::expr::{CharSet, Expr};
use crate::text::timestamp::has_time_of_day;

/// The fraction of the rows that must omit their last cells for that to be a convention, and not a truncation.
const MIN_SHORT_ROW_FRACTION: f32 = 0.05;
const BORDER_SPECIFICITY: f32 = 0.97;
const DEFAULT_SPECIFICITY: f32 = 0.87;
/// Less than the default, because a comma may be the decimal separator in a file with another delimiter.
const COMMA_SPECIFICITY: f32 = 0.84;
/// Less than that of a log, whose times and source locations have colons.
const COLON_SPECIFICITY: f32 = 0.7;
const HEADER_BONUS: f32 = 0.1;
/// If most rows have fewer cells than the header, a run of delimiters in it may be padding.
const MISMATCHED_HEADER_FACTOR: f32 = 0.8;

#[derive(Debug)]
struct SeparatedSyntax {
    separator: Separator,
    preamble: Preamble,
    /// Less than the number of columns if rows omit their last cells.
    min_cell_count: usize,
    /// Whether no sampled cell is quoted or padded.
    is_plain: bool,
}

pub(super) fn propose_layouts(lines: &[&str]) -> Vec<Hypothesis> {
    Separator::list_candidates(lines).filter_map(|separator| propose_layout(lines, separator)).collect()
}

fn propose_layout(lines: &[&str], separator: Separator) -> Option<Hypothesis> {
    let content_lines = lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty() && !is_rule(line));
    let (line_indexes, rows): (Vec<usize>, Vec<Vec<&str>>) =
        content_lines.filter_map(|(index, line)| Some((index, separator.split_texts(line)?))).unzip();
    let typical_count = find_typical_cell_count(&rows)?;
    let is_first_row = |row: &Vec<&str>| row.len() >= typical_count && !is_padded_title(row, &rows);
    let first_index = rows.iter().take(MAX_PREAMBLE_LINES).position(is_first_row)?;
    let first_index = first_index + usize::from(has_group_titles(&rows[first_index..]));
    let first_row = &strip_header_label(&rows[first_index], typical_count).to_vec();
    let other_rows: Vec<_> = rows[first_index..].iter().filter(|&row| *row != rows[first_index]).cloned().collect();
    let first_line_index = line_indexes[first_index];
    let is_underlined = lines.get(first_line_index + 1).is_some_and(|line| is_rule(line));
    let has_header = is_underlined || is_header(first_row, &other_rows);
    let column_count = if has_header { first_row.len() } else { typical_count };
    let specificity = estimate_specificity(separator, &rows[first_index..], column_count, has_header)?;
    let specificity = match () {
        () if is_underlined => 1.0,
        () if column_count != typical_count => specificity * MISMATCHED_HEADER_FACTOR,
        () => specificity,
    };
    let ends_with_delimiter = |row: &Vec<&str>| row.get(column_count - 1).is_none_or(|cell| cell.is_empty());
    let is_terminated = has_header && column_count > 2 && rows[first_index..].iter().all(ends_with_delimiter);
    let column_count = column_count - usize::from(is_terminated);

    let is_short = |row: &&Vec<&str>| (column_count.div_ceil(2).max(2)..column_count).contains(&row.len());
    let short_row_count = other_rows.iter().filter(is_short).count();
    let is_ragged = short_row_count >= 2 && short_row_count as f32 >= MIN_SHORT_ROW_FRACTION * rows.len() as f32;
    let min_cell_count = if has_header && is_ragged { column_count.div_ceil(2).max(2) } else { column_count };
    let header_lines = &lines[first_line_index..first_line_index + usize::from(has_header)];
    let preamble = Preamble::new(&lines[..first_line_index], header_lines);
    let column_names = match has_header {
        true => first_row[..column_count].iter().map(|title| title.replace("\"\"", "\"")).collect(),
        false => vec![String::new(); column_count],
    };
    let is_plain = !is_terminated && !separator.is_padded && !lines.iter().any(|line| line.contains('"'));
    let syntax = Box::new(SeparatedSyntax { separator, preamble, min_cell_count, is_plain });
    Some(Hypothesis { syntax, column_names, specificity })
}

/// Returns the commonest length of `rows` that is at least 2; the greatest on a tie.
fn find_typical_cell_count(rows: &[Vec<&str>]) -> Option<usize> {
    let mut frequencies = FxHashMap::<usize, usize>::default();
    rows.iter().filter(|row| row.len() >= 2).for_each(|row| *frequencies.entry(row.len()).or_default() += 1);
    let (frequency, cell_count) = frequencies.into_iter().map(|(count, frequency)| (frequency, count)).max()?;
    (frequency >= rows.len().min(2)).then_some(cell_count)
}

/// Whether the first of `rows` has titles that span several columns, and the second is the header.
fn has_group_titles(rows: &[Vec<&str>]) -> bool {
    let [upper, lower, other_rows @ ..] = rows else { return false };
    let is_label = |cell: &&str| !has_digit(cell);
    upper.contains(&"")
        && lower.len() == upper.len()
        && !lower.contains(&"")
        && upper.iter().chain(lower).all(is_label)
        && count_header_votes(lower, other_rows) > 0
}

/// Whether `row` is a title that a spreadsheet padded with empty cells, such as `Sales report,,,`.
fn is_padded_title(row: &[&str], rows: &[Vec<&str>]) -> bool {
    let is_sparse = |row: &[&str]| row.len() > 2 && row[1..].iter().all(|cell| cell.is_empty());
    is_sparse(row) && fraction_where(rows, |row| is_sparse(row)) < 0.5
}

/// Returns `None` if the delimiter is more likely punctuation: of a sentence, a time or a decimal number.
fn estimate_specificity(
    separator: Separator,
    rows: &[Vec<&str>],
    column_count: usize,
    has_header: bool,
) -> Option<f32> {
    let starts_with_time =
        |row: &Vec<&str>| has_time_of_day(&row[..row.len().min(3)].join(":")) && row[0].contains(' ');
    let has_words_around_time = |row: &Vec<&str>| {
        has_time_of_day(row[0])
            && row
                .get(1)
                .is_some_and(|cell| cell.starts_with(|c: char| c.is_ascii_digit()) && cell.split(' ').count() > 2)
    };
    let is_plausible = match separator.delimiter {
        // Tabs also indent and pad text.
        '\t' if column_count == 2 && rows.iter().all(|row| row[0].is_empty()) => false,
        '\t' if !has_header && rows.len() > 1 => {
            is_typical(rows, |row| row.len() == column_count) || !rows.concat().contains(&"")
        }
        ':' => column_count >= 3 && !separator.is_padded && fraction_where(rows, starts_with_time) < 0.5,
        _ if rows.len() == 1 => has_header && !separator.is_padded,
        ',' | ';' if !has_header => {
            column_count >= 2 + usize::from(rows[0].iter().any(|cell| cell.contains(' ')))
                && !separator.is_padded
                && is_typical(rows, |row| row.len() == column_count)
                && fraction_where(rows, has_words_around_time) < 0.5
        }
        _ => true,
    };
    let base = match separator.delimiter {
        _ if separator.has_borders => BORDER_SPECIFICITY,
        ':' => COLON_SPECIFICITY,
        ',' => COMMA_SPECIFICITY,
        _ => DEFAULT_SPECIFICITY,
    };
    is_plausible.then_some(if has_header { f32::min(base + HEADER_BONUS, 1.0) } else { base })
}

impl RowSyntax for SeparatedSyntax {
    fn describe(&self) -> String {
        self.separator.describe()
    }

    fn split_line(&self, line: &str, cells: &mut [Option<Range<usize>>]) -> LineRole {
        if let Some(role) = self.preamble.find_role(line) {
            return role;
        }
        let (mut cell_count, mut has_excess_cell) = (0, false);
        let is_well_formed = self.separator.for_each_cell(line, |cell| {
            match cells.get_mut(cell_count) {
                Some(slot) => *slot = Some(cell),
                None => has_excess_cell |= !cell.is_empty(),
            }
            cell_count += 1;
        });
        let is_row = is_well_formed && !has_excess_cell && cell_count >= self.min_cell_count;
        let is_total = || {
            let mut texts = cells.iter().flatten().map(|cell| line[cell.clone()].trim());
            // A total has only numbers, or leaves the cells of the other labels empty.
            texts.next().is_some_and(is_total_label) && (texts.clone().any(str::is_empty) || texts.all(has_digit))
        };
        match is_row {
            _ if is_well_formed
                && !has_excess_cell
                && cell_count > 1
                && cells.iter().flatten().all(Range::is_empty) =>
            {
                LineRole::Blank
            }
            true if !is_rule(line) && !is_total() => LineRole::Row,
            true if !is_rule(line) => LineRole::Total,
            _ => classify_misfit(line),
        }
    }

    fn allows_line_breaks(&self) -> bool {
        self.separator.quoting == Quoting::Doubled
    }

    fn build_expr(&self, group_names: &[String]) -> Option<Expr> {
        let delimiter = self.separator.delimiter;
        let cell = Expr::class(CharSet::from_iter([delimiter]).complement()).star();
        let parts = group_names.iter().flat_map(|name| [Expr::literal(delimiter), cell.clone().capture(name)]);
        (self.is_plain && self.min_cell_count == group_names.len()).then(|| Expr::concat(parts.skip(1)))
    }

    fn decode_cell<'a>(&self, line: &'a str, cell: Range<usize>) -> Cow<'a, str> {
        let (is_quoted, text) = (line[..cell.start].ends_with('"'), &line[cell]);
        match self.separator.quoting {
            Quoting::Doubled if is_quoted && text.contains('"') => text.replace("\"\"", "\"").into(),
            Quoting::Backslash if is_quoted && text.contains('\\') => {
                text.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\").into()
            }
            Quoting::EscapedDelimiter if text.contains(r"\|") => text.replace(r"\|", "|").into(),
            _ => text.into(),
        }
    }
}
