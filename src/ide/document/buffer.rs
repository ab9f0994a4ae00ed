//! The text of an open document as a rope, with cheap snapshots for worker threads.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use ropey::{Rope, RopeSlice};
use rustc_hash::FxBuildHasher;

use super::edit::{Edit, Extent, Point};
use crate::text::document::Span;

static NEXT_REVISION: AtomicU64 = AtomicU64::new(1);

/// A hash of the text of a line.
pub(crate) type LineHash = u64;

/// One version of a text. Cloning takes constant time, and later edits do not affect the clone.
#[derive(Debug, Clone)]
pub(crate) struct Buffer {
    /// The version number that the client assigned.
    pub version: i32,
    /// The server's version number. Every edit gets a unique one, whatever the client sends and in every clone.
    pub revision: u64,
    rope: Rope,
}

impl Buffer {
    pub fn new(text: &str, version: i32) -> Self {
        Self { version, revision: 0, rope: Rope::from_str(text) }
    }

    pub fn len_bytes(&self) -> usize {
        self.rope.len_bytes()
    }

    /// Whether the texts are equal except for whitespace, which an editor may change when it saves a file.
    pub fn has_same_words(&self, other: &Self) -> bool {
        let is_visible = |c: &char| !c.is_whitespace();
        self.rope.chars().filter(is_visible).eq(other.rope.chars().filter(is_visible))
    }

    pub fn to_text(&self) -> String {
        String::from(&self.rope)
    }

    /// Returns line `index` without its line break, or an empty slice if `index` is out of range.
    pub fn line(&self, index: usize) -> RopeSlice<'_> {
        let Some(line) = self.rope.get_line(index) else { return "".into() };
        let mut end = line.len_bytes();
        while end > 0 && matches!(line.byte(end - 1), b'\n' | b'\r') {
            end -= 1;
        }
        line.byte_slice(..end)
    }

    /// Returns `lines` with their line breaks, clamped to the end of the text.
    pub fn lines(&self, lines: Range<usize>) -> RopeSlice<'_> {
        let start_of = |line: usize| self.rope.line_to_byte(line.min(self.rope.len_lines()));
        self.rope.byte_slice(start_of(lines.start)..start_of(lines.end.max(lines.start)))
    }

    /// Returns the first line that starts more than `bytes` after the start of `line`, or one past the last line.
    pub fn find_line_after_bytes(&self, line: usize, bytes: usize) -> usize {
        let start = self.rope.line_to_byte(line.min(self.rope.len_lines()));
        self.rope.byte_to_line((start + bytes).min(self.len_bytes())) + 1
    }

    pub fn hash_line(&self, line: usize) -> LineHash {
        FxBuildHasher.hash_one(Cow::from(self.line(line)))
    }

    /// Returns the text of `span`, which must be up to date with every edit.
    pub fn get_span_text(&self, span: &Span) -> String {
        self.line(span.line).get_byte_slice(span.bytes.clone()).map(String::from).unwrap_or_default()
    }

    /// Whether `extent` is a single character or line break.
    pub fn is_one_character(&self, extent: &Extent) -> bool {
        let text = self.rope.byte_slice(self.point_to_offset(extent.start)..self.point_to_offset(extent.end));
        text.len_chars() == 1 || text == "\r\n"
    }

    /// The number of lines. As in a [`Document`](crate::text::document::Document), a final line break starts no line.
    pub fn line_count(&self) -> usize {
        self.end_point().line + usize::from(self.end_point().byte > 0)
    }

    /// Returns the line break of the first line, which new lines should use. Defaults to LF.
    pub fn detect_line_break(&self) -> &'static str {
        let first = self.rope.line(0);
        match (first.get_byte(self.line(0).len_bytes()), first.len_bytes() - self.line(0).len_bytes()) {
            (_, 2) => "\r\n",
            (Some(b'\r'), _) => "\r",
            _ => "\n",
        }
    }

    pub fn end_point(&self) -> Point {
        self.offset_to_point(self.rope.len_bytes())
    }

    /// Replaces `old` with `text`. Both ends of `old` must be character boundaries.
    pub fn replace(&mut self, old: Extent, text: &str) -> Edit {
        let (start, end) = (self.point_to_offset(old.start), self.point_to_offset(old.end));
        let chars = self.rope.byte_to_char(start)..self.rope.byte_to_char(end);
        self.rope.remove(chars.clone());
        self.rope.insert(chars.start, text);
        self.revision = NEXT_REVISION.fetch_add(1, Ordering::Relaxed);
        Edit { old, new_end: self.offset_to_point(start + text.len()) }
    }

    /// Returns the single replacement that turns this buffer into `text`, for clients that send the full text.
    pub fn compute_diff<'a>(&self, text: &'a str) -> (Extent, &'a str) {
        let is_equal = |(old, new): &(char, char)| old == new;
        let bytes = |(c, _): (char, char)| c.len_utf8();
        let prefix: usize = self.rope.chars().zip(text.chars()).take_while(is_equal).map(bytes).sum();
        let (old, new) = (self.rope.byte_slice(prefix..), &text[prefix..]);
        let reversed_pairs = old.chars_at(old.len_chars()).reversed().zip(new.chars().rev());
        let suffix: usize = reversed_pairs.take_while(is_equal).map(bytes).sum();
        (self.offset_to_point(prefix)..self.offset_to_point(self.rope.len_bytes() - suffix), &new[..new.len() - suffix])
    }

    fn point_to_offset(&self, point: Point) -> usize {
        self.rope.line_to_byte(point.line) + point.byte
    }

    fn offset_to_point(&self, offset: usize) -> Point {
        let line = self.rope.byte_to_line(offset);
        Point { line, byte: offset - self.rope.line_to_byte(line) }
    }
}
