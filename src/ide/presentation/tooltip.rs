//! Formats a regex preview as a hover. User text appears only in code blocks, where markup is not interpreted.

use std::ops::Range;

use super::display::{format_count, format_matches, format_matching_lines, format_number, format_quantity};
use crate::budget::{Budget, StopReason};
use crate::ide::document::edit::{Extent, get_selected_lines};
use crate::ide::inference::marks::MatchUnit;
use crate::jobs::explain::{Explainer, LineResult, format_failed_line, format_part_rows};
use crate::jobs::preview::{NearMiss, Preview, format_prefix, format_suffix};
use crate::jobs::table::{ColumnAligner, Extractor, Row};
use crate::regex::backtracking::BacktrackingRisk;
use crate::text::document::Document;

const MAX_REGEX_CHARS: usize = 2000;
const MAX_REGEX_LINES: usize = 12;
const MAX_LINE_CHARS: usize = 160;
/// The context shown before and after a position in a line. With its line number, such a row fits VS Code's hover.
const CONTEXT_CHARS_BEFORE: usize = 54;
const CONTEXT_CHARS_AFTER: usize = 22;
/// The limits of the table of group values. Longer lines are skipped.
const MAX_GROUPS: usize = 8;
const MAX_VALUES_PER_GROUP: usize = 3;
const MAX_EXTRACTED_LINE_BYTES: usize = 4096;
/// The limits of the explanation.
const MAX_PART_ROWS: usize = 8;
const MAX_GENERATED_STRINGS: usize = 2;

/// A sequence of paragraphs with generated text, and code blocks with user text.
#[derive(Debug, Default)]
pub(crate) struct Tooltip {
    blocks: Vec<TooltipBlock>,
}

#[derive(Debug)]
enum TooltipBlock {
    Paragraph(String),
    Code { language: &'static str, text: String },
}

impl Tooltip {
    /// Shows `regex`, the effect of its `flags`, and a warning if it has a backtracking `risk`.
    pub(crate) fn from_regex(regex: &str, flags: &str, risk: Option<BacktrackingRisk>) -> Self {
        let mut blocks = vec![TooltipBlock::Code { language: "regex", text: format_regex(regex) }];
        blocks.extend(describe_flags(flags).map(TooltipBlock::Paragraph));
        blocks.extend(risk.map(|risk| TooltipBlock::Paragraph(format!("Warning: it can be very slow, as {risk}."))));
        Self { blocks }
    }

    /// Shows `regex` and the error `message`. The message goes in a code block, because it may quote the regex.
    pub(crate) fn from_error(regex: &str, message: &str) -> Self {
        let mut tooltip = Self::from_regex(regex, "", None);
        tooltip.blocks.push(TooltipBlock::Code { language: "text", text: format_prefix(message, MAX_REGEX_CHARS) });
        tooltip
    }

    /// Adds the counts, matches and near misses of `preview`. The count names `document_name`.
    pub(crate) fn with_preview(
        mut self,
        preview: &Preview,
        is_inverted: bool,
        document: &Document,
        document_name: Option<&str>,
    ) -> Self {
        self.blocks.push(TooltipBlock::Paragraph(format_counts(preview, is_inverted, document, document_name)));
        let by_line = preview.matches.chunk_by(|left, right| left.line == right.line);
        self.push_numbered_lines(by_line.map(|spans| {
            let text = document.line(spans[0].line);
            (spans[0].line, format_match(text, spans[0].bytes.clone()))
        }));
        let misses = &preview.summary.misses;
        if !misses.is_empty() {
            self.blocks.push(TooltipBlock::Paragraph("Nearest misses, which stop matching at ▸".to_owned()));
            self.push_numbered_lines(
                misses.iter().map(|miss| (miss.line, format_near_miss(&miss.text, miss.stops_at))),
            );
        }
        self
    }

    /// Adds the number of `matches`, which may span several lines, and the start of the first `limit`.
    pub(crate) fn with_records(
        mut self,
        matches: &[Extent],
        limit: usize,
        document: &Document,
        document_name: Option<&str>,
    ) -> Self {
        let count = format_count(matches.len(), MatchUnit::Record, document.line_count());
        self.blocks.push(TooltipBlock::Paragraph(count + &format_location(document_name)));
        self.push_numbered_lines(matches.iter().take(limit).map(|extent| {
            let (line, line_count) = (extent.start.line, get_selected_lines(extent).count());
            let text = format_prefix(document.line(line), CONTEXT_CHARS_BEFORE);
            (line, format!("{text}  ({})", format_quantity(line_count, MatchUnit::Line)))
        }));
        self
    }

    /// Adds the value of each group for the first matches in `lines`, unless the only value is the whole match.
    pub(crate) fn with_values(
        mut self,
        extractor: &Extractor,
        document: &Document,
        lines: impl Iterator<Item = usize>,
    ) -> Self {
        let mut rows: Vec<Vec<String>> = ["line"]
            .into_iter()
            .chain(extractor.columns().iter().map(String::as_str))
            .map(|name| vec![name.to_owned()])
            .collect();
        let (mut seen, mut has_groups) = (Vec::new(), false);
        for line in lines {
            let text = document.line(line);
            if seen.contains(&line) || text.len() > MAX_EXTRACTED_LINE_BYTES {
                continue;
            }
            seen.push(line);
            extractor.each_row(text, &mut Row::default(), |row| {
                has_groups |= row.cell_spans != [Some(row.span.clone())];
                if rows[0].len() <= MAX_VALUES_PER_GROUP {
                    let cells =
                        row.cells(text).map(|cell| format_prefix(cell.unwrap_or_default(), CONTEXT_CHARS_AFTER + 1));
                    rows.iter_mut()
                        .zip([(line + 1).to_string()].into_iter().chain(cells))
                        .for_each(|(row, cell)| row.push(cell));
                }
            });
        }
        if has_groups {
            let mut lines = ColumnAligner::default()
                .format_rows(rows.iter().take(1 + MAX_GROUPS).map(|row| row.iter().map(String::as_str)));
            lines.extend((rows.len() > 1 + MAX_GROUPS).then(|| "…".to_owned()));
            self.blocks.extend([
                TooltipBlock::Paragraph("Values".to_owned()),
                TooltipBlock::Code { language: "text", text: lines.join("\n") },
            ]);
        }
        self
    }

    /// Adds the part at which each near miss of `preview` fails. Call it directly after [`Self::with_preview`].
    pub(crate) fn with_failures(mut self, explainer: &Explainer<'_>, preview: &Preview) -> Self {
        let format_failure = |miss: &NearMiss| match explainer.test_line(&miss.text) {
            Ok(LineResult::Failure(failure)) => Some((
                miss.line,
                format_prefix(&format!("fails at {}", failure.format_part(explainer.regex())), MAX_LINE_CHARS),
            )),
            _ => None,
        };
        let rows: Vec<_> = preview.summary.misses.iter().filter_map(format_failure).collect();
        self.push_numbered_lines(rows.into_iter());
        self
    }

    /// Adds the parts of the regex, and generated matches and near misses.
    pub(crate) fn with_explanation(mut self, explainer: &Explainer<'_>, budget: &Budget) -> Self {
        let matches = explainer.generate_matches(MAX_GENERATED_STRINGS, budget);
        let misses = explainer.generate_near_misses(&matches, MAX_GENERATED_STRINGS, budget);
        let matches = matches.iter().map(|text| format_failed_line(text, None)).collect::<Vec<_>>();
        let misses = misses.iter().map(|(text, failure)| format_failed_line(text, failure.offset)).collect();
        let generated = [("accepts", matches), ("rejects", misses)].into_iter().filter(|(_, texts)| !texts.is_empty());
        let mut rows = format_part_rows(&explainer.list_parts(), explainer.regex(), MAX_PART_ROWS);
        rows.extend(generated.map(|(label, texts)| format!("{label} {}", texts.join(", "))));
        let text = rows.iter().map(|row| format_prefix(row, MAX_LINE_CHARS)).collect::<Vec<_>>().join("\n");
        self.blocks
            .extend([TooltipBlock::Paragraph("Parts".to_owned()), TooltipBlock::Code { language: "text", text }]);
        self
    }

    fn push_numbered_lines(&mut self, rows: impl Iterator<Item = (usize, String)> + Clone) {
        let Some(width) = rows.clone().map(|(line, _)| (line + 1).to_string().len()).max() else { return };
        let rows: Vec<_> = rows.map(|(line, text)| format!("{:width$}: {text}", line + 1)).collect();
        self.blocks.push(TooltipBlock::Code { language: "text", text: rows.join("\n") });
    }

    pub fn to_markdown(&self) -> String {
        self.join_blocks(|language, text| {
            let fence = "`".repeat(measure_longest_backtick_run(text).max(2) + 1);
            format!("{fence}{language}\n{text}\n{fence}")
        })
    }

    pub fn to_plain_text(&self) -> String {
        self.join_blocks(|_, text| text.to_owned())
    }

    fn join_blocks(&self, format_code: impl Fn(&str, &str) -> String) -> String {
        let block = |block: &TooltipBlock| match block {
            TooltipBlock::Paragraph(paragraph) => paragraph.clone(),
            TooltipBlock::Code { language, text } => format_code(language, text),
        };
        self.blocks.iter().map(block).collect::<Vec<_>>().join("\n\n")
    }
}

/// Truncates `regex` for display. A multiline regex keeps its lines, without their common indentation.
fn format_regex(regex: &str) -> String {
    if !regex.contains('\n') {
        return format_prefix(regex, MAX_REGEX_CHARS);
    }
    let lines: Vec<_> = regex.lines().filter(|line| !line.trim().is_empty()).collect();
    let indentation =
        lines.iter().map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0);
    let shown = lines.iter().take(MAX_REGEX_LINES).map(|line| format_prefix(&line[indentation..], MAX_LINE_CHARS));
    shown.chain((lines.len() > MAX_REGEX_LINES).then(|| "…".to_owned())).collect::<Vec<_>>().join("\n")
}

/// Describes how `flags` restrict the match or ignore case. Returns `None` for a plain search.
fn describe_flags(flags: &str) -> Option<String> {
    let scope = match (flags.contains('^'), flags.contains('$')) {
        (true, true) => Some("on whole lines"),
        (true, false) => Some("at the start of each line"),
        _ => flags.contains('w').then_some("on whole words"),
    };
    let modes: Vec<_> = scope.into_iter().chain(flags.contains('i').then_some("ignoring case")).collect();
    (!modes.is_empty()).then(|| format!("Matched {}, as the code does.", modes.join(", ")))
}

fn format_counts(preview: &Preview, is_inverted: bool, document: &Document, document_name: Option<&str>) -> String {
    let summary = &preview.summary;
    let mut paragraph = match is_inverted {
        true => {
            format!("{} of {} lines do not match", format_number(summary.matching_lines), format_number(summary.lines))
        }
        false => format_matching_lines(summary.matching_lines, summary.lines),
    };
    paragraph += &format_location(document_name);
    if preview.match_count != summary.matching_lines {
        paragraph += &format!(" ({})", format_matches(preview.match_count));
    }
    if summary.undecided_lines > 0 {
        paragraph += &format!("; {} more took too long to decide", format_number(summary.undecided_lines));
    }
    if summary.stop != StopReason::Finished {
        paragraph += &format!("; stopped early, of {} lines in all", format_number(document.line_count()));
    }
    paragraph
}

fn format_location(document_name: Option<&str>) -> String {
    document_name.map_or_default(|name| format!(" in `{}`", format_prefix(name, MAX_LINE_CHARS).replace('`', "'")))
}

fn format_match(line: &str, span: Range<usize>) -> String {
    if span.len() == line.len() {
        return format_prefix(line, MAX_LINE_CHARS);
    }
    let before =
        format_suffix(&line[..span.start], CONTEXT_CHARS_BEFORE.saturating_sub(span.len()).max(CONTEXT_CHARS_AFTER));
    format!(
        "{before}«{}»{}",
        format_prefix(&line[span.clone()], MAX_LINE_CHARS),
        format_prefix(&line[span.end..], CONTEXT_CHARS_AFTER)
    )
}

fn format_near_miss(line: &str, stops_at: usize) -> String {
    let (before, after) = line.split_at(stops_at);
    let before =
        format_suffix(before, CONTEXT_CHARS_BEFORE + CONTEXT_CHARS_AFTER - after.len().min(CONTEXT_CHARS_AFTER));
    format!(
        "{before}▸{}",
        format_prefix(
            after,
            (CONTEXT_CHARS_BEFORE + CONTEXT_CHARS_AFTER)
                .saturating_sub(before.chars().count())
                .max(CONTEXT_CHARS_AFTER)
        )
    )
}

fn measure_longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
