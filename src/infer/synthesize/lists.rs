//! Decompositions of a column into list items and separators.

use std::ops::Range;

use super::decomposition::Decomposition;
use super::row::{AlignmentUnit, UnitClass, UnitRow};
use super::table::{AlignmentAnchor, UnitTable, count_chunks};
use crate::text::lexer::TokenClass;

/// Rows with equally many separators are treated as lists, not as columns, only from this separator count.
const MIN_UNIFORM_SEPARATORS: usize = 4;

/// The unit range of each separator in one row.
type SeparatorRanges = Vec<Range<usize>>;

/// Returns list decompositions for each anchor of `table` that passes `is_allowed` and can be a separator.
pub(super) fn propose_lists<'a>(
    table: &UnitTable<'a>,
    is_allowed: impl Fn(&AlignmentAnchor<'_>) -> bool,
) -> Vec<Decomposition<'a>> {
    let rows = &table.rows;
    let mut decompositions = Vec::new();
    for anchor in table.anchors.iter().filter(|anchor| is_allowed(anchor) && is_possible_separator(rows, anchor)) {
        let padded: Vec<SeparatorRanges> = rows.iter().map(|row| find_padded_separators(row, anchor)).collect();
        let extended = find_extended_separators(rows, anchor);
        decompositions.extend(build_list(rows, &padded));
        if extended != padded {
            decompositions.extend(build_list(rows, &extended));
        }
    }
    decompositions
}

fn is_possible_separator(rows: &[UnitRow<'_>], anchor: &AlignmentAnchor<'_>) -> bool {
    let is_repeated = !anchor.has_uniform_count() || anchor.max_count >= MIN_UNIFORM_SEPARATORS;
    is_repeated
        && match anchor.class {
            UnitClass::Symbol => true,
            UnitClass::Word(_) => anchor.max_count > 1,
            // The lowercase words of a sentence are free text, whereas the words of a proper name are a list.
            UnitClass::Whitespace => 4 * count_chunks(rows, Some(TokenClass::Lower)) < count_chunks(rows, None),
            _ => false,
        }
}

/// Returns the range of each occurrence of `anchor` in `row`, including the adjacent whitespace.
fn find_padded_separators(row: &UnitRow<'_>, anchor: &AlignmentAnchor) -> SeparatorRanges {
    let mut end = 0;
    let separators = row.find_key(anchor.key).map(|index| {
        let units = row.extend_over_whitespace(index..index + 1);
        std::mem::replace(&mut end, units.end).max(units.start)..units.end
    });
    separators.collect()
}

/// Returns the range of each run of `anchor`, extended by the text common to all runs, as in ` -> ` or `&id=`.
fn find_extended_separators(rows: &[UnitRow<'_>], anchor: &AlignmentAnchor) -> Vec<SeparatorRanges> {
    /// The maximum number of units by which a separator is extended on one side.
    const MAX_EXTENSION_UNITS: usize = 4;
    let runs = |row: &UnitRow<'_>| {
        let indexes: Vec<usize> = row.find_key(anchor.key).collect();
        indexes.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
    };
    let mut row_separators: Vec<SeparatorRanges> = rows.iter().map(runs).collect();
    for extend in [|units: &mut Range<usize>| units.end += 1, |units: &mut Range<usize>| units.start -= 1] {
        for _ in 0..MAX_EXTENSION_UNITS {
            if !rows
                .iter()
                .zip(&row_separators)
                .all(|(row, separators)| get_item_ranges(row, separators).all(|item| !item.is_empty()))
            {
                break;
            }
            let mut extended = row_separators.clone();
            extended.iter_mut().flatten().for_each(extend);
            let mut texts = rows
                .iter()
                .zip(&extended)
                .flat_map(|(row, ranges)| ranges.iter().map(|units| row.slice(units.clone()).text));
            let first = texts.next();
            let has_items = rows
                .iter()
                .zip(&extended)
                .all(|(row, ranges)| get_item_ranges(row, ranges).all(|item| !item.is_empty()));
            if !has_items || texts.any(|text| Some(text) != first) {
                break;
            }
            row_separators = extended;
        }
    }
    row_separators
}

fn get_item_ranges(row: &UnitRow<'_>, separators: &SeparatorRanges) -> impl Iterator<Item = Range<usize>> {
    let starts = std::iter::once(0).chain(separators.iter().map(|units| units.end));
    let ends = separators.iter().map(|units| units.start).chain([row.units.len()]);
    starts.zip(ends).map(|(start, end)| start..end)
}

/// Splits `rows` at `separators`. Returns `None` if a separator always starts or ends a row: that is split off first.
fn build_list<'a>(rows: &[UnitRow<'a>], separators: &[SeparatorRanges]) -> Option<Decomposition<'a>> {
    let lists = || rows.iter().zip(separators);
    let with_separators = || lists().filter(|(_, ranges)| !ranges.is_empty());
    let is_leading = with_separators().all(|(_, ranges)| ranges[0].start == 0);
    let is_trailing = with_separators().all(|(row, ranges)| ranges[ranges.len() - 1].end == row.units.len());
    if is_leading || is_trailing {
        return None;
    }
    // Rows with equal item counts are lists only if all items have the same signatures. Otherwise they are columns.
    let mut signatures = lists().flat_map(|(row, ranges)| {
        get_item_ranges(row, ranges).map(|units| row.units[units].iter().map(AlignmentUnit::to_signature))
    });
    let first = signatures.next()?;
    let has_equal_counts = separators.iter().all(|ranges| ranges.len() == separators[0].len());
    if has_equal_counts && !signatures.all(|signature| signature.eq(first.clone())) {
        return None;
    }
    let item = Decomposition::from_values(
        lists().flat_map(|(row, ranges)| get_item_ranges(row, ranges).map(|units| row.slice(units))).collect(),
    );
    let separator = Decomposition::from_values(
        lists().flat_map(|(row, ranges)| ranges.iter().map(|units| row.slice(units.clone()))).collect(),
    );
    let counts: Vec<usize> = separators.iter().map(|ranges| ranges.len() + 1).collect();
    Some(Decomposition::list(item, separator, &counts))
}
