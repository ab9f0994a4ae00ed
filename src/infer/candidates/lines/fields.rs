//! Detects predicates on field values. The user expects a field to vary, so its example values must not constrain it.

use super::predicates::{LinePredicate, WordTest};
use crate::infer::align::table::AlignmentTable;
use crate::infer::captures::Field;
use crate::text::direction::StringEnd;

/// Returns whether `predicate` tests the value of `field`.
pub(super) fn constrains_field(predicate: &LinePredicate<'_>, field: &Field<'_>, table: &AlignmentTable<'_>) -> bool {
    let Some(row) = table.positives.clone().map(|group| table.row(group)).find(|row| row.text == field.example) else {
        return false;
    };
    let value = &field.bytes;
    let overlap = |slot: usize| {
        let word = row.word(slot)?.bytes();
        row.text.get(word.start.max(value.start)..word.end.min(value.end)).filter(|overlap| !overlap.is_empty())
    };
    let is_inside_field = |slot: usize| overlap(slot).is_some() && overlap(slot) == row.value(slot);
    match *predicate {
        LinePredicate::Word(slot, WordTest::Present) => slot > 0 && is_inside_field(slot) && is_inside_field(slot - 1),
        LinePredicate::Word(slot, WordTest::Key(_)) => {
            is_inside_field(slot) || overlap(slot).is_some_and(|overlap| overlap.contains(char::is_alphabetic))
        }
        LinePredicate::Word(slot, WordTest::Affix(end, affix) | WordTest::NumericAffix(end, affix)) => {
            row.word(slot).is_some_and(|word| {
                let word = word.bytes();
                let affix_range = if end == StringEnd::Start {
                    word.start..word.start + affix.len()
                } else {
                    word.end - affix.len()..word.end
                };
                affix_range.start < value.end && value.start < affix_range.end
            })
        }
        LinePredicate::Word(slot, WordTest::Text(_) | WordTest::OneOf(_)) => overlap(slot).is_some(),
        LinePredicate::Word(slot, WordTest::Case(_) | WordTest::FirstCharClass(_) | WordTest::NotEqual(_)) => {
            is_inside_field(slot)
        }
        LinePredicate::Gap(gap, _) => {
            (1..table.slot_count()).contains(&gap) && is_inside_field(gap - 1) && is_inside_field(gap)
        }
        LinePredicate::Contains(substring) => row.text[value.clone()].contains(substring),
        _ => false,
    }
}
