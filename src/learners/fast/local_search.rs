//! Local edits of a tree. Unlike mutations they may lose examples, which the search then mutates back in.

use super::mutate::with_leaf;
use super::objective::MutationCosts;
use super::tree::{Op, RegexTree};
use crate::budget::StopReason;

/// Edits of every pair of children, or of each mandatory part, are tried only on nodes with this few children.
const FEW: usize = 8;
/// The most parts that are taken for the separator of a list.
const LONGEST_SEPARATOR: usize = 3;

/// Takes each edited tree, and may end the listing.
type Emit<'a> = &'a mut dyn FnMut(RegexTree) -> Result<(), StopReason>;

/// Lists the trees that differ from `tree` by one edit.
pub(super) fn local_search(tree: &RegexTree, prices: &MutationCosts, emit: Emit<'_>) -> Result<(), StopReason> {
    // A pattern gives way to a narrower leaf where that would spell enough examples more cheaply.
    for (position, leaf) in tree.leaves().iter().enumerate() {
        for &(narrow, _) in prices.narrower.get(leaf).into_iter().flatten().filter(|(_, saving)| *saving > 0.0) {
            emit(with_leaf(tree, position, narrow))?;
        }
    }
    edits(tree, emit)
}

fn edits(tree: &RegexTree, emit: Emit<'_>) -> Result<(), StopReason> {
    match tree.op() {
        Op::Empty | Op::Leaf(_) => {}
        Op::Concat => edit_row(tree, emit)?,
        Op::Alternation => edit_choice(tree, emit)?,
        Op::Optional | Op::Plus | Op::Star => edit_quantified(tree, emit)?,
    }
    for (index, child) in tree.children().iter().enumerate() {
        edits(child, &mut |edited| emit(tree.with_child(index, edited)))?;
    }
    Ok(())
}

fn edit_row(tree: &RegexTree, emit: Emit<'_>) -> Result<(), StopReason> {
    let parts = tree.children();
    let is_short = parts.len() <= FEW;
    for (index, part) in parts.iter().enumerate() {
        if is_short || !matches!(part.op(), Op::Leaf(_)) {
            emit(tree.with_child(index, RegexTree::empty()))?;
        }
        edit_repeats(tree, index, emit)?;
        if part.is_quantified() {
            edit_list(tree, index, emit)?;
        }
        let Some(next) = parts.get(index + 1) else { continue };
        if is_short || part.size() + next.size() > 2 {
            edit_neighbours(part, next, &mut |pair| emit(tree.splice(index..index + 2, pair)))?;
        }
    }
    Ok(())
}

/// Folds a block that starts at `start` with a copy of it that follows.
fn edit_repeats(tree: &RegexTree, start: usize, emit: Emit<'_>) -> Result<(), StopReason> {
    let parts = &tree.children()[start..];
    for period in 1..=parts.len() / 2 {
        let block = &parts[..period];
        let is_copy = |other: &&[RegexTree]| other.iter().map(RegexTree::body).eq(block.iter().map(RegexTree::body));
        let rounds = parts.chunks(period).take_while(is_copy).count();
        if rounds > 1 {
            emit(tree.splice(start..start + rounds * period, RegexTree::row(block).plus()))?;
        }
    }
    Ok(())
}

/// Lets the quantified group at `index` take over the parts beside it that resemble its own.
fn edit_list(tree: &RegexTree, index: usize, emit: Emit<'_>) -> Result<(), StopReason> {
    let (parts, group) = (tree.children(), &tree.children()[index]);
    let round = group.body().parts();
    for item_length in round.len().saturating_sub(LONGEST_SEPARATOR).max(1)..=round.len() {
        // `ab(ab)?` becomes `(ab)+`, and `a(,b)*` becomes `b(,b)*`.
        if let Some(start) = index.checked_sub(item_length) {
            let item = RegexTree::row(&round[round.len() - item_length..]);
            let list = if item_length == round.len() { item.plus() } else { RegexTree::concat([item, group.clone()]) };
            emit(tree.splice(start..index + 1, list))?;
        }
        // `(ab)*ab` becomes `(ab)+`, and `(a,)*a` becomes `a(,a)*`.
        let (item, separator) = round.split_at(item_length);
        if parts[index + 1..].starts_with(item) {
            let rounds = group.with_body(RegexTree::concat([separator, item].map(RegexTree::row)));
            let list = if separator.is_empty() {
                RegexTree::row(item).plus()
            } else {
                RegexTree::concat([RegexTree::row(item), rounds])
            };
            emit(tree.splice(index..index + 1 + item_length, list))?;
        }
    }
    Ok(())
}

fn edit_neighbours(left: &RegexTree, right: &RegexTree, emit: Emit<'_>) -> Result<(), StopReason> {
    let pair = |left: &RegexTree, right: &RegexTree| RegexTree::concat([left.clone(), right.clone()]);
    if left.is_nullable() || right.is_nullable() {
        emit(pair(right, left))?;
        emit(RegexTree::alternation([left.clone(), right.clone()]))?;
    }
    // One of the two moves into the other, or into one of its branches.
    for (host, is_left) in [(left, true), (right, false)] {
        let joined = |part: &RegexTree| if is_left { pair(part, right) } else { pair(left, part) };
        if host.is_quantified() {
            emit(host.with_body(joined(host.body())))?;
        }
        let choice = host.body();
        if choice.op() == Op::Alternation && choice.children().len() <= FEW {
            for (index, branch) in choice.children().iter().enumerate() {
                emit(host.with_body(choice.with_child(index, joined(branch))))?;
                let others = host.with_body(without(choice, &[index]));
                emit(RegexTree::alternation([branch.clone(), joined(&others)]))?;
                emit(RegexTree::alternation([joined(branch), others]))?;
            }
        }
    }
    Ok(())
}

fn edit_choice(tree: &RegexTree, emit: Emit<'_>) -> Result<(), StopReason> {
    let branches = tree.children();
    for (index, branch) in branches.iter().enumerate() {
        let others = without(tree, &[index]);
        emit(others.clone())?;
        if branches.len() > FEW {
            continue;
        }
        emit(branch.clone())?;
        // A branch, or one end of it, moves out in front of the choice or behind it.
        either_order(&branch.clone().optional(), &others, emit)?;
        if let [first, middle @ .., last] = branch.parts() {
            let (head, tail) = (&branch.parts()[..=middle.len()], &branch.parts()[1..]);
            emit(RegexTree::concat([first.clone(), tree.with_child(index, RegexTree::row(tail))]))?;
            emit(RegexTree::concat([tree.with_child(index, RegexTree::row(head)), last.clone()]))?;
        }
        for (other_index, other) in branches.iter().enumerate().filter(|&(other_index, _)| other_index != index) {
            let rest = (branches.len() > 2).then(|| without(tree, &[index, other_index]));
            let mut merge = |merged: RegexTree| emit(RegexTree::alternation([merged].into_iter().chain(rest.clone())));
            merge(RegexTree::concat([branch.clone(), other.clone()]))?;
            if let Some(factored) = factored(branch, other).filter(|_| index < other_index) {
                merge(factored)?;
            }
        }
    }
    Ok(())
}

fn edit_quantified(tree: &RegexTree, emit: Emit<'_>) -> Result<(), StopReason> {
    let body = tree.body();
    emit(body.clone())?;
    if tree.op() == Op::Star {
        emit(body.clone().plus())?;
        emit(body.clone().optional())?;
    }
    // A first or last round is set apart, or a branch leaves the loop.
    for (index, branch) in body.branches().iter().enumerate().filter(|_| tree.is_loop()) {
        either_order(branch, &body.clone().star(), emit)?;
        if body.op() == Op::Alternation && body.children().len() <= FEW {
            let others = tree.with_body(without(body, &[index]));
            either_order(&branch.clone().star(), &others, emit)?;
            emit(RegexTree::alternation([branch.clone(), others]))?;
        }
    }
    if let parts @ [first, .., last] = body.parts() {
        let (head, tail) = (RegexTree::row(&parts[..parts.len() - 1]), RegexTree::row(&parts[1..]));
        emit(RegexTree::concat([first.clone(), tree.with_body(tail.clone())]))?;
        emit(RegexTree::concat([tree.with_body(head.clone()), last.clone()]))?;
        if tree.is_loop() {
            // `(a,?)+` and `(,?a)+` become the list `a(,a)*`.
            for (item, separator) in [(head, last), (tail, first)] {
                emit(RegexTree::concat([item.clone(), RegexTree::concat([separator.body().clone(), item]).star()]))?;
            }
        }
    }
    Ok(())
}

fn either_order(a: &RegexTree, b: &RegexTree, emit: Emit<'_>) -> Result<(), StopReason> {
    emit(RegexTree::concat([a.clone(), b.clone()]))?;
    emit(RegexTree::concat([b.clone(), a.clone()]))
}

/// The alternation without some of its branches.
fn without(choice: &RegexTree, dropped: &[usize]) -> RegexTree {
    let kept = choice.children().iter().enumerate().filter(|(index, _)| !dropped.contains(index));
    RegexTree::alternation(kept.map(|(_, branch)| branch.clone()))
}

/// `a|b` with the parts that both start or end with written once, if there are any.
fn factored(a: &RegexTree, b: &RegexTree) -> Option<RegexTree> {
    let (a, b) = (a.parts(), b.parts());
    let prefix = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let suffix = a[prefix..].iter().rev().zip(b[prefix..].iter().rev()).take_while(|(a, b)| a == b).count();
    (prefix + suffix > 0).then(|| {
        let middles = [a, b].map(|parts| RegexTree::row(&parts[prefix..parts.len() - suffix]));
        RegexTree::concat([
            RegexTree::row(&a[..prefix]),
            RegexTree::alternation(middles),
            RegexTree::row(&a[a.len() - suffix..]),
        ])
    })
}
