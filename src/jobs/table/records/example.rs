//! Locates the values of named fields in example records, and infers the example record from its values.

use std::cmp::Reverse;
use std::ops::Range;

use super::signature::{get_signature, iter_text_words};
use crate::infer::has_whole_value;
use crate::text::indentation::{get_indentation, is_blank, is_nested};
use crate::text::lexer::is_word_char;

/// The maximum distance in lines between the first and the last value of an inferred record.
const MAX_VALUE_DISTANCE: usize = 200;
/// The characters that join words to one value, as in `10.0.0.1` or `eth0/1`.
const CONNECTORS: [char; 4] = ['.', '-', '/', '_'];

/// A field as the user gave it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct NamedValue<'a> {
    pub name: &'a str,
    pub value: &'a str,
    /// Selects an occurrence of `value` in the record, from 1.
    pub occurrence: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ValuePosition {
    pub line: usize,
    pub bytes: Range<usize>,
}

/// Returns the most plausible occurrences of `field` in `lines[record]`, in order. Several are an ambiguity.
pub(crate) fn rank_value_positions(lines: &[&str], record: Range<usize>, field: NamedValue<'_>) -> Vec<ValuePosition> {
    let find_in_line = |line: usize| {
        let matches = lines[line].match_indices(field.value).filter(|_| !field.value.is_empty());
        matches.map(move |(start, value)| ValuePosition { line, bytes: start..start + value.len() })
    };
    let split_line =
        |ValuePosition { line, bytes }: &ValuePosition| (&lines[*line][..bytes.start], &lines[*line][bytes.end..]);
    let mut positions: Vec<_> = record.flat_map(find_in_line).collect();
    retain_best(&mut positions, |position| {
        let (before, after) = split_line(position);
        !before.ends_with(is_word_char) && !after.starts_with(is_word_char)
    });
    if let Some(occurrence) = field.occurrence {
        return occurrence.checked_sub(1).and_then(|index| positions.get(index).cloned()).into_iter().collect();
    }
    retain_best(&mut positions, |position| {
        let (before, after) = split_line(position);
        let is_joined = before.strip_suffix(CONNECTORS).is_some_and(|rest| rest.ends_with(is_word_char))
            || after.strip_prefix(CONNECTORS).is_some_and(|rest| rest.starts_with(is_word_char));
        (!is_joined, count_name_words(field.name, before))
    });
    positions
}

/// Returns the record around the closest lines that together contain all `values`, or `None` if there are none.
pub(crate) fn infer_example_record(lines: &[&str], values: &[&str]) -> Option<Range<usize>> {
    let window = find_value_window(lines, values, has_whole_value)
        .or_else(|| find_value_window(lines, values, |line, value| line.contains(value)))?;
    let start = find_record_start(lines, window.clone());
    let (indentation, signature) = (get_indentation(lines[start]), get_signature(lines[start]));
    let is_inner = |line: &&str| is_blank(line) || is_nested(line, indentation);
    let is_block = lines[start + 1..window.end].iter().all(is_inner);
    let is_next = |line: &&str| match is_block {
        true => !is_inner(line),
        false => is_blank(line) || (get_signature(line) == signature && get_indentation(line) == indentation),
    };
    let end = lines[window.end..].iter().position(is_next).map_or(lines.len(), |offset| window.end + offset);
    Some(start..end)
}

/// Keeps the `items` with the highest `score`.
fn retain_best<T, S: Ord>(items: &mut Vec<T>, score: impl Fn(&T) -> S) {
    let best = items.iter().map(&score).max();
    items.retain(|item| Some(score(item)) == best);
}

/// Counts the words of the field `name` that occur in `text`, ignoring case.
fn count_name_words(name: &str, text: &str) -> usize {
    iter_text_words(name).filter(|part| iter_text_words(text).any(|word| word.eq_ignore_ascii_case(part))).count()
}

/// Returns the shortest range of `lines` that has all `values`. One that has them in the given order and has no blank
/// line is preferred, because any other may join the end of a record with the start of the next.
fn find_value_window(lines: &[&str], values: &[&str], contains: fn(&str, &str) -> bool) -> Option<Range<usize>> {
    let (mut last_indexes, mut windows) = (vec![None; values.len()], Vec::new());
    for (index, line) in lines.iter().enumerate() {
        for (last_index, _) in last_indexes.iter_mut().zip(values).filter(|(_, value)| contains(line, value)) {
            *last_index = Some(index);
        }
        let start = last_indexes.iter().copied().min().flatten().filter(|start| index - start <= MAX_VALUE_DISTANCE);
        if let Some(start) = start.filter(|_| last_indexes.contains(&Some(index))) {
            let has_blank_line = lines[start..index].iter().any(|line| is_blank(line));
            windows.push(((has_blank_line, Reverse(last_indexes.is_sorted()), index - start), start..index + 1));
        }
    }
    windows.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, window)| window)
}

/// Returns the index of the first line of the record that contains `lines[window]`.
fn find_record_start(lines: &[&str], window: Range<usize>) -> usize {
    let text_lines = || lines[window.clone()].iter().filter(|line| !is_blank(line));
    let min_width = text_lines().map(|line| get_indentation(line).len()).min().unwrap_or(0);
    let first = lines[window.start];
    if text_lines().skip(1).all(|line| is_nested(line, get_indentation(first))) {
        return window.start;
    }
    let is_parent = |line: &&str| !is_blank(line) && get_indentation(line).len() < min_width;
    let is_peer = |line: &&str| get_signature(line) == get_signature(first);
    let parent = lines[..window.start].iter().rposition(is_parent);
    let children = parent.into_iter().flat_map(|index| lines[index + 1..].iter().take_while(|line| !is_parent(line)));
    if let Some(index) = parent.filter(|_| children.copied().filter(is_peer).count() == 1) {
        return index;
    }
    // The first record shows which lines precede the first value: those that recur.
    let first_peer = lines.iter().position(is_peer).unwrap_or(window.start);
    let is_recurring = |line: &&&str| {
        !is_blank(line) && lines[first_peer..].iter().any(|other| get_signature(other) == get_signature(line))
    };
    let lead_count = lines[..first_peer].iter().rev().take(MAX_VALUE_DISTANCE).take_while(is_recurring).count();
    let signature = get_signature(lines[first_peer - lead_count]);
    let paragraph_start = lines[..window.start].iter().rposition(|line| is_blank(line)).map_or(0, |index| index + 1);
    (paragraph_start..=window.start).rfind(|&index| get_signature(lines[index]) == signature).unwrap_or(paragraph_start)
}
