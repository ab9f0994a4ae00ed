//! Finds where the matches of an expression end in the text of a [`BitParallelMatcher`].

use std::rc::Rc;

use super::bit_parallel::{BLOCK_BITS, BitParallelMatcher, PositionSet};
use crate::regex::expr::{Expr, ExprKind};
use crate::text::direction::StringEnd;

/// The parts of a body, each with the positions from which the remaining parts can reach an allowed end position.
pub(crate) struct MatchPlan {
    parts: Vec<PlanNode>,
    viable: Vec<PositionSet>,
}

/// An expression in which each class is the mask of its characters.
enum PlanNode {
    Literal(String),
    Class(Rc<PositionSet>),
    /// An unbounded repetition of a class that has a minimum count of 0 or 1.
    Run {
        mask: Rc<PositionSet>,
        is_required: bool,
    },
    Repeat {
        body: Box<PlanNode>,
        min: u32,
        max: Option<u32>,
    },
    Alternation(Vec<PlanNode>),
    Concat(Vec<PlanNode>),
}

impl MatchPlan {
    /// Returns the positions at which a match can start.
    pub fn starts(&self) -> &PositionSet {
        &self.viable[0]
    }
}

impl BitParallelMatcher {
    pub fn plan_match(&self, body: &Expr, ends: &PositionSet) -> MatchPlan {
        let (parts, mut viable) = (body.without_captures().into_sequence(), vec![ends.clone()]);
        for part in parts.iter().rev() {
            viable.push(self.advance(part, viable[viable.len() - 1].clone(), StringEnd::End));
        }
        viable.reverse();
        MatchPlan { parts: parts.iter().map(|part| self.compile_node(part)).collect(), viable }
    }

    /// Returns the end of the greedy match from `start`, which must be in `plan.starts()`.
    pub fn find_match_end(&self, plan: &MatchPlan, start: usize) -> Option<usize> {
        plan.parts.iter().zip(&plan.viable[1..]).try_fold(start, |offset, (part, viable)| match part {
            PlanNode::Literal(text) => Some(offset + text.len()),
            PlanNode::Class(_) => Some(self.text().ceil_char_boundary(offset + 1)),
            _ => find_last_position(viable, part.match_possessively(self.text(), offset)?).filter(|&end| end >= offset),
        })
    }

    fn compile_node(&self, expr: &Expr) -> PlanNode {
        let compile_children = || expr.children().iter().map(|child| self.compile_node(child)).collect();
        match expr.kind() {
            ExprKind::Literal(text) => PlanNode::Literal(text.to_string()),
            ExprKind::Class(set) => PlanNode::Class(self.get_mask(set)),
            ExprKind::Alternation(_) => PlanNode::Alternation(compile_children()),
            &ExprKind::Repeat { ref body, min, max } => match body.as_set().filter(|_| min <= 1 && max.is_none()) {
                Some(set) => PlanNode::Run { mask: self.get_mask(&set), is_required: min == 1 },
                None => PlanNode::Repeat { body: Box::new(self.compile_node(body)), min, max },
            },
            _ => PlanNode::Concat(compile_children()),
        }
    }
}

impl PlanNode {
    /// Returns the end of the match at `start` in `text` that is greedy and does not backtrack.
    fn match_possessively(&self, text: &str, start: usize) -> Option<usize> {
        match self {
            Self::Literal(literal) => text[start..].starts_with(literal).then_some(start + literal.len()),
            Self::Class(mask) => mask.contains(start).then(|| text.ceil_char_boundary(start + 1)),
            Self::Run { mask, is_required } => {
                Some(find_run_end(mask, start)).filter(|&end| end > start || !is_required)
            }
            Self::Repeat { body, min, max } => {
                let (mut offset, mut iteration_count) = (start, 0);
                while max.is_none_or(|max| iteration_count < max)
                    && let Some(end) = body.match_possessively(text, offset).filter(|&end| end > offset)
                {
                    (offset, iteration_count) = (end, iteration_count + 1);
                }
                (iteration_count >= *min).then_some(offset)
            }
            Self::Alternation(branches) => {
                branches.iter().filter_map(|node| node.match_possessively(text, start)).max()
            }
            Self::Concat(parts) => parts.iter().try_fold(start, |offset, part| part.match_possessively(text, offset)),
        }
    }
}

/// Returns the first position at or after `start` that is not in `mask`.
fn find_run_end(mask: &PositionSet, start: usize) -> usize {
    let blocks = mask.as_slice();
    let (mut index, mut gaps) =
        (start / BLOCK_BITS, !blocks[start / BLOCK_BITS] >> (start % BLOCK_BITS) << (start % BLOCK_BITS));
    while gaps == 0 {
        index += 1;
        gaps = !blocks[index];
    }
    index * BLOCK_BITS + gaps.trailing_zeros() as usize
}

/// Returns the greatest of `positions` that is at most `end`.
fn find_last_position(positions: &PositionSet, end: usize) -> Option<usize> {
    let blocks = positions.as_slice();
    let (mut index, mut bits) =
        (end / BLOCK_BITS, blocks[end / BLOCK_BITS] & usize::MAX >> (BLOCK_BITS - 1 - end % BLOCK_BITS));
    while bits == 0 {
        index = index.checked_sub(1)?;
        bits = blocks[index];
    }
    Some(index * BLOCK_BITS + bits.ilog2() as usize)
}
