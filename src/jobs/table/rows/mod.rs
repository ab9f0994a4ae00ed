//! Turns blocks of lines into rows: by a regex, by the layout of the files, or by their records.

mod layout;
mod matches;
mod records;

use std::borrow::Cow;

pub(crate) use self::layout::LayoutRows;
pub(crate) use self::matches::MatchRows;
pub(crate) use self::records::RecordRows;
use crate::error::Error;
use crate::infer::layout::LineRole;
use crate::jobs::table::records::RecordTable;
use crate::text::blocks::{BlockSource, LineBlock};

/// Bounds the memory for files whose keys are data.
const MAX_NEW_KEY_COUNT: usize = 100_000;

pub(crate) enum RowSource {
    Matches(Box<MatchRows>),
    Layout(LayoutRows),
    Records(Box<RecordRows>),
}

/// Receives the rows of a block, and its lines that give none. Line numbers start at 1 in each file.
pub(crate) trait RowSink {
    /// Whether every line that gives no row must be added.
    fn needs_unmatched_lines(&self) -> bool;

    /// Adds the row at `line_number`. `get_value` takes an index in [`RowSource::get_column_names`].
    fn add_row<'v>(&mut self, line_number: usize, get_value: impl Fn(usize) -> Option<Cow<'v, str>>);

    /// Adds a `line` that gives no row for the reason `role`.
    fn add_skipped_line(&mut self, line_number: usize, line: &str, role: LineRole);
}

#[derive(Default)]
pub(crate) struct ScanCounts {
    pub matching_line_count: usize,
    /// Rows with a key that is not a column.
    pub partial_row_count: usize,
    /// Lines on which the regex exceeds the limit of backtracking.
    pub undecided_line_count: usize,
}

impl ScanCounts {
    pub fn merge(&mut self, other: Self) {
        self.matching_line_count += other.matching_line_count;
        self.partial_row_count += other.partial_row_count;
        self.undecided_line_count += other.undecided_line_count;
    }
}

impl RowSource {
    /// Returns the rows of the layouts of `files`, or `None` if most have none. If the first has stanzas, they are the rows.
    pub fn detect<S: BlockSource>(files: &mut S) -> Result<Option<Self>, S::Error> {
        let Some(table) = layout::detect_layouts(files) else { return Ok(None) };
        Ok(Some(match table.get_layout(0).as_stanzas().map(RecordTable::from_stanzas) {
            Some(stanzas) => Self::Records(Box::new(RecordRows::new(stanzas, files)?)),
            None => Self::Layout(LayoutRows::new(table, files)?),
        }))
    }

    pub fn get_column_names(&self) -> &[String] {
        match self {
            Self::Matches(rows) => rows.extractor.columns(),
            Self::Layout(rows) => &rows.column_names,
            Self::Records(rows) => &rows.column_names,
        }
    }

    /// Whether the rows come from examples, so that a further example can add rows.
    pub fn is_inferred(&self) -> bool {
        match self {
            Self::Matches(rows) => rows.similar_line_matcher.is_some(),
            Self::Layout(_) => false,
            Self::Records(rows) => rows.has_named_fields(),
        }
    }

    /// Whether a block depends on the previous one, so that blocks cannot be scanned in parallel.
    pub fn is_sequential(&self) -> bool {
        match self {
            Self::Matches(_) => false,
            Self::Layout(rows) => rows.is_sequential(),
            Self::Records(_) => true,
        }
    }

    /// Adds the rows of `block` to `sink`, and the lines that give none.
    pub fn scan_block(&self, block: LineBlock<'_>, sink: &mut impl RowSink) -> Result<ScanCounts, Error> {
        match self {
            Self::Matches(rows) => Ok(rows.scan_block(block, sink)),
            Self::Layout(rows) => Ok(rows.scan_block(block, sink)),
            Self::Records(rows) => rows.scan_block(block, sink),
        }
    }
}
