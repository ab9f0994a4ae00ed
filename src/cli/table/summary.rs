//! Reports on stderr how a table was read, and counts its rows and the lines that gave none.

use crate::cli::output::{self, format_count};
use crate::cli::render_args::RenderArgs;
use crate::infer::layout::LineRole;
use crate::jobs::preview::format_prefix;
use crate::jobs::table::rows::{RowSource, ScanCounts};
use crate::regex::expr::CharSet;
use crate::regex::render::{RenderStyle, render};

/// The number of missed lines that are shown.
const MAX_SHOWN_LINES: usize = 3;
/// A shown line is cut to this length.
const MAX_SHOWN_CHARS: usize = 200;

#[derive(Default)]
pub(super) struct TableStats {
    pub line_count: usize,
    pub row_count: usize,
    pub counts: ScanCounts,
    title_line_count: usize,
    total_line_count: usize,
    /// Lines that were expected to give a row: they are similar to the examples, or are part of a table.
    missed_line_count: usize,
    /// The first missed lines, each with its location.
    missed_lines: Vec<String>,
}

impl TableStats {
    /// Counts `line`, which gave no row. `format_location` is only called if the line is shown.
    pub fn count_skipped_line(&mut self, line: &str, role: LineRole, format_location: impl FnOnce() -> String) {
        self.title_line_count += usize::from(role == LineRole::Title);
        self.total_line_count += usize::from(role == LineRole::Total);
        self.missed_line_count += usize::from(role == LineRole::Other);
        if role == LineRole::Other && self.missed_lines.len() < MAX_SHOWN_LINES {
            self.missed_lines.push(format!("{}: {}", format_location(), format_prefix(line, MAX_SHOWN_CHARS)));
        }
    }

    /// Adds the counts of `other`, a later block.
    pub fn merge(&mut self, other: Self) {
        self.counts.merge(other.counts);
        self.row_count += other.row_count;
        self.title_line_count += other.title_line_count;
        self.total_line_count += other.total_line_count;
        self.missed_line_count += other.missed_line_count;
        self.missed_lines.extend(other.missed_lines);
        self.missed_lines.truncate(MAX_SHOWN_LINES);
    }

    pub fn print_summary(&self) {
        let skipped_counts = [
            (self.title_line_count, "title line", "title lines"),
            (self.total_line_count, "total line", "total lines"),
        ];
        let skipped_counts = skipped_counts.into_iter().filter(|&(count, ..)| count > 0);
        let skipped: Vec<_> =
            skipped_counts.map(|(count, singular, plural)| format_count(count, singular, plural)).collect();
        output::print_note(format_args!(
            "  {} from {} of {}{}{}",
            format_count(self.row_count, "row", "rows"),
            self.counts.matching_line_count,
            format_count(self.line_count, "line", "lines"),
            if skipped.is_empty() { "" } else { "; skipped " },
            skipped.join(" and "),
        ));
        if self.counts.partial_row_count > 0 {
            let rows = format_count(self.counts.partial_row_count, "row lacks", "rows lack");
            output::print_warning(format_args!("{rows} values, because the keys exceed the limit on columns"));
        }
    }

    /// Warns of the missed lines. With `is_inferred`, they are similar to the examples; otherwise they fit no layout.
    pub fn print_missed_lines(&self, is_inferred: bool) {
        if self.missed_line_count == 0 {
            return;
        }
        let (lines, advice) = match is_inferred {
            true => {
                (format_count(self.missed_line_count, "similar line", "similar lines"), "add one as an example, or ")
            }
            false => (format_count(self.missed_line_count, "line outside the layout", "lines outside the layout"), ""),
        };
        output::print_warning(format_args!("no row from {lines}; {advice}see --unmatched"));
        self.missed_lines.iter().for_each(|line| output::print_note(format_args!("    {line}")));
    }
}

/// Prints how `source` reads the files, unless that is by a regex that was given or already printed.
pub(super) fn print_description(source: &RowSource, render_args: &RenderArgs) {
    match source {
        RowSource::Matches(_) => {}
        RowSource::Records(rows) if rows.has_named_fields() => {
            output::print_note("  read as records of several lines; each field is found by its own context");
        }
        RowSource::Records(_) => output::print_note("  read as stanzas of keys and values, not by a regex"),
        RowSource::Layout(rows) => {
            let regex = rows.build_regex();
            let suffix = if regex.is_some() { "; as a regex:" } else { ", not by a regex" };
            output::print_note(format_args!("  read as {}{suffix}", rows.list_descriptions().join(" and ")));
            if let Some(regex) = regex {
                let style = RenderStyle { captures: true, ..render_args.get_flavor().into() };
                let regex = render(&regex, style, &CharSet::at_hand([])).text;
                output::print_note(format_args!("  {}", render_args.format_literal(&regex).unwrap_or(regex)));
            }
        }
    }
}
