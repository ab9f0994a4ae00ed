//! Generates candidate regexes with the selected algorithm, best first.

use std::cmp::Ordering;

use super::candidates::corrections::{Correction, CorrectionOptions};
use super::input::{CandidateRegex, CandidateSink, Example, InferenceInput, SinkResponse};
use super::label_set::LabelSet;
use super::verify::missed_lines::find_missed_lines;
use super::verify::refinement::{RefinementLoop, Verdict};
use super::{Algorithm, Options, candidates};
use crate::budget::{Budget, StopReason};
use crate::error::Error;
use crate::learners::merge::Learner;
use crate::learners::{fast, merge};
use crate::regex::backtracking;
use crate::regex::expr::{Expr, Regex};
use crate::regex::matcher::Matcher;
use crate::text::document::Document;
use crate::text::sample::{SampleLimits, sample_indexes, sample_items};

/// The limits on the examples in the first round. Later rounds add those that the best candidate does not match.
const INITIAL_EXAMPLE_LIMITS: SampleLimits = SampleLimits { min_count: 3, max_count: 300, max_bytes: 256 << 10 };
const MAX_MISCLASSIFIED_PER_ROUND: usize = 75;
const MAX_ROUNDS: usize = 7;
/// The maximum number of distinct negative examples that are applied as a correction although they come all at once.
const MAX_CORRECTING_NEGATIVES: usize = 3;
const MAX_SAMPLED_LINES: usize = 3000;
/// The maximum number of unlabeled document lines that a state-merging learner treats as negative examples.
const MAX_ASSUMED_NEGATIVES: usize = 300;

/// Generates the candidates of one request.
pub struct CandidateGenerator<'a> {
    pub labels: &'a LabelSet<'a>,
    /// The regex that the latest labels correct.
    pub previous: Option<&'a Regex>,
    /// Whether the flavor of the request supports a negative lookahead.
    pub has_lookahead: bool,
    pub options: &'a Options,
    pub budget: &'a Budget,
}

impl<'a> CandidateGenerator<'a> {
    /// Emits the algorithm's candidates to `sink` and, if it rejects all of them, an alternation of the examples.
    pub fn generate_candidates(&self, sink: &mut CandidateSink<'_>) -> Result<StopReason, Error> {
        let (positives, negatives) = (self.labels.get_positive_texts(), self.labels.get_negative_texts());
        let mut has_answer = false;
        let mut emit = |candidate| {
            let response = sink(candidate);
            has_answer |= response != SinkResponse::Rejected;
            response
        };
        let stop = match self.options.algorithm {
            Algorithm::Patterns => self.search_with_refinement(None, &mut emit),
            Algorithm::Fast => {
                let Options { patterns: ref user_patterns, alpha, .. } = *self.options;
                let learner =
                    fast::PatternLearner { examples: &positives, counter_examples: &negatives, user_patterns, alpha };
                self.emit_bodies(learner.learn_exprs(self.budget), &mut emit)
            }
            Algorithm::Chars => {
                self.emit_bodies(fast::learn_chars(&positives, &negatives, self.options.alpha, self.budget), &mut emit)
            }
            Algorithm::Edsm => {
                self.emit_bodies(self.run_state_merging(Learner::Edsm, &positives, negatives)?, &mut emit)
            }
            Algorithm::Exbar => {
                self.emit_bodies(self.run_state_merging(Learner::Exbar, &positives, negatives)?, &mut emit)
            }
        };
        if !has_answer {
            let mut emit_enumeration = |candidate| sink(CandidateRegex { is_enumeration: true, ..candidate });
            self.emit_bodies((vec![Expr::one_of(&positives)], stop), &mut emit_enumeration);
        }
        Ok(stop)
    }

    /// Searches on a sample of the labels, and repeats with the examples and lines that the best candidate
    /// misclassifies. A negative example that would not have matched therefore does not affect the result.
    ///
    /// With `self.previous`, the candidates are corrections of that regex.
    fn search_with_refinement(&self, bodies: Option<&[Expr]>, sink: &mut CandidateSink<'_>) -> StopReason {
        let LabelSet { positives, document, are_fragments, .. } = self.labels;
        let byte_count: usize = positives.iter().map(|example| example.text.len()).sum();
        let mut positives = sample_items(positives, INITIAL_EXAMPLE_LIMITS.compute_count(positives.len(), byte_count));
        let (mut negatives, mut missed_lines) = (Vec::new(), Vec::new());
        let Options { patterns: user_patterns, alpha, top, .. } = self.options;
        let previous = self.previous.filter(|_| self.options.algorithm == Algorithm::Patterns);
        let options = CorrectionOptions { has_lookahead: self.has_lookahead, ..CorrectionOptions::default() };
        let mut correction = previous.and_then(|previous| Correction::new(previous, self.labels, options));
        if correction.is_some() {
            negatives = sample_items(&self.labels.negatives, MAX_MISCLASSIFIED_PER_ROUND);
        }
        // The loop ignores the deadline, because the candidates must satisfy every label.
        let result = RefinementLoop::new(MAX_ROUNDS).run(|round| {
            let input = InferenceInput {
                fields: &self.labels.fields,
                document: *document,
                positives: &positives,
                negatives: &negatives,
                are_fragments: *are_fragments,
                bodies,
                allows_network: bodies.is_none() && self.labels.fields.is_empty(),
                missed_lines: &missed_lines,
                user_patterns,
                alpha: *alpha,
                top: *top,
                budget: self.budget,
            };
            let (mut first_regex, mut misclassified) = (None, None);
            let mut emit_unless_refuted = |candidate: CandidateRegex| {
                if first_regex.is_none() && !round.is_last && !self.budget.is_cancelled() {
                    first_regex = Some(candidate.regex.clone());
                    misclassified = self.find_misclassified(&candidate, &input);
                }
                if misclassified.is_some() { SinkResponse::Done } else { sink(candidate) }
            };
            let stop = match &correction {
                Some(correction) => correction.generate_candidates(&input, &mut emit_unless_refuted),
                None => candidates::generate_candidates(&input, &mut emit_unless_refuted),
            };
            let Some(misclassified) = misclassified else { return Verdict::Final(stop) };
            if negatives.is_empty() && misclassified.positives.is_empty() && !misclassified.negatives.is_empty() {
                correction = first_regex.and_then(|regex| self.start_unreviewed_correction(&regex, options));
            }
            positives.extend(misclassified.positives);
            negatives.extend(misclassified.negatives);
            missed_lines.extend(misclassified.missed_lines);
            Verdict::Refuted(())
        });
        result.unwrap_or(StopReason::Steps)
    }

    /// Returns the correction of `regex`, a result for the positive examples, if the negative examples are as few as
    /// those that a user adds after a first answer. Many are evidence enough for a new search. In a flavor without
    /// lookahead that search would build a regex for every candidate with an exception, so it is a correction too.
    fn start_unreviewed_correction(&self, regex: &Regex, options: CorrectionOptions<'a>) -> Option<Correction<'a, 'a>> {
        let is_applicable = self.options.algorithm == Algorithm::Patterns
            && self.labels.fields.is_empty()
            && (self.labels.get_negative_texts().len() <= MAX_CORRECTING_NEGATIVES || !self.has_lookahead);
        let options = CorrectionOptions { is_reviewed: false, ..options };
        is_applicable.then(|| Correction::new(regex, self.labels, options)).flatten()
    }

    /// Returns the examples, or else the document lines, that `candidate` misclassifies and `input` does not contain.
    fn find_misclassified(
        &self,
        candidate: &CandidateRegex,
        input: &InferenceInput<'_, 'a>,
    ) -> Option<Misclassified<'a>> {
        let mut misclassified = Misclassified::default();
        if input.positives.len() < self.labels.positives.len() || !self.labels.negatives.is_empty() {
            let matcher = Matcher::new(&candidate.regex)?;
            let sample_unseen = |errors: &mut dyn Iterator<Item = &Example<'a>>, seen: &[Example<'a>]| {
                let errors: Vec<&Example<'a>> = errors.collect();
                sample_items(&errors, MAX_MISCLASSIFIED_PER_ROUND)
                    .into_iter()
                    .filter(|example| !seen.contains(example))
                    .cloned()
                    .collect()
            };
            misclassified.positives = sample_unseen(&mut self.labels.find_false_negatives(&matcher), input.positives);
            misclassified.negatives = sample_unseen(&mut self.labels.find_false_positives(&matcher), input.negatives);
        }
        if misclassified.positives.is_empty() && misclassified.negatives.is_empty() {
            misclassified.missed_lines = find_missed_lines(candidate, input);
        }
        (misclassified.positives.len() + misclassified.negatives.len() + misclassified.missed_lines.len() > 0)
            .then_some(misclassified)
    }

    /// Runs `learner` with unlabeled document lines as additional `negatives`. Users label only some of the positive
    /// lines, so lines that the default algorithm matches are not assumed to be negative.
    fn run_state_merging(
        &self,
        learner: Learner,
        positives: &[&str],
        mut negatives: Vec<&'a str>,
    ) -> Result<(Vec<Expr>, StopReason), Error> {
        if let Some(document) = self.labels.document.filter(|_| !self.labels.are_fragments) {
            let mut default_matcher = None;
            self.search_with_refinement(None, &mut |candidate| {
                default_matcher = Matcher::new(&candidate.regex);
                SinkResponse::Done
            });
            let is_assumed_negative = |line: &&str| {
                !line.is_empty()
                    && positives.binary_search(line).is_err()
                    && !default_matcher.as_ref().is_some_and(|matcher| matcher.is_match(line))
            };
            let others: Vec<&str> = sample_lines(document).filter(is_assumed_negative).collect();
            negatives.extend(sample_items(&others, MAX_ASSUMED_NEGATIVES));
            negatives.sort_unstable();
            negatives.dedup();
        }
        if negatives.is_empty() {
            return Err(Error::NoNegatives(self.options.algorithm.name()));
        }
        Ok(merge::learn_expr(learner, positives, &negatives, self.budget))
    }

    /// Emits `bodies`, which were learned on whole strings, as candidates. For fragments, the default search adds the
    /// context.
    fn emit_bodies(&self, (bodies, stop): (Vec<Expr>, StopReason), sink: &mut CandidateSink<'_>) -> StopReason {
        if self.labels.are_fragments {
            return stop.max(self.search_with_refinement(Some(&bodies), sink));
        }
        let safe = bodies.into_iter().filter_map(|body| backtracking::make_safe(Regex::line(body)));
        let mut line_candidates =
            safe.map(|regex| CandidateRegex { generality: Some(Ordering::Equal), ..regex.into() });
        line_candidates.any(|candidate| sink(candidate) == SinkResponse::Done);
        stop
    }
}

/// The examples and document line indexes to add to the input of the next round.
#[derive(Default)]
struct Misclassified<'a> {
    positives: Vec<Example<'a>>,
    negatives: Vec<Example<'a>>,
    missed_lines: Vec<usize>,
}

fn sample_lines(document: &Document) -> impl Iterator<Item = &str> {
    sample_indexes(document.line_count(), MAX_SAMPLED_LINES).map(|index| document.line(index))
}
