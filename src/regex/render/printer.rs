//! The one printer: it walks the tree, and groups only where precedence needs it.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::RenderOptions;
use super::brackets::{is_invisible, is_mark};
use super::case::{ODD_CASES, folded};
use super::context::RenderContext;
use super::dialect::{AnyCase, Dialect, GroupSyntax};
use super::measure::has_capture;
use super::names::Names;
use super::options::Numbers;
use crate::regex::expr::{CharSet, Expr, ExprKind};

/// A character this many times in a row is easier to check as a count. For spaces, two are enough.
const LONG_RUN: usize = 8;

/// After a letter these look just like the composed letter, which the regex would not match.
const ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';

/// The fewest rounds, and the most if there is a bound.
type RepeatBounds = (u32, Option<u32>);

/// Where an expression stands, from the loosest place to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    /// Alone in a group.
    Whole,
    /// In a sequence.
    Part,
    /// Before a quantifier.
    Operand,
    /// Before `*` or `+`.
    Run,
}

pub(super) struct RegexPrinter<'a> {
    pub(super) dialect: &'static Dialect,
    pub(super) spelling: &'a RenderOptions,
    pub(super) speller: RenderContext,
    pub(super) out: String,
    /// How many capturing groups have been opened.
    pub(super) groups: usize,
    pub(super) numbers: Numbers,
    /// Whether neighbours that are alike become one count.
    counts_runs: bool,
    /// Whether `[Oo][Kk]` becomes `(?i:ok)`.
    pub(super) folds_case: bool,
    /// The largest count allowed at this depth.
    largest_count: u32,
    names: Names,
    spelled: FxHashMap<(CharSet, bool), Vec<String>>,
}

impl<'a> RegexPrinter<'a> {
    pub(super) fn new(spelling: &'a RenderOptions) -> Self {
        let dialect = spelling.style.flavor.dialect();
        let is_fold_exact = !ODD_CASES.contains(|c| spelling.alphabet.contains(c));
        Self {
            dialect,
            spelling,
            speller: RenderContext::new(spelling),
            folds_case: dialect.any_case != AnyCase::Nowhere && !spelling.keeps_tree && is_fold_exact,
            out: String::new(),
            groups: 0,
            numbers: Numbers::default(),
            counts_runs: !spelling.keeps_tree,
            largest_count: dialect.largest_count,
            names: Names::default(),
            spelled: FxHashMap::default(),
        }
    }

    pub(super) fn expr(&mut self, expr: &Expr, position: Precedence) {
        if self.folds_case
            && (position >= Precedence::Operand || matches!(expr.kind(), ExprKind::Alternation(_)))
            && let Some((lower, 2..)) = folded(expr)
        {
            return self.in_any_case(&lower);
        }
        match expr.kind() {
            ExprKind::Empty => {}
            ExprKind::Literal(text) => {
                let is_atom = text.chars().nth(1).is_none() && !text.contains(|c| self.speller.is_two_units(c));
                self.group_if(position >= Precedence::Operand && !is_atom, |printer| printer.literal(text));
            }
            ExprKind::Class(set) => self.class(set, position),
            ExprKind::Concat(parts) => {
                self.group_if(position >= Precedence::Operand, |printer| printer.sequence(parts))
            }
            ExprKind::Alternation(branches) => {
                self.choice(branches, position, |printer, branch| printer.expr(branch, Precedence::Whole));
            }
            ExprKind::Repeat { body, min, max } => {
                self.group_if(position >= Precedence::Operand, |printer| printer.repeat(body, (*min, *max)));
            }
            ExprKind::Capture { name, body } => match self.dialect.groups {
                GroupSyntax::Numbered(most) if self.groups >= most => self.expr(body, position),
                _ => self.capture(Some(name), body),
            },
        }
    }

    pub(super) fn capture(&mut self, name: Option<&str>, body: &Expr) {
        let (open, close) = self.dialect.operators.capture;
        self.out += &match (name.filter(|_| !self.spelling.numbers_groups), self.dialect.groups) {
            (Some(name), GroupSyntax::Named(open)) => format!("{open}{}>", self.names.claim(name, false)),
            (Some(name), GroupSyntax::CamelCase) => format!("(?<{}>", self.names.claim(name, true)),
            _ => open.to_owned(),
        };
        self.groups += 1;
        self.numbers.captures.push(self.groups);
        self.expr(body, Precedence::Whole);
        self.out += close;
    }

    pub(super) fn class(&mut self, set: &CharSet, position: Precedence) {
        let in_run = position == Precedence::Run;
        let key = (set.clone(), in_run);
        let branches = self.spelled.remove(&key).unwrap_or_else(|| self.speller.spell(set, in_run));
        let is_pair = matches!(branches.as_slice(), [only] if only.contains(|c| self.speller.is_two_units(c)));
        self.group_if(is_pair && position >= Precedence::Operand, |printer| {
            printer.choice(&branches, position, |printer, branch| printer.out += branch);
        });
        self.spelled.insert(key, branches);
    }

    pub(super) fn between(&mut self, (open, close): (&str, &str), write: impl FnOnce(&mut Self)) {
        self.out += open;
        write(self);
        self.out += close;
    }

    pub(super) fn group_if(&mut self, is_needed: bool, write: impl FnOnce(&mut Self)) {
        let operators = &self.dialect.operators;
        self.groups += usize::from(is_needed && operators.group == operators.capture);
        self.between(if is_needed { operators.group } else { ("", "") }, write);
    }

    fn choice<T>(&mut self, branches: &[T], position: Precedence, write: impl Fn(&mut Self, &T)) {
        self.group_if(position > Precedence::Whole && branches.len() > 1, |printer| {
            for (index, branch) in branches.iter().enumerate() {
                printer.out += if index > 0 { printer.dialect.operators.or } else { "" };
                write(printer, branch);
            }
        });
    }

    fn in_any_case(&mut self, lower: &Expr) {
        self.between(("(?i:", ")"), |printer| printer.expr(lower, Precedence::Whole));
    }

    fn sequence(&mut self, parts: &[Expr]) {
        let letters: Vec<_> = parts.iter().map(|part| Some(self.folds_case.then(|| folded(part))??.1)).collect();
        let (mut written, mut start) = (0, 0);
        for run in letters.chunk_by(|a, b| a.is_some() == b.is_some()) {
            let has_letters = |letters: &Option<usize>| *letters > Some(0);
            if let Some((first, last)) = run.iter().position(has_letters).zip(run.iter().rposition(has_letters))
                && let Some((lower, 2..)) = folded(&Expr::concat(parts[start + first..=start + last].iter().cloned()))
            {
                self.counted(&parts[written..start + first]);
                self.in_any_case(&lower);
                written = start + last + 1;
            }
            start += run.len();
        }
        self.counted(&parts[written..]);
    }

    /// Writes `\d\d\d?` as `\d{2,3}`.
    fn counted(&mut self, parts: &[Expr]) {
        let counts_runs = self.counts_runs;
        for run in parts.chunk_by(|a, b| counts_runs && rounds(a).0 == rounds(b).0 && !has_capture(a)) {
            if let [part] = run {
                self.expr(part, Precedence::Part);
                continue;
            }
            let add = |a: RepeatBounds, b: RepeatBounds| {
                (a.0.saturating_add(b.0), a.1.zip(b.1).map(|(a, b)| a.saturating_add(b)))
            };
            self.repeat(rounds(&run[0]).0, run.iter().map(|part| rounds(part).1).fold((0, Some(0)), add));
        }
    }

    /// Writes a repetition, in several pieces if its count is more than the engine takes.
    fn repeat(&mut self, body: &Expr, (mut min, mut max): RepeatBounds) {
        let largest = self.largest_count;
        while max.unwrap_or(min) > largest {
            self.quantified(body, (min.min(largest), Some(largest)));
            (min, max) = (min.saturating_sub(largest), max.map(|max| max - largest));
        }
        self.quantified(body, (min, max));
    }

    fn quantified(&mut self, body: &Expr, count: RepeatBounds) {
        if let ExprKind::Class(set) = body.kind()
            && count.1.unwrap_or(count.0) > 1
            && let Some(mark) = self.speller.mark_behind(set)
        {
            return self.counted_with_marks(set, count, &mark);
        }
        let largest = self.largest_count;
        if self.dialect.counts_multiply {
            self.largest_count /= count.1.unwrap_or(count.0).max(1);
        }
        let position = match count {
            (1, Some(1)) => Precedence::Part,
            (0 | 1, None) => Precedence::Run,
            _ => Precedence::Operand,
        };
        self.expr(body, position);
        self.largest_count = largest;
        self.quantifier(count);
    }

    /// Vim needs fewer rounds for text that has marks. It runs out of memory if each round looks for one.
    fn counted_with_marks(&mut self, set: &CharSet, count: RepeatBounds, mark: &str) {
        let fewer = (0, count.1.map(|max| max - 1));
        let rounds = |printer: &mut Self, count| {
            printer.class(set, Precedence::Run);
            printer.quantifier(count);
        };
        self.group_if(true, |printer| {
            rounds(printer, count);
            printer.between((printer.dialect.operators.or, mark), |printer| rounds(printer, fewer));
            rounds(printer, fewer);
        });
    }

    fn quantifier(&mut self, count: RepeatBounds) {
        let operators = &self.dialect.operators;
        let (open, close) = operators.count;
        match count {
            (1, Some(1)) => {}
            (0, Some(1)) => self.out += operators.optional,
            (0, None) => self.out += "*",
            (1, None) => self.out += operators.plus,
            (min, None) => self.out += &format!("{open}{min},{close}"),
            (min, Some(max)) if min == max => self.out += &format!("{open}{min}{close}"),
            (min, Some(max)) => self.out += &format!("{open}{min},{max}{close}"),
        }
    }

    fn literal(&mut self, mut text: &str) {
        let mut has_base = false;
        while let Some(c) = text.chars().next() {
            let mut run = text.chars().take_while(|&next| next == c).count();
            // The last of a run stays beside its mark.
            if run > 1 && text[run * c.len_utf8()..].starts_with(is_mark) {
                run -= 1;
            }
            if self.counts_runs && !is_mark(c) && run >= if c == ' ' { 2 } else { LONG_RUN } {
                self.repeat(&Expr::literal(c), (run as u32, Some(run as u32)));
            } else if is_mark(c) && has_base && (self.dialect.joins_marks || !(is_invisible(c) || ACCENTS.contains(&c)))
            {
                self.out.extend(std::iter::repeat_n(c, run));
            } else if is_mark(c) {
                (0..run).for_each(|_| self.class(&CharSet::from_iter([c]), Precedence::Part));
            } else if c == '\r' {
                self.out += &self.speller.character(c).repeat(run);
            } else {
                (0..run).for_each(|_| self.dialect.push_char(&mut self.out, c, false));
            }
            if !is_mark(c) {
                has_base = c.is_alphanumeric() || !(c.is_ascii() || is_invisible(c));
            }
            text = &text[run * c.len_utf8()..];
        }
    }
}

/// `expr` as something repeated, if only once.
fn rounds(expr: &Expr) -> (&Expr, RepeatBounds) {
    match expr.kind() {
        ExprKind::Repeat { body, min, max } => (body, (*min, *max)),
        _ => (expr, (1, Some(1))),
    }
}
