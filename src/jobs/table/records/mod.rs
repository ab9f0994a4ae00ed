//! Tables with one row per record of several lines.
//!
//! An `example` record gives the regex for all records (`boundaries`). Each named field gets a `locator`, which finds it
//! inside one record by its left `context` and its `value` syntax. `stanzas` need no example: their keys are the columns.

mod boundaries;
mod context;
mod example;
mod locator;
mod signature;
mod stanzas;
mod value;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use self::example::{NamedValue, ValuePosition, infer_example_record, rank_value_positions};
use self::locator::FieldLocator;
pub(crate) use self::stanzas::StanzaColumns;
use crate::budget::Budget;
use crate::error::Error;
use crate::regex::matcher::record::RecordMatcher;
use crate::text::document::Document;
use crate::text::indentation::is_blank;

/// The value of each column in one record; `None` if the record lacks it.
pub(crate) type RecordCells<'a> = Vec<Option<Cow<'a, str>>>;

/// Finds records, and splits each into cells.
pub(crate) struct RecordTable {
    pub matcher: RecordMatcher,
    pub columns: RecordColumns,
}

pub(crate) enum RecordColumns {
    Fields(Vec<FieldColumn>),
    Keys(StanzaColumns),
}

/// A named field, with one locator for each of its example values.
pub(crate) struct FieldColumn {
    name: String,
    locators: Vec<FieldLocator>,
}

impl RecordTable {
    /// Learns the records of `document` that are like `examples`, which are normalized line ranges. The columns are
    /// `fields`, or without fields the keys of the records.
    pub fn learn(
        document: &Document,
        examples: &[Range<usize>],
        fields: &[(&str, ValuePosition)],
        budget: &Budget,
    ) -> Result<Self, Error> {
        let lines: Vec<&str> = document.lines().collect();
        let (matcher, ranges) = boundaries::select_record_matcher(document, &lines, examples, budget)?;
        Ok(Self { matcher, columns: RecordColumns::learn(&lines, &ranges, fields)? })
    }
}

impl RecordColumns {
    /// Learns a column for each of `fields`, or without fields for each key of the records at `ranges` of `lines`. Each
    /// field must be in a record.
    pub fn learn(lines: &[&str], ranges: &[Range<usize>], fields: &[(&str, ValuePosition)]) -> Result<Self, Error> {
        if fields.is_empty() {
            let columns = StanzaColumns::from_records(lines, ranges)
                .ok_or(Error::NoRegexFound("the records are not `Key: value` lines; name their values with --field"))?;
            return Ok(Self::Keys(columns));
        }
        let records: Vec<&[&str]> = ranges.iter().map(|range| &lines[range.clone()]).collect();
        let mut columns: Vec<FieldColumn> = Vec::new();
        for (name, position) in fields {
            let index = ranges.partition_point(|range| range.end <= position.line);
            let position = ValuePosition { line: position.line - ranges[index].start, bytes: position.bytes.clone() };
            let locator = FieldLocator::learn(records[index], &position, &records)
                .ok_or(Error::NoRegexFound("no context in the example record delimits the value of a field"))?;
            match columns.iter_mut().find(|column| column.name == *name) {
                Some(column) => column.locators.push(locator),
                None => columns.push(FieldColumn { name: (*name).to_owned(), locators: vec![locator] }),
            }
        }
        Ok(Self::Fields(columns))
    }

    pub fn list_names(&self) -> Vec<String> {
        match self {
            Self::Fields(columns) => columns.iter().map(|column| column.name.clone()).collect(),
            Self::Keys(columns) => columns.get_keys().to_vec(),
        }
    }

    /// Whether `line`, which is in no record, looks like a line that has a cell.
    pub fn is_missed_line(&self, line: &str) -> bool {
        match self {
            Self::Fields(columns) => {
                columns.iter().flat_map(|column| &column.locators).any(|locator| locator.has_key_in(line))
            }
            Self::Keys(_) => !is_blank(line),
        }
    }

    /// Replaces `cells` with those of `record`. Calls `on_unused_line` with the index of each line of a stanza that is
    /// in no cell.
    pub fn split_record<'a>(&self, record: &[&'a str], cells: &mut RecordCells<'a>, on_unused_line: impl FnMut(usize)) {
        cells.clear();
        match self {
            Self::Fields(columns) => cells.extend(columns.iter().map(|column| column.find_value(record))),
            Self::Keys(columns) => columns.split_stanza(record, cells, on_unused_line),
        }
    }
}

impl FieldColumn {
    fn find_value<'a>(&self, record: &[&'a str]) -> Option<Cow<'a, str>> {
        self.locators.iter().find_map(|locator| locator.find_value(record))
    }
}
