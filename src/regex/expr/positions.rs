//! Glushkov's automaton of an expression, with the number of ways to take each transition.

use smallvec::SmallVec;

use super::{CharSet, Expr, ExprKind};

/// A count is written out if that takes no more states than this, and is treated as a loop otherwise.
const MOST_UNROLLED: usize = 1024;
/// Building stops at this many transitions.
const MOST_TRANSITIONS: usize = 1 << 20;

/// The characters that lead into a state.
#[derive(Clone, Copy)]
pub(crate) struct TransitionLabel<'a> {
    ascii: u128,
    beyond: Beyond<'a>,
}

/// The part of a label that is not ASCII.
#[derive(Clone, Copy)]
enum Beyond<'a> {
    Nothing,
    Char(char),
    Set(&'a CharSet),
}

impl<'a> TransitionLabel<'a> {
    pub(crate) fn of_char(c: char) -> Self {
        match c.is_ascii() {
            true => Self { ascii: 1 << u32::from(c), beyond: Beyond::Nothing },
            false => Self { ascii: 0, beyond: Beyond::Char(c) },
        }
    }

    pub(crate) fn of_set(set: &'a CharSet) -> Self {
        let is_ascii = set.ranges().last().is_none_or(|range| range.1.is_ascii());
        Self { ascii: set.ascii_bits(), beyond: if is_ascii { Beyond::Nothing } else { Beyond::Set(set) } }
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.ascii & other.ascii != 0 || self.meets_beyond(other)
    }

    pub(crate) fn covers(&self, set: &CharSet) -> bool {
        match self.beyond {
            Beyond::Set(own) => set.is_subset(own),
            _ => set.chars().all(|c| self.meets(&TransitionLabel::of_char(c))),
        }
    }

    /// Whether all three share a character. Beyond ASCII it errs towards yes.
    pub(crate) fn meets_both(&self, a: &Self, b: &Self) -> bool {
        self.ascii & a.ascii & b.ascii != 0 || (self.meets_beyond(a) && self.meets_beyond(b) && a.meets_beyond(b))
    }

    fn meets_beyond(&self, other: &Self) -> bool {
        match (self.beyond, other.beyond) {
            (Beyond::Nothing, _) | (_, Beyond::Nothing) => false,
            (Beyond::Char(a), Beyond::Char(b)) => a == b,
            (Beyond::Char(c), Beyond::Set(set)) | (Beyond::Set(set), Beyond::Char(c)) => set.contains(c),
            (Beyond::Set(a), Beyond::Set(b)) => a.intersects(b),
        }
    }

    /// Its ASCII members, and one of the others.
    pub(crate) fn samples(&self) -> impl Iterator<Item = char> {
        let beyond = match self.beyond {
            Beyond::Nothing => None,
            Beyond::Char(c) => Some(c),
            Beyond::Set(set) => set.chars().find(|c| !c.is_ascii()),
        };
        ('\0'..='\x7f').filter(|&c| self.ascii >> u32::from(c) & 1 == 1).chain(beyond)
    }
}

/// States, each with the number of ways to get there.
pub(crate) type Targets = SmallVec<(usize, u32), 2>;

/// One class, or one character of a literal.
pub(crate) struct PositionState<'a> {
    pub(crate) label: TransitionLabel<'a>,
    pub(crate) next: Targets,
    pub(crate) is_final: bool,
    /// The outermost loop that holds it, named by that loop's first state. These are the automaton's cycles.
    pub(crate) cycle: Option<usize>,
}

/// State 0 is the start. States are numbered from left to right, so only a loop leads backwards.
pub(crate) struct PositionAutomaton<'a> {
    pub(crate) states: Vec<PositionState<'a>>,
    transitions: usize,
}

/// What the rest of the automaton must know about one part.
struct SubexprPositions {
    first: Targets,
    last: Targets,
    /// The number of ways in which it matches nothing.
    empty: u32,
}

impl SubexprPositions {
    fn nothing() -> Self {
        Self { first: Targets::new(), last: Targets::new(), empty: 1 }
    }

    fn optional(self) -> Self {
        Self { empty: self.empty.saturating_add(1), ..self }
    }
}

impl<'a> PositionAutomaton<'a> {
    /// The automaton of `parts` in a row; `None` if it is too large.
    pub(crate) fn new(parts: &[&'a Expr]) -> Option<Self> {
        let mut positions = Self { states: Vec::with_capacity(256), transitions: 0 };
        let start = positions.state(TransitionLabel::of_char('\n'));
        let whole = parts.iter().try_fold(start, |left, part| positions.then(left, part))?;
        for (state, _) in whole.last {
            positions.states[state].is_final = true;
        }
        for state in positions.states.iter_mut().filter(|state| state.next.len() > 1) {
            state.next.sort_unstable();
            state
                .next
                .dedup_by(|later, kept| (later.0 == kept.0).then(|| kept.1 = kept.1.saturating_add(later.1)).is_some());
        }
        Some(positions)
    }

    /// Whether no character leads from one state to two.
    pub(crate) fn is_deterministic(&self) -> bool {
        let meet = |a: usize, b: usize| self.states[a].label.meets(&self.states[b].label);
        self.states.iter().all(|PositionState { next, .. }| {
            next.iter().enumerate().all(|(index, a)| a.1 == 1 && !next[..index].iter().any(|b| meet(a.0, b.0)))
        })
    }

    fn state(&mut self, label: TransitionLabel<'a>) -> SubexprPositions {
        let only = Targets::from(&[(self.states.len(), 1)]);
        self.states.push(PositionState { label, next: Targets::new(), is_final: false, cycle: None });
        SubexprPositions { first: only.clone(), last: only, empty: 0 }
    }

    fn part(&mut self, expr: &'a Expr) -> Option<SubexprPositions> {
        match expr.kind() {
            ExprKind::Literal(text) => text.chars().try_fold(SubexprPositions::nothing(), |left, c| {
                let right = self.state(TransitionLabel::of_char(c));
                self.join(left, right)
            }),
            ExprKind::Class(set) => Some(self.state(TransitionLabel::of_set(set))),
            ExprKind::Alternation(branches) => branches.iter().try_fold(
                SubexprPositions { empty: 0, ..SubexprPositions::nothing() },
                |mut all, branch| {
                    let part = self.part(branch)?;
                    all.first.extend(part.first);
                    all.last.extend(part.last);
                    Some(SubexprPositions { empty: all.empty.saturating_add(part.empty), ..all })
                },
            ),
            ExprKind::Repeat { body, min, max } => self.repeat(body, *min, *max),
            _ => expr.children().iter().try_fold(SubexprPositions::nothing(), |left, child| self.then(left, child)),
        }
    }

    fn repeat(&mut self, body: &'a Expr, min: u32, max: Option<u32>) -> Option<SubexprPositions> {
        let start = self.states.len();
        let once = self.part(body)?;
        let rounds = max.unwrap_or(min).max(1);
        let is_unrolled = rounds == 1 || (rounds as usize).saturating_mul(self.states.len() - start) <= MOST_UNROLLED;
        let (mut copies, mut last_start) = (vec![once], start);
        for _ in 1..if is_unrolled { rounds } else { 1 } {
            last_start = self.states.len();
            copies.push(self.part(body)?);
        }
        if max.is_none() || !is_unrolled {
            let last = copies.last()?;
            self.link(&last.last, &last.first)?;
            self.states[last_start..].iter_mut().for_each(|state| state.cycle = Some(last_start));
        }
        // `x{1,3}` is `x(x(x)?)?`, which has one way to match each number of rounds.
        copies.into_iter().enumerate().try_rfold(SubexprPositions::nothing(), |tail, (round, copy)| {
            let part = self.join(copy, tail)?;
            Some(if round < min as usize { part } else { part.optional() })
        })
    }

    fn then(&mut self, left: SubexprPositions, expr: &'a Expr) -> Option<SubexprPositions> {
        let right = self.part(expr)?;
        self.join(left, right)
    }

    fn join(&mut self, mut left: SubexprPositions, mut right: SubexprPositions) -> Option<SubexprPositions> {
        self.link(&left.last, &right.first)?;
        if left.empty > 0 {
            left.first.extend(times(&right.first, left.empty));
        }
        if right.empty > 0 {
            right.last.extend(times(&left.last, right.empty));
        }
        Some(SubexprPositions { first: left.first, last: right.last, empty: left.empty.saturating_mul(right.empty) })
    }

    fn link(&mut self, from: &Targets, to: &Targets) -> Option<()> {
        self.transitions += from.len() * to.len();
        (self.transitions <= MOST_TRANSITIONS)
            .then(|| from.iter().for_each(|&(state, ways)| self.states[state].next.extend(times(to, ways))))
    }
}

fn times(targets: &Targets, factor: u32) -> impl Iterator<Item = (usize, u32)> {
    targets.iter().map(move |&(state, ways)| (state, ways.saturating_mul(factor)))
}
