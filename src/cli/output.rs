//! Writes results to stdout, and diagnostics to stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use serde::Serialize;

use super::error::CliError;
use crate::jobs::preview::EscapedText;

/// Writes `result` and a line feed to stdout.
pub(super) fn print_line(result: impl Display) -> Result<(), CliError> {
    io::stdout().write_all(format!("{result}\n").as_bytes()).map_err(convert_write_error)
}

/// Like [`print_line`], but escapes the control characters of `result` if stdout is a terminal.
pub(super) fn print_escaped_on_terminal(result: &str) -> Result<(), CliError> {
    if io::stdout().is_terminal() { print_line(EscapedText(result)) } else { print_line(result) }
}

/// Like [`print_escaped_on_terminal`], for a `line` whose invalid bytes are preserved unless stdout is a terminal.
pub(super) fn print_original_line(line: &[u8]) -> Result<(), CliError> {
    if io::stdout().is_terminal() {
        return print_line(EscapedText(&String::from_utf8_lossy(line)));
    }
    io::stdout().write_all(&[line, b"\n"].concat()).map_err(convert_write_error)
}

/// Writes `result` to stdout as one line of JSON.
pub(super) fn print_json(result: &impl Serialize) -> Result<(), CliError> {
    print_line(serde_json::to_string(result).map_err(CliError::bad_input)?)
}

/// Writes `message` to stderr as one line. It may quote user input, so control characters are escaped.
pub(super) fn print_note(message: impl Display) {
    // A failure to write to stderr cannot be reported.
    let _ = io::stderr().write_all(format!("{}\n", EscapedText(&message.to_string())).as_bytes());
}

/// Formats `count` followed by `singular` if it is 1, and by `plural` otherwise.
pub(super) fn format_count(count: usize, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}

/// Writes a non-fatal `message` to stderr.
pub(super) fn print_warning(message: impl Display) {
    print_note(format_args!("rexample: warning: {message}"));
}

/// Prints the message of `error`, if it has one, and returns its exit code.
pub(super) fn report_error(error: CliError) -> ExitCode {
    let (message, status) = match error {
        CliError::BadInput(message) => (message, 2),
        CliError::NoAnswer(message) => (message, 1),
        CliError::Interrupted => ("interrupted".to_owned(), 130),
        CliError::NoMatch => return ExitCode::FAILURE,
        CliError::ClosedPipe => return ExitCode::SUCCESS,
    };
    print_note(format_args!("rexample: {message}"));
    ExitCode::from(status)
}

/// Converts an `error` from writing to stdout. A broken pipe is not a failure.
pub(super) fn convert_write_error(error: io::Error) -> CliError {
    match error.kind() {
        io::ErrorKind::BrokenPipe => CliError::ClosedPipe,
        _ => CliError::bad_input(format_args!("cannot write the result: {error}")),
    }
}
