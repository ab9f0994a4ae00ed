//! Evaluates a lookaround, which `regex-automata` does not support, at all positions in one pass over a line.

use std::panic::{RefUnwindSafe, UnwindSafe};

use regex_automata::hybrid::dfa::{Cache, DFA, OverlappingState};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::pool::Pool;
use regex_automata::{Input, MatchKind};

use super::hir;
use crate::regex::expr::RegexSide;
use crate::text::direction::StringEnd;

type CacheFactory = Box<dyn Fn() -> Cache + Send + Sync + UnwindSafe + RefUnwindSafe>;

/// Finds every position at which a [`RegexSide`] matches as a lookbehind or as a lookahead.
#[derive(Debug)]
pub(super) struct LookaroundScanner {
    dfa: DFA,
    caches: Pool<Cache, CacheFactory>,
    end: StringEnd,
}

impl LookaroundScanner {
    /// Compiles `side` as a lookbehind if `end` is the start of the body, and otherwise as a lookahead. Returns `None`
    /// if it exceeds the size limit.
    pub(super) fn new(side: &RegexSide, end: StringEnd) -> Option<Self> {
        let config = thompson::Config::new().reverse(end == StringEnd::End).which_captures(WhichCaptures::None);
        let config = config.nfa_size_limit(Some(hir::MAX_NFA_BYTES));
        let nfa = thompson::Compiler::new().configure(config).build_from_hir(&hir::translate_side(side, end)).ok()?;
        let config = DFA::config().match_kind(MatchKind::All).skip_cache_capacity_check(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        let copy = dfa.clone();
        Some(Self { dfa, caches: Pool::new(Box::new(move || copy.create_cache())), end })
    }

    /// Returns the byte offsets in `line` at which the lookaround matches, in ascending order.
    pub(super) fn find_positions(&self, line: &str) -> Vec<usize> {
        let search = if self.end == StringEnd::Start {
            DFA::try_search_overlapping_fwd
        } else {
            DFA::try_search_overlapping_rev
        };
        let (input, mut cache, mut state) = (Input::new(line), self.caches.get(), OverlappingState::start());
        let next = || {
            search(&self.dfa, &mut cache, &input, &mut state).ok()?;
            Some(state.get_match()?.offset())
        };
        let mut positions: Vec<usize> = std::iter::from_fn(next).collect();
        positions.sort_unstable();
        positions
    }
}
