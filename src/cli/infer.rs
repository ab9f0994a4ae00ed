//! `rexample infer`: infers a regex from examples.

use std::path::PathBuf;

use serde::Serialize;

use super::error::CliError;
use super::example_args::ExampleArgs;
use super::input::{EncodingArgs, STDIN, check_stdin_once};
use super::line_range::LineRange;
use super::render_args::RenderArgs;
use super::search::SearchArgs;
use super::{infer_records, output};
use crate::infer::records::RecordRequest;
use crate::infer::{Candidate, Options, Outcome, Request};
use crate::jobs::preview::format_prefix;
use crate::regex::render::RenderStyle;
use crate::report::{OutcomeReport, ReportedCandidate};

const EXAMPLES: &str = "\
Examples:
  rexample infer -e v1.2.0 -e v10.4.12 -x v1.2
  rexample infer few.txt --context all.log --top 3
  rexample infer --context all.log --line 17 --line 40-42 --short
  rexample infer --context all.log --line 17 --field user=alice
  rexample infer --context all.log --record 12-19 --record 40-43
  rexample infer --fragments -e 192.0.2.7 --context all.log
  head -n 20 all.log | rexample infer --captures --flavor python
  grep -P \"$(rexample infer few.txt)\" all.log";

/// The options that apply only to examples within one line.
const RECORD_CONFLICTS: [&str; 13] = [
    "files",
    "example",
    "line",
    "field",
    "counter_example",
    "reject",
    "fragments",
    "captures",
    "short",
    "no_anchors",
    "pattern",
    "algorithm",
    "alpha",
];

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("line", |line| line.requires("context")))]
pub(super) struct InferArgs {
    /// Files of examples, one per line. Stdin is read for `-`, or if no examples are given
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The source document of the examples, used to infer what varies and to count matches
    #[arg(long, value_name = "FILE")]
    context: Option<PathBuf>,
    #[command(flatten)]
    example_args: ExampleArgs,
    /// Lines N to M of the document, from 1, are one example of a record of several lines
    #[arg(long, value_name = "N-M", requires = "context", conflicts_with_all = RECORD_CONFLICTS)]
    record: Vec<LineRange>,
    /// The record at these lines of the document must not match. Its first line suffices
    #[arg(long, value_name = "N[-M]", requires = "record")]
    reject_record: Vec<LineRange>,
    #[command(flatten)]
    encoding_args: EncodingArgs,

    #[command(flatten, next_help_heading = "Output")]
    render_args: RenderArgs,
    /// Capture each variable part in a named group
    #[arg(long, help_heading = "Output")]
    captures: bool,
    /// Print the simplest regex that matches the same lines of the document
    #[arg(long, requires = "context", conflicts_with_all = ["fragments", "captures", "field", "no_anchors"], help_heading = "Output")]
    short: bool,
    /// Omit ^ and $, to embed the regex in a larger one
    #[arg(long, help_heading = "Output")]
    no_anchors: bool,
    /// Print up to N candidates, best first [default: 1, or 3 with --json]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..), help_heading = "Output")]
    top: Option<u16>,
    /// Print the candidates, their match counts and the stop reason as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,

    #[command(flatten, next_help_heading = "Search")]
    search: SearchArgs,
}

pub(super) fn run(args: &InferArgs) -> Result<(), CliError> {
    let default_top = if args.json { Options::default().top } else { 1 };
    let options = args.search.build_options(args.top.map_or(default_top, usize::from))?;
    if let Some(path) = args.context.as_deref().filter(|_| !args.record.is_empty()) {
        let (document, flavor) = (&args.encoding_args.read_context(path)?, args.render_args.get_flavor());
        let [examples, counter_examples]: &[Vec<_>; 2] =
            &[&args.record, &args.reject_record].map(|ranges| ranges.iter().map(|range| range.to_indexes()).collect());
        let request = RecordRequest { document, examples, counter_examples, flavor, top: options.top };
        return infer_records::run(&request, &args.search, &args.render_args, args.json);
    }
    let examples = args.example_args.load_examples(&args.resolve_example_files()?, &args.encoding_args)?;
    let document = args.context.as_deref().map(|path| args.encoding_args.read_context(path)).transpose()?;
    let captures = args.captures || !args.example_args.get_field_values().is_empty();
    let style = RenderStyle { flavor: args.render_args.get_flavor(), captures, anchors: !args.no_anchors };
    let request = Request { style, options, ..examples.build_request(document.as_ref())? };
    let outcome = args.search.infer_regex(&request)?;
    let OutcomeReport { candidates, stop, notes } = OutcomeReport::new(&outcome);
    let candidates: Vec<_> = candidates.into_iter().map(|candidate| OutputCandidate::new(candidate, args)).collect();
    if args.json {
        return output::print_json(&JsonInferReport { candidates, stop, notes });
    }
    candidates.iter().try_for_each(|candidate| candidate.print_text(&request, candidates.len() > 1))?;
    print_question(&outcome, &request);
    Ok(())
}

/// If the confidence of the first candidate is low, says so, and asks about the most informative line or fragment.
fn print_question(outcome: &Outcome, request: &Request<'_>) {
    const MAX_SHOWN_CHARS: usize = 120;
    let confidence = outcome.candidates[0].confidence.filter(|&confidence| confidence < Candidate::LOW_CONFIDENCE);
    let (Some(confidence), Some(span), Some(document)) = (confidence, &outcome.question, request.document) else {
        return;
    };
    let text = format_prefix(&document.line(span.line)[span.bytes.clone()], MAX_SHOWN_CHARS);
    let subject = if request.fragments { "this text in line" } else { "line" };
    output::print_note(format_args!(
        "  low confidence ({confidence:.2}). Should {subject} {} match? Add it with -e, or reject it with -x:",
        span.line + 1
    ));
    output::print_note(format_args!("    {text}"));
}

impl InferArgs {
    fn resolve_example_files(&self) -> Result<Vec<PathBuf>, CliError> {
        let reads_stdin = self.files.is_empty() && !self.example_args.has_examples();
        let files = if reads_stdin { vec![PathBuf::from(STDIN)] } else { self.files.clone() };
        check_stdin_once(
            files.iter().chain(self.example_args.get_reject_files()).chain(&self.context).map(PathBuf::as_path),
        )?;
        Ok(files)
    }
}

#[derive(Serialize)]
struct JsonInferReport {
    candidates: Vec<OutputCandidate>,
    stop: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

/// A candidate, and its source literal if `--literal` is given.
#[derive(Serialize)]
struct OutputCandidate {
    #[serde(flatten)]
    candidate: ReportedCandidate,
    #[serde(skip_serializing_if = "Option::is_none")]
    literal: Option<String>,
}

impl OutputCandidate {
    fn new(mut candidate: ReportedCandidate, args: &InferArgs) -> Self {
        if let Some(short) = candidate.short.as_ref().filter(|_| args.short) {
            candidate.regex.clone_from(short);
        }
        Self { literal: args.render_args.format_literal(&candidate.regex), candidate }
    }

    /// Prints the regex to stdout, and its match count to stderr, prefixed with its label if `shows_label`.
    fn print_text(&self, request: &Request<'_>, shows_label: bool) -> Result<(), CliError> {
        let ReportedCandidate { regex, group, label, matches, .. } = &self.candidate;
        output::print_escaped_on_terminal(self.literal.as_ref().unwrap_or(regex))?;
        if let Some((matches, document)) = matches.zip(request.document) {
            let prefix = if shows_label { format!("{label}: ") } else { String::new() };
            let summary = match request.fragments {
                true => output::format_count(matches, "match", "matches"),
                false => format!("{matches} of {} lines match", document.line_count()),
            };
            output::print_note(format_args!("  {prefix}{summary}"));
        }
        if *group != 0 {
            output::print_note(format_args!("  the fragment is group {group}"));
        }
        Ok(())
    }
}
