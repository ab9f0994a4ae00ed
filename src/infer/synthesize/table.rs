//! A column split into rows of units, with its alignment anchors and its text category.

use std::collections::BTreeMap;

use super::column::{ColumnValue, count_tokens};
use super::row::{UnitClass, UnitRow, UnitSplitter};
use crate::text::lexer::TokenClass;

/// The maximum number of keys that are tried as anchors in one column.
const MAX_ANCHORS: usize = 12;
/// A column with more tokens than this gets only three anchors, since each decomposition reads every token.
const LARGE_COLUMN_TOKENS: usize = 5_000;

/// With at least this many rows, a unit that occurs in only some sentences is not treated as part of their format.
pub(super) const MIN_TALL_COLUMN_ROWS: usize = 10;

#[derive(Debug)]
pub(super) struct UnitTable<'a> {
    pub(super) rows: Vec<UnitRow<'a>>,
    /// The keys to split at, in descending order of the number of rows that contain them.
    pub(super) anchors: Vec<AlignmentAnchor<'a>>,
    pub(super) text_category: TextCategory,
    pub(super) is_large: bool,
}

/// A unit key, with the minimum and maximum number of its occurrences per row.
#[derive(Debug, Clone, Copy)]
pub(super) struct AlignmentAnchor<'a> {
    pub(super) key: u64,
    pub(super) class: UnitClass,
    /// The text of the first unit with the key.
    pub(super) text: &'a str,
    row_count: usize,
    pub(super) min_count: usize,
    pub(super) max_count: usize,
}

/// How closely the rows resemble natural language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TextCategory {
    Data,
    /// Mostly words, with spaces between them.
    Phrases,
    /// Four words or more, with data among them.
    Sentences,
}

impl AlignmentAnchor<'_> {
    /// Whether the key occurs equally often in every row.
    pub(super) fn has_uniform_count(&self) -> bool {
        self.min_count == self.max_count
    }
}

impl<'a> UnitTable<'a> {
    pub(super) fn new(column: &[ColumnValue<'a>], splitter: &UnitSplitter) -> Self {
        let rows = splitter.split_column(column);
        let is_large = count_tokens(column) > LARGE_COLUMN_TOKENS;
        let mut anchors = find_anchors(&rows);
        anchors.truncate(if is_large { 3 } else { MAX_ANCHORS });
        Self { text_category: classify_text(&rows), rows, anchors, is_large }
    }

    /// Returns the cell delimiter: an anchor with the same count in all rows, too frequent to be a coincidence.
    pub(super) fn find_delimiter(&self) -> Option<&AlignmentAnchor<'a>> {
        let is_delimiter = |anchor: &&AlignmentAnchor<'_>| match anchor.text {
            "," | ";" | "|" | "\t" => true,
            _ => {
                anchor.class == UnitClass::Whitespace
                    && (self.text_category == TextCategory::Data || self.rows.len() >= MIN_TALL_COLUMN_ROWS)
            }
        };
        let uniform = self
            .anchors
            .iter()
            .filter(|anchor| anchor.has_uniform_count() && anchor.max_count * (self.rows.len() - 1) >= 4);
        uniform.filter(is_delimiter).min_by_key(|anchor| anchor.class == UnitClass::Whitespace)
    }
}

fn find_anchors<'a>(rows: &[UnitRow<'a>]) -> Vec<AlignmentAnchor<'a>> {
    let mut anchors_by_key: BTreeMap<u64, AlignmentAnchor<'a>> = BTreeMap::new();
    for row in rows {
        let mut keys: Vec<(u64, usize)> = row.units.iter().map(|unit| unit.key).zip(0..).collect();
        keys.sort_unstable();
        for occurrences in keys.chunk_by(|a, b| a.0 == b.0) {
            let ((key, first), count) = (occurrences[0], occurrences.len());
            let (text, class) = (row.get_unit_text(first), row.units[first].class);
            let anchor = anchors_by_key.entry(key).or_insert(AlignmentAnchor {
                key,
                class,
                text,
                row_count: 0,
                min_count: count,
                max_count: count,
            });
            anchor.row_count += 1;
            anchor.min_count = anchor.min_count.min(count);
            anchor.max_count = anchor.max_count.max(count);
        }
    }
    let is_word = |anchor: &AlignmentAnchor<'_>| matches!(anchor.class, UnitClass::Word(_));
    let mut anchors: Vec<AlignmentAnchor<'a>> = (anchors_by_key.into_values())
        .filter(|anchor| !is_word(anchor) || anchor.row_count > 1 || anchor.max_count > 2)
        .map(|anchor| if anchor.row_count < rows.len() { AlignmentAnchor { min_count: 0, ..anchor } } else { anchor })
        .collect();
    anchors.sort_by_key(|anchor| (std::cmp::Reverse(anchor.row_count), is_word(anchor), anchor.class));
    anchors
}

fn classify_text(rows: &[UnitRow<'_>]) -> TextCategory {
    let (chunk_count, lowercase_count) = (count_chunks(rows, None), count_chunks(rows, Some(TokenClass::Lower)));
    let max_chunks_per_word = if rows.len() < MIN_TALL_COLUMN_ROWS { 4 } else { 30 };
    if chunk_count >= 4 * rows.len() && max_chunks_per_word * lowercase_count >= chunk_count {
        TextCategory::Sentences
    } else if chunk_count > rows.len()
        && 3 * lowercase_count >= chunk_count
        && 5 * (lowercase_count + count_chunks(rows, Some(TokenClass::Title))) >= 3 * chunk_count
    {
        TextCategory::Phrases
    } else {
        TextCategory::Data
    }
}

/// Counts the whitespace-separated chunks of `rows` that are a single word of `class`, or all chunks for `None`.
pub(super) fn count_chunks(rows: &[UnitRow<'_>], class: Option<TokenClass>) -> usize {
    let chunks = rows.iter().flat_map(|row| row.units.split(|unit| unit.class == UnitClass::Whitespace));
    chunks.filter(|chunk| class.is_none() || matches!(chunk, [unit] if unit.class == UnitClass::Word(class))).count()
}
