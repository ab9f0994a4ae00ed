//! Bit-parallel matching of an expression on many lines at once, without compilation.
//!
//! The lines are concatenated, and a set of positions in that text is a bit set. Matching a class is a mask and a
//! shift, and matching a run of a class is one addition, whose carry propagates through the run. This is fast enough to
//! evaluate hundreds of candidates.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex, RegexSide};
use crate::text::direction::StringEnd;

/// Positions in the text of a [`BitParallelMatcher`]. Bit `i` is the position before byte `i`.
pub(crate) type PositionSet = FixedBitSet;

pub(super) const BLOCK_BITS: usize = usize::BITS as usize;
/// The maximum number of optional iterations of an unbounded group, which bounds the time on a very long line.
const MAX_ITERATIONS: u32 = 512;

pub(crate) struct BitParallelMatcher {
    text: String,
    /// The byte offset of each line, followed by the length of `text`.
    line_starts: Vec<usize>,
    /// For each block of positions, the index of the line that contains its first position.
    block_first_lines: Vec<u32>,
    /// The non-ASCII characters with their byte offsets.
    non_ascii: Vec<(usize, char)>,
    continuation_bytes: PositionSet,
    line_boundaries: [PositionSet; 2],
    masks: RefCell<FxHashMap<CharSet, Rc<PositionSet>>>,
}

impl BitParallelMatcher {
    pub fn new<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let (mut text, mut line_starts, mut block_first_lines, mut non_ascii) =
            (String::new(), vec![0], Vec::new(), Vec::new());
        for line in lines {
            if !line.is_ascii() {
                non_ascii.extend(
                    line.char_indices().filter(|(_, c)| !c.is_ascii()).map(|(offset, c)| (text.len() + offset, c)),
                );
            }
            text.extend([line, "\n"]);
            block_first_lines.resize(text.len().div_ceil(BLOCK_BITS), line_starts.len() as u32 - 1);
            line_starts.push(text.len());
        }
        let positions = |members: &mut dyn Iterator<Item = usize>| {
            let mut positions = PositionSet::with_capacity(text.len());
            positions.extend(members);
            positions
        };
        let continuation_bytes =
            positions(&mut non_ascii.iter().flat_map(|&(offset, c)| offset + 1..offset + c.len_utf8()));
        let line_boundaries = [0, 1].map(|end| positions(&mut line_starts.windows(2).map(|pair| pair[end] - end)));
        Self {
            text,
            line_starts,
            block_first_lines,
            non_ascii,
            continuation_bytes,
            line_boundaries,
            masks: RefCell::default(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len() - 1
    }

    /// Returns the byte range of the line at `index`, without its terminator.
    pub fn line_range(&self, index: usize) -> Range<usize> {
        self.line_starts[index]..self.line_starts[index + 1] - 1
    }

    /// Returns the index of the line that contains `position`.
    pub fn find_line_index(&self, position: usize) -> usize {
        let first = self.block_first_lines[position / BLOCK_BITS] as usize;
        first + self.line_starts[first + 1..].iter().take_while(|&&start| start <= position).count()
    }

    /// Returns the indexes of the lines that contain any of `positions`.
    pub fn find_lines_containing(&self, positions: &PositionSet) -> FixedBitSet {
        let mut lines = FixedBitSet::with_capacity(self.line_count());
        lines.extend(
            (0..lines.len())
                .filter(|&line| positions.contains_any_in_range(self.line_starts[line]..self.line_starts[line + 1])),
        );
        lines
    }

    /// Returns all character boundaries in the lines whose indexes are in `lines`.
    pub fn collect_line_positions(&self, lines: &FixedBitSet) -> PositionSet {
        let mut positions = PositionSet::with_capacity(self.text.len());
        lines.ones().for_each(|line| positions.insert_range(self.line_starts[line]..self.line_starts[line + 1]));
        positions.difference_with(&self.continuation_bytes);
        positions
    }

    /// Returns the indexes of the lines that `regex` matches.
    pub fn find_matching_lines(&self, regex: &Regex) -> FixedBitSet {
        let mut starts = self.match_side(&regex.before, StringEnd::Start);
        if let Some(lookahead) = &regex.negative_lookahead {
            starts.difference_with(&self.match_side(lookahead, StringEnd::End));
        }
        let mut ends = self.advance(&regex.body, starts, StringEnd::Start);
        ends.intersect_with(&self.match_side(&regex.after, StringEnd::End));
        self.find_lines_containing(&ends)
    }

    /// Returns the positions at which `side` matches as the context and boundary at `end` of a body.
    pub fn match_side(&self, side: &RegexSide, end: StringEnd) -> PositionSet {
        let all_positions = || {
            let mut all = self.continuation_bytes.clone();
            all.toggle_range(..);
            all
        };
        let from = match &side.boundary {
            Boundary::Line => self.line_boundaries[end.select((0, 1))].clone(),
            Boundary::Open => all_positions(),
            Boundary::NotNextTo(set) => {
                let (mut allowed, mut excluded) = (all_positions(), PositionSet::clone(&self.get_mask(set)));
                if end == StringEnd::Start {
                    shift_positions(&mut excluded, StringEnd::Start);
                }
                allowed.difference_with(&excluded);
                allowed
            }
        };
        self.advance(&side.context, from, end)
    }

    /// Returns the positions reached by matching `expr` from any position in `from`: forward if `end` is the start,
    /// and otherwise backward.
    pub fn advance(&self, expr: &Expr, mut from: PositionSet, end: StringEnd) -> PositionSet {
        if from.is_clear() {
            return from;
        }
        match expr.kind() {
            ExprKind::Empty => from,
            ExprKind::Literal(text) if text.len() == 1 => self.advance_class(&text.chars().collect(), from, end),
            ExprKind::Literal(text) => self.advance_literal(text, &from, end),
            ExprKind::Class(set) => self.advance_class(set, from, end),
            ExprKind::Concat(parts) => {
                end.iter_inward(parts.iter()).fold(from, |from, part| self.advance(part, from, end))
            }
            ExprKind::Capture { body, .. } => self.advance(body, from, end),
            ExprKind::Alternation(branches) => {
                let mut reached = PositionSet::with_capacity(from.len());
                branches.iter().for_each(|branch| reached.union_with(&self.advance(branch, from.clone(), end)));
                reached
            }
            ExprKind::Repeat { body, min, max } => {
                from = (0..*min).fold(from, |from, _| self.advance(body, from, end));
                if let (Some(set), None) = (body.as_set(), max) {
                    return self.advance_run(&set, from, end);
                }
                // A run of a branch that is one class takes one iteration instead of one for each character.
                let run_set = match body.kind() {
                    ExprKind::Alternation(branches) if max.is_none() => branches.iter().find_map(Expr::as_set),
                    _ => None,
                };
                let mut frontier = from.clone();
                for _ in *min..max.unwrap_or(min + MAX_ITERATIONS) {
                    frontier = self.advance(body, frontier, end);
                    if let Some(set) = &run_set {
                        frontier = self.advance_run(set, frontier, end);
                    }
                    frontier.difference_with(&from);
                    if frontier.is_clear() {
                        break;
                    }
                    from.union_with(&frontier);
                }
                from
            }
        }
    }

    /// Returns the positions of all bytes of the characters in `set`. The result is cached.
    pub fn get_mask(&self, set: &CharSet) -> Rc<PositionSet> {
        let build = || {
            let mut mask = PositionSet::with_capacity(self.text.len());
            let ascii = set.ascii_bits() & !(1 << b'\n');
            let table: [u8; 256] = std::array::from_fn(|byte| u8::from(byte < 128 && ascii >> byte & 1 == 1));
            for (block, bytes) in mask.as_mut_slice().iter_mut().zip(self.text.as_bytes().chunks(BLOCK_BITS)) {
                let pack_byte =
                    |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 1 | table[usize::from(byte)]);
                *block = bytes.chunks(8).rfold(0, |bits, bytes| bits << 8 | usize::from(pack_byte(bytes)));
            }
            let members = self.non_ascii.iter().filter(|(_, c)| set.contains(*c));
            members.for_each(|&(offset, c)| mask.insert_range(offset..offset + c.len_utf8()));
            Rc::new(mask)
        };
        self.masks.borrow_mut().entry(set.clone()).or_insert_with(build).clone()
    }

    fn advance_class(&self, set: &CharSet, mut from: PositionSet, end: StringEnd) -> PositionSet {
        let mask = self.get_mask(set);
        if end == StringEnd::Start {
            from.intersect_with(&mask);
        }
        shift_positions(&mut from, end);
        if end == StringEnd::End {
            from.intersect_with(&mask);
        }
        while !self.non_ascii.is_empty() && !from.is_disjoint(&self.continuation_bytes) {
            let mut mid_char = &from & &self.continuation_bytes;
            from.difference_with(&self.continuation_bytes);
            shift_positions(&mut mid_char, end);
            from.union_with(&mid_char);
        }
        from
    }

    fn advance_run(&self, set: &CharSet, mut from: PositionSet, end: StringEnd) -> PositionSet {
        let mask = self.get_mask(set);
        let (mask, blocks) = (mask.as_slice(), from.as_mut_slice());
        let mut carry = false;
        for index in end.iter_inward(0..blocks.len()) {
            if blocks[index] == 0 && !carry {
                continue;
            }
            // A carry propagates only toward the high bits, so backward matching reverses the bits.
            let mirror = |bits: usize| if end == StringEnd::Start { bits } else { bits.reverse_bits() };
            let below = if index > 0 { mask[index - 1] >> (BLOCK_BITS - 1) } else { 0 };
            let run_mask = mirror(end.select((mask[index], mask[index] << 1 | below)));
            let sum;
            (sum, carry) = (mirror(blocks[index]) & run_mask).carrying_add(run_mask, carry);
            blocks[index] |= mirror(sum ^ run_mask);
        }
        from.difference_with(&self.continuation_bytes);
        from
    }

    fn advance_literal(&self, literal: &str, from: &PositionSet, end: StringEnd) -> PositionSet {
        let (text, length) = (self.text.as_bytes(), literal.len());
        let mut reached = PositionSet::with_capacity(from.len());
        if from.count_ones(..) < text.len() / 32 {
            let starts = from.ones().filter_map(|offset| offset.checked_sub(end.select((0, length))));
            let found = starts.filter(|&offset| {
                text[offset] == literal.as_bytes()[0] && text[offset..].starts_with(literal.as_bytes())
            });
            reached.extend(found.map(|offset| offset + end.select((length, 0))));
        } else {
            let finder = Finder::new(literal);
            let next = |offset: usize| Some(offset + finder.find(&text[offset..])?);
            let found = std::iter::successors(next(0), |&offset| next(offset + 1));
            let found = found.filter(|offset| from.contains(offset + end.select((0, length))));
            reached.extend(found.map(|offset| offset + end.select((length, 0))));
        }
        reached
    }
}

/// Moves each position by one byte, away from `end`.
fn shift_positions(positions: &mut PositionSet, end: StringEnd) {
    let (length, mut carry) = (positions.len(), 0);
    match end {
        StringEnd::Start => {
            positions.set(length - 1, false);
            for block in positions.as_mut_slice() {
                (*block, carry) = (*block << 1 | carry, *block >> (BLOCK_BITS - 1));
            }
        }
        StringEnd::End => {
            for block in positions.as_mut_slice().iter_mut().rev() {
                (*block, carry) = (*block >> 1 | carry, *block << (BLOCK_BITS - 1));
            }
        }
    }
}
