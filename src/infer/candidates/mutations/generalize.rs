//! Generalizes the text that a mutation inserts.

use crate::regex::render::EditSyntax;
use crate::text::lexer::{TokenClass, tokenize};

/// The cost of each literal character, up to [`MAX_COSTED_CHARS`] per token.
const LITERAL_CHAR_COST: f64 = 0.08;
const MAX_COSTED_CHARS: usize = 6;
/// The extra cost of a literal number, which is more often a value than a keyword.
const LITERAL_NUMBER_COST: f64 = 0.4;
const NUMBER_CLASS_COST: f64 = 0.2;
const WORD_CLASS_COST: f64 = 1.2;
const WILDCARD_COST: f64 = 2.0;

/// Returns regexes that match `text`, with their costs: the literal, then increasingly general forms.
pub(super) fn generalize_text(text: &[char], syntax: EditSyntax) -> Vec<(String, f64)> {
    let plus = syntax.format_quantifier(1, None);
    let string = String::from_iter(text);
    let mut forms = vec![(String::new(), 0.0); 3];
    for token in tokenize(&string) {
        let chars: Vec<char> = token.text().chars().collect();
        let is_number = token.class == TokenClass::Digits;
        let literal_cost = LITERAL_CHAR_COST * chars.len().min(MAX_COSTED_CHARS) as f64;
        for (level, (form, cost)) in forms.iter_mut().enumerate() {
            let class = match token.class {
                TokenClass::Digits if level > 0 => Some((syntax.get_digit_class(), NUMBER_CLASS_COST)),
                TokenClass::Lower if level > 1 => Some(("[a-z]", WORD_CLASS_COST)),
                TokenClass::Upper if level > 1 => Some(("[A-Z]", WORD_CLASS_COST)),
                TokenClass::Title if level > 1 => Some(("[A-Za-z]", WORD_CLASS_COST)),
                _ => None,
            };
            if let Some((class, class_cost)) = class {
                form.extend([class, &plus]);
                *cost += class_cost;
            } else {
                *form += &syntax.format_literal(&chars);
                *cost += literal_cost + if is_number { LITERAL_NUMBER_COST * (chars.len() as f64).sqrt() } else { 0.0 };
            }
        }
    }
    forms.extend(format_wildcard(text, syntax));
    forms.dedup_by(|a, b| a.0 == b.0);
    forms
}

/// Returns a regex that keeps the delimiters at both ends of `text` and has one wildcard between them.
fn format_wildcard(text: &[char], syntax: EditSyntax) -> Option<(String, f64)> {
    let start = text.iter().position(|c| c.is_alphanumeric())?;
    let end = text.iter().rposition(|c| c.is_alphanumeric())? + 1;
    let has_space = text[start..end].iter().any(|c| c.is_whitespace());
    let class = if has_space { "." } else { syntax.get_non_space_class() };
    let (prefix, suffix) = (syntax.format_literal(&text[..start]), syntax.format_literal(&text[end..]));
    // Without a delimiter, the wildcard also absorbs errors in the adjacent nodes.
    let cost = if prefix.is_empty() && suffix.is_empty() { 2.5 * WILDCARD_COST } else { WILDCARD_COST };
    Some((format!("{prefix}{class}{}{suffix}", syntax.format_quantifier(1, None)), cost))
}

/// Returns a regex for `text` in which each number is a class with the exact count of its digits, after a literal
/// prefix of `prefix_length` characters.
pub(super) fn format_fixed_width(text: &[char], prefix_length: usize, syntax: EditSyntax) -> String {
    let mut form = syntax.format_literal(&text[..prefix_length]);
    for run in text[prefix_length..].chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            form.extend([
                syntax.get_digit_class(),
                &syntax.format_quantifier(run.len() as u32, Some(run.len() as u32)),
            ]);
        } else {
            form += &syntax.format_literal(run);
        }
    }
    form
}
