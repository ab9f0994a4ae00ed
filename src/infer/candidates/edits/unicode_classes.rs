//! Makes a regex that was inferred on a sample match whole words in any script.

use std::sync::LazyLock;

use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex, RegexSide};

/// A repetition with a greater finite maximum matches a code, not a word, and its classes stay as they are.
const MAX_WIDENED_COUNT: u32 = 3;

/// Each set of ASCII letters, with the non-ASCII word characters of the same case. Caseless letters count as lowercase.
static LETTERS_BY_CASE: LazyLock<[(CharSet, CharSet); 2]> = LazyLock::new(|| {
    let (non_ascii, uppercase) = (CharSet::non_ascii_word(), CharSet::from_syntax(r"\p{Lu}"));
    [
        (CharSet::from_ranges([('A', 'Z')]), non_ascii.intersection(&uppercase)),
        (CharSet::from_ranges([('a', 'z')]), non_ascii.difference(&uppercase)),
    ]
});

/// Returns `regex` with each class and boundary that has all ASCII letters of a case extended to that case in Unicode.
pub(super) fn widen_to_unicode(regex: &Regex) -> Regex {
    let widen_side = |side: &RegexSide| RegexSide {
        context: widen_expr(&side.context),
        boundary: match &side.boundary {
            Boundary::NotNextTo(set) if !set.contains(char::MAX) => {
                Boundary::NotNextTo(widen_set(set).difference(&CharSet::unspaced_letters()))
            }
            boundary => boundary.clone(),
        },
    };
    Regex {
        before: widen_side(&regex.before),
        body: widen_expr(&regex.body),
        after: widen_side(&regex.after),
        negative_lookahead: regex.negative_lookahead.as_ref().map(widen_side),
    }
}

fn widen_expr(expr: &Expr) -> Expr {
    match expr.kind() {
        ExprKind::Class(set) => Expr::class(widen_set(set)),
        ExprKind::Repeat { max: Some(max), .. } if *max > MAX_WIDENED_COUNT => expr.clone(),
        _ => expr.map_children(widen_expr),
    }
}

fn widen_set(set: &CharSet) -> CharSet {
    let mut widened = set.clone();
    for (ascii_letters, other_letters) in LETTERS_BY_CASE.iter() {
        if ascii_letters.is_subset(set) {
            widened = widened.union(other_letters);
        } else if set.contains(char::MAX) && !ascii_letters.intersects(set) {
            widened = widened.difference(other_letters);
        }
    }
    widened
}
