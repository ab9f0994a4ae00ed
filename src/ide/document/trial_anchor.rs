//! Tracks the position of the regex that is being tried, through edits that move, split or replace it.

use super::buffer::Buffer;
use super::change::BufferChange;
use super::edit::{Extent, Point, to_extent};
use super::tracked_spans::TrackedSpans;
use crate::text::document::Span;

/// The limits of the search in text that has replaced the tracked character.
const MAX_LINE_DISTANCE: usize = 40;
const MAX_PROBES: usize = 48;
const OPENING_DELIMITERS: [char; 4] = ['"', '\'', '`', '/'];

#[derive(Debug, Clone)]
pub(crate) struct TrialAnchor {
    /// The regex that was last found here.
    pub regex: String,
    /// One character of the regex. It follows its line through a move, or a deletion that is undone.
    character: TrackedSpans,
    /// The extent of `character`, or of the text that has replaced it.
    extent: Extent,
    /// The line that `character` was last on.
    line: usize,
}

impl TrialAnchor {
    /// Creates an anchor for `regex`, which is at `point` of `buffer`.
    pub fn new(buffer: &Buffer, point: Point, regex: &str) -> Self {
        let text = String::from(buffer.line(point.line));
        let start = text.floor_char_boundary(point.byte.min(text.len().saturating_sub(1)));
        let span = Span { line: point.line, bytes: start..text.ceil_char_boundary(start + 1) };
        let (extent, character) = (to_extent(&span), TrackedSpans::default().with_spans(vec![span]));
        Self { regex: regex.to_owned(), character, extent, line: point.line }
    }

    pub fn apply_change(&mut self, change: &BufferChange) {
        self.character.apply_change(change);
        match self.character.first() {
            Some(span) => (self.extent, self.line) = (to_extent(span), span.line),
            None => self.extent = change.edit.map_extent_inclusively(&self.extent),
        }
    }

    /// Whether an edit has deleted the tracked character.
    pub fn is_displaced(&self) -> bool {
        self.character.is_empty()
    }

    /// Returns the line that is most likely to have the regex.
    pub fn get_line(&self) -> usize {
        self.line.clamp(self.extent.start.line, self.extent.end.line)
    }

    /// Returns the points of `buffer` at which the regex may be, most likely first.
    pub fn list_probes(&self, buffer: &Buffer) -> Vec<Point> {
        let (Extent { start, end }, center) = (self.extent.clone(), self.get_line());
        let mut points = vec![start, end];
        for line in center.saturating_sub(MAX_LINE_DISTANCE).max(start.line)..=end.line.min(center + MAX_LINE_DISTANCE)
        {
            let text = String::from(buffer.line(line));
            let inner_points =
                text.match_indices(OPENING_DELIMITERS).map(|(offset, _)| Point { line, byte: offset + 1 });
            points.extend(inner_points.filter(|point| self.extent.contains(point)));
        }
        points.sort_by_key(|point| point.line.abs_diff(center));
        points.truncate(MAX_PROBES);
        points
    }
}
