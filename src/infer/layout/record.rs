//! The structure of one record of several lines: its indentation, its lead lines and its start line.

use crate::text::indentation::{get_indentation, is_blank, is_nested, strip_indentation};
use crate::text::lexer::is_word_char;

pub(crate) const OPENING_BRACKETS: [char; 3] = ['(', '[', '{'];
pub(crate) const CLOSING_BRACKETS: [char; 3] = [')', ']', '}'];

/// The lines of a record, split at its start line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RecordLines<'a> {
    pub indentation: &'a str,
    /// The lines before the start line.
    pub lead: &'a [&'a str],
    /// The start line, without `indentation`.
    pub start: &'a str,
    /// The lines after the start line.
    pub body: &'a [&'a str],
}

/// Why a line belongs to the start line that follows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeadKind {
    /// It ends in a comma.
    ListItem,
    /// It has only words, as the return type of a function has.
    Words,
    /// It starts with punctuation, as a comment or a decorator does.
    Annotation,
}

impl<'a> RecordLines<'a> {
    /// Splits `lines` at the start line `lead_count`.
    pub fn new(lines: &'a [&'a str], lead_count: usize) -> Self {
        let (lead, start, body) = (&lines[..lead_count], lines[lead_count], &lines[lead_count + 1..]);
        Self { indentation: get_indentation(start), lead, start: strip_indentation(start), body }
    }

    /// Splits `lines` after the lead lines of a start line that has a nested body. There may be none.
    pub fn detect_lead(lines: &'a [&'a str]) -> Self {
        let indentation = get_indentation(lines[0]);
        // A first line that resembles the last one opens a block, as a fence or a tag does.
        let get_first_char = |line: &str| line.strip_prefix(indentation)?.chars().next();
        if get_first_char(lines[0]) == get_first_char(lines[lines.len() - 1]) {
            return Self::new(lines, 0);
        }
        let is_lead = |line: &str| line.strip_prefix(indentation).and_then(classify_lead).is_some();
        let is_start = |index: usize| {
            let record = Self::new(lines, index);
            let is_header = !record.start.is_empty() && !record.start.starts_with('{');
            record.indentation == indentation && is_header && record.opens_block()
        };
        let max_lead_count = lines[..lines.len() - 1].iter().take_while(|line| is_lead(line)).count();
        Self::new(lines, (1..=max_lead_count).rfind(|&index| is_start(index)).unwrap_or(0))
    }

    /// Whether a nested line follows the start line before any other statement does.
    fn opens_block(&self) -> bool {
        let is_statement = |line: &str| line.starts_with(is_word_char) && line.contains(' ');
        let first =
            self.body.iter().find(|line| is_nested(line, self.indentation) || is_statement(strip_indentation(line)));
        first.is_some_and(|line| is_nested(line, self.indentation))
    }

    /// Whether a line of the body that is not nested starts with a word and opens a bracket of its own.
    pub fn has_sibling_block(&self) -> bool {
        let mut texts = self.body.iter().filter_map(|line| line.strip_prefix(self.indentation));
        texts.any(|text| text.starts_with(is_word_char) && text.ends_with(OPENING_BRACKETS))
    }

    /// Whether a line of the body is indented more than the start line.
    pub fn has_nested_line(&self) -> bool {
        self.body.iter().any(|line| is_nested(line, self.indentation) && !is_blank(line))
    }

    /// Returns the last line without the record's indentation, or `None` if it has less or is the start line.
    pub fn get_last_text(&self) -> Option<&'a str> {
        self.body.last()?.strip_prefix(self.indentation)
    }
}

/// Classifies `text`, a line without the record's indentation, as a lead line.
pub(crate) fn classify_lead(text: &str) -> Option<LeadKind> {
    let first = text.strip_prefix(' ').unwrap_or(text).chars().next().filter(|c| !c.is_whitespace())?;
    if text.ends_with(',') && text.starts_with(first) {
        Some(LeadKind::ListItem)
    } else if text.starts_with(is_word_char) {
        text.chars().all(|c| is_word_char(c) || " *&".contains(c)).then_some(LeadKind::Words)
    } else {
        let is_annotation = !is_word_char(first) && !text.ends_with(OPENING_BRACKETS);
        is_annotation.then_some(LeadKind::Annotation)
    }
}
