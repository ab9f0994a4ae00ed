//! Splits the start of a log line into typed cells. A timestamp, or text in brackets or quotes, is one cell.

use std::ops::Range;

use super::LogLevel;
use super::cells::find_unescaped_quote;
use super::event_id::is_message_code;
use crate::text::ansi::measure_escape_sequence;
use crate::text::timestamp::{may_contain_timestamp, measure_timestamp};

/// The maximum length of a cell in brackets. It bounds the search for the closing bracket.
const MAX_BRACKETED_BYTES: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CellType {
    Time,
    Level,
    /// A source file and a line number: `pool.go:41`.
    CallSite,
    /// A message code before a colon: `DB-1042:`.
    Code,
    /// Punctuation only: `-`, `::`.
    Separator,
    /// Text before a colon: `sshd[7]:`.
    Tag,
    Quoted,
    Bracketed,
    Number,
    /// A qualified name: `app.db.Pool`.
    Name,
    /// Any other text with a digit.
    Data,
    Word,
}

#[derive(Debug, Clone)]
pub(super) struct LogCell {
    pub cell_type: CellType,
    /// The value, without brackets, quotes or a trailing colon.
    pub value: Range<usize>,
    /// The offset at which the next cell is searched.
    pub end: usize,
}

/// Returns the offset of the first character at or after `offset` that is neither blank nor in an ANSI escape sequence.
pub(super) fn skip_padding(line: &str, mut offset: usize) -> usize {
    loop {
        offset += match &line.as_bytes()[offset..] {
            [b' ' | b'\t', ..] => 1,
            [0xc2, 0xa0, ..] => 2,
            text @ [0x1b, ..] if let Some(length) = measure_escape_sequence(text) => length,
            _ => return offset,
        };
    }
}

/// Returns the offset of the first blank or ANSI escape sequence at or after `offset`.
fn find_padding(line: &str, mut offset: usize) -> usize {
    // 0xc2 is the first byte of a no-break space.
    while let Some(length) = line.as_bytes()[offset..].iter().position(|&byte| byte <= b' ' || byte == 0xc2) {
        offset += length;
        if line.as_bytes()[offset] == b' ' || skip_padding(line, offset) > offset {
            return offset;
        }
        offset += 1;
    }
    line.len()
}

/// Returns `range` without the blanks and ANSI escape sequences at its ends.
pub(super) fn trim_padding(line: &str, range: Range<usize>) -> Range<usize> {
    let line = &line[..range.end];
    let start = skip_padding(line, range.start);
    if !line.as_bytes()[start..].iter().any(|byte| matches!(byte, 0x1b | 0xc2)) {
        return start..start + line[start..].trim_ascii_end().len();
    }
    let (mut end, mut offset) = (start, start);
    while offset < line.len() {
        end = find_padding(line, offset);
        offset = skip_padding(line, end);
    }
    start..end
}

/// Returns the cell at `offset` that ends with `delimiter`, or without one the next cell between blanks.
pub(super) fn scan_cell(line: &str, offset: usize, delimiter: Option<u8>) -> Option<LogCell> {
    let Some(delimiter) = delimiter else { return scan_blank_separated(line, skip_padding(line, offset)) };
    let end = offset + memchr::memchr(delimiter, &line.as_bytes()[offset..])?;
    let value = trim_padding(line, offset..end);
    Some(LogCell { cell_type: classify_value(&line[value.clone()]), value, end: end + 1 })
}

/// Returns the cells of `line`, in order.
pub(super) fn scan_cells(line: &str, delimiter: Option<u8>) -> impl Iterator<Item = LogCell> {
    std::iter::successors(scan_cell(line, 0, delimiter), move |cell| scan_cell(line, cell.end, delimiter))
}

fn scan_blank_separated(line: &str, start: usize) -> Option<LogCell> {
    let text = line.get(start..).filter(|text| !text.is_empty())?;
    if let Some(cell) = scan_enclosed(line, start) {
        return Some(cell);
    }
    if let Some(length) = measure_timestamp(text) {
        let value = start..start + length;
        let end = find_padding(line, value.end);
        if line[value.end..end].chars().all(|c| ":,".contains(c)) {
            return Some(LogCell { cell_type: CellType::Time, value, end });
        }
    }
    // In `W0309 10:00:01`, the level's initial touches the date.
    if matches!(text.as_bytes(), [b'I' | b'W' | b'E' | b'F', b'0'..=b'9', ..])
        && measure_timestamp(&text[1..]).is_some()
    {
        return Some(LogCell { cell_type: CellType::Level, value: start..start + 1, end: start + 1 });
    }
    let end = find_padding(line, start);
    let word = &line[start..end];
    let strip_last = |last: u8| (word.as_bytes().last() == Some(&last)).then(|| &word[..word.len() - 1]);
    let name = strip_last(b':').filter(|name| name.contains(char::is_alphanumeric));
    let call_site = strip_last(b']').filter(|call_site| is_call_site(call_site));
    let value = name.or(call_site).unwrap_or(word);
    let cell_type = match classify_word(value) {
        cell_type @ (CellType::Level | CellType::CallSite) => cell_type,
        _ if name.is_some_and(is_message_code) => CellType::Code,
        _ if name.is_some() => CellType::Tag,
        cell_type => cell_type,
    };
    Some(LogCell { cell_type, value: start..start + value.len(), end })
}

/// Returns the cell at `start`, if it is in brackets or double quotes.
fn scan_enclosed(line: &str, start: usize) -> Option<LogCell> {
    let bytes = line.as_bytes();
    let index = match bytes[start] {
        b'"' => find_unescaped_quote(line, start + 1)?,
        b'(' => start + find_closing_bracket(&bytes[start..], b')')?,
        open @ (b'[' | b'{' | b'<') => start + find_closing_bracket(&bytes[start..], open + 2)?,
        _ => return None,
    };
    let end = index + 1 + usize::from(bytes.get(index + 1) == Some(&b':'));
    if bytes[start] == b'"' {
        return Some(LogCell { cell_type: CellType::Quoted, value: start + 1..index, end });
    }
    let value = trim_padding(line, start + 1..index);
    let cell_type = match classify_value(&line[value.clone()]) {
        cell_type @ (CellType::Time | CellType::Level | CellType::CallSite) => cell_type,
        _ if end > index + 1 => CellType::Tag,
        _ => CellType::Bracketed,
    };
    Some(LogCell { cell_type, value, end })
}

/// Returns the offset of the bracket `close` that closes the first byte of `text`. One in an escape sequence opens nothing.
fn find_closing_bracket(text: &[u8], close: u8) -> Option<usize> {
    let mut depth = 0;
    memchr::memchr2_iter(text[0], close, &text[..text.len().min(MAX_BRACKETED_BYTES + 1)]).find(|&offset| {
        depth += if text[offset] == close { -1 } else { i32::from(offset == 0 || text[offset - 1] != 0x1b) };
        depth == 0
    })
}

pub(super) fn classify_value(value: &str) -> CellType {
    if measure_timestamp(value) == Some(value.len()) { CellType::Time } else { classify_word(value) }
}

fn classify_word(word: &str) -> CellType {
    let flags = word.bytes().fold(0, |flags, byte| flags | BYTE_FLAGS[usize::from(byte)]);
    let has_any = |expected: u8| flags & expected != 0;
    match () {
        () if flags == DIGIT => CellType::Number,
        () if !has_any(DIGIT | LETTER) && !word.contains(char::is_alphanumeric) => CellType::Separator,
        () if !has_any(DIGIT | DOT | COLON) && LogLevel::parse(word).is_some() => CellType::Level,
        () if has_any(DOT) && has_any(COLON) && has_any(LETTER) && is_call_site(word) => CellType::CallSite,
        () if has_any(DOT | COLON) && !has_any(NON_NAME) && is_qualified_name(word) => CellType::Name,
        () if has_any(DIGIT) || is_label(word) => CellType::Data,
        () => CellType::Word,
    }
}

const DIGIT: u8 = 1;
const LETTER: u8 = 2;
const DOT: u8 = 4;
const COLON: u8 = 8;
/// Punctuation that no qualified name contains.
const NON_NAME: u8 = 16;
const OTHER: u8 = 32;

/// The flag of each byte. One pass over a word with it rules out most cell types.
static BYTE_FLAGS: [u8; 256] = {
    let (mut flags, mut byte) = ([OTHER; 256], 0_u8);
    while byte < 128 {
        flags[byte as usize] = match byte {
            b'0'..=b'9' => DIGIT,
            b'a'..=b'z' | b'A'..=b'Z' => LETTER,
            b'.' => DOT,
            b':' => COLON,
            b'/' | b'=' | b'(' | b',' => NON_NAME,
            _ => OTHER,
        };
        byte += 1;
    }
    flags
};

/// Whether `word` is a source file and a line number. A compiled file such as `a.pyc` counts as its source.
pub(super) fn is_call_site(word: &str) -> bool {
    let Some((file, line_number)) = word.rsplit_once(':') else { return false };
    let Some((_, extension)) = file.rsplit_once('.') else { return false };
    let is_source = crate::text::lexicon::is_source_extension(extension) || matches!(extension, "pyc" | "pyo");
    is_source && line_number.parse::<u32>().is_ok() && !file.contains(' ')
}

/// Whether `word` is in capitals and starts with punctuation, as `%DB%` does.
fn is_label(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_punctuation()) && !word.contains(char::is_lowercase)
}

fn is_qualified_name(word: &str) -> bool {
    let mut part_starts = memchr::memchr_iter(b'.', word.as_bytes()).map(|dot| dot + 1).peekable();
    let is_part = |start: usize| word[start..].starts_with(char::is_alphabetic);
    (part_starts.peek().is_some() && is_part(0) && part_starts.all(is_part)) || word.contains("::")
}

/// Whether `line` has a possible timestamp or starts with a level.
pub(super) fn may_have_header(line: &str) -> bool {
    may_contain_timestamp(line) || scan_cell(line, 0, None).is_some_and(|cell| cell.cell_type == CellType::Level)
}

/// Whether `line` has a timestamp among its first cells, or starts with a level in capitals.
pub(super) fn starts_with_header(line: &str) -> bool {
    const MAX_TIME_INDEX: usize = 3;
    let is_level =
        |cell: &LogCell| cell.cell_type == CellType::Level && !line[cell.value.clone()].contains(char::is_lowercase);
    let mut cells = scan_cells(line, None).take(MAX_TIME_INDEX + 1).enumerate();
    cells.any(|(index, cell)| cell.cell_type == CellType::Time || (index == 0 && is_level(&cell)))
}
