//! Parses `--line` arguments and resolves them to examples.

use std::ops::Range;
use std::str::FromStr;

use super::error::CliError;
use crate::infer::Example;
use crate::text::document::{Document, Span};

/// `N` or `N-M`: an inclusive range of 1-based line numbers.
#[derive(Debug, Clone, Copy)]
pub(super) struct LineRange {
    first: usize,
    last: usize,
}

impl FromStr for LineRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.parse(), last.parse()) {
            (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Self { first, last }),
            _ => Err("expected a 1-based line number, or a range such as 40-42"),
        }
    }
}

impl LineRange {
    /// Returns the range as 0-based line indexes.
    pub(super) fn to_indexes(self) -> Range<usize> {
        self.first - 1..self.last
    }

    /// Returns the non-blank lines of the range. They are consecutive from index `start` in `document`, which is a
    /// sample of an input of `total_line_count` lines.
    pub(super) fn collect_examples(
        self,
        document: &Document,
        start: usize,
        total_line_count: usize,
    ) -> Result<Vec<Example<'_>>, CliError> {
        if self.last > total_line_count {
            return Err(CliError::bad_input(format_args!(
                "--line {}: the document has only {total_line_count} lines",
                self.last
            )));
        }
        let lines = (start..start + self.to_indexes().len()).filter(|&line| !document.line(line).trim().is_empty());
        Ok(lines
            .filter_map(|line| Example::from_span(document, Span { line, bytes: 0..document.line(line).len() }))
            .collect())
    }
}
