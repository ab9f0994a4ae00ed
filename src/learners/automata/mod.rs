//! Deterministic automata, and regexes for them.

mod eliminate;
mod print;
mod simplify;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::simplify::size;

/// The place of a symbol in an alphabet.
pub type SymbolIndex = u32;

/// A deterministic automaton. It starts in state 0, and a missing transition rejects.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dfa {
    states: Vec<DfaState>,
}

/// One state of a [`Dfa`].
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct DfaState {
    /// Whether a word may end here.
    pub accepting: bool,
    /// Where each symbol leads, sorted by symbol.
    pub moves: Vec<(SymbolIndex, usize)>,
}

impl Dfa {
    /// The part of an automaton that `start` reaches, numbered breadth first.
    ///
    /// `describe` gives a state whose moves lead to the caller's own numbers.
    pub(crate) fn explore(start: usize, mut describe: impl FnMut(usize) -> DfaState) -> Self {
        let mut numbers = FxHashMap::from_iter([(start, 0)]);
        let mut found = vec![start];
        let mut states = Vec::new();
        while let Some(&next) = found.get(states.len()) {
            let mut state = describe(next);
            for (_, target) in &mut state.moves {
                *target = *numbers.entry(*target).or_insert_with(|| {
                    found.push(*target);
                    found.len() - 1
                });
            }
            states.push(state);
        }
        Self { states }
    }

    /// Its states. There is at least one.
    pub fn states(&self) -> &[DfaState] {
        &self.states
    }

    /// Every transition, as source, symbol and target.
    pub fn transitions(&self) -> impl Iterator<Item = (usize, SymbolIndex, usize)> {
        let states = self.states.iter().enumerate();
        states.flat_map(|(source, state)| state.moves.iter().map(move |&(symbol, target)| (source, symbol, target)))
    }

    /// Where `symbol` leads from `state`.
    pub fn step(&self, state: usize, symbol: SymbolIndex) -> Option<usize> {
        let moves = &self.states[state].moves;
        moves.binary_search_by_key(&symbol, |&(symbol, _)| symbol).ok().map(|place| moves[place].1)
    }

    /// Whether it accepts `word`.
    pub fn accepts(&self, word: &[SymbolIndex]) -> bool {
        let end = word.iter().try_fold(0, |state, &symbol| self.step(state, symbol));
        end.is_some_and(|state| self.states[state].accepting)
    }

    /// The same automaton, with only the transitions that `words` take.
    pub(crate) fn used_by<'a>(&self, words: impl Iterator<Item = &'a [SymbolIndex]>) -> Self {
        let mut used = FxHashSet::default();
        for word in words {
            word.iter().try_fold(0, |state, &symbol| {
                used.insert((state, symbol));
                self.step(state, symbol)
            });
        }
        Self::explore(0, |source| {
            let mut state = self.states[source].clone();
            state.moves.retain(|&(symbol, _)| used.contains(&(source, symbol)));
            state
        })
    }
}
