//! The search for the best rule of a family: it changes one choice at a time, from a few starts.

use rustc_hash::FxHashMap;

use super::Pair;
use super::interpreter::{ChoiceIndexes, RuleInterpreter};
use super::rule_space::{RuleSpace, SlotChoice};
use super::segment_patterns::is_argument;
use super::substitution::build_substitution;
use super::text::{ShapeHash, find_token_ranges};
use super::unlabeled_lines::{ChangedLine, UnlabeledLines};
use crate::budget::Budget;
use crate::regex::backtracking;
use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Substitution};
use crate::regex::matcher::bit_parallel::BitParallelMatcher;
use crate::text::lexer::is_word_char;

/// What it is worth that a rule explains a pair, and what it costs that it spoils one.
pub(super) const EXPLAINED: f32 = 14.0;
const SPOILED: f32 = 60.0;
const ROUNDS: usize = 4;

/// The pairs and the evidence, ready to be searched.
pub(super) struct RuleSearchContext<'b, 'a> {
    pub pairs: &'b [Pair<'a>],
    pub evidence: &'b UnlabeledLines<'a>,
    /// Of the pairs' old texts, and of the evidence.
    pub scanners: [&'b BitParallelMatcher; 2],
    pub allows_exceptions: bool,
    pub budget: &'b Budget,
}

#[derive(Clone, Default)]
struct RuleEvaluation<'a> {
    score: f32,
    /// Whether it explains some pair, and spoils none.
    holds: bool,
    exceptions: Vec<&'a str>,
}

pub(super) struct HillClimber<'c, 'a> {
    bench: &'c RuleSearchContext<'c, 'a>,
    family: &'c RuleSpace,
    trials: [RuleInterpreter<'c>; 2],
    verdicts: FxHashMap<ChoiceIndexes, RuleEvaluation<'a>>,
    /// The most that the pairs can add to a score.
    most_explained: f32,
}

impl<'c, 'a> HillClimber<'c, 'a> {
    /// The family's sketch fits so many of the pairs.
    pub fn new(bench: &'c RuleSearchContext<'c, 'a>, family: &'c RuleSpace, fitted: usize) -> Self {
        let trials = bench.scanners.map(|scanner| RuleInterpreter::new(scanner, family));
        Self { bench, family, trials, verdicts: FxHashMap::default(), most_explained: EXPLAINED * fitted as f32 }
    }

    /// The best safe rule that was found, and its score.
    pub fn best(mut self) -> Option<(f32, Substitution)> {
        for start in self.starts() {
            self.ascend(start);
        }
        let mut held: Vec<_> = self.verdicts.clone().into_iter().filter(|(_, verdict)| verdict.holds).collect();
        held.sort_by(|a, b| b.1.score.total_cmp(&a.1.score).then(a.0.cmp(&b.0)));
        held.into_iter().take(16).find_map(|(reading, RuleEvaluation { score, exceptions, .. })| {
            let readings = self.with_whole_arguments(&reading, &exceptions).into_iter().chain([reading]);
            let mut rules = readings.map(|own| build_substitution(self.family, &own, &exceptions));
            Some((score, rules.find(|rule| backtracking::check(&rule.regex).is_ok())?))
        })
    }

    /// `reading` with any argument in place of each that it has, if the evidence holds some with brackets of their own.
    /// That is longer to read, but to miss a call or to cut one in two is worse.
    fn with_whole_arguments(&mut self, reading: &ChoiceIndexes, exceptions: &[&'a str]) -> Option<ChoiceIndexes> {
        let (slots, mut wider) = (&self.family.slots, reading.clone());
        let chosen = |slot: usize| &slots[slot][usize::from(reading[slot])].expr;
        for slot in 1..slots.len() - 1 {
            let is_enclosed = !chosen(slot - 1).is_nullable() && !chosen(slot + 1).is_nullable();
            if is_enclosed && !matches!(chosen(slot).kind(), ExprKind::Literal(_)) {
                wider[slot] =
                    slots[slot].iter().position(|own| is_argument(&own.expr)).map_or(wider[slot], |own| own as u8);
            }
        }
        if wider == *reading || self.bench.evidence.is_column {
            return None;
        }
        let [own, other] = [reading, &wider].map(|reading| {
            let mut lines = Vec::new();
            self.trials[1].apply_candidate(reading, exceptions, |hit| lines.push(hit.new.to_owned()));
            lines
        });
        let is_better = other.len() >= own.len() && other != own && other.len() <= 2 * own.len() + 2;
        let on_pairs = [reading, &wider].map(|reading| self.on_pairs(reading, exceptions.to_vec()).score);
        (is_better && on_pairs[1] >= on_pairs[0]).then_some(wider)
    }

    /// The cheapest choices; those with words around; a word and all the rest; and, in a column, loose ones.
    fn starts(&self) -> Vec<ChoiceIndexes> {
        let last = self.family.slots.len() - 1;
        let start = |is_wanted: &dyn Fn(usize, &SlotChoice) -> bool| -> ChoiceIndexes {
            let slots = self.family.slots.iter().enumerate();
            slots.map(|(slot, all)| all.iter().position(|own| is_wanted(slot, own)).unwrap_or(0) as u8).collect()
        };
        let is_edge = |own: &SlotChoice| own.boundary == Boundary::Line;
        let is_run = |own: &SlotChoice| crate::regex::expr::measure::width(&own.expr).1.is_none();
        let mut starts = vec![start(&|_, _| true), start(&|slot, own| slot % last == 0 && own.names_word)];
        let rest = Expr::class(CharSet::any()).plus();
        starts.push(start(&|slot, own| if slot == 1 { own.names_word } else { own.expr == rest }));
        if self.bench.evidence.is_column {
            starts.push(start(&|slot, own| {
                if slot % last == 0 { is_edge(own) } else { own.expr.is_nullable() && is_run(own) }
            }));
            starts.push(start(&|slot, own| if slot % last == 0 { is_edge(own) } else { is_run(own) }));
            starts.push(start(&|slot, own| {
                slot % last != 0 && !own.names_word && (is_run(own) || own.expr.is_nullable())
            }));
        }
        starts
    }

    fn ascend(&mut self, mut reading: ChoiceIndexes) {
        let mut score = self.score(&reading, f32::MIN);
        for _ in 0..ROUNDS {
            let before = score;
            // The sides come last, or one would give way to what a wider segment can take.
            for slot in (1..reading.len()).chain([0]) {
                let mut other = reading.clone();
                for choice in 0..self.family.slots[slot].len().min(usize::from(u8::MAX)) {
                    // A search that is stopped still goes on to its first rule.
                    if self.bench.budget.check().is_err() && self.verdicts.values().any(|verdict| verdict.holds) {
                        return;
                    }
                    other[slot] = choice as u8;
                    let own = self.score(&other, score);
                    if own > score {
                        (score, reading[slot]) = (own, choice as u8);
                    }
                }
            }
            if score == before {
                break;
            }
        }
    }

    /// The score of `reading`, or anything less than `rival` if it cannot beat that.
    fn score(&mut self, reading: &ChoiceIndexes, rival: f32) -> f32 {
        if let Some(verdict) = self.verdicts.get(reading) {
            return verdict.score;
        }
        let chosen = || self.family.slots.iter().zip(reading).map(|(choices, &index)| &choices[usize::from(index)]);
        let vagueness = if chosen().any(|choice| choice.names_word) { 0.0 } else { self.family.vagueness };
        let cost = chosen().map(|choice| choice.cost).sum::<f32>() + vagueness;
        let most_worth = self.bench.evidence.most_worth();
        if chosen().map(|choice| &choice.expr).all(Expr::is_nullable)
            || self.most_explained + most_worth - cost <= rival
        {
            return f32::MIN;
        }
        let mut verdict = self.on_pairs(reading, Vec::new());
        verdict.score -= cost;
        if verdict.holds {
            if verdict.score + most_worth <= rival {
                return f32::MIN;
            }
            verdict.score += self.on_evidence(reading, &verdict.exceptions);
        }
        self.verdicts.entry(reading.clone()).or_insert(verdict).score
    }

    fn on_pairs(&mut self, reading: &ChoiceIndexes, exceptions: Vec<&'a str>) -> RuleEvaluation<'a> {
        let pairs = self.bench.pairs;
        let (mut explained, mut spoiled, mut is_mendable) = (0, 0, true);
        let (mut wanted, mut strays) = (Vec::new(), Vec::new());
        self.trials[0].apply_candidate(reading, &exceptions, |hit| {
            let pair = pairs[hit.line];
            let rests = hit.replacements.iter().map(|place| &pair.from[place.0..]);
            if hit.new == pair.to && pair.is_edit() {
                explained += 1;
                wanted.extend(rests);
            } else if hit.new != hit.old {
                spoiled += 1 + hit.replacements.len().min(8);
                is_mendable &= !pair.is_edit();
                strays.extend(rests);
            }
        });
        if spoiled > 0 && explained > 0 && is_mendable && exceptions.is_empty() && self.bench.allows_exceptions {
            let openings: Option<Vec<&str>> = strays.iter().map(|stray| opening(stray, &wanted)).collect();
            if let Some(openings) = openings {
                return self.on_pairs(reading, crate::text::sample::sort_distinct(openings));
            }
        }
        let excuses: f32 = exceptions.iter().map(|own| 2.2 + 0.15 * find_token_ranges(own).len() as f32).sum();
        let holds = explained > 0 && spoiled == 0;
        let score = EXPLAINED * explained as f32 - excuses - spoiled as f32 - if holds { 0.0 } else { SPOILED };
        RuleEvaluation { score, holds, exceptions }
    }

    fn on_evidence(&mut self, reading: &ChoiceIndexes, exceptions: &[&str]) -> f32 {
        let (evidence, usual, mut changed) = (self.bench.evidence, &self.family.usual, Vec::new());
        let skipped_line_count = self.trials[1].apply_candidate(reading, exceptions, |hit| {
            let is_usual = || {
                hit.replacements
                    .iter()
                    .all(|place| usual.contains(&ShapeHash::from_text(&hit.new[place.1.clone()]).coarse))
            };
            if hit.new != hit.old {
                changed.push(ChangedLine {
                    line: hit.line,
                    is_redone: hit.is_already_applied,
                    look: evidence.is_column.then(|| (ShapeHash::from_text(hit.new), is_usual())),
                });
            }
        });
        evidence.worth(&changed, skipped_line_count, self.family.has_typed_values)
    }
}

/// The fewest words that `stray` starts with and none of `wanted` does.
fn opening<'a>(stray: &'a str, wanted: &[&str]) -> Option<&'a str> {
    let ends = find_token_ranges(stray).into_iter().map(|token| token.end);
    let mut openings = ends.filter(|&end| !stray[end..].starts_with(is_word_char)).map(|end| &stray[..end]);
    let starts = |text: &str, own| text.strip_prefix(own).is_some_and(|rest: &str| !rest.starts_with(is_word_char));
    openings.find(|&own| !wanted.iter().any(|text| starts(text, own)))
}
