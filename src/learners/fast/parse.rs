//! The cheapest way for a tree to read a lattice.

use std::ops::Range;

use super::lattice::StringLattice;
use super::tree::{Leaf, Op, RegexTree};

/// How a tree reads a string.
#[derive(Debug, Clone, PartialEq)]
pub struct LatticeParse {
    /// The bits of its steps and of its choices: one for each `?` and each chance to loop, log₂ n among n branches.
    pub bits: f64,
    /// In reading order: the position of a leaf in the tree, and the piece that it reads.
    pub spans: Vec<(usize, Range<usize>)>,
}

/// A tree of any size, made ready to parse many lattices.
#[derive(Debug, Clone)]
pub struct Parser {
    /// State 0 accepts.
    states: Vec<ParserState>,
    start: usize,
}

/// A state of an automaton with ε-moves. Unlike a table of which leaf may follow which, it is linear in the tree.
#[derive(Debug, Clone)]
enum ParserState {
    Accept,
    Read { leaf: Leaf, position: usize, next: usize },
    Choose { bits: f32, options: Vec<usize> },
}

/// Having reached `state` at `node`, by reading with the leaf at `position` from the arrival `previous`.
#[derive(Clone, Copy)]
struct Arrival {
    bits: f64,
    state: usize,
    node: usize,
    position: usize,
    previous: usize,
    /// The arrival at the same node that was noted before this one.
    sibling: Option<usize>,
}

impl Parser {
    /// Prepares `tree`.
    pub fn new(tree: &RegexTree) -> Self {
        let mut parser = Self { states: Vec::with_capacity(tree.size() + 1), start: 0 };
        let accept = parser.add(ParserState::Accept);
        parser.start = parser.compile(tree, 0, accept);
        parser
    }

    /// The cheapest parse, if the tree accepts the lattice.
    pub fn parse(&self, lattice: &StringLattice) -> Option<LatticeParse> {
        let mut arrivals = Vec::new();
        let (bits, mut index) = self.run(lattice, &mut arrivals)?;
        let mut spans = Vec::new();
        while index != 0 {
            let Arrival { node, position, previous, .. } = arrivals[index];
            spans.push((position, lattice.offset(arrivals[previous].node)..lattice.offset(node)));
            index = previous;
        }
        spans.reverse();
        Some(LatticeParse { bits, spans })
    }

    /// The bits of the cheapest parse, if the tree accepts the lattice.
    pub fn bits(&self, lattice: &StringLattice) -> Option<f64> {
        Some(self.run(lattice, &mut Vec::new())?.0)
    }

    /// Viterbi's algorithm. Returns the cheapest cost and the last arrival on its path.
    fn run(&self, lattice: &StringLattice, arrivals: &mut Vec<Arrival>) -> Option<(f64, usize)> {
        arrivals.reserve(2 * lattice.end());
        arrivals.push(Arrival { bits: 0.0, state: self.start, node: 0, position: 0, previous: 0, sibling: None });
        let mut latest = vec![None; lattice.end() + 1];
        latest[0] = Some(0);
        // For each state: the last node at which it was reached, at what cost and from which arrival.
        let mut best = vec![(usize::MAX, 0.0, 0); self.states.len()];
        let (mut pending, mut reached) = (Vec::new(), Vec::new());
        for node in 0..=lattice.end() {
            let here = std::iter::successors(latest[node], |&index: &usize| arrivals[index].sibling);
            pending.extend(here.map(|index| (arrivals[index].state, arrivals[index].bits, index)));
            pending.sort_by(|a, b| b.1.total_cmp(&a.1));
            while let Some((state, bits, arrival)) = pending.pop() {
                if best[state].0 != node {
                    reached.push(state);
                } else if best[state].1 <= bits {
                    continue;
                }
                best[state] = (node, bits, arrival);
                if let ParserState::Choose { bits: choice, options } = &self.states[state] {
                    pending.extend(options.iter().map(|&option| (option, bits + f64::from(*choice), arrival)));
                }
            }
            for state in reached.drain(..) {
                let ParserState::Read { leaf, position, next } = self.states[state] else { continue };
                let (_, bits, previous) = best[state];
                for step in lattice.steps_from(node).iter().filter(|step| step.leaf == leaf) {
                    let (bits, sibling) = (bits + f64::from(step.bits), latest[step.to].replace(arrivals.len()));
                    arrivals.push(Arrival { bits, state: next, node: step.to, position, previous, sibling });
                }
            }
        }
        let (node, bits, arrival) = best[0];
        (node == lattice.end()).then_some((bits, arrival))
    }

    /// Adds the states that read `tree`, whose first leaf is at `position`, and go on to `next`. Returns the first.
    fn compile(&mut self, tree: &RegexTree, position: usize, next: usize) -> usize {
        let mut end = position + tree.leaf_count();
        let from_the_right = tree.children().iter().rev().map(|child| {
            end -= child.leaf_count();
            (child, end)
        });
        match tree.op() {
            Op::Empty => next,
            Op::Leaf(leaf) => self.add(ParserState::Read { leaf, position, next }),
            Op::Concat => from_the_right.fold(next, |next, (child, position)| self.compile(child, position, next)),
            Op::Alternation => {
                let options = from_the_right.map(|(child, position)| self.compile(child, position, next)).collect();
                self.add(ParserState::choose(options))
            }
            Op::Optional => {
                let body = self.compile(&tree.children()[0], position, next);
                self.add(ParserState::choose(vec![next, body]))
            }
            Op::Plus | Op::Star => {
                let again = self.add(ParserState::Accept);
                let body = self.compile(&tree.children()[0], position, again);
                self.states[again] = ParserState::choose(vec![next, body]);
                if tree.op() == Op::Plus { body } else { again }
            }
        }
    }

    fn add(&mut self, state: ParserState) -> usize {
        self.states.push(state);
        self.states.len() - 1
    }
}

impl ParserState {
    fn choose(options: Vec<usize>) -> Self {
        Self::Choose { bits: (options.len() as f64).log2() as f32, options }
    }
}
