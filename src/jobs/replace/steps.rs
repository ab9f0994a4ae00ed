//! Learns the steps of a rule. Each step is learned on the output of the previous ones.

use super::ranking::ScoredRule;
use super::word_lists::extend_to_longer_lists;
use super::{MAX_STEPS, Pair, Rule, build_no_rule_error};
use crate::error::Error;
use crate::infer::candidates::edits::{EditInput, apply_first_rename, are_similar_edits, infer_substitutions};
use crate::regex::expr::{ReplacementPart, Substitution};
use crate::regex::matcher::Rewriter;

/// The number of candidates that are compiled for each requested rule. Many have the same output.
const CANDIDATES_PER_RULE: usize = 3;

/// Returns rules that reproduce all pairs of `input`, best first. Only a rule with one step has alternatives, and only
/// if `input.rule_count` is greater than 1.
pub(super) fn learn_steps(input: &EditInput<'_, '_>) -> Result<Vec<ScoredRule>, Error> {
    let pairs = input.pairs;
    let mut steps: Vec<Substitution> = Vec::new();
    loop {
        let rewriter = Rewriter::new(&steps).ok_or(Error::NoRegexFound("the rule is too large"))?;
        let texts: Vec<String> = pairs.iter().map(|pair| rewriter.rewrite(pair.from)).collect();
        let remaining_pairs = || pairs.iter().zip(&texts).map(|(pair, from)| Pair { from, to: pair.to });
        let Some(first_unsolved) = remaining_pairs().position(|pair| pair.is_edit()) else {
            return Ok(Rule::new(steps).map(|rule| ScoredRule { rule, score: 0.0 }).into_iter().collect());
        };
        let renamed: Vec<Option<String>> =
            remaining_pairs().map(|pair| pair.is_edit().then(|| apply_first_rename(pair))?).collect();
        let targets: Vec<Pair<'_>> = remaining_pairs()
            .zip(&renamed)
            .map(|(pair, to)| Pair { to: to.as_deref().unwrap_or(pair.to), ..pair })
            .collect();
        let rewritten_lines: Vec<String> = input.lines.iter().map(|line| rewriter.rewrite(line)).collect();
        let lines: Vec<&str> = rewritten_lines.iter().map(String::as_str).collect();
        let candidates = infer_substitutions(&EditInput { pairs: &targets, lines: &lines, ..*input });
        let mut valid_rules = candidates.into_iter().filter_map(|candidate| {
            let rule = Rule::new(vec![candidate.substitution])?;
            Some((find_solved_indexes(&rule, &targets)?, ScoredRule { rule, score: candidate.score }))
        });
        let changed_indexes = || (0..pairs.len()).filter(|&index| texts[index] != pairs[index].from);
        let build_error = |index: usize| {
            let other = changed_indexes().chain(0..pairs.len()).find(|&other| pairs[other] != pairs[index]);
            build_no_rule_error(pairs[other.unwrap_or(index)], pairs[index])
        };
        let (solved_indexes, best) =
            valid_rules.next().filter(|_| steps.len() < MAX_STEPS).ok_or_else(|| build_error(first_unsolved))?;
        if steps.is_empty() && best.rule.is_consistent_with(pairs) {
            let extended_rule = extend_to_longer_lists(&best.rule).filter(|rule| rule.is_consistent_with(pairs));
            let best = ScoredRule { rule: extended_rule.unwrap_or(best.rule), score: best.score };
            let others = valid_rules.map(|entry| entry.1).filter(|other| other.rule.is_consistent_with(pairs));
            let other_count = CANDIDATES_PER_RULE * input.rule_count.saturating_sub(1);
            return Ok([best].into_iter().chain(others.take(other_count)).collect());
        }
        // A later step must handle another format or another part of the same edit, not an unrelated edit.
        let copies_group = best.rule.steps()[0].output.iter().any(|part| matches!(part, ReplacementPart::Group(..)));
        let is_related = |index: &usize| {
            changed_indexes().any(|other| other == *index || are_similar_edits(pairs[other], pairs[*index]))
        };
        if !steps.is_empty() && !copies_group && !solved_indexes.iter().any(is_related) {
            return Err(build_error(solved_indexes[0]));
        }
        steps.extend_from_slice(best.rule.steps());
    }
}

/// Returns the indexes of the `pairs` that `rule` reproduces, or `None` if there is none or it changes another wrongly.
fn find_solved_indexes(rule: &Rule, pairs: &[Pair<'_>]) -> Option<Vec<usize>> {
    let mut solved_indexes = Vec::new();
    for (index, pair) in pairs.iter().enumerate() {
        match rule.rewriter().rewrite(pair.from) {
            result if result == pair.from => {}
            result if result == pair.to => solved_indexes.push(index),
            _ => return None,
        }
    }
    (!solved_indexes.is_empty()).then_some(solved_indexes)
}
