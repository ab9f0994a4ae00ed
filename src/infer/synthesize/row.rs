//! Splits a value into the atomic units of alignment: words, bracketed groups and pattern matches.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::column::ColumnValue;
use crate::text::lexer::{PatternId, PatternMatch, Token, TokenClass};

/// The class of a unit, independent of its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum UnitClass {
    Pattern(PatternId),
    /// A pair of brackets or quotes with its contents.
    Group,
    Number,
    /// Letters of one token class, or with `None` any other alphanumeric run.
    Word(Option<TokenClass>),
    Whitespace,
    Symbol,
}

#[derive(Debug, Clone)]
pub(super) struct AlignmentUnit {
    pub(super) tokens: Range<usize>,
    pub(super) class: UnitClass,
    /// Equal for units that can anchor an alignment: the same word or symbol, or two numbers, dates or groups.
    pub(super) key: u64,
}

impl AlignmentUnit {
    /// Returns the class and the key, with the key of a word replaced by 0.
    pub(super) fn to_signature(&self) -> (UnitClass, u64) {
        (self.class, if matches!(self.class, UnitClass::Word(_)) { 0 } else { self.key })
    }

    pub(super) fn is_alphanumeric(&self) -> bool {
        matches!(self.class, UnitClass::Number | UnitClass::Word(_))
    }

    /// Whether this is a lowercase or title-case word, as in a sentence.
    pub(super) fn is_plain_word(&self) -> bool {
        matches!(self.class, UnitClass::Word(Some(TokenClass::Lower | TokenClass::Title)))
    }
}

#[derive(Debug, Clone)]
pub(super) struct UnitRow<'a> {
    pub(super) value: ColumnValue<'a>,
    pub(super) units: Vec<AlignmentUnit>,
}

impl<'a> UnitRow<'a> {
    /// Returns the substring that the range `units` covers.
    pub(super) fn slice(&self, units: Range<usize>) -> ColumnValue<'a> {
        let offset = |index: usize| self.units.get(index).map_or(self.value.tokens.len(), |unit| unit.tokens.start);
        self.value.slice(offset(units.start)..offset(units.end))
    }

    pub(super) fn get_unit_text(&self, unit: usize) -> &'a str {
        self.slice(unit..unit + 1).text
    }

    /// Returns the indexes of the units with `key`.
    pub(super) fn find_key(&self, key: u64) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.units.len()).filter(move |&index| self.units[index].key == key)
    }

    /// Extends the range `units` by the adjacent whitespace unit on each side.
    pub(super) fn extend_over_whitespace(&self, units: Range<usize>) -> Range<usize> {
        let is_whitespace =
            |index: usize| usize::from(self.units.get(index).is_some_and(|unit| unit.class == UnitClass::Whitespace));
        units.start - is_whitespace(units.start.wrapping_sub(1))..units.end + is_whitespace(units.end)
    }
}

/// The rules that split the values of a column into units.
#[derive(Debug, Clone)]
pub(super) struct UnitSplitter {
    /// The patterns that occur in every value. A match in only some values is likely a coincidence.
    shared_patterns: Vec<PatternId>,
    /// Whether a number with a sign or a decimal point is one unit even if other values contain none.
    joins_numbers: bool,
    /// Whether a run of letters and digits is one unit.
    pub(super) joins_words: bool,
    /// Whether a pair of brackets and its contents are one unit.
    pub(super) joins_groups: bool,
}

impl UnitSplitter {
    pub(super) fn new(column: &[ColumnValue<'_>]) -> Self {
        let mut shared_patterns: Vec<PatternId> = list_pattern_ids(&column[0]).collect();
        shared_patterns.sort_unstable();
        shared_patterns.dedup();
        shared_patterns.retain(|&pattern_id| {
            let is_whole = |value: &ColumnValue<'_>| value.matches_pattern(pattern_id);
            column[1..].iter().all(|value| list_pattern_ids(value).any(|other| other == pattern_id))
                && !column.iter().all(is_whole)
        });
        Self { shared_patterns, joins_numbers: true, joins_words: true, joins_groups: true }
    }

    /// Returns a splitter that does not join numbers, if some but not all values of `column` contain a number match.
    pub(super) fn without_unshared_numbers(&self, column: &[ColumnValue<'_>]) -> Option<Self> {
        let has_unshared_numbers = !self.shared_patterns.contains(&PatternId::Number)
            && column.iter().flat_map(list_pattern_ids).any(|pattern_id| pattern_id == PatternId::Number);
        has_unshared_numbers.then(|| Self { joins_numbers: false, ..self.clone() })
    }

    pub(super) fn split_column<'a>(&self, column: &[ColumnValue<'a>]) -> Vec<UnitRow<'a>> {
        column.iter().map(|&value| self.split_value(value)).collect()
    }

    pub(super) fn split_value<'a>(&self, value: ColumnValue<'a>) -> UnitRow<'a> {
        let mut units = Vec::with_capacity(value.tokens.len());
        let mut start = 0;
        while start < value.tokens.len() {
            let (len, class, key) = self.read_unit(&value.tokens[start..]);
            units.push(AlignmentUnit { tokens: start..start + len, class, key });
            start += len;
        }
        UnitRow { value, units }
    }

    fn read_unit(&self, tokens: &[Token<'_>]) -> (usize, UnitClass, u64) {
        let with_class_key = |len, class| (len, class, FxBuildHasher.hash_one(class));
        let first = &tokens[0];
        if let Some(pattern_match) = self.find_leading_match(tokens) {
            return with_class_key(
                pattern_match.token_count,
                if pattern_match.pattern_id == PatternId::Number {
                    UnitClass::Number
                } else {
                    UnitClass::Pattern(pattern_match.pattern_id)
                },
            );
        }
        match (first.class, first.closer_distance) {
            (_, Some(len)) if self.joins_groups && len < tokens.len() => (len + 1, UnitClass::Group, !first.hash),
            (TokenClass::Symbol, _) if is_comparison(first.text()) => {
                let is_continuation =
                    |token: &&Token<'_>| token.closer_distance.is_none() && is_comparison(token.text());
                (
                    1 + tokens[1..].iter().take_while(is_continuation).count(),
                    UnitClass::Symbol,
                    FxBuildHasher.hash_one("="),
                )
            }
            (TokenClass::Symbol, _) => (1, UnitClass::Symbol, first.hash),
            (TokenClass::Space, _) => with_class_key(1, UnitClass::Whitespace),
            _ => {
                let joins = |&next: &usize| {
                    self.joins_words
                        && tokens[next].class.is_alphanumeric()
                        && self.find_leading_match(&tokens[next..]).is_none()
                };
                match 1 + (1..tokens.len()).take_while(joins).count() {
                    1 if first.class == TokenClass::Digits => with_class_key(1, UnitClass::Number),
                    1 => (1, UnitClass::Word(Some(first.class)), first.hash),
                    len => (len, UnitClass::Word(None), FxBuildHasher.hash_one(Token::join(&tokens[..len]))),
                }
            }
        }
    }

    fn find_leading_match(&self, tokens: &[Token<'_>]) -> Option<PatternMatch> {
        let is_number = |pattern_match: &PatternMatch| {
            pattern_match.pattern_id == PatternId::Number
                && !Token::join(&tokens[..pattern_match.token_count]).contains(',')
        };
        let is_kept = |pattern_match: &PatternMatch| {
            self.shared_patterns.contains(&pattern_match.pattern_id) || (self.joins_numbers && is_number(pattern_match))
        };
        tokens[0]
            .pattern_matches
            .iter()
            .copied()
            .find(|pattern_match| pattern_match.token_count <= tokens.len() && is_kept(pattern_match))
    }
}

/// Whether `text` consists of the characters of `=`, `<=`, `>=` and `!=`, which are interchangeable and share a key.
fn is_comparison(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'<' | b'=' | b'>' | b'!'))
}

fn list_pattern_ids(value: &ColumnValue<'_>) -> impl Iterator<Item = PatternId> {
    let tokens = value.tokens.iter().zip((1..=value.tokens.len()).rev());
    tokens.flat_map(|(token, remaining)| {
        token
            .pattern_matches
            .iter()
            .filter(move |pattern_match| pattern_match.token_count <= remaining)
            .map(|pattern_match| pattern_match.pattern_id)
    })
}
