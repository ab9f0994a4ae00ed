//! The log-linear model: a weighted sum of a candidate's features, minus a cost for each dropped or required predicate.

use super::features::{CANDIDATE_FEATURE_NAMES, CandidateFeature, PREDICATE_FEATURE_NAMES, PredicateFeature};
use super::inputs::NetworkInput;

/// The role in a candidate of a predicate that all positive examples satisfy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PredicateRole {
    /// The candidate matches lines that fail the predicate.
    Dropped,
    /// The candidate needs the predicate to reject other lines.
    Required,
}

/// The number of features.
pub(crate) const FEATURE_COUNT: usize = CANDIDATE_FEATURE_NAMES.len() + 2 * PREDICATE_FEATURE_NAMES.len();

/// Receives the feature values of a candidate.
pub(crate) trait FeatureSink {
    fn add_feature(&mut self, feature: CandidateFeature, value: impl Into<f32>);

    /// Adds a predicate that has `role` in the candidate and the given `features`.
    fn add_predicate(&mut self, role: PredicateRole, features: &[(PredicateFeature, f32)]);

    /// Sets an input that only the network reads.
    fn set_input(&mut self, _input: NetworkInput, _value: impl Into<f32>) {}
}

/// Returns the index in the weight vector of `feature` for a predicate with `role`.
pub(crate) fn predicate_feature_index(role: PredicateRole, feature: PredicateFeature) -> usize {
    CANDIDATE_FEATURE_NAMES.len() + 2 * feature as usize + role as usize
}

/// Returns the name of each feature, in index order.
pub fn list_feature_names() -> impl Iterator<Item = &'static str> {
    CANDIDATE_FEATURE_NAMES.iter().chain(PREDICATE_FEATURE_NAMES.as_flattened()).copied()
}

/// A feature sink that sums the weighted features into a score.
#[derive(Clone)]
pub(crate) struct ScoreAccumulator<'w> {
    weights: &'w [f32; FEATURE_COUNT],
    total: f32,
}

impl<'w> ScoreAccumulator<'w> {
    pub fn new(weights: &'w [f32; FEATURE_COUNT]) -> Self {
        Self { weights, total: 0.0 }
    }

    pub fn total(&self) -> f32 {
        self.total
    }
}

impl FeatureSink for ScoreAccumulator<'_> {
    fn add_feature(&mut self, feature: CandidateFeature, value: impl Into<f32>) {
        self.total += self.weights[feature as usize] * value.into();
    }

    /// The weighted `features` give the log-odds that a user intends `role`, and the score gains their log-sigmoid,
    /// which is never positive. Dropping an obvious variable therefore costs almost nothing, but is never rewarded.
    fn add_predicate(&mut self, role: PredicateRole, features: &[(PredicateFeature, f32)]) {
        let log_odds: f32 =
            features.iter().map(|&(feature, value)| self.weights[predicate_feature_index(role, feature)] * value).sum();
        self.total += log_odds.min(0.0) - (-log_odds.abs()).exp().ln_1p();
    }
}

/// Returns `ln(1 + count)`.
pub(crate) fn log_count(count: usize) -> f32 {
    (count as f32).ln_1p()
}

/// Returns the number of examples treated as independent samples: `example_count - 1`, clamped to `0..=4`. The first
/// example is only the reference for the others, and after a few the user no longer chooses at random.
pub(crate) fn count_independent_samples(example_count: usize) -> f32 {
    example_count.clamp(1, 5) as f32 - 1.0
}
