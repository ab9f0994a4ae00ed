//! String utilities for edit inference: token boundaries, common affixes, shape hashes and bracket balance.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;

use crate::text::lexer::tokenize;
use crate::text::shape::{Granularity, ShapeHasher};

/// The characters that stand for the line breaks and blocks of a record that is folded into one line. They are Unicode
/// noncharacters, which are reserved for such internal use.
pub(crate) const RECORD_MARKERS: RangeInclusive<char> = '\u{fdd0}'..='\u{fdd6}';

pub(crate) fn is_record_marker(c: char) -> bool {
    RECORD_MARKERS.contains(&c)
}

pub(crate) fn find_token_ranges(text: &str) -> Vec<Range<usize>> {
    let next = |offset: &mut usize, length: usize| Some(std::mem::replace(offset, *offset + length)..*offset);
    tokenize(text).map(|token| token.text().len()).scan(0, next).collect()
}

/// Returns, for each byte offset in `0..=text.len()`, whether a token starts or ends there.
pub(crate) fn find_token_boundaries(text: &str) -> Vec<bool> {
    let mut boundaries = vec![false; text.len() + 1];
    boundaries[0] = true;
    find_token_ranges(text).into_iter().for_each(|token| boundaries[token.end] = true);
    boundaries
}

/// Returns the byte lengths of the common prefix and the common suffix of `a` and `b`. They do not overlap.
pub(crate) fn measure_common_affixes(a: &str, b: &str) -> (usize, usize) {
    let length = |pair: (char, char)| (pair.0 == pair.1).then_some(pair.0.len_utf8());
    let prefix_bytes = a.chars().zip(b.chars()).map_while(length).sum();
    (prefix_bytes, a[prefix_bytes..].chars().rev().zip(b[prefix_bytes..].chars().rev()).map_while(length).sum())
}

pub(crate) fn has_alphanumeric(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

pub(crate) fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

pub(crate) fn has_letter(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

/// The shape of a text at two granularities. A hyphen or an apostrophe after a letter is part of the word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ShapeHash {
    /// Covers the punctuation and the order of the letter runs and digit runs.
    pub coarse: u64,
    /// Also covers letter case and the number of digits.
    pub fine: u64,
}

impl ShapeHash {
    pub fn from_text(text: &str) -> Self {
        let [mut coarse, mut fine] = [Granularity::Runs, Granularity::DigitCounts].map(ShapeHasher::new);
        let mut is_in_word = false;
        for c in text.chars() {
            if !(is_in_word && matches!(c, '-' | '\'')) {
                is_in_word = c.is_alphabetic();
                coarse.push(c);
                fine.push(c);
            }
        }
        Self { coarse: coarse.finish(), fine: fine.finish() }
    }
}

/// Whether all brackets, double quotes and backticks in `text` are paired.
pub(crate) fn is_balanced(text: &str) -> bool {
    let is_pair_balanced = |(open, close): (char, char)| {
        let step = |depth: u32, c: char| (depth + u32::from(c == open)).checked_sub(u32::from(c == close));
        text.chars().try_fold(0, step) == Some(0)
    };
    [('(', ')'), ('[', ']'), ('{', '}')].into_iter().all(is_pair_balanced)
        && ['"', '`'].into_iter().all(|quote| text.matches(quote).count().is_multiple_of(2))
}

/// Whether `old_text` and `new_text` have a word in common, ignoring case.
pub(crate) fn shares_word(old_text: &str, new_text: &str) -> bool {
    !collect_words(old_text).is_disjoint(&collect_words(new_text))
}

/// Returns the alphanumeric runs of `text` in lowercase.
pub(crate) fn collect_words(text: &str) -> FxHashSet<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
