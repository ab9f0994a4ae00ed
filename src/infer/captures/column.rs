//! Synthesizes an expression for a column of cells.

use super::layout_columns::LayoutColumns;
use super::segments::{Cell, collect_distinct_values, find_common_value, is_separator};
use crate::budget::Budget;
use crate::infer::synthesize;
use crate::infer::synthesize::{SynthesisOptions, ValueContext};
use crate::patterns::recognize_pattern;
use crate::regex::backtracking;
use crate::regex::expr::{CharSet, Expr, ExprKind, Regex};

#[derive(Clone, Copy)]
pub(super) struct ColumnSynthesizer<'d> {
    pub options: SynthesisOptions<'d>,
    pub columns: &'d LayoutColumns,
    pub budget: &'d Budget,
}

impl ColumnSynthesizer<'_> {
    /// Synthesizes an expression for `cells`, treating them as variable values even if they are all equal.
    pub fn synthesize_value(&self, cells: &[Cell<'_>]) -> Expr {
        let values = collect_distinct_values(cells);
        let expr = match cells.iter().find(|cell| !cell.is_empty()) {
            None => return Expr::empty(),
            Some(_) if values.iter().all(|value| value.trim_ascii().is_empty()) => build_whitespace_expr(&values),
            Some(_) if values.iter().any(|value| value.contains([' ', '\t'])) => build_free_text_expr(cells),
            Some(cell) => {
                let value_context = Some(ValueContext { before: "", after: cell.after(), is_constant: false });
                let synthesized = synthesize::synthesize_field(
                    &values,
                    &[],
                    SynthesisOptions { context: value_context, ..self.options },
                    self.budget,
                );
                let expr = synthesized.expr.without_captures();
                if is_safe(&expr) { expr } else { build_word_run(&values) }
            }
        };
        if cells.iter().any(Cell::is_empty) { expr.optional() } else { expr }
    }

    /// Like [`Self::synthesize_value`], but generalizes a literal result to a character class.
    pub fn synthesize_non_literal(&self, cells: &[Cell<'_>]) -> Expr {
        let expr = self.synthesize_value(cells);
        let ExprKind::Literal(text) = expr.kind() else { return expr };
        build_word_run(&[text])
    }

    /// Matches any value between the separators around `cells`. Returns `None` if they are only parts of values, or have
    /// a known pattern.
    pub fn synthesize_whole_value(&self, cells: &[Cell<'_>]) -> Option<Expr> {
        let values = collect_distinct_values(cells);
        let is_boundary = |neighbor: Option<char>| neighbor.is_none_or(is_separator);
        let is_whole = |cell: &Cell<'_>| {
            !cell.is_empty()
                && is_boundary(cell.before().chars().next_back())
                && is_boundary(cell.after().chars().next())
        };
        if !cells.iter().all(is_whole) || recognize_pattern(&values, self.options.user_patterns).is_some() {
            return None;
        }
        let terminator = find_common_value(cells, |cell| Some(cell.after().chars().next()))?;
        let is_absent = |&c: &char| values.iter().all(|value| !value.contains(c));
        let space = Some(' ').filter(|space| terminator != Some('"') && is_absent(space));
        terminator.iter().all(is_absent).then(|| build_negated_class(terminator.into_iter().chain(space)).plus())
    }

    /// Returns a literal if all `cells` have the same text and it may be a keyword, or else a value expression.
    pub fn synthesize_literal_or_value(&self, cells: &[Cell<'_>]) -> Expr {
        match find_common_value(cells, |cell| Some(cell.text())) {
            Some(only)
                if !only.contains(|c: char| c.is_ascii_digit()) && !crate::text::lexicon::is_month_or_weekday(only) =>
            {
                Expr::literal(only)
            }
            _ => self.synthesize_value(cells),
        }
    }
}

/// Whether `expr` alone cannot backtrack excessively. That takes a repeated group, so other expressions need no check.
fn is_safe(expr: &Expr) -> bool {
    fn has_repeated_group(expr: &Expr) -> bool {
        matches!(expr.kind(), ExprKind::Repeat { body, max: None, .. } if body.as_set().is_none())
            || expr.children().iter().any(has_repeated_group)
    }
    !has_repeated_group(expr) || backtracking::make_safe(Regex::line(expr.clone())).is_some()
}

/// Matches a run of word characters and of the other characters in `values`.
fn build_word_run(values: &[&str]) -> Expr {
    Expr::class(CharSet::word().union(&values.iter().flat_map(|value| value.chars()).collect())).plus()
}

fn build_whitespace_expr(values: &[&str]) -> Expr {
    match values {
        [only] if only.len() == 1 => Expr::literal(*only),
        _ => Expr::class(values.iter().flat_map(|value| value.chars()).collect()).plus(),
    }
}

/// Matches any text, stopping at the separator that follows all `cells` if no cell contains that separator.
fn build_free_text_expr(cells: &[Cell<'_>]) -> Expr {
    let next = find_common_value(cells, |cell| cell.after().trim_start_matches(' ').chars().next());
    let delimiter = next.filter(|&next| is_separator(next) && cells.iter().all(|cell| !cell.text().contains(next)));
    build_negated_class(delimiter).plus()
}

pub(super) fn build_negated_class(excluded: impl IntoIterator<Item = char>) -> Expr {
    Expr::class(CharSet::from_iter(excluded).complement())
}

/// Returns a repetition of only the character classes in `cells`, so that it ends where they do without a delimiter.
pub(super) fn build_tight_class_run(cells: &[Cell<'_>]) -> Expr {
    let class_range = |c: char| match c {
        '0'..='9' => ('0', '9'),
        'a'..='z' => ('a', 'z'),
        'A'..='Z' => ('A', 'Z'),
        _ => (c, c),
    };
    let class = Expr::class(CharSet::from_ranges(
        collect_distinct_values(cells).iter().flat_map(|value| value.chars()).map(class_range),
    ));
    class.repeat(u32::from(!cells.iter().any(Cell::is_empty)), None)
}
