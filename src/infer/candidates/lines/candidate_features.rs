//! Computes the features of a whole-line candidate.

use super::predicates::{LinePredicate, WordTest};
use super::{GroupSet, LineSearchSpace, PredicateRoles};
use crate::infer::rank::features::{CandidateFeature, PredicateFeature};
use crate::infer::rank::inputs::{NetworkInput, SymbolPosition};
use crate::infer::rank::model::{FeatureSink, PredicateRole, count_independent_samples, log_count};
use crate::text::fraction::{fraction, fraction_where};

/// Families of predicate types, each with the feature for the surprisal of dropping one of its predicates.
const PREDICATE_FAMILIES: [(CandidateFeature, &[PredicateFeature]); 8] = [
    (CandidateFeature::WordSurprisal, &[PredicateFeature::Keyword, PredicateFeature::Stem]),
    (CandidateFeature::HeaderSurprisal, &[PredicateFeature::HeaderWord, PredicateFeature::HeaderStem]),
    (CandidateFeature::PunctuationSurprisal, &[PredicateFeature::Punctuation, PredicateFeature::TrailingWhitespace]),
    (CandidateFeature::NumberSurprisal, &[PredicateFeature::Number, PredicateFeature::NonDominantValue]),
    (CandidateFeature::NumericAffixSurprisal, &[PredicateFeature::NumericAffix, PredicateFeature::HeaderNumber]),
    (
        CandidateFeature::SubstringSurprisal,
        &[PredicateFeature::Prefix, PredicateFeature::Suffix, PredicateFeature::Substring, PredicateFeature::Uppercase],
    ),
    (
        CandidateFeature::PositionSurprisal,
        &[
            PredicateFeature::EmptyGap,
            PredicateFeature::Unindented,
            PredicateFeature::DataType,
            PredicateFeature::NumberFormat,
            PredicateFeature::NonEmptyGap,
        ],
    ),
    (
        CandidateFeature::FittedSurprisal,
        &[
            PredicateFeature::OneOf,
            PredicateFeature::Specialized,
            PredicateFeature::Synthesized,
            PredicateFeature::RestrictedPunctuation,
            PredicateFeature::BoundedSpaces,
        ],
    ),
];

const NUMERIC_SURPRISALS: [CandidateFeature; 2] =
    [CandidateFeature::NumberSurprisal, CandidateFeature::NumericAffixSurprisal];

/// Returns the index in `PREDICATE_FAMILIES` for a predicate with `features`, the first of which is its type.
pub(super) fn find_family_index(features: &[(PredicateFeature, f32)]) -> Option<usize> {
    let (predicate_type, _) = features.first()?;
    PREDICATE_FAMILIES.iter().position(|(_, types)| types.contains(predicate_type))
}

impl LineSearchSpace<'_, '_> {
    /// Adds the match set size features of `candidate` to `sink`, and returns the number of matched lines.
    pub(super) fn add_size_features(&self, candidate: &GroupSet, sink: &mut impl FeatureSink) -> usize {
        let (table, example_count) = (&self.table, self.table.positives.len());
        let exception_count = candidate.count_ones(table.negatives.clone());
        let (mut line_count, mut skipped_count) = (0, 0);
        for group in candidate.ones().filter(|group| !table.negatives.contains(group)) {
            (line_count, skipped_count) =
                (line_count + table.sample.groups[group].count, skipped_count + self.skipped_line_counts[group]);
        }
        let (group_count, unlabeled_count) =
            (candidate.count_ones(..), table.sample.represented_line_count - table.negatives.end);
        sink.add_feature(CandidateFeature::LineCount, log_count(line_count));
        sink.add_feature(CandidateFeature::GroupCount, log_count(group_count));
        sink.add_feature(
            CandidateFeature::SampledLineCount,
            count_independent_samples(example_count) * log_count(line_count),
        );
        sink.add_feature(
            CandidateFeature::SampledGroupCount,
            count_independent_samples(self.distinct_example_count) * log_count(group_count),
        );
        sink.add_feature(
            CandidateFeature::SkippedLineCount,
            count_independent_samples(example_count) * log_count(skipped_count),
        );
        sink.add_feature(CandidateFeature::OnlyExampleLines, line_count == example_count && unlabeled_count > 0);
        sink.add_feature(CandidateFeature::InverseNewLineCount, 1.0 / (1 + line_count - example_count) as f32);
        sink.add_feature(CandidateFeature::LineFraction, fraction(line_count - example_count, unlabeled_count));
        sink.add_feature(CandidateFeature::MatchesAllLines, line_count - example_count == unlabeled_count);
        sink.add_feature(CandidateFeature::HasException, exception_count > 0);
        sink.add_feature(CandidateFeature::ExceptionCount, log_count(exception_count));
        sink.add_feature(
            CandidateFeature::EqualsSynthesizedValues,
            self.synthesized_value_groups.as_ref() == Some(candidate),
        );
        line_count
    }

    /// Adds the features of the predicates that `candidate` drops or requires to `sink`.
    pub(super) fn add_predicate_features(
        &self,
        candidate: &GroupSet,
        roles: PredicateRoles,
        sink: &mut impl FeatureSink,
    ) {
        let group_count = candidate.count_ones(..);
        let sample_count =
            count_independent_samples(self.distinct_example_count.max(self.table.positives.len().min(2)));
        let dropped_fraction = fraction_where(&roles, |role| *role == Some(PredicateRole::Dropped));
        sink.add_feature(CandidateFeature::DroppedFraction, dropped_fraction);
        sink.add_feature(
            CandidateFeature::DroppedFractionIfAllMatch,
            if candidate.is_full() { dropped_fraction } else { 0.0 },
        );
        let mut is_absent = vec![false; self.table.slot_count() + 2];
        for (evaluated, role) in self.predicates.iter().zip(&roles) {
            if let (LinePredicate::Word(slot, WordTest::Present), Some(PredicateRole::Dropped)) =
                (&evaluated.predicate, role)
            {
                is_absent[slot + 1] = true;
            }
        }
        // A predicate that is dropped only because its slot is unfilled has no additional cost.
        let is_implied = |predicate: &LinePredicate<'_>| match *predicate {
            LinePredicate::Word(_, WordTest::Present | WordTest::Key(_) | WordTest::Text(_) | WordTest::Affix(..)) => {
                false
            }
            LinePredicate::Word(slot, _) => is_absent[slot + 1],
            LinePredicate::Gap(gap, _) => is_absent[gap] || is_absent[gap + 1],
            _ => false,
        };
        let (mut keyword_count, mut kept_count, mut redundant_count) = (0, 0, 0);
        let (mut required_count, mut required_keyword_count) = (0, 0);
        let mut min_support = [group_count; PREDICATE_FAMILIES.len()];
        for (evaluated, role) in self.predicates.iter().zip(roles) {
            let is_dropped = role == Some(PredicateRole::Dropped);
            keyword_count += usize::from(evaluated.is_keyword);
            kept_count += usize::from(evaluated.is_keyword && !is_dropped);
            redundant_count += usize::from(role.is_none() && !evaluated.features.is_empty());
            let Some(role) = role.filter(|_| !(is_dropped && is_implied(&evaluated.predicate))) else { continue };
            sink.add_predicate(role, &evaluated.features);
            required_count += usize::from(!is_dropped);
            required_keyword_count += usize::from(!is_dropped && evaluated.is_keyword);
            if let Some(class) = evaluated.symbol {
                let position = if is_dropped { SymbolPosition::Dropped } else { SymbolPosition::Required };
                sink.set_input(NetworkInput::Symbol(position, class), true);
            }
            if is_dropped
                && sample_count > 0.0
                && let Some(index) = evaluated.family_index
            {
                min_support[index] = min_support[index].min(candidate.intersection_count(&evaluated.matches));
            }
        }
        for (family, min_support) in PREDICATE_FAMILIES.iter().zip(min_support) {
            sink.add_feature(family.0, sample_count * fraction(group_count, min_support).ln());
        }
        // Among many predicates, some have a moderate surprisal by chance, but none has a high one.
        let max_surprisal = sample_count
            * fraction(
                group_count,
                min_support[..PREDICATE_FAMILIES.len() - 1].iter().copied().min().unwrap_or(group_count),
            )
            .ln();
        sink.add_feature(CandidateFeature::HighSurprisal, (max_surprisal - 4.0).max(0.0));
        sink.add_feature(CandidateFeature::ExtremeSurprisal, (max_surprisal - 8.0).max(0.0));
        // Adjacent lines share many properties, such as their date.
        let adjacency = 1.0 / (1 + candidate.ones().map(|group| self.skipped_line_counts[group]).sum::<usize>()) as f32;
        let numeric_families =
            PREDICATE_FAMILIES.iter().zip(min_support).filter(|(family, _)| NUMERIC_SURPRISALS.contains(&family.0));
        let min_numeric_support = numeric_families.map(|(_, min_support)| min_support).min().unwrap_or(group_count);
        sink.add_feature(CandidateFeature::AdjacentSurprisal, adjacency * max_surprisal);
        sink.add_feature(
            CandidateFeature::AdjacentNumberSurprisal,
            adjacency * sample_count * fraction(group_count, min_numeric_support).ln(),
        );
        let start_surprisal =
            sample_count * fraction(group_count, candidate.intersection_count(&self.same_start_groups)).ln();
        sink.add_feature(CandidateFeature::LineStartSurprisal, start_surprisal);
        sink.add_feature(CandidateFeature::HighLineStartSurprisal, (start_surprisal - 5.0).max(0.0));
        sink.add_feature(CandidateFeature::KeptKeywordFraction, fraction(kept_count, keyword_count));
        let dropped_keywords = fraction(keyword_count - kept_count, keyword_count);
        sink.add_feature(CandidateFeature::ExcessDroppedKeywords, (2.0 * dropped_keywords - 0.5).max(0.0));
        sink.add_feature(
            CandidateFeature::SingleMessageDroppedKeywords,
            if self.distinct_example_count == 1 { dropped_keywords } else { 0.0 },
        );
        sink.add_feature(CandidateFeature::AllKeywordsDropped, keyword_count > 0 && kept_count == 0);
        sink.add_feature(CandidateFeature::RequiredCount, log_count(required_count));
        sink.add_feature(CandidateFeature::RequiredKeywordCount, log_count(required_keyword_count));
        sink.add_feature(CandidateFeature::KeptKeywordCount, log_count(kept_count));
        sink.add_feature(CandidateFeature::RedundantPredicateCount, log_count(redundant_count));
    }
}
