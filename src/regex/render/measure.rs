//! Facts about an expression that decide how it can be spelled.

use crate::regex::expr::measure::edge;
use crate::regex::expr::{CharSet, Expr, ExprKind};
use crate::text::direction::StringEnd;

/// The set that repeats without bound at one end of every match, as in `\d+`.
pub(super) fn run_at(expr: &Expr, end: StringEnd) -> Option<CharSet> {
    match expr.kind() {
        ExprKind::Repeat { body, max: None, .. } => body.as_set(),
        ExprKind::Concat(_) | ExprKind::Capture { .. } => run_at(end.iter_inward(expr.children().iter()).next()?, end),
        _ => None,
    }
}

/// The characters with which a repetition at the end of `expr` could go on.
pub(super) fn open_end(expr: &Expr) -> Option<CharSet> {
    match expr.kind() {
        ExprKind::Repeat { body, min, max } if *max != Some(*min) => Some(edge(body, StringEnd::Start)),
        ExprKind::Concat(parts) => open_end(parts.last()?),
        _ => None,
    }
}

/// How many classes it has once its counts are written out.
pub(super) fn class_copies(expr: &Expr) -> u32 {
    match expr.kind() {
        ExprKind::Class(set) => u32::from(set.len() > 10),
        ExprKind::Repeat { body, min, max } => class_copies(body).saturating_mul(max.unwrap_or(*min).max(1)),
        _ => expr.children().iter().map(class_copies).fold(0, u32::saturating_add),
    }
}

pub(super) fn has_capture(expr: &Expr) -> bool {
    matches!(expr.kind(), ExprKind::Capture { .. }) || expr.children().iter().any(has_capture)
}

/// Whether a quantifier applies to more than one character.
pub(super) fn repeats_group(expr: &Expr) -> bool {
    matches!(expr.kind(), ExprKind::Repeat { body, .. } if body.as_set().is_none())
        || expr.children().iter().any(repeats_group)
}
