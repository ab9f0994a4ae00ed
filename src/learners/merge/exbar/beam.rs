//! A beam over Exbar's moves. It proves nothing, but finds small automata long before the exhaustive search does.

use std::cmp::Reverse;

use super::position::ExbarState;
use crate::budget::{StepCounter, StopReason};
use crate::learners::automata::Dfa;

/// A promotion counts as this many agreeing labels: about what the luckiest of a few dozen wrong merges scores.
const PROMOTION_SCORE: u32 = 4;
/// Copying this many nodes takes as long as one step, while the tree fits the cache.
const COPIED_PER_STEP: usize = 4;
/// Each node past this many takes a step of its own.
const CACHED_NODES: usize = 1 << 13;

/// Keeps the `width` positions with the most evidence after each move, and replaces `best` by anything smaller.
///
/// Returns the steps that it took.
pub(super) fn search(
    start: &ExbarState,
    width: usize,
    best: &mut Dfa,
    meter: &mut StepCounter<'_>,
) -> Result<u64, StopReason> {
    let mut beam = vec![(0, start.clone())];
    let mut blues = Vec::new();
    let copy_steps = (start.node_count() / COPIED_PER_STEP + start.node_count().saturating_sub(CACHED_NODES)) as u64;
    let mut steps = 0;
    while !beam.is_empty() {
        let limit = best.states().len() - 1;
        let mut moves = Vec::new();
        for (parent, (evidence, position)) in beam.iter_mut().enumerate() {
            let before = position.hypothesis.steps();
            let Some(choice) = position.choose(limit, &mut blues, meter)? else {
                *best = position.hypothesis.to_dfa();
                return Ok(steps);
            };
            position.commit();
            for partner in choice.moves {
                let score = partner.map_or(PROMOTION_SCORE, |partner| partner.score);
                moves.push((*evidence + u64::from(score), parent, choice.blue, partner.map(|partner| partner.red)));
            }
            position.hypothesis.pay_now(meter)?;
            steps += position.hypothesis.steps() - before + copy_steps;
        }
        moves.sort_by_key(|&(evidence, ..)| Reverse(evidence));
        let successors = moves.into_iter().take(width).map(|(evidence, parent, blue, red)| {
            meter.consume_steps(copy_steps)?;
            let mut position = beam[parent].1.clone();
            position.hypothesis.settle(blue, red);
            Ok((evidence, position))
        });
        beam = successors.collect::<Result<_, _>>()?;
    }
    Ok(steps)
}
