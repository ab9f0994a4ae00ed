//! Short substitutes for lines that exceed the size limit of an example.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// How many occurrences of each ASCII delimiter are kept.
const DELIMITER_OCCURRENCES: usize = 16;
/// How many distinct characters are kept.
const MAX_DISTINCT_CHARS: usize = 2000;
/// The bytes kept on each side of an ASCII character, per variant. They differ so that no length is constant.
const CONTEXT_BYTES: [usize; 2] = [24, 37];
/// The bytes kept at each end of the line, as a multiple of the context.
const END_CONTEXT_FACTOR: usize = 8;

/// Returns two abbreviations of `line`, separated by a line feed, from which a regex for `line` can be inferred.
///
/// Each keeps both ends, the first occurrence of each of `field_values` and of each character, and the first
/// occurrences of each delimiter, which hold the structure of the line.
pub(super) fn abbreviate_line(line: &str, field_values: &[&str]) -> String {
    let mut counts = FxHashMap::<char, usize>::default();
    let (mut with_context, mut without_context) = (Vec::new(), Vec::new());
    for (offset, character) in line.char_indices() {
        if counts.len() >= MAX_DISTINCT_CHARS && !character.is_ascii() {
            continue;
        }
        let count = counts.entry(character).or_default();
        *count += 1;
        let is_delimiter = character.is_ascii_punctuation() || matches!(character, ' ' | '\t');
        let max_count = if is_delimiter { DELIMITER_OCCURRENCES } else { 1 };
        let ranges = if character.is_ascii() { &mut with_context } else { &mut without_context };
        ranges.extend((*count <= max_count).then_some(offset..offset + character.len_utf8()));
    }
    with_context
        .extend(field_values.iter().filter_map(|value| line.find(value).map(|start| start..start + value.len())));
    let abbreviate = |context: usize| {
        let widen = |range: &Range<usize>, margin: usize| {
            line.floor_char_boundary(range.start.saturating_sub(margin))..line.ceil_char_boundary(range.end + margin)
        };
        let ends = [0, line.len()].map(|offset| widen(&(offset..offset), END_CONTEXT_FACTOR * context));
        let contexts = with_context.iter().map(|range| widen(range, context));
        join_ranges(line, contexts.chain(ends).chain(without_context.iter().cloned()).collect())
    };
    CONTEXT_BYTES.map(abbreviate).join("\n")
}

/// Concatenates the union of `ranges` of `line`.
fn join_ranges(line: &str, mut ranges: Vec<Range<usize>>) -> String {
    ranges.sort_unstable_by_key(|range| range.start);
    let (mut joined, mut copied_end) = (String::new(), 0);
    for range in ranges {
        joined.push_str(line.get(range.start.max(copied_end)..range.end).unwrap_or_default());
        copied_end = copied_end.max(range.end);
    }
    joined
}
