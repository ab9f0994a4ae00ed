//! Splits a line into cells, as byte ranges. Splitting is lazy, linear in the line length, and does not allocate.

use std::ops::Range;

use memchr::{memchr, memchr2};

const ESCAPE: u8 = 0x1b;

/// The syntax that separates the cells of a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Each ASCII `delimiter` ends a cell, so cells may be empty. With `has_quoting`, a cell that starts with `"`
    /// follows RFC 4180, and its range includes the quotes. An unclosed quote extends to the end of the line.
    Delimited { delimiter: u8, has_quoting: bool },
    /// Runs of spaces and tabs separate cells.
    Whitespace,
    /// Like `Whitespace`, but whitespace inside balanced square brackets belongs to the cell.
    BracketedWhitespace,
    /// Runs of at least two spaces separate cells.
    MultipleSpaces,
}

impl Dialect {
    /// Returns the byte ranges of the cells of `line`.
    pub fn split_cells(self, line: &str) -> CellRanges<'_> {
        CellRanges { dialect: self, line: line.as_bytes(), offset: 0 }
    }

    /// Returns the text of each cell of `line`.
    pub fn split_cell_texts(self, line: &str) -> impl Iterator<Item = &str> {
        self.split_cells(line).map(|cell| &line[cell])
    }

    pub fn count_cells(self, line: &str) -> usize {
        self.split_cells(line).count()
    }
}

/// The iterator of [`Dialect::split_cells`].
pub(crate) struct CellRanges<'a> {
    dialect: Dialect,
    line: &'a [u8],
    /// The start of the unread text. It exceeds the length of `line` after the last cell.
    offset: usize,
}

impl Iterator for CellRanges<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let mut start = self.offset;
        if !matches!(self.dialect, Dialect::Delimited { .. }) {
            start += self.line.get(start..)?.iter().position(|byte| !is_blank(byte))?;
        }
        let rest = self.line.get(start..)?;
        let length = match self.dialect {
            Dialect::Delimited { delimiter, has_quoting: true } if rest.starts_with(b"\"") => {
                find_quoted_cell_end(rest, delimiter)
            }
            Dialect::Delimited { delimiter, .. } => memchr(delimiter, rest),
            Dialect::Whitespace => rest.iter().position(is_blank),
            Dialect::BracketedWhitespace => find_bracketed_cell_end(rest),
            Dialect::MultipleSpaces => rest.windows(2).position(|pair| pair == b"  "),
        };
        let end = start + length.unwrap_or(rest.len());
        self.offset = end + 1;
        Some(start..end)
    }
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Returns the offset of the first `delimiter` in `text` that follows the closing quote.
fn find_quoted_cell_end(text: &[u8], delimiter: u8) -> Option<usize> {
    let quote_end = find_undoubled_quote(text, 1)?;
    Some(quote_end + memchr(delimiter, &text[quote_end..])?)
}

/// Returns the offset of the first `"` from `offset` that is not one of a pair `""`.
pub(super) fn find_undoubled_quote(text: &[u8], mut offset: usize) -> Option<usize> {
    loop {
        offset += memchr(b'"', &text[offset..])?;
        if text.get(offset + 1) != Some(&b'"') {
            return Some(offset);
        }
        offset += 2;
    }
}

/// Returns the offset of the first `"` from `offset` that a backslash does not escape.
pub(super) fn find_unescaped_quote(line: &str, mut offset: usize) -> Option<usize> {
    loop {
        offset += memchr2(b'"', b'\\', line.as_bytes().get(offset..)?)?;
        if line.as_bytes()[offset] == b'"' {
            return Some(offset);
        }
        offset += 2;
    }
}

/// Returns the offset of the first whitespace in `text` outside square brackets. The `[` of an ANSI escape sequence is
/// not a bracket, nor is one that is not closed within `MAX_BRACKETED_BYTES`.
fn find_bracketed_cell_end(text: &[u8]) -> Option<usize> {
    /// Bounds the lookahead, which would be quadratic on a line of unclosed brackets.
    const MAX_BRACKETED_BYTES: usize = 4096;
    let mut depth = 0_u32;
    for (index, byte) in text.iter().enumerate().take(MAX_BRACKETED_BYTES) {
        match byte {
            b'[' if index == 0 || text[index - 1] != ESCAPE => depth += 1,
            b']' => depth = depth.saturating_sub(1),
            _ if depth == 0 && is_blank(byte) => return Some(index),
            _ => {}
        }
    }
    if depth == 0 && text.len() <= MAX_BRACKETED_BYTES { None } else { text.iter().position(is_blank) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CSV: Dialect = Dialect::Delimited { delimiter: b',', has_quoting: true };

    #[track_caller]
    fn assert_cells(dialect: Dialect, line: &str, expected: &[&str]) {
        assert_eq!(dialect.split_cell_texts(line).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn delimited_cells_may_be_empty() {
        assert_cells(CSV, "", &[""]);
        assert_cells(CSV, ",é,,b,", &["", "é", "", "b", ""]);
    }

    #[test]
    fn quoting_follows_rfc_4180() {
        assert_cells(CSV, r#""1,50","a "",b""","","#, &[r#""1,50""#, r#""a "",b""""#, r#""""#, ""]);
        assert_cells(CSV, r#"3" nail,"open,end"#, &[r#"3" nail"#, r#""open,end"#]);
        assert_cells(Dialect::Delimited { delimiter: b',', has_quoting: false }, r#""1,50""#, &["\"1", "50\""]);
    }

    #[test]
    fn whitespace_dialects_skip_padding() {
        assert_cells(Dialect::Whitespace, " a\t[b c]  ", &["a", "[b", "c]"]);
        assert_cells(Dialect::MultipleSpaces, "  Mounted on   Use%  ", &["Mounted on", "Use%"]);
        assert_cells(Dialect::Whitespace, " \t", &[]);
    }

    #[test]
    fn only_balanced_brackets_join_cells() {
        assert_cells(Dialect::BracketedWhitespace, "a [b [c] d] [e f]", &["a", "[b [c] d]", "[e f]"]);
        assert_cells(Dialect::BracketedWhitespace, "[a b", &["[a", "b"]);
        assert_cells(Dialect::BracketedWhitespace, "\x1b[1mA b]", &["\x1b[1mA", "b]"]);
    }
}
