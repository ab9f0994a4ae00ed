//! Estimates whether an offset in a line is in code, a string or a comment, and in which brackets.
//!
//! It knows only the conventions that most languages share, and nothing of earlier lines.

use super::indentation::get_indentation;

/// These start a comment at the start of a line, or after whitespace.
const COMMENT_MARKERS: [&[u8]; 6] = [b"//", b"/*", b"# ", b"##", b"-- ", b"<!--"];
/// These start or continue a comment only at the start of a line.
const LEADING_COMMENT_MARKERS: [&[u8]; 3] = [b"* ", b"*/", b"; "];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Region {
    #[default]
    Code,
    String,
    Comment,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct LexicalState {
    pub region: Region,
    /// The opening brackets minus the closing brackets so far.
    pub bracket_depth: i32,
    /// The 8 innermost open brackets, one in each byte.
    open_brackets: u64,
}

impl LexicalState {
    /// Returns the state of `line` at byte `offset`. A comment includes its marker.
    pub fn scan_line(line: &str, offset: usize) -> Self {
        let (bytes, mut state, mut index) = (line.as_bytes(), Self::default(), get_indentation(line).len());
        let starts_with_any = |index: usize, markers: &[&[u8]]| markers.iter().any(|m| bytes[index..].starts_with(m));
        if starts_with_any(index, &LEADING_COMMENT_MARKERS) || starts_with_any(index, &COMMENT_MARKERS) {
            return Self { region: Region::Comment, ..state };
        }
        while index < offset {
            let previous = if index == 0 { b' ' } else { bytes[index - 1] };
            match bytes[index] {
                b'(' | b'[' | b'{' => {
                    state.bracket_depth += 1;
                    state.open_brackets = state.open_brackets << 8 | u64::from(bytes[index]);
                }
                b')' | b']' | b'}' => {
                    state.bracket_depth -= 1;
                    state.open_brackets >>= 8;
                }
                // An apostrophe after a letter opens no string.
                b'"' | b'\'' | b'`' if bytes[index] == b'"' || !previous.is_ascii_alphanumeric() => {
                    index = find_closing_quote(bytes, index).unwrap_or(index);
                    if index >= offset {
                        return Self { region: Region::String, ..state };
                    }
                }
                b'/' | b'#' | b'-' | b'<'
                    if previous.is_ascii_whitespace() && starts_with_any(index, &COMMENT_MARKERS) =>
                {
                    return Self { region: Region::Comment, ..state };
                }
                _ => {}
            }
            index += 1;
        }
        state
    }

    /// Returns the innermost open bracket, or 0.
    pub fn get_innermost_bracket(&self) -> u8 {
        self.open_brackets as u8
    }
}

fn find_closing_quote(bytes: &[u8], opening_index: usize) -> Option<usize> {
    let indexes = memchr::memchr_iter(bytes[opening_index], &bytes[opening_index + 1..]);
    indexes.map(|index| opening_index + 1 + index).find(|&index| bytes[index - 1] != b'\\')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn state_at_a_word_has_its_region_and_brackets() {
        for (line, expected) in [
            ("f(a, [X])", (Region::Code, 2, b'[')),
            ("f(')', g(), X)", (Region::Code, 1, b'(')),
            (r#"f("a \" X")"#, (Region::String, 1, b'(')),
            ("it's X, isn't it", (Region::Code, 0, 0)),
            ("a = 1  # X", (Region::Comment, 0, 0)),
            ("   * X", (Region::Comment, 0, 0)),
            ("get http://X", (Region::Code, 0, 0)),
        ] {
            let state = LexicalState::scan_line(line, line.find('X').unwrap());
            assert_eq!((state.region, state.bracket_depth, state.get_innermost_bracket()), expected, "{line}");
        }
    }
}
