//! Analyzes the source code around a position.

use std::ops::Range;

use crate::ide::document::buffer::Buffer;
use crate::ide::document::edit::{Extent, Point};
use crate::regex::render::Language;
use crate::source_code::Site;

/// The context read in each direction. A string or a comment that starts further back is not detected.
const MAX_CONTEXT_BYTES: usize = 512 * 1024;

/// Returns the syntactic context of a regex at `point`, parsing `buffer` as `language`.
pub(crate) fn analyze_site(buffer: &Buffer, point: Point, language: Option<Language>) -> Site {
    let context = SourceContext::new(buffer, point, language);
    Site::at(&context.text, language, context.offset)
}

/// The lines around a position, each terminated by a line feed.
#[derive(Debug)]
pub(crate) struct SourceContext {
    pub text: String,
    /// The position, as a byte offset in `text`.
    pub offset: usize,
    first_line: usize,
}

impl SourceContext {
    pub fn new(buffer: &Buffer, point: Point, language: Option<Language>) -> Self {
        // JSON and plain text are often logs, and have no multiline tokens.
        let max_bytes = if matches!(language, None | Some(Language::Json)) { 0 } else { MAX_CONTEXT_BYTES };
        let find_furthest_line = |lines: &mut dyn Iterator<Item = usize>| {
            let mut bytes = 0;
            let fits = |&line: &usize| {
                bytes += buffer.line(line).len_bytes() + 1;
                bytes <= max_bytes
            };
            lines.take_while(fits).last().unwrap_or(point.line)
        };
        let first = find_furthest_line(&mut (0..point.line).rev());
        let last = find_furthest_line(&mut (point.line + 1..buffer.line_count()));
        let (mut source, mut offset) = (String::new(), 0);
        for line in first..=last {
            offset = if line == point.line { source.len() + point.byte } else { offset };
            source.extend(buffer.line(line).chunks().chain(["\n"]));
        }
        Self { text: source, offset, first_line: first }
    }

    /// Converts a byte `range` of `text` to an extent of the buffer.
    pub fn to_extent(&self, range: Range<usize>) -> Extent {
        let to_point = |offset: usize| {
            let before = &self.text[..offset];
            let line_start = before.rfind('\n').map_or(0, |index| index + 1);
            Point { line: self.first_line + before.matches('\n').count(), byte: offset - line_start }
        };
        to_point(range.start)..to_point(range.end)
    }
}
