//! Builds the expression for a field with a class per position, when negative examples require it.

use super::alphabet::Alphabet;
use super::field::{VariableField, compute_width_range};
use super::restriction::PartStyle;
use super::restriction::Restriction::{ObservedRanges, PerPosition, Prefix};
use crate::regex::expr::{CharSet, Expr, ExprKind};
use crate::text::lexer::tokenize;

/// The maximum width of a field that gets a class per character.
const MAX_POSITIONAL_WIDTH: usize = 64;

/// Returns a class per character, if `style` requests it and the values of `field` are ASCII with equal widths.
pub(super) fn build_per_character(field: &VariableField<'_>, style: PartStyle) -> Option<Expr> {
    let (min_width, max_width) = field.get_width_range();
    let is_requested = style.has(PerPosition) || style.has(ObservedRanges);
    if !is_requested || min_width < max_width || max_width > MAX_POSITIONAL_WIDTH || !field.alphabet.is_ascii() {
        return None;
    }
    let prefix_len = if style.has(Prefix) { find_common_prefix(&field.values).len() } else { 0 };
    let is_hex = field.alphabet.is_hex((min_width, max_width));
    let field_class = field.alphabet.to_char_set(is_hex);
    Some(concat_classes((0..max_width).map(|index| {
        let members = field.values.iter().map(|value| &value[index..=index]);
        match index < prefix_len || style.has(ObservedRanges) {
            true => build_observed_ranges(members),
            false if is_hex => field_class.clone(),
            false => Alphabet::from_values(members).to_char_set(false),
        }
    })))
}

/// Returns the common leading tokens of `values`, then a class per remaining token, if the token counts are equal.
pub(super) fn build_per_token(values: &[&str]) -> Option<Expr> {
    let rows: Vec<Vec<&str>> = values.iter().map(|value| tokenize(value).map(|token| token.text()).collect()).collect();
    if rows.iter().any(|row| row.len() != rows[0].len()) {
        return None;
    }
    let columns: Vec<Vec<&str>> = (0..rows[0].len()).map(|index| rows.iter().map(|row| row[index]).collect()).collect();
    let prefix_token_count = columns.iter().take_while(|column| column.iter().all(|text| *text == column[0])).count();
    let parts = columns.iter().enumerate().map(|(index, column)| {
        let (class, (min_width, max_width)) = (
            Expr::class(Alphabet::from_values(column.iter().copied()).to_char_set(false)),
            compute_width_range(column),
        );
        match class.kind() {
            _ if index < prefix_token_count => Expr::literal(column[0]),
            ExprKind::Class(_) if min_width < max_width || max_width == 1 => class.plus(),
            _ => class.repeat(min_width as u32, Some(max_width as u32)),
        }
    });
    (prefix_token_count > 0).then(|| Expr::concat(parts))
}

/// Returns the longest common ASCII prefix of `values`.
pub(super) fn find_common_prefix<'a>(values: &[&'a str]) -> &'a str {
    let count_common_bytes =
        |other: &&str| values[0].bytes().zip(other.bytes()).take_while(|(a, b)| a == b && a.is_ascii()).count();
    &values[0][..values.iter().map(count_common_bytes).min().unwrap_or(0)]
}

/// Returns the symbols in `values` and, for each of digits, lowercase and uppercase letters, the observed range.
pub(super) fn build_observed_ranges<'a>(values: impl Iterator<Item = &'a str>) -> CharSet {
    let mut chars: Vec<char> = values.flat_map(str::chars).collect();
    chars.sort_unstable();
    let class_tests = [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase];
    let is_same_class = |a: &char, b: &char| class_tests.iter().any(|is_in_class| is_in_class(a) && is_in_class(b));
    let range = |run: &[char]| {
        let (first, last) = (run[0], run[run.len() - 1]);
        let full_ranges = [('0', '9'), ('a', 'z'), ('A', 'Z')];
        let full_range = full_ranges
            .into_iter()
            .find(|full_range| (full_range.0..=full_range.1).contains(&first))
            .unwrap_or((first, last));
        // Use the observed range only if that many characters are unlikely to fall within it by chance.
        let fraction = (first..=last).count() as f64 / (full_range.0..=full_range.1).count() as f64;
        if fraction.powi(run.len().min(12) as i32 - 1) < 0.1 { (first, last) } else { full_range }
    };
    CharSet::from_ranges(chars.chunk_by(is_same_class).map(range))
}

/// Concatenates `classes`, merging equal adjacent ones into a counted repetition.
pub(super) fn concat_classes(classes: impl Iterator<Item = CharSet>) -> Expr {
    let classes: Vec<CharSet> = classes.collect();
    Expr::concat(classes.chunk_by(|a, b| a == b).map(|run| match run[0].single() {
        Some(character) => Expr::literal(character.to_string().repeat(run.len())),
        None => Expr::class(run[0].clone()).repeat(run.len() as u32, Some(run.len() as u32)),
    }))
}
