//! The position of a column and the properties of its values, learned from sample rows.

use rustc_hash::FxHashMap;

use super::assignment::{RowFit, assign_words};
use super::words::{SampleLine, Word};
use crate::text::fraction::{fraction, fraction_where};

/// The fraction of a column's values that must share an edge for the column to be aligned at it.
const MIN_ALIGNED_FRACTION: f32 = 0.6;
/// The fraction of the rows that have a value in a column that is required.
const MIN_REQUIRED_FRACTION: f32 = 0.9;

#[derive(Debug, Clone)]
pub(super) struct Column {
    /// The first position of the title and the values that do not overflow.
    pub start: usize,
    /// The position after them.
    pub end: usize,
    /// The position at which most values start, if there is one.
    pub left_edge: Option<usize>,
    /// The position at which most values end, if there is one.
    pub right_edge: Option<usize>,
    /// Whether nearly all rows have a value. `None` until rows are seen.
    pub is_required: Option<bool>,
    /// Whether values may have several words.
    pub has_phrases: bool,
}

impl Column {
    /// Returns the prior for a column under `title`: its values are aligned with either edge.
    fn from_title(title: &Word) -> Self {
        let &Word { start, end, .. } = title;
        Self { start, end, left_edge: Some(start), right_edge: Some(end), is_required: None, has_phrases: true }
    }

    /// Whether a value from `start` to `end` is at an edge, or overlaps a column that has none.
    pub fn is_aligned(&self, start: usize, end: usize) -> bool {
        match (self.left_edge, self.right_edge) {
            (None, None) => start < self.end && self.start < end,
            (left_edge, right_edge) => left_edge == Some(start) || right_edge == Some(end),
        }
    }

    /// Learns from `values`, the non-empty cells of the column in `row_count` rows. The column stays within `limits`.
    fn fit_values(&mut self, values: &[(&str, &Word)], row_count: usize, limits: (usize, usize)) {
        self.is_required = Some(fraction(values.len(), row_count) >= MIN_REQUIRED_FRACTION);
        if values.is_empty() {
            return;
        }
        self.has_phrases = fraction_where(values, |(text, _)| text.contains(char::is_whitespace)) > 0.0;
        self.left_edge = find_common_position(values.iter().map(|(_, value)| value.start));
        self.right_edge = find_common_position(values.iter().map(|(_, value)| value.end));
        for (_, value) in values {
            if self.is_aligned(value.start, value.end) && limits.0 <= value.start && value.end <= limits.1 {
                (self.start, self.end) = (self.start.min(value.start), self.end.max(value.end));
            }
        }
    }
}

/// Returns the columns under `titles`, fitted to those of `rows` that agree with them.
pub(super) fn learn_columns(titles: &[Word], rows: &[&SampleLine<'_>]) -> Vec<Column> {
    let mut columns: Vec<Column> = titles.iter().map(Column::from_title).collect();
    for (index, [left, right]) in titles.array_windows().enumerate() {
        // Between two right-aligned columns, all text belongs to the second, however far from its title.
        if is_right_aligned(left, rows) && is_right_aligned(right, rows) {
            columns[index + 1].start = right.start.min(left.end + 1);
        }
    }
    let fits = rows.iter().map(|row| (row.text, assign_words(&row.words, &columns)));
    let fits: Vec<(&str, RowFit)> = fits.filter(|(_, fit)| fit.is_row()).collect();
    for index in 0..columns.len() {
        let values =
            fits.iter().filter_map(|(line, fit)| fit.cells[index].as_ref().map(|cell| (cell.get_text(line), cell)));
        let min_start = index.checked_sub(1).map_or(0, |previous| columns[previous].end + 1);
        let max_end = columns.get(index + 1).map_or(usize::MAX, |next| next.start.saturating_sub(1));
        columns[index].fit_values(&values.collect::<Vec<_>>(), fits.len(), (min_start, max_end));
    }
    columns
}

/// Whether nearly all of `rows` have a word that ends with `title`, but not one that starts with it.
fn is_right_aligned(title: &Word, rows: &[&SampleLine<'_>]) -> bool {
    let is_common = |is_at_edge: &dyn Fn(&Word) -> bool| {
        fraction_where(rows, |row| row.words.iter().any(is_at_edge)) >= MIN_REQUIRED_FRACTION
    };
    is_common(&|word| word.end == title.end) && !is_common(&|word| word.start == title.start)
}

/// Returns the value of at least [`MIN_ALIGNED_FRACTION`] of `positions`.
fn find_common_position(positions: impl ExactSizeIterator<Item = usize>) -> Option<usize> {
    let (total_count, mut counts) = (positions.len(), FxHashMap::<usize, usize>::default());
    positions.for_each(|position| *counts.entry(position).or_default() += 1);
    counts.into_iter().find(|&(_, count)| fraction(count, total_count) >= MIN_ALIGNED_FRACTION).map(|entry| entry.0)
}
