//! A point in the search, and the moves that lead on from it.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::budget::{StepCounter, StopReason};
use crate::learners::merge::hypothesis;
use crate::learners::merge::hypothesis::{Blue, Hypothesis, NodeId, Partner};

/// Every way to settle one blue node.
#[derive(Debug)]
pub(super) struct MergeChoice {
    pub blue: Blue,
    /// Merges by falling score, then `None` for a promotion if there is room. With no move, this is a dead end.
    pub moves: SmallVec<Option<Partner>, 8>,
}

/// A moment that [`ExbarState::undo`] can go back to.
#[derive(Debug, Clone, Copy)]
pub(super) struct SearchCheckpoint {
    hypothesis: hypothesis::HypothesisCheckpoint,
    failures: usize,
}

/// A hypothesis, with the merges that are known to fail in it.
#[derive(Debug, Clone)]
pub(super) struct ExbarState {
    pub hypothesis: Hypothesis,
    /// For each node, a bit for each of the first 64 red nodes that it cannot join.
    failures: Vec<u64>,
    /// Each change to `failures`, with the old value.
    log: Vec<(NodeId, u64)>,
}

impl ExbarState {
    pub(super) fn new(mut hypothesis: Hypothesis) -> Self {
        hypothesis.commit();
        Self { failures: vec![0; hypothesis.node_count()], hypothesis, log: Vec::new() }
    }

    pub(super) fn node_count(&self) -> usize {
        self.failures.len()
    }

    /// The blue node to settle next, given room for `limit` states; `None` if none is left. `blues` is scratch space.
    ///
    /// A node that can join no red one comes first. Otherwise few moves keep the search narrow, and a heavy node
    /// brings the most labels to bear on later moves.
    pub(super) fn choose(
        &mut self,
        limit: usize,
        blues: &mut Vec<Blue>,
        meter: &mut StepCounter<'_>,
    ) -> Result<Option<MergeChoice>, StopReason> {
        self.hypothesis.find_blues(blues);
        blues.sort_unstable_by_key(Blue::heaviest_first);
        let promotions = usize::from(self.hypothesis.reds().len() < limit);
        let mut best = None;
        let mut best_cost = f32::INFINITY;
        for &blue in &*blues {
            self.hypothesis.pay(meter)?;
            let cost_of_move = (blue.weight as f32).sqrt().recip();
            let too_many = ((best_cost / cost_of_move).ceil() as usize).saturating_sub(promotions).max(1);
            let moves = self.merges(blue, too_many);
            let is_forced = moves.is_empty();
            if moves.len() < too_many {
                best_cost = (moves.len() + promotions) as f32 * cost_of_move;
                best = Some(MergeChoice { blue, moves });
            }
            if is_forced {
                break;
            }
        }
        let Some(mut choice) = best else { return Ok(None) };
        choice.moves.sort_by_key(|merge| Reverse(merge.map(|partner| partner.score)));
        choice.moves.extend((promotions > 0).then_some(None));
        Ok(Some(choice))
    }

    pub(super) fn mark(&self) -> SearchCheckpoint {
        SearchCheckpoint { hypothesis: self.hypothesis.mark(), failures: self.log.len() }
    }

    pub(super) fn undo(&mut self, mark: SearchCheckpoint) {
        self.hypothesis.undo(mark.hypothesis);
        for (node, old) in self.log.drain(mark.failures..).rev() {
            self.failures[node as usize] = old;
        }
    }

    /// Makes every change so far permanent, so that a clone carries no log.
    pub(super) fn commit(&mut self) {
        self.hypothesis.commit();
        self.log.clear();
    }

    /// The merges of `blue`, up to `enough` of them.
    fn merges(&mut self, blue: Blue, enough: usize) -> SmallVec<Option<Partner>, 8> {
        let known = self.failures[blue.node as usize];
        let mut failed = known;
        let mut merges = SmallVec::new();
        let mut place = 0;
        while merges.len() < enough {
            place += known.unbounded_shr(place).trailing_ones();
            let Some(&red) = self.hypothesis.reds().get(place as usize) else { break };
            match self.hypothesis.score(blue, red) {
                Some(score) => merges.push(Some(Partner { red, score })),
                None => failed |= 1_u64.unbounded_shl(place),
            }
            place += 1;
        }
        if failed != known {
            self.log.push((blue.node, known));
            self.failures[blue.node as usize] = failed;
        }
        merges
    }
}
