//! What identifies a line among the lines of its record.

use crate::text::indentation::strip_indentation;

/// Returns the start of `line` through its first run of letters, or before its first digit, without indentation.
pub(super) fn get_signature(line: &str) -> &str {
    let text = strip_indentation(line);
    let rest = text.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_start_matches(is_name_char);
    &text[..text.len() - rest.len()]
}

/// Iterates over the words of `text` that have only letters, except single letters.
pub(super) fn iter_text_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic))
}

fn is_name_char(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}
