//! Synthesizes the expression for one field of a document's lines.
//!
//! The rest of the regex already selects the lines. So the expression keeps the structure of numbers and patterns,
//! but generalizes each identifier to `\w+`.

use super::column::{ColumnValue, build_column, recognize_pattern};
use super::expr_builder::build_expr;
use super::field::{ValuePart, VariableField};
use super::restriction::PartStyle;
use super::structure::ValueStructure;
use super::{SynthesisOptions, SynthesizedRegex, synthesize_without_lookahead};
use crate::budget::Budget;
use crate::infer::verify::refinement::{RefinementLoop, Verdict};
use crate::patterns::TokenLattice;
use crate::regex::expr::length::estimate_rendered_length;
use crate::regex::expr::{CharSet, Expr, ExprKind};
use crate::regex::matcher::interpreter::is_full_match;
use crate::text::sample::{sample_distinct, sample_items, sort_distinct};
use crate::text::shape::{Granularity, hash_shape};

/// Values with more distinct punctuation sequences than this are matched by a single run, without alignment.
const MAX_PUNCTUATION_SIGNATURES: usize = 4;
/// The number of values with distinct class signatures that are sampled for alignment.
const MAX_DIVERSE_VALUES: usize = 10;
/// The number of values that are added to the sample regardless of their signatures.
const EXTRA_SAMPLE_VALUES: usize = 4;
/// The maximum number of rounds that align the sample, and of those that then build a single run.
const MAX_ALIGNMENT_ROUNDS: usize = 2;
const MAX_SINGLE_RUN_ROUNDS: usize = 6;
/// An aligned expression that exceeds one of the following limits is replaced by a single run.
const MAX_LETTER_CLASSES: usize = 2;
const MAX_LENGTH_WITH_LETTER_CLASSES: usize = 48;
const MAX_LENGTH_WITHOUT_LETTER_CLASSES: usize = 120;

/// Returns a regex that matches all `values` and no `negatives`. `values` must be sorted, distinct and non-empty.
pub(crate) fn synthesize_field(
    values: &[&str],
    negatives: &[&str],
    options: SynthesisOptions<'_>,
    budget: &Budget,
) -> SynthesizedRegex {
    let options = SynthesisOptions { max_candidates: 1, uses_fast_search: false, ..options };
    let synthesize_best =
        |values: &[&str]| synthesize_without_lookahead(values, negatives, options, budget).0.swap_remove(0);
    if !negatives.is_empty() {
        return synthesize_best(values);
    }
    let by_punctuation = sample_distinct(values, |value| hash_shape(value.chars(), Granularity::Punctuation));
    let by_punctuation: Vec<&str> = by_punctuation.take(3 * MAX_DIVERSE_VALUES).collect();
    let by_class =
        sample_distinct(values, |value| (hash_shape(value.chars(), Granularity::Chars), value.starts_with('0')));
    let diverse_values = by_class.take(MAX_DIVERSE_VALUES).chain(by_punctuation.iter().copied());
    let mut sample = sort_distinct(diverse_values.chain(sample_items(values, EXTRA_SAMPLE_VALUES)));
    let mut refine_expr = |max_rounds: usize, build_expr: &dyn Fn(&[&str]) -> Option<Expr>| {
        let result = RefinementLoop::new(max_rounds).with_budget(budget).run(|_| {
            let Some(expr) = build_expr(&sample) else { return Verdict::Final(None) };
            let missed: Vec<&str> = values.iter().copied().filter(|value| !is_full_match(&expr, value)).collect();
            if missed.is_empty() {
                return Verdict::Final(Some(expr));
            }
            sample = sort_distinct(sample.iter().copied().chain(sample_items(&missed, MAX_DIVERSE_VALUES)));
            Verdict::Refuted(())
        });
        result.ok().flatten()
    };
    let align_values = |sample: &[&str]| {
        Some(generalize_identifiers(&synthesize_best(sample).expr, options))
            .filter(|expr| values.len() == 1 || is_simple(expr))
    };
    let is_alignable = by_punctuation.len() <= MAX_PUNCTUATION_SIGNATURES;
    let expr = is_alignable
        .then(|| refine_expr(MAX_ALIGNMENT_ROUNDS, &align_values))
        .flatten()
        .or_else(|| refine_expr(MAX_SINGLE_RUN_ROUNDS, &|sample| Some(build_single_field(sample, options))))
        .unwrap_or_else(|| Expr::class(CharSet::any()).plus().capture("text"));
    SynthesizedRegex::new(expr, std::cmp::Ordering::Equal, &[])
}

/// Whether the aligned `expr` is short enough to be preferred to a single run.
fn is_simple(expr: &Expr) -> bool {
    let length = estimate_rendered_length(expr);
    match count_letter_classes(expr) {
        0 => length <= MAX_LENGTH_WITHOUT_LETTER_CLASSES,
        class_count => class_count <= MAX_LETTER_CLASSES && length <= MAX_LENGTH_WITH_LETTER_CLASSES,
    }
}

/// Returns an expression for `values` as one pattern or one run of a class.
fn build_single_field(values: &[&str], options: SynthesisOptions<'_>) -> Expr {
    let lattices: Vec<_> = values.iter().map(|text| TokenLattice::new(text, options.user_patterns)).collect();
    let (column, _) = build_column(lattices.iter().map(|lattice| ColumnValue::new(&lattice.tokens, 1)).collect());
    let field = VariableField::new(&column, recognize_pattern(&column, options.user_patterns));
    generalize_identifiers(
        &build_expr(
            &ValueStructure::Part(ValuePart::Field(field)),
            &mut std::iter::repeat(PartStyle::default()),
            options.context,
        ),
        options,
    )
}

/// Returns `expr` with each subsequence that matches an identifier, such as `[a-z]+\d*`, replaced by `\w+`.
fn generalize_identifiers(expr: &Expr, options: SynthesisOptions<'_>) -> Expr {
    let word = CharSet::word();
    let is_user_pattern = |expr: &Expr| options.user_patterns.iter().any(|pattern| pattern.expr == *expr);
    let is_identifier = |part: &Expr| !is_user_pattern(&part.without_captures()) && has_only_chars(part, &word);
    match expr.kind() {
        _ if is_user_pattern(expr) => expr.clone(),
        // An enumeration of month or weekday abbreviations.
        ExprKind::Alternation(words)
            if words.len() >= 7
                && words
                    .iter()
                    .all(|branch| estimate_rendered_length(branch) == 3 && has_only_chars(branch, &word)) =>
        {
            Expr::class(word).repeat(3, Some(3))
        }
        ExprKind::Class(set) if set.contains(char::MAX) => expr.clone(),
        ExprKind::Class(set) if set.chars().any(|c| !c.is_ascii() && c.is_alphabetic()) => {
            let ascii_chars: CharSet = set.chars().take_while(char::is_ascii).collect();
            Expr::class(
                if set.len() < 1000 { ascii_chars } else { set.clone() }.union(&word).union(&CharSet::letters()),
            )
        }
        ExprKind::Class(set) if set.contains('z') => Expr::class(set.union(&word)),
        ExprKind::Concat(parts) => {
            let runs = parts.chunk_by(|a, b| is_identifier(a) && is_identifier(b));
            Expr::concat(runs.map(|run| {
                let is_literal = |part: &Expr| matches!(part.kind(), ExprKind::Literal(_));
                let (head, rest) = run.split_at(usize::from(run.len() > 1 && is_literal(&run[0])));
                let (rest, tail) =
                    rest.split_at(rest.len() - usize::from(rest.len() > 1 && is_literal(&rest[rest.len() - 1])));
                match rest {
                    [_, _, ..] if rest.iter().any(|part| count_letter_classes(part) > 0) => {
                        let name =
                            Expr::class(word.clone()).repeat(u32::from(!rest.iter().all(Expr::is_nullable)), None);
                        Expr::concat([head, &[name.capture("name")], tail].concat())
                    }
                    _ => Expr::concat(run.iter().map(|part| generalize_identifiers(part, options))),
                }
            }))
        }
        ExprKind::Repeat { body, min, .. }
            if body.as_set().is_none() && count_letter_classes(body) > 0 && is_identifier(body) =>
        {
            Expr::class(word).repeat((*min).min(1), None)
        }
        ExprKind::Repeat { body, min, max: Some(3..) }
            if count_letter_classes(body) > 0 && body.as_set().is_some_and(|set| set.contains('z')) =>
        {
            generalize_identifiers(body, options).repeat((*min).min(1), None)
        }
        _ => expr.map_children(|child| generalize_identifiers(child, options)),
    }
}

fn has_only_chars(expr: &Expr, allowed: &CharSet) -> bool {
    match expr.kind() {
        ExprKind::Literal(text) => text.chars().all(|c| allowed.contains(c)),
        ExprKind::Class(set) => set.is_subset(allowed),
        _ => expr.children().iter().all(|child| has_only_chars(child, allowed)),
    }
}

/// Counts the character classes in `expr` that contain the letters up to `z` or `Z`.
pub(crate) fn count_letter_classes(expr: &Expr) -> usize {
    let is_letter_class = matches!(expr.kind(), ExprKind::Class(set) if set.contains('z') || set.contains('Z'));
    usize::from(is_letter_class) + expr.children().iter().map(count_letter_classes).sum::<usize>()
}
