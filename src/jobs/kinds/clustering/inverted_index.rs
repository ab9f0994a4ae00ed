//! An inverted index from words to skeletons, so that each skeleton is compared with few others.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::skeleton::Skeleton;
use crate::text::sample::sample_indexes;

/// The maximum number of entries sampled from one posting list in the search for neighbors.
const MAX_POSTINGS_PER_WORD: usize = 400;
const MAX_NEIGHBORS: usize = 32;

pub(super) struct InvertedIndex {
    /// For each skeleton, the sorted hashes of its words.
    keys: Vec<Vec<u64>>,
    postings: FxHashMap<u64, SmallVec<u32, 4>>,
    removed: FixedBitSet,
}

impl InvertedIndex {
    pub fn new<'s>(skeletons: impl Iterator<Item = &'s Skeleton>) -> Self {
        let keys: Vec<Vec<u64>> = skeletons.map(collect_keys).collect();
        let mut postings = FxHashMap::<u64, SmallVec<u32, 4>>::default();
        for (keys, index) in keys.iter().zip(0..) {
            keys.iter().for_each(|&key| postings.entry(key).or_default().push(index));
        }
        Self { removed: FixedBitSet::with_capacity(keys.len()), keys, postings }
    }

    /// Returns the skeletons that are most similar to `seed`. They share at least a third of the keys of each.
    pub fn find_neighbors(&self, seed: usize) -> Vec<usize> {
        let seed_keys = &self.keys[seed];
        // Prefix filtering: a skeleton with enough of the keys is in one of the shortest posting lists.
        let mut posting_lists: Vec<&[u32]> = seed_keys.iter().map(|key| &self.postings[key][..]).collect();
        posting_lists.sort_by_key(|list| list.len());
        posting_lists.truncate(seed_keys.len() + 1 - seed_keys.len().div_ceil(3));
        let mut candidates = Vec::new();
        for list in posting_lists {
            let sample = sample_indexes(list.len(), MAX_POSTINGS_PER_WORD).map(|index| list[index] as usize);
            candidates.extend(sample.filter(|&other| other != seed && !self.removed[other]));
        }
        candidates.sort_unstable();
        candidates.dedup();
        let mut neighbors: Vec<_> = (candidates.into_iter())
            .map(|other| (Reverse(count_shared_keys(seed_keys, &self.keys[other])), other))
            .filter(|&(Reverse(count), other)| 3 * count >= seed_keys.len().max(self.keys[other].len()))
            .collect();
        neighbors.sort_unstable();
        neighbors.into_iter().take(MAX_NEIGHBORS).map(|(_, other)| other).collect()
    }

    /// Returns the other skeletons that have all keys of `seed`.
    pub fn find_supersets(&self, seed: usize) -> Vec<usize> {
        let seed_keys = &self.keys[seed];
        let shortest_list = seed_keys.iter().map(|key| &self.postings[key]).min_by_key(|list| list.len());
        let others = shortest_list.into_iter().flatten().map(|&other| other as usize);
        others
            .filter(|&other| other != seed && !self.removed[other])
            .filter(|&other| count_shared_keys(seed_keys, &self.keys[other]) == seed_keys.len())
            .collect()
    }

    /// Removes the skeletons `others`, which were merged into `seed`. That is now `skeleton`.
    pub fn merge(&mut self, seed: usize, skeleton: &Skeleton, others: &[usize]) {
        self.removed.extend(others.iter().copied());
        let remaining_keys = collect_keys(skeleton);
        self.keys[seed].retain(|key| remaining_keys.binary_search(key).is_ok());
        // A sample of a long list must not consist of removed entries.
        for key in &self.keys[seed] {
            if let Some(list) = self.postings.get_mut(key).filter(|list| list.len() > MAX_POSTINGS_PER_WORD) {
                list.retain(|other| !self.removed[*other as usize]);
            }
        }
    }
}

/// Returns the sorted hashes of the words of `skeleton`. A quoted string contributes only its first word.
fn collect_keys(skeleton: &Skeleton) -> Vec<u64> {
    let (mut keys, mut is_quoted) = (Vec::with_capacity(skeleton.symbols.len()), false);
    for symbol in &skeleton.symbols {
        if !symbol.is_word() {
            is_quoted ^= !keys.is_empty() && skeleton.get_text(symbol) == "\"";
        } else if !(is_quoted && symbol.word.follows_space) {
            keys.push(symbol.word.hash);
        }
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}

fn count_shared_keys(first: &[u64], second: &[u64]) -> usize {
    let (mut first_index, mut second_index, mut count) = (0, 0, 0);
    while let (Some(a), Some(b)) = (first.get(first_index), second.get(second_index)) {
        count += usize::from(a == b);
        (first_index, second_index) = (first_index + usize::from(a <= b), second_index + usize::from(b <= a));
    }
    count
}
