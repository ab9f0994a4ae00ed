//! Emits hypotheses best first, and builds a regex only for one that reaches the front.
//!
//! A regex may have other matches than the set that it was built for, so it is scored again by its own matches.

use super::Correction;
use super::pool::{Hypothesis, HypothesisPool};
use super::scorer::CorrectionScorer;
use crate::infer::input::{CandidateRegex, CandidateSink, SinkResponse};
use crate::infer::rank::correction::CorrectionFeature;
use crate::infer::synthesize::short_form::shorten_regex;
use crate::regex::matcher::Matcher;

/// No further regex is built after this total cost, if the queue has any regex to emit.
const MAX_BUILD_COST: f32 = 12.0;
/// The same limit while the queue has no regex to emit and the sink has accepted none.
const MAX_FALLBACK_BUILD_COST: f32 = 32.0;
/// Building a regex costs 1, plus 1 for this many matches, because it is synthesized from their values.
const MATCHES_PER_BUILD_COST: f32 = 100.0;

pub(super) struct HypothesisQueue<'h, 'a> {
    correction: &'h Correction<'h, 'a>,
    scorer: CorrectionScorer<'h>,
    entries: Vec<QueueEntry<'h>>,
    build_cost: f32,
    has_answer: bool,
}

enum QueueEntry<'h> {
    Unbuilt(Box<Hypothesis<'h>>),
    Built(Box<BuiltRegex<'h>>),
}

/// A regex that satisfies the labels, with the score of its own matches.
struct BuiltRegex<'h> {
    candidate: CandidateRegex,
    score: f32,
    match_count: usize,
    is_reversal: bool,
    /// The hypothesis whose other regexes replace `candidate` if the sink rejects it.
    fallback: Option<Hypothesis<'h>>,
}

/// A predicate on the number of unlabeled matches in the sample.
type CountFilter<'f> = dyn Fn(usize) -> bool + 'f;

impl QueueEntry<'_> {
    fn get_score_and_match_count(&self) -> (f32, usize) {
        match self {
            Self::Unbuilt(hypothesis) => (hypothesis.score, hypothesis.matches.len()),
            Self::Built(built) => (built.score, built.match_count),
        }
    }

    /// Whether it gains matches after a counter-example, or loses some after an example.
    fn is_reversal(&self) -> bool {
        match self {
            Self::Unbuilt(hypothesis) => hypothesis.features[CorrectionFeature::Reversal] > 0.0,
            Self::Built(built) => built.is_reversal,
        }
    }

    fn needs_lookahead(&self) -> bool {
        match self {
            Self::Unbuilt(hypothesis) => hypothesis.expressions.iter().all(|it| it.derivation.needs_lookahead),
            Self::Built(built) => built.candidate.regex.negative_lookahead.is_some(),
        }
    }
}

impl<'h, 'a> HypothesisQueue<'h, 'a> {
    pub fn new(correction: &'h Correction<'h, 'a>, pool: HypothesisPool<'h>) -> Self {
        let mut entries: Vec<_> = pool.hypotheses.into_iter().map(Box::new).map(QueueEntry::Unbuilt).collect();
        if correction.is_satisfied() {
            let (candidate, match_count) = (correction.previous.clone().into(), pool.scorer.previous_matches.len());
            let unchanged =
                BuiltRegex { candidate, score: f32::INFINITY, match_count, is_reversal: false, fallback: None };
            entries.push(QueueEntry::Built(Box::new(unchanged)));
        }
        Self { correction, scorer: pool.scorer, entries, build_cost: 0.0, has_answer: false }
    }

    /// Emits the best candidate, the best with fewer matches, the best with more matches, and then the rest.
    pub fn emit_candidates(mut self, sink: &mut CandidateSink<'_>) {
        let sample = self.scorer.sample;
        let mut emit = |mut candidate: CandidateRegex| {
            let shorten = || (!sample.are_fragments).then(|| shorten_regex(&candidate.regex, &sample.matcher));
            candidate.short = candidate.short.or_else(shorten);
            sink(candidate)
        };
        let Some((SinkResponse::Accepted, best_count)) = self.emit_best(&|_| true, &mut emit) else { return };
        for is_eligible in [&|count| count < best_count && count > 0, &|count| count > best_count] as [&CountFilter; 2]
        {
            if let Some((SinkResponse::Done, _)) = self.emit_best(is_eligible, &mut emit) {
                return;
            }
        }
        while let Some((SinkResponse::Accepted, _)) = self.emit_best(&|_| true, &mut emit) {}
    }

    /// Emits the regexes whose match count `is_eligible` until `sink` does not reject one. Returns its response, and
    /// that match count.
    fn emit_best(
        &mut self,
        is_eligible: &CountFilter<'_>,
        sink: &mut CandidateSink<'_>,
    ) -> Option<(SinkResponse, usize)> {
        loop {
            let entry = self.pop_best(is_eligible)?;
            // The sink sees one such regex, so that it can report that the flavor cannot express the best candidate.
            let is_unsupported = !self.correction.options.has_lookahead && entry.needs_lookahead();
            let BuiltRegex { candidate, match_count, is_reversal, fallback, .. } = match entry {
                QueueEntry::Built(built) => *built,
                QueueEntry::Unbuilt(hypothesis) => {
                    self.build_next_regex(*hypothesis);
                    continue;
                }
            };
            let response = sink(candidate);
            if response != SinkResponse::Rejected {
                self.has_answer = true;
                return Some((response, match_count));
            }
            self.entries.extend(fallback.map(Box::new).map(QueueEntry::Unbuilt));
            if is_unsupported {
                // A substitute for the rejected regex must not surprise the user more than that would have.
                self.entries.retain(|entry| !entry.needs_lookahead() && (is_reversal || !entry.is_reversal()));
            }
        }
    }

    /// Removes the entry with the highest score whose match count `is_eligible`. The first of equal entries wins.
    fn pop_best(&mut self, is_eligible: &CountFilter<'_>) -> Option<QueueEntry<'h>> {
        let is_built = |entry: &QueueEntry<'h>| matches!(entry, QueueEntry::Built(_));
        let has_regex = self.has_answer || self.entries.iter().any(is_built);
        let can_build = self.build_cost < if has_regex { MAX_BUILD_COST } else { MAX_FALLBACK_BUILD_COST };
        let available = self.entries.iter().enumerate().filter(|(_, entry)| can_build || is_built(entry));
        let (index, _) = available
            .map(|(index, entry)| (index, entry.get_score_and_match_count()))
            .filter(|&(_, (_, match_count))| is_eligible(match_count))
            .min_by(|(_, a), (_, b)| b.0.total_cmp(&a.0))?;
        Some(self.entries.remove(index))
    }

    /// Builds the next regex of `hypothesis`, and adds it if it satisfies the labels.
    fn build_next_regex(&mut self, mut hypothesis: Hypothesis<'h>) {
        self.build_cost += 1.0 + hypothesis.matches.len() as f32 / MATCHES_PER_BUILD_COST;
        let Some(candidate) = hypothesis.expressions.iter_mut().find_map(|it| it.regexes.next()) else { return };
        let matcher = Matcher::new(&candidate.regex).filter(|matcher| self.correction.labels.is_satisfied_by(matcher));
        let Some(matcher) = matcher else { return self.entries.push(QueueEntry::Unbuilt(Box::new(hypothesis))) };
        let matches = self.scorer.sample.run_matcher(&matcher);
        let mut derivation = hypothesis.derivation;
        derivation.needs_lookahead = candidate.regex.negative_lookahead.is_some();
        let mut features = self.scorer.compute_match_features(&matches);
        // A list of the examples is the last resort.
        let score =
            if candidate.is_enumeration { f32::MIN } else { self.scorer.compute_score(&mut features, &derivation) };
        let is_reversal = features[CorrectionFeature::Reversal] > 0.0;
        // A regex with other matches does not represent the hypothesis, whose other regexes may be exact.
        let (fallback, retry) =
            if matches == hypothesis.matches { (Some(hypothesis), None) } else { (None, Some(hypothesis)) };
        let built = BuiltRegex { candidate, score, match_count: matches.len(), is_reversal, fallback };
        self.entries.push(QueueEntry::Built(Box::new(built)));
        self.entries.extend(retry.map(Box::new).map(QueueEntry::Unbuilt));
    }
}
