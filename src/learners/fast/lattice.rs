//! The paper's pattern automaton: every way to read one string as a row of leaves.

use super::tree::Leaf;

/// One way to read a piece of a string.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LatticeEdge {
    /// Where the piece starts, in any unit, such as bytes or tokens.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// The leaf that reads it.
    pub leaf: Leaf,
    /// What it costs to spell the piece, given that leaf.
    pub bits: f32,
}

/// The readings of one string: the paths of steps from its start to its end.
#[derive(Debug, Clone)]
pub struct StringLattice {
    /// Sorted by `from`. Their ends are *nodes*: indexes into `offsets`.
    steps: Vec<LatticeEdge>,
    /// Where each node's steps begin in `steps`, and then where the last node's end.
    starts: Vec<usize>,
    /// The caller's offset for each node.
    offsets: Vec<usize>,
}

impl StringLattice {
    /// The lattice from 0 to `end`. The steps come in any order; those that are empty or on no path are dropped.
    pub fn new(end: usize, steps: impl IntoIterator<Item = LatticeEdge>) -> Self {
        let mut steps: Vec<LatticeEdge> =
            steps.into_iter().filter(|step| step.from < step.to && step.to <= end).collect();
        steps.sort_by_key(|step| step.from);
        let mut from_start = vec![false; end + 1];
        from_start[0] = true;
        for step in &steps {
            from_start[step.to] |= from_start[step.from];
        }
        let mut on_path = vec![false; end + 1];
        on_path[end] = true;
        for step in steps.iter().rev() {
            on_path[step.from] |= on_path[step.to] && from_start[step.from];
        }
        steps.retain(|step| on_path[step.from] && on_path[step.to]);

        let offsets: Vec<usize> = (0..=end).filter(|&offset| offset == 0 || on_path[offset]).collect();
        let node = |offset| offsets.partition_point(|&other| other < offset);
        for step in &mut steps {
            (step.from, step.to) = (node(step.from), node(step.to));
        }
        let starts = (0..=offsets.len()).map(|node| steps.partition_point(|step| step.from < node)).collect();
        Self { steps, starts, offsets }
    }

    /// The lattice whose only path reads these leaves, one unit each, at no cost.
    pub(super) fn chain(leaves: impl Iterator<Item = Leaf>) -> Self {
        let steps: Vec<_> =
            leaves.enumerate().map(|(from, leaf)| LatticeEdge { from, to: from + 1, leaf, bits: 0.0 }).collect();
        let offsets: Vec<_> = (0..=steps.len()).collect();
        Self { starts: offsets.iter().copied().chain([steps.len()]).collect(), steps, offsets }
    }

    /// Every step.
    pub(super) fn steps(&self) -> &[LatticeEdge] {
        &self.steps
    }

    /// For each node up to `last`: the least that the steps of a path to it add up to.
    pub(super) fn cheapest_paths(&self, last: usize, price: impl Fn(&LatticeEdge) -> f32) -> Vec<f64> {
        let mut prices = vec![f64::INFINITY; last + 1];
        prices[0] = 0.0;
        for step in self.steps[..self.starts[last]].iter().filter(|step| step.to <= last) {
            prices[step.to] = prices[step.to].min(prices[step.from] + f64::from(price(step)));
        }
        prices
    }

    /// The last node. The first is 0.
    pub(super) fn end(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The steps that leave `node`.
    pub(super) fn steps_from(&self, node: usize) -> &[LatticeEdge] {
        &self.steps[self.starts[node]..self.starts[node + 1]]
    }

    /// Where `node` is, in the caller's unit.
    pub(super) fn offset(&self, node: usize) -> usize {
        self.offsets[node]
    }
}
