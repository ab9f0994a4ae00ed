//! The paper's objective, `α·size/N + (1-α)·density`, for trees whose leaves are characters.

use std::borrow::Cow;
use std::ops::Range;

use super::density::DensityDfa;
use super::lattice::StringLattice;
use super::objective::{Bounds, MutationCosts, Objective, TreeAssessment};
use super::positions::{PositionNfa, Set};
use super::tree::{Leaf, Op, RegexTree};
use super::words::{SAMPLE, WordList, Words};
use crate::budget::{StepCounter, StopReason};
use crate::regex::backtracking;
use crate::regex::expr::Regex;

/// About as many bytes as an automaton reads in one step of the budget.
const BYTES_PER_STEP: usize = 400;
/// What starting on a word costs, in bytes read.
const WORD_OVERHEAD: usize = 4;
/// How many rejected strings a tree is tried on before it is worth trying on all.
const REJECTED_SAMPLE: usize = 128;

/// The objective for one set of words.
pub(super) struct DensityObjective<'a> {
    words: &'a Words<'a>,
    alpha: f64,
    /// The paper's `N`.
    scale: f64,
    prices: MutationCosts,
    /// The letters of the probes.
    probes: Vec<Vec<Leaf>>,
    /// Whether even answers are tried only on the samples.
    is_draft: bool,
}

impl<'a> DensityObjective<'a> {
    pub(super) fn new(words: &'a Words<'a>, alpha: f64) -> Self {
        let scale = (1 + words.examples.len() + words.total_length()) as f64;
        let leaves = vec![1.0; words.alphabet.len()];
        let prices = MutationCosts { leaves, operator: 1.0, bit: 0.0, narrower: Default::default() };
        let probes = words.examples.iter().take(words.probe_count).map(|word| words.letters(word).collect()).collect();
        Self { words, alpha, scale, prices, probes, is_draft: false }
    }

    /// The same objective, but one whose answers are only tried on a sample; `None` if that would save nothing.
    pub(super) fn draft(&self) -> Option<Self> {
        let is_sampled = self.words.examples.len() > SAMPLE || self.words.rejected.len() > SAMPLE;
        is_sampled.then(|| Self { is_draft: true, ..Self::new(self.words, self.alpha) })
    }

    /// The cost of a tree of `size` nodes, not counting its root, whose mean density over the examples is `density`.
    pub(super) fn cost(&self, size: usize, density: f64) -> f64 {
        self.alpha * (size + 1) as f64 / self.scale + (1.0 - self.alpha) * density
    }

    /// The cost of `tree`, raised by a hair for each `*` and `?`: `e+` and `e*` tie, and the first says more.
    pub(super) fn tree_cost(&self, tree: &RegexTree, density: f64) -> f64 {
        fn skips(tree: &RegexTree) -> u32 {
            u32::from(matches!(tree.op(), Op::Star | Op::Optional)) + tree.children().iter().map(skips).sum::<u32>()
        }
        self.cost(tree.size(), density) * (1.0 + 1e-12 * f64::from(skips(tree)))
    }

    /// Trees that accept the same words have the same density, but for rounding.
    pub(super) fn reading(density: f64) -> u64 {
        (density.to_bits() + (1 << 11)) >> 12
    }

    /// The steps that it takes to try a tree on every string.
    pub(super) fn check_steps(&self) -> u64 {
        let words = self.words.examples.iter().chain(self.words.rejected.iter());
        (words.map(|word| word.len() + WORD_OVERHEAD).sum::<usize>() / BYTES_PER_STEP) as u64
    }

    /// The first index in `range` at which the list has a word that `is_sought`.
    fn find(
        list: &WordList<'_>,
        range: Range<usize>,
        is_sought: impl Fn(&str) -> bool,
        meter: &mut StepCounter<'_>,
    ) -> Result<Option<usize>, StopReason> {
        let mut unpaid = 0;
        for index in range.start..range.end.min(list.len()) {
            if is_sought(list.get(index)) {
                return Ok(Some(index));
            }
            unpaid += list.get(index).len() + WORD_OVERHEAD;
            if unpaid >= 4 * BYTES_PER_STEP {
                meter.consume_steps((std::mem::take(&mut unpaid) / BYTES_PER_STEP) as u64)?;
            }
        }
        Ok(None)
    }
}

impl Objective for DensityObjective<'_> {
    type Scratch = DensityDfa;

    fn prices(&self) -> &MutationCosts {
        &self.prices
    }

    fn example(&self, index: usize) -> Cow<'_, StringLattice> {
        Cow::Owned(StringLattice::chain(self.words.letters(self.words.examples.get(index))))
    }

    fn longest(&self) -> usize {
        self.words.lengths.last().map_or(0, |&(length, _)| length)
    }

    /// The cheapest tree is often ambiguous, and a backtracking engine would hang on it.
    fn is_usable(&self, tree: &RegexTree, meter: &mut StepCounter<'_>) -> Result<bool, StopReason> {
        meter.consume_steps(tree.size() as u64)?;
        Ok(backtracking::check(&Regex::line(self.words.to_expr(tree))).is_ok())
    }

    fn assess(
        &self,
        tree: &RegexTree,
        positions: &PositionNfa,
        bounds: Bounds,
        dfa: &mut DensityDfa,
        meter: &mut StepCounter<'_>,
    ) -> Result<Option<TreeAssessment>, StopReason> {
        let Words { examples, rejected, alphabet, lengths, .. } = self.words;
        if self.cost(tree.size(), 0.0) > bounds.keep || !dfa.load(positions, alphabet.len(), meter)? {
            return Ok(None);
        }
        let density = dfa.mean_density(lengths, meter)?;
        let cost = self.tree_cost(tree, density);
        if cost > bounds.keep {
            return Ok(None);
        }

        let (mut misses, mut read): (Set, usize) = (0, 0);
        for (index, probe) in self.probes.iter().enumerate() {
            let is_accepted = dfa.accepts(probe.iter().copied());
            misses |= Set::from(!is_accepted) << index;
            read += WORD_OVERHEAD + if is_accepted { probe.len() } else { 0 };
        }
        meter.consume_steps((read / BYTES_PER_STEP) as u64)?;

        let accepts = |word: &str| dfa.accepts(self.words.letters(word));
        let sample = |may_answer: bool, size: usize| if may_answer && !self.is_draft { usize::MAX } else { size };
        let first_miss = if misses == 0 {
            let others = self.probes.len()..sample(cost < bounds.answer, SAMPLE);
            Self::find(examples, others, |word| !accepts(word), meter)?
        } else {
            Some(misses.trailing_zeros() as usize)
        };
        let tried = 0..sample(cost < bounds.answer && first_miss.is_none(), REJECTED_SAMPLE);
        let is_allowed = Self::find(rejected, tried, accepts, meter)?.is_none();
        Ok(is_allowed.then_some(TreeAssessment { cost, reading: Self::reading(density), first_miss, misses }))
    }
}
