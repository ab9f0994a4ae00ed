//! Formats counts and escapes user text for menus, messages and hovers.

use std::fmt::Write as _;

use crate::ide::document::masked_text::MatchCount;
use crate::ide::inference::candidate::CandidateHandle;
use crate::ide::inference::marks::MatchUnit;
use crate::ide::inference::session::InferenceSession;
use crate::jobs::preview::{EscapedText, format_prefix};

/// The maximum length of a regex or a line in a menu. Editors truncate further to fit.
const MAX_TITLE_CHARS: usize = 400;

/// Formats the match count of `choice`, as [`format_count`] does.
pub(crate) fn format_summary(session: &InferenceSession, choice: &CandidateHandle) -> String {
    match &session.match_counts {
        Some(counts) => format_count(counts.counts[choice.index()], choice.get_unit(), counts.line_count()),
        None => "matches not counted".to_owned(),
    }
}

/// Returns a text such as "43 of 2,000 lines match", "57 matches" for fragments, or "12 records match".
pub(crate) fn format_count(count: usize, unit: MatchUnit, line_count: usize) -> String {
    match unit {
        MatchUnit::Line => format_matching_lines(count, line_count),
        MatchUnit::Fragment => format_matches(count),
        MatchUnit::Record => {
            format!("{} {}", format_quantity(count, unit), if count == 1 { "matches" } else { "match" })
        }
    }
}

/// Returns a text such as "12 lines".
pub(crate) fn format_quantity(count: usize, unit: MatchUnit) -> String {
    format!("{} {}", format_number(count), get_noun(unit, count))
}

/// Returns the word for `count` matches of `unit`.
pub(crate) fn get_noun(unit: MatchUnit, count: usize) -> &'static str {
    let [singular, plural] = match unit {
        MatchUnit::Line => ["line", "lines"],
        MatchUnit::Fragment => ["match", "matches"],
        MatchUnit::Record => ["record", "records"],
    };
    if count == 1 { singular } else { plural }
}

/// Returns a text such as "43 of 2,000 lines match (57 matches)", for a regex that the user wrote.
pub(crate) fn format_match_count(count: MatchCount, line_count: usize) -> String {
    let at_least = if count.is_complete { "" } else { "at least " };
    let match_suffix =
        if count.matches == count.lines { String::new() } else { format!(" ({})", format_matches(count.matches)) };
    format!("{at_least}{}{match_suffix}", format_matching_lines(count.lines, line_count))
}

/// Formats `regex` as a one-line menu label. Consecutive spaces are made visible, because a menu collapses them.
pub(crate) fn format_label(regex: &str) -> String {
    format_prefix(regex, MAX_TITLE_CHARS).replace("  ", "␣␣").replace("␣ ", "␣␣")
}

/// Trims, truncates and escapes `text`, to quote it in a question to the user.
pub(crate) fn format_quotation(text: &str) -> String {
    escape_message(&format_prefix(text.trim(), MAX_TITLE_CHARS))
}

/// Escapes `text` for a notification, where VS Code would turn `[text](command:…)` into a link.
pub(crate) fn escape_message(text: &str) -> String {
    let mut parts = text.split("](");
    let mut escaped = EscapedText(parts.next().unwrap_or_default()).to_string();
    for part in parts {
        let is_link = part.split_once(':').is_some_and(|(scheme, _)| scheme.chars().all(|c| c.is_ascii_alphabetic()));
        let _ = write!(escaped, "]{}({}", if is_link { " " } else { "" }, EscapedText(part));
    }
    escaped
}

pub(crate) fn format_matching_lines(matching_count: usize, line_count: usize) -> String {
    format!(
        "{} of {} {}",
        format_number(matching_count),
        format_number(line_count),
        if line_count == 1 { "line matches" } else { "lines match" }
    )
}

pub(crate) fn format_matches(count: usize) -> String {
    format_quantity(count, MatchUnit::Fragment)
}

pub(crate) fn format_number(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", self::format_number(number / 1000), number % 1000),
    }
}
