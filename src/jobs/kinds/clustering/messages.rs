//! Assigns kinds to log messages. Messages with equal skeletons start as one cluster, and `merging` joins the clusters.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::merging::{ClusterMerger, MessageCluster};
use super::skeleton::{Skeleton, collect_symbols, hash_symbols};
use super::{Cluster, ClusterList, KindId};
use crate::budget::Budget;
use crate::limits;
use crate::text::lexer::split_words;

/// The number of seeds per batch after the limit of kinds is reached. They can only join existing kinds.
const MAX_SEEDS_WHEN_FULL: usize = 300;

#[derive(Default)]
pub(super) struct MessageClusterer {
    /// The generalized skeleton of each kind. It is all that later batches need of the earlier ones.
    clusters: Vec<MessageCluster>,
    /// The kind of each skeleton seen, by its hash.
    kinds_by_hash: FxHashMap<u64, KindId>,
}

/// A skeleton that first occurs in the current batch.
struct NewSkeleton {
    hash: u64,
    line_count: usize,
}

impl MessageClusterer {
    /// Returns the kind of each of `messages`, which come with their line counts. New kinds are added to `kinds`.
    pub fn assign_kinds(
        &mut self,
        messages: &[(&str, usize)],
        kinds: &mut ClusterList,
        budget: &Budget,
    ) -> Vec<KindId> {
        let (mut words, mut symbols) = (Vec::new(), Vec::new());
        let (mut new_skeletons, mut indexes) = (Vec::new(), FxHashMap::default());
        let mut hashes = Vec::with_capacity(messages.len());
        for &(text, line_count) in messages {
            words.clear();
            split_words(text, &mut words);
            collect_symbols(text, &words, &mut symbols);
            let hash = hash_symbols(&symbols);
            hashes.push(hash);
            if !self.kinds_by_hash.contains_key(&hash) {
                let index = *indexes.entry(hash).or_insert(new_skeletons.len());
                if index == new_skeletons.len() {
                    new_skeletons.push(NewSkeleton { hash, line_count: 0 });
                    self.clusters.push(MessageCluster { skeleton: Skeleton::new(text, &symbols), kind: None });
                }
                new_skeletons[index].line_count += line_count;
            }
        }
        if !new_skeletons.is_empty() {
            self.cluster_skeletons(&new_skeletons, kinds, budget);
        }
        let get_kind = |hash| self.kinds_by_hash.get(hash).copied().unwrap_or_else(|| kinds.get_unclustered());
        hashes.iter().map(get_kind).collect()
    }

    pub fn clear_cache(&mut self) {
        self.kinds_by_hash.clear();
    }

    /// Finds kinds for `new_skeletons`, which are the last of `self.clusters`, the most frequent first.
    fn cluster_skeletons(&mut self, new_skeletons: &[NewSkeleton], kinds: &mut ClusterList, budget: &Budget) {
        let first_new = self.clusters.len() - new_skeletons.len();
        let mut new_clusters: Vec<(usize, &NewSkeleton)> = (first_new..).zip(new_skeletons).collect();
        new_clusters.sort_by_key(|(_, skeleton)| Reverse(skeleton.line_count));
        let mut merger = ClusterMerger::new(std::mem::take(&mut self.clusters));
        let mut is_seed = vec![false; merger.clusters.len()];
        let max_seed_count = if kinds.is_full() { MAX_SEEDS_WHEN_FULL } else { limits::MAX_KINDS };
        let mut seed_count = 0;
        for &(cluster, _) in &new_clusters {
            if merger.find_root(cluster) == cluster && seed_count < max_seed_count && budget.check().is_ok() {
                merger.grow_seed(cluster);
                (is_seed[cluster], seed_count) = (true, seed_count + 1);
            }
        }
        for (cluster, skeleton) in new_clusters {
            let root = merger.find_root(cluster);
            let kind = &mut merger.clusters[root].kind;
            if kind.is_none() && is_seed[root] && !kinds.is_full() {
                *kind = Some(kinds.add(Cluster::Message));
            }
            self.kinds_by_hash.extend(kind.map(|kind| (skeleton.hash, kind)));
        }
        let is_root: Vec<bool> =
            (0..merger.clusters.len()).map(|cluster| merger.find_root(cluster) == cluster).collect();
        let roots =
            merger.clusters.into_iter().zip(is_root).filter_map(|(cluster, is_root)| is_root.then_some(cluster));
        self.clusters = roots.filter(|cluster| cluster.kind.is_some()).collect();
    }
}
