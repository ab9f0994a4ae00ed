//! Recognizes the identifiers that a log's producer prints for its events, and tells them from those of requests.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fraction_where;
use super::log_cells::is_call_site;
use super::message::LineParts;
use crate::text::lexer::split_words;
use crate::text::sample::sample_items;
use crate::text::shape::hash_line_shape;

/// The maximum number of lines on which an identifier is validated.
const MAX_VALIDATION_LINES: usize = 200;
/// The size of a first sample, in which some line must have an identifier.
const MAX_PROBED_LINES: usize = 30;
/// The minimum fraction of the lines that have an identifier.
const MIN_IDENTIFIED_FRACTION: f32 = 0.2;
/// The maximum fraction of the recurring messages that have several identifiers.
const MAX_AMBIGUOUS_FRACTION: f32 = 0.4;
const MIN_CODE_DIGITS: usize = 3;

/// Whether `word` is a message code: capitals and a number as in `DB-1042`, or a mnemonic as in `%LINK-3-DOWN`.
pub(super) fn is_message_code(word: &str) -> bool {
    let is_code_byte = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || b"_-".contains(&byte);
    match word.strip_prefix('%') {
        Some(mnemonic) => mnemonic.contains('-') && mnemonic.bytes().all(is_code_byte),
        None => {
            word.starts_with(|c: char| c.is_ascii_uppercase())
                && word.bytes().all(is_code_byte)
                && word.bytes().filter(u8::is_ascii_digit).count() >= MIN_CODE_DIGITS
        }
    }
}

/// Returns the range of the message code at the start of the range `message` of `line`.
pub(super) fn find_message_code(line: &str, message: Range<usize>) -> Option<Range<usize>> {
    let text = line[message.clone()].trim_start_matches('[');
    let (start, length) = (message.end - text.len(), text.find([' ', ':', ']'])?);
    is_message_code(&text[..length]).then_some(start..start + length)
}

/// Whether the identifiers that `split_line` finds in `lines` are those of events: a recurring message usually has
/// the same one. Except for call sites, which cannot be those of requests, some identifier must recur too.
pub(super) fn identifies_events(lines: &[&str], split_line: impl Fn(&str) -> LineParts) -> bool {
    if sample_items(lines, MAX_PROBED_LINES).iter().all(|line| split_line(line).event.is_none()) {
        return false;
    }
    let lines = sample_items(lines, MAX_VALIDATION_LINES);
    let parts: Vec<LineParts> = lines.iter().map(|line| split_line(line)).collect();
    let (mut identifiers_by_message, mut words) = (FxHashMap::<u64, Vec<&str>>::default(), Vec::new());
    let mut identifiers = Vec::new();
    for (line, parts) in lines.iter().zip(&parts) {
        let Some(identifier) = parts.event.clone().map(|event| &line[event]) else { continue };
        let message = &line[parts.message.clone()];
        let message = message.split_once(identifier).map_or(message, |(_, rest)| rest);
        words.clear();
        split_words(message, &mut words);
        identifiers_by_message.entry(hash_line_shape(message, &words, |_, _| 0)).or_default().push(identifier);
        identifiers.push(identifier);
    }
    let recurring: Vec<Vec<&str>> =
        identifiers_by_message.into_values().filter(|identifiers| identifiers.len() > 1).collect();
    let is_ambiguous = |identifiers: &Vec<&str>| identifiers.iter().any(|identifier| *identifier != identifiers[0]);
    let has_recurring_identifier = identifiers.iter().collect::<FxHashSet<_>>().len() < identifiers.len();
    fraction_where(&parts, |parts| parts.event.is_some()) >= MIN_IDENTIFIED_FRACTION
        && (has_recurring_identifier || identifiers.iter().all(|identifier| is_call_site(identifier)))
        && (recurring.is_empty() || fraction_where(&recurring, is_ambiguous) <= MAX_AMBIGUOUS_FRACTION)
}
