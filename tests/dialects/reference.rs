//! A small backtracking engine that runs the tree itself, and so says what a regex means and what it costs.

use std::cell::Cell;

use rexample::expr::{Boundary, Expr, ExprKind, Regex, longest_first};

/// Says whether the match can go on from a position.
type Then<'a> = &'a dyn Fn(usize) -> bool;

pub struct Reference {
    line: Vec<char>,
    pub steps: Cell<u32>,
}

impl Reference {
    pub fn new(line: &str) -> Self {
        Self { line: line.chars().collect(), steps: Cell::new(0) }
    }

    /// The fragments in the line, from left to right.
    pub fn find_all(&self, Regex { before, body, after, .. }: &Regex) -> Vec<String> {
        let body = longest_first(body);
        let holds = |boundary: &Boundary, neighbour: Option<&char>| match boundary {
            Boundary::Open => true,
            Boundary::Line => neighbour.is_none(),
            Boundary::NotNextTo(set) => neighbour.is_none_or(|&c| !set.contains(c)),
        };
        let (mut found, mut from, span) = (Vec::new(), 0, Cell::new((0, 0)));
        while from <= self.line.len() {
            let ends = |end| self.walk(&after.context, end, &|past| holds(&after.boundary, self.line.get(past)));
            let starts = |start| self.walk(&body, start, &|end| ends(end).then(|| span.set((start, end))).is_some());
            if holds(&before.boundary, self.line[..from].last()) && self.walk(&before.context, from, &starts) {
                let (start, end) = span.get();
                found.push(self.line[start..end].iter().collect());
                from = end.max(from + 1);
            } else {
                from += 1;
            }
        }
        found
    }

    fn walk(&self, expr: &Expr, at: usize, then: Then) -> bool {
        self.steps.set(self.steps.get() + 1);
        assert!(self.steps.get() < 50_000_000, "catastrophic backtracking in {expr:?}");
        match expr.kind() {
            ExprKind::Literal(text) => {
                let end = at + text.chars().count();
                self.line.get(at..end).is_some_and(|next| text.chars().eq(next.iter().copied())) && then(end)
            }
            ExprKind::Class(set) => self.line.get(at).is_some_and(|&c| set.contains(c)) && then(at + 1),
            ExprKind::Alternation(branches) => branches.iter().any(|branch| self.walk(branch, at, then)),
            ExprKind::Repeat { body, min, max } => self.rounds(body, *min, max.unwrap_or(u32::MAX), at, then),
            _ => self.sequence(expr.children(), at, then),
        }
    }

    fn rounds(&self, body: &Expr, min: u32, max: u32, at: usize, then: Then) -> bool {
        let again = |next| self.rounds(body, min.saturating_sub(1), max - 1, next, then);
        (max > 0 && self.walk(body, at, &again)) || (min == 0 && then(at))
    }

    fn sequence(&self, parts: &[Expr], at: usize, then: Then) -> bool {
        match parts {
            [] => then(at),
            [first, others @ ..] => self.walk(first, at, &|next| self.sequence(others, next, then)),
        }
    }
}
