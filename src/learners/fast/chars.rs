//! fAST as published: characters as leaves, and the paper's objective.

use super::density_objective::DensityObjective;
use super::frame::{frames, listing};
use super::positions::MAX_LEAVES;
use super::search::{divide_timeout, search};
use super::top_k::TopK;
use super::tree::RegexTree;
use super::words::Words;
use crate::budget::{Budget, StopReason};
use crate::regex::expr::Expr;

/// The length of a search that has no deadline.
const STEPS: u64 = 25_000;
/// How many times such a search may also read all its input, to check a tree.
const CHECKS: u64 = 6;
/// How many answers it gives at most.
const ANSWERS: usize = 3;

/// fAST as published: safe expressions that match every example and no rejected string, best first.
/// There is at least one. The examples are sorted, distinct and not empty, and none is also rejected.
///
/// ```
/// use rexample::{budget::Budget, expr::Expr, fast::learn_chars};
///
/// let (answers, _) = learn_chars(&["abc", "abcabc", "abcabcabc"], &[], 0.5, &Budget::default());
/// assert_eq!(answers[0], Expr::literal("abc").plus());
/// ```
pub fn learn_chars(examples: &[&str], rejected: &[&str], alpha: f64, budget: &Budget) -> (Vec<Expr>, StopReason) {
    let words = Words::new(examples, rejected);
    let objective = DensityObjective::new(&words, alpha);
    let mut podium = TopK::new(ANSWERS);
    let frames = frames(&words);
    for frame in &frames {
        podium.offer(
            &frame.tree,
            objective.tree_cost(&frame.tree, frame.density),
            DensityObjective::reading(frame.density),
        );
    }
    let mut stop = StopReason::Finished;
    // Every letter needs a leaf, so a larger alphabet leaves no tree to search.
    if words.alphabet.len() <= MAX_LEAVES {
        let mut seeds: Vec<RegexTree> = frames.into_iter().take(1).map(|frame| frame.tree).collect();
        // Checking each small gain against a huge input would use up the budget, so a draft comes near the goal first.
        if let Some(draft) = objective.draft() {
            let mut drafts = TopK::new(ANSWERS);
            search(&draft, &seeds, &mut drafts, STEPS, &divide_timeout(budget, 3));
            seeds.splice(..0, drafts.trees().cloned());
        }
        stop = search(&objective, &seeds, &mut podium, STEPS + CHECKS * objective.check_steps(), budget);
    }
    let (size, density) = listing(&words);
    let is_listing_best = objective.cost(size, density) < podium.best_cost();
    let listed = is_listing_best.then(|| Expr::one_of(examples));
    let mut answers: Vec<Expr> = listed.into_iter().chain(podium.trees().map(|tree| words.to_expr(tree))).collect();
    answers.dedup();
    answers.truncate(ANSWERS);
    (answers, stop)
}
