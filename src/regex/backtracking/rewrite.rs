//! Rewritings that keep the language and take ambiguity away. `A` and `B` stand for classes.

use crate::regex::expr::{CharSet, Expr, ExprKind};

/// `expr` after every rewriting that applies, from the inside out.
pub(super) fn disambiguate(expr: &Expr) -> Expr {
    let expr = expr.map_children(disambiguate);
    match expr.kind() {
        ExprKind::Concat(parts) => neighbours(parts.clone()),
        ExprKind::Repeat { body, min: min @ (0 | 1), max: None } => {
            let once_or_more = one_or_more(&body.without_captures());
            once_or_more.map_or(expr.clone(), |rewritten| rewritten.repeat(*min, Some(1)))
        }
        _ => expr,
    }
}

/// A sequence in which no run can take all that the run after it can; `None` if there is nothing to change.
pub(super) fn settle_touching_runs(expr: &Expr) -> Option<Expr> {
    let ExprKind::Concat(parts) = expr.kind() else { return None };
    let mut settled: Option<Vec<Expr>> = None;
    for (at, pair) in parts.windows(2).enumerate() {
        if let Some(((left, _), (right, min))) = last_run(&pair[0]).zip(run(&pair[1]))
            && right.is_subset(&left)
        {
            settled.get_or_insert_with(|| parts.clone())[at + 1] = replacing(&pair[1], exactly(&right, min));
        }
    }
    settled.map(Expr::concat)
}

/// A class that repeats without bound, such as `\d+`, and the fewest rounds.
fn run(expr: &Expr) -> Option<(CharSet, u32)> {
    match expr.kind() {
        ExprKind::Repeat { body, min, max: None } => Some((body.as_set()?, *min)),
        ExprKind::Capture { body, .. } => run(body),
        _ => None,
    }
}

/// The run with which `expr` ends.
fn last_run(expr: &Expr) -> Option<(CharSet, u32)> {
    match expr.kind() {
        ExprKind::Concat(_) | ExprKind::Capture { .. } => last_run(expr.children().last()?),
        _ => run(expr),
    }
}

/// `new` in the place of `old`, under the same name unless nothing is left to name.
fn replacing(old: &Expr, new: Expr) -> Expr {
    match old.kind() {
        ExprKind::Capture { name, .. } if new != Expr::empty() => new.capture(name),
        _ => new,
    }
}

fn exactly(set: &CharSet, rounds: u32) -> Expr {
    Expr::class(set.clone()).repeat(rounds, Some(rounds))
}

/// Whether `expr` matches only characters of `set`.
fn is_within(expr: &Expr, set: &CharSet) -> bool {
    match expr.kind() {
        ExprKind::Literal(text) => text.chars().all(|c| set.contains(c)),
        ExprKind::Class(own) => own.is_subset(set),
        _ => expr.children().iter().all(|child| is_within(child, set)),
    }
}

/// Settles which of two runs takes the text that both could.
fn neighbours(mut parts: Vec<Expr>) -> Expr {
    for at in 0..parts.len() {
        let Some((left, min)) = run(&parts[at]) else { continue };
        let run_at = |at: usize| parts.get(at).and_then(run);
        let (at, new) = match (run_at(at + 1), parts.get(at + 1).and_then(Expr::as_set), run_at(at + 2)) {
            // `A+B+` is `AB+` if `B` holds `A`, and `A+B` if `A` holds `B`.
            (Some((right, _)), ..) if left.is_subset(&right) => (at, exactly(&left, min)),
            (Some((right, rounds)), ..) if right.is_subset(&left) => (at + 1, exactly(&right, rounds)),
            // In `A+,B+` the first comma will do, if `B` can take all the rest.
            (_, Some(mark), Some((right, _))) if mark.intersects(&left) && left.union(&mark).is_subset(&right) => {
                (at, Expr::concat([exactly(&left, min), without(&left, &mark)]))
            }
            // And the last comma will do, if `A` can.
            (_, Some(mark), Some((right, rounds)))
                if mark.intersects(&right) && right.union(&mark).is_subset(&left) =>
            {
                (at + 2, Expr::concat([without(&right, &mark), exactly(&right, rounds)]))
            }
            _ => continue,
        };
        parts[at] = replacing(&parts[at], new);
    }
    Expr::concat(parts)
}

/// Any number of the members of `set` that are not in `mark`.
fn without(set: &CharSet, mark: &CharSet) -> Expr {
    let rest = set.difference(mark);
    if rest.is_empty() { Expr::empty() } else { Expr::class(rest).star() }
}

/// A better way to write `(?:body)+`.
fn one_or_more(body: &Expr) -> Option<Expr> {
    let simpler = under_loop(body);
    if simpler != *body {
        return Some(simpler.repeat(u32::from(!body.is_nullable()), None));
    }
    let ExprKind::Concat(parts) = body.kind() else { return None };
    let (first, last) = (parts.first()?, parts.last()?);
    // In `(?:,A+)+` one round is enough if `A` holds the comma.
    if [first, last].into_iter().filter_map(run).any(|(set, _)| is_within(body, &set)) {
        return Some(body.clone());
    }
    // `(?:A+,?)+` is `A+(?:,A+)*,?`, and `(?:,?A+)+` is `,?A+(?:,A+)*`.
    let list = |item: &Expr, separator: &Expr| {
        let ExprKind::Repeat { body, min: 0, max } = separator.kind() else { return None };
        let between = Expr::concat([Expr::clone(body).repeat(1, *max), item.clone()]);
        (parts.len() == 2 && run(item).is_some()).then(|| Expr::concat([item.clone(), between.star()]))
    };
    let trailing = list(first, last).map(|list| Expr::concat([list, last.clone()]));
    trailing.or_else(|| list(last, first).map(|list| Expr::concat([first.clone(), list])))
}

/// `body` without the repetition that a loop around it makes needless: `(?:a+|b?c?)*` is `[abc]*`.
fn under_loop(body: &Expr) -> Expr {
    match body.kind() {
        ExprKind::Repeat { body, min: 0 | 1, .. } => under_loop(body),
        ExprKind::Concat(parts) if body.is_nullable() => Expr::alternation(parts.iter().map(under_loop)),
        ExprKind::Alternation(branches) => {
            let branches = Expr::alternation(branches.iter().map(under_loop));
            // Rounds of the single characters can spell any branch that is made of them.
            let Some(singles) = branches.children().iter().find_map(Expr::as_set) else { return branches };
            let is_needed = |branch: &&Expr| branch.as_set().is_some() || !is_within(branch, &singles);
            Expr::alternation(branches.children().iter().filter(is_needed).cloned())
        }
        _ => body.clone(),
    }
}
