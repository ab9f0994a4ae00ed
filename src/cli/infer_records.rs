//! `rexample infer --record`: infers a regex for records of several lines.

use serde::Serialize;

use super::error::CliError;
use super::output;
use super::render_args::RenderArgs;
use super::search::SearchArgs;
use crate::budget::StopReason;
use crate::infer::Generality;
use crate::infer::records::{RecordCandidate, RecordRequest, infer_records};

#[derive(Serialize)]
struct JsonRecordReport<'a> {
    candidates: Vec<OutputCandidate<'a>>,
    stop: &'static str,
}

#[derive(Serialize)]
struct OutputCandidate<'a> {
    regex: &'a str,
    /// Always 0: the record is the whole match.
    group: usize,
    label: &'static str,
    /// The number of records.
    matches: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    literal: Option<String>,
}

/// Prints the candidates for `request`, as JSON if `is_json`.
pub(super) fn run(
    request: &RecordRequest<'_>,
    search: &SearchArgs,
    render_args: &RenderArgs,
    is_json: bool,
) -> Result<(), CliError> {
    let (result, stop) = search.run_search(|budget| (infer_records(request, budget), budget.check().err()));
    let candidates = result?;
    let first_count = candidates[0].records.len();
    let candidates: Vec<_> =
        candidates.iter().map(|candidate| OutputCandidate::new(candidate, first_count, render_args)).collect();
    if is_json {
        return output::print_json(&JsonRecordReport { candidates, stop: stop.unwrap_or(StopReason::Finished).name() });
    }
    candidates.iter().try_for_each(|candidate| candidate.print_text(candidates.len() > 1))
}

impl<'a> OutputCandidate<'a> {
    fn new(candidate: &'a RecordCandidate, first_count: usize, render_args: &RenderArgs) -> Self {
        let matches = candidate.records.len();
        let label = Generality::from_ordering(matches.cmp(&first_count)).name();
        Self { regex: &candidate.text, group: 0, label, matches, literal: render_args.format_literal(&candidate.text) }
    }

    /// Prints the regex to stdout, and its record count to stderr, prefixed with its label if `shows_label`.
    fn print_text(&self, shows_label: bool) -> Result<(), CliError> {
        output::print_escaped_on_terminal(self.literal.as_deref().unwrap_or(self.regex))?;
        let prefix = if shows_label { format!("{}: ", self.label) } else { String::new() };
        output::print_note(format_args!("  {prefix}{}", output::format_count(self.matches, "record", "records")));
        Ok(())
    }
}
