//! The syntax tree of a regex as its author wrote it: every node has its byte range in the source text.
//!
//! Nothing is simplified. Groups, names, lazy quantifiers and flags are kept, so a change to a node is a text edit.

mod builder;
mod rust;
#[cfg(test)]
mod tests;

use std::ops::Range;

use regex_syntax::hir::{Class, HirKind};

pub(super) use self::builder::Token;
use super::SyntaxError;
use crate::regex::expr::CharSet;
use crate::regex::render::Flavor;

/// A node of the tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceNode {
    /// Its byte range in the regex.
    pub range: Range<usize>,
    /// Its type and children.
    pub kind: SourceKind,
    /// Whether case-insensitive matching is on at this node.
    pub ignores_case: bool,
}

/// The type of a [`SourceNode`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SourceKind {
    /// One character, escaped or not.
    Literal(char),
    /// A bracket expression, a shorthand or `.`, with its members in this flavor and under the current case mode.
    Class(CharSet),
    /// A zero-width assertion other than lookaround.
    Assertion(Assertion),
    /// Source text that matches nothing: inline flags such as `(?i)` or Vim's `\v`, or a comment.
    Directive,
    /// Zero or more nodes in sequence. The root and each group body is a `Concat` or an `Alternation`.
    Concat(Vec<SourceNode>),
    /// Two or more branches, each a `Concat`.
    Alternation(Vec<SourceNode>),
    /// A quantified node. The quantifier is the source text after `body`.
    Repeat {
        /// The quantified node.
        body: Box<SourceNode>,
        /// The minimum count.
        min: u32,
        /// The maximum count, if there is one.
        max: Option<u32>,
        /// The kind of quantifier, as written.
        greediness: Greediness,
    },
    /// A group. The body of Vim's postfix lookaround is the atom before the operator.
    Group {
        /// The kind of group.
        kind: GroupKind,
        /// Its content.
        body: Box<SourceNode>,
    },
    /// A reference to the capture group with this index, from 1.
    Backreference(usize),
    /// Any other construct, such as a conditional, recursion or `\Q…\E`.
    Opaque,
}

/// A zero-width assertion.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Assertion {
    /// `^` or `\A`.
    Start,
    /// `$`, `\z` or `\Z`.
    End,
    /// `\b`.
    WordBoundary,
    /// `\B`.
    NotWordBoundary,
    /// `\<`.
    WordStart,
    /// `\>`.
    WordEnd,
    /// `\K`, or Vim's `\zs`.
    MatchStart,
    /// Vim's `\ze`.
    MatchEnd,
}

/// The order in which a quantifier tries its counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Greediness {
    /// `a*`.
    Greedy,
    /// `a*?`.
    Lazy,
    /// `a*+`.
    Possessive,
}

/// The kind of a group.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GroupKind {
    /// `(…)` or `(?<name>…)`.
    Capture {
        /// Its index by opening parenthesis, from 1.
        index: usize,
        /// Its name, if it has one.
        name: Option<String>,
    },
    /// `(?:…)`, with or without flags.
    NonCapturing,
    /// `(?>…)`.
    Atomic,
    /// Lookahead or lookbehind.
    Lookaround {
        /// Whether it is a lookbehind.
        is_behind: bool,
        /// Whether its body must not match.
        is_negative: bool,
    },
}

/// Parses `regex` in `flavor`. `flags` are those of [`translate`](super::translate).
///
/// # Errors
/// If `regex` is malformed or uses syntax that `flavor` lacks.
pub fn parse_source_tree(regex: &str, flavor: Flavor, flags: &str) -> Result<SourceNode, SyntaxError> {
    match flavor {
        Flavor::Rust => rust::parse_rust(regex, flags),
        _ => builder::parse_tokens(regex, flavor, flags),
    }
}

impl SourceNode {
    /// Returns the direct children, in source order.
    pub fn children(&self) -> &[Self] {
        match &self.kind {
            SourceKind::Concat(nodes) | SourceKind::Alternation(nodes) => nodes,
            SourceKind::Repeat { body, .. } | SourceKind::Group { body, .. } => std::slice::from_ref(body),
            _ => &[],
        }
    }

    /// Returns this node and all nodes below it, in preorder.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || stack.pop().inspect(|&node| stack.extend(node.children().iter().rev())))
    }

    /// Returns the characters that a literal or a class matches, under its case mode.
    pub fn to_char_set(&self) -> Option<CharSet> {
        match &self.kind {
            SourceKind::Class(set) => Some(set.clone()),
            &SourceKind::Literal(c) => {
                let mut class = CharSet::from_iter([c]).to_class();
                if self.ignores_case {
                    class.case_fold_simple();
                }
                Some(CharSet::from(&class))
            }
            _ => None,
        }
    }
}

/// Returns the members of `class`, which is one character or class in the syntax of `regex-syntax`.
fn parse_char_set(class: &str, ignores_case: bool) -> Option<CharSet> {
    let hir = regex_syntax::ParserBuilder::new().case_insensitive(ignores_case).build().parse(class).ok()?;
    match hir.kind() {
        HirKind::Literal(literal) => Some(str::from_utf8(&literal.0).ok()?.chars().collect()),
        HirKind::Class(Class::Unicode(class)) => Some(CharSet::from(class)),
        HirKind::Class(Class::Bytes(class)) => class.to_unicode_class().as_ref().map(CharSet::from),
        _ => None,
    }
}
