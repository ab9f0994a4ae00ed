//! Finds the columns of a table without a header, from the positions that are blank in nearly all rows.

use std::ops::Range;

use super::words::{SampleLine, Word};
use crate::infer::layout::has_digit;
use crate::text::fraction::fraction_where;
use crate::text::lexicon::is_month_or_weekday;
use crate::text::timestamp::is_timestamp;

/// One row in this many may cross a gutter.
const ROWS_PER_OVERFLOW: usize = 20;
/// Columns start before this position.
const MAX_POSITION: usize = 1000;
/// After a gutter of one space, the fraction of the rows that must have a value at the edge of a column.
const MIN_ALIGNED_FRACTION: f32 = 0.9;
/// The maximum number of words in a timestamp.
const MAX_TIMESTAMP_WORDS: usize = 6;

/// Returns one word that spans each column, or `None` if `rows` read as sentences or as a log.
pub(super) fn find_column_spans(rows: &[&SampleLine<'_>]) -> Option<Vec<Word>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut is_in_text = false;
    for span in find_occupied_spans(rows) {
        let is_narrow = spans.last().is_some_and(|last| span.start == last.end + 1);
        let is_filled = fraction_where(rows, |row| row.find_word(span.clone()).is_some()) >= 0.1;
        match spans.last_mut() {
            Some(last) if !is_filled || (is_narrow && (is_in_text || !is_aligned(rows, &span))) => {
                (last.end, is_in_text) = (span.end, true);
            }
            _ => {
                spans.push(span);
                is_in_text = false;
            }
        }
    }
    merge_timestamps(rows, &mut spans);
    let create_word = |span: &Range<usize>| Word { bytes: 0..0, start: span.start, end: span.end };
    (spans.len() >= 2 && is_table(rows, &spans)).then(|| spans.iter().map(create_word).collect())
}

/// Returns the runs of positions between the gutters.
fn find_occupied_spans(rows: &[&SampleLine<'_>]) -> Vec<Range<usize>> {
    let mut counts = [0; MAX_POSITION];
    for word in rows.iter().flat_map(|row| &row.words) {
        counts.iter_mut().take(word.end).skip(word.start).for_each(|count| *count += 1);
    }
    let is_occupied = |count: &usize| *count > rows.len() / ROWS_PER_OVERFLOW;
    let (mut spans, mut start) = (Vec::new(), 0);
    for run in counts.chunk_by(|a, b| is_occupied(a) == is_occupied(b)) {
        spans.extend(is_occupied(&run[0]).then_some(start..start + run.len()));
        start += run.len();
    }
    spans
}

fn is_aligned(rows: &[&SampleLine<'_>], span: &Range<usize>) -> bool {
    let has_value_at = |position: usize| fraction_where(rows, |row| row.find_word(position..position + 1).is_some());
    has_value_at(span.start).max(has_value_at(span.end - 1)) >= MIN_ALIGNED_FRACTION
}

/// Returns the words of `row` that overlap `span`.
fn get_text<'a>(row: &SampleLine<'a>, span: &Range<usize>) -> &'a str {
    let mut words = row.words.iter().filter(|word| word.start < span.end && span.start < word.end);
    words.next().map_or("", |first| &row.text[first.bytes.start..words.next_back().unwrap_or(first).bytes.end])
}

/// Joins the adjacent `spans` that hold the parts of one timestamp.
fn merge_timestamps(rows: &[&SampleLine<'_>], spans: &mut Vec<Range<usize>>) {
    let mut first = 0;
    while first < spans.len() {
        let holds_timestamps = |&last: &usize| {
            fraction_where(rows, |row| is_date_or_time(get_text(row, &(spans[first].start..spans[last].end)))) >= 0.8
        };
        if let Some(last) = (first + 1..spans.len().min(first + MAX_TIMESTAMP_WORDS)).rfind(holds_timestamps) {
            spans[first].end = spans[last].end;
            spans.drain(first + 1..=last);
        }
        first += 1;
    }
}

/// Whether `text` is a timestamp, or a month with two numbers, such as `May  4  2019` or `4 May 09:30`.
fn is_date_or_time(text: &str) -> bool {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b':');
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [month, day, rest] | [day, month, rest] if is_month_or_weekday(month) && day.len() <= 2 => {
            is_number(day) && is_number(rest) && rest.len() >= 4
        }
        _ => is_timestamp(text),
    }
}

/// Whether `rows` are padded to align, or else have a key and a text. Sentences and logs can be aligned by chance.
fn is_table(rows: &[&SampleLine<'_>], spans: &[Range<usize>]) -> bool {
    let fraction_in =
        |span: &Range<usize>, test: fn(&str) -> bool| fraction_where(rows, |row| test(get_text(row, span)));
    let last_start = spans[spans.len() - 1].start;
    let is_padded = |row: &&SampleLine<'_>| {
        row.words.array_windows().any(|[left, right]| right.start > left.end + 1 && right.start <= last_start)
    };
    let is_key = |text: &str| has_digit(text) && text.chars().all(char::is_alphanumeric);
    let has_constant = spans.iter().any(|span| rows.iter().all(|row| get_text(row, span) == get_text(rows[0], span)));
    fraction_in(&spans[0], |text| is_timestamp(text.trim_matches(['[', ']']))) < 0.5
        && (fraction_where(rows, is_padded) >= 0.3 || (fraction_in(&spans[0], is_key) >= 0.9 && !has_constant))
}
