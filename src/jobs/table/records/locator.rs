//! Finds one named field inside a record, whatever its other lines are.

use std::borrow::Cow;

use super::context::LeftContext;
use super::example::ValuePosition;
use super::signature::iter_text_words;
use super::value::{ValueSyntax, find_enclosure};
use crate::text::indentation::{get_indentation, is_blank};
use crate::text::lexer::is_word_char;

/// The number of words after a value that may identify its line.
const MAX_FOLLOWING_WORDS: usize = 2;

#[derive(Debug, Clone)]
pub(super) struct FieldLocator {
    context: LeftContext,
    filter: LineFilter,
    syntax: ValueSyntax,
}

/// Selects among the lines of a record that have the context.
#[derive(Debug, Clone)]
enum LineFilter {
    Any,
    FirstLine,
    /// The text after the context contains each of these words.
    Followers(Vec<String>),
    /// The line is nested under a line with this text.
    Parent(String),
    /// The line follows `skip_count` others that have the context and, like it, do or do not continue with a word.
    Position {
        skip_count: usize,
        is_word: bool,
    },
}

impl FieldLocator {
    /// Learns the locator of the value at `position` in `example`. It starts from the strictest hypothesis, and takes a
    /// looser one if that finds more values in `records` and contradicts none.
    pub fn learn(example: &[&str], position: &ValuePosition, records: &[&[&str]]) -> Option<Self> {
        let (line, bytes) = (example[position.line], position.bytes.clone());
        let (before, value, after) = (&line[..bytes.start], &line[bytes.clone()], &line[bytes.end..]);
        let prefix = &before[..before.len() - usize::from(find_enclosure(before, after).is_some())];
        let text = &line[prefix.len()..];
        let mut syntaxes = ValueSyntax::list_hypotheses(before, value, after, example).into_iter();
        let syntax = syntaxes.find(|syntax| syntax.extract_value(text, &[]) == value)?;
        let mut hypotheses = Vec::new();
        for context in LeftContext::list_generalizations(prefix, position.line == 0) {
            let filters = list_filters(&context, &example[..=position.line], text, after).into_iter();
            let locators = filters.map(|filter| Self { context: context.clone(), filter, syntax: syntax.clone() });
            let consistent =
                locators.filter(|locator| locator.iter_matches(example).next() == Some((position.line, text)));
            hypotheses.extend(consistent.take(if context.has_key() && position.line > 0 { 1 } else { 2 }));
        }
        hypotheses.into_iter().reduce(|best, looser| if looser.extends(&best, records) { looser } else { best })
    }

    /// Returns the value in `record`, or `None` if it is missing or blank.
    pub fn find_value<'a>(&self, record: &[&'a str]) -> Option<Cow<'a, str>> {
        let (index, text) = self.iter_matches(record).next()?;
        Some(self.syntax.extract_value(text, &record[index + 1..])).filter(|value| !value.is_empty())
    }

    /// Whether `line` has the key of the field.
    pub fn has_key_in(&self, line: &str) -> bool {
        self.context.strip_from(line).is_some() && self.context.has_key()
    }

    /// Iterates over the selected lines of `record`, as their index and their text after the context.
    fn iter_matches<'a>(&self, record: &[&'a str]) -> impl Iterator<Item = (usize, &'a str)> {
        let (line_count, skip_count) = match self.filter {
            LineFilter::FirstLine => (1, 0),
            LineFilter::Position { skip_count, .. } => (record.len(), skip_count),
            _ => (record.len(), 0),
        };
        let matches = (0..line_count).filter_map(|index| Some((index, self.context.strip_from(record[index])?)));
        matches.filter(|&(index, text)| self.filter.accepts(&record[..=index], text)).skip(skip_count)
    }

    /// Whether this locator selects a line in more `records` than `other`, or may do so in the rest of the input, and
    /// otherwise the same lines.
    fn extends(&self, other: &Self, records: &[&[&str]]) -> bool {
        let (found, missed): (Vec<&[&str]>, Vec<_>) =
            records.iter().partition(|record| other.iter_matches(record).next().is_some());
        (self.context.ignores_other_values() || missed.iter().any(|record| self.find_value(record).is_some()))
            && found.iter().all(|record| self.iter_matches(record).eq(other.iter_matches(record)))
    }
}

impl LineFilter {
    /// Whether the last of `lines` is selected. `text` follows its context.
    fn accepts(&self, lines: &[&str], text: &str) -> bool {
        match self {
            Self::Any | Self::FirstLine => true,
            Self::Followers(words) => words.iter().all(|word| text.contains(word.as_str())),
            Self::Parent(parent) => find_parent(lines) == Some(parent),
            Self::Position { is_word, .. } => !text.is_empty() && text.starts_with(is_word_char) == *is_word,
        }
    }
}

/// Returns the filters for the last of `lines`, in order of preference. `text` follows `context` in that line, and
/// `after` follows the value.
fn list_filters(context: &LeftContext, lines: &[&str], text: &str, after: &str) -> Vec<LineFilter> {
    let any_line = context.has_key().then_some(LineFilter::Any);
    if lines.len() == 1 {
        return [LineFilter::FirstLine].into_iter().chain(any_line).collect();
    }
    // The stem also matches the singular of a unit.
    let stems = iter_text_words(after).take(MAX_FOLLOWING_WORDS).map(|word| word.trim_end_matches('s').to_owned());
    let followers = Some(stems.collect::<Vec<_>>()).filter(|stems| !stems.is_empty()).map(LineFilter::Followers);
    let parent = find_parent(lines).filter(|&parent| parent != lines[0].trim());
    let is_word = text.starts_with(is_word_char);
    let texts = lines[..lines.len() - 1].iter().filter_map(|line| context.strip_from(line));
    let skip_count = texts.filter(|text| LineFilter::Position { skip_count: 0, is_word }.accepts(&[], text)).count();
    let parent = parent.map(|parent| LineFilter::Parent(parent.to_owned()));
    [any_line, followers, parent, Some(LineFilter::Position { skip_count, is_word })].into_iter().flatten().collect()
}

/// Returns the text of the nearest of `lines` that is indented less than the last.
fn find_parent<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let width = get_indentation(lines.last()?).len();
    lines.iter().rfind(|line| !is_blank(line) && get_indentation(line).len() < width).map(|line| line.trim())
}
