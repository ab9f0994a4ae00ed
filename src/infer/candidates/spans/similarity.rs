//! Compares the matches of a candidate with the positive examples.

use std::ops::Range;

use crate::infer::rank::features::CandidateFeature;
use crate::infer::rank::model::log_count;
use crate::text::direction::StringEnd;
use crate::text::lexer::{get_class_byte, is_word_char};
use crate::text::shape::{Granularity, ShapeHasher};
use crate::text::substrings::find_common_affixes;

/// A bit set of the ways in which a span differs from all positive examples.
pub(super) type MismatchFlags = u32;

/// The feature for each bit of [`MismatchFlags`]. Its value is derived from the fraction of matches with that bit set.
pub(super) const MISMATCH_FEATURES: [CandidateFeature; 19] = [
    CandidateFeature::ShapeMismatch,
    CandidateFeature::PunctuationSequenceMismatch,
    CandidateFeature::UnseenPunctuation,
    CandidateFeature::UnseenCharClass,
    CandidateFeature::FirstCharMismatch,
    CandidateFeature::LastCharMismatch,
    CandidateFeature::MissingDigit,
    CandidateFeature::MissingAlphanumeric,
    CandidateFeature::UnseenSpace,
    CandidateFeature::TooShort,
    CandidateFeature::TooLong,
    CandidateFeature::Unbalanced,
    CandidateFeature::SplitsWord,
    CandidateFeature::TruncatedStart,
    CandidateFeature::TruncatedEnd,
    CandidateFeature::NeighborMismatch,
    CandidateFeature::Padded,
    CandidateFeature::PrefixMismatch,
    CandidateFeature::SuffixMismatch,
];

/// The character-level properties of one span.
#[derive(Debug, Clone, Copy, Default)]
struct SpanProfile {
    /// A hash of the sequence of character classes, with runs collapsed.
    shape_hash: u64,
    /// The same hash over non-alphanumeric characters only.
    punctuation_hash: u64,
    /// One bit for each non-alphanumeric ASCII character in the span.
    punctuation_mask: u128,
    punctuation_count: usize,
    /// Bits 0, 1 and 2 are set if the span contains digits, lowercase letters and uppercase letters, respectively.
    class_mask: u8,
    end_classes: [u8; 2],
    neighbor_classes: [u8; 2],
    length: usize,
    is_unbalanced: bool,
    splits_word: bool,
    /// Whether the same word, number or phrase continues before the span (index 0) and after it (index 1).
    is_continued: [bool; 2],
}

impl SpanProfile {
    fn new(text: &str, span: &Range<usize>) -> Self {
        /// Only this many leading characters of a span are profiled.
        const MAX_PROFILED_CHARS: usize = 160;
        let (before, value, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
        let mut profile = Self { length: value.len(), ..Self::default() };
        let (mut depth, mut quote_count) = (0_i32, 0);
        let [mut shape, mut punctuation] = [Granularity::CasedRuns, Granularity::Punctuation].map(ShapeHasher::new);
        for class in value.chars().take(MAX_PROFILED_CHARS).map(get_class_byte) {
            shape.push(class.into());
            punctuation.push(class.into());
            match class {
                b'0' => profile.class_mask |= 1,
                b'a' => profile.class_mask |= 2,
                b'A' => profile.class_mask |= 4,
                _ => profile.punctuation_mask |= 1 << class,
            }
            profile.punctuation_count += usize::from(class.is_ascii_punctuation());
            depth += i32::from(matches!(class, b'(' | b'[' | b'{')) - i32::from(matches!(class, b')' | b']' | b'}'));
            quote_count += i32::from(class == b'"');
            profile.is_unbalanced |= depth < 0;
        }
        (profile.shape_hash, profile.punctuation_hash) = (shape.finish(), punctuation.finish());
        profile.is_unbalanced |= value.len() <= MAX_PROFILED_CHARS && (depth != 0 || quote_count % 2 == 1);
        let sides = [
            (value.chars().next(), [before.chars().next_back(), before.chars().nth_back(1)]),
            (value.chars().next_back(), [after.chars().next(), after.chars().nth(1)]),
        ];
        for (side, (end, [near, far])) in sides.into_iter().enumerate() {
            let is_word = |c: Option<char>| c.is_some_and(is_word_char);
            profile.end_classes[side] = end.map_or(0, get_class_byte);
            profile.neighbor_classes[side] = near.map_or(b'\n', get_class_byte);
            profile.splits_word |= is_word(end) && is_word(near);
            let is_joined = matches!(near, Some('.' | '-' | '/' | ':' | '_' | '+' | '@' | ' ')) && is_word(far);
            profile.is_continued[side] = is_joined
                || (is_word(near) && !is_word(end))
                || (side == 0 && near == Some('-') && profile.end_classes[0] == b'0');
        }
        profile
    }
}

/// The profiles of the positive examples.
pub(super) struct ExampleSimilarity {
    examples: Vec<SpanProfile>,
    /// The common prefix and suffix of the examples. Both are empty unless there are several distinct values.
    affixes: [String; 2],
}

impl ExampleSimilarity {
    pub fn new(text: &str, spans: &[Range<usize>], values: &[&str]) -> Self {
        let affix =
            |end| find_common_affixes(values, end).pop().filter(|_| values.len() > 1).unwrap_or_default().to_owned();
        let examples = spans.iter().take(16).map(|span| SpanProfile::new(text, span)).collect();
        Self { examples, affixes: [StringEnd::Start, StringEnd::End].map(affix) }
    }

    /// Returns a value in `0..=1` that is higher the less punctuation and affix text the examples share.
    pub fn compute_diversity(&self) -> f32 {
        let affix_length = self.affixes[0].len() + self.affixes[1].len();
        let punctuation_count =
            self.examples.iter().fold(!(1 << b' '), |shared, example| shared & example.punctuation_mask).count_ones();
        let has_same_punctuation =
            self.examples.iter().all(|example| example.punctuation_hash == self.examples[0].punctuation_hash);
        let structure =
            punctuation_count as f32 * if has_same_punctuation { 1.0 } else { 0.5 } + affix_length.min(6) as f32 / 3.0;
        (1.0 - structure / 1.5).max(0.0)
    }

    /// Scores the structure that the examples share: the length of their affixes and the punctuation around digits.
    pub fn score_structure(&self) -> f32 {
        let has_same_punctuation = self.examples.iter().all(|example| {
            example.punctuation_hash == self.examples[0].punctuation_hash && example.class_mask & 1 == 1
        });
        log_count(
            self.affixes[0].len()
                + self.affixes[1].len()
                + if has_same_punctuation { 2 * self.examples[0].punctuation_count } else { 0 },
        )
    }

    /// Yields `(mismatch feature, surprisal feature)` for each property on which all examples agree.
    pub fn iter_shared_properties(&self) -> impl Iterator<Item = (CandidateFeature, CandidateFeature)> {
        let agree = |test: fn(&SpanProfile, &SpanProfile) -> bool| {
            self.examples.iter().all(|example| test(example, &self.examples[0]))
        };
        let agreements = [
            (
                agree(|a, b| a.shape_hash == b.shape_hash),
                CandidateFeature::ShapeMismatch,
                CandidateFeature::ShapeSurprisal,
            ),
            (
                agree(|a, b| a.punctuation_hash == b.punctuation_hash),
                CandidateFeature::PunctuationSequenceMismatch,
                CandidateFeature::PunctuationSequenceSurprisal,
            ),
            (
                agree(|a, b| a.neighbor_classes == b.neighbor_classes),
                CandidateFeature::NeighborMismatch,
                CandidateFeature::NeighborSurprisal,
            ),
            (true, CandidateFeature::PrefixMismatch, CandidateFeature::PrefixSurprisal),
            (true, CandidateFeature::SuffixMismatch, CandidateFeature::SuffixSurprisal),
        ];
        agreements.into_iter().filter(|agreement| agreement.0).map(|(_, mismatch, feature)| (mismatch, feature))
    }

    pub fn find_mismatches(&self, text: &str, span: &Range<usize>) -> MismatchFlags {
        let profile = SpanProfile::new(text, span);
        let all = |test: &dyn Fn(&SpanProfile) -> bool| self.examples.iter().all(test);
        let (punctuation_mask, class_mask) =
            self.examples.iter().fold((0, 0), |(punctuation_mask, class_mask), example| {
                (punctuation_mask | example.punctuation_mask, class_mask | example.class_mask)
            });
        let is_continued = |side: usize| {
            profile.is_continued[side]
                && all(&|example| {
                    !example.is_continued[side] || example.neighbor_classes[side] != profile.neighbor_classes[side]
                })
        };
        let mismatches = [
            all(&|example| example.shape_hash != profile.shape_hash),
            all(&|example| example.punctuation_hash != profile.punctuation_hash),
            profile.punctuation_mask & !punctuation_mask & !(1 << b' ') != 0,
            profile.class_mask & !class_mask != 0,
            all(&|example| example.end_classes[0] != profile.end_classes[0]),
            all(&|example| example.end_classes[1] != profile.end_classes[1]),
            profile.class_mask & 1 == 0 && all(&|example| example.class_mask & 1 != 0),
            profile.class_mask == 0 && all(&|example| example.class_mask != 0),
            (profile.punctuation_mask & !punctuation_mask) >> b' ' & 1 == 1,
            all(&|example| 2 * profile.length < example.length),
            all(&|example| profile.length > 2 * example.length + 2),
            profile.is_unbalanced && all(&|example| !example.is_unbalanced),
            profile.splits_word && all(&|example| !example.splits_word),
            is_continued(0),
            is_continued(1),
            (0..2).any(|side| all(&|example| example.neighbor_classes[side] != profile.neighbor_classes[side])),
            (0..2).any(|side| profile.end_classes[side] == b' ' && all(&|example| example.end_classes[side] != b' ')),
            !text[span.clone()].starts_with(&self.affixes[0]),
            !text[span.clone()].ends_with(&self.affixes[1]),
        ];
        mismatches.into_iter().rfold(0, |bits, is_mismatch| bits << 1 | MismatchFlags::from(is_mismatch))
    }
}
