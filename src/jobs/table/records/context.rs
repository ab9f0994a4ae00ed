//! The text before a value in its line, with any amount of padding.

use memchr::memmem::Finder;

use crate::infer::layout::has_digit;
use crate::text::indentation::{get_indentation, strip_indentation};
use crate::text::lexer::{is_word_char, split_runs};

/// The maximum number of words in a context that may start anywhere in a line.
const MAX_FLOATING_WORDS: usize = 3;
/// The characters between a key and its value.
pub(super) const KEY_SEPARATORS: [char; 2] = [':', '='];
/// The characters that join the words of a key or of a value.
const CONNECTORS: [char; 3] = ['-', '.', '/'];

#[derive(Debug, Clone)]
pub(super) struct LeftContext {
    anchor: Anchor,
    steps: Vec<Step>,
}

#[derive(Debug, Clone)]
enum Anchor {
    /// After this many bytes of indentation.
    Indentation(usize),
    /// After any indentation and list marker, ignoring case.
    LineStart,
    /// At an occurrence of the first step's text.
    Word(Box<Finder<'static>>),
}

#[derive(Debug, Clone, PartialEq)]
enum Step {
    Literal(String),
    /// Any number of spaces and tabs.
    Padding,
    /// The characters before the next space, tab or this delimiter.
    Token(Option<char>),
    /// The characters before this delimiter.
    Phrase(char),
}

impl LeftContext {
    /// Returns the contexts for a value that follows `prefix` in its line, strictest first. With `is_first_line`, the
    /// words of `prefix` may be the record's name, even if they look like a key.
    pub fn list_generalizations(prefix: &str, is_first_line: bool) -> Vec<Self> {
        let (text, width) = (strip_indentation(prefix), get_indentation(prefix).len());
        let runs: Vec<&str> = split_runs(text, |c| is_word_char(c) || CONNECTORS.contains(&c), |_| true).collect();
        let word_indexes: Vec<usize> = (0..runs.len()).filter(|&index| runs[index].contains(is_word_char)).collect();
        let build_indented = |steps| Self { anchor: Anchor::Indentation(width), steps };
        let mut contexts = vec![build_indented(build_steps(&runs, |_| false))];
        if !word_indexes.is_empty() {
            let unmarked = if text.starts_with("- ") { &runs[2..] } else { &runs };
            contexts.push(Self { anchor: Anchor::LineStart, steps: build_steps(unmarked, |_| false) });
        }
        let is_key = is_single_key(text);
        if let Some(&first_word) = word_indexes.first().filter(|_| !is_key) {
            contexts.push(build_indented(build_steps(&runs, |index| has_digit(runs[index]))));
            contexts.push(build_indented(build_delimiter_steps(&runs, first_word + 1)));
        }
        // A word before a comma is a value.
        if (is_first_line || !is_key) && !text.trim_end().ends_with(',') {
            let starts = &word_indexes[word_indexes.len().saturating_sub(MAX_FLOATING_WORDS)..];
            let keys = starts.iter().filter(|&&index| runs[index].starts_with(char::is_alphabetic));
            contexts.extend(keys.map(|&index| Self::from_word(&runs[index..])));
        }
        if is_first_line {
            contexts.push(build_indented(build_steps(&runs, |_| true)));
            contexts.push(build_indented(build_delimiter_steps(&runs, 0)));
        }
        contexts
    }

    fn from_word(runs: &[&str]) -> Self {
        let anchor = Anchor::Word(Box::new(Finder::new(runs[0]).into_owned()));
        Self { anchor, steps: build_steps(runs, |index| index > 0 && has_digit(runs[index])) }
    }

    /// Whether the context has a constant word.
    pub fn has_key(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Literal(text) if text.contains(char::is_alphabetic)))
    }

    /// Whether the context has a key, but not the other values of the example's line.
    pub fn ignores_other_values(&self) -> bool {
        let is_separator = |step: &Step| matches!(step, Step::Literal(text) if text.starts_with(KEY_SEPARATORS));
        match self.anchor {
            Anchor::Word(_) => self.steps.iter().any(is_separator),
            _ => self.has_key() && self.steps.iter().any(|step| matches!(step, Step::Token(_) | Step::Phrase(_))),
        }
    }

    /// Returns the rest of `line` after the first match.
    #[inline]
    pub fn strip_from<'a>(&self, line: &'a str) -> Option<&'a str> {
        match &self.anchor {
            Anchor::Indentation(width) => {
                let text = strip_indentation(line);
                (line.len() - text.len() == *width).then(|| self.strip_steps(text))?
            }
            Anchor::LineStart => {
                let text = strip_indentation(line);
                self.strip_steps(text.strip_prefix("- ").unwrap_or(text))
            }
            Anchor::Word(finder) => finder.find_iter(line.as_bytes()).find_map(|offset| {
                let is_word_start = !line[..offset].ends_with(|c| is_word_char(c) || CONNECTORS.contains(&c));
                is_word_start.then(|| self.strip_steps(&line[offset..]))?
            }),
        }
    }

    fn strip_steps<'a>(&self, mut text: &'a str) -> Option<&'a str> {
        let mut follows_word = false;
        for step in &self.steps {
            text = match step {
                Step::Literal(literal) if matches!(self.anchor, Anchor::LineStart) => {
                    text.split_at_checked(literal.len()).filter(|(start, _)| start.eq_ignore_ascii_case(literal))?.1
                }
                Step::Literal(literal) => text.strip_prefix(literal.as_str())?,
                Step::Padding if follows_word && text.starts_with(|c| is_word_char(c) || c == '-') => return None,
                Step::Padding => strip_indentation(text),
                Step::Token(delimiter) => {
                    text.trim_start_matches(|c: char| !c.is_whitespace() && Some(c) != *delimiter)
                }
                Step::Phrase(delimiter) => &text[text.find(*delimiter)?..],
            };
            follows_word = matches!(step, Step::Literal(literal) if literal.ends_with(is_word_char));
        }
        Some(text)
    }
}

/// Whether `text` is one key and its separator, rather than other values and their keys.
pub(super) fn is_single_key(text: &str) -> bool {
    let is_separator = |c: char| c.is_whitespace() || KEY_SEPARATORS.contains(&c) || c == '.';
    let key = text.trim_end_matches(is_separator).trim_start_matches(|c| !is_word_char(c));
    let has_number = key.split_whitespace().any(|word| word.starts_with(char::is_numeric));
    let is_name = text.contains(KEY_SEPARATORS) || !has_digit(key);
    !key.is_empty() && is_name && !has_number && !key.contains([':', '=', ',', '\t']) && !key.contains("  ")
}

/// Returns the steps for `runs`, in which a word is any token if its index `is_variable`.
fn build_steps(runs: &[&str], is_variable: impl Fn(usize) -> bool) -> Vec<Step> {
    let mut steps = Vec::new();
    for (index, &run) in runs.iter().enumerate() {
        let next = runs.get(index + 1).and_then(|next| next.chars().next());
        if run.trim().is_empty() {
            steps.push(Step::Padding);
        } else if run.contains(is_word_char) && next.is_some() && is_variable(index) {
            steps.push(Step::Token(next));
        } else if run.starts_with(KEY_SEPARATORS) {
            steps.extend([Step::Padding, Step::Literal(run.to_owned()), Step::Padding]);
        } else {
            steps.push(Step::Literal(run.to_owned()));
        }
    }
    steps.dedup_by(|step, previous| *step == Step::Padding && *previous == Step::Padding);
    steps
}

/// Returns the steps for the first `key_length` of `runs`, and then for any text between their delimiters. The words
/// after the last delimiter are constant, and so are those before a key separator.
fn build_delimiter_steps(runs: &[&str], key_length: usize) -> Vec<Step> {
    let is_delimiter = |run: &&str| !run.contains(is_word_char) && !run.trim().is_empty();
    let Some(last) = runs.iter().rposition(is_delimiter).filter(|&index| index >= key_length) else {
        return build_steps(runs, |index| index >= key_length && index + 2 < runs.len());
    };
    if runs[last].starts_with(KEY_SEPARATORS) && key_length > 0 {
        return build_steps(runs, |index| index >= key_length && index + 3 < last);
    }
    let mut steps = build_steps(&runs[..key_length], |_| false);
    for run in runs[key_length..=last].iter().copied().filter(is_delimiter) {
        steps.extend(run.chars().next().map(Step::Phrase).into_iter().chain([Step::Literal(run.to_owned())]));
    }
    steps.extend(build_steps(&runs[last + 1..], |_| false));
    steps
}
