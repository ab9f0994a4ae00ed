//! Detects when the client inserts an offered regex into a document, and tracks its position.

use std::sync::Arc;

use super::change::BufferChange;
use super::edit::to_extent;
use super::tracked_spans::TrackedSpans;
use crate::ide::inference::candidate::CandidateHandle;
use crate::text::document::Span;

/// The capacity of each of the lists `offered` and `accepted`.
const MAX_REMEMBERED_REGEXES: usize = 32;
/// An insertion affects its line and at most both adjacent lines.
const MAX_INSERTION_LINES: usize = 3;

/// A candidate as it is written in a document.
#[derive(Debug)]
pub(crate) struct InsertedRegex {
    /// The text in the document, including quotes and escapes.
    pub source_text: String,
    /// The regex without quotes or string escapes.
    pub regex: String,
    pub choice: CandidateHandle,
    /// Whether its examples are in the same document.
    pub is_local: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct InsertedRegexes {
    pub spans: TrackedSpans,
    offered: Vec<Arc<InsertedRegex>>,
    accepted: Vec<Arc<InsertedRegex>>,
}

impl InsertedRegexes {
    /// Records that the client may insert this regex.
    pub fn expect_insertion(&mut self, inserted: InsertedRegex) {
        push_recent(&mut self.offered, Arc::new(inserted));
    }

    /// Iterates over the offered regexes, then the accepted ones, each latest first.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<InsertedRegex>> {
        self.offered.iter().rev().chain(self.accepted.iter().rev())
    }

    /// Updates the spans for `change`, whose new text is `text`. Returns the candidate that it inserted, if any.
    pub fn apply_change(&mut self, change: &BufferChange, text: &str) -> Option<CandidateHandle> {
        self.spans.apply_change(change);
        let (inserted, regex_span) = self.find_inserted_regex(change, text)?;
        self.spans = self.spans.with_spans([&self.spans[..], &[regex_span]].concat());
        push_recent(&mut self.accepted, inserted.clone());
        Some(inserted.choice.clone())
    }

    /// Searches the changed lines and not only `text`, because editors trim an edit to the part that differs.
    fn find_inserted_regex(&self, change: &BufferChange, text: &str) -> Option<(Arc<InsertedRegex>, Span)> {
        let lines = change.new_lines();
        if self.offered.is_empty() || text.is_empty() || lines.len() > MAX_INSERTION_LINES {
            return None;
        }
        let new = change.edit.old.start..change.edit.new_end;
        // A regex without metacharacters could also be ordinary text of the document.
        let is_distinctive = |inserted: &&Arc<InsertedRegex>| {
            inserted.source_text.contains(['\\', '^', '$', '[', '*', '+', '|']) || inserted.source_text == text.trim()
        };
        let found = lines.flat_map(|line| {
            let text = String::from(change.after.line(line));
            self.iter().filter(is_distinctive).filter_map(move |inserted| {
                let spans = text
                    .match_indices(&inserted.source_text)
                    .map(|(offset, matched)| Span { line, bytes: offset..offset + matched.len() });
                let regex_span =
                    { spans }.find(|span| to_extent(span).start < new.end && new.start < to_extent(span).end)?;
                Some((inserted.clone(), regex_span))
            })
        });
        found.min_by_key(|(_, regex_span)| std::cmp::Reverse(regex_span.bytes.len()))
    }
}

fn push_recent(list: &mut Vec<Arc<InsertedRegex>>, inserted: Arc<InsertedRegex>) {
    list.retain(|entry| entry.source_text != inserted.source_text);
    list.drain(..list.len().saturating_sub(MAX_REMEMBERED_REGEXES - 1));
    list.push(inserted);
}
