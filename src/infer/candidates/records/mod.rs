//! Candidate regexes for records of several lines.
//!
//! A candidate combines a hypothesis about the start line (`starts`), the lines before it (`leads`) and the end of the
//! record (`bodies`, `blocks`). Each start hypothesis is completed to the regex that has the most matches that resemble
//! the examples (`fit`). These regexes are then ranked by how probable the examples are under each. One that
//! matches a counter-example gets a further condition (`restrictions`).

mod affixes;
mod blocks;
mod bodies;
mod fit;
mod leads;
mod restrictions;
mod sample;
mod starts;

use std::ops::Range;

use self::bodies::{BodyGenerator, EndRule};
use self::fit::{FittedRegex, fit_regex};
use self::restrictions::restrict_regex;
use self::sample::RecordSample;
use self::starts::{StartGenerator, StartHypothesis, StartKind};
use crate::budget::Budget;
use crate::infer::layout::record::RecordLines;
use crate::regex::backtracking;
use crate::regex::expr::record::{LeadLines, RecordRegex};
use crate::text::document::Document;

/// The weight of the size principle: examples are more probable under a regex with fewer matches.
const SPECIFICITY_WEIGHT: f32 = 0.4;
/// The cost of a regex that matches only the examples. It is divided by one more than the number of other matches.
const FEW_MATCHES_COST: f32 = 8.0;
/// The cost of a regex none of whose matches resembles the examples.
const OUTLIER_COST: f32 = 6.0;
/// The cost of each step down [`EndRule::ALL`].
const END_RULE_COST: f32 = 0.3;
/// The cost of treating lead lines as the start line.
const IGNORED_LEAD_COST: f32 = 3.5;
/// The cost of a fixed sequence of keys.
const KEYED_SEQUENCE_COST: f32 = 2.5;

/// The labeled lines of a document.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RecordLabels<'a> {
    /// Ascending, disjoint line ranges whose first and last lines are not blank.
    pub examples: &'a [Range<usize>],
    /// The lines that no record may contain. None is in an example.
    pub negative_lines: &'a [usize],
}

/// Searches for the regexes of one split of the examples into lead, start line and body.
struct RecordSearch<'s, 'a> {
    sample: &'s RecordSample<'a>,
    examples: Vec<RecordLines<'s>>,
    allows_lookahead: bool,
}

/// Returns backtracking-safe regexes that satisfy `labels`, most probable first.
pub(crate) fn generate_record_regexes(
    document: &Document,
    labels: RecordLabels<'_>,
    allows_lookahead: bool,
    budget: &Budget,
) -> Vec<RecordRegex> {
    let sample = &RecordSample::new(document, labels);
    let build_search = |examples| RecordSearch { sample, examples, allows_lookahead };
    let with_leads = build_search(sample.iter_examples().map(RecordLines::detect_lead).collect());
    let mut scored = with_leads.score_regexes(budget);
    if with_leads.has_lead_lines() {
        let without_leads = build_search(sample.iter_examples().map(|lines| RecordLines::new(lines, 0)).collect());
        scored.extend(
            without_leads.score_regexes(budget).into_iter().map(|(cost, fitted)| (cost + IGNORED_LEAD_COST, fitted)),
        );
    }
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.into_iter().map(|(_, fitted)| fitted.regex).collect()
}

impl RecordSearch<'_, '_> {
    /// Returns the best regex of each start hypothesis, with its cost.
    fn score_regexes(&self, budget: &Budget) -> Vec<(f32, FittedRegex)> {
        let generator = StartGenerator { sample: self.sample, examples: &self.examples };
        let (mut scored, mut has_specific_start) = (Vec::new(), false);
        for start in generator.generate_heads().into_iter().chain(generator.generate_line_candidates(budget)) {
            let completions = self.complete_start(&start);
            has_specific_start |=
                !completions.is_empty() && matches!(start.kind, StartKind::Keyword | StartKind::Marker);
            scored.extend(completions);
            // The inner keys identify the record only if its start line does not.
            if start.kind == StartKind::Shape && !has_specific_start {
                let keyed = self
                    .find_consistent_regexes(&start, |generator| Vec::from_iter(generator.generate_keyed_sequence()));
                scored.extend(keyed.into_iter().map(|(cost, fitted)| (KEYED_SEQUENCE_COST + cost, fitted)));
            }
            if !scored.is_empty() && budget.check().is_err() {
                break;
            }
        }
        scored.into_iter().map(|(cost, fitted)| (cost + self.compute_match_cost(&fitted), fitted)).collect()
    }

    /// Returns the regexes of the first end rule that reproduces the examples, each with its cost. A single example
    /// fits many rules by chance, so for one the search continues until a rule finds a second record.
    fn complete_start(&self, start: &StartHypothesis) -> Vec<(f32, FittedRegex)> {
        let mut scored = Vec::new();
        for (index, rule) in EndRule::ALL.into_iter().enumerate().filter(|&(_, rule)| self.is_applicable(rule)) {
            let base_cost = get_start_cost(start.kind) + END_RULE_COST * index as f32;
            let found = self.find_consistent_regexes(start, |generator| generator.generate_regexes(rule));
            scored.extend(found.into_iter().map(|(cost, fitted)| (base_cost + cost, fitted)));
            if scored.iter().any(|(_, fitted)| fitted.records.len() > 1) {
                break;
            }
        }
        scored
    }

    fn has_lead_lines(&self) -> bool {
        self.examples.iter().any(|example| !example.lead.is_empty())
    }

    /// Whether `rule` can end the examples. Only a block has lead lines.
    fn is_applicable(&self, rule: EndRule) -> bool {
        matches!(rule, EndRule::Delimiter | EndRule::Indentation) || !self.has_lead_lines()
    }

    /// Returns the best completions of `start` that exclude the negative lines, each with the cost of its restriction.
    fn find_consistent_regexes(
        &self,
        start: &StartHypothesis,
        generate: impl Fn(&BodyGenerator<'_, '_>) -> Vec<RecordRegex>,
    ) -> Vec<(f32, FittedRegex)> {
        let Some(best) = self.find_best_regex(start, &generate, |_| true) else { return Vec::new() };
        if best.excludes_negatives(self.sample) {
            return vec![(0.0, best)];
        }
        let other = self.find_best_regex(start, &generate, |fitted| fitted.excludes_negatives(self.sample));
        let restricted = if self.allows_lookahead { restrict_regex(&best, self.sample) } else { Vec::new() };
        other.map(|fitted| (0.0, fitted)).into_iter().chain(restricted).collect()
    }

    /// Returns the safe regex with the highest value among the completions of `start` that satisfy `is_allowed`, and
    /// the simplest of equals.
    fn find_best_regex(
        &self,
        start: &StartHypothesis,
        generate: impl Fn(&BodyGenerator<'_, '_>) -> Vec<RecordRegex>,
        is_allowed: impl Fn(&FittedRegex) -> bool,
    ) -> Option<FittedRegex> {
        let is_usable = |fitted: &FittedRegex| is_allowed(fitted) && backtracking::check_record(&fitted.regex).is_ok();
        let (sample, examples, allows_lookahead) = (self.sample, &self.examples, self.allows_lookahead);
        let leads = leads::generate_leads(examples, start.kind);
        let fit_with_lead = |regex: &RecordRegex, lead: &Option<LeadLines>| {
            fit_regex(RecordRegex { lead: lead.clone(), ..regex.clone() }, sample).filter(is_usable)
        };
        let mut completions = Vec::new();
        for variant in &start.variants {
            let generator =
                BodyGenerator { sample, examples, start: variant, start_kind: start.kind, allows_lookahead };
            let regexes = generate(&generator).into_iter().map(|regex| RecordRegex { lead: leads[0].clone(), ..regex });
            completions.extend(regexes.filter_map(|regex| fit_regex(regex, sample)));
        }
        completions.sort_by(|a, b| b.value.total_cmp(&a.value));
        let best = completions.into_iter().find(is_usable)?;
        let with_other_leads: Vec<_> = leads[1..].iter().filter_map(|lead| fit_with_lead(&best.regex, lead)).collect();
        Some(with_other_leads.into_iter().fold(best, |best, other| if other.value > best.value { other } else { best }))
    }

    fn compute_match_cost(&self, fitted: &FittedRegex) -> f32 {
        let (match_count, example_count) = (fitted.records.len() as f32, self.examples.len() as f32);
        SPECIFICITY_WEIGHT * (example_count - 1.0) * match_count.ln()
            + FEW_MATCHES_COST / (1.0 + match_count - example_count)
            + OUTLIER_COST * fitted.outlier_fraction
    }
}

/// Returns the negative log prior of a start hypothesis.
fn get_start_cost(kind: StartKind) -> f32 {
    match kind {
        StartKind::Keyword => 0.0,
        StartKind::Marker => 1.0,
        StartKind::Shape => 3.0,
        StartKind::Line => 5.0,
        StartKind::Prefix => 4.5,
    }
}
