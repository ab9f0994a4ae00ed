//! A text with an index of its lines.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use memchr::memmem::Finder;

use super::charset::CharSet;
use super::indentation::is_blank;
use crate::error::Error;
use crate::limits;

/// An immutable text. As in editors, the line terminators are `\n`, `\r\n` and a lone `\r`.
///
/// Clones share the text and its index.
#[derive(Debug, Clone)]
pub struct Document {
    text: Arc<String>,
    /// The byte offset of each line, followed by the length of `text`.
    line_starts: Arc<Vec<u32>>,
    has_crlf: bool,
    alphabet: Arc<OnceLock<CharSet>>,
}

/// A byte range within one line of a document.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Span {
    /// The zero-based line index.
    pub line: usize,
    /// Byte offsets relative to the start of the line.
    pub bytes: Range<usize>,
}

impl Document {
    /// Indexes `text`. Fails if it exceeds [`limits::MAX_DOCUMENT_BYTES`] or [`limits::MAX_DOCUMENT_LINES`].
    pub fn new(text: String) -> Result<Self, Error> {
        if text.len() > limits::MAX_DOCUMENT_BYTES {
            return Err(Error::DocumentTooLarge);
        }
        let bytes = text.as_bytes();
        let mut has_crlf = false;
        let ends_line = |&offset: &usize| {
            let is_crlf_start = bytes[offset] == b'\r' && bytes.get(offset + 1) == Some(&b'\n');
            has_crlf |= is_crlf_start;
            !is_crlf_start
        };
        let line_breaks =
            memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line).take(limits::MAX_DOCUMENT_LINES + 1);
        let mut line_starts: Vec<u32> = [0].into_iter().chain(line_breaks.map(|offset| offset as u32 + 1)).collect();
        if line_starts.last() != Some(&(text.len() as u32)) {
            line_starts.push(text.len() as u32);
        }
        if line_starts.len() - 1 > limits::MAX_DOCUMENT_LINES {
            return Err(Error::TooManyLines);
        }
        Ok(Self { text: Arc::new(text), line_starts: Arc::new(line_starts), has_crlf, alphabet: Arc::default() })
    }

    /// Returns the whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the number of lines. A trailing line terminator does not start another line.
    pub fn line_count(&self) -> usize {
        self.line_starts.len() - 1
    }

    /// Returns the line at `index` without its terminator, or `""` if `index` is out of range.
    pub fn line(&self, index: usize) -> &str {
        match self.line_starts.get(index..index.saturating_add(2)) {
            Some(&[start, end]) => self.text[start as usize..end as usize].trim_end_matches(['\n', '\r']),
            _ => "",
        }
    }

    /// Returns the line indexes `lines` without the blank lines at their ends, or `None` if all are blank.
    pub(crate) fn trim_blank_lines(&self, lines: Range<usize>) -> Option<Range<usize>> {
        let mut text_lines = lines.filter(|&index| !is_blank(self.line(index)));
        let first = text_lines.next()?;
        Some(first..text_lines.next_back().unwrap_or(first) + 1)
    }

    /// Returns the length in bytes of the longest line, including its terminator.
    pub(crate) fn max_line_len(&self) -> usize {
        self.line_starts.windows(2).map(|line| line[1] - line[0]).max().unwrap_or(0) as usize
    }

    /// Whether any line ends in `\r\n`. Tools such as `grep` treat the carriage return as part of the line.
    pub fn has_crlf(&self) -> bool {
        self.has_crlf
    }

    /// Returns the line at `index` with its trailing `\r`, as `grep` reads it, or `None` unless it ends in `\r\n`.
    pub(crate) fn get_line_with_cr(&self, index: usize) -> Option<&str> {
        let line = &self.text[*self.line_starts.get(index)? as usize..*self.line_starts.get(index + 1)? as usize];
        line.strip_suffix('\n').filter(|line| line.ends_with('\r'))
    }

    /// Returns the index of the line that contains the byte at `offset`.
    pub fn find_line_index(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start as usize <= offset) - 1
    }

    /// Returns the span of each non-overlapping occurrence of `text`, which must not contain a line break.
    pub fn find_occurrences<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Span> + 'a {
        memchr::memmem::find_iter(self.text.as_bytes(), text)
            .map(move |offset| self.resolve_span(offset..offset + text.len()))
    }

    /// Converts the document offsets `bytes`, which must lie within one line, to a line-relative span.
    pub(crate) fn resolve_span(&self, bytes: Range<usize>) -> Span {
        let line = self.find_line_index(bytes.start);
        let start = self.line_starts[line] as usize;
        Span { line, bytes: bytes.start - start..bytes.end - start }
    }

    /// Iterates over the lines, without their terminators.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.line_count()).map(|index| self.line(index))
    }

    /// Returns the indexes in `lines` of the lines that contain `needle`, or all indexes if `needle` is `None`.
    pub(crate) fn find_lines_containing(
        &self,
        needle: Option<&Finder<'_>>,
        mut lines: Range<usize>,
    ) -> impl Iterator<Item = usize> {
        let end = self.line_starts[lines.end] as usize;
        std::iter::from_fn(move || {
            let Some(needle) = needle else { return lines.next() };
            let start = self.line_starts[lines.start] as usize;
            let offset = start + needle.find(&self.text.as_bytes()[start..end])?;
            lines.find(|&line| offset < self.line_starts[line + 1] as usize)
        })
    }

    /// Returns the characters on which a regex for this document must be correct: see [`CharSet::at_hand`].
    pub fn alphabet(&self) -> &CharSet {
        self.alphabet.get_or_init(|| CharSet::at_hand(self.lines()))
    }
}
