//! Searches long lines under a deadline.
//!
//! A search cannot be interrupted, and the meta engine falls back to NFA simulation, which can take minutes on a long
//! line. This searcher uses only the lazy DFA, and returns an error instead of falling back.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::hybrid::dfa::Config;
use regex_automata::hybrid::regex::Regex;
use regex_automata::util::iter::Searcher;
use regex_automata::{Input, MatchError};
use regex_syntax::hir::{Hir, HirKind};

/// The meta engine takes at most a few tenths of a second while line bytes times NFA states is below this value.
const MAX_META_ENGINE_WORK: usize = 10_000_000;
/// The lazy DFA aborts if it builds more than one state per this many bytes.
const MIN_BYTES_PER_STATE: usize = 1000;

pub(super) struct LongLineSearcher<'a> {
    approximation: &'a Hir,
    min_line_bytes: usize,
    automaton: OnceLock<Option<Regex>>,
}

impl<'a> LongLineSearcher<'a> {
    pub(super) fn new(approximation: &'a Hir) -> Self {
        Self {
            approximation,
            min_line_bytes: MAX_META_ENGINE_WORK / estimate_state_count(approximation).max(1),
            automaton: OnceLock::new(),
        }
    }

    /// Whether `line` is too long for the meta engine.
    pub(super) fn is_long_line(&self, line: &str) -> bool {
        line.len() >= self.min_line_bytes
    }

    /// Returns the matches of the approximation in `line`, followed by an error if the lazy DFA aborts.
    pub(super) fn find_iter<'s>(
        &'s self,
        line: &'s str,
    ) -> impl Iterator<Item = Result<Range<usize>, MatchError>> + 's {
        let config = Config::new()
            .unicode_word_boundary(true)
            .skip_cache_capacity_check(true)
            .minimum_cache_clear_count(Some(3))
            .minimum_bytes_per_state(Some(MIN_BYTES_PER_STATE));
        let automaton =
            self.automaton.get_or_init(|| Regex::builder().dfa(config).build(&self.approximation.to_string()).ok());
        let mut search = automaton.as_ref().map(|automaton| (automaton, automaton.create_cache()));
        let found = Searcher::new(Input::new(line)).into_matches_iter(move |input| match &mut search {
            Some((automaton, cache)) => automaton.try_search(cache, input),
            None => Err(MatchError::gave_up(0)),
        });
        found.map(|found| Ok(found?.range()))
    }
}

/// Estimates how many NFA states of `hir` can be active at once.
fn estimate_state_count(hir: &Hir) -> usize {
    match hir.kind() {
        HirKind::Literal(text) => text.0.len(),
        HirKind::Repetition(repetition) => estimate_state_count(&repetition.sub)
            .saturating_mul(repetition.max.unwrap_or(repetition.min).max(1) as usize),
        kind => kind.subs().iter().map(estimate_state_count).fold(1, usize::saturating_add),
    }
}
