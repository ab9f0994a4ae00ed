//! Escapes and truncates text for display.

use std::fmt::{self, Display};

/// Displays text with control and bidirectional formatting characters escaped, so terminals and editors ignore them.
pub(crate) struct EscapedText<'a>(pub &'a str);

impl Display for EscapedText<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut written_bytes = 0;
        for (offset, c) in self.0.char_indices().filter(|&(_, c)| needs_escape(c)) {
            out.write_str(&self.0[written_bytes..offset])?;
            written_bytes = offset + c.len_utf8();
            match u8::try_from(c) {
                Ok(byte) => write!(out, "\\x{byte:02x}")?,
                Err(_) => write!(out, "{}", c.escape_unicode())?,
            }
        }
        out.write_str(&self.0[written_bytes..])
    }
}

/// Returns the first `max_chars` characters of `text`, escaped, with an ellipsis if `text` is longer.
pub(crate) fn format_prefix(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", EscapedText(&text[..end])),
        None => EscapedText(text).to_string(),
    }
}

/// Returns the last `max_chars` characters of `text`, escaped, with an ellipsis if `text` is longer.
pub(crate) fn format_suffix(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth_back(max_chars) {
        Some((start, c)) => format!("…{}", EscapedText(&text[start + c.len_utf8()..])),
        None => EscapedText(text).to_string(),
    }
}

fn needs_escape(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
