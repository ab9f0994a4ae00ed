//! Training data for `benches/train_corrections.py`: simulated corrections, with the features and the F1 score of each
//! hypothesis.

use rustc_hash::FxHashSet;

use super::Correction;
pub use super::CorrectionOptions;
use super::pool::HypothesisPool;
use super::queue::HypothesisQueue;
use crate::budget::Budget;
use crate::infer::input::{Example, InferenceInput, SinkResponse};
use crate::infer::label_set::LabelSet;
pub use crate::infer::rank::correction::{CORRECTION_FEATURE_NAMES, CorrectionFeatures, CorrectionModel};
use crate::infer::{Request, candidates};
use crate::regex::expr::Regex;
use crate::regex::matcher::Matcher;
use crate::text::document::{Document, Span};

/// A simulated user, who labels the mistakes of a regex in a document.
#[derive(Debug)]
pub struct SimulatedUser<'a> {
    /// The document.
    pub document: &'a Document,
    /// The intended matches.
    pub expected: FxHashSet<Span>,
    /// The labeled spans. Those in `expected` are positive examples, and the others are negative.
    pub labels: Vec<Span>,
    /// Whether the examples are fragments rather than whole lines.
    pub are_fragments: bool,
}

/// The result of one correction.
#[derive(Debug, Default)]
pub struct CorrectionResult {
    /// The features of each hypothesis, and its F1 score on the sampled lines.
    pub hypotheses: Vec<(CorrectionFeatures, f32)>,
    /// The F1 score of the previous regex on the sampled lines.
    pub previous_f1: f32,
    /// The best regex, if there is one.
    pub regex: Option<Regex>,
}

impl<'a> SimulatedUser<'a> {
    /// Returns the best regex of a search for the positive labels, and for the negative ones if it `uses_negatives`.
    pub fn search_regex(&self, uses_negatives: bool) -> Option<Regex> {
        let (labels, budget, mut best) = (self.build_label_set()?, Budget::default(), None);
        let input = InferenceInput {
            negatives: if uses_negatives { &labels.negatives } else { &[] },
            ..self.build_input(&labels, &budget)
        };
        candidates::generate_candidates(&input, &mut |candidate| {
            best = Some(candidate.regex);
            SinkResponse::Done
        });
        best
    }

    /// Corrects `previous` to satisfy the labels. Returns `None` if it already does, or if the labels are invalid.
    pub fn correct_regex(&self, previous: &Regex, options: CorrectionOptions<'_>) -> Option<CorrectionResult> {
        let (labels, budget) = (self.build_label_set()?, Budget::default());
        let correction = Correction::new(previous, &labels, options).filter(|correction| !correction.is_satisfied())?;
        let mut result = CorrectionResult::default();
        correction.search_hypotheses(&self.build_input(&labels, &budget), &mut |pool| {
            result = self.evaluate_pool(&pool);
            HypothesisQueue::new(&correction, pool).emit_candidates(&mut |candidate| {
                result.regex = Some(candidate.regex);
                SinkResponse::Done
            });
        });
        Some(result)
    }

    /// Returns the F1 score of `regex` on the unlabeled text, and its mistakes in document order. For a match that
    /// overlaps a missed span, the mistake is that span.
    pub fn review_regex(&self, regex: &Regex) -> Option<(f32, Vec<Span>)> {
        let matcher = Matcher::new(regex)?;
        let find_in_line = |(line, text)| matcher.find_iter(text).map(move |bytes| Span { line, bytes });
        let found: FxHashSet<Span> = self.document.lines().enumerate().flat_map(find_in_line).collect();
        let get_sort_key = |span: &Span| (span.line, span.bytes.start);
        let mut missed: Vec<Span> = self.expected.difference(&found).cloned().collect();
        missed.sort_by_key(get_sort_key);
        let overlaps_missed = |span: &&Span| {
            let earlier = &missed[..missed.partition_point(|it| get_sort_key(it) < (span.line, span.bytes.end))];
            earlier.last().is_some_and(|it| it.line == span.line && it.bytes.end > span.bytes.start)
        };
        let false_positives = found.difference(&self.expected).filter(|span| !overlaps_missed(span));
        let mut mistakes: Vec<Span> = false_positives.chain(&missed).cloned().collect();
        mistakes.retain(|span| !span.bytes.is_empty() && !self.labels.contains(span));
        mistakes.sort_by_key(get_sort_key);
        let is_unlabeled = |span: &&Span| !self.labels.contains(span);
        let correct_count = found.intersection(&self.expected).filter(is_unlabeled).count();
        let total_count = found.iter().chain(&self.expected).filter(is_unlabeled).count();
        Some((compute_f1(correct_count as f32, total_count as f32), mistakes))
    }

    fn evaluate_pool(&self, pool: &HypothesisPool<'_>) -> CorrectionResult {
        let sample = pool.scorer.sample;
        let expected: FxHashSet<_> =
            sample.convert_spans(&Vec::from_iter(self.expected.iter().cloned())).into_iter().collect();
        let expected_weight: f32 = expected.iter().map(|range| sample.get_weight(range)).sum();
        let evaluate = |matches: &[_]| {
            let correct_weight =
                matches.iter().filter(|it| expected.contains(*it)).map(|it| sample.get_weight(it)).sum();
            compute_f1(correct_weight, expected_weight + matches.iter().map(|it| sample.get_weight(it)).sum::<f32>())
        };
        let hypotheses = pool.hypotheses.iter().map(|it| (it.features.clone(), evaluate(&it.matches))).collect();
        CorrectionResult { hypotheses, previous_f1: evaluate(&pool.scorer.previous_matches), regex: None }
    }

    fn build_label_set(&self) -> Option<LabelSet<'a>> {
        let select = |is_positive: bool| {
            let spans = self.labels.iter().filter(|span| self.expected.contains(span) == is_positive);
            spans.filter_map(|span| Example::from_span(self.document, span.clone())).collect()
        };
        let (examples, counter_examples, document) = (select(true), select(false), Some(self.document));
        let request =
            Request { examples, counter_examples, document, fragments: self.are_fragments, ..Request::default() };
        LabelSet::new(&request, &Budget::default()).ok()
    }

    fn build_input<'s>(&self, labels: &'s LabelSet<'a>, budget: &'s Budget) -> InferenceInput<'s, 'a> {
        InferenceInput {
            document: Some(self.document),
            negatives: &labels.negatives,
            are_fragments: self.are_fragments,
            top: 3,
            ..InferenceInput::new(&labels.positives, budget)
        }
    }
}

/// `total` is the sum of the sizes of the actual and the expected match set.
fn compute_f1(correct: f32, total: f32) -> f32 {
    if total > 0.0 { 2.0 * correct / total } else { 1.0 }
}
