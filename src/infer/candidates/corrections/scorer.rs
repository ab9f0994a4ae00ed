//! Computes the features of a match set, by comparing it with the previous matches, the search results and the labels.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Correction;
use super::components::estimate_length;
use super::derivation::Derivation;
use super::sample::{CorrectionSample, Matches};
use super::similarity::{GAINED_FEATURES, LOST_FEATURES, LabelSimilarity, MEAN_FEATURES};
use super::sources::SearchResult;
use crate::infer::rank::correction::{CorrectionFeature as Feature, CorrectionFeatures, CorrectionModel};
use crate::infer::rank::model::log_count;
use crate::text::fraction::{fraction, fraction_where};

/// The probability that a user labels the first mistake in the document, rather than any one.
const FIRST_MISTAKE_PROBABILITY: f32 = 0.6;
/// The number of lines before the new label that were probably on the screen with it.
const NEARBY_LINE_COUNT: usize = 20;
/// The maximum count of labels in a feature. Larger counts do not occur in training.
const MAX_COUNTED_LABELS: usize = 8;
/// The softmax temperature that turns the scores of search results into probabilities.
const SEARCH_TEMPERATURE: f32 = 2.0;
/// A search result with a lower probability is ignored in the consensus.
const MIN_CONSENSUS_PROBABILITY: f32 = 0.002;
const CONSENSUS_FEATURES: [Feature; 4] =
    [Feature::Consensus, Feature::ReviewedConsensus, Feature::ConsensusPrecision, Feature::ConsensusRecall];

pub(super) struct CorrectionScorer<'s> {
    pub sample: &'s CorrectionSample,
    pub previous_matches: Matches,
    model: &'s CorrectionModel,
    previous_length: Option<usize>,
    /// The features that are equal for all hypotheses.
    common_features: CorrectionFeatures,
    /// The offsets from the first nearby line to the new label. `None` if the user has not reviewed the matches.
    nearby_offsets: Option<Range<usize>>,
    labeled_lines: FxHashSet<Range<usize>>,
    /// The probability of each match among the search results: by their scores, and also by the label likelihood.
    match_probabilities: FxHashMap<Range<usize>, [f32; 2]>,
    /// The expected number of matches under both distributions.
    expected_counts: [f32; 2],
    similarity: LabelSimilarity<'s>,
}

/// A match set relative to the previous matches.
#[derive(Default)]
struct MatchChanges {
    kept: Matches,
    lost: Matches,
    gained: Matches,
}

impl<'s> CorrectionScorer<'s> {
    pub fn new(correction: &'s Correction<'_, '_>, sample: &'s CorrectionSample, results: &[SearchResult<'_>]) -> Self {
        let violated = sample.positives[..sample.missed_count].iter().chain(&sample.negatives[..sample.matched_count]);
        let new_label = violated.filter(|range| sample.to_span(range).is_some()).map(|range| range.start).min();
        let find_nearby_offsets = |offset: usize| {
            sample.matcher.line_range(sample.matcher.find_line_index(offset).saturating_sub(NEARBY_LINE_COUNT)).start
                ..offset
        };
        let mut scorer = Self {
            sample,
            previous_matches: sample.run_matcher(&correction.matcher),
            model: correction.options.model,
            previous_length: sample.are_fragments.then(|| estimate_length(&correction.previous)),
            common_features: CorrectionFeatures::default(),
            nearby_offsets: new_label.filter(|_| correction.options.is_reviewed).map(find_nearby_offsets),
            labeled_lines: sample.positives.iter().chain(&sample.negatives).map(|it| sample.get_line(it)).collect(),
            match_probabilities: FxHashMap::default(),
            expected_counts: [0.0; 2],
            similarity: LabelSimilarity::new(sample),
        };
        scorer.add_search_results(results);
        scorer.common_features = scorer.compute_common_features(correction);
        scorer
    }

    /// Sets the features of `derivation` in `features`, and returns the score of all of them.
    pub fn compute_score(&self, features: &mut CorrectionFeatures, derivation: &Derivation) -> f32 {
        derivation.set_features(features, self.previous_length);
        self.model.compute_score(features)
    }

    /// Returns all features of a hypothesis with `matches`, except those of its derivation.
    pub fn compute_match_features(&self, matches: &[Range<usize>]) -> CorrectionFeatures {
        let (mut features, changes) = (self.common_features.clone(), self.compare_with_previous(matches));
        self.set_size_features(&mut features, &changes);
        self.set_position_features(&mut features, &changes);
        features.set_values(CONSENSUS_FEATURES, self.measure_consensus(matches));
        let [kept, lost, gained] = [&changes.kept, &changes.lost, &changes.gained]
            .map(|ranges| self.similarity.measure_mean_resemblance(ranges));
        let gained_share = fraction(changes.gained.len(), matches.len());
        features.set_values(LOST_FEATURES, lost);
        features.set_values(GAINED_FEATURES, gained);
        features[Feature::UnexplainedCount] =
            (changes.gained.len() as f32 * (1.0 - features[Feature::GainedNearestToNew])).ln_1p();
        features.set_values(
            MEAN_FEATURES,
            std::array::from_fn(|index| kept[index] + gained_share * (gained[index] - kept[index])),
        );
        features
    }

    fn compute_common_features(&self, correction: &Correction<'_, '_>) -> CorrectionFeatures {
        let (sample, mut features) = (self.sample, CorrectionFeatures::default());
        features[Feature::Fragments] = f32::from(sample.are_fragments);
        features[Feature::Unreviewed] = f32::from(!correction.options.is_reviewed);
        features[Feature::NegativeShare] = fraction(sample.matched_count, sample.matched_count + sample.missed_count);
        features[Feature::PositiveCount] = log_count(sample.positives.len().min(MAX_COUNTED_LABELS));
        features[Feature::NegativeCount] = log_count(sample.negatives.len().min(MAX_COUNTED_LABELS));
        features[Feature::LabeledFraction] = fraction(self.labeled_lines.len(), sample.count_lines()).min(1.0);
        features[Feature::ExampleLength] = log_count(sample.positives[0].len());
        features[Feature::PreviousLookahead] = f32::from(correction.previous.negative_lookahead.is_some());
        features.set_values([Feature::LabelSimilarity, Feature::ExampleSimilarity], self.similarity.compare_labels());
        features[Feature::PreviousCount] = self.sum_weights(&self.previous_matches).ln_1p();
        features[Feature::PreviousConsensus] = self.measure_consensus(&self.previous_matches)[1];
        if let Some(nearby) = &self.nearby_offsets {
            features[Feature::ReviewedCount] = log_count(count_before(&self.previous_matches, nearby.end));
            features[Feature::LabelPosition] = fraction(nearby.end, sample.matcher.text().len());
        }
        features
    }

    fn set_size_features(&self, features: &mut CorrectionFeatures, changes: &MatchChanges) {
        let [kept, lost, gained] = [&changes.kept, &changes.lost, &changes.gained].map(|it| self.sum_weights(it));
        // Each total includes one labeled match, so that it is never 0.
        let (lost_fraction, gained_fraction) = (lost / (kept + lost + 1.0), gained / (kept + gained + 1.0));
        let overlaps_lost = |range: &Range<usize>| {
            changes.lost[..count_before(&changes.lost, range.end)].last().is_some_and(|lost| lost.end > range.start)
        };
        features[Feature::Count] = (kept + gained).ln_1p();
        features[Feature::KeptNone] = f32::from(changes.kept.is_empty());
        features[Feature::LostAny] = lost.min(1.0);
        features[Feature::LostCount] = lost.ln_1p();
        features[Feature::LostFraction] = lost_fraction;
        features[Feature::GainedAny] = gained.min(1.0);
        features[Feature::GainedCount] = gained.ln_1p();
        features[Feature::GainedFraction] = gained_fraction;
        features[Feature::Exchanged] = lost_fraction.min(gained_fraction);
        let reversed_fraction = if self.sample.missed_count == 0 { gained_fraction } else { lost_fraction };
        features[Feature::Reversal] = reversed_fraction.ceil();
        features[Feature::ReversalFraction] = reversed_fraction;
        features[Feature::Resized] = fraction_where(&changes.gained, overlaps_lost);
        features[Feature::ChangeCount] = (lost + gained).ln_1p();
    }

    fn set_position_features(&self, features: &mut CorrectionFeatures, changes: &MatchChanges) {
        let count_changes_before =
            |offset: usize| count_before(&changes.lost, offset) + count_before(&changes.gained, offset);
        let count_in_line = |line: &Range<usize>| count_changes_before(line.end) - count_changes_before(line.start);
        features[Feature::LabeledLineCount] = log_count(self.labeled_lines.iter().map(count_in_line).sum());
        let Some(nearby) = &self.nearby_offsets else { return };
        let earlier_count = count_changes_before(nearby.end);
        features[Feature::EarlierAny] = f32::from(earlier_count > 0);
        features[Feature::EarlierLostCount] = log_count(count_before(&changes.lost, nearby.end));
        features[Feature::EarlierGainedCount] = log_count(count_before(&changes.gained, nearby.end));
        features[Feature::EarlierFraction] = fraction(earlier_count, changes.lost.len() + changes.gained.len());
        features[Feature::NearbyCount] = log_count(earlier_count - count_changes_before(nearby.start));
        features[Feature::LabelLikelihood] = self.compute_label_likelihood(changes).ln();
    }

    /// Returns the probability that the user chose the new label, if `changes` are the other mistakes. A user may
    /// overlook a few, so earlier changes only lower the probability of a first mistake.
    fn compute_label_likelihood(&self, MatchChanges { lost, gained, .. }: &MatchChanges) -> f32 {
        let Some(nearby) = &self.nearby_offsets else { return 1.0 };
        let earlier_count = count_before(lost, nearby.end) + count_before(gained, nearby.end);
        FIRST_MISTAKE_PROBABILITY / (1.0 + earlier_count as f32).powi(2)
            + (1.0 - FIRST_MISTAKE_PROBABILITY) / (1 + lost.len() + gained.len()) as f32
    }

    fn add_search_results(&mut self, results: &[SearchResult<'_>]) {
        let compute_odds = |result: &SearchResult<'_>| {
            let prior = (-result.deficit / SEARCH_TEMPERATURE).exp();
            [prior, prior * self.compute_label_likelihood(&self.compare_with_previous(&result.matches))]
        };
        let odds: Vec<[f32; 2]> = results.iter().map(compute_odds).collect();
        for distribution in 0..2 {
            let total: f32 = odds.iter().map(|odds| odds[distribution]).sum();
            let probabilities = odds.iter().map(|odds| odds[distribution] / total);
            for (result, probability) in results.iter().zip(probabilities).filter(|it| it.1 > MIN_CONSENSUS_PROBABILITY)
            {
                self.expected_counts[distribution] += probability * result.matches.len() as f32;
                for range in &result.matches {
                    self.match_probabilities.entry(range.clone()).or_default()[distribution] += probability;
                }
            }
        }
    }

    /// Returns the values of [`CONSENSUS_FEATURES`].
    fn measure_consensus(&self, matches: &[Range<usize>]) -> [f32; 4] {
        let probabilities = matches.iter().filter_map(|range| self.match_probabilities.get(range));
        // Each count includes one labeled match, so that it is never 0.
        let correct =
            probabilities.fold([1.0; 2], |sum, probability| [sum[0] + probability[0], sum[1] + probability[1]]);
        let (count, expected) = (1.0 + matches.len() as f32, self.expected_counts.map(|count| 1.0 + count));
        let compute_f1 = |distribution: usize| 2.0 * correct[distribution] / (count + expected[distribution]);
        [compute_f1(0), compute_f1(1), correct[1] / count, correct[1] / expected[1]]
    }

    fn compare_with_previous(&self, matches: &[Range<usize>]) -> MatchChanges {
        let (mut changes, mut previous) = (MatchChanges::default(), self.previous_matches.iter().cloned().peekable());
        for range in matches {
            changes.lost.extend(std::iter::from_fn(|| previous.next_if(|it| it.start <= range.start && it != range)));
            if previous.next_if_eq(range).is_some() { &mut changes.kept } else { &mut changes.gained }
                .push(range.clone());
        }
        changes.lost.extend(previous);
        changes
    }

    fn sum_weights(&self, matches: &[Range<usize>]) -> f32 {
        matches.iter().map(|range| self.sample.get_weight(range)).sum()
    }
}

/// Returns the number of `matches` that start before `offset`.
fn count_before(matches: &[Range<usize>], offset: usize) -> usize {
    matches.partition_point(|range| range.start < offset)
}
