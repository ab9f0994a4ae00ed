//! Compiles an inferred or user-supplied regex for matching single lines.

use std::ops::Range;

use regex_automata::util::iter::Searcher;
use regex_automata::{Anchored, Input, MatchKind, meta};
use regex_syntax::hir::Hir;

use super::InvalidRegex;
use super::approximation::RegexApproximation;
use super::backtracking_risk::find_backtracking_risk;
use crate::budget::Budget;
use crate::regex::backtracking::BacktrackingRisk;
use crate::regex::expr::Regex;
use crate::regex::matcher::Matcher;
use crate::regex::render::Flavor;
use crate::regex::syntax::translate;

/// The backtracking limit per line, for a regex with lookaround or backreferences.
const MAX_BACKTRACKS: usize = 1_000_000;
/// The maximum line length for the backtracker, which can take quadratic time even without backtracking.
const MAX_BACKTRACKING_LINE_BYTES: usize = 32 * 1024;
const MAX_NFA_BYTES: usize = 32 << 20;

/// A compiled regex whose matching time per line is bounded for every pattern.
#[derive(Debug, Clone)]
pub struct Finder {
    engine: FinderEngine,
    approximation: Hir,
    is_whole_line: bool,
    /// Whether the flavor's engine backtracks and explores exactly the match paths of `approximation`.
    may_backtrack: bool,
    is_inverted: bool,
}

#[derive(Debug, Clone)]
enum FinderEngine {
    Candidate(Box<Matcher>),
    Automaton(meta::Regex),
    /// The second automaton extends each match of the first to its maximum length, as POSIX requires.
    LeftmostLongest(meta::Regex, meta::Regex),
    /// The automaton of the approximation rejects most lines, and gives the backtracker a start offset in the others.
    Backtracker(meta::Regex, fancy_regex::Regex),
}

impl Finder {
    /// Compiles a candidate regex. Returns `None` if it is too large.
    pub fn new(regex: &Regex) -> Option<Self> {
        Some(Self::from_parts(
            FinderEngine::Candidate(Box::new(Matcher::new(regex)?)),
            RegexApproximation::from_candidate(regex),
        ))
    }

    /// Compiles `regex`, written in `flavor`.
    pub fn parse(regex: &str, flavor: Flavor) -> Result<Self, InvalidRegex> {
        Self::parse_with_flags(regex, flavor, "")
    }

    /// Like [`Finder::parse`], with the `flags` of [`translate`]. The flag `!` selects the non-matching lines.
    pub fn parse_with_flags(regex: &str, flavor: Flavor, flags: &str) -> Result<Self, InvalidRegex> {
        let regex = translate(regex, flavor, flags).map_err(InvalidRegex::new)?.text;
        let approximation = RegexApproximation::from_translated(&regex)?;
        let automaton = |kind| {
            build_automaton(&approximation.hir, kind).ok_or_else(|| InvalidRegex::new("it is too large to compile"))
        };
        let first = automaton(MatchKind::LeftmostFirst)?;
        let engine = match approximation.is_exact {
            true if flavor.is_posix() => FinderEngine::LeftmostLongest(first, automaton(MatchKind::All)?),
            true => FinderEngine::Automaton(first),
            false => FinderEngine::Backtracker(
                first,
                fancy_regex::RegexBuilder::new(&regex).backtrack_limit(MAX_BACKTRACKS).build()?,
            ),
        };
        let is_linear = flavor.is_posix() || matches!(flavor, Flavor::Rust | Flavor::Go | Flavor::Vim);
        let may_backtrack = !is_linear && !approximation.has_extra_paths;
        Ok(Self { may_backtrack, is_inverted: flags.contains('!'), ..Self::from_parts(engine, approximation) })
    }

    fn from_parts(engine: FinderEngine, approximation: RegexApproximation) -> Self {
        let is_whole_line = approximation.is_whole_line();
        Self { engine, is_whole_line, approximation: approximation.hir, may_backtrack: false, is_inverted: false }
    }

    /// Returns a known risk of super-linear backtracking for a user-supplied regex in its flavor's engine.
    pub fn find_backtracking_risk(&self) -> Option<BacktrackingRisk> {
        self.may_backtrack.then(|| find_backtracking_risk(&self.approximation))?
    }

    /// Whether a scan selects the non-matching lines.
    pub fn is_inverted(&self) -> bool {
        self.is_inverted
    }

    /// Returns whether `line` contains a match, or `None` if a backtracking limit is exceeded.
    pub fn is_match(&self, line: &str) -> Option<bool> {
        match &self.engine {
            FinderEngine::Candidate(matcher) => Some(matcher.is_match(line)),
            FinderEngine::Automaton(automaton) | FinderEngine::LeftmostLongest(automaton, _) => {
                Some(automaton.is_match(line))
            }
            FinderEngine::Backtracker(approximation, backtracker) => match approximation.find(line) {
                None => Some(false),
                Some(_) if line.len() > MAX_BACKTRACKING_LINE_BYTES => None,
                Some(earliest) => backtracker.find_from_pos(line, earliest.start()).ok().map(|found| found.is_some()),
            },
        }
    }

    /// Returns the byte ranges of all matches in `line`, or `None` if a backtracking limit is exceeded.
    pub fn find_all(&self, line: &str) -> Option<Vec<Range<usize>>> {
        match &self.engine {
            _ if !self.is_match(line)? || self.is_inverted => Some(Vec::new()),
            FinderEngine::Backtracker(_, backtracker) => {
                backtracker.find_iter(line).map(|found| Some(found.ok()?.range())).collect()
            }
            _ => Some(self.find_in_selected_line(line).collect()),
        }
    }

    /// Whether every match in `line`, not only the first, is found within the backtracking limit and `budget`.
    pub(super) fn can_find_all(&self, line: &str, budget: &Budget) -> bool {
        let FinderEngine::Backtracker(_, backtracker) = &self.engine else { return true };
        backtracker.find_iter(line).all(|found| found.is_ok() && budget.check().is_ok())
    }

    /// Returns the byte ranges of all matches in `line`, which a scan must have selected.
    pub(crate) fn find_in_selected_line<'a>(&'a self, line: &'a str) -> Box<dyn Iterator<Item = Range<usize>> + 'a> {
        match &self.engine {
            _ if self.is_inverted => Box::new(std::iter::empty()),
            _ if self.is_whole_line => Box::new(std::iter::once(0..line.len())),
            FinderEngine::Candidate(matcher) => Box::new(matcher.find_iter(line)),
            FinderEngine::Automaton(automaton) => Box::new(automaton.find_iter(line).map(|found| found.range())),
            FinderEngine::LeftmostLongest(first, longest) => {
                let find_longest_at = |start| longest.search(&Input::new(line).range(start..).anchored(Anchored::Yes));
                let find_next =
                    move |input: &Input<'_>| Ok(first.search(input).and_then(|found| find_longest_at(found.start())));
                Box::new(
                    Searcher::new(Input::new(line))
                        .into_matches_iter(find_next)
                        .infallible()
                        .map(|found| found.range()),
                )
            }
            FinderEngine::Backtracker(_, backtracker) => {
                Box::new(backtracker.find_iter(line).map_while(Result::ok).map(|found| found.range()))
            }
        }
    }

    /// Returns a regex that matches a superset of the matching lines.
    pub(super) fn approximation(&self) -> &Hir {
        &self.approximation
    }

    /// Whether the approximation matches exactly the matching lines.
    pub(super) fn is_exact(&self) -> bool {
        matches!(self.engine, FinderEngine::Automaton(_) | FinderEngine::LeftmostLongest(..))
    }
}

/// Compiles `hir`. Returns `None` if its NFA exceeds [`MAX_NFA_BYTES`].
pub(super) fn build_automaton(hir: &Hir, kind: MatchKind) -> Option<meta::Regex> {
    let config = meta::Config::new().match_kind(kind).onepass(false).dfa(false).nfa_size_limit(Some(MAX_NFA_BYTES));
    meta::Builder::new().configure(config).build_from_hir(hir).ok()
}
