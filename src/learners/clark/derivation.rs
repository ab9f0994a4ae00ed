//! Random strings from the table, with the choices that made them.

use std::collections::VecDeque;
use std::ops::Range;

use fastrand::Rng;

use super::bits::BitSet;
use super::forest::StringContext;
use super::lexicon::TokenId;
use super::table::{ObservationTable, START};

/// A rule put in a slot.
#[derive(Debug, Clone, Copy)]
pub(super) struct DerivationStep {
    /// The earlier step whose rule has the slot; none for the first.
    pub parent: Option<usize>,
    pub slot: usize,
    pub rule: usize,
}

/// Steps from some slot, in its first context. A slot that no step fills keeps its filler, so leaving steps out still gives a string.
#[derive(Debug, Clone)]
pub(super) struct Derivation {
    pub steps: Vec<DerivationStep>,
}

/// The string of some steps of a [`Derivation`].
pub(super) struct DerivedText {
    pub word: Vec<TokenId>,
    /// What each step derives.
    spans: Vec<Range<usize>>,
}

impl DerivedText {
    pub(super) fn inside(&self, step: usize) -> &[TokenId] {
        &self.word[self.spans[step].clone()]
    }

    pub(super) fn around(&self, step: usize) -> StringContext {
        let span = &self.spans[step];
        StringContext { left: self.word[..span.start].to_vec(), right: self.word[span.end..].to_vec() }
    }
}

impl Derivation {
    /// Up to `length` random steps. Half of them carry on inside the latest rule, so that it goes deep as well as wide.
    pub(super) fn draw(table: &ObservationTable, length: usize, rng: &mut Rng) -> Self {
        let mut steps = Vec::new();
        let varied = (0..table.slots.len()).filter(|&slot| table.slots[slot].rules.len() > 2);
        let first = rng.choice(varied.collect::<Vec<_>>()).filter(|_| rng.u8(..4) > 0).unwrap_or(START);
        let mut open = vec![(None, first)];
        while steps.len() < length && !open.is_empty() {
            let from = if rng.bool() { open.len().saturating_sub(3) } else { 0 };
            let (parent, slot) = open.remove(rng.usize(from..open.len()));
            let rules: Vec<_> = table.slots[slot].rules.iter().collect();
            let picks = [rng.choice(&rules), rng.choice(&rules)].into_iter().flatten();
            // The better of two picks has slots, or most derivations would end at once.
            let Some(&rule) = picks.min_by_key(|&&rule| table.rules[rule].slots.is_empty()) else { continue };
            let can_vary = |&slot: &usize| {
                let is_filler = |rule: usize| table.rules[rule].tree == table.slots[slot].filler;
                table.slots[slot].rules.iter().any(|rule| !is_filler(rule) || !table.rules[rule].slots.is_empty())
            };
            open.extend(table.rules[rule].slots.clone().filter(can_vary).map(|slot| (Some(steps.len()), slot)));
            steps.push(DerivationStep { parent, slot, rule });
        }
        Self { steps }
    }

    /// The ways in which a rule that `slot` rejects still reaches it, at the ends of rules that it has.
    ///
    /// Random steps seldom find these, and they are the likeliest faults of all.
    pub(super) fn intrusions(table: &ObservationTable, slot: usize) -> Vec<Self> {
        let mut found = Vec::new();
        for ends in [[true, false], [false, true], [true, true]] {
            let mut seen = BitSet::default();
            let mut reached = Self { steps: Vec::new() };
            let mut open = VecDeque::from([(None, slot)]);
            while let Some((parent, inner)) = open.pop_front() {
                for rule in table.slots[inner].rules.iter() {
                    if !seen.contains(rule) {
                        seen.insert(rule);
                        let slots = &table.rules[rule].slots;
                        let exposed = [slots.clone().next(), slots.clone().next_back()].into_iter().zip(ends);
                        let step = Some(reached.steps.len());
                        open.extend(
                            exposed.filter_map(|(end, is_followed)| Some((step, end.filter(|_| is_followed)?))),
                        );
                        reached.steps.push(DerivationStep { parent, slot: inner, rule });
                    }
                }
            }
            let is_intruder = |&step: &usize| table.is_foreign(slot, reached.steps[step].rule);
            found.extend((0..reached.steps.len()).filter(is_intruder).map(|step| reached.path_to(step)));
        }
        found
    }

    fn path_to(&self, step: usize) -> Self {
        let lineage: Vec<_> = self.lineage(step).collect();
        let steps = lineage.iter().rev().enumerate();
        Self {
            steps: steps
                .map(|(depth, &step)| DerivationStep { parent: depth.checked_sub(1), ..self.steps[step] })
                .collect(),
        }
    }

    /// `step`, and the steps that it lies inside, from the inside out.
    pub(super) fn lineage(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(step), |&step| self.steps[step].parent)
    }

    /// The string of the `kept` steps, which include the first.
    pub(super) fn text(&self, kept: &[usize], table: &ObservationTable) -> DerivedText {
        let context = table.context(self.steps[0].slot);
        let mut text = DerivedText { word: context.left, spans: vec![0..0; self.steps.len()] };
        self.write(0, kept, table, &mut text);
        text.word.extend(context.right);
        text
    }

    fn write(&self, step: usize, kept: &[usize], table: &ObservationTable, text: &mut DerivedText) {
        let (start, rule) = (text.word.len(), &table.rules[self.steps[step].rule]);
        if rule.slots.is_empty() {
            text.word.extend(&rule.witnesses[0]);
        }
        for slot in rule.slots.clone() {
            match kept.iter().find(|&&inner| (self.steps[inner].parent, self.steps[inner].slot) == (Some(step), slot)) {
                Some(&inner) => self.write(inner, kept, table, text),
                None => text.word.extend(table.forest.text(&[table.slots[slot].filler])),
            }
        }
        text.spans[step] = start..text.word.len();
    }
}
