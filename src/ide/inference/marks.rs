//! The examples and counter-examples that a user has marked in a document.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::fields::{NamedFields, contains_span};
use super::selection::{SelectionScope, trim_line_span};
use crate::ide::document::change::BufferChange;
use crate::ide::document::edit::{Edit, Extent, Point, get_selected_lines, lines_to_extent, to_extent};
use crate::ide::document::tracked_spans::TrackedSpans;
use crate::ide::error::RequestError;
use crate::infer::Example;
use crate::limits;
use crate::regex::matcher::Matcher;
use crate::text::document::{Document, Span};

/// The selections that the user has just labeled as positive or negative examples.
#[derive(Debug, Clone, Default)]
pub(crate) struct LabeledSelections {
    pub positives: Vec<Extent>,
    pub negatives: Vec<Extent>,
}

impl LabeledSelections {
    pub fn from_positive(extent: &Extent) -> Self {
        Self { positives: vec![extent.clone()], negatives: Vec::new() }
    }

    pub fn apply_edit(&mut self, edit: &Edit) {
        for extents in [&mut self.positives, &mut self.negatives] {
            *extents = extents.iter().filter_map(|extent| edit.map_extent(extent)).collect();
        }
    }
}

/// What one example, and one match, is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum MatchUnit {
    #[default]
    Line,
    Fragment,
    Record,
}

/// One span for each labeled string, in document order. The span of a record is its first line.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct SessionMarks {
    pub unit: MatchUnit,
    pub positives: TrackedSpans,
    pub negatives: TrackedSpans,
    /// The last line of each labeled record.
    pub record_ends: TrackedSpans,
    pub fields: NamedFields,
}

impl SessionMarks {
    /// Creates the initial marks of a session.
    pub fn new(document: &Document, selections: &LabeledSelections) -> Self {
        let are_fragments =
            selections.positives.iter().any(|extent| SelectionScope::new(document, extent).is_fragment());
        let spans = |extents: &[Extent]| {
            let mut spans = Vec::new();
            for selection in extents.iter().map(|extent| SelectionScope::new(document, extent)) {
                match selection {
                    _ if !are_fragments => extend_to_limit(&mut spans, selection.to_line_spans(document)),
                    // If other selections are fragments, a whole line is treated as a fragment too.
                    SelectionScope::Lines(_) => extend_to_limit(
                        &mut spans,
                        selection.to_line_spans(document).map(|line| trim_line_span(document, line)),
                    ),
                    _ => spans.extend(selection.to_fragment_spans(document, &[])),
                }
            }
            TrackedSpans::default().with_spans(spans)
        };
        Self {
            unit: if are_fragments { MatchUnit::Fragment } else { MatchUnit::Line },
            positives: spans(&selections.positives),
            negatives: spans(&selections.negatives),
            ..Self::default()
        }
    }

    pub fn are_fragments(&self) -> bool {
        self.unit == MatchUnit::Fragment
    }

    /// Returns a copy with `selections` added, overriding conflicting marks. `matchers` are the candidates, the chosen
    /// one first.
    pub fn with_selections(
        &self,
        document: &Document,
        selections: &LabeledSelections,
        matchers: &[Matcher],
    ) -> Result<Self, RequestError> {
        let spans = |extents: &[Extent]| {
            let mut spans = Vec::new();
            for selection in extents.iter().map(|extent| SelectionScope::new(document, extent)) {
                if self.are_fragments() {
                    extend_to_limit(&mut spans, selection.to_fragment_spans(document, matchers).into_iter());
                } else {
                    extend_to_limit(&mut spans, selection.to_line_spans(document));
                }
            }
            if spans.is_empty() && !extents.is_empty() {
                return Err(if self.are_fragments() { RequestError::NoFragment } else { RequestError::BlankLine });
            }
            Ok(TrackedSpans::default().with_spans(spans))
        };
        let (positives, negatives) = (spans(&selections.positives)?, spans(&selections.negatives)?);
        Ok(Self {
            unit: self.unit,
            record_ends: TrackedSpans::default(),
            fields: self.fields.clone(),
            positives: self
                .positives
                .with_spans([&self.remove_relabeled(document, &self.positives, &negatives), &*positives].concat()),
            negatives: self
                .negatives
                .with_spans([&self.remove_relabeled(document, &self.negatives, &positives), &*negatives].concat()),
        })
    }

    /// Returns a copy with a field at `field_span`. The enclosing line or match becomes an example if it is not one.
    pub fn with_field(
        &self,
        document: &Document,
        name: &str,
        field_span: &Span,
        matchers: &[Matcher],
    ) -> Result<Self, RequestError> {
        let (line, text) = (field_span.line, document.line(field_span.line));
        let example = if self.are_fragments() {
            let found = matchers.iter().flat_map(|matcher| matcher.find_iter(text)).map(|bytes| Span { line, bytes });
            let mut candidates = self.positives.on_line(line).iter().cloned().chain(found);
            candidates.find(|span| contains_span(span, field_span)).ok_or(RequestError::OutsideFragment)?
        } else {
            Span { line, bytes: 0..text.len() }
        };
        let is_marked = self.positives.on_line(line).iter().any(|mark| !self.are_fragments() || *mark == example);
        let marks = if is_marked {
            self.clone()
        } else {
            self.with_selections(document, &LabeledSelections::from_positive(&to_extent(&example)), matchers)?
        };
        Ok(Self { fields: self.fields.with_field(name, field_span, &to_extent(&example)), ..marks })
    }

    /// Returns a copy without the marks at `selections`, which may be cursors. If one is inside a field, only fields
    /// are removed.
    pub fn without_marks_at(&self, selections: &[Extent]) -> Result<Self, RequestError> {
        let fields = self.fields.without_fields_at(selections);
        if fields != self.fields {
            return Ok(Self { fields, ..self.clone() });
        }
        let removed: FxHashSet<_> = selections.iter().flat_map(|selection| self.find_marks_at(selection)).collect();
        if removed.is_empty() {
            return Err(RequestError::NoMark);
        }
        let keep_remaining = |marks: &TrackedSpans| {
            marks.with_spans(marks.iter().filter(|mark| !removed.contains(mark)).cloned().collect())
        };
        Ok(Self {
            positives: keep_remaining(&self.positives),
            negatives: keep_remaining(&self.negatives),
            ..self.clone()
        })
    }

    /// Whether a mark overlaps or is adjacent to `selection`.
    pub fn has_mark_at(&self, selection: &Extent) -> bool {
        self.find_marks_at(selection).next().is_some()
    }

    fn find_marks_at<'a>(&'a self, selection: &Extent) -> impl Iterator<Item = &'a Span> {
        let lines = *get_selected_lines(selection).start()..*get_selected_lines(selection).end() + 1;
        let is_touching =
            |mark: &&Span| to_extent(mark).start <= selection.end && selection.start <= to_extent(mark).end;
        let marks =
            self.find_on_lines(&self.positives, &lines).iter().chain(self.find_on_lines(&self.negatives, &lines));
        marks.filter(move |mark| !self.are_fragments() || is_touching(mark))
    }

    /// Returns those of `marks` that overlap `lines`.
    pub(super) fn find_on_lines<'a>(&self, marks: &'a TrackedSpans, lines: &Range<usize>) -> &'a [Span] {
        let previous = marks.on_lines(0..lines.start).last();
        let enclosing = previous.filter(|mark| self.get_lines(mark).is_some_and(|own| own.contains(&lines.start)));
        marks.on_lines(enclosing.map_or(lines.start, |mark| mark.line)..lines.end)
    }

    /// Returns the lines of `mark`, or `None` if it is a record whose last line has been deleted.
    pub fn get_lines(&self, mark: &Span) -> Option<Range<usize>> {
        match self.unit {
            MatchUnit::Record => self.find_record_lines(mark.line),
            MatchUnit::Line | MatchUnit::Fragment => Some(mark.line..mark.line + 1),
        }
    }

    /// Returns a copy without the fields that are outside every example.
    pub fn without_stray_fields(self) -> Self {
        let is_in_example = |field: &Span| {
            let examples = self.find_on_lines(&self.positives, &(field.line..field.line + 1));
            examples.iter().any(|mark| !self.are_fragments() || contains_span(mark, field))
        };
        Self { fields: self.fields.without_matching(|_, field| !is_in_example(field)), ..self }
    }

    pub fn len(&self) -> usize {
        self.positives.len() + self.negatives.len()
    }

    /// Returns the marks of `old` that no mark of `new` relabels.
    fn remove_relabeled(&self, document: &Document, old: &[Span], new: &TrackedSpans) -> Vec<Span> {
        if !self.are_fragments() {
            let texts: FxHashSet<_> = new.iter().map(|mark| document.line(mark.line)).collect();
            return old.iter().filter(|mark| !texts.contains(document.line(mark.line))).cloned().collect();
        }
        // The same fragment text may be positive at one position and negative at another.
        let is_overlapped = new.build_overlap_predicate();
        old.iter().filter(|mark| !is_overlapped(mark)).cloned().collect()
    }

    /// Returns the current text of `mark` as an example.
    pub fn to_example<'a>(&self, document: &'a Document, mark: &Span) -> Option<Example<'a>> {
        let bytes = if self.are_fragments() { mark.bytes.clone() } else { 0..document.line(mark.line).len() };
        Example::from_span(document, Span { line: mark.line, bytes })
    }

    /// Whether `other` has positive examples, and all of them are positive examples of `self`.
    pub fn includes_examples_of(&self, other: &Self) -> bool {
        let is_included = |span: &Span| self.is_point_marked(&self.positives, to_extent(span).start);
        self.are_fragments() == other.are_fragments()
            && !other.positives.is_empty()
            && other.positives.iter().all(is_included)
    }

    /// Whether `point` is on an example or a counter-example.
    pub fn contains_point(&self, point: Point) -> bool {
        self.is_point_marked(&self.positives, point) || self.is_point_marked(&self.negatives, point)
    }

    /// Whether `point` is on one of `marks`.
    pub fn is_point_marked(&self, marks: &TrackedSpans, point: Point) -> bool {
        if self.are_fragments() {
            return marks.contains_point(point);
        }
        !self.find_on_lines(marks, &(point.line..point.line + 1)).is_empty()
    }

    /// Converts `marks` to extents for display, merging adjacent lines. A line ends at [`Point::end_of`].
    pub fn to_extents(&self, marks: &[Span]) -> Vec<Extent> {
        if self.unit != MatchUnit::Line {
            return marks.iter().filter_map(|mark| self.to_mark_extent(mark)).collect();
        }
        let runs = marks.chunk_by(|above, below| below.line <= above.line + 1);
        runs.map(|run| lines_to_extent(&(run[0].line..run[run.len() - 1].line + 1))).collect()
    }

    /// Returns the fragment, the line or the record of `mark`.
    pub fn to_mark_extent(&self, mark: &Span) -> Option<Extent> {
        if self.are_fragments() { Some(to_extent(mark)) } else { self.get_lines(mark).as_ref().map(lines_to_extent) }
    }

    pub fn apply_change(&mut self, change: &BufferChange) {
        self.positives.apply_change(change);
        self.negatives.apply_change(change);
        self.record_ends.apply_change(change);
        self.fields.apply_change(change);
    }
}

/// Appends `more` to `spans`, up to one more than the limit on examples, so that the search still reports the excess.
fn extend_to_limit(spans: &mut Vec<Span>, more: impl Iterator<Item = Span>) {
    spans.extend(more.take((limits::MAX_EXAMPLES + 1).saturating_sub(spans.len())));
}
