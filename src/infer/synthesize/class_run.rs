//! Builds the expression for a field as a repetition of one character class.

use super::alphabet::Alphabet;
use super::field::{FieldContext, VariableField, compute_width_range};
use super::positional::{build_observed_ranges, find_common_prefix};
use super::restriction::PartStyle;
use super::restriction::Restriction::{
    AdjacentWidths, FirstClass, LastClass, ObservedClasses, ObservedRanges, Prefix, SameWidth,
};
use crate::regex::expr::{CharSet, Expr};
use crate::regex::matcher::interpreter::is_full_match;
use crate::text::lexer::{TokenClass, tokenize};

pub(super) fn build_class_run(field: &VariableField<'_>, style: PartStyle, context: &FieldContext) -> Expr {
    if let Some(expr) = build_escaped_text(field, context).filter(|_| !style.has(ObservedClasses)) {
        return expr;
    }
    let prefix = if style.has(Prefix) { find_common_prefix(&field.values) } else { "" };
    let mut rest: Vec<&str> = field.values.iter().map(|value| &value[prefix.len()..]).collect();
    let is_title = |value: &&str| value.is_ascii() && tokenize(value).map(|token| token.class).eq([TokenClass::Title]);
    let (mut first, mut last) = (Expr::literal(prefix), Expr::empty());
    let mut class = choose_class(field, style, context);
    if prefix.is_empty() && !style.is_loose && rest.iter().all(is_title) {
        first = split_off_end_class(&mut rest, false, &class);
        class = Alphabet::from_values(rest.iter().copied()).to_char_set(false);
    } else if prefix.is_empty() && style.has(FirstClass) {
        first = split_off_end_class(&mut rest, false, &class);
    }
    if style.has(LastClass) {
        last = split_off_end_class(&mut rest, true, &class);
    }
    let (min_width, max_width) = compute_width_range(&rest);
    let is_fixed = min_width == max_width && !style.is_loose && has_fixed_width(field, context);
    let default_bounds = if is_fixed { (min_width, Some(max_width)) } else { (min_width.min(1), None) };
    let is_sentence = field.alphabet.has_space && !field.is_whitespace();
    let style = if is_sentence { style.without(SameWidth).without(AdjacentWidths) } else { style };
    let (min, max) = style.choose_repeat_bounds((min_width, max_width), default_bounds);
    let class = Expr::class(class);
    Expr::concat([first, style.build_width_alternation(&class, &rest).unwrap_or_else(|| class.repeat(min, max)), last])
}

/// Returns an expression for backslash-escaped text, if some value escapes the closing quote or a delimiter.
fn build_escaped_text(field: &VariableField<'_>, context: &FieldContext) -> Option<Expr> {
    let is_escaped = |delimiter: &char| field.values.iter().any(|value| value.contains(&format!("\\{delimiter}")));
    let quote = find_closing_quote(context).into_iter().chain(['|', ',', ';', ':']).find(is_escaped)?;
    let unescaped = Expr::class(CharSet::from_iter([quote, '\\']).complement());
    let expr = Expr::alternation([unescaped, Expr::concat([Expr::literal("\\"), Expr::class(CharSet::any())])]).plus();
    field.values.iter().all(|value| is_full_match(&expr, value)).then_some(expr)
}

fn find_closing_quote(context: &FieldContext) -> Option<char> {
    context.terminators.first().copied().filter(|terminator| matches!(terminator, '"' | '\'' | '`'))
}

/// Removes the first character of `values`, or the last if `at_end`, and returns the class of those characters.
/// Returns an empty expression and changes nothing unless that class is narrower than `class`.
fn split_off_end_class(values: &mut [&str], at_end: bool, class: &CharSet) -> Expr {
    if values.iter().any(|value| value.is_empty() || !value.is_ascii()) {
        return Expr::empty();
    }
    let halves = values.iter().map(|value| match at_end {
        true => (&value[value.len() - 1..], &value[..value.len() - 1]),
        false => value.split_at(1),
    });
    let (end_chars, rest): (Vec<&str>, Vec<&str>) = halves.unzip();
    let end_class = Alphabet::from_values(end_chars).to_char_set(false).intersection(class);
    if end_class == *class {
        return Expr::empty();
    }
    values.copy_from_slice(&rest);
    Expr::class(end_class)
}

fn choose_class(field: &VariableField<'_>, style: PartStyle, context: &FieldContext) -> CharSet {
    let alphabet = &field.alphabet;
    let observed_class = || alphabet.to_char_set(alphabet.is_hex(field.get_width_range()) && !style.is_loose);
    if style.has(ObservedRanges) && alphabet.is_ascii() {
        return build_observed_ranges(field.values.iter().copied());
    }
    if let Some(letters) = find_small_alphabet(field).filter(|_| !style.is_loose) {
        return letters;
    }
    if style.has(ObservedClasses) || !alphabet.has_alphanumerics() {
        return observed_class();
    }
    let is_word = !alphabet.has_space && alphabet.symbols.iter().all(|&symbol| symbol == '_');
    let is_irregular = alphabet.has_complex_symbols() || (style.is_loose && !is_word);
    let terminators: Vec<char> = field.filter_absent_chars(&context.terminators).collect();
    let is_delimited = terminators.first().is_some_and(|&terminator| terminator != ' ');
    let is_free_text = match alphabet.has_space {
        true => is_irregular || !context.is_whole_value,
        false => (find_closing_quote(context).is_some() && !is_word) || (is_irregular && is_delimited),
    };
    if is_free_text {
        return CharSet::from_iter(terminators).complement();
    }
    if is_irregular {
        return field
            .filter_absent_chars(&[' ', '\t'])
            .chain(field.filter_absent_chars(&context.separators))
            .collect::<CharSet>()
            .complement();
    }
    // Identifiers that mix this many character types are conventionally written as `\w`.
    let evidence_count = [alphabet.digit_count > 0, alphabet.uppercase_count > 0, !context.is_whole_value]
        .into_iter()
        .filter(|&has| has)
        .count();
    if style.is_loose || (alphabet.lowercase_count > 0 && !alphabet.symbols.is_empty() && evidence_count >= 2) {
        return observed_class().union(&CharSet::word().difference(&terminators.into_iter().collect()));
    }
    observed_class()
}

/// Returns the letters of `field` if there are at most four distinct ones in a long text, as in DNA sequences.
fn find_small_alphabet(field: &VariableField<'_>) -> Option<CharSet> {
    let alphabet = &field.alphabet;
    let is_varied =
        alphabet.is_alphanumeric() && alphabet.digit_count == 0 && find_common_prefix(&field.values).len() < 2;
    let count = alphabet.lowercase_count + alphabet.uppercase_count;
    let letters: CharSet =
        (is_varied && count >= 16).then(|| field.values.iter().flat_map(|value| value.chars()).collect())?;
    (letters.len() <= 4 && count >= 6 * letters.len()).then_some(letters)
}

/// Whether equal widths in `field` indicate a fixed width. Words need more distinct values as evidence than codes.
fn has_fixed_width(field: &VariableField<'_>, context: &FieldContext) -> bool {
    let (alphabet, width) = (&field.alphabet, field.get_width_range().0);
    let is_key = alphabet.digit_count > 0 && alphabet.uppercase_count > 0 && width >= 8;
    let min_value_count = match (alphabet.digit_count > 0, alphabet.lowercase_count > 0) {
        _ if width == 1 && (!alphabet.has_letters() || !alphabet.symbols.is_empty()) => 1,
        _ if alphabet.has_space || (!alphabet.is_ascii() && width > 1) => 12,
        _ if !alphabet.symbols.is_empty() => {
            if is_key {
                4
            } else {
                12
            }
        }
        (true, _) if alphabet.is_hex((width, width)) && width.is_multiple_of(8) => 1,
        (true, _) => 3 - usize::from(width >= 6),
        (false, false) if context.is_in_fixed_width_code || width <= 2 => 2,
        (false, false) => 3 + usize::from(context.is_in_sentence),
        (false, true) => (width + 2).min(6),
    };
    field.values.len() >= min_value_count
}
