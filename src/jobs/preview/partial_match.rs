//! Partial matching: finds the longest prefix or suffix of a regex that matches in a line.
//!
//! An automaton reports where a line fails, but not how much of the regex remains. So the regex is split into a
//! sequence of nodes, and the set of reachable positions is advanced through them until it is empty.

use regex_automata::util::look::{Look, LookMatcher};
use regex_syntax::hir::{Class, Hir, HirKind};
use smallvec::SmallVec;

use super::approximation::to_unicode_class;
use crate::regex::expr::CharSet;

/// Ascending byte distances from the start of the line, or from its end when matching backwards.
type OffsetSet = SmallVec<usize, 8>;

/// A regex node, in the representation that [`PartialMatcher`] interprets.
#[derive(Debug, Clone)]
pub(crate) enum PatternNode {
    /// Between `min` and `max` characters of `set`.
    ClassRun {
        set: CharClass,
        min: u32,
        max: u32,
    },
    Char(char),
    Look(Look),
    Concat(Vec<PatternNode>),
    Alternation(Vec<PatternNode>),
    Repeat {
        body: Box<PatternNode>,
        min: u32,
        max: u32,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct CharClass {
    ascii: u128,
    chars: CharSet,
}

impl PatternNode {
    pub(crate) fn new(hir: &Hir) -> Self {
        let convert_all = |parts: &[Hir]| parts.iter().map(Self::new).collect();
        match hir.kind() {
            HirKind::Empty => Self::Concat(Vec::new()),
            HirKind::Literal(text) => Self::Concat(String::from_utf8_lossy(&text.0).chars().map(Self::Char).collect()),
            HirKind::Class(class) => Self::ClassRun { set: CharClass::new(class), min: 1, max: 1 },
            HirKind::Look(look) => Look::from_repr(look.as_repr()).map_or(Self::Concat(Vec::new()), Self::Look),
            HirKind::Capture(group) => Self::new(&group.sub),
            HirKind::Concat(parts) => Self::Concat(convert_all(parts)),
            HirKind::Alternation(branches) => Self::Alternation(convert_all(branches)),
            HirKind::Repetition(repetition) => {
                let (min, max) = (repetition.min, repetition.max.unwrap_or(u32::MAX));
                match Self::new(&repetition.sub) {
                    Self::ClassRun { set, min: 1, max: 1 } => Self::ClassRun { set, min, max },
                    body => Self::Repeat { body: Box::new(body), min, max },
                }
            }
        }
    }

    /// Returns the minimum length of a match, in characters.
    pub(crate) fn count_min_chars(&self) -> usize {
        match self {
            Self::ClassRun { min, .. } => *min as usize,
            Self::Char(_) => 1,
            Self::Look(_) => 0,
            Self::Concat(parts) => parts.iter().map(Self::count_min_chars).fold(0, usize::saturating_add),
            Self::Alternation(branches) => branches.iter().map(Self::count_min_chars).min().unwrap_or(0),
            Self::Repeat { body, min, .. } => body.count_min_chars().saturating_mul(*min as usize),
        }
    }
}

impl CharClass {
    fn new(class: &Class) -> Self {
        let chars = CharSet::from(&to_unicode_class(class));
        Self { ascii: chars.ascii_bits(), chars }
    }

    fn contains(&self, c: char) -> bool {
        if c.is_ascii() { self.ascii >> u32::from(c) & 1 == 1 } else { self.chars.contains(c) }
    }
}

/// The result of [`PartialMatcher::match_prefix`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct PartialMatch {
    /// The number of nodes that matched.
    pub node_count: usize,
    /// The smallest position at which those nodes can end.
    pub min_bytes: usize,
    /// The largest position at which those nodes can end.
    pub max_bytes: usize,
}

/// Matches nodes against `line` from left to right, or from right to left if `BACKWARDS`.
pub(crate) struct PartialMatcher<'a, const BACKWARDS: bool> {
    pub line: &'a str,
    /// The remaining steps, which bound the time for nested repetitions. At 0, every node fails.
    pub step_budget: &'a mut usize,
}

impl<const BACKWARDS: bool> PartialMatcher<'_, BACKWARDS> {
    /// Matches as many of `nodes` as possible in the matching direction, from any start position that they allow.
    pub(crate) fn match_prefix(&mut self, nodes: &[PatternNode]) -> PartialMatch {
        let mut positions: OffsetSet = match Self::iter_in_direction(nodes).next() {
            Some(PatternNode::Look(Look::Start)) if !BACKWARDS => SmallVec::from([0]),
            Some(PatternNode::Look(Look::End)) if BACKWARDS => SmallVec::from([0]),
            Some(&PatternNode::Char(first)) => self.find_start_positions(|c| c == first),
            Some(PatternNode::ClassRun { set, min: 1.., .. }) => self.find_start_positions(|c| set.contains(c)),
            _ => {
                (0..=self.line.len()).filter(|&position| self.line.is_char_boundary(self.to_offset(position))).collect()
            }
        };
        let mut partial_match = PartialMatch { node_count: 0, min_bytes: 0, max_bytes: 0 };
        for node in Self::iter_in_direction(nodes) {
            self.advance(node, &mut positions);
            let Some((&min_bytes, &max_bytes)) = positions.first().zip(positions.last()) else { break };
            partial_match = PartialMatch { node_count: partial_match.node_count + 1, min_bytes, max_bytes };
        }
        partial_match
    }

    /// Replaces `positions` with all positions at which a match of `node` that starts at one of them can end.
    fn advance(&mut self, node: &PatternNode, positions: &mut OffsetSet) {
        *self.step_budget = self.step_budget.saturating_sub(positions.len() + 1);
        match node {
            _ if *self.step_budget == 0 || positions.is_empty() => positions.clear(),
            PatternNode::Char(expected) => positions.retain_mut(|position| {
                let is_next = self.char_at(*position) == Some(*expected);
                *position += expected.len_utf8();
                is_next
            }),
            PatternNode::Look(look) => {
                let look_matcher = LookMatcher::new();
                positions
                    .retain(|position| look_matcher.matches(*look, self.line.as_bytes(), self.to_offset(*position)));
            }
            PatternNode::ClassRun { set, min, max } => *positions = self.advance_class_run(set, *min, *max, positions),
            PatternNode::Concat(parts) => Self::iter_in_direction(parts).for_each(|part| self.advance(part, positions)),
            PatternNode::Alternation(branches) => {
                let starts = std::mem::take(positions);
                for branch in branches {
                    let mut ends = starts.clone();
                    self.advance(branch, &mut ends);
                    positions.extend(ends);
                }
                positions.sort_unstable();
                positions.dedup();
            }
            PatternNode::Repeat { body, min, max } => self.advance_repeat(body, *min, *max, positions),
        }
    }

    fn advance_class_run(&mut self, set: &CharClass, min: u32, max: u32, starts: &[usize]) -> OffsetSet {
        let mut ends = OffsetSet::new();
        for &start in starts {
            // Without an upper bound, a run from an earlier start already covers every end of this one.
            if max == u32::MAX && ends.last().is_some_and(|&end| start <= end) {
                continue;
            }
            let mut position = start;
            for char_count in 0..=max {
                if char_count >= min && ends.last().is_none_or(|&end| end < position) {
                    ends.push(position);
                }
                let Some(c) = self.char_at(position).filter(|&c| set.contains(c)) else { break };
                position += c.len_utf8();
            }
            *self.step_budget = self.step_budget.saturating_sub(position - start);
            if *self.step_budget == 0 {
                break;
            }
        }
        ends
    }

    fn advance_repeat(&mut self, body: &PatternNode, min: u32, max: u32, positions: &mut OffsetSet) {
        let mut frontier = std::mem::take(positions);
        for iteration in 0..=max {
            if iteration >= min {
                frontier.retain(|position| {
                    positions.binary_search(position).map_err(|index| positions.insert(index, *position)).is_err()
                });
            }
            if iteration == max || frontier.is_empty() {
                break;
            }
            self.advance(body, &mut frontier);
        }
    }

    fn find_start_positions(&mut self, predicate: impl Fn(char) -> bool) -> OffsetSet {
        *self.step_budget = self.step_budget.saturating_sub(self.line.len());
        if BACKWARDS {
            self.line.rmatch_indices(predicate).map(|(index, found)| self.to_offset(index + found.len())).collect()
        } else {
            self.line.match_indices(predicate).map(|(index, _)| index).collect()
        }
    }

    fn iter_in_direction(nodes: &[PatternNode]) -> impl Iterator<Item = &PatternNode> {
        (0..nodes.len()).map(move |index| &nodes[if BACKWARDS { nodes.len() - 1 - index } else { index }])
    }

    fn to_offset(&self, position: usize) -> usize {
        if BACKWARDS { self.line.len() - position } else { position }
    }

    fn char_at(&self, position: usize) -> Option<char> {
        let (before, after) = self.line.split_at(self.to_offset(position));
        if BACKWARDS { before.chars().next_back() } else { after.chars().next() }
    }
}
