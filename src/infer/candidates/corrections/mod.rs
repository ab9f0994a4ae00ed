//! Candidates after a correction: a label that the user added to a regex whose other matches are probably right.
//!
//! The `sources` are a new search, and the `variants` of the previous regex and of the best hypotheses so far. The
//! `pool` runs each on a `sample` of the document and merges those with equal matches, the `scorer` compares those
//! matches with the previous ones and the labels, and the `queue` emits them in one ranking.

mod combine;
mod components;
mod derivation;
mod exclusions;
mod mutation;
mod pool;
mod queue;
mod sample;
mod scorer;
mod similarity;
mod sources;
mod token_patterns;
pub mod training;
mod variants;

use self::pool::HypothesisPool;
use self::queue::HypothesisQueue;
use self::sample::CorrectionSample;
use super::lines::LineSearchSpace;
use super::spans::SpanSearchSpace;
use crate::budget::StopReason;
use crate::infer::input::{CandidateSink, Example, InferenceInput};
use crate::infer::label_set::LabelSet;
use crate::infer::rank::correction::CorrectionModel;
use crate::infer::rank::search::SearchSpace;
use crate::regex::expr::Regex;
use crate::regex::matcher::Matcher;
use crate::text::document::Document;
use crate::text::sample::sample_items;

/// The maximum number of missed examples, and of matched counter-examples, from which changes are derived.
const MAX_VIOLATED_LABELS: usize = 12;

/// The previous regex, and the labels that it violates.
pub(crate) struct Correction<'c, 'a> {
    previous: Regex,
    matcher: Matcher,
    labels: &'c LabelSet<'a>,
    document: &'a Document,
    missed_positives: Vec<Example<'a>>,
    matched_negatives: Vec<Example<'a>>,
    options: CorrectionOptions<'c>,
}

/// The options of a correction.
#[derive(Debug, Clone, Copy)]
pub struct CorrectionOptions<'m> {
    /// Whether the user saw the matches of the previous regex before adding the labels that it violates.
    pub is_reviewed: bool,
    /// Whether the flavor of the request supports a negative lookahead.
    pub has_lookahead: bool,
    /// False only in the ablation.
    pub uses_mutations: bool,
    /// The model that ranks the hypotheses.
    pub model: &'m CorrectionModel,
}

impl Default for CorrectionOptions<'_> {
    fn default() -> Self {
        Self { is_reviewed: true, has_lookahead: true, uses_mutations: true, model: CorrectionModel::get_trained() }
    }
}

impl<'c, 'a> Correction<'c, 'a> {
    /// Returns `None` if there is no document, in which `previous` would have other matches, or it does not compile.
    pub fn new(previous: &Regex, labels: &'c LabelSet<'a>, options: CorrectionOptions<'c>) -> Option<Self> {
        let (document, matcher) = (labels.document?, Matcher::new(previous)?);
        let sample = |violated: Vec<&Example<'a>>| -> Vec<Example<'a>> {
            sample_items(&violated, MAX_VIOLATED_LABELS).into_iter().cloned().collect()
        };
        let missed_positives = sample(labels.find_false_negatives(&matcher).collect());
        let matched_negatives = sample(labels.find_false_positives(&matcher).collect());
        let previous = previous.clone();
        Some(Self { previous, matcher, labels, document, missed_positives, matched_negatives, options })
    }

    /// Passes candidate regexes to `sink`, most likely first, until it needs no more.
    pub fn generate_candidates(&self, input: &InferenceInput<'_, 'a>, sink: &mut CandidateSink<'_>) -> StopReason {
        self.search_hypotheses(input, &mut |pool| HypothesisQueue::new(self, pool).emit_candidates(sink))
    }

    /// Passes the scored hypotheses to `consume`. They borrow the search spaces, so they cannot be returned.
    fn search_hypotheses(
        &self,
        input: &InferenceInput<'_, 'a>,
        consume: &mut dyn FnMut(HypothesisPool<'_>),
    ) -> StopReason {
        if input.are_fragments {
            return self.search_spaces(&SpanSearchSpace::new(input), None, input, consume);
        }
        let branch_input = InferenceInput { positives: &self.missed_positives, fields: &[], ..*input };
        let branch_space = (!self.missed_positives.is_empty()).then(|| LineSearchSpace::new(&branch_input));
        let space = LineSearchSpace::new(input);
        self.search_spaces(&space, branch_space.as_ref(), input, consume).max(space.synthesis_stop)
    }

    /// `space` is that of all labels, and `branch_space` that of the missed examples alone.
    fn search_spaces<S: SearchSpace>(
        &self,
        space: &S,
        branch_space: Option<&S>,
        input: &InferenceInput<'_, 'a>,
        consume: &mut dyn FnMut(HypothesisPool<'_>),
    ) -> StopReason {
        let sample = CorrectionSample::new(self, input, space.sampled_lines());
        let (pool, stop) = sources::collect_hypotheses(self, &sample, space, branch_space, input);
        consume(pool);
        stop
    }

    fn is_satisfied(&self) -> bool {
        self.missed_positives.is_empty() && self.matched_negatives.is_empty()
    }
}
