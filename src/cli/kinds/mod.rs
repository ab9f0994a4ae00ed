//! `rexample kinds`: clusters the lines of a log, or a column of values, by template.

mod print;

use std::path::{Path, PathBuf};

use super::error::CliError;
use super::input::{EncodingArgs, FileErrors, STDIN, TerminalHandler, check_stdin_once, expand_directories};
use super::output;
use super::progress::DelayedProgressBar;
use super::render_args::RenderArgs;
use super::search::InterruptGuard;
use crate::budget::Budget;
use crate::infer::layout::LogLevel;
use crate::io::batches::BatchReader;
use crate::io::input::InputName;
use crate::jobs::kinds::collector::{CollectorOptions, KindCollector};
use crate::jobs::kinds::entries::find_batch_end;
use crate::jobs::kinds::{KindOrder, LineKind, TARGET_BATCH_BYTES};
use crate::limits;
use crate::regex::render::RenderStyle;

const EXAMPLES: &str = "\
Examples:
  rexample kinds app.log
  rexample kinds app.log --rare 2
  rexample kinds app.log --level warning --sort first
  rexample kinds today.log --not-in yesterday.log.gz
  rexample kinds app.log --regex --captures --flavor python
  cut -d, -f3 orders.csv | rexample kinds";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct KindsArgs {
    /// The input files or directories, which are concatenated; `-` is stdin
    #[arg(value_name = "FILE", default_value = STDIN)]
    files: Vec<PathBuf>,
    /// Print the lines of the kinds that occur at most N times
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rare: Option<u32>,
    /// Exclude the kinds that occur in this baseline log
    #[arg(long, value_name = "FILE")]
    not_in: Vec<PathBuf>,
    /// Keep the kinds that reach this level: trace, debug, info, notice, warning, error or fatal
    #[arg(long, value_parser = parse_level)]
    level: Option<LogLevel>,
    /// Sort by line count, by highest level, or by the first or last occurrence
    #[arg(long, value_name = "ORDER", value_enum, default_value_t)]
    sort: KindOrder,
    #[command(flatten)]
    encoding_args: EncodingArgs,

    /// Print each kind's regex below it. Implied by the next three options
    #[arg(long, help_heading = "Output")]
    regex: bool,
    #[command(flatten, next_help_heading = "Output")]
    render_args: RenderArgs,
    /// Capture each variable part in a named group
    #[arg(long, help_heading = "Output")]
    captures: bool,
    /// Prefix the rare lines with line numbers (the default on a terminal)
    #[arg(short = 'n', long, requires = "rare", help_heading = "Output")]
    line_number: bool,
    /// Print each kind's template, regex, count, level, times and line numbers as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl KindsArgs {
    fn shows_regexes(&self) -> bool {
        self.regex || self.captures || self.render_args.is_specified() || self.json
    }

    /// Whether the output is the rare lines instead of a list of kinds.
    fn shows_lines(&self) -> bool {
        self.rare.is_some() && !self.shows_regexes()
    }

    fn build_collector_options(&self) -> CollectorOptions {
        let style = RenderStyle { captures: self.captures, ..self.render_args.get_flavor().into() };
        CollectorOptions {
            baseline_count: self.not_in.len(),
            file_count: self.files.len(),
            max_entry_count: self.rare.map(|count| count as usize),
            min_level: self.level,
            order: self.sort,
            keeps_lines: self.shows_lines(),
            keeps_line_numbers: self.json,
            regex_style: self.shows_regexes().then_some(style),
        }
    }
}

fn create_progress_bar(size: Option<u64>) -> Option<DelayedProgressBar> {
    match size {
        Some(size) => {
            DelayedProgressBar::new("reading {bar:30} {bytes} of {total_bytes} (Ctrl-C prints partial results)", size)
        }
        None => DelayedProgressBar::new("reading {spinner} {bytes} (Ctrl-C prints partial results)", u64::MAX),
    }
}

fn parse_level(text: &str) -> Result<LogLevel, &'static str> {
    LogLevel::parse(text).ok_or("expected trace, debug, info, notice, warning, error or fatal")
}

pub(super) fn run(mut args: KindsArgs) -> Result<(), CliError> {
    expand_directories(&mut args.files, &args.encoding_args)?;
    expand_directories(&mut args.not_in, &args.encoding_args)?;
    let args = &args;
    let paths: Vec<&Path> = args.not_in.iter().chain(&args.files).map(PathBuf::as_path).collect();
    check_stdin_once(paths.iter().copied())?;
    let (budget, mut collector) = (Budget::default(), KindCollector::new(args.build_collector_options()));
    let errors = FileErrors::new(args.files.len());
    let mut handler = TerminalHandler { encoding_args: &args.encoding_args, errors, create_progress_bar };
    let reader = BatchReader {
        paths: &paths,
        // Without all of the baseline, known kinds would be reported as new.
        required_count: args.not_in.len(),
        batch_bytes: TARGET_BATCH_BYTES,
        find_batch_end,
        budget: &budget,
        handler: &mut handler,
    };
    let interrupt_guard = InterruptGuard::new(budget.clone());
    reader.read_batches(|batch| collector.add_batch(batch, &budget).map_err(CliError::bad_input))?;
    drop(interrupt_guard);
    let all_kinds = collector.finish().map_err(CliError::bad_input)?;
    if budget.is_cancelled() {
        output::print_warning(format_args!("stopped after {} lines", collector.nonblank_line_count));
    } else if let Some(unsorted) = all_kinds.iter().find(|kind| kind.is_unclustered) {
        let (max_kind_count, line_count) = (limits::MAX_KINDS, collector.get_record(unsorted).summary.line_count);
        output::print_warning(format_args!(
            "the input exceeds the limit of {max_kind_count} kinds, so {line_count} lines are unsorted"
        ));
    }
    if args.level.is_some()
        && !all_kinds.is_empty()
        && all_kinds.iter().all(|kind| collector.get_record(kind).summary.level.is_none())
    {
        output::print_warning(format_args!("--level keeps no kind, because no line of the input has a level"));
    }
    let shown_kinds: Vec<&LineKind> = all_kinds.iter().filter(|kind| collector.is_shown(kind)).collect();
    let names: Vec<InputName<'_>> = paths.iter().map(|path| InputName(path)).collect();
    let printer = print::KindPrinter { args, collector: &collector, names: &names };
    match () {
        () if args.json => printer.print_json(&shown_kinds)?,
        () if args.shows_lines() => printer.print_rare_lines(&shown_kinds)?,
        () => printer.print_kinds(&shown_kinds)?,
    }
    if !args.json {
        printer.print_summary(&shown_kinds, all_kinds.len());
    }
    handler.errors.finish(if shown_kinds.is_empty() { Err(CliError::NoMatch) } else { Ok(()) })
}
