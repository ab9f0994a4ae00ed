//! Infers a group name from a value's key, column header, pattern or position, never from a neighboring value's text.

use rustc_hash::FxHashMap;

use super::layout_columns::LayoutColumns;
use super::segments::{Cell, collect_distinct_values, is_separator};
use crate::infer::synthesize::{ends_with_source_file, find_preceding_key, to_snake_case};
use crate::patterns::{UserPattern, recognize_pattern};
use crate::text::fraction::fraction_where;
use crate::text::lexicon;
use crate::text::sample::sample_items;
use crate::text::timestamp::{has_time_of_day, is_timestamp};

/// The number of rows sampled to infer a name.
const MAX_SAMPLED_ROWS: usize = 60;
/// The fraction of sampled rows that must pass a test that tolerates irregular lines.
const MIN_AGREEING_FRACTION: f32 = 0.8;

/// Names the capture groups of a regex from left to right.
pub(super) struct GroupNamer<'a> {
    pub user_patterns: &'a [UserPattern],
    pub columns: &'a LayoutColumns,
    /// The inferred type of the previous value, and its end offset keyed by row.
    previous_value: (&'a str, FxHashMap<usize, usize>),
    /// The inferred types of all values named so far.
    value_types: Vec<&'a str>,
}

impl<'a> GroupNamer<'a> {
    pub fn new(columns: &'a LayoutColumns, user_patterns: &'a [UserPattern]) -> Self {
        Self { user_patterns, columns, previous_value: Default::default(), value_types: Vec::new() }
    }

    pub fn infer_name(&mut self, cells: &[Cell<'_>]) -> String {
        let non_empty: Vec<_> = cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
        let sample = sample_items(if non_empty.is_empty() { cells } else { &non_empty }, MAX_SAMPLED_ROWS);
        let (prefix, value_type) = (self.find_common_prefix(&sample), self.infer_value_type(&sample));
        let is_assigned = prefix.trim_end_matches([' ', '"', '\'']).ends_with(['=', ':']) && !prefix.ends_with("::");
        let key = find_preceding_key(prefix).filter(|_| value_type != Some("message") || !prefix.ends_with(' '));
        // A single word after a log timestamp is a host or a level, not a key, even if it is the same in all rows.
        let key =
            key.filter(|_| is_assigned || self.previous_value.0 != "time" || prefix.split_whitespace().count() > 1);
        let name = (self.find_column_name(&sample).or_else(|| key.clone().filter(|_| is_assigned)))
            .or_else(|| value_type.map(|value_type| value_type.replace('-', "_")))
            .or(key)
            .unwrap_or_else(|| choose_generic_name(&collect_distinct_values(&sample)).to_owned());
        self.previous_value = (value_type.unwrap_or_default(), cells.iter().map(|cell| (cell.row, cell.end)).collect());
        self.value_types.extend(value_type);
        name
    }

    /// Returns whether `cells` follow a file name and `:`, as in `main.c:12:30`, where `12:30` is not a time of day.
    pub fn is_after_file_name(&self, cells: &[Cell<'_>]) -> bool {
        self.previous_value.0 == "file" && self.find_common_prefix(&cells[..cells.len().min(1)]) == ":"
    }

    /// Returns the longest sequence of whole tokens, after the previous value, that directly precedes all `cells`.
    fn find_common_prefix<'c>(&self, cells: &[Cell<'c>]) -> &'c str {
        let text_since_previous = |cell: &Cell<'c>| {
            cell.before().get(*self.previous_value.1.get(&cell.row).unwrap_or(&0)..).unwrap_or_default()
        };
        let Some(first) = cells.first().map(text_since_previous) else { return "" };
        let starts = first.char_indices().map(|(offset, _)| offset);
        let mut starts = starts.filter(|&offset| {
            offset == 0 || first[..offset].ends_with(is_separator) || first[offset..].starts_with(is_separator)
        });
        starts
            .find(|&offset| cells.iter().all(|cell| text_since_previous(cell).ends_with(&first[offset..])))
            .map_or("", |offset| &first[offset..])
    }

    /// Returns the snake_case name of the layout's column that holds all `cells`.
    fn find_column_name(&self, cells: &[Cell<'_>]) -> Option<String> {
        Some(to_snake_case(self.columns.find_name(cells)?)).filter(|name| name.starts_with(char::is_alphabetic))
    }

    /// Infers the type of the values in `cells` from their pattern or their position relative to other values.
    fn infer_value_type(&self, cells: &[Cell<'_>]) -> Option<&'a str> {
        let values = collect_distinct_values(cells);
        let all = |test: fn(&str) -> bool| !values.is_empty() && values.iter().all(|value| test(value));
        let is_typical = |test: &dyn Fn(&Cell<'_>) -> bool| fraction_where(cells, test) >= MIN_AGREEING_FRACTION;
        let (is_number, prefix) =
            (all(|value| value.bytes().all(|byte| byte.is_ascii_digit())), self.find_common_prefix(cells));
        let is_in_log = self.value_types.contains(&"time") || is_typical(&|cell| has_time_of_day(cell.before()));
        let is_last = is_typical(&|cell| cell.after().trim().is_empty());
        let has_spaces = values.iter().any(|value| value.trim().contains(' '));
        let pattern = recognize_pattern(&values, self.user_patterns).map(|pattern| pattern.name());
        let is_user_pattern = self.user_patterns.iter().any(|user_pattern| Some(&*user_pattern.name) == pattern);
        Some(match (self.previous_value.0, prefix) {
            _ if is_user_pattern => return pattern,
            ("file", ":" | "(") if is_number => "line",
            _ if is_number && prefix.strip_suffix([':', '(']).is_some_and(ends_with_source_file) => "line",
            ("month", " ") if is_number && all(|value| value.len() == 4) => "year",
            ("line", ":" | ",") if is_number => "column",
            ("ipv4" | "host", ":") if is_number => "port",
            _ if all(is_timestamp) => "time",
            _ if all(lexicon::is_severity) => "level",
            _ if all(|value| value.split('.').skip(1).any(|part| part == "log") && !value.contains(' ')) => "file",
            _ if all(is_file_name) && is_typical(&|cell| starts_with_line_number(cell.after())) => "file",
            _ if is_last && has_spaces && (is_in_log || prefix.ends_with(": ")) => "message",
            _ if pattern.is_some() => return pattern,
            _ if all(lexicon::is_month_or_weekday) => "month",
            _ if has_spaces && is_typical(&|cell| cell.after().starts_with(" <") && cell.after().contains('@')) => {
                "name"
            }
            _ if all(|value| value.matches('/').count() > 1 && !value.contains(' ')) => "path",
            _ => return None,
        })
    }
}

fn is_file_name(value: &str) -> bool {
    let extension = value.rsplit_once('.').map_or("", |(_, extension)| extension);
    (1..=5).contains(&extension.len())
        && extension.starts_with(char::is_alphabetic)
        && recognize_pattern(&[value], &[]).is_none_or(|pattern| pattern.name() != "host")
}

fn starts_with_line_number(after: &str) -> bool {
    matches!(after.as_bytes(), [b':' | b'(', b'0'..=b'9', ..])
}

/// Returns a fallback group name based on the characters in `values`.
fn choose_generic_name(values: &[&str]) -> &'static str {
    match () {
        () if values.iter().all(|value| value.parse::<f64>().is_ok() && !value.contains(char::is_alphabetic)) => {
            "number"
        }
        () if values.iter().any(|value| value.contains(' ')) => "text",
        () if values.iter().all(|value| value.contains(|c: char| c.is_ascii_digit())) => "id",
        () if values.iter().all(|value| value.chars().all(char::is_alphabetic)) => "word",
        () => "name",
    }
}
