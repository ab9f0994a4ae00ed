//! Where a value ends, judged from the text around the example value.

use std::borrow::Cow;

use super::context::{KEY_SEPARATORS, is_single_key};
use crate::infer::layout::has_digit;
use crate::text::lexer::is_word_char;

const QUOTES: [char; 2] = ['"', '\''];
const ENCLOSURES: [(char, char); 6] = [('"', '"'), ('\'', '\''), ('{', '}'), ('[', ']'), ('(', ')'), ('<', '>')];
/// The characters that separate values, in a line or at its end.
const LIST_SEPARATORS: [char; 2] = [',', ';'];

#[derive(Debug, Clone)]
pub(super) struct ValueSyntax {
    /// The quotes or brackets around the example. Another value may lack them.
    enclosure: Option<(char, char)>,
    end: ValueEnd,
}

#[derive(Debug, Clone)]
enum ValueEnd {
    /// The end of the line, before this optional suffix.
    Line(String),
    /// Whitespace, a list separator before whitespace, or this delimiter.
    Token(Option<char>),
    /// The end of the digits and decimal points.
    Number,
    /// The occurrence of `text` after `skip_count` others. A value without it ends like a token if `is_token`.
    Terminator {
        text: String,
        skip_count: usize,
        is_token: bool,
    },
    /// Two spaces, a tab, or a list separator before whitespace.
    Cell,
    WordCount(usize),
}

impl ValueSyntax {
    /// Returns the syntaxes of `value` between `before` and `after` in a line of `record`, most plausible first.
    pub fn list_hypotheses(before: &str, value: &str, after: &str, record: &[&str]) -> Vec<Self> {
        let enclosure = find_enclosure(before, after);
        let (before, after) =
            if enclosure.is_some() { (&before[..before.len() - 1], &after[1..]) } else { (before, after) };
        let is_token = !value.contains(char::is_whitespace);
        let is_number = is_token && enclosure.is_none() && value.starts_with(|c: char| c.is_ascii_digit());
        let suffix = after.trim_end();
        let mut ends = Vec::new();
        if !suffix.contains(is_word_char) {
            let is_key = is_single_key(before);
            if is_number
                && suffix.is_empty()
                && !before.trim().is_empty()
                && !(is_key && before.contains(KEY_SEPARATORS))
            {
                ends.push(ValueEnd::Token(None));
            }
            ends.extend((!is_key && suffix.is_empty() && before.contains(KEY_SEPARATORS)).then_some(ValueEnd::Cell));
            ends.push(ValueEnd::Line(
                if suffix.is_empty() { find_line_suffix(record) } else { suffix.trim_start() }.to_owned(),
            ));
        } else if is_number {
            ends.push(if after.starts_with(is_word_char) {
                ValueEnd::Number
            } else {
                ValueEnd::Token(after.chars().next())
            });
        }
        ends.extend(build_terminator(value, after, is_token));
        let is_padded = after.starts_with("  ") || after.starts_with('\t');
        ends.extend(is_padded.then_some(ValueEnd::Cell));
        ends.extend([ValueEnd::Token(after.chars().next()), ValueEnd::WordCount(value.split_whitespace().count())]);
        ends.into_iter().map(|end| Self { enclosure, end }).collect()
    }

    /// Returns the value at the start of `text`. An enclosed value may continue in `next_lines`.
    pub fn extract_value<'a>(&self, text: &'a str, next_lines: &[&str]) -> Cow<'a, str> {
        let enclosed = self.enclosure.and_then(|enclosure| {
            let mut enclosures = QUOTES.map(|quote| (quote, quote)).into_iter().chain([enclosure]);
            extract_enclosed(text, next_lines, enclosures.find(|(opener, _)| text.starts_with(*opener))?)
        });
        enclosed.unwrap_or_else(|| self.end.cut_value(text).trim_ascii_end().into())
    }
}

impl ValueEnd {
    fn cut_value<'a>(&self, text: &'a str) -> &'a str {
        match self {
            Self::Line(suffix) => text.trim_ascii_end().strip_suffix(suffix.as_str()).unwrap_or(text),
            Self::Token(delimiter) => cut_token(text, *delimiter),
            Self::Number => text.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or(text),
            Self::Terminator { text: terminator, skip_count, is_token } => {
                match find_terminators(text, terminator).nth(*skip_count) {
                    Some(end) if *is_token => cut_padding(&text[..end]),
                    Some(end) => &text[..end],
                    None if *is_token => cut_token(text, None),
                    None => cut_padding(text),
                }
            }
            Self::Cell => {
                let ends = [", ", "; "].into_iter().filter_map(|separator| text.find(separator));
                cut_padding(&text[..ends.min().unwrap_or(text.len())])
            }
            Self::WordCount(count) => {
                let mut word_ends = text.match_indices(' ').filter(|(offset, _)| !text[..*offset].ends_with(' '));
                word_ends.nth(count.saturating_sub(1)).map_or(text, |(offset, _)| &text[..offset])
            }
        }
    }
}

/// Returns the quotes or brackets that end `before` and start `after`.
pub(super) fn find_enclosure(before: &str, after: &str) -> Option<(char, char)> {
    ENCLOSURES.into_iter().find(|&(opener, closer)| before.ends_with(opener) && after.starts_with(closer))
}

/// Returns the list separator that ends most lines of `record`, or else an empty string.
fn find_line_suffix(record: &[&str]) -> &'static str {
    let is_common =
        |suffix: &&str| record.iter().filter(|line| line.trim_end().ends_with(suffix)).count() * 2 >= record.len();
    [",", ";"].into_iter().find(is_common).unwrap_or_default()
}

/// Returns the end at the first word or punctuation character of `after`, unless that word is data.
fn build_terminator(value: &str, after: &str, is_token: bool) -> Option<ValueEnd> {
    let rest = after.trim_start();
    let word_length = rest.find(|c| !is_word_char(c)).unwrap_or(rest.len());
    let text = rest.get(..if word_length > 0 { word_length } else { rest.chars().next()?.len_utf8() })?;
    let skip_count = find_terminators(value, text).count();
    (!has_digit(text)).then(|| ValueEnd::Terminator { text: text.to_owned(), skip_count, is_token })
}

/// Iterates over the offsets of `terminator` in `text`, except inside longer words.
fn find_terminators(text: &str, terminator: &str) -> impl Iterator<Item = usize> {
    let is_word = terminator.starts_with(is_word_char);
    text.match_indices(terminator).map(|(offset, _)| offset).filter(move |&offset| {
        !is_word
            || !(text[..offset].ends_with(is_word_char) || text[offset + terminator.len()..].starts_with(is_word_char))
    })
}

/// Returns the first token of `text`, or an empty string if it is the next key, whose value is then missing.
fn cut_token(text: &str, delimiter: Option<char>) -> &str {
    let token = text.split(|c: char| c.is_whitespace() || Some(c) == delimiter).next().unwrap_or(text);
    let is_key = token.strip_suffix(':').is_some_and(|name| name.ends_with(char::is_alphabetic));
    if is_key { "" } else { token.trim_end_matches(LIST_SEPARATORS) }
}

fn cut_padding(text: &str) -> &str {
    &text[..[text.find("  "), text.find('\t')].into_iter().flatten().min().unwrap_or(text.len())]
}

/// Returns the content of the `enclosure` that opens `text`, with its lines joined by spaces, or `None` if it is not
/// closed in `text` or `next_lines`.
fn extract_enclosed<'a>(text: &'a str, next_lines: &[&str], enclosure: (char, char)) -> Option<Cow<'a, str>> {
    let (content, mut depth) = (&text[1..], 1);
    if let Some(end) = find_closer(content, enclosure, &mut depth) {
        return Some(content[..end].into());
    }
    let mut joined = content.trim_end().to_owned();
    for line in next_lines.iter().map(|line| line.trim()) {
        let end = find_closer(line, enclosure, &mut depth);
        joined.extend([" ", &line[..end.unwrap_or(line.len())]]);
        if end.is_some() {
            return Some(joined.trim().to_owned().into());
        }
    }
    None
}

/// Returns the offset in `text` at which `depth` open enclosures are closed. Skips escaped and doubled quotes, and
/// apostrophes inside words.
fn find_closer(text: &str, (opener, closer): (char, char), depth: &mut usize) -> Option<usize> {
    let mut chars = text.char_indices().peekable();
    while let Some((offset, c)) = chars.next() {
        let is_inner_quote = |&(_, next): &(usize, char)| opener == closer && (next == closer || is_word_char(next));
        if (c == '\\' && closer != '\'') || (c == closer && chars.peek().is_some_and(is_inner_quote)) {
            chars.next();
        } else if c == closer {
            *depth -= 1;
            if *depth == 0 {
                return Some(offset);
            }
        } else if c == opener {
            *depth += 1;
        }
    }
    None
}
