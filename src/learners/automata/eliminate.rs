//! From an automaton to a regular expression, by eliminating states.

use std::collections::{BTreeMap, BTreeSet};

use super::simplify::{depth, either, sequence, size, tidy};
use super::{Dfa, SymbolIndex};
use crate::budget::Budget;
use crate::regex::expr::Expr;

/// The deepest nesting of a result. Regex engines refuse much more.
const MOST_DEPTH: usize = 60;

impl Dfa {
    /// An expression for its language, where `spell` gives the expression for a state's move on a symbol.
    ///
    /// The result can be exponentially larger than the automaton, so this gives up when its parts grow past
    /// `most_size` characters and operators. It also returns `None` if it is cancelled, or the language is empty.
    pub fn to_expr(
        &self,
        spell: impl Fn(usize, SymbolIndex) -> Expr,
        most_size: usize,
        budget: &Budget,
    ) -> Option<Expr> {
        let states = self.states.len();
        let (start, end) = (states, states + 1);
        let live = self.live_states();
        let mut graph = Graph { nodes: vec![GraphNode::default(); states + 2], size: 0 };
        graph.link(start, 0, Expr::empty());
        for (source, state) in self.states.iter().enumerate() {
            if state.accepting {
                graph.link(source, end, Expr::empty());
            }
            let moves = state.moves.iter().filter(|&&(_, target)| live[target]);
            moves.for_each(|&(symbol, target)| graph.link(source, target, spell(source, symbol)));
            if graph.size > most_size {
                return None;
            }
        }

        let mut costs: Vec<_> = (0..states).map(|state| graph.cost(state)).collect();
        let mut queue: BTreeSet<_> = costs.iter().copied().zip(0..).collect();
        while let Some(((growth, _), state)) = queue.pop_first() {
            if graph.size.saturating_add(growth) > most_size || budget.is_cancelled() {
                return None;
            }
            for neighbour in graph.eliminate(state)?.into_iter().filter(|&neighbour| neighbour < states) {
                queue.remove(&(costs[neighbour], neighbour));
                costs[neighbour] = graph.cost(neighbour);
                queue.insert((costs[neighbour], neighbour));
            }
        }
        graph.unlink(start, end).map(|expr| tidy(&expr))
    }

    /// For each state, whether it leads to an accepting one.
    fn live_states(&self) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.states.len()];
        self.transitions().for_each(|(source, _, target)| sources[target].push(source));
        let mut live = vec![false; self.states.len()];
        let mut pending: Vec<_> = (0..live.len()).filter(|&state| self.states[state].accepting).collect();
        while let Some(state) = pending.pop() {
            live[state] = true;
            pending.append(&mut sources[state]);
        }
        live
    }
}

/// An automaton whose edges carry expressions.
struct Graph {
    nodes: Vec<GraphNode>,
    /// The size of all edges together.
    size: usize,
}

#[derive(Clone, Default)]
struct GraphNode {
    edges: BTreeMap<usize, GraphEdge>,
    /// The other nodes that have an edge to this one.
    sources: BTreeSet<usize>,
    size_in: usize,
    size_out: usize,
}

#[derive(Clone, Default)]
struct GraphEdge {
    branches: Vec<Expr>,
    size: usize,
}

impl Graph {
    fn link(&mut self, source: usize, target: usize, branch: Expr) {
        let added = size(&branch).max(1);
        let edge = self.nodes[source].edges.entry(target).or_default();
        edge.branches.push(branch);
        edge.size += added;
        self.size += added;
        if source != target {
            self.nodes[source].size_out += added;
            self.nodes[target].size_in += added;
            self.nodes[target].sources.insert(source);
        }
    }

    fn unlink(&mut self, source: usize, target: usize) -> Option<Expr> {
        let edge = self.nodes[source].edges.remove(&target)?;
        self.size -= edge.size;
        if source != target {
            self.nodes[source].size_out -= edge.size;
            self.nodes[target].size_in -= edge.size;
            self.nodes[target].sources.remove(&source);
        }
        Some(either(edge.branches))
    }

    /// How much the edges grow if `state` goes (after Delgado and Morais), then how much text that moves.
    ///
    /// The second makes a long chain join in halves, and not one link at a time.
    fn cost(&self, state: usize) -> (usize, usize) {
        let node = &self.nodes[state];
        let cycle = node.edges.get(&state).map(|edge| edge.size);
        let (ins, outs) = (node.sources.len(), node.edges.len() - usize::from(cycle.is_some()));
        let copies = [(node.size_in, outs), (node.size_out, ins), (cycle.unwrap_or(0), ins * outs)];
        let growth = copies.iter().map(|&(size, copies)| size * copies.saturating_sub(1)).sum();
        (growth, node.size_in + node.size_out)
    }

    /// Replaces the paths through `state` by edges, and returns its neighbours; `None` if they nest too deeply.
    fn eliminate(&mut self, state: usize) -> Option<Vec<usize>> {
        let cycle = self.unlink(state, state).unwrap_or_default().star();
        let sources: Vec<_> = self.nodes[state].sources.iter().copied().collect();
        let targets: Vec<_> = self.nodes[state].edges.keys().copied().collect();
        let exits: Vec<_> = targets.iter().filter_map(|&target| self.unlink(state, target)).collect();
        for &source in &sources {
            let entry = self.unlink(source, state)?;
            for (&target, exit) in targets.iter().zip(&exits) {
                let path = sequence(entry.clone(), &cycle, exit.clone());
                if depth(&path) > MOST_DEPTH {
                    return None;
                }
                self.link(source, target, path);
            }
        }
        Some([sources, targets].concat())
    }
}
