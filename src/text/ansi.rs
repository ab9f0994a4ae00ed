//! Recognizes the ANSI escape sequences that color terminal output.

use std::borrow::Cow;

const ESCAPE: u8 = 0x1b;
const NO_BREAK_SPACE: char = '\u{a0}';

/// Returns the byte length of the control sequence at the start of `text`, such as `ESC[1;31m`.
pub(crate) fn measure_escape_sequence(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(&[ESCAPE, b'['])?;
    let parameter_length = rest.iter().take_while(|byte| matches!(byte, b'0'..=b'?')).count();
    matches!(rest.get(parameter_length)?, b'@'..=b'~').then_some(parameter_length + 3)
}

/// Returns `text` without control sequences.
pub(crate) fn strip_escape_sequences(text: &str) -> Cow<'_, str> {
    let (mut plain, mut copied_end) = (String::new(), 0);
    for start in memchr::memchr_iter(ESCAPE, text.as_bytes()) {
        if let Some(length) = measure_escape_sequence(&text.as_bytes()[start..]) {
            plain.push_str(&text[copied_end..start]);
            copied_end = start + length;
        }
    }
    if copied_end == 0 { Cow::Borrowed(text) } else { Cow::Owned(plain + &text[copied_end..]) }
}

/// Returns `line` without control sequences, and with a space for each no-break space.
pub(crate) fn strip_formatting(line: &str) -> Cow<'_, str> {
    // 0xc2 is the first byte of a no-break space.
    if memchr::memchr2(ESCAPE, 0xc2, line.as_bytes()).is_none() {
        return Cow::Borrowed(line);
    }
    let (mut plain, mut rest) = (String::with_capacity(line.len()), line);
    while let Some(c) = rest.chars().next() {
        let sequence_length = measure_escape_sequence(rest.as_bytes());
        plain.extend(sequence_length.is_none().then_some(if c == NO_BREAK_SPACE { ' ' } else { c }));
        rest = &rest[sequence_length.unwrap_or(c.len_utf8())..];
    }
    Cow::Owned(plain)
}
