//! The n-ary syntax trees that the search mutates.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// What a leaf stands for: the index of a character or of a pattern. The caller chooses the numbering.
pub type Leaf = u32;

/// The label of a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Op {
    /// The empty string. It is only ever a whole tree.
    Empty,
    /// One character or pattern.
    Leaf(Leaf),
    /// Two or more parts in a row, none of them a concatenation.
    Concat,
    /// One of two or more distinct branches, none of them an alternation.
    Alternation,
    /// `?` on a child that has no `?`, `+` or `*` of its own.
    Optional,
    /// `+` on such a child.
    Plus,
    /// `*` on such a child.
    Star,
}

/// A regular expression over leaves. Its constructors simplify, and clones share their nodes.
///
/// A leaf's *position* is its rank from the left. Alternations keep the order they were built in, but equality
/// ignores it: two trees are equal when their 64-bit fingerprints are.
#[derive(Clone)]
pub struct RegexTree {
    op: Op,
    children: Option<Arc<[RegexTree]>>,
    fingerprint: u64,
    size: u32,
    leaf_count: u32,
    height: u16,
    nullable: bool,
}

impl RegexTree {
    /// The empty string.
    pub fn empty() -> Self {
        Self { op: Op::Empty, children: None, fingerprint: 0, size: 0, leaf_count: 0, height: 0, nullable: true }
    }

    /// One leaf.
    pub fn leaf(leaf: Leaf) -> Self {
        let fingerprint = scramble(u64::from(leaf) + 16);
        Self { op: Op::Leaf(leaf), children: None, fingerprint, size: 1, leaf_count: 1, height: 0, nullable: false }
    }

    /// The parts in a row.
    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Children::new();
        for part in parts {
            match part.op {
                Op::Empty => {}
                Op::Concat => flat.extend(part.children().iter().cloned()),
                _ => flat.push(part),
            }
        }
        Self::join(Op::Concat, flat)
    }

    /// One of the branches. Repeats are dropped, and the empty string moves out of the branches into one `?`.
    pub fn alternation(branches: impl IntoIterator<Item = Self>) -> Self {
        const FEW: usize = 16;
        let mut flat = Children::new();
        let mut later = FxHashSet::default();
        let mut add = |branch: Self| {
            // Few branches are compared one by one, which spares most alternations the set.
            if !flat.iter().take(FEW).any(|other| *other == branch)
                && (flat.len() < FEW || later.insert(branch.fingerprint))
            {
                flat.push(branch);
            }
        };
        let mut nullable = false;
        for tree in branches {
            nullable |= tree.nullable;
            let choice = if tree.op == Op::Optional { tree.body() } else { &tree };
            for branch in choice.branches() {
                add(if branch.op == Op::Star { branch.body().clone().plus() } else { branch.clone() });
            }
        }
        let choice = Self::join(Op::Alternation, flat);
        if nullable { choice.optional() } else { choice }
    }

    /// This or nothing.
    #[must_use]
    pub fn optional(self) -> Self {
        if self.nullable {
            return self;
        }
        // `a*|b` is a node shorter than `(a+|b)?`.
        let loops = self.branches().iter().filter(|branch| branch.op == Op::Plus);
        let Some(chosen) = loops.min_by_key(|branch| branch.fingerprint) else {
            return Self::node(Op::Optional, Arc::new([self]));
        };
        let starred = Self::node(Op::Star, Arc::new([chosen.body().clone()]));
        let branches = self.branches().iter().map(|branch| if branch == chosen { &starred } else { branch });
        Self::join(Op::Alternation, branches.cloned().collect())
    }

    /// One or more rounds of this.
    #[must_use]
    pub fn plus(self) -> Self {
        if self.nullable { self.star() } else { Self::node(Op::Plus, Arc::new([self.into_round()])) }
    }

    /// Any number of rounds of this.
    #[must_use]
    pub fn star(self) -> Self {
        if self.op == Op::Empty { self } else { Self::node(Op::Star, Arc::new([self.into_round()])) }
    }

    /// The label of its top node.
    pub fn op(&self) -> Op {
        self.op
    }

    /// The nodes directly below this one.
    pub fn children(&self) -> &[Self] {
        self.children.as_deref().unwrap_or_default()
    }

    /// The number of its nodes.
    pub fn size(&self) -> usize {
        self.size as usize
    }

    /// The number of its leaves.
    pub fn leaf_count(&self) -> usize {
        self.leaf_count as usize
    }

    /// Whether it accepts the empty string.
    pub fn is_nullable(&self) -> bool {
        self.nullable
    }

    /// Its leaves, by position.
    pub fn leaves(&self) -> Vec<Leaf> {
        match self.op {
            Op::Leaf(leaf) => vec![leaf],
            _ => self.children().iter().flat_map(Self::leaves).collect(),
        }
    }

    /// The number of operators above its deepest leaf.
    pub(super) fn height(&self) -> usize {
        usize::from(self.height)
    }

    /// Its branches: itself if it is no alternation, none if it is empty.
    pub(super) fn branches(&self) -> &[Self] {
        self.members(Op::Alternation)
    }

    /// Its parts in a row: itself if it is no concatenation, none if it is empty.
    pub(super) fn parts(&self) -> &[Self] {
        self.members(Op::Concat)
    }

    /// A copy of these parts in a row.
    pub(super) fn row(parts: &[Self]) -> Self {
        Self::concat(parts.iter().cloned())
    }

    fn members(&self, op: Op) -> &[Self] {
        if self.op == op || self.op == Op::Empty { self.children() } else { std::slice::from_ref(self) }
    }

    /// What its `?`, `+` or `*` applies to: itself if it has none.
    pub(super) fn body(&self) -> &Self {
        if self.is_quantified() { &self.children()[0] } else { self }
    }

    /// Whether its top node is `?`, `+` or `*`.
    pub(super) fn is_quantified(&self) -> bool {
        self.op == Op::Optional || self.is_loop()
    }

    /// Whether its top node is `+` or `*`.
    pub(crate) fn is_loop(&self) -> bool {
        matches!(self.op, Op::Plus | Op::Star)
    }

    /// A number that differs between trees that are not equal.
    pub(super) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// `body` under the `?`, `+` or `*` that this tree has, if any.
    pub(super) fn with_body(&self, body: Self) -> Self {
        match self.op {
            Op::Optional => body.optional(),
            Op::Plus => body.plus(),
            Op::Star => body.star(),
            _ => body,
        }
    }

    /// The same node with `new` in place of the children in `range`.
    pub(super) fn splice(&self, range: Range<usize>, new: Self) -> Self {
        let (before, after) = (&self.children()[..range.start], &self.children()[range.end..]);
        let children = before.iter().cloned().chain([new]).chain(after.iter().cloned());
        match self.op {
            Op::Alternation => Self::alternation(children),
            _ => self.with_body(Self::concat(children)),
        }
    }

    /// The same node with `new` in place of one child.
    pub(super) fn with_child(&self, index: usize, new: Self) -> Self {
        self.splice(index..index + 1, new)
    }

    /// The index of the child that holds the leaf at `position`, and the leaf's position in that child.
    pub(super) fn locate(&self, mut position: usize) -> (usize, usize) {
        let mut index = 0;
        while index + 1 < self.children().len() && position >= self.children()[index].leaf_count() {
            position -= self.children()[index].leaf_count();
            index += 1;
        }
        (index, position)
    }

    /// This as the body of a loop, without the quantifiers that the loop makes needless: `(a+|b?c?)*` is `(a|b|c)*`.
    fn into_round(self) -> Self {
        let rounds = || self.children().iter().cloned().map(Self::into_round);
        match self.op {
            Op::Plus | Op::Star => self.body().clone(),
            Op::Optional => self.body().clone().into_round(),
            Op::Concat if self.nullable => Self::alternation(rounds()),
            Op::Alternation if self.size > self.leaf_count + 1 => Self::alternation(rounds()),
            _ => self,
        }
    }

    fn join(op: Op, mut children: Children) -> Self {
        match children.len() {
            0 | 1 => children.pop().unwrap_or_else(Self::empty),
            // A mapped range has a trusted length, so the slice is allocated once.
            count => {
                let mut children = children.drain(..);
                Self::node(op, (0..count).map(|_| children.next().unwrap_or_else(Self::empty)).collect())
            }
        }
    }

    fn node(op: Op, children: Arc<[Self]>) -> Self {
        let prints = children.iter().map(|child| child.fingerprint);
        let (fingerprint, nullable) = match op {
            Op::Concat => (prints.fold(1, |all, print| scramble(all) ^ print), children.iter().all(Self::is_nullable)),
            Op::Alternation => (prints.fold(2, u64::wrapping_add), children.iter().any(Self::is_nullable)),
            Op::Plus => (prints.fold(3, u64::wrapping_add), false),
            Op::Optional => (prints.fold(4, u64::wrapping_add), true),
            _ => (prints.fold(5, u64::wrapping_add), true),
        };
        let size = 1 + children.iter().map(|child| child.size).sum::<u32>();
        let leaf_count = children.iter().map(|child| child.leaf_count).sum();
        let height = children.iter().map(|child| child.height.saturating_add(1)).max().unwrap_or(0);
        Self { op, children: Some(children), fingerprint: scramble(fingerprint), size, leaf_count, height, nullable }
    }
}

type Children = SmallVec<RegexTree, 8>;

/// A bijection in which every bit of the result depends on every bit of `x`.
fn scramble(x: u64) -> u64 {
    let x = (x ^ (x >> 31)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let x = (x ^ (x >> 29)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    x ^ (x >> 32)
}

impl PartialEq for RegexTree {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl Eq for RegexTree {}

impl Hash for RegexTree {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.fingerprint);
    }
}

/// Prints a regex in which the first 26 leaves are letters and the others are `<26>` and so on.
impl fmt::Debug for RegexTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (separator, suffix) = match self.op {
            Op::Leaf(leaf @ 0..26) => return write!(f, "{}", char::from(b'a' + leaf as u8)),
            Op::Leaf(leaf) => return write!(f, "<{leaf}>"),
            Op::Empty | Op::Concat => ("", ""),
            Op::Alternation => ("|", ""),
            Op::Optional => ("", "?"),
            Op::Plus => ("", "+"),
            Op::Star => ("", "*"),
        };
        for (index, child) in self.children().iter().enumerate() {
            f.write_str(if index == 0 { "" } else { separator })?;
            let is_grouped = child.op == Op::Alternation || (child.op == Op::Concat && !suffix.is_empty());
            if is_grouped { write!(f, "({child:?})")? } else { write!(f, "{child:?}")? }
        }
        f.write_str(suffix)
    }
}
