//! Detects super-linear backtracking in a user-supplied regex.

use regex_syntax::hir::{Hir, HirKind, Look};

use super::approximation::to_unicode_class;
use crate::regex::backtracking::{BacktrackingRisk, check};
use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex, RegexSide};

/// Returns a known backtracking risk of the regex that `approximation` approximates.
pub(super) fn find_backtracking_risk(approximation: &Hir) -> Option<BacktrackingRisk> {
    if let HirKind::Alternation(branches) = approximation.kind() {
        return branches.iter().find_map(find_backtracking_risk);
    }
    let properties = approximation.properties();
    let is_start_anchored = properties.look_set_prefix().contains(Look::Start);
    let has_trailing_assertion = !properties.look_set_suffix_any().is_empty();
    let build_side = |is_anchored| RegexSide {
        boundary: if is_anchored { Boundary::Line } else { Boundary::Open },
        ..RegexSide::default()
    };
    let body = hir_to_expr(approximation, false)?;
    let body = if has_trailing_assertion { body } else { trim_infallible_suffix(&body) };
    let regex =
        Regex { before: build_side(is_start_anchored), after: build_side(has_trailing_assertion), ..Regex::line(body) };
    check(&regex).err().filter(|risk| *risk != BacktrackingRisk::TooComplex)
}

/// Returns `None` if a repetition contains an assertion, which may be what makes its iterations unambiguous.
fn hir_to_expr(hir: &Hir, in_loop: bool) -> Option<Expr> {
    let convert_all = |parts: &[Hir]| parts.iter().map(|part| hir_to_expr(part, in_loop)).collect::<Option<Vec<_>>>();
    Some(match hir.kind() {
        HirKind::Look(_) if in_loop => return None,
        HirKind::Empty | HirKind::Look(_) => Expr::empty(),
        HirKind::Literal(text) => Expr::literal(String::from_utf8_lossy(&text.0)),
        HirKind::Class(class) => {
            Expr::class(Some(CharSet::from(&to_unicode_class(class))).filter(|set| !set.is_empty())?)
        }
        HirKind::Capture(group) => hir_to_expr(&group.sub, in_loop)?,
        HirKind::Concat(parts) => Expr::concat(convert_all(parts)?),
        HirKind::Alternation(branches) => Expr::alternation(convert_all(branches)?),
        HirKind::Repetition(repetition) => {
            let body = hir_to_expr(&repetition.sub, in_loop || repetition.max != Some(1))?;
            // The capture prevents simplifying `(a+)+` to `a+`, which engines do not do.
            let body = if matches!(body.kind(), ExprKind::Repeat { .. }) { body.capture("") } else { body };
            body.repeat(repetition.min, repetition.max)
        }
    })
}

/// Removes the suffix of `expr` that cannot fail. An engine that reaches it has a match and never backtracks.
fn trim_infallible_suffix(expr: &Expr) -> Expr {
    match expr.kind() {
        _ if expr.is_nullable() => Expr::empty(),
        ExprKind::Repeat { body, min: 1, .. } | ExprKind::Capture { body, .. } => trim_infallible_suffix(body),
        ExprKind::Alternation(_) => expr.map_children(trim_infallible_suffix),
        ExprKind::Concat(parts) => {
            let last = parts.iter().rposition(|part| !part.is_nullable()).unwrap_or(0);
            Expr::concat(parts[..last].iter().cloned().chain([trim_infallible_suffix(&parts[last])]))
        }
        _ => expr.clone(),
    }
}
