//! What the printer is given, and what it gives back.

use super::{RenderStyle, Rendered};
use crate::regex::expr::{CharSet, MatchSemantics, Regex};

/// A tree, and every choice that bears on its text.
#[derive(Debug, Clone)]
pub(crate) struct RenderOptions {
    pub(super) regex: Regex,
    pub(super) style: RenderStyle,
    /// The characters on which it must be right.
    pub(super) alphabet: CharSet,
    /// Whether only the lines in which it matches count, and not what it takes of them.
    pub finds_lines: bool,
    /// Whether to keep the tree as it is: no shorthands, and no counts that the tree does not have.
    pub keeps_tree: bool,
    /// Whether the context on the left may be a lookbehind.
    pub may_look_behind: bool,
    /// Whether `A-Z` is taken to hold no other letter, whatever the locale.
    pub(super) trusts_ranges: bool,
    /// Whether a line may end in a carriage return.
    pub(super) allows_return: bool,
    /// Whether it is for a replacement: its groups have no names, and a neighbour that it consumes is one.
    pub(super) numbers_groups: bool,
}

/// A spelling as text, and how its engine runs it.
#[derive(Debug)]
pub(crate) struct PrintedRegex {
    pub rendered: Rendered,
    pub semantics: MatchSemantics,
    /// How the boundary on each side is written, unless it takes a class: as nothing, if a greedy run implies it.
    pub(super) edges: (Option<&'static str>, Option<&'static str>),
    pub(super) numbers: Numbers,
}

/// The numbers that a printed regex gives to the groups of a substitution.
#[derive(Debug, Clone, Default)]
pub(super) struct Numbers {
    pub(super) captures: Vec<usize>,
    /// The neighbours that it consumes, before and after.
    pub(super) neighbours: [Option<usize>; 2],
    pub(super) all: usize,
}

impl RenderOptions {
    /// Creates conservative options, valid for every character in `alphabet`.
    pub fn new(regex: Regex, style: RenderStyle, alphabet: CharSet) -> Self {
        let finds_lines = regex.is_whole_line();
        let (keeps_tree, may_look_behind, trusts_ranges, allows_return) = (false, true, false, false);
        Self {
            regex,
            style,
            alphabet,
            finds_lines,
            keeps_tree,
            may_look_behind,
            trusts_ranges,
            allows_return,
            numbers_groups: false,
        }
    }
}
