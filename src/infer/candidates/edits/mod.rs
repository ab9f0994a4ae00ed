//! Generates candidate substitutions from input/output pairs.
//!
//! A pair is aligned into edit scripts of copied and inserted text. Each script yields templates (`edit_template`),
//! which are fitted to the other pairs (`fit`). Two searches then generalize a template, into one ranking:
//!
//! - If it edits one variable value (`value_edit`), the fragment search finds the spans (`span_rules`).
//! - Otherwise the pattern choices for each segment and for the context form a `rule_space`. `hill_climbing` searches it
//!   for the rule that scores best when the `interpreter` runs it on the pairs and on the `unlabeled_lines`.

mod changed_region;
mod contexts;
mod edit_template;
mod fit;
mod fitted_template;
mod hill_climbing;
mod independent_edits;
mod interpreter;
mod rule_space;
mod segment_patterns;
mod span_rules;
mod substitution;
pub(crate) mod text;
mod unicode_classes;
mod unlabeled_lines;
mod value_edit;

use self::changed_region::VERBATIM_COST;
use self::fit::FitTarget;
use self::fitted_template::{FittedTemplate, fit_region_templates, fit_script_templates};
use self::hill_climbing::{HillClimber, RuleSearchContext};
pub(crate) use self::independent_edits::{apply_first_rename, are_similar_edits};
use self::rule_space::RuleSpaceBuilder;
use self::span_rules::infer_span_rules;
use self::text::{find_token_boundaries, measure_common_affixes};
use self::unlabeled_lines::UnlabeledLines;
use self::value_edit::ValueEdit;
use super::spans::ContextSource;
use crate::budget::Budget;
use crate::infer::input::{Example, InferenceInput};
use crate::patterns::UserPattern;
use crate::regex::expr::{CharSet, Substitution};
use crate::regex::matcher::Rewriter;
use crate::regex::matcher::bit_parallel::BitParallelMatcher;
use crate::text::sample::sample_items;

/// The maximum number of templates whose rule spaces are searched, once a rule has been found.
const MAX_SEARCHED_TEMPLATES: usize = 14;
/// How much the best rule of the fragment search scores above any rule that a rule space has for the same template.
const SPAN_RULE_BONUS: f32 = 1.5;
/// How much a rule for all values of a type scores above or below the best rule of the fragment search.
const PATTERN_RULE_MARGIN: f32 = 3.0;
/// The number of distinct values from which their common context outweighs their type.
const MIN_VALUES_FOR_CONTEXT: usize = 3;

/// A line or substring before and after an edit. A pair with equal sides marks text that must not change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pair<'a> {
    /// The input text.
    pub from: &'a str,
    /// The expected output text.
    pub to: &'a str,
}

impl Pair<'_> {
    /// Whether either side is a record of several lines that is folded into one.
    pub(crate) fn is_record(&self) -> bool {
        self.from.contains(text::is_record_marker) || self.to.contains(text::is_record_marker)
    }

    /// Whether `from` and `to` differ.
    pub fn is_edit(&self) -> bool {
        self.from != self.to
    }

    /// Returns the byte lengths of the unchanged prefix and suffix, in whole tokens. They do not overlap.
    pub(crate) fn measure_unchanged_affixes(&self) -> (usize, usize) {
        let ((prefix_bytes, suffix_bytes), boundaries) =
            (measure_common_affixes(self.from, self.to), [self.from, self.to].map(find_token_boundaries));
        let is_boundary =
            |get_offset: &dyn Fn(usize) -> usize| boundaries.iter().all(|flags| flags[get_offset(flags.len() - 1)]);
        let prefix_bytes = (0..=prefix_bytes).rev().find(|&prefix_bytes| is_boundary(&|_| prefix_bytes));
        (
            prefix_bytes.unwrap_or(0),
            (0..=suffix_bytes).rev().find(|&suffix_bytes| is_boundary(&|length| length - suffix_bytes)).unwrap_or(0),
        )
    }
}

/// The pairs, the document and the options of one search for a substitution.
#[derive(Clone, Copy)]
pub(crate) struct EditInput<'s, 'a> {
    pub pairs: &'s [Pair<'a>],
    /// The lines of the document.
    pub lines: &'s [&'a str],
    /// Whether a rule may have a negative lookahead.
    pub allows_exceptions: bool,
    pub user_patterns: &'s [UserPattern],
    /// The number of rules that the caller needs.
    pub rule_count: usize,
    pub budget: &'s Budget,
}

impl EditInput<'_, '_> {
    fn is_reproduced_by(&self, substitution: &Substitution) -> bool {
        Rewriter::new(std::slice::from_ref(substitution))
            .is_some_and(|rewriter| self.pairs.iter().all(|pair| rewriter.rewrite(pair.from) == pair.to))
    }
}

/// A substitution with its log-probability, up to a constant.
#[derive(Clone)]
pub(crate) struct ScoredSubstitution {
    pub substitution: Substitution,
    pub score: f32,
}

/// Returns substitutions that each reproduce some pairs and leave the others unchanged, most likely first.
pub(crate) fn infer_substitutions(input: &EditInput<'_, '_>) -> Vec<ScoredSubstitution> {
    let evidence = UnlabeledLines::new(input.pairs, input.lines);
    let mut distinct_pairs: Vec<Pair<'_>> = Vec::new();
    input.pairs.iter().for_each(|pair| distinct_pairs.extend((!distinct_pairs.contains(pair)).then_some(*pair)));
    let input = &EditInput { pairs: &distinct_pairs, ..*input };
    let targets: Vec<FitTarget<'_>> =
        distinct_pairs.iter().copied().filter(Pair::is_edit).map(FitTarget::new).collect();
    let infer_from_values = |templates: &[FittedTemplate<'_, '_>]| {
        let mut complete_templates = templates.iter().filter(|fitted| fitted.fits.len() == targets.len());
        let (edit, fitted) = complete_templates.find_map(|fitted| Some((ValueEdit::new(fitted)?, fitted)))?;
        let base_score = fitted.estimate_score() + evidence.most_worth() + SPAN_RULE_BONUS;
        Some(infer_value_rules(input, &evidence, &edit, base_score))
    };
    // Different values that are overwritten or wrapped in the same way need no edit script.
    let region_rules = infer_from_values(&fit_region_templates(&targets, input.budget));
    if let Some(rules) = region_rules.as_ref().filter(|rules| !rules.is_empty()) {
        return rules.clone();
    }
    let templates = fit_script_templates(&targets, input.budget);
    let mut rules = region_rules.or_else(|| infer_from_values(&templates)).unwrap_or_default();
    search_rule_spaces(input, &evidence, &templates, &mut rules);
    rules.sort_by(|a, b| b.score.total_cmp(&a.score));
    rules
}

/// Returns the rules for `edit` from the patterns and the fragment search, best first. Each reproduces all pairs.
fn infer_value_rules(
    input: &EditInput<'_, '_>,
    evidence: &UnlabeledLines<'_>,
    edit: &ValueEdit<'_>,
    base_score: f32,
) -> Vec<ScoredSubstitution> {
    let mut rules = Vec::new();
    let pattern_rule = edit.build_pattern_rule(input.user_patterns).filter(|rule| input.is_reproduced_by(rule));
    if let Some(substitution) = pattern_rule {
        let is_preferred = edit.has_bare_values() || edit.count_values() < MIN_VALUES_FOR_CONTEXT;
        let score = if is_preferred { PATTERN_RULE_MARGIN } else { -PATTERN_RULE_MARGIN };
        rules.push(ScoredSubstitution { substitution, score });
    }
    let is_decided = input.rule_count <= 1 && rules.iter().any(|rule| rule.score > 0.0);
    if edit.count_values() > 1 && !evidence.is_value_list && !is_decided {
        rules.extend(infer_span_rules(input, edit));
    }
    rules.iter_mut().for_each(|rule| rule.score += base_score);
    rules.sort_by(|a, b| b.score.total_cmp(&a.score));
    rules
}

/// Adds to `rules` the best rule for each of `templates` that could score higher than all earlier rules.
fn search_rule_spaces<'a>(
    input: &EditInput<'_, 'a>,
    evidence: &UnlabeledLines<'a>,
    templates: &[FittedTemplate<'_, 'a>],
    rules: &mut Vec<ScoredSubstitution>,
) {
    let EditInput { pairs: distinct_pairs, allows_exceptions, budget, .. } = *input;
    let negatives: Vec<Example<'_>> =
        distinct_pairs.iter().filter(|pair| !pair.is_edit()).map(|pair| pair.from.into()).collect();
    let pair_matcher = BitParallelMatcher::new(distinct_pairs.iter().map(|pair| pair.from));
    let evidence_matcher = BitParallelMatcher::new(evidence.lines.iter().copied().chain([""]));
    let word_chars = CharSet::unicode_word();
    let lines = [sample_items(&evidence.lines, 64), distinct_pairs.iter().map(|pair| pair.from).collect()].concat();
    let context_source = &ContextSource { text: evidence_matcher.text(), lines: &lines, word_chars: &word_chars };
    let input = InferenceInput { negatives: &negatives, are_fragments: true, ..InferenceInput::new(&[], budget) };
    let space_builder = RuleSpaceBuilder {
        scene: context_source,
        evidence,
        selection: input,
        results: distinct_pairs.iter().filter(|pair| pair.is_edit()).map(|pair| pair.to).collect(),
        extends_identifier: extends_one_identifier(distinct_pairs),
    };
    let search_context = RuleSearchContext {
        budget,
        pairs: distinct_pairs,
        evidence,
        scanners: [&pair_matcher, &evidence_matcher],
        allows_exceptions,
    };
    for (rank, fitted) in templates.iter().enumerate() {
        if !rules.is_empty() && (rank >= MAX_SEARCHED_TEMPLATES || budget.check().is_err()) {
            break;
        }
        if rules.iter().any(|rule| rule.score > fitted.estimate_score() + evidence.most_worth()) {
            continue;
        }
        let Some(rule_space) = space_builder.family(fitted) else { continue };
        if let Some((score, substitution)) = HillClimber::new(&search_context, &rule_space, fitted.fits.len()).best() {
            rules.push(ScoredSubstitution { substitution, score: score - fitted.cost });
        }
    }
}

/// Whether all edits in `pairs` type letters into the same identifier, which is then the text to find.
fn extends_one_identifier(pairs: &[Pair<'_>]) -> bool {
    let identifiers: Vec<_> = pairs.iter().filter(|pair| pair.is_edit()).map(Pair::find_extended_identifier).collect();
    identifiers.iter().all(|identifier| identifier.is_some() && *identifier == identifiers[0])
}

/// Whether a single template fits all of `pairs` at a low cost. Every pair must be an edit.
pub(crate) fn share_edit_template(pairs: &[Pair<'_>], budget: &Budget) -> bool {
    let targets: Vec<FitTarget<'_>> = pairs.iter().copied().map(FitTarget::new).collect();
    fit_script_templates(&targets, budget)
        .iter()
        .any(|fitted| fitted.fits.len() == pairs.len() && fitted.cost < VERBATIM_COST - 1.0)
}
