//! Opens input files as the arguments specify, and shows their progress and errors on the terminal.

use std::path::Path;

use super::{EncodingArgs, FileErrors};
use crate::cli::error::CliError;
use crate::cli::output;
use crate::cli::progress::DelayedProgressBar;
use crate::io::blocks::ProgressCallback;
use crate::io::error::IoError;
use crate::io::handler::InputHandler;
use crate::io::input::Input;

pub(in crate::cli) struct TerminalHandler<'a> {
    pub encoding_args: &'a EncodingArgs,
    pub errors: FileErrors,
    /// Creates the progress bar for an input with the given size in bytes, if that is known.
    pub create_progress_bar: fn(Option<u64>) -> Option<DelayedProgressBar>,
}

impl InputHandler for TerminalHandler<'_> {
    type Error = CliError;

    fn open_input<'p>(&self, path: &'p Path) -> Result<Input<'p>, IoError> {
        self.encoding_args.open(path)
    }

    fn create_progress(&self, size: Option<u64>) -> Option<ProgressCallback> {
        (self.create_progress_bar)(size).map(DelayedProgressBar::into_callback)
    }

    fn report_warning(warning: IoError) {
        output::print_warning(warning);
    }

    fn record_error(&mut self, index: usize, error: IoError) {
        self.errors.record_error(index, error);
    }

    fn require_input(&mut self, line_count: usize) -> Result<(), CliError> {
        self.errors.require_input(line_count)
    }
}
