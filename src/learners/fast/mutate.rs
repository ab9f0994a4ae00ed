//! The paper's mutations. Each one keeps every word that the tree accepted.
//!
//! A complete mutation here is a *bridge* from the active leaf to the leaf that reads next. Preliminary mutations
//! (`?` over what lies between them, `+` over a subtree that holds both) make the second ε-reachable from the first.
//! The identity mutation then crosses as it is; the `·` and `|` mutations lay a run of new leaves on the way.

use std::cell::Cell;
use std::ops::Range;

use super::positions::{END, START};
use super::tree::{Leaf, Op, RegexTree};

/// The mutants in which a path can leave the position `from`, read `run` and arrive at the position `to`.
pub(super) fn bridges(tree: &RegexTree, from: usize, run: &RegexTree, to: usize) -> Vec<RegexTree> {
    let mut mutants = Vec::new();
    for skip in [Skip::Tight, Skip::Each, Skip::Whole] {
        let bridge = Bridge { run, skip, skip_mattered: Cell::new(false) };
        mutants.extend(match (from, to) {
            (START, END) => bridge.across(tree.parts()),
            (START, _) => bridge.through(tree, to, BridgeSide::Entry),
            (_, END) => bridge.through(tree, from, BridgeSide::Exit),
            _ => bridge.between(tree, from, to),
        });
        if !bridge.skip_mattered.get() {
            break;
        }
    }
    mutants.sort_unstable_by_key(|mutant| (mutant.size(), mutant.fingerprint()));
    mutants.dedup();
    mutants
}

/// The tree with `leaf` at `position`.
pub(super) fn with_leaf(tree: &RegexTree, position: usize, leaf: Leaf) -> RegexTree {
    let (index, position) = tree.locate(position);
    match tree.children().get(index) {
        Some(child) => tree.with_child(index, with_leaf(child, position, leaf)),
        None => RegexTree::leaf(leaf),
    }
}

/// Where the `?` mutation goes when a row of parts must be skipped.
#[derive(Clone, Copy)]
enum Skip {
    /// Over the sub-range from the first mandatory part to the last.
    Tight,
    /// On each mandatory part.
    Each,
    /// Over the whole row.
    Whole,
}

/// The arc of a subtree that a bridge uses.
#[derive(Clone, Copy, PartialEq)]
enum BridgeSide {
    /// Down into it, to the leaf that reads next.
    Entry,
    /// Up out of it, from the active leaf.
    Exit,
}

struct Bridge<'a> {
    /// Empty for the identity mutation.
    run: &'a RegexTree,
    skip: Skip,
    /// Whether another choice of `skip` could give other mutants.
    skip_mattered: Cell<bool>,
}

impl Bridge<'_> {
    /// The bridges between two leaves of `tree`.
    fn between(&self, tree: &RegexTree, from: usize, to: usize) -> Vec<RegexTree> {
        let children = tree.children();
        if children.is_empty() {
            return self.around(tree, from, to);
        }
        let ((source, from_in_source), (target, to_in_target)) = (tree.locate(from), tree.locate(to));
        let mut mutants = Vec::new();
        if source == target {
            let inner = self.between(&children[source], from_in_source, to_in_target);
            mutants.extend(inner.into_iter().map(|child| tree.with_child(source, child)));
        } else if source < target && tree.op() == Op::Concat {
            let (left, gap, right) = (&children[source], &children[source + 1..target], &children[target]);
            let rows = self.forward((left, from_in_source), gap, (right, to_in_target));
            mutants.extend(rows.into_iter().map(|row| tree.splice(source..target + 1, row)));
        }
        let (low, high) = (source.min(target), source.max(target));
        if tree.op() == Op::Concat {
            for range in loop_ranges(children, low..high + 1) {
                let before: usize = children[..range.start].iter().map(RegexTree::leaf_count).sum();
                let loops = self.around(&RegexTree::row(&children[range.clone()]), from - before, to - before);
                mutants.extend(loops.into_iter().map(|looped| tree.splice(range.clone(), looped)));
            }
        } else if tree.op() == Op::Alternation {
            mutants.extend(self.around(tree, from, to));
            if low != high && children.len() > 2 {
                let pair = RegexTree::alternation([children[source].clone(), children[target].clone()]);
                let others = (0..children.len()).filter(|&index| index != low && index != high);
                let rest = RegexTree::alternation(others.map(|index| children[index].clone()));
                let loops = self.around(&pair, from_in_source, children[source].leaf_count() + to_in_target);
                mutants.extend(loops.into_iter().map(|looped| RegexTree::alternation([looped, rest.clone()])));
            }
        }
        mutants
    }

    /// The bridges out of `left`, over `gap` and into `right`.
    fn forward(
        &self,
        (left, from): (&RegexTree, usize),
        gap: &[RegexTree],
        (right, to): (&RegexTree, usize),
    ) -> Vec<RegexTree> {
        let (exit, entry) = (self.opened(left, from, BridgeSide::Exit), self.opened(right, to, BridgeSide::Entry));
        let row = |left: &RegexTree, gap: &RegexTree, right: &RegexTree| {
            RegexTree::concat([left, gap, right].map(RegexTree::clone))
        };
        let mut rows: Vec<RegexTree> = self.across(gap).iter().map(|gap| row(&exit, gap, &entry)).collect();
        if self.has_run() {
            let gap = self.skipped(gap);
            rows.extend(self.inside(left, from, BridgeSide::Exit).iter().map(|left| row(left, &gap, &entry)));
            rows.extend(self.inside(right, to, BridgeSide::Entry).iter().map(|right| row(&exit, &gap, right)));
        }
        rows
    }

    /// The `+` mutation: the bridges that leave `body` and enter it again.
    fn around(&self, body: &RegexTree, from: usize, to: usize) -> Vec<RegexTree> {
        let entered = self.opened(body, to, BridgeSide::Entry);
        let mut rounds = self.through(&entered, from, BridgeSide::Exit);
        if self.has_run() {
            rounds.extend(self.through(&self.opened(body, from, BridgeSide::Exit), to, BridgeSide::Entry));
            rounds.push(self.or_run(self.opened(&entered, from, BridgeSide::Exit)));
        }
        rounds.into_iter().map(RegexTree::plus).collect()
    }

    /// The bridges between the leaf at `position` and one arc of `tree`.
    fn through(&self, tree: &RegexTree, position: usize, side: BridgeSide) -> Vec<RegexTree> {
        if !self.has_run() {
            return vec![self.opened(tree, position, side)];
        }
        let mut mutants = self.inside(tree, position, side);
        if tree.op() != Op::Concat {
            mutants.push(side.join(self.opened(tree, position, side), self.run.clone().optional()));
        }
        mutants
    }

    /// Those of [`Bridge::through`] that lay the run below the top node of `tree`.
    fn inside(&self, tree: &RegexTree, position: usize, side: BridgeSide) -> Vec<RegexTree> {
        let (index, position) = tree.locate(position);
        let Some(child) = tree.children().get(index) else { return Vec::new() };
        if tree.op() == Op::Concat {
            let (range, outer) = side.split(tree.children(), index);
            let (opened, skipped) = (self.opened(child, position, side), self.skipped(outer));
            let deeper = self.inside(child, position, side).into_iter().map(|child| side.join(child, skipped.clone()));
            let beside = self.across(outer).into_iter().map(|outer| side.join(opened.clone(), outer));
            return deeper.chain(beside).map(|row| tree.splice(range.clone(), row)).collect();
        }
        let mut children = self.through(child, position, side);
        if tree.is_loop() {
            children.push(self.or_run(self.opened(child, position, side)));
        }
        children.into_iter().map(|child| tree.with_child(index, child)).collect()
    }

    /// The bridges over a row of parts: the `·` mutation at either end, and the `|` mutation on what is in the way.
    fn across(&self, parts: &[RegexTree]) -> Vec<RegexTree> {
        let skipped = self.skipped(parts);
        if !self.has_run() {
            return vec![skipped];
        }
        let run = self.run.clone().optional();
        if parts.is_empty() {
            return vec![run];
        }
        let mut rows = vec![
            BridgeSide::Entry.join(skipped.clone(), run.clone()),
            BridgeSide::Exit.join(skipped, run.clone()),
            self.or_run(RegexTree::row(parts)),
        ];
        let mut replace = |range: Range<usize>, new| {
            rows.push(RegexTree::concat([
                RegexTree::row(&parts[..range.start]),
                new,
                RegexTree::row(&parts[range.end..]),
            ]));
        };
        let mandatory = mandatory_range(parts);
        let singles = (0..parts.len().min(4)).map(|index| index..index + 1).filter(|_| mandatory.is_none());
        for range in singles.chain(mandatory.clone()) {
            let obstacle = RegexTree::row(&parts[range.clone()]);
            if obstacle.is_loop() {
                replace(range.clone(), obstacle.with_body(self.or_run(obstacle.body().clone())));
            }
            if obstacle.is_nullable() && range.start > 0 {
                replace(range.start..range.start, run.clone());
            }
            replace(range, self.or_run(obstacle));
        }
        rows
    }

    /// `tree` after the `?` mutations that leave nothing to read between the leaf at `position` and one of its arcs.
    fn opened(&self, tree: &RegexTree, position: usize, side: BridgeSide) -> RegexTree {
        let (index, position) = tree.locate(position);
        let Some(child) = tree.children().get(index) else { return tree.clone() };
        let opened = self.opened(child, position, side);
        let (range, outer) = side.split(tree.children(), index);
        if tree.op() == Op::Concat && mandatory_range(outer).is_some() {
            tree.splice(range, side.join(opened, self.skipped(outer)))
        } else if opened == *child {
            tree.clone()
        } else {
            tree.with_child(index, opened)
        }
    }

    /// The `?` mutation: the row, made to accept the empty string.
    fn skipped(&self, parts: &[RegexTree]) -> RegexTree {
        let Some(Range { start, end }) = mandatory_range(parts) else { return RegexTree::row(parts) };
        self.skip_mattered.set(self.skip_mattered.get() || parts.len() > 1);
        match self.skip {
            Skip::Tight => {
                let optional = RegexTree::row(&parts[start..end]).optional();
                RegexTree::concat(parts[..start].iter().cloned().chain([optional]).chain(parts[end..].iter().cloned()))
            }
            Skip::Each if end - start <= 3 => RegexTree::concat(parts.iter().cloned().map(RegexTree::optional)),
            Skip::Each | Skip::Whole => RegexTree::row(parts).optional(),
        }
    }

    /// The `|` mutation.
    fn or_run(&self, tree: RegexTree) -> RegexTree {
        RegexTree::alternation([tree, self.run.clone()])
    }

    fn has_run(&self) -> bool {
        self.run.op() != Op::Empty
    }
}

impl BridgeSide {
    /// The range from the part at `index` to this side's end of the row, and the other parts in that range.
    fn split(self, parts: &[RegexTree], index: usize) -> (Range<usize>, &[RegexTree]) {
        match self {
            Self::Entry => (0..index + 1, &parts[..index]),
            Self::Exit => (index..parts.len(), &parts[index + 1..]),
        }
    }

    /// `inner` with `outer` on this side of it.
    fn join(self, inner: RegexTree, outer: RegexTree) -> RegexTree {
        RegexTree::concat(if self == Self::Entry { [outer, inner] } else { [inner, outer] })
    }
}

/// From the first part that must read something to the last.
fn mandatory_range(parts: &[RegexTree]) -> Option<Range<usize>> {
    let is_mandatory = |part: &RegexTree| !part.is_nullable();
    Some(parts.iter().position(is_mandatory)?..parts.iter().rposition(is_mandatory)? + 1)
}

/// The sub-ranges around `core` that are worth a `+`: itself, with the optional parts next to it, and the whole row.
fn loop_ranges(parts: &[RegexTree], core: Range<usize>) -> Vec<Range<usize>> {
    let start = mandatory_range(&parts[..core.start]).map_or(0, |range| range.end);
    let end = mandatory_range(&parts[core.end..]).map_or(parts.len(), |range| core.end + range.start);
    let mut ranges = vec![core.clone(), start..core.end, core.start..end, start..end, 0..parts.len()];
    ranges.retain(|range| range.len() > 1);
    ranges.sort_unstable_by_key(|range| (range.start, range.end));
    ranges.dedup();
    ranges
}
