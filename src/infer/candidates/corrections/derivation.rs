//! How a hypothesis was derived: its sources with their costs, and the form of its regex.

use super::components::estimate_length;
use crate::infer::rank::correction::{CorrectionFeature as Feature, CorrectionFeatures};
use crate::infer::rank::model::log_count;
use crate::regex::expr::Regex;

/// One step of a derivation. The feature of the same name defines it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Search,
    SearchVariant,
    Replacement,
    SharedPattern,
    Restriction,
    SearchUnion,
    PatternUnion,
    Mutation,
    Exclusion,
    Exception,
}

const SOURCE_COUNT: usize = Source::Exception as usize + 1;

/// The indicator and the cost feature of each [`Source`].
const SOURCE_FEATURES: [[Feature; 2]; SOURCE_COUNT] = [
    [Feature::Search, Feature::SearchCost],
    [Feature::SearchVariant, Feature::SearchVariantCost],
    [Feature::Replacement, Feature::ReplacementCost],
    [Feature::SharedPattern, Feature::SharedPatternCost],
    [Feature::Restriction, Feature::RestrictionCost],
    [Feature::SearchUnion, Feature::SearchUnionCost],
    [Feature::PatternUnion, Feature::PatternUnionCost],
    [Feature::Mutation, Feature::MutationCost],
    [Feature::Exclusion, Feature::ExclusionCost],
    [Feature::Exception, Feature::ExceptionCount],
];

/// The default is that of the previous regex.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Derivation {
    costs: [Option<f32>; SOURCE_COUNT],
    step_count: usize,
    /// The estimated length of the regex.
    pub length: usize,
    pub needs_lookahead: bool,
}

impl Derivation {
    pub fn add_step(mut self, source: Source, cost: f32) -> Self {
        *self.costs[source as usize].get_or_insert(0.0) += cost;
        self.step_count += 1;
        self
    }

    /// Returns the derivation of a regex that is about to be varied, and so will no longer be a search result.
    pub fn start_variant(mut self) -> Self {
        if let Some(cost) = self.costs[Source::Search as usize].take() {
            self.costs[Source::SearchVariant as usize] = Some(cost);
        }
        self
    }

    pub fn with_form_of(self, regex: &Regex) -> Self {
        Self { length: estimate_length(regex), needs_lookahead: regex.negative_lookahead.is_some(), ..self }
    }

    pub fn compute_total_cost(&self) -> f32 {
        self.costs.iter().flatten().sum()
    }

    /// Combines two derivations of one match set into one that has the better value of each property.
    pub fn merge(&self, other: &Self) -> Self {
        // A detour through further steps is no evidence for the match set.
        let [shorter, longer] = if self.step_count <= other.step_count { [self, other] } else { [other, self] };
        let merge_cost = |index: usize| {
            let other_cost = longer.costs[index].filter(|_| longer.step_count == shorter.step_count);
            shorter.costs[index].into_iter().chain(other_cost).reduce(f32::min)
        };
        Self {
            costs: std::array::from_fn(merge_cost),
            step_count: shorter.step_count,
            length: self.length.min(other.length),
            needs_lookahead: self.needs_lookahead && other.needs_lookahead,
        }
    }

    /// `previous_length` is `None` for whole lines, whose length says little and is often unknown.
    pub fn set_features(&self, features: &mut CorrectionFeatures, previous_length: Option<usize>) {
        for (pair, cost) in SOURCE_FEATURES.into_iter().zip(self.costs) {
            features.set_values(pair, cost.map_or([0.0; 2], |cost| [1.0, cost.ln_1p()]));
        }
        features[Feature::StepCount] = self.step_count as f32;
        features[Feature::Lookahead] = f32::from(self.needs_lookahead);
        if let Some(previous_length) = previous_length {
            features[Feature::Length] = log_count(self.length);
            features[Feature::LengthGrowth] = log_count(self.length) - log_count(previous_length);
        }
    }
}
