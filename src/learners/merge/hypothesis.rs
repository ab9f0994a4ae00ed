//! The prefix tree of a sample, and the one merge with undo that folds it into an automaton.
//!
//! *Red* nodes are states of the answer. A *blue* node is a child of a red one that is not red itself, and always
//! heads a plain tree.
//!
//! A symbol is spelt in bits, one edge for each, so that every node has two children whatever the alphabet. All
//! symbols take the same number of bits, so a fold pairs the nodes inside a symbol only with each other.

use std::cmp::Reverse;

use super::sample::Sample;
use crate::budget::{StepCounter, StopReason};
use crate::learners::automata::{Dfa, DfaState, SymbolIndex};

/// The place of a node in the tree.
pub(super) type NodeId = u32;

const NONE: NodeId = 0;
const ROOT: NodeId = 1;

/// The cells of a node, after its children for the bits 0 and 1.
const LABEL: usize = 2;
const WEIGHT: usize = 3;
const CELLS: usize = 4;

const UNKNOWN: u32 = 0;
const REJECTED: u32 = 1;
const ACCEPTED: u32 = 2;

/// The steps between payments to a meter.
const BATCH: u64 = 1 << 14;

/// Which words count towards weights and scores.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MergeEvidence {
    AllWords,
    /// Rejected words only forbid merges.
    AcceptedWords,
}

/// A blue node, with the one edge that leads to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Blue {
    pub node: NodeId,
    /// How many words pass through it: no merge of it scores more.
    pub weight: u32,
    edge: u32,
}

impl Blue {
    /// A key to sort by.
    pub(super) fn heaviest_first(&self) -> (Reverse<u32>, NodeId) {
        (Reverse(self.weight), self.node)
    }
}

/// A possible merge of some blue node.
#[derive(Debug, Clone, Copy)]
pub(super) struct Partner {
    pub red: NodeId,
    /// How many labels agree.
    pub score: u32,
}

/// A moment that [`Hypothesis::undo`] can go back to.
#[derive(Debug, Clone, Copy)]
pub(super) struct HypothesisCheckpoint {
    writes: usize,
    reds: usize,
}

/// An automaton that is consistent with a sample, part way from its prefix tree to an answer.
#[derive(Debug, Clone)]
pub(super) struct Hypothesis {
    nodes: Vec<[u32; CELLS]>,
    symbol_bits: u32,
    /// The least label that counts as evidence.
    counted: u32,
    reds: Vec<NodeId>,
    is_red: Vec<bool>,
    /// Each cell that was written, with its old value.
    log: Vec<(u32, u32)>,
    /// The pairs that a fold has yet to visit.
    pending: Vec<(NodeId, NodeId)>,
    steps: u64,
    steps_paid: u64,
}

impl Hypothesis {
    /// The prefix tree, with a red root. Sorted words lay it out in the order that folds visit it.
    pub(super) fn new(sample: &Sample, evidence: MergeEvidence) -> Self {
        let symbol_bits = sample.symbol_bits();
        let counted = if evidence == MergeEvidence::AllWords { REJECTED } else { ACCEPTED };
        let mut nodes = vec![[NONE; CELLS]; 2];
        for (word, accepted) in sample.words() {
            let label = if accepted { ACCEPTED } else { REJECTED };
            let mut node = ROOT as usize;
            for symbol in word {
                for bit in (0..symbol_bits).rev().map(|shift| (symbol >> shift & 1) as usize) {
                    if nodes[node][bit] == NONE {
                        nodes[node][bit] = nodes.len() as NodeId;
                        nodes.push([NONE; CELLS]);
                    }
                    node = nodes[node][bit] as usize;
                    nodes[node][WEIGHT] += u32::from(label >= counted);
                }
            }
            nodes[node][LABEL] = label;
        }
        let mut is_red = vec![false; nodes.len()];
        is_red[ROOT as usize] = true;
        let (log, pending) = Default::default();
        Self { nodes, symbol_bits, counted, reds: vec![ROOT], is_red, log, pending, steps: 0, steps_paid: 0 }
    }

    /// One more than the largest node.
    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The red nodes, oldest first.
    pub(super) fn reds(&self) -> &[NodeId] {
        &self.reds
    }

    /// Replaces `blues` by the blue nodes that have any weight.
    pub(super) fn find_blues(&mut self, blues: &mut Vec<Blue>) {
        blues.clear();
        let mut steps = 0;
        for &red in &self.reds {
            self.visit_edges(red, 0, self.symbol_bits, &mut |_, edge, node| {
                steps += u64::from(self.symbol_bits);
                if !self.is_red[node as usize] && self.nodes[node as usize][WEIGHT] > 0 {
                    blues.push(Blue { node, weight: self.nodes[node as usize][WEIGHT], edge });
                }
            });
        }
        self.steps += steps;
    }

    /// How many labels agree if `blue` is merged into `red`; `None` if two differ.
    pub(super) fn score(&mut self, blue: Blue, red: NodeId) -> Option<u32> {
        self.steps += 1;
        if self.nodes[blue.node as usize][LABEL] | self.nodes[red as usize][LABEL] == ACCEPTED | REJECTED {
            return None;
        }
        let writes = self.log.len();
        let score = self.fold::<false>(blue, red);
        self.undo_writes(writes);
        score
    }

    /// Merges `blue` into `red`, with which it must have a score. Given no red node, it promotes `blue` to be one.
    pub(super) fn settle(&mut self, blue: Blue, red: Option<NodeId>) {
        if let Some(red) = red {
            self.fold::<true>(blue, red);
        } else {
            self.is_red[blue.node as usize] = true;
            self.reds.push(blue.node);
        }
    }

    pub(super) fn mark(&self) -> HypothesisCheckpoint {
        HypothesisCheckpoint { writes: self.log.len(), reds: self.reds.len() }
    }

    /// Takes back every merge and promotion since `mark`.
    pub(super) fn undo(&mut self, mark: HypothesisCheckpoint) {
        self.undo_writes(mark.writes);
        for red in self.reds.drain(mark.reds..) {
            self.is_red[red as usize] = false;
        }
    }

    /// Makes every change so far permanent. Older marks are void.
    pub(super) fn commit(&mut self) {
        self.log.clear();
    }

    /// The nodes visited so far.
    pub(super) fn steps(&self) -> u64 {
        self.steps
    }

    /// Pays for the steps so far, once they are enough to be worth a look at the clock.
    pub(super) fn pay(&mut self, meter: &mut StepCounter<'_>) -> Result<(), StopReason> {
        if self.steps - self.steps_paid < BATCH {
            return Ok(());
        }
        self.pay_now(meter)
    }

    pub(super) fn pay_now(&mut self, meter: &mut StepCounter<'_>) -> Result<(), StopReason> {
        meter.consume_steps(self.steps - std::mem::replace(&mut self.steps_paid, self.steps))
    }

    /// The automaton as it stands: the red nodes, and any trees that are left. Nodes with no label reject.
    pub(super) fn to_dfa(&self) -> Dfa {
        Dfa::explore(ROOT as usize, |node| {
            let mut moves = Vec::new();
            self.visit_edges(node as NodeId, 0, self.symbol_bits, &mut |symbol, _, to| {
                moves.push((symbol, to as usize))
            });
            DfaState { accepting: self.nodes[node][LABEL] == ACCEPTED, moves }
        })
    }

    /// Visits the symbol, last edge and target of each path of `bits` more edges from `node`.
    fn visit_edges(
        &self,
        node: NodeId,
        prefix: SymbolIndex,
        bits: u32,
        visit: &mut impl FnMut(SymbolIndex, u32, NodeId),
    ) {
        for bit in 0..2 {
            match self.nodes[node as usize][bit] {
                NONE => {}
                child if bits == 1 => visit(prefix << 1 | bit as SymbolIndex, cell(node, bit), child),
                child => self.visit_edges(child, prefix << 1 | bit as SymbolIndex, bits - 1, visit),
            }
        }
    }

    /// Points the edge of `blue` at `red`, and lays the blue tree over what follows `red`.
    fn fold<const WEIGH: bool>(&mut self, blue: Blue, red: NodeId) -> Option<u32> {
        self.write(blue.edge, red);
        self.pending.clear();
        let (mut kept, mut folded) = (red, blue.node);
        let mut score = 0;
        loop {
            self.steps += 1;
            let (old, new) = (self.nodes[kept as usize], self.nodes[folded as usize]);
            if old[LABEL] | new[LABEL] == ACCEPTED | REJECTED {
                return None;
            }
            score += u32::from(old[LABEL] & new[LABEL] >= self.counted);
            if old[LABEL] == UNKNOWN && new[LABEL] != UNKNOWN {
                self.write(cell(kept, LABEL), new[LABEL]);
            }
            if WEIGH {
                self.write(cell(kept, WEIGHT), old[WEIGHT].saturating_add(new[WEIGHT]));
            }
            for bit in [1, 0] {
                match (old[bit], new[bit]) {
                    (_, NONE) => {}
                    (NONE, orphan) => self.write(cell(kept, bit), orphan),
                    pair => self.pending.push(pair),
                }
            }
            let Some(pair) = self.pending.pop() else { return Some(score) };
            (kept, folded) = pair;
        }
    }

    fn write(&mut self, cell: u32, value: u32) {
        let old = std::mem::replace(&mut self.nodes.as_flattened_mut()[cell as usize], value);
        self.log.push((cell, old));
    }

    fn undo_writes(&mut self, kept: usize) {
        let cells = self.nodes.as_flattened_mut();
        for (cell, old) in self.log.drain(kept..).rev() {
            cells[cell as usize] = old;
        }
    }
}

fn cell(node: NodeId, field: usize) -> u32 {
    node * CELLS as u32 + field as u32
}
