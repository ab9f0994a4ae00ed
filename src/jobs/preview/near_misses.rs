//! Collects near misses: the non-matching lines that are closest to matching.
//!
//! A line's score is the fraction of the regex covered by the regex prefix and suffix that match in the line.

use regex_automata::util::look::Look;
use regex_syntax::hir::Hir;

use super::partial_match::{PartialMatcher, PatternNode};
use crate::limits;

/// The budget of [`NearMissEffort::Bounded`]: a few milliseconds. One step is about the time to read one character.
const BOUNDED_STEP_BUDGET: usize = 1_000_000;
/// The step budget for one line, per byte and per path.
const MAX_STEPS_PER_BYTE: usize = 64;
/// The minimum score of a near miss.
const MIN_MATCHED_FRACTION: f64 = 0.25;
/// An unanchored prefix or suffix of at most this many characters matches by chance, and scores 0.
const MAX_CHANCE_MATCH_CHARS: f64 = 2.0;
/// Subtracted from the score of a near miss that fails at the same node as a closer one.
const DUPLICATE_FAILURE_PENALTY: f64 = 0.2;
/// An alternation with at most this many branches is scored by its best branch.
const MAX_BRANCHES: usize = 16;

/// A line that nearly matches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NearMiss {
    /// The zero-based line index.
    pub line: usize,
    /// The text of the line.
    pub text: String,
    /// The byte offset in `text` at which matching fails.
    pub stops_at: usize,
}

/// The work limit of the near-miss search, which is much slower than matching.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NearMissEffort {
    /// A fixed step budget, which covers the first few thousand lines.
    Bounded,
    /// No limit: every line is scored.
    Complete,
}

pub(super) struct NearMissCollector {
    paths: Vec<PatternPath>,
    limit: usize,
    step_budget: usize,
    /// Sorted by descending score.
    entries: Vec<(NearMissScore, NearMiss)>,
}

/// The regex, or one branch of it, as a flat sequence of nodes.
struct PatternPath {
    nodes: Vec<PatternNode>,
    /// Element `i` is the minimum number of characters that the first `i` nodes match.
    cumulative_weights: Vec<f64>,
}

#[derive(Clone, Copy)]
struct NearMissScore {
    /// The fraction of the regex that the line matches.
    matched_fraction: f64,
    /// The index of the path, and of its node at which matching fails.
    failure_point: (usize, usize),
    stops_at: usize,
}

impl NearMissCollector {
    pub(super) fn new(approximation: &Hir, limit: usize, effort: NearMissEffort) -> Self {
        let step_budget = match effort {
            _ if limit == 0 => 0,
            NearMissEffort::Bounded => BOUNDED_STEP_BUDGET,
            NearMissEffort::Complete => usize::MAX,
        };
        Self { paths: build_paths(&PatternNode::new(approximation)), limit, step_budget, entries: Vec::new() }
    }

    pub(super) fn is_active(&self) -> bool {
        self.step_budget > 0
    }

    /// Deducts the cost of reading `text` from the step budget.
    pub(super) fn charge_line(&mut self, text: &str) {
        self.step_budget = self.step_budget.saturating_sub(text.len() / 8 + 1);
    }

    /// Scores the non-matching `text` at index `line`, and keeps it if it is among the best `limit` near misses.
    pub(super) fn add_line(&mut self, line: usize, text: &str) {
        self.charge_line(text);
        let Some(score) = self.score_line(text).filter(|score| score.matched_fraction >= MIN_MATCHED_FRACTION) else {
            return;
        };
        let rank = self.entries.partition_point(|(other, _)| other.matched_fraction >= score.matched_fraction);
        self.entries.insert(rank, (score, NearMiss { line, text: String::new(), stops_at: score.stops_at }));
        let dropped = (self.entries.len() > self.limit).then(|| self.find_least_informative());
        if dropped != Some(rank) {
            self.entries[rank].1.text = text.to_owned();
        }
        if let Some(dropped) = dropped {
            self.entries.remove(dropped);
        }
    }

    pub(super) fn into_sorted(self) -> Vec<NearMiss> {
        self.entries.into_iter().map(|(_, miss)| miss).collect()
    }

    fn score_line(&mut self, line: &str) -> Option<NearMissScore> {
        if line.len() > limits::MAX_EXAMPLE_BYTES {
            return None;
        }
        let initial_budget = MAX_STEPS_PER_BYTE * (line.len() + 16) * self.paths.len();
        let mut step_budget = initial_budget;
        let scores = self.paths.iter().enumerate().map(|(index, path)| {
            let start = PartialMatcher::<false> { line, step_budget: &mut step_budget }.match_prefix(&path.nodes);
            let end = PartialMatcher::<true> { line: &line[start.min_bytes..], step_budget: &mut step_budget }
                .match_prefix(&path.nodes);
            NearMissScore {
                matched_fraction: path.compute_matched_fraction(start.node_count, end.node_count),
                failure_point: (index, start.node_count),
                stops_at: start.max_bytes,
            }
        });
        let nearest = scores.max_by(|a, b| a.matched_fraction.total_cmp(&b.matched_fraction));
        self.step_budget = self.step_budget.saturating_sub(initial_budget - step_budget);
        nearest.filter(|_| step_budget > 0)
    }

    /// Returns the index of the entry with the lowest score after [`DUPLICATE_FAILURE_PENALTY`].
    fn find_least_informative(&self) -> usize {
        let adjusted_score = |rank: usize| {
            let NearMissScore { matched_fraction, failure_point, .. } = self.entries[rank].0;
            let is_duplicate = self.entries[..rank].iter().any(|(nearer, _)| nearer.failure_point == failure_point);
            if is_duplicate { matched_fraction - DUPLICATE_FAILURE_PENALTY } else { matched_fraction }
        };
        let ranks = (0..self.entries.len()).rev().map(|rank| (rank, adjusted_score(rank)));
        ranks.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(rank, _)| rank)
    }
}

/// Returns `regex` as one path, or as one path per branch if a single alternation makes up most of it.
fn build_paths(regex: &PatternNode) -> Vec<PatternPath> {
    let sequence = flatten(std::slice::from_ref(regex));
    let branches = sequence.iter().enumerate().find_map(|(index, node)| match node {
        PatternNode::Alternation(branches)
            if branches.len() <= MAX_BRANCHES && node.count_min_chars() > regex.count_min_chars() / 2 =>
        {
            Some((index, branches))
        }
        _ => None,
    });
    let sequences = match branches {
        None => vec![sequence],
        Some((index, branches)) => {
            let substitute_branch =
                |branch| [&sequence[..index], std::slice::from_ref(branch), &sequence[index + 1..]].concat();
            branches.iter().map(|branch| flatten(&substitute_branch(branch))).collect()
        }
    };
    sequences.into_iter().map(PatternPath::new).filter(|path| path.cumulative_weights.last() > Some(&0.0)).collect()
}

fn flatten(nodes: &[PatternNode]) -> Vec<PatternNode> {
    let parts = |node: &PatternNode| match node {
        PatternNode::Concat(parts) => flatten(parts),
        _ => vec![node.clone()],
    };
    nodes.iter().flat_map(parts).collect()
}

impl PatternPath {
    fn new(nodes: Vec<PatternNode>) -> Self {
        let mut cumulative_weights = vec![0.0];
        for (index, node) in nodes.iter().enumerate() {
            cumulative_weights.push(cumulative_weights[index] + node.count_min_chars() as f64);
        }
        Self { nodes, cumulative_weights }
    }

    /// Returns the fraction of the total weight in the first `prefix_count` and the last `suffix_count` nodes.
    fn compute_matched_fraction(&self, prefix_count: usize, suffix_count: usize) -> f64 {
        let total = self.cumulative_weights[self.nodes.len()];
        let significant_weight = |weight, outer_node: Option<&PatternNode>| {
            if weight > MAX_CHANCE_MATCH_CHARS || matches!(outer_node, Some(PatternNode::Look(Look::Start | Look::End)))
            {
                weight
            } else {
                0.0
            }
        };
        let start = significant_weight(self.cumulative_weights[prefix_count], self.nodes.first());
        let end =
            significant_weight(total - self.cumulative_weights[self.nodes.len() - suffix_count], self.nodes.last());
        ((start + end) / total).min(1.0)
    }
}
