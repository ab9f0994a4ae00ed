//! `rexample replace`: infers a replacement rule from before/after pairs, and applies it to files.

mod files;
mod print;
mod report;
mod stream;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use self::files::SourceFiles;
use self::report::Reporter;
use self::stream::{EditCounts, FileEditor};
use super::error::CliError;
use super::input::{EncodingArgs, STDIN};
use super::output::convert_write_error;
use super::render_args::RenderArgs;
use super::search::{PatternArgs, TimeoutArgs};
use super::value_parsers;
use crate::budget::StopReason;
use crate::io::edit::SourceFile;
use crate::jobs::replace::{
    FoldedPairs, MAX_OFFERED_RULES, Pair, Request, Rule, SimilarValueFinder, learn_with_patterns, unfold_error,
};
use crate::regex::render::ReplaceTool;

const EXAMPLES: &str = "\
Examples:
  rexample replace names.txt --from 'Ada Lovelace' --to 'Lovelace, A.'
  rexample replace src --from 'try!(open(path))' --to 'open(path)?' --write
  rexample replace notes.md --from colour --to color --from 'Colour Ltd' --to 'Colour Ltd' --diff
  rexample replace all.log --from 2024-03-09 --to 09.03.2024 --command sed";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("result").args(["diff", "write", "json", "rule", "command"]))]
pub(super) struct ReplaceArgs {
    /// Files or directories; `-` is stdin. Hidden, ignored and binary files in a directory are skipped
    #[arg(value_name = "FILE", default_value = STDIN)]
    files: Vec<PathBuf>,
    /// A line, a substring or several lines before the edit
    #[arg(long, value_name = "TEXT", required = true, allow_hyphen_values = true)]
    from: Vec<String>,
    /// The same text after the edit. A pair with equal sides marks text that must not change
    #[arg(long, value_name = "TEXT", required = true, allow_hyphen_values = true)]
    to: Vec<String>,
    /// Use the Nth rule of --json, even if another likely rule differs from it
    #[arg(long, value_name = "N", conflicts_with = "json")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_OFFERED_RULES as i64))]
    candidate: Option<u8>,
    #[command(flatten)]
    encoding_args: EncodingArgs,

    /// Print a unified diff (the default for multiple files)
    #[arg(long, help_heading = "Output")]
    diff: bool,
    /// Edit the files in place, unless two likely rules differ on many lines
    #[arg(long, help_heading = "Output")]
    write: bool,
    /// Print the regex, and on the next line the replacement
    #[arg(long, help_heading = "Output")]
    rule: bool,
    /// Print the rule as a command for this program
    #[arg(long, value_name = "TOOL", conflicts_with_all = ["flavor", "literal"], ignore_case = true, help_heading = "Output")]
    #[arg(value_parser = value_parsers::build_enum_parser(&ReplaceTool::ALL, ReplaceTool::name))]
    command: Option<ReplaceTool>,
    /// Print up to three rules, best first, and their match counts, as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten, next_help_heading = "Output")]
    render_args: RenderArgs,

    #[command(flatten, next_help_heading = "Search")]
    pattern_args: PatternArgs,
    #[command(flatten)]
    time_limit: TimeoutArgs,
}

pub(super) fn run(args: &ReplaceArgs) -> Result<(), CliError> {
    if args.from.len() != args.to.len() {
        let (from, to) = (args.from.len(), args.to.len());
        return Err(CliError::bad_input(format_args!(
            "each --from requires a --to, but there are {from} --from and {to} --to options"
        )));
    }
    if args.write && args.files.iter().any(|path| path.as_os_str() == STDIN) {
        return Err(CliError::bad_input("--write requires a file or a directory, not stdin"));
    }
    let patterns = args.pattern_args.parse_patterns()?;
    // A line from a shell command substitution may end in a carriage return.
    let pairs: Vec<Pair<'_>> = (args.from.iter().zip(&args.to))
        .map(|(from, to)| Pair { from: from.trim_end_matches('\r'), to: to.trim_end_matches('\r') })
        .collect();
    let folded_pairs = FoldedPairs::new(&pairs)?;
    if folded_pairs.is_some() && (args.json || args.rule || args.command.is_some()) {
        return Err(CliError::bad_input(
            "--rule, --command and --json require pairs of single lines; use --diff to review",
        ));
    }
    let (mut sources, document) =
        SourceFiles::collect_and_sample(&args.files, &args.encoding_args, &pairs, args.write || args.diff)?;
    let (pairs, document) = match &folded_pairs {
        Some(folded) => (folded.list_pairs(), folded.fold_document(&document)?),
        None => (pairs, document),
    };
    let render_args = &args.render_args;
    let flavor = args.command.map(ReplaceTool::flavor).or(render_args.is_specified().then(|| render_args.get_flavor()));
    let top = if args.json || args.write || args.candidate.is_some() { MAX_OFFERED_RULES } else { 1 };
    let request = Request { pairs: &pairs, document: &document, flavor, top };
    let (rules, budget) =
        args.time_limit.run_search(|budget| (learn_with_patterns(&request, &patterns, budget), budget.clone()));
    let rules = rules.map_err(unfold_error)?;
    if args.json {
        return print::print_candidates(&rules, render_args, &pairs, &mut sources, &budget);
    }
    let rule = select_rule(&rules, args.candidate.map_or(1, usize::from))?;
    if args.rule || args.command.is_some() {
        return print::print_rule(rule, render_args, args.command, &pairs, &mut sources, &budget);
    }
    let reporter = Reporter { render_args, pairs: &pairs, sample: &document, folded_pairs: folded_pairs.as_ref() };
    if args.write && args.candidate.is_none() {
        // After a timeout, the alternatives to the best rule are unknown.
        if budget.check() == Err(StopReason::Timeout) {
            let message = "nothing was written: the search exceeded --timeout-ms; raise it, or pass --candidate 1";
            return Err(CliError::NoAnswer(message.to_owned()));
        }
        reporter.check_ambiguity(&rules)?;
    }
    let editor = FileEditor {
        rewriter: rule.rewriter(),
        folded_pairs: folded_pairs.as_ref(),
        finder: SimilarValueFinder::new(rule, &pairs, &patterns),
        budget: &budget,
    };
    let (counts, result) = edit_files(args, &editor, &mut sources);
    if result.is_ok() || (counts.match_count > 0 && args.write) {
        reporter.print_summary(rule, &counts, args.write);
    }
    result.and(if counts.match_count == 0 { Err(CliError::NoMatch) } else { Ok(()) })
}

/// Returns the rule with the 1-based `number`.
fn select_rule(rules: &[Rule], number: usize) -> Result<&Rule, CliError> {
    rules.get(number - 1).ok_or_else(|| {
        CliError::bad_input(format_args!("--candidate is {number}, but the last candidate is {}", rules.len()))
    })
}

/// Prints the edited text or its diff, or edits the files in place. The counts cover the files that did not fail.
fn edit_files(
    args: &ReplaceArgs,
    editor: &FileEditor<'_>,
    sources: &mut SourceFiles<'_>,
) -> (EditCounts, Result<(), CliError>) {
    let is_diff = args.diff || sources.has_multiple_files();
    let (mut out, mut counts) = (BufWriter::new(io::stdout()), EditCounts::default());
    let result = sources.for_each_file(editor.budget, |source: SourceFile<'_>| {
        counts.merge(if args.write {
            editor.edit_in_place(source)?
        } else if is_diff {
            editor.write_diff(source, &mut out)?
        } else {
            editor.write_text(source, &mut out)?
        });
        out.flush().map_err(convert_write_error)
    });
    (counts, result)
}
