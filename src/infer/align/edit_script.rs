//! Beam search for edit scripts, which build an edited line from copies of the old line and from inserted text.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use crate::budget::Budget;
use crate::infer::candidates::edits::text::{find_token_ranges, measure_common_affixes};
use crate::regex::expr::Casing;

/// The maximum number of partial scripts kept at each offset.
const MAX_BEAM_WIDTH: usize = 12;
/// The maximum number of scripts in a beam that differ only in their operations on punctuation.
const MAX_PUNCTUATION_VARIANTS: usize = 3;
/// A script that costs this much more than the best one is pruned.
const PRUNING_MARGIN: f32 = 5.0;
/// The number of unchanged tokens on each side of an edit that can be copy sources.
const CONTEXT_TOKENS: usize = 24;
/// No script is returned for an edit that has more tokens than this, including its context.
const MAX_TOKENS: usize = 400;

/// Produces the byte range `to` of the new line, at most one token: a copy of `source` if set, else an insertion.
#[derive(Debug, Clone)]
pub(crate) struct EditOp {
    pub to: Range<usize>,
    pub source: Option<(Range<usize>, Casing)>,
}

impl EditOp {
    /// Returns the source range in the old line if this is a copy without case conversion.
    pub fn verbatim_source(&self) -> Option<&Range<usize>> {
        self.source.as_ref().filter(|source| source.1 == Casing::Same).map(|source| &source.0)
    }
}

pub(crate) struct EditScript {
    pub cost: f32,
    /// The operations that produce the whole new line, in order.
    pub ops: Vec<EditOp>,
}

struct BeamNode {
    cost: f32,
    /// The offset in the old line at which the last copy ended.
    cursor: usize,
    /// A hash of the operations that produce alphanumeric text.
    word_ops_hash: u64,
    op: EditOp,
    parent: Option<usize>,
}

/// The first bytes of an edit take negligible time, and are searched even if the budget has run out.
const UNINTERRUPTIBLE_BYTES: usize = 200;

/// Returns the cheapest scripts that produce `to` from `from`, by ascending cost.
pub(crate) fn find_edit_scripts(from: &str, to: &str, budget: &Budget) -> Vec<EditScript> {
    let (old, new) = (find_token_ranges(from), find_token_ranges(to));
    let (prefix_bytes, suffix_bytes) = measure_common_affixes(from, to);
    let skipped_before = old.iter().take_while(|token| token.end < prefix_bytes).count().saturating_sub(CONTEXT_TOKENS);
    let skipped_after = old
        .iter()
        .rev()
        .take_while(|token| token.start > from.len() - suffix_bytes)
        .count()
        .saturating_sub(CONTEXT_TOKENS);
    let (old, new) = (&old[skipped_before..old.len() - skipped_after], &new[skipped_before..new.len() - skipped_after]);
    let Some(start) = old.first().map(|token| token.start).filter(|_| old.len().max(new.len()) <= MAX_TOKENS) else {
        return Vec::new();
    };
    let (old_end, new_end) = (old[old.len() - 1].end, new.last().map_or(start, |token| token.end));
    let copy = |to, source| EditOp { to, source: Some((source, Casing::Same)) };
    let mut nodes =
        vec![BeamNode { cost: 0.0, cursor: start, word_ops_hash: 0, op: copy(0..start, 0..start), parent: None }];
    let mut nodes_by_offset: Vec<Vec<usize>> = vec![Vec::new(); new_end - start + 1];
    nodes_by_offset[0].push(0);
    for (token, new_offset) in new.iter().flat_map(|token| token.clone().map(move |new_offset| (token, new_offset))) {
        if new_offset - start > UNINTERRUPTIBLE_BYTES && budget.check().is_err() {
            return Vec::new();
        }
        let beam = prune_beam(std::mem::take(&mut nodes_by_offset[new_offset - start]), &nodes);
        let candidates =
            if beam.is_empty() { Vec::new() } else { list_candidate_ops(from, old, to, token, new_offset) };
        let is_word = to.get(new_offset..).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        for (&parent, (op, cost)) in
            beam.iter().flat_map(|parent| candidates.iter().map(move |candidate| (parent, candidate)))
        {
            let Some(cost) = compute_transition_cost(&nodes[parent], op, from, to, old)
                .map(|transition_cost| transition_cost + cost)
            else {
                continue;
            };
            let BeamNode { cost: parent_cost, cursor, word_ops_hash, .. } = nodes[parent];
            let word_ops_hash =
                if is_word { FxBuildHasher.hash_one((word_ops_hash, new_offset, &op.source)) } else { word_ops_hash };
            let cursor = op.source.as_ref().map_or(cursor, |source| source.0.end);
            nodes_by_offset[op.to.end - start].push(nodes.len());
            nodes.push(BeamNode {
                cost: parent_cost + cost,
                cursor,
                word_ops_hash,
                op: op.clone(),
                parent: Some(parent),
            });
        }
    }
    let last = nodes_by_offset.pop().unwrap_or_default();
    last.iter().for_each(|&node| nodes[node].cost += f32::from(nodes[node].cursor != old_end));
    let trace_script = |node: usize| {
        let path = std::iter::successors(Some(&nodes[node]), |node| Some(&nodes[node.parent?]));
        let mut ops: Vec<EditOp> = path.map(|node| node.op.clone()).collect();
        ops.reverse();
        ops.push(copy(new_end..to.len(), old_end..from.len()));
        ops.retain(|op| !op.to.is_empty());
        EditScript { cost: nodes[node].cost, ops }
    };
    prune_beam(last, &nodes).into_iter().map(trace_script).collect()
}

fn prune_beam(mut beam: Vec<usize>, nodes: &[BeamNode]) -> Vec<usize> {
    beam.sort_by(|&a, &b| nodes[a].cost.total_cmp(&nodes[b].cost));
    let mut kept: Vec<usize> = Vec::new();
    for &node in beam.iter().take_while(|&&node| nodes[node].cost < nodes[beam[0]].cost + PRUNING_MARGIN) {
        let similar_count =
            kept.iter().filter(|&&other| nodes[other].word_ops_hash == nodes[node].word_ops_hash).count();
        if similar_count < MAX_PUNCTUATION_VARIANTS && kept.len() < MAX_BEAM_WIDTH {
            kept.push(node);
        }
    }
    kept
}

/// Returns the operations that can start at `new_offset`, which is inside `token` of `to`, with their costs.
fn list_candidate_ops(
    from: &str,
    old: &[Range<usize>],
    to: &str,
    token: &Range<usize>,
    new_offset: usize,
) -> Vec<(EditOp, f32)> {
    let rest = &to[new_offset..token.end];
    let insertion = |length: usize, cost| (EditOp { to: new_offset..new_offset + length, source: None }, cost);
    if !rest.starts_with(char::is_alphanumeric) {
        let same = old.iter().filter(|old_token| &from[(*old_token).clone()] == rest);
        let copies = same.map(|old_token| {
            (EditOp { to: new_offset..token.end, source: Some((old_token.clone(), Casing::Same)) }, 0.0)
        });
        return copies.chain([insertion(rest.len(), 0.4)]).collect();
    }
    let (first, width) = (rest.ceil_char_boundary(1), rest.chars().count());
    let mut candidates = vec![insertion(rest.len(), 1.4 + 0.7 * width.min(6) as f32)];
    candidates.extend((width > 1).then(|| insertion(first, if rest.starts_with('0') { 1.5 } else { 3.5 })));
    let initial = rest.chars().flat_map(char::to_lowercase).next();
    for old_token in old {
        let is_number = from[old_token.clone()].starts_with(|c: char| c.is_ascii_digit());
        let starts = from[old_token.clone()].char_indices().filter(|(_, c)| c.to_lowercase().next() == initial);
        for start in starts.take(16).map(|(offset, _)| old_token.start + offset) {
            let (source, mut lengths) = (&from[start..old_token.end], Vec::new());
            for casing in Casing::ALL {
                let cased = casing.of(source);
                let shared = if cased.len() == source.len() { measure_common_affixes(&cased, rest).0 } else { 0 };
                for length in [shared, first.min(shared)] {
                    if length == 0 || lengths.contains(&length) || !source.is_char_boundary(length) {
                        continue;
                    }
                    lengths.push(length);
                    let splits = [start > old_token.start, length < source.len(), length < rest.len()].map(f32::from);
                    let weights = if is_number { [0.7, 0.8, 1.0] } else { [1.5, 1.0, 0.7] };
                    // One or two letters from the middle of a word are likely to match by chance.
                    let chance_penalty = if start > old_token.start && length < 3 && !is_number { 1.5 } else { 0.0 };
                    let cost =
                        splits.iter().zip(weights).map(|(split, weight)| split * weight).sum::<f32>() + chance_penalty;
                    let op =
                        EditOp { to: new_offset..new_offset + length, source: Some((start..start + length, casing)) };
                    candidates.push((op, cost + if casing == Casing::Same { 0.0 } else { 0.5 }));
                }
            }
        }
    }
    candidates
}

/// Returns the cost of appending `op` to `last`, or `None` if a simpler script has the same effect.
fn compute_transition_cost(last: &BeamNode, op: &EditOp, from: &str, to: &str, old: &[Range<usize>]) -> Option<f32> {
    let text = &to[op.to.clone()];
    let is_word = text.starts_with(char::is_alphanumeric);
    let Some((source, casing)) = &op.source else {
        let follows_copy = last.op.source.is_some();
        let could_be_copied = !is_word && follows_copy && from[last.cursor..].starts_with(text);
        // In a run of closing brackets or quotes, any one can be the inserted one.
        return (!could_be_copied || text.starts_with([')', ']', '}', '`', '"', '\''])).then_some(if follows_copy {
            0.5
        } else {
            0.0
        });
    };
    let is_inside = old.binary_search_by_key(&source.start, |token| token.start).is_err();
    let distance = source.start.abs_diff(last.cursor) as f32 / from.len() as f32;
    match source.start.cmp(&last.cursor) {
        std::cmp::Ordering::Equal if is_inside => match &last.op.source {
            Some((_, earlier)) if earlier == casing || *casing == Casing::Same => None,
            _ => Some(-0.5),
        },
        std::cmp::Ordering::Equal => Some(0.0),
        std::cmp::Ordering::Greater => Some(1.0 + 0.2 * distance),
        std::cmp::Ordering::Less => is_word.then_some(1.4 + 0.2 * distance),
    }
}
