//! Finds the values that a rule leaves unchanged, although they resemble those that its pairs change.
//!
//! A value is similar if it has the named pattern of a changed value, or else its shape. A plain word or number has no
//! similar values, because its shape says too little.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Pair, Rule};
use crate::infer::candidates::edits::text::has_digit;
use crate::patterns::{UserPattern, recognize_pattern};
use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex};
use crate::regex::matcher::Matcher;
use crate::text::lexer::split_runs;
use crate::text::lines::split_lines;
use crate::text::shape::{Granularity, hash_shape};

/// The number of changes in the pairs from which patterns and shapes are taken.
const MAX_CHANGES: usize = 16;
/// A longer change is not a value.
const MAX_VALUE_BYTES: usize = 200;
/// How far a value may extend beyond its changed part, on each side.
const MAX_EXTENSION_BYTES: usize = 40;
/// An alphanumeric run of this length is an opaque token: only its length is part of the shape.
const MIN_OPAQUE_TOKEN_BYTES: usize = 12;
/// These patterns contain other values, so a change inside one is not attributed to it.
const CONTAINER_PATTERNS: [&str; 2] = ["path", "url"];
const MAX_SAMPLES: usize = 3;

/// Use one clone per thread.
#[derive(Debug, Clone)]
pub(crate) struct SimilarValueFinder {
    matcher: Matcher,
    /// The shapes to which the matches are restricted, if no changed value has a named pattern.
    shapes: Option<Vec<u64>>,
    /// The values that the pairs produce, which need no edit.
    output_values: FxHashSet<String>,
}

/// The number of similar values that are unchanged, and the first few distinct ones.
#[derive(Debug, Default)]
pub(crate) struct UnchangedValues {
    count: usize,
    samples: Vec<String>,
}

impl SimilarValueFinder {
    /// Returns `None` if `rule` changes no value with a pattern or a distinctive shape in `pairs`.
    pub fn new(rule: &Rule, pairs: &[Pair<'_>], user_patterns: &[UserPattern]) -> Option<Self> {
        let changes =
            pairs.iter().flat_map(|pair| find_changed_ranges(rule, pair.from).map(|range| (pair.from, range)));
        let changes: Vec<_> = changes.take(MAX_CHANGES).filter(|(_, range)| range.len() <= MAX_VALUE_BYTES).collect();
        let mut exprs: Vec<Expr> =
            changes.iter().filter_map(|(line, range)| find_value_pattern(line, range, user_patterns)).collect();
        let mut shapes = None;
        if exprs.is_empty() {
            let values = changes.iter().filter_map(|(line, range)| list_enclosing_values(line, range).first().copied());
            let values: Vec<&str> = values.filter(|value| has_distinctive_shape(value)).collect();
            exprs = values.iter().map(|value| build_prefilter(value)).collect();
            shapes = Some(values.into_iter().map(hash_value_shape).collect());
        }
        if exprs.is_empty() {
            return None;
        }
        // Boundaries are checked after matching, which keeps the search on the fastest engine.
        let matcher = Matcher::new(&Regex::bounded(Expr::alternation(exprs), Boundary::Open))?;
        let mut finder = Self { matcher, shapes, output_values: FxHashSet::default() };
        let list_new_values = |pair: &Pair<'_>| -> Vec<String> {
            let old_values: FxHashSet<&str> = finder.find_values(pair.from).collect();
            finder.find_values(pair.to).filter(|value| !old_values.contains(value)).map(str::to_owned).collect()
        };
        finder.output_values = pairs.iter().flat_map(list_new_values).collect();
        Some(finder)
    }

    /// Returns the similar values that are in a line of `old_text` and still in the same line of `new_text`.
    pub fn find_unchanged(&self, old_text: &str, new_text: &str) -> UnchangedValues {
        let mut unchanged = UnchangedValues::default();
        for (old_line, new_line) in split_lines(old_text).zip(split_lines(new_text)) {
            let mut old_values: Option<FxHashSet<&str>> = None;
            for value in self.find_values(new_line).filter(|&value| !self.output_values.contains(value)) {
                let collect_old_values = || self.find_values(old_line).collect();
                if old_line == new_line || old_values.get_or_insert_with(collect_old_values).contains(value) {
                    unchanged.count += 1;
                    unchanged.add_sample(value);
                }
            }
        }
        unchanged
    }

    fn find_values<'t>(&self, line: &'t str) -> impl Iterator<Item = &'t str> {
        let is_whole =
            |range: &Range<usize>| is_value_boundary(line, range.start) && is_value_boundary(line, range.end);
        let has_shape =
            |value: &&str| self.shapes.as_ref().is_none_or(|shapes| shapes.contains(&hash_value_shape(value)));
        self.matcher.find_iter(line).filter(move |range| is_whole(range)).map(|range| &line[range]).filter(has_shape)
    }
}

impl UnchangedValues {
    pub fn merge(&mut self, other: Self) {
        self.count += other.count;
        other.samples.iter().for_each(|value| self.add_sample(value));
    }

    fn add_sample(&mut self, value: &str) {
        let value = &value[..value.floor_char_boundary(MAX_VALUE_BYTES)];
        if self.samples.len() < MAX_SAMPLES && !self.samples.iter().any(|sample| sample == value) {
            self.samples.push(value.to_owned());
        }
    }

    /// Returns a text such as `2 similar values are unchanged: "a-1", "b-2"`, or `None` if there are none.
    fn format_note(&self, format_count: fn(usize) -> String) -> Option<String> {
        let subject = if self.count == 1 { "similar value is" } else { "similar values are" };
        let separator = if self.count > self.samples.len() { ", such as" } else { ":" };
        let samples: Vec<String> = self.samples.iter().map(|sample| format!("{sample:?}")).collect();
        (self.count > 0)
            .then(|| format!("{} {subject} unchanged{separator} {}", format_count(self.count), samples.join(", ")))
    }
}

impl Rule {
    /// Returns the notes on what the rule misses: that it only lists its examples, and the `unchanged` values.
    pub(crate) fn list_coverage_notes(
        &self,
        unchanged: &UnchangedValues,
        format_count: fn(usize) -> String,
    ) -> Vec<String> {
        let list_note = self.only_lists_examples(unchanged).then(|| "the rule only lists its examples".to_owned());
        list_note.into_iter().chain(unchanged.format_note(format_count)).collect()
    }

    /// Whether the rule enumerates the texts that it changes instead of generalizing them. One fixed text is an
    /// ordinary rename, and counts only if similar values are `unchanged`.
    fn only_lists_examples(&self, unchanged: &UnchangedValues) -> bool {
        let is_any_part = |predicate: fn(&ExprKind) -> bool| {
            self.steps().iter().any(|step| contains_kind(&step.regex.body, predicate))
        };
        let has_alternatives = self.steps().len() > 1 || is_any_part(|kind| matches!(kind, ExprKind::Alternation(_)));
        !is_any_part(|kind| matches!(kind, ExprKind::Class(_))) && (has_alternatives || unchanged.count > 0)
    }
}

fn contains_kind(expr: &Expr, predicate: fn(&ExprKind) -> bool) -> bool {
    predicate(expr.kind()) || expr.children().iter().any(|child| contains_kind(child, predicate))
}

/// Returns the range of each change of `rule` in `line`, without the unchanged tokens at its ends. For an insertion it
/// is the whole match.
fn find_changed_ranges(rule: &Rule, line: &str) -> impl Iterator<Item = Range<usize>> {
    rule.rewriter().find_changes(line).into_iter().map(|change| {
        let (prefix, suffix) = Pair { from: &line[change.bytes.clone()], to: &change.text }.measure_unchanged_affixes();
        let trimmed = change.bytes.start + prefix..change.bytes.end - suffix;
        if trimmed.is_empty() { change.bytes } else { trimmed }
    })
}

/// Returns the values of `line` that contain `changed`, shortest first.
fn list_enclosing_values<'l>(line: &'l str, changed: &Range<usize>) -> Vec<&'l str> {
    let is_boundary = |&offset: &usize| line.is_char_boundary(offset) && is_value_boundary(line, offset);
    let starts = (changed.start.saturating_sub(MAX_EXTENSION_BYTES)..=changed.start).filter(is_boundary);
    let ends: Vec<usize> =
        (changed.end..=line.len().min(changed.end + MAX_EXTENSION_BYTES)).filter(is_boundary).collect();
    let mut values: Vec<&str> = starts.flat_map(|start| ends.iter().map(move |&end| &line[start..end])).collect();
    values.sort_by_key(|value| value.len());
    values
}

/// Returns the pattern of the longest value of `line` that contains `changed` and has one.
fn find_value_pattern(line: &str, changed: &Range<usize>, user_patterns: &[UserPattern]) -> Option<Expr> {
    let values = list_enclosing_values(line, changed);
    let recognize_value = |value: &&str| {
        recognize_pattern(&[value], user_patterns)
            .filter(|pattern| *value == values[0] || !CONTAINER_PATTERNS.contains(&pattern.name()))
    };
    let pattern =
        values.iter().rev().filter(|value| !value.chars().all(char::is_alphabetic)).find_map(recognize_value)?;
    Some(pattern.recognizer_expr().without_captures())
}

/// Whether `value` has both digits and other characters.
fn has_distinctive_shape(value: &str) -> bool {
    has_digit(value) && !value.bytes().all(|byte| byte.is_ascii_digit())
}

/// Splits `value` into runs of ASCII letters and digits, and single other characters.
fn split_value(value: &str) -> impl Iterator<Item = &str> {
    split_runs(value, |c| c.is_ascii_alphanumeric(), |_| false)
}

fn hash_value_shape(value: &str) -> u64 {
    let transparent_runs = split_value(value).filter(|run| run.len() < MIN_OPAQUE_TOKEN_BYTES);
    hash_shape(transparent_runs.flat_map(str::chars), Granularity::CasedRuns)
}

/// Returns an expression for the texts with the punctuation of `value`, which include those with its shape.
fn build_prefilter(value: &str) -> Expr {
    let letters = CharSet::from_ranges([('A', 'Z'), ('a', 'z')]);
    let alphanumeric = Expr::class(letters.union(&CharSet::digits()));
    let number =
        Expr::concat([Expr::class(letters).star(), Expr::class(CharSet::digits()), alphanumeric.clone().star()]);
    Expr::concat(split_value(value).map(|run| match run.len() {
        length @ MIN_OPAQUE_TOKEN_BYTES.. => alphanumeric.clone().repeat(length as u32, Some(length as u32)),
        _ if has_digit(run) => number.clone(),
        _ if run.starts_with(|c: char| c.is_ascii_alphabetic()) => alphanumeric.clone().plus(),
        _ => Expr::literal(run),
    }))
}

/// Whether `offset` is neither inside an ASCII word nor inside a dotted number.
fn is_value_boundary(line: &str, offset: usize) -> bool {
    match line.as_bytes().split_at(offset) {
        ([.., b'0'..=b'9'], [b'.', b'0'..=b'9', ..]) | ([.., b'0'..=b'9', b'.'], [b'0'..=b'9', ..]) => false,
        ([.., previous], [next, ..]) => !(previous.is_ascii_alphanumeric() && next.is_ascii_alphanumeric()),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::replace::learn_literal;

    fn find_unchanged_values(from: &str, to: &str, text: &str) -> Vec<String> {
        let pair = Pair { from, to };
        let rule = Rule::new(vec![pair.to_literal_substitution()]).unwrap();
        let new_text: String = text.lines().map(|line| rule.rewriter().rewrite(line) + "\n").collect();
        let finder = SimilarValueFinder::new(&rule, &[pair], &[]);
        finder.map_or_default(|finder| finder.find_unchanged(text, &new_text).samples)
    }

    #[test]
    fn a_partly_changed_value_has_the_pattern_of_the_whole_value() {
        let text = "10.1.2.3 to 172.16.0.9, not 1.2.3.4.5\nalready 10.1.2.0\n192.0.2.1.\n";
        assert_eq!(find_unchanged_values("10.1.2.3", "10.1.2.0", text), ["172.16.0.9", "192.0.2.1"]);
        assert_eq!(find_unchanged_values("al@a.org", "x@a.org", "al@a.org <b.c@d.net>\n"), ["b.c@d.net"]);
    }

    #[test]
    fn a_value_with_no_pattern_has_a_shape() {
        assert_eq!(find_unchanged_values("AB-12", "?", "AB-12 XYZ-7 ab-12 AB-12x\n"), ["XYZ-7"]);
        assert_eq!(find_unchanged_values("k_9fA2xx71Qp0z", "?", "k_Zz81mmA0b3c4 k_1a\n"), ["k_Zz81mmA0b3c4"]);
    }

    #[test]
    fn words_and_numbers_have_no_similar_values() {
        for (from, to) in [("true", "on"), ("80", "81"), ("/usr/old", "/usr/new")] {
            assert!(find_unchanged_values(from, to, "true false 80 443 /usr/old /etc/hosts\n").is_empty(), "{from}");
        }
    }

    #[test]
    fn a_rename_is_not_a_list_of_examples() {
        let pairs = [Pair { from: "cat", to: "pet" }, Pair { from: "dog", to: "pet" }];
        let is_list = |pairs| learn_literal(pairs).unwrap().only_lists_examples(&UnchangedValues::default());
        assert_eq!((is_list(&pairs[..1]), is_list(&pairs)), (false, true));
    }
}
