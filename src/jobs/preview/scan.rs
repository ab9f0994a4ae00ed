//! Runs a regex over text that is streamed in blocks of whole lines.

use memchr::memchr;

use super::finder::Finder;
use super::line_searcher::LineSearcher;
use super::near_misses::{NearMiss, NearMissCollector, NearMissEffort};
use super::prefilter::Prefilter;
use crate::budget::{Budget, StopReason};
use crate::text::lines::{count_lines_with_hint, find_line_start, take_line};

/// A scan aborts once this many lines have exceeded a backtracking limit.
const MAX_UNDECIDED_LINES: usize = 100;

/// The result of a [`LineScan`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScanSummary {
    /// The number of lines scanned.
    pub lines: usize,
    /// The number of matching lines.
    pub matching_lines: usize,
    /// The number of lines on which matching exceeded a limit before it had a result.
    pub undecided_lines: usize,
    /// The near misses, closest first.
    pub misses: Vec<NearMiss>,
    /// The number of leading lines that were searched for near misses.
    pub lines_searched_for_misses: usize,
    /// [`StopReason::Finished`] if all text was scanned; [`StopReason::Steps`] if too many lines were undecided.
    pub stop: StopReason,
}

/// A single pass over a text, in memory independent of the text's size.
pub struct LineScan<'a> {
    finder: &'a Finder,
    budget: &'a Budget,
    misses: NearMissCollector,
    /// Built lazily, because choosing its strategy requires a sample of the text.
    prefilter: Option<Prefilter>,
    searcher: LineSearcher<'a>,
    summary: ScanSummary,
}

impl<'a> LineScan<'a> {
    /// Creates a scan that keeps at most `miss_limit` near misses.
    pub fn new(finder: &'a Finder, miss_limit: usize, effort: NearMissEffort, budget: &'a Budget) -> Self {
        let summary = ScanSummary {
            lines: 0,
            matching_lines: 0,
            undecided_lines: 0,
            misses: Vec::new(),
            lines_searched_for_misses: 0,
            stop: StopReason::Finished,
        };
        let misses =
            NearMissCollector::new(finder.approximation(), if finder.is_inverted() { 0 } else { miss_limit }, effort);
        let (searcher, prefilter) =
            (LineSearcher::new(finder, budget), finder.is_inverted().then_some(Prefilter::ACCEPT_ALL));
        Self { finder, budget, misses, prefilter, searcher, summary }
    }

    /// Decides each line by its first match, for a caller that reports lines rather than matches.
    pub(crate) fn use_first_match_only(&mut self) {
        self.searcher.requires_all_matches = false;
    }

    /// Scans `block`, and calls `on_match` with the zero-based index and the text of each matching line.
    ///
    /// `block` must consist of whole lines, terminated as in a [`Document`](crate::text::document::Document).
    pub fn scan_block<'t, E>(
        &mut self,
        block: &'t str,
        mut on_match: impl FnMut(usize, &'t str) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut rest = block;
        while self.misses.is_active() && !self.has_stopped() {
            let Some(line) = take_line(&mut rest) else { return Ok(()) };
            if self.check_line_and_near_miss(line) {
                on_match(self.summary.lines - 1, line)?;
            }
        }
        let has_deadline = self.budget.deadline().is_some();
        let mut prefilter =
            self.prefilter.take().unwrap_or_else(|| Prefilter::new(self.finder.approximation(), block, has_deadline));
        let result = self.scan_with_prefilter(&mut prefilter, rest, on_match);
        self.prefilter = Some(prefilter);
        result
    }

    /// Returns the number of lines scanned so far.
    pub fn line_count(&self) -> usize {
        self.summary.lines
    }

    /// Whether the scan has aborted, because its budget ran out or too many lines were undecided.
    pub fn has_stopped(&mut self) -> bool {
        if let Err(stop) = self.budget.check() {
            self.summary.stop = stop;
        }
        self.summary.stop != StopReason::Finished
    }

    /// Whether the remaining text can be split among other scans without changing the result.
    pub fn is_parallelizable(&self) -> bool {
        !self.misses.is_active() && self.finder.is_exact()
    }

    /// Adds the line counts of `other`, the summary of another part of the text.
    pub fn merge_counts(&mut self, other: &ScanSummary) {
        self.summary.lines += other.lines;
        self.summary.matching_lines += other.matching_lines;
    }

    /// Ends the scan and returns its summary.
    pub fn finish(self) -> ScanSummary {
        ScanSummary { misses: self.misses.into_sorted(), ..self.summary }
    }

    /// Matches only the lines of `rest` that `prefilter` accepts, and counts the others.
    fn scan_with_prefilter<'t, E>(
        &mut self,
        prefilter: &mut Prefilter,
        mut rest: &'t str,
        mut on_match: impl FnMut(usize, &'t str) -> Result<(), E>,
    ) -> Result<(), E> {
        let has_cr = memchr(b'\r', rest.as_bytes()).is_some();
        let is_exact = prefilter.is_exact && self.finder.is_exact();
        prefilter.load_block(rest);
        while !self.has_stopped() {
            let (skipped, remainder) = rest.split_at(
                prefilter.find_candidate_offset(rest).map_or(rest.len(), |offset| find_line_start(rest, offset)),
            );
            self.summary.lines += count_lines_with_hint(skipped.as_bytes(), has_cr);
            rest = remainder;
            let Some(line) = take_line(&mut rest) else { break };
            if self.record_line(if is_exact { Some(true) } else { self.searcher.selects_line(line) }) {
                on_match(self.summary.lines - 1, line)?;
            }
        }
        Ok(())
    }

    /// Returns whether `line` matches, and scores it as a near miss if it does not.
    fn check_line_and_near_miss(&mut self, line: &str) -> bool {
        let is_match = self.searcher.selects_line(line);
        self.summary.lines_searched_for_misses += 1;
        match is_match {
            Some(false) => self.misses.add_line(self.summary.lines, line),
            _ => self.misses.charge_line(line),
        }
        self.record_line(is_match)
    }

    /// Updates the counts for one line, and returns whether it matches. `is_match` is `None` for an undecided line.
    fn record_line(&mut self, is_match: Option<bool>) -> bool {
        let summary = &mut self.summary;
        summary.lines += 1;
        summary.matching_lines += usize::from(is_match == Some(true));
        summary.undecided_lines += usize::from(is_match.is_none());
        if summary.undecided_lines == MAX_UNDECIDED_LINES {
            summary.stop = StopReason::Steps;
        }
        is_match == Some(true)
    }
}
