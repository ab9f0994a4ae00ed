//! Counterexample-guided sampling: synthesis runs on a few examples, and its result is verified against all.

use crate::budget::{Budget, StopReason};
use crate::regex::expr::{Expr, Regex};
use crate::regex::matcher::Matcher;
use crate::regex::matcher::interpreter::is_full_match;
use crate::text::sample::{SampleLimits, sample_values};

const INITIAL_LIMITS: SampleLimits = SampleLimits { min_count: 3, max_count: 20, max_bytes: 16 << 10 };
/// The limits on the misclassified strings that one round adds.
const ROUND_LIMITS: SampleLimits = SampleLimits { min_count: 1, max_count: 8, max_bytes: 4 << 10 };
/// Below this input size, interpreting an expression is faster than compiling it.
const MIN_BYTES_TO_COMPILE: usize = 48 << 10;

/// Examples with the same label, and the subset that synthesis runs on.
pub(super) struct ExampleSample<'a> {
    examples: &'a [&'a str],
    pub(super) sampled: Vec<&'a str>,
    /// Whether the examples must match.
    is_positive: bool,
    total_bytes: usize,
}

impl<'a> ExampleSample<'a> {
    pub(super) fn new(examples: &'a [&'a str], is_positive: bool) -> Self {
        let sampled = sample_values(examples, INITIAL_LIMITS, |_| true);
        Self { examples, sampled, is_positive, total_bytes: examples.iter().map(|text| text.len()).sum() }
    }

    /// Adds some of the examples that `expr` misclassifies to `sampled`, and returns whether there were any.
    pub(super) fn add_misclassified(&mut self, expr: &Expr, budget: &Budget) -> Result<bool, StopReason> {
        let misclassified = self.find_misclassified(expr, ROUND_LIMITS, budget)?;
        self.sampled.extend(&misclassified);
        Ok(!misclassified.is_empty())
    }

    /// Whether `expr` classifies every example correctly. False if `budget` is canceled before the check ends.
    pub(super) fn is_consistent_with(&self, expr: &Expr, budget: &Budget) -> bool {
        self.find_misclassified(expr, SampleLimits::from_count(1), budget)
            .is_ok_and(|misclassified| misclassified.is_empty())
    }

    fn find_misclassified(
        &self,
        expr: &Expr,
        limits: SampleLimits,
        budget: &Budget,
    ) -> Result<Vec<&'a str>, StopReason> {
        let is_large = self.total_bytes >= MIN_BYTES_TO_COMPILE;
        let matcher = is_large.then(|| Matcher::new(&Regex::line(expr.clone()))).flatten();
        let is_match =
            |text: &str| matcher.as_ref().map_or_else(|| is_full_match(expr, text), |matcher| matcher.is_match(text));
        let is_cancelled = || is_large && budget.is_cancelled();
        let misclassified =
            sample_values(self.examples, limits, |text| !is_cancelled() && is_match(text) != self.is_positive);
        if is_cancelled() { Err(StopReason::Cancelled) } else { Ok(misclassified) }
    }
}
