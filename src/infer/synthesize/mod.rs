//! Minimum description length synthesis of a regex from example strings.
//!
//! The positive examples form a *column* of values. Alignment (`align`) and the fAST search (`fast_search`) propose
//! *decompositions* of a column into smaller columns, and `solver` keeps those with the lowest description length
//! (`cost`). `expr_builder` converts the resulting structure to an expression, with a *style* for each part, to which
//! `exclude` adds restrictions until no negative example matches.

mod align;
mod alphabet;
mod boundary_cost;
mod capture_names;
mod class_run;
mod column;
mod constant;
mod cost;
mod decomposition;
mod exclude;
mod expr_builder;
mod fast_search;
mod field;
mod field_expr;
mod integer_range;
mod line_field;
mod lists;
mod lookahead;
mod number;
mod positional;
mod restriction;
mod row;
mod sample;
pub(crate) mod short_form;
mod solver;
mod splits;
mod structure;
mod synthesizer;
mod table;
mod unions;
mod words;

use std::cmp::Ordering;

pub(crate) use self::capture_names::{ends_with_source_file, find_preceding_key, to_snake_case};
pub(crate) use self::expr_builder::make_optional;
pub(crate) use self::line_field::{count_letter_classes, synthesize_field};
pub(crate) use self::lookahead::build_negative_lookahead;
use self::sample::ExampleSample;
use self::synthesizer::{Synthesizer, truncate_expr};
pub(crate) use self::words::build_case_insensitive;
use crate::budget::{Budget, StopReason};
use crate::infer::verify::refinement::{RefinementLoop, Verdict};
use crate::patterns::{TokenLattice, UserPattern};
use crate::regex::expr::{Expr, Regex, RegexSide};

/// The maximum number of times that the samples are extended with misclassified strings and synthesis is rerun.
const MAX_REFINEMENT_ROUNDS: usize = 6;

/// A candidate regex for the examples.
#[derive(Debug, Clone, PartialEq)]
pub struct SynthesizedRegex {
    /// The expression, with its variable parts marked as captures.
    pub expr: Expr,
    /// The size of its language compared with that of the default candidate.
    pub generality: Ordering,
    /// The text that must not match at the start of the value.
    pub negative_lookahead: Option<RegexSide>,
    /// Whether `expr` enumerates the examples, or the values of a field, because no generalization was found.
    pub is_enumeration: bool,
}

impl SynthesizedRegex {
    pub(crate) fn new(expr: Expr, generality: Ordering, values: &[&str]) -> Self {
        let is_enumeration = values.len() > 1 && expr.without_captures() == Expr::one_of(values);
        Self { expr, generality, negative_lookahead: None, is_enumeration }
    }

    /// Returns a regex that matches `expr` against whole lines, with the negative lookahead.
    pub fn to_line_regex(&self) -> Regex {
        Regex { negative_lookahead: self.negative_lookahead.clone(), ..Regex::line(self.expr.clone()) }
    }
}

/// The text around the values, when they are substrings of longer lines.
#[derive(Debug, Clone, Copy)]
pub struct ValueContext<'a> {
    /// The constant text before a value, from which a capture name may be derived.
    pub before: &'a str,
    /// The text after a value. If it starts with punctuation, that character terminates the value.
    pub after: &'a str,
    /// Whether the value, if there is only one, occurred repeatedly.
    pub is_constant: bool,
}

/// The parameters of [`synthesize_regexes`].
#[derive(Debug, Clone, Copy)]
pub struct SynthesisOptions<'a> {
    /// User-defined patterns, recognized in addition to the built-in ones.
    pub user_patterns: &'a [UserPattern],
    /// The trade-off between strictness (0) and conciseness (1).
    pub alpha: f64,
    /// The maximum number of candidates to return.
    pub max_candidates: usize,
    /// Whether the fAST search runs in addition to alignment.
    pub uses_fast_search: bool,
    /// The text around the values, or `None` if they are whole lines.
    pub context: Option<ValueContext<'a>>,
}

impl Default for SynthesisOptions<'_> {
    fn default() -> Self {
        Self { user_patterns: &[], alpha: 0.5, max_candidates: 3, uses_fast_search: true, context: None }
    }
}

/// Returns one or more backtracking-safe candidates, best first, that fully match all `positives` and no `negatives`.
///
/// `positives` must be sorted, distinct and non-empty.
pub fn synthesize_regexes(
    positives: &[&str],
    negatives: &[&str],
    options: SynthesisOptions<'_>,
    budget: &Budget,
) -> (Vec<SynthesizedRegex>, StopReason) {
    let (mut candidates, stop) = synthesize_without_lookahead(positives, negatives, options, budget);
    if let Some((lookahead, remaining_negatives)) =
        lookahead::choose_negative_lookahead(positives, negatives, candidates[0].is_enumeration, options, budget)
    {
        let (with_lookahead, _) = synthesize_without_lookahead(positives, &remaining_negatives, options, budget);
        // Keep the best candidate without a lookahead, for the flavors that do not support one.
        candidates.truncate(1);
        candidates.splice(
            ..0,
            with_lookahead
                .into_iter()
                .map(|candidate| SynthesizedRegex { negative_lookahead: Some(lookahead.clone()), ..candidate }),
        );
    }
    (candidates, stop)
}

/// Like [`synthesize_regexes`], but no candidate has a negative lookahead.
fn synthesize_without_lookahead(
    positives: &[&str],
    negatives: &[&str],
    options: SynthesisOptions<'_>,
    budget: &Budget,
) -> (Vec<SynthesizedRegex>, StopReason) {
    let (mut positive_sample, mut negative_sample) =
        (ExampleSample::new(positives, true), ExampleSample::new(negatives, false));
    let mut latest = Expr::empty();
    let result = RefinementLoop::new(MAX_REFINEMENT_ROUNDS).with_budget(budget).run(|_| {
        let lattices: Vec<_> =
            positive_sample.sampled.iter().map(|text| TokenLattice::new(text, options.user_patterns)).collect();
        let sampled_negatives = negative_sample.sampled.clone();
        let mut synthesizer = Synthesizer::new(&lattices, &sampled_negatives, options, budget);
        let Some(best) = synthesizer.find_best_expr() else { return Verdict::Final(None) };
        // A pattern's expression may be stricter than its recognizer, as for an IPv6 address with too many groups.
        if !positive_sample.sampled.iter().all(|text| crate::regex::matcher::interpreter::is_full_match(&best, text)) {
            latest = best;
            return Verdict::Final(None);
        }
        let has_misclassified =
            [&mut positive_sample, &mut negative_sample].map(|sample| sample.add_misclassified(&best, budget));
        if has_misclassified == [Ok(false), Ok(false)] {
            let stop = synthesizer.stop_reason();
            let mut candidates = vec![SynthesizedRegex::new(best, Ordering::Equal, positives)];
            candidates[0].is_enumeration |= synthesizer.is_enumeration;
            synthesizer.add_candidates(&mut candidates, |expr| {
                positive_sample.is_consistent_with(expr, budget) && negative_sample.is_consistent_with(expr, budget)
            });
            return Verdict::Final(Some((candidates, stop)));
        }
        latest = best;
        Verdict::Refuted(())
    });
    if let Ok(Some(consistent)) = result {
        return consistent;
    }
    // Fall back to a prefix of `latest` followed by any text, then to any text, then to an enumeration of `positives`.
    let truncated = truncate_expr(latest, |expr| positive_sample.is_consistent_with(expr, budget));
    let expr = if negative_sample.is_consistent_with(&truncated, budget) { truncated } else { Expr::one_of(positives) };
    let stop = budget.check().err().unwrap_or(StopReason::Steps);
    (vec![SynthesizedRegex::new(expr, Ordering::Equal, positives)], stop)
}
