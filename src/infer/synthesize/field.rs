//! A variable field of the examples, and its context.

use super::alphabet::Alphabet;
use super::column::{ColumnValue, collect_texts};
use crate::patterns::Pattern;
use crate::text::lexer::tokenize;

/// A leaf of a solved structure: literal text or a variable field.
#[derive(Debug, Clone)]
pub(super) enum ValuePart<'a> {
    Text(ColumnValue<'a>),
    Field(VariableField<'a>),
}

impl<'a> ValuePart<'a> {
    /// Returns one string that this part matches.
    pub(super) fn get_sample_text(&self) -> &'a str {
        match self {
            Self::Text(value) => value.text,
            Self::Field(field) => field.values[0],
        }
    }
}

/// A variable part, with its observed values.
#[derive(Debug, Clone)]
pub(super) struct VariableField<'a> {
    /// Sorted, distinct and non-empty.
    pub(super) values: Vec<&'a str>,
    /// The number of occurrences of each value.
    pub(super) weights: Vec<usize>,
    pub(super) pattern: Option<Pattern<'a>>,
    pub(super) alphabet: Alphabet,
    pub(super) is_numeric: bool,
}

/// The properties of the text around a field.
#[derive(Debug, Clone, Default)]
pub(super) struct FieldContext {
    /// The spaces and symbols that can follow the field, nearest first. Its class omits them to avoid backtracking.
    pub(super) terminators: Vec<char>,
    /// The separators of the enclosing lists.
    pub(super) separators: Vec<char>,
    /// Whether the field is the whole example.
    pub(super) is_whole_value: bool,
    /// Whether the field is part of a code whose numbers all have fixed widths.
    pub(super) is_in_fixed_width_code: bool,
    /// Whether the examples are sentences.
    pub(super) is_in_sentence: bool,
    /// Whether the field is a substring of a document's lines, where widths may be equal by chance.
    pub(super) is_in_line: bool,
    /// Whether other numbers in the examples vary in width, as quantities do.
    pub(super) is_among_quantities: bool,
}

impl<'a> VariableField<'a> {
    pub(super) fn new(column: &[ColumnValue<'a>], pattern: Option<Pattern<'a>>) -> Self {
        let (values, weights) = (collect_texts(column), column.iter().map(|value| value.weight).collect());
        let alphabet = Alphabet::from_values(values.iter().copied());
        Self { values, weights, pattern, alphabet, is_numeric: column.iter().all(ColumnValue::is_number) }
    }

    /// Returns a field per token index, if `pattern` is built in and not open-ended and the token counts are equal.
    pub(super) fn split_into_token_fields(&self) -> Option<Vec<Self>> {
        self.pattern.filter(|pattern| matches!(pattern, Pattern::BuiltIn(_)) && !pattern.is_free_form())?;
        let rows: Vec<Vec<&'a str>> =
            self.values.iter().map(|value| tokenize(value).map(|token| token.text()).collect()).collect();
        let field = |index: usize| {
            let mut weights = std::collections::BTreeMap::<&str, usize>::new();
            rows.iter().zip(&self.weights).for_each(|(row, weight)| *weights.entry(row[index]).or_default() += weight);
            let (values, weights): (Vec<&str>, Vec<usize>) = weights.into_iter().unzip();
            let is_numeric = values.iter().all(|value| value.bytes().all(|byte| byte.is_ascii_digit()));
            Self { alphabet: Alphabet::from_values(values.iter().copied()), values, weights, pattern: None, is_numeric }
        };
        rows.iter().all(|row| row.len() == rows[0].len()).then(|| (0..rows[0].len()).map(field).collect())
    }

    /// Returns the total number of occurrences of all values.
    pub(super) fn count_occurrences(&self) -> usize {
        self.weights.iter().sum()
    }

    /// Returns the type of the values, which is the default capture name.
    pub(super) fn get_type_name(&self) -> &'a str {
        let alphabet = &self.alphabet;
        match self.pattern {
            Some(pattern) => pattern.name(),
            None if self.is_numeric => "number",
            None if !alphabet.has_alphanumerics() => "symbol",
            None if alphabet.has_space || alphabet.has_complex_symbols() => "text",
            None if alphabet.digit_count > 0 => "id",
            None if alphabet.symbols.is_empty() => "word",
            None => "name",
        }
    }

    /// Whether every value is whitespace.
    pub(super) fn is_whitespace(&self) -> bool {
        self.values.iter().all(|value| value.trim().is_empty())
    }

    pub(super) fn is_digits(&self) -> bool {
        self.pattern.is_none() && self.is_numeric && self.alphabet.is_alphanumeric()
    }

    /// Returns the minimum and maximum number of characters in a value.
    pub(super) fn get_width_range(&self) -> (usize, usize) {
        compute_width_range(&self.values)
    }

    /// Yields the `chars` that occur in no value.
    pub(super) fn filter_absent_chars(&self, chars: &[char]) -> impl Iterator<Item = char> {
        chars.iter().copied().filter(|&c| self.values.iter().all(|value| !value.contains(c)))
    }
}

pub(super) fn compute_width_range(values: &[&str]) -> (usize, usize) {
    find_min_max(values.iter().map(|value| value.chars().count()))
}

/// Returns the minimum and maximum of `numbers`, or `(usize::MAX, 0)` if there are none.
pub(super) fn find_min_max(numbers: impl Iterator<Item = usize>) -> (usize, usize) {
    numbers.fold((usize::MAX, 0), |(min, max), number| (min.min(number), max.max(number)))
}
