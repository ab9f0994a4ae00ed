//! The logarithmic objective: the bits to write a tree, plus the bits to spell each example with it.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::lattice::StringLattice;
use super::objective::{Bounds, MutationCosts, Objective, TreeAssessment};
use super::parse::Parser;
use super::positions::{PositionNfa, Set};
use super::search::search;
use super::top_k::{Scored, TopK};
use super::tree::{Leaf, Op, RegexTree};
use crate::budget::{Budget, StepCounter, StopReason};

/// The conditions on a result, in addition to accepting the examples.
#[derive(Clone, Copy)]
pub(super) struct TreeFilter<'a> {
    /// A tree that accepts one of these is dropped, because its mutants would too.
    pub rejected: &'a [StringLattice],
    /// An expensive test, run only on a tree that is about to become a result.
    pub is_usable: &'a (dyn Fn(&RegexTree) -> bool + Sync),
}

/// What the search over patterns is asked.
#[derive(Debug, Clone, Copy)]
pub struct Problem<'a> {
    /// The strings that a tree must accept. Each costs time for every tree tried, so give a sample of a few dozen.
    pub examples: &'a [StringLattice],
    /// The bits to write each leaf in a tree, by its number.
    pub leaf_bits: &'a [f32],
    /// The bits to write a `?`, a `+`, a `*` or a `|`.
    pub operator_bits: f32,
    /// From 0, strict, to 1, concise. At 0.5 a cost is a plain number of bits.
    pub alpha: f64,
}

impl Problem<'_> {
    /// The cost of any tree; `None` if it misses an example.
    pub fn cost(&self, tree: &RegexTree) -> Option<f64> {
        let parser = Parser::new(tree);
        let spelling = self.examples.iter().map(|example| parser.bits(example)).sum::<Option<f64>>()?;
        Some(self.weigh(self.tree_bits(tree), spelling))
    }

    /// The `top` cheapest trees that it finds, seeds included, best first. A step is about a microsecond.
    pub fn search(&self, seeds: &[RegexTree], top: usize, steps: u64, budget: &Budget) -> (Vec<Scored>, StopReason) {
        self.search_filtered(seeds, top, steps, budget, TreeFilter { rejected: &[], is_usable: &|_| true })
    }

    /// Like [`Self::search`], but returns only trees that pass `filter`.
    pub(super) fn search_filtered(
        &self,
        seeds: &[RegexTree],
        top: usize,
        steps: u64,
        budget: &Budget,
        filter: TreeFilter<'_>,
    ) -> (Vec<Scored>, StopReason) {
        let mut podium = TopK::new(top);
        for seed in seeds.iter().filter(|seed| (filter.is_usable)(seed)) {
            if let Some(cost) = self.cost(seed) {
                podium.offer(seed, cost, seed.fingerprint());
            }
        }
        let stop = search(&MdlObjective::new(*self, filter), seeds, &mut podium, steps, budget);
        (podium.into_scored(), stop)
    }

    fn weigh(&self, tree_bits: f32, spelling: f64) -> f64 {
        2.0 * (self.alpha * f64::from(tree_bits) + (1.0 - self.alpha) * spelling)
    }

    fn tree_bits(&self, tree: &RegexTree) -> f32 {
        let children = tree.children();
        let own = match tree.op() {
            Op::Empty => 0.0,
            Op::Leaf(leaf) => self.leaf_bits[leaf as usize],
            Op::Concat => -(1..children.len()).map(|at| self.copied_bits(&children[..at], &children[at])).sum::<f32>(),
            Op::Alternation => self.operator_bits * (children.len() - 1) as f32,
            Op::Optional | Op::Plus | Op::Star => self.operator_bits,
        };
        own + children.iter().map(|child| self.tree_bits(child)).sum::<f32>()
    }

    /// What a list such as `X(,X)*` saves because its second `X` is written as one operator: "the same again".
    fn copied_bits(&self, before: &[RegexTree], group: &RegexTree) -> f32 {
        let item = group.body().parts()[1..].iter().rev();
        let copied = item.zip(before.iter().rev()).take_while(|(copy, original)| copy == original);
        (copied.map(|(copy, _)| self.tree_bits(copy)).sum::<f32>() - self.operator_bits).max(0.0)
    }
}

/// A problem, made ready for the search.
struct MdlObjective<'a> {
    problem: Problem<'a>,
    filter: TreeFilter<'a>,
    prices: MutationCosts,
    /// The shortest first.
    examples: Vec<MdlExample<'a>>,
}

struct MdlExample<'a> {
    lattice: &'a StringLattice,
    /// The bits that any tree which has no leaf just for this example needs to spell it.
    least_bits: f64,
}

impl<'a> MdlObjective<'a> {
    fn new(problem: Problem<'a>, filter: TreeFilter<'a>) -> Self {
        let (tree_weight, bit) = (problem.weigh(1.0, 0.0) as f32, problem.weigh(0.0, 1.0) as f32);
        let leaves: Vec<f32> = problem.leaf_bits.iter().map(|bits| bits * tree_weight).collect();
        let example = |lattice: &'a StringLattice| MdlExample {
            lattice,
            least_bits: lattice.cheapest_paths(lattice.end(), |step| step.bits)[lattice.end()],
        };
        let mut examples: Vec<_> = problem.examples.iter().map(example).collect();
        examples.sort_by_key(|example| example.lattice.end());
        let mut narrower: FxHashMap<Leaf, Vec<(Leaf, f32)>> = FxHashMap::default();
        for (narrow, wide, more_bits) in widenings(problem.examples, leaves.len()) {
            let price = leaves[wide as usize] - leaves[narrow as usize] + more_bits * bit;
            narrower.entry(wide).or_default().push((narrow, price.max(0.0)));
        }
        // An operator also costs every example about a bit, for the choice that it offers.
        let operator = problem.operator_bits * tree_weight + examples.len().min(8) as f32 * bit;
        Self { problem, filter, prices: MutationCosts { leaves, operator, bit, narrower }, examples }
    }
}

impl Objective for MdlObjective<'_> {
    type Scratch = Vec<Set>;

    fn prices(&self) -> &MutationCosts {
        &self.prices
    }

    fn example(&self, index: usize) -> Cow<'_, StringLattice> {
        Cow::Borrowed(self.examples[index].lattice)
    }

    fn longest(&self) -> usize {
        self.examples.last().map_or(0, |example| example.lattice.end())
    }

    fn is_usable(&self, tree: &RegexTree, _: &mut StepCounter<'_>) -> Result<bool, StopReason> {
        Ok((self.filter.is_usable)(tree))
    }

    fn assess(
        &self,
        tree: &RegexTree,
        positions: &PositionNfa,
        bounds: Bounds,
        active: &mut Vec<Set>,
        meter: &mut StepCounter<'_>,
    ) -> Result<Option<TreeAssessment>, StopReason> {
        meter.consume_steps((tree.size() / 16 + self.filter.rejected.len() / 2) as u64)?;
        if self.filter.rejected.iter().any(|lattice| positions.read(lattice, active)) {
            return Ok(None);
        }
        let cost = self.problem.weigh(self.problem.tree_bits(tree), 0.0);
        let mut verdict = TreeAssessment { cost, reading: tree.fingerprint(), first_miss: None, misses: 0 };
        let mut parser = None;
        for (index, example) in self.examples.iter().enumerate() {
            let is_accepted = positions.read(example.lattice, active);
            meter
                .consume_steps(active.len() as u64 / 32 + if is_accepted { 1 + active.len() as u64 / 16 } else { 0 })?;
            let bits = is_accepted.then(|| parser.get_or_insert_with(|| Parser::new(tree)).bits(example.lattice));
            if let Some(bits) = bits.flatten() {
                verdict.cost += self.problem.weigh(0.0, bits);
            } else {
                verdict.cost += self.problem.weigh(0.0, example.least_bits);
                verdict.first_miss.get_or_insert(index);
                verdict.misses |= Set::checked_shl(1, index as u32).unwrap_or(0);
            }
        }
        Ok(Some(verdict).filter(|verdict| verdict.cost <= bounds.keep))
    }
}

/// Each `(narrow, wide, more bits)` where `wide` reads every piece that `narrow` does, and what it spends more on them.
fn widenings(lattices: &[StringLattice], leaf_count: usize) -> impl Iterator<Item = (Leaf, Leaf, f32)> {
    let mut wider: Vec<Option<Vec<(Leaf, f32)>>> = vec![None; leaf_count];
    for lattice in lattices {
        for step in lattice.steps() {
            let rivals = lattice.steps_from(step.from).iter();
            let parallel = rivals.filter(|other| other.to == step.to && other.leaf != step.leaf);
            let known = &mut wider[step.leaf as usize];
            let known = known.get_or_insert_with(|| parallel.clone().map(|other| (other.leaf, 0.0)).collect());
            known.retain_mut(|(wide, more_bits)| {
                let other = parallel.clone().find(|other| other.leaf == *wide);
                other.inspect(|other| *more_bits += other.bits - step.bits).is_some()
            });
        }
    }
    let pairs = |(narrow, wider): (Leaf, Option<Vec<_>>)| {
        wider.into_iter().flatten().map(move |(wide, more_bits)| (narrow, wide, more_bits))
    };
    (0..).zip(wider).flat_map(pairs).filter(|&(_, _, more_bits)| more_bits >= 0.0)
}
