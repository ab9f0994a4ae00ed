//! Finds the spans of a [`ValueEdit`] with the candidates and the model of fragments.
//!
//! The edited values are the positive examples. Any other match in the line of a pair is a negative example.

use super::unlabeled_lines::FROM_THE_TOP;
use super::value_edit::ValueEdit;
use super::{EditInput, ScoredSubstitution};
use crate::infer::candidates::equivalence::{build_class_regexes, group_by_match_set};
use crate::infer::candidates::spans::{SpanCandidate, SpanSearchSpace};
use crate::infer::input::{Example, InferenceInput};
use crate::infer::rank::search::{ScoredCandidate, SearchSpace, search_candidates};
use crate::infer::rank::weights::Weights;
use crate::infer::verify::refinement::{RefinementLoop, Verdict};
use crate::regex::expr::{Boundary, Regex};
use crate::text::document::{Document, Span};

const MAX_ROUNDS: usize = 3;
/// The maximum number of match sets that are compared with the pairs.
const MAX_MATCH_SETS: usize = 40;
/// The softmax temperature at which the scores of the fragment model are calibrated.
const TEMPERATURE: f32 = 2.0;
/// A match set that scores this much below the best one is no alternative to it.
const MAX_SCORE_GAP: f32 = 5.0;
/// The cost of a negative lookahead, which lists the values that the pairs leave unchanged.
const LOOKAHEAD_COST: f32 = 2.0;

/// The labels of a span search.
struct SpanLabels<'a> {
    document: &'a Document,
    positives: Vec<Example<'a>>,
    /// The indexes of the lines of the pairs. They contain no span but `positives`.
    labeled_lines: Vec<usize>,
    /// Whether a pair is only a substring of a line, so that its ends are no line boundaries.
    has_substrings: bool,
}

/// Returns the rules for `edit`, most likely first. The best match set has the score 0.
pub(super) fn infer_span_rules(input: &EditInput<'_, '_>, edit: &ValueEdit<'_>) -> Vec<ScoredSubstitution> {
    let is_missing = |text: &&str| !input.lines.contains(text);
    let missing_lines: Vec<&str> = input.pairs.iter().map(|pair| pair.from).filter(is_missing).collect();
    let has_substrings = edit.applications.iter().any(|(line, _)| missing_lines.contains(line));
    let lines = [input.lines, &missing_lines].concat();
    let Ok(document) = Document::new(lines.join("\n")) else { return Vec::new() };
    let find_line_index = |text: &str| document.lines().position(|line| line == text);
    let positives =
        edit.applications.iter().filter_map(|(line, bytes)| match has_substrings && edit.has_bare_values() {
            // An example without a span gets no context.
            true => Some(Example::from(*line)),
            false => Example::from_span(&document, Span { line: find_line_index(line)?, bytes: bytes.clone() }),
        });
    let labels = SpanLabels {
        document: &document,
        positives: positives.collect(),
        labeled_lines: input.pairs.iter().filter_map(|pair| find_line_index(pair.from)).collect(),
        has_substrings,
    };
    if labels.positives.is_empty() { Vec::new() } else { labels.search_rules(input, edit) }
}

impl<'a> SpanLabels<'a> {
    /// Repeats the search with the false positives of its best candidate as negative examples.
    fn search_rules(&self, input: &EditInput<'a, '_>, edit: &ValueEdit<'_>) -> Vec<ScoredSubstitution> {
        let mut negatives = Vec::new();
        let result = RefinementLoop::new(MAX_ROUNDS).run(|round| {
            let span_input = InferenceInput {
                document: Some(self.document),
                negatives: &negatives,
                are_fragments: true,
                user_patterns: input.user_patterns,
                ..InferenceInput::new(&self.positives, input.budget)
            };
            let space = SpanSearchSpace::new(&span_input);
            let (ranked, _) = search_candidates(&space, &Weights::default(), span_input.alpha, input.budget);
            let false_positives = ranked
                .first()
                .map(|best| self.find_false_positives(space.find_matches(&best.candidate)))
                .unwrap_or_default();
            if false_positives.is_empty() || round.is_last || input.budget.check().is_err() {
                return Verdict::Final(self.build_rules(&space, ranked, input, edit));
            }
            negatives.extend(false_positives);
            Verdict::Refuted(())
        });
        result.unwrap_or_default()
    }

    fn find_false_positives(&self, matches: Vec<Span>) -> Vec<Example<'a>> {
        let is_positive = |found: &Example<'_>| {
            self.positives.iter().any(|positive| positive == found || *positive == Example::from(found.text))
        };
        let labeled_spans = matches.into_iter().filter(|span| self.labeled_lines.contains(&span.line));
        labeled_spans
            .filter_map(|span| Example::from_span(self.document, span))
            .filter(|found| !is_positive(found))
            .collect()
    }

    fn build_rules(
        &self,
        space: &SpanSearchSpace<'_, '_>,
        ranked: Vec<ScoredCandidate<SpanCandidate>>,
        input: &EditInput<'_, '_>,
        edit: &ValueEdit<'_>,
    ) -> Vec<ScoredSubstitution> {
        let mut classes = group_by_match_set(ranked);
        classes.truncate(MAX_MATCH_SETS);
        classes.retain_mut(|class| {
            let candidate = &class.candidate[0].candidate;
            let matches = space.find_matches(candidate);
            class.score = class.score / TEMPERATURE + FROM_THE_TOP * f32::from(self.are_first_matches(&matches))
                - LOOKAHEAD_COST * f32::from(space.needs_lookahead(candidate));
            self.find_false_positives(matches).is_empty()
        });
        classes.sort_by(|a, b| b.score.total_cmp(&a.score));
        let (mut rules, mut best_score) = (Vec::new(), None);
        for class in classes {
            let score_gap = best_score.map_or(0.0, |best_score: f32| best_score - class.score);
            let is_enough =
                rules.len() >= input.rule_count || score_gap > MAX_SCORE_GAP || input.budget.check().is_err();
            if is_enough && !rules.is_empty() {
                break;
            }
            let regexes = build_class_regexes(space, class.candidate).map(|candidate| candidate.regex);
            let mut substitutions = regexes
                .filter(|regex| self.is_allowed(regex, input))
                .filter_map(|regex| edit.build_substitution(&regex));
            if let Some(substitution) = substitutions.find(|substitution| input.is_reproduced_by(substitution)) {
                best_score.get_or_insert(class.score);
                rules.push(ScoredSubstitution { substitution, score: -score_gap });
            }
        }
        rules
    }

    /// Whether the positive examples are the first of `matches`, and others follow: people edit from the top.
    fn are_first_matches(&self, matches: &[Span]) -> bool {
        let last_line = self.positives.iter().filter_map(|positive| Some(positive.span.as_ref()?.line)).max();
        let is_labeled = |span: &Span| {
            self.positives.iter().any(|positive| {
                positive
                    .span
                    .as_ref()
                    .is_some_and(|other| self.document.line(other.line) == self.document.line(span.line))
            })
        };
        let first_unlabeled = matches.iter().find(|span| !is_labeled(span));
        first_unlabeled.zip(last_line).is_some_and(|(span, last_line)| span.line > last_line)
    }

    fn is_allowed(&self, regex: &Regex, input: &EditInput<'_, '_>) -> bool {
        let is_anchored = regex.before.boundary == Boundary::Line || regex.after.boundary == Boundary::Line;
        !(self.has_substrings && is_anchored) && (input.allows_exceptions || regex.negative_lookahead.is_none())
    }
}
