//! The deterministic automaton of a tree over characters, and the share of all words that it accepts.

use super::positions::{END, PositionNfa, START, Set, contains, members};
use super::tree::Leaf;
use crate::budget::{StepCounter, StopReason};

/// A state is the set of positions that may read next; state 0 is the empty set.
type DensityState = u8;

const INITIAL: DensityState = 1;
/// Counting pays the budget, and looks whether it can stop, once in this many lengths.
const STRIDE: usize = 64;
/// A share of the words that is too small for a cost to show.
const NEGLIGIBLE: f64 = 1e-60;

/// The automaton of one tree at a time; loading another reuses its memory.
#[derive(Debug, Default)]
pub(super) struct DensityDfa {
    letters: usize,
    states: Vec<Set>,
    accepting: Vec<bool>,
    /// By state, then by letter.
    table: Vec<DensityState>,
    /// Each pair of live states with a transition, and the share of the letters that make it.
    edges: Vec<(DensityState, DensityState, f64)>,
    /// By state: the share of all words of one length that lead to it; then the same for the next length.
    shares: [Vec<f64>; 2],
}

impl DensityDfa {
    /// The subset construction, for leaves below `letters`. False if the tree needs over 256 states.
    pub(super) fn load(
        &mut self,
        positions: &PositionNfa,
        letters: usize,
        meter: &mut StepCounter<'_>,
    ) -> Result<bool, StopReason> {
        self.letters = letters;
        self.states.clear();
        self.states.extend([0, positions.follow(START)]);
        self.table.clear();
        self.edges.clear();
        let share = 1.0 / letters as f64;
        let mut source = 0;
        while let Some(&set) = self.states.get(source) {
            self.table.resize((source + 1) * letters, 0);
            let first_edge = self.edges.len();
            let mut readers = set & !(1 << END);
            while let Some(position) = members(readers).next() {
                let letter = positions.leaves()[position];
                let next = positions.follow_any(readers & positions.holders(letter));
                readers &= !positions.holders(letter);
                let target = self.states.iter().position(|&state| state == next).unwrap_or_else(|| {
                    self.states.push(next);
                    self.states.len() - 1
                });
                let Ok(target) = DensityState::try_from(target) else {
                    return meter.consume_steps(200).map(|()| false);
                };
                self.table[source * letters + letter as usize] = target;
                match self.edges[first_edge..].iter_mut().find(|edge| edge.1 == target) {
                    Some(edge) => edge.2 += share,
                    None => self.edges.push((source as DensityState, target, share)),
                }
            }
            source += 1;
        }
        self.accepting.clear();
        self.accepting.extend(self.states.iter().map(|&set| contains(set, END)));
        meter.consume_steps((self.edges.len() * (32 + self.states.len()) / 1024) as u64)?;
        Ok(true)
    }

    pub(super) fn accepts(&self, word: impl IntoIterator<Item = Leaf>) -> bool {
        let step = |state: DensityState, letter: Leaf| self.table[usize::from(state) * self.letters + letter as usize];
        let end = word.into_iter().try_fold(INITIAL, |state, letter| Some(step(state, letter)).filter(|&to| to != 0));
        end.is_some_and(|state| self.accepting[usize::from(state)])
    }

    /// The mean of `|L_k| / |Σ|^k` over the examples, given each length `k` in order and how many examples have it.
    pub(super) fn mean_density(
        &mut self,
        lengths: &[(usize, usize)],
        meter: &mut StepCounter<'_>,
    ) -> Result<f64, StopReason> {
        let [now, next] = &mut self.shares;
        for shares in [&mut *now, &mut *next] {
            shares.clear();
            shares.resize(self.states.len(), 0.0);
        }
        now[usize::from(INITIAL)] = 1.0;
        let work = |lengths: usize| (lengths * (self.edges.len() + self.states.len()) / 600) as u64;
        let (mut counted, mut is_settled) = (0, false);
        let (mut total, mut examples) = (0.0, 0);
        for &(length, count) in lengths {
            while counted < length && !is_settled {
                next.fill(0.0);
                for &(source, target, share) in &self.edges {
                    next[usize::from(target)] += now[usize::from(source)] * share;
                }
                std::mem::swap(now, next);
                counted += 1;
                if counted % STRIDE == 0 {
                    meter.consume_steps(work(STRIDE).max(1))?;
                    // The shares of long words soon die out or stop changing.
                    now.iter_mut().filter(|share| **share < NEGLIGIBLE).for_each(|share| *share = 0.0);
                    is_settled = now.iter().zip(&*next).all(|(a, b)| (a - b).abs() <= a * 1e-15 + NEGLIGIBLE);
                }
            }
            let accepted = now.iter().zip(&self.accepting).map(|(&share, &accepts)| if accepts { share } else { 0.0 });
            total += count as f64 * accepted.sum::<f64>();
            examples += count;
        }
        meter.consume_steps(work(counted % STRIDE + lengths.len() / 2))?;
        Ok(total / examples as f64)
    }
}
