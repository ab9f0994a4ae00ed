//! Records of `Key: value` or `key = value` lines, whose keys are the columns.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::boundaries::{build_paragraph, build_section};
use super::{RecordCells, RecordColumns, RecordTable};
use crate::infer::layout::{KeyValueLine, StanzaSyntax};
use crate::regex::expr::Expr;
use crate::regex::expr::record::build_non_blank;
use crate::regex::matcher::record::RecordMatcher;
use crate::text::indentation::{is_blank, is_indented};
use crate::text::lines::split_lines;

/// The maximum number of columns. The lines of further keys are reported as unused.
const MAX_KEY_COUNT: usize = 2000;

pub(crate) struct StanzaColumns {
    syntax: KeyValueLine,
    keys: Vec<String>,
    key_indexes: FxHashMap<String, usize>,
}

impl RecordTable {
    /// Returns the table of stanzas with `syntax`. It has no columns until their keys are added.
    pub fn from_stanzas(syntax: &StanzaSyntax) -> Self {
        let regex = match &syntax.first_key {
            Some(key) => build_section("", Expr::literal(key)),
            None => build_paragraph("", build_non_blank()),
        };
        Self {
            matcher: RecordMatcher::new(&regex),
            columns: RecordColumns::Keys(StanzaColumns::new(syntax.line_syntax)),
        }
    }
}

impl StanzaColumns {
    fn new(syntax: KeyValueLine) -> Self {
        Self { syntax, keys: Vec::new(), key_indexes: FxHashMap::default() }
    }

    /// Returns the key and the value of `line`.
    fn split_pair<'a>(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        self.syntax.split_line(line).map(|(key, value)| (&line[key], &line[value]))
    }

    /// Returns the keys of `records`, which are ranges of `lines`, or `None` if most of their lines have none.
    pub(super) fn from_records(lines: &[&str], records: &[Range<usize>]) -> Option<Self> {
        let lines: Vec<&str> = records.iter().flat_map(|record| &lines[record.clone()]).copied().collect();
        let mut columns = Self::new(KeyValueLine::detect(&lines)?);
        let keys: Vec<&str> = lines.iter().filter_map(|line| Some(columns.split_pair(line)?.0)).collect();
        keys.into_iter().for_each(|key| columns.add_key(key));
        Some(columns)
    }

    pub fn get_keys(&self) -> &[String] {
        &self.keys
    }

    /// Returns the distinct keys in the lines of `text` that are not yet columns.
    pub fn find_new_keys(&self, text: &str) -> Vec<String> {
        let mut seen_keys = FxHashSet::default();
        let keys = split_lines(text).filter_map(|line| Some(self.split_pair(line)?.0));
        keys.filter(|&key| !self.key_indexes.contains_key(key) && seen_keys.insert(key)).map(str::to_owned).collect()
    }

    /// Appends a column for `key`, unless there is one or there are [`MAX_KEY_COUNT`].
    pub fn add_key(&mut self, key: &str) {
        if self.keys.len() < MAX_KEY_COUNT && !self.key_indexes.contains_key(key) {
            self.key_indexes.insert(key.to_owned(), self.keys.len());
            self.keys.push(key.to_owned());
        }
    }

    /// Continuation lines and the values of a repeated key are joined by line feeds.
    pub(super) fn split_stanza<'a>(
        &self,
        record: &[&'a str],
        cells: &mut RecordCells<'a>,
        mut on_unused_line: impl FnMut(usize),
    ) {
        cells.resize(self.keys.len(), None);
        let mut column_index = None;
        for (line_index, line) in record.iter().enumerate().filter(|(_, line)| !is_blank(line)) {
            let value;
            (column_index, value) = match self.split_pair(line) {
                Some((key, value)) => (self.key_indexes.get(key).copied(), value),
                None => (column_index.filter(|_| is_indented(line)), line.trim_ascii()),
            };
            match column_index.map(|index| &mut cells[index]) {
                Some(Some(cell)) if !cell.is_empty() => cell.to_mut().extend(["\n", value]),
                Some(cell) => *cell = Some(value.into()),
                None => on_unused_line(line_index),
            }
        }
    }
}
