//! The hypothesis that spaces pad the cells into aligned columns, as in the output of `ps` or `ls -l`.
//!
//! The columns start from the `titles` of a header, or without one from the `gutters`. Each `column` then learns its
//! edges from the rows. A line is cut at the gutters if it fits them exactly, and otherwise by `assignment`.

mod assignment;
mod column;
mod gutters;
mod titles;
mod words;

use std::ops::Range;

use self::assignment::{RowFit, assign_words};
use self::column::{Column, learn_columns};
use self::words::{SampleLine, WidthUnit, Word, split_words};
use super::column_names::is_header;
use super::document::{Hypothesis, RowSyntax};
use super::margins::{MAX_PREAMBLE_LINES, Preamble, is_rule, is_total, is_total_label};
use super::{LineRole, fraction_where, has_digit};
use crate::text::sample::sample_items;

/// The maximum number of rows from which columns are learned.
const MAX_SAMPLE_ROWS: usize = 250;
/// Longer lines are not sampled.
const MAX_LINE_BYTES: usize = 4096;
/// The maximum number of lines that are tried as the header.
const MAX_HEADER_CANDIDATES: usize = 12;
const MIN_HEADERLESS_ROWS: usize = 3;
/// The least value of [`measure_alignment`] for a header.
const MIN_ALIGNMENT: f32 = 0.6;
/// The same for a header with single spaces between all words.
const MIN_UNPADDED_ALIGNMENT: f32 = 0.9;
/// The maximum mean number of words in the titles of such a header.
const MAX_WORDS_PER_TITLE: usize = 2;
/// The maximum number of wide gaps in one cell that lower the alignment.
const MAX_COUNTED_GAPS: usize = 3;
const HEADER_SPECIFICITY: f32 = 0.92;
const UNDERLINED_HEADER_SPECIFICITY: f32 = 1.0;
const HEADERLESS_SPECIFICITY: f32 = 0.6;

#[derive(Debug)]
struct AlignedSyntax {
    columns: Vec<Column>,
    preamble: Preamble,
    /// Recognizes a repeated header with other column widths. Empty without a header.
    header_words: Vec<String>,
}

pub(super) fn propose_layouts(texts: &[&str]) -> Vec<Hypothesis> {
    let lines: Vec<_> =
        texts.iter().map(|text| SampleLine::new(&text[..text.floor_char_boundary(MAX_LINE_BYTES)])).collect();
    let header_indexes = (0..lines.len().min(MAX_PREAMBLE_LINES)).filter(|&index| may_be_header(&lines[index]));
    let hypotheses =
        header_indexes.take(MAX_HEADER_CANDIDATES).filter_map(|index| propose_with_header(texts, &lines, index));
    hypotheses.chain(propose_without_header(&lines)).collect()
}

/// Whether `line` has several words, and few of them are data.
fn may_be_header(line: &SampleLine<'_>) -> bool {
    let is_data = |word: &Word| {
        let text = word.get_text(line.text);
        text.bytes().filter(u8::is_ascii_digit).count() * 2 >= text.len()
            || text.ends_with([':', ',', ';', '{'])
            || text == "="
    };
    line.words.len() >= 2 && !is_rule(line.text) && fraction_where(&line.words, is_data) <= 0.2
}

/// Samples those of `lines` that may be rows of a table with `header`.
fn sample_rows<'s, 'a>(lines: &'s [SampleLine<'a>], header: &str) -> Vec<&'s SampleLine<'a>> {
    let may_be_row = |line: &&SampleLine<'_>| {
        !line.words.is_empty() && line.text != header && !is_rule(line.text) && !is_total(line.text)
    };
    sample_items(&lines.iter().filter(may_be_row).collect::<Vec<_>>(), MAX_SAMPLE_ROWS)
}

fn propose_with_header(texts: &[&str], lines: &[SampleLine<'_>], header_index: usize) -> Option<Hypothesis> {
    let (header, lines_above) = (&lines[header_index], &lines[..header_index]);
    let rule = texts.get(header_index + 1).copied().filter(|line| is_rule(line));
    let rows = sample_rows(&lines[header_index + 1..], header.text);
    let titles = titles::find_titles(header, rule, &rows);
    if titles.len() < 2 || rows.is_empty() {
        return None;
    }
    let columns = learn_columns(&titles, &rows);
    let fits: Vec<_> =
        rows.iter().map(|row| (row.text, assign_words(&row.words, &columns))).filter(|(_, fit)| fit.is_row()).collect();
    let (column_names, stacked_count) = titles::join_stacked_titles(&titles, header, lines_above);
    let is_underlined = rule.is_some();
    // A line under an aligned one is the first row, unless the rows below it differ from both.
    let is_row_of_text = stacked_count > 0 && fraction_where(&rows, |row| has_digit(row.text)) < 0.5;
    let follows_row = lines_above.last().is_some_and(|line| is_row_above(line, header, stacked_count > 0));
    let is_upper_line = lines.get(header_index + 2).is_some_and(|line| is_rule(line.text))
        && may_be_header(&lines[header_index + 1])
        && rows.len() > 1;
    let alignment = measure_alignment(&titles, &fits);
    if alignment < MIN_ALIGNMENT
        || !(is_underlined
            || (!is_row_of_text && !follows_row && !is_upper_line && has_header_words(header, &titles, &fits)))
    {
        return None;
    }
    let (title_lines, header_lines) = texts[..=header_index].split_at(header_index - stacked_count);
    let header_words = header.text.split_whitespace().map(str::to_owned).collect();
    let syntax = Box::new(AlignedSyntax { columns, preamble: Preamble::new(title_lines, header_lines), header_words });
    let specificity = alignment * if is_underlined { UNDERLINED_HEADER_SPECIFICITY } else { HEADER_SPECIFICITY };
    Some(Hypothesis { syntax, column_names, specificity })
}

/// Whether `line`, which is above the supposed `header`, is a row of the same columns. If it `is_stacked` on the titles,
/// it must also repeat one of them.
fn is_row_above(line: &SampleLine<'_>, header: &SampleLine<'_>, is_stacked: bool) -> bool {
    let find_above = |title: &Word| line.words.iter().find(|word| word.start == title.start);
    let is_repeated =
        |title: &Word| find_above(title).is_some_and(|word| word.get_text(line.text) == title.get_text(header.text));
    header.words.iter().all(|title| find_above(title).is_some())
        && (!is_stacked || header.words.iter().any(is_repeated))
}

/// Whether `titles` differ from the values below them. Among text, padding or capitals tell them from a sentence.
fn has_header_words(header: &SampleLine<'_>, titles: &[Word], fits: &[(&str, RowFit)]) -> bool {
    let get_values = |(line, fit): &(&str, RowFit)| -> Vec<String> {
        fit.cells.iter().map(|cell| cell.as_ref().map_or("", |cell| cell.get_text(line)).to_owned()).collect()
    };
    let rows: Vec<Vec<String>> = fits.iter().map(get_values).collect();
    let rows: Vec<Vec<&str>> = rows.iter().map(|row| row.iter().map(String::as_str).collect()).collect();
    let names: Vec<&str> = titles.iter().map(|title| title.get_text(header.text)).collect();
    let is_padded = |line: &str| line.trim().contains("  ") || line.trim().contains('\t');
    let has_padded_rows = fraction_where(fits, |(line, _)| is_padded(line)) >= 0.5;
    let is_unlike_sentence = is_padded(header.text)
        || !header.text.contains(char::is_lowercase)
        || (has_padded_rows
            && header.words.len() <= MAX_WORDS_PER_TITLE * titles.len()
            && measure_alignment(titles, fits) >= MIN_UNPADDED_ALIGNMENT);
    let ends_like_rows = header.words.last().is_some_and(|last| {
        fraction_where(fits, |(line, _)| line.split_whitespace().next_back() == Some(last.get_text(header.text))) > 0.2
    });
    is_unlike_sentence && !ends_like_rows && is_header(&names, &rows)
}

/// Returns from 0 to 1 how well the cells of `fits` agree with `titles`. A wide gap inside a cell may be a gutter.
fn measure_alignment(titles: &[Word], fits: &[(&str, RowFit)]) -> f32 {
    let (mut total_score, mut total_weight) = (0.0, f32::EPSILON);
    for (line, fit) in fits {
        for (cell, title) in fit.cells.iter().zip(titles).filter_map(|(cell, title)| Some((cell.as_ref()?, title))) {
            total_score += if cell.shares_edge(title) {
                1.0
            } else if cell.overlaps(title) {
                0.8
            } else {
                0.4
            };
            total_weight += 1.0 + count_wide_gaps(cell.get_text(line)).min(MAX_COUNTED_GAPS) as f32;
        }
    }
    total_score / total_weight
}

/// Counts the runs of several spaces in `text`, except the padding of a day of the month.
fn count_wide_gaps(text: &str) -> usize {
    let is_day = |part: &str| matches!(part.as_bytes(), [b'1'..=b'9', b' ', b'0'..=b'9', ..]);
    text.split("  ").skip(1).filter(|part| !part.is_empty() && !is_day(part)).count()
}

fn propose_without_header(lines: &[SampleLine<'_>]) -> Option<Hypothesis> {
    let rows = Some(sample_rows(lines, "")).filter(|rows| rows.len() >= MIN_HEADERLESS_ROWS)?;
    let columns = learn_columns(&gutters::find_column_spans(&rows)?, &rows);
    let column_names = vec![String::new(); columns.len()];
    let syntax = Box::new(AlignedSyntax { columns, preamble: Preamble::default(), header_words: Vec::new() });
    Some(Hypothesis { syntax, column_names, specificity: HEADERLESS_SPECIFICITY })
}

impl AlignedSyntax {
    /// Cuts the ASCII `line` before each column, and returns the number of values. Returns `None` unless every cut is
    /// in whitespace, every value is aligned, and only optional columns are empty.
    fn cut_at_gutters(&self, line: &str, cells: &mut [Option<Range<usize>>]) -> Option<usize> {
        let (line, mut start, mut value_count) = (line.as_bytes(), 0, 0);
        for (index, column) in self.columns.iter().enumerate() {
            let end = self
                .columns
                .get(index + 1)
                .map_or(line.len(), |next| next.start.saturating_sub(1).clamp(start, line.len()));
            let value_start = end - line[start..end].trim_ascii_start().len();
            let value = value_start..value_start + line[value_start..end].trim_ascii_end().len();
            let is_valid = match value.is_empty() {
                true => column.is_required != Some(true),
                false => {
                    column.is_aligned(value.start, value.end)
                        && (column.has_phrases || !line[value.clone()].contains(&b' '))
                }
            };
            if !is_valid || line.get(end).is_some_and(|&byte| byte != b' ') {
                return None;
            }
            value_count += usize::from(!value.is_empty());
            (cells[index], start) = (Some(value), end);
        }
        Some(value_count)
    }

    fn find_best_fit(&self, line: &str) -> RowFit {
        let assign = |unit| assign_words(&split_words(line, unit), &self.columns);
        let fit = assign(WidthUnit::TerminalCell);
        let other_fit = (fit.cost > 0.0 && !line.is_ascii()).then(|| assign(WidthUnit::Char));
        other_fit.filter(|other| other.cost < fit.cost).unwrap_or(fit)
    }
}

impl RowSyntax for AlignedSyntax {
    fn describe(&self) -> String {
        "aligned columns".to_owned()
    }

    fn split_line(&self, line: &str, cells: &mut [Option<Range<usize>>]) -> LineRole {
        if let Some(role) = self.preamble.find_role(line) {
            return role;
        }
        if is_rule(line) {
            return LineRole::Rule;
        }
        let is_plain = line.is_ascii() && !line.contains('\t');
        if is_plain && self.cut_at_gutters(line, cells).is_some_and(|value_count| value_count >= 2) {
            let is_total = cells[0].clone().is_some_and(|cell| is_total_label(&line[cell]));
            return if is_total { LineRole::Total } else { LineRole::Row };
        }
        if line.split_whitespace().eq(&self.header_words) {
            return LineRole::Header;
        }
        if is_total(line) {
            return LineRole::Total;
        }
        let fit = self.find_best_fit(line);
        let role = if fit.is_row() { LineRole::Row } else { LineRole::Other };
        cells.iter_mut().zip(fit.cells).for_each(|(cell, value)| *cell = Some(value.map_or(0..0, |value| value.bytes)));
        role
    }
}
