//! Rewrites that shorten what state elimination builds. None changes the language or adds ambiguity.

use std::collections::BTreeMap;

use crate::regex::expr::{Expr, ExprKind};

/// How many times branches are factored inside branches.
const FACTOR_DEPTH: usize = 6;

/// Roughly the characters that it takes to write `expr`.
pub(crate) fn size(expr: &Expr) -> usize {
    let own = match expr.kind() {
        ExprKind::Literal(text) => text.len(),
        ExprKind::Class(set) => set.ranges().len() * 2 - 1,
        ExprKind::Alternation(branches) => branches.len() + 1,
        ExprKind::Repeat { .. } => 1,
        _ => 0,
    };
    own + expr.children().iter().map(size).sum::<usize>()
}

pub(super) fn depth(expr: &Expr) -> usize {
    1 + expr.children().iter().map(depth).max().unwrap_or(0)
}

/// `entry`, `cycle` and `exit` in a row. A cycle takes in a round that stands beside it: `a(ba)*b` is `(ab)+`.
pub(super) fn sequence(entry: Expr, cycle: &Expr, exit: Expr) -> Expr {
    let ExprKind::Repeat { body, .. } = cycle.kind() else { return Expr::concat([entry, exit]) };
    let (before, round, after) = (atoms(entry), atoms((**body).clone()), atoms(exit));
    let end_of_round = shared(before.iter().rev(), round.iter().rev());
    let (head, tail) = round.split_at(round.len() - end_of_round);
    if !after.starts_with(head) {
        return Expr::concat(before.into_iter().chain([cycle.clone()]).chain(after));
    }
    let rounds = Expr::concat([tail, head].concat()).plus();
    Expr::concat([&before[..before.len() - tail.len()], &[rounds], &after[head.len()..]].concat())
}

/// One of the branches, with what they share at either end written once.
pub(super) fn either(mut branches: Vec<Expr>) -> Expr {
    if branches.len() == 1 { branches.remove(0) } else { factor(branches, FACTOR_DEPTH) }
}

/// Joins neighbours that repeat one thing: `aa*` is `a+`, and a row of four digits is `\d{4}`.
pub(super) fn tidy(expr: &Expr) -> Expr {
    let expr = expr.map_children(tidy);
    let ExprKind::Concat(_) = expr.kind() else { return expr };
    let mut runs: Vec<(Expr, u32, Option<u32>)> = Vec::new();
    for atom in atoms(expr) {
        let (body, min, max) = match atom.kind() {
            ExprKind::Repeat { body, min, max } => ((**body).clone(), *min, *max),
            _ => (atom, 1, Some(1)),
        };
        let is_plain = |min, max| (min, max) == (1, Some(1)) && matches!(body.kind(), ExprKind::Literal(_));
        match runs.last_mut() {
            Some(run) if run.0 == body && !(is_plain(min, max) && is_plain(run.1, run.2)) => {
                (run.1, run.2) = (run.1 + min, run.2.zip(max).map(|(a, b)| a + b));
            }
            _ => runs.push((body, min, max)),
        }
    }
    Expr::concat(runs.into_iter().map(|(body, min, max)| body.repeat(min, max)))
}

#[derive(Clone, Copy)]
enum SequenceEnd {
    Front,
    Back,
}

fn factor(branches: Vec<Expr>, depth: usize) -> Expr {
    if depth == 0 {
        return Expr::alternation(branches);
    }
    let flat = branches.into_iter().flat_map(|branch| match branch.kind() {
        ExprKind::Alternation(inner) => inner.clone(),
        _ => vec![branch],
    });
    Expr::alternation(factor_at(SequenceEnd::Back, factor_at(SequenceEnd::Front, flat.collect(), depth), depth))
}

/// Joins the branches that agree at one end.
fn factor_at(end: SequenceEnd, branches: Vec<Expr>, depth: usize) -> Vec<Expr> {
    // Rows are turned so that the end in question comes first.
    let turn = |mut row: Vec<Expr>| {
        if let SequenceEnd::Back = end {
            row.reverse();
        }
        row
    };
    let mut groups: BTreeMap<Option<Expr>, Vec<Vec<Expr>>> = BTreeMap::new();
    for row in branches.into_iter().map(|branch| turn(atoms(branch))) {
        groups.entry(row.first().cloned()).or_default().push(row);
    }
    let mut joined = Vec::new();
    for rows in groups.into_values() {
        let common = rows.iter().map(|row| shared(row.iter(), rows[0].iter())).min().unwrap_or(0);
        let cut = (1..=common).rev().find(|&cut| !splits_words(&rows, cut)).filter(|_| rows.len() > 1);
        if let Some(cut) = cut {
            let rests = rows.iter().map(|row| Expr::concat(turn(row[cut..].to_vec())));
            let row = [&rows[0][..cut], &[factor(rests.collect(), depth - 1)]].concat();
            joined.push(Expr::concat(turn(row)));
        } else {
            joined.extend(rows.into_iter().map(|row| Expr::concat(turn(row))));
        }
    }
    joined
}

/// Whether a cut would leave pieces of words, as in `(?:open|clos)ed`. A single letter may be left: it joins a class.
fn splits_words(rows: &[Vec<Expr>], cut: usize) -> bool {
    let is_letter =
        |atom: &Expr| matches!(atom.kind(), ExprKind::Literal(text) if text.starts_with(char::is_alphabetic));
    rows.iter().any(|row| row.get(cut - 1..cut + 2).is_some_and(|around| around.iter().all(is_letter)))
}

/// Its parts in a row, with literals cut into characters.
fn atoms(expr: Expr) -> Vec<Expr> {
    let cut = |part: Expr| match part.kind() {
        ExprKind::Literal(text) => text.chars().map(Expr::literal).collect(),
        _ => vec![part],
    };
    expr.into_sequence().into_iter().flat_map(cut).collect()
}

fn shared<'a>(a: impl Iterator<Item = &'a Expr>, b: impl Iterator<Item = &'a Expr>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}
