//! Estimates the rendered length of an expression, independently of the flavor.

use super::{CharSet, Expr, ExprKind};

pub(crate) fn estimate_rendered_length(expr: &Expr) -> usize {
    let children_length = || expr.children().iter().map(estimate_rendered_length).sum::<usize>();
    match expr.kind() {
        ExprKind::Literal(text) => text.chars().map(|c| 1 + usize::from(r"\.[](){}*+?|^$".contains(c))).sum(),
        ExprKind::Class(set)
            if [CharSet::any(), CharSet::digits(), CharSet::word(), CharSet::blanks()].contains(set) =>
        {
            2
        }
        ExprKind::Class(set) => 2 + 2 * set.ranges().len().min(6),
        ExprKind::Alternation(branches) => children_length() + branches.len() + 3,
        ExprKind::Repeat { body, max, .. } => {
            children_length()
                + if max.is_some_and(|max| max > 1) { 3 } else { 1 }
                + if body.as_set().is_some() { 0 } else { 4 }
        }
        _ => children_length(),
    }
}
