//! Finds the sites where an example fails: runs of sibling nodes, and the substring that they would have to match.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::alignment::{Alignment, Distance, Subject, find_minimum};
use super::site_costs::{compute_bypass_cost, compute_split_cost, estimate_remaining_cost};
use crate::regex::syntax::source_tree::{SourceKind, SourceNode};

/// The maximum number of nodes in a site that is not a whole sequence.
const MAX_SITE_NODES: usize = 32;
/// The maximum number of substrings per run of nodes and per granularity.
const MAX_WINDOWS: usize = 6;
/// The maximum numbers of runs of nodes, and of sites, for one example. Their total is quadratic in the regex's length.
const MAX_RUNS: usize = 64;
const MAX_SITES: usize = 128;

/// The unit of a window. Only a window of offsets can be empty.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Granularity {
    Offset,
    Char,
    Word,
    Compound,
}

#[derive(Clone)]
pub(super) struct Site<'a> {
    /// A `Concat` node.
    pub sequence: &'a SourceNode,
    /// The indexes of the failing children of `sequence`; empty for an insertion.
    pub indexes: Range<usize>,
    /// The character range of the example that those children would have to match; empty for a deletion.
    pub window: Range<usize>,
    /// The alignment cost of the rest of the example.
    pub remaining_distance: Distance,
}

impl<'a> Site<'a> {
    pub fn get_nodes(&self) -> &'a [SourceNode] {
        &self.sequence.children()[self.indexes.clone()]
    }

    pub fn get_source_range(&self) -> Range<usize> {
        let next = self.sequence.children().get(self.indexes.start);
        let start = next.map_or(self.sequence.range.end, |node| node.range.start);
        start..self.get_nodes().last().map_or(start, |node| node.range.end)
    }

    pub fn is_whole_sequence(&self) -> bool {
        self.indexes.len() == self.sequence.children().len()
    }
}

/// Returns the most promising sites of `tree` whose repair lowers the distance of `alignment`.
pub(super) fn find_sites<'a>(tree: &'a SourceNode, alignment: &Alignment<'_>) -> Vec<Site<'a>> {
    let mut runs = Vec::new();
    let equivalent_branches: FxHashSet<_> =
        tree.descendants().flat_map(list_later_literal_branches).map(std::ptr::from_ref).collect();
    for sequence in tree.descendants().filter(|node| matches!(node.kind, SourceKind::Concat(_))) {
        let is_equivalent = equivalent_branches.contains(&std::ptr::from_ref(sequence));
        runs.extend(
            find_failing_runs(sequence, alignment)
                .into_iter()
                .filter(|(run, _)| !(is_equivalent && run.is_whole_sequence())),
        );
    }
    let mut sites = Vec::new();
    for (run, cost) in select_cheapest(runs, MAX_RUNS) {
        let (start, end) = (get_gap(run.sequence, run.indexes.start), get_gap(run.sequence, run.indexes.end));
        let (prefix, suffix) = (alignment.get_prefix_costs(start.0, start.1), alignment.get_suffix_costs(end.0, end.1));
        for window in find_windows(prefix, suffix, run.remaining_distance, alignment.subject) {
            let site = Site { window, ..run.clone() };
            let split_cost = compute_split_cost(&site, alignment.subject);
            sites.push((site, cost + split_cost));
        }
    }
    select_cheapest(sites, MAX_SITES).map(|(site, _)| site).collect()
}

/// Returns the branches of `node` that are literal words, except the first. An alternative to one is one to all.
fn list_later_literal_branches(node: &SourceNode) -> impl Iterator<Item = &SourceNode> {
    let branches = if matches!(node.kind, SourceKind::Alternation(_)) { node.children() } else { &[] };
    let is_literal = |node: &SourceNode| matches!(node.kind, SourceKind::Literal(_));
    branches
        .iter()
        .filter(move |branch| branch.children().len() > 1 && branch.children().iter().all(is_literal))
        .skip(1)
}

/// Returns the node at which the gap before child `index` of `sequence` lies, and whether it is after that node.
fn get_gap(sequence: &SourceNode, index: usize) -> (&SourceNode, bool) {
    sequence.children().get(index).map_or((sequence, true), |item| (item, false))
}

/// Returns the sites in `sequence`, without a window, each with a lower bound on the cost of a repair there.
fn find_failing_runs<'a>(sequence: &'a SourceNode, alignment: &Alignment<'_>) -> Vec<(Site<'a>, f64)> {
    let items = sequence.children();
    let gaps = (0..=items.len()).map(|index| get_gap(sequence, index));
    let suffixes: Vec<_> = gaps.clone().map(|(node, is_after)| alignment.get_suffix_costs(node, is_after)).collect();
    let suffix_minima: Vec<_> = suffixes.iter().map(|costs| find_minimum(costs)).collect();
    let bypass_costs: Vec<f64> = items.chunks(1).map(compute_bypass_cost).collect();
    let mut runs = Vec::new();
    for (start, (node, is_after)) in gaps.enumerate() {
        let mut prefix_minima = alignment.get_prefix_costs(node, is_after).to_vec();
        (1..prefix_minima.len())
            .for_each(|offset| prefix_minima[offset] = prefix_minima[offset].min(prefix_minima[offset - 1]));
        let prefix_minimum = prefix_minima.last().copied().unwrap_or(Distance::MAX);
        let last_end = items.len().min(start + MAX_SITE_NODES);
        for end in (start..=last_end).chain((start == 0 && last_end < items.len()).then_some(items.len())) {
            if prefix_minimum.saturating_add(suffix_minima[end]) >= alignment.distance {
                continue;
            }
            let sums = prefix_minima.iter().zip(suffixes[end]).map(|(prefix, &suffix)| prefix.saturating_add(suffix));
            let run = Site {
                sequence,
                indexes: start..end,
                window: 0..0,
                remaining_distance: sums.fold(Distance::MAX, Distance::min),
            };
            let is_bypassed = end - start > 1 && !run.is_whole_sequence();
            let cost =
                estimate_remaining_cost(&run) + if is_bypassed { bypass_costs[start..end].iter().sum() } else { 0.0 };
            runs.extend((run.remaining_distance < alignment.distance).then_some((run, cost)));
        }
    }
    runs
}

fn select_cheapest(mut sites: Vec<(Site<'_>, f64)>, limit: usize) -> impl Iterator<Item = (Site<'_>, f64)> {
    sites.sort_by(|a, b| a.1.total_cmp(&b.1));
    sites.into_iter().take(limit)
}

/// Returns the minimal ranges at each [`Granularity`] for which `prefix[start] + suffix[end]` is `distance`.
fn find_windows(prefix: &[Distance], suffix: &[Distance], distance: Distance, subject: &Subject) -> Vec<Range<usize>> {
    let mut windows: Vec<Range<usize>> = Vec::new();
    for granularity in [Granularity::Offset, Granularity::Char, Granularity::Word, Granularity::Compound] {
        let (mut start, mut last_start, limit) = (None::<usize>, None, windows.len() + MAX_WINDOWS);
        let is_valid = |offset| match granularity {
            Granularity::Offset | Granularity::Char => true,
            Granularity::Word => subject.is_word_boundary(offset),
            Granularity::Compound => subject.is_compound_boundary(offset),
        };
        for end in (0..prefix.len()).filter(|&offset| is_valid(offset)) {
            let is_better_start = start.is_none_or(|start| prefix[end] <= prefix[start]);
            let next_start = if is_better_start { Some(end) } else { start };
            let window_start = if granularity == Granularity::Offset { next_start } else { start };
            let is_optimal = |&start: &usize| prefix[start].saturating_add(suffix[end]) == distance;
            if let Some(start) = window_start.filter(is_optimal).filter(|_| window_start != last_start) {
                last_start = window_start;
                let has_same_text = |known: &Range<usize>| subject.chars[known.clone()] == subject.chars[start..end];
                match windows.iter().position(has_same_text) {
                    // Of equivalent empty windows, one between words is the cheapest.
                    Some(index) if start == end && !subject.is_word_boundary(windows[index].start) => {
                        windows[index] = start..end
                    }
                    Some(_) => {}
                    None => windows.extend((windows.len() < limit).then_some(start..end)),
                }
            }
            start = next_start;
        }
    }
    windows
}
