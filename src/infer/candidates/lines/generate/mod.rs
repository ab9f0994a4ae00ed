//! Generates the full regex of a line candidate: splits its lines into columns and synthesizes a regex for each.

mod candidate_regexes;
mod columns;
mod values;

use std::ops::Range;

use self::columns::{Column, DetailLevel};
use self::values::ColumnValues;
use super::predicates::{LinePredicate, WordTest};
use super::{GroupSet, LineSearchSpace};
use crate::infer::align::table::AlignedRow;
use crate::infer::rank::model::PredicateRole;
use crate::infer::synthesize;
use crate::infer::synthesize::ValueContext;
use crate::infer::verify::refinement::{RefinementLoop, Verdict};
use crate::regex::backtracking;
use crate::regex::expr::{CharSet, Expr, ExprKind, Regex, RegexSide};
use crate::text::direction::StringEnd;
use crate::text::lexer::{WordType, is_word_char};
use crate::text::sample::sort_distinct;

/// The maximum number of times that the columns are synthesized, each time rejecting more lines outside the candidate.
const MAX_REFINEMENT_ROUNDS: usize = 3;

struct LineRegexBuilder<'w, 'a> {
    space: &'w LineSearchSpace<'w, 'a>,
    rows: Vec<AlignedRow<'w, 'a>>,
    satisfied: Vec<&'w LinePredicate<'a>>,
    required: Vec<&'w LinePredicate<'a>>,
    /// Whether free text must be separated from an adjacent word by a non-word character.
    needs_word_boundaries: bool,
}

impl<'w, 'a> LineRegexBuilder<'w, 'a> {
    fn new(space: &'w LineSearchSpace<'w, 'a>, candidate: &GroupSet) -> Self {
        let roles = space.assign_roles(candidate);
        let select = |is_selected: fn(Option<PredicateRole>) -> bool| {
            space
                .predicates
                .iter()
                .zip(&roles)
                .filter(|(_, role)| is_selected(**role))
                .map(|(evaluated, _)| &evaluated.predicate)
                .collect()
        };
        let rows = space
            .matched_line_indexes(candidate)
            .map(|line| space.table.row_for_line(&space.table.sample.lines[line]))
            .collect();
        let (satisfied, required) =
            (select(|role| role != Some(PredicateRole::Dropped)), select(|role| role == Some(PredicateRole::Required)));
        Self { space, rows, satisfied, required, needs_word_boundaries: false }
    }

    fn build(mut self, candidate: &GroupSet) -> Option<Regex> {
        let table = &self.space.table;
        let exceptions: Vec<&str> =
            table.negatives.clone().filter(|&group| candidate[group]).map(|group| table.row(group).text).collect();
        let negative_lookahead = self.build_negative_lookahead(&exceptions);
        [DetailLevel::All, DetailLevel::Anchored, DetailLevel::Required].into_iter().find_map(|detail| {
            let columns = self.split_columns(detail);
            let mut rejected: Vec<Vec<&str>> = vec![Vec::new(); columns.len()];
            let mut best: Option<(usize, Regex)> = None;
            _ = RefinementLoop::new(MAX_REFINEMENT_ROUNDS).with_budget(self.space.input.budget).run(|_| {
                let regex = backtracking::make_safe(Regex {
                    negative_lookahead: negative_lookahead.clone(),
                    ..Regex::line(self.build_body(&columns, &rejected))
                });
                let Some(regex) = regex else { return Verdict::Final(()) };
                let mut false_positives = self.space.matcher.find_matching_lines(&regex);
                let rejects_negatives = false_positives.count_ones(table.negatives.clone()) == 0;
                false_positives.difference_with(candidate);
                let count = false_positives.count_ones(..);
                if rejects_negatives && best.as_ref().is_none_or(|(min_count, _)| count < *min_count) {
                    best = Some((count, regex));
                }
                if count == 0 {
                    return Verdict::Final(());
                }
                false_positives
                    .ones()
                    .take(16)
                    .for_each(|group| self.record_false_positive(&table.row(group), &columns, &mut rejected));
                Verdict::Refuted(())
            });
            best.map(|(_, regex)| regex)
        })
    }

    /// Adds to `rejected` the value of the first column in which `row` fails a required predicate. If there is no such
    /// column, sets `needs_word_boundaries`.
    fn record_false_positive(&mut self, row: &AlignedRow<'_, 'a>, columns: &[Column], rejected: &mut [Vec<&'a str>]) {
        let failed = self.required.iter().filter(|predicate| !predicate.matches_row(row)).find_map(|predicate| {
            let index = columns.iter().position(|column| match (column, predicate) {
                (Column::Words(bounds), LinePredicate::Word(slot, _)) => {
                    (bounds.start..=bounds.end).contains(&(slot + 1))
                }
                (Column::Gap(bounds), LinePredicate::Gap(gap, _)) => bounds.contains(gap),
                _ => false,
            })?;
            let value = columns[index].text_in(row)?;
            self.rows.iter().all(|matched| columns[index].text_in(matched) != Some(value)).then_some((index, value))
        });
        match failed {
            Some((index, value)) => rejected[index].push(value),
            None => self.needs_word_boundaries = true,
        }
    }

    fn build_body(&self, columns: &[Column], rejected: &[Vec<&'a str>]) -> Expr {
        let mut parts: Vec<Expr> = Vec::new();
        let (first, mut offset, mut constant_start) = (&self.rows[0], 0, 0);
        for (column, rejected) in columns.iter().zip(rejected) {
            let values = sort_distinct(self.rows.iter().filter_map(|row| column.text_in(row)));
            let end = offset + column.text_in(first).map_or(0, str::len);
            let context = ValueContext {
                before: &first.text[constant_start..offset],
                after: &first.text[end..],
                is_constant: self.rows.len() > 1,
            };
            let column_values =
                ColumnValues { space: self.space, values, rejected: sort_distinct(rejected.iter().copied()), context };
            let part = match column {
                Column::Words(bounds) => self.build_word_column(bounds.start - 1, column_values),
                Column::Gap(bounds) => self.build_gap_column(bounds, column_values),
            };
            if !part.capture_names().is_empty() {
                constant_start = end;
            }
            parts.push(part);
            offset = end;
        }
        Expr::concat(parts)
    }

    fn build_word_column(&self, slot: usize, column_values: ColumnValues<'_, 'a>) -> Expr {
        let tests = |predicates: &[&'w LinePredicate<'a>]| -> Vec<&'w WordTest<'a>> {
            predicates
                .iter()
                .filter_map(|predicate| match predicate {
                    LinePredicate::Word(test_slot, test) if *test_slot == slot => Some(test),
                    _ => None,
                })
                .collect()
        };
        let is_data = self.rows[0].word(slot).is_some_and(|word| word.word_type == WordType::Data);
        let is_keyed = self.space.table.template.slots[slot].word_type == Some(WordType::Punctuation)
            || tests(&self.satisfied).iter().any(|test| matches!(test, WordTest::Key(_)));
        let required = tests(&self.required);
        match column_values.values[..] {
            [only] if is_keyed && !is_data => return Expr::literal(only),
            [one, _, ..] if is_keyed && !is_data => return synthesize::build_case_insensitive(one),
            _ => {}
        }
        for test in &required {
            match test {
                WordTest::Text(text) => return Expr::literal(*text),
                WordTest::OneOf(texts) => return column_values.wrap_in_capture(Expr::one_of(texts)),
                WordTest::Specialized(expr) => return column_values.wrap_in_capture(expr.without_captures()),
                _ => {}
            }
        }
        let affix = |end: StringEnd| {
            let affixes = required.iter().filter_map(|test| match test {
                WordTest::Affix(affix_end, affix) | WordTest::NumericAffix(affix_end, affix) if *affix_end == end => {
                    Some(*affix)
                }
                _ => None,
            });
            affixes.max_by_key(|affix| affix.len()).unwrap_or_default()
        };
        let required_substring = self.required.iter().find_map(|predicate| match predicate {
            LinePredicate::Contains(substring)
                if column_values.values.iter().all(|value| value.contains(substring)) =>
            {
                Some(*substring)
            }
            _ => None,
        });
        if let Some(substring) = required_substring {
            let rest = || Expr::class(CharSet::blanks().complement()).star();
            return column_values.wrap_in_capture(Expr::concat([rest(), Expr::literal(substring), rest()]));
        }
        column_values.build_with_affixes(affix(StringEnd::Start), affix(StringEnd::End), ColumnValues::synthesize)
    }

    fn build_gap_column(&self, bounds: &Range<usize>, column_values: ColumnValues<'_, 'a>) -> Expr {
        if bounds.start > 0 {
            return self.build_gap_text(column_values);
        }
        let indentations = sort_distinct(self.rows.iter().map(AlignedRow::indentation));
        let requires_depth = self.required.iter().any(|predicate| matches!(predicate, LinePredicate::Indentation(_)));
        let indentation = match indentations[..] {
            [only] if requires_depth || only.len() <= 1 => Expr::literal(only),
            _ => Expr::class(CharSet::blanks()).repeat(u32::from(!indentations.contains(&"")), None),
        };
        let rest = self.build_gap_text(column_values.map(|text| Some(text.trim_start_matches([' ', '\t']))));
        let is_free = rest.without_captures().into_sequence().first().is_some_and(is_free_text);
        let requires_indented = self.required.iter().any(|predicate| matches!(predicate, LinePredicate::Indented(_)));
        match (is_free, requires_indented || requires_depth) {
            (true, false) => rest,
            (true, true) if indentations == [""] => {
                Expr::concat([Expr::class(CharSet::blanks().complement()), rest.optional()])
            }
            _ => Expr::concat([indentation, rest]),
        }
    }

    /// Builds the regex for the text between two slots: whitespace and, optionally, words.
    fn build_gap_text(&self, column_values: ColumnValues<'_, 'a>) -> Expr {
        let values = &column_values.values;
        if values.iter().all(|value| value.trim_ascii().is_empty()) {
            return build_whitespace(values);
        }
        let required_substring = self.required.iter().find_map(|predicate| match predicate {
            LinePredicate::Contains(substring) if values.iter().all(|value| value.contains(substring)) => {
                Some(*substring)
            }
            _ => None,
        });
        if let Some(substring) = required_substring {
            let any = || Expr::class(CharSet::any()).star();
            return Expr::concat([any(), Expr::literal(substring), any()]);
        }
        for end in [StringEnd::End, StringEnd::Start] {
            let split = |text: &'a str| match end {
                StringEnd::Start => text.split_at(text.len() - text.trim_start_matches(' ').len()),
                StringEnd::End => (&text[text.trim_end_matches(' ').len()..], text.trim_end_matches(' ')),
            };
            if values.iter().all(|value| !split(value).0.is_empty()) {
                let whitespace = build_whitespace(&sort_distinct(values.iter().map(|value| split(value).0)));
                let rest = self.build_gap_text(column_values.map(|text| Some(split(text).1)));
                // Free text already matches any further whitespace.
                let is_free =
                    end.iter_inward(rest.without_captures().into_sequence().iter()).next().is_some_and(is_free_text);
                let whitespace = if is_free { Expr::literal(" ") } else { whitespace };
                return Expr::concat(end.select(([whitespace.clone(), rest.clone()], [rest, whitespace])));
            }
        }
        let count_words = |value: &&str| value.split_ascii_whitespace().count();
        let is_short = values.len() <= 4 && values.iter().all(|value| count_words(value) <= 3);
        if !column_values.rejected.is_empty() || is_short || values.iter().all(|value| count_words(value) <= 1) {
            return column_values.synthesize();
        }
        let text = column_values.build_free_text();
        let (before, after) = (column_values.context.before, column_values.context.after);
        let guard = |end: StringEnd| {
            let is_beside_word = end.select((before.ends_with(is_word_char), after.starts_with(is_word_char)));
            let has_no_word_char =
                values.iter().all(|value| !end.iter_inward(value.chars()).next().is_some_and(is_word_char));
            (self.needs_word_boundaries && is_beside_word && has_no_word_char)
                .then(|| Expr::class(CharSet::word().complement()))
        };
        let guarded = match (guard(StringEnd::Start), guard(StringEnd::End)) {
            (Some(guard), _) => Expr::concat([guard, text.optional()]),
            (_, Some(guard)) => Expr::concat([text.optional(), guard]),
            _ => return column_values.wrap_in_capture(text),
        };
        column_values.wrap_in_capture(if values.contains(&"") { guarded.optional() } else { guarded })
    }

    /// Builds a negative lookahead that rejects the substrings of required `Excludes` predicates, and each of
    /// `exceptions` by a prefix that no matched line has.
    fn build_negative_lookahead(&self, exceptions: &[&str]) -> Option<RegexSide> {
        let substrings = self.required.iter().filter_map(|predicate| {
            if let LinePredicate::Excludes(substring) = predicate { Some(*substring) } else { None }
        });
        synthesize::build_negative_lookahead(
            &substrings.collect::<Vec<_>>(),
            exceptions,
            self.rows.iter().map(|row| row.text),
        )
    }
}

/// Builds a regex that matches whitespace runs such as `values`.
fn build_whitespace(values: &[&str]) -> Expr {
    match values {
        [only] if only.len() <= 1 => Expr::literal(*only),
        _ if values.iter().all(|value| value.len() <= 1) => Expr::one_of(values),
        _ => Expr::class(values.iter().flat_map(|value| value.chars()).collect())
            .repeat(u32::from(!values.contains(&"")), None),
    }
}

fn is_free_text(expr: &Expr) -> bool {
    matches!(expr.kind(), ExprKind::Repeat { body, max: None, .. } if body.as_set().is_some_and(|set| set.contains(' ') && set.contains('a')))
}
