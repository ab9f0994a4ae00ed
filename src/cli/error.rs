//! The error type of the subcommands.

use std::fmt::Display;

use crate::error::Error;
use crate::io::error::IoError;

/// The reason that a command ended early or failed. Messages are one line and name the cause.
#[derive(Debug)]
pub(super) enum CliError {
    /// Invalid input or usage: exit code 2.
    BadInput(String),
    /// The input is valid, but has no solution: exit code 1.
    NoAnswer(String),
    /// Nothing matched, and the summary has been printed: exit code 1.
    NoMatch,
    /// The reader of stdout closed the pipe, as `head` does: exit code 0, with no message.
    ClosedPipe,
    /// Ctrl-C arrived during an operation that needed cleanup: exit code 130.
    Interrupted,
}

impl CliError {
    /// Creates a [`CliError::BadInput`] with `reason` as its message.
    pub(super) fn bad_input(reason: impl Display) -> Self {
        Self::BadInput(reason.to_string())
    }
}

impl From<IoError> for CliError {
    fn from(error: IoError) -> Self {
        match error {
            IoError::File { .. } => Self::bad_input(error),
            IoError::Interrupted => Self::Interrupted,
        }
    }
}

impl From<Error> for CliError {
    fn from(error: Error) -> Self {
        match error {
            Error::NoRegexFound(_)
            | Error::NoRule(_)
            | Error::UnsupportedByFlavor { .. }
            | Error::NeedsAnchors
            | Error::VerificationFailed { .. } => Self::NoAnswer(error.to_string()),
            _ => Self::bad_input(error),
        }
    }
}
