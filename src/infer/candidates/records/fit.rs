//! Measures how well the matches of a record regex resemble the examples.

use std::ops::Range;

use super::sample::RecordSample;
use super::starts::COMMENT_MARKERS;
use crate::infer::layout::record::{CLOSING_BRACKETS, OPENING_BRACKETS};
use crate::regex::expr::record::{LineQuantifier, RecordRegex};
use crate::regex::matcher::record::RecordMatcher;
use crate::text::indentation::{get_indentation, strip_indentation};

/// The value of a match of one line. A match that resembles the examples has 1, and one that does not has -1.
const SINGLE_LINE_VALUE: f32 = 0.5;
/// The fraction of single-line matches above which the examples were selected for having several lines.
const MAX_SINGLE_LINE_FRACTION: f32 = 0.5;
/// The additional value of a match that includes its lead lines.
const LEAD_VALUE: f32 = 0.1;

/// A regex that reproduces the examples, and its matches in the sample.
#[derive(Debug)]
pub(super) struct FittedRegex {
    pub regex: RecordRegex,
    pub records: Vec<Range<usize>>,
    /// The sum of the values of `records`.
    pub value: f32,
    /// The fraction of `records` that do not resemble the examples.
    pub outlier_fraction: f32,
}

impl FittedRegex {
    /// Whether no match contains a negative line of `sample`.
    pub fn excludes_negatives(&self, sample: &RecordSample<'_>) -> bool {
        !self.records.iter().any(|record| sample.is_rejected(record))
    }
}

/// A property of a match that suggests a wrong start or end, unless an example has it too.
type Anomaly = fn(&[&str], &RecordMatcher) -> bool;

/// Runs `regex` on `sample`. Returns `None` unless every example is exactly one of its matches.
pub(super) fn fit_regex(regex: RecordRegex, sample: &RecordSample<'_>) -> Option<FittedRegex> {
    let (matcher, lines) = (RecordMatcher::new(&regex), &sample.lines);
    if !sample.examples.iter().all(|example| matcher.measure_record(&lines[example.start..]) == Some(example.len())) {
        return None;
    }
    let records = matcher.find_records(lines).ok()?;
    if !sample.examples.iter().all(|example| records.contains(example)) {
        return None;
    }
    let mut anomalies: Vec<Anomaly> =
        vec![starts_with_comment, starts_with_closing_bracket, ends_with_opening_bracket, continues_after_semicolon];
    // Only a lazy run can pass over the end of a record.
    if regex.body.iter().any(|run| run.quantifier == LineQuantifier::LazyZeroOrMore) {
        anomalies.push(contains_start_line);
    }
    anomalies.retain(|has_anomaly| !sample.iter_examples().any(|example| has_anomaly(example, &matcher)));
    let single_line_count = records.iter().filter(|record| record.len() == 1).count();
    let allows_single_lines = single_line_count as f32 <= MAX_SINGLE_LINE_FRACTION * records.len() as f32;
    let compute_value = |record: &Range<usize>| match &lines[record.clone()] {
        record if anomalies.iter().any(|has_anomaly| has_anomaly(record, &matcher)) => -1.0,
        [_] if allows_single_lines => SINGLE_LINE_VALUE,
        [_] => -1.0,
        record if !matcher.is_start_line(record[0]) => 1.0 + LEAD_VALUE,
        _ => 1.0,
    };
    let values: Vec<f32> = records.iter().map(compute_value).collect();
    let outlier_fraction = values.iter().filter(|&&value| value < 0.0).count() as f32 / values.len() as f32;
    Some(FittedRegex { regex, records, value: values.iter().sum(), outlier_fraction })
}

fn starts_with_comment(record: &[&str], _: &RecordMatcher) -> bool {
    let is_marker = |c: char| COMMENT_MARKERS.contains(c);
    let rest = strip_indentation(record[0]).strip_prefix(is_marker);
    rest.is_some_and(|rest| rest.starts_with(|c| c == ' ' || is_marker(c)))
}

fn starts_with_closing_bracket(record: &[&str], _: &RecordMatcher) -> bool {
    strip_indentation(record[0]).starts_with(CLOSING_BRACKETS)
}

fn ends_with_opening_bracket(record: &[&str], _: &RecordMatcher) -> bool {
    record[record.len() - 1].ends_with(OPENING_BRACKETS)
}

fn continues_after_semicolon(record: &[&str], matcher: &RecordMatcher) -> bool {
    record[..record.len() - 1].iter().find(|line| matcher.is_start_line(line)).is_some_and(|line| line.ends_with(';'))
}

/// Whether `record` has a second start line at its own indentation, other than its last line.
fn contains_start_line(record: &[&str], matcher: &RecordMatcher) -> bool {
    let is_start = |line: &&&str| get_indentation(line) == get_indentation(record[0]) && matcher.is_start_line(line);
    record[..record.len() - 1].iter().filter(is_start).nth(1).is_some()
}
