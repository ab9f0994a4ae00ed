//! Adds a condition to a record regex that excludes the counter-examples: an inner line that a record must have or must
//! lack, or a prefix that its start line must not have.
//!
//! Each condition is a negative lookahead for a literal, so it adds no ambiguity to a backtracking-safe regex.

use std::ops::Range;

use super::affixes::{build_prefixed_line, split_at_name};
use super::fit::{FittedRegex, fit_regex};
use super::sample::RecordSample;
use crate::regex::expr::Expr;
use crate::regex::expr::record::{LineQuantifier, LineRun, RecordRegex};
use crate::regex::matcher::record::RecordMatcher;
use crate::text::fraction::fraction;
use crate::text::indentation::{get_indentation, strip_indentation};
use crate::text::lexer::{is_word_char, split_runs};

/// The negative log prior of each condition.
const REQUIRED_LINE_COST: f32 = 3.0;
const EXCLUDED_LINE_COST: f32 = 3.5;
const EXCLUDED_START_COST: f32 = 8.5;
/// The additional cost of a condition on a whole line, and not only on its key.
const VALUE_COST: f32 = 2.0;
/// The cost of a condition on a whole line that excludes only the counter-examples, and so explains nothing.
const MEMORIZATION_COST: f32 = 4.0;
/// The cost of losing all matches of the unrestricted regex.
const LOST_MATCHES_COST: f32 = 3.0;
/// The maximum number of line prefixes that are tried for each condition.
const MAX_PREFIXES: usize = 12;

/// Returns the best restriction of `base` by each condition, with its cost. They need lookahead.
pub(super) fn restrict_regex(base: &FittedRegex, sample: &RecordSample<'_>) -> Vec<(f32, FittedRegex)> {
    let regex = &base.regex;
    let examples: Vec<&[&str]> = sample.iter_examples().collect();
    let rejected = base.records.iter().filter(|record| sample.is_rejected(record));
    let rejected: Vec<&[&str]> = rejected.map(|record| &sample.lines[record.clone()]).collect();
    let evaluate = |prior_cost: f32, is_value: bool, restricted: Option<RecordRegex>| {
        let fitted = fit_regex(restricted?, sample).filter(|fitted| fitted.excludes_negatives(sample))?;
        // Otherwise the rest of a rejected record could become a match of its own.
        let is_base_start =
            |record: &Range<usize>| base.records.binary_search_by_key(&record.start, |it| it.start).is_ok();
        let lost_count = fitted.records.iter().all(is_base_start).then(|| base.records.len() - fitted.records.len())?;
        let value_cost = VALUE_COST + if lost_count <= rejected.len() { MEMORIZATION_COST } else { 0.0 };
        let loss_cost = LOST_MATCHES_COST * fraction(lost_count, base.records.len());
        Some((prior_cost + loss_cost + if is_value { value_cost } else { 0.0 }, fitted))
    };
    let select_best = |prior_cost, prefixes: Vec<&str>, restrict: fn(&RecordRegex, &str) -> Option<RecordRegex>| {
        let scored = prefixes.into_iter().filter_map(|it| evaluate(prior_cost, !is_key(it), restrict(regex, it)));
        scored.min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let restrictions = [
        select_best(REQUIRED_LINE_COST, find_distinctive_prefixes(regex, &examples, &rejected), require_line),
        select_best(EXCLUDED_LINE_COST, find_distinctive_prefixes(regex, &rejected, &examples), exclude_line),
        evaluate(EXCLUDED_START_COST, false, exclude_starts(regex, &examples, &rejected)),
    ];
    restrictions.into_iter().flatten().collect()
}

/// Returns the keys and whole lines that start an inner line in every record of `inside`, and in none of `outside`.
fn find_distinctive_prefixes<'a>(regex: &RecordRegex, inside: &[&[&'a str]], outside: &[&[&'a str]]) -> Vec<&'a str> {
    let is_indented = regex.body.first().is_some_and(|run| run.is_indented);
    let list_texts = |record: &&[&'a str]| -> Vec<&'a str> {
        let indentation = if is_indented { get_indentation(record[0]) } else { "" };
        record[1..].iter().filter_map(|line| line.strip_prefix(indentation)).collect()
    };
    let [inside, outside] = [inside, outside].map(|records| records.iter().map(list_texts).collect::<Vec<_>>());
    let is_distinctive = |prefix: &&str| {
        let has_prefix = |texts: &Vec<&str>| texts.iter().any(|text| text.starts_with(prefix));
        prefix.contains(char::is_alphabetic) && inside.iter().all(has_prefix) && !outside.iter().any(has_prefix)
    };
    let prefixes = inside[0].iter().map(|text| get_key(text)).chain(inside[0].iter().copied());
    prefixes.filter(is_distinctive).take(MAX_PREFIXES).collect()
}

/// Returns `text` through the character after its first name.
fn get_key(text: &str) -> &str {
    &text[..text.ceil_char_boundary(text.len() - split_at_name(text).2.len() + 1)]
}

fn is_key(prefix: &str) -> bool {
    prefix == get_key(prefix) && !prefix.ends_with(is_word_char)
}

/// Splits the first run of the body at a line that starts with `prefix`. A lazy run could leave the record to find one.
fn require_line(regex: &RecordRegex, prefix: &str) -> Option<RecordRegex> {
    let (run, later_runs) = regex.body.split_first()?;
    let any_lines = LineRun { quantifier: LineQuantifier::ZeroOrMore, ..run.clone() };
    let text = build_prefixed_line(Expr::literal(prefix));
    let required = LineRun { text, negative_lookahead: None, quantifier: LineQuantifier::One, ..run.clone() };
    let body = [&[add_excluded_prefix(&any_lines, prefix), required, any_lines], later_runs].concat();
    matches!(run.quantifier, LineQuantifier::ZeroOrMore | LineQuantifier::OneOrMore).then(|| RecordRegex {
        body,
        single_line_tail: None,
        is_body_optional: false,
        ..regex.clone()
    })
}

/// Makes the match fail at a line of the first run that starts with `prefix`.
fn exclude_line(regex: &RecordRegex, prefix: &str) -> Option<RecordRegex> {
    let (run, later_runs) = regex.body.split_first()?;
    // Without a closing line, the match would otherwise only end early.
    let excluded_next = later_runs.is_empty().then(|| LineRun { quantifier: LineQuantifier::One, ..run.clone() });
    let body = [&[add_excluded_prefix(run, prefix)], later_runs].concat();
    Some(RecordRegex { body, excluded_next, is_body_optional: false, ..regex.clone() })
}

fn add_excluded_prefix(run: &LineRun, prefix: &str) -> LineRun {
    let prefixes = run.negative_lookahead.iter().cloned().chain([Expr::literal(prefix)]);
    LineRun { negative_lookahead: Some(Expr::alternation(prefixes)), ..run.clone() }
}

/// Excludes the start line of each of `rejected` by the fewest leading tokens that no example starts with.
fn exclude_starts(regex: &RecordRegex, examples: &[&[&str]], rejected: &[&[&str]]) -> Option<RecordRegex> {
    let matcher = RecordMatcher::new(regex);
    let get_start = |record: &&[&str]| {
        let index = record.iter().position(|line| matcher.is_start_line(line)).unwrap_or(0);
        strip_indentation(record[index]).to_owned()
    };
    let example_starts: Vec<String> = examples.iter().map(get_start).collect();
    let find_prefix = |start: String| {
        let mut prefix = String::new();
        let is_found = split_runs(&start, is_word_char, |_| true).any(|token| {
            prefix += token;
            !example_starts.iter().any(|example| example.starts_with(&prefix))
        });
        is_found.then(|| Expr::literal(prefix))
    };
    let prefixes: Vec<Expr> = rejected.iter().map(get_start).map(find_prefix).collect::<Option<_>>()?;
    Some(RecordRegex { excluded_start: Some(Expr::alternation(prefixes)), ..regex.clone() })
}
