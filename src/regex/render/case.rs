//! Letter case: whether a regex depends on it, and which parts are for any case.

use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex, RegexSide};

/// What some engine takes for another case of an ASCII letter, or of two.
pub(super) const ODD_CASES: &str = "ßİıſẞ\u{212a}ﬀﬁﬂﬃﬄﬅﬆ";

/// `expr` in lower case, and how many classes such as `[Ee]` it has; `None` if it has another class, or depends on case.
pub(super) fn folded(expr: &Expr) -> Option<(Expr, usize)> {
    match expr.kind() {
        ExprKind::Class(set) => match *set.ranges() {
            [(upper @ 'A'..='Z', _), (lower, _)] if set.len() == 2 && lower == upper.to_ascii_lowercase() => {
                Some((Expr::literal(lower), 1))
            }
            _ => None,
        },
        ExprKind::Literal(_) if has_case(expr) => None,
        ExprKind::Capture { .. } => None,
        _ => {
            let children: Vec<_> = expr.children().iter().map(folded).collect::<Option<_>>()?;
            let letters = children.iter().map(|child| child.1).sum();
            let mut children = children.into_iter();
            Some((expr.map_children(|_| children.next().unwrap_or_default().0), letters))
        }
    }
}

/// Whether ignoring case could change what `regex` matches.
pub(super) fn is_cased(regex: &Regex) -> bool {
    let is_cased = |side: &RegexSide| {
        has_case(&side.context) || matches!(&side.boundary, Boundary::NotNextTo(set) if splits_case(set))
    };
    has_case(&regex.body)
        || is_cased(&regex.before)
        || is_cased(&regex.after)
        || regex.negative_lookahead.as_ref().is_some_and(is_cased)
}

fn has_case(expr: &Expr) -> bool {
    match expr.kind() {
        ExprKind::Literal(text) => text.contains(|c: char| c.is_lowercase() || c.is_uppercase()),
        ExprKind::Class(set) => splits_case(set),
        _ => expr.children().iter().any(has_case),
    }
}

/// Whether `set` may hold a letter in one case only.
fn splits_case(set: &CharSet) -> bool {
    ('a'..='z').any(|c| set.contains(c) != set.contains(c.to_ascii_uppercase()))
        || set.ranges().iter().any(|&(first, last)| !first.is_ascii() || !(last.is_ascii() || last == char::MAX))
}
