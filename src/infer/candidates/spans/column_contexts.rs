//! Builds contexts that select a table column by its distance from the line boundary, in cells or characters.

use super::contexts::{ContextGenerator, ContextKind, SpanContext, build_positional_context, get_char_class};
use crate::infer::layout::Dialect;
use crate::infer::rank::features::CandidateFeature;
use crate::infer::rank::model::log_count;
use crate::regex::expr::{Boundary, CharSet, Expr, RegexSide};
use crate::text::direction::StringEnd;
use crate::text::fraction::fraction_where;
use crate::text::sample::sort_distinct;

const DELIMITERS: [char; 9] = ['\t', ',', ';', '|', ':', '/', '^', '_', '.'];

impl<'a> ContextGenerator<'_, 'a> {
    pub fn add_column_contexts(&self, contexts: &mut Vec<SpanContext>) {
        contexts.extend(DELIMITERS.into_iter().filter_map(|delimiter| self.build_delimited_context(delimiter)));
        self.add_whitespace_column_contexts(contexts);
        self.add_fixed_width_contexts(contexts);
    }

    /// Builds a context that skips the cells up to the line boundary, if all examples have the same cell count. A
    /// quoted cell may contain `delimiter`.
    fn build_delimited_context(&self, delimiter: char) -> Option<SpanContext> {
        let is_quoting = matches!(delimiter, ',' | ';')
            && self.lines.iter().any(|line| line.contains(&format!("{delimiter}\"")) || line.starts_with('"'));
        let dialect = Dialect::Delimited { delimiter: delimiter as u8, has_quoting: is_quoting };
        let count_delimiters = |text: &str| {
            // The text after an example may start inside a quoted cell.
            let starts_in_quotes = is_quoting && self.end == StringEnd::End && text.matches('"').count() % 2 == 1;
            dialect.count_cells(text.split_once('"').filter(|_| starts_in_quotes).map_or(text, |(_, rest)| rest)) - 1
        };
        let cell_count = count_delimiters(self.adjacent_texts[0]);
        let cell_padding = |text: &'a str| {
            self.take_nearest(
                text,
                self.iter_chars_outward(text).take_while(|&c| c != delimiter).map(char::len_utf8).sum(),
            )
        };
        let padding = sort_distinct(self.adjacent_texts.iter().map(|text| cell_padding(text)));
        if cell_count == 0 || self.adjacent_texts.iter().any(|text| count_delimiters(text) != cell_count) {
            return None;
        }
        let padding = match padding[..] {
            _ if padding.iter().any(|text| text.contains(' '))
                && padding.iter().all(|text| text.trim_ascii().is_empty()) =>
            {
                Expr::literal(" ").star()
            }
            _ if is_quoting && padding.iter().all(|text| matches!(*text, "" | "\"")) => Expr::literal("\"").optional(),
            [only] => Expr::literal(only),
            _ => return None,
        };
        let any_except = |chars: &[char]| Expr::class(chars.iter().copied().collect::<CharSet>().complement()).star();
        let quoted = Expr::concat([Expr::literal("\""), any_except(&['"']), Expr::literal("\"")]).plus();
        let cell = if is_quoting {
            Expr::alternation([quoted, any_except(&[delimiter, '"'])])
        } else {
            any_except(&[delimiter])
        };
        let counted = self
            .concat_in_line_order(vec![Expr::literal(delimiter), cell])
            .repeat(cell_count as u32, Some(cell_count as u32));
        let totals: Vec<usize> = self.lines.iter().map(|line| count_delimiters(line)).collect();
        let regularity = totals
            .iter()
            .filter(|&&total| total >= cell_count)
            .map(|total| fraction_where(&totals, |other| other == total))
            .fold(0.0, f32::max);
        let features = vec![
            (self.end.select((CandidateFeature::CellsBefore, CandidateFeature::CellsAfter)), 1.0),
            (
                self.end.select((CandidateFeature::CellRegularityBefore, CandidateFeature::CellRegularityAfter)),
                regularity,
            ),
        ];
        Some(build_positional_context(self.concat_in_line_order(vec![padding, counted]), features))
    }

    /// Adds contexts that skip a fixed number of cells separated by at least one, or at least two, whitespace
    /// characters.
    fn add_whitespace_column_contexts(&self, contexts: &mut Vec<SpanContext>) {
        let (whitespace, non_whitespace) =
            (Expr::class(CharSet::blanks()), Expr::class(CharSet::blanks().complement()));
        let phrase = Expr::concat([
            non_whitespace.clone().plus(),
            Expr::concat([Expr::literal(" "), non_whitespace.clone().plus()]).star(),
        ]);
        let cell_formats =
            [(Dialect::Whitespace, non_whitespace.clone().plus(), 1), (Dialect::MultipleSpaces, phrase, 2)];
        for (dialect, cell, min_gap) in cell_formats {
            let count_cells = |text: &str| dialect.count_cells(text);
            let cell_count = count_cells(self.adjacent_texts[0]) as u32;
            if cell_count == 0 || self.adjacent_texts.iter().any(|text| count_cells(text) as u32 != cell_count) {
                continue;
            }
            let example_cell_counts: Vec<usize> = self
                .input
                .positives
                .iter()
                .filter_map(|example| Some(count_cells(self.input.document?.line(example.span.as_ref()?.line))))
                .collect();
            let features = vec![
                (
                    self.end.select((CandidateFeature::WhitespaceCellsBefore, CandidateFeature::WhitespaceCellsAfter)),
                    1.0,
                ),
                (CandidateFeature::WideSeparators, (min_gap > 1).into()),
                (
                    CandidateFeature::WhitespaceCellRegularity,
                    fraction_where(self.lines, |line| example_cell_counts.contains(&count_cells(line))),
                ),
                (CandidateFeature::WhitespaceCellCount, log_count(cell_count as usize)),
            ];
            let cell_with_gap =
                |cell: Expr| self.concat_in_line_order(vec![whitespace.clone().repeat(min_gap, None), cell]);
            let row = |outermost: Expr, inner_count: u32| {
                self.concat_in_line_order(vec![
                    cell_with_gap(cell.clone()).repeat(inner_count, Some(inner_count)),
                    outermost,
                    whitespace.clone().star(),
                ])
            };
            contexts.push(build_positional_context(row(Expr::empty(), cell_count), features.clone()));
            if let Some(typed) = self.generalize_outermost_cell().filter(|_| min_gap == 1) {
                contexts.push(build_positional_context(
                    row(cell_with_gap(typed), cell_count - 1),
                    [features, vec![(CandidateFeature::TypedCell, 1.0)]].concat(),
                ));
            }
        }
        // Requiring a later digit distinguishes data rows from header rows.
        if self.end == StringEnd::End
            && self
                .adjacent_texts
                .iter()
                .all(|text| text.starts_with([' ', '\t', ',', ';', '|']) && text.contains(|c: char| c.is_ascii_digit()))
        {
            let first: CharSet = self.adjacent_texts.iter().filter_map(|text| text.chars().next()).collect();
            let context = Expr::concat([
                Expr::class(first),
                Expr::class(CharSet::digits().complement()).star(),
                Expr::class(CharSet::digits()),
            ]);
            let side = RegexSide { context, boundary: Boundary::Open };
            contexts.push(SpanContext {
                side,
                kind: ContextKind::Other,
                features: vec![(CandidateFeature::NumberAfter, 1.0)],
            });
        }
    }

    /// Returns a pattern for the examples' cells at the line boundary, if all contain a digit or all start with a
    /// lowercase letter.
    fn generalize_outermost_cell(&self) -> Option<Expr> {
        let cells: Vec<&str> = self
            .adjacent_texts
            .iter()
            .filter_map(|text| self.end.iter_inward(text.split_ascii_whitespace()).next())
            .collect();
        let non_whitespace = CharSet::blanks().complement();
        let rest = Expr::class(non_whitespace.clone()).star();
        if cells.iter().all(|cell| cell.contains(|c: char| c.is_ascii_digit())) {
            let non_digit_prefix = if cells.iter().all(|cell| cell.starts_with(|c: char| c.is_ascii_digit())) {
                Expr::empty()
            } else {
                Expr::class(non_whitespace.difference(&CharSet::digits())).star()
            };
            return Some(Expr::concat([non_digit_prefix, Expr::class(CharSet::digits()), rest]));
        }
        cells
            .iter()
            .all(|cell| cell.starts_with(|c: char| c.is_ascii_lowercase()))
            .then(|| Expr::concat([Expr::class(CharSet::from_ranges([('a', 'z')])), rest]))
    }

    /// Adds contexts that skip a fixed number of characters from the line boundary, followed by variable padding for a
    /// right-aligned column.
    fn add_fixed_width_contexts(&self, contexts: &mut Vec<SpanContext>) {
        let width = |text: &str| text.chars().count() as u32;
        let any = |count: u32| Expr::class(CharSet::any()).repeat(count, Some(count));
        let offset = width(self.adjacent_texts[0]);
        let is_space_at =
            |line: &&str, column: u32| self.end.iter_inward(line.chars()).nth(column as usize).is_none_or(|c| c == ' ');
        let space_fraction_at = |column: u32| fraction_where(self.lines, |line| is_space_at(line, column));
        if (1..=250).contains(&offset) && self.adjacent_texts.iter().all(|text| width(text) == offset) {
            let is_spaced = self.adjacent_texts.iter().all(|text| self.iter_chars_outward(text).next() == Some(' '));
            let context = if is_spaced {
                self.concat_in_line_order(vec![Expr::literal(" "), any(offset - 1)])
            } else {
                any(offset)
            };
            let lengths: Vec<usize> = self.lines.iter().map(|line| line.len()).collect();
            let features = vec![
                (self.end.select((CandidateFeature::OffsetBefore, CandidateFeature::OffsetAfter)), 1.0),
                (
                    CandidateFeature::SeparatorFraction,
                    if is_spaced && self.adjacent_texts.iter().any(|text| text.contains("  ")) {
                        space_fraction_at(offset - 1)
                    } else {
                        0.0
                    },
                ),
                (
                    CandidateFeature::EqualLengthFraction,
                    lengths.iter().map(|length| fraction_where(&lengths, |other| other == length)).fold(0.0, f32::max),
                ),
            ];
            contexts.push(build_positional_context(context, features.clone()));
            if self.end == StringEnd::Start && is_spaced && offset > 2 {
                let is_indented = |text: &&str| text.starts_with(' ');
                let first_chars = match self.adjacent_texts.iter().filter(|text| is_indented(text)).count() {
                    0 => Some(
                        CharSet::from_iter(self.adjacent_texts.iter().filter_map(|text| text.chars().next()))
                            .chars()
                            .map(get_char_class)
                            .fold(CharSet::default(), |all, set| all.union(&set)),
                    ),
                    count => (count == self.adjacent_texts.len()).then(|| CharSet::from_iter([' '])),
                };
                let typed =
                    first_chars.map(|set| Expr::concat([Expr::class(set), any(offset - 2), Expr::literal(" ")]));
                contexts.extend(typed.map(|context| {
                    build_positional_context(context, [features, vec![(CandidateFeature::TypedCell, 1.0)]].concat())
                }));
            }
        }
        let ends = self
            .input
            .positives
            .iter()
            .zip(&self.adjacent_texts)
            .map(|(example, text)| width(text) + width(example.text));
        let (last_end, content_end) = (
            ends.clone().max().unwrap_or(0),
            self.adjacent_texts.iter().map(|text| width(text.trim_end())).max().unwrap_or(0),
        );
        let first_start = self.adjacent_texts.iter().map(|text| width(text)).min().unwrap_or(0);
        if self.end == StringEnd::Start
            && ends.clone().all(|end| end == last_end)
            && content_end < first_start
            && last_end <= 250
        {
            let padding_start = (content_end..first_start)
                .max_by(|&a, &b| space_fraction_at(a).total_cmp(&space_fraction_at(b)).then(b.cmp(&a)))
                .unwrap_or(content_end);
            let context =
                Expr::concat([any(padding_start), Expr::literal(" ").repeat(1, Some(last_end - padding_start - 1))]);
            contexts.push(build_positional_context(
                context,
                vec![
                    (CandidateFeature::RightAligned, 1.0),
                    (CandidateFeature::SeparatorFraction, space_fraction_at(padding_start)),
                ],
            ));
        }
    }
}
