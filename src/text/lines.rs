//! Splits and counts lines without an index. The terminators are `\n`, `\r\n` and a lone `\r`.

use memchr::{memchr, memchr2, memrchr2};

/// Returns the start of the line of `text` that contains `offset` or ends at it.
pub(crate) fn find_line_start(text: &str, offset: usize) -> usize {
    let text = text.as_bytes();
    let start = if offset == 0 { 0 } else { memrchr2(b'\n', b'\r', &text[..offset]).map_or(0, |offset| offset + 1) };
    start + usize::from(start > 0 && matches!(text[start - 1..], [b'\r', b'\n', ..]))
}

/// Removes the first line from `text`, and returns it without its terminator.
pub(crate) fn take_line<'a>(text: &mut &'a str) -> Option<&'a str> {
    if text.is_empty() {
        return None;
    }
    let (line, rest) = text.split_at(memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len()));
    *text = &rest[if matches!(rest.as_bytes(), [b'\r', b'\n', ..]) { 2 } else { rest.len().min(1) }..];
    Some(line)
}

/// Counts the lines of `text`, including an unterminated last line.
pub(crate) fn count_lines(text: &[u8]) -> usize {
    count_lines_with_hint(text, memchr(b'\r', text).is_some())
}

/// Returns the index of the line that contains the byte after `prefix`. That byte must not be a line feed.
pub(crate) fn count_line_breaks(prefix: &[u8]) -> usize {
    count_lines(prefix) - usize::from(prefix.last().is_some_and(|last| !matches!(last, b'\n' | b'\r')))
}

/// Iterates over the lines of `text`, without their terminators.
pub(crate) fn split_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || take_line(&mut text))
}

/// Like [`count_lines`]. `has_cr` may be false only if `text` contains no carriage return.
pub(crate) fn count_lines_with_hint(text: &[u8], has_cr: bool) -> usize {
    let Some(last) = text.last() else { return 0 };
    let mut line_count = bytecount::count(text, b'\n') + usize::from(*last != b'\n');
    if has_cr {
        // A sum over adjacent bytes is vectorized, whereas a search would stop at every line.
        line_count +=
            text.iter().zip(&text[1..]).map(|(&a, &b)| u32::from((a == b'\r') & (b != b'\n'))).sum::<u32>() as usize;
    }
    line_count
}
