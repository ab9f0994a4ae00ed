//! Formats an explanation as rows of plain text, with control characters escaped.

use unicode_width::UnicodeWidthStr;

use super::{MatchFailure, RegexPart};
use crate::jobs::preview::{format_prefix, format_suffix};

/// The source text of a part is truncated to this length.
const MAX_SOURCE_CHARS: usize = 32;
/// The context shown before and after the offset at which a line fails.
const CONTEXT_CHARS_BEFORE: usize = 48;
const CONTEXT_CHARS_AFTER: usize = 20;

/// Returns a row for each of `parts` and their descendants. The deepest levels are omitted until there are at most
/// `max_rows` rows, and then the last rows.
pub(crate) fn format_part_rows(parts: &[RegexPart], regex: &str, max_rows: usize) -> Vec<String> {
    let mut rows = Vec::new();
    collect_rows(parts, 0, &mut rows);
    while let Some(depth @ 1..) = rows.iter().map(|&(depth, _)| depth).max().filter(|_| rows.len() > max_rows) {
        rows.retain(|row| row.0 < depth);
    }
    let omitted = rows.split_off(if rows.len() > max_rows { max_rows - 1 } else { rows.len() });
    let sources: Vec<String> =
        rows.iter().map(|(depth, part)| "  ".repeat(*depth) + &format_source(part, regex)).collect();
    let width = sources.iter().map(|source| source.width()).max().unwrap_or(0);
    let format_row = |(source, (depth, part)): (&String, &(usize, &RegexPart))| {
        format!("{source}{}{}", " ".repeat(width - source.width() + 2 + 2 * depth), part.description)
    };
    let ellipsis = (!omitted.is_empty()).then(|| format!("… {} more parts", omitted.len()));
    sources.iter().zip(&rows).map(format_row).chain(ellipsis).collect()
}

/// Returns `line` in quotes, with `▸` at the `offset` of its failure.
pub(crate) fn format_failed_line(line: &str, offset: Option<usize>) -> String {
    let Some((before, after)) = offset.map(|offset| line.split_at(offset)) else {
        return format!("\"{}\"", format_prefix(line, CONTEXT_CHARS_BEFORE + CONTEXT_CHARS_AFTER));
    };
    format!("\"{}▸{}\"", format_suffix(before, CONTEXT_CHARS_BEFORE), format_prefix(after, CONTEXT_CHARS_AFTER))
}

impl MatchFailure {
    /// Returns the source text and the description of the part.
    pub(crate) fn format_part(&self, regex: &str) -> String {
        let description = &self.part.description;
        if self.part.range.is_empty() {
            description.clone()
        } else {
            format!("`{}`: {description}", format_source(&self.part, regex))
        }
    }
}

fn collect_rows<'a>(parts: &'a [RegexPart], depth: usize, rows: &mut Vec<(usize, &'a RegexPart)>) {
    for part in parts {
        rows.push((depth, part));
        collect_rows(&part.children, depth + 1, rows);
    }
}

fn format_source(part: &RegexPart, regex: &str) -> String {
    format_prefix(&regex[part.range.clone()], MAX_SOURCE_CHARS)
}
