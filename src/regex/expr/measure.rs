//! The width and the ends of the strings that an expression matches.

use super::{CharSet, Expr, ExprKind};
use crate::text::direction::StringEnd;

/// The fewest and the most characters in a match, if there is a most.
pub(crate) fn width(expr: &Expr) -> (u32, Option<u32>) {
    let children = expr.children().iter().map(width);
    match expr.kind() {
        ExprKind::Literal(text) => (text.chars().count() as u32, Some(text.chars().count() as u32)),
        ExprKind::Class(_) => (1, Some(1)),
        ExprKind::Alternation(_) => {
            children.reduce(|a, b| (a.0.min(b.0), a.1.zip(b.1).map(|(a, b)| a.max(b)))).unwrap_or_default()
        }
        ExprKind::Repeat { body, min, max } => {
            let (fewest, most) = width(body);
            (fewest.saturating_mul(*min), most.zip(*max).and_then(|(most, max)| most.checked_mul(max)))
        }
        _ => children
            .fold((0, Some(0)), |a, b| (a.0.saturating_add(b.0), a.1.zip(b.1).and_then(|(a, b)| a.checked_add(b)))),
    }
}

/// The characters that can stand at one end of a match.
pub(crate) fn edge(expr: &Expr, end: StringEnd) -> CharSet {
    match expr.kind() {
        ExprKind::Literal(text) => end.iter_inward(text.chars()).take(1).collect(),
        ExprKind::Class(set) => set.clone(),
        kind => {
            let mut ranges = Vec::new();
            for child in end.iter_inward(expr.children().iter()) {
                ranges.extend_from_slice(edge(child, end).ranges());
                if matches!(kind, ExprKind::Concat(_)) && !child.is_nullable() {
                    break;
                }
            }
            CharSet::from_ranges(ranges)
        }
    }
}
