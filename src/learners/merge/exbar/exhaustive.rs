//! The backtracking search for an automaton within a limit. It can pause, and uses no call stack.

use super::position::{ExbarState, MergeChoice, SearchCheckpoint};
use crate::budget::{StepCounter, StopReason};
use crate::learners::automata::Dfa;

/// How far the search has come.
pub(super) enum ExhaustiveProgress {
    /// This automaton is within the limit.
    Found(Dfa),
    /// None is.
    Refuted,
    /// The allowance is spent.
    Paused,
}

/// A choice on the path to the present position.
struct Branch {
    choice: MergeChoice,
    tried: usize,
    before: SearchCheckpoint,
}

pub(super) struct Exhaustive {
    position: ExbarState,
    start: SearchCheckpoint,
    path: Vec<Branch>,
    limit: usize,
}

impl Exhaustive {
    /// A search for an automaton of at most `limit` states.
    pub(super) fn new(position: ExbarState, limit: usize) -> Self {
        Self { start: position.mark(), position, path: Vec::new(), limit }
    }

    pub(super) fn limit(&self) -> usize {
        self.limit
    }

    pub(super) fn restart(&mut self, limit: usize) {
        self.position.undo(self.start);
        self.path.clear();
        self.limit = limit;
    }

    /// Searches on, taking its steps out of `allowance`.
    pub(super) fn resume(
        &mut self,
        allowance: &mut u64,
        meter: &mut StepCounter<'_>,
    ) -> Result<ExhaustiveProgress, StopReason> {
        let mut blues = Vec::new();
        while *allowance > 0 {
            let steps = self.position.hypothesis.steps();
            let Some(choice) = self.position.choose(self.limit, &mut blues, meter)? else {
                return Ok(ExhaustiveProgress::Found(self.position.hypothesis.to_dfa()));
            };
            self.path.push(Branch { choice, tried: 0, before: self.position.mark() });
            if !self.make_next_move() {
                return Ok(ExhaustiveProgress::Refuted);
            }
            *allowance = allowance.saturating_sub(self.position.hypothesis.steps() - steps);
        }
        Ok(ExhaustiveProgress::Paused)
    }

    /// Backs up to the latest choice that has an untried move, and makes it.
    fn make_next_move(&mut self) -> bool {
        while let Some(branch) = self.path.last_mut() {
            if let Some(&partner) = branch.choice.moves.get(branch.tried) {
                branch.tried += 1;
                self.position.undo(branch.before);
                self.position.hypothesis.settle(branch.choice.blue, partner.map(|partner| partner.red));
                return true;
            }
            self.path.pop();
        }
        false
    }
}
