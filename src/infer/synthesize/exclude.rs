//! Excludes negative examples by enforcing the most natural properties of the positive examples that reject them.

use super::ValueContext;
use super::expr_builder::{SolvedStructure, build_expr, count_style_slots};
use super::restriction::{PartStyle, Restriction};
use crate::budget::Budget;
use crate::regex::expr::Expr;
use crate::regex::matcher::interpreter::is_full_match;

/// Builds `structure` in `base_style` plus a minimal subset of `restrictions` that excludes all `negatives`.
/// Returns `None` if `restrictions` are not sufficient.
pub(super) fn exclude_negatives(
    structure: &SolvedStructure<'_>,
    base_style: PartStyle,
    restrictions: &[Restriction],
    negatives: &[&str],
    context: Option<ValueContext<'_>>,
    budget: &Budget,
) -> Option<Expr> {
    let count_false_positives = |styles: &[PartStyle]| {
        let expr = build_expr(structure, &mut styles.iter().copied(), context);
        (negatives.iter().filter(|text| is_full_match(&expr, text)).count(), expr)
    };
    let mut styles = vec![base_style; count_style_slots(structure)];
    let (mut false_positive_count, mut expr) = count_false_positives(&styles);
    let mut applied = Vec::new();
    for &restriction in restrictions {
        if false_positive_count == 0 {
            break;
        }
        // Restrict all slots at once, since a negative example may match through either of two slots.
        let trial: Vec<PartStyle> = styles.iter().map(|style| style.with(restriction)).collect();
        let outcome = count_false_positives(&trial);
        if outcome.0 < false_positive_count {
            (styles, (false_positive_count, expr)) = (trial, outcome);
            applied.push(restriction);
        }
    }
    if false_positive_count > 0 {
        return None;
    }
    for restriction in applied.into_iter().rev().filter(|&restriction| !base_style.has(restriction)) {
        // Few slots need the restriction, so bisect to find them. If any of several suffices, the first keeps it.
        let mut pending = vec![(0, styles.len())];
        while let Some((start, end)) = pending.pop().filter(|_| budget.check().is_ok()) {
            let mut trial = styles.clone();
            trial[start..end].iter_mut().for_each(|style| *style = style.without(restriction));
            match count_false_positives(&trial) {
                (0, looser) => (styles, expr) = (trial, looser),
                _ if end - start > 1 => pending.extend([(start, start.midpoint(end)), (start.midpoint(end), end)]),
                _ => {}
            }
        }
    }
    Some(expr)
}
