//! Positive counter-examples: grows the table until it derives a valid string.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bits::BitSet;
use super::forest::{MOST_ITEMS, StringContext, TreeId};
use super::phrases::PhraseList;
use super::table::{ObservationTable, START};
use super::teacher::{Halt, Teacher};

/// Phrases that lie deeper than this get no lesson.
const MOST_DEPTH: usize = 100;

/// For some trees, rules that are known to derive them.
type Known = FxHashMap<TreeId, BitSet>;

/// Short valid strings that each show one phrase of `parse` in outline, outer phrases first.
///
/// Rules that are made from these have short witnesses and homes, and say nothing of what their parts happened to be.
pub(super) fn lessons(
    parse: &PhraseList,
    table: &mut ObservationTable,
    teacher: &mut Teacher,
) -> Result<Vec<TreeId>, Halt> {
    parse.iter().try_for_each(|phrase| table.note_role(phrase, teacher))?;
    // A setting is a part of an outline, in another setting or as the whole string.
    let mut settings: Vec<(Option<usize>, TreeId, usize)> = Vec::new();
    let mut pending = vec![(parse.len() - 1, vec![None])];
    let mut lessons = Vec::new();
    let mut seen = FxHashSet::default();
    while let Some((phrase, choices)) = pending.pop() {
        let phrase = &parse[phrase];
        for setting in choices {
            let outwards = std::iter::successors(setting, |&inner: &usize| settings[inner].0);
            if outwards.clone().nth(MOST_DEPTH).is_some() {
                continue;
            }
            let wrap = |inner, outer: usize| table.forest.replace(settings[outer].1, settings[outer].2, inner);
            let lesson = outwards.fold(phrase.outline, wrap);
            if !teacher.accepts(&table.forest.text(&[lesson]))? {
                continue;
            }
            lessons.extend(seen.insert(lesson).then_some(lesson));
            for (place, &part) in phrase.parts.iter().enumerate().rev() {
                // A part at either end, with the stand-in of the whole, can be shown in the place of the whole.
                let is_exposed = place == 0 || place == phrase.parts.len() - 1;
                let hoisted = (is_exposed && parse[part].stand_in == phrase.stand_in).then_some(setting);
                pending.push((part, hoisted.into_iter().chain([Some(settings.len())]).collect()));
                settings.push((setting, phrase.outline, place));
            }
            break;
        }
    }
    Ok(lessons)
}

/// Adds what it takes to derive the valid string `root`: rules for the lowest of its trees that nothing derives.
///
/// With no teacher it adds nothing. Returns whether the string was derived already.
pub(super) fn cover(
    root: TreeId,
    table: &mut ObservationTable,
    mut teacher: Option<&mut Teacher>,
) -> Result<bool, Halt> {
    let mut known = Known::default();
    let mut was_derived = true;
    // Each tree on the way down from the root, with the part that is being looked into.
    let mut path: Vec<(TreeId, usize)> = Vec::new();
    let (mut tree, mut next_part) = (root, 0);
    loop {
        let parts = table.forest.parts(tree).len();
        let is_short = table.forest.length(tree) <= MOST_ITEMS;
        let is_due = next_part == parts || next_part == 0 && is_short;
        let mut rules = if is_due { derivers(tree, &known, table) } else { BitSet::default() };
        if rules.is_empty() && next_part < parts {
            path.push((tree, next_part));
            (tree, next_part) = (table.forest.parts(tree)[next_part], 0);
            continue;
        }
        let is_stranded = path.is_empty() && !table.slots[START].rules.intersects(&rules);
        if let Some(teacher) = teacher.as_deref_mut() {
            teacher.budget.check()?;
            if rules.is_empty() || is_stranded {
                let home = table.forest.context(&StringContext::default(), &path);
                let rule = adopt(tree, home, &known, table, teacher)?;
                if is_stranded && !table.slots[START].rules.contains(rule) {
                    table.pin(START, rule);
                }
                rules.insert(rule);
                was_derived = false;
            }
        }
        known.insert(tree, rules);
        let Some((parent, part)) = path.pop() else { return Ok(was_derived && !is_stranded) };
        (tree, next_part) = (parent, part + 1);
    }
}

/// Rules that derive `tree`: all of them if it is short, and otherwise those that fit what is known of its parts.
fn derivers(tree: TreeId, known: &Known, table: &ObservationTable) -> BitSet {
    if table.forest.length(tree) <= MOST_ITEMS {
        return table.derivers(&table.forest.text(&[tree]));
    }
    let parts = table.forest.parts(tree);
    table.parse(parts.len(), |item, rules| known.get(&parts[item]).is_some_and(|own| own.intersects(rules)), None)
}

/// Gives `tree` a rule of its own that derives it, and so too each part that its slot does not derive.
fn adopt(
    tree: TreeId,
    home: StringContext,
    known: &Known,
    table: &mut ObservationTable,
    teacher: &mut Teacher,
) -> Result<usize, Halt> {
    let top = table.add(tree, home, teacher)?;
    let mut pending: Vec<_> = table.rules[top].slots.clone().collect();
    while let Some(slot) = pending.pop() {
        teacher.budget.check()?;
        let part = table.slots[slot].filler;
        let rules = known.get(&part).cloned().unwrap_or_else(|| derivers(part, known, table));
        if !table.slots[slot].rules.intersects(&rules) {
            let rule = table.add(part, table.context(slot), teacher)?;
            table.pin(slot, rule);
            pending.extend(table.rules[rule].slots.clone());
        }
    }
    Ok(top)
}
