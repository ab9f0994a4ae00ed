//! Runs a [`Finder`] on single lines within a budget.

use std::ops::Range;

use super::finder::Finder;
use super::long_line_searcher::LongLineSearcher;
use crate::budget::Budget;

pub(crate) struct LineSearcher<'a> {
    finder: &'a Finder,
    budget: &'a Budget,
    /// `None` unless `budget` has a deadline.
    long_line_searcher: Option<LongLineSearcher<'a>>,
    /// Whether a line is undecided unless all of its matches can be found.
    pub(super) requires_all_matches: bool,
}

impl<'a> LineSearcher<'a> {
    pub(crate) fn new(finder: &'a Finder, budget: &'a Budget) -> Self {
        let long_line_searcher = budget.deadline().map(|_| LongLineSearcher::new(finder.approximation()));
        Self { finder, budget, long_line_searcher, requires_all_matches: !finder.is_inverted() }
    }

    /// Returns whether `line` matches, negated for an inverted finder, or `None` if deciding would take too long.
    pub(super) fn selects_line(&self, line: &str) -> Option<bool> {
        let is_match = match self.get_long_line_searcher(line).map(|searcher| searcher.find_iter(line).next()) {
            None => self.finder.is_match(line)?,
            Some(None) => false,
            Some(Some(found)) => (found.is_ok() && self.finder.is_exact()).then_some(true)?,
        };
        let is_incomplete = is_match && self.requires_all_matches && !self.finder.can_find_all(line, self.budget);
        (!is_incomplete).then_some(is_match != self.finder.is_inverted())
    }

    /// Returns the match spans of a selected `line` until the budget runs out; the whole line for an inverted finder.
    pub(crate) fn find_spans<'s>(&'s self, line: &'s str) -> impl Iterator<Item = Range<usize>> + 's {
        let found: Box<dyn Iterator<Item = _>> = match self.get_long_line_searcher(line) {
            _ if self.finder.is_inverted() => Box::new(std::iter::once(0..line.len())),
            Some(searcher) => Box::new(searcher.find_iter(line).map_while(Result::ok)),
            None => self.finder.find_in_selected_line(line),
        };
        found.enumerate().take_while(|(index, _)| *index == 0 || self.budget.check().is_ok()).map(|(_, span)| span)
    }

    fn get_long_line_searcher(&self, line: &str) -> Option<&LongLineSearcher<'a>> {
        self.long_line_searcher.as_ref().filter(|searcher| searcher.is_long_line(line))
    }
}
