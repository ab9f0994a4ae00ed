//! Computes the features of a line predicate from its position and from the words of the lines that fail it.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::predicates::{GapTest, LinePredicate, WordTest};
use crate::infer::align::document_sample::DocumentSample;
use crate::infer::align::table::{AlignedRow, AlignmentTable};
use crate::infer::layout::LogHeader;
use crate::infer::rank::features::PredicateFeature;
use crate::infer::rank::inputs::SymbolClass;
use crate::infer::rank::model::log_count;
use crate::infer::synthesize::SynthesizedRegex;
use crate::regex::expr::length::estimate_rendered_length;
use crate::text::direction::StringEnd;
use crate::text::fraction::{fraction, fraction_where};
use crate::text::lexer::{LetterCase, Word, WordType};
use crate::text::lexicon;

pub(super) type PredicateFeatures = Vec<(PredicateFeature, f32)>;

/// A line is similar, and supplies alternatives for a slot, if it has this fraction of the other keywords.
const MIN_KEYWORD_FRACTION: f32 = 0.6;
/// A slot with this many distinct values is clearly a variable, so counting stops there.
const MAX_ALTERNATIVES: usize = 24;

/// Returns the byte ranges of the first example's header cells, detected from the lines of `sample` whose first word
/// has the same type and offset.
fn find_header(sample: &DocumentSample<'_>) -> Vec<Range<usize>> {
    if sample.represented_line_count < 4 {
        return Vec::new();
    }
    let example = sample.representative(0);
    let get_line_start = |line| sample.words(line).first().map(|word| (word.word_type, word.bytes().start));
    let similar_lines: Vec<&str> = (0..sample.groups.len())
        .map(|group| sample.representative(group))
        .filter(|line| get_line_start(line) == get_line_start(example))
        .map(|line| line.text)
        .collect();
    LogHeader::detect(&similar_lines).find_cells(example.text)
}

/// Computes predicate features from the first positive example and the lines similar to it.
pub(super) struct PredicateFeatureExtractor<'t, 'a> {
    table: &'t AlignmentTable<'a>,
    example: AlignedRow<'t, 'a>,
    header: Vec<Range<usize>>,
    /// The message slots in which all positive examples have the same word.
    keyword_slots: Vec<usize>,
    /// The row of each group that has most of the keywords, with its keyword count.
    similar_rows: Vec<(AlignedRow<'t, 'a>, usize)>,
    similar_groups: Vec<usize>,
}

impl<'t, 'a> PredicateFeatureExtractor<'t, 'a> {
    pub fn new(table: &'t AlignmentTable<'a>) -> Self {
        let example = table.row(0);
        let mut extractor = Self {
            table,
            example,
            header: find_header(&table.sample),
            keyword_slots: Vec::new(),
            similar_rows: Vec::new(),
            similar_groups: Vec::new(),
        };
        let is_keyword = |&slot: &usize| {
            table.template.slots[slot].key.is_some()
                && example.word(slot).is_some_and(|word| word.is_textual() && !extractor.is_in_header(word))
        };
        extractor.keyword_slots = (0..table.slot_count()).filter(is_keyword).collect();
        let rows = (0..table.group_count()).map(|group| table.row(group));
        let counted = rows
            .map(|row| (row, extractor.keyword_slots.iter().filter(|&&slot| extractor.has_key(&row, slot)).count()));
        let is_similar = |&(_, (_, count)): &(usize, (_, usize))| {
            count as f32 >= MIN_KEYWORD_FRACTION * (extractor.keyword_slots.len() as f32 - 1.0)
        };
        (extractor.similar_groups, extractor.similar_rows) = counted.enumerate().filter(is_similar).unzip();
        extractor
    }

    /// Returns a value in `0..=1` that grows with the fraction of message words that the examples do not all share.
    pub fn example_diversity(&self) -> f32 {
        let examples = self.table.rows(self.table.positives.clone());
        let header_word_count =
            self.example.words.iter().filter(|word| word.is_textual() && self.is_in_header(word)).count();
        let word_count: usize =
            examples.iter().map(|row| row.words.iter().filter(|word| word.is_textual()).count()).sum();
        let mean_word_count =
            (fraction(word_count, examples.len()) - header_word_count as f32).max(self.keyword_slots.len() as f32);
        // Examples with almost no words share only their structure.
        let shared = if examples.len() > 1 { self.keyword_slots.len() as f32 / (mean_word_count + 0.5) } else { 1.0 };
        ((0.75 - shared) * 2.5).clamp(0.0, 1.0)
    }

    /// Returns whether `predicate` tests the first two words of headerless lines and is not fitted to the examples.
    pub fn constrains_line_start(&self, predicate: &LinePredicate<'_>) -> bool {
        self.header.is_empty()
            && match predicate {
                LinePredicate::Word(
                    slot @ ..2,
                    WordTest::Present | WordTest::Key(_) | WordTest::Case(LetterCase::Upper),
                ) => self.example.word_index(*slot) == Some(*slot),
                _ => matches!(predicate, LinePredicate::Gap(..2, GapTest::Empty) | LinePredicate::Indented(false)),
            }
    }

    pub fn is_keyword(&self, predicate: &LinePredicate<'_>) -> bool {
        matches!(predicate, LinePredicate::Word(slot, WordTest::Key(_)) if self.keyword_slots.contains(slot))
    }

    /// Returns the class of the punctuation whose presence `predicate` tests.
    pub fn classify_symbol(&self, predicate: &LinePredicate<'_>) -> Option<SymbolClass> {
        let LinePredicate::Word(slot, WordTest::Present) = predicate else { return None };
        let word = self.example.word(*slot).filter(|word| word.word_type == WordType::Punctuation)?;
        Some(SymbolClass::from_char(self.example.word_text(word).chars().next()))
    }

    /// Returns the nonzero features of `predicate`, which the groups in `matches` satisfy. The first is its type.
    pub fn extract_features(
        &self,
        predicate: &LinePredicate<'_>,
        matches: &FixedBitSet,
        synthesized: &[SynthesizedRegex],
    ) -> PredicateFeatures {
        let mut features = match predicate {
            LinePredicate::Word(slot, test) => self.extract_word_features(*slot, test),
            LinePredicate::Gap(gap, test) => self.extract_gap_features(*gap, *test),
            LinePredicate::Indented(true) => vec![(PredicateFeature::Indented, 1.0)],
            LinePredicate::Indented(false) => vec![(PredicateFeature::Unindented, 1.0)],
            LinePredicate::TrailingWhitespace => vec![(PredicateFeature::TrailingWhitespace, 1.0)],
            LinePredicate::Indentation(_) => vec![(PredicateFeature::IndentationDepth, 1.0)],
            LinePredicate::Contains(substring) => vec![
                (PredicateFeature::Substring, 1.0),
                (PredicateFeature::SubstringLength, log_count(substring.len())),
            ],
            LinePredicate::Excludes(substring) => vec![
                (PredicateFeature::Exclusion, 1.0),
                (PredicateFeature::ExclusionHasLetters, substring.contains(char::is_alphabetic).into()),
                (
                    PredicateFeature::ExclusionNegativeCount,
                    log_count(self.table.negatives.clone().filter(|&group| !matches[group]).count()),
                ),
                (PredicateFeature::ExclusionSimilarCount, self.log_similar_failures(matches)),
                (PredicateFeature::ExclusionIsVerb, lexicon::is_keyword(substring).into()),
                (
                    PredicateFeature::ExclusionValueCount,
                    self.count_substring_alternatives(substring).map_or(0.0, log_count),
                ),
                (PredicateFeature::ExclusionInsideWord, self.is_part_of_word(substring).into()),
            ],
            LinePredicate::Synthesized(index) => vec![
                (PredicateFeature::Synthesized, 1.0),
                (PredicateFeature::SynthesizedStrict, synthesized[*index].generality.is_lt().into()),
                (PredicateFeature::SynthesizedLoose, synthesized[*index].generality.is_gt().into()),
                (PredicateFeature::SynthesizedEnumeration, synthesized[*index].is_enumeration.into()),
                (PredicateFeature::SynthesizedInverseWordCount, 1.0 / self.example.words.len().max(1) as f32),
                (
                    PredicateFeature::SynthesizedNoLowercase,
                    self.example.words.iter().all(|word| word.case != LetterCase::Lower || !word.is_textual()).into(),
                ),
                (PredicateFeature::SynthesizedWithLookahead, synthesized[*index].negative_lookahead.is_some().into()),
                (PredicateFeature::SynthesizedWithNegatives, (!self.table.negatives.is_empty()).into()),
            ],
        };
        if self.table.negatives.clone().any(|group| !matches[group]) {
            features.extend(match features.first().map(|first| first.0) {
                Some(PredicateFeature::FirstCharClass | PredicateFeature::WordType | PredicateFeature::Uppercase) => {
                    vec![(PredicateFeature::TypeRejectsNegative, 1.0)]
                }
                Some(PredicateFeature::Specialized) => {
                    vec![(PredicateFeature::SpecializedSimilarCount, self.log_similar_failures(matches))]
                }
                Some(PredicateFeature::Exclusion | PredicateFeature::Synthesized) | None => Vec::new(),
                Some(_) => vec![(PredicateFeature::RejectsNegative, 1.0)],
            });
        }
        if !features.is_empty() {
            features.push((PredicateFeature::Rarity, fraction(matches.len(), matches.count_ones(..)).ln()));
        }
        features.retain(|&(_, value)| value != 0.0);
        features
    }

    fn extract_word_features(&self, slot: usize, test: &WordTest<'_>) -> PredicateFeatures {
        let (Some(word), Some(index)) = (self.example.word(slot), self.example.word_index(slot)) else {
            return Vec::new();
        };
        let (text, is_keyed) = (self.example.word_text(word), self.table.template.slots[slot].key.is_some());
        let is_message_start = index == 0 || self.is_in_header(&self.example.words[index - 1]);
        let indicator = |feature| vec![(feature, 1.0)];
        match test {
            WordTest::Text(_) => {
                let values = self.find_alternatives(slot, true);
                let line_count = self.table.sample.lines.len();
                vec![
                    (
                        if self.is_in_header(word) { PredicateFeature::HeaderNumber } else { PredicateFeature::Number },
                        1.0,
                    ),
                    (
                        PredicateFeature::StatusCode,
                        (text.len() == 3 && values.len() <= 12 && line_count >= 4 * values.len()).into(),
                    ),
                    (PredicateFeature::ValueCount, log_count(values.len())),
                    (PredicateFeature::CalendarName, lexicon::is_month_or_weekday(text).into()),
                ]
            }
            WordTest::Key(_) if self.is_in_header(word) && text.contains(char::is_alphabetic) => vec![
                (if word.is_textual() { PredicateFeature::HeaderWord } else { PredicateFeature::HeaderStem }, 1.0),
                (PredicateFeature::HeaderLogLevel, lexicon::is_severity(text).into()),
                (
                    PredicateFeature::HeaderSource,
                    self.header.last().is_some_and(|cell| cell.start <= word.bytes().start).into(),
                ),
                (PredicateFeature::HeaderVerb, (lexicon::is_keyword(text) && word.case == LetterCase::Upper).into()),
                (PredicateFeature::HeaderAlternativeCount, log_count(self.find_alternatives(slot, false).len())),
            ],
            WordTest::NumericAffix(end, affix) => vec![
                (PredicateFeature::NumericAffix, 1.0),
                (PredicateFeature::NumericPrefix, (*end == StringEnd::Start).into()),
                (
                    PredicateFeature::DelimitedNumericAffix,
                    end.iter_inward(affix.chars()).last().is_some_and(|c| !c.is_alphanumeric()).into(),
                ),
                (PredicateFeature::StatusCodePrefix, (text.len() == 3 && *end == StringEnd::Start).into()),
                (PredicateFeature::NumericAffixInLog, (!self.header.is_empty()).into()),
            ],
            WordTest::Specialized(expr) => vec![
                (PredicateFeature::Specialized, 1.0),
                (PredicateFeature::SpecializedLength, log_count(estimate_rendered_length(expr))),
                (
                    PredicateFeature::SpecializedSmallNumber,
                    (text.len() <= 3 && text.bytes().all(|byte| byte.is_ascii_digit())).into(),
                ),
                (PredicateFeature::SpecializedInHeader, self.is_in_header(word).into()),
            ],
            WordTest::NotEqual(_) => {
                vec![
                    (PredicateFeature::NonDominantValue, 1.0),
                    (PredicateFeature::ValueCount, log_count(self.find_alternatives(slot, true).len())),
                ]
            }
            WordTest::OneOf(texts) => vec![
                (PredicateFeature::OneOf, 1.0),
                (PredicateFeature::OneOfSupport, fraction(self.table.positives.len(), texts.len()).ln()),
                (PredicateFeature::OneOfVerbs, fraction_where(texts, |text| lexicon::is_keyword(text))),
            ],
            WordTest::Affix(end, affix) => vec![
                (end.select((PredicateFeature::Prefix, PredicateFeature::Suffix)), 1.0),
                (PredicateFeature::SubstringLength, log_count(affix.chars().filter(|c| c.is_alphabetic()).count())),
                (
                    PredicateFeature::PunctuatedAffix,
                    end.iter_inward(affix.chars()).last().is_some_and(|c| !c.is_alphanumeric()).into(),
                ),
                (PredicateFeature::FirstWordPrefix, (is_message_start && *end == StringEnd::Start).into()),
                (PredicateFeature::HeaderAffix, self.is_in_header(word).into()),
            ],
            _ if self.is_in_header(word) => indicator(PredicateFeature::HeaderStructure),
            WordTest::Key(_) if word.is_textual() => self.extract_keyword_features(slot, index, is_message_start),
            WordTest::Key(_) if text.contains(char::is_alphabetic) => {
                let alternatives = self.find_alternatives(slot, false);
                vec![
                    (PredicateFeature::Stem, 1.0),
                    (PredicateFeature::StemAlternativeCount, log_count(alternatives.len())),
                    (PredicateFeature::StemInverseKeywordCount, 1.0 / (1 + self.keyword_slots.len()) as f32),
                ]
            }
            WordTest::Key(_) => indicator(PredicateFeature::NumberFormat),
            WordTest::Present if word.word_type == WordType::Punctuation => vec![
                (PredicateFeature::Punctuation, 1.0),
                (PredicateFeature::FirstPunctuation, is_message_start.into()),
                (PredicateFeature::LastPunctuation, (index + 1 == self.example.words.len()).into()),
                (PredicateFeature::BracketOrComma, text.starts_with(['(', ')', '"', '\'', ',']).into()),
                (PredicateFeature::Assignment, text.starts_with(['=', ':']).into()),
                (PredicateFeature::InverseSlotCount, 1.0 / self.table.slot_count() as f32),
            ],
            WordTest::Present => indicator(if word.word_type == WordType::Data {
                PredicateFeature::DataSlotPresent
            } else {
                PredicateFeature::WordSlotPresent
            }),
            WordTest::Case(_) if is_keyed => indicator(PredicateFeature::KeywordCase),
            WordTest::IsData(false) if is_keyed => indicator(PredicateFeature::KeywordNotData),
            WordTest::IsData(true) => {
                let alternatives = self.find_alternatives(slot, false);
                let verb_fraction = fraction_where(&alternatives, |(word, text)| {
                    word.word_type == WordType::Alphabetic && lexicon::is_keyword(text)
                });
                vec![
                    (PredicateFeature::DataType, 1.0),
                    (PredicateFeature::DataVerbAlternatives, verb_fraction),
                    (PredicateFeature::FirstWordType, is_message_start.into()),
                ]
            }
            WordTest::Case(LetterCase::Upper) => vec![
                (PredicateFeature::Uppercase, 1.0),
                (PredicateFeature::FirstWordUppercase, is_message_start.into()),
            ],
            WordTest::FirstCharClass(_) => vec![
                (PredicateFeature::FirstCharClass, 1.0),
                (PredicateFeature::FirstWordType, is_message_start.into()),
            ],
            WordTest::Case(_) | WordTest::IsData(_) | WordTest::Type(_) => indicator(PredicateFeature::WordType),
        }
    }

    /// Returns the features that distinguish a keyword from a variable. A variable has many values, or values that look
    /// like data. A keyword has few values, and they are verbs or states.
    fn extract_keyword_features(&self, slot: usize, index: usize, is_message_start: bool) -> PredicateFeatures {
        let words = self.example.words;
        let text = |index: usize| words.get(index).map_or("", |word| self.example.word_text(word));
        let previous = if matches!(text(index.wrapping_sub(1)), "\"" | "'" | "[" | "(") {
            index.wrapping_sub(2)
        } else {
            index.wrapping_sub(1)
        };
        let is_assigned = text(previous) == "="
            || (text(previous) == ":" && !is_message_start && !self.is_in_header(&words[previous]));
        let alternatives = self.find_alternatives(slot, false);
        let (substitution_count, purity) = self.measure_substitutions(slot);
        let is_constant = |word: &Word| word.case == LetterCase::Upper && word.bytes().len() > 2;
        vec![
            (PredicateFeature::Keyword, 1.0),
            (PredicateFeature::InverseKeywordCount, 1.0 / self.keyword_slots.len().max(1) as f32),
            (PredicateFeature::FirstKeyword, is_message_start.into()),
            (PredicateFeature::LastKeyword, (index + 1 == words.len()).into()),
            (PredicateFeature::StatementKeyword, lexicon::is_statement_keyword(text(index)).into()),
            (PredicateFeature::ModifierKeyword, lexicon::is_modifier(text(index)).into()),
            (PredicateFeature::ShortKeyword, (text(index).len() <= 3).into()),
            (PredicateFeature::VerbKeyword, lexicon::is_keyword(text(index)).into()),
            (PredicateFeature::UppercaseKeyword, is_constant(&words[index]).into()),
            (PredicateFeature::DottedKeyword, text(index).contains(['.', '/']).into()),
            (PredicateFeature::KeywordIsKey, matches!(text(index + 1), "=" | ":" | "(").into()),
            (PredicateFeature::KeywordIsValue, is_assigned.into()),
            (
                PredicateFeature::KeywordAfterNoun,
                (lexicon::precedes_name(text(previous))
                    || (is_assigned && lexicon::precedes_name(text(previous.wrapping_sub(1)))))
                .into(),
            ),
            (PredicateFeature::KeywordAfterPreposition, lexicon::is_preposition(text(previous)).into()),
            (PredicateFeature::EnclosedKeyword, self.is_enclosed(index).into()),
            (
                PredicateFeature::MixedCaseKeyword,
                self.table
                    .rows(self.table.positives.clone())
                    .iter()
                    .any(|row| row.value(slot) != Some(text(index)))
                    .into(),
            ),
            (PredicateFeature::KeywordInLog, (!self.header.is_empty()).into()),
            (PredicateFeature::NoAlternatives, alternatives.is_empty().into()),
            (PredicateFeature::AlternativeCount, log_count(alternatives.len())),
            (PredicateFeature::SubstitutionCount, log_count(substitution_count)),
            (PredicateFeature::SubstitutionPurity, purity),
            (
                PredicateFeature::DataAlternatives,
                fraction_where(&alternatives, |(word, _)| word.word_type == WordType::Data),
            ),
            (PredicateFeature::VerbAlternatives, fraction_where(&alternatives, |(_, text)| lexicon::is_keyword(text))),
            (PredicateFeature::UppercaseAlternatives, fraction_where(&alternatives, |(word, _)| is_constant(word))),
        ]
    }

    fn extract_gap_features(&self, gap: usize, test: GapTest) -> PredicateFeatures {
        let before = gap.checked_sub(1).and_then(|slot| self.example.word(slot));
        let after = (gap < self.table.slot_count()).then(|| self.example.word(gap)).flatten();
        if after.is_some_and(|word| self.is_in_header(word)) {
            return vec![(PredicateFeature::HeaderStructure, 1.0)];
        }
        let is_message_start = before.is_none_or(|word| self.is_in_header(word));
        let feature = match test {
            GapTest::Empty => PredicateFeature::EmptyGap,
            GapTest::MaxSpaces(_) => PredicateFeature::BoundedSpaces,
            GapTest::NonEmpty => return vec![(PredicateFeature::NonEmptyGap, 1.0)],
            GapTest::AllowedPunctuation(_) => {
                return vec![
                    (PredicateFeature::RestrictedPunctuation, 1.0),
                    (PredicateFeature::FirstGapPunctuation, is_message_start.into()),
                ];
            }
            GapTest::LeadingSpace(_) => {
                return vec![(PredicateFeature::Spacing, 1.0), (PredicateFeature::FirstWordSpacing, (gap == 1).into())];
            }
        };
        let predicate = LinePredicate::Gap(gap, test);
        let insertions = self.similar_rows.iter().filter(|(row, _)| !predicate.matches_row(row));
        let insertions: Vec<(&AlignedRow<'_, '_>, &[Word])> =
            insertions.filter_map(|(row, _)| Some((row, row.gap_words(gap)?))).take(64).collect();
        let first_keys: FxHashSet<u64> = insertions
            .iter()
            .filter_map(|(_, words)| Some(words.iter().find(|word| word.is_textual())?.hash))
            .collect();
        let fraction_with = |test: &dyn Fn(&Word, &str) -> bool| {
            fraction_where(&insertions, |(row, words)| words.iter().any(|word| test(word, row.word_text(word))))
        };
        let keyword_count = [gap.wrapping_sub(1), gap].iter().filter(|slot| self.keyword_slots.contains(slot)).count();
        vec![
            (feature, 1.0),
            (PredicateFeature::FirstGap, is_message_start.into()),
            (PredicateFeature::LastGap, after.is_none().into()),
            (PredicateFeature::GapKeywordCount, keyword_count as f32),
            (
                PredicateFeature::EnclosedGap,
                after.and_then(|_| self.example.word_index(gap)).is_some_and(|index| self.is_enclosed(index)).into(),
            ),
            (PredicateFeature::InsertedKeys, fraction_with(&|_, text| text == "=")),
            (PredicateFeature::InsertedWords, fraction_with(&|word, _| word.word_type == WordType::Alphabetic)),
            (PredicateFeature::InsertionVariety, log_count(first_keys.len())),
        ]
    }

    /// Returns the other words that similar lines have in `slot`. Different numbers are distinct only if `by_text`.
    fn find_alternatives(&self, slot: usize, by_text: bool) -> Vec<(&'t Word, &'a str)> {
        let own_keyword_count = usize::from(self.keyword_slots.contains(&slot));
        let similar_rows = self.similar_rows.iter().filter(|(row, count)| {
            (by_text || !self.has_key(row, slot))
                && *count as f32 >= MIN_KEYWORD_FRACTION * (self.keyword_slots.len() - own_keyword_count) as f32
        });
        let words = similar_rows.filter_map(|(row, _)| Some((row.word(slot)?, row.value(slot)?)));
        let mut seen = FxHashSet::default();
        words.filter(|(word, text)| seen.insert((word.hash, by_text.then_some(*text)))).take(MAX_ALTERNATIVES).collect()
    }

    /// Returns the number of distinct other words that similar lines have directly between the neighbors of `slot`,
    /// and the fraction of those lines that differ in no other keyword.
    fn measure_substitutions(&self, slot: usize) -> (usize, f32) {
        let is_substitution = |row: &AlignedRow<'_, '_>| {
            let neighbors =
                [slot.wrapping_sub(1), slot + 1].into_iter().filter(|slot| self.keyword_slots.contains(slot));
            [slot, slot + 1].iter().all(|&gap| {
                row.gap_words(gap).is_some_and(|words| words.len() <= self.example.gap_words(gap).map_or(0, <[_]>::len))
            }) && neighbors.into_iter().all(|slot| self.has_key(row, slot))
        };
        let alternatives: Vec<_> = self
            .similar_rows
            .iter()
            .filter(|(row, _)| !self.has_key(row, slot) && is_substitution(row))
            .take(4 * MAX_ALTERNATIVES)
            .collect();
        let keys: FxHashSet<_> = alternatives.iter().map(|(row, _)| row.word(slot).map(|word| word.hash)).collect();
        (
            keys.len().min(MAX_ALTERNATIVES),
            fraction_where(&alternatives, |(_, count)| count + 1 >= self.keyword_slots.len()),
        )
    }

    /// Returns `ln(1 + n)`, where `n` is the number of similar lines that are not in `matches`.
    fn log_similar_failures(&self, matches: &FixedBitSet) -> f32 {
        log_count(
            self.similar_groups
                .iter()
                .filter(|&&group| !matches[group])
                .map(|&group| self.table.sample.groups[group].count)
                .sum(),
        )
    }

    /// Counts the distinct values of the first slot in which a negative example contains `substring`.
    fn count_substring_alternatives(&self, substring: &str) -> Option<usize> {
        let negatives = self.table.rows(self.table.negatives.clone());
        let has_substring =
            |&slot: &usize| negatives.iter().any(|row| row.value(slot).is_some_and(|text| text.contains(substring)));
        (0..self.table.slot_count()).find(has_substring).map(|slot| self.find_alternatives(slot, true).len())
    }

    /// Returns whether the negative examples contain `substring` only inside longer words.
    fn is_part_of_word(&self, substring: &str) -> bool {
        let negatives = self.table.rows(self.table.negatives.clone());
        let mut words = negatives.iter().flat_map(|row| row.words.iter().map(|word| row.word_text(word)));
        words.clone().any(|word| word.contains(substring)) && words.all(|word| word != substring)
    }

    fn has_key(&self, row: &AlignedRow<'_, '_>, slot: usize) -> bool {
        row.word(slot).map(|word| word.hash) == self.example.word(slot).map(|word| word.hash)
    }

    fn is_in_header(&self, word: &Word) -> bool {
        self.header.last().is_some_and(|cell| word.bytes().start < cell.end)
    }

    /// Returns whether the first example's word at `index` is in a short bracketed or quoted sequence.
    fn is_enclosed(&self, index: usize) -> bool {
        /// A longer quoted sequence is a message, not a value.
        const MAX_ENCLOSED_WORDS: usize = 4;
        let texts = |words: &'t [Word]| words.iter().map(|word| self.example.word_text(word));
        let is_delimiter = |text: &&str| matches!(*text, "(" | "[" | ")" | "]" | "\"" | "'");
        let (before, after) = self.example.words.split_at(index);
        let opener = texts(before).rev().take(MAX_ENCLOSED_WORDS).enumerate().find(|(_, text)| is_delimiter(text));
        let closer = texts(after).take(MAX_ENCLOSED_WORDS + 1).enumerate().find(|(_, text)| is_delimiter(text));
        opener.zip(closer).is_some_and(|((left, opener), (right, closer))| {
            let is_open = texts(before).filter(|text| *text == opener).count() % 2 == 1;
            left + right <= MAX_ENCLOSED_WORDS
                && (matches!((opener, closer), ("(", ")") | ("[", "]")) || (opener == closer && is_open))
        })
    }

    /// Counts the positive examples that differ in more than their numbers.
    pub fn count_distinct_examples(&self) -> usize {
        let keys = |row: &AlignedRow<'_, '_>| {
            row.words.iter().filter(|word| word.is_textual()).map(|word| word.hash).collect::<Vec<_>>()
        };
        self.table.rows(self.table.positives.clone()).iter().map(keys).collect::<FxHashSet<_>>().len()
    }
}
