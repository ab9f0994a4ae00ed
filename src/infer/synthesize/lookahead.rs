//! Builds the negative lookahead that excludes negative examples by their text.

use super::{SynthesisOptions, synthesize_without_lookahead};
use crate::budget::Budget;
use crate::regex::expr::{Boundary, CharSet, Expr, RegexSide};
use crate::regex::matcher::interpreter::is_full_match;
use crate::text::substrings;

/// With more false positives than this, none is excluded individually.
const MAX_EXCEPTIONS: usize = 12;

/// Returns a negative lookahead and the `negatives` that it does not exclude. The lookahead contains a word that occurs
/// in at least half of the false positives. If the best expression `is_enumeration`, it also contains the false
/// positives that no restriction excludes.
pub(super) fn choose_negative_lookahead<'a>(
    positives: &[&str],
    negatives: &[&'a str],
    is_enumeration: bool,
    options: SynthesisOptions<'_>,
    budget: &Budget,
) -> Option<(RegexSide, Vec<&'a str>)> {
    let find_exclusive_words = |texts: &[&'a str]| {
        let mut words = substrings::find_distinguishing_substrings(texts, positives);
        words.retain(|word| word.chars().filter(|c| c.is_alphanumeric()).count() >= 3);
        words
    };
    let count_containing = |word: &str, texts: &[&str]| texts.iter().filter(|text| text.contains(word)).count();
    if !is_enumeration && find_exclusive_words(negatives).iter().all(|word| count_containing(word, negatives) < 2)
        || budget.check().is_err()
    {
        return None;
    }
    let synthesize_best = |negatives: &[&str]| {
        synthesize_without_lookahead(positives, negatives, SynthesisOptions { max_candidates: 1, ..options }, budget)
            .0
            .swap_remove(0)
    };
    let unrestricted = synthesize_best(&[]).expr;
    let mut false_positives: Vec<&str> =
        negatives.iter().copied().filter(|text| is_full_match(&unrestricted, text)).collect();
    let common_word = find_exclusive_words(&false_positives)
        .into_iter()
        .find(|word| count_containing(word, &false_positives) >= false_positives.len().div_ceil(2).max(2));
    let mut words: Vec<&str> = common_word.into_iter().collect();
    false_positives.retain(|text| !words.iter().any(|word| text.contains(word)));
    let mut exceptions = Vec::new();
    if is_enumeration
        && false_positives.len() <= MAX_EXCEPTIONS
        && !false_positives.is_empty()
        && (words.is_empty() || synthesize_best(&false_positives).is_enumeration)
    {
        let inseparable: Vec<&str> = false_positives
            .iter()
            .copied()
            .filter(|text| false_positives.len() == 1 || synthesize_best(&[text]).is_enumeration)
            .collect();
        for text in if inseparable.is_empty() { false_positives } else { inseparable } {
            match find_exclusive_words(&[text])[..] {
                [word] if word.contains(char::is_alphabetic) => words.push(word),
                _ => exceptions.push(text),
            }
        }
    }
    let rest = negatives
        .iter()
        .copied()
        .filter(|text| !exceptions.contains(text) && !words.iter().any(|word| text.contains(word)));
    Some((build_negative_lookahead(&words, &exceptions, positives.iter().copied())?, rest.collect()))
}

/// Returns a lookahead that excludes any text containing one of `substrings`, and each of `exceptions`. A long
/// exception is shortened to a prefix that distinguishes it from `positives`.
pub(crate) fn build_negative_lookahead<'a>(
    substrings: &[&str],
    exceptions: &[&str],
    positives: impl Iterator<Item = &'a str> + Clone,
) -> Option<RegexSide> {
    /// An exception up to this length is never shortened.
    const MAX_VERBATIM_BYTES: usize = 32;
    let any = || Expr::class(CharSet::any()).star();
    let build_prefix = |text: &'_ str| {
        let common_len =
            positives.clone().map(|positive| text.bytes().zip(positive.bytes()).take_while(|(a, b)| a == b).count());
        let common_len = text.ceil_char_boundary(common_len.max().unwrap_or(0) + 1);
        let end = text[common_len..].find(' ').map(|offset| common_len + offset)?;
        (text.len() > MAX_VERBATIM_BYTES).then(|| Expr::literal(&text[..end]))
    };
    let containing = (!substrings.is_empty()).then(|| Expr::concat([any(), Expr::one_of(substrings)]));
    let prefixes: Vec<Expr> =
        containing.into_iter().chain(exceptions.iter().filter_map(|text| build_prefix(text))).collect();
    let verbatim: Vec<&str> = exceptions.iter().copied().filter(|text| build_prefix(text).is_none()).collect();
    if verbatim.is_empty() {
        return (!prefixes.is_empty())
            .then(|| RegexSide { context: Expr::alternation(prefixes), boundary: Boundary::Open });
    }
    let open = prefixes.into_iter().map(|prefix| Expr::concat([prefix, any()]));
    Some(RegexSide { context: Expr::alternation(open.chain([Expr::one_of(&verbatim)])), boundary: Boundary::Line })
}
