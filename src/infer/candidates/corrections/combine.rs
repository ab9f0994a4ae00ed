//! Unites two regexes into one alternation, with their common prefix and suffix factored out.

use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex, RegexSide, longest_first};
use crate::text::direction::StringEnd;
use crate::text::lexer::{is_word_char, split_runs};

/// Returns `base`, with `branch` as an alternative to its body.
pub(super) fn unite_bodies(base: &Regex, branch: &Expr) -> Regex {
    let body = if base.is_whole_line() {
        unite_exprs(&base.body, branch)
    } else {
        restore_captures(&base.body, &longest_first(&unite_exprs(&base.body.without_captures(), branch)))
    };
    Regex { body, ..base.clone() }
}

/// Returns a side that matches at `end` of a body wherever `base` or `branch` does.
pub(super) fn unite_sides(base: &RegexSide, branch: &RegexSide, end: StringEnd) -> RegexSide {
    let (context, boundary) = match (&base.boundary, &branch.boundary) {
        (first, second) if first == second => (unite_exprs(&base.context, &branch.context), first.clone()),
        (Boundary::Line, _) => {
            (unite_exprs(&base.context, &extend_to_line_end(branch, end, &CharSet::any())), Boundary::Line)
        }
        _ => (unite_exprs(&base.context, &branch.context), Boundary::Open),
    };
    RegexSide { context, boundary }
}

/// Returns the context that matches up to `end` of the line where `side` matches, with `filler` characters after it.
pub(super) fn extend_to_line_end(side: &RegexSide, end: StringEnd, filler: &CharSet) -> Expr {
    let run = Expr::class(filler.clone()).star();
    let rest = match &side.boundary {
        Boundary::Line => Expr::empty(),
        Boundary::Open => run,
        Boundary::NotNextTo(set) => join_outward(Expr::class(set.complement()), run, end).optional(),
    };
    join_outward(side.context.clone(), rest, end)
}

/// Concatenates two parts of the context at `end` of a body. `inner` is the one nearer to the body.
pub(super) fn join_outward(inner: Expr, outer: Expr, end: StringEnd) -> Expr {
    Expr::concat(if end == StringEnd::Start { [outer, inner] } else { [inner, outer] })
}

/// Returns the alternation of `base` and `branch`: `(?:if|unless) .+` for `if .+` and `unless .+`.
fn unite_exprs(base: &Expr, branch: &Expr) -> Expr {
    let Difference { prefix, middles, suffix } = Difference::new(base, branch);
    Expr::concat([prefix, Expr::alternation(middles), suffix])
}

/// Returns `changed` with the captures of `original` in their common prefix and suffix, or around both.
pub(super) fn restore_captures(original: &Expr, changed: &Expr) -> Expr {
    if let ExprKind::Capture { name, .. } = original.kind() {
        return changed.without_captures().capture(name);
    }
    let Difference { prefix, middles: [_, middle], suffix } = Difference::new(original, changed);
    Expr::concat([prefix, middle, suffix])
}

/// Two expressions, split into their common prefix, the part in which they differ, and their common suffix.
struct Difference {
    prefix: Expr,
    /// Without captures.
    middles: [Expr; 2],
    suffix: Expr,
}

impl Difference {
    /// The prefix and the suffix keep the captures of `first`, so they never end inside one.
    fn new(first: &Expr, second: &Expr) -> Self {
        let (first, second) = (split_into_parts(first), split_into_parts(&second.without_captures()));
        let (mut start, mut end, mut rest) = (0, first.len(), second.as_slice());
        let flatten = |index: usize| split_into_parts(&first[index].without_captures());
        while start < end
            && let Some(after) = rest.strip_prefix(flatten(start).as_slice())
        {
            (start, rest) = (start + 1, after);
        }
        while start < end
            && let Some(before) = rest.strip_suffix(flatten(end - 1).as_slice())
        {
            (end, rest) = (end - 1, before);
        }
        let join = |parts: &[Expr]| Expr::concat(parts.to_vec());
        let middles = [join(&first[start..end]).without_captures(), join(rest)];
        Self { prefix: join(&first[..start]), middles, suffix: join(&first[end..]) }
    }
}

/// Returns the sequence of `expr`, with its literals split into words and symbols.
fn split_into_parts(expr: &Expr) -> Vec<Expr> {
    let split_literal = |part: Expr| match part.kind() {
        ExprKind::Literal(text) => split_runs(text, is_word_char, |c| c == ' ').map(Expr::literal).collect(),
        _ => vec![part],
    };
    expr.clone().into_sequence().into_iter().flat_map(split_literal).collect()
}
