//! Runs a source of rows over the files, and prints the rows, the value counts or the unmatched lines.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::{self, IsTerminal};

use rustc_hash::FxHashMap;

use super::TableInputs;
use super::columns::OutputColumn;
use super::summary::TableStats;
use super::writer::{RowFormatter, TableFormat, TableWriter};
use crate::cli::error::CliError;
use crate::infer::layout::LineRole;
use crate::io::files::FileBlock;
use crate::jobs::table::rows::{RowSink, RowSource};

/// The amount of output aligned at once. It is buffered because a wider cell cannot realign rows already printed.
const ALIGNMENT_BUFFER_BYTES: usize = 1 << 20;
/// Ends each value in a key of [`ValueCounts`]. UTF-8 never contains it.
const VALUE_TERMINATOR: u8 = 0xff;

/// The frequency of each list of values.
type ValueCounts = FxHashMap<Vec<u8>, usize>;

pub(super) struct TableOutputOptions {
    pub mode: OutputMode,
    /// The columns that are printed or counted.
    pub columns: Vec<OutputColumn>,
    pub format: TableFormat,
    pub is_numbered: bool,
    pub guards_formulas: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OutputMode {
    Rows,
    /// The frequency of each combination of values.
    Counts,
    Unmatched,
}

/// Collects the output for one block.
struct BlockOutput<'a> {
    stats: TableStats,
    block: FileBlock<'a>,
    options: &'a TableOutputOptions,
    formatter: &'a RowFormatter,
    file_name: String,
    has_multiple_files: bool,
    rows: String,
    unmatched_lines: Vec<u8>,
    value_counts: ValueCounts,
    /// The buffer for a key of `value_counts`.
    key: Vec<u8>,
}

impl RowSink for BlockOutput<'_> {
    fn needs_unmatched_lines(&self) -> bool {
        self.options.mode == OutputMode::Unmatched
    }

    fn add_row<'v>(&mut self, line_number: usize, get_value: impl Fn(usize) -> Option<Cow<'v, str>>) {
        self.stats.row_count += 1;
        let values = self.options.columns.iter().map(|column| get_value(column.index));
        match self.options.mode {
            OutputMode::Rows => self.formatter.write_row(&self.file_name, line_number, values, &mut self.rows),
            OutputMode::Counts => {
                self.key.clear();
                for value in values {
                    self.key.extend_from_slice(value.unwrap_or_default().as_bytes());
                    self.key.push(VALUE_TERMINATOR);
                }
                match self.value_counts.get_mut(&self.key) {
                    Some(count) => *count += 1,
                    None => _ = self.value_counts.insert(self.key.clone(), 1),
                }
            }
            OutputMode::Unmatched => {}
        }
    }

    fn add_skipped_line(&mut self, line_number: usize, line: &str, role: LineRole) {
        self.stats.count_skipped_line(line, role, || {
            if self.has_multiple_files { format!("{}:{line_number}", self.block.file) } else { line_number.to_string() }
        });
        if self.needs_unmatched_lines() {
            let bytes = self.block.restore_bytes(line);
            self.formatter.write_line(&self.file_name, line_number, line, bytes, &mut self.unmatched_lines);
        }
    }
}

pub(super) fn print_rows(
    files: &mut TableInputs<'_>,
    source: &RowSource,
    options: &TableOutputOptions,
) -> Result<TableStats, CliError> {
    let has_multiple_files = files.has_multiple_files();
    let formatter = RowFormatter::new(options, has_multiple_files);
    let scan_block = |block: FileBlock<'_>| {
        let mut out = BlockOutput {
            stats: TableStats::default(),
            block,
            options,
            formatter: &formatter,
            file_name: formatter.format_file_name(block.file),
            has_multiple_files,
            rows: String::new(),
            unmatched_lines: Vec::new(),
            value_counts: ValueCounts::default(),
            key: Vec::new(),
        };
        out.stats.counts = source.scan_block(block.lines, &mut out)?;
        let bytes = if out.rows.is_empty() { out.unmatched_lines } else { out.rows.into_bytes() };
        Ok::<_, CliError>((out.stats, out.value_counts, bytes))
    };
    let (mut writer, mut total_stats) = (TableWriter::new(&formatter), TableStats::default());
    let mut total_counts = ValueCounts::default();
    let shows_progress = options.mode == OutputMode::Counts || !io::stdout().is_terminal();
    let (mut pending, is_buffered) = (Vec::new(), options.format == TableFormat::Aligned && !files.may_block());
    let size_read = files.run_final_pass(shows_progress, source.is_sequential(), scan_block, |result| {
        let (stats, counts, out) = result?;
        total_stats.merge(stats);
        counts.into_iter().for_each(|(key, count)| *total_counts.entry(key).or_default() += count);
        if !is_buffered {
            return if out.is_empty() { Ok(()) } else { writer.print_rows(&out) };
        }
        pending.extend(out);
        if pending.len() < ALIGNMENT_BUFFER_BYTES { Ok(()) } else { writer.print_rows(&std::mem::take(&mut pending)) }
    });
    if !pending.is_empty() {
        writer.print_rows(&pending)?;
    }
    total_stats.line_count = size_read?.line_count;
    writer.print_rows(format_counts(&total_counts, &formatter).as_bytes())?;
    Ok(total_stats)
}

/// Formats one row per entry of `counts`, the most frequent first.
fn format_counts(counts: &ValueCounts, formatter: &RowFormatter) -> String {
    fn split_key(key: &[u8]) -> impl Iterator<Item = &[u8]> {
        key.split_inclusive(|&byte| byte == VALUE_TERMINATOR).map(|value| &value[..value.len() - 1])
    }
    let mut counts: Vec<_> = counts.iter().map(|(key, &count)| (Reverse(count), key)).collect();
    counts.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| split_key(a.1).cmp(split_key(b.1))));
    let mut out = String::new();
    for (Reverse(count), key) in counts {
        formatter.write_count(split_key(key).map(String::from_utf8_lossy), count, &mut out);
    }
    out
}
