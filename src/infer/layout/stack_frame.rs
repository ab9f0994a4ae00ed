//! Recognizes single lines of a stack trace: frames, the names of exceptions, and the lines that chain two traces.

use crate::text::indentation::is_indented;
use crate::text::lexicon::is_source_extension;

/// The line above the frames of a trace that names its exception last.
pub(super) const TRACEBACK_TITLE: &str = "Traceback (most recent call last)";
/// The starts of the lines that continue a trace with that of another exception or thread.
const LINK_PREFIXES: [&str; 6] =
    ["Caused by", "During handling of", "The above exception", "--- End of", "goroutine ", "created by "];
const EXCEPTION_SUFFIXES: [&str; 5] = ["Exception", "Error", "Throwable", "Fault", "Failure"];

/// Whether `line`, which has no log header, is a stack frame: a call or a source location with little other text.
pub(super) fn is_frame(line: &str) -> bool {
    let text = line.trim_ascii();
    match text.as_bytes() {
        [b'#', b'0'..=b'9', ..] => text.contains('(') && text.split_ascii_whitespace().any(is_code_location),
        _ => is_call(text) || (is_indented(line) && has_location(text)),
    }
}

/// Returns the byte offset of a possible frame that follows a log header in `line`.
pub(super) fn find_frame_after_header(line: &str) -> Option<usize> {
    let start = match line.ends_with(')') {
        true => line.as_bytes()[..line.rfind('(')?].array_windows().rposition(|window| window == b"at ")?,
        false => line[..memchr::memchr(b'"', line.as_bytes())?].strip_suffix("File ")?.len(),
    };
    let text = &line[start..];
    (line[..start].ends_with([' ', '\t']) && (is_call(text) || has_location(text))).then_some(start)
}

/// Whether the trimmed `text` is a frame in the notation of [`TRACEBACK_TITLE`].
pub(super) fn is_traceback_frame(text: &str) -> bool {
    text.starts_with("File \"") && text.contains("\", line ")
}

pub(super) fn is_link(text: &str) -> bool {
    LINK_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
}

/// Whether `line` and `next` are a frame of two lines: a call, and below it its source location.
pub(super) fn is_split_frame(line: &str, next: &str) -> bool {
    line.trim_ascii_end().ends_with(')')
        && is_indented(next)
        && next.split_ascii_whitespace().next().is_some_and(is_source_location)
}

/// Returns the first word of `text` that is the name of an exception type, such as `java.io.IOException`.
pub(super) fn find_exception_name(text: &str) -> Option<&str> {
    let is_name = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && EXCEPTION_SUFFIXES.iter().any(|suffix| word.len() > suffix.len() && word.ends_with(suffix))
    };
    text.split(|c: char| !c.is_alphanumeric() && !"._$\\".contains(c)).find(is_name)
}

/// Returns the name at the start of the last line of a traceback, whatever its suffix: `KeyboardInterrupt`.
pub(super) fn parse_raised_name(text: &str) -> Option<&str> {
    let name = text.split(':').next()?.trim_ascii_end();
    (name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "._".contains(c)))
        .then_some(name)
}

fn has_location(text: &str) -> bool {
    let mut cells = text.split_ascii_whitespace();
    match cells.next() {
        Some("at" | "from") => cells.take(4).any(is_source_location),
        Some("File") => is_traceback_frame(text),
        // `main.go:12: message` is a message.
        Some(first) => {
            is_source_location(first) && !first.ends_with(':') && (cells.count() <= 1 || first.ends_with(":in"))
        }
        None => false,
    }
}

/// Whether `text` has the form `at com.example.Shop.pay(Shop.java:12)`, which is a frame regardless of indentation.
fn is_call(text: &str) -> bool {
    let callee =
        text.strip_prefix("at ").and_then(|rest| rest.split_once('(')).map(|(callee, _)| callee.trim_ascii_end());
    callee
        .is_some_and(|callee| callee.contains('.') && !callee.contains(' ') && callee.starts_with(char::is_alphabetic))
}

/// Whether `cell` is a source location, also in the form `shop.php(12):`, or an address.
fn is_code_location(cell: &str) -> bool {
    cell.starts_with("0x") || cell.ends_with("):") || is_source_location(cell)
}

/// Whether `cell` contains a source file and a line number, as `shop.rb:12` does, or a module in parentheses, as
/// `(node:internal/main:12:3)` does. A host with a port is neither.
fn is_source_location(cell: &str) -> bool {
    cell.match_indices(':').any(|(offset, _)| {
        let (file, rest) = (&cell[..offset], &cell[offset + 1..]);
        let is_source = file.rsplit_once('.').is_some_and(|(_, extension)| is_source_extension(extension));
        (is_source || (file.starts_with('(') && file.contains('/'))) && rest.starts_with(|c: char| c.is_ascii_digit())
    })
}
