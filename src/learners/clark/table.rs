//! The observation table, which is also the grammar.
//!
//! A row is a [`GrammarRule`]: a phrase, whose parts are slots. A column is a [`RuleSlot`]: the contexts of one such part. A slot
//! derives each rule whose witnesses the oracle accepts in all of its contexts.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::bits::BitSet;
use super::brackets::is_pair;
use super::forest::{Forest, ForestNode, StringContext, TreeId};
use super::lexicon::{Lexicon, TerminalKind, TokenId};
use super::phrases::Phrase;
use super::teacher::{Halt, Teacher};

/// The slot that a whole string fills.
pub(super) const START: usize = 0;
/// The rule for the empty string.
pub(super) const EMPTY: usize = 0;

#[derive(Debug)]
pub(super) struct GrammarRule {
    pub tree: TreeId,
    /// One for each part of the tree.
    pub slots: Range<usize>,
    /// A context that accepts it.
    pub home: StringContext,
    /// Its own text, then others that it derives and that counter-examples showed to fit fewer places.
    pub witnesses: Vec<Vec<TokenId>>,
    role: SlotRole,
}

#[derive(Debug)]
pub(super) struct RuleSlot {
    /// The rules that it derives.
    pub rules: BitSet,
    /// Those that the oracle accepted in it, whether or not they have been cut since.
    pub accepted: BitSet,
    /// Those that it keeps whatever happens, because an example needs them.
    pub pinned: BitSet,
    /// Those that it lost only because another bracketing derives the same strings.
    set_aside: BitSet,
    /// The rule that it is a part of; none for the start.
    pub owner: Option<usize>,
    /// What stood in it in the example. Each of its contexts accepts this.
    pub filler: TreeId,
    /// The contexts that counter-examples added to the one it has in its owner's home.
    pub contexts: Vec<StringContext>,
    role: SlotRole,
    may_be_empty: bool,
}

/// A rule is tried only in the slots of its own role. That saves queries, and keeps out what fits by accident, as
/// `not` fits the place of `f` in `f(x)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum SlotRole {
    Operand,
    Blank,
    /// This operator, keyword or bracket, and the phrases that it stands in for.
    Like(TreeId),
}

#[derive(Debug)]
pub(super) struct ObservationTable {
    pub forest: Forest,
    pub rules: Vec<GrammarRule>,
    pub slots: Vec<RuleSlot>,
    rule_of: FxHashMap<TreeId, usize>,
    /// Where it is not what the shape of a tree suggests.
    roles: FxHashMap<TreeId, SlotRole>,
}

impl ObservationTable {
    /// A table that derives nothing.
    pub(super) fn new() -> Self {
        let mut forest = Forest::default();
        let tree = forest.add(ForestNode::Row(Vec::new()));
        let empty = GrammarRule {
            tree,
            slots: 0..0,
            home: StringContext::default(),
            witnesses: vec![Vec::new()],
            role: SlotRole::Blank,
        };
        let start = RuleSlot::new(None, tree, SlotRole::Operand, true);
        let rule_of = FxHashMap::from_iter([(tree, EMPTY)]);
        Self { forest, rules: vec![empty], slots: vec![start], rule_of, roles: FxHashMap::default() }
    }

    /// Takes the role of a phrase from its stand-in. A token that turns out to be an operand gets its row filled.
    pub(super) fn note_role(&mut self, phrase: &Phrase, teacher: &mut Teacher) -> Result<(), Halt> {
        if phrase.is_operand != phrase.parts.is_empty() {
            return Ok(());
        }
        let role = if phrase.is_operand { SlotRole::Operand } else { SlotRole::Like(phrase.stand_in) };
        self.roles.extend([(phrase.outline, role), (phrase.exact, role)]);
        match self.rule_of(phrase.exact).filter(|&rule| phrase.is_operand && self.rules[rule].role != role) {
            Some(rule) => {
                self.rules[rule].role = role;
                self.fill((0..self.slots.len()).map(|slot| (slot, rule)).collect(), teacher)
            }
            None => Ok(()),
        }
    }

    pub(super) fn rule_of(&self, tree: TreeId) -> Option<usize> {
        self.rule_of.get(&tree).copied()
    }

    /// Whether `rule` was tried in `slot`, and rejected.
    pub(super) fn is_foreign(&self, slot: usize, rule: usize) -> bool {
        !self.slots[slot].accepted.contains(rule) && self.slots[slot].role == self.rules[rule].role
    }

    /// The first context of `slot`: its place in its owner's home.
    pub(super) fn context(&self, slot: usize) -> StringContext {
        self.slots[slot].owner.map_or_else(StringContext::default, |owner| {
            let rule = &self.rules[owner];
            self.forest.context(&rule.home, &[(rule.tree, slot - rule.slots.start)])
        })
    }

    /// Whether every context of `slot` accepts `word`.
    pub(super) fn fits(&self, slot: usize, word: &[TokenId], teacher: &mut Teacher) -> Result<bool, Halt> {
        let first = self.context(slot);
        let contexts = [&first].into_iter().chain(&self.slots[slot].contexts);
        Ok(!teacher.accepts_each(contexts.map(|context| context.around(word)))?.contains(&false))
    }

    /// The rule for `tree`, which is valid in `home`. If it is new, its row and the columns of its slots are filled.
    pub(super) fn add(&mut self, tree: TreeId, home: StringContext, teacher: &mut Teacher) -> Result<usize, Halt> {
        if let Some(rule) = self.rule_of(tree) {
            return Ok(rule);
        }
        teacher.check()?;
        let (rule, first_slot) = (self.rules.len(), self.slots.len());
        let parts = self.forest.parts(tree);
        let text = |place: usize| Some(teacher.lexicon.text(self.forest.token(*parts.get(place)?)?));
        for (place, &part) in parts.iter().enumerate() {
            let role = self.role(part, &teacher.lexicon);
            let neighbours = place.checked_sub(1).and_then(text).zip(text(place + 1));
            let is_enclosed = neighbours.is_some_and(|(before, after)| is_pair(before, after));
            let may_be_empty = role == SlotRole::Blank || role == SlotRole::Operand && is_enclosed;
            let mut slot = RuleSlot::new(Some(rule), part, role, may_be_empty);
            slot.rules = self.rule_of(part).into_iter().collect();
            self.slots.push(slot);
        }
        let (role, witnesses) = (self.role(tree, &teacher.lexicon), vec![self.forest.text(&[tree])]);
        self.rules.push(GrammarRule { tree, slots: first_slot..self.slots.len(), home, witnesses, role });
        self.rule_of.insert(tree, rule);

        let row = (0..self.slots.len()).map(|slot| (slot, rule));
        let columns = (first_slot..self.slots.len()).flat_map(|slot| (0..rule).map(move |older| (slot, older)));
        self.fill(row.chain(columns).collect(), teacher)?;
        Ok(rule)
    }

    /// Asks about each cell: a slot and a rule. Most fail at once, so further contexts and witnesses come in rounds.
    pub(super) fn fill(&mut self, mut cells: Vec<(usize, usize)>, teacher: &mut Teacher) -> Result<(), Halt> {
        cells.retain(|&(slot, rule)| match rule {
            EMPTY => self.slots[slot].may_be_empty,
            _ => self.slots[slot].role == self.rules[rule].role,
        });
        let mut round = 0;
        while !cells.is_empty() {
            let words = cells.iter().map(|&(slot, rule)| {
                let witnesses = &self.rules[rule].witnesses;
                let witness = &witnesses[round % witnesses.len()];
                match (round / witnesses.len()).checked_sub(1) {
                    None => self.context(slot).around(witness),
                    Some(added) => self.slots[slot].contexts[added].around(witness),
                }
            });
            let mut verdicts = teacher.accepts_each(words)?.into_iter();
            cells.retain(|_| verdicts.next() == Some(true));
            round += 1;
            cells.retain(|&(slot, rule)| {
                let is_done = round == self.rules[rule].witnesses.len() * (1 + self.slots[slot].contexts.len());
                if is_done {
                    self.slots[slot].rules.insert(rule);
                    self.slots[slot].accepted.insert(rule);
                }
                !is_done
            });
        }
        Ok(())
    }

    pub(super) fn pin(&mut self, slot: usize, rule: usize) {
        self.slots[slot].rules.insert(rule);
        self.slots[slot].pinned.insert(rule);
    }

    /// Takes `rule` from `slot`, unless it is pinned there. If that was the only bracketing left, the other returns.
    pub(super) fn cut(&mut self, slot: usize, rule: usize) {
        if self.slots[slot].pinned.contains(rule) {
            return;
        }
        self.slots[slot].rules.remove(rule);
        if let Some((other, owner)) = self.regrouped(slot, rule)
            && self.slots[other].set_aside.contains(owner)
        {
            self.slots[other].set_aside.remove(owner);
            self.slots[other].rules.insert(owner);
        }
    }

    /// Takes `rule` from `slot` if that is only one of two ways to bracket the same strings, and says whether it did.
    pub(super) fn set_aside(&mut self, slot: usize, rule: usize) -> bool {
        let has_twin = self.regrouped(slot, rule).is_some_and(|(other, owner)| self.slots[other].rules.contains(owner));
        let is_spare = has_twin && !self.slots[slot].pinned.contains(rule);
        if is_spare {
            self.slots[slot].rules.remove(rule);
            self.slots[slot].set_aside.insert(rule);
        }
        is_spare
    }

    /// The slot and rule that bracket `rule` in `slot` the other way, as `(a+b)*c` spells what `a+(b*c)` does.
    fn regrouped(&self, slot: usize, rule: usize) -> Option<(usize, usize)> {
        let owner = self.slots[slot].owner?;
        let (outer, mut inner) = (&self.rules[owner].slots, self.rules[rule].slots.clone());
        let facing = match slot {
            _ if slot == outer.start => inner.next_back(),
            _ if slot == outer.end - 1 => inner.next(),
            _ => None,
        };
        Some((facing?, owner))
    }

    fn role(&self, tree: TreeId, lexicon: &Lexicon) -> SlotRole {
        self.roles.get(&tree).copied().unwrap_or(match self.forest.token(tree) {
            Some(token) if lexicon.kind(token) == TerminalKind::Blank => SlotRole::Blank,
            Some(_) => SlotRole::Like(tree),
            None => SlotRole::Operand,
        })
    }
}

impl RuleSlot {
    fn new(owner: Option<usize>, filler: TreeId, role: SlotRole, may_be_empty: bool) -> Self {
        let (rules, accepted, pinned, set_aside, contexts) = Default::default();
        Self { rules, accepted, pinned, set_aside, owner, filler, contexts, role, may_be_empty }
    }
}
