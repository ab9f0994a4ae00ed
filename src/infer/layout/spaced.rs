//! The hypothesis that whitespace separates the cells, although the columns are not aligned.

use std::ops::Range;

use super::column_names::{count_header_votes, strip_header_label};
use super::document::{Hypothesis, RowSyntax};
use super::margins::{Preamble, classify_misfit, is_rule};
use super::{Dialect, LineRole, fraction_where, has_digit};
use crate::text::numeral::Numeral;

const SPECIFICITY: f32 = 0.8;
/// For a table of numbers, or with a header marked by `#`. Only columns that align exactly explain it better.
const CERTAIN_SPECIFICITY: f32 = 0.9;
const HEADERLESS_SPECIFICITY: f32 = 0.62;
/// The fraction of the cells that are numbers in a numeric table.
const MIN_NUMERIC_FRACTION: f32 = 0.7;
/// The maximum number of title lines above the header of such a table.
const MAX_TITLE_LINES: usize = 4;
const MIN_HEADERLESS_ROWS: usize = 3;
const MIN_HEADERLESS_COLUMNS: usize = 5;
/// The number of leading lines from which the header is detected.
const MAX_SAMPLE_LINES: usize = 100;

#[derive(Debug)]
struct SpacedSyntax {
    dialect: Dialect,
    preamble: Preamble,
}

pub(super) fn propose_layouts(lines: &[&str]) -> Vec<Hypothesis> {
    let is_content = |line: &&str| !line.trim().is_empty() && !is_rule(line);
    let lines: Vec<&str> = lines.iter().copied().filter(is_content).take(MAX_SAMPLE_LINES).collect();
    let mut hypotheses = Vec::new();
    for dialect in [Dialect::Whitespace, Dialect::MultipleSpaces] {
        let rows: Vec<Vec<&str>> = lines.iter().map(|line| dialect.split_cell_texts(line).collect()).collect();
        let header_indexes = 0..lines.len().min(MAX_TITLE_LINES + 1);
        hypotheses.extend(header_indexes.filter_map(|index| propose_with_header(&lines, &rows, index, dialect)));
        if dialect == Dialect::Whitespace
            && rows.len() >= MIN_HEADERLESS_ROWS
            && rows[0].len() >= MIN_HEADERLESS_COLUMNS
            && is_numeric(&rows)
        {
            let syntax = Box::new(SpacedSyntax { dialect, preamble: Preamble::default() });
            let column_names = vec![String::new(); rows[0].len()];
            hypotheses.push(Hypothesis { syntax, column_names, specificity: HEADERLESS_SPECIFICITY });
        }
    }
    hypotheses
}

/// `rows` are the cells of `lines`.
fn propose_with_header(
    lines: &[&str],
    rows: &[Vec<&str>],
    header_index: usize,
    dialect: Dialect,
) -> Option<Hypothesis> {
    let (titles, rows) = (&rows[header_index], &rows[header_index + 1..]);
    let has_label = titles.first()?.starts_with('#');
    let titles = strip_header_label(titles, rows.last()?.len());
    let repeats_title =
        |row: &Vec<&str>| !row.ends_with(titles) && row.iter().zip(titles).any(|(cell, title)| cell == title);
    if (has_digit(lines[header_index]) && !has_label) || titles.len() < 2 || rows.iter().any(repeats_title) {
        return None;
    }
    let is_certain = has_label || is_numeric(rows);
    if (header_index > 0 && !is_certain) || count_header_votes(titles, rows) <= 0 {
        return None;
    }
    let preamble = Preamble::new(&lines[..header_index], &lines[header_index..=header_index]);
    Some(Hypothesis {
        syntax: Box::new(SpacedSyntax { dialect, preamble }),
        column_names: titles.iter().map(|title| title.trim().to_owned()).collect(),
        specificity: if is_certain { CERTAIN_SPECIFICITY } else { SPECIFICITY },
    })
}

fn is_numeric(rows: &[Vec<&str>]) -> bool {
    fraction_where(&rows.concat(), |cell| Numeral::parse(cell).is_some()) >= MIN_NUMERIC_FRACTION
}

impl RowSyntax for SpacedSyntax {
    fn describe(&self) -> String {
        "space-separated values".to_owned()
    }

    fn split_line(&self, line: &str, cells: &mut [Option<Range<usize>>]) -> LineRole {
        let mut values = self.dialect.split_cells(line.trim_ascii_end());
        cells.fill_with(|| values.next());
        let is_row = cells.iter().all(Option::is_some) && values.next().is_none() && !is_rule(line);
        self.preamble.find_role(line).unwrap_or_else(|| if is_row { LineRole::Row } else { classify_misfit(line) })
    }
}
