//! Builds a kind's regex directly from text that all its lines contain: its event identifier, or a constant of its template.

use std::cmp::Reverse;

use crate::regex::expr::{CharSet, Expr, Regex};
use crate::text::direction::StringEnd;
use crate::text::substrings::find_common_affixes;

/// The maximum number of characters before an identifier that the regex includes, such as `"id":`.
const MAX_KEY_CHARS: usize = 12;

/// Returns a regex for the lines that contain the longest of `constants` that is in all `samples` and no `negatives`.
pub(super) fn build_constant_regex(constants: &[String], samples: &[&str], negatives: &[&str]) -> Option<Regex> {
    let is_distinctive = |constant: &&String| {
        samples.iter().all(|line| line.contains(*constant)) && !negatives.iter().any(|line| line.contains(*constant))
    };
    let constant = constants.iter().filter(is_distinctive).min_by_key(|constant| Reverse(constant.len()))?;
    Some(Regex::line(Expr::concat([build_wildcard(), Expr::literal(constant), build_wildcard()])))
}

/// Returns a regex for the lines that contain the identifier `event`, given the text before and after it in each
/// sample. The identifier is bounded by its key, if it has one, and by the adjacent characters.
pub(super) fn build_event_regex(event: &str, contexts: &[(&str, &str)]) -> Regex {
    let (prefixes, suffixes): (Vec<&str>, Vec<&str>) = contexts.iter().copied().unzip();
    let shared_prefix = find_common_affixes(&prefixes, StringEnd::End).into_iter().max_by_key(|affix| affix.len());
    let shared_prefix = shared_prefix.filter(|prefix| prefix.trim_end_matches([' ', '"']).ends_with([':', '=']));
    let key = shared_prefix.map_or("", |prefix| {
        let name = prefix.trim_end_matches([' ', '"', ':', '=']);
        &prefix[name.trim_end_matches(|c: char| c.is_alphabetic() || "_@".contains(c)).len()..]
    });
    let key = if key.chars().count() <= MAX_KEY_CHARS { key } else { "" };
    let preceding = prefixes.iter().map(|prefix| prefix[..prefix.len() - key.len()].chars().next_back());
    let following = suffixes.iter().map(|suffix| suffix.chars().next());
    Regex::line(Expr::concat([
        build_side(&preceding.collect::<Vec<_>>(), StringEnd::Start),
        Expr::literal(format!("{key}{event}")),
        build_side(&following.collect::<Vec<_>>(), StringEnd::End),
    ]))
}

/// Returns the expression from an identifier to the `end` of the line. `neighbors` has the adjacent character in each
/// sample, or `None` where the line ends.
fn build_side(neighbors: &[Option<char>], end: StringEnd) -> Expr {
    let characters = CharSet::from_ranges(neighbors.iter().flatten().map(|&c| (c, c)));
    if characters.is_empty() {
        return Expr::empty();
    }
    let side = match end {
        StringEnd::Start => Expr::concat([build_wildcard(), Expr::class(characters)]),
        StringEnd::End => Expr::concat([Expr::class(characters), build_wildcard()]),
    };
    if neighbors.contains(&None) { side.optional() } else { side }
}

fn build_wildcard() -> Expr {
    Expr::class(CharSet::any()).star()
}
