//! The callbacks through which a reader of several files opens them, and reports their progress and errors.

use std::path::Path;

use super::blocks::ProgressCallback;
use super::error::IoError;
use super::input::Input;
use crate::error::Error;

pub(crate) trait InputHandler {
    type Error: From<IoError> + From<Error> + Send;

    fn open_input<'p>(&self, path: &'p Path) -> Result<Input<'p>, IoError>;

    /// Returns the progress callback for an input of `size` bytes; `None` is the size of a pipe.
    fn create_progress(&self, size: Option<u64>) -> Option<ProgressCallback>;

    fn report_warning(warning: IoError);

    /// Records that the file at `index` could not be opened or read to its end. The other files are still read.
    fn record_error(&mut self, index: usize, error: IoError);

    /// Fails if a recorded error leaves nothing to work on, after `line_count` lines were read.
    fn require_input(&mut self, line_count: usize) -> Result<(), Self::Error>;
}
