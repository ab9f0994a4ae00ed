//! The position automaton of a tree: which leaves are ε-reachable from which.

use super::lattice::StringLattice;
use super::tree::{Leaf, Op, RegexTree};

/// A set of positions, one bit each.
pub(super) type Set = u128;

/// The most leaves in a tree that is searched. Two more positions stand for the root's arcs.
pub(super) const MAX_LEAVES: usize = Set::BITS as usize - 2;
/// The arc that leaves the root, before any leaf.
pub(super) const START: usize = MAX_LEAVES;
/// The arc that returns to the root, after the last leaf.
pub(super) const END: usize = MAX_LEAVES + 1;

/// The mutants of a tree take cubic time in its height, and nobody could read a taller one.
const MAX_HEIGHT: usize = 32;

/// Whether the search can take on `tree`.
pub(super) fn is_searchable(tree: &RegexTree) -> bool {
    tree.leaf_count() <= MAX_LEAVES && tree.height() <= MAX_HEIGHT
}

/// The members of `set`, in order.
pub(super) fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(position)
    })
}

/// Whether `position` is in `set`.
pub(super) fn contains(set: Set, position: usize) -> bool {
    set >> position & 1 == 1
}

/// The automaton of one tree at a time; loading another reuses its memory.
#[derive(Debug)]
pub(super) struct PositionNfa {
    /// By position.
    leaves: Vec<Leaf>,
    /// By position: where a path can go next without reading.
    follow: [Set; MAX_LEAVES + 1],
    /// By leaf: where it stands.
    holders: Vec<Set>,
}

impl PositionNfa {
    pub(super) fn new() -> Self {
        Self { leaves: Vec::new(), follow: [0; MAX_LEAVES + 1], holders: Vec::new() }
    }

    /// Takes on a tree of at most [`MAX_LEAVES`] leaves.
    pub(super) fn load(&mut self, tree: &RegexTree) {
        for leaf in self.leaves.drain(..) {
            self.holders[leaf as usize] = 0;
        }
        let (first, last) = self.add(tree);
        self.follow[START] = first | Set::from(tree.is_nullable()) << END;
        self.link(last, 1 << END);
    }

    /// The leaves of the tree, by position.
    pub(super) fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    /// The positions that are ε-reachable after `position`.
    pub(super) fn follow(&self, position: usize) -> Set {
        self.follow[position]
    }

    /// The positions that are ε-reachable after any member of `set`.
    pub(super) fn follow_any(&self, set: Set) -> Set {
        members(set).fold(0, |all, position| all | self.follow[position])
    }

    /// The positions at which `leaf` stands.
    pub(super) fn holders(&self, leaf: Leaf) -> Set {
        self.holders.get(leaf as usize).copied().unwrap_or(0)
    }

    /// Reads `lattice` by the identity mutation alone, and says whether it is accepted.
    /// `active` gets, for each node up to the furthest one reached, the positions that can have read last.
    pub(super) fn read(&self, lattice: &StringLattice, active: &mut Vec<Set>) -> bool {
        active.clear();
        active.push(1 << START);
        let mut node = 0;
        while let Some(&set) = active.get(node) {
            let next = self.follow_any(set);
            if node == lattice.end() {
                return contains(next, END);
            }
            for step in lattice.steps_from(node) {
                let readers = next & self.holders(step.leaf);
                if readers != 0 {
                    active.resize(active.len().max(step.to + 1), 0);
                    active[step.to] |= readers;
                }
            }
            node += 1;
        }
        false
    }

    /// Numbers and links the leaves of `tree`. Returns those that can be read first and those that can be read last.
    fn add(&mut self, tree: &RegexTree) -> (Set, Set) {
        if let Op::Leaf(leaf) = tree.op() {
            let position = self.leaves.len();
            self.leaves.push(leaf);
            self.follow[position] = 0;
            self.holders.resize(self.holders.len().max(leaf as usize + 1), 0);
            self.holders[leaf as usize] |= 1 << position;
            return (1 << position, 1 << position);
        }
        let (mut first, mut last, mut nullable) = (0, 0, true);
        for child in tree.children() {
            let (child_first, child_last) = self.add(child);
            if tree.op() == Op::Concat {
                self.link(last, child_first);
                first |= if nullable { child_first } else { 0 };
                last = if child.is_nullable() { last | child_last } else { child_last };
                nullable &= child.is_nullable();
            } else {
                (first, last) = (first | child_first, last | child_last);
            }
        }
        if tree.is_loop() {
            self.link(last, first);
        }
        (first, last)
    }

    fn link(&mut self, from: Set, to: Set) {
        members(from).for_each(|position| self.follow[position] |= to);
    }
}
