//! Groups candidates with the same match set, and orders the regexes that express one such class.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::infer::input::CandidateRegex;
use crate::infer::rank::search::{ScoredCandidate, SearchSpace};

/// Among candidates with the same match set the shortest is preferred. One score point offsets this many characters.
const CHARS_PER_SCORE_POINT: f32 = 1.5;

const MAX_EQUIVALENT_CANDIDATES: usize = 6;
/// The probability of a match set is the sum over this many of its best candidates, in training as in inference.
pub(crate) const MAX_SUMMED_EQUIVALENTS: usize = 2;

/// The candidates with one match set, best first, with the score of the best.
pub(super) type EquivalenceClass<C> = ScoredCandidate<Vec<ScoredCandidate<C>>>;

/// Returns the equivalence classes of `ranked`, best first.
pub(super) fn group_by_match_set<C>(ranked: Vec<ScoredCandidate<C>>) -> Vec<EquivalenceClass<C>> {
    let (mut classes, mut class_indexes) = (Vec::new(), FxHashMap::default());
    for scored in ranked {
        let index = *class_indexes.entry(scored.match_set).or_insert(classes.len());
        if index == classes.len() {
            classes.push(ScoredCandidate { candidate: Vec::new(), score: scored.score, match_set: scored.match_set });
        }
        classes[index].candidate.push(scored);
    }
    classes
}

/// Returns the regexes of `equivalents`, best first and the inexact ones last. No work is done until the first is requested.
pub(super) fn build_class_regexes<S: SearchSpace>(
    space: &S,
    mut equivalents: Vec<ScoredCandidate<S::Candidate>>,
) -> impl Iterator<Item = CandidateRegex> {
    let select_shortest = move || {
        equivalents.sort_by_cached_key(|scored| {
            (space.estimate_length(&scored.candidate) as f32 - CHARS_PER_SCORE_POINT * scored.score) as i32
        });
        equivalents.into_iter().take(MAX_EQUIVALENT_CANDIDATES)
    };
    let mut regexes = std::iter::once_with(select_shortest).flatten().flat_map(move |scored| {
        let candidate = space.simplify_candidate(scored.candidate);
        space.build_regexes(&candidate).into_iter().map(move |regex| (space.is_exact(&candidate, &regex), regex))
    });
    let mut inexact_regexes = VecDeque::new();
    std::iter::from_fn(move || {
        for (is_exact, regex) in regexes.by_ref() {
            if is_exact {
                return Some(regex);
            }
            inexact_regexes.push_back(regex);
        }
        inexact_regexes.pop_front()
    })
}
