//! Positions and ranges in a text, and their mapping through edits.

use std::ops::{Range, RangeInclusive};

use crate::text::document::Span;

/// A position between two characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) struct Point {
    /// The zero-based line index.
    pub line: usize,
    /// The byte offset in that line.
    pub byte: usize,
}

impl Point {
    /// Returns a sentinel for the end of `line`, whatever its length.
    pub fn end_of(line: usize) -> Self {
        Self { line, byte: usize::MAX }
    }
}

/// The range between two points. An empty extent is a cursor.
pub(crate) type Extent = Range<Point>;

pub(crate) fn to_extent(span: &Span) -> Extent {
    Point { line: span.line, byte: span.bytes.start }..Point { line: span.line, byte: span.bytes.end }
}

/// Returns the extent of whole `lines`, which must not be empty, without the last line break.
pub(crate) fn lines_to_extent(lines: &Range<usize>) -> Extent {
    Point { line: lines.start, byte: 0 }..Point::end_of(lines.end - 1)
}

/// Returns the lines of a selection, excluding the last if the selection ends at its start.
pub(crate) fn get_selected_lines(Extent { start, end }: &Extent) -> RangeInclusive<usize> {
    start.line..=end.line - usize::from(end.byte == 0 && start.line < end.line)
}

/// One replacement, without its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Edit {
    /// The replaced extent.
    pub old: Extent,
    /// The end of the new text.
    pub new_end: Point,
}

impl Edit {
    /// Maps `extent` through the edit, or returns `None` if all its text was deleted. Text inserted at either boundary
    /// is excluded.
    pub fn map_extent(&self, extent: &Extent) -> Option<Extent> {
        let start = if extent.start < self.old.start { extent.start } else { self.shift_point(extent.start) };
        if extent.is_empty() {
            return Some(start..start);
        }
        let end = if extent.end > self.old.end { self.shift_point(extent.end) } else { extent.end.min(self.old.start) };
        (start < end).then_some(start..end)
    }

    /// Like [`Edit::map_extent`]. If the edit splits `span` across lines, the first part is kept.
    pub fn map_span(&self, span: &Span) -> Option<Span> {
        let Extent { start, end } = self.map_extent(&to_extent(span))?;
        let end = if end.line == start.line { end } else { self.old.start };
        Some(Span { line: start.line, bytes: start.byte..end.byte })
    }

    /// Maps `extent` through the edit, and extends it over the new text if the edit touches it.
    pub fn map_extent_inclusively(&self, extent: &Extent) -> Extent {
        let start =
            if self.old.end < extent.start { self.shift_point(extent.start) } else { extent.start.min(self.old.start) };
        start..if extent.end < self.old.start { extent.end } else { self.shift_point(extent.end) }
    }

    /// Maps a `point` that is at or after the start of the edit.
    fn shift_point(&self, point: Point) -> Point {
        let point = point.max(self.old.end);
        if point.line == self.old.end.line {
            Point { line: self.new_end.line, byte: self.new_end.byte + (point.byte - self.old.end.byte) }
        } else {
            Point { line: self.new_end.line + (point.line - self.old.end.line), byte: point.byte }
        }
    }
}
