//! Emulates the leftmost-longest match semantics of POSIX tools.

use regex_automata::{Anchored, Input, MatchKind, meta};

use super::{Match, hir};
use crate::regex::expr::{Boundary, CharSet, MatchSemantics, Regex, ResumePosition};

#[derive(Debug, Clone)]
pub(super) struct LongestMatcher {
    engine: meta::Regex,
    /// The right neighbor characters that a match may consume.
    neighbors: CharSet,
}

impl LongestMatcher {
    /// Returns `None` if `regex` exceeds the size limit.
    pub(super) fn new(regex: &Regex, semantics: &MatchSemantics) -> Option<Self> {
        let neighbors = match &regex.after.boundary {
            Boundary::NotNextTo(excluded) if semantics.resume == ResumePosition::AfterNeighbor => excluded.complement(),
            _ => CharSet::default(),
        };
        Some(Self { engine: hir::compile(&hir::translate_regex(regex), MatchKind::All)?, neighbors })
    }

    /// Returns the offset at which the body of the leftmost-first match `found` ends under leftmost-longest semantics.
    /// Any additional length is attributed to the body.
    pub(super) fn find_body_end(&self, line: &str, found: &Match) -> usize {
        let full_match = &found.with_neighbors;
        let find_end = |text: &str| {
            Some(self.engine.search_half(&Input::new(text).range(full_match.start..).anchored(Anchored::Yes))?.offset())
        };
        // If a match can reach the end of the line with or without consuming a neighbor, GNU tools consume one.
        if found.with_context.end == line.len()
            && let Some(rest) = line.strip_suffix(|c| self.neighbors.contains(c))
            && rest.len() > found.body.start
            && find_end(rest) == Some(rest.len())
        {
            return line.floor_char_boundary(found.body.end - 1);
        }
        line.ceil_char_boundary(found.body.end + find_end(line).map_or(0, |end| end.saturating_sub(full_match.end)))
    }
}
