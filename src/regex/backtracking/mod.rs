//! Decides on the expression whether a backtracking engine can be slow on it.
//!
//! Such an engine tries every way to read a line before it gives up, so the question is how many ways there can be.
//! Time quadratic in the length of the line is allowed; anything worse is not.

mod ambiguity;
mod rewrite;

use rustc_hash::FxHashSet;

use self::ambiguity::Analysis;
use super::expr::measure::edge;
use super::expr::positions::{PositionAutomaton, TransitionLabel};
use super::expr::record::{Indentation, RecordRegex};
use super::expr::{Boundary, CharSet, Expr, ExprKind, Regex};
use crate::text::direction::StringEnd;

/// Why a backtracking engine can be slow on a regex.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BacktrackingRisk {
    /// Like `(\w+ ?)+`.
    #[error("a repeated part can read the same text in more than one way, so a near miss takes exponential time")]
    Exponential,
    /// Like `.*,.*,.*`.
    #[error("several repetitions can take the same text, so a near miss of n characters takes about n^{degree} steps")]
    Polynomial {
        /// The power of the line's length: 3 or more.
        degree: u32,
    },
    /// Like `a?a?a?…`, or `(\w{1,9} ?){1,9}`.
    #[error("its optional parts can share out the same text in thousands of ways, and a near miss tries them all")]
    TooManyWays,
    /// Like `\w+(?!x)\w`.
    #[error("its context can end in several places, so an engine backs into it to get round the lookahead")]
    LooseVeto,
    /// The analysis gave up.
    #[error("it is too intricate to be shown safe from catastrophic backtracking")]
    TooComplex,
}

/// Each round of rewriting can expose another, but never many.
const REWRITES: usize = 4;

/// `regex` if it is safe, or else a safe rewriting with the same language, if one is found. `\S+\w+` becomes
/// `\S+\w` in any case: that is linear, and no harder to read.
pub fn make_safe(mut regex: Regex) -> Option<Regex> {
    regex.body = rewrite::settle_touching_runs(&regex.body).unwrap_or(regex.body);
    for _ in 0..REWRITES {
        if check(&regex).is_ok() {
            return Some(regex);
        }
        let body = rewrite::disambiguate(&regex.body);
        regex.body = (body != regex.body).then_some(body)?;
    }
    None
}

/// Whether every search with `regex` ends in time at most quadratic in the length of the line.
///
/// # Errors
/// With the reason, if that cannot be shown.
pub fn check(regex: &Regex) -> Result<(), BacktrackingRisk> {
    if regex.negative_lookahead.is_some() && can_end_twice(&regex.before.context, &edge(&regex.body, StringEnd::Start))?
    {
        return Err(BacktrackingRisk::LooseVeto);
    }
    // The costs of branches add up, so each can be judged alone.
    let branches = match regex.body.kind() {
        ExprKind::Alternation(branches) => branches,
        _ => std::slice::from_ref(&regex.body),
    };
    // A search tries every start, as if this stood in front.
    let skipped = Expr::class(CharSet::any()).star();
    let skipped = match &regex.before.boundary {
        Boundary::Line => Expr::empty(),
        Boundary::Open => skipped,
        Boundary::NotNextTo(set) => Expr::concat([skipped, Expr::class(set.complement())]).optional(),
    };
    let nothing = Expr::empty();
    let veto = regex.negative_lookahead.iter().map(|veto| (&veto.context, &nothing, &veto.boundary));
    let mut paths = branches.iter().map(|branch| (branch, &regex.after.context, &regex.after.boundary)).chain(veto);
    paths.try_for_each(|(branch, after, end)| {
        let parts = [&skipped, &regex.before.context, branch, after];
        if is_plainly_safe(&parts) {
            return Ok(());
        }
        Analysis::new(&PositionAutomaton::new(&parts).ok_or(BacktrackingRisk::TooComplex)?).run(end)
    })
}

/// Like [`check`], for one attempt to match a record. Its time is then at most quadratic in the length of the text.
pub(crate) fn check_record(regex: &RecordRegex) -> Result<(), BacktrackingRisk> {
    let indentation = match &regex.indentation {
        Indentation::Fixed(indentation) => indentation,
        Indentation::Variable { .. } => "",
    };
    check(&Regex::line(regex.to_expr(indentation)))
}

/// Whether `context`, having matched a text, can read on with one of the characters `next`.
fn can_end_twice(context: &Expr, next: &CharSet) -> Result<bool, BacktrackingRisk> {
    if *context == Expr::empty() {
        return Ok(false);
    }
    let states = PositionAutomaton::new(&[context]).ok_or(BacktrackingRisk::TooComplex)?.states;
    let onward = |state: usize| states[state].next.iter().map(|&(to, _)| (to, &states[to].label));
    let (mut pending, mut seen, next) = (vec![(0, 0)], FxHashSet::default(), TransitionLabel::of_set(next));
    while let Some((ended, reading)) = pending.pop() {
        if states[ended].is_final && onward(reading).any(|(_, label)| label.meets(&next)) {
            return Ok(true);
        }
        for (a, label) in onward(ended) {
            let pairs = onward(reading).filter(|(_, other)| label.meets(other)).map(|(b, _)| (a, b));
            pending.extend(pairs.filter(|&pair| seen.insert(pair)));
        }
    }
    Ok(false)
}

/// The quick test, which also spares long lists of words the full one: one run of a class at most, and few choices.
fn is_plainly_safe(parts: &[&Expr]) -> bool {
    const RUN: u64 = 1 << 10;
    fn ways(expr: &Expr) -> u64 {
        let children = expr.children().iter().map(ways);
        match expr.kind() {
            // Of several words, only one of each length can fit.
            ExprKind::Alternation(words) if words.iter().all(|word| word.children().is_empty()) => {
                let length = |word: &Expr| if let ExprKind::Literal(text) = word.kind() { text.len() } else { 0 };
                words.iter().map(length).collect::<FxHashSet<_>>().len() as u64
            }
            ExprKind::Alternation(_) => children.fold(0, u64::saturating_add),
            ExprKind::Repeat { body, min, max } if body.children().is_empty() => {
                max.map_or(RUN, |max| u64::from(max.saturating_sub(*min)) + 1)
            }
            ExprKind::Repeat { body, max: Some(1), .. } => ways(body).saturating_add(1),
            ExprKind::Repeat { .. } => u64::MAX,
            _ => children.fold(1, u64::saturating_mul),
        }
    }
    parts.iter().map(|part| ways(part)).fold(1, u64::saturating_mul) <= 64 * RUN
}
