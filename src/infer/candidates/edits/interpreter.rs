//! Applies the candidates of a rule space to a set of lines without compiling them.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::rule_space::RuleSpace;
use crate::regex::expr::{Expr, RegexSide, ReplacementPart};
use crate::regex::matcher::bit_parallel::{BitParallelMatcher, PositionSet};
use crate::regex::matcher::match_plan::MatchPlan;
use crate::text::direction::StringEnd;
use crate::text::lexer::is_word_char;

/// After this many matches, further matching lines are only counted.
const MAX_MATCHES: usize = 600;

/// A candidate rule: the index of the selected choice for each slot of a rule space.
pub(super) type ChoiceIndexes = Vec<u8>;

pub(super) struct RuleInterpreter<'t> {
    matcher: &'t BitParallelMatcher,
    rule_space: &'t RuleSpace,
    /// Cached by the choices for a slot and all later slots, so that candidates share their common suffixes.
    routes: FxHashMap<ChoiceIndexes, Rc<MatchPlan>>,
    starts: FxHashMap<u8, PositionSet>,
}

/// A line in which a candidate matches, before and after the rewrite.
pub(super) struct RewrittenLine<'h> {
    pub line: usize,
    pub old: &'h str,
    pub new: &'h str,
    /// For each match: its start offset in `old`, and the range in `new` of the text between its two contexts.
    pub replacements: &'h [(usize, Range<usize>)],
    /// Whether some match lies inside text that already equals its own replacement.
    pub is_already_applied: bool,
}

impl<'t> RuleInterpreter<'t> {
    pub fn new(matcher: &'t BitParallelMatcher, rule_space: &'t RuleSpace) -> Self {
        Self { matcher, rule_space, routes: FxHashMap::default(), starts: FxHashMap::default() }
    }

    /// Calls `on_line` for each line in which `candidate` matches. No match starts with a word in `exceptions`.
    ///
    /// Returns the number of matching lines that were not passed to `on_line` because of [`MAX_MATCHES`].
    pub fn apply_candidate(
        &mut self,
        candidate: &[u8],
        exceptions: &[&str],
        mut on_line: impl FnMut(RewrittenLine<'_>),
    ) -> usize {
        let (matcher, text, output) = (self.matcher, self.matcher.text(), &self.rule_space.output);
        let mut routes: Vec<Rc<MatchPlan>> = Vec::new();
        for slot in (0..candidate.len()).rev() {
            if !self.routes.contains_key(&candidate[slot..]) {
                let expr = &self.rule_space.slots[slot][usize::from(candidate[slot])].expr;
                let route = match routes.last() {
                    Some(next) => matcher.plan_match(expr, next.starts()),
                    None => matcher.plan_match(expr, &self.find_boundary_positions(candidate, StringEnd::End)),
                };
                self.routes.insert(candidate[slot..].to_vec(), Rc::new(route));
            }
            routes.push(self.routes[&candidate[slot..]].clone());
        }
        routes.reverse();
        if !self.starts.contains_key(&candidate[0]) {
            self.starts.insert(candidate[0], self.find_boundary_positions(candidate, StringEnd::Start));
        }
        let all_starts = &self.starts[&candidate[0]] & routes[0].starts();
        let (mut starts, mut match_count) = (all_starts.ones().peekable(), 0);
        let (mut new, mut replacements, mut offsets) = (String::new(), Vec::new(), Vec::new());
        while let Some(&first) = starts.peek().filter(|_| match_count < MAX_MATCHES) {
            let line = matcher.find_line_index(first);
            let (line_span, mut written) = (matcher.line_range(line), matcher.line_range(line).start);
            new.clear();
            replacements.clear();
            let mut is_already_applied = false;
            while let Some(start) = starts.next_if(|&start| start <= line_span.end) {
                let is_excepted = |exception: &&str| {
                    text[start..].strip_prefix(exception).is_some_and(|rest| !rest.starts_with(is_word_char))
                };
                if start < written || exceptions.iter().any(is_excepted) {
                    continue;
                }
                offsets.clear();
                offsets.push(start);
                offsets.extend(
                    routes.iter().scan(start, |offset, route| {
                        matcher.find_match_end(route, *offset).inspect(|end| *offset = *end)
                    }),
                );
                if offsets.len() <= routes.len() {
                    continue;
                }
                new.push_str(&text[written..offsets[1]]);
                let replacement_start = new.len();
                ReplacementPart::write(
                    &output[1..output.len() - 1],
                    |slot| &text[offsets[slot]..offsets[slot + 1]],
                    &mut new,
                );
                replacements.push((start - line_span.start, replacement_start..new.len()));
                written = offsets[routes.len()];
                new.push_str(&text[offsets[routes.len() - 1]..written]);
                let rewritten_match = &new.as_bytes()[replacement_start - (offsets[1] - start)..];
                let added_bytes = rewritten_match.len().saturating_sub(written - start);
                let mut shifts = (0..=added_bytes.min(start)).filter(|_| added_bytes > 0);
                is_already_applied |= shifts.any(|shift| text.as_bytes()[start - shift..].starts_with(rewritten_match));
            }
            new.push_str(&text[written..line_span.end]);
            match_count += replacements.len();
            on_line(RewrittenLine {
                line,
                old: &text[line_span],
                new: &new,
                replacements: &replacements,
                is_already_applied,
            });
        }
        starts
            .next()
            .map_or(0, |start| matcher.find_lines_containing(&all_starts).count_ones(matcher.find_line_index(start)..))
    }

    fn find_boundary_positions(&self, candidate: &[u8], end: StringEnd) -> PositionSet {
        let slot = end.select((0, candidate.len() - 1));
        let boundary = self.rule_space.slots[slot][usize::from(candidate[slot])].boundary.clone();
        self.matcher.match_side(&RegexSide { context: Expr::empty(), boundary }, end)
    }
}
