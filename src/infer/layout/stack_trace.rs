//! Finds the log entries that have a stack trace. Each is grown from a frame, up to its first line and down to its last.

use std::ops::Range;

use super::log_cells::starts_with_header;
use super::stack_frame::{
    TRACEBACK_TITLE, find_exception_name, find_frame_after_header, is_frame, is_link, is_split_frame,
    is_traceback_frame, parse_raised_name,
};
use crate::text::indentation::is_indented;

/// The maximum number of lines from the first line of an entry, or from the end of a trace, to the entry's next frame.
pub(crate) const MAX_LINES_BEFORE_FRAME: usize = 12;

pub(crate) struct TracedEntry<'a> {
    /// The line indexes. The first line is the entry's message.
    pub lines: Range<usize>,
    /// The distinct names of the first and the last exception.
    pub exception_names: Vec<&'a str>,
}

/// Returns the entries of `lines` that have a stack trace, in order.
pub(crate) fn find_traced_entries<'a>(lines: &[&'a str]) -> Vec<TracedEntry<'a>> {
    let (mut entries, mut index) = (Vec::<TracedEntry<'a>>::new(), 0);
    while index < lines.len() {
        let Some(trace) = TraceLines::detect(lines, index) else {
            index += 1;
            continue;
        };
        let previous_end = entries.last().map_or(0, |entry| entry.lines.end);
        let (start, end) = (trace.find_start(index, previous_end), trace.find_end(index));
        if start >= previous_end {
            entries.push(TracedEntry { lines: start..end, exception_names: Vec::new() });
        }
        if let Some(entry) = entries.last_mut() {
            entry.lines.end = end;
            trace.iter_exception_names(start.max(previous_end)..end).for_each(|name| entry.add_exception_name(name));
        }
        index = end;
    }
    entries
}

impl<'a> TracedEntry<'a> {
    fn add_exception_name(&mut self, name: &'a str) {
        if !self.exception_names.contains(&name) {
            self.exception_names.truncate(1);
            self.exception_names.push(name);
        }
    }
}

/// The lines of a document, as one trace sees them.
struct TraceLines<'l, 'a> {
    lines: &'l [&'a str],
    /// The log header of the first frame and one blank, or empty if the frames have none.
    header: &'a str,
}

impl<'l, 'a> TraceLines<'l, 'a> {
    /// Returns `None` unless the line at `index` is a frame.
    fn detect(lines: &'l [&'a str], index: usize) -> Option<Self> {
        let line = lines[index];
        if matches!(line.as_bytes().first()?, b' ' | b'\t' | b'a' | b'#') && is_frame(line) {
            return Some(Self { lines, header: "" });
        }
        let header_length = line[..find_frame_after_header(line)?].trim_ascii_end().len();
        let trace = Self { lines, header: &line[..=header_length] };
        // A sentence can end like a frame, so a neighbor has to confirm it.
        let is_title = |text: &str| text.starts_with(TRACEBACK_TITLE) || find_exception_name(text).is_some();
        let is_other_frame = |text: &str| is_frame(text) && is_indented(text) && Some(text) != trace.get_text(index);
        (trace.get_text(index.wrapping_sub(1)).is_some_and(is_title)
            || trace.get_text(index + 1).is_some_and(is_other_frame))
        .then_some(trace)
    }

    /// Returns the line at `index` without the header, or `None` if its header differs in more than digits.
    fn get_text(&self, index: usize) -> Option<&'a str> {
        let line = *self.lines.get(index)?;
        if self.header.is_empty() {
            return (is_indented(line) || !starts_with_header(line)).then_some(line);
        }
        let is_alike = |(a, b): (u8, u8)| {
            a == b || (a.is_ascii_digit() && b.is_ascii_digit()) || (a.is_ascii_whitespace() && b.is_ascii_whitespace())
        };
        let text = line.get(self.header.len()..).unwrap_or_default();
        (line.len() + 1 >= self.header.len() && line.bytes().zip(self.header.bytes()).all(is_alike)).then_some(text)
    }

    /// Returns the index of the first line of the entry with the frame at `frame_index`. It is less than `previous_end`
    /// if the frame continues the entry that ends there.
    fn find_start(&self, frame_index: usize, previous_end: usize) -> usize {
        let min_index = frame_index.saturating_sub(MAX_LINES_BEFORE_FRAME).max(previous_end);
        let has_header = |&index: &usize| self.get_text(index).is_none();
        if self.header.is_empty() {
            if let Some(index) = (min_index..frame_index).rfind(has_header) {
                return index;
            }
            // In a log with headers, the lines without one belong to the preceding entry.
            let follows_entry = min_index == previous_end && previous_end > 0;
            if follows_entry && (0..previous_end).rev().take(super::MAX_SAMPLE_LINES).any(|index| has_header(&index)) {
                return previous_end - 1;
            }
        }
        let is_title = |&index: &usize| !self.is_trace_body(index) && !self.lines[index].trim_ascii().is_empty();
        let Some(title_index) = (min_index..frame_index).rfind(is_title) else { return frame_index };
        // If the title is only the exception, a line with the very same header precedes it as the message.
        let title = self.get_text(title_index).unwrap_or_default();
        let is_exception = title.starts_with(TRACEBACK_TITLE)
            || find_exception_name(title).is_some_and(|name| title.starts_with(name));
        let header = self.lines[title_index].get(..self.header.len()).filter(|header| !header.is_empty());
        let has_message =
            title_index > min_index && header.is_some_and(|header| self.lines[title_index - 1].starts_with(header));
        title_index - usize::from(is_exception && has_message)
    }

    /// Whether the line at `index` is a frame, source code that one quotes, or a link to another trace.
    fn is_trace_body(&self, index: usize) -> bool {
        self.get_text(index).is_some_and(|text| {
            (is_indented(text) && !text.trim_ascii().is_empty())
                || is_frame(text)
                || is_link(text)
                || text.starts_with("... ")
                || self.get_text(index + 1).is_some_and(|next| is_split_frame(text, next))
        })
    }

    /// Returns the index after the last line of the trace with the frame at `frame_index`.
    fn find_end(&self, frame_index: usize) -> usize {
        let (mut end, mut expects_name, mut follows_link) = (frame_index + 1, false, false);
        for index in frame_index..self.lines.len() {
            let Some(text) = self.get_text(index).filter(|_| index < end + MAX_LINES_BEFORE_FRAME) else { break };
            if text.trim_ascii().is_empty() {
                continue;
            }
            if self.is_trace_body(index) || (follows_link && text.starts_with(TRACEBACK_TITLE)) {
                expects_name |= is_traceback_frame(text.trim_ascii());
            } else if !(std::mem::take(&mut expects_name) && parse_raised_name(text).is_some()) && index > frame_index {
                break;
            }
            (end, follows_link) = (index + 1, is_link(text));
        }
        end
    }

    fn iter_exception_names(&self, indexes: Range<usize>) -> impl Iterator<Item = &'a str> {
        let mut follows_traceback = false;
        indexes.filter_map(move |index| {
            let text = self.get_text(index).unwrap_or(self.lines[index]);
            if is_indented(text) || is_frame(text) {
                follows_traceback |= is_traceback_frame(text.trim_ascii());
                return None;
            }
            parse_raised_name(text)
                .filter(|_| std::mem::take(&mut follows_traceback))
                .or_else(|| find_exception_name(text))
        })
    }
}
