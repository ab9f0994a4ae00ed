//! Extracts the capture groups of an expression from a text that it fully matches.
//!
//! Inferred expressions are mostly literals and class runs, and rarely backtrack. A backtracker that consumes a run at
//! a time is many times faster than an automaton that tracks groups, so the automaton is only the fallback for texts
//! that exhaust the backtracker's step budget.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::{Input, MatchKind, meta};

use super::hir;
use crate::regex::expr::{CharSet, Expr, ExprKind};

/// The backtracker's step budget per byte of text.
const MAX_READS_PER_BYTE: usize = 24;
const UNSET: usize = usize::MAX;

/// An expression compiled to find the byte ranges of its capture groups, in time linear in the text length.
#[derive(Debug, Clone)]
pub struct CaptureMatcher {
    expr: Expr,
    program: Vec<Instruction>,
    group_count: usize,
    automaton: OnceLock<Option<meta::Regex>>,
}

#[derive(Debug, Clone)]
enum Instruction {
    Literal(Box<[u8]>),
    Run(Box<ClassRun>),
    Save(usize),
    /// Continues with the next instruction, and on failure with the instruction at this index.
    Fork(usize),
    Jump(usize),
}

#[derive(Debug, Clone)]
struct ClassRun {
    set: CharSet,
    ascii_table: [bool; 256],
    matches_rest: bool,
    min: usize,
    max: usize,
}

/// The capture group offsets of the last match. Its buffers are reused between matches.
#[derive(Debug, Default)]
pub struct Captures {
    slots: Vec<usize>,
    stack: Vec<BacktrackFrame>,
}

#[derive(Debug)]
enum BacktrackFrame {
    /// Resumes at `next_instruction` from each of `offsets`, in descending order.
    Resume {
        next_instruction: usize,
        offsets: Range<usize>,
    },
    Restore {
        slot: usize,
        offset: usize,
    },
}

impl Captures {
    /// Returns the byte range of each group in order of opening parenthesis, or `None` if it did not participate.
    pub fn groups(&self) -> impl Iterator<Item = Option<Range<usize>>> + Clone {
        self.slots.as_chunks::<2>().0.iter().map(|slots| (slots[1] != UNSET).then(|| slots[0]..slots[1]))
    }
}

impl CaptureMatcher {
    /// Compiles `expr`.
    pub fn new(expr: &Expr) -> Self {
        let mut matcher = Self { expr: expr.clone(), program: Vec::new(), group_count: 0, automaton: OnceLock::new() };
        matcher.group_count = matcher.compile(expr, 0);
        matcher
    }

    /// Returns whether the expression matches all of the single line `text`. If so, `captures` contains its groups.
    pub fn match_whole(&self, text: &str, captures: &mut Captures) -> bool {
        captures.slots.clear();
        captures.slots.resize(2 * self.group_count, UNSET);
        captures.stack.clear();
        self.run_backtracker(text, captures).unwrap_or_else(|| self.run_automaton(text, captures))
    }

    /// Appends the instructions of `expr`, numbering its groups from `group`. Returns the next unused group index.
    fn compile(&mut self, expr: &Expr, group: usize) -> usize {
        match expr.kind() {
            ExprKind::Empty => {}
            ExprKind::Literal(text) => self.program.push(Instruction::Literal(text.as_bytes().into())),
            ExprKind::Class(set) => self.program.push(ClassRun::build_instruction(set.clone(), 1, Some(1))),
            ExprKind::Concat(parts) => return parts.iter().fold(group, |group, part| self.compile(part, group)),
            ExprKind::Capture { body, .. } => {
                self.program.push(Instruction::Save(2 * group));
                let next = self.compile(body, group + 1);
                self.program.push(Instruction::Save(2 * group + 1));
                return next;
            }
            ExprKind::Alternation(branches) => return self.compile_alternation(branches, group),
            ExprKind::Repeat { body, min, max } => match body.as_set() {
                Some(set) => self.program.push(ClassRun::build_instruction(set, *min, *max)),
                None => return self.compile_repetition(body, *min, *max, group),
            },
        }
        group
    }

    fn compile_alternation(&mut self, branches: &[Expr], mut group: usize) -> usize {
        let mut exits = Vec::new();
        for branch in &branches[..branches.len() - 1] {
            let fork = self.reserve_instruction();
            group = self.compile(branch, group);
            exits.push(self.reserve_instruction());
            self.program[fork] = Instruction::Fork(self.program.len());
        }
        group = self.compile(&branches[branches.len() - 1], group);
        exits.into_iter().for_each(|exit| self.program[exit] = Instruction::Jump(self.program.len()));
        group
    }

    fn compile_repetition(&mut self, body: &Expr, min: u32, max: Option<u32>, group: usize) -> usize {
        let (mut forks, mut next) = (Vec::new(), group);
        for iteration in 0..max.unwrap_or(min + 1) {
            forks.extend((iteration >= min).then(|| self.reserve_instruction()));
            next = self.compile(body, group);
        }
        self.program.extend(max.is_none().then(|| Instruction::Jump(forks[0])));
        forks.into_iter().for_each(|fork| self.program[fork] = Instruction::Fork(self.program.len()));
        next
    }

    /// Appends a placeholder for a jump whose target is not known yet, and returns its index.
    fn reserve_instruction(&mut self) -> usize {
        self.program.push(Instruction::Jump(UNSET));
        self.program.len() - 1
    }

    /// Returns whether the program matches all of `text`, or `None` if the step budget is exhausted.
    fn run_backtracker(&self, text: &str, Captures { slots, stack }: &mut Captures) -> Option<bool> {
        let (mut next_instruction, mut position, mut step_budget) =
            (0, 0, MAX_READS_PER_BYTE * (text.len() + self.program.len()) + 1);
        loop {
            step_budget = step_budget.checked_sub(1)?;
            next_instruction += 1;
            match self.program.get(next_instruction - 1) {
                None if position == text.len() => return Some(true),
                Some(Instruction::Literal(literal))
                    if literal.iter().eq(text.as_bytes()[position..].iter().take(literal.len())) =>
                {
                    position += literal.len()
                }
                Some(Instruction::Run(run)) if let Some(ends) = run.find_match_ends(text, position) => {
                    (step_budget, position) = (step_budget.checked_sub(ends.end - position)?, ends.end);
                    stack.extend(
                        (!ends.is_empty()).then_some(BacktrackFrame::Resume { next_instruction, offsets: ends }),
                    );
                }
                Some(&Instruction::Save(slot)) => {
                    stack.push(BacktrackFrame::Restore { slot, offset: std::mem::replace(&mut slots[slot], position) });
                }
                Some(&Instruction::Fork(other)) => {
                    stack.push(BacktrackFrame::Resume { next_instruction: other, offsets: position..position + 1 })
                }
                Some(&Instruction::Jump(target)) => next_instruction = target,
                _ => match self.backtrack(text, slots, stack) {
                    Some(resumed) => (next_instruction, position) = resumed,
                    None => return Some(false),
                },
            }
        }
    }

    /// Returns the instruction index and the text offset of the most recent untried alternative.
    fn backtrack(&self, text: &str, slots: &mut [usize], stack: &mut Vec<BacktrackFrame>) -> Option<(usize, usize)> {
        loop {
            match stack.pop()? {
                BacktrackFrame::Restore { slot, offset } => slots[slot] = offset,
                BacktrackFrame::Resume { next_instruction, offsets } => {
                    let next = self.program[next_instruction..]
                        .iter()
                        .find(|instruction| !matches!(instruction, Instruction::Save(_)));
                    let can_resume = |&position: &usize| match next {
                        Some(Instruction::Literal(literal)) => text.as_bytes().get(position) == literal.first(),
                        Some(_) => text.is_char_boundary(position),
                        None => position == text.len(),
                    };
                    if let Some(position) = offsets.clone().rfind(can_resume) {
                        stack.push(BacktrackFrame::Resume { next_instruction, offsets: offsets.start..position });
                        return Some((next_instruction, position));
                    }
                }
            }
        }
    }

    fn run_automaton(&self, text: &str, captures: &mut Captures) -> bool {
        let compile = || hir::compile(&hir::translate_anchored(&self.expr), MatchKind::LeftmostFirst);
        let mut slots = vec![None; 2 * self.group_count + 2];
        let automaton = self.automaton.get_or_init(compile).as_ref();
        let is_match = automaton.and_then(|automaton| automaton.search_slots(&Input::new(text), &mut slots)).is_some();
        captures.slots = slots[2..].iter().map(|slot| slot.map_or(UNSET, |offset| offset.get())).collect();
        is_match
    }
}

impl ClassRun {
    fn build_instruction(set: CharSet, min: u32, max: Option<u32>) -> Instruction {
        let ascii_table = std::array::from_fn(|byte| byte < 128 && set.contains(char::from(byte as u8)));
        let (matches_rest, max) = (max.is_none() && set == CharSet::any(), max.map_or(usize::MAX, |max| max as usize));
        Instruction::Run(Box::new(Self { set, ascii_table, matches_rest, min: min as usize, max }))
    }

    /// Returns the end offsets of the shortest and the longest match from `start`, as `shortest..longest`.
    fn find_match_ends(&self, text: &str, start: usize) -> Option<Range<usize>> {
        let shortest = self.advance(text, start, self.min);
        let longest =
            || if self.matches_rest { text.len() } else { self.advance(text, shortest.0, self.max - self.min).0 };
        (shortest.1 == 0).then(|| shortest.0..longest())
    }

    /// Consumes up to `max_chars` characters of the class. Returns the end offset and the unused part of `max_chars`.
    fn advance(&self, text: &str, mut position: usize, mut max_chars: usize) -> (usize, usize) {
        loop {
            let rest = &text.as_bytes()[position..];
            let rest = &rest[..rest.len().min(max_chars)];
            let ascii_len = rest.iter().position(|&byte| !self.ascii_table[usize::from(byte)]).unwrap_or(rest.len());
            (position, max_chars) = (position + ascii_len, max_chars - ascii_len);
            let non_ascii =
                rest.get(ascii_len).filter(|byte| !byte.is_ascii()).and_then(|_| text[position..].chars().next());
            match non_ascii.filter(|&c| self.set.contains(c)) {
                Some(c) => (position, max_chars) = (position + c.len_utf8(), max_chars - 1),
                None => return (position, max_chars),
            }
        }
    }
}
