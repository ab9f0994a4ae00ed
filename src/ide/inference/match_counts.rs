//! Counts the matches of each candidate. After an edit, a regex for single lines runs only on the changed ones.

use std::ops::Range;

use super::candidate::CandidateHandle;
use crate::budget::Budget;
use crate::ide::document::change::BufferChange;
use crate::ide::document::masked_text::MaskedText;
use crate::ide::document::state::DocumentState;
use crate::ide::document::text_matcher::TextMatcher;
use crate::ide::error::RequestError;
use crate::jobs::preview::Finder;

#[derive(Debug, Clone)]
pub(crate) struct CandidateMatchCounts {
    /// The match count of each candidate.
    pub counts: Vec<usize>,
    /// The text that was counted.
    masked_text: MaskedText,
    /// The numbers of leading and trailing lines that are unchanged since the count. `None` if there was no edit.
    unchanged_line_counts: Option<(usize, usize)>,
}

impl CandidateMatchCounts {
    /// Reuses the counts from a search of `masked_text`. Returns `None` if it was stopped before counting.
    pub fn from_search(chosen: &CandidateHandle, masked_text: &MaskedText) -> Option<Self> {
        // The search treats the line of an inserted regex as empty, so it would count a false match there.
        let matches_empty_line = |candidate: CandidateHandle| {
            candidate.get_line_regex().and_then(Finder::new).and_then(|finder| finder.is_match("")) == Some(true)
        };
        if !masked_text.masked_spans.is_empty() && chosen.iter_all().any(matches_empty_line) {
            return None;
        }
        let counts = chosen.iter_all().map(|candidate| candidate.get_search_count()).collect::<Option<_>>()?;
        Some(Self { counts, masked_text: masked_text.clone(), unchanged_line_counts: None })
    }

    /// Counts the matches in `file`, incrementally from `previous` if that scans fewer lines.
    pub fn compute(
        chosen: &CandidateHandle,
        file: &DocumentState,
        previous: Option<&Self>,
        budget: &Budget,
    ) -> Result<Self, RequestError> {
        let masked_text = file.to_masked_text();
        let previous = previous.filter(|counts| {
            counts.get_changed_lines(&counts.masked_text).len() + counts.get_changed_lines(&masked_text).len()
                < masked_text.line_range().end
        });
        let count_matches = |candidate: CandidateHandle| match (candidate.build_matcher()?, previous) {
            (TextMatcher::Lines(finder), Some(previous)) => {
                let count_changed =
                    |text: &MaskedText| text.count_matches(&finder, previous.get_changed_lines(text), budget).matches;
                let count = previous.counts[candidate.index()] + count_changed(&masked_text);
                Ok(count.saturating_sub(count_changed(&previous.masked_text)))
            }
            (matcher, _) => Ok(matcher.count_matches(file, budget)?.matches),
        };
        let counts = chosen.iter_all().map(count_matches).collect::<Result<_, RequestError>>()?;
        Ok(Self { counts, masked_text, unchanged_line_counts: None })
    }

    pub fn line_count(&self) -> usize {
        self.masked_text.line_range().end
    }

    pub fn is_current(&self) -> bool {
        self.unchanged_line_counts.is_none()
    }

    pub fn apply_change(&mut self, change: &BufferChange) {
        // One extra line on each side, because an edit can join a carriage return and a line feed.
        let first = change.edit.old.start.line.saturating_sub(1);
        let last = change.after.line_count().saturating_sub(change.edit.new_end.line + 2);
        self.unchanged_line_counts =
            Some(self.unchanged_line_counts.map_or((first, last), |old| (old.0.min(first), old.1.min(last))));
    }

    /// Returns the lines of `masked_text`, either the counted or the current text, that may differ from the other.
    fn get_changed_lines(&self, masked_text: &MaskedText) -> Range<usize> {
        self.unchanged_line_counts
            .map_or(0..0, |(first, last)| first..masked_text.line_range().end.saturating_sub(last))
    }
}
