//! Matches a [`Regex`] on lines, with the reference semantics or with those of a specific engine.

pub(crate) mod bit_parallel;
mod captures;
mod hir;
pub(crate) mod interpreter;
mod longest;
mod lookaround;
pub(crate) mod match_plan;
pub(crate) mod multiline;
pub(crate) mod record;
mod rewriter;

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use memchr::memmem::Finder;
use regex_automata::{Anchored, Input, MatchKind, meta};

pub use self::captures::{CaptureMatcher, Captures};
pub(crate) use self::hir::to_hir;
use self::longest::LongestMatcher;
use self::lookaround::LookaroundScanner;
pub use self::rewriter::{LineChange, Rewriter};
use super::expr::measure::width;
use super::expr::{Boundary, Expr, ExprKind, MatchSemantics, Regex, RegexSide, ResumePosition};
use crate::text::direction::StringEnd;

/// A compiled [`Regex`]. A search takes time linear in the line length.
///
/// The next search starts at the end of the previous body. The left context therefore never overlaps an earlier body,
/// and the right context may overlap the next body, unless [`Regex::is_paired`].
///
/// Use one clone per thread to avoid contention.
#[derive(Debug, Clone)]
pub struct Matcher {
    engine: meta::Regex,
    /// The longest literal that every match contains. It is a prefilter that rejects most lines.
    needle: Option<Finder<'static>>,
    extent: BodyExtent,
    /// Whether a match anywhere in a line is reported as the whole line.
    matches_whole_lines: bool,
    /// Whether a match of `engine` starts with the left neighbor character.
    consumes_neighbor: bool,
    negative_lookahead: Option<NegativeLookahead>,
    semantics: MatchSemantics,
    lookbehind: LookbehindRange,
    longest: Option<LongestMatcher>,
}

/// How the range of the body is derived from a match.
#[derive(Debug, Clone, Copy)]
enum BodyExtent {
    WholeLine,
    /// The match without this many leading and trailing bytes.
    Trimmed(usize, usize),
    /// From capture groups, which requires a slower engine.
    Groups,
}

#[derive(Debug, Clone)]
enum NegativeLookahead {
    /// Evaluated by an anchored search at the start of each body.
    Anchored(meta::Regex),
    /// Evaluated once per line, because an anchored search could rescan the rest of the line for each body.
    Scanned(Arc<LookaroundScanner>),
}

/// How far the left context may overlap earlier matches.
#[derive(Debug, Clone)]
enum LookbehindRange {
    Characters(usize),
    /// Any distance. `engine` is then compiled without the left side.
    Scanned(Arc<LookaroundScanner>),
}

struct Match {
    body: Range<usize>,
    with_context: Range<usize>,
    with_neighbors: Range<usize>,
}

/// A line with the cached results of its lookaround scans.
struct ScannedLine<'a> {
    text: &'a str,
    rejected_starts: OnceCell<Vec<usize>>,
    allowed_starts: OnceCell<Vec<usize>>,
}

impl Matcher {
    /// Compiles `regex`. Returns `None` if it exceeds the size limit.
    pub fn new(regex: &Regex) -> Option<Self> {
        let extent = match (get_fixed_width(&regex.before), get_fixed_width(&regex.after)) {
            _ if regex.is_whole_line() => BodyExtent::WholeLine,
            (Some(before), Some(after)) => BodyExtent::Trimmed(before, after),
            _ => BodyExtent::Groups,
        };
        let negative_lookahead = match &regex.negative_lookahead {
            None => None,
            Some(lookahead) if regex.before.boundary == Boundary::Line || width(&lookahead.context).1.is_some() => {
                Some(NegativeLookahead::Anchored(hir::compile(
                    &hir::translate_side(lookahead, StringEnd::End),
                    MatchKind::LeftmostFirst,
                )?))
            }
            Some(lookahead) => {
                Some(NegativeLookahead::Scanned(Arc::new(LookaroundScanner::new(lookahead, StringEnd::End)?)))
            }
        };
        let parts = [&regex.before.context, &regex.body, &regex.after.context].map(Expr::without_captures);
        let parts = Expr::concat(parts).into_sequence();
        let needle = parts.iter().filter_map(as_literal).max_by_key(|text| text.len()).filter(|text| text.len() >= 2);
        Some(Self {
            engine: hir::compile(&hir::translate_regex(regex), MatchKind::LeftmostFirst)?,
            needle: needle.map(|text| Finder::new(text).into_owned()),
            extent,
            matches_whole_lines: regex.is_whole_line(),
            consumes_neighbor: hir::consumes_neighbor(&regex.before.boundary),
            negative_lookahead,
            semantics: MatchSemantics::from_regex(regex),
            lookbehind: LookbehindRange::Characters(0),
            longest: None,
        })
    }

    /// Returns a matcher that reports each line that contains a match as one whole-line match.
    #[must_use]
    pub fn for_lines(self) -> Self {
        Self { matches_whole_lines: true, ..self }
    }

    /// Whether every reported match is a whole line.
    pub(crate) fn matches_whole_lines(&self) -> bool {
        self.matches_whole_lines
    }

    /// Returns the searcher for a literal that every matching line contains.
    pub(crate) fn needle(&self) -> Option<&Finder<'static>> {
        self.needle.as_ref()
    }

    /// Returns a copy that uses `semantics`. `regex` must be the regex that `self` was compiled from.
    pub(crate) fn with_semantics(&self, regex: &Regex, semantics: MatchSemantics) -> Option<Self> {
        let mut matcher = match width(&regex.before.context) {
            _ if !semantics.uses_lookbehind => self.clone(),
            (min_width, max_width) if max_width == Some(min_width) => {
                Self { lookbehind: LookbehindRange::Characters(min_width as usize), ..self.clone() }
            }
            _ => Self {
                lookbehind: LookbehindRange::Scanned(Arc::new(LookaroundScanner::new(
                    &regex.before,
                    StringEnd::Start,
                )?)),
                ..Self::new(&Regex { before: RegexSide::default(), ..regex.clone() })?
            },
        };
        if semantics.is_leftmost_longest {
            matcher.longest = Some(LongestMatcher::new(regex, &semantics)?);
        }
        Some(Self { semantics, ..matcher })
    }

    /// Whether `line` contains a match.
    pub fn is_match(&self, line: &str) -> bool {
        self.has_needle(line)
            && match (&self.negative_lookahead, &self.lookbehind) {
                (None, LookbehindRange::Characters(_)) => self.engine.is_match(line),
                _ => self.find_next_match(&ScannedLine::new(line), 0).is_some(),
            }
    }

    /// Returns the byte ranges of all matches in `line`, from left to right.
    pub fn find_all(&self, line: &str) -> Vec<Range<usize>> {
        self.find_iter(line).collect()
    }

    /// The lazy equivalent of [`Matcher::find_all`].
    pub fn find_iter(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let (line, mut from) = (ScannedLine::new(text), Some(0));
        std::iter::from_fn(move || {
            let start = from.take()?;
            if self.matches_whole_lines {
                return self.is_match(text).then_some(0..text.len());
            }
            if start == 0 && !self.has_needle(text) {
                return None;
            }
            let found = self.find_next_match(&line, start)?;
            let end = match self.semantics.resume {
                ResumePosition::AfterBody => found.body.end,
                ResumePosition::AfterContext => found.with_context.end,
                ResumePosition::AfterNeighbor => found.with_context.end + 1,
            };
            from = Some(text.ceil_char_boundary(end.max(found.body.start + 1))).filter(|&next| next < text.len());
            Some(found.body)
        })
    }

    /// Returns the first match of a search from the offset `from` that satisfies all lookarounds.
    fn find_next_match(&self, line: &ScannedLine<'_>, from: usize) -> Option<Match> {
        let mut from = match self.lookbehind {
            LookbehindRange::Characters(count @ 1..) => {
                line.text[..from].char_indices().nth_back(count - 1).map_or(0, |c| c.0)
            }
            _ if self.semantics.consumes_neighbor && from > 0 => line.text.ceil_char_boundary(from + 1),
            _ => from,
        };
        loop {
            let mut allowed = None;
            if let LookbehindRange::Scanned(scanner) = &self.lookbehind {
                let starts = line.allowed_starts.get_or_init(|| scanner.find_positions(line.text));
                from = *starts.get(starts.partition_point(|&start| start < from))?;
                allowed = Some(starts);
            }
            let found = self.find_first_match(line.text, from)?;
            let start = found.body.start;
            if allowed.is_none_or(|starts| starts.binary_search(&start).is_ok()) && !self.is_rejected_start(line, start)
            {
                let end = self.longest.as_ref().map(|longest| longest.find_body_end(line.text, &found));
                return Some(Match { body: start..end.unwrap_or(found.body.end), ..found });
            }
            let rest = &line.text[found.with_context.start..];
            from = found.with_context.start + rest.chars().next()?.len_utf8();
        }
    }

    fn is_rejected_start(&self, line: &ScannedLine<'_>, offset: usize) -> bool {
        self.semantics
            .forbidden_first_chars
            .as_ref()
            .is_some_and(|set| line.text[offset..].starts_with(|c| set.contains(c)))
            || match &self.negative_lookahead {
                None => false,
                Some(NegativeLookahead::Anchored(lookahead)) => {
                    lookahead.is_match(Input::new(line.text).range(offset..).anchored(Anchored::Yes))
                }
                Some(NegativeLookahead::Scanned(scanner)) => line
                    .rejected_starts
                    .get_or_init(|| scanner.find_positions(line.text))
                    .binary_search(&offset)
                    .is_ok(),
            }
    }

    /// Returns the first match of `engine` whose context starts at or after the offset `from`.
    fn find_first_match(&self, line: &str, from: usize) -> Option<Match> {
        if !self.consumes_neighbor || from == 0 {
            return self.search(line, from);
        }
        match line.floor_char_boundary(from - 1) {
            // At offset 0 the start anchor could match instead of the neighbor, so prepend a space.
            0 => self.search(&format!(" {line}"), 1).map(|Match { body, with_context, with_neighbors }| {
                let [body, with_context, with_neighbors] =
                    [body, with_context, with_neighbors].map(|bytes| bytes.start - 1..bytes.end - 1);
                Match { body, with_context, with_neighbors }
            }),
            neighbor => self.search(line, neighbor),
        }
    }

    fn search(&self, line: &str, from: usize) -> Option<Match> {
        let input = Input::new(line).range(from..);
        let (body, full_match) = match self.extent {
            BodyExtent::WholeLine => self.engine.is_match(input).then_some((0..line.len(), 0..line.len()))?,
            BodyExtent::Trimmed(before, after) => self
                .engine
                .search(&input)
                .map(|full_match| (full_match.start() + before..full_match.end() - after, full_match.range()))?,
            BodyExtent::Groups => {
                let mut slots = [None; 6];
                self.engine.search_slots(&input, &mut slots)?;
                let group = |index: usize| Some(slots[2 * index]?.get()..slots[2 * index + 1]?.get());
                return Some(Match { body: group(2)?, with_context: group(1)?, with_neighbors: group(0)? });
            }
        };
        Some(Match { body, with_context: full_match.clone(), with_neighbors: full_match })
    }

    /// Whether `line` passes the literal prefilter.
    pub(crate) fn has_needle(&self, line: &str) -> bool {
        self.needle.as_ref().is_none_or(|needle| needle.find(line.as_bytes()).is_some())
    }
}

impl<'a> ScannedLine<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, rejected_starts: OnceCell::new(), allowed_starts: OnceCell::new() }
    }
}

/// Returns the number of bytes that `side` consumes in a match, or `None` if that varies.
fn get_fixed_width(side: &RegexSide) -> Option<usize> {
    match side.context.kind() {
        _ if hir::consumes_neighbor(&side.boundary) => None,
        ExprKind::Empty => Some(0),
        _ => as_literal(&side.context).map(str::len),
    }
}

fn as_literal(expr: &Expr) -> Option<&str> {
    match expr.kind() {
        ExprKind::Literal(text) => Some(text),
        _ => None,
    }
}
