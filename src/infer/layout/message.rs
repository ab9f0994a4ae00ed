//! Locates the message, time, level and event identifier in any line of a log, which may mix several layouts.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::event_id::{find_message_code, identifies_events};
use super::log_record::RecordKeys;
use super::{LogLayout, LogLevel, MAX_SAMPLE_LINES};
use crate::text::sample::sample_items;

/// The maximum number of lines that are grouped by [`LineStart`]. It is large so that a rare group has a sample too.
const MAX_GROUPED_LINES: usize = 50 * MAX_SAMPLE_LINES;

/// The layout for each [`LineStart`], detected from the first batch that contains such lines.
#[derive(Default)]
pub(crate) struct MessageLocator(FxHashMap<LineStart, LineLayout>);

/// The first byte of a line, with one representative for all letters and one for all digits.
type LineStart = u8;

/// The parts of a log line, as byte ranges.
pub(crate) struct LineParts {
    /// The whole line, if it has no header.
    pub message: Range<usize>,
    pub time: Option<Range<usize>>,
    pub level: Option<LogLevel>,
    /// What identifies the event: a record type, a message code, a message template or a call site.
    pub event: Option<Range<usize>>,
}

enum LineLayout {
    Record(RecordKeys),
    Text(TextLayout),
}

struct TextLayout {
    header: Option<LogLayout>,
    /// The indexes of the message, time, level and event among the fields of `header`.
    field_indexes: [Option<usize>; 4],
    /// Whether a code at the start of a message identifies its event.
    has_message_codes: bool,
}

impl LineParts {
    pub(super) fn new(
        line: &str,
        message: Option<Range<usize>>,
        time: Option<Range<usize>>,
        level: Option<Range<usize>>,
        event: Option<Range<usize>>,
    ) -> Self {
        let [message, time, event] = [message, time, event].map(|range| range.filter(|range| !range.is_empty()));
        let level = level.and_then(|level| LogLevel::parse(&line[level]));
        Self { message: message.unwrap_or(0..line.len()), time, level, event }
    }
}

impl MessageLocator {
    /// Detects a layout for each [`LineStart`] in `distinct_lines` that has none yet. `distinct_lines` represent the
    /// shapes of `all_lines`, so that a frequent message is not taken for a header.
    pub fn detect_layouts(&mut self, distinct_lines: &[&str], all_lines: &[&str]) {
        let mut lines_by_start: FxHashMap<LineStart, Vec<&str>> = FxHashMap::default();
        for line in sample_items(distinct_lines, MAX_GROUPED_LINES) {
            lines_by_start.entry(classify_line_start(line)).or_default().push(line);
        }
        for (start, lines) in lines_by_start {
            self.0.entry(start).or_insert_with(|| {
                let mut all_lines = sample_items(all_lines, MAX_GROUPED_LINES);
                all_lines.retain(|line| classify_line_start(line) == start);
                RecordKeys::detect(&lines, &all_lines)
                    .map_or_else(|| LineLayout::Text(TextLayout::detect(&lines, &all_lines)), LineLayout::Record)
            });
        }
    }

    /// Whether some layout has event identifiers.
    pub fn has_events(&self) -> bool {
        self.0.values().any(|layout| match layout {
            LineLayout::Record(keys) => keys.has_event(),
            LineLayout::Text(layout) => layout.has_message_codes || matches!(layout.field_indexes, [.., Some(_)]),
        })
    }

    pub fn split_line(&self, line: &str) -> LineParts {
        match self.0.get(&classify_line_start(line)) {
            Some(LineLayout::Record(keys)) => keys.split_line(line),
            Some(LineLayout::Text(layout)) => layout.split_line(line),
            None => LineParts::new(line, None, None, None, None),
        }
    }
}

fn classify_line_start(line: &str) -> LineStart {
    match line.bytes().next().unwrap_or_default() {
        byte if byte.is_ascii_digit() => b'0',
        byte if byte.is_ascii_alphabetic() || !byte.is_ascii() => b'a',
        byte => byte,
    }
}

impl TextLayout {
    fn detect(distinct_lines: &[&str], all_lines: &[&str]) -> Self {
        let header = LogLayout::detect(distinct_lines);
        let find_field = |name: &str| header.as_ref()?.field_names().iter().position(|field| field == name);
        let message = find_field("message").or_else(|| find_field("request"));
        let (call_site, code) = (find_field("call_site"), find_field("event"));
        let field_indexes = [message, find_field("time"), find_field("level"), call_site.or(code)];
        let mut layout = Self { header, field_indexes, has_message_codes: call_site.or(code).is_none() };
        if !identifies_events(all_lines, |line| layout.split_line(line)) {
            let [.., event_index] = &mut layout.field_indexes;
            (*event_index, layout.has_message_codes) = (None, false);
        }
        layout
    }

    fn split_line(&self, line: &str) -> LineParts {
        let mut fields = Vec::with_capacity(super::MAX_HEADER_CELLS);
        let has_header = self.header.as_ref().is_some_and(|header| header.split_fields(line, &mut fields));
        let [message, time, level, event] =
            self.field_indexes.map(|index| index.filter(|_| has_header).map(|index| fields[index].clone()));
        let mut parts = LineParts::new(line, message, time, level, event);
        if self.has_message_codes {
            parts.event = find_message_code(line, parts.message.clone());
        }
        parts
    }
}
