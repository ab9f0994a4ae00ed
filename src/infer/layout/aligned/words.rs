//! The words of a line, with their horizontal positions in a fixed-width font.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

const TAB_WIDTH: usize = 8;

/// How the program that padded the columns measured text.
#[derive(Debug, Clone, Copy)]
pub(super) enum WidthUnit {
    TerminalCell,
    Char,
}

/// A run of characters other than whitespace, or several such runs that form one title or value.
#[derive(Debug, Clone)]
pub(super) struct Word {
    pub bytes: Range<usize>,
    /// The position of the first character, from 0.
    pub start: usize,
    /// The position after the last character.
    pub end: usize,
}

impl Word {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub fn shares_edge(&self, other: &Self) -> bool {
        self.start == other.start || self.end == other.end
    }

    /// Extends this word to the end of `next`.
    pub fn extend_to(&mut self, next: &Self) {
        (self.bytes.end, self.end) = (next.bytes.end, next.end);
    }

    pub fn get_text<'a>(&self, line: &'a str) -> &'a str {
        &line[self.bytes.clone()]
    }
}

/// Splits `line` at whitespace, including no-break spaces.
pub(super) fn split_words(line: &str, unit: WidthUnit) -> Vec<Word> {
    let (mut words, mut position) = (Vec::<Word>::new(), 0);
    for (offset, character) in line.char_indices() {
        let start = position;
        position += match unit {
            _ if character == '\t' => TAB_WIDTH - position % TAB_WIDTH,
            WidthUnit::TerminalCell => character.width().unwrap_or(0),
            WidthUnit::Char => 1,
        };
        let piece = Word { bytes: offset..offset + character.len_utf8(), start, end: position };
        match words.last_mut() {
            _ if character.is_whitespace() => {}
            // Padding may follow an opening bracket, as in `[ 7]`.
            Some(last) if last.bytes.end == offset || (character.is_ascii_digit() && last.get_text(line) == "[") => {
                last.extend_to(&piece)
            }
            _ => words.push(piece),
        }
    }
    words
}

/// A line of the sample.
pub(super) struct SampleLine<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
}

impl<'a> SampleLine<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, words: split_words(text, WidthUnit::TerminalCell) }
    }

    /// Returns the first word that covers one of `positions`.
    pub fn find_word(&self, positions: Range<usize>) -> Option<&Word> {
        let index = self.words.partition_point(|word| word.end <= positions.start);
        self.words.get(index).filter(|word| word.start < positions.end)
    }
}
