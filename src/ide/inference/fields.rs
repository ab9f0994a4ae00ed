//! The named fields that the user has marked inside examples.

use crate::ide::document::change::BufferChange;
use crate::ide::document::edit::{Extent, to_extent};
use crate::ide::document::tracked_spans::TrackedSpans;
use crate::infer::{Example, Field};
use crate::text::document::Span;

/// Each field name with its spans, in the order in which the names were added.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct NamedFields(Vec<(String, TrackedSpans)>);

impl NamedFields {
    /// Returns a copy with the field `name` at `field_span`. It replaces the fields that it overlaps, and any field
    /// with the same name in `example`.
    pub fn with_field(&self, name: &str, field_span: &Span, example: &Extent) -> Self {
        let mut fields = self.without_matching(|field_name, span| {
            is_overlapping(&to_extent(span), &if field_name == name { example.clone() } else { to_extent(field_span) })
        });
        match fields.0.iter_mut().find(|(field_name, _)| field_name == name) {
            Some((_, spans)) => *spans = spans.with_spans([spans, std::slice::from_ref(field_span)].concat()),
            None => fields.0.push((name.to_owned(), TrackedSpans::default().with_spans(vec![field_span.clone()]))),
        }
        fields
    }

    /// Returns a copy without the fields that contain one of `selections`.
    pub fn without_fields_at(&self, selections: &[Extent]) -> Self {
        self.without_matching(|_, span| {
            selections
                .iter()
                .any(|selection| to_extent(span).start <= selection.start && selection.end <= to_extent(span).end)
        })
    }

    /// Iterates over the name and the span of each field value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Span)> {
        self.0.iter().flat_map(|(name, spans)| spans.iter().map(move |span| (name.as_str(), span)))
    }

    /// Converts the fields inside `examples` to those of an inference request.
    pub fn to_request_fields<'a>(&'a self, examples: &[Example<'a>]) -> Vec<Field<'a>> {
        let field = |name: &'a str, span: &Span| {
            let (example, example_span) = examples.iter().find_map(|candidate| {
                Some((candidate.text, candidate.span.as_ref().filter(|candidate| contains_span(candidate, span))?))
            })?;
            Some(Field {
                name,
                example,
                bytes: span.bytes.start - example_span.bytes.start..span.bytes.end - example_span.bytes.start,
            })
        };
        let mut fields: Vec<_> = self.iter().filter_map(|(name, span)| field(name, span)).collect();
        // Two lines with the same text are one example.
        fields.dedup();
        fields
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|(_, spans)| spans.is_empty())
    }

    pub fn apply_change(&mut self, change: &BufferChange) {
        self.0.iter_mut().for_each(|(_, spans)| spans.apply_change(change));
    }

    pub fn without_matching(&self, should_remove: impl Fn(&str, &Span) -> bool) -> Self {
        let filter_field = |(name, spans): &(String, TrackedSpans)| {
            let kept: Vec<_> = spans.iter().filter(|span| !should_remove(name, span)).cloned().collect();
            (spans.is_empty() || !kept.is_empty()).then(|| (name.clone(), spans.with_spans(kept)))
        };
        Self(self.0.iter().filter_map(filter_field).collect())
    }
}

pub(crate) fn contains_span(outer: &Span, inner: &Span) -> bool {
    outer.line == inner.line && outer.bytes.start <= inner.bytes.start && inner.bytes.end <= outer.bytes.end
}

fn is_overlapping(a: &Extent, b: &Extent) -> bool {
    a.start < b.end && b.start < a.end
}
