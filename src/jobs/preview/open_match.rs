//! Detects an attempt to match that is still undecided at the end of a window, so that more input could change it.

use std::ops::Range;
use std::sync::Arc;

use fancy_regex::{Assertion, Expr};
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};

const CACHE_BYTES: usize = 32 << 20;

/// A lazy DFA for the regex, or for a superset of its matches if it needs backtracking.
pub(super) struct OpenMatchDetector {
    dfa: DFA,
    cache: Cache,
    is_exact: bool,
}

/// Replaces the constructs of a regex that a DFA cannot run.
#[derive(Default)]
struct Relaxation {
    /// The relaxed body of each capture group so far.
    groups: Vec<Expr>,
    is_changed: bool,
}

impl OpenMatchDetector {
    /// Compiles `regex`, a translation for a whole text. Returns `None` if it is too large.
    pub fn new(regex: &str) -> Option<Self> {
        let (mut tree, mut relaxation, mut text) =
            (Expr::parse_tree(regex).ok()?.expr, Relaxation::default(), String::new());
        relaxation.relax_expr(&mut tree);
        tree.to_str(&mut text, 0);
        // A superset can match where the regex continues, so its first match must not end the attempt.
        let kind = if relaxation.is_changed { MatchKind::All } else { MatchKind::LeftmostFirst };
        // Clearing the cache would invalidate the states of concurrent attempts.
        let config = DFA::config().match_kind(kind).cache_capacity(CACHE_BYTES).minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(config).build(&text).ok()?;
        Some(Self { cache: dfa.create_cache(), dfa, is_exact: !relaxation.is_changed })
    }

    /// Whether an attempt that starts in `starts`, and not inside one of `matches`, reads to the end of `window`.
    /// Returns `None` if the DFA exceeds its cache. Attempts in the same state are merged, so the time is linear.
    pub fn has_open_attempt(&mut self, window: &[u8], starts: Range<usize>, matches: &[Range<usize>]) -> Option<bool> {
        self.cache.reset(&self.dfa);
        let (mut states, mut matches) = (Vec::new(), matches.iter().peekable());
        for (offset, &byte) in window.iter().enumerate().skip(starts.start) {
            while matches.next_if(|span| span.end <= offset).is_some() {}
            // A superset may continue far beyond the end of a real match, so only the exact regex is run at one.
            let is_skipped = |span: &&Range<usize>| span.start + usize::from(self.is_exact) <= offset;
            if offset < starts.end && !matches.peek().is_some_and(is_skipped) {
                let previous_byte = window[..offset].last().copied();
                let config = start::Config::new().anchored(Anchored::Yes).look_behind(previous_byte);
                states.push(self.dfa.start_state(&mut self.cache, &config).ok()?);
            }
            for state in &mut states {
                *state = self.dfa.next_state(&mut self.cache, *state, byte).ok()?;
            }
            states.retain(|state| !state.is_dead());
            states.sort_unstable();
            states.dedup();
            if states.is_empty() && offset >= starts.end {
                break;
            }
        }
        Some(!states.is_empty())
    }
}

impl Relaxation {
    fn relax_expr(&mut self, expr: &mut Expr) {
        let relaxed = match expr {
            Expr::Empty | Expr::Any { .. } | Expr::Literal { .. } | Expr::Delegate { .. } => return,
            Expr::Assertion(
                Assertion::StartText | Assertion::EndText | Assertion::StartLine { .. } | Assertion::EndLine { .. },
            ) => return,
            Expr::Concat(_) | Expr::Alt(_) | Expr::Repeat { .. } => {
                return expr.children_iter_mut().for_each(|child| self.relax_expr(child));
            }
            Expr::Group(body) => {
                let index = self.groups.len();
                self.groups.push(Expr::Empty);
                self.relax_expr(Arc::make_mut(body));
                return self.groups[index] = Expr::clone(body);
            }
            Expr::Backref { group, .. } => self.groups.get(*group - 1).cloned().unwrap_or(Expr::Empty),
            Expr::AtomicGroup(body) => {
                self.relax_expr(body);
                Expr::clone(body)
            }
            _ => {
                // A lookaround may contain groups, which count for the numbers of later ones.
                expr.children_iter_mut().for_each(|child| self.relax_expr(child));
                Expr::Empty
            }
        };
        (*expr, self.is_changed) = (relaxed, true);
    }
}
