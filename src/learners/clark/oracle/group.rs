//! A shell command and the processes that it starts, none of which outlives us.

use std::process::{Child, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::{OracleError, POLL};
use crate::budget::Budget;
use crate::io::platform;

/// Dropping it ends every process in it.
pub(super) struct ProcessGroup {
    pub leader: Child,
}

impl ProcessGroup {
    /// Runs `command` in the system's shell, with a pipe to its stdin.
    pub(super) fn start(command: &str, stdout: Stdio, stderr: Stdio) -> Result<Self, OracleError> {
        let leader = platform::build_shell_command(command).stdin(Stdio::piped()).stdout(stdout).stderr(stderr).spawn();
        Ok(Self { leader: leader.map_err(|error| OracleError::Missing(error.to_string()))? })
    }

    /// How the command ended; `None` if it outlasts `patience` or the budget.
    pub(super) fn wait(&mut self, patience: Duration, budget: &Budget) -> Result<Option<ExitStatus>, OracleError> {
        let started = Instant::now();
        loop {
            match self.leader.try_wait().map_err(|error| OracleError::Died(error.to_string()))? {
                Some(status) if status.code().is_some_and(|code| platform::COMMAND_NOT_FOUND_CODES.contains(&code)) => {
                    return Err(OracleError::Missing(format!("the shell ended with {status}")));
                }
                None if started.elapsed() < patience && budget.check().is_ok() => {
                    thread::sleep((started.elapsed() / 16).clamp(Duration::from_micros(100), POLL));
                }
                status => return Ok(status),
            }
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        platform::kill_process_group(&mut self.leader);
        // Both fail only if the process is already gone.
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}
