//! Builds the regexes for a span candidate, resynthesizing its body from the values that it matches in the document.

use std::ops::Range;

use super::contexts::SpanContext;
use super::{LocatedContext, SpanCandidate, SpanSearchSpace, contains_span};
use crate::infer::input::CandidateRegex;
use crate::infer::rank::features::CandidateFeature;
use crate::infer::synthesize;
use crate::infer::synthesize::{SynthesisOptions, ValueContext};
use crate::regex::backtracking;
use crate::regex::expr::length::estimate_rendered_length;
use crate::regex::expr::measure::edge;
use crate::regex::expr::{Boundary, CharSet, Expr, Regex, RegexSide};
use crate::regex::matcher::Matcher;
use crate::text::direction::StringEnd;
use crate::text::sample::sort_distinct;

/// The maximum rendered length that a resynthesized body may add to the body it replaces.
const MAX_EXTRA_BODY_LENGTH: usize = 32;

impl SpanSearchSpace<'_, '_> {
    /// Returns the regexes for `candidate`, best first.
    pub(super) fn build_candidate_regexes(&self, candidate: &SpanCandidate) -> Vec<CandidateRegex> {
        let (matches, body) = (self.find_sample_matches(candidate), &self.bodies[candidate.body]);
        let (before, after) =
            (&self.left_contexts[candidate.left].context.side, &self.right_contexts[candidate.right].context.side);
        let negative_lookahead = self.build_negative_lookahead(&matches);
        let build_regex = |body: Expr| {
            backtracking::make_safe(Regex {
                before: before.clone(),
                body,
                after: after.clone(),
                negative_lookahead: negative_lookahead.clone(),
            })
        };
        let is_list =
            body.features[0].0 == CandidateFeature::EnumeratedBody && self.input.get_positive_texts().len() > 1;
        let to_candidate =
            |regex: Regex, generality, is_enumeration| CandidateRegex { generality, is_enumeration, ..regex.into() };
        let mut regexes = Vec::new();
        if self.sample.lines.iter().all(|line| line.1.is_none()) {
            let usable = self
                .synthesized
                .iter()
                .filter(|synthesized| synthesized.negative_lookahead.is_none() && !synthesized.is_enumeration);
            regexes.extend(usable.filter_map(|synthesized| {
                Some(to_candidate(build_regex(synthesized.expr.clone())?, Some(synthesized.generality), false))
            }));
        }
        let Some(base_regex) = build_regex(if is_list { body.expr.clone() } else { self.name_body(&body.expr) }) else {
            return regexes;
        };
        if regexes.is_empty() && !is_list {
            regexes.extend(
                self.resynthesize_body(candidate, &base_regex, &matches)
                    .and_then(build_regex)
                    .map(|regex| to_candidate(regex, None, false)),
            );
        }
        regexes.push(to_candidate(base_regex, None, is_list));
        regexes
    }

    /// Replaces each context of `candidate` by the shortest one of its kind that is adjacent in the same way and changes
    /// no match. The search may not have visited that one.
    pub(super) fn shorten_contexts(&self, candidate: SpanCandidate) -> SpanCandidate {
        let matches = self.find_sample_matches(&candidate);
        [StringEnd::Start, StringEnd::End].into_iter().fold(candidate, |candidate, end| {
            let contexts = end.select((&self.left_contexts, &self.right_contexts));
            let current = &contexts[end.select((candidate.left, candidate.right))].context;
            let inner_end = end.select((StringEnd::End, StringEnd::Start));
            let get_inner_chars = |context: &SpanContext| edge(&context.side.context, inner_end);
            let get_length = |context: &SpanContext| estimate_rendered_length(&context.side.context);
            let is_replacement = |&index: &usize| {
                let LocatedContext { context, positions, .. } = &contexts[index];
                context.kind == current.kind
                    && get_length(context) < get_length(current)
                    && get_inner_chars(context) == get_inner_chars(current)
                    && matches.iter().all(|span| positions[end.select((span.start, span.end))])
            };
            let mut indexes: Vec<usize> = (0..contexts.len()).filter(is_replacement).collect();
            indexes.sort_by_key(|&index| get_length(&contexts[index].context));
            let mut shorter = indexes.into_iter().map(|index| {
                end.select((SpanCandidate { left: index, ..candidate }, SpanCandidate { right: index, ..candidate }))
            });
            let is_equivalent =
                |other: &SpanCandidate| !self.has_unpaired_quote(other) && self.find_sample_matches(other) == matches;
            shorter.find(is_equivalent).unwrap_or(candidate)
        })
    }

    /// Returns `body` in a capture that is named after the preceding key, unless it has a capture already.
    pub(super) fn name_body(&self, body: &Expr) -> Expr {
        if *body != body.without_captures() {
            return body.clone();
        }
        let text_before = self.sample.get_surrounding_text(&self.sample.positives[0]).0;
        body.clone().capture(synthesize::find_preceding_key(text_before).unwrap_or_else(|| "text".to_owned()))
    }

    /// Synthesizes a body from all values that `base_regex` matches in the document. Returns `None` if the new body is
    /// too long or changes `matches`.
    fn resynthesize_body(
        &self,
        candidate: &SpanCandidate,
        base_regex: &Regex,
        matches: &[Range<usize>],
    ) -> Option<Expr> {
        let (document, budget) = (self.input.document?, self.input.budget);
        let kind = self.bodies[candidate.body].features[0].0;
        if matches!(
            kind,
            CandidateFeature::SynthesizedBody | CandidateFeature::StrictBody | CandidateFeature::CaseInsensitiveBody
        ) {
            return None;
        }
        let matcher = Matcher::new(base_regex)?;
        let lines =
            document.lines().enumerate().take_while(|(line_index, _)| line_index % 1024 != 0 || budget.check().is_ok());
        let values = lines.flat_map(|(_, line)| matcher.find_iter(line).map(|bytes| &line[bytes]));
        let values = sort_distinct(values.chain(self.input.get_positive_texts()));
        let (before, after) = self.sample.get_surrounding_text(&self.sample.positives[0]);
        let after = if base_regex.after.context == Expr::empty() { "" } else { after };
        let options = SynthesisOptions {
            context: Some(ValueContext { before, after, is_constant: false }),
            ..self.input.to_synthesis_options()
        };
        let synthesized = budget
            .check()
            .ok()
            .map(|()| synthesize::synthesize_field(&values, &[], options, budget))
            .filter(|field| !field.is_enumeration)?
            .expr;
        // Between delimiters, a negated delimiter class states the intent better than the values that happen to occur.
        let is_wildcard = matches!(
            kind,
            CandidateFeature::UntilDelimiterInfix
                | CandidateFeature::NonDelimiterInfix
                | CandidateFeature::EscapedInfix
                | CandidateFeature::DoubledQuoteInfix
                | CandidateFeature::AnyTextInfix
        );
        let max_extra_length = if synthesize::count_letter_classes(&synthesized) > 0 {
            usize::from(!is_wildcard) * MAX_EXTRA_BODY_LENGTH / 4
        } else {
            MAX_EXTRA_BODY_LENGTH
        };
        let plan = self.sample.matcher.plan_match(&synthesized, &self.right_contexts[candidate.right].positions);
        let is_same = self.scan_sample(candidate.left, &plan, candidate.right, usize::MAX).0 == matches;
        (is_same
            && estimate_rendered_length(&synthesized) <= estimate_rendered_length(&base_regex.body) + max_extra_length)
            .then_some(synthesized)
    }

    /// Builds a negative lookahead that excludes the negative examples among `matches`. It lists their texts or, if a
    /// kept match starts with one of those texts, also uses the rest of their lines.
    fn build_negative_lookahead(&self, matches: &[Range<usize>]) -> Option<RegexSide> {
        let (text, exceptions) = (self.sample.matcher.text(), self.find_exceptions(matches));
        let values = sort_distinct(exceptions.iter().map(|span| &text[span.clone()]));
        let is_prefix_of_kept_match = |value: &&str| {
            let mut others =
                matches.iter().filter(|span| !contains_span(&exceptions, span)).map(|span| &text[span.start..]);
            others.any(|other| {
                other.strip_prefix(*value).is_some_and(|rest| !rest.starts_with(|c| CharSet::word().contains(c)))
            })
        };
        if !values.iter().any(is_prefix_of_kept_match) {
            let boundary = Boundary::NotNextTo(CharSet::word());
            return (!values.is_empty()).then(|| RegexSide { context: Expr::one_of(&values), boundary });
        }
        let rest = |span: &Range<usize>| &text[span.start..span.end + self.sample.get_surrounding_text(span).1.len()];
        let others = matches.iter().filter(|span| !contains_span(&exceptions, span)).map(rest);
        synthesize::build_negative_lookahead(&[], &sort_distinct(exceptions.iter().map(rest)), others)
    }
}
