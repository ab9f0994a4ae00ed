//! Section 6 of the paper: fAST with built-in and user-defined patterns as leaves.

use super::lattice::StringLattice;
use super::mdl_objective::{Problem, TreeFilter};
use super::pattern_alphabet::PatternAlphabet;
use super::positions::is_searchable;
use super::search::divide_timeout;
use super::tree::RegexTree;
use crate::budget::{Budget, StopReason};
use crate::infer::verify::refinement::{RefinementLoop, Verdict};
use crate::patterns::UserPattern;
use crate::regex::backtracking;
use crate::regex::expr::{Expr, Regex};
use crate::regex::matcher::interpreter::is_full_match;
use crate::text::sample::{SampleLimits, sample_items};

/// The step budget of one round, if there is no deadline.
const STEPS_PER_ROUND: u64 = 60_000;
const MAX_ROUNDS: usize = 6;
/// The limits on the examples that one round adds to the sample.
const SAMPLE_LIMITS: SampleLimits = SampleLimits { min_count: 2, max_count: 24, max_bytes: 4 << 10 };
const MAX_RESULTS: usize = 3;
const MAX_SEEDS: usize = 4;
const OPERATOR_BITS: f32 = 4.0;

/// The input of [`PatternLearner::learn_exprs`].
#[derive(Debug, Clone, Copy)]
pub struct PatternLearner<'a> {
    /// The strings that must match. None is empty.
    pub examples: &'a [&'a str],
    /// The strings that must not match.
    pub counter_examples: &'a [&'a str],
    /// The patterns to add to the built-in ones.
    pub user_patterns: &'a [UserPattern],
    /// From 0 (strict) to 1 (concise).
    pub alpha: f64,
}

impl PatternLearner<'_> {
    /// Returns safe expressions that match every example and no counter-example, best first. The result is empty only
    /// if `.+` matches a counter-example and the search finds nothing within `budget`.
    pub fn learn_exprs(&self, budget: &Budget) -> (Vec<Expr>, StopReason) {
        let mut alphabet = PatternAlphabet::default();
        let wildcard = RegexTree::leaf(alphabet.intern_wildcard());
        let mut seeds = self.build_seeds(&mut alphabet);
        let rejected = self.build_sample_lattices(&mut alphabet, self.counter_examples);
        let (mut lattices, mut missed) = (Vec::new(), self.examples.to_vec());
        let (mut results, mut stop) = (Vec::new(), StopReason::Finished);
        // Each round searches on a sample, to which the next adds the examples that the best tree does not match.
        let _ = RefinementLoop::new(MAX_ROUNDS).with_budget(budget).run(|round| {
            lattices.extend(self.build_sample_lattices(&mut alphabet, &missed));
            let is_complete = round.is_last || lattices.len() >= self.examples.len();
            let round_budget = if is_complete { budget.clone() } else { divide_timeout(budget, 2) };
            let leaf_bits = &alphabet.leaf_bits;
            let problem = Problem { examples: &lattices, leaf_bits, operator_bits: OPERATOR_BITS, alpha: self.alpha };
            let is_usable = |tree: &RegexTree| self.make_usable(alphabet.to_expr(tree)).is_some();
            let filter = TreeFilter { rejected: &rejected, is_usable: &is_usable };
            let (found, round_stop) =
                problem.search_filtered(&seeds, MAX_RESULTS, STEPS_PER_ROUND, &round_budget, filter);
            let trees: Vec<RegexTree> = found.into_iter().map(|scored| scored.tree).collect();
            stop = round_stop;
            results.splice(..0, self.filter_consistent(&alphabet, &trees));
            let Some(best) = trees.first().map(|tree| alphabet.to_expr(tree)) else { return Verdict::Final(()) };
            missed = self.examples.iter().copied().filter(|example| !is_full_match(&best, example)).collect();
            seeds.splice(..0, trees);
            if missed.is_empty() { Verdict::Final(()) } else { Verdict::Refuted(()) }
        });
        if results.is_empty() {
            results = self.filter_consistent(&alphabet, &[wildcard]);
        }
        results.truncate(MAX_RESULTS);
        (results, stop)
    }

    /// Returns the literal trees of a few examples. No edit splits a leaf, so the search needs a start with one per token.
    fn build_seeds(&self, alphabet: &mut PatternAlphabet) -> Vec<RegexTree> {
        let examples = sample_items(self.examples, MAX_SEEDS);
        let mut seeds: Vec<RegexTree> = examples.iter().map(|example| alphabet.build_literal_tree(example)).collect();
        // The cheapest mutants may all match a counter-example, but an alternation of examples does not.
        seeds.extend((!self.counter_examples.is_empty()).then(|| RegexTree::alternation(seeds.clone())));
        seeds.retain(is_searchable);
        seeds
    }

    fn build_sample_lattices(&self, alphabet: &mut PatternAlphabet, texts: &[&str]) -> Vec<StringLattice> {
        let count = SAMPLE_LIMITS.compute_count(texts.len(), texts.iter().map(|text| text.len()).sum());
        sample_items(texts, count).iter().map(|text| alphabet.build_lattice(text, self.user_patterns)).collect()
    }

    /// Returns the expressions of those `trees` that are usable and match every example.
    fn filter_consistent(&self, alphabet: &PatternAlphabet, trees: &[RegexTree]) -> Vec<Expr> {
        let exprs = trees.iter().filter_map(|tree| self.make_usable(alphabet.to_expr(tree)));
        exprs.filter(|expr| self.examples.iter().all(|example| is_full_match(expr, example))).collect()
    }

    /// Returns `expr` in a form without catastrophic backtracking, if it has one and matches no counter-example.
    fn make_usable(&self, expr: Expr) -> Option<Expr> {
        if self.counter_examples.iter().any(|text| is_full_match(&expr, text)) {
            return None;
        }
        backtracking::make_safe(Regex::line(expr)).map(|regex| regex.body)
    }
}
