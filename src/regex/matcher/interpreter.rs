//! Matches an expression without compiling it, which is faster for a few short strings.
//!
//! It computes the set of offsets that each node can reach, so it never backtracks, and recurses only over the tree.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::regex::expr::{CharSet, Expr, ExprKind};

/// Byte offsets, ascending and distinct.
pub(crate) type Offsets = SmallVec<usize, 12>;

/// Whether `expr` matches the whole of `text`.
pub(crate) fn is_full_match(expr: &Expr, text: &str) -> bool {
    find_prefix_lengths(expr, text).last() == Some(&text.len())
}

/// Returns the byte lengths of the prefixes of `text` that `expr` matches.
pub(crate) fn find_prefix_lengths(expr: &Expr, text: &str) -> Offsets {
    advance(expr, text, SmallVec::from([0]))
}

fn advance(expr: &Expr, text: &str, from: Offsets) -> Offsets {
    if from.is_empty() {
        return from;
    }
    match expr.kind() {
        ExprKind::Empty => from,
        ExprKind::Literal(literal) => from
            .iter()
            .filter(|&&offset| text[offset..].starts_with(literal))
            .map(|offset| offset + literal.len())
            .collect(),
        ExprKind::Class(set) => advance_run(set, 1, Some(1), text, &from),
        ExprKind::Concat(parts) => parts.iter().fold(from, |from, part| advance(part, text, from)),
        ExprKind::Alternation(branches) => {
            sort_offsets(branches.iter().flat_map(|b| advance(b, text, from.clone())).collect())
        }
        ExprKind::Capture { body, .. } => advance(body, text, from),
        ExprKind::Repeat { body, min, max } => match body.kind() {
            ExprKind::Class(set) => advance_run(set, *min, *max, text, &from),
            _ => advance_repetition(body, *min, *max, text, from),
        },
    }
}

fn advance_run(set: &CharSet, min: u32, max: Option<u32>, text: &str, from: &[usize]) -> Offsets {
    let mut reached = if min == 0 { Offsets::from(from) } else { Offsets::new() };
    let mut run_end = 0;
    // If `max` is `None`, a start inside the previous run reaches no new offset.
    for &start in from {
        if max.is_none() && start < run_end {
            continue;
        }
        let members = text[start..].char_indices().take_while(|&(_, c)| set.contains(c));
        for (count, (offset, c)) in (1..=max.unwrap_or(u32::MAX)).zip(members) {
            run_end = start + offset + c.len_utf8();
            if count >= min {
                reached.push(run_end);
            }
        }
    }
    if from.len() > 1 { sort_offsets(reached) } else { reached }
}

fn advance_repetition(body: &Expr, min: u32, max: Option<u32>, text: &str, from: Offsets) -> Offsets {
    let mut frontier = (0..min).fold(from, |from, _| advance(body, text, from));
    let mut reached = frontier.clone();
    let mut seen = FxHashSet::default();
    for iteration in min..max.unwrap_or(u32::MAX) {
        frontier = advance(body, text, frontier);
        if iteration > min {
            frontier.retain(|offset| seen.insert(*offset));
        }
        if frontier.is_empty() {
            break;
        }
        reached.extend(&frontier);
    }
    sort_offsets(reached)
}

fn sort_offsets(mut offsets: Offsets) -> Offsets {
    offsets.sort_unstable();
    offsets.dedup();
    offsets
}
