//! The hypothesis that a log's lines are JSON or logfmt records: finds the keys of the message, time, level and event.

use std::ops::Range;

use super::event_id::{identifies_events, is_message_code};
use super::log_cells::{CellType, classify_value};
use super::message::LineParts;
use super::pairs::{PairHandler, scan_json_pairs, scan_logfmt_pairs};
use super::{LogLevel, MAX_SAMPLE_LINES, fraction_where, is_typical};
use crate::text::sample::sample_items;

/// The conventional keys, in order of preference, in lowercase and without punctuation.
const MESSAGE_KEYS: [&str; 3] = ["msg", "message", "event"];
const TEMPLATE_KEYS: [&str; 3] = ["mt", "messagetemplate", "template"];
const EVENT_KEYS: [&str; 6] = ["eventid", "eventcode", "msgid", "messageid", "id", "code"];
/// The fraction of the records that must have a key for it to be the message, time or event.
const MIN_KEY_FRACTION: f32 = 0.5;

#[derive(Default)]
pub(super) struct RecordKeys {
    message: Option<String>,
    time: Option<String>,
    level: Option<String>,
    event: Option<String>,
}

/// A key, with its value in each sample line that has it.
type KeyValues<'a> = (String, Vec<&'a str>);

impl RecordKeys {
    /// Returns the keys of `distinct_lines`, if they are records. The event key is validated on `all_lines`.
    pub fn detect(distinct_lines: &[&str], all_lines: &[&str]) -> Option<Self> {
        let lines = sample_items(distinct_lines, MAX_SAMPLE_LINES);
        let mut keys = collect_values(&lines);
        let level = keys.iter().filter(|(_, values)| is_typical(values, |value| LogLevel::parse(value).is_some()));
        let level = level.rev().max_by_key(|(_, values)| values.len()).map(|(key, _)| key.clone());
        keys.retain(|(_, values)| values.len() as f32 >= MIN_KEY_FRACTION * lines.len() as f32);
        let find_named =
            |names: &[&str]| names.iter().find_map(|name| keys.iter().find(|(key, _)| has_name(key, name)));
        let find_typed =
            |expected| keys.iter().find(|(_, values)| is_typical(values, |value| classify_value(value) == expected));
        let template = find_named(&TEMPLATE_KEYS).filter(|(_, values)| values.iter().any(|value| value.contains('{')));
        let record_type = keys
            .first()
            .filter(|(key, values)| has_name(key, "type") && values.iter().all(|value| is_type_name(value)));
        let has_sentences = |(_, values): &&KeyValues<'_>| {
            fraction_where(values, |value| value.contains(' ') && classify_value(value) != CellType::Time)
                >= MIN_KEY_FRACTION
        };
        // A record with a type and no level is not a logged sentence, so all of it is the message.
        let record_type = record_type.filter(|_| level.is_none());
        let message = template.or_else(|| find_named(&MESSAGE_KEYS)).or_else(|| keys.iter().find(has_sentences));
        let get_key = |entry: Option<&KeyValues<'_>>| entry.map(|(key, _)| key.clone());
        let mut record_keys = Self {
            message: get_key(message.filter(|_| record_type.is_none())),
            time: get_key(find_typed(CellType::Time)),
            level,
            event: get_key(template.or(record_type).or_else(|| find_typed(CellType::CallSite))),
        };
        if record_keys.event.is_none() {
            let is_code = |(_, values): &&KeyValues<'_>| {
                is_typical(values, |value| is_message_code(value) || value.parse::<u32>().is_ok())
            };
            record_keys.event = get_key(find_named(&EVENT_KEYS).filter(is_code));
            let is_valid = record_keys.has_event() && identifies_events(all_lines, |line| record_keys.split_line(line));
            record_keys.event.take_if(|_| !is_valid);
        }
        (!keys.is_empty()).then_some(record_keys)
    }

    pub fn has_event(&self) -> bool {
        self.event.is_some()
    }

    pub fn split_line(&self, line: &str) -> LineParts {
        let mut ranges: [Option<Range<usize>>; 4] = Default::default();
        scan_pairs(line, &mut |key, value| {
            for (own_key, range) in [&self.message, &self.time, &self.level, &self.event].into_iter().zip(&mut ranges) {
                if own_key.as_deref() == Some(key) && range.is_none() {
                    range.clone_from(&value);
                }
            }
        });
        let [message, time, level, event] = ranges;
        LineParts::new(line, message, time, level, event)
    }
}

/// Passes the pairs of `line` to `on_pair`. A truncated record yields the pairs before the cut.
fn scan_pairs(line: &str, on_pair: &mut PairHandler<'_>) {
    _ = if line.starts_with('{') { scan_json_pairs(line, on_pair) } else { scan_logfmt_pairs(line, on_pair) };
}

/// Returns the keys of `lines` in order of first occurrence.
fn collect_values<'a>(lines: &[&'a str]) -> Vec<KeyValues<'a>> {
    let mut keys: Vec<KeyValues<'a>> = Vec::new();
    for &line in lines {
        scan_pairs(line, &mut |key, value| {
            let value = value.map(|value| &line[value]);
            match keys.iter_mut().find(|(known, _)| known == key) {
                Some((_, values)) => values.extend(value),
                None => keys.push((key.to_owned(), value.into_iter().collect())),
            }
        });
    }
    keys
}

fn has_name(key: &str, name: &str) -> bool {
    key.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase()).eq(name.bytes())
}

/// Whether `value` is one word, such as `USER_LOGIN`.
fn is_type_name(value: &str) -> bool {
    !value.is_empty() && !value.contains(' ')
}
