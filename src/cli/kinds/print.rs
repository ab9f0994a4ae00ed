//! Prints the clustering result as a list of kinds, as the rare lines, or as JSON.

use std::io::{self, IsTerminal};

use serde::Serialize;

use super::KindsArgs;
use crate::cli::error::CliError;
use crate::cli::output;
use crate::infer::layout::LogLevel;
use crate::io::input::InputName;
use crate::jobs::kinds::collector::{KindCollector, KindRecord};
use crate::jobs::kinds::{KindRegex, KindSummary, LineKind, render_bar};
use crate::jobs::preview::{EscapedText, format_prefix};

/// The width of the histogram bar of a kind that contains every line.
const BAR_WIDTH_CHARS: usize = 10;
const MAX_TEMPLATE_CHARS: usize = 200;

pub(super) struct KindPrinter<'a> {
    pub args: &'a KindsArgs,
    pub collector: &'a KindCollector,
    pub names: &'a [InputName<'a>],
}

#[derive(Serialize)]
struct JsonKindsReport<'a> {
    kinds: Vec<JsonKind<'a>>,
    /// The number of each file's first line in the concatenated input. Empty for a single file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<JsonFileOffset>,
}

#[derive(Serialize)]
struct JsonKind<'a> {
    template: &'a str,
    regex: Option<&'a str>,
    /// Set if `regex` is inexact.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    literal: Option<String>,
    /// The number of entries. An entry with a stack trace has several `lines`.
    count: usize,
    /// The highest level of the kind's lines.
    level: Option<LogLevel>,
    first_time: Option<&'a str>,
    last_time: Option<&'a str>,
    lines: &'a [usize],
}

#[derive(Serialize)]
struct JsonFileOffset {
    file: String,
    first_line: usize,
}

impl KindPrinter<'_> {
    pub fn print_kinds(&self, kinds: &[&LineKind]) -> Result<(), CliError> {
        let summaries = kinds.iter().map(|kind| &self.collector.get_record(kind).summary);
        let width = summaries.clone().map(|summary| summary.entry_count.to_string().len()).max().unwrap_or(0);
        let levels = pad_column(summaries.clone().map(|summary| summary.level.map(|level| level.name().to_owned())));
        let time_spans = pad_column(summaries.map(KindSummary::format_time_span));
        let mut lines = Vec::new();
        for ((kind, level), time_span) in kinds.iter().zip(levels).zip(time_spans) {
            let KindSummary { line_count, entry_count, .. } = self.collector.get_record(kind).summary;
            let bar = render_bar(line_count, self.collector.nonblank_line_count, BAR_WIDTH_CHARS);
            let template = format_prefix(kind.template(), MAX_TEMPLATE_CHARS);
            lines.push(format!("{entry_count:>width$} {bar:BAR_WIDTH_CHARS$} {level}{time_span}{template}"));
            let Some(regex) = &kind.regex else { continue };
            let text = self.args.render_args.format_literal(&regex.text).unwrap_or_else(|| regex.text.clone());
            let text = if io::stdout().is_terminal() { EscapedText(&text).to_string() } else { text };
            let error = regex.describe_error().map(|error| format!("({error})"));
            lines.extend(
                [text].into_iter().chain(error).map(|line| format!("{:1$}{line}", "", width + BAR_WIDTH_CHARS + 2)),
            );
        }
        // Stdout is line-buffered, so a call for each line would cost a system call.
        if lines.is_empty() { Ok(()) } else { output::print_line(lines.join("\n")) }
    }

    /// Prints the lines of `kinds` in input order.
    pub fn print_rare_lines(&self, kinds: &[&LineKind]) -> Result<(), CliError> {
        let mut lines: Vec<_> = kinds.iter().flat_map(|kind| &self.collector.get_record(kind).rare_lines).collect();
        lines.sort_by_key(|(location, _)| location);
        let is_numbered = self.args.line_number || io::stdout().is_terminal();
        lines.into_iter().try_for_each(|(location, bytes)| {
            let file =
                if self.args.files.len() > 1 { format!("{}:", self.names[location.file_index]) } else { String::new() };
            let number = if is_numbered { format!("{}:", location.line_number) } else { String::new() };
            output::print_original_line(&[file.as_bytes(), number.as_bytes(), bytes].concat())
        })
    }

    pub fn print_json(&self, kinds: &[&LineKind]) -> Result<(), CliError> {
        let kinds = kinds.iter().map(|kind| {
            let regex = kind.regex.as_ref().map(|regex| &*regex.text);
            let error = kind.regex.as_ref().and_then(KindRegex::describe_error);
            let literal = regex.and_then(|regex| self.args.render_args.format_literal(regex));
            let KindRecord { summary, line_numbers: lines, .. } = self.collector.get_record(kind);
            let (first_time, last_time) = (summary.first.time.as_deref(), summary.last.time.as_deref());
            JsonKind {
                template: kind.template(),
                regex,
                error,
                literal,
                count: summary.entry_count,
                level: summary.level,
                first_time,
                last_time,
                lines,
            }
        });
        let names = self.names.iter().skip(self.args.not_in.len()).filter(|_| self.args.files.len() > 1);
        let files = names.zip(&self.collector.file_line_counts).scan(1, |next_line_number, (name, line_count)| {
            Some(JsonFileOffset {
                file: name.to_string(),
                first_line: std::mem::replace(next_line_number, *next_line_number + line_count),
            })
        });
        output::print_json(&JsonKindsReport { kinds: kinds.collect(), files: files.collect() })
    }

    /// Prints to stderr how many of the `kind_count` kinds, and how many of all lines, `shown_kinds` covers.
    pub fn print_summary(&self, shown_kinds: &[&LineKind], kind_count: usize) {
        let (all_kinds, all_lines) = (
            output::format_count(kind_count, "kind", "kinds"),
            output::format_count(self.collector.nonblank_line_count, "line", "lines"),
        );
        let shown_line_count: usize =
            shown_kinds.iter().map(|kind| self.collector.get_record(kind).summary.line_count).sum();
        match self.args.rare.is_some() || self.args.level.is_some() || !self.args.not_in.is_empty() {
            true => output::print_note(format_args!(
                "{} of {all_kinds}, with {shown_line_count} of {all_lines}",
                shown_kinds.len()
            )),
            false => output::print_note(format_args!("{all_kinds} in {all_lines}")),
        }
    }
}

/// Pads `cells` to a common width and a gap. If all are `None`, the column has no width.
fn pad_column(cells: impl Iterator<Item = Option<String>>) -> Vec<String> {
    const GAP_CHARS: usize = 2;
    let cells: Vec<Option<String>> = cells.collect();
    let width = cells.iter().flatten().map(|cell| cell.chars().count() + GAP_CHARS).max().unwrap_or(0);
    cells.into_iter().map(|cell| format!("{:width$}", cell.unwrap_or_default())).collect()
}
