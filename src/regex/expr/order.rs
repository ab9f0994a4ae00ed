//! Orders branches for engines that take the first one that fits.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::measure::{edge, width};
use super::positions::{PositionAutomaton, TransitionLabel};
use super::{Expr, ExprKind};
use crate::text::direction::StringEnd;

/// More branches than this are sorted by length alone, which is exact for a list of words.
const MOST_COMPARED: usize = 16;
/// The search for a text on which one branch hides another stops after this many states.
const MOST_STATES: usize = 2000;

/// The same language, with no branch ahead of one whose matches it would cut short, as far as any order allows.
pub fn longest_first(expr: &Expr) -> Expr {
    let ExprKind::Alternation(branches) = expr.kind() else { return expr.map_children(longest_first) };
    let mut branches: Vec<_> = branches.iter().map(longest_first).collect();
    if branches.len() > MOST_COMPARED {
        branches.sort_by_cached_key(|branch| Reverse(width(branch).0));
        return Expr::alternation(branches);
    }
    let mut waiting: Vec<usize> = (0..branches.len()).collect();
    let hidden_by =
        |a: usize| waiting.iter().copied().filter(|&b| a != b && hides(&branches[a], &branches[b])).collect();
    let hidden: Vec<Vec<usize>> = (0..branches.len()).map(hidden_by).collect();
    Expr::alternation(std::iter::from_fn(|| {
        let harm = |&at: &usize| hidden[waiting[at]].iter().filter(|branch| waiting.contains(branch)).count();
        let next = (0..waiting.len()).min_by_key(harm)?;
        Some(std::mem::take(&mut branches[waiting.remove(next)]))
    }))
}

/// Whether `first` matches only a part of some text that `second` matches whole.
fn hides(first: &Expr, second: &Expr) -> bool {
    if let (ExprKind::Literal(first), ExprKind::Literal(second)) = (first.kind(), second.kind()) {
        return second.starts_with(first);
    }
    if !first.is_nullable() && !edge(first, StringEnd::Start).intersects(&edge(second, StringEnd::Start)) {
        return false;
    }
    let Some((first, second)) = PositionAutomaton::new(&[first]).zip(PositionAutomaton::new(&[second])) else {
        return false;
    };
    // One state of the second, every state of the first, and whether the first has matched on the way.
    let mut pending = vec![(0, vec![0], false)];
    let mut seen = FxHashSet::default();
    while let Some((state, rivals, has_matched)) = pending.pop().filter(|_| seen.len() < MOST_STATES) {
        let matches = rivals.iter().any(|&rival| first.states[rival].is_final);
        if has_matched && !matches && (second.states[state].is_final || rivals.is_empty()) {
            return true;
        }
        let mut onward: Vec<_> =
            rivals.iter().flat_map(|&rival| &first.states[rival].next).map(|next| next.0).collect();
        onward.sort_unstable();
        onward.dedup();
        for &(next, _) in &second.states[state].next {
            let mut previous = None;
            for label in second.states[next].label.samples().map(TransitionLabel::of_char) {
                let rivals = || onward.iter().copied().filter(|&rival| first.states[rival].label.meets(&label));
                if previous.as_ref().is_some_and(|previous: &Vec<usize>| rivals().eq(previous.iter().copied())) {
                    continue;
                }
                let step = (next, previous.insert(rivals().collect()).clone(), has_matched || matches);
                if (step.2 || !step.1.is_empty()) && seen.insert(step.clone()) {
                    pending.push(step);
                }
            }
        }
    }
    false
}
