//! Random strings from a grammar.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::{Grammar, GrammarSymbol};

/// The most rules that one sample picks at random before it takes the quickest way to an end.
const MOST_CHOICES: usize = 30;
/// This many repeats in a row mean that the language has little more to give.
const MOST_REPEATS: usize = 1000;

impl Grammar {
    /// Distinct random strings that it derives, for as long as new ones turn up. A seed always gives the same ones.
    pub fn samples(&self, seed: u64) -> impl Iterator<Item = String> {
        let sampler = Sampler::new((0..self.nonterminals.len()).map(|number| self.bodies(number)).collect());
        let mut rng = Rng::with_seed(seed);
        let mut seen = FxHashSet::default();
        std::iter::from_fn(move || {
            // Repeats mean that the short strings are used up, so each one allows a longer string.
            let mut draws = (0..MOST_REPEATS).map(|repeats| sampler.draw(MOST_CHOICES + repeats / 4, &mut rng));
            draws.find(|text| seen.insert(text.clone()))
        })
    }

    /// The rules of a nonterminal, and those of any that it merely includes, so that all are picked equally often.
    fn bodies(&self, number: usize) -> Vec<&[GrammarSymbol]> {
        let mut included = vec![number];
        let mut seen = FxHashSet::default();
        let mut bodies = Vec::new();
        while let Some(head) = included.pop() {
            for body in &self.nonterminals[head].alternatives {
                match body[..] {
                    [GrammarSymbol::Nonterminal(inner)] if !self.nonterminals[inner].is_open => {
                        included.extend(seen.insert(inner).then_some(inner));
                    }
                    _ => bodies.push(&body[..]),
                }
            }
        }
        bodies
    }
}

struct Sampler<'a> {
    bodies: Vec<Vec<&'a [GrammarSymbol]>>,
    /// For each nonterminal, the height of its lowest derivation tree.
    heights: Vec<usize>,
}

impl<'a> Sampler<'a> {
    fn new(bodies: Vec<Vec<&'a [GrammarSymbol]>>) -> Self {
        let mut sampler = Self { heights: vec![usize::MAX; bodies.len()], bodies };
        loop {
            let lowest = |bodies: &Vec<_>| bodies.iter().map(|&body| sampler.height(body)).min().unwrap_or(0);
            let heights: Vec<_> = sampler.bodies.iter().map(lowest).collect();
            if heights == sampler.heights {
                return sampler;
            }
            sampler.heights = heights;
        }
    }

    fn height(&self, body: &[GrammarSymbol]) -> usize {
        let inner = body.iter().filter_map(GrammarSymbol::nonterminal).map(|inner| self.heights[inner]);
        inner.max().unwrap_or(0).saturating_add(1)
    }

    fn draw(&self, most_choices: usize, rng: &mut Rng) -> String {
        let mut text = String::new();
        // Each symbol has a share of the choices, so that the right end of a sample varies as much as the left.
        let mut pending = vec![(&GrammarSymbol::Nonterminal(0), rng.usize(1..=most_choices))];
        while let Some((symbol, choices)) = pending.pop() {
            let number = match symbol {
                GrammarSymbol::Terminal(terminal) => {
                    text += terminal;
                    continue;
                }
                GrammarSymbol::Nonterminal(number) => *number,
            };
            let bodies = &self.bodies[number];
            let mut picks = std::iter::repeat_with(|| bodies[rng.usize(..bodies.len())]);
            let Some(body) = picks.find(|body| choices > 0 || self.height(body) == self.heights[number]) else { break };
            let can_grow = |&inner: &usize| self.bodies[inner].iter().any(|body| self.height(body) > 1);
            let heirs = body.iter().filter_map(GrammarSymbol::nonterminal).filter(can_grow).count();
            let share = choices.saturating_sub(1) / heirs.max(1);
            pending.extend(body.iter().rev().map(|symbol| (symbol, share)));
        }
        text
    }
}
