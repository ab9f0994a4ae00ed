//! Collects the hypotheses of a correction: the results of a new search, and a local search from the previous regex.

use rustc_hash::FxHashSet;

use super::Correction;
use super::combine::unite_bodies;
use super::components::estimate_length;
use super::derivation::{Derivation, Source};
use super::exclusions::{add_exclusion, build_exception};
use super::mutation::mutate_component;
use super::pool::{Expression, HypothesisPool};
use super::sample::{CorrectionSample, Matches};
use super::scorer::CorrectionScorer;
use super::variants::VariantGenerator;
use crate::budget::{Budget, StopReason};
use crate::infer::candidates::equivalence::{EquivalenceClass, build_class_regexes, group_by_match_set};
use crate::infer::input::{CandidateRegex, InferenceInput};
use crate::infer::rank::search::{ScoredCandidate, SearchSpace, search_candidates};
use crate::infer::rank::weights::Weights;
use crate::regex::backtracking::make_safe;
use crate::regex::expr::Regex;

/// The maximum number of match sets from the search for all labels, and from the search for the missed examples.
const MAX_SEARCH_RESULTS: usize = 64;
const MAX_BRANCHES: usize = 24;
/// The maximum number of search candidates whose components may replace those of another regex.
const MAX_DONORS: usize = 64;
/// The number of best hypotheses whose variants are added after those of the previous regex.
const EXPANSION_COUNT: usize = 2;
/// The length by which a union of whole lines ranks among the regexes with its matches. A search result has length 0,
/// so a union wins if the search expresses its matches only by an unlikely list, such as one of timestamps.
const UNION_LENGTH: usize = 8;

/// One match set of a search.
pub(super) struct SearchResult<'h> {
    pub matches: Matches,
    /// The best score of the search minus that of this result.
    pub deficit: f32,
    expression: Expression<'h>,
}

/// `space` is that of all labels, and `branch_space` that of the missed examples alone.
pub(super) fn collect_hypotheses<'h, S: SearchSpace>(
    correction: &'h Correction<'_, '_>,
    sample: &'h CorrectionSample,
    space: &'h S,
    branch_space: Option<&'h S>,
    input: &InferenceInput<'_, '_>,
) -> (HypothesisPool<'h>, StopReason) {
    let search = |space: &S| search_candidates(space, &Weights::default(), input.alpha, input.budget);
    let (candidates, stop) = search(space);
    let donors = list_donors(space, &candidates);
    let results = list_search_results(space, candidates, sample, MAX_SEARCH_RESULTS);
    let mut pool = HypothesisPool::new(CorrectionScorer::new(correction, sample, &results));
    for SearchResult { matches, deficit, mut expression } in results {
        expression.derivation = expression.derivation.add_step(Source::Search, deficit);
        pool.add_expression(matches, expression);
    }
    if correction.is_satisfied() {
        return (pool, stop);
    }
    let (base, derivation) = add_exceptions(correction, &pool.scorer);
    if let Some(space) = branch_space {
        let branches = list_search_results(space, search(space).0, sample, MAX_BRANCHES);
        branches.into_iter().for_each(|branch| add_union(&mut pool, &base, derivation, branch));
    }
    let generator = VariantGenerator::new(sample, donors);
    if let [component] = generator.find_failing_components(&base)[..]
        && correction.options.uses_mutations
        && input.budget.check().is_ok()
    {
        for (regex, cost) in mutate_component(&base, component, sample) {
            pool.add_regex(regex, derivation.add_step(Source::Mutation, cost));
        }
    }
    let start = match correction.missed_positives.is_empty() {
        true => (correction.previous.clone(), Derivation::default()),
        false => (base.clone(), derivation),
    };
    pool.add_regex(base, derivation);
    run_local_search(&mut pool, &generator, start, input.budget);
    (pool, stop)
}

/// Adds the variants of `start`, and then repeatedly those of the best regex in `pool` that was not varied yet.
fn run_local_search(
    pool: &mut HypothesisPool<'_>,
    generator: &VariantGenerator<'_>,
    start: (Regex, Derivation),
    budget: &Budget,
) {
    let (mut next, mut expanded) = (Some(start), FxHashSet::default());
    while let Some((base, derivation)) = next.take().filter(|_| expanded.len() <= EXPANSION_COUNT) {
        for (regex, derivation) in generator.list_variants(&base, derivation) {
            if pool.is_exhausted() || budget.check().is_err() {
                return;
            }
            pool.add_regex(regex, derivation);
        }
        expanded.insert(base);
        let best = pool.rank_templates().find(|(regex, _)| !expanded.contains(*regex));
        next = best.map(|(regex, derivation)| (regex.clone(), derivation));
    }
}

fn list_search_results<'h, S: SearchSpace>(
    space: &'h S,
    candidates: Vec<ScoredCandidate<S::Candidate>>,
    sample: &CorrectionSample,
    limit: usize,
) -> Vec<SearchResult<'h>> {
    let best_score = candidates.first().map_or(0.0, |best| best.score);
    let to_result = |class: EquivalenceClass<S::Candidate>| {
        let best = &class.candidate[0].candidate;
        let template = space.assemble_components(best);
        let mut derivation = Derivation::default();
        derivation.length = template.as_ref().map_or(0, estimate_length);
        derivation.needs_lookahead = space.needs_lookahead(best);
        let matches = sample.convert_spans(&space.find_matches(best));
        let regexes = Box::new(build_class_regexes(space, class.candidate));
        SearchResult {
            matches,
            deficit: best_score - class.score,
            expression: Expression { derivation, template, regexes },
        }
    };
    group_by_match_set(candidates).into_iter().take(limit).map(to_result).collect()
}

fn list_donors<S: SearchSpace>(space: &S, candidates: &[ScoredCandidate<S::Candidate>]) -> Vec<(Regex, f32)> {
    let to_donor = |scored: &ScoredCandidate<S::Candidate>| {
        Some((space.assemble_components(&scored.candidate)?, candidates[0].score - scored.score))
    };
    candidates.iter().take(MAX_DONORS).filter_map(to_donor).collect()
}

/// Returns the previous regex with a negative lookahead for the text of the counter-examples that it matches.
fn add_exceptions(correction: &Correction<'_, '_>, scorer: &CorrectionScorer<'_>) -> (Regex, Derivation) {
    let negatives = &scorer.sample.negatives[..scorer.sample.matched_count];
    match build_exception(scorer.sample, negatives, &scorer.previous_matches) {
        Some(lookahead) => {
            let derivation = Derivation::default().add_step(Source::Exception, negatives.len() as f32);
            (add_exclusion(&correction.previous, &lookahead), derivation)
        }
        None => (correction.previous.clone(), Derivation::default()),
    }
}

/// Adds the union of `base`, which has the previous matches and `derivation`, with `branch`.
fn add_union<'h>(pool: &mut HypothesisPool<'h>, base: &Regex, derivation: Derivation, branch: SearchResult<'h>) {
    let mut matches = [branch.matches.as_slice(), &pool.scorer.previous_matches].concat();
    matches.sort_by_key(|range| range.start);
    matches.dedup();
    let mut derivation = derivation.add_step(Source::SearchUnion, branch.deficit).with_form_of(base);
    derivation.length = UNION_LENGTH;
    let base = base.clone();
    let unite =
        move |branch: CandidateRegex| make_safe(unite_bodies(&base, &branch.regex.body)).map(CandidateRegex::from);
    let regexes = Box::new(branch.expression.regexes.filter_map(unite));
    pool.add_expression(matches, Expression { derivation, template: None, regexes });
}
