//! Regexes for lines of text, from the state-merging learners.
//!
//! A few long lines are too little evidence for the smallest automaton, which only looks for whatever tells them from
//! the rejected lines. So automata are learned over several alphabets, and the shortest description wins.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edsm::Rules;
use super::hypothesis::{Hypothesis, MergeEvidence};
use super::sample::{Sample, SampleBuilder};
use super::symbols::Symbols;
use super::{Learner, Steps, edsm, learn_within, symbols};
use crate::budget::{Budget, StopReason};
use crate::learners::automata;
use crate::learners::automata::{Dfa, SymbolIndex};
use crate::regex::expr::{Expr, ExprKind, Regex};
use crate::regex::matcher::Matcher;

/// For each alphabet.
const STEPS: Steps = Steps { edsm: 20_000_000, exbar: 5_000_000 };
/// The most symbols in the distinct lines of one sample.
const MOST_SYMBOLS: usize = 200_000;
/// The most characters and operators in a regex.
const MOST_SIZE: usize = 5_000;
/// The cost of each of them, beside the bits that spell the examples.
const BITS_PER_SIZE: f64 = 5.0;

/// Expressions that match every accepted string and no rejected one, best first.
pub fn learn_expr(learner: Learner, accepted: &[&str], rejected: &[&str], budget: &Budget) -> (Vec<Expr>, StopReason) {
    let mut search = MergeSearch { learner, accepted, rejected, budget, stop: StopReason::Finished };
    // Finer tokens are tried only while the coarser ones cannot tell the labels apart.
    let tokens = [Symbols::shared_words, Symbols::all_words, Symbols::all_tokens];
    let by_tokens = tokens.iter().find_map(|tokens| search.learn(&tokens(accepted, budget), Goal::KeepOrder));
    let in_order = cheapest([by_tokens, search.learn(&Symbols::Classes, Goal::KeepOrder)]);
    let smallest =
        cheapest([Symbols::Classes, Symbols::Characters].map(|symbols| search.learn(&symbols, Goal::Smallest)));

    let mut found: Vec<_> = in_order.into_iter().chain(smallest).collect();
    found.sort_by(|a, b| a.bits.total_cmp(&b.bits));
    let listed = Expr::one_of(accepted);
    let mut exprs: Vec<_> = found.into_iter().map(|found| found.expr).chain([listed]).collect();
    exprs.dedup();
    (exprs, budget.check().err().unwrap_or(search.stop))
}

#[derive(Debug, Clone, Copy)]
enum Goal {
    /// The learner's own answer.
    Smallest,
    /// Only merges that an accepted line bears out, which keeps the symbols in their order.
    KeepOrder,
}

struct Found {
    expr: Expr,
    /// What it takes to write the regex, and then to spell the accepted lines with it.
    bits: f64,
}

fn cheapest(found: [Option<Found>; 2]) -> Option<Found> {
    found.into_iter().flatten().min_by(|a, b| a.bits.total_cmp(&b.bits))
}

struct MergeSearch<'a> {
    learner: Learner,
    accepted: &'a [&'a str],
    rejected: &'a [&'a str],
    budget: &'a Budget,
    stop: StopReason,
}

impl MergeSearch<'_> {
    fn learn(&mut self, symbols: &Symbols<'_>, goal: Goal) -> Option<Found> {
        let sample = self.sample(symbols)?;
        let (dfa, stop) = match goal {
            Goal::Smallest => {
                let learned = learn_within(STEPS, self.learner, &sample, self.budget);
                (learned.dfa, learned.stop)
            }
            Goal::KeepOrder => {
                let tree = Hypothesis::new(&sample, MergeEvidence::AcceptedWords);
                edsm::learn_once(
                    tree,
                    Rules { least_score: 1, ..Rules::NONE },
                    &mut self.budget.create_step_counter(STEPS.edsm),
                )
            }
        };
        self.stop = self.stop.max(stop);
        if stop == StopReason::Cancelled {
            return None;
        }
        let dfa = dfa.used_by(sample.words().filter_map(|(word, accepted)| accepted.then_some(word)));
        let found = self.describe(&dfa, &sample, symbols)?;
        // The class that stands for a variable token can also match a keyword, so the automaton is no proof.
        let matcher = Matcher::new(&Regex::line(found.expr.clone()))?;
        let is_consistent = self.rejected.iter().all(|line| !self.budget.is_cancelled() && !matcher.is_match(line));
        is_consistent.then_some(found)
    }

    /// The lines as words; `None` if two labels collide, they are too many or time is up.
    fn sample(&self, symbols: &Symbols<'_>) -> Option<Sample> {
        let mut builder = SampleBuilder::default();
        let mut alphabet = FxHashSet::default();
        let mut seen = FxHashSet::default();
        let mut length = 0;
        let accepted = self.accepted.iter().map(|&line| (line, true));
        let empty = (!self.accepted.contains(&"")).then_some(&"");
        for (line, accepted) in accepted.chain(self.rejected.iter().chain(empty).map(|&line| (line, false))) {
            self.budget.check().ok()?;
            let word: Vec<_> = symbols.read(line).into_iter().map(|(name, _)| name).collect();
            if accepted {
                alphabet.extend(word.iter().copied());
            }
            // The answer has no transition for a symbol that no accepted line has.
            if word.iter().all(|name| alphabet.contains(name)) && seen.insert((word.clone(), accepted)) {
                length += builder.add(word, accepted, ());
            }
            if length > MOST_SYMBOLS {
                return None;
            }
        }
        builder.finish().ok()
    }

    /// The regex for `dfa`, with each transition spelt for the texts that take it.
    fn describe(&self, dfa: &Dfa, sample: &Sample, symbols: &Symbols<'_>) -> Option<Found> {
        let mut texts = FxHashMap::<(usize, SymbolIndex), Vec<&str>>::default();
        let choice = |state: usize| {
            let state = &dfa.states()[state];
            ((state.moves.len() + usize::from(state.accepting)) as f64).log2()
        };
        let mut bits = 0.0;
        for line in self.accepted.iter().take_while(|_| !self.budget.is_cancelled()) {
            let mut state = 0;
            for (name, text) in symbols.read(line) {
                let symbol = sample.symbol(name)?;
                texts.entry((state, symbol)).or_default().push(text);
                bits += choice(state);
                state = dfa.step(state, symbol)?;
            }
            bits += choice(state);
        }
        let mut spellings = FxHashMap::default();
        for ((state, symbol), texts) in texts {
            let distinct: Vec<_> = texts.iter().copied().collect::<FxHashSet<_>>().into_iter().collect();
            let spelling = symbols::spell(&sample.alphabet()[symbol as usize], &distinct);
            bits += bits_per_byte(&spelling) * texts.iter().map(|text| text.len()).sum::<usize>() as f64;
            spellings.insert((state, symbol), spelling);
        }
        let spell = |state, symbol| spellings.get(&(state, symbol)).cloned().unwrap_or_default();
        let expr = dfa.to_expr(spell, MOST_SIZE, self.budget).filter(|_| !self.budget.is_cancelled())?;
        Some(Found { bits: bits + BITS_PER_SIZE * automata::size(&expr) as f64, expr })
    }
}

fn bits_per_byte(spelling: &Expr) -> f64 {
    match spelling.kind() {
        ExprKind::Class(set) => (set.len().min(256) as f64).log2(),
        // A run must also say where it ends.
        ExprKind::Repeat { body, .. } => bits_per_byte(body) + 0.5,
        _ => 0.0,
    }
}
