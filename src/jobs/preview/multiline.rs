//! Runs a multi-line regex over a stream, in overlapping windows of whole lines.

use std::ops::Range;

use super::open_match::OpenMatchDetector;
use crate::limits::MAX_MULTILINE_MATCH_BYTES;
use crate::regex::matcher::multiline::MultilineMatcher;
use crate::text::lines::find_line_start;

/// The size from which a window is scanned before the end of the input.
pub(crate) const WINDOW_BYTES: usize = 3 * MAX_MULTILINE_MATCH_BYTES;

/// Why a [`MultilineScan`] stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum MultilineScanError {
    #[error("a match exceeds the limit of {} MB", MAX_MULTILINE_MATCH_BYTES >> 20)]
    MatchTooLong,
    #[error("a possible match does not end within the limit of {} MB", MAX_MULTILINE_MATCH_BYTES >> 20)]
    OpenMatch,
    #[error("the regex is too complex to run on more than {} MB", WINDOW_BYTES >> 20)]
    TooComplex,
    #[error("the regex exceeds the limit of backtracking")]
    Backtracking,
}

/// The state between the windows of one input. Its offsets are relative to the next window.
pub(crate) struct MultilineScan<'a> {
    matcher: &'a MultilineMatcher,
    /// Built for the first window that is not the last.
    detector: Option<OpenMatchDetector>,
    /// The start of the first line that was not reported.
    line_start: usize,
    search_start: usize,
    /// The part of an earlier match that extends into the next window.
    carried_span: Option<Range<usize>>,
}

/// The result for one window, as byte ranges of it.
pub(crate) struct ScannedWindow {
    /// The whole lines for which the result is final.
    pub lines: Range<usize>,
    pub carried_span: Option<Range<usize>>,
    /// The matches that start in `lines`.
    pub matches: Vec<Range<usize>>,
    /// The offset of the text with which the next window must start.
    pub retained_start: usize,
}

impl<'a> MultilineScan<'a> {
    pub fn new(matcher: &'a MultilineMatcher) -> Self {
        Self { matcher, detector: None, line_start: 0, search_start: 0, carried_span: None }
    }

    /// Scans `window`: the text retained from the previous one, and further whole lines.
    pub fn scan_window(&mut self, window: &str, is_last: bool) -> Result<ScannedWindow, MultilineScanError> {
        let overlap_start = window.floor_char_boundary(window.len().saturating_sub(MAX_MULTILINE_MATCH_BYTES));
        let end = if is_last { window.len() } else { find_line_start(window, overlap_start).max(self.line_start) };
        let mut matches = Vec::new();
        for span in self.matcher.find_iter(window, self.search_start) {
            let span = span.ok_or(MultilineScanError::Backtracking)?;
            if span.start >= end {
                break;
            }
            if span.len() >= MAX_MULTILINE_MATCH_BYTES {
                return Err(MultilineScanError::MatchTooLong);
            }
            matches.push(span);
        }
        if !is_last {
            self.check_open_attempts(window, end, &matches)?;
        }
        // The preceding line terminator is retained, so that `\A` cannot match at the start of a later window.
        let retained_start = end.saturating_sub(1);
        let (lines, carried_span) = (self.line_start..end, self.carried_span.take());
        let match_end = matches.last().or(carried_span.as_ref()).map_or(end, |span| span.end.max(end));
        (self.line_start, self.search_start) = (end - retained_start, match_end - retained_start);
        self.carried_span = (match_end > end).then_some(self.line_start..self.search_start);
        Ok(ScannedWindow { lines, carried_span, matches, retained_start })
    }

    /// Fails if text after `window` could add or extend a match that starts before `end`.
    fn check_open_attempts(
        &mut self,
        window: &str,
        end: usize,
        matches: &[Range<usize>],
    ) -> Result<(), MultilineScanError> {
        self.detector = self.detector.take().or_else(|| OpenMatchDetector::new(self.matcher.as_str()));
        let detector = self.detector.as_mut().ok_or(MultilineScanError::TooComplex)?;
        match detector.has_open_attempt(window.as_bytes(), self.search_start..end, matches) {
            Some(false) => Ok(()),
            Some(true) => Err(MultilineScanError::OpenMatch),
            None => Err(MultilineScanError::TooComplex),
        }
    }
}
