//! Splits an expression into segments, each with the text that it matches in every row.

use std::ops::Range;

use crate::regex::expr::{Expr, ExprKind};
use crate::regex::matcher::{CaptureMatcher, Captures};
use crate::text::lexer::split_runs;
use crate::text::sample::sort_distinct;

/// Characters that separate values. Other punctuation, such as `.` and `/`, joins the parts of one value.
const SEPARATORS: &str = " \t,;|\"'()[]{}<>=:";

/// A byte range of a line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cell<'a> {
    /// The index of the regex match that contains the cell.
    pub row: usize,
    pub line: &'a str,
    pub start: usize,
    pub end: usize,
}

impl<'a> Cell<'a> {
    pub(super) fn text(&self) -> &'a str {
        &self.line[self.start..self.end]
    }

    pub(super) fn before(&self) -> &'a str {
        &self.line[..self.start]
    }

    pub(super) fn after(&self) -> &'a str {
        &self.line[self.end..]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.start == self.end
    }

    /// Returns the subrange `bytes`, which is relative to the start of the cell.
    pub(super) fn slice(&self, bytes: Range<usize>) -> Self {
        Self { start: self.start + bytes.start, end: self.start + bytes.end, ..*self }
    }

    pub(super) fn take_prefix(&self, length: usize) -> Self {
        self.slice(0..length)
    }

    pub(super) fn skip_prefix(&self, length: usize) -> Self {
        Self { start: self.start + length, ..*self }
    }

    /// Returns whether this covers exactly one cell of a delimited line, which makes it one value even with spaces.
    pub(super) fn is_whole_table_cell(&self) -> bool {
        let before = self.before().strip_suffix(' ').filter(|rest| rest.ends_with([',', ';'])).unwrap_or(self.before());
        let sides = [before.chars().next_back(), self.after().chars().next()];
        let Some(delimiter) = sides[0].or(sides[1]).filter(|&c| ",;|\t\"".contains(c)) else { return false };
        let is_padded = delimiter != '"' && self.text().starts_with(' ');
        sides.iter().flatten().all(|&side| side == delimiter) && !is_padded && !self.text().contains([delimiter, '='])
    }

    /// Returns the prefix before the first character for which `is_terminator` is true.
    pub(super) fn take_until(&self, is_terminator: impl Fn(char) -> bool) -> Self {
        self.text().find(is_terminator).map_or(*self, |end| self.take_prefix(end))
    }
}

/// One element of a concatenation, with the cell that it matches in each row.
#[derive(Debug, Clone)]
pub(super) struct ExprSegment<'a> {
    pub expr: Expr,
    pub cells: Vec<Cell<'a>>,
}

impl<'a> ExprSegment<'a> {
    /// Merges the adjacent `segments` into one.
    pub fn join(segments: &[Self]) -> Self {
        let (first, last) = (&segments[0], &segments[segments.len() - 1]);
        let cells = first.cells.iter().zip(&last.cells).map(|(first, last)| Cell { end: last.end, ..*first });
        Self { expr: concat_segments(segments), cells: cells.collect() }
    }

    pub fn as_literal(&self) -> Option<&str> {
        if let ExprKind::Literal(text) = self.expr.kind() { Some(text) } else { None }
    }

    /// If the segment is optional, returns its body with the non-empty cells. Returns `None` if all cells are empty.
    pub fn to_optional_body(&self) -> Option<Self> {
        let ExprKind::Repeat { body, min: 0, max: Some(1) } = self.expr.kind() else { return None };
        let cells: Vec<_> = self.cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
        (!cells.is_empty()).then(|| Self { expr: Expr::clone(body), cells })
    }

    /// Returns whether this is an optional bracketed suffix of the preceding word, as in `Source{12}`.
    pub fn is_bracketed_suffix(&self) -> bool {
        let is_attached = |cell: &Cell<'_>| {
            let is_closed = cell.text().starts_with(['{', '(', '[']) && cell.text().ends_with(['}', ')', ']']);
            cell.is_empty() || (is_closed && !cell.after().starts_with(':'))
        };
        self.expr.is_nullable() && self.cells.iter().all(is_attached) && !self.cells.iter().all(Cell::is_empty)
    }

    /// Returns whether the segment matches only spaces and tabs.
    pub fn is_whitespace(&self) -> bool {
        matches_only(&self.expr, &|c| c == ' ' || c == '\t')
    }

    /// Returns whether the segment is an unbounded repetition of a class that includes letters and spaces.
    pub fn is_free_text(&self) -> bool {
        let ExprKind::Repeat { body, max: None, .. } = self.expr.kind() else { return false };
        body.as_set().is_some_and(|set| set.contains(' ') && set.contains('a'))
    }
}

/// Splits `expr` into segments and records their submatches in the `cells` that `expr` matches. Literals are split
/// before and after each separator.
pub(super) fn split_into_segments<'a>(expr: &Expr, cells: &[Cell<'a>]) -> Vec<ExprSegment<'a>> {
    let parts = expr.clone().into_sequence().into_iter().flat_map(|part| match part.kind() {
        ExprKind::Literal(text) => split_runs(text, |c| !is_separator(c), |_| false).map(Expr::literal).collect(),
        _ => vec![part],
    });
    let mut segments: Vec<_> = parts.map(|expr| ExprSegment { expr, cells: Vec::with_capacity(cells.len()) }).collect();
    let matcher =
        CaptureMatcher::new(&Expr::concat(segments.iter().map(|segment| segment.expr.without_captures().capture(""))));
    let mut captures = Captures::default();
    for cell in cells {
        if matcher.match_whole(cell.text(), &mut captures) {
            segments
                .iter_mut()
                .zip(captures.groups().flatten())
                .for_each(|(segment, bytes)| segment.cells.push(cell.slice(bytes)));
        }
    }
    segments
}

pub(super) fn concat_segments(segments: &[ExprSegment<'_>]) -> Expr {
    Expr::concat(segments.iter().map(|segment| segment.expr.clone()))
}

/// Returns the distinct non-empty texts of `cells`, sorted.
pub(super) fn collect_distinct_values<'a>(cells: &[Cell<'a>]) -> Vec<&'a str> {
    sort_distinct(cells.iter().map(Cell::text).filter(|text| !text.is_empty()))
}

/// Returns the result of `extract` if it is the same for all `cells`.
pub(super) fn find_common_value<'a, T: PartialEq>(
    cells: &[Cell<'a>],
    extract: impl Fn(&Cell<'a>) -> Option<T>,
) -> Option<T> {
    let first = extract(cells.first()?)?;
    cells.iter().all(|cell| extract(cell).as_ref() == Some(&first)).then_some(first)
}

pub(super) fn is_separator(c: char) -> bool {
    SEPARATORS.contains(c)
}

/// Returns whether every character in the literals and classes of `expr` satisfies `predicate`.
pub(super) fn matches_only(expr: &Expr, predicate: &impl Fn(char) -> bool) -> bool {
    match expr.kind() {
        ExprKind::Literal(text) => text.chars().all(predicate),
        ExprKind::Class(set) => set.chars().all(predicate),
        _ => expr.children().iter().all(|child| matches_only(child, predicate)),
    }
}
