//! The leading whitespace of a line.

/// Returns `line` without its leading spaces and tabs.
pub(crate) fn strip_indentation(line: &str) -> &str {
    line.trim_start_matches([' ', '\t'])
}

/// Returns the leading spaces and tabs of `line`.
pub(crate) fn get_indentation(line: &str) -> &str {
    &line[..line.len() - strip_indentation(line).len()]
}

pub(crate) fn is_indented(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}

/// Whether `line` has only spaces and tabs.
pub(crate) fn is_blank(line: &str) -> bool {
    strip_indentation(line).is_empty()
}

/// Whether `line` starts with `indentation` and more whitespace.
pub(crate) fn is_nested(line: &str, indentation: &str) -> bool {
    line.strip_prefix(indentation).is_some_and(|text| text.starts_with([' ', '\t']))
}
