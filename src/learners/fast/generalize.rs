//! Mutating a tree until it accepts one more example.

use super::lattice::StringLattice;
use super::objective::MutationCosts;
use super::plan::MutationPlan;
use super::positions::{MAX_LEAVES, PositionNfa, is_searchable};
use super::tree::{Op, RegexTree};
use crate::budget::{StepCounter, StopReason};

/// How many unfinished mutants of one move are taken further.
const FOLLOW_UPS: usize = 2;
/// No move is tried that costs over this many operators more than the cheapest.
const MOST_SLACK: usize = 4;

/// Mutants of `tree` that accept `example` as well as all that it did.
///
/// It tries up to `breadth` first moves. Where a mutant still misses the example, the cheapest moves finish it.
pub(super) fn absorb(
    tree: &RegexTree,
    example: &StringLattice,
    prices: &MutationCosts,
    breadth: usize,
    random: &mut fastrand::Rng,
    meter: &mut StepCounter<'_>,
) -> Result<Vec<RegexTree>, StopReason> {
    let mut absorber = Generalizer { example, prices, random, meter };
    let (mut positions, mut active) = (PositionNfa::new(), Vec::new());
    let mut finished = Vec::new();
    let mut unfinished = vec![(tree.clone(), 0)];
    while let Some((tree, moves_made)) = unfinished.pop() {
        let breadth = if moves_made == 0 { breadth } else { 1 };
        for mutants in absorber.mutants_by_move(&tree, breadth)? {
            let mut follow_ups = breadth.min(FOLLOW_UPS);
            for mutant in mutants {
                positions.load(&mutant);
                if positions.read(example, &mut active) {
                    finished.push(mutant);
                } else if follow_ups > 0 && moves_made < MAX_LEAVES {
                    follow_ups -= 1;
                    unfinished.push((mutant, moves_made + 1));
                }
                absorber.meter.consume_steps(active.len() as u64 / 64)?;
            }
        }
    }
    Ok(finished)
}

struct Generalizer<'a, 'budget> {
    example: &'a StringLattice,
    prices: &'a MutationCosts,
    random: &'a mut fastrand::Rng,
    meter: &'a mut StepCounter<'budget>,
}

impl Generalizer<'_, '_> {
    /// For each of the `breadth` cheapest moves, its smallest mutants.
    fn mutants_by_move(&mut self, tree: &RegexTree, breadth: usize) -> Result<Vec<Vec<RegexTree>>, StopReason> {
        let (mut positions, mut active) = (PositionNfa::new(), Vec::new());
        positions.load(tree);
        positions.read(self.example, &mut active);
        let plan = MutationPlan::new(&positions, self.example, &active, self.prices);
        self.meter.consume_steps(plan.work())?;
        if tree.op() == Op::Empty {
            return Ok(vec![plan.openings()]);
        }
        let mut moves = plan.moves((breadth - 1).min(MOST_SLACK) as f32 * self.prices.operator);
        // Prices are not negative, so their bits are in their order. Chance breaks the many ties.
        moves.sort_by_cached_key(|candidate| (candidate.price.to_bits(), self.random.u32(..)));
        let smallest_mutants = |chosen| {
            let mut mutants = plan.mutants(tree, chosen);
            self.meter.consume_steps(1 + (mutants.len() * (20 + tree.size())) as u64 / 32)?;
            let largest = mutants.first().map_or(0, |smallest| smallest.size() + 1 + breadth / 4);
            mutants.retain(|mutant| mutant.size() <= largest && is_searchable(mutant));
            Ok(mutants)
        };
        moves.iter().take(breadth).map(smallest_mutants).collect()
    }
}
