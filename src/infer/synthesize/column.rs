//! A column: the substrings of the examples that one part of the regex must match.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use crate::patterns;
use crate::patterns::{Pattern, UserPattern};
use crate::text::lexer::{PatternId, PatternMatch, Token, TokenClass};

/// A tokenized substring of an example.
#[derive(Debug, Clone, Copy)]
pub(super) struct ColumnValue<'a> {
    pub(super) tokens: &'a [Token<'a>],
    pub(super) text: &'a str,
    /// The number of occurrences.
    pub(super) weight: usize,
}

impl<'a> ColumnValue<'a> {
    pub(super) fn new(tokens: &'a [Token<'a>], weight: usize) -> Self {
        Self { tokens, text: Token::join(tokens), weight }
    }

    /// Whether a match of `pattern_id` in the enclosing example covers exactly this value.
    pub(super) fn matches_pattern(&self, pattern_id: PatternId) -> bool {
        self.tokens[0].pattern_matches.contains(&PatternMatch { pattern_id, token_count: self.tokens.len() })
    }

    /// Whether this value is a number in the enclosing example, as `-7` is in `x=-7` but not in `x-7`.
    pub(super) fn is_number(&self) -> bool {
        matches!(self.tokens, [token] if token.class == TokenClass::Digits) || self.matches_pattern(PatternId::Number)
    }

    pub(super) fn slice(&self, tokens: Range<usize>) -> Self {
        Self::new(&self.tokens[tokens], self.weight)
    }
}

impl PartialEq for ColumnValue<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.text, self.weight) == (other.text, other.weight)
    }
}

impl Eq for ColumnValue<'_> {}

impl Hash for ColumnValue<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.text, self.weight).hash(state);
    }
}

/// One or more sorted, distinct, non-empty values.
pub(super) type ValueColumn<'a> = Vec<ColumnValue<'a>>;

/// Sorts `values` and merges those with equal text, summing their weights. Also returns the size of each merged group.
pub(super) fn build_column(mut values: Vec<ColumnValue<'_>>) -> (ValueColumn<'_>, Vec<usize>) {
    values.sort_unstable_by_key(|value| value.text);
    let counts = values.chunk_by(|a, b| a.text == b.text).map(<[_]>::len).collect();
    values.dedup_by(|duplicate, kept| {
        let is_same = duplicate.text == kept.text;
        kept.weight += if is_same { duplicate.weight } else { 0 };
        is_same
    });
    (values, counts)
}

/// Returns the most specific pattern that all values match. An open-ended pattern must not match only part of a word.
pub(super) fn recognize_pattern<'a>(
    column: &[ColumnValue<'_>],
    user_patterns: &'a [UserPattern],
) -> Option<Pattern<'a>> {
    let is_whole = |value: &ColumnValue<'_>| {
        let is_inside = |pattern_match: &PatternMatch| {
            pattern_match.pattern_id != PatternId::Number && pattern_match.token_count <= value.tokens.len()
        };
        value.tokens[0].pattern_matches.first().is_some_and(is_inside)
    };
    let is_word = |value: &ColumnValue<'_>| value.tokens[0].class.is_alphanumeric() && value.tokens.len() == 1;
    let may_be_open = column.iter().all(is_word)
        || (column.iter().any(is_whole) && column.iter().all(|value| is_whole(value) || value.tokens.len() == 1));
    patterns::recognize_pattern(&collect_texts(column), user_patterns)
        .filter(|pattern| !pattern.is_free_form() || may_be_open)
}

pub(super) fn collect_texts<'a>(column: &[ColumnValue<'a>]) -> Vec<&'a str> {
    column.iter().map(|value| value.text).collect()
}

pub(super) fn count_tokens(column: &[ColumnValue<'_>]) -> usize {
    column.iter().map(|value| value.tokens.len()).sum()
}
