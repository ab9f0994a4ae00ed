//! An oracle that runs a command for each candidate.

use std::io::Write;
use std::num::NonZeroUsize;
use std::process::Stdio;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use super::group::ProcessGroup;
use super::{Oracle, OracleAnswer, OracleError};
use crate::budget::Budget;

/// Runs a shell command once for each candidate, which it gets on stdin. Exit 0 means valid.
#[derive(Debug, Clone)]
pub struct CommandOracle {
    /// The command line.
    pub command: String,
    /// How long one run may take.
    pub patience: Duration,
    /// How many run at once.
    pub jobs: NonZeroUsize,
}

impl CommandOracle {
    /// `None` if the budget ran out first.
    fn run(&self, candidate: &str, budget: &Budget) -> Result<Option<OracleAnswer>, OracleError> {
        let mut group = ProcessGroup::start(&self.command, Stdio::null(), Stdio::null())?;
        let (stdin, text) = (group.leader.stdin.take(), candidate.to_owned());
        // The write blocks if the command does not read, and fails once it is gone. Only its exit status counts.
        thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(text.as_bytes())));
        Ok(match group.wait(self.patience, budget)?.map(|status| status.code()) {
            Some(Some(0)) => Some(OracleAnswer::Valid),
            // A shell reports the signal that ended its command as 128 and more.
            Some(None | Some(129..=159)) => Some(OracleAnswer::Crashed),
            Some(Some(_)) => Some(OracleAnswer::Invalid),
            None => budget.check().is_ok().then_some(OracleAnswer::Hung),
        })
    }
}

impl Oracle for CommandOracle {
    fn ask(&mut self, candidates: &[&str], budget: &Budget) -> Result<Vec<OracleAnswer>, OracleError> {
        let results: Vec<_> = candidates.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || {
            while budget.check().is_ok() {
                let place = next.fetch_add(1, Ordering::Relaxed);
                let Some(candidate) = candidates.get(place) else { break };
                let result = results[place].get_or_init(|| self.run(candidate, budget));
                if matches!(result, Err(_) | Ok(Some(OracleAnswer::Hung))) {
                    next.store(candidates.len(), Ordering::Relaxed);
                }
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.width().min(candidates.len()) {
                scope.spawn(work);
            }
            work();
        });
        results.into_iter().map_while(|result| result.into_inner()?.transpose()).collect()
    }

    fn width(&self) -> usize {
        self.jobs.get()
    }
}
