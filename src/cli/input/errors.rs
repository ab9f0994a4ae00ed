//! Errors in individual input files, after which a command continues with the remaining files.

use std::collections::BTreeSet;

use crate::cli::error::CliError;
use crate::cli::output;
use crate::io::error::IoError;

/// Reports each unreadable file once, and sets the exit status to 2 when the command ends.
pub(in crate::cli) struct FileErrors {
    file_count: usize,
    failed_indexes: BTreeSet<usize>,
    /// The error of the only file. It is the command's final message, so it is not printed earlier.
    deferred: Option<CliError>,
}

impl FileErrors {
    pub fn new(file_count: usize) -> Self {
        Self { file_count, failed_indexes: BTreeSet::new(), deferred: None }
    }

    /// Records that the file at `index` could not be opened or read to its end.
    pub fn record_error(&mut self, index: usize, error: IoError) {
        let error = CliError::from(error);
        match self.failed_indexes.insert(index) {
            true if self.file_count == 1 => self.deferred = Some(error),
            true => _ = output::report_error(error),
            false => {}
        }
    }

    /// Returns the error of the only file if `line_count` is 0: there is then no partial result to print.
    pub fn require_input(&mut self, line_count: usize) -> Result<(), CliError> {
        let Some(error) = self.deferred.take_if(|_| line_count == 0) else { return Ok(()) };
        self.failed_indexes.clear();
        Err(error)
    }

    /// Combines the recorded errors with `result`, the command's result for the lines that were read.
    pub fn finish(self, result: Result<(), CliError>) -> Result<(), CliError> {
        if self.failed_indexes.is_empty() {
            return result;
        }
        if let Err(error) = result {
            _ = output::report_error(error);
        }
        let (failed_count, file_count) = (self.failed_indexes.len(), self.file_count);
        let summary = || CliError::bad_input(format_args!("{failed_count} of {file_count} files failed"));
        Err(self.deferred.unwrap_or_else(summary))
    }
}
