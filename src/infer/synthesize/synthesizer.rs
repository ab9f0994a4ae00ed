//! Generates the best expression and the alternative candidates for a sample of the examples.

use std::cmp::Ordering;

use super::column::{ColumnValue, ValueColumn, build_column, collect_texts};
use super::constant::{MIN_CONSTANT_NAME_WEIGHT, generalize_words, split_patterns};
use super::decomposition::Decomposition;
use super::exclude::exclude_negatives;
use super::expr_builder::{SolvedStructure, build_expr};
use super::restriction::Restriction::{
    AdjacentWidths, MaxLength, MinLength, ObservedClasses, PerPosition, Prefix, SameWidth, Validated,
};
use super::restriction::{PartStyle, RESTRICTIONS, Restriction};
use super::row::UnitSplitter;
use super::solver::DecompositionSolver;
use super::table::MIN_TALL_COLUMN_ROWS;
use super::{SynthesisOptions, SynthesizedRegex, cost, unions};
use crate::budget::{Budget, StopReason};
use crate::patterns::TokenLattice;
use crate::regex::backtracking;
use crate::regex::expr::{CharSet, Expr, ExprKind, Regex};
use crate::regex::matcher::interpreter::is_full_match;

/// The number of trailing `RESTRICTIONS` that are tried only after the fallback structures.
const LAST_RESORT_RESTRICTION_COUNT: usize = 2;
/// The restrictions that apply to form input. The second requires at least five examples.
const WIDTH_RESTRICTIONS: [Restriction; 2] = [SameWidth, AdjacentWidths];
/// Longer examples are treated as lines of a log or a table, not as form input.
const MAX_FORM_INPUT_BYTES: usize = 48;
/// An alternative structure becomes a candidate if it costs at most this much more than the best.
const ALTERNATIVE_MARGIN_BITS: f64 = 3.0;
/// The maximum number of alternative structures that become candidates.
const MAX_ALTERNATIVES: usize = 3;
/// The lower bound of the limit on an additional candidate's size, with its counted repetitions unrolled.
const MIN_UNROLLED_SIZE_LIMIT: u64 = 300;

/// The best structure for a sample, and the solver state from which alternatives are derived.
pub(super) struct Synthesizer<'a, 's> {
    options: SynthesisOptions<'a>,
    budget: &'s Budget,
    column: ValueColumn<'a>,
    negatives: &'s [&'s str],
    solver: DecompositionSolver<'a, 's>,
    structure: SolvedStructure<'a>,
    /// Whether the best expression has to enumerate values to exclude the negative examples.
    pub(super) is_enumeration: bool,
}

impl<'a, 's> Synthesizer<'a, 's> {
    pub(super) fn new(
        positives: &'a [TokenLattice<'a>],
        negatives: &'s [&'s str],
        options: SynthesisOptions<'a>,
        budget: &'s Budget,
    ) -> Self {
        let is_constant = positives.len() == 1 && options.context.is_some_and(|context| context.is_constant);
        let weight = if is_constant { MIN_CONSTANT_NAME_WEIGHT } else { 1 };
        let (column, _) =
            build_column(positives.iter().map(|lattice| ColumnValue::new(&lattice.tokens, weight)).collect());
        let mut solver = DecompositionSolver::new(scale_alpha(options, &column), budget);
        let structure = solver.solve(&Decomposition::from_values(column.clone()));
        Self { options, budget, column, negatives, solver, structure, is_enumeration: false }
    }

    pub(super) fn stop_reason(&self) -> StopReason {
        self.solver.stop_reason
    }

    /// Returns the most likely backtracking-safe expression that matches no negative example, or `None` if only an
    /// enumeration of the positive examples would qualify.
    pub(super) fn find_best_expr(&mut self) -> Option<Expr> {
        let style = self.choose_default_style();
        let preferred_restrictions = &RESTRICTIONS[..RESTRICTIONS.len() - LAST_RESORT_RESTRICTION_COUNT];
        if let Some(expr) = self.build_safe_expr(&self.structure, style, preferred_restrictions) {
            return Some(expr);
        }
        if exclude_negatives(
            &self.structure,
            style,
            preferred_restrictions,
            self.negatives,
            self.options.context,
            self.budget,
        )
        .is_some()
        {
            // The expression failed only the backtracking check, so a simpler structure may pass.
            let simpler = (self.column.len() < MIN_TALL_COLUMN_ROWS)
                .then(|| self.solve_with(SynthesisOptions { alpha: 1.0, uses_fast_search: false, ..self.options }));
            if let Some(simpler @ SolvedStructure::Sequence(_)) = simpler
                && let Some(expr) = self.build_safe_expr(&simpler, style, preferred_restrictions)
            {
                self.structure = simpler;
                return Some(expr);
            }
            if let Some(expr) = self.build_truncated_expr(style, preferred_restrictions) {
                return Some(expr);
            }
        }
        let fallbacks = self.build_fallback_structures();
        // The last fallback has a branch per format, and the last restriction enumerates the values.
        let (general_fallbacks, non_enumerating) =
            (&fallbacks[..fallbacks.len() - 1], &RESTRICTIONS[..RESTRICTIONS.len() - 1]);
        let general_attempts = general_fallbacks
            .iter()
            .map(|structure| (structure, preferred_restrictions))
            .chain([&self.structure, &general_fallbacks[0]].map(|structure| (structure, non_enumerating)));
        let unrestricted_attempts =
            [&self.structure].into_iter().chain(&fallbacks).map(|structure| (structure, &RESTRICTIONS[..]));
        let enumerating_attempts =
            [(&fallbacks[general_fallbacks.len()], preferred_restrictions)].into_iter().chain(unrestricted_attempts);
        let attempts =
            general_attempts.map(|attempt| (attempt, false)).chain(enumerating_attempts.map(|attempt| (attempt, true)));
        let (structure, expr, is_enumeration) = attempts.take_while(|_| !self.budget.is_cancelled()).find_map(
            |((structure, restrictions), is_enumeration)| {
                Some((structure.clone(), self.build_safe_expr(structure, style, restrictions)?, is_enumeration))
            },
        )?;
        self.is_enumeration = is_enumeration;
        self.structure = structure;
        Some(expr)
    }

    /// Appends distinct candidates that pass `is_valid`: a stricter one, a looser one, then alternatives, in rotation.
    pub(super) fn add_candidates(&mut self, candidates: &mut Vec<SynthesizedRegex>, is_valid: impl Fn(&Expr) -> bool) {
        // Nested counted repetitions multiply, which makes a regex unreadable and exceeds some engines' size limits.
        let max_unrolled_size = candidates
            .iter()
            .map(|candidate| 2 * candidate.expr.unrolled_size())
            .fold(MIN_UNROLLED_SIZE_LIMIT, u64::max);
        let generalized = generalize_words(&self.structure);
        let alternatives = self.solver.find_alternatives(&self.column, ALTERNATIVE_MARGIN_BITS);
        let levels = build_strictness_levels().map(|style| (&self.structure, style));
        let (stricter, looser) = levels.split_at(self.get_strictness_level());
        let mut stacks: [(Ordering, Vec<(&SolvedStructure<'a>, PartStyle)>); 3] = [
            (Ordering::Less, stricter.to_vec()),
            (Ordering::Greater, looser[1..].iter().copied().chain([(&generalized, PartStyle::LOOSE)]).rev().collect()),
            (
                Ordering::Equal,
                alternatives
                    .iter()
                    .take(MAX_ALTERNATIVES)
                    .rev()
                    .map(|structure| (structure, self.choose_default_style()))
                    .collect(),
            ),
        ];
        while stacks.iter().any(|(_, stack)| !stack.is_empty()) {
            for (generality, stack) in &mut stacks {
                if candidates.len() >= self.options.max_candidates || self.budget.check().is_err() {
                    return;
                }
                let restrictions = if *generality == Ordering::Less { &RESTRICTIONS[..] } else { &[] };
                let is_new = |expr: &Expr| {
                    candidates.iter().all(|other| other.expr.without_captures() != expr.without_captures())
                };
                let found = std::iter::from_fn(|| stack.pop())
                    .filter_map(|(structure, style)| {
                        exclude_negatives(
                            structure,
                            style,
                            restrictions,
                            self.negatives,
                            self.options.context,
                            self.budget,
                        )
                    })
                    .filter(|expr| expr.unrolled_size() <= max_unrolled_size && is_new(expr))
                    .filter_map(make_expr_safe)
                    .find(|expr| is_new(expr) && is_valid(expr));
                candidates
                    .extend(found.map(|expr| SynthesizedRegex::new(expr, *generality, &collect_texts(&self.column))));
            }
        }
    }

    /// Maps `alpha` to an index into `build_strictness_levels()`, from 2 (strict) to 4 (loose).
    fn get_strictness_level(&self) -> usize {
        2 + usize::from(self.options.alpha >= 0.3) + usize::from(self.options.alpha > 0.7)
    }

    fn choose_default_style(&self) -> PartStyle {
        let style = build_strictness_levels()[self.get_strictness_level()];
        // A negative example that differs only in width indicates form input, where every width is significant.
        let count_false_positives = |style| {
            let expr = build_expr(&self.structure, &mut std::iter::repeat(style), self.options.context);
            self.negatives.iter().filter(|text| is_full_match(&expr, text)).count()
        };
        let is_short = self.column.iter().all(|value| value.text.len() <= MAX_FORM_INPUT_BYTES);
        let is_form_input = is_short
            && !self.negatives.is_empty()
            && count_false_positives(PartStyle::LOOSE.with_all(&WIDTH_RESTRICTIONS))
                < count_false_positives(PartStyle::LOOSE);
        if is_form_input {
            style.with_all(&WIDTH_RESTRICTIONS[..if self.column.len() < 5 { 1 } else { 2 }])
        } else {
            style
        }
    }

    /// Returns the fallback structures, in order: with patterns split into tokens, solved with `alpha` 0, the solver's
    /// alternatives, and a union with a branch per format.
    fn build_fallback_structures(&mut self) -> Vec<SolvedStructure<'a>> {
        let mut structures = vec![
            split_patterns(&self.structure),
            self.solve_with(SynthesisOptions { alpha: 0.0, uses_fast_search: false, ..self.options }),
        ];
        structures
            .extend(self.solver.find_alternatives(&self.column, f64::INFINITY).into_iter().take(MAX_ALTERNATIVES));
        let mut splitter = UnitSplitter::new(&self.column);
        splitter.joins_words = false;
        structures.push(self.solver.solve(&unions::build_format_union(&splitter.split_column(&self.column))));
        structures
    }

    fn solve_with(&self, options: SynthesisOptions<'a>) -> SolvedStructure<'a> {
        DecompositionSolver::new(scale_alpha(options, &self.column), self.budget)
            .solve(&Decomposition::from_values(self.column.clone()))
    }

    fn build_safe_expr(
        &self,
        structure: &SolvedStructure<'_>,
        style: PartStyle,
        restrictions: &[Restriction],
    ) -> Option<Expr> {
        make_expr_safe(exclude_negatives(
            structure,
            style,
            restrictions,
            self.negatives,
            self.options.context,
            self.budget,
        )?)
    }

    /// Returns the best expression truncated to its backtracking-safe prefix, unless that matches a negative example.
    fn build_truncated_expr(&self, style: PartStyle, restrictions: &[Restriction]) -> Option<Expr> {
        let expr =
            exclude_negatives(&self.structure, style, restrictions, self.negatives, self.options.context, self.budget)?;
        let truncated = truncate_expr(expr, |_| true);
        self.negatives.iter().all(|text| !is_full_match(&truncated, text)).then_some(truncated)
    }
}

/// Scales the model weight with the size of `column` above seven values, so that more examples give no longer regex.
fn scale_alpha<'a>(options: SynthesisOptions<'a>, column: &ValueColumn<'_>) -> SynthesisOptions<'a> {
    SynthesisOptions {
        alpha: options.alpha + cost::compute_alpha_offset((column.len() as f64 / 7.0).max(1.0)),
        ..options
    }
}

/// Returns the styles from the strictest to the loosest.
fn build_strictness_levels() -> [PartStyle; 5] {
    let strict = PartStyle::default().with_all(&[SameWidth, ObservedClasses, Validated]);
    let counted = strict.with_all(&[MaxLength, MinLength]);
    [counted.with_all(&[PerPosition, Prefix]), counted, strict, PartStyle::default(), PartStyle::LOOSE]
}

fn make_expr_safe(expr: Expr) -> Option<Expr> {
    backtracking::make_safe(Regex::line(expr)).map(|regex| regex.body)
}

/// Returns the longest prefix of `expr` that is backtracking-safe and passes `is_valid` when followed by any text.
/// The trailing literal of `expr` is appended if the result still passes.
pub(super) fn truncate_expr(expr: Expr, is_valid: impl Fn(&Expr) -> bool) -> Expr {
    let parts = expr.into_sequence();
    let any = Expr::class(CharSet::any());
    let build_prefix = |count: usize, end: Option<&Expr>| {
        let is_after_text = count > 0 && parts[count - 1].without_captures() == any.clone().plus();
        let rest = any.clone().repeat((is_after_text || count == 0).into(), None).capture("text");
        let head = &parts[..count - usize::from(is_after_text)];
        make_expr_safe(Expr::concat(head.iter().cloned().chain([rest]).chain(end.cloned()))).filter(&is_valid)
    };
    let count = (1..parts.len()).collect::<Vec<_>>().partition_point(|&count| build_prefix(count, None).is_some());
    let end =
        parts.last().filter(|last| count > 0 && count + 1 < parts.len() && matches!(last.kind(), ExprKind::Literal(_)));
    (end.and_then(|end| build_prefix(count, Some(end))))
        .or_else(|| (count > 0).then(|| build_prefix(count, None)).flatten())
        .unwrap_or_else(|| any.clone().plus().capture("text"))
}
