//! The hypothesis that lines are the diagnostics of a compiler or a linter: `file:line:column: level: message`.

use std::ops::Range;

use super::log_cells::{skip_padding, trim_padding};
use super::{LogLevel, fraction_where};

const FIELD_NAMES: [&str; 5] = ["file", "line", "column", "level", "message"];
/// Diagnostics are interleaved with quoted source code, so this fraction of the lines is enough.
const MIN_DIAGNOSTIC_FRACTION: f32 = 0.3;

/// Which of [`FIELD_NAMES`] the diagnostics have.
pub(super) struct Diagnostics([bool; FIELD_NAMES.len()]);

impl Diagnostics {
    pub fn detect(lines: &[&str]) -> Option<Self> {
        let rows: Vec<_> = lines.iter().map(|line| parse_diagnostic(line)).collect();
        let has_field = |index: usize| rows.iter().flatten().any(|fields| !fields[index].is_empty());
        (fraction_where(&rows, Option::is_some) >= MIN_DIAGNOSTIC_FRACTION)
            .then(|| Self(std::array::from_fn(has_field)))
    }

    pub fn list_field_names(&self) -> Vec<String> {
        self.select_fields(FIELD_NAMES).map(str::to_owned).collect()
    }

    pub fn split_fields(&self, line: &str, fields: &mut Vec<Range<usize>>) -> Option<()> {
        let [file, line_number, column, level, mut message] = parse_diagnostic(line)?;
        let [_, _, has_column, has_level, _] = self.0;
        // A field that the sample lacks stays in the message.
        for (field, is_selected) in [(&level, has_level), (&column, has_column)] {
            if !is_selected && !field.is_empty() {
                message.start = field.start;
            }
        }
        fields.extend(self.select_fields([file, line_number, column, level, message]));
        Some(())
    }

    fn select_fields<T>(&self, fields: [T; FIELD_NAMES.len()]) -> impl Iterator<Item = T> {
        fields.into_iter().zip(self.0).filter_map(|(field, is_selected)| is_selected.then_some(field))
    }
}

/// Returns the ranges of [`FIELD_NAMES`] in `line`. The location may also have the form `file(line,column)`.
fn parse_diagnostic(line: &str) -> Option<[Range<usize>; FIELD_NAMES.len()]> {
    let scan_number = |offset: usize, separators: &[u8]| {
        let (separator, rest) = line.as_bytes()[offset..].split_first()?;
        let length = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (separators.contains(separator) && length > 0).then_some(offset + 1..offset + 1 + length)
    };
    let start = skip_padding(line, 0);
    let line_number = (start..line.len()).find_map(|offset| scan_number(offset, b":("))?;
    let file = start..line_number.start - 1;
    let (stem, extension) = line[file.clone()].rsplit_once(['.', '/'])?;
    if !extension.starts_with(char::is_alphabetic) || stem.contains([' ', '"', '=', '[']) || extension.contains(' ') {
        return None;
    }
    let column = scan_number(line_number.end, b":,").unwrap_or(line_number.end..line_number.end);
    let rest = line[column.end..].strip_prefix(')').unwrap_or(&line[column.end..]).strip_prefix(':')?;
    let text_start = skip_padding(line, line.len() - rest.len());
    let colon = line[text_start..].find(':').map(|index| text_start + index);
    let level = colon
        .map(|colon| trim_padding(line, text_start..colon))
        .filter(|level| LogLevel::parse(&line[level.clone()]).is_some());
    let message_start = level.as_ref().and(colon).map_or(text_start, |colon| skip_padding(line, colon + 1));
    Some([file, line_number, column, level.unwrap_or(text_start..text_start), message_start..line.len()])
}
