//! The cost function: the bits that encode a structure, plus the bits that encode the examples given that structure.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::column::{ColumnValue, count_tokens};
use super::field::find_min_max;
use super::structure::ValueStructure;
use crate::patterns::Pattern;
use crate::text::lexer::{Token, TokenClass};
use crate::text::numeral::Numeral;

const DIGIT_BITS: f64 = std::f64::consts::LOG2_10;
const LETTER_BITS: f64 = 4.5;
/// The cost of one character class with its quantifier.
const FIELD_BITS: f64 = 4.0;
/// The cost of a reference to a word that occurred earlier in the column, while there are few such words.
const KNOWN_WORD_BITS: f64 = 8.0;

/// The lengths, in bits, of the two parts of an MDL code.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct DescriptionLength {
    pub(super) model: f64,
    pub(super) data: f64,
}

impl DescriptionLength {
    /// Returns the weighted sum. The weight of `model` relative to `data` is 1 at `alpha` 0.5 and 4 at `alpha` 1.
    pub(super) fn to_weighted_bits(self, alpha: f64) -> f64 {
        self.model * (4.0 * alpha - 2.0).exp2() + self.data
    }
}

/// Returns the increase in `alpha` that multiplies the weight of the model by `factor`.
pub(super) fn compute_alpha_offset(factor: f64) -> f64 {
    factor.log2() / 4.0
}

/// Returns the bits that encode the operators of `structure`.
pub(super) fn count_operator_bits<L>(structure: &ValueStructure<L>) -> f64 {
    let mut bits = 0.0;
    structure.visit_nodes(&mut |node| {
        bits += match node {
            ValueStructure::Part(_) | ValueStructure::Sequence(_) => 0.0,
            ValueStructure::Optional(_) => 6.0,
            ValueStructure::Union(branches) => 2.0 + 4.0 * branches.len() as f64,
            // Two items are weak evidence of a list, and a single pair may be a coincidence.
            ValueStructure::List(list) if list.length_range.1 > 2 => 4.0,
            ValueStructure::List(list) => {
                if list.item_count > list.list_count + 1 {
                    7.0
                } else {
                    10.0
                }
            }
        }
    });
    bits
}

/// Returns the bits that encode a sequence of choices with the frequencies `counts`, using an adaptive code.
pub(super) fn count_choice_bits(counts: &[usize]) -> f64 {
    let total = counts.iter().sum::<usize>() as f64;
    let used = counts.iter().filter(|&&count| count > 0).map(|&count| count as f64);
    used.clone().map(|count| count * (total / count).log2()).sum::<f64>()
        + 0.5 * (used.count() - 1) as f64 * total.log2()
}

/// Returns the bits that encode which values have an optional part, with a penalty if `present_count` is 1.
pub(super) fn count_presence_bits(present_count: usize, value_count: usize) -> f64 {
    count_choice_bits(&[present_count, value_count - present_count]) + if present_count == 1 { 3.0 } else { 0.0 }
}

/// Returns the bits that encode which values duplicate an earlier one, given the `counts` of the distinct values.
/// Only the first occurrence of a value has its text encoded.
pub(super) fn count_duplicate_bits(counts: &[usize]) -> f64 {
    let total: usize = counts.iter().sum();
    if counts.len() == 1 || counts.len() == total {
        return 0.0;
    }
    // A Chinese restaurant process whose concentration parameter is estimated from `counts`.
    let concentration = (counts.len() * counts.len()) as f64 / (2 * (total - counts.len()) + 1) as f64;
    let normalizer_bits: f64 = (0..total).map(|index| (index as f64 + concentration).log2()).sum();
    let duplicate_bits: f64 = counts.iter().flat_map(|&count| 2..count).map(|earlier| (earlier as f64).log2()).sum();
    1.0 + normalizer_bits - duplicate_bits - counts.len() as f64 * concentration.log2()
}

/// Returns the bits that encode `lengths`. A narrower range costs less.
pub(super) fn count_length_bits(lengths: impl ExactSizeIterator<Item = usize>) -> f64 {
    let (count, (min, max)) = (lengths.len() as f64, find_min_max(lengths));
    match max.checked_sub(min) {
        None => 0.0,
        Some(0) => 1.0 + (max as f64 + 1.0).log2(),
        Some(difference) => 1.0 + (min as f64 + 1.0).log2() + count * (difference as f64 + 1.5).log2(),
    }
}

/// Returns the description length of a single-value column as a literal.
pub(super) fn measure_constant(value: &ColumnValue<'_>) -> DescriptionLength {
    // A value that occurred once may be a coincidence, and its literal does not generalize.
    let is_singleton = value.weight == 1 && value.tokens.iter().any(|token| token.class.is_alphanumeric());
    let token_bits = value
        .tokens
        .iter()
        .map(|token| count_token_bits(token) + if token.class.is_alphanumeric() { 3.0 } else { 0.5 });
    let data: f64 = token_bits.sum();
    DescriptionLength { model: 1.0 + if is_singleton { 5.0 + 0.4 * data } else { 0.0 }, data }
}

/// Returns the description length of `column` as `pattern`, which all its values match.
pub(super) fn measure_pattern(column: &[ColumnValue<'_>], pattern: Pattern<'_>) -> DescriptionLength {
    let mut seen_keys = FxHashSet::default();
    let words = column.iter().flat_map(|value| value.tokens).filter(|token| token.class.is_alphanumeric());
    let data = words.map(|token| match (pattern.is_free_form(), seen_keys.insert(token.hash)) {
        (true, true) => count_token_bits(token) + 2.0,
        (true, false) => count_token_bits(token).min(4.5),
        (false, true) => count_token_bits(token).min(DIGIT_BITS * token.text().len() as f64),
        (false, false) => count_token_bits(token).min(DIGIT_BITS),
    });
    DescriptionLength { model: 2.0, data: data.sum() }
}

/// Returns the description length of a numeric column.
pub(super) fn measure_numbers(numerals: &[Numeral<'_>]) -> DescriptionLength {
    let mut bits = DescriptionLength { model: FIELD_BITS - 1.0, data: 0.0 };
    let parts: [for<'a> fn(&Numeral<'a>) -> &'a str; 4] = [|n| n.integer, |n| n.sign, |n| n.fraction, |n| n.exponent];
    for part in parts {
        if numerals.iter().any(|numeral| !part(numeral).is_empty()) {
            let digits = numerals.iter().map(|numeral| part(numeral).bytes().filter(u8::is_ascii_digit).count());
            bits.data += count_length_bits(digits.clone()) + DIGIT_BITS * digits.sum::<usize>() as f64;
            bits.model += 1.0;
        }
    }
    bits
}

/// Returns the description length of `column` as a run of one character class.
pub(super) fn measure_field(column: &[ColumnValue<'_>], alpha: f64) -> DescriptionLength {
    let text = measure_free_text(column);
    measure_identifier(column)
        .filter(|identifier| identifier.to_weighted_bits(alpha) < text.to_weighted_bits(alpha))
        .unwrap_or(text)
}

/// Estimates the description length of `column` after decomposition, in bits, for ranking decompositions: the cost of
/// its words plus the surprisal of its token classes under a bigram model. At most `single_field_bits`.
pub(super) fn estimate_description_length(column: &[ColumnValue<'_>], single_field_bits: f64) -> f64 {
    const BOUNDARY: u8 = u8::MAX;
    let mut first_value_indexes = allocate_token_index(column);
    let mut bits = 0.0;
    let mut bigrams: Vec<u16> = Vec::with_capacity(count_tokens(column) + column.len());
    for (index, value) in column.iter().enumerate() {
        let mut previous = BOUNDARY;
        for token in value.tokens {
            let is_new = *first_value_indexes.entry(token.hash).or_insert(index) == index;
            bits += match (token.class.is_alphanumeric(), is_new) {
                (true, true) => count_token_bits(token) + 1.5,
                (true, false) => 0.5,
                (false, _) => 0.0,
            };
            let kind = if token.class == TokenClass::Symbol { token.text().as_bytes()[0] } else { token.class as u8 };
            bigrams.push(u16::from_be_bytes([std::mem::replace(&mut previous, kind), kind]));
        }
        bigrams.push(u16::from_be_bytes([previous, BOUNDARY]));
    }
    bigrams.sort_unstable();
    for context in bigrams.chunk_by(|a, b| a >> 8 == b >> 8) {
        let counts: SmallVec<usize, 8> = context.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
        bits += 1.5 * counts.len() as f64 + count_choice_bits(&counts);
    }
    single_field_bits.min(bits)
}

/// Returns the description length of `column` as identifier characters in any order, only whitespace, or only symbols.
/// Returns `None` if its values are none of these.
fn measure_identifier(column: &[ColumnValue<'_>]) -> Option<DescriptionLength> {
    let tokens = || column.iter().flat_map(|value| value.tokens);
    let class = column[0].tokens[0].class;
    if class != TokenClass::Space && tokens().any(|token| token.class == TokenClass::Space) {
        return None;
    }
    let length_bits = count_length_bits(column.iter().map(|value| value.text.chars().count()));
    let text_bits: f64 = tokens().map(count_token_bits).sum();
    let is_single = column.iter().all(|value| value.tokens.len() == 1);
    if class == TokenClass::Symbol && tokens().all(|token| token.hash == column[0].tokens[0].hash) {
        return Some(DescriptionLength {
            model: FIELD_BITS,
            data: length_bits + count_token_bits(&column[0].tokens[0]),
        });
    }
    if tokens().all(|token| token.class == class) && (is_single || class != TokenClass::Title) {
        let text_bits =
            text_bits + if is_single || class != TokenClass::Symbol { 0.0 } else { tokens().count() as f64 };
        return Some(DescriptionLength { model: FIELD_BITS, data: length_bits + text_bits });
    }
    if column.iter().all(|value| value.text.len() == 1) && tokens().any(|token| token.class == TokenClass::Symbol) {
        return Some(DescriptionLength {
            model: FIELD_BITS + 9.0,
            data: length_bits + text_bits + column.len() as f64,
        });
    }
    let symbols = || tokens().filter(|token| !token.class.is_alphanumeric() && token.text() != "_");
    if !symbols().all(|token| matches!(token.text(), "+" | "/" | "=" | "-")) {
        return None;
    }
    let symbols = symbols().count() as f64;
    // Digits, lowercase letters, uppercase letters, and other alphanumerics.
    let mut counts = [0; 4];
    for c in column.iter().flat_map(|value| value.text.chars()).filter(|c| c.is_alphanumeric()) {
        let tests = [c.is_ascii_digit(), c.is_lowercase(), c.is_uppercase()];
        counts[tests.iter().position(|&passes| passes).unwrap_or(3)] += 1;
    }
    if counts == [0; 4] {
        return None;
    }
    let is_hex = symbols == 0.0
        && counts[0] > 0
        && column.iter().all(|value| value.text.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let mixed_bits = count_choice_bits(&counts) + text_bits;
    let data = if is_hex { mixed_bits.min(4.0 * counts.iter().sum::<usize>() as f64) } else { mixed_bits };
    Some(DescriptionLength {
        model: FIELD_BITS + if symbols > 0.0 { 12.0 } else { 2.0 },
        data: length_bits + data + 3.0 * symbols,
    })
}

/// Returns the description length of `column` as tokens in any order, with the probabilities of natural language.
fn measure_free_text(column: &[ColumnValue<'_>]) -> DescriptionLength {
    // A word counts as known only if it occurred in another value: a regex cannot exploit a copy within one value.
    let mut first_value_indexes = allocate_token_index(column);
    let mut symbols: SmallVec<u64, 4> = SmallVec::new();
    let mut bits = DescriptionLength { model: 8.0, data: 0.0 };
    for (index, value) in column.iter().enumerate() {
        let mut previous = TokenClass::Symbol;
        for token in value.tokens {
            let is_new = *first_value_indexes.entry(token.hash).or_insert(index) == index;
            let known_word_bits = KNOWN_WORD_BITS.max(3.0 + f64::from(first_value_indexes.len().ilog2()));
            let word_bits = |class_bits: f64, length_bits: f64| {
                let text_bits = length_bits + count_token_bits(token);
                (if previous.is_alphanumeric() { 3.0 } else { class_bits })
                    + if is_new { text_bits } else { text_bits.min(known_word_bits) }
            };
            bits.data += match token.class {
                TokenClass::Lower => word_bits(0.5, 2.8),
                TokenClass::Title | TokenClass::Upper => word_bits(2.0, 2.8),
                TokenClass::Digits => word_bits(2.5, 2.0),
                TokenClass::Ideograph => 0.5 + if is_new { count_token_bits(token) } else { known_word_bits },
                TokenClass::Space if token.text().len() > 1 => 7.0,
                TokenClass::Space => {
                    if matches!(previous, TokenClass::Lower | TokenClass::Title) {
                        0.7
                    } else {
                        2.5
                    }
                }
                TokenClass::Symbol => {
                    // A delimiter is chosen to be rare inside fields, so it costs more.
                    let is_delimiter = matches!(token.text(), "," | ";" | "|" | "\t" | ":" | "=" | "@");
                    (if is_delimiter { 6.5 } else { 3.0 })
                        + if is_new && !symbols.contains(&token.hash) { count_token_bits(token) } else { 1.0 }
                }
            };
            // With more than three symbols the class is negated, which adds no model cost.
            if !token.class.is_alphanumeric() && symbols.len() < 3 && !symbols.contains(&token.hash) {
                symbols.push(token.hash);
                bits.model += 3.0;
            }
            previous = token.class;
        }
        bits.data += 2.0;
    }
    bits
}

/// Returns an empty map, sized for `column`, from a token key to the index of the first value that contains it.
fn allocate_token_index(column: &[ColumnValue<'_>]) -> FxHashMap<u64, usize> {
    FxHashMap::with_capacity_and_hasher(count_tokens(column), Default::default())
}

/// Returns the bits that encode the text of `token`, given its class and length.
pub(super) fn count_token_bits(token: &Token<'_>) -> f64 {
    match token.class {
        TokenClass::Digits => DIGIT_BITS * token.char_count as f64,
        TokenClass::Lower | TokenClass::Upper | TokenClass::Title => LETTER_BITS * token.char_count as f64,
        TokenClass::Ideograph => 10.0,
        TokenClass::Space => 0.0,
        TokenClass::Symbol if token.text().len() == 1 => 4.0,
        TokenClass::Symbol => 8.0,
    }
}
