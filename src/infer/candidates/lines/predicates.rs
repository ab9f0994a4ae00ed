//! Line predicates: the properties that all positive examples share, each testable on any aligned line.

use rustc_hash::FxHashMap;

use crate::infer::align::table::{AlignedRow, AlignmentTable};
use crate::infer::input::InferenceInput;
use crate::infer::synthesize;
use crate::infer::synthesize::SynthesisOptions;
use crate::regex::expr::Expr;
use crate::regex::matcher::interpreter::is_full_match;
use crate::text::direction::StringEnd;
use crate::text::lexer::get_class_byte;
use crate::text::lexer::{LetterCase, Word, WordType};
use crate::text::sample::sort_distinct;
use crate::text::substrings;

/// The maximum number of slots for which a regex is synthesized to reject negative examples.
const MAX_SPECIALIZED_SLOTS: usize = 8;
/// The maximum number of negative values per slot for which a separate regex is synthesized.
const MAX_SINGLE_NEGATIVES: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum LinePredicate<'a> {
    /// A test of the word in the slot with this index.
    Word(usize, WordTest<'a>),
    /// A test of the words before the slot with this index, or after the last slot.
    Gap(usize, GapTest),
    Indented(bool),
    TrailingWhitespace,
    Indentation(&'a str),
    /// The line contains this part of a word, at any position.
    Contains(&'a str),
    /// The line does not contain this substring of a negative example.
    Excludes(&'a str),
    /// The synthesized regex with this index matches the line.
    Synthesized(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum WordTest<'a> {
    Present,
    /// The word has this hash, which ignores its numbers, and this letter case if the examples agree on one.
    Key((u64, Option<LetterCase>)),
    /// The data word equals this text.
    Text(&'a str),
    /// The word is one of the examples' words.
    OneOf(Vec<&'a str>),
    Case(LetterCase),
    IsData(bool),
    Type(WordType),
    /// The word's first character has this class.
    FirstCharClass(u8),
    Affix(StringEnd, &'a str),
    /// The data word has this prefix or suffix.
    NumericAffix(StringEnd, &'a str),
    /// The word differs from this text, the slot's dominant value.
    NotEqual(&'a str),
    /// The word matches this regex, which rejects a negative example's word.
    Specialized(Expr),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum GapTest {
    /// The gap has no words.
    Empty,
    /// The gap has at least one word.
    NonEmpty,
    /// The gap has at most this many spaces, so that `a(b)` counts as one word and `a b` does not.
    MaxSpaces(usize),
    /// The gap has only the punctuation in this bit set of ASCII characters.
    AllowedPunctuation(u128),
    /// Whether a space follows the preceding slot.
    LeadingSpace(bool),
}

impl LinePredicate<'_> {
    /// Returns whether `row` satisfies the predicate. Always true for `Synthesized`, whose regex is run separately on
    /// all lines at once.
    pub fn matches_row(&self, row: &AlignedRow<'_, '_>) -> bool {
        match self {
            Self::Word(slot, test) => row.word(*slot).is_some_and(|word| test.matches_word(word, row)),
            Self::Gap(gap, GapTest::LeadingSpace(is_spaced)) => {
                let next = row.word_index(gap - 1).and_then(|index| row.words.get(index + 1));
                next.is_some_and(|word| word.follows_space == *is_spaced)
            }
            Self::Gap(gap, test) => row.gap_words(*gap).is_some_and(|words| match *test {
                GapTest::NonEmpty => !words.is_empty(),
                GapTest::MaxSpaces(max_spaces) => count_spaces(*gap, words, row) <= max_spaces,
                GapTest::AllowedPunctuation(allowed) => collect_punctuation(words, row) & !allowed == 0,
                _ => words.is_empty(),
            }),
            Self::Indented(is_indented) => row.indentation().is_empty() != *is_indented,
            Self::TrailingWhitespace => row.text.ends_with([' ', '\t']),
            Self::Indentation(text) => row.indentation() == *text,
            Self::Contains(substring) => row.text.contains(substring),
            Self::Excludes(substring) => !row.text.contains(substring),
            Self::Synthesized(_) => true,
        }
    }
}

impl WordTest<'_> {
    fn matches_word(&self, word: &Word, row: &AlignedRow<'_, '_>) -> bool {
        match self {
            Self::Present => true,
            Self::Key((key, case)) => word.hash == *key && case.is_none_or(|case| word.case == case),
            Self::Case(case) => word.case == *case,
            Self::IsData(is_data) => (word.word_type == WordType::Data) == *is_data,
            Self::Type(word_type) => word.word_type == *word_type,
            _ => self.matches_text(row.word_text(word)),
        }
    }

    /// Returns whether a word with `text` satisfies the test. Always true for tests that need more than the text.
    pub fn matches_text(&self, text: &str) -> bool {
        match self {
            Self::Text(expected) => text == *expected,
            Self::OneOf(texts) => texts.contains(&text),
            Self::FirstCharClass(class) => text.starts_with(|c| get_class_byte(c) == *class),
            Self::Affix(StringEnd::Start, affix) | Self::NumericAffix(StringEnd::Start, affix) => {
                text.starts_with(affix)
            }
            Self::Affix(StringEnd::End, affix) | Self::NumericAffix(StringEnd::End, affix) => text.ends_with(affix),
            Self::NotEqual(other) => text != *other,
            Self::Specialized(expr) => is_full_match(expr, text),
            _ => true,
        }
    }
}

/// Returns the common prefixes and suffixes of distinct data `values`. Times of day are skipped, because they share
/// digits merely by being close.
pub(super) fn find_numeric_affixes<'a>(values: &[&'a str]) -> Vec<(StringEnd, &'a str)> {
    let ends =
        [StringEnd::Start, StringEnd::End].into_iter().filter(|_| values.len() > 1 && !is_time_of_day(values[0]));
    ends.flat_map(|end| substrings::find_numeric_affixes(values, end).into_iter().map(move |affix| (end, affix)))
        .collect()
}

fn is_time_of_day(word: &str) -> bool {
    word.matches(':').count() >= 2
}

/// Counts the spaces in `gap`, which contains `words`, including the space before the next slot.
fn count_spaces(gap: usize, words: &[Word], row: &AlignedRow<'_, '_>) -> usize {
    let next = (gap < row.slot_count()).then(|| row.word(gap)).flatten();
    words.iter().chain(next).filter(|word| word.follows_space).count()
}

fn collect_punctuation(words: &[Word], row: &AlignedRow<'_, '_>) -> u128 {
    let punctuation = words.iter().filter(|word| word.word_type == WordType::Punctuation);
    punctuation.fold(0, |bits, word| bits | 1 << row.text.as_bytes()[word.bytes().start].min(127))
}

/// Returns the predicates that all positive examples satisfy.
pub(super) fn find_shared_predicates<'a>(
    table: &AlignmentTable<'a>,
    input: &InferenceInput<'_, 'a>,
) -> Vec<LinePredicate<'a>> {
    let (positives, negatives) = (table.rows(table.positives.clone()), table.rows(table.negatives.clone()));
    let first = &positives[0];
    let mut predicates =
        vec![LinePredicate::Indented(!first.indentation().is_empty()), LinePredicate::TrailingWhitespace];
    predicates.extend(Some(first.indentation()).filter(|text| !text.is_empty()).map(LinePredicate::Indentation));
    for slot in 0..=table.slot_count() {
        predicates.extend(build_gap_tests(slot, &positives).into_iter().map(|test| LinePredicate::Gap(slot, test)));
        if slot < table.slot_count() {
            let tests = build_word_tests(table, slot, &positives, !negatives.is_empty());
            predicates.extend(tests.into_iter().map(|test| LinePredicate::Word(slot, test)));
        }
    }
    let is_in_slot = |substring: &str| {
        let keyed = (0..table.slot_count()).filter(|&slot| table.template.slots[slot].key.is_some());
        keyed.filter_map(|slot| first.value(slot)).any(|text| text.contains(substring))
            || predicates.iter().any(|predicate| match predicate {
                LinePredicate::Word(_, WordTest::Affix(_, affix)) => affix.contains(substring),
                _ => false,
            })
    };
    let texts = |rows: &[AlignedRow<'_, 'a>]| rows.iter().map(|row| row.text).collect::<Vec<_>>();
    let shared_substrings: Vec<_> = substrings::find_common_substrings(&texts(&positives))
        .into_iter()
        .filter(|substring| !is_in_slot(substring))
        .take(4)
        .collect();
    predicates.extend(shared_substrings.into_iter().map(LinePredicate::Contains));
    predicates.extend(
        substrings::find_distinguishing_substrings(&texts(&negatives), &texts(&positives))
            .into_iter()
            .map(LinePredicate::Excludes),
    );
    predicates.extend(build_specialized_predicates(table, &positives, &negatives, input));
    predicates.retain(|predicate| positives.iter().all(|row| predicate.matches_row(row)));
    predicates
}

fn build_gap_tests(gap: usize, positives: &[AlignedRow<'_, '_>]) -> Vec<GapTest> {
    let gap_words = || positives.iter().filter_map(|row| Some((row.gap_words(gap)?, row)));
    let mut tests =
        vec![GapTest::MaxSpaces(gap_words().map(|(words, row)| count_spaces(gap, words, row)).max().unwrap_or(0))];
    if gap_words().all(|(words, _)| words.is_empty()) {
        tests.push(GapTest::Empty);
    } else {
        tests.retain(|test| matches!(test, GapTest::MaxSpaces(..=2)));
        tests.extend([
            GapTest::NonEmpty,
            GapTest::AllowedPunctuation(gap_words().fold(0, |all, (words, row)| all | collect_punctuation(words, row))),
        ]);
    }
    if gap > 0 {
        tests.extend([GapTest::LeadingSpace(true), GapTest::LeadingSpace(false)]);
    }
    tests
}

fn build_word_tests<'a>(
    table: &AlignmentTable<'a>,
    slot: usize,
    positives: &[AlignedRow<'_, 'a>],
    has_negatives: bool,
) -> Vec<WordTest<'a>> {
    let values = sort_distinct(positives.iter().filter_map(|row| row.value(slot)));
    let Some(word) = positives[0].word(slot) else { return Vec::new() };
    if word.word_type == WordType::Punctuation {
        return vec![WordTest::Present];
    }
    let has_same_case =
        word.is_textual() && positives.iter().all(|row| row.word(slot).is_some_and(|other| other.case == word.case));
    let key = WordTest::Key((word.hash, has_same_case.then_some(word.case)));
    let mut tests = vec![WordTest::Present, key, WordTest::IsData(word.word_type == WordType::Data)];
    let is_keyed = table.template.slots[slot].key.is_some();
    if word.is_textual() {
        tests.push(WordTest::Case(word.case));
    }
    if !is_keyed {
        tests.extend(values[0].chars().next().map(|c| WordTest::FirstCharClass(get_class_byte(c))));
        tests.extend(word.is_textual().then_some(WordTest::Type(word.word_type)));
        for end in [StringEnd::Start, StringEnd::End] {
            tests.extend(
                substrings::find_common_affixes(&values, end).into_iter().map(|affix| WordTest::Affix(end, affix)),
            );
        }
    }
    if table.template.slots[slot].word_type == Some(WordType::Data) {
        tests.extend(find_numeric_affixes(&values).into_iter().map(|(end, affix)| WordTest::NumericAffix(end, affix)));
    }
    // A single example gives no evidence of which of its numbers the user intends.
    if positives.len() > 1 || has_negatives {
        match values[..] {
            [only] if word.word_type == WordType::Data => tests.push(WordTest::Text(only)),
            // A list of times only says when the examples were written.
            [first, _, ..] if is_time_of_day(first) => {}
            [_, _, ..] if values.len() <= 4 && (values.len() < positives.len() || word.is_textual()) => {
                tests.push(WordTest::OneOf(values));
            }
            _ => {}
        }
        tests.extend(find_dominant_value(table, slot).map(WordTest::NotEqual));
    }
    tests
}

/// Returns the most frequent value of `slot`, if it occurs at least 4 times and in over a third of the sampled lines
/// that fill the slot with empty gaps on both sides.
fn find_dominant_value<'a>(table: &AlignmentTable<'a>, slot: usize) -> Option<&'a str> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    let lines = &table.sample.lines;
    let rows = crate::text::sample::sample_indexes(lines.len(), 64).map(|line| table.row_for_line(&lines[line]));
    let has_empty_gaps =
        |row: &AlignedRow<'_, '_>| [slot, slot + 1].iter().all(|&gap| row.gap_words(gap).is_some_and(<[_]>::is_empty));
    rows.filter(has_empty_gaps)
        .filter_map(|row| row.value(slot))
        .for_each(|value| *counts.entry(value).or_default() += 1);
    let total: usize = counts.values().sum();
    counts
        .into_iter()
        .max_by_key(|&(value, count)| (count, value))
        .filter(|&(_, count)| 3 * count > total && count >= 4)
        .map(|(value, _)| value)
}

/// For the last slots in which `negatives` have different words, synthesizes the most general regexes that reject them.
fn build_specialized_predicates<'a>(
    table: &AlignmentTable<'a>,
    positives: &[AlignedRow<'_, 'a>],
    negatives: &[AlignedRow<'_, 'a>],
    input: &InferenceInput<'_, 'a>,
) -> Vec<LinePredicate<'a>> {
    let options = SynthesisOptions { alpha: 1.0, ..input.to_synthesis_options() };
    let specialize = |slot: usize| {
        let values = sort_distinct(positives.iter().filter_map(|row| row.value(slot)));
        let negative_values =
            sort_distinct(negatives.iter().filter_map(|row| row.value(slot)).filter(|text| !values.contains(text)));
        let singletons =
            negative_values.chunks(1).take(if negative_values.len() > 1 { MAX_SINGLE_NEGATIVES } else { 0 });
        let groups = singletons.chain([&negative_values[..]]).filter(|group| !group.is_empty() && !values.is_empty());
        let synthesized = groups.map(|rejected| synthesize::synthesize_field(&values, rejected, options, input.budget));
        let tests = synthesized.filter(|field| !field.is_enumeration).map(|field| WordTest::Specialized(field.expr));
        tests.map(|test| LinePredicate::Word(slot, test)).collect::<Vec<_>>()
    };
    let slots = (0..table.slot_count())
        .rev()
        .filter(|&slot| table.template.slots[slot].word_type != Some(WordType::Punctuation));
    slots.map(specialize).filter(|predicates| !predicates.is_empty()).take(MAX_SPECIALIZED_SLOTS).flatten().collect()
}
