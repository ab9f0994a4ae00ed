//! The cheapest complete trees found so far.

use super::tree::RegexTree;

/// A tree that accepts every example, with its cost.
#[derive(Debug, Clone, PartialEq)]
pub struct Scored {
    /// The tree.
    pub tree: RegexTree,
    /// Its value under the objective; less is better.
    pub cost: f64,
}

/// A few trees, best first, each with another *reading*: a number that is the same for trees that mean the same.
#[derive(Debug, Clone)]
pub(super) struct TopK {
    places: usize,
    entries: Vec<(Scored, u64)>,
}

impl TopK {
    pub(super) fn new(places: usize) -> Self {
        Self { places: places.max(1), entries: Vec::new() }
    }

    /// Gives the tree a place, if it earns one.
    pub(super) fn offer(&mut self, tree: &RegexTree, cost: f64, reading: u64) {
        let place = self.entries.partition_point(|(other, _)| other.cost <= cost);
        if self.entries[..place].iter().all(|&(_, other)| other != reading) {
            self.entries.retain(|&(_, other)| other != reading);
            self.entries.insert(place, (Scored { tree: tree.clone(), cost }, reading));
            self.entries.truncate(self.places);
        }
    }

    pub(super) fn cost_to_beat(&self) -> f64 {
        self.cost_at(self.places - 1)
    }

    pub(super) fn best_cost(&self) -> f64 {
        self.cost_at(0)
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = &RegexTree> {
        self.entries.iter().map(|(scored, _)| &scored.tree)
    }

    pub(super) fn into_scored(self) -> Vec<Scored> {
        self.entries.into_iter().map(|(scored, _)| scored).collect()
    }

    fn cost_at(&self, place: usize) -> f64 {
        self.entries.get(place).map_or(f64::INFINITY, |(scored, _)| scored.cost)
    }
}
