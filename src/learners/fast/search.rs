//! The search itself, for any objective.

use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use rustc_hash::FxHashSet;

use super::generalize::absorb;
use super::local_search::local_search;
use super::objective::{Bounds, Objective, TreeAssessment};
use super::positions::{PositionNfa, is_searchable, members};
use super::queue::CyclicQueue;
use super::top_k::TopK;
use super::tree::RegexTree;
use crate::budget::{Budget, StepCounter, StopReason};

/// What the workers of one search may hold together.
const MEMORY_BYTES: usize = 24 << 20;
/// The least that a worker needs for its trees.
const WORKER_BYTES: usize = 1 << 19;
/// What a worker needs to read an example, for each of its nodes.
const READING_BYTES: usize = 96;
/// What a round is charged for a fingerprint, for a place in the queue, and for each node of a queued tree.
/// They are constants so that a round ends at the same tree on every machine.
const SEEN_BYTES: usize = 32;
const ENTRY_BYTES: usize = 256;
const NODE_BYTES: usize = 48;
/// What an early round may hold. Several short rounds find more than one long one.
const ROUND_BYTES: usize = 3_000_000;
/// How often a partial tree takes the first example that it misses, and not any one of them. Short examples ask for
/// the smallest changes, but always taking them first leads to the same few trees.
const IN_ORDER: f64 = 0.6;

/// Searches from nothing and from `seeds`: on one core for `steps`, or on all of them until the budget's deadline.
pub(super) fn search(
    objective: &impl Objective,
    seeds: &[RegexTree],
    podium: &mut TopK,
    steps: u64,
    budget: &Budget,
) -> StopReason {
    let cores = budget.deadline().and_then(|_| std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let reading_bytes = READING_BYTES * objective.longest();
    let workers = cores.min(MEMORY_BYTES / (reading_bytes + WORKER_BYTES)).max(1);
    let shared = Mutex::new(podium.clone());
    let work = |index: usize| {
        let worker = Worker {
            objective,
            seeds,
            podium: &shared,
            meter: budget.create_step_counter(steps),
            random: fastrand::Rng::with_seed(index as u64),
            room: (MEMORY_BYTES / workers).saturating_sub(reading_bytes).max(WORKER_BYTES),
            patience: if budget.deadline().is_some() { 32 } else { 3 },
            scratch: Default::default(),
            positions: PositionNfa::new(),
        };
        worker.run(index).err().unwrap_or(StopReason::Finished)
    };
    let stop = std::thread::scope(|scope| {
        let others: Vec<_> = (1..workers).map(|index| scope.spawn(move || work(index))).collect();
        let own = work(0);
        others.into_iter().map(|other| other.join().expect("a worker panicked")).fold(own, StopReason::max)
    });
    *podium = shared.into_inner().expect("a worker panicked");
    stop
}

/// Returns `budget` with its remaining time, if it has a deadline, divided by `divisor`.
pub(super) fn divide_timeout(budget: &Budget, divisor: u32) -> Budget {
    match budget.deadline() {
        Some(end) => budget.clone().with_timeout(end.saturating_duration_since(Instant::now()) / divisor),
        None => budget.clone(),
    }
}

struct Worker<'a, O: Objective> {
    objective: &'a O,
    seeds: &'a [RegexTree],
    podium: &'a Mutex<TopK>,
    meter: StepCounter<'a>,
    random: fastrand::Rng,
    /// The most bytes that a round may hold.
    room: usize,
    /// How many rounds may run out of trees, with nothing gained, before the search is finished.
    patience: usize,
    scratch: O::Scratch,
    positions: PositionNfa,
}

/// One run of cyclic best-first search.
struct Round {
    queue: CyclicQueue<(RegexTree, TreeAssessment)>,
    /// The fingerprints of the trees already assessed.
    seen: FxHashSet<u64>,
    /// An upper estimate of what `queue` and `seen` hold.
    bytes: usize,
    /// How many first moves are tried on an example.
    breadth: usize,
    /// A tree is kept if it costs at most this many times the best of the round.
    tolerance: f64,
    bounds: Bounds,
}

impl<'a, O: Objective> Worker<'a, O> {
    /// Searches in rounds. Each starts afresh, which frees the memory of the last and gets out of its rut.
    fn run(mut self, first_round: usize) -> Result<(), StopReason> {
        let mut dry_rounds = 0;
        for number in first_round.. {
            let before = self.podium().clone();
            let mut round = Round {
                queue: CyclicQueue::new(),
                seen: FxHashSet::default(),
                bytes: 0,
                // The first rounds are narrow and quick. Later ones try more moves and keep worse trees.
                breadth: 3 + self.random.u32(..=(2 * number).min(9) as u32) as usize,
                tolerance: 1.3 + 0.1 * dry_rounds as f64,
                bounds: Bounds { answer: before.cost_to_beat(), keep: f64::INFINITY },
            };
            // Rounds take turns to start from the seeds, from the best trees so far, and from nothing at all.
            let mut starts = vec![RegexTree::empty()];
            match number % 3 {
                0 => starts.extend_from_slice(self.seeds),
                1 => starts.extend(before.trees().cloned()),
                _ => {}
            }
            starts.into_iter().try_for_each(|tree| self.offer(tree, &mut round))?;
            let room = self.room.min(ROUND_BYTES * (1 + number / 8));
            while let Some((tree, verdict)) = round.queue.pop().filter(|_| round.bytes < room) {
                if verdict.cost <= round.bounds.keep {
                    self.expand(&tree, verdict, &mut round)?;
                }
            }
            if self.podium().best_cost() < before.best_cost() {
                dry_rounds = 0;
            } else if round.bytes < room {
                dry_rounds += 1;
            }
            if dry_rounds == self.patience {
                break;
            }
        }
        Ok(())
    }

    /// Polishes a complete tree, or mutates a partial one to accept an example that it misses.
    fn expand(&mut self, tree: &RegexTree, verdict: TreeAssessment, round: &mut Round) -> Result<(), StopReason> {
        let prices = self.objective.prices();
        let Some(first_miss) = verdict.first_miss else {
            return local_search(tree, prices, &mut |edited| self.offer(edited, round));
        };
        let any_miss = members(verdict.misses).nth(self.random.u32(..verdict.misses.count_ones().max(1)) as usize);
        let example = self.objective.example(any_miss.filter(|_| self.random.f64() >= IN_ORDER).unwrap_or(first_miss));
        let mutants = absorb(tree, &example, prices, round.breadth, &mut self.random, &mut self.meter)?;
        mutants.into_iter().try_for_each(|mutant| self.offer(mutant, round))
    }

    /// Assesses a tree that is new to the round, and queues it if it may lead somewhere.
    fn offer(&mut self, tree: RegexTree, round: &mut Round) -> Result<(), StopReason> {
        self.meter.consume_steps(1)?;
        if !is_searchable(&tree) || !round.seen.insert(tree.fingerprint()) {
            return Ok(());
        }
        round.bytes += SEEN_BYTES;
        self.positions.load(&tree);
        let verdict =
            self.objective.assess(&tree, &self.positions, round.bounds, &mut self.scratch, &mut self.meter)?;
        let Some(verdict) = verdict else { return Ok(()) };
        // A tree that is not usable stays in the queue, since an edit may mend it, but it bounds nothing.
        let is_contender = verdict.cost < round.bounds.answer;
        if verdict.first_miss.is_none() && (!is_contender || self.objective.is_usable(&tree, &mut self.meter)?) {
            round.bounds.keep = round.bounds.keep.min(verdict.cost * round.tolerance);
            if is_contender {
                let mut podium = self.podium();
                podium.offer(&tree, verdict.cost, verdict.reading);
                round.bounds.answer = podium.cost_to_beat();
            }
        }
        round.bytes += ENTRY_BYTES + tree.size() * NODE_BYTES;
        round.queue.push(contour(verdict), verdict.cost, (tree, verdict));
        Ok(())
    }

    fn podium(&self) -> MutexGuard<'a, TopK> {
        self.podium.lock().expect("a worker panicked")
    }
}

/// How far a tree has come, judged by how many examples it misses, on a logarithmic scale.
///
/// This looks ahead: after `e` and `ee`, `e+` misses nothing and `ee?` all the rest, so they never compete.
fn contour(verdict: TreeAssessment) -> u32 {
    let misses = verdict.misses.count_ones() + u32::from(verdict.first_miss.is_some());
    (misses * misses).leading_zeros()
}
