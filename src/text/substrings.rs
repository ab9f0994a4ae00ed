//! Finds common affixes, common substrings, and substrings that distinguish two sets of strings.

use super::direction::StringEnd;
use super::lexer::{Token, TokenClass, tokenize};

/// The maximum number of strings from which distinguishing substrings are extracted.
const MAX_SOURCE_STRINGS: usize = 8;
const MAX_TOKENS_PER_STRING: usize = 200;
const MAX_SUBSTRINGS: usize = 24;
/// A shorter part of a word is assumed to be common by chance.
const MIN_STEM_CHARS: usize = 3;

/// Returns affixes common to all `values` at `end`, shortest first: the outermost token, the affix up to the innermost
/// punctuation, and the longest common affix. No affix contains a digit.
pub(crate) fn find_common_affixes<'a>(values: &[&'a str], end: StringEnd) -> Vec<&'a str> {
    let first = values[0];
    let common_len = |other: &&str| {
        let pairs = end.iter_inward(first.chars()).zip(end.iter_inward(other.chars()));
        pairs.take_while(|(a, b)| a == b && !a.is_ascii_digit()).map(|(c, _)| c.len_utf8()).sum::<usize>()
    };
    let max_len = values.iter().map(common_len).min().unwrap_or(0);
    let split_affix = |text: &'a str, length: usize| match end {
        StringEnd::Start => text.split_at(length),
        StringEnd::End => (&text[text.len() - length..], &text[..text.len() - length]),
    };
    let tokens: Vec<Token<'_>> = tokenize(split_affix(first, max_len).0).collect();
    let mut boundaries: Vec<(usize, TokenClass)> = Vec::new();
    for token in end.iter_inward(tokens.iter()) {
        boundaries.push((boundaries.last().map_or(0, |boundary| boundary.0) + token.text().len(), token.class));
    }
    let splits_word = |value: &&'a str| {
        let (affix, rest) = split_affix(value, max_len);
        let (left, right) = end.select(((affix, rest), (rest, affix)));
        left.ends_with(char::is_alphabetic) && right.starts_with(char::is_lowercase)
    };
    if values.iter().any(splits_word)
        && end.iter_inward(tokens.iter()).last().is_some_and(|last| last.char_count < MIN_STEM_CHARS)
    {
        boundaries.pop();
    }
    let last_punctuation = boundaries.iter().rfind(|boundary| !boundary.1.is_alphanumeric());
    let mut lengths: Vec<usize> =
        [boundaries.first(), last_punctuation, boundaries.last()].iter().flatten().map(|boundary| boundary.0).collect();
    lengths.dedup();
    lengths.into_iter().map(|length| split_affix(first, length).0).collect()
}

/// Returns the affixes common to all `values` at `end` that contain a digit or are a minus sign: the affix up to the
/// innermost punctuation, one character if `values` are short and equally long, and the longest common affix.
pub(crate) fn find_numeric_affixes<'a>(values: &[&'a str], end: StringEnd) -> Vec<&'a str> {
    let first = values[0];
    let common_len = |other: &&str| {
        end.iter_inward(first.bytes())
            .zip(end.iter_inward(other.bytes()))
            .take_while(|(a, b)| a == b && a.is_ascii())
            .count()
    };
    let max_len = values.iter().map(common_len).min().unwrap_or(0);
    let affix = |length: usize| if end == StringEnd::Start { &first[..length] } else { &first[first.len() - length..] };
    let last_punctuation =
        end.iter_inward(affix(max_len).bytes()).zip(1..).filter(|(byte, _)| !byte.is_ascii_alphanumeric()).last();
    let is_fixed_width = values.iter().all(|value| value.len() == first.len() && value.len() <= 5);
    let lengths = [last_punctuation.map(|(_, length)| length), is_fixed_width.then_some(max_len.min(1)), Some(max_len)];
    let mut affixes: Vec<&str> = lengths.into_iter().flatten().map(affix).collect();
    affixes.retain(|affix| affix.contains(|c: char| c.is_ascii_digit()) || *affix == "-");
    affixes.sort_unstable_by_key(|affix| affix.len());
    affixes.dedup();
    affixes
}

/// Returns the words, or their longest substrings, that occur in all `texts`, longest first.
pub(crate) fn find_common_substrings<'a>(texts: &[&'a str]) -> Vec<&'a str> {
    let is_shared = |substring: &&str| texts.iter().all(|text| text.contains(substring));
    let longest_common_part = |word: &'a str| {
        let starts = word.char_indices().map(|(start, _)| start).take(32);
        let longest_from = |start: usize| {
            let ends = (start + MIN_STEM_CHARS + 1..=word.len()).filter_map(|end| word.get(start..end));
            ends.take_while(is_shared).last()
        };
        Some(word)
            .filter(|word| word.len() >= 3 && is_shared(word))
            .or_else(|| starts.filter_map(longest_from).max_by_key(|part| part.len()))
    };
    let words = tokenize(texts[0])
        .take(MAX_TOKENS_PER_STRING)
        .filter(|token| token.class != TokenClass::Digits && token.class.is_alphanumeric());
    let mut substrings: Vec<&str> = words.filter_map(|token| longest_common_part(token.text())).collect();
    substrings.sort_unstable_by_key(|substring| (std::cmp::Reverse(substring.len()), *substring));
    substrings.dedup();
    substrings
}

/// Returns the words, numbers and punctuation that occur in some of `texts` and in none of `negatives`, most frequent
/// first. A number, a short word or a token that also occurs in `negatives` is extended with its adjacent tokens.
pub(crate) fn find_distinguishing_substrings<'a>(texts: &[&'a str], negatives: &[&str]) -> Vec<&'a str> {
    let mut substrings: Vec<&str> = Vec::new();
    for text in texts.iter().take(MAX_SOURCE_STRINGS) {
        let tokens: Vec<Token<'_>> = tokenize(text).take(MAX_TOKENS_PER_STRING).collect();
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.class != TokenClass::Space) {
            let (before, after) = (index.saturating_sub(1), tokens.len().min(index + 2));
            let ranges = [index..index + 1, index..after, before..index + 1, before..after];
            let needs_context = token.class == TokenClass::Digits
                || (token.class.is_alphanumeric() && token.char_count <= MIN_STEM_CHARS);
            let mut expansions =
                ranges.into_iter().skip(if needs_context { 3 } else { 0 }).map(|range| Token::join(&tokens[range]));
            let substring = expansions.find(|substring| negatives.iter().all(|other| !other.contains(substring)));
            substrings.extend(substring.filter(|substring| !substrings.contains(substring) && substring != text));
        }
    }
    let count_containing =
        |substring: &str| texts.iter().take(MAX_SOURCE_STRINGS).filter(|text| text.contains(substring)).count();
    substrings.sort_by_cached_key(|substring| {
        (std::cmp::Reverse(count_containing(substring)), !substring.contains(char::is_alphabetic))
    });
    substrings.truncate(MAX_SUBSTRINGS);
    substrings
}
