//! `rexample repair`: edits an existing regex so that it satisfies examples and counter-examples.

use std::path::PathBuf;

use serde::Serialize;

use super::error::CliError;
use super::example_args::ExampleArgs;
use super::input::{EncodingArgs, check_stdin_once};
use super::output;
use super::render_args::RenderArgs;
use super::search::TimeoutArgs;
use crate::jobs::repair::{
    Repair, RepairError, RepairRequest, compare_lines, find_backtracking_risk, find_safe_rewrite, repair_regex,
};
use crate::text::document::Document;

const EXAMPLES: &str = "\
Examples:
  rexample repair --regex '^(cat|dog)s?$' -e birds
  rexample repair --regex '\\d+.\\d+' -e 1.5 -x 1,5
  rexample repair --regex 'took \\d+ms' --context all.log --line 17";

const DEFAULT_JSON_TOP: usize = 3;
/// The maximum number of gained lines, and of lost lines, that are printed.
const MAX_PRINTED_LINES: usize = 5;

#[derive(Debug, clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("line", |line| line.requires("context")),
    mut_arg("field", |field| field.hide(true).conflicts_with("regex")),
    mut_arg("fragments", |fragments| fragments.hide(true).conflicts_with("regex"))
)]
pub(super) struct RepairArgs {
    /// The regex to repair. A string matches if the regex matches anywhere in it
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    regex: String,
    /// Files of strings that must match, one per line; `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A document, used to rank the repairs and to show the lines gained and lost
    #[arg(long, value_name = "FILE")]
    context: Option<PathBuf>,
    #[command(flatten)]
    example_args: ExampleArgs,
    #[command(flatten)]
    encoding_args: EncodingArgs,
    #[command(flatten)]
    timeout_args: TimeoutArgs,

    #[command(flatten, next_help_heading = "Output")]
    render_args: RenderArgs,
    /// Print up to N repairs, best first [default: 1, or 3 with --json]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..), help_heading = "Output")]
    top: Option<u16>,
    /// Print the repairs, their edits and the lines gained and lost as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub(super) fn run(args: &RepairArgs) -> Result<(), CliError> {
    let paths = args.files.iter().chain(args.example_args.get_reject_files()).chain(&args.context);
    check_stdin_once(paths.map(PathBuf::as_path))?;
    let loaded_examples = args.example_args.load_examples(&args.files, &args.encoding_args)?;
    let document = args.context.as_deref().map(|path| args.encoding_args.read_context(path)).transpose()?;
    let labels = loaded_examples.build_request(document.as_ref())?;
    let [blank_examples, blank_counter_examples] = args.example_args.list_blank_labels();
    let examples: Vec<&str> = labels.examples.iter().map(|example| example.text).chain(blank_examples).collect();
    let counter_examples: Vec<&str> =
        labels.counter_examples.iter().map(|example| example.text).chain(blank_counter_examples).collect();
    if examples.is_empty() && counter_examples.is_empty() {
        return Err(CliError::bad_input("no labels: give --example, --counter-example, --line, --reject or a FILE"));
    }
    let request = RepairRequest {
        regex: &args.regex,
        flavor: args.render_args.get_flavor(),
        flags: "",
        examples: &examples,
        counter_examples: &counter_examples,
        document: document.as_ref(),
        top: args.top.map_or(if args.json { DEFAULT_JSON_TOP } else { 1 }, usize::from),
    };
    let repairs = args.timeout_args.run_search(|budget| repair_regex(&request, budget))?;
    let candidates = repairs.iter().map(|repair| OutputCandidate::new(repair, &request, &args.render_args));
    let candidates = candidates.collect::<Result<Vec<_>, _>>()?;
    let notes = Vec::from_iter(describe_risk(&repairs[0].regex, &request));
    if args.json {
        return output::print_json(&JsonRepairReport { candidates, notes });
    }
    candidates.iter().try_for_each(|candidate| candidate.print_text(&request))?;
    notes.iter().for_each(output::print_warning);
    Ok(())
}

fn describe_risk(regex: &str, request: &RepairRequest<'_>) -> Option<String> {
    let risk = find_backtracking_risk(regex, request)?;
    let offer =
        find_safe_rewrite(regex, request).map(|rewrite| format!("; a safe rewrite, without capture groups: {rewrite}"));
    Some(format!("the regex can backtrack catastrophically: {risk}{}", offer.unwrap_or_default()))
}

impl From<RepairError> for CliError {
    fn from(error: RepairError) -> Self {
        match error {
            RepairError::InvalidRegex(_) | RepairError::ContradictoryLabels(_) => Self::bad_input(error),
            RepairError::UneditableConstruct(_) | RepairError::NotFound { .. } => Self::NoAnswer(error.to_string()),
        }
    }
}

#[derive(Serialize)]
struct JsonRepairReport<'a> {
    candidates: Vec<OutputCandidate<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

#[derive(Serialize)]
struct OutputCandidate<'a> {
    regex: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    literal: Option<String>,
    edits: Vec<OutputEdit<'a>>,
    #[serde(flatten)]
    lines: Option<OutputLines>,
}

/// An edit of the bytes from `start` to `end` of the original regex.
#[derive(Serialize)]
struct OutputEdit<'a> {
    start: usize,
    end: usize,
    text: &'a str,
}

/// The effect of a repair on the document, with line numbers from 1.
#[derive(Serialize)]
struct OutputLines {
    matches: usize,
    gained: Vec<usize>,
    lost: Vec<usize>,
}

impl<'a> OutputCandidate<'a> {
    fn new(repair: &'a Repair, request: &RepairRequest<'_>, render_args: &RenderArgs) -> Result<Self, RepairError> {
        let changes = request.document.map(|document| compare_lines(request, repair, document)).transpose()?;
        let to_numbers = |indexes: Vec<usize>| indexes.into_iter().map(|index| index + 1).collect();
        let edits = repair.edits.iter();
        Ok(Self {
            regex: &repair.regex,
            literal: render_args.format_literal(&repair.regex),
            edits: edits
                .map(|edit| OutputEdit { start: edit.range.start, end: edit.range.end, text: &edit.replacement })
                .collect(),
            lines: changes.map(|changes| OutputLines {
                matches: changes.match_count,
                gained: to_numbers(changes.gained),
                lost: to_numbers(changes.lost),
            }),
        })
    }

    /// Prints the regex to stdout, and its diff and its effect on the document to stderr.
    fn print_text(&self, request: &RepairRequest<'_>) -> Result<(), CliError> {
        output::print_escaped_on_terminal(self.literal.as_deref().unwrap_or(self.regex))?;
        if self.edits.is_empty() {
            output::print_note("  unchanged: the regex already satisfies the labels");
        } else {
            output::print_note(format_args!("  - {}", request.regex));
            output::print_note(format_args!("  + {}", self.regex));
        }
        if let Some((lines, document)) = self.lines.as_ref().zip(request.document) {
            lines.print_text(document);
        }
        Ok(())
    }
}

impl OutputLines {
    fn print_text(&self, document: &Document) {
        let Self { matches, gained, lost } = self;
        let line_count = document.line_count();
        output::print_note(format_args!(
            "  {matches} of {line_count} lines match: {} gained, {} lost",
            gained.len(),
            lost.len()
        ));
        for (change, numbers) in [("gained", gained), ("lost", lost)] {
            for number in numbers.iter().take(MAX_PRINTED_LINES) {
                output::print_note(format_args!("  {change} {number}: {}", document.line(number - 1)));
            }
        }
    }
}
