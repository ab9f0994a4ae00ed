//! `rexample table`: extracts the rows of a file's layout, or one row per match of a regex.

mod columns;
mod learn;
mod learn_records;
mod rows;
mod summary;
mod writer;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use self::columns::{OutputColumn, find_column, select_columns};
use self::rows::{OutputMode, TableOutputOptions};
use self::writer::TableFormat;
use super::error::CliError;
use super::example_args::ExampleArgs;
use super::input::{EncodingArgs, FileErrors, STDIN, TerminalHandler, check_stdin_once, expand_directories};
use super::line_range::LineRange;
use super::progress::DelayedProgressBar;
use super::render_args::RenderArgs;
use super::search::SearchArgs;
use crate::io::files::InputFiles;
use crate::jobs::table::Extractor;
use crate::jobs::table::rows::{MatchRows, RowSource};

type TableInputs<'a> = InputFiles<'a, TerminalHandler<'a>>;

const EXAMPLES: &str = "\
Examples:
  rexample table all.log --line 17 --field user=alice --field host=192.0.2.7
  rexample table all.log --field user=alice --count-by user
  rexample table all.log --line 17 --format json
  rexample table packages.txt --record 1-12 --field name=zlib --field size=168
  rexample table all.log --regex 'took (?<ms>\\d+)ms'
  rexample table all.log
  ps aux | rexample table --columns PID,memory=RSS

Without examples, the first line that contains all --field values is the example. Without --field
either, the columns are those of the file's layout: delimited, aligned, key=value, JSON, a log, or
stanzas of `Key: value` lines.";

/// The options that apply only to examples within one line.
const RECORD_CONFLICTS: [&str; 10] = [
    "example",
    "line",
    "counter_example",
    "reject",
    "fragments",
    "examples",
    "regex",
    "pattern",
    "algorithm",
    "literal",
];

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct TableArgs {
    /// The input files or directories, which are also the context document; `-` is stdin
    #[arg(value_name = "FILE", default_value = STDIN)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    example_args: ExampleArgs,
    /// Lines N to M, from 1, are an example of a record of several lines. Each such record is a row
    #[arg(long, value_name = "N-M", conflicts_with_all = RECORD_CONFLICTS)]
    record: Vec<LineRange>,
    /// A file of examples, one per line
    #[arg(long, value_name = "FILE")]
    examples: Vec<PathBuf>,
    /// Use this regex instead of examples. Its capture groups are the columns
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["ExampleArgs", "examples", "SearchArgs", "literal"])]
    regex: Option<String>,
    #[command(flatten)]
    encoding_args: EncodingArgs,

    /// The output format [default: aligned on a terminal, otherwise csv]
    #[arg(long, ignore_case = true, help_heading = "Output")]
    format: Option<TableFormat>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format", help_heading = "Output")]
    json: bool,
    /// Print only these columns, in this order. Each is a name or a 1-based number; NEW=OLD renames one
    #[arg(long, value_name = "[NEW=]OLD,...", value_delimiter = ',', help_heading = "Output")]
    columns: Vec<String>,
    /// Add a line number column and, for multiple files, a file name column
    #[arg(short = 'n', long, help_heading = "Output")]
    line_number: bool,
    /// Print each value of this column with its count, most frequent first. Repeat to count combinations
    #[arg(long, value_name = "NAME", conflicts_with = "line_number", help_heading = "Output")]
    count_by: Vec<String>,
    /// Print the lines that do not match
    #[arg(long, conflicts_with = "count_by", help_heading = "Output")]
    unmatched: bool,
    /// Do not prefix CSV and TSV cells that a spreadsheet would evaluate, such as =1+1, with '
    #[arg(long, help_heading = "Output")]
    no_formula_guard: bool,
    #[command(flatten, next_help_heading = "Output")]
    render_args: RenderArgs,

    #[command(flatten, next_help_heading = "Search")]
    search: SearchArgs,
}

pub(super) fn run(mut args: TableArgs) -> Result<(), CliError> {
    expand_directories(&mut args.files, &args.encoding_args)?;
    let args = &args;
    check_stdin_once(
        args.files.iter().chain(&args.examples).chain(args.example_args.get_reject_files()).map(PathBuf::as_path),
    )?;
    let handler = TerminalHandler {
        encoding_args: &args.encoding_args,
        errors: FileErrors::new(args.files.len()),
        create_progress_bar: |size| DelayedProgressBar::for_file_size(size?),
    };
    let mut files = InputFiles::new(&args.files, handler);
    let result = print_table(args, &mut files);
    files.handler.errors.finish(result)
}

/// Prefers the layout of `files` if the user gave neither examples nor a regex.
fn create_row_source(args: &TableArgs, files: &mut TableInputs<'_>) -> Result<RowSource, CliError> {
    if !args.record.is_empty() {
        files.spool_pipes()?;
        return Ok(RowSource::Records(Box::new(learn_records::learn_from_records(args, files)?)));
    }
    if args.regex.is_none() && args.example_args.is_empty() && args.examples.is_empty() {
        files.spool_pipes()?;
        if let Some(source) = RowSource::detect(files)? {
            return Ok(source);
        }
    }
    let Some(regex) = &args.regex else { return learn::learn_rows(args, files) };
    let extractor = Extractor::parse(regex, args.render_args.get_flavor()).map_err(CliError::bad_input)?;
    Ok(RowSource::Matches(Box::new(MatchRows { extractor, similar_line_matcher: None })))
}

fn print_table(args: &TableArgs, files: &mut TableInputs<'_>) -> Result<(), CliError> {
    let source = create_row_source(args, files)?;
    summary::print_description(&source, &args.render_args);
    let options = TableOutputOptions {
        mode: args.resolve_output_mode(),
        columns: args.resolve_columns(source.get_column_names())?,
        format: args.resolve_format(),
        is_numbered: args.line_number,
        guards_formulas: !args.no_formula_guard,
    };
    let stats = rows::print_rows(files, &source, &options)?;
    stats.print_summary();
    if !args.unmatched {
        stats.print_missed_lines(source.is_inferred());
    }
    if stats.counts.undecided_line_count > 0 {
        let line_count = stats.counts.undecided_line_count;
        return Err(CliError::bad_input(format_args!(
            "the regex exceeds the limit of backtracking on {line_count} of the lines"
        )));
    }
    let printed_count =
        if args.unmatched { stats.line_count - stats.counts.matching_line_count } else { stats.row_count };
    if printed_count == 0 { Err(CliError::NoMatch) } else { Ok(()) }
}

impl TableArgs {
    fn resolve_format(&self) -> TableFormat {
        let default_format = if io::stdout().is_terminal() { TableFormat::Aligned } else { TableFormat::Csv };
        self.format.unwrap_or(if self.json { TableFormat::Json } else { default_format })
    }

    fn resolve_output_mode(&self) -> OutputMode {
        match self.count_by[..] {
            [] if self.unmatched => OutputMode::Unmatched,
            [] => OutputMode::Rows,
            _ => OutputMode::Counts,
        }
    }

    /// Applies `--columns` and then `--count-by` to the columns with `names`.
    fn resolve_columns(&self, names: &[String]) -> Result<Vec<OutputColumn>, CliError> {
        let columns = select_columns(names, &self.columns)?;
        if self.count_by.is_empty() {
            return Ok(columns);
        }
        let mut seen_names = FxHashSet::default();
        let distinct_names = self.count_by.iter().filter(|&name| seen_names.insert(name));
        distinct_names.map(|name| find_column(&columns, name, "--count-by")).collect()
    }
}
