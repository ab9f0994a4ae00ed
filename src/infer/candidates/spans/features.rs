//! Computes the ranking features of a span candidate.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::attributes::{ATTRIBUTE_COUNT, compute_attributes};
use super::contexts::ContextKind;
use super::similarity::MISMATCH_FEATURES;
use super::{COMPARISON_SAMPLE_SIZE, LocatedContext, MatchSetFeatures, SpanCandidate, SpanSearchSpace, contains_span};
use crate::infer::rank::attributes::emit_shared_symbol;
use crate::infer::rank::features::CandidateFeature;
use crate::infer::rank::inputs::{NetworkInput, SymbolPosition};
use crate::infer::rank::model::{FeatureSink, count_independent_samples, log_count};
use crate::regex::expr::measure::edge;
use crate::text::direction::StringEnd;
use crate::text::fraction::{fraction, fraction_where};
use crate::text::sample::{sample_indexes, sample_items};

/// The number of a candidate's matches whose attributes are compared with the examples.
const ATTRIBUTE_SAMPLE_SIZE: usize = 32;

type FeatureValues = Vec<(CandidateFeature, f32)>;

/// For each side: the surprisal feature of each context kind, and the feature for the fraction of contexts that match.
const SIDE_FEATURES: [(StringEnd, [CandidateFeature; 3], CandidateFeature); 2] = [
    (
        StringEnd::Start,
        [
            CandidateFeature::PunctuationSurprisalBefore,
            CandidateFeature::WordSurprisalBefore,
            CandidateFeature::PositionSurprisalBefore,
        ],
        CandidateFeature::SharedContextBefore,
    ),
    (
        StringEnd::End,
        [
            CandidateFeature::PunctuationSurprisalAfter,
            CandidateFeature::WordSurprisalAfter,
            CandidateFeature::PositionSurprisalAfter,
        ],
        CandidateFeature::SharedContextAfter,
    ),
];

const SURPRISAL_FEATURES: [CandidateFeature; 6] = [
    CandidateFeature::PunctuationSequenceSurprisal,
    CandidateFeature::PrefixSurprisal,
    CandidateFeature::SuffixSurprisal,
    CandidateFeature::WordSurprisalBefore,
    CandidateFeature::PunctuationSurprisalBefore,
    CandidateFeature::PunctuationSurprisalAfter,
];

impl LocatedContext {
    fn emit_outermost_symbol(&self, position: SymbolPosition, sink: &mut impl FeatureSink) {
        if let Some(class) = self.outermost_symbol {
            sink.set_input(NetworkInput::Symbol(position, class), 1.0_f32);
        }
    }
}

impl SpanSearchSpace<'_, '_> {
    /// Emits the features of the contexts and body of `candidate`, which has `match_count` matches.
    pub(super) fn emit_component_features(
        &self,
        candidate: &SpanCandidate,
        match_count: usize,
        sink: &mut impl FeatureSink,
    ) {
        let (before, body, after) =
            (&self.left_contexts[candidate.left], &self.bodies[candidate.body], &self.right_contexts[candidate.right]);
        let parts = [&before.context.features, &body.features, &after.context.features];
        parts.into_iter().flatten().for_each(|&(feature, value)| sink.add_feature(feature, value));
        before.emit_outermost_symbol(SymbolPosition::OutermostBefore, sink);
        after.emit_outermost_symbol(SymbolPosition::OutermostAfter, sink);
        let is_boundary_only = |located: &LocatedContext| located.context.kind == ContextKind::BoundaryOnly;
        // A key identifies a field if the body matches after every occurrence of the key.
        let confidence = |located: &LocatedContext| {
            if is_boundary_only(located) { 0.0 } else { fraction(match_count, located.position_count).min(1.0) }
        };
        sink.add_feature(CandidateFeature::ConfidenceBefore, confidence(before));
        sink.add_feature(
            CandidateFeature::WordConfidenceBefore,
            if before.context.kind == ContextKind::Words { confidence(before) } else { 0.0 },
        );
        sink.add_feature(CandidateFeature::FullConfidenceBefore, match_count >= before.position_count);
        sink.add_feature(CandidateFeature::ConfidenceAfter, confidence(after));
        sink.add_feature(CandidateFeature::NoContext, is_boundary_only(before) && is_boundary_only(after));
        sink.add_feature(CandidateFeature::ContextOnBothSides, !is_boundary_only(before) && !is_boundary_only(after));
        let structure = |kind| if before.context.kind == kind { self.similarity.score_structure() } else { 0.0 };
        sink.add_feature(CandidateFeature::StructureAfterWords, structure(ContextKind::Words));
        sink.add_feature(CandidateFeature::StructureAfterPunctuation, structure(ContextKind::Punctuation));
        sink.add_feature(CandidateFeature::StructureAtPosition, structure(ContextKind::Positional));
        let pair = edge(&before.context.side.context, StringEnd::End)
            .single()
            .zip(edge(&after.context.side.context, StringEnd::Start).single());
        let is_enclosed = matches!(
            pair,
            Some(
                ('(', ')')
                    | ('[', ']')
                    | ('{', '}')
                    | ('>', '<')
                    | ('<', '>')
                    | ('"', '"')
                    | ('\'' | '`', '\'')
                    | ('`', '`')
            )
        );
        sink.add_feature(CandidateFeature::EnclosingContext, is_enclosed);
        let is_synthesized = matches!(
            body.features[0].0,
            CandidateFeature::SynthesizedBody | CandidateFeature::StrictBody | CandidateFeature::LooseBody
        );
        let has_affix = body.features[1..].iter().any(|&(_, value)| value > 0.0);
        sink.add_feature(CandidateFeature::ShapeOnly, is_boundary_only(before) && (is_synthesized || has_affix));

        let count_starts = |before: usize, after: usize| {
            self.left_contexts[before].positions.intersection_count(self.get_match_plan(candidate.body, after).starts())
        };
        let start_count = count_starts(candidate.left, candidate.right);
        let selectivity = |located: &LocatedContext, count_unconstrained: &dyn Fn() -> usize| {
            if is_boundary_only(located) { 0.0 } else { fraction(count_unconstrained(), start_count).max(1.0).ln() }
        };
        let (left, right) = (
            selectivity(before, &|| count_starts(0, candidate.right)),
            selectivity(after, &|| count_starts(candidate.left, 0)),
        );
        let independent_samples = count_independent_samples(self.sample.positives.len());
        sink.add_feature(CandidateFeature::SelectivityBefore, left.min(4.0));
        sink.add_feature(CandidateFeature::SelectivityAfter, right.min(4.0));
        sink.add_feature(CandidateFeature::SampledSelectivityBefore, independent_samples * left.min(4.0));
        sink.add_feature(CandidateFeature::SampledSelectivityAfter, independent_samples * right.min(4.0));
        sink.add_feature(CandidateFeature::LowSelectivityAfter, right > 0.0 && right < 0.7);
    }

    /// Emits the features for negative examples: whether `matches` overlap one, and the `exception_count` matches that
    /// must be excluded explicitly.
    pub(super) fn emit_exception_features(
        &self,
        matches: &[Range<usize>],
        exception_count: usize,
        sink: &mut impl FeatureSink,
    ) {
        let overlaps = |span: &Range<usize>| {
            matches
                .get(matches.partition_point(|matched| matched.end <= span.start))
                .is_some_and(|matched| matched.start < span.end)
        };
        sink.add_feature(CandidateFeature::OverlapsNegative, self.sample.negatives.iter().any(overlaps));
        sink.add_feature(CandidateFeature::HasException, exception_count > 0);
        sink.add_feature(CandidateFeature::ExceptionCount, log_count(exception_count));
    }

    /// Emits the features that depend only on `matches`, which come from every `stride`-th line. They are cached by
    /// `fingerprint`.
    pub(super) fn emit_match_set_features(
        &self,
        matches: &[Range<usize>],
        stride: usize,
        fingerprint: u64,
        sink: &mut impl FeatureSink,
    ) {
        let compute_features = || {
            let indexes: Vec<usize> = sample_indexes(matches.len(), COMPARISON_SAMPLE_SIZE).collect();
            let compared: Vec<&Range<usize>> = indexes.iter().map(|&index| &matches[index]).collect();
            let mut features = [
                self.compute_position_features(matches, &indexes, stride),
                self.compute_similarity_features(&compared),
                self.compute_context_features(&compared),
            ]
            .concat();
            // Among many shared properties, mild surprisal is expected by chance, so only the excess over 3 counts.
            let max_surprisal = features
                .iter()
                .filter(|(feature, _)| SURPRISAL_FEATURES.contains(feature))
                .fold(0.0, |max, entry| entry.1.max(max));
            features.push((CandidateFeature::HighFragmentSurprisal, (max_surprisal - 3.0).max(0.0)));
            let compared: Vec<&Range<usize>> = sample_items(&compared, ATTRIBUTE_SAMPLE_SIZE);
            let seen_counts = self.count_seen_attributes(&compared);
            MatchSetFeatures { values: features, compared_count: compared.len(), seen_counts }.into()
        };
        let features = self.feature_cache.borrow_mut().entry(fingerprint).or_insert_with(compute_features).clone();
        features.values.iter().for_each(|&(feature, value)| sink.add_feature(feature, value));
        self.example_attributes.emit_statistics(&features.seen_counts, features.compared_count, sink);
    }

    /// Counts, for each attribute, the `spans` with a value that an example has.
    fn count_seen_attributes(&self, spans: &[&Range<usize>]) -> [usize; ATTRIBUTE_COUNT] {
        let (mut counts, mut cache) = ([0; ATTRIBUTE_COUNT], self.attribute_cache.borrow_mut());
        for &span in spans {
            let compare = || self.example_attributes.compare_values(&compute_attributes(&self.sample, span));
            let are_seen = cache.entry(span.clone()).or_insert_with(compare);
            counts.iter_mut().zip(are_seen).for_each(|(count, is_seen)| *count += usize::from(*is_seen));
        }
        counts
    }

    /// Emits the symbols that precede and follow all examples.
    pub(super) fn emit_shared_symbols(&self, sink: &mut impl FeatureSink) {
        let texts = || self.sample.positives.iter().map(|span| self.sample.get_surrounding_text(span));
        emit_shared_symbol(texts().map(|text| text.0), StringEnd::End, SymbolPosition::SharedBefore, sink);
        emit_shared_symbol(texts().map(|text| text.1), StringEnd::Start, SymbolPosition::SharedAfter, sink);
    }

    /// Returns the surprisal of all examples falling among `similar_count` of `total_count` matches.
    fn compute_surprisal(&self, similar_count: usize, total_count: usize) -> f32 {
        count_independent_samples(self.sample.positives.len()) * fraction(total_count + 1, similar_count + 1).ln()
    }

    /// Computes features of the number of `matches` and their positions in lines, estimated from those at `indexes`.
    fn compute_position_features(&self, matches: &[Range<usize>], indexes: &[usize], stride: usize) -> FeatureValues {
        let (matcher, example_count, sample_size) = (&self.sample.matcher, self.sample.positives.len(), indexes.len());
        let offset = |span: &Range<usize>| span.start - matcher.line_range(matcher.find_line_index(span.start)).start;
        let example_offset = offset(&self.sample.positives[0]);
        let is_aligned = self.sample.positives.iter().all(|span| offset(span) == example_offset);
        let (mut aligned_count, mut same_line_count, mut weight) = (0, 0, 0.0);
        for &index in indexes {
            let line = matcher.find_line_index(matches[index].start);
            weight += self.sample.weights[line];
            aligned_count += usize::from(matches[index].start - matcher.line_range(line).start == example_offset);
            same_line_count +=
                usize::from(matches.get(index + 1).is_some_and(|next| next.start <= matcher.line_range(line).end));
        }
        let count = (weight / sample_size as f32 * (matches.len() * stride) as f32) as usize;
        let is_header = matcher.find_line_index(matches[0].start) == 0
            && self.similarity.find_mismatches(matcher.text(), &matches[0]) & 1 == 1;
        let matched_fraction = |spans: &[Range<usize>]| {
            if spans.is_empty() {
                1.0
            } else {
                (stride as f32 * fraction_where(spans, |span| contains_span(matches, span))).min(1.0)
            }
        };
        vec![
            (CandidateFeature::FragmentCount, log_count(count)),
            (CandidateFeature::SampledFragmentCount, count_independent_samples(example_count) * log_count(count)),
            (CandidateFeature::OnlyExampleFragments, (matches.len() == example_count).into()),
            (CandidateFeature::InverseNewFragmentCount, 1.0 / (1 + matches.len() - example_count) as f32),
            (CandidateFeature::RepeatInLineFraction, fraction(same_line_count, sample_size)),
            (CandidateFeature::HasRepeatInLine, (same_line_count > 0).into()),
            (
                CandidateFeature::LineCoverage,
                (fraction(matches.len() * stride, self.sample.lines.len())
                    * (1.0 - fraction(same_line_count, sample_size)))
                .min(1.0),
            ),
            (CandidateFeature::MatchesHeading, is_header.into()),
            (
                CandidateFeature::OffsetSurprisal,
                if is_aligned { self.compute_surprisal(aligned_count, sample_size) } else { 0.0 },
            ),
            (CandidateFeature::SameShapeRecall, matched_fraction(&self.same_shape_spans)),
            (CandidateFeature::SameTextRecall, matched_fraction(&self.same_text_spans)),
        ]
    }

    /// Computes features of the similarity of `spans` to the positive examples.
    fn compute_similarity_features(&self, spans: &[&Range<usize>]) -> FeatureValues {
        let (text, sample_size, mut cache) =
            (self.sample.matcher.text(), spans.len(), self.mismatch_cache.borrow_mut());
        let mut mismatch_counts = [0; MISMATCH_FEATURES.len()];
        for &span in spans {
            let mismatches = *cache.entry(span.clone()).or_insert_with(|| self.similarity.find_mismatches(text, span));
            mismatch_counts.iter_mut().enumerate().for_each(|(bit, count)| *count += (mismatches >> bit & 1) as usize);
        }
        let count = |mismatch: CandidateFeature| {
            MISMATCH_FEATURES.iter().position(|&feature| feature == mismatch).map_or(0, |bit| mismatch_counts[bit])
        };
        let surprisals = self
            .similarity
            .iter_shared_properties()
            .map(|(mismatch, feature)| (feature, self.compute_surprisal(sample_size - count(mismatch), sample_size)));
        let values: FxHashSet<&str> =
            spans.iter().take(COMPARISON_SAMPLE_SIZE / 4).map(|&span| &text[span.clone()]).collect();
        let fractions = MISMATCH_FEATURES
            .into_iter()
            .zip(mismatch_counts)
            .map(|(feature, count)| (feature, fraction(count, sample_size).sqrt()));
        fractions
            .chain(surprisals)
            .chain([(
                CandidateFeature::DistinctValueFraction,
                fraction(values.len(), sample_size.min(COMPARISON_SAMPLE_SIZE / 4)),
            )])
            .collect()
    }

    /// Computes features of how often the contexts shared by all examples also match around `spans`.
    fn compute_context_features(&self, spans: &[&Range<usize>]) -> FeatureValues {
        let (mut features, sample_size) = (FeatureValues::new(), spans.len());
        for (end, surprisals, match_rate_feature) in SIDE_FEATURES {
            let count_matching = |located: &LocatedContext| {
                spans.iter().filter(|span| located.positions[end.select((span.start, span.end))]).count()
            };
            let counts: Vec<(ContextKind, usize)> = end
                .select((&self.left_contexts, &self.right_contexts))
                .iter()
                .map(|located| (located.context.kind, count_matching(located)))
                .collect();
            for (kind, feature) in
                [ContextKind::Punctuation, ContextKind::Words, ContextKind::Positional].into_iter().zip(surprisals)
            {
                // The most frequent context of a kind that some spans lack is more informative than the rarest.
                let partial_counts = counts
                    .iter()
                    .filter(|&&(context_kind, count)| context_kind == kind && count < sample_size)
                    .map(|&(_, count)| count);
                features.push((
                    feature,
                    partial_counts
                        .max()
                        .map_or(0.0, |similar_count| self.compute_surprisal(similar_count, sample_size)),
                ));
            }
            features.push((
                match_rate_feature,
                fraction(counts.iter().map(|&(_, count)| count).sum(), sample_size * counts.len()),
            ));
        }
        let preceding_words = |span: &Range<usize>| {
            let mut words = self
                .sample
                .get_surrounding_text(span)
                .0
                .as_bytes()
                .rsplit(|byte| !byte.is_ascii_alphabetic())
                .take(24)
                .filter(|word| !word.is_empty());
            [words.next(), words.next()]
        };
        let example_words = preceding_words(&self.sample.positives[0]);
        let is_shared = |depth: usize| {
            example_words[depth].is_some()
                && self
                    .sample
                    .positives
                    .iter()
                    .take(8)
                    .all(|span| preceding_words(span)[..=depth] == example_words[..=depth])
        };
        if is_shared(0) {
            let neighbors: Vec<_> = sample_indexes(spans.len(), COMPARISON_SAMPLE_SIZE / 2)
                .map(|index| preceding_words(spans[index]))
                .collect();
            let nearest: FxHashSet<_> = neighbors.iter().map(|words| words[0]).collect();
            let second_nearest: FxHashSet<_> =
                neighbors.iter().filter(|words| words[0] == example_words[0]).map(|words| words[1]).collect();
            features.push((CandidateFeature::PrecedingWordVariety, (nearest.len() as f32).ln()));
            features
                .extend(is_shared(1).then(|| {
                    (CandidateFeature::SecondPrecedingWordVariety, (second_nearest.len().max(1) as f32).ln())
                }));
        }
        features
    }
}
