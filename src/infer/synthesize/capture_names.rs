//! Derives capture group names from the text before a value.

use crate::text::lexer::{TokenClass, tokenize};
use crate::text::lexicon;

/// Returns the key at the end of `before`, in snake case: `port` for `port=`, `"port": "` or `port `.
pub(crate) fn find_preceding_key(before: &str) -> Option<String> {
    let trimmed = before.trim_end_matches([' ', '"', '\'', '=', ':', '[', '(', '<', '#']);
    let separator = &before[trimmed.len()..];
    let key = &trimmed[trimmed.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-').len()..];
    let key = key.trim_matches(['-', '_']);
    let is_assigned =
        separator.contains('=') || (separator.contains(':') && (key.len() > 1 || separator.contains('"')));
    if ends_with_source_file(trimmed) {
        return None;
    }
    let is_word = key.len() > 1 && key.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_all_caps(key);
    let is_value = lexicon::is_month_or_weekday(key) || trimmed.trim_end_matches(key).ends_with(['.', '/']);
    let is_name = is_assigned || (is_word && !lexicon::is_stop_word(key) && !is_value);
    (is_name && key.starts_with(|c: char| c.is_ascii_alphabetic())).then(|| to_snake_case(key))
}

/// Whether `text` ends with a source file name such as `main.py`, whose extension is not a key.
pub(crate) fn ends_with_source_file(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, extension)| lexicon::is_source_extension(extension))
}

/// Converts `key` to snake case: `max_size` for `maxSize` or `Max size`.
pub(crate) fn to_snake_case(key: &str) -> String {
    let mut name = String::new();
    for token in tokenize(key).filter(|token| token.text().starts_with(char::is_alphanumeric)) {
        if !name.is_empty() && token.class != TokenClass::Digits {
            name.push('_');
        }
        name.push_str(&token.text().to_ascii_lowercase());
    }
    name
}

/// Whether `word` has no lowercase letter, like log levels and HTTP methods, which are values and not keys.
fn is_all_caps(word: &str) -> bool {
    !word.bytes().any(|byte| byte.is_ascii_lowercase())
}
