//! Exbar (Lang, 1999): a smallest automaton that is consistent with a sample.
//!
//! Two searches take turns. The exhaustive one refutes ever larger sizes; a beam, which follows the evidence, finds
//! ever smaller automata. The answer is minimal when they meet.

mod beam;
mod exhaustive;
mod position;

use self::exhaustive::{Exhaustive, ExhaustiveProgress};
use self::position::ExbarState;
use super::hypothesis::Hypothesis;
use crate::budget::{StepCounter, StopReason};
use crate::learners::automata::Dfa;

const FIRST_WIDTH: usize = 4;
/// The most tree nodes in all the positions of one beam.
const BEAM_NODES: usize = 1 << 21;
/// The exhaustive search gets this many steps for each step of the beam.
const PROOF_SHARE: u64 = 6;
/// Refuting a size costs more than all smaller ones together, so this close to the best they are skipped.
const LEAP: usize = 4;

/// Improves on `best` until it is proved minimal, which [`StopReason::Finished`] says.
pub(super) fn learn(tree: Hypothesis, mut best: Dfa, meter: &mut StepCounter<'_>) -> (Dfa, StopReason) {
    let stop = improve(&ExbarState::new(tree), &mut best, meter).err().unwrap_or(StopReason::Finished);
    (best, stop)
}

fn improve(start: &ExbarState, best: &mut Dfa, meter: &mut StepCounter<'_>) -> Result<(), StopReason> {
    let mut refuted = 0;
    let mut proof = Exhaustive::new(start.clone(), 1);
    let mut width = FIRST_WIDTH;
    let mut allowance = 0;
    while refuted + 1 < best.states().len() {
        let smaller = best.states().len() - 1;
        let limit = if smaller - refuted <= LEAP { smaller } else { refuted + 1 };
        if limit != proof.limit() {
            proof.restart(limit);
        }
        match proof.resume(&mut allowance, meter)? {
            ExhaustiveProgress::Found(dfa) => *best = dfa,
            ExhaustiveProgress::Refuted => refuted = limit,
            ExhaustiveProgress::Paused if width * start.node_count() > BEAM_NODES => allowance = u64::MAX,
            ExhaustiveProgress::Paused => {
                allowance = PROOF_SHARE * beam::search(start, width, best, meter)?;
                width *= 2;
            }
        }
    }
    Ok(())
}
