//! Error-tolerant matching: the minimum-cost alignment of a text with a source tree.
//!
//! A pass maps a vector of costs, one per text offset, through each node. A forward and a backward pass together give,
//! for every node, the cost of the text before it and of the text after it.

use rustc_hash::FxHashMap;

use crate::regex::syntax::source_tree::{Assertion, GroupKind, SourceKind, SourceNode};
use crate::text::lexer::is_word_char;

/// A number of inserted, deleted and substituted characters.
pub(super) type Distance = u16;
const UNREACHABLE: Distance = Distance::MAX;
const VIOLATED_ASSERTION_DISTANCE: Distance = 3;
/// The maximum number of costs that one pass computes. Past it, no offset is reachable.
const MAX_CELLS: usize = 20_000_000;

/// The cost at each character offset of the text, from 0 to its length.
type Costs = Vec<Distance>;

/// The costs at the entry and at the exit of each node, by its address, minimized over all iterations of loops.
type CostTable = FxHashMap<*const SourceNode, [Costs; 2]>;

/// A text to match, and whether flags outside the regex anchor the match at its start and its end.
pub(super) struct Subject {
    pub chars: Vec<char>,
    anchors: [bool; 2],
}

impl Subject {
    pub fn new(text: &str, flags: &str) -> Self {
        Self { chars: text.chars().collect(), anchors: [flags.contains('^'), flags.contains('$')] }
    }

    /// Returns whether `tree` matches. Backreferences and opaque nodes match any text, and groups are never atomic.
    pub fn is_match(&self, tree: &SourceNode) -> bool {
        Pass::new(&self.chars, false, UNREACHABLE).run(tree, self.anchors) == 0
    }

    /// Returns whether `offset` is outside any word whose parts are joined by `-` or `_`.
    pub fn is_compound_boundary(&self, offset: usize) -> bool {
        let is_part_at = |index: usize| self.chars.get(index).is_some_and(|&c| c.is_alphanumeric() || "-_".contains(c));
        !(is_part_at(offset.wrapping_sub(1)) && is_part_at(offset))
    }

    pub fn is_word_boundary(&self, offset: usize) -> bool {
        let is_word_at = |index: usize| self.chars.get(index).is_some_and(|c| c.is_alphanumeric());
        !(is_word_at(offset.wrapping_sub(1)) && is_word_at(offset))
    }
}

/// The alignment of one text with one tree.
pub(super) struct Alignment<'a> {
    pub subject: &'a Subject,
    /// The minimum cost of a match.
    pub distance: Distance,
    forward: CostTable,
    backward: CostTable,
}

impl<'a> Alignment<'a> {
    /// Aligns `subject` with `tree`. Unless `allows_errors`, only exact matches have a finite cost.
    pub fn new(tree: &SourceNode, subject: &'a Subject, allows_errors: bool) -> Self {
        let run_pass = |is_backward| {
            let mut pass = Pass::new(&subject.chars, is_backward, if allows_errors { 1 } else { UNREACHABLE });
            pass.table = Some(CostTable::default());
            (pass.run(tree, subject.anchors), pass.table.unwrap_or_default())
        };
        let ((distance, forward), (_, mut backward)) = (run_pass(false), run_pass(true));
        backward.values_mut().flatten().for_each(|costs| costs.reverse());
        Self { subject, distance, forward, backward }
    }

    /// Returns the cost of each prefix of the text up to the start of `node`, or up to its end if `is_after`.
    pub fn get_prefix_costs(&self, node: &SourceNode, is_after: bool) -> &[Distance] {
        self.forward.get(&std::ptr::from_ref(node)).map_or(&[], |costs| &costs[usize::from(is_after)])
    }

    /// Returns the cost of each suffix of the text from the start of `node`, or from its end if `is_after`.
    pub fn get_suffix_costs(&self, node: &SourceNode, is_after: bool) -> &[Distance] {
        self.backward.get(&std::ptr::from_ref(node)).map_or(&[], |costs| &costs[usize::from(!is_after)])
    }

    /// Returns the offsets at which `node` starts, or ends if `is_after`, in any exact match.
    pub fn find_offsets(&self, node: &SourceNode, is_after: bool) -> Vec<usize> {
        let costs = self.get_prefix_costs(node, is_after).iter().zip(self.get_suffix_costs(node, is_after));
        costs.enumerate().filter(|(_, costs)| *costs == (&0, &0)).map(|(offset, _)| offset).collect()
    }
}

/// One pass over the text. In a backward pass, cost vectors are indexed from the end of the text.
struct Pass<'a> {
    text: &'a [char],
    is_backward: bool,
    error_cost: Distance,
    table: Option<CostTable>,
    remaining_cells: usize,
}

impl<'a> Pass<'a> {
    fn new(text: &'a [char], is_backward: bool, error_cost: Distance) -> Self {
        Self { text, is_backward, error_cost, table: None, remaining_cells: MAX_CELLS }
    }

    fn run(&mut self, tree: &SourceNode, anchors: [bool; 2]) -> Distance {
        let mut costs = vec![0; self.text.len() + 1];
        if anchors[usize::from(self.is_backward)] {
            costs[1..].fill(UNREACHABLE);
            self.allow_insertions(&mut costs);
        }
        let costs = self.visit_node(tree, costs);
        let first_end = if anchors[usize::from(!self.is_backward)] { self.text.len() } else { 0 };
        find_minimum(&costs[first_end..])
    }

    fn visit_node(&mut self, node: &SourceNode, mut costs: Costs) -> Costs {
        self.remaining_cells = self.remaining_cells.saturating_sub(costs.len());
        if self.remaining_cells == 0 || find_minimum(&costs) == UNREACHABLE {
            costs.fill(UNREACHABLE);
            return costs;
        }
        self.record_costs(node, 0, &costs);
        let costs = match &node.kind {
            SourceKind::Literal(_) | SourceKind::Class(_) => self.consume_char(node, costs),
            SourceKind::Directive => costs,
            SourceKind::Concat(items) if self.is_backward => {
                items.iter().rfold(costs, |costs, item| self.visit_node(item, costs))
            }
            SourceKind::Concat(items) => items.iter().fold(costs, |costs, item| self.visit_node(item, costs)),
            SourceKind::Alternation(branches) => {
                let mut best = vec![UNREACHABLE; costs.len()];
                for branch in branches {
                    merge_costs(&mut best, &self.visit_node(branch, costs.clone()));
                }
                best
            }
            SourceKind::Repeat { body, min, max, .. } => self.visit_repeat(body, *min, *max, costs),
            &SourceKind::Assertion(assertion) => {
                self.apply_assertion(costs, |offset| is_satisfied(assertion, self.text, offset))
            }
            &SourceKind::Group { kind: GroupKind::Lookaround { is_behind, is_negative }, ref body } => {
                let mut pass = Pass::new(self.text, !is_behind, UNREACHABLE);
                let matches = pass.visit_node(body, vec![0; costs.len()]);
                self.apply_assertion(costs, |offset| (matches[pass.convert_offset(offset)] == 0) != is_negative)
            }
            SourceKind::Group { body, .. } => self.visit_node(body, costs),
            SourceKind::Backreference(_) | SourceKind::Opaque => {
                (1..costs.len()).for_each(|index| costs[index] = costs[index].min(costs[index - 1]));
                costs
            }
        };
        self.record_costs(node, 1, &costs);
        costs
    }

    fn visit_repeat(&mut self, body: &SourceNode, min: u32, max: Option<u32>, mut costs: Costs) -> Costs {
        for _ in 0..costs.len().min(min as usize) {
            costs = self.visit_node(body, costs);
        }
        // An unbounded repetition of a class reaches its fixed point in one scan.
        if let (None, SourceKind::Class(set)) = (max, &body.kind) {
            for index in 0..self.text.len() {
                if costs[index] < costs[index + 1] && set.contains(self.get_char(index)) {
                    costs[index + 1] = costs[index];
                }
            }
            self.allow_insertions(&mut costs);
        }
        for _ in min..max.unwrap_or(u32::MAX) {
            let next = self.visit_node(body, costs.clone());
            if !merge_costs(&mut costs, &next) {
                break;
            }
        }
        costs
    }

    fn consume_char(&self, node: &SourceNode, mut costs: Costs) -> Costs {
        let is_member = |c: char| match &node.kind {
            SourceKind::Class(set) => set.contains(c),
            SourceKind::Literal(own) => *own == c || (node.ignores_case && own.to_lowercase().eq(c.to_lowercase())),
            _ => false,
        };
        if self.error_cost == UNREACHABLE {
            costs.rotate_right(1);
            costs[0] = UNREACHABLE;
            let reached = costs[1..].iter_mut().enumerate().filter(|(_, cost)| **cost == 0);
            reached.filter(|(index, _)| !is_member(self.get_char(*index))).for_each(|(_, cost)| *cost = UNREACHABLE);
            return costs;
        }
        for index in (0..self.text.len()).rev() {
            let previous = costs[index];
            let is_match = previous != UNREACHABLE && is_member(self.get_char(index));
            let consumed = if is_match { previous } else { previous.saturating_add(self.error_cost) };
            costs[index + 1] = consumed.min(costs[index + 1].saturating_add(self.error_cost));
        }
        costs[0] = costs[0].saturating_add(self.error_cost);
        self.allow_insertions(&mut costs);
        costs
    }

    fn apply_assertion(&self, mut costs: Costs, is_satisfied_at: impl Fn(usize) -> bool) -> Costs {
        for (index, cost) in costs.iter_mut().enumerate() {
            if !is_satisfied_at(self.convert_offset(index)) {
                *cost = cost.saturating_add(self.error_cost.saturating_mul(VIOLATED_ASSERTION_DISTANCE));
            }
        }
        self.allow_insertions(&mut costs);
        costs
    }

    fn allow_insertions(&self, costs: &mut [Distance]) {
        if self.error_cost != UNREACHABLE {
            for index in 1..costs.len() {
                costs[index] = costs[index].min(costs[index - 1].saturating_add(self.error_cost));
            }
        }
    }

    fn record_costs(&mut self, node: &SourceNode, side: usize, costs: &[Distance]) {
        if let Some(table) = &mut self.table {
            let entry = table.entry(node).or_insert_with(|| std::array::from_fn(|_| vec![UNREACHABLE; costs.len()]));
            merge_costs(&mut entry[side], costs);
        }
    }

    fn get_char(&self, index: usize) -> char {
        self.text[if self.is_backward { self.text.len() - 1 - index } else { index }]
    }

    /// Converts between a text offset and an index of a cost vector.
    fn convert_offset(&self, offset: usize) -> usize {
        if self.is_backward { self.text.len() - offset } else { offset }
    }
}

pub(super) fn find_minimum(costs: &[Distance]) -> Distance {
    costs.iter().copied().fold(UNREACHABLE, Distance::min)
}

/// Lowers each of `costs` to the corresponding cost in `other`. Returns whether any changed.
fn merge_costs(costs: &mut [Distance], other: &[Distance]) -> bool {
    let mut has_changed = false;
    for (cost, &other) in costs.iter_mut().zip(other) {
        has_changed |= other < *cost;
        *cost = other.min(*cost);
    }
    has_changed
}

fn is_satisfied(assertion: Assertion, text: &[char], offset: usize) -> bool {
    let is_word_at = |index: usize| text.get(index).is_some_and(|&c| is_word_char(c));
    let get_sides = || (is_word_at(offset.wrapping_sub(1)), is_word_at(offset));
    match assertion {
        Assertion::Start => offset == 0,
        Assertion::End => offset == text.len(),
        Assertion::WordBoundary => matches!(get_sides(), (true, false) | (false, true)),
        Assertion::NotWordBoundary => matches!(get_sides(), (true, true) | (false, false)),
        Assertion::WordStart => get_sides() == (false, true),
        Assertion::WordEnd => get_sides() == (true, false),
        Assertion::MatchStart | Assertion::MatchEnd => true,
    }
}
