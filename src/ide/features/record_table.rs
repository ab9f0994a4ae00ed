//! The rows of a regex that matches across lines: one for each match.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::runnable_regex::RunnableRegex;
use super::typed_regex::{TypedRegex, to_request_error};
use crate::ide::document::edit::{Extent, Point};
use crate::ide::document::text_matcher::{TextMatcher, find_byte_ranges, resolve_extent};
use crate::ide::error::RequestError;
use crate::ide::inference::candidate::CandidateForm;
use crate::ide::inference::record_candidate::FieldColumns;
use crate::jobs::preview::CaptureGroups;
use crate::jobs::table::records::{RecordCells, RecordColumns};
use crate::regex::matcher::multiline::MultilineMatcher;
use crate::regex::syntax::MULTILINE_FLAG;
use crate::text::document::Document;

/// The name of the only column of a regex with no fields, keys or groups.
const WHOLE_MATCH_COLUMN: &str = "text";

pub(super) struct RecordRows<'a> {
    pub columns: Vec<String>,
    /// The start of each match, and its cells.
    pub rows: Vec<(Point, RecordCells<'a>)>,
}

impl<'a> RecordRows<'a> {
    /// Extracts the rows of `regex` from `document`. The columns are its named fields or groups, or else the keys of
    /// the records, or else the whole match.
    pub fn extract(regex: &RunnableRegex, document: &'a Document) -> Result<Self, RequestError> {
        match (regex, regex.build_matcher()?) {
            (RunnableRegex::Typed(typed), TextMatcher::Multiline(matcher)) => {
                Self::from_groups(typed, &matcher, document)
            }
            (_, matcher) => {
                let matches = matcher.find_in_document(document, 0..usize::MAX)?;
                Ok(Self::from_records(&matches, get_field_columns(regex), document))
            }
        }
    }

    /// Splits the records at `matches` into the cells of `field_columns`, or else of their keys.
    pub fn from_records(matches: &[Extent], field_columns: Option<&FieldColumns>, document: &'a Document) -> Self {
        let lines: Vec<&str> = document.lines().collect();
        let records: Vec<Range<usize>> = matches.iter().map(|extent| extent.start.line..extent.end.line + 1).collect();
        let learn_keys = || RecordColumns::learn(&lines, &records, &[]).ok().map(Arc::new);
        let columns = field_columns.map(|columns| columns.0.clone()).or_else(learn_keys);
        let build_row = |record: &Range<usize>| {
            let mut cells = RecordCells::new();
            match &columns {
                Some(columns) => columns.split_record(&lines[record.clone()], &mut cells, drop),
                None => cells.push(Some(lines[record.clone()].join("\n").into())),
            }
            (Point { line: record.start, byte: 0 }, cells)
        };
        let rows = records.iter().map(build_row).collect();
        Self { columns: columns.map_or_else(|| vec![WHOLE_MATCH_COLUMN.to_owned()], |it| it.list_names()), rows }
    }

    fn from_groups(
        typed: &TypedRegex,
        matcher: &MultilineMatcher,
        document: &'a Document,
    ) -> Result<Self, RequestError> {
        let flags = format!("{}{MULTILINE_FLAG}", typed.flags);
        let groups = CaptureGroups::parse(&typed.text, typed.flavor, &flags).map_err(to_request_error)?;
        let (text, matches) = (document.text(), find_byte_ranges(matcher, document)?);
        let cell_spans = match &groups {
            Some(groups) => groups.find_spans(text, &matches),
            None => matches.iter().map(|bytes| vec![Some(bytes.clone())]).collect(),
        };
        let build_row = |(bytes, spans): (&Range<usize>, Vec<Option<Range<usize>>>)| {
            let cells = spans.into_iter().map(|span| span.map(|span| Cow::from(&text[span])));
            (resolve_extent(document, bytes).start, cells.collect())
        };
        let columns = groups.map_or_else(|| vec![WHOLE_MATCH_COLUMN.to_owned()], |groups| groups.names());
        Ok(Self { columns, rows: matches.iter().zip(cell_spans).map(build_row).collect() })
    }

    /// Returns the extents in `document` of the cells of each column. A cell that joins several lines has none.
    pub fn find_cell_extents(&self, document: &Document) -> Vec<Vec<Extent>> {
        let locate_cell = |cell: &Option<Cow<'_, str>>| {
            Some(resolve_extent(document, &document.text().substr_range(cell.as_deref()?)?.into()))
        };
        let locate_column = |index| self.rows.iter().filter_map(|(_, cells)| locate_cell(&cells[index])).collect();
        (0..self.columns.len()).map(locate_column).collect()
    }
}

/// Returns the named fields of an inferred regex for records.
pub(super) fn get_field_columns(regex: &RunnableRegex) -> Option<&FieldColumns> {
    let RunnableRegex::Candidate(choice) = regex else { return None };
    let CandidateForm::Record(record) = &choice.form else { return None };
    record.field_columns.as_ref()
}
