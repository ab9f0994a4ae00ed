//! Limits on a search: a step budget, a deadline and a cancellation flag.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Why a search ended. The variants are ordered so that the `max` of two stages is the reason for the whole search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum StopReason {
    /// The search space was exhausted.
    Finished,
    /// The step budget was exhausted.
    Steps,
    /// The deadline passed.
    Timeout,
    /// [`Budget::cancel`] was called.
    Cancelled,
}

impl StopReason {
    /// Returns the name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Steps => "steps",
            Self::Timeout => "timeout",
            Self::Cancelled => "cancelled",
        }
    }
}

/// The limits of one request. Clones share the cancellation flag.
///
/// The default has no deadline: each search has a fixed step budget, so its result is reproducible.
#[derive(Debug, Clone, Default)]
pub struct Budget {
    deadline: Option<Instant>,
    cancelled: Arc<AtomicBool>,
}

impl Budget {
    /// Returns this budget with a deadline `timeout` from now, which replaces the step budget.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        let deadline = Instant::now().checked_add(timeout);
        Self { deadline, ..self }
    }

    /// Returns the deadline, if a timeout is set.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Cancels every search that uses a clone of this budget.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`Budget::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Fails if the budget is cancelled or its deadline has passed.
    pub fn check(&self) -> Result<(), StopReason> {
        if self.is_cancelled() {
            Err(StopReason::Cancelled)
        } else if self.deadline.is_some_and(|end| Instant::now() >= end) {
            Err(StopReason::Timeout)
        } else {
            Ok(())
        }
    }

    /// Returns a counter for one search. It allows `steps` steps, or any number if there is a deadline.
    pub fn create_step_counter(&self, steps: u64) -> StepCounter<'_> {
        let steps_left = self.deadline.is_none().then_some(steps);
        StepCounter { budget: self, steps_left }
    }
}

/// Counts the steps of one search.
#[derive(Debug)]
pub struct StepCounter<'a> {
    budget: &'a Budget,
    steps_left: Option<u64>,
}

impl StepCounter<'_> {
    /// Consumes `steps` steps, or returns why the search must stop. It may read the clock, so call it once per batch.
    pub fn consume_steps(&mut self, steps: u64) -> Result<(), StopReason> {
        self.budget.check()?;
        if let Some(left) = &mut self.steps_left {
            *left = left.checked_sub(steps).ok_or(StopReason::Steps)?;
        }
        Ok(())
    }
}
