//! Separates unrelated edits within one line.

use super::Pair;
use super::text::{has_letter, measure_common_affixes};
use crate::text::lexer::{is_word_char, split_runs};

/// If `pair` renames several words in unrelated ways, returns `pair.from` with only the first rename applied.
pub(crate) fn apply_first_rename(pair: Pair<'_>) -> Option<String> {
    let [old, new] = [pair.from, pair.to].map(|text| split_runs(text, is_word_char, |_| false).collect::<Vec<_>>());
    let changed: Vec<(&str, &str)> =
        old.iter().copied().zip(new.iter().copied()).filter(|words| words.0 != words.1).collect();
    let is_rename = |&(word, name): &(&str, &str)| {
        let is_moved = |text: &str| {
            old.iter().any(|old_word| has_letter(old_word) && old_word.to_lowercase().starts_with(&text.to_lowercase()))
        };
        has_letter(word) && has_letter(name) && !is_moved(name)
    };
    let first = *changed.first().filter(|_| old.len() == new.len() && changed.iter().all(is_rename))?;
    // Renames that change their words in the same way count as one edit.
    let as_pair = |(from, to)| Pair { from, to };
    if changed.iter().all(|&words| are_similar_edits(as_pair(first), as_pair(words)) || words == first) {
        return None;
    }
    Some(old.into_iter().zip(new).map(|words| if words == first { words.1 } else { words.0 }).collect())
}

/// Whether the deleted or the inserted texts of `a` and `b` are equal, or share a prefix or suffix of 3 bytes or more.
pub(crate) fn are_similar_edits(a: Pair<'_>, b: Pair<'_>) -> bool {
    fn extract_changed_texts(Pair { from, to }: Pair<'_>) -> [&str; 2] {
        let (prefix_bytes, suffix_bytes) = measure_common_affixes(from, to);
        [&from[prefix_bytes..from.len() - suffix_bytes], &to[prefix_bytes..to.len() - suffix_bytes]]
    }
    extract_changed_texts(a).into_iter().zip(extract_changed_texts(b)).any(|(a, b)| {
        let (prefix_bytes, suffix_bytes) = measure_common_affixes(a, b);
        (a == b && !a.is_empty()) || prefix_bytes.max(suffix_bytes) >= 3
    })
}
