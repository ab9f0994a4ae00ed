//! Runs a search in the foreground: search options, timeout, interrupt handling and progress bar.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use super::error::CliError;
use super::progress::DelayedProgressBar;
use super::{output, value_parsers};
use crate::budget::Budget;
use crate::infer::{Algorithm, Note, Options, Outcome, Request, infer_without_snapshot};
use crate::patterns::UserPattern;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// The minimum time after the first signal before another one ends the process: `timeout` sends two at once.
const FORCED_EXIT_DELAY: Duration = Duration::from_secs(1);
const INTERRUPTED_EXIT_CODE: i32 = 130;

/// The regex search options, to be flattened into a subcommand's arguments.
#[derive(Debug, clap::Args)]
pub(super) struct SearchArgs {
    #[command(flatten)]
    pattern_args: PatternArgs,
    /// The inference algorithm
    #[arg(long, default_value = Algorithm::default().name(), ignore_case = true)]
    #[arg(value_parser = value_parsers::build_enum_parser(&Algorithm::ALL, Algorithm::name))]
    algorithm: Algorithm,
    /// The trade-off between strictness (0) and concision (1)
    #[arg(long, value_name = "A", default_value_t = Options::default().alpha, allow_negative_numbers = true)]
    alpha: f64,
    #[command(flatten)]
    time_limit: TimeoutArgs,
}

impl SearchArgs {
    /// Returns the options of a search for at most `top` candidates.
    pub(super) fn build_options(&self, top: usize) -> Result<Options, CliError> {
        let patterns = self.pattern_args.parse_patterns()?;
        Ok(Options { algorithm: self.algorithm, alpha: self.alpha, top, patterns })
    }

    /// Runs inference on `request` within the timeout, and prints the result's notes as warnings.
    pub(super) fn infer_regex(&self, request: &Request<'_>) -> Result<Outcome, CliError> {
        self.infer_without_warnings(request).inspect(print_note_warnings)
    }

    /// Runs `search` within the timeout.
    pub(super) fn run_search<T>(&self, search: impl FnOnce(&Budget) -> T) -> T {
        self.time_limit.run_search(search)
    }

    pub(super) fn infer_without_warnings(&self, request: &Request<'_>) -> Result<Outcome, CliError> {
        Ok(self.time_limit.run_search(|budget| infer_without_snapshot(request, budget))?)
    }
}

pub(super) fn print_note_warnings(outcome: &Outcome) {
    for note in &outcome.notes {
        let advice = if *note == Note::OnlyInsideLines { "; use --fragments" } else { "" };
        output::print_warning(format_args!("{note}{advice}"));
    }
}

/// The `--pattern` option, to be flattened into a subcommand's arguments.
#[derive(Debug, clap::Args)]
pub(super) struct PatternArgs {
    /// A custom pattern, in addition to the built-in ones
    #[arg(long, value_name = "NAME=REGEX")]
    pattern: Vec<String>,
}

impl PatternArgs {
    pub(super) fn parse_patterns(&self) -> Result<Vec<UserPattern>, CliError> {
        self.pattern.iter().map(|pattern| parse_pattern(pattern)).collect()
    }
}

fn parse_pattern(argument: &str) -> Result<UserPattern, CliError> {
    let missing_name = || CliError::bad_input(format_args!("--pattern requires NAME=REGEX, but '{argument}' has no ="));
    let (name, regex) = argument.split_once('=').ok_or_else(missing_name)?;
    Ok(UserPattern::new(name, regex)?)
}

/// The `--timeout-ms` option, to be flattened into a subcommand's arguments.
#[derive(Debug, clap::Args)]
pub(super) struct TimeoutArgs {
    /// Limit the search by time. By default it is limited by steps, so the result is reproducible
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u64>,
}

impl TimeoutArgs {
    /// Runs `search` with a budget that Ctrl-C cancels. Between searches Ctrl-C ends the process.
    pub(super) fn run_search<T>(&self, search: impl FnOnce(&Budget) -> T) -> T {
        self.run_search_with_status(|budget, _| search(budget))
    }

    /// Like [`Self::run_search`], but `search` also receives a callback that sets the progress bar's message.
    pub(super) fn run_search_with_status<T>(&self, search: impl FnOnce(&Budget, &(dyn Fn(String) + Sync)) -> T) -> T {
        let timeout = self.timeout_ms.map(Duration::from_millis);
        let budget = timeout.into_iter().fold(Budget::default(), Budget::with_timeout);
        let _interrupt_guard = InterruptGuard::new(budget.clone());
        let progress = match self.timeout_ms {
            Some(timeout_ms) => DelayedProgressBar::new(
                "searching {bar:20} {elapsed} {msg} (Ctrl-C prints the best so far)",
                timeout_ms,
            ),
            None => {
                DelayedProgressBar::new("searching {spinner} {elapsed} {msg} (Ctrl-C prints the best so far)", u64::MAX)
            }
        };
        let Some(progress) = &progress else { return search(&budget, &drop) };
        thread::scope(|scope| {
            let (_stop_sender, stop_receiver) = mpsc::channel::<()>();
            scope.spawn(move || {
                while stop_receiver.recv_timeout(PROGRESS_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    progress.set_position(progress.elapsed().as_millis() as u64);
                }
            });
            search(&budget, &|status| progress.set_message(status))
        })
    }
}

/// The budget of the running search, if any.
static ACTIVE_BUDGET: Mutex<Option<Budget>> = Mutex::new(None);

/// Held during an operation that must not be interrupted. The signal handler acquires it before exiting.
static EXIT_LOCK: Mutex<()> = Mutex::new(());

/// Returns a guard. Until it is dropped, any number of Ctrl-C signals only cancel `budget`.
pub(super) fn defer_exit(budget: &Budget) -> impl Sized {
    (InterruptGuard::new(budget.clone()), EXIT_LOCK.lock())
}

/// Until it is dropped, Ctrl-C cancels the active budget instead of ending the process.
pub(super) struct InterruptGuard;

impl InterruptGuard {
    pub(super) fn new(budget: Budget) -> Self {
        *Self::lock_active_budget() = Some(budget);
        let mut first_signal_time: Option<Instant> = None;
        // This fails if an earlier search installed the handler. Without any handler, Ctrl-C ends the process.
        let _ = ctrlc::set_handler(move || {
            let is_idle = Self::lock_active_budget().as_ref().map(Budget::cancel).is_none();
            if (is_idle && first_signal_time.is_none())
                || first_signal_time.get_or_insert_with(Instant::now).elapsed() >= FORCED_EXIT_DELAY
            {
                let _exit_guard = EXIT_LOCK.lock();
                process::exit(INTERRUPTED_EXIT_CODE);
            }
        });
        Self
    }

    fn lock_active_budget() -> MutexGuard<'static, Option<Budget>> {
        ACTIVE_BUDGET.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for InterruptGuard {
    fn drop(&mut self) {
        *Self::lock_active_budget() = None;
    }
}
