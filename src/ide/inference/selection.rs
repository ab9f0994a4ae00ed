//! Classifies a selection as a cursor, a fragment or whole lines, and converts it to spans.

use std::ops::{Range, RangeInclusive};

use crate::ide::document::edit::{Extent, Point, to_extent};
use crate::limits;
use crate::regex::matcher::Matcher;
use crate::text::document::{Document, Span};

/// The interpretation of a selected extent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum SelectionScope {
    /// Nothing is selected.
    Cursor(Point),
    /// Part of one line.
    Fragment(Span),
    /// One whole line, or several lines even if partly selected.
    Lines(RangeInclusive<usize>),
}

impl SelectionScope {
    pub fn new(document: &Document, extent: &Extent) -> Self {
        let Extent { start, end } = *extent;
        if start == end {
            return Self::Cursor(start);
        }
        let selected = |line: usize| {
            let from = if line == start.line { start.byte } else { 0 };
            from..if line == end.line { end.byte } else { document.line(line).len() }
        };
        // A selection often includes an adjacent line break or indentation, which does not count as another line.
        let has_text = |&line: &usize| document.line(line).get(selected(line)).is_some_and(|text| !is_blank(text));
        let mut lines = (start.line..=end.line).filter(has_text);
        let first = lines.next().unwrap_or(start.line);
        if let Some(last) = lines.next_back() {
            return Self::Lines(first..=last);
        }
        let (bytes, content) = (selected(first), find_content_range(document.line(first)));
        if content.is_empty() || bytes.start <= content.start && content.end <= bytes.end {
            Self::Lines(first..=first)
        } else {
            Self::Fragment(Span { line: first, bytes })
        }
    }

    /// Returns the span of each non-blank line that the selection overlaps.
    pub fn to_line_spans<'a>(&self, document: &'a Document) -> impl Iterator<Item = Span> + use<'a> {
        let lines = match self {
            Self::Cursor(Point { line, .. }) | Self::Fragment(Span { line, .. }) => *line..=*line,
            Self::Lines(lines) => lines.clone(),
        };
        let whole = |line| Span { line, bytes: 0..document.line(line).len() };
        lines.filter(|&line| !is_blank(document.line(line))).map(whole)
    }

    pub fn is_fragment(&self) -> bool {
        matches!(self, Self::Fragment(_))
    }

    /// Returns the spans that the selection means in a fragment session: a fragment itself, otherwise the matches of
    /// the first of `matchers` that matches there, or else a word.
    pub fn to_fragment_spans(&self, document: &Document, matchers: &[Matcher]) -> Vec<Span> {
        let find_matches = |line: usize, predicate: &dyn Fn(&Range<usize>) -> bool| {
            let spans = |matcher: &Matcher| -> Vec<Span> {
                matcher.find_iter(document.line(line)).filter(predicate).map(|bytes| Span { line, bytes }).collect()
            };
            matchers.iter().map(spans).find(|spans| !spans.is_empty())
        };
        let find_only_word = |line: Span| {
            let content = trim_line_span(document, line);
            find_word_at(document, to_extent(&content).start).filter(|word| *word == content)
        };
        let find_in_line =
            |line: Span| find_matches(line.line, &|_| true).unwrap_or_else(|| Vec::from_iter(find_only_word(line)));
        match *self {
            Self::Fragment(ref span) => vec![span.clone()],
            Self::Cursor(point) => find_matches(point.line, &|bytes| (bytes.start..=bytes.end).contains(&point.byte))
                .unwrap_or_else(|| Vec::from_iter(find_word_at(document, point))),
            Self::Lines(_) => {
                self.to_line_spans(document).flat_map(find_in_line).take(limits::MAX_EXAMPLES + 1).collect()
            }
        }
    }
}

/// Returns the longest span around `point` that contains no whitespace, bracket, quote or field separator.
fn find_word_at(document: &Document, point: Point) -> Option<Span> {
    let in_word = |c: char| !c.is_whitespace() && !"()[]{}<>\"'`,;=|".contains(c);
    let (before, after) = document.line(point.line).split_at_checked(point.byte)?;
    let start = before.trim_end_matches(in_word).len();
    let end = before.len() + after.len() - after.trim_start_matches(in_word).len();
    (start < end).then_some(Span { line: point.line, bytes: start..end })
}

/// Returns the span of `line` without leading and trailing whitespace.
pub(crate) fn trim_line_span(document: &Document, line: Span) -> Span {
    Span { bytes: find_content_range(document.line(line.line)), ..line }
}

fn find_content_range(line: &str) -> Range<usize> {
    let start = line.len() - line.trim_start().len();
    start..line.trim_end().len().max(start)
}

fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}
