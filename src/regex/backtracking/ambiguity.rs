//! Finds the ways in which an automaton can read one text twice, by running it beside itself.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::BacktrackingRisk;
use crate::regex::expr::positions::{PositionAutomaton, PositionState, TransitionLabel};
use crate::regex::expr::{Boundary, CharSet};

/// Some tens of milliseconds.
const MOST_STEPS: usize = 2_000_000;
/// How many readings of one line choices may multiply to, apart from loops.
const MOST_WAYS: u64 = 4096;

pub(super) struct Analysis<'a> {
    states: &'a [PositionState<'a>],
    steps: usize,
}

/// Where two readings of one text can be, after they have parted.
#[derive(Default)]
struct Forks {
    /// Two different states, the lower first.
    apart: FxHashSet<(usize, usize)>,
    /// For each state in which they meet again, the states from which they come.
    meetings: FxHashMap<usize, FxHashSet<usize>>,
}

impl<'a> Analysis<'a> {
    pub(super) fn new(positions: &'a PositionAutomaton<'a>) -> Self {
        Self { states: &positions.states, steps: 0 }
    }

    /// Judges the automaton, given what must hold at the end of a match.
    pub(super) fn run(mut self, end: &Boundary) -> Result<(), BacktrackingRisk> {
        for cycle in self.states.chunk_by(|a, b| a.cycle == b.cycle) {
            let Some(start) = cycle[0].cycle else { continue };
            let range = start..start + cycle.len();
            let is_doubled =
                cycle.iter().flat_map(|state| &state.next).any(|(to, ways)| range.contains(to) && *ways > 1);
            if is_doubled || !self.forks(range)?.meetings.is_empty() {
                return Err(BacktrackingRisk::Exponential);
            }
        }
        let forks = self.forks(0..self.states.len())?;
        let links = self.links(&forks, end)?;
        let degree = 1 + self.longest_chain(&links);
        if degree > 2 {
            return Err(BacktrackingRisk::Polynomial { degree });
        }
        if self.most_ways(&forks) > MOST_WAYS { Err(BacktrackingRisk::TooManyWays) } else { Ok(()) }
    }

    fn spend(&mut self, steps: usize) -> Result<(), BacktrackingRisk> {
        self.steps += steps;
        if self.steps > MOST_STEPS { Err(BacktrackingRisk::TooComplex) } else { Ok(()) }
    }

    fn next(&self, state: usize) -> impl Iterator<Item = (usize, &'a TransitionLabel<'a>)> + use<'a> {
        let states = self.states;
        states[state].next.iter().map(move |&(to, _)| (to, &states[to].label))
    }

    /// Follows every two readings that part and stay within `range`.
    fn forks(&mut self, range: Range<usize>) -> Result<Forks, BacktrackingRisk> {
        let mut forks = Forks::default();
        let mut pending: Vec<_> = range.clone().filter(|&p| self.states[p].next.len() > 1).map(|p| (p, p)).collect();
        while let Some((p, q)) = pending.pop() {
            self.spend(self.states[p].next.len() * self.states[q].next.len())?;
            for (a, label) in self.next(p).filter(|(a, _)| range.contains(a)) {
                for (b, _) in self.next(q).filter(|(b, other)| range.contains(b) && label.meets(other)) {
                    if a == b && p != q {
                        forks.meetings.entry(a).or_default().extend([p, q]);
                    } else if a != b && forks.apart.insert((a.min(b), a.max(b))) {
                        pending.push((a, b));
                    }
                }
            }
        }
        Ok(forks)
    }

    /// The pairs of loops between which a stretch of text can be split at will.
    fn links(&mut self, forks: &Forks, end: &Boundary) -> Result<FxHashSet<(usize, usize)>, BacktrackingRisk> {
        let mut links = FxHashSet::default();
        for &(p, q) in &forks.apart {
            let Some(loops) = self.states[p].cycle.zip(self.states[q].cycle) else { continue };
            if loops.0 != loops.1 && !links.contains(&loops) && !self.cannot_fail(q, end) && self.is_linked(p, q)? {
                links.insert(loops);
            }
        }
        Ok(links)
    }

    /// Whether a search that gets to `state` is sure to match, and so never backs out of it.
    fn cannot_fail(&self, state: usize, end: &Boundary) -> bool {
        let PositionState { label, is_final, .. } = &self.states[state];
        let repeats = || self.next(state).any(|(to, _)| to == state);
        *is_final
            && match end {
                Boundary::Open => true,
                Boundary::Line => repeats() && label.covers(&CharSet::any()),
                Boundary::NotNextTo(set) => repeats() && label.covers(set),
            }
    }

    /// Whether one text leads from `p` to `p`, from `p` to `q`, and from `q` to `q`.
    fn is_linked(&mut self, p: usize, q: usize) -> Result<bool, BacktrackingRisk> {
        let states = self.states;
        let mut seen = FxHashSet::default();
        let mut pending = vec![[p, p, q]];
        while let Some(triple) = pending.pop() {
            self.spend(triple.iter().map(|&state| states[state].next.len()).product())?;
            for (a, staying) in self.next(triple[0]).filter(|&(a, _)| states[a].cycle == states[p].cycle) {
                for (c, arrived) in self.next(triple[2]).filter(|&(c, _)| states[c].cycle == states[q].cycle) {
                    for (b, _) in self.next(triple[1]).filter(|(_, moving)| moving.meets_both(staying, arrived)) {
                        if [a, b, c] == [p, q, q] {
                            return Ok(true);
                        }
                        pending.extend(seen.insert([a, b, c]).then_some([a, b, c]));
                    }
                }
            }
        }
        Ok(false)
    }

    /// A state, or the first state of its loop.
    fn node(&self, state: usize) -> usize {
        self.states[state].cycle.unwrap_or(state)
    }

    /// The most links on one path through the automaton.
    fn longest_chain(&self, links: &FxHashSet<(usize, usize)>) -> u32 {
        if links.len() < 2 {
            return links.len() as u32;
        }
        let mut most = vec![0; self.states.len()];
        for state in 0..self.states.len() {
            let node = self.node(state);
            if self.states[state].cycle == Some(state) {
                let linked = links.iter().filter(|link| link.1 == node).map(|link| most[link.0] + 1);
                most[node] = linked.fold(most[node], u32::max);
            }
            self.next(state).for_each(|(to, _)| most[self.node(to)] = most[self.node(to)].max(most[node]));
        }
        most.into_iter().max().unwrap_or(0)
    }

    /// A bound on the readings of one line that part and meet again, each meeting counted once.
    fn most_ways(&self, forks: &Forks) -> u64 {
        let mut most = vec![1u64; self.states.len()];
        for (state, PositionState { next, .. }) in self.states.iter().enumerate() {
            for &(to, ways) in next.iter().filter(|&&(to, _)| to > state) {
                let rivals = forks.meetings.get(&to).filter(|from| from.contains(&state)).map_or(1, FxHashSet::len);
                most[to] = most[to].max(most[state].saturating_mul(u64::from(ways)).saturating_mul(rivals as u64));
            }
        }
        most.into_iter().max().unwrap_or(1)
    }
}
