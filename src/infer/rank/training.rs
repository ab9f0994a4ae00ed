//! Training data for `benches/train.py` and `benches/train_network.py`: the features of each candidate, and its F1 score on a labeled task.

use rustc_hash::{FxHashMap, FxHashSet};

use super::features::{CandidateFeature, PredicateFeature};
pub use super::inputs::list_input_names;
pub use super::model::list_feature_names;
use super::model::{FeatureSink, PredicateRole, predicate_feature_index};
pub use super::network::Network;
use super::search::{SearchSpace, create_collector, search_with_network};
pub use super::weights::Weights;
use crate::budget::Budget;
use crate::infer::candidates::MAX_SUMMED_EQUIVALENTS;
use crate::infer::candidates::lines::LineSearchSpace;
use crate::infer::candidates::spans::SpanSearchSpace;
use crate::infer::input::{Example, InferenceInput};
use crate::text::document::{Document, Span};

/// Examples in a document, and the expected matches.
#[derive(Debug, Clone)]
pub struct TrainingTask<'a> {
    /// The document.
    pub document: &'a Document,
    /// The positive examples.
    pub positives: Vec<Span>,
    /// The negative examples.
    pub negatives: Vec<Span>,
    /// Whether the examples are fragments rather than whole lines.
    pub are_fragments: bool,
    /// The expected matches.
    pub expected: FxHashSet<Span>,
}

/// The result of the candidate search on one task.
#[derive(Debug)]
pub struct TaskEvaluation {
    /// How much the examples differ, from 0 to 1. It interpolates between each feature's two weights.
    pub example_diversity: f32,
    /// The features of each visited candidate and its F1 score on the sampled lines, highest model score first.
    pub candidates: Vec<(FeatureVectors, f32)>,
    /// The first false positive or false negative of the best candidate.
    pub first_error: Option<Span>,
}

/// The index and the value of each nonzero feature.
pub type SparseVector = Vec<(usize, f32)>;

/// The feature values from which a candidate's score is computed: for the log-linear model, or for the network.
#[derive(Debug, Default)]
pub struct FeatureVectors {
    /// The features of the whole candidate.
    pub candidate_features: SparseVector,
    /// The features of each dropped or required predicate.
    pub predicate_features: Vec<SparseVector>,
    /// The score of the log-linear model.
    pub linear_score: f32,
    /// The inputs of the network.
    pub network_inputs: SparseVector,
}

impl FeatureSink for FeatureVectors {
    fn add_feature(&mut self, feature: CandidateFeature, value: impl Into<f32>) {
        self.candidate_features.extend(Some((feature as usize, value.into())).filter(|&(_, value)| value != 0.0));
    }

    fn add_predicate(&mut self, role: PredicateRole, features: &[(PredicateFeature, f32)]) {
        self.predicate_features
            .push(features.iter().map(|&(feature, value)| (predicate_feature_index(role, feature), value)).collect());
    }
}

/// Runs the candidate search on `task` with `weights` and, if given, `network`, and evaluates the visited candidates.
pub fn evaluate_model(task: &TrainingTask<'_>, weights: &Weights, network: Option<&Network>) -> TaskEvaluation {
    let to_examples = |spans: &[Span]| {
        let mut examples: Vec<_> =
            spans.iter().filter_map(|span| Example::from_span(task.document, span.clone())).collect();
        examples.sort_by_key(|example| example.text);
        examples
    };
    let (positives, budget) = (to_examples(&task.positives), Budget::default());
    let input = InferenceInput {
        document: Some(task.document),
        negatives: &to_examples(&task.negatives),
        are_fragments: task.are_fragments,
        allows_network: network.is_some(),
        top: 3,
        ..InferenceInput::new(&positives, &budget)
    };
    match task.are_fragments {
        true => evaluate_space(&SpanSearchSpace::new(&input), &input, task, weights, network),
        false => evaluate_space(&LineSearchSpace::new(&input), &input, task, weights, network),
    }
}

fn evaluate_space<S: SearchSpace>(
    space: &S,
    input: &InferenceInput<'_, '_>,
    task: &TrainingTask<'_>,
    weights: &Weights,
    network: Option<&Network>,
) -> TaskEvaluation {
    let interpolated = weights.interpolate(space.example_diversity());
    let initial_collector = create_collector(space, &interpolated);
    let line_weights: FxHashMap<usize, f32> = space.sampled_lines().into_iter().collect();
    let is_unseen = |span: &Span| {
        let text = task.document.line(span.line).get(span.bytes.clone());
        line_weights.contains_key(&span.line) && input.positives.iter().all(|example| Some(example.text) != text)
    };
    let expected: FxHashSet<&Span> = task.expected.iter().filter(|span| is_unseen(span)).collect();
    let sum_weights = |spans: &mut dyn Iterator<Item = &Span>| spans.map(|span| line_weights[&span.line]).sum::<f32>();
    let expected_weight = sum_weights(&mut expected.iter().copied());
    let (mut evaluation, mut by_match_set) = (
        TaskEvaluation { example_diversity: space.example_diversity(), candidates: Vec::new(), first_error: None },
        FxHashMap::default(),
    );
    if network.is_some() && space.get_network().is_none() {
        return evaluation;
    }
    for scored in search_with_network(space, weights, network, input.alpha, input.budget).0 {
        let (f1, equivalent_count) = by_match_set.entry(scored.match_set).or_insert_with(|| {
            let matches: Vec<Span> = space.find_matches(&scored.candidate).into_iter().filter(is_unseen).collect();
            if evaluation.candidates.is_empty() {
                let match_set: FxHashSet<&Span> = matches.iter().collect();
                let missed = expected.iter().copied().filter(|span| !match_set.contains(span));
                let false_positives = matches.iter().filter(|span| !expected.contains(span));
                let first = missed
                    .clone()
                    .chain(false_positives)
                    .min_by_key(|span| (span.line, span.bytes.start, span.bytes.end));
                let overlaps =
                    |a: &Span, b: &Span| a.line == b.line && a.bytes.start < b.bytes.end && b.bytes.start < a.bytes.end;
                evaluation.first_error =
                    first.map(|first| missed.clone().find(|span| overlaps(span, first)).unwrap_or(first).clone());
            }
            let total_weight = sum_weights(&mut matches.iter()) + expected_weight;
            let correct_weight = sum_weights(&mut matches.iter().filter(|span| expected.contains(span)));
            (if total_weight > 0.0 { 2.0 * correct_weight / total_weight } else { 1.0 }, 0)
        });
        *equivalent_count += 1;
        if *equivalent_count <= MAX_SUMMED_EQUIVALENTS {
            let mut features = FeatureVectors::default();
            if network.is_some() {
                let mut collector = initial_collector.clone();
                space.evaluate(&scored.candidate, &mut collector);
                features.linear_score = collector.linear_score.total();
                features.network_inputs =
                    collector.inputs.into_iter().enumerate().filter(|input| input.1 != 0.0).collect();
            } else {
                space.evaluate(&scored.candidate, &mut features);
            }
            evaluation.candidates.push((features, *f1));
        }
    }
    evaluation
}
