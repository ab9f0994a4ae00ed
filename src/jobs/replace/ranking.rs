//! Selects the distinct rules that are returned, and assigns their probabilities.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{MAX_STEPS, Pair, Rule};
use crate::budget::Budget;
use crate::regex::matcher::Rewriter;

/// The score of the literal rule below the best rule, if the search did not find it.
const LITERAL_SCORE_GAP: f32 = 5.0;

/// A rule with its log-probability, up to a constant.
pub(super) struct ScoredRule {
    pub rule: Rule,
    pub score: f32,
}

/// Returns the rule that replaces the changed words of `pairs` as plain text, or else their whole inputs. Returns
/// `None` if neither reproduces all pairs in [`MAX_STEPS`] steps.
pub(super) fn build_literal_rule(pairs: &[Pair<'_>]) -> Option<Rule> {
    let build_rule = |changes: &mut dyn Iterator<Item = Pair<'_>>| {
        let mut distinct_changes = Vec::new();
        for change in changes {
            if !distinct_changes.contains(&change) {
                distinct_changes.push(change);
            }
            if distinct_changes.len() > MAX_STEPS {
                return None;
            }
        }
        let rule = Rule::new(distinct_changes.into_iter().map(Pair::to_literal_substitution).collect())?;
        rule.is_consistent_with(pairs).then(|| rule.mark_literal())
    };
    let edits = || pairs.iter().copied().filter(Pair::is_edit);
    build_rule(&mut edits().flat_map(|pair| pair.list_literal_changes())).or_else(|| build_rule(&mut edits()))
}

/// Returns the first `limit` of `candidates` whose outputs on `lines` are pairwise different. If `limit` allows an
/// alternative, one of them has the output of the literal rule.
pub(super) fn select_rules(
    candidates: Vec<ScoredRule>,
    pairs: &[Pair<'_>],
    lines: &[&str],
    limit: usize,
    budget: &Budget,
) -> Vec<Rule> {
    if limit <= 1 || budget.check().is_err() {
        return candidates.into_iter().take(1).map(|best| best.rule).collect();
    }
    let mut selected: Vec<(u64, ScoredRule)> = Vec::new();
    for candidate in candidates {
        let output_hash = hash_output(candidate.rule.rewriter(), lines);
        if selected.iter().all(|(other_hash, _)| *other_hash != output_hash) {
            selected.push((output_hash, candidate));
        }
        if selected.len() == limit || budget.check().is_err() {
            break;
        }
    }
    if let Some(rule) = build_literal_rule(pairs) {
        let output_hash = hash_output(rule.rewriter(), lines);
        if let Some((_, equivalent)) = selected.iter_mut().find(|(other_hash, _)| *other_hash == output_hash) {
            equivalent.rule = equivalent.rule.clone().mark_literal();
        } else {
            selected.truncate(limit - 1);
            let lowest_score = selected.last().map_or(0.0, |(_, last)| last.score);
            let score = selected.first().map_or(0.0, |(_, best)| best.score - LITERAL_SCORE_GAP).min(lowest_score);
            selected.push((output_hash, ScoredRule { rule, score }));
        }
    }
    assign_probabilities(selected.into_iter().map(|(_, candidate)| candidate).collect())
}

/// Applies a softmax to the scores of `rules`, which are sorted by descending score.
fn assign_probabilities(rules: Vec<ScoredRule>) -> Vec<Rule> {
    let weights: Vec<f32> = rules.iter().map(|scored| (scored.score - rules[0].score).exp()).collect();
    let total_weight: f32 = weights.iter().sum();
    rules.into_iter().zip(weights).map(|(scored, weight)| scored.rule.with_probability(weight / total_weight)).collect()
}

fn hash_output(rewriter: &Rewriter, lines: &[&str]) -> u64 {
    let (mut hasher, mut output) = (FxHasher::default(), String::new());
    for line in lines {
        output.clear();
        rewriter.write_line(line, &mut output);
        output.hash(&mut hasher);
    }
    hasher.finish()
}
