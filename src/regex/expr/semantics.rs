//! The match semantics of a regex engine, which determine the result when matches are adjacent or overlap.

use super::measure::edge;
use super::positions::PositionAutomaton;
use super::{CharSet, ExprKind, Regex};
use crate::text::direction::StringEnd;

/// The matching behavior that depends on the rendered regex and its engine, and not on the syntax tree.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub(crate) struct MatchSemantics {
    /// Whether the left context is a lookbehind, and so may overlap an earlier match.
    pub uses_lookbehind: bool,
    /// Characters that the body must not start with, because they belong to the lookbehind.
    pub forbidden_first_chars: Option<CharSet>,
    /// Whether the match consumes the left neighbor character, which therefore cannot be part of an earlier match.
    pub consumes_neighbor: bool,
    pub resume: ResumePosition,
    /// Whether the engine selects the leftmost-longest match (POSIX) instead of the leftmost-first.
    pub is_leftmost_longest: bool,
}

impl MatchSemantics {
    /// Returns the reference semantics of `regex`.
    pub fn from_regex(regex: &Regex) -> Self {
        Self {
            resume: if regex.is_paired() { ResumePosition::AfterContext } else { ResumePosition::AfterBody },
            ..Self::default()
        }
    }

    /// Returns these semantics without the options that cannot affect the matches of `regex` on any text.
    pub fn simplify_for(&self, regex: &Regex) -> Self {
        let Regex { before, body, after, .. } = regex;
        // To overlap an earlier match, the left context must contain a character that can end the body.
        let cannot_overlap = || match before.context.kind() {
            ExprKind::Literal(text) => {
                let last = edge(body, StringEnd::End);
                !body.is_nullable() && !text.contains(|c| last.contains(c))
            }
            _ => false,
        };
        // If the position automaton is deterministic, the greedy match is the longest.
        let is_deterministic = || {
            self.resume != ResumePosition::AfterNeighbor
                && PositionAutomaton::new(&[&before.context, body, &after.context])
                    .is_some_and(|automaton| automaton.is_deterministic())
        };
        Self {
            uses_lookbehind: self.uses_lookbehind && !cannot_overlap(),
            is_leftmost_longest: self.is_leftmost_longest && !is_deterministic(),
            ..self.clone()
        }
    }
}

/// The position after a match at which the next search starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[allow(clippy::enum_variant_names, reason = "`Resume::Body` would say the opposite")]
pub(crate) enum ResumePosition {
    #[default]
    AfterBody,
    AfterContext,
    AfterNeighbor,
}
