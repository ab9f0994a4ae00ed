//! Negative counter-examples: samples the grammar, and narrows the table wherever the oracle objects.

use fastrand::Rng;

use super::derivation::Derivation;
use super::forest::StringContext;
use super::lexicon::TokenId;
use super::table::ObservationTable;
use super::teacher::{Halt, Teacher};

/// Samples are drawn this many at a time, whatever the oracle's width, so that the grammar does not depend on it.
const BATCH: usize = 8;
const MOST_STEPS: usize = 40;
/// A small language has few fresh samples. This many stale ones count as one.
const STALE_PER_FRESH: usize = 20;

/// Stands in for an equivalence query: goes on until the oracle accepts `run` fresh samples in a row.
///
/// Returns whether the table changed.
pub(super) fn refine(
    table: &mut ObservationTable,
    run: usize,
    rng: &mut Rng,
    teacher: &mut Teacher,
) -> Result<bool, Halt> {
    let mut has_changed = false;
    for slot in 0..table.slots.len() {
        teacher.budget.check()?;
        while check(&Derivation::intrusions(table, slot), table, teacher)? {
            has_changed = true;
        }
    }
    let mut passed = 0;
    while passed < run * STALE_PER_FRESH {
        // Short samples find the plain faults cheaply, and a long one tests many pairs of rules with one query.
        let longest = MOST_STEPS.min(4 + passed / STALE_PER_FRESH / 2);
        let mut samples: Vec<_> = (0..BATCH).map(|_| Derivation::draw(table, rng.usize(2..=longest), rng)).collect();
        samples.retain(|sample| !sample.steps.is_empty());
        let before = teacher.tally.queries;
        if check(&samples, table, teacher)? {
            (has_changed, passed) = (true, 0);
        } else {
            passed += BATCH + (teacher.tally.queries - before) * (STALE_PER_FRESH - 1);
        }
    }
    Ok(has_changed)
}

/// Rules out those of `samples` that the oracle rejects, and says whether there were any.
fn check(samples: &[Derivation], table: &mut ObservationTable, teacher: &mut Teacher) -> Result<bool, Halt> {
    let words = samples.iter().map(|sample| sample.text(&Vec::from_iter(0..sample.steps.len()), table).word);
    let verdicts = teacher.accepts_each(words)?;
    let mut has_changed = false;
    for (sample, _) in samples.iter().zip(verdicts).filter(|(_, valid)| !valid) {
        if is_derived(sample, table) {
            narrow(sample, table, teacher)?;
            has_changed |= !is_derived(sample, table);
        }
    }
    Ok(has_changed)
}

fn is_derived(sample: &Derivation, table: &ObservationTable) -> bool {
    sample.steps.iter().all(|step| table.slots[step.slot].rules.contains(step.rule))
}

/// Changes the table so that it no longer has the derivation `sample`, whose string is invalid, and loses little else.
fn narrow(sample: &Derivation, table: &mut ObservationTable, teacher: &mut Teacher) -> Result<(), Halt> {
    let kept = shrink(sample, table, teacher)?;
    let text = sample.text(&kept, table);
    let is_free = |&step: &usize| !table.slots[sample.steps[step].slot].pinned.contains(sample.steps[step].rule);
    let free: Vec<_> = kept.iter().copied().rev().filter(is_free).collect();

    // It costs nothing to lose one of two ways to bracket the same strings.
    if free.iter().any(|&step| table.set_aside(sample.steps[step].slot, sample.steps[step].rule)) {
        return Ok(());
    }

    let is_innermost = |&step: &usize| kept.iter().all(|&other| sample.steps[other].parent != Some(step));
    let (innermost, outer): (Vec<_>, Vec<_>) = free.into_iter().partition(is_innermost);
    let mut splits = Vec::new();
    for step in innermost {
        splits.push(DistinguishingContext::new(sample.steps[step].slot, text.around(step), table, teacher)?);
    }
    let split = splits.into_iter().min_by(|a, b| a.share.total_cmp(&b.share));
    // If a slot would lose most of its rules, the fault may rather be that an outer rule stands where it does.
    if split.as_ref().is_none_or(|split| split.share > 0.5 && split.misfits.len() > 2) {
        for step in outer {
            let (rule, word) = (sample.steps[step].rule, text.inside(step));
            if teacher.accepts(&table.rules[rule].home.around(word))? {
                add_witness(rule, word, table, teacher)?;
                table.cut(sample.steps[step].slot, rule);
                return Ok(());
            }
        }
    }
    if let Some(DistinguishingContext { slot, context, misfits, .. }) = split {
        misfits.into_iter().for_each(|rule| table.cut(slot, rule));
        table.slots[slot].contexts.push(context);
    }
    Ok(())
}

/// What Clark's FindContext finds: a context that accepts the filler of a slot, but not all of its rules.
struct DistinguishingContext {
    slot: usize,
    context: StringContext,
    misfits: Vec<usize>,
    /// The part of the slot's rules that they are.
    share: f64,
}

impl DistinguishingContext {
    fn new(slot: usize, context: StringContext, table: &ObservationTable, teacher: &mut Teacher) -> Result<Self, Halt> {
        let rules = &table.slots[slot].rules;
        let verdicts =
            teacher.accepts_each(rules.iter().map(|rule| context.around(&table.rules[rule].witnesses[0])))?;
        let misfits: Vec<_> = rules.iter().zip(verdicts).filter_map(|(rule, fits)| (!fits).then_some(rule)).collect();
        Ok(Self { slot, context, share: misfits.len() as f64 / rules.len() as f64, misfits })
    }
}

/// A few steps of `sample` whose string is still invalid, in order.
fn shrink(sample: &Derivation, table: &ObservationTable, teacher: &mut Teacher) -> Result<Vec<usize>, Halt> {
    let mut is_valid = |kept: &[usize]| teacher.accepts(&sample.text(kept, table).word);
    let mut needed = vec![0];
    let mut unsure = sample.steps.len();
    while unsure > 1 && is_valid(&needed)? {
        // With the needed steps, the first `valid` make a valid string and the first `unsure` an invalid one.
        let mut valid = 1;
        while unsure - valid > 1 {
            let middle = valid.midpoint(unsure);
            let kept: Vec<_> = needed.iter().copied().chain(0..middle).collect();
            *(if is_valid(&kept)? { &mut valid } else { &mut unsure }) = middle;
        }
        needed.extend(sample.lineage(valid));
        unsure = valid;
    }
    needed.sort_unstable();
    needed.dedup();
    Ok(needed)
}

/// Keeps `rule` only in the slots that also accept `word`.
fn add_witness(rule: usize, word: &[TokenId], table: &mut ObservationTable, teacher: &mut Teacher) -> Result<(), Halt> {
    table.rules[rule].witnesses.push(word.to_vec());
    for slot in 0..table.slots.len() {
        if table.slots[slot].rules.contains(rule) && !table.fits(slot, word, teacher)? {
            table.cut(slot, rule);
        }
    }
    Ok(())
}
