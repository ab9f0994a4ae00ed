//! Regular expressions as trees over explicit character sets, independent of any flavor.

pub(crate) mod length;
pub(crate) mod measure;
mod order;
pub(crate) mod positions;
pub(crate) mod record;
mod regex;
mod semantics;
mod substitution;
mod word;

pub use self::order::longest_first;
pub use self::regex::{Boundary, Regex, RegexSide};
pub(crate) use self::semantics::{MatchSemantics, ResumePosition};
pub use self::substitution::{Casing, ReplacementPart, Substitution};
pub use crate::text::charset::CharSet;

/// A regular expression in normal form. Only its constructors build one, and they simplify.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Expr(ExprKind);

/// The top node of an [`Expr`].
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub enum ExprKind {
    /// The empty string.
    #[default]
    Empty,
    /// This text, which is not empty.
    Literal(String),
    /// One character out of several.
    Class(CharSet),
    /// Two or more parts in a row. None is empty or a sequence, and no two literals touch.
    Concat(Vec<Expr>),
    /// One of two or more distinct branches. None is empty or an alternation.
    Alternation(Vec<Expr>),
    /// A greedy repetition.
    Repeat {
        /// What repeats.
        body: Box<Expr>,
        /// The fewest rounds.
        min: u32,
        /// The most rounds, if there is a bound.
        max: Option<u32>,
    },
    /// A variable part. It is printed as a named group only when captures are asked for.
    Capture {
        /// A name in snake case, which the printer makes unique and fits to the flavor.
        name: String,
        /// What it holds.
        body: Box<Expr>,
    },
}

impl Expr {
    /// Its top node.
    pub fn kind(&self) -> &ExprKind {
        &self.0
    }

    /// The empty string.
    pub fn empty() -> Self {
        Self(ExprKind::Empty)
    }

    /// Exactly this text.
    pub fn literal(text: impl Into<String>) -> Self {
        let text = text.into();
        if text.is_empty() { Self::empty() } else { Self(ExprKind::Literal(text)) }
    }

    /// One character of `set`, which must have a member.
    pub fn class(set: CharSet) -> Self {
        match set.single() {
            Some(only) => Self::literal(only),
            None => Self(ExprKind::Class(set)),
        }
    }

    /// The parts in a row.
    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat: Vec<Self> = Vec::new();
        for part in parts.into_iter().flat_map(Self::into_sequence) {
            match (flat.last_mut(), part) {
                (Some(Self(ExprKind::Literal(text))), Self(ExprKind::Literal(more))) => text.push_str(&more),
                (_, part) => flat.push(part),
            }
        }
        if flat.len() > 1 { Self(ExprKind::Concat(flat)) } else { flat.pop().unwrap_or_default() }
    }

    /// One of the branches, in their order. Single characters join in a class, and an empty branch becomes `?`.
    pub fn alternation(branches: impl IntoIterator<Item = Self>) -> Self {
        let mut flat: Vec<Self> = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        let mut class: Option<(usize, CharSet)> = None;
        let mut optional = false;
        for branch in branches.into_iter().flat_map(Self::into_branches) {
            match (branch.as_set(), &mut class) {
                (Some(set), Some((_, members))) => *members = members.union(&set),
                (Some(set), None) => class = Some((flat.len(), set)),
                _ if branch.0 == ExprKind::Empty => optional = true,
                _ if seen.insert(branch.clone()) => flat.push(branch),
                _ => {}
            }
        }
        if let Some((place, members)) = class {
            flat.insert(place, Self::class(members));
        }
        let choice = if flat.len() > 1 { Self(ExprKind::Alternation(flat)) } else { flat.pop().unwrap_or_default() };
        if optional { choice.optional() } else { choice }
    }

    /// One of these texts, in their order.
    pub fn one_of(texts: &[&str]) -> Self {
        Self::alternation(texts.iter().copied().map(Self::literal))
    }

    /// From `min` to `max` rounds of this; no `max` means any number.
    #[must_use]
    pub fn repeat(self, min: u32, max: Option<u32>) -> Self {
        let is_operator = |min: u32, max: Option<u32>| min <= 1 && max.is_none_or(|max| max == 1);
        match self.0 {
            ExprKind::Empty => self,
            _ if max == Some(0) => Self::empty(),
            _ if (min, max) == (1, Some(1)) => self,
            ExprKind::Repeat { body, min: inner_min, max: inner_max }
                if is_operator(min, max) && is_operator(inner_min, inner_max) =>
            {
                body.repeat(min.min(inner_min), max.and(inner_max))
            }
            _ => Self(ExprKind::Repeat { body: Box::new(self), min, max }),
        }
    }

    /// This or nothing: `?`.
    #[must_use]
    pub fn optional(self) -> Self {
        self.repeat(0, Some(1))
    }

    /// One or more rounds: `+`.
    #[must_use]
    pub fn plus(self) -> Self {
        self.repeat(1, None)
    }

    /// Any number of rounds: `*`.
    #[must_use]
    pub fn star(self) -> Self {
        self.repeat(0, None)
    }

    /// This, marked as a variable part.
    #[must_use]
    pub fn capture(self, name: impl Into<String>) -> Self {
        Self(ExprKind::Capture { name: name.into(), body: Box::new(self) })
    }

    /// The nodes directly below this one.
    pub fn children(&self) -> &[Self] {
        match &self.0 {
            ExprKind::Empty | ExprKind::Literal(_) | ExprKind::Class(_) => &[],
            ExprKind::Concat(parts) | ExprKind::Alternation(parts) => parts,
            ExprKind::Repeat { body, .. } | ExprKind::Capture { body, .. } => std::slice::from_ref(body),
        }
    }

    /// The same node over changed children, simplified again.
    #[must_use]
    pub fn map_children(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match &self.0 {
            ExprKind::Empty | ExprKind::Literal(_) | ExprKind::Class(_) => self.clone(),
            ExprKind::Concat(parts) => Self::concat(parts.iter().map(change)),
            ExprKind::Alternation(branches) => Self::alternation(branches.iter().map(change)),
            ExprKind::Repeat { body, min, max } => change(body).repeat(*min, *max),
            ExprKind::Capture { name, body } => change(body).capture(name),
        }
    }

    /// The same tree with each class changed. One that is left with no member matches nothing.
    #[must_use]
    pub(crate) fn map_sets(&self, change: &impl Fn(&CharSet) -> CharSet) -> Self {
        match &self.0 {
            ExprKind::Class(set) => Self::class(change(set)),
            _ => self.map_children(|child| child.map_sets(change)),
        }
    }

    /// The same language, with no part marked as variable.
    #[must_use]
    pub fn without_captures(&self) -> Self {
        match &self.0 {
            ExprKind::Capture { body, .. } => body.without_captures(),
            _ => self.map_children(Self::without_captures),
        }
    }

    /// The names of its variable parts, in the order in which they open.
    pub fn capture_names(&self) -> Vec<&str> {
        let own = if let ExprKind::Capture { name, .. } = &self.0 { Some(name.as_str()) } else { None };
        own.into_iter().chain(self.children().iter().flat_map(Self::capture_names)).collect()
    }

    /// Whether it matches the empty string.
    pub fn is_nullable(&self) -> bool {
        match &self.0 {
            ExprKind::Empty | ExprKind::Repeat { min: 0, .. } => true,
            ExprKind::Literal(_) | ExprKind::Class(_) => false,
            ExprKind::Alternation(branches) => branches.iter().any(Self::is_nullable),
            _ => self.children().iter().all(Self::is_nullable),
        }
    }

    /// Its length with every count written out, which is what an engine compiles.
    pub(crate) fn unrolled_size(&self) -> u64 {
        match self.kind() {
            ExprKind::Literal(text) => text.chars().count() as u64,
            ExprKind::Class(_) => 1,
            ExprKind::Repeat { body, min, max } => {
                body.unrolled_size().saturating_mul(max.unwrap_or(*min).max(1).into())
            }
            _ => self.children().iter().map(Self::unrolled_size).fold(0, u64::saturating_add),
        }
    }

    /// The set it stands for, if it is exactly one character long.
    pub fn as_set(&self) -> Option<CharSet> {
        match &self.0 {
            ExprKind::Class(set) => Some(set.clone()),
            ExprKind::Literal(text) if text.chars().nth(1).is_none() => Some(text.chars().collect()),
            _ => None,
        }
    }

    /// Its parts, read as a sequence: none if it is empty, itself if it is no concatenation.
    pub fn into_sequence(self) -> Vec<Self> {
        match self.0 {
            ExprKind::Empty => Vec::new(),
            ExprKind::Concat(parts) => parts,
            _ => vec![self],
        }
    }

    fn into_branches(self) -> Vec<Self> {
        match self.0 {
            ExprKind::Alternation(branches) => branches,
            _ => vec![self],
        }
    }
}
