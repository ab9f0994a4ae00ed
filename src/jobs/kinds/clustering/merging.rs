//! Merges skeletons greedily. Each one that remains is a seed: it absorbs the neighbors that differ from it only in
//! variables, gets a wildcard for each of those, and repeats that until no neighbor is left to absorb.

use std::ops::Range;

use super::KindId;
use super::difference::SkeletonComparer;
use super::inverted_index::InvertedIndex;
use super::skeleton::{Skeleton, hash_symbols};
use super::variants::{MIN_CONTEXT_WORDS, VariableCondition, WITH_STRONG_EVIDENCE, find_variable_condition};

/// Messages that are known to be of one kind.
pub(super) struct MessageCluster {
    pub skeleton: Skeleton,
    /// `None` until the end of the batch in which the cluster was created. Two clusters with kinds are never merged.
    pub kind: Option<KindId>,
}

pub(super) struct ClusterMerger {
    pub clusters: Vec<MessageCluster>,
    /// A disjoint-set forest: for each cluster, the one that absorbed it, or else itself.
    parents: Vec<usize>,
    index: InvertedIndex,
}

/// A range of the seed in which another cluster has a possible value.
struct Variant {
    range: Range<usize>,
    /// The hash of the other cluster's symbols there. Phrases that start with the same word are one variant.
    hash: u64,
    condition: VariableCondition,
}

/// A cluster that differs from the seed only in possible values.
struct Neighbor {
    cluster: usize,
    variants: Vec<Variant>,
}

/// The distinct variants of a seed in sorted order: the start of each one's range, whether it is a phrase, and its hash.
struct VariantCounts(Vec<(usize, bool, u64)>);

impl VariantCounts {
    fn new(neighbors: &[Neighbor]) -> Self {
        let variants = neighbors.iter().flat_map(|neighbor| &neighbor.variants);
        let mut keys: Vec<_> = variants.map(|it| (it.range.start, it.condition.is_phrase, it.hash)).collect();
        keys.sort_unstable();
        keys.dedup();
        Self(keys)
    }

    /// Whether the position of `variant` has as many variants as its condition requires. The seed is one of them.
    fn is_variable(&self, Variant { range, condition, .. }: &Variant) -> bool {
        let count_before =
            |end: (usize, bool)| self.0.partition_point(|&(start, is_phrase, _)| (start, is_phrase) < end);
        let other_count = count_before((range.start + 1, false)) - count_before((range.start, condition.needs_phrases));
        other_count.max(1) + 1 >= condition.min_variant_count
    }
}

impl ClusterMerger {
    pub fn new(clusters: Vec<MessageCluster>) -> Self {
        let index = InvertedIndex::new(clusters.iter().map(|cluster| &cluster.skeleton));
        Self { parents: (0..clusters.len()).collect(), clusters, index }
    }

    /// Returns the cluster that contains `cluster`.
    pub fn find_root(&self, mut cluster: usize) -> usize {
        while self.parents[cluster] != cluster {
            cluster = self.parents[cluster];
        }
        cluster
    }

    pub fn grow_seed(&mut self, seed: usize) {
        while self.absorb_clusters(seed, &self.index.find_neighbors(seed)) {
            self.absorb_clusters(seed, &self.index.find_supersets(seed));
        }
    }

    /// Merges into `seed` those of `candidates` whose differences all have enough variants. Returns whether any does.
    fn absorb_clusters(&mut self, seed: usize, candidates: &[usize]) -> bool {
        let neighbors = self.compare_clusters(seed, candidates);
        let counts = VariantCounts::new(&neighbors);
        let (mut absorbed, mut slots) = (Vec::new(), Vec::new());
        for Neighbor { cluster, variants } in neighbors {
            let (seed_kind, kind) = (self.clusters[seed].kind, self.clusters[cluster].kind);
            if seed_kind.and(kind).is_none() && variants.iter().all(|variant| counts.is_variable(variant)) {
                (self.parents[cluster], self.clusters[seed].kind) = (seed, seed_kind.or(kind));
                absorbed.push(cluster);
                slots.extend(variants.into_iter().map(|variant| (variant.range, variant.condition.wildcard_type)));
            }
        }
        if !absorbed.is_empty() {
            self.clusters[seed].skeleton.generalize(slots);
            self.index.merge(seed, &self.clusters[seed].skeleton, &absorbed);
        }
        !absorbed.is_empty()
    }

    fn compare_clusters(&self, seed: usize, candidates: &[usize]) -> Vec<Neighbor> {
        let (seed, mut comparer) = (&self.clusters[seed].skeleton, None);
        let compare = |&cluster: &usize| {
            let other = &self.clusters[cluster].skeleton;
            let comparison = comparer.get_or_insert_with(|| SkeletonComparer::new(seed)).compare(other);
            let mut variants = Vec::new();
            for difference in comparison.differences {
                let condition = find_variable_condition((seed, other), &difference, comparison.shared_word_count)?;
                let symbols = &other.symbols[difference.other];
                let hash = hash_symbols(if condition.is_phrase { &symbols[..1] } else { symbols });
                variants.push(Variant { range: difference.seed, hash, condition });
            }
            // Unrelated sentences can share a few words, and differ between all of them.
            let doubtful_count =
                variants.iter().filter(|it| it.condition.min_variant_count > WITH_STRONG_EVIDENCE).count();
            (doubtful_count <= (comparison.shared_word_count / MIN_CONTEXT_WORDS).max(1))
                .then_some(Neighbor { cluster, variants })
        };
        candidates.iter().filter_map(compare).collect()
    }
}
