//! Decompositions that split all rows of a column into a sequence.

use std::collections::BTreeSet;
use std::ops::Range;

use super::decomposition::Decomposition;
use super::row::{AlignmentUnit, UnitClass, UnitRow};
use super::table::{AlignmentAnchor, TextCategory};
use crate::text::lexer::TokenClass;

/// The maximum number of distinct first or last words of sentences that are treated as keywords.
const MAX_KEYWORDS: usize = 3;

/// The end of a row that unit indexes are relative to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum RowEnd {
    Start,
    End,
}

impl RowEnd {
    const BOTH: [Self; 2] = [Self::Start, Self::End];

    fn get_unit<'r>(self, row: &'r UnitRow<'_>, index: usize) -> Option<&'r AlignmentUnit> {
        if self == Self::Start { row.units.get(index) } else { row.units.iter().nth_back(index) }
    }

    /// Returns the range of the `len` units nearest to this end.
    fn get_unit_range(self, row: &UnitRow<'_>, len: usize) -> Range<usize> {
        if self == Self::Start { 0..len } else { row.units.len() - len..row.units.len() }
    }

    /// Returns the index that splits off the `len` units nearest to this end.
    fn get_split_index(self, row: &UnitRow<'_>, len: usize) -> usize {
        if self == Self::Start { len } else { row.units.len() - len }
    }

    /// Whether all `rows` have the same key at `index`.
    fn has_equal_keys(self, rows: &[UnitRow<'_>], index: usize) -> bool {
        let key = |row: &UnitRow<'_>| self.get_unit(row, index).map(|unit| unit.key);
        key(&rows[0]).is_some() && rows.iter().all(|row| key(row) == key(&rows[0]))
    }

    /// Whether the units at `index` can form one column: their keys are equal, or they are all words and numbers.
    fn is_aligned(self, rows: &[UnitRow<'_>], index: usize) -> bool {
        self.has_equal_keys(rows, index)
            || rows.iter().all(|row| self.get_unit(row, index).is_some_and(AlignmentUnit::is_alphanumeric))
    }

    /// Counts the units from this end, up to `max_len`, whose text is equal in all `rows`. A run of one symbol, such
    /// as `###`, is never split.
    fn count_common_units(self, rows: &[UnitRow<'_>], max_len: usize) -> usize {
        fn get_text<'a>(side: RowEnd, row: &UnitRow<'a>, index: usize) -> &'a str {
            row.get_unit_text(if side == RowEnd::Start { index } else { row.units.len() - 1 - index })
        }
        let is_common =
            |&index: &usize| rows.iter().all(|row| get_text(self, row, index) == get_text(self, &rows[0], index));
        let splits_run = |row: &UnitRow<'_>, len: usize| {
            let pair = self.get_unit(row, len - 1).zip(self.get_unit(row, len));
            pair.is_some_and(|(last, next)| last.class == UnitClass::Symbol && last.key == next.key)
        };
        let common = (0..max_len).take_while(is_common).count();
        (1..=common).rfind(|&len| !rows.iter().any(|row| splits_run(row, len))).unwrap_or(0)
    }
}

/// Splits off the brackets, if each row is a single group with the same opening bracket.
pub(super) fn split_brackets<'a>(rows: &[UnitRow<'a>]) -> Option<Decomposition<'a>> {
    let is_group = |row: &UnitRow<'_>| matches!(&row.units[..], [unit] if unit.class == UnitClass::Group);
    let part = |tokens: fn(usize) -> Range<usize>| {
        Decomposition::from_values(rows.iter().map(|row| row.value.slice(tokens(row.value.tokens.len()))).collect())
    };
    (rows.iter().all(is_group) && RowEnd::Start.has_equal_keys(rows, 0))
        .then(|| Decomposition::sequence([part(|_| 0..1), part(|len| 1..len - 1), part(|len| len - 1..len)]))
}

/// Splits off the common prefix and the common suffix of `rows`.
pub(super) fn split_common_affixes<'a>(rows: &[UnitRow<'a>]) -> Option<Decomposition<'a>> {
    let shortest = rows.iter().map(|row| row.units.len()).min()?;
    let prefix_len = RowEnd::Start.count_common_units(rows, shortest);
    let suffix_len = RowEnd::End.count_common_units(rows, shortest - prefix_len);
    (prefix_len + suffix_len > 0)
        .then(|| Decomposition::split_rows(rows, |row| [prefix_len, RowEnd::End.get_split_index(row, suffix_len)]))
}

/// Splits `rows` into a column per unit, if all their units are aligned.
pub(super) fn split_aligned_units<'a>(rows: &[UnitRow<'a>]) -> Option<Decomposition<'a>> {
    let len = rows[0].units.len();
    let has_equal_lengths = len > 1 && rows.iter().all(|row| row.units.len() == len);
    (has_equal_lengths && (0..len).all(|index| RowEnd::Start.is_aligned(rows, index)))
        .then(|| Decomposition::split_rows(rows, |_| 1..len))
}

/// For each end of `rows`, splits off a column per aligned unit, up to the last non-whitespace unit with equal keys.
pub(super) fn split_aligned_ends<'a>(rows: &[UnitRow<'a>]) -> impl Iterator<Item = Decomposition<'a>> {
    RowEnd::BOTH.into_iter().filter_map(move |side| {
        let is_whitespace =
            |index| side.get_unit(&rows[0], index).is_some_and(|unit| unit.class == UnitClass::Whitespace);
        let aligned_count = (0..).take_while(|&index| side.is_aligned(rows, index)).count();
        let last = (0..aligned_count).rfind(|&index| side.has_equal_keys(rows, index) && !is_whitespace(index))?;
        let len = last + 1 + usize::from(last + 1 < aligned_count && is_whitespace(last + 1));
        Some(Decomposition::split_rows(rows, |row| {
            let units = side.get_unit_range(row, len);
            units.start..=units.end
        }))
    })
}

/// Splits around every occurrence of `anchor` if its count is uniform, and otherwise around the first or the last.
/// If only some rows contain it, the suffix from the first occurrence or the prefix through the last is optional.
pub(super) fn split_at_anchor<'a>(rows: &[UnitRow<'a>], anchor: &AlignmentAnchor<'_>) -> Vec<Decomposition<'a>> {
    let has_only_anchors = rows
        .iter()
        .flat_map(|row| &row.units)
        .all(|unit| unit.key == anchor.key || unit.class == UnitClass::Whitespace);
    let includes_whitespace = !has_only_anchors && (anchor.class == UnitClass::Symbol || anchor.min_count == 0);
    let get_bounds = |row: &UnitRow<'a>, index: usize| {
        let units = if includes_whitespace { row.extend_over_whitespace(index..index + 1) } else { index..index + 1 };
        [units.start, units.end]
    };
    let first = |row: &UnitRow<'a>| row.find_key(anchor.key).next().map(|index| get_bounds(row, index));
    let last = |row: &UnitRow<'a>| row.find_key(anchor.key).next_back().map(|index| get_bounds(row, index));
    if anchor.has_uniform_count() {
        vec![Decomposition::split_rows(rows, |row| {
            row.find_key(anchor.key).flat_map(|index| get_bounds(row, index)).collect::<Vec<_>>()
        })]
    } else if anchor.min_count > 0 {
        vec![
            Decomposition::split_rows(rows, |row| first(row).unwrap_or_default()),
            Decomposition::split_rows(rows, |row| last(row).unwrap_or_default()),
        ]
    } else {
        vec![
            Decomposition::split_rows(rows, |row| [first(row).map_or(row.units.len(), |[start, _]| start)]),
            Decomposition::split_rows(rows, |row| [last(row).map_or(0, |[_, end]| end)]),
        ]
    }
}

/// Splits sentences at their first or last whitespace, unless that splits off only an ordinary word, not a keyword.
pub(super) fn split_at_outer_spaces<'a>(rows: &[UnitRow<'a>]) -> impl Iterator<Item = Decomposition<'a>> {
    RowEnd::BOTH.into_iter().filter_map(move |side| {
        let find_whitespace = |row: &UnitRow<'_>| {
            (0..row.units.len())
                .find(|&index| side.get_unit(row, index).is_some_and(|unit| unit.class == UnitClass::Whitespace))
        };
        let is_word = |row: &&UnitRow<'_>| {
            find_whitespace(row) == Some(1) && side.get_unit(row, 0).is_some_and(AlignmentUnit::is_plain_word)
        };
        let words: BTreeSet<&str> =
            rows.iter().filter(is_word).map(|row| row.slice(side.get_unit_range(row, 1)).text).collect();
        (rows.iter().all(|row| find_whitespace(row).is_some()) && words.len() <= MAX_KEYWORDS.min(rows.len() / 2)).then(
            || {
                Decomposition::split_rows(rows, |row| {
                    let [near, far] =
                        [0, 1].map(|offset| side.get_split_index(row, find_whitespace(row).unwrap_or(0) + offset));
                    [near.min(far), near.max(far)]
                })
            },
        )
    })
}

/// For each end and each unit class at that end, splits the outermost unit off the rows in which it has that class.
pub(super) fn split_outer_units<'a>(rows: &[UnitRow<'a>], text_category: TextCategory) -> Vec<Decomposition<'a>> {
    const LETTERS: UnitClass = UnitClass::Word(None);
    let class = |unit: &AlignmentUnit| match unit.class {
        UnitClass::Word(Some(TokenClass::Lower | TokenClass::Upper | TokenClass::Title)) => LETTERS,
        class => class,
    };
    let split_off = |side: RowEnd, outer_class: UnitClass| {
        Decomposition::split_rows(rows, |row| {
            let outer = side.get_unit(row, 0).filter(|unit| class(unit) == outer_class);
            let is_same_run = |outer: &AlignmentUnit, unit: &AlignmentUnit| match outer_class {
                UnitClass::Word(Some(TokenClass::Ideograph)) => unit.class == outer_class,
                _ => outer_class == UnitClass::Symbol && unit.key == outer.key,
            };
            let run = |outer| {
                1 + (1..)
                    .take_while(|&index| side.get_unit(row, index).is_some_and(|unit| is_same_run(outer, unit)))
                    .count()
            };
            [side.get_split_index(row, outer.map_or(0, run))]
        })
    };
    let mut plans = Vec::new();
    for side in RowEnd::BOTH {
        let classes: BTreeSet<UnitClass> = rows.iter().filter_map(|row| side.get_unit(row, 0)).map(class).collect();
        let classes = classes.into_iter().filter(|&class| text_category == TextCategory::Data || class != LETTERS);
        plans.extend(classes.map(|class| split_off(side, class)));
    }
    plans
}
