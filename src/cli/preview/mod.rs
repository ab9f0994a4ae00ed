//! `rexample preview`: prints the lines that a regex matches, and the nearest misses.

mod json;
mod multiline;
mod scan_file;
mod text;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use clap::ColorChoice;

use self::scan_file::scan_file;
use super::error::CliError;
use super::input::{EncodingArgs, FileErrors, STDIN, check_stdin_once, expand_directories};
use super::output::convert_write_error;
use super::progress::DelayedProgressBar;
use super::{output, value_parsers};
use crate::budget::{Budget, StopReason};
use crate::io::input::{Input, InputName, LossyText};
use crate::jobs::preview::{CaptureGroups, Finder, LineScan, NearMiss, NearMissEffort, ScanSummary};
use crate::regex::matcher::multiline::has_line_feed;
use crate::regex::render::Flavor;

const EXAMPLES: &str = "\
Examples:
  rexample preview 'login failed for \\w+' all.log
  rexample preview \"$(rexample infer few.txt)\" all.log
  rexample preview --flavor vim --count '\\<\\d\\+ms$' all.log
  rexample preview -o '\\d+(?=ms)' all.log
  rexample preview --json -- '-\\d+' all.log";

const DEFAULT_MISS_COUNT: u8 = 3;
const OUTPUT_BUFFER_BYTES: usize = 64 * 1024;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct PreviewArgs {
    /// The regex, with no delimiters. It is applied to one line at a time, unless it contains \n
    regex: String,
    /// The files or directories to search; `-` is stdin
    #[arg(value_name = "FILE", default_value = STDIN)]
    files: Vec<PathBuf>,
    /// The regex flavor
    #[arg(long, alias = "flavour", default_value = Flavor::default().name(), ignore_case = true)]
    #[arg(value_parser = value_parsers::build_flavor_parser())]
    flavor: Flavor,
    /// Match case-insensitively
    #[arg(short, long)]
    ignore_case: bool,
    /// Match across lines, with ^ and $ at line boundaries. This is the default if the regex contains \n
    #[arg(short = 'U', long)]
    multiline: bool,
    /// Select the lines that do not match
    #[arg(short = 'v', long, conflicts_with = "misses")]
    invert_match: bool,
    /// Print each match on its own line, instead of the whole matching line
    #[arg(short, long, conflicts_with = "json")]
    only_matching: bool,
    /// Prefix lines with line numbers (the default on a terminal)
    #[arg(short = 'n', long)]
    line_number: bool,
    /// Print only the number of matching lines
    #[arg(short, long, conflicts_with = "json")]
    count: bool,
    /// Search every line for the N nearest misses [default: 3, among the first few thousand lines]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=100))]
    misses: Option<u8>,
    /// When to highlight; `auto` respects NO_COLOR
    #[arg(long, alias = "colour", value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// Print the matches, their groups, the counts and the misses as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    encoding_args: EncodingArgs,
}

/// The location of a line in one of the input files.
#[derive(Clone, Copy)]
struct FileLocation<'a> {
    file: InputName<'a>,
    /// 1-based.
    line_number: usize,
}

/// An output format for the results of a scan.
trait PreviewPrinter {
    /// Prints `text`, which is a slice of `block`.
    fn print_matching_line(
        &mut self,
        out: &mut dyn Write,
        location: FileLocation<'_>,
        text: &str,
        block: &LossyText<'_>,
    ) -> io::Result<()>;
    fn print_summary(
        &mut self,
        out: &mut dyn Write,
        summary: &ScanSummary,
        misses: &[(FileLocation<'_>, &NearMiss)],
    ) -> io::Result<()>;
}

pub(super) fn run(mut args: PreviewArgs) -> Result<(), CliError> {
    expand_directories(&mut args.files, &args.encoding_args)?;
    let args = &args;
    check_stdin_once(args.files.iter().map(PathBuf::as_path))?;
    let flags: String = [(args.ignore_case, 'i'), (args.invert_match, '!')]
        .into_iter()
        .filter_map(|(is_on, flag)| is_on.then_some(flag))
        .collect();
    let finder = Finder::parse_with_flags(&args.regex, args.flavor, &flags).map_err(CliError::bad_input)?;
    if let Some(risk) = finder.find_backtracking_risk() {
        output::print_warning(format_args!("this regex can be very slow in {}: {risk}", args.flavor.name()));
    }
    if args.multiline || has_line_feed(&args.regex, args.flavor, &flags) {
        return multiline::run(args, &flags);
    }
    let effort = if args.misses.is_some() { NearMissEffort::Complete } else { NearMissEffort::Bounded };
    let budget = Budget::default();
    let mut scan = LineScan::new(&finder, args.misses.unwrap_or(DEFAULT_MISS_COUNT).into(), effort, &budget);
    if args.count || !(args.only_matching || args.json) {
        scan.use_first_match_only();
    }
    let mut printer: Box<dyn PreviewPrinter + Send> = if args.json {
        Box::new(json::JsonPrinter::new(
            &finder,
            CaptureGroups::parse(&args.regex, args.flavor, &flags).map_err(CliError::bad_input)?,
        ))
    } else {
        Box::new(text::TextPrinter::new(&finder, args))
    };
    let mut out = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout());

    let (mut first_lines, mut file_errors) = (Vec::new(), FileErrors::new(args.files.len()));
    for (index, path) in args.files.iter().enumerate() {
        first_lines.push((InputName(path), scan.line_count()));
        let read_error = match args.encoding_args.open(path) {
            Ok(input) => {
                let progress = create_progress_bar(&input, args);
                scan_file(input, &finder, &mut scan, &mut *printer, &mut out, progress)?
            }
            Err(error) => Some(error),
        };
        if let Some(error) = read_error {
            file_errors.record_error(index, error);
        }
    }
    file_errors.require_input(scan.line_count())?;
    let summary = scan.finish();
    let locate_line = |line| {
        let (file, first) = first_lines[first_lines.partition_point(|&(_, first)| first <= line) - 1];
        FileLocation { file, line_number: line - first + 1 }
    };
    let misses: Vec<_> = summary.misses.iter().map(|miss| (locate_line(miss.line), miss)).collect();
    printer.print_summary(&mut out, &summary, &misses).and_then(|()| out.flush()).map_err(convert_write_error)?;
    file_errors.finish(check_summary(&summary))
}

/// Returns a progress bar for `input`, unless its size is unknown or matching lines are printed to the terminal.
fn create_progress_bar(input: &Input<'_>, args: &PreviewArgs) -> Option<DelayedProgressBar> {
    let size = input.size.filter(|_| args.count || !io::stdout().is_terminal())?;
    DelayedProgressBar::for_file_size(size)
}

fn check_summary(summary: &ScanSummary) -> Result<(), CliError> {
    if summary.undecided_lines > 0 {
        let rest = if summary.stop == StopReason::Finished { "" } else { "; the remaining lines were not read" };
        let line_count = summary.undecided_lines;
        return Err(CliError::bad_input(format_args!(
            "the regex exceeds the limit of backtracking on {line_count} of the lines{rest}"
        )));
    }
    if summary.matching_lines == 0 { Err(CliError::NoMatch) } else { Ok(()) }
}
