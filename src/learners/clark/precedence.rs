//! Chooses between two ways to bracket the same strings.
//!
//! The oracle accepts `not x` as the left side of `+`, because it reads `not x + y` its own way. A grammar that keeps
//! both readings derives `a * not x + y`. Dropping one of them loses no string.

use super::bits::BitSet;
use super::table::ObservationTable;

/// Takes each rule from the ends of the rules that bind tighter, and says whether there were any.
///
/// A rule binds tighter than another if it fits wherever the other does, and more. Of two that fit the same places,
/// postfix comes before prefix and prefix before infix.
pub(super) fn rank(table: &mut ObservationTable) -> bool {
    let row = |rule| (0..table.slots.len()).filter(|&slot| table.slots[slot].accepted.contains(rule)).collect();
    let rows: Vec<BitSet> = (0..table.rules.len()).map(row).collect();
    let is_open = |slot: Option<usize>| slot.is_some_and(|slot| table.slots[slot].rules.len() > 1);
    let openness: Vec<_> = table
        .rules
        .iter()
        .map(|rule| (is_open(rule.slots.clone().next_back()), is_open(rule.slots.clone().next())))
        .collect();
    let mut has_changed = false;
    for slot in 0..table.slots.len() {
        let Some(owner) = table.slots[slot].owner else { continue };
        for rule in table.slots[slot].rules.clone().iter() {
            let is_looser = if rows[rule] == rows[owner] {
                openness[rule] > openness[owner]
            } else {
                rows[rule].is_subset(&rows[owner])
            };
            has_changed |= is_looser && table.set_aside(slot, rule);
        }
    }
    has_changed
}
