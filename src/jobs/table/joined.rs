//! The table of one or more files that have a layout, joined by column name.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::quoted_records::{find_quoted_record, split_quoted_records};
use crate::infer::layout::{Cells, Layout, LineRole, MAX_LAYOUT_LINES};
use crate::regex::expr::Regex;
use crate::text::ansi::strip_escape_sequences;
use crate::text::lines::{count_lines, split_lines, take_line};

/// The layout of one file.
pub(crate) struct FileLayout {
    layout: Layout,
    /// Whether the file's head has a quoted cell with a line break. Such a record may span two blocks.
    has_multiline_records: bool,
}

impl FileLayout {
    /// Detects the layout of a file that starts with the whole lines `head`.
    pub fn detect(head: &str) -> Option<Self> {
        let head = strip_escape_sequences(head);
        let records: Vec<&str> = split_quoted_records(&head).take(MAX_LAYOUT_LINES).collect();
        let has_line_breaks = records.iter().any(|record| record.contains(['\n', '\r']));
        let multiline_layout = has_line_breaks.then(|| Layout::detect(&records)).flatten();
        if let Some(layout) = multiline_layout.filter(Layout::allows_line_breaks) {
            return Some(Self { layout, has_multiline_records: true });
        }
        let lines: Vec<&str> = split_lines(&head).take(MAX_LAYOUT_LINES).collect();
        Some(Self { layout: Layout::detect(&lines)?, has_multiline_records: false })
    }

    /// Whether this file has no header, and otherwise the same layout as `other`.
    fn continues(&self, other: &Self) -> bool {
        let (layout, other) = (&self.layout, &other.layout);
        !layout.has_names()
            && layout.describe() == other.describe()
            && layout.get_column_names().len() == other.get_column_names().len()
    }
}

pub(crate) struct JoinedTable {
    layouts: Vec<FileLayout>,
    /// For each file, its index in `layouts`.
    layout_indexes: Vec<usize>,
}

/// A row, or a line that is not one.
pub(crate) struct Record<'a> {
    /// The index of its first line in the text that was split.
    pub line_index: usize,
    pub line_count: usize,
    pub text: &'a str,
    pub role: LineRole,
}

impl JoinedTable {
    /// Takes the layout of each file. A file without a layout or a header is read like the first file that has a
    /// layout. Returns `None` if most files have none.
    pub fn new(file_layouts: Vec<Option<FileLayout>>) -> Option<Self> {
        let is_tabular = file_layouts.iter().flatten().count() * 2 >= file_layouts.len().max(1);
        let (mut layouts, mut layout_indexes) = (Vec::<FileLayout>::new(), Vec::new());
        for layout in file_layouts {
            let layout = layout.filter(|layout| layouts.first().is_none_or(|first| !layout.continues(first)));
            layout_indexes.push(if layout.is_some() { layouts.len() } else { 0 });
            layouts.extend(layout);
        }
        is_tabular.then_some(Self { layouts, layout_indexes })
    }

    pub fn iter_layouts(&self) -> impl Iterator<Item = &Layout> {
        self.layouts.iter().map(|file| &file.layout)
    }

    pub fn get_layout(&self, file_index: usize) -> &Layout {
        &self.layouts[self.layout_indexes[file_index]].layout
    }

    /// Returns a regex whose groups are the columns, if all files have the same layout and one regex can express it.
    pub fn build_regex(&self) -> Option<Regex> {
        let mut exprs = self.iter_layouts().map(Layout::build_expr);
        let first = exprs.next()??;
        exprs.all(|expr| expr.as_ref() == Some(&first)).then(|| Regex::line(first))
    }

    pub fn has_multiline_records(&self) -> bool {
        self.layouts.iter().any(|file| file.has_multiline_records)
    }

    /// Returns the names of all files' columns, in order of first occurrence.
    pub fn list_column_names(&self) -> Vec<String> {
        let mut seen_names = FxHashSet::default();
        self.iter_layouts()
            .flat_map(Layout::get_column_names)
            .filter(|&name| seen_names.insert(name))
            .cloned()
            .collect()
    }

    /// Returns the index of each of `column_names` in the layout of the file at `file_index`.
    pub fn map_columns(&self, file_index: usize, column_names: &[String]) -> Vec<Option<usize>> {
        let indexes: FxHashMap<&String, usize> =
            self.get_layout(file_index).get_column_names().iter().zip(0..).collect();
        column_names.iter().map(|name| indexes.get(name).copied()).collect()
    }

    /// Returns the distinct keys in `text`, whole lines of the file at `file_index`, that are not yet columns.
    pub fn find_new_keys(&self, file_index: usize, text: &str) -> Vec<String> {
        let (layout, mut cells, mut seen_keys) = (self.get_layout(file_index), Cells::new(), FxHashSet::default());
        let text = strip_escape_sequences(text);
        let partial_rows =
            split_lines(&text).filter(|line| layout.split_line(line, &mut cells) == LineRole::PartialRow);
        partial_rows.flat_map(|line| layout.find_new_keys(line)).filter(|key| seen_keys.insert(key.clone())).collect()
    }

    pub fn add_key(&mut self, file_index: usize, key: String) {
        self.layouts[self.layout_indexes[file_index]].layout.add_key(key);
    }
}

/// Passes each record of `text` to `on_record`, with the cells of a row. With `is_continued`, more text follows: a
/// record whose quote is still open is then not passed on, and is returned. `text` must have no escape sequences.
pub(crate) fn split_records<'a>(
    layout: &Layout,
    text: &'a str,
    is_continued: bool,
    mut on_record: impl FnMut(Record<'a>, &Cells),
) -> &'a str {
    let (mut rest, mut line_index, mut cells) = (text, 0, Cells::new());
    loop {
        let record_start = rest;
        let Some(line) = take_line(&mut rest) else { return "" };
        let mut record = Record { line_index, line_count: 1, text: line, role: layout.split_line(line, &mut cells) };
        if record.role == LineRole::Other && layout.allows_line_breaks() {
            let mut after_record = record_start;
            match find_quoted_record(&mut after_record) {
                None if is_continued => return record_start,
                Some(text) if text.len() > line.len() => {
                    let role = layout.split_line(text, &mut cells);
                    if role != LineRole::Other {
                        let line_count =
                            count_lines(&record_start.as_bytes()[..record_start.len() - after_record.len()]);
                        (record, rest) = (Record { line_index, line_count, text, role }, after_record);
                    }
                }
                _ => {}
            }
        }
        line_index += record.line_count;
        on_record(record, &cells);
    }
}

/// Returns the value of the column at `index` in the row `text` with `cells`.
pub(crate) fn get_value<'a>(
    layout: &Layout,
    text: &'a str,
    cells: &Cells,
    index: Option<usize>,
) -> Option<Cow<'a, str>> {
    Some(layout.decode_cell(text, cells[index?].clone()?))
}
