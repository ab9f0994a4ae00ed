//! The dialect of a delimited table: splits a line into the contents of its cells, without allocating.

use std::ops::Range;

use memchr::memchr;

use super::cells::{find_undoubled_quote, find_unescaped_quote};
use super::fraction_where;
use super::margins::is_rule;

/// The candidate delimiters, with their names.
const NAMED_DELIMITERS: [(char, &str); 7] =
    [('\t', "tab"), ('|', "bar"), ('│', "bar"), ('║', "bar"), (';', "semicolon"), (',', "comma"), (':', "colon")];

/// How a cell can contain the delimiter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    /// In quotes, with `""` for a quote, as in RFC 4180.
    Doubled,
    /// In quotes, with `\"` for a quote.
    Backslash,
    /// After a backslash, as in Markdown. Quotes are ordinary text.
    EscapedDelimiter,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Separator {
    pub delimiter: char,
    pub quoting: Quoting,
    /// Whether a row starts with the delimiter, and may end with it.
    pub has_borders: bool,
    /// Whether a space follows the delimiter. Spaces around a cell are then not part of it.
    pub is_padded: bool,
}

impl Separator {
    /// Returns the dialects that may fit `lines`, in order of preference.
    pub fn list_candidates(lines: &[&str]) -> impl Iterator<Item = Self> {
        let has_escaped_quote = lines.iter().any(|line| line.contains("\\\""));
        NAMED_DELIMITERS.into_iter().flat_map(move |(delimiter, name)| {
            let rows: Vec<&str> =
                lines.iter().copied().filter(|line| line.contains(delimiter) && !is_rule(line)).collect();
            let is_bar = name == "bar";
            let has_borders = is_bar && fraction_where(&rows, |row| row.trim_start().starts_with(delimiter)) > 0.8;
            let starts_with_space = |row: &&str| row.split(delimiter).nth(1).is_some_and(|cell| cell.starts_with(' '));
            let is_padded = has_borders || fraction_where(&rows, starts_with_space) > 0.5;
            let quotings: &[Quoting] = match () {
                () if rows.len() < lines.len().clamp(1, 2) => &[],
                () if is_bar && is_padded => &[Quoting::EscapedDelimiter],
                () if has_escaped_quote => &[Quoting::Doubled, Quoting::Backslash],
                () => &[Quoting::Doubled],
            };
            quotings.iter().map(move |&quoting| Self { delimiter, quoting, has_borders, is_padded })
        })
    }

    pub fn describe(self) -> String {
        let name =
            NAMED_DELIMITERS.iter().find(|(delimiter, _)| *delimiter == self.delimiter).map_or("", |pair| pair.1);
        format!("{name}-separated values")
    }

    /// Returns the trimmed cells of `line`, or `None` if it is malformed.
    pub fn split_texts(self, line: &str) -> Option<Vec<&str>> {
        let mut texts = Vec::new();
        self.for_each_cell(line, |cell| texts.push(line[cell].trim())).then_some(texts)
    }

    /// Passes the range of each cell's content to `on_cell`. Returns `false` if `line` lacks its left border or a
    /// closing quote.
    pub fn for_each_cell(self, line: &str, mut on_cell: impl FnMut(Range<usize>)) -> bool {
        let Some(Range { mut start, end }) = self.strip_borders(line) else { return false };
        let line = &line[..end];
        loop {
            if self.is_padded {
                start = end - line[start..].trim_start_matches([' ', '\u{a0}']).len();
            }
            let is_quoted = self.quoting != Quoting::EscapedDelimiter && line.as_bytes().get(start) == Some(&b'"');
            let quote_end = if is_quoted { self.find_closing_quote(line, start + 1) } else { None };
            // Tab-separated files rarely use quoting, so a cell may start with an unpaired quote.
            if is_quoted && quote_end.is_none() && self.delimiter != '\t' {
                return false;
            }
            let cell_end = self.find_delimiter(line, quote_end.unwrap_or(start));
            on_cell(match quote_end {
                Some(quote_end) if line[quote_end + 1..cell_end].trim_ascii().is_empty() => start + 1..quote_end,
                _ if self.is_padded => start..start + line[start..cell_end].trim_end().len(),
                _ => start..cell_end,
            });
            if cell_end == end {
                return true;
            }
            start = cell_end + self.delimiter.len_utf8();
        }
    }

    fn strip_borders(self, line: &str) -> Option<Range<usize>> {
        if !self.has_borders {
            return Some(0..line.len());
        }
        let inner = line.trim_start().strip_prefix(self.delimiter)?;
        let (start, inner) = (line.len() - inner.len(), inner.trim_end());
        Some(start..start + inner.strip_suffix(self.delimiter).unwrap_or(inner).len())
    }

    /// Returns the offset of the first delimiter from `start`, or the length of `line`.
    fn find_delimiter(self, line: &str, start: usize) -> usize {
        let offset = if self.quoting == Quoting::EscapedDelimiter || !self.delimiter.is_ascii() {
            let mut offsets = line[start..].match_indices(self.delimiter).map(|(offset, _)| offset);
            offsets.find(|offset| !line[..start + offset].ends_with('\\'))
        } else {
            memchr(self.delimiter as u8, &line.as_bytes()[start..])
        };
        offset.map_or(line.len(), |offset| start + offset)
    }

    fn find_closing_quote(self, line: &str, offset: usize) -> Option<usize> {
        match self.quoting {
            Quoting::Backslash => find_unescaped_quote(line, offset),
            _ => find_undoubled_quote(line.as_bytes(), offset),
        }
    }
}
