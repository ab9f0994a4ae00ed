//! What the search needs to know about the cost that it minimises.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::lattice::StringLattice;
use super::positions::{PositionNfa, Set};
use super::tree::{Leaf, RegexTree};
use crate::budget::{StepCounter, StopReason};

/// A set of examples, and a cost for the trees that accept them.
pub(super) trait Objective: Sync {
    /// Memory that one worker reuses from tree to tree.
    type Scratch: Default;

    fn prices(&self) -> &MutationCosts;

    /// The examples, in the order in which the search takes them.
    fn example(&self, index: usize) -> Cow<'_, StringLattice>;

    /// The number of nodes in the longest example.
    fn longest(&self) -> usize;

    /// A last, dear test of a tree that is about to become an answer.
    fn is_usable(&self, _tree: &RegexTree, _meter: &mut StepCounter<'_>) -> Result<bool, StopReason> {
        Ok(true)
    }

    /// Judges `tree`, which is loaded in `positions`. `None` if it accepts a rejected string or costs too much.
    fn assess(
        &self,
        tree: &RegexTree,
        positions: &PositionNfa,
        bounds: Bounds,
        scratch: &mut Self::Scratch,
        meter: &mut StepCounter<'_>,
    ) -> Result<Option<TreeAssessment>, StopReason>;
}

/// The costs past which a tree needs less attention.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    /// From here on it cannot be an answer, so a sample of the strings is check enough.
    pub(super) answer: f64,
    /// Past this it is not worth keeping.
    pub(super) keep: f64,
}

/// How a tree fares.
#[derive(Debug, Clone, Copy)]
pub(super) struct TreeAssessment {
    /// Its cost if it accepts every example, and otherwise about the least that its mutants can cost.
    pub(super) cost: f64,
    /// Trees that agree on this say the same about the examples, so only the cheapest of them is an answer.
    pub(super) reading: u64,
    /// The first example that it misses.
    pub(super) first_miss: Option<usize>,
    /// Which of the first examples it misses, one bit each.
    pub(super) misses: Set,
}

/// An estimate of what mutations cost. It only steers: every mutant is assessed in full.
#[derive(Debug)]
pub(super) struct MutationCosts {
    /// To write each leaf.
    pub(super) leaves: Vec<f32>,
    /// To write an operator.
    pub(super) operator: f32,
    /// To spend one of a step's bits.
    pub(super) bit: f32,
    /// For a leaf: the leaves that it can replace because it reads all that they read, and the price of that.
    pub(super) narrower: FxHashMap<Leaf, Vec<(Leaf, f32)>>,
}
