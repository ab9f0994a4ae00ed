//! Best-first search over candidates, with fAST's cyclic queue and the ranking model's score.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::inputs::INPUT_COUNT;
use super::model::{FEATURE_COUNT, FeatureSink, ScoreAccumulator};
use super::network::{InputCollector, Network};
use super::task_features::emit_task_features;
use super::weights::Weights;
use crate::budget::{Budget, StepCounter, StopReason};
use crate::infer::input::{CandidateRegex, InferenceInput};
use crate::learners::fast::CyclicQueue;
use crate::regex::expr::Regex;
use crate::text::document::Span;

/// The candidates for one inference input, and their neighbor relation.
pub(crate) trait SearchSpace {
    type Candidate: Clone + Eq + Hash;

    /// The number of candidates that are scored when the budget has no deadline.
    const MAX_STEPS: u64;

    /// Returns the step limit for this input.
    fn get_max_steps(&self) -> u64 {
        Self::MAX_STEPS
    }

    /// Returns how much the positive examples differ, from 0 (much in common) to 1 (little in common).
    fn example_diversity(&self) -> f32;

    fn get_input(&self) -> &InferenceInput<'_, '_>;

    /// Returns the network that corrects the scores, or `None` for an input unlike those that it was trained on.
    fn get_network(&self) -> Option<&'static Network>;

    /// Sets the inputs of the network that depend on the examples, but not on the candidate.
    fn emit_example_inputs(&self, sink: &mut impl FeatureSink);

    fn initial_candidates(&self) -> Vec<Self::Candidate>;

    /// Returns the candidates that differ from `candidate` by one change.
    fn find_neighbors(&self, candidate: &Self::Candidate) -> Vec<Self::Candidate>;

    /// Adds the features of `candidate` to `sink` and summarizes its matches. Returns `None` if it misses an example.
    fn evaluate(&self, candidate: &Self::Candidate, sink: &mut impl FeatureSink) -> Option<MatchSetSummary>;

    /// Estimates the regex length of `candidate`, to choose among candidates with the same match set.
    fn estimate_length(&self, _candidate: &Self::Candidate) -> usize {
        0
    }

    /// Returns a candidate with the same matches as `candidate`, and without its redundant parts.
    fn simplify_candidate(&self, candidate: Self::Candidate) -> Self::Candidate {
        candidate
    }

    /// Returns the regexes that express `candidate`, best first.
    fn build_regexes(&self, candidate: &Self::Candidate) -> Vec<CandidateRegex>;

    /// Returns whether `regex`, which was built for `candidate`, has no other matches in the sample.
    fn is_exact(&self, _candidate: &Self::Candidate, _regex: &CandidateRegex) -> bool {
        true
    }

    /// Returns the regex that joins the contexts and the body of `candidate`, if it consists of such components.
    fn assemble_components(&self, _candidate: &Self::Candidate) -> Option<Regex> {
        None
    }

    /// Returns whether `candidate` excludes a negative example only by a negative lookahead.
    fn needs_lookahead(&self, candidate: &Self::Candidate) -> bool;

    /// Returns the number of each sampled line, with the number of document lines that it represents.
    fn sampled_lines(&self) -> Vec<(usize, f32)>;

    /// Returns the matches of `candidate` in the sampled lines.
    fn find_matches(&self, candidate: &Self::Candidate) -> Vec<Span>;
}

/// The size and the hash of a candidate's match set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct MatchSetSummary {
    /// The number of matches in the document sample.
    pub count: usize,
    /// Equal for candidates with the same matches.
    pub fingerprint: u64,
}

#[derive(Debug, Clone)]
pub(crate) struct ScoredCandidate<R> {
    pub candidate: R,
    pub score: f32,
    pub match_set: MatchSetSummary,
}

/// A candidate that scores this much below the best is not expanded.
const PRUNING_MARGIN: f32 = 12.0;
/// An upper bound on scores. The queue takes costs, which are `MAX_SCORE - score`.
const MAX_SCORE: f64 = 1e4;

/// Returns the visited candidates, best first, and why the search stopped. Each contour of the queue contains the
/// candidates with a similar match count, so narrow and broad candidates are expanded equally often.
pub(crate) fn search_candidates<S: SearchSpace>(
    space: &S,
    weights: &Weights,
    alpha: f64,
    budget: &Budget,
) -> (Vec<ScoredCandidate<S::Candidate>>, StopReason) {
    search_with_network(space, weights, space.get_network(), alpha, budget)
}

/// Returns the sink from which the evaluation of every candidate of `space` starts.
pub(super) fn create_collector<'w>(space: &impl SearchSpace, weights: &'w [f32; FEATURE_COUNT]) -> InputCollector<'w> {
    let mut collector = InputCollector { linear_score: ScoreAccumulator::new(weights), inputs: [0.0; INPUT_COUNT] };
    if space.get_network().is_some() {
        emit_task_features(space.get_input(), space.example_diversity(), &mut collector);
        space.emit_example_inputs(&mut collector);
    }
    collector
}

/// Like [`search_candidates`], with `network` in place of the trained one.
pub(super) fn search_with_network<S: SearchSpace>(
    space: &S,
    weights: &Weights,
    network: Option<&Network>,
    alpha: f64,
    budget: &Budget,
) -> (Vec<ScoredCandidate<S::Candidate>>, StopReason) {
    let interpolated = weights.interpolate(space.example_diversity());
    let initial_collector = create_collector(space, &interpolated);
    // The log-odds of `alpha` bias the score toward more matches.
    let alpha = alpha.clamp(0.001, 0.999) as f32;
    let recall_bias = 2.0 * (alpha / (1.0 - alpha)).ln();
    let score_candidate = |_: &mut (), candidate: &S::Candidate| {
        let mut collector = initial_collector.clone();
        let match_set = space.evaluate(candidate, &mut collector)?;
        let score = network.map_or(collector.linear_score.total(), |network| network.compute_score(&collector));
        Some((score + recall_bias * (match_set.count as f32).ln(), match_set))
    };
    let meter = budget.create_step_counter(space.get_max_steps());
    search_best_first(&mut (), space.initial_candidates(), meter, score_candidate, |_, from| space.find_neighbors(from))
}

/// The search of [`search_candidates`] from `pending`, with any score. Both callbacks receive `state`.
pub(crate) fn search_best_first<S, C: Clone + Eq + Hash>(
    state: &mut S,
    mut pending: Vec<C>,
    mut meter: StepCounter<'_>,
    score_candidate: impl Fn(&mut S, &C) -> Option<(f32, MatchSetSummary)>,
    find_neighbors: impl Fn(&mut S, &C) -> Vec<C>,
) -> (Vec<ScoredCandidate<C>>, StopReason) {
    let (mut ranked, mut seen) = (Vec::<ScoredCandidate<C>>::new(), FxHashSet::default());
    let (mut queue, mut best) = (CyclicQueue::new(), f32::MIN);
    let stop = 'search: loop {
        for candidate in pending.drain(..).filter(|candidate| seen.insert(candidate.clone())) {
            // Score at least one candidate, even if the budget is already exhausted.
            if let (Err(stop), false) = (meter.consume_steps(1), ranked.is_empty()) {
                break 'search stop;
            }
            let Some((score, match_set)) = score_candidate(state, &candidate) else { continue };
            best = best.max(score);
            queue.push(match_set.count.max(1).ilog2(), MAX_SCORE - f64::from(score), ranked.len());
            ranked.push(ScoredCandidate { candidate, score, match_set });
        }
        let next = std::iter::from_fn(|| queue.pop()).find(|&index| ranked[index].score > best - PRUNING_MARGIN);
        let Some(index) = next else { break StopReason::Finished };
        pending = find_neighbors(state, &ranked[index].candidate);
    };
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    (ranked, stop)
}

/// Reorders `ranked`: the best candidate, the best with fewer matches, the best with more matches, then the rest.
pub(crate) fn order_for_output<R>(
    mut ranked: Vec<ScoredCandidate<R>>,
    example_count: usize,
) -> Vec<ScoredCandidate<R>> {
    let Some(best_count) = ranked.first().map(|best_count| best_count.match_set.count) else { return ranked };
    let mut next = 1;
    let is_stricter = |count: usize| count < best_count && count > example_count;
    for is_selected in [&is_stricter as &dyn Fn(usize) -> bool, &|count| count > best_count] {
        if let Some(offset) = ranked.iter().skip(next).position(|other| is_selected(other.match_set.count)) {
            ranked[next..=next + offset].rotate_right(1);
            next += 1;
        }
    }
    ranked
}
