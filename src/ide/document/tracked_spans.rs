//! Tracks spans through edits, including when their line is moved, or deleted and restored.
//!
//! An editor reports a move or an undo as a deletion and an insertion, so lines are identified by a hash of their text.

use std::collections::BTreeSet;
use std::ops::{Deref, Range};

use rustc_hash::{FxHashMap, FxHashSet};

use super::buffer::LineHash;
use super::change::BufferChange;
use super::edit::{Point, to_extent};
use crate::text::document::Span;

/// Spans in document order.
#[derive(Debug, Clone, Default)]
pub(crate) struct TrackedSpans {
    spans: Vec<Span>,
    /// The spans of each deleted or overwritten line, by the hash of its text.
    orphaned: FxHashMap<LineHash, Vec<Vec<Span>>>,
    /// The lines that the last change added or modified. Some editors move a line by copying it first.
    new_lines: Range<usize>,
}

/// The spans of a line whose text has just changed.
struct DisplacedLine<'a> {
    hash: LineHash,
    spans: &'a [Span],
    /// The parts of `spans` that the edit left intact, at their new positions.
    surviving: Vec<Span>,
}

/// The indexes of the lines that spans may move to, by the hash of their text.
type LinesByHash = FxHashMap<LineHash, BTreeSet<usize>>;

impl TrackedSpans {
    /// Returns a copy whose current spans are replaced by `spans`. Orphaned spans are kept.
    pub fn with_spans(&self, mut spans: Vec<Span>) -> Self {
        sort_spans(&mut spans);
        Self { spans, orphaned: self.orphaned.clone(), new_lines: self.new_lines.clone() }
    }

    pub fn on_line(&self, line: usize) -> &[Span] {
        self.on_lines(line..line + 1)
    }

    pub fn on_lines(&self, lines: Range<usize>) -> &[Span] {
        &self.spans[self.find_index_range(lines)]
    }

    /// Whether `point` is inside a span or on its boundary.
    pub fn contains_point(&self, point: Point) -> bool {
        self.on_line(point.line).iter().any(|span| (span.bytes.start..=span.bytes.end).contains(&point.byte))
    }

    /// Updates the spans for `change`. A keystroke visits only the spans on its line.
    pub fn apply_change(&mut self, change: &BufferChange) {
        let edit = &change.edit;
        let copied = std::mem::replace(&mut self.new_lines, change.new_lines());
        let indexes = self.find_index_range(edit.old.start.line..edit.old.end.line + 1);
        if edit.new_end.line != edit.old.end.line {
            for span in &mut self.spans[indexes.end..] {
                span.line = edit.new_end.line + (span.line - edit.old.end.line);
            }
        }
        let (mut unchanged, mut displaced) = (Vec::new(), Vec::new());
        let touched = self.spans[indexes.clone()].to_vec();
        for spans in touched.chunk_by(|retained, right| retained.line == right.line) {
            let (hash, surviving) = (change.before.hash_line(spans[0].line), find_surviving_spans(spans, change));
            match surviving.first().filter(|first| change.after.hash_line(first.line) == hash) {
                Some(first) => unchanged.extend(move_to_line(spans, first.line)),
                None => displaced.push(DisplacedLine { hash, spans, surviving }),
            }
        }
        let occupied_lines: FxHashSet<_> = unchanged.iter().map(|span| span.line).collect();
        self.spans.splice(indexes, unchanged);
        if displaced.is_empty() && self.orphaned.is_empty() {
            return;
        }

        let mut targets = index_lines_by_hash(change, change.new_lines().filter(|line| !occupied_lines.contains(line)));
        let copied = edit.map_extent(&(Point { line: copied.start, byte: 0 }..Point { line: copied.end, byte: 0 }));
        let copied = copied.filter(|_| displaced.iter().any(|line| line.surviving.is_empty()));
        let copied = copied.into_iter().flat_map(|lines| lines.start.line..lines.end.line);
        let mut copies = self::index_lines_by_hash(change, copied.filter(|&line| self.on_line(line).is_empty()));
        let (mut relocated, mut retained) = (Vec::new(), Vec::new());
        for DisplacedLine { hash, spans, surviving } in displaced {
            let take = |targets: &mut LinesByHash| take_nearest_line(targets.get_mut(&hash)?, spans[0].line);
            if let Some(line) = take(&mut targets).or_else(|| take(&mut copies).filter(|_| surviving.is_empty())) {
                relocated.extend(move_to_line(spans, line));
                continue;
            }
            if count_bytes(&surviving) < count_bytes(spans) {
                self.orphaned.entry(hash).or_default().push(spans.to_vec());
            }
            retained.extend(surviving);
        }
        relocated.extend(self.restore_orphaned_spans(targets, change));
        self.merge_spans(retained, relocated);
    }

    /// Removes and returns the orphaned spans whose line text occurs in `targets`, moved to that line.
    fn restore_orphaned_spans(&mut self, targets: LinesByHash, change: &BufferChange) -> Vec<Span> {
        let mut relocated = Vec::new();
        for (hash, mut lines) in targets {
            let Some(mut orphaned) = self.orphaned.remove(&hash) else { continue };
            orphaned.retain(|spans| {
                // A line that is being typed may temporarily equal the text of a deleted one.
                let may_move = !change.is_keystroke || lines.contains(&spans[0].line);
                let target = may_move.then(|| take_nearest_line(&mut lines, spans[0].line)).flatten();
                target.map(|line| relocated.extend(move_to_line(spans, line))).is_none()
            });
            self.orphaned.extend((!orphaned.is_empty()).then_some((hash, orphaned)));
        }
        relocated
    }

    /// Returns a predicate that tests by binary search whether a span overlaps any tracked span.
    pub fn build_overlap_predicate(&self) -> impl Fn(&Span) -> bool {
        let update_max_end = |max_end: &mut (usize, usize), span: &Span| {
            *max_end = (*max_end).max((span.line, span.bytes.end));
            Some(*max_end)
        };
        let max_ends: Vec<_> = self.spans.iter().scan((0, 0), update_max_end).collect();
        move |span| {
            let earlier =
                self.spans.partition_point(|other| (other.line, other.bytes.start) < (span.line, span.bytes.end));
            max_ends[..earlier].last().is_some_and(|&max_end| max_end > (span.line, span.bytes.start))
        }
    }

    /// Adds `retained` and `relocated`. A relocated span replaces the spans that it overlaps.
    fn merge_spans(&mut self, retained: Vec<Span>, relocated: Vec<Span>) {
        let lines = || retained.iter().chain(&relocated).map(|span| span.line);
        let Some((first, last)) = lines().min().zip(lines().max()) else { return };
        let (indexes, relocated) = (self.find_index_range(first..last + 1), Self::default().with_spans(relocated));
        let mut spans = [&self.spans[indexes.clone()], &retained].concat();
        let is_replaced = relocated.build_overlap_predicate();
        spans.retain(|span| !is_replaced(span));
        spans.extend_from_slice(&relocated.spans);
        sort_spans(&mut spans);
        self.spans.splice(indexes, spans);
    }

    fn find_index_range(&self, lines: Range<usize>) -> Range<usize> {
        let start_of = |line| self.spans.partition_point(|span| span.line < line);
        start_of(lines.start)..start_of(lines.end)
    }
}

impl Deref for TrackedSpans {
    type Target = [Span];

    fn deref(&self) -> &[Span] {
        &self.spans
    }
}

impl PartialEq for TrackedSpans {
    fn eq(&self, other: &Self) -> bool {
        self.spans == other.spans
    }
}

/// Maps `spans` through `change`. Drops a span that a multiline edit overlaps, because its line is joined with another.
fn find_surviving_spans(spans: &[Span], change: &BufferChange) -> Vec<Span> {
    let old = &change.edit.old;
    let is_outside_edit = |span: &&Span| to_extent(span).end <= old.start || old.end <= to_extent(span).start;
    let spans = spans.iter().filter(|span| old.start.line == old.end.line || is_outside_edit(span));
    spans.filter_map(|span| change.edit.map_span(span)).collect()
}

fn index_lines_by_hash(change: &BufferChange, lines: impl Iterator<Item = usize>) -> LinesByHash {
    let mut targets = LinesByHash::default();
    for line in lines {
        targets.entry(change.after.hash_line(line)).or_default().insert(line);
    }
    targets
}

fn take_nearest_line(lines: &mut BTreeSet<usize>, line: usize) -> Option<usize> {
    let neighbors = lines.range(..line).next_back().into_iter().chain(lines.range(line..).next());
    let nearest = *neighbors.min_by_key(|other| other.abs_diff(line))?;
    lines.take(&nearest)
}

fn move_to_line(spans: &[Span], line: usize) -> impl Iterator<Item = Span> {
    spans.iter().map(move |span| Span { line, bytes: span.bytes.clone() })
}

fn count_bytes(spans: &[Span]) -> usize {
    spans.iter().map(|span| span.bytes.len()).sum()
}

fn sort_spans(spans: &mut Vec<Span>) {
    spans.sort_unstable_by_key(|span| (span.line, span.bytes.start, span.bytes.end));
    spans.dedup();
}
