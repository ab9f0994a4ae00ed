//! Translates expressions to the high-level intermediate representation (HIR) that `regex-automata` compiles.

use regex_automata::{MatchKind, meta};
use regex_syntax::hir::{Capture, Class, Hir, Look, Repetition};

use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex, RegexSide, longest_first};
use crate::text::direction::StringEnd;

pub(super) const MAX_NFA_BYTES: usize = 64 << 20;

/// Compiles `hir`. Returns `None` if its NFA exceeds [`MAX_NFA_BYTES`].
pub(super) fn compile(hir: &Hir, kind: MatchKind) -> Option<meta::Regex> {
    let config =
        meta::Config::new().onepass(false).dfa(false).auto_prefilter(false).nfa_size_limit(Some(MAX_NFA_BYTES));
    meta::Builder::new().configure(config.match_kind(kind)).build_from_hir(hir).ok()
}

/// Translates `regex` without its negative lookahead. Group 1 is the body with its context, and group 2 is the body.
pub(super) fn translate_regex(regex: &Regex) -> Hir {
    let ordered = |expr: &Expr| match regex.is_whole_line() {
        true => to_hir(expr),
        false => to_hir(&longest_first(&expr.without_captures())),
    };
    let group = |index, sub| Hir::capture(Capture { index, name: None, sub: Box::new(sub) });
    let body = group(2, ordered(&regex.body));
    Hir::concat(vec![
        translate_boundary(&regex.before.boundary, StringEnd::Start),
        group(1, Hir::concat(vec![ordered(&regex.before.context), body, ordered(&regex.after.context)])),
        translate_boundary(&regex.after.boundary, StringEnd::End),
    ])
}

/// Translates `side`, which is at `end` of a body.
pub(super) fn translate_side(side: &RegexSide, end: StringEnd) -> Hir {
    let (context, boundary) = (to_hir(&side.context), translate_boundary(&side.boundary, end));
    Hir::concat(if end == StringEnd::Start { vec![boundary, context] } else { vec![context, boundary] })
}

/// Whether `boundary` is translated to a class that consumes the neighbor character, as the engine has no lookaround.
pub(super) fn consumes_neighbor(boundary: &Boundary) -> bool {
    matches!(boundary, Boundary::NotNextTo(set) if *set != CharSet::word())
}

fn translate_boundary(boundary: &Boundary, end: StringEnd) -> Hir {
    let line_anchor = Hir::look(end.select((Look::Start, Look::End)));
    match boundary {
        Boundary::Open => Hir::empty(),
        Boundary::Line => line_anchor,
        Boundary::NotNextTo(set) if consumes_neighbor(boundary) => {
            Hir::alternation(vec![line_anchor, Hir::class(Class::Unicode(set.complement().to_class()))])
        }
        Boundary::NotNextTo(_) => Hir::look(end.select((Look::WordStartHalfAscii, Look::WordEndHalfAscii))),
    }
}

/// Translates `expr` without its capture groups.
pub(crate) fn to_hir(expr: &Expr) -> Hir {
    translate(expr, &mut None)
}

/// Translates `expr` anchored at both ends, with its capture groups numbered from 1.
pub(super) fn translate_anchored(expr: &Expr) -> Hir {
    Hir::concat(vec![Hir::look(Look::Start), translate(expr, &mut Some(0)), Hir::look(Look::End)])
}

/// `group_count` is the number of capture groups translated so far, or `None` to drop them.
fn translate(expr: &Expr, group_count: &mut Option<u32>) -> Hir {
    let mut translate_all = |parts: &[Expr]| parts.iter().map(|part| translate(part, group_count)).collect();
    match expr.kind() {
        ExprKind::Empty => Hir::empty(),
        ExprKind::Literal(text) => Hir::literal(text.as_bytes()),
        ExprKind::Class(set) => Hir::class(Class::Unicode(set.to_class())),
        ExprKind::Concat(parts) => Hir::concat(translate_all(parts)),
        ExprKind::Alternation(branches) => Hir::alternation(translate_all(branches)),
        ExprKind::Repeat { body, min, max } => Hir::repetition(Repetition {
            min: *min,
            max: *max,
            greedy: true,
            sub: Box::new(translate(body, group_count)),
        }),
        ExprKind::Capture { body, .. } => {
            *group_count = group_count.map(|count| count + 1);
            match (*group_count, translate(body, group_count)) {
                (Some(index), sub) => Hir::capture(Capture { index, name: None, sub: Box::new(sub) }),
                (None, sub) => sub,
            }
        }
    }
}
