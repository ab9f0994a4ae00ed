//! Where to mutate: the bridges that lead most cheaply past the place where a tree stops reading an example.

use std::ops::Range;

use super::lattice::{LatticeEdge, StringLattice};
use super::mutate::{bridges, with_leaf};
use super::objective::MutationCosts;
use super::positions::{END, MAX_LEAVES, PositionNfa, Set, contains, is_searchable, members};
use super::tree::{Leaf, RegexTree};

/// How many nodes before the place where reading stops a bridge may start.
const LOOK_BEHIND: usize = 24;
/// How many nodes after that place are planned for. The rest of a long example waits for the next plan.
const LOOK_AHEAD: usize = 2 * MAX_LEAVES;
/// How many of the positions that are active at a node are tried as the start of a bridge.
const SOURCES: usize = 6;

/// One complete mutation, before the choice of where in the tree its operators go.
#[derive(Debug, Clone)]
pub(super) struct Move {
    /// The estimated price of this move and of those that the rest of the example will need.
    pub(super) price: f32,
    /// The active position.
    from: usize,
    /// The nodes between which new leaves read.
    run: Range<usize>,
    /// An index into [`MutationPlan::landings`].
    landing: usize,
}

/// A way for the tree to take over again: the leaf at `position` reads a step.
#[derive(Debug, Clone, Copy)]
struct Landing {
    position: usize,
    /// The leaf that must first replace the one at `position`.
    wider: Option<Leaf>,
    /// Of the step and all that follows it.
    price: f32,
    /// The landing that follows on the cheapest path, if that takes no bridge.
    next: Option<usize>,
    /// The furthest node read before another bridge is needed; one past the end where none is.
    reach: usize,
}

/// The cheapest ways to finish an example from each of its nodes, as in an edit distance.
pub(super) struct MutationPlan<'a> {
    positions: &'a PositionNfa,
    lattice: &'a StringLattice,
    prices: &'a MutationCosts,
    /// The result of [`PositionNfa::read`].
    active: &'a [Set],
    window: Range<usize>,
    landings: Vec<Landing>,
    /// For each node of the window: its landings, and the price of the rest with a free choice of where to land.
    nodes: Vec<(Range<usize>, f32)>,
}

impl<'a> MutationPlan<'a> {
    pub(super) fn new(
        positions: &'a PositionNfa,
        lattice: &'a StringLattice,
        active: &'a [Set],
        prices: &'a MutationCosts,
    ) -> Self {
        let stuck = active.len() - 1;
        let window = stuck.saturating_sub(LOOK_BEHIND)..lattice.end().min(stuck + LOOK_AHEAD) + 1;
        let last = Landing { position: END, wider: None, price: 0.0, next: None, reach: window.end };
        let nodes = vec![(0..1, 0.0); window.len()];
        let mut plan = Self { positions, lattice, prices, active, window, landings: vec![last], nodes };
        for node in plan.window.clone().rev().skip(1) {
            let first = plan.landings.len();
            let mut rest = f32::INFINITY;
            for step in lattice.steps_from(node) {
                rest = rest.min(plan.new_leaf_price(step) + plan.node(step.to).1);
                plan.add_landings(step, step.leaf, 0.0);
                for &(narrow, price) in prices.narrower.get(&step.leaf).into_iter().flatten() {
                    plan.add_landings(step, narrow, price);
                }
            }
            let rest = plan.landings[first..].iter().map(|landing| landing.price).fold(rest, f32::min);
            plan.nodes[node - plan.window.start] = (first..plan.landings.len(), rest);
        }
        plan
    }

    /// The steps that making it took.
    pub(super) fn work(&self) -> u64 {
        (1 + self.active.len() / 64 + (self.window.len() + self.landings.len()) / 12) as u64
    }

    /// The moves that get further than the tree does now, and cost at most `slack` more than the cheapest.
    pub(super) fn moves(&self, slack: f32) -> Vec<Move> {
        let stuck = self.active.len() - 1;
        let (mut moves, mut limit) = (Vec::new(), f32::INFINITY);
        let spelled = self.spelled();
        for start in (self.window.start..=stuck).rev().filter(|&node| self.active[node] != 0) {
            let spelled = spelled[start] as f32;
            let paths = self.cheapest_runs(start, |price, node| spelled + price + self.node(node).1 <= limit);
            for (end, (run_price, _)) in (start..).zip(paths) {
                for landing in self.node(end).0.clone().filter(|&index| self.landings[index].reach > stuck) {
                    let price = spelled + run_price + self.landings[landing].price;
                    for from in members(self.active[start]).take(if price <= limit { SOURCES } else { 0 }) {
                        // A run always takes an operator, and so does a way to a leaf that is not yet ε-reachable.
                        let is_reachable = contains(self.positions.follow(from), self.landings[landing].position);
                        let operators = f32::from(u8::from(end > start || !is_reachable));
                        let price = price + operators * self.prices.operator;
                        limit = limit.min(price + slack);
                        moves.push(Move { price, from, run: start..end, landing });
                    }
                }
            }
        }
        moves.retain(|candidate| candidate.price <= limit && candidate.price.is_finite());
        moves
    }

    /// The mutants that make `chosen`, smallest first.
    pub(super) fn mutants(&self, tree: &RegexTree, chosen: &Move) -> Vec<RegexTree> {
        let mut widened = tree.clone();
        let path = std::iter::successors(Some(&self.landings[chosen.landing]), |at| Some(&self.landings[at.next?]));
        for landing in path {
            if let Some(leaf) = landing.wider {
                widened = with_leaf(&widened, landing.position, leaf);
            }
        }
        let to = self.landings[chosen.landing].position;
        let is_bridged = chosen.run.is_empty() && contains(self.positions.follow(chosen.from), to);
        // Widening can make two branches one, which moves the positions.
        if is_bridged || widened.leaf_count() != tree.leaf_count() {
            return vec![widened];
        }
        let runs = self.runs(chosen.run.clone());
        let mut mutants: Vec<_> = runs.iter().flat_map(|run| bridges(&widened, chosen.from, run, to)).collect();
        mutants.sort_by_key(RegexTree::size);
        mutants
    }

    /// The first trees of a search, which read the example as far as the plan goes.
    pub(super) fn openings(&self) -> Vec<RegexTree> {
        self.runs(0..self.window.end - 1)
    }

    /// The cheapest new leaves that read from one node to another: in a row, and with their repeats as loops.
    fn runs(&self, nodes: Range<usize>) -> Vec<RegexTree> {
        let paths = self.cheapest_runs(nodes.start, |_, node| node < nodes.end);
        let last_step = |node: usize| paths.get(node - nodes.start)?.1;
        let steps = std::iter::successors(last_step(nodes.end), |step| last_step(step.from));
        let mut leaves: Vec<RegexTree> = steps.map(|step| RegexTree::leaf(step.leaf)).collect();
        leaves.reverse();
        let mut runs = vec![RegexTree::row(&leaves), folded(leaves)];
        runs.dedup();
        runs.retain(is_searchable);
        runs
    }

    /// For `start` and the nodes after it: the price and the last step of the cheapest new leaves that lead there.
    fn cheapest_runs(&self, start: usize, goes_on: impl Fn(f32, usize) -> bool) -> Vec<(f32, Option<&LatticeEdge>)> {
        let mut paths = vec![(0.0, None)];
        let mut node = start;
        while let Some(&(price, _)) = paths.get(node - start).filter(|_| node + 1 < self.window.end) {
            for step in self.lattice.steps_from(node).iter().filter(|_| goes_on(price, node)) {
                let index = step.to.min(self.window.end - 1) - start;
                paths.resize(paths.len().max(index + 1), (f32::INFINITY, None));
                if price + self.new_leaf_price(step) < paths[index].0 {
                    paths[index] = (price + self.new_leaf_price(step), Some(step));
                }
            }
            node += 1;
        }
        paths
    }

    /// For each node up to the furthest that the tree reaches: about what it pays to spell the example that far.
    fn spelled(&self) -> Vec<f64> {
        let is_read = |step: &LatticeEdge| {
            self.active.get(step.to).is_some_and(|set| set & self.positions.holders(step.leaf) != 0)
        };
        let price = |step: &LatticeEdge| if is_read(step) { step.bits * self.prices.bit } else { f32::INFINITY };
        self.lattice.cheapest_paths(self.active.len() - 1, price)
    }

    /// Adds the landings in which `step` is read at a position that now holds `held`, at an `extra` price.
    fn add_landings(&mut self, step: &LatticeEdge, held: Leaf, extra: f32) {
        for position in members(self.positions.holders(held)) {
            let (following, rest) = self.node(step.to).clone();
            let (mut price, mut next, mut reach) = (self.prices.operator + rest, None, step.to);
            for index in following {
                let landing = &self.landings[index];
                if contains(self.positions.follow(position), landing.position) {
                    if landing.price <= price {
                        (price, next) = (landing.price, Some(index));
                    }
                    if landing.wider.is_none() || next == Some(index) {
                        reach = reach.max(landing.reach);
                    }
                }
            }
            let price = price + extra + step.bits * self.prices.bit;
            let wider = (held != step.leaf).then_some(step.leaf);
            self.landings.push(Landing { position, wider, price, next, reach });
        }
    }

    fn node(&self, node: usize) -> &(Range<usize>, f32) {
        &self.nodes[node.min(self.window.end - 1) - self.window.start]
    }

    fn new_leaf_price(&self, step: &LatticeEdge) -> f32 {
        self.prices.leaves[step.leaf as usize] + step.bits * self.prices.bit
    }
}

/// The row with each block that is repeated at once as a loop: `abbcbbc` becomes `a(b+c)+`.
fn folded(mut parts: Vec<RegexTree>) -> RegexTree {
    let mut period = 1;
    while 2 * period <= parts.len() {
        let mut start = 0;
        while start + 2 * period <= parts.len() {
            let block = &parts[start..start + period];
            let rounds = parts[start..].chunks(period).take_while(|other| *other == block).count();
            if rounds > 1 {
                let looped = RegexTree::row(block).plus();
                parts.splice(start..start + rounds * period, [looped]);
            }
            start += 1;
        }
        period += 1;
    }
    RegexTree::concat(parts)
}
