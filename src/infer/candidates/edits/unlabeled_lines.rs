//! What the lines that nobody has edited say about a rule.

use rustc_hash::FxHashSet;

use super::Pair;
use super::text::{ShapeHash, measure_common_affixes};
use crate::infer::align::document_sample::MAX_LINE_BYTES;
use crate::infer::rank::model::log_count;
use crate::text::fraction::{fraction, fraction_where};
use crate::text::lexer::is_word_char;
use crate::text::sample::{sample_indexes, sample_items};

/// About the most text that rules are tried on, in a column and elsewhere.
const BYTES: (usize, usize) = (6 << 10, 32 << 10);
/// A line up to so many bytes is one value, whatever part of it is edited.
const SHORT_VALUE: usize = 28;
/// The maximum length of a line in a list of values.
const MAX_LIST_VALUE_BYTES: usize = 56;
/// What it is worth that a rule gives every line of a column the look of the examples.
const COLUMN: f32 = 12.0;
/// What it is worth that the first two pairs are the first two lines that a rule changes: people start at the top.
pub(super) const FROM_THE_TOP: f32 = 3.0;
/// What it costs that a rule changes no other line.
const USELESS: f32 = 3.5;
/// What it costs that a rule puts in what is there already.
const REDONE: f32 = 3.0;

pub(super) struct UnlabeledLines<'a> {
    /// Lines of the document that are in no pair, in its order.
    pub lines: Vec<&'a str>,
    /// How many of those stand above one of the first two pairs.
    passed: Option<usize>,
    /// Whether the document's lines are all of one kind, so that the edit is likely meant for each.
    pub is_column: bool,
    /// Whether each line of the column is one short value, which has no context to learn from.
    pub is_value_list: bool,
    /// Whether some pair is only a piece of a line.
    pub has_pieces: bool,
    results: Vec<ShapeHash>,
    /// For each line: whether it looks as if it has been edited already.
    is_done: Vec<bool>,
}

/// A line of the evidence, as a rule leaves it.
pub(super) struct ChangedLine {
    pub line: usize,
    /// Whether it had the new text there already.
    pub is_redone: bool,
    /// Only in a column: its look, and whether what was put in looks like what the pairs put in.
    pub look: Option<(ShapeHash, bool)>,
}

impl<'a> UnlabeledLines<'a> {
    /// `pairs` are in the order in which they were given.
    pub fn new(pairs: &[Pair<'a>], document: &[&'a str]) -> Self {
        let edits: Vec<Pair<'a>> = pairs.iter().copied().filter(Pair::is_edit).collect();
        let labelled: FxHashSet<&str> = pairs.iter().map(|pair| pair.from).collect();
        let filled = &document[..document.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1)];
        let is_column =
            !pairs.iter().any(Pair::is_record) && is_column(&edits[..edits.len().min(8)], &sample_items(filled, 200));
        // A text that the document lacks may be a value like its lines.
        let is_piece = |Pair { from, .. }: &Pair<'_>| {
            !document.contains(from)
                && (!is_column
                    || from.chars().all(char::is_alphabetic)
                    || document.iter().any(|line| line.contains(from)))
        };
        let has_pieces = edits.iter().take(8).any(is_piece);
        // A value with blanks around it is still a value.
        let is_padded = |pair: &Pair<'_>| document.iter().any(|line| line.trim() == pair.from);
        let is_column = is_column && (!has_pieces || edits.iter().take(8).all(is_padded));
        let position =
            |pair: &Pair<'_>, start| Some(start + document[start..].iter().position(|own| *own == pair.from)?);
        let first = edits.first().and_then(|pair| position(pair, 0));
        let second = edits.get(1).zip(first).and_then(|(pair, first)| position(pair, first + 1));

        let is_evidence =
            |line: &str| line.len() <= MAX_LINE_BYTES && !line.trim().is_empty() && !labelled.contains(line);
        let mut numbers: Vec<usize> = (0..document.len()).filter(|&number| is_evidence(document[number])).collect();
        let room = if is_column { BYTES.0 } else { BYTES.1 };
        let bytes = |numbers: &[usize]| numbers.iter().map(|&number| document[number].len() + 1).sum::<usize>();
        if bytes(&numbers) > room {
            let some = |numbers: &[usize]| -> Vec<usize> {
                let most = (numbers.len() * room / 4 / bytes(numbers).max(1)).max(8);
                sample_indexes(numbers.len(), most).map(|index| numbers[index]).collect()
            };
            let holding = |word: &str| numbers.iter().copied().filter(|&own| document[own].contains(word)).collect();
            let mut kinds: Vec<Vec<usize>> = edits.first().into_iter().flat_map(telling_words).map(holding).collect();
            kinds.push(numbers.iter().copied().filter(|&own| !document[own].is_ascii()).take(8).collect());
            kinds.push(numbers.iter().copied().take_while(|&own| Some(own) < second).collect());
            numbers = kinds.iter().chain([&numbers]).flat_map(|kind| some(kind)).collect();
            numbers.sort_unstable();
            numbers.dedup();
        }
        let lines: Vec<&str> = numbers.iter().map(|&number| document[number]).collect();
        let results: Vec<ShapeHash> = pairs.iter().map(|pair| ShapeHash::from_text(pair.to)).collect();
        let is_done = |line: &&str| {
            let own = ShapeHash::from_text(line).fine;
            results.iter().any(|result| result.fine == own)
                && edits.iter().all(|pair| ShapeHash::from_text(pair.from).fine != own)
        };
        Self {
            passed: second.map(|second| numbers.partition_point(|&number| number < second)),
            is_done: lines.iter().map(|line| is_column && is_done(line)).collect(),
            is_value_list: is_column && edits.iter().all(is_list_value),
            has_pieces,
            lines,
            is_column,
            results,
        }
    }

    /// No rule is worth more.
    pub fn most_worth(&self) -> f32 {
        if self.is_column { COLUMN } else { 0.6 * log_count(self.lines.len().min(100)) }.max(0.0) + self.top_worth()
    }

    fn top_worth(&self) -> f32 {
        if self.passed.is_some() { FROM_THE_TOP } else { 0.0 }
    }

    /// What speaks for a rule that changes these lines, which are in order, and matches `skipped_line_count` more.
    pub fn worth(&self, changed: &[ChangedLine], skipped_line_count: usize, has_typed_values: bool) -> f32 {
        let Some(first) = changed.first() else { return if self.lines.is_empty() { 0.0 } else { -USELESS } };
        let top = if self.passed.is_some_and(|passed| first.line >= passed) { self.top_worth() } else { 0.0 };
        let top = top - if changed.iter().any(|change| change.is_redone) { REDONE } else { 0.0 };
        if !self.is_column {
            let crowding = (fraction(changed.len() + skipped_line_count, self.lines.len() + 10) - 0.25).max(0.0);
            return top + 0.6 * log_count(changed.len().min(100)) - if has_typed_values { 0.0 } else { 6.0 * crowding };
        }
        let gain = |change: &ChangedLine| {
            let Some((look, is_usual)) = change.look else { return 0.0 };
            let is_like =
                |same: fn(&ShapeHash) -> u64| f32::from(self.results.iter().any(|own| same(own) == same(&look)));
            let likeness =
                0.15 * f32::from(is_usual) + 0.15 * is_like(|own| own.coarse) + 0.1 * is_like(|own| own.fine);
            0.6 + likeness - f32::from(self.is_done[change.line])
        };
        // A rule for a part of a column is still a rule.
        let covered = changed.iter().map(gain).sum::<f32>() / self.lines.len() as f32;
        top + COLUMN * covered
    }

    /// Whether `text` stands in several lines.
    pub fn recurs(&self, text: &str) -> bool {
        self.lines.iter().filter(|line| line.contains(text)).nth(1).is_some()
    }
}

/// Whether `lines` are values or rows of one kind, and `edits` are about such a value.
fn is_column(edits: &[Pair<'_>], lines: &[&str]) -> bool {
    let is_about_value = |pair: &Pair<'_>| {
        let (head, tail) = pair.measure_unchanged_affixes();
        let is_table = |mark: char| {
            let cells = pair.from.matches(mark).count();
            cells > 0 && fraction_where(lines, |line| line.matches(mark).count() == cells) >= 0.75
        };
        head.min(tail) == 0
            || 2 * (head + tail) < pair.from.len()
            || pair.from.len() <= SHORT_VALUE
            || [',', ';', '\t', '|'].into_iter().any(is_table)
    };
    // Source code is indented in many ways. In a column that is dirt, which the edit removes.
    let trims = edits.iter().any(|pair| indentation(pair.from) != indentation(pair.to));
    let is_alike = |line: &str, pair: &Pair<'_>| {
        (trims || indentation(line) == indentation(pair.from)) && are_alike(pair.from, line)
    };
    (trims || edits.iter().all(|pair| indentation(pair.from) == indentation(edits[0].from)))
        && edits.iter().any(is_about_value)
        && fraction_where(lines, |line| edits.iter().any(|pair| is_alike(line, pair))) >= 0.75
        && fraction_where(lines, |line| line.trim().is_empty()) < 0.12
}

/// Whether `pair` edits a short value. Indented output is part of a larger structure.
fn is_list_value(pair: &Pair<'_>) -> bool {
    pair.from.len() <= MAX_LIST_VALUE_BYTES && indentation(pair.to) == 0
}

fn indentation(text: &str) -> usize {
    text.len() - text.trim_start().len()
}

/// Whether two lines could be values of one column.
fn are_alike(a: &str, b: &str) -> bool {
    let makeup = |text: &str| {
        let count = |test: fn(char) -> bool| text.chars().filter(|&c| test(c)).count();
        [count(char::is_numeric), count(char::is_alphabetic)].map(|part| fraction(part, count(char::is_alphanumeric)))
    };
    let (shorter, longer) = (a.len().min(b.len()), a.len().max(b.len()));
    longer <= 3 * shorter + 6 && (makeup(a)[0] - makeup(b)[0]).abs() < 0.45
}

/// The word that a pair changes first, and its neighbour.
fn telling_words<'a>(pair: &Pair<'a>) -> impl Iterator<Item = &'a str> {
    let at = pair.from[..measure_common_affixes(pair.from, pair.to).0].trim_end_matches(is_word_char).len();
    let words = |text: &'a str| text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty());
    words(&pair.from[at..]).next().into_iter().chain(words(&pair.from[..at]).next_back())
}
