//! Indexes the matches of a regex in a document, to count them and to compare them with those of another regex.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHasher;

use crate::budget::Budget;
use crate::regex::matcher::Matcher;
use crate::text::document::{Document, Span};

/// The number of lines per parallel task. A document of one batch is scanned on the calling thread.
const BATCH_LINES: usize = 8192;
/// The scan of a document within both of these limits ignores cancellation.
const MAX_UNCANCELLABLE_BYTES: usize = 1 << 20;
const MAX_UNCANCELLABLE_LINE_BYTES: usize = 8192;

/// The matches of a regex in a document.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct MatchIndex {
    pub count: usize,
    /// One entry per line with a match, in ascending order.
    entries: Vec<LineEntry>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct LineEntry {
    line: u32,
    /// A hash of the match spans, so that memory is proportional to the line count, not the match count.
    span_hash: u32,
}

/// Runs matchers over one document. A scan fails once the budget is cancelled.
#[derive(Clone, Copy)]
pub struct DocumentScanner<'a> {
    document: &'a Document,
    /// `None` for a small document, so that a cancelled request still gets its match counts.
    budget: Option<&'a Budget>,
}

impl<'a> DocumentScanner<'a> {
    pub fn new(document: &'a Document, budget: &'a Budget) -> Self {
        let is_large =
            document.text().len() > MAX_UNCANCELLABLE_BYTES || document.max_line_len() > MAX_UNCANCELLABLE_LINE_BYTES;
        Self { document, budget: is_large.then_some(budget) }
    }

    pub fn is_cancelled(&self) -> bool {
        self.budget.is_some_and(Budget::is_cancelled)
    }

    /// Indexes the matches of `matcher`. Returns `None` on cancellation, or if `is_excluded` is true of a match.
    pub fn build_index(&self, matcher: &Matcher, is_excluded: impl Fn(&str) -> bool + Sync) -> Option<MatchIndex> {
        let batches = map_batches(self.document.line_count(), matcher, |matcher, lines| {
            (!self.is_cancelled()).then_some(())?;
            let mut match_index = MatchIndex::default();
            for line in self.document.find_lines_containing(matcher.needle(), lines) {
                let (count, span_hash) = self.hash_matches(matcher, self.document.line(line), &is_excluded)?;
                match_index.count += count;
                match_index.entries.extend(span_hash.map(|span_hash| LineEntry { line: line as u32, span_hash }));
            }
            Some(match_index)
        })?;
        let count = batches.iter().map(|batch| batch.count).sum();
        Some(MatchIndex { count, entries: batches.into_iter().flat_map(|batch| batch.entries).collect() })
    }

    /// Whether `matcher` has the same matches as `match_index` in each line that has an entry.
    pub fn agrees_on_matched_lines(&self, matcher: &Matcher, match_index: &MatchIndex) -> bool {
        let agrees = |matcher: &Matcher, entry: &LineEntry| {
            self.agrees_on_line(matcher, self.document.line(entry.line as usize), Some(entry))
        };
        let batch = |matcher: &Matcher, entries| {
            match_index.entries[entries as Range<usize>].iter().all(|entry| agrees(matcher, entry)).then_some(())
        };
        map_batches(match_index.entries.len(), matcher, batch).is_some()
    }

    /// Whether `matcher` has the same matches as `match_index` in each line for which `get_text` returns a text.
    pub fn agrees_on_lines<'t>(
        &self,
        matcher: &Matcher,
        match_index: &MatchIndex,
        get_text: impl Fn(usize) -> Option<&'t str> + Sync,
    ) -> bool {
        let batch = |matcher: &Matcher, lines: Range<usize>| {
            let mut entries = match_index.get_entries(&lines).iter().peekable();
            for line in self.document.find_lines_containing(matcher.needle(), lines) {
                let entry = entries.next_if(|entry| entry.line as usize == line);
                get_text(line).is_none_or(|text| self.agrees_on_line(matcher, text, entry)).then_some(())?;
            }
            entries.next().is_none().then_some(())
        };
        map_batches(self.document.line_count(), matcher, batch).is_some()
    }

    /// Returns the span nearest to `anchor_line` that only one of the two regexes matches.
    pub fn find_disagreement(&self, [a, b]: [(&Matcher, &MatchIndex); 2], anchor_line: usize) -> Option<Span> {
        let line = a.1.find_differing_lines(b.1).min_by_key(|&line| (line.abs_diff(anchor_line), line))?;
        let text = self.document.line(line);
        let (mut left, mut right) = (a.0.find_iter(text), b.0.find_iter(text));
        let pairs = std::iter::from_fn(|| Some([left.next(), right.next()]));
        let mut pairs = pairs.take_while(|pair| *pair != [None, None] && !self.is_cancelled());
        let bytes = pairs.find(|[a, b]| a != b)?.into_iter().flatten().min_by_key(|bytes| bytes.start)?;
        Some(Span { line, bytes })
    }

    fn agrees_on_line(&self, matcher: &Matcher, text: &str, entry: Option<&LineEntry>) -> bool {
        self.hash_matches(matcher, text, &|_| false)
            .is_some_and(|(_, span_hash)| span_hash == entry.map(|entry| entry.span_hash))
    }

    /// Returns the number of matches in `text`, and the hash of their spans if there are any.
    fn hash_matches(
        &self,
        matcher: &Matcher,
        text: &str,
        is_excluded: &impl Fn(&str) -> bool,
    ) -> Option<(usize, Option<u32>)> {
        let (mut count, mut hasher) = (0, FxHasher::default());
        let end = text.strip_suffix('\r').unwrap_or(text).len();
        for bytes in matcher.find_iter(text) {
            if self.is_cancelled() || is_excluded(&text[bytes.clone()]) {
                return None;
            }
            // A whole-line match has the same hash with and without its carriage return.
            (if matcher.matches_whole_lines() { 0..end } else { bytes }).hash(&mut hasher);
            count += 1;
        }
        (!self.is_cancelled()).then(|| (count, (count > 0).then(|| hasher.finish() as u32)))
    }
}

impl MatchIndex {
    /// Returns the indexes of the lines with a match, in ascending order.
    pub fn matched_lines(&self) -> impl Iterator<Item = usize> {
        self.entries.iter().map(|entry| entry.line as usize)
    }

    /// Whether every line has at most one match.
    pub fn has_one_match_per_line(&self) -> bool {
        self.count == self.entries.len()
    }

    fn get_entries(&self, lines: &Range<usize>) -> &[LineEntry] {
        let index = |line| self.entries.partition_point(|entry| (entry.line as usize) < line);
        &self.entries[index(lines.start)..index(lines.end)]
    }

    /// Returns the indexes of the lines whose matches differ in `other`, in ascending order.
    pub fn find_differing_lines<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let (mut left, mut right) = (self.entries.iter().peekable(), other.entries.iter().peekable());
        std::iter::from_fn(move || {
            loop {
                let line = left.peek().into_iter().chain(right.peek()).map(|entry| entry.line).min()?;
                if left.next_if(|entry| entry.line == line) != right.next_if(|entry| entry.line == line) {
                    return Some(line as usize);
                }
            }
        })
    }
}

/// Maps `process_batch` over the batches of `0..count`. Returns `None` if any call does.
fn map_batches<T: Send>(
    count: usize,
    matcher: &Matcher,
    process_batch: impl Fn(&Matcher, Range<usize>) -> Option<T> + Sync,
) -> Option<Vec<T>> {
    if count <= BATCH_LINES {
        return Some(vec![process_batch(matcher, 0..count)?]);
    }
    let batches = (0..count.div_ceil(BATCH_LINES))
        .into_par_iter()
        .map(|batch| batch * BATCH_LINES..count.min((batch + 1) * BATCH_LINES));
    batches.map_init(|| matcher.clone(), |matcher, batch| process_batch(matcher, batch)).collect()
}
