//! Compares a match with the labeled examples, by the tokens in it and around it.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::sample::CorrectionSample;
use crate::infer::rank::correction::CorrectionFeature as Feature;
use crate::text::fraction::fraction;
use crate::text::indentation::get_indentation;
use crate::text::lexer::{is_word_char, split_runs};
use crate::text::sample::sample_items;
use crate::text::shape::{Granularity, hash_shape};

/// The maximum number of positive examples, and of negative examples, with which a match is compared.
const MAX_COMPARED_LABELS: usize = 8;
/// The maximum number of matches from which a mean is computed.
const MAX_COMPARED_MATCHES: usize = 16;
/// The number of tokens at each end of a match, and on each side of it, whose position is significant.
const POSITIONAL_TOKEN_COUNT: usize = 2;
/// The maximum number of tokens that are read from a match, and of bytes from each side of it.
const MAX_TOKENS: usize = 64;
const MAX_SIDE_BYTES: usize = 128;

/// How much a match resembles the labels: one value for each of [`LOST_FEATURES`].
pub(super) type Resemblance = [f32; 8];

pub(super) const LOST_FEATURES: [Feature; 8] = [
    Feature::LostSimilarity,
    Feature::LostNewSimilarity,
    Feature::LostNearestToNew,
    Feature::LostMargin,
    Feature::LostNearerToNegative,
    Feature::LostShared,
    Feature::LostDistinguishing,
    Feature::LostAllDistinguishing,
];
pub(super) const GAINED_FEATURES: [Feature; 8] = [
    Feature::GainedSimilarity,
    Feature::GainedNewSimilarity,
    Feature::GainedNearestToNew,
    Feature::GainedMargin,
    Feature::GainedNearerToNegative,
    Feature::GainedShared,
    Feature::GainedDistinguishing,
    Feature::GainedAllDistinguishing,
];
pub(super) const MEAN_FEATURES: [Feature; 8] = [
    Feature::MeanSimilarity,
    Feature::MeanNewSimilarity,
    Feature::MeanNearestToNew,
    Feature::MeanMargin,
    Feature::MeanNearerToNegative,
    Feature::MeanShared,
    Feature::MeanDistinguishing,
    Feature::MeanAllDistinguishing,
];

/// One bit for each compared label. The positive examples have the low bits.
type LabelMask = u32;

pub(super) struct LabelSimilarity<'s> {
    sample: &'s CorrectionSample,
    /// The labels that have each property, such as "contains `await`" or "is followed by `(`", by its hash.
    property_owners: FxHashMap<u64, LabelMask>,
    /// The number of properties of each label.
    property_counts: Vec<usize>,
    positive_count: usize,
    shared_count: usize,
    distinguishing_count: usize,
    cache: RefCell<FxHashMap<Range<usize>, Resemblance>>,
}

impl<'s> LabelSimilarity<'s> {
    pub fn new(sample: &'s CorrectionSample) -> Self {
        let [positives, negatives] =
            [&sample.positives, &sample.negatives].map(|it| &it[..it.len().min(MAX_COMPARED_LABELS)]);
        let mut similarity = Self {
            sample,
            property_owners: FxHashMap::default(),
            property_counts: Vec::new(),
            positive_count: positives.len(),
            shared_count: 0,
            distinguishing_count: 0,
            cache: RefCell::default(),
        };
        for (index, label) in positives.iter().chain(negatives).enumerate() {
            let properties = collect_properties(sample, label);
            similarity.property_counts.push(properties.len());
            properties.into_iter().for_each(|it| *similarity.property_owners.entry(it).or_default() |= 1 << index);
        }
        let owners: Vec<LabelMask> = similarity.property_owners.values().copied().collect();
        (similarity.shared_count, similarity.distinguishing_count) = similarity.count_shared_properties(&owners);
        similarity
    }

    /// Returns the mean resemblance of a sample of `matches`, which is 0 if there are none.
    pub fn measure_mean_resemblance(&self, matches: &[Range<usize>]) -> Resemblance {
        let (sampled, mut mean) = (sample_items(matches, MAX_COMPARED_MATCHES), Resemblance::default());
        for range in &sampled {
            let resemblance =
                *self.cache.borrow_mut().entry(range.clone()).or_insert_with(|| self.measure_resemblance(range));
            mean.iter_mut().zip(resemblance).for_each(|(mean, value)| *mean += value / sampled.len() as f32);
        }
        mean
    }

    /// Returns the values of the features `LabelSimilarity` and `ExampleSimilarity`.
    pub fn compare_labels(&self) -> [f32; 2] {
        let (violated, last) = (self.get_violated_index(), self.positive_count - 1);
        let violated_range = if violated == 0 { &self.sample.positives[0] } else { &self.sample.negatives[0] };
        [(violated, violated_range), (last, &self.sample.positives[last])].map(|(own_index, range)| {
            let (similarities, _) = self.compare_with_labels(range);
            let others = (0..self.positive_count).filter(|&index| index != own_index && index != violated);
            others.map(|index| similarities[index]).fold(0.0, f32::max)
        })
    }

    /// Returns the index of a label that the previous regex violates, if there is one.
    fn get_violated_index(&self) -> usize {
        if self.sample.matched_count > 0 { self.positive_count } else { 0 }
    }

    /// Returns the Jaccard similarity of the match at `range` to each label, and the owners of its properties.
    fn compare_with_labels(&self, range: &Range<usize>) -> (Vec<f32>, Vec<LabelMask>) {
        let properties = collect_properties(self.sample, range);
        let owners: Vec<LabelMask> = properties.iter().filter_map(|it| self.property_owners.get(it).copied()).collect();
        let compute_jaccard = |(label, property_count): (usize, &usize)| {
            let common_count = owners.iter().filter(|&&mask| mask >> label & 1 == 1).count();
            fraction(common_count, property_count + properties.len() - common_count)
        };
        (self.property_counts.iter().enumerate().map(compute_jaccard).collect(), owners)
    }

    fn measure_resemblance(&self, range: &Range<usize>) -> Resemblance {
        let (similarities, owners) = self.compare_with_labels(range);
        let [to_positive, to_negative] = <[&[f32]; 2]>::from(similarities.split_at(self.positive_count))
            .map(|it| it.iter().copied().fold(0.0, f32::max));
        let to_violated = similarities[self.get_violated_index()];
        let (shared_count, distinguishing_count) = self.count_shared_properties(&owners);
        let distinguishing = fraction(distinguishing_count, self.distinguishing_count);
        [
            to_positive,
            to_violated,
            f32::from(to_violated >= to_positive),
            to_positive - to_negative,
            f32::from(to_negative > to_positive),
            fraction(shared_count, self.shared_count),
            distinguishing,
            distinguishing.floor(),
        ]
    }

    /// Returns the number of `owners` that include all positive examples, and the number of those that lack a negative.
    fn count_shared_properties(&self, owners: &[LabelMask]) -> (usize, usize) {
        let [positives, labels]: [LabelMask; 2] =
            [self.positive_count, self.property_counts.len()].map(|count| (1 << count) - 1);
        let shared = owners.iter().filter(|&&mask| mask & positives == positives);
        (shared.clone().count(), shared.filter(|&&mask| mask != labels).count())
    }
}

/// Returns the distinct hashes of the properties of the match at `range`.
fn collect_properties(sample: &CorrectionSample, range: &Range<usize>) -> Vec<u64> {
    let (text, (before, after)) = (sample.get_text(range), sample.get_surrounding_text(range));
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_SIDE_BYTES))..];
    let after = &after[..after.floor_char_boundary(MAX_SIDE_BYTES)];
    let [inner, left, right] = [text, before, after].map(split_tokens);
    let mut properties: Vec<u64> = inner.iter().map(hash_property).collect();
    properties.push(hash_shape(text.chars(), Granularity::CasedRuns));
    properties.push(hash_property(("indentation", get_indentation(sample.get_text(&sample.get_line(range))))));
    let sequences: [&mut dyn Iterator<Item = &&str>; 4] =
        [&mut inner.iter(), &mut inner.iter().rev(), &mut left.iter().rev(), &mut right.iter()];
    for (sequence_index, tokens) in sequences.into_iter().enumerate().take(if sample.are_fragments { 4 } else { 2 }) {
        // A missing token is a property too: the start or the end of the line.
        for (position, token) in tokens.chain([&""]).take(POSITIONAL_TOKEN_COUNT).enumerate() {
            properties.push(hash_property((sequence_index, position, token)));
            properties.push(hash_property((
                sequence_index,
                position,
                hash_shape(token.chars(), Granularity::CasedRuns),
            )));
        }
    }
    if sample.are_fragments {
        properties.push(hash_property(("line start", left.first())));
        properties.push(hash_property(("line end", right.last())));
        properties.push(hash_property(("quoted", before.matches('"').count() % 2)));
    }
    properties.sort_unstable();
    properties.dedup();
    properties
}

fn hash_property(property: impl Hash) -> u64 {
    FxBuildHasher.hash_one(property)
}

/// Returns the first words and symbols of `text`, without whitespace.
fn split_tokens(text: &str) -> Vec<&str> {
    let runs = split_runs(text, is_word_char, char::is_whitespace);
    runs.filter(|run| !run.starts_with(char::is_whitespace)).take(MAX_TOKENS).collect()
}
