//! The readability cost of a structure: penalties for ambiguous boundaries between its parts and for nesting.
//!
//! In `[\w.]+[a-z]+` the boundary between the two parts is ambiguous. Such a split appears to save bits, but only
//! because its offset is never encoded.

use super::column::ColumnValue;
use super::structure::ValueStructure;
use crate::text::lexer::{Token, TokenClass};

/// The penalty for a run that can consume the first character of the next part.
const AMBIGUOUS_BOUNDARY_BITS: f64 = 10.0;
/// The penalty for a symbol before a run that contains the same symbol, as in `\w+\.[\w.]+`.
const SPLIT_RUN_BITS: f64 = 6.0;
/// The penalty for two adjacent optional parts, which often stand for a single alternation.
const ADJACENT_OPTIONALS_BITS: f64 = 4.0;
/// The penalty for each part of a list item after the first, since the regex contains the item twice.
const DUPLICATED_PART_BITS: f64 = 1.5;
/// The penalty for free text that subsumes an adjacent choice: `.+(?::.+)?` and `a|.+` are equivalent to `.+`.
const REDUNDANT_CHOICE_BITS: f64 = 1000.0;
/// The penalty for each operator nested in another. The total grows quadratically above three operators.
const NESTING_BITS: f64 = 3.0;

const WHITESPACE_MASK: u64 = 16;

/// The boundary properties of a structure and its penalty. Each bit of a mask stands for a token class or a symbol.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct BoundaryCost {
    /// The characters that the structure can start with.
    first_mask: u64,
    /// The characters that a run at its end can consume.
    trailing_run_mask: u64,
    /// Its last symbol, if that is constant.
    last_symbol_mask: u64,
    /// The characters of a run at its start.
    leading_run_mask: u64,
    is_optional: bool,
    /// Whether it starts, and whether it ends, with an optional part.
    has_optional_end: [bool; 2],
    /// The number of parts in its regex.
    part_count: f64,
    /// Whether it contains a run of words and spaces.
    has_text: bool,
    /// Whether it contains such a run inside an operator.
    has_nested_text: bool,
    /// The number of its optional parts, unions and lists.
    operator_count: f64,
    /// The sum of the penalties.
    pub(super) bits: f64,
}

impl BoundaryCost {
    /// Returns the properties of an unbounded run of the characters of `column`.
    pub(super) fn from_run(column: &[ColumnValue<'_>]) -> Self {
        let mask = column.iter().flat_map(|value| value.tokens).fold(0, |mask, token| mask | get_token_mask(token));
        let is_title = column.iter().all(|value| matches!(value.tokens, [token] if token.class == TokenClass::Title));
        Self {
            has_text: mask & WHITESPACE_MASK != 0 && mask != WHITESPACE_MASK,
            first_mask: mask,
            leading_run_mask: mask,
            trailing_run_mask: if is_title { 0 } else { mask },
            part_count: 1.0,
            ..Self::default()
        }
    }

    /// Returns the properties of a part whose end is unambiguous, unless it ends with a digit.
    pub(super) fn from_bounded(column: &[ColumnValue<'_>]) -> Self {
        let first_mask = column.iter().fold(0, |first_mask, value| first_mask | get_token_mask(&value.tokens[0]));
        let last_tokens = column.iter().filter_map(|value| value.tokens.last());
        let trailing_run_mask = last_tokens
            .filter(|token| token.class == TokenClass::Digits)
            .fold(0, |trailing_run_mask, token| trailing_run_mask | get_token_mask(token));
        let last_symbol_mask = match column {
            [value] => value.tokens.last().filter(|token| token.class == TokenClass::Symbol).map_or(0, get_token_mask),
            _ => 0,
        };
        // A word that all values share, delimited by whitespace or a symbol, has an unambiguous start.
        let has_class = |test: fn(TokenClass) -> bool| column[0].tokens.iter().any(|token| test(token.class));
        let is_keyword = has_class(|class| class.is_alphanumeric() && class != TokenClass::Digits)
            && has_class(|class| !class.is_alphanumeric());
        let is_anchor = is_keyword && matches!(column, [value] if value.weight > 1);
        Self {
            first_mask: if is_anchor { 0 } else { first_mask },
            trailing_run_mask,
            last_symbol_mask,
            part_count: 1.0,
            ..Self::default()
        }
    }

    /// Combines `get_part_cost` over the parts of `structure`. Penalties inside a part are not counted again.
    pub(super) fn from_structure<L>(structure: &ValueStructure<L>, get_part_cost: &impl Fn(&L) -> Self) -> Self {
        let get_cost = |structure| Self::from_structure(structure, get_part_cost);
        match structure {
            ValueStructure::Part(id) => Self { bits: 0.0, ..get_part_cost(id) },
            ValueStructure::Sequence(parts) => {
                parts.iter().map(get_cost).reduce(Self::concat).unwrap_or(Self { is_optional: true, ..Self::default() })
            }
            ValueStructure::Optional(body) => {
                Self { is_optional: true, has_optional_end: [true; 2], ..get_cost(body).into_nested() }
            }
            ValueStructure::Union(branches) => {
                let add = |merged: Self, branch: Self| {
                    let is_redundant = (merged.leading_run_mask | branch.leading_run_mask) & WHITESPACE_MASK != 0
                        && (merged.has_text || branch.has_text);
                    let combined = merged.union(branch);
                    Self { bits: combined.bits + if is_redundant { REDUNDANT_CHOICE_BITS } else { 0.0 }, ..combined }
                };
                branches.iter().map(get_cost).reduce(add).unwrap_or_default().into_nested()
            }
            ValueStructure::List(list) => {
                let (item, separator) = (get_cost(&list.item), get_cost(&list.separator));
                let two_items =
                    item.concat(separator).concat(Self { bits: 0.0, operator_count: 0.0, ..item }).into_nested();
                // An item with an optional end and no separator, as in `(?:\d+,?)+`, also matches two adjacent items.
                let is_ambiguous = item.has_optional_end.contains(&true);
                let bits = if separator.part_count > 0.0 {
                    DUPLICATED_PART_BITS * (item.part_count - 1.0)
                } else {
                    AMBIGUOUS_BOUNDARY_BITS * f64::from(is_ambiguous)
                };
                Self { bits: two_items.bits + bits, ..two_items }
            }
        }
    }

    fn concat(self, next: Self) -> Self {
        let is_ambiguous = self.trailing_run_mask & next.first_mask != 0;
        let ambiguity_bits = if is_ambiguous { AMBIGUOUS_BOUNDARY_BITS } else { 0.0 };
        let split_bits = if self.last_symbol_mask & next.leading_run_mask != 0 { SPLIT_RUN_BITS } else { 0.0 };
        let redundancy_bits = if self.has_text
            && self.trailing_run_mask & WHITESPACE_MASK != 0
            && (is_ambiguous || next.is_optional)
            && (self.has_nested_text || next.has_nested_text)
        {
            REDUNDANT_CHOICE_BITS
        } else {
            0.0
        };
        let adjacency_bits =
            if self.has_optional_end[1] && next.has_optional_end[0] { ADJACENT_OPTIONALS_BITS } else { 0.0 };
        Self {
            first_mask: self.first_mask | if self.is_optional { next.first_mask } else { 0 },
            trailing_run_mask: next.trailing_run_mask | if next.is_optional { self.trailing_run_mask } else { 0 },
            is_optional: self.is_optional && next.is_optional,
            has_optional_end: [self.has_optional_end[0], next.has_optional_end[1]],
            bits: self.bits + next.bits + ambiguity_bits + split_bits + redundancy_bits + adjacency_bits,
            last_symbol_mask: next.last_symbol_mask,
            leading_run_mask: self.leading_run_mask,
            ..self.union(next)
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            first_mask: self.first_mask | other.first_mask,
            leading_run_mask: self.leading_run_mask | other.leading_run_mask,
            trailing_run_mask: self.trailing_run_mask | other.trailing_run_mask,
            part_count: self.part_count + other.part_count,
            operator_count: self.operator_count + other.operator_count,
            has_text: self.has_text || other.has_text,
            has_nested_text: self.has_nested_text || other.has_nested_text,
            bits: self.bits + other.bits,
            ..Self::default()
        }
    }

    /// Returns the properties of this structure wrapped in one more operator.
    fn into_nested(self) -> Self {
        Self {
            has_nested_text: self.has_text,
            operator_count: self.operator_count + 1.0,
            bits: self.bits + NESTING_BITS * self.operator_count.max(self.operator_count.powi(2) / 3.0),
            ..self
        }
    }
}

fn get_token_mask(token: &Token<'_>) -> u64 {
    match token.class {
        TokenClass::Digits => 1,
        TokenClass::Lower => 2,
        TokenClass::Upper | TokenClass::Title => 4,
        TokenClass::Ideograph => 8,
        TokenClass::Space => WHITESPACE_MASK,
        TokenClass::Symbol => 32 << (token.text().chars().next().map_or(0, u32::from) % 59),
    }
}
