//! Locates the text by which a producer identifies an event.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::infer::layout::MessageLocator;
use crate::text::lexer::{is_word_char, split_words};
use crate::text::shape::hash_line_shape;

/// Returns the byte range of the identifier in `example`, a line like `lines`. In a record it includes the key.
pub(super) fn find_event_identifier(lines: &[&str], example: &str) -> Option<Range<usize>> {
    let mut locator = MessageLocator::default();
    locator.detect_layouts(&select_distinct_shapes(lines), lines);
    let parts = locator.split_line(example);
    if !is_record(example) {
        return parts.event;
    }
    // A record keeps its data in other keys, so a message without data identifies the event too.
    let is_constant =
        |message: &Range<usize>| message.start > 0 && !example[message.clone()].contains(|c: char| c.is_ascii_digit());
    let value = parts.event.or(Some(parts.message).filter(is_constant))?;
    let before_key = example[..value.start].trim_end_matches(|c| !is_word_char(c)).trim_end_matches(is_word_char);
    Some(before_key.len()..value.end + usize::from(example[value.end..].starts_with('"')))
}

/// Whether `line` starts like a JSON object or a list of `key=value` pairs.
pub(super) fn is_record(line: &str) -> bool {
    line.starts_with('{') || line.split(' ').next().is_some_and(|word| word.contains('='))
}

/// Keeps the first line of each shape, so that a frequent message is not taken for a header.
fn select_distinct_shapes<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let (mut words, mut seen_shapes) = (Vec::new(), FxHashSet::default());
    let has_new_shape = |line: &&str| {
        words.clear();
        split_words(line, &mut words);
        seen_shapes.insert(hash_line_shape(line, &words, |_, _| 0))
    };
    lines.iter().copied().filter(has_new_shape).collect()
}
