//! Parses a short row of items with the table as the grammar.

use super::bits::{BitSet, ones};
use super::forest::ForestNode;
use super::lexicon::TokenId;
use super::table::{EMPTY, ObservationTable};

impl ObservationTable {
    /// The rules that derive `word`, which must be no longer than [`super::forest::MOST_ITEMS`].
    pub(super) fn derivers(&self, word: &[TokenId]) -> BitSet {
        let leaf = |&token| self.rule_of(self.forest.find(&ForestNode::Leaf(token))?);
        let Some(leaves) = word.iter().map(leaf).collect::<Option<Vec<_>>>() else { return BitSet::default() };
        let mut rules = self.parse(leaves.len(), |item, rules| rules.contains(leaves[item]), None);
        if let [only] = leaves[..] {
            rules.insert(only);
        }
        rules
    }

    /// The rules with slots, apart from `without`, that derive a row of `items`.
    ///
    /// `fits` says whether an item can fill a slot that has these rules.
    pub(super) fn parse(&self, items: usize, fits: impl Fn(usize, &BitSet) -> bool, without: Option<usize>) -> BitSet {
        // For each place, and each slot or rule, the places where something that it derives from there can end.
        let mut slot_ends = vec![Vec::new(); items + 1];
        let mut rule_ends = vec![0_u64; self.rules.len()];
        for start in (0..=items).rev() {
            let at_once = |rules: &BitSet| {
                u64::from(rules.contains(EMPTY)) << start | u64::from(start < items && fits(start, rules)) << start << 1
            };
            slot_ends[start] = self.slots.iter().map(|slot| at_once(&slot.rules)).collect();
            rule_ends.fill(0);
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for (number, rule) in self.rules.iter().enumerate() {
                    if rule.slots.is_empty() || without == Some(number) {
                        continue;
                    }
                    let step = |ends, slot: usize| ones(ends).fold(0, |all, end| all | slot_ends[end][slot]);
                    let ends: u64 = rule.slots.clone().fold(1 << start, step);
                    if std::mem::replace(&mut rule_ends[number], ends) != ends {
                        has_grown = true;
                        let users = self.slots.iter().zip(&mut slot_ends[start]);
                        users.filter(|(slot, _)| slot.rules.contains(number)).for_each(|(_, known)| *known |= ends);
                    }
                }
            }
        }
        (0..self.rules.len()).filter(|&rule| rule_ends[rule] >> items & 1 == 1).collect()
    }
}
