//! The marks of a session whose examples are records. Each record is tracked by its first and its last line.

use std::ops::Range;

use super::marks::{LabeledSelections, MatchUnit, SessionMarks};
use super::selection::SelectionScope;
use crate::ide::document::edit::{Extent, lines_to_extent};
use crate::ide::error::RequestError;
use crate::text::document::{Document, Span};

/// The line ranges of the matches of each candidate, the chosen one first.
pub(super) type CandidateRecords = [Vec<Range<usize>>];

impl SessionMarks {
    /// Creates the initial marks of a session with the line ranges `examples`.
    pub(super) fn from_records(document: &Document, examples: &[Range<usize>]) -> Self {
        Self { unit: MatchUnit::Record, ..Self::default() }.with_records(document, examples, &[])
    }

    /// Returns the line ranges of the records that start at `marks`.
    pub(super) fn list_records(&self, marks: &[Span]) -> Vec<Range<usize>> {
        let mut records: Vec<_> = marks.iter().filter_map(|mark| self.get_lines(mark)).collect();
        records.dedup();
        records
    }

    /// Returns the lines of the marked record that contains `line`.
    pub fn find_record_at(&self, line: usize) -> Option<Range<usize>> {
        let marks = [&self.positives, &self.negatives].map(|marks| self.find_on_lines(marks, &(line..line + 1)));
        marks.into_iter().flatten().find_map(|mark| self.find_record_lines(mark.line))
    }

    /// Returns the lines from `first_line` through the next record end, unless another record starts in between.
    pub(super) fn find_record_lines(&self, first_line: usize) -> Option<Range<usize>> {
        let end = self.record_ends.on_lines(first_line..usize::MAX).first()?.line + 1;
        let is_intact = [&self.positives, &self.negatives].iter().all(|it| it.on_lines(first_line + 1..end).is_empty());
        is_intact.then_some(first_line..end)
    }

    /// Returns a copy with the records of `selections` added. They replace the marks that they overlap.
    pub(super) fn with_selected_records(
        &self,
        document: &Document,
        selections: &LabeledSelections,
        candidates: &CandidateRecords,
    ) -> Result<Self, RequestError> {
        let (mut positives, mut negatives) = (Vec::new(), Vec::new());
        for extent in &selections.positives {
            positives.push(resolve_example(document, extent, candidates)?);
        }
        for extent in &selections.negatives {
            negatives.extend(resolve_counter_examples(document, extent, candidates)?);
        }
        Ok(self.with_records(document, &positives, &negatives))
    }

    /// Returns a copy with a field at `field_span`. The enclosing match becomes an example if it is not one.
    pub(super) fn with_record_field(
        &self,
        document: &Document,
        name: &str,
        field_span: &Span,
        candidates: &CandidateRecords,
    ) -> Result<Self, RequestError> {
        let mut records = self.list_records(&self.positives).into_iter().chain(candidates.concat());
        let record = records.find(|lines| lines.contains(&field_span.line)).ok_or(RequestError::OutsideRecord)?;
        let fields = self.fields.with_field(name, field_span, &lines_to_extent(&record));
        Ok(Self { fields, ..self.with_records(document, &[record], &[]) })
    }

    fn with_records(&self, document: &Document, positives: &[Range<usize>], negatives: &[Range<usize>]) -> Self {
        let is_kept = |old: &Range<usize>| !positives.iter().chain(negatives).any(|new| is_overlapping(old, new));
        let merge_records = |old: &[Span], new: &[Range<usize>]| -> Vec<_> {
            self.list_records(old).into_iter().filter(is_kept).chain(new.iter().cloned()).collect()
        };
        let records = [merge_records(&self.positives, positives), merge_records(&self.negatives, negatives)];
        let to_span = |line| Span { line, bytes: 0..document.line(line).len() };
        let list_starts = |records: &[Range<usize>]| records.iter().map(|lines| to_span(lines.start)).collect();
        let ends = records.iter().flatten().map(|lines| to_span(lines.end - 1)).collect();
        Self {
            positives: self.positives.with_spans(list_starts(&records[0])),
            negatives: self.negatives.with_spans(list_starts(&records[1])),
            record_ends: self.record_ends.with_spans(ends),
            ..self.clone()
        }
    }
}

/// Returns the selected lines if there are several, or else the match that contains the selection, or else a line that
/// is selected whole.
fn resolve_example(
    document: &Document,
    extent: &Extent,
    candidates: &CandidateRecords,
) -> Result<Range<usize>, RequestError> {
    let scope = SelectionScope::new(document, extent);
    let lines = get_text_lines(document, &scope)?;
    let enclosing = candidates.iter().flatten().find(|record| lines.len() == 1 && record.contains(&lines.start));
    enclosing.cloned().or(matches!(scope, SelectionScope::Lines(_)).then_some(lines)).ok_or(RequestError::NoRecord)
}

/// Returns the matches that overlap the selection, of the first candidate that has any, or else the selected lines.
fn resolve_counter_examples(
    document: &Document,
    extent: &Extent,
    candidates: &CandidateRecords,
) -> Result<Vec<Range<usize>>, RequestError> {
    let lines = get_text_lines(document, &SelectionScope::new(document, extent))?;
    let find_overlapping = |records: &Vec<Range<usize>>| -> Vec<_> {
        records.iter().filter(|record| is_overlapping(record, &lines)).cloned().collect()
    };
    Ok(candidates.iter().map(find_overlapping).find(|records| !records.is_empty()).unwrap_or_else(|| vec![lines]))
}

/// Returns the lines of `scope` from its first through its last that is not blank.
fn get_text_lines(document: &Document, scope: &SelectionScope) -> Result<Range<usize>, RequestError> {
    let mut lines = scope.to_line_spans(document).map(|span| span.line);
    let first = lines.next().ok_or(RequestError::BlankLine)?;
    Ok(first..lines.last().unwrap_or(first) + 1)
}

fn is_overlapping(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
