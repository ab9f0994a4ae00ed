//! Takes from the table what adds nothing to its language.

use super::bits::BitSet;
use super::table::{ObservationTable, START};
use crate::budget::Budget;

/// Drops the rules that derive nothing or are never reached, and while time lasts, those that others derive.
pub(super) fn prune(table: &mut ObservationTable, budget: &Budget) {
    keep_only(&productive(table), table);
    keep_only(&reachable(table), table);
    // Later rules are more often special cases of earlier ones than the other way round.
    for rule in (0..table.rules.len()).rev().take_while(|_| budget.check().is_ok()) {
        if is_redundant(rule, table) {
            table.slots.iter_mut().for_each(|slot| slot.rules.remove(rule));
        }
    }
    for rule in (0..table.rules.len()).rev().take_while(|_| budget.check().is_ok()) {
        if let Some((own, other)) = (0..rule).find_map(|older| only_difference(rule, older, table)) {
            table.slots[own].rules.clone().iter().for_each(|filler| table.slots[other].rules.insert(filler));
            table.slots.iter_mut().for_each(|slot| slot.rules.remove(rule));
        }
    }
    keep_only(&reachable(table), table);
}

/// The slot of each rule, if they stand in the same places and differ in no other, as `x + y` and `x * y` do.
fn only_difference(a: usize, b: usize, table: &ObservationTable) -> Option<(usize, usize)> {
    let (of_a, of_b) = (table.rules[a].slots.clone(), table.rules[b].slots.clone());
    let is_alike = of_a.len() == of_b.len();
    let mut differences = of_a.zip(of_b).filter(|&(a, b)| table.slots[a].rules != table.slots[b].rules);
    let only = differences.next().filter(|_| is_alike && differences.next().is_none())?;
    table.slots.iter().all(|slot| slot.rules.contains(a) == slot.rules.contains(b)).then_some(only)
}

/// Whether every slot that has `rule` derives its row of slots without it.
fn is_redundant(rule: usize, table: &ObservationTable) -> bool {
    let slots = &table.slots[table.rules[rule].slots.clone()];
    let mut users = table.slots.iter().filter(|slot| slot.rules.contains(rule)).peekable();
    if slots.is_empty() || users.peek().is_none() {
        return false;
    }
    let others = table.parse(slots.len(), |item, rules| slots[item].rules.is_subset(rules), Some(rule));
    users.all(|slot| slot.rules.intersects(&others))
}

fn productive(table: &ObservationTable) -> BitSet {
    let mut found = BitSet::default();
    loop {
        let before = found.len();
        for (number, rule) in table.rules.iter().enumerate() {
            if table.slots[rule.slots.clone()].iter().all(|slot| slot.rules.intersects(&found)) {
                found.insert(number);
            }
        }
        if found.len() == before {
            return found;
        }
    }
}

fn reachable(table: &ObservationTable) -> BitSet {
    let mut found = BitSet::default();
    let mut pending = vec![START];
    while let Some(slot) = pending.pop() {
        for rule in table.slots[slot].rules.iter() {
            if !found.contains(rule) {
                found.insert(rule);
                pending.extend(table.rules[rule].slots.clone());
            }
        }
    }
    found
}

/// Empties the slots of every other rule, and takes those rules from all slots.
fn keep_only(rules: &BitSet, table: &mut ObservationTable) {
    for slot in &mut table.slots {
        let is_kept = slot.owner.is_none_or(|owner| rules.contains(owner));
        slot.rules = slot.rules.iter().filter(|&rule| is_kept && rules.contains(rule)).collect();
    }
}
