//! Groups the words of a header into column titles, by the evidence of its rule and of the rows below it.

use super::words::{SampleLine, Word};
use crate::text::fraction::fraction_where;

/// The fraction of the rows that must agree on a column for which the header gives no evidence.
const MIN_AGREEING_FRACTION: f32 = 0.8;
/// A word up to this length, such as `ID`, is a part of a title rather than the title of an empty column.
const MAX_SUFFIX_BYTES: usize = 2;
/// How much more a value that spans two words counts if the second reads as a part of the same title.
const SUFFIX_WEIGHT: usize = 3;

/// Returns the titles of `header`. A first column that has no title gets one with an empty byte range.
pub(super) fn find_titles(header: &SampleLine<'_>, rule: Option<&str>, rows: &[&SampleLine<'_>]) -> Vec<Word> {
    let rule: Vec<char> = rule.unwrap_or_default().trim_end().chars().collect();
    let words = &header.words;
    let verdicts: Vec<Option<bool>> = (words.array_windows())
        .map(|[left, right]| {
            find_rule_boundary(&rule, left, right).or_else(|| find_row_boundary(header.text, rows, left, right))
        })
        .collect();
    let has_narrow_gap = |index: usize| words.get(index + 1).is_none_or(|next| next.start == words[index].end + 1);
    let has_narrow_gutters = (0..verdicts.len()).any(|index| verdicts[index] == Some(true) && has_narrow_gap(index));
    let has_value_per_word = fraction_where(rows, |row| row.words.len() == words.len()) >= MIN_AGREEING_FRACTION;
    let mut titles: Vec<Word> = find_label_column(header, rows).into_iter().chain(words.first().cloned()).collect();
    for (index, [left, right]) in words.array_windows().enumerate() {
        // An empty column is exactly as wide as its title.
        let is_empty_column = || match count_values(rows, right) {
            0 => has_narrow_gap(index + 1) && !is_suffix(left.get_text(header.text), right.get_text(header.text)),
            _ => index > 0 && has_narrow_gap(index - 1) && !is_capitalized(left.get_text(header.text)),
        };
        match titles.last_mut() {
            Some(title)
                if !verdicts[index]
                    .unwrap_or_else(|| has_value_per_word || (has_narrow_gutters && is_empty_column())) =>
            {
                title.extend_to(right)
            }
            _ => titles.push(right.clone()),
        }
    }
    titles
}

/// Returns whether `rule` has a boundary between `left` and `right`, or `None` if it does not mark columns there.
fn find_rule_boundary(rule: &[char], left: &Word, right: &Word) -> Option<bool> {
    let has_segments =
        rule.iter().skip_while(|&&c| c == ' ').skip(1).collect::<Vec<_>>().array_windows().any(|[a, b]| a != b);
    let between = rule.get(left.end.checked_sub(1)?..=right.start).filter(|_| has_segments)?;
    let has_boundary = between.iter().any(|&c| c != between[0] || c == ' ');
    (has_boundary || right.start == left.end + 1).then_some(has_boundary)
}

/// Returns whether `rows` have separate values under `left` and `right`, or `None` if one of them has no values.
fn find_row_boundary(header: &str, rows: &[&SampleLine<'_>], left: &Word, right: &Word) -> Option<bool> {
    if right.start > left.end + 1 {
        return Some(true);
    }
    let (mut spanning_count, mut separate_count, mut left_aligned_count) = (0, 0, 0);
    for row in rows {
        let Some(value) = row.find_word(left.end..right.end) else { continue };
        // A right-aligned number may be wider than its title, and a left-aligned value may overflow.
        let is_spanning = value.start < left.end || (value.start == left.end && value.end != right.end);
        spanning_count += usize::from(is_spanning);
        separate_count += usize::from(!is_spanning);
        left_aligned_count += usize::from(value.start == right.start && value.end != right.end);
    }
    // A few values span two titles if they overflow, and a few phrases have a space between them by chance.
    let is_continued = continues_phrase(left.get_text(header), right.get_text(header));
    let weight = if is_continued { SUFFIX_WEIGHT } else { 1 };
    let is_inside_phrase = |row: &&SampleLine<'_>| {
        row.words
            .array_windows()
            .any(|[first, second]| first.overlaps(left) && second.overlaps(right) && second.start == first.end + 1)
    };
    if is_continued && !rows.is_empty() && rows.iter().all(is_inside_phrase) {
        return Some(false);
    }
    let left_count = count_values(rows, left);
    let is_modifier = is_capitalized(left.get_text(header)) && left_count <= spanning_count;
    if spanning_count > 0 && (is_modifier || spanning_count * weight >= separate_count) {
        return Some(false);
    }
    // Values such as `host:port` are aligned at the colon of their title, and start with it only by chance.
    let is_left_aligned = left_aligned_count > 0 && !right.get_text(header).contains(':');
    (separate_count > 0 && (is_left_aligned || left_count > 0)).then_some(true)
}

fn count_values(rows: &[&SampleLine<'_>], title: &Word) -> usize {
    rows.iter().filter(|row| row.find_word(title.start..title.end).is_some()).count()
}

/// Whether `word` is written as the first word of a title usually is, such as `Local`.
fn is_capitalized(word: &str) -> bool {
    word.strip_prefix(char::is_uppercase).is_some_and(|rest| !rest.is_empty() && rest.chars().all(char::is_lowercase))
}

/// Whether `word` reads as the continuation of a title that starts with `previous`.
fn is_suffix(previous: &str, word: &str) -> bool {
    word.len() <= MAX_SUFFIX_BYTES || continues_phrase(previous, word)
}

/// Whether `word` is bracketed, or is lowercase after a capitalized `previous`.
fn continues_phrase(previous: &str, word: &str) -> bool {
    word.starts_with(['(', '[']) || (word.starts_with(char::is_lowercase) && !previous.starts_with(char::is_lowercase))
}

/// Returns the position of the row labels left of the first title, as in the output of `free`.
fn find_label_column(header: &SampleLine<'_>, rows: &[&SampleLine<'_>]) -> Option<Word> {
    let (first_title, first_label) = (header.words.first()?, rows.first()?.words.first()?);
    let has_label = |row: &&SampleLine<'_>| {
        let is_label = |word: &Word| word.end < first_title.start && word.shares_edge(first_label);
        row.words.first().is_some_and(is_label) && row.find_word(first_title.start..first_title.end).is_some()
    };
    (fraction_where(rows, has_label) >= MIN_AGREEING_FRACTION).then(|| Word { bytes: 0..0, ..first_label.clone() })
}

/// Returns the name of each of `titles` of `header`, and how many of the last `lines_above` are part of the header.
pub(super) fn join_stacked_titles(
    titles: &[Word],
    header: &SampleLine<'_>,
    lines_above: &[SampleLine<'_>],
) -> (Vec<String>, usize) {
    let mut names: Vec<String> = titles.iter().map(|title| title.get_text(header.text).to_owned()).collect();
    let upper_lines = lines_above.iter().rev().map_while(|line| split_upper_line(line, titles));
    let mut line_count = 0;
    for upper_titles in upper_lines {
        line_count += 1;
        for (index, text) in upper_titles {
            names[index] = format!("{text} {}", names[index]).trim_end().to_owned();
        }
    }
    (names, line_count)
}

/// Returns the phrases of `line` with the indexes of the `titles` that they are aligned above, unless one is not.
fn split_upper_line<'a>(line: &SampleLine<'a>, titles: &[Word]) -> Option<Vec<(usize, &'a str)>> {
    let mut phrases: Vec<(usize, Word)> = Vec::new();
    for word in &line.words {
        let index = titles.iter().position(|title| title.overlaps(word));
        match phrases.last_mut() {
            Some((last_index, phrase))
                if word.start == phrase.end + 1 && index.is_none_or(|index| index == *last_index) =>
            {
                phrase.extend_to(word);
            }
            _ => phrases.push((index?, word.clone())),
        }
    }
    let is_title = |(index, phrase): &(usize, Word)| {
        let text = phrase.get_text(line.text);
        phrase.shares_edge(&titles[*index])
            && titles.get(index + 1).is_none_or(|next| phrase.end < next.start)
            && text.contains(char::is_alphabetic)
            && !text.ends_with(':')
    };
    // One phrase at the left margin is the title of the table.
    let is_stacked = phrases.last().is_some_and(|(index, _)| *index > 0) && phrases.iter().all(is_title);
    is_stacked.then(|| phrases.iter().map(|(index, phrase)| (*index, phrase.get_text(line.text))).collect())
}
