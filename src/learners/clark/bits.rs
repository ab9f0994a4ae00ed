//! Sets of rule or slot indexes.

use std::cmp::Ordering;

use fixedbitset::FixedBitSet;

/// A [`FixedBitSet`] that grows on insertion, and that compares by its members regardless of its capacity.
#[derive(Debug, Clone, Default)]
pub(super) struct BitSet(FixedBitSet);

impl BitSet {
    pub(super) fn contains(&self, member: usize) -> bool {
        self.0.contains(member)
    }

    pub(super) fn insert(&mut self, member: usize) {
        self.0.grow_and_insert(member);
    }

    pub(super) fn remove(&mut self, member: usize) {
        if self.contains(member) {
            self.0.remove(member);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    pub(super) fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    pub(super) fn intersects(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }

    pub(super) fn is_subset(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }

    /// Returns the members in ascending order.
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.ones()
    }

    /// Returns the blocks up to the last nonzero one.
    fn trim_blocks(&self) -> &[usize] {
        let blocks = self.0.as_slice();
        &blocks[..blocks.iter().rposition(|&block| block != 0).map_or(0, |index| index + 1)]
    }
}

impl PartialEq for BitSet {
    fn eq(&self, other: &Self) -> bool {
        self.trim_blocks() == other.trim_blocks()
    }
}

impl Eq for BitSet {}

impl Ord for BitSet {
    fn cmp(&self, other: &Self) -> Ordering {
        self.trim_blocks().cmp(other.trim_blocks())
    }
}

impl PartialOrd for BitSet {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromIterator<usize> for BitSet {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let mut set = Self::default();
        members.into_iter().for_each(|member| set.insert(member));
        set
    }
}

/// Returns the indexes of the set bits of `word`, lowest first.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(index)
    })
}
