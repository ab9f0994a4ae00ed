//! The moves of the search for whole lines, between sets of predicates and between outlines.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::outline::Outline;
use super::predicates::LinePredicate;
use super::{GroupSet, LineSearchSpace};
use crate::infer::input::{CandidateRegex, InferenceInput};
use crate::infer::rank::attributes::emit_shared_symbol;
use crate::infer::rank::inputs::SymbolPosition;
use crate::infer::rank::model::{FeatureSink, PredicateRole};
use crate::infer::rank::network::{LINE_NETWORK, Network};
use crate::infer::rank::search::{MatchSetSummary, SearchSpace};
use crate::text::direction::StringEnd;
use crate::text::document::Span;

/// The maximum number of initial candidates that require a single predicate.
const MAX_SINGLE_PREDICATES: usize = 106;
/// The number of additional candidates that are scored if there are outlines.
const OUTLINE_STEPS: u64 = 100;
/// Exceeds the effect of any difference in score between equivalent candidates.
const OUTLINE_LENGTH_PENALTY: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct LineCandidate {
    pub groups: GroupSet,
    /// `None` if `groups` is an intersection of predicates.
    pub(super) outline: Option<Outline>,
}

impl From<GroupSet> for LineCandidate {
    fn from(groups: GroupSet) -> Self {
        Self { groups, outline: None }
    }
}

impl LineSearchSpace<'_, '_> {
    /// Returns the candidates of those `outlines` that match all positive examples and no negative example.
    fn resolve_outlines(&self, outlines: Vec<Outline>) -> impl Iterator<Item = LineCandidate> {
        let resolve_outline = |outline| {
            let groups = self.outlines.as_ref()?.find_groups(outline)?;
            let is_consistent = groups.count_ones(self.table.negatives.clone()) == 0;
            is_consistent.then_some(LineCandidate { groups, outline: Some(outline) })
        };
        outlines.into_iter().filter_map(resolve_outline)
    }

    /// Each neighbor adds a near-miss group, drops a required predicate, or restores a dropped one.
    fn find_predicate_neighbors(&self, candidate: &GroupSet) -> Vec<GroupSet> {
        let roles = self.assign_roles(candidate);
        let indexes_with_role = |role| (0..roles.len()).filter(|&index| roles[index] == Some(role)).collect::<Vec<_>>();
        let required = indexes_with_role(PredicateRole::Required);
        let without = |dropped: usize| {
            self.intersect_matches(
                required.iter().filter(|&&index| index != dropped).map(|&index| &self.predicates[index]),
            )
        };
        let specializations = indexes_with_role(PredicateRole::Dropped)
            .into_iter()
            .rev()
            .map(|index| candidate & &self.predicates[index].matches);
        let generalizations =
            required.iter().map(|&index| without(index)).chain(self.find_generalizations(candidate, &roles));
        generalizations.chain(specializations).collect()
    }
}

impl SearchSpace for LineSearchSpace<'_, '_> {
    type Candidate = LineCandidate;

    const MAX_STEPS: u64 = 320;

    fn get_max_steps(&self) -> u64 {
        Self::MAX_STEPS + if self.outlines.is_some() { OUTLINE_STEPS } else { 0 }
    }

    fn example_diversity(&self) -> f32 {
        self.example_diversity
    }

    fn get_input(&self) -> &InferenceInput<'_, '_> {
        self.input
    }

    fn get_network(&self) -> Option<&'static Network> {
        self.attributes.as_ref().map(|_| &*LINE_NETWORK)
    }

    fn emit_example_inputs(&self, sink: &mut impl FeatureSink) {
        let texts = || self.input.positives.iter().map(|example| example.text);
        emit_shared_symbol(texts(), StringEnd::Start, SymbolPosition::SharedBefore, sink);
        emit_shared_symbol(texts(), StringEnd::End, SymbolPosition::SharedAfter, sink);
    }

    /// Returns the groups that satisfy all predicates, all keyword predicates or a single predicate, and the outlines
    /// with a single part.
    fn initial_candidates(&self) -> Vec<LineCandidate> {
        let keywords = self.intersect_matches(self.predicates.iter().filter(|evaluated| evaluated.is_keyword));
        let single = self.predicates.iter().rev().map(|evaluated| evaluated.matches.clone());
        let synthesized =
            self.predicates.iter().filter(|evaluated| matches!(evaluated.predicate, LinePredicate::Synthesized(_)));
        let first = synthesized
            .map(|evaluated| evaluated.matches.clone())
            .chain([keywords, self.intersect_matches(self.predicates.iter())]);
        let outlines = self.outlines.as_ref().map(|outlines| outlines.list_initial_outlines());
        let group_sets = first.chain(single.take(MAX_SINGLE_PREDICATES));
        group_sets.map(LineCandidate::from).chain(self.resolve_outlines(outlines.unwrap_or_default())).collect()
    }

    fn find_neighbors(&self, candidate: &LineCandidate) -> Vec<LineCandidate> {
        match self.outlines.as_ref().zip(candidate.outline) {
            Some((outlines, outline)) => self.resolve_outlines(outlines.find_neighbors(outline)).collect(),
            None => self.find_predicate_neighbors(&candidate.groups).into_iter().map(LineCandidate::from).collect(),
        }
    }

    fn evaluate(&self, candidate: &LineCandidate, sink: &mut impl FeatureSink) -> Option<MatchSetSummary> {
        let groups = &candidate.groups;
        let count = self.add_size_features(groups, sink);
        let roles = match self.outlines.as_ref().zip(candidate.outline) {
            Some((outlines, outline)) => {
                outlines.emit_features(outline, sink);
                self.find_dropped_predicates(groups)
            }
            None => self.assign_roles(groups),
        };
        self.add_predicate_features(groups, roles, sink);
        self.attributes.iter().for_each(|attributes| attributes.emit_inputs(groups, sink));
        Some(MatchSetSummary { count, fingerprint: FxBuildHasher.hash_one(groups) })
    }

    /// A regex of columns states more about the lines than an outline with the same matches, so it comes first.
    fn estimate_length(&self, candidate: &LineCandidate) -> usize {
        usize::from(candidate.outline.is_some()) * OUTLINE_LENGTH_PENALTY
    }

    fn build_regexes(&self, candidate: &LineCandidate) -> Vec<CandidateRegex> {
        match self.outlines.as_ref().zip(candidate.outline) {
            Some((outlines, outline)) => {
                outlines.build_regex(outline).map(|regex| self.add_short_form(regex)).into_iter().collect()
            }
            None => self.build_candidate_regexes(&candidate.groups),
        }
    }

    fn is_exact(&self, candidate: &LineCandidate, regex: &CandidateRegex) -> bool {
        self.outlines.is_none()
            || self.matcher.find_matching_lines(&regex.regex).difference_count(&candidate.groups) == 0
    }

    fn needs_lookahead(&self, candidate: &LineCandidate) -> bool {
        let requires_exclusion = || {
            self.predicates.iter().zip(self.assign_roles(&candidate.groups)).any(|(evaluated, role)| {
                role == Some(PredicateRole::Required) && matches!(evaluated.predicate, LinePredicate::Excludes(_))
            })
        };
        candidate.outline.is_none()
            && (candidate.groups.count_ones(self.table.negatives.clone()) > 0 || requires_exclusion())
    }

    fn sampled_lines(&self) -> Vec<(usize, f32)> {
        self.table.sample.lines.iter().filter_map(|line| Some((line.number?, 1.0))).collect()
    }

    fn find_matches(&self, candidate: &LineCandidate) -> Vec<Span> {
        let lines = self.matched_line_indexes(&candidate.groups).map(|index| &self.table.sample.lines[index]);
        lines.filter_map(|line| Some(Span { line: line.number?, bytes: 0..line.text.len() })).collect()
    }
}
