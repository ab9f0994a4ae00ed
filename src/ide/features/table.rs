//! Extracts the capture groups of a regex from a document, as a table or as spans to highlight.

use super::record_table::{RecordRows, get_field_columns};
use super::runnable_regex::RunnableRegex;
use crate::budget::Budget;
use crate::ide::document::edit::{Extent, Point, to_extent};
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::jobs::preview::format_prefix;
use crate::jobs::table::{
    ColumnAligner, DelimitedFormat, Extractor, Row, build_similar_line_matcher, rename_reserved_columns,
};
use crate::text::document::{Document, Span};

/// The number of lines between two checks for cancellation.
const POLL_INTERVAL_LINES: usize = 1024;
const MAX_LISTED_LINES: usize = 10;
const MAX_LISTED_CHARS: usize = 300;

/// A column-aligned table with a header. The first column is the line number.
pub(crate) struct AlignedTable {
    pub text: String,
    /// The start of each row's match.
    pub match_starts: Vec<Point>,
    pub is_truncated: bool,
    /// The lines that are listed below the rows, each with the index of its line in `text`.
    pub listed_lines: Vec<(usize, Span)>,
}

/// The lines that give no row, although they are similar to the rows or the regex could not decide on them.
#[derive(Default)]
pub(crate) struct MissedLines {
    pub count: usize,
    /// The index and the text of the first [`MAX_LISTED_LINES`].
    samples: Vec<(usize, String)>,
}

impl AlignedTable {
    fn append_missed_lines(&mut self, missed: &MissedLines) {
        if missed.count == 0 {
            return;
        }
        self.text += &format!("\n\nSimilar lines with no row: {}. Enter adds one as an example.", missed.count);
        for (text_index, (line, text)) in (self.text.lines().count()..).zip(&missed.samples) {
            self.text += &format!("\n{}: {}", line + 1, format_prefix(text, MAX_LISTED_CHARS));
            self.listed_lines.push((text_index, Span { line: *line, bytes: 0..text.len() }));
        }
    }
}

pub(crate) fn build_aligned_table(
    file: &DocumentState,
    regex: &RunnableRegex,
    limit: usize,
    budget: &Budget,
) -> Result<(AlignedTable, MissedLines), RequestError> {
    let (mut rows, mut match_starts, mut is_truncated) = (Vec::<Vec<String>>::new(), Vec::new(), false);
    let (columns, missed) = for_each_row(file, regex, budget, |start, cells| {
        is_truncated = match_starts.len() == limit;
        if !is_truncated {
            rows.push([(start.line + 1).to_string()].into_iter().chain(cells.map(str::to_owned)).collect());
            match_starts.push(start);
        }
        !is_truncated
    })?;
    let columns: Vec<_> = columns.iter().map(String::as_str).collect();
    rows.insert(0, [vec!["line".to_owned()], rename_reserved_columns(&columns, &["line"])].concat());
    let text = ColumnAligner::default().format_rows(rows.iter().map(|row| row.iter().map(String::as_str))).join("\n");
    let mut table = AlignedTable { text, match_starts, is_truncated, listed_lines: Vec::new() };
    table.append_missed_lines(&missed);
    Ok((table, missed))
}

/// Returns all rows as CSV with a header.
pub(crate) fn build_csv(
    file: &DocumentState,
    regex: &RunnableRegex,
    budget: &Budget,
) -> Result<(String, MissedLines), RequestError> {
    let (mut header, mut csv) = (String::new(), String::new());
    let (columns, missed) = for_each_row(file, regex, budget, |_, cells| {
        DelimitedFormat::Csv.write_guarded_row(Vec::from_iter(cells).into_iter(), &mut csv);
        true
    })?;
    DelimitedFormat::Csv.write_guarded_row(columns.iter().map(String::as_str), &mut header);
    csv.insert_str(0, &header);
    Ok((csv, missed))
}

/// Returns the extents of each group or named field in `matches`, up to about `limit` in total. Returns none unless
/// `regex` was inferred with groups or fields.
pub(crate) fn find_group_extents(
    file: &DocumentState,
    regex: &RunnableRegex,
    matches: &[Extent],
    limit: usize,
    budget: &Budget,
) -> Result<Vec<Vec<Extent>>, RequestError> {
    if let Some(columns) = get_field_columns(regex) {
        let document = file.get_document(budget)?;
        return Ok(RecordRows::from_records(matches, Some(columns), &document).find_cell_extents(&document));
    }
    let has_groups = matches!(regex, RunnableRegex::Candidate(choice) if choice.get_search_style().captures);
    let extractor = if has_groups { regex.build_extractor(budget)? } else { None };
    Ok(extractor.map_or_default(|extractor| find_groups_in_lines(file, &extractor, matches, limit)))
}

fn find_groups_in_lines(
    file: &DocumentState,
    extractor: &Extractor,
    matches: &[Extent],
    limit: usize,
) -> Vec<Vec<Extent>> {
    let (mut groups, mut row) = (vec![Vec::new(); extractor.columns().len()], Row::default());
    let mut rows_left = limit.div_ceil(groups.len());
    for line in matches.chunk_by(|a, b| a.start.line == b.start.line).map(|extents| extents[0].start.line) {
        extractor.each_row(&String::from(file.buffer.line(line)), &mut row, |row| {
            let Some(left) = rows_left.checked_sub(1) else { return };
            rows_left = left;
            for (extents, group_range) in groups.iter_mut().zip(&row.cell_spans) {
                let bytes = group_range.clone().filter(|bytes| !bytes.is_empty());
                extents.extend(bytes.map(|bytes| to_extent(&Span { line, bytes })));
            }
        });
        if rows_left == 0 {
            break;
        }
    }
    groups
}

/// Calls `on_row` with the start and the cells of each match, until it returns false. Returns the column names, and the
/// missed lines up to there.
fn for_each_row(
    file: &DocumentState,
    regex: &RunnableRegex,
    budget: &Budget,
    mut on_row: impl FnMut(Point, &mut dyn Iterator<Item = &str>) -> bool,
) -> Result<(Vec<String>, MissedLines), RequestError> {
    let document = file.get_document(budget)?;
    if let Some(extractor) = regex.build_extractor(budget)? {
        let missed = for_each_line_row(&document, &extractor, budget, |line, text, row| {
            on_row(Point { line, byte: row.span.start }, &mut row.cells(text).map(Option::unwrap_or_default))
        })?;
        return Ok((extractor.columns().to_vec(), missed));
    }
    let RecordRows { columns, rows } = RecordRows::extract(regex, &document)?;
    for (start, cells) in rows {
        if !on_row(start, &mut cells.iter().map(|cell| cell.as_deref().unwrap_or_default())) {
            break;
        }
    }
    Ok((columns, MissedLines::default()))
}

/// Calls `on_row` with the line index, line text and row of each match, until it returns false. Returns the
/// missed lines up to there.
fn for_each_line_row(
    document: &Document,
    extractor: &Extractor,
    budget: &Budget,
    mut on_row: impl FnMut(usize, &str, &Row) -> bool,
) -> Result<MissedLines, RequestError> {
    let (mut row, mut should_continue) = (Row::default(), true);
    let (similar_line_matcher, mut missed) = (build_similar_line_matcher(extractor, document), MissedLines::default());
    for (line, text) in document.lines().enumerate() {
        if line % POLL_INTERVAL_LINES == 0 && budget.is_cancelled() {
            return Err(RequestError::Cancelled);
        }
        let has_row =
            extractor.each_row(text, &mut row, |row| should_continue = should_continue && on_row(line, text, row));
        let is_similar = || similar_line_matcher.as_ref().is_some_and(|matcher| matcher.is_match(text));
        if has_row.is_none_or(|has_row| !has_row && is_similar()) {
            missed.count += 1;
            missed.samples.extend((missed.count <= MAX_LISTED_LINES).then(|| (line, text.to_owned())));
        }
        if !should_continue {
            break;
        }
    }
    Ok(missed)
}
