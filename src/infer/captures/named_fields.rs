//! Adds capture groups for the fields that the user named, and for no other values.

use std::ops::Range;

use super::column::ColumnSynthesizer;
use super::segments::{Cell, ExprSegment, concat_segments, is_separator, split_into_segments};
use crate::regex::expr::{Expr, ExprKind};
use crate::regex::matcher::{CaptureMatcher, Captures};
use crate::text::direction::StringEnd;

/// Fewer constant letters are part of a format, as in `0x1f`, `12ms` or `09T10:15Z`.
const MIN_WORD_LETTERS: usize = 3;

/// The byte range of a named field in the line of one row.
#[derive(Debug, Clone)]
pub(crate) struct FieldExample<'a> {
    pub name: &'a str,
    pub row: usize,
    pub bytes: Range<usize>,
}

impl FieldExample<'_> {
    pub(super) fn get_boundary(&self, end: StringEnd) -> usize {
        end.select((self.bytes.start, self.bytes.end))
    }

    pub(super) fn find_cell<'c>(&self, cells: &[Cell<'c>]) -> Option<Cell<'c>> {
        cells.iter().copied().find(|cell| cell.row == self.row)
    }

    fn is_inside(&self, segment: &ExprSegment<'_>) -> bool {
        self.find_cell(&segment.cells).is_some_and(|cell| cell.start <= self.bytes.start && self.bytes.end <= cell.end)
    }
}

impl ColumnSynthesizer<'_> {
    /// Adds one group per field name in `field_examples`. Returns `None` if a field cannot be located in `expr`.
    pub fn capture_named_fields(
        &self,
        mut expr: Expr,
        cells: &[Cell<'_>],
        field_examples: &[FieldExample<'_>],
        generalizes_literals: bool,
    ) -> Option<Expr> {
        for (index, field) in field_examples.iter().enumerate() {
            if field_examples[..index].iter().all(|earlier| earlier.name != field.name) {
                let examples: Vec<_> =
                    field_examples.iter().filter(|other| other.name == field.name).cloned().collect();
                expr = self.capture_field(&expr, cells, &examples, generalizes_literals)?;
            }
        }
        Some(expr)
    }

    /// Adds the group for one field, whose occurrences are `examples`.
    fn capture_field(
        &self,
        expr: &Expr,
        cells: &[Cell<'_>],
        examples: &[FieldExample<'_>],
        generalizes_literals: bool,
    ) -> Option<Expr> {
        let (mut segments, field) = (split_into_segments(expr, cells), &examples[0]);
        for end in [StringEnd::Start, StringEnd::End] {
            if let Some(segment) = segments.iter_mut().find(|segment| field.is_inside(segment))
                && let Some(inner) = segment.to_optional_body()
            {
                segment.expr =
                    self.capture_field(&inner.expr, &inner.cells, examples, generalizes_literals)?.optional();
                return Some(concat_segments(&segments));
            }
            let boundary = field.get_boundary(end);
            let contains_boundary = |segment: &ExprSegment<'_>| {
                field.find_cell(&segment.cells).is_some_and(|cell| cell.start < boundary && boundary < cell.end)
            };
            if let Some(index) = segments.iter().position(contains_boundary) {
                let halves = self.split_segment(&segments[index], examples, end)?;
                segments.splice(index..=index, halves);
                // The split may have dropped rows that lack the field.
                let rows: Vec<usize> = segments[index].cells.iter().map(|cell| cell.row).collect();
                segments
                    .iter_mut()
                    .for_each(|segment| segment.cells.retain(|cell| rows.binary_search(&cell.row).is_ok()));
            }
        }
        let field_range = find_field_segments(&segments, field)?;
        let value = ExprSegment::join(&segments[field_range.clone()]);
        let body = if generalizes_literals && value.as_literal().is_some() {
            self.synthesize_non_literal(&value.cells)
        } else if generalizes_literals && has_constant_word(&value.expr) {
            self.synthesize_whole_value(&value.cells).unwrap_or(value.expr)
        } else {
            value.expr
        };
        let has_no_captures = body == body.without_captures();
        has_no_captures.then(|| {
            Expr::concat([
                concat_segments(&segments[..field_range.start]),
                body.capture(field.name),
                concat_segments(&segments[field_range.end..]),
            ])
        })
    }
}

/// Whether `expr` requires or lists a word, as `orders\.\w+` does. Other values of a field need not have it.
fn has_constant_word(expr: &Expr) -> bool {
    match expr.kind() {
        ExprKind::Literal(text) => text.chars().filter(|c| c.is_alphabetic()).count() >= MIN_WORD_LETTERS,
        _ => expr.children().iter().any(has_constant_word),
    }
}

/// Returns the index range of the `segments` that cover `field`. It includes adjacent segments that are empty in the
/// field's row but continue the value in other rows, such as a sign or a fractional part.
fn find_field_segments(segments: &[ExprSegment<'_>], field: &FieldExample<'_>) -> Option<Range<usize>> {
    let is_empty = |segment: &ExprSegment<'_>| field.find_cell(&segment.cells).is_some_and(|cell| cell.is_empty());
    let has_boundary = |segment: &ExprSegment<'_>, end: StringEnd| {
        !is_empty(segment)
            && field
                .find_cell(&segment.cells)
                .is_some_and(|cell| end.select((cell.start, cell.end)) == field.get_boundary(end))
    };
    let first = segments.iter().position(|segment| has_boundary(segment, StringEnd::Start))?;
    let last = segments.iter().position(|segment| has_boundary(segment, StringEnd::End))?;
    let continues = |segment: &ExprSegment<'_>, near: StringEnd| {
        let is_joined = |cell: &Cell<'_>| !near.iter_inward(cell.text().chars()).next().is_some_and(is_separator);
        let is_in_cell = field.find_cell(&segment.cells).is_some_and(|cell| {
            let is_words = |cell: &Cell<'_>| !cell.text().contains(|c| c != ' ' && is_separator(c));
            Cell { start: field.bytes.start, end: field.bytes.end, ..cell }.is_whole_table_cell()
                && segment.cells.iter().all(is_words)
        });
        let is_part = is_in_cell
            || segment.cells.iter().all(is_joined)
            || (near == StringEnd::Start && segment.is_bracketed_suffix());
        is_empty(segment) && !matches!(segment.expr.kind(), ExprKind::Capture { .. }) && is_part
    };
    let before = segments[..first].iter().rev().take_while(|segment| continues(segment, StringEnd::End)).count();
    let after = segments[last + 1..].iter().take_while(|segment| continues(segment, StringEnd::Start)).count();
    Some(first - before..last + 1 + after)
}

/// Returns whether the groups of `expr` capture exactly the byte ranges in `field_examples`.
pub(super) fn captures_field_examples(expr: &Expr, cells: &[Cell<'_>], field_examples: &[FieldExample<'_>]) -> bool {
    let (matcher, names, mut captures) = (CaptureMatcher::new(expr), expr.capture_names(), Captures::default());
    field_examples.iter().all(|field| {
        field.find_cell(cells).is_some_and(|cell| {
            let expected = (field.name, Some(field.bytes.start - cell.start..field.bytes.end - cell.start));
            matcher.match_whole(cell.text(), &mut captures)
                && names.iter().copied().zip(captures.groups()).any(|group| group == expected)
        })
    })
}
