//! Decomposes text that is equal in all examples. Words stay literal; numbers and patterns may be equal by chance.

use super::column::{ColumnValue, recognize_pattern};
use super::field::{ValuePart, VariableField};
use super::row::{UnitClass, UnitSplitter};
use super::structure::ValueStructure;
use crate::patterns::UserPattern;
use crate::text::lexer::TokenClass;

/// A number with at least this many occurrences is a literal.
const MIN_CONSTANT_NUMBER_WEIGHT: usize = 8;
/// A name that contains digits, such as `utf8`, is a literal with at least this many occurrences.
pub(super) const MIN_CONSTANT_NAME_WEIGHT: usize = 3;

/// Splits `value`, the only value of its column, into literals and fields.
pub(super) fn decompose_constant<'a>(
    value: ColumnValue<'a>,
    user_patterns: &'a [UserPattern],
) -> ValueStructure<ValuePart<'a>> {
    let text = |value: ColumnValue<'a>| ValueStructure::Part(ValuePart::Text(value));
    let field = |pattern| ValueStructure::Part(ValuePart::Field(VariableField::new(&[value], pattern)));
    let is_word = value.tokens.iter().all(|token| token.class.is_alphanumeric());
    match recognize_pattern(&[value], user_patterns) {
        Some(pattern) if !pattern.is_free_form() || (value.weight == 1 && !is_word) => return field(Some(pattern)),
        _ if value.is_number() => {
            return if value.weight < MIN_CONSTANT_NUMBER_WEIGHT { field(None) } else { text(value) };
        }
        _ if value.tokens.len() == 1 || (is_word && value.weight >= MIN_CONSTANT_NAME_WEIGHT) => return text(value),
        _ if is_word && is_hash_like(&value) => return field(None),
        _ => {}
    }
    let mut splitter = UnitSplitter::new(&[value]);
    (splitter.joins_words, splitter.joins_groups) = (!is_word, false);
    let row = splitter.split_value(value);
    if row.units.len() == 1 {
        return text(value);
    }
    ValueStructure::sequence((0..row.units.len()).map(|index| {
        let unit_value = row.slice(index..index + 1);
        if row.units[index].class == UnitClass::Number
            && is_part_of_name(&value.tokens[..row.units[index].tokens.start], &unit_value)
        {
            return text(unit_value);
        }
        decompose_constant(unit_value, user_patterns)
    }))
}

/// Returns `structure` with each literal word replaced by a field.
pub(super) fn generalize_words<'a>(structure: &ValueStructure<ValuePart<'a>>) -> ValueStructure<ValuePart<'a>> {
    structure.expand_parts(&mut |part| {
        ValueStructure::Part(match part {
            ValuePart::Text(value) if value.tokens[0].class.is_alphanumeric() => {
                ValuePart::Field(VariableField::new(&[*value], None))
            }
            _ => part.clone(),
        })
    })
}

/// Returns `structure` with patterns such as dates split into a field per token, each of which can be restricted.
pub(super) fn split_patterns<'a>(structure: &ValueStructure<ValuePart<'a>>) -> ValueStructure<ValuePart<'a>> {
    structure.expand_parts(&mut |part| match part {
        ValuePart::Field(field) if let Some(fields) = field.split_into_token_fields() => {
            ValueStructure::sequence(fields.into_iter().map(|field| ValueStructure::Part(ValuePart::Field(field))))
        }
        _ => ValueStructure::Part(part.clone()),
    })
}

/// Whether letters and digits alternate in `value` as they do in a hash or a key.
fn is_hash_like(value: &ColumnValue<'_>) -> bool {
    let digit_run_count = value.tokens.iter().filter(|token| token.class == TokenClass::Digits).count();
    let is_hex = value.text.bytes().all(|byte| byte.is_ascii_hexdigit());
    value.text.len() >= 6 && if is_hex { digit_run_count >= 1 && value.tokens.len() >= 3 } else { digit_run_count >= 4 }
}

/// Whether `number`, after the tokens `before`, is an ANSI color code or a constant version as in `HTTP/1.1`.
fn is_part_of_name(before: &[crate::text::lexer::Token<'_>], number: &ColumnValue<'_>) -> bool {
    match before {
        [.., escape, bracket] if escape.text() == "\x1b" && bracket.text() == "[" => true,
        [.., name, slash] => {
            name.class == TokenClass::Upper && slash.text() == "/" && number.weight >= MIN_CONSTANT_NAME_WEIGHT
        }
        _ => false,
    }
}
