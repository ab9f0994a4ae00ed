//! The order in which a line candidate's redundant predicates are eliminated, which decides the required ones.
//!
//! The order affects feature values, so it must not depend on the trained weights. It has its own coefficients in
//! `predicate_order.tsv`, which training never writes. Orders by predicate type or by match count alone are less accurate.

use std::sync::LazyLock;

use super::features::PredicateFeature;
use super::model::{FEATURE_COUNT, FeatureSink, PredicateRole, ScoreAccumulator};
use super::weights::Weights;

pub(super) const PREDICATE_ORDER_TSV: &str = include_str!("predicate_order.tsv");

/// The order of predicates at one example diversity.
pub(crate) struct PredicateOrder([f32; FEATURE_COUNT]);

impl PredicateOrder {
    pub fn new(example_diversity: f32) -> Self {
        static COEFFICIENTS: LazyLock<Weights> = LazyLock::new(|| Weights::parse(PREDICATE_ORDER_TSV));
        Self(COEFFICIENTS.interpolate(example_diversity))
    }

    /// Returns the sort key of a predicate with `features`. The predicate with the lowest key is eliminated first.
    pub fn compute_sort_key(&self, features: &[(PredicateFeature, f32)]) -> i32 {
        let mut score = ScoreAccumulator::new(&self.0);
        score.add_predicate(PredicateRole::Required, features);
        (score.total() * 1000.0) as i32
    }
}
