//! Expressions for fields that a character class would overgeneralize: enumerations and repeated substrings.

use super::field::VariableField;
use super::restriction::PartStyle;
use super::restriction::Restriction::{Validated, Vocabulary};
use crate::regex::expr::Expr;

/// The maximum number of words in an inferred enumeration.
const MAX_ENUMERATED_WORDS: usize = 8;

/// Returns the alternation of the values of `field`, if they recur so often that other values are unlikely.
pub(super) fn build_enumeration(field: &VariableField<'_>, style: PartStyle) -> Option<Expr> {
    let (alphabet, count) = (&field.alphabet, field.values.len());
    if (style.is_loose && !style.has(Vocabulary))
        || !(2..=MAX_ENUMERATED_WORDS).contains(&count)
        || !alphabet.has_letters()
    {
        return None;
    }
    let is_closed_set = |weights: &[usize]| {
        // Short codes recur by chance more often than words do.
        let min_mean_weight = if alphabet.lowercase_count > 0 || field.get_width_range().1 > 3 { 2 } else { 5 };
        alphabet.digit_count == 0
            && weights.iter().all(|&weight| weight > 1)
            && field.count_occurrences() >= min_mean_weight * weights.len()
    };
    let is_validated = style.has(Validated) && 2 * field.count_occurrences() >= 3 * count && alphabet.digit_count == 0;
    if is_validated || (field.pattern.is_none() && is_closed_set(&field.weights)) {
        return Some(Expr::one_of(&field.values));
    }
    let mut folded = std::collections::BTreeMap::new();
    for (value, weight) in field.values.iter().zip(&field.weights) {
        *folded.entry(value.to_ascii_lowercase()).or_insert(0) += weight;
    }
    let weights: Vec<usize> = folded.values().copied().collect();
    let is_requested = style.has(Vocabulary)
        && alphabet.digit_count == 0
        && folded.len() < field.count_occurrences()
        && folded.len() <= 5;
    match folded.len() < count {
        true => (is_requested || is_closed_set(&weights))
            .then(|| Expr::alternation(folded.keys().map(|word| build_case_insensitive(word)))),
        false => is_requested.then(|| Expr::one_of(&field.values)),
    }
}

/// Returns an expression that matches `word` with each ASCII letter in either case.
pub(crate) fn build_case_insensitive(word: &str) -> Expr {
    Expr::concat(
        word.chars().map(|c| Expr::class([c.to_ascii_lowercase(), c.to_ascii_uppercase()].into_iter().collect())),
    )
}

/// Returns an expression like `a(?:bc)+d`, if `values` differ only in the repetition count of one substring.
pub(super) fn build_repeated_substring(values: &[&str]) -> Option<Expr> {
    /// Bounds the running time, since every offset in the shortest value is tried.
    const MAX_STEM_BYTES: usize = 64;
    let stem = *values.iter().min_by_key(|value| value.len())?;
    let longest = *values.iter().max_by_key(|value| value.len())?;
    let period = values.iter().map(|value| value.len() - stem.len()).fold(0, compute_gcd);
    if values.len() < 3 || period == 0 || stem.len() > MAX_STEM_BYTES {
        return None;
    }
    (0..=stem.len()).find_map(|offset| {
        let (prefix, suffix) = stem.split_at_checked(offset)?;
        let substring = longest.get(offset..offset + period)?;
        let is_match = |value: &&str| {
            let middle = value.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix));
            middle.is_some_and(|middle| middle.trim_start_matches(substring).is_empty())
        };
        let rest = suffix.trim_start_matches(substring);
        let repetition = Expr::literal(substring).repeat((rest.len() < suffix.len()).into(), None);
        values.iter().all(is_match).then(|| Expr::concat([Expr::literal(prefix), repetition, Expr::literal(rest)]))
    })
}

fn compute_gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { compute_gcd(b, a % b) }
}
