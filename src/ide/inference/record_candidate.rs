//! A candidate for records, and the columns of its table.

use std::ops::Range;
use std::sync::Arc;

use super::marks::SessionMarks;
use crate::error::Error;
use crate::infer::Generality;
use crate::infer::records::RecordCandidate;
use crate::jobs::table::records::{RecordColumns, ValuePosition};
use crate::regex::expr::CharSet;
use crate::regex::expr::record::RecordRegex;
use crate::regex::render::Flavor;
use crate::text::document::{Document, Span};

#[derive(Debug)]
pub(crate) struct RecordForm {
    pub regex: RecordRegex,
    /// The regex in `flavor`, which the search verified.
    pub text: String,
    pub flavor: Flavor,
    pub label: Generality,
    pub match_count: usize,
    pub alphabet: CharSet,
    /// `None` if no field is named.
    pub field_columns: Option<FieldColumns>,
}

/// Locates the named fields in a record.
#[derive(Clone)]
pub(crate) struct FieldColumns(pub Arc<RecordColumns>);

impl RecordForm {
    /// Converts `found`, the result of a search for `marks` in `flavor`.
    pub(super) fn from_candidates(
        found: Vec<RecordCandidate>,
        document: &Document,
        marks: &SessionMarks,
        flavor: Flavor,
    ) -> Result<Vec<Self>, Error> {
        let first_count = found[0].records.len();
        let convert = |RecordCandidate { regex, text, records }| {
            Ok(Self {
                regex,
                text,
                flavor,
                label: Generality::from_ordering(records.len().cmp(&first_count)),
                match_count: records.len(),
                alphabet: document.alphabet().clone(),
                field_columns: FieldColumns::learn(document, &records, marks)?,
            })
        };
        found.into_iter().map(convert).collect()
    }
}

impl FieldColumns {
    fn learn(document: &Document, records: &[Range<usize>], marks: &SessionMarks) -> Result<Option<Self>, Error> {
        let to_position = |Span { line, bytes }: &Span| ValuePosition { line: *line, bytes: bytes.clone() };
        let is_in_record = |(_, span): &(&str, &Span)| records.iter().any(|record| record.contains(&span.line));
        let fields = marks.fields.iter().filter(is_in_record);
        let fields: Vec<_> = fields.map(|(name, span)| (name, to_position(span))).collect();
        if fields.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self(Arc::new(RecordColumns::learn(&Vec::from_iter(document.lines()), records, &fields)?))))
    }
}

impl std::fmt::Debug for FieldColumns {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("FieldColumns").field(&self.0.list_names()).finish()
    }
}
