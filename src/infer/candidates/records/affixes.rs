//! The text that lines share at their start or end.

use crate::regex::expr::Expr;
use crate::regex::expr::record::build_line_rest;
use crate::text::lexer::is_word_char;

/// Returns the longest prefix of all `texts`.
pub(super) fn find_common_prefix<'a>(texts: &[&'a str]) -> &'a str {
    let mut prefixes = (0..=texts[0].len()).filter_map(|length| texts[0].get(..length));
    prefixes.rfind(|prefix| texts.iter().all(|text| text.starts_with(prefix))).unwrap_or_default()
}

/// Returns the longest suffix of all `texts`.
pub(super) fn find_common_suffix<'a>(texts: &[&'a str]) -> &'a str {
    let mut suffixes = (0..=texts[0].len()).filter_map(|offset| texts[0].get(offset..));
    suffixes.find(|suffix| texts.iter().all(|text| text.ends_with(suffix))).unwrap_or_default()
}

/// Returns the value of all `items`, or `None` if they differ.
pub(super) fn find_common_value<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|first| items.all(|item| item == *first))
}

/// Returns the longest prefix of `text` whose characters satisfy `predicate`.
pub(super) fn take_prefix(text: &str, predicate: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(predicate).len()]
}

/// Splits `text` into the punctuation and spaces before its first name, that name, and the rest.
pub(super) fn split_at_name(text: &str) -> (&str, &str, &str) {
    let marker = take_prefix(text, |c| !is_word_char(c));
    let name = take_prefix(&text[marker.len()..], |c| is_word_char(c) || c == '-');
    (marker, name, &text[marker.len() + name.len()..])
}

/// Returns `prefix.*`.
pub(super) fn build_prefixed_line(prefix: Expr) -> Expr {
    Expr::concat([prefix, build_line_rest()])
}

/// Returns `.*suffix`.
pub(super) fn build_suffixed_line(suffix: Expr) -> Expr {
    Expr::concat([build_line_rest(), suffix])
}
