//! Automata from labelled strings, by merging the states of their prefix tree.
//!
//! ```
//! use rexample::budget::Budget;
//! use rexample::merge::{Learner, Sample, learn_dfa};
//!
//! let sample = Sample::from_abbadingo(["3 1", "1 0", "0 1 a", "1 2 a a"])?;
//! let learned = learn_dfa(Learner::Exbar, &sample, &Budget::default());
//! assert_eq!((learned.dfa.states().len(), learned.minimal), (2, true));
//! # Ok::<(), rexample::merge::AbbadingoError>(())
//! ```

mod abbadingo;
mod edsm;
mod exbar;
mod hypothesis;
mod lines;
mod sample;
mod symbols;

pub use self::abbadingo::AbbadingoError;
use self::hypothesis::{Hypothesis, MergeEvidence};
pub use self::lines::learn_expr;
pub use self::sample::{SAMPLE_BITS, Sample, SampleBuilder, SampleError};
use super::automata::Dfa;
use crate::budget::{Budget, StopReason};

/// A state-merging learner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Learner {
    /// Evidence-driven and greedy.
    Edsm,
    /// Exact.
    Exbar,
}

impl Learner {
    /// Both learners.
    pub const ALL: [Self; 2] = [Self::Exbar, Self::Edsm];

    /// The name that users give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Edsm => "edsm",
            Self::Exbar => "exbar",
        }
    }
}

/// What a learner found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LearnedDfa {
    /// It gives every word of the sample its label, however early the search ended.
    pub dfa: Dfa,
    /// Whether it was proved that no automaton with fewer states does. A state that rejects for good counts.
    pub minimal: bool,
    /// Why the search ended.
    pub stop: StopReason,
}

/// The tree nodes that each learner may visit when there is no deadline.
#[derive(Debug, Clone, Copy)]
struct Steps {
    edsm: u64,
    exbar: u64,
}

/// A small automaton that is consistent with `sample`. Exbar starts from the answer of EDSM.
pub fn learn_dfa(learner: Learner, sample: &Sample, budget: &Budget) -> LearnedDfa {
    learn_within(Steps { edsm: 4_000_000_000, exbar: 40_000_000 }, learner, sample, budget)
}

fn learn_within(steps: Steps, learner: Learner, sample: &Sample, budget: &Budget) -> LearnedDfa {
    let mut tree = Hypothesis::new(sample, MergeEvidence::AllWords);
    let (dfa, stop) = edsm::learn(&mut tree, &mut budget.create_step_counter(steps.edsm));
    if learner == Learner::Edsm || stop != StopReason::Finished {
        return LearnedDfa { dfa, minimal: false, stop };
    }
    let (dfa, stop) = exbar::learn(tree, dfa, &mut budget.create_step_counter(steps.exbar));
    LearnedDfa { dfa, minimal: stop == StopReason::Finished, stop }
}
