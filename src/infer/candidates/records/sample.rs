//! The lines of the document on which record candidates are ranked.

use std::ops::Range;

use super::RecordLabels;
use crate::regex::expr::record::{Gap, RecordRegex};
use crate::regex::matcher::record::RecordMatcher;
use crate::text::document::Document;
use crate::text::indentation::is_blank;

/// The number of lines on each side of an example that are in the sample.
const CONTEXT_LINES: usize = 2500;

/// The examples and the lines around them.
pub(super) struct RecordSample<'a> {
    pub lines: Vec<&'a str>,
    /// The examples, as ranges of `lines`.
    pub examples: Vec<Range<usize>>,
    /// The indexes in `lines` that no record may contain.
    pub negative_lines: Vec<usize>,
    /// The gap that skips all blank lines of the document.
    pub gap: Gap,
}

impl<'a> RecordSample<'a> {
    /// Samples `document` around `labels`.
    pub fn new(document: &'a Document, labels: RecordLabels<'_>) -> Self {
        let has_whitespace_line = document.lines().any(|line| !line.is_empty() && is_blank(line));
        let gap = if has_whitespace_line { Gap::BlankLines } else { Gap::EmptyLines };
        let mut sample = Self { lines: Vec::new(), examples: Vec::new(), negative_lines: Vec::new(), gap };
        let negatives = labels.negative_lines.iter().map(|&line| (line..line + 1, false));
        let mut ranges: Vec<_> = labels.examples.iter().map(|lines| (lines.clone(), true)).chain(negatives).collect();
        ranges.sort_by_key(|(lines, _)| lines.start);
        let mut sampled_end = 0;
        for (lines, is_example) in ranges {
            let start = lines.start.saturating_sub(CONTEXT_LINES).max(sampled_end);
            sampled_end = document.line_count().min(lines.end + CONTEXT_LINES);
            sample.lines.extend((start..sampled_end).map(|index| document.line(index)));
            let skipped_count = sampled_end - sample.lines.len();
            match is_example {
                true => sample.examples.push(lines.start - skipped_count..lines.end - skipped_count),
                false => sample.negative_lines.push(lines.start - skipped_count),
            }
        }
        sample
    }

    /// Whether `record`, a range of `lines`, contains a negative line.
    pub fn is_rejected(&self, record: &Range<usize>) -> bool {
        self.negative_lines.iter().any(|line| record.contains(line))
    }

    /// Returns the indexes of the lines that match the start line of `regex`.
    pub fn find_start_lines(&self, regex: &RecordRegex) -> Vec<usize> {
        let matcher = RecordMatcher::new(regex);
        (0..self.lines.len()).filter(|&index| matcher.is_start_line(self.lines[index])).collect()
    }

    /// Iterates over the lines of each example.
    pub fn iter_examples(&self) -> impl Iterator<Item = &[&'a str]> {
        self.examples.iter().map(|example| &self.lines[example.clone()])
    }
}
