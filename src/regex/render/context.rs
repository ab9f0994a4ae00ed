//! A dialect together with the characters on which a spelling must be right.

use super::RenderOptions;
use super::dialect::Dialect;
use super::shorthand::Shorthand;
use crate::regex::expr::CharSet;

/// Spells sets in one dialect, for one alphabet.
pub(super) struct RenderContext {
    pub(super) dialect: &'static Dialect,
    /// The characters at hand other than printable ASCII, on which engines may differ.
    pub(super) unusual: Vec<char>,
    /// Which shorthands may be used at all.
    pub(super) allows: fn(&Shorthand) -> bool,
    /// Whether a range is written out, since a locale could add a character at hand to it.
    pub(super) lists_ranges: bool,
}

impl RenderContext {
    pub(super) fn new(spelling: &RenderOptions) -> Self {
        let dialect = spelling.style.flavor.dialect();
        let unusual: Vec<char> = spelling.alphabet.chars().filter(|c| !matches!(c, ' '..='~')).collect();
        let lists_ranges = dialect.collates && !spelling.trusts_ranges && unusual.iter().any(|c| !c.is_ascii());
        Self { dialect, unusual, allows: if spelling.keeps_tree { |_| false } else { |_| true }, lists_ranges }
    }

    pub(super) fn at_hand(&self) -> impl Iterator<Item = char> {
        (' '..='~').chain(self.unusual.iter().copied())
    }

    /// Whether the dialect's word edges are the edges of runs of `set`.
    pub(super) fn is_word(&self, set: &CharSet) -> bool {
        self.at_hand().all(|c| self.dialect.word.verdict(c) == Some(set.contains(c)))
    }

    /// Whether `set` has a member at hand that is not in `other`.
    pub(super) fn exceeds(&self, set: &CharSet, other: &CharSet) -> bool {
        self.at_hand().any(|c| set.contains(c) && !other.contains(c))
    }

    /// Whether a character at hand ends a line for the engine, though not for an editor.
    pub(super) fn has_line_breaks(&self) -> bool {
        self.dialect.dot_refuses.iter().any(|c| self.unusual.binary_search(c).is_ok())
    }

    /// Whether the regex runs on a whole text, so that a negated class must exclude the line feed.
    pub(super) fn is_multiline(&self) -> bool {
        self.unusual.contains(&'\n')
    }

    /// Whether a character at hand is two units to the engine.
    pub(super) fn has_pairs(&self) -> bool {
        self.unusual.last().is_some_and(|&c| self.is_two_units(c))
    }

    pub(super) fn has_wide(&self) -> bool {
        self.unusual.last().is_some_and(|c| !c.is_ascii())
    }

    pub(super) fn is_two_units(&self, c: char) -> bool {
        self.dialect.splits_astral && c.len_utf16() > 1
    }
}
