//! The counterexample-guided loop: learn from a sample, verify on everything, add the misses to the sample, repeat.
//!
//! The loop decides when to stop. The caller owns the sample and supplies the round as one closure, because what it
//! learns usually borrows from the sample that it then extends.

use std::convert::Infallible;

use crate::budget::Budget;

/// The limits of one counterexample-guided search. The first round always runs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RefinementLoop<'a> {
    max_rounds: usize,
    budget: Option<&'a Budget>,
}

/// One iteration of a [`RefinementLoop`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Round {
    /// Whether the round limit allows no further round, so that collecting misses would be wasted work.
    pub is_last: bool,
}

/// The result of one round.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Verdict<T, U = ()> {
    /// The search ends with this result: nothing was missed, or another round would not help.
    Final(T),
    /// The misses were added to the sample. The loop returns `Err` of this value if no round follows.
    Refuted(U),
}

impl<'a> RefinementLoop<'a> {
    pub const fn new(max_rounds: usize) -> Self {
        Self { max_rounds, budget: None }
    }

    /// Returns a loop that starts no further round once `budget` is cancelled or its deadline has passed.
    pub const fn with_budget(self, budget: &'a Budget) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// Calls `run_round` until its verdict is final. Fails with the last refuted value if a limit is reached first.
    pub fn run<T, U>(self, mut run_round: impl FnMut(Round) -> Verdict<T, U>) -> Result<T, U> {
        let Ok(result) = self.try_run(|round| Ok::<_, Infallible>(run_round(round)));
        result
    }

    /// Like [`Self::run`], but stops at the first error of `run_round`, which becomes the outer `Err`.
    pub fn try_run<T, U, E>(
        self,
        mut run_round: impl FnMut(Round) -> Result<Verdict<T, U>, E>,
    ) -> Result<Result<T, U>, E> {
        let mut index = 0;
        loop {
            let is_last = index + 1 >= self.max_rounds;
            match run_round(Round { is_last })? {
                Verdict::Final(result) => return Ok(Ok(result)),
                Verdict::Refuted(latest) if is_last || self.budget.is_some_and(|budget| budget.check().is_err()) => {
                    return Ok(Err(latest));
                }
                Verdict::Refuted(_) => index += 1,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loop_stops_at_a_final_verdict_the_round_limit_or_cancellation() {
        let run_until_fourth_round = |refinement: RefinementLoop<'_>| {
            let mut round_count = 0;
            refinement.run(|round| {
                round_count += 1;
                if round_count == 4 {
                    Verdict::Final(round_count)
                } else {
                    Verdict::Refuted((round_count, round.is_last))
                }
            })
        };
        assert_eq!(run_until_fourth_round(RefinementLoop::new(4)), Ok(4));
        assert_eq!(run_until_fourth_round(RefinementLoop::new(3)), Err((3, true)));
        let budget = Budget::default();
        budget.cancel();
        assert_eq!(run_until_fourth_round(RefinementLoop::new(4).with_budget(&budget)), Err((1, false)));
    }
}
