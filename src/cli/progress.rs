//! A terminal progress bar for long operations.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::io::blocks::ProgressCallback;

/// An operation that ends within this time shows no progress bar.
const DISPLAY_DELAY: Duration = Duration::from_millis(400);

/// A progress bar on stderr that appears after [`DISPLAY_DELAY`] and is cleared on drop.
pub(super) struct DelayedProgressBar {
    template: &'static str,
    length: u64,
    start_time: Instant,
    bar: OnceLock<ProgressBar>,
}

impl DelayedProgressBar {
    /// Creates a bar from an `indicatif` `template`. Returns `None` if stderr is not a terminal.
    pub(super) fn new(template: &'static str, length: u64) -> Option<Self> {
        io::stderr().is_terminal().then(|| Self { template, length, start_time: Instant::now(), bar: OnceLock::new() })
    }

    /// Creates a bar for reading a file of `size` bytes.
    pub(super) fn for_file_size(size: u64) -> Option<Self> {
        Self::new("reading {bar:30} {bytes} of {total_bytes}", size)
    }

    /// Returns a callback that sets the position, and clears the bar when it is dropped.
    pub(super) fn into_callback(self) -> ProgressCallback {
        Box::new(move |position| self.set_position(position))
    }

    /// Returns the time since construction.
    pub(super) fn elapsed(&self) -> Duration {
        self.start_time.elapsed()
    }

    /// Sets the `position`, out of `length`. Has no effect before [`DISPLAY_DELAY`] has elapsed.
    pub(super) fn set_position(&self, position: u64) {
        if self.elapsed() >= DISPLAY_DELAY {
            self.bar.get_or_init(|| self.create_bar()).set_position(position);
        }
    }

    /// Sets the template's `{msg}`, if the bar is visible.
    pub(super) fn set_message(&self, message: String) {
        if let Some(bar) = self.bar.get() {
            bar.set_message(message);
        }
    }

    fn create_bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template(self.template).unwrap_or_else(|_| ProgressStyle::default_bar());
        ProgressBar::new(self.length)
            .with_style(style)
            .with_elapsed(self.elapsed())
            .with_finish(ProgressFinish::AndClear)
    }
}
