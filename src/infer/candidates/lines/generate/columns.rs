//! Splits the lines of a candidate into columns, at the slots that the regex should match explicitly.

use std::ops::Range;

use super::LineRegexBuilder;
use crate::infer::align::table::AlignedRow;
use crate::infer::candidates::lines::predicates::{GapTest, LinePredicate, WordTest};
use crate::patterns;
use crate::text::lexer::WordType;

/// Selects which of the slots that all matched lines fill become columns. A lower level may avoid backtracking that a
/// higher level causes.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum DetailLevel {
    Required,
    Anchored,
    All,
}

/// The words in a range of slots, or the text between two slots. Slot `n` is bound `n + 1`; the line start is bound 0
/// and the line end is the last bound.
#[derive(Debug, Clone)]
pub(super) enum Column {
    Words(Range<usize>),
    Gap(Range<usize>),
}

impl Column {
    pub fn text_in<'a>(&self, row: &AlignedRow<'_, 'a>) -> Option<&'a str> {
        let bound = |bound: usize| match bound {
            0 => Some(0..0),
            _ if bound > row.slot_count() => Some(row.text.len()..row.text.len()),
            _ => Some(row.word(bound - 1)?.bytes()),
        };
        match self {
            Self::Words(bounds) => row.text.get(bound(bounds.start)?.start..bound(bounds.end)?.end),
            Self::Gap(bounds) => row.text.get(bound(bounds.start)?.end..bound(bounds.end)?.start),
        }
    }
}

impl LineRegexBuilder<'_, '_> {
    pub(super) fn split_columns(&self, detail: DetailLevel) -> Vec<Column> {
        let (table, first) = (&self.space.table, &self.rows[0]);
        let slot_count = table.slot_count();
        let (mut is_empty_gap, mut is_bounded_gap) = (vec![false; slot_count + 1], vec![false; slot_count + 1]);
        let (mut is_present, mut is_keyed, mut is_required) =
            (vec![false; slot_count], vec![false; slot_count], vec![false; slot_count + 2]);
        for predicate in &self.satisfied {
            match **predicate {
                LinePredicate::Gap(gap, GapTest::Empty) => is_empty_gap[gap] = true,
                LinePredicate::Gap(gap, GapTest::MaxSpaces(_)) => is_bounded_gap[gap] = true,
                LinePredicate::Word(slot, WordTest::Present) => is_present[slot] = true,
                LinePredicate::Word(slot, WordTest::Key(_) | WordTest::Affix(..) | WordTest::IsData(true)) => {
                    is_keyed[slot] = true
                }
                _ => {}
            }
        }
        for predicate in &self.required {
            match **predicate {
                LinePredicate::Word(slot, _) => is_required[slot + 1] = true,
                LinePredicate::Gap(gap, GapTest::LeadingSpace(_)) => is_required[gap] = true,
                LinePredicate::Gap(gap, _) => is_required[gap..gap + 2].fill(true),
                _ => {}
            }
        }
        // A slot is anchored if a chain of bounded gaps connects it to an end of the line or to a required slot.
        let mut is_anchored = is_required.clone();
        (is_anchored[0], is_anchored[slot_count + 1]) = (true, true);
        (0..=slot_count).for_each(|gap| is_anchored[gap + 1] |= is_anchored[gap] && is_bounded_gap[gap]);
        (0..=slot_count).rev().for_each(|gap| is_anchored[gap] |= is_anchored[gap + 1] && is_bounded_gap[gap]);
        let is_kept = |&slot: &usize| {
            let is_punctuation = table.template.slots[slot].word_type == Some(WordType::Punctuation);
            let has_bounded_gaps = is_bounded_gap[slot] && is_bounded_gap[slot + 1];
            let is_keyword = is_keyed[slot] && first.word(slot).is_some_and(|word| word.is_textual());
            let is_anchored = is_anchored[slot + 1] && (is_punctuation || is_keyed[slot] || has_bounded_gaps);
            is_present[slot]
                && (is_required[slot + 1]
                    || (detail >= DetailLevel::Anchored && is_anchored)
                    || (detail == DetailLevel::All
                        && (is_keyword
                            || (is_punctuation && (is_bounded_gap[slot] || is_bounded_gap[slot + 1]))
                            || has_bounded_gaps)))
        };
        let mut columns = Vec::new();
        let mut last = 0;
        for bound in (0..slot_count).filter(is_kept).map(|slot| slot + 1) {
            // A pattern may span two words, as `Mar  5` does.
            let pair = Column::Words(last..bound);
            let is_pair = last > 0
                && bound == last + 1
                && is_empty_gap[last]
                && !is_required[last]
                && !is_required[bound]
                && [last, bound].iter().all(|bound| table.template.slots[bound - 1].word_type == Some(WordType::Data))
                && pair.text_in(first).is_some_and(|text| patterns::recognize_pattern(&[text], &[]).is_some());
            match columns.last_mut() {
                Some(Column::Words(bounds)) if is_pair => bounds.end = bound,
                _ => columns.extend([Column::Gap(last..bound), Column::Words(bound..bound)]),
            }
            last = bound;
        }
        columns.push(Column::Gap(last..slot_count + 1));
        columns
    }
}
