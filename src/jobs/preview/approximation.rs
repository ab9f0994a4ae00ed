//! Over-approximates a regex by one that a finite automaton can run.

use fancy_regex::{Assertion, Expr as FancyExpr, LookAround};
use regex_syntax::hir::{Class, ClassUnicode, Dot, Hir, HirKind, Look, Repetition};

use super::InvalidRegex;
use crate::regex::expr::{Boundary, Regex};
use crate::regex::matcher::to_hir;

/// Matches a superset of the lines that the regex matches, without capture groups or constructs that need backtracking.
pub(super) struct RegexApproximation {
    pub hir: Hir,
    /// Whether no construct was omitted.
    pub is_exact: bool,
    /// Whether `hir` may have match paths that the original regex prunes without exploring them.
    pub has_extra_paths: bool,
}

impl RegexApproximation {
    pub(super) fn from_candidate(regex: &Regex) -> Self {
        let build_anchor =
            |boundary: &Boundary, look| if *boundary == Boundary::Line { Hir::look(look) } else { Hir::empty() };
        let hir = Hir::concat(vec![
            build_anchor(&regex.before.boundary, Look::Start),
            to_hir(&regex.before.context),
            to_hir(&regex.body),
            to_hir(&regex.after.context),
            build_anchor(&regex.after.boundary, Look::End),
        ]);
        Self { hir, is_exact: regex.is_whole_line(), has_extra_paths: false }
    }

    /// Parses `regex`, the output of [`translate`](crate::regex::syntax::translate).
    pub(super) fn from_translated(regex: &str) -> Result<Self, InvalidRegex> {
        let (hir, is_exact, has_extra_paths) = match regex_syntax::parse(regex) {
            Ok(hir) => (hir, true, false),
            Err(regex_syntax::Error::Parse(_)) => {
                let tree = inline_outer_lookaround(FancyExpr::parse_tree(regex)?.expr);
                (approximate_expr(&tree)?, false, has_pruning_construct(&tree, false))
            }
            Err(error) => return Err(error.into()),
        };
        // The haystack is always a single line, so line anchors are equivalent to text anchors.
        let hir = map_leaves(&hir, &|leaf| match leaf.kind() {
            HirKind::Look(Look::StartLF | Look::StartCRLF) => Hir::look(Look::Start),
            HirKind::Look(Look::EndLF | Look::EndCRLF) => Hir::look(Look::End),
            _ => leaf.clone(),
        });
        Ok(Self { hir, is_exact, has_extra_paths })
    }

    /// Whether a match is always the whole line.
    pub(super) fn is_whole_line(&self) -> bool {
        let properties = self.hir.properties();
        self.is_exact
            && properties.look_set_prefix().contains(Look::Start)
            && properties.look_set_suffix().contains(Look::End)
    }
}

/// Returns `hir` without capture groups, with `transform` applied to each literal, class and assertion.
pub(super) fn map_leaves(hir: &Hir, transform: &impl Fn(&Hir) -> Hir) -> Hir {
    let map_all = |parts: &[Hir]| parts.iter().map(|part| map_leaves(part, transform)).collect();
    match hir.kind() {
        HirKind::Capture(group) => map_leaves(&group.sub, transform),
        HirKind::Repetition(repetition) => Hir::repetition(repetition.with(map_leaves(&repetition.sub, transform))),
        HirKind::Concat(parts) => Hir::concat(map_all(parts)),
        HirKind::Alternation(branches) => Hir::alternation(map_all(branches)),
        _ => transform(hir),
    }
}

/// Converts `class` to a Unicode class. Byte classes are ASCII-only, because no regex here matches part of a character.
pub(super) fn to_unicode_class(class: &Class) -> ClassUnicode {
    match class {
        Class::Unicode(members) => members.clone(),
        Class::Bytes(members) => members.to_unicode_class().unwrap_or_else(ClassUnicode::empty),
    }
}

/// Makes a leading lookbehind and a trailing lookahead part of the match. The set of matching lines is unchanged.
fn inline_outer_lookaround(regex: FancyExpr) -> FancyExpr {
    let FancyExpr::Concat(parts) = regex else { return regex };
    let count = parts.len();
    let consume = |(index, part)| match part {
        FancyExpr::LookAround(context, LookAround::LookBehind) if index == 0 => *context,
        FancyExpr::LookAround(context, LookAround::LookAhead) if index + 1 == count => *context,
        _ => part,
    };
    FancyExpr::Concat(parts.into_iter().enumerate().map(consume).collect())
}

/// Converts `regex` to HIR, omitting lookaround and replacing each backreference with `.*`.
fn approximate_expr(regex: &FancyExpr) -> Result<Hir, InvalidRegex> {
    let approximate_all = |parts: &[FancyExpr]| parts.iter().map(approximate_expr).collect::<Result<_, _>>();
    Ok(match regex {
        FancyExpr::Empty | FancyExpr::LookAround(..) | FancyExpr::KeepOut | FancyExpr::ContinueFromPreviousMatchEnd => {
            Hir::empty()
        }
        FancyExpr::Any { .. } | FancyExpr::Literal { .. } | FancyExpr::Delegate { .. } => {
            let mut atom = String::new();
            regex.to_str(&mut atom, 0);
            regex_syntax::parse(&atom)?
        }
        FancyExpr::Assertion(assertion) => Hir::look(assertion_to_look(*assertion)),
        FancyExpr::Concat(parts) => Hir::concat(approximate_all(parts)?),
        FancyExpr::Alt(branches) => Hir::alternation(approximate_all(branches)?),
        FancyExpr::Group(body) => approximate_expr(body)?,
        FancyExpr::AtomicGroup(body) => approximate_expr(body)?,
        FancyExpr::Repeat { child, lo, hi, .. } => build_repetition(approximate_expr(child)?, *lo, *hi),
        _ => build_repetition(Hir::dot(Dot::AnyChar), 0, usize::MAX),
    })
}

/// Whether `regex` contains a backreference, an atomic group, or lookaround inside a repetition.
fn has_pruning_construct(regex: &FancyExpr, in_loop: bool) -> bool {
    match regex {
        FancyExpr::Backref { .. } | FancyExpr::AtomicGroup(_) => true,
        FancyExpr::LookAround(..) => in_loop,
        FancyExpr::Concat(parts) | FancyExpr::Alt(parts) => {
            parts.iter().any(|part| has_pruning_construct(part, in_loop))
        }
        FancyExpr::Group(body) => has_pruning_construct(body, in_loop),
        FancyExpr::Repeat { child, hi, .. } => has_pruning_construct(child, in_loop || *hi > 1),
        _ => false,
    }
}

fn build_repetition(body: Hir, min: usize, max: usize) -> Hir {
    let (min, max) = (u32::try_from(min).unwrap_or(u32::MAX), u32::try_from(max).ok());
    Hir::repetition(Repetition { min, max, greedy: true, sub: Box::new(body) })
}

fn assertion_to_look(assertion: Assertion) -> Look {
    match assertion {
        Assertion::StartText | Assertion::StartLine { .. } | Assertion::StartLineOniguruma { .. } => Look::Start,
        Assertion::EndText | Assertion::EndLine { .. } | Assertion::EndTextIgnoreTrailingNewlines { .. } => Look::End,
        Assertion::LeftWordHalfBoundary => Look::WordStartHalfUnicode,
        Assertion::RightWordHalfBoundary => Look::WordEndHalfUnicode,
        Assertion::LeftWordBoundary => Look::WordStartUnicode,
        Assertion::RightWordBoundary => Look::WordEndUnicode,
        Assertion::WordBoundary => Look::WordUnicode,
        Assertion::NotWordBoundary => Look::WordUnicodeNegate,
    }
}
