//! Generates near misses: strings one edit from a match that contain no match.

use super::{Explainer, LineResult, MatchFailure};
use crate::budget::Budget;

/// The number of edited strings that are tested.
const MAX_ATTEMPTS: usize = 60;
/// The texts that an edit inserts, or substitutes for one character.
const REPLACEMENTS: [&str; 5] = ["", "x", "7", "-", " "];

impl Explainer<'_> {
    /// Returns up to `count` strings that differ by one character from one of `matches` and are verified to contain no
    /// match. Each fails at a different part, and they are in the order of those parts.
    pub fn generate_near_misses(
        &self,
        matches: &[String],
        count: usize,
        budget: &Budget,
    ) -> Vec<(String, MatchFailure)> {
        let (mut misses, mut random) = (Vec::<(String, MatchFailure)>::new(), fastrand::Rng::with_seed(0));
        for text in matches.iter().cycle().take(MAX_ATTEMPTS) {
            if misses.len() == count || budget.check().is_err() {
                break;
            }
            let edited = apply_random_edit(text, &mut random);
            if let Ok(LineResult::Failure(failure)) = self.test_line(&edited)
                && misses.iter().all(|(_, other)| other.part.range != failure.part.range)
            {
                misses.push((edited, failure));
            }
        }
        misses.sort_by_key(|(_, failure)| failure.part.range.start);
        misses
    }
}

/// Deletes, replaces or inserts one character of `text`.
fn apply_random_edit(text: &str, random: &mut fastrand::Rng) -> String {
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    let end = if random.bool() { text.ceil_char_boundary(start + 1) } else { start };
    [&text[..start], REPLACEMENTS[random.usize(..REPLACEMENTS.len())], &text[end..]].concat()
}
