//! Who says whether a string is in the language.

mod group;
mod per_query;
mod session;

use std::time::Duration;

pub use self::per_query::CommandOracle;
pub use self::session::LineOracle;
use crate::budget::Budget;

/// What an oracle made of one string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OracleAnswer {
    /// It is in the language.
    Valid,
    /// It is not.
    Invalid,
    /// The oracle took too long over it, which counts as a rejection.
    Hung,
    /// A signal ended the oracle, which counts as a rejection.
    Crashed,
}

/// Why an oracle cannot be asked any more. The message is one line and names the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OracleError {
    /// The command could not be started.
    #[error("the oracle is missing or cannot be run: {0}")]
    Missing(String),
    /// A command that should keep running has ended.
    #[error("the oracle died before it answered ({0})")]
    Died(String),
    /// A command wrote something other than an answer.
    #[error("the oracle answered {0:?}, where 1 or 0 was expected")]
    Garbled(String),
}

/// Answers membership queries. Any function from `&str` to `bool` is one.
pub trait Oracle {
    /// The answer to each candidate, in order. It may end early after a hang, or once the budget has run out.
    fn ask(&mut self, candidates: &[&str], budget: &Budget) -> Result<Vec<OracleAnswer>, OracleError>;

    /// How many candidates take no longer than one.
    fn width(&self) -> usize {
        1
    }
}

impl<F: FnMut(&str) -> bool> Oracle for F {
    fn ask(&mut self, candidates: &[&str], budget: &Budget) -> Result<Vec<OracleAnswer>, OracleError> {
        let in_time = candidates.iter().take_while(|_| budget.check().is_ok());
        Ok(in_time.map(|candidate| if self(candidate) { OracleAnswer::Valid } else { OracleAnswer::Invalid }).collect())
    }
}

/// The longest wait between looks at the budget.
const POLL: Duration = Duration::from_millis(5);
