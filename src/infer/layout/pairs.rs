//! Scans the key-value pairs of a JSON object or a logfmt line. Values are byte ranges, so nothing is copied.

use std::ops::Range;

use super::cells::find_unescaped_quote;

/// The depth of nested JSON objects whose members are pairs of their own. A deeper object is one value.
const MAX_OBJECT_DEPTH: usize = 4;

/// Receives a key, and the range of its value without quotes, which is `None` for a JSON `null`.
pub(super) type PairHandler<'h> = dyn FnMut(&str, Option<Range<usize>>) + 'h;

/// Scans `line` as one JSON object. The key of a nested member is its path, such as `http.status`. Returns `None` if
/// `line` is malformed.
pub(super) fn scan_json_pairs(line: &str, on_pair: &mut PairHandler<'_>) -> Option<()> {
    let mut scanner = JsonScanner { line, offset: 0, path: String::new() };
    scanner.scan_object(0, on_pair)?;
    matches!(line[scanner.offset..].trim_ascii(), "" | ",").then_some(())
}

struct JsonScanner<'a> {
    line: &'a str,
    offset: usize,
    /// The keys of the enclosing objects, each followed by a dot.
    path: String,
}

impl JsonScanner<'_> {
    /// Skips whitespace, and returns the next byte.
    fn peek_byte(&mut self) -> Option<u8> {
        self.offset += self.line.as_bytes()[self.offset..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        Some(self.line.as_bytes()[self.offset])
    }

    fn skip_byte(&mut self, expected: u8) -> Option<()> {
        (self.peek_byte()? == expected).then(|| self.offset += 1)
    }

    fn scan_object(&mut self, depth: usize, on_pair: &mut PairHandler<'_>) -> Option<()> {
        self.skip_byte(b'{')?;
        let path_length = self.path.len();
        while self.skip_byte(b'}').is_none() {
            let key = &self.line[self.scan_string()?];
            self.skip_byte(b':')?;
            if self.peek_byte()? == b'{' && depth < MAX_OBJECT_DEPTH {
                self.path.extend([key, "."]);
                self.scan_object(depth + 1, on_pair)?;
            } else {
                let value = self.scan_value()?;
                if depth > 0 {
                    self.path.push_str(key);
                }
                on_pair(if depth > 0 { &self.path } else { key }, value);
            }
            self.path.truncate(path_length);
            if self.peek_byte()? != b'}' {
                self.skip_byte(b',')?;
            }
        }
        Some(())
    }

    fn scan_string(&mut self) -> Option<Range<usize>> {
        self.skip_byte(b'"')?;
        let content = self.offset..find_unescaped_quote(self.line, self.offset)?;
        self.offset = content.end + 1;
        Some(content)
    }

    fn scan_value(&mut self) -> Option<Option<Range<usize>>> {
        if self.peek_byte()? == b'"' {
            return self.scan_string().map(Some);
        }
        let (start, mut depth) = (self.offset, 0_usize);
        loop {
            match self.line.as_bytes().get(self.offset)? {
                b'"' => self.offset = find_unescaped_quote(self.line, self.offset + 1)?,
                b',' | b'}' | b' ' | b'\t' if depth == 0 => break,
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.checked_sub(1)?,
                _ => {}
            }
            self.offset += 1;
        }
        Some((&self.line[start..self.offset] != "null").then_some(start..self.offset))
    }
}

/// Scans `line` as `key=value` pairs. A value without quotes extends to the next key. Returns `None` if `line` does not
/// start with a key, or if text follows a quoted value.
pub(super) fn scan_logfmt_pairs(line: &str, on_pair: &mut PairHandler<'_>) -> Option<()> {
    let line = line.trim_ascii_end();
    let mut offset = line.len() - line.trim_ascii_start().len();
    while offset < line.len() {
        let start = offset + measure_key(&line.as_bytes()[offset..])? + 1;
        let key = &line[offset..start - 1];
        if line.as_bytes().get(start) == Some(&b'"') {
            let end = find_unescaped_quote(line, start + 1)?;
            on_pair(key, Some(start + 1..end));
            offset = line.len() - line[end + 1..].trim_start_matches(PAIR_SEPARATORS).len();
        } else {
            offset = find_next_key(line.as_bytes(), start);
            let value = &line[start..offset];
            let value = if offset < line.len() { value.trim_end_matches(PAIR_SEPARATORS) } else { value };
            on_pair(key, Some(start..start + value.len()));
        }
    }
    Some(())
}

const PAIR_SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

/// Returns the length of the key at the start of `text`, if `=` follows it.
fn measure_key(text: &[u8]) -> Option<usize> {
    let is_key_byte = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_.-@/#".contains(byte);
    let length = text.iter().position(|byte| !is_key_byte(byte))?;
    (length > 0 && text[length] == b'=' && text[0] != b'-').then_some(length)
}

/// Returns the offset of the first key after whitespace from `start`, or the length of `line`.
fn find_next_key(line: &[u8], start: usize) -> usize {
    let mut word_starts = memchr::memchr2_iter(b' ', b'\t', &line[start..]).map(|offset| start + offset + 1);
    word_starts.find(|&offset| measure_key(&line[offset..]).is_some()).unwrap_or(line.len())
}
