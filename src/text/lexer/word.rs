//! Splits a line into words: tokens joined by connectors. `10.0.0.7:80` and `java.io.File` are one word each.

use std::ops::Range;

use super::char_class::{TokenClass, classify_ascii, classify_char, is_combining_mark, is_word_char};
use crate::text::lexicon;

/// The lexical category of a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum WordType {
    /// Letters only.
    Alphabetic,
    /// Letters joined by punctuation: `max_size`, `java.io.File`.
    Identifier,
    /// Text that contains a digit, or a path, an address, a month, a weekday or a unit.
    Data,
    /// One punctuation character, a run of the same one, or a tab.
    Punctuation,
}

/// The letter case of a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum LetterCase {
    Lower,
    Upper,
    /// The first letter is uppercase, and some are lowercase.
    Title,
    /// The first letter is lowercase, and some are uppercase.
    Mixed,
}

/// A byte range of a line that contains no space.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Word {
    start: u32,
    end: u32,
    /// A 64-bit FNV-1a hash of the text with ASCII case and numbers normalized: `eth0` and `ETH12` have equal hashes.
    pub(crate) hash: u64,
    pub(crate) word_type: WordType,
    pub(crate) case: LetterCase,
    pub(crate) follows_space: bool,
}

impl Word {
    pub(crate) fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether the word is [`WordType::Alphabetic`] or a [`WordType::Identifier`].
    pub(crate) fn is_textual(&self) -> bool {
        matches!(self.word_type, WordType::Alphabetic | WordType::Identifier)
    }
}

/// Appends the words of `line` to `words`, skipping its indentation.
pub(crate) fn split_words(line: &str, words: &mut Vec<Word>) {
    let bytes = line.as_bytes();
    let mut offset = bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let (mut follows_space, mut follows_data) = (false, false);
    while offset < bytes.len() {
        if bytes[offset] == b' ' {
            (offset, follows_space) = (offset + 1, true);
            continue;
        }
        let mut word = scan_word(line, offset).unwrap_or_else(|| scan_punctuation(line, offset));
        if word.word_type == WordType::Alphabetic {
            let text = &line[word.bytes()];
            if follows_data && lexicon::is_unit(text) {
                (word.word_type, word.hash, word.case) = (WordType::Data, UNIT_HASH, LetterCase::Lower);
            } else if word.case == LetterCase::Title && lexicon::is_month_or_weekday(text) {
                (word.word_type, word.hash) = (WordType::Data, CALENDAR_HASH);
            }
        }
        word.follows_space = std::mem::take(&mut follows_space);
        (offset, follows_data) = (word.end as usize, word.word_type == WordType::Data);
        words.push(word);
    }
}

fn scan_punctuation(line: &str, start: usize) -> Word {
    let bytes = &line.as_bytes()[start..];
    let length = match bytes[0] {
        byte if !byte.is_ascii() => line[start..].chars().next().map_or(1, char::len_utf8),
        b'\t' | b',' | b';' | b'|' | b'"' | b'\'' | b'(' | b')' | b'[' | b']' | b'{' | b'}' => 1,
        first => bytes.iter().take_while(|&&byte| byte == first).count(),
    };
    let hash = bytes[..length].iter().copied().fold(FNV_OFFSET_BASIS, update_hash);
    Word {
        start: start as u32,
        end: (start + length) as u32,
        hash,
        word_type: WordType::Punctuation,
        case: LetterCase::Lower,
        follows_space: false,
    }
}

const DIGIT: u8 = 1;
const LOWER: u8 = 2;
const UPPER: u8 = 4;
/// A letter that cannot occur in a hexadecimal number such as `0x1f`.
const NON_HEX: u8 = 8;
/// Punctuation that belongs to a word if an alphanumeric run follows it.
const CONNECTOR: u8 = 16;

static BYTE_CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0_u8);
    while byte < 128 {
        let hex_flag = if byte.is_ascii_hexdigit() || byte == b'x' { 0 } else { NON_HEX };
        classes[byte as usize] = match (classify_ascii(byte), byte) {
            (TokenClass::Digits, _) => DIGIT,
            (TokenClass::Lower, _) => LOWER | hex_flag,
            (TokenClass::Upper, _) => UPPER | hex_flag,
            (_, b'_' | b'.' | b'-' | b'/' | b'\\' | b'@' | b'$' | b'+' | b'%' | b'~') => CONNECTOR,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Scans alphanumeric runs and the connectors between them. Returns `None` if no word starts at `start`.
fn scan_word(line: &str, start: usize) -> Option<Word> {
    let bytes = line.as_bytes();
    let mut offset = start + scan_word_prefix(&bytes[start..]);
    let (mut hash, mut seen_classes, mut end) = (FNV_OFFSET_BASIS, 0, start);
    let (mut connectors, mut path_score, mut first_class) = (start..offset, 0, 0);
    while let Some((length, classes)) = scan_alphanumeric_run(line, offset, end > start) {
        let text = &bytes[offset..offset + length];
        let is_signed =
            text[0].is_ascii_digit() && connectors.len() > usize::from(end > start) && bytes[offset - 1] == b'-';
        for &connector in &bytes[connectors.start..offset - usize::from(is_signed)] {
            (hash, seen_classes) = (update_hash(hash, connector), seen_classes | CONNECTOR);
            path_score += usize::from(matches!(connector, b'/' | b'\\')) + 2 * usize::from(connector == b'@');
        }
        if classes & NON_HEX == 0 && (classes & DIGIT != 0 || (length >= 4 && seen_classes & DIGIT != 0)) {
            (hash, seen_classes) = (update_hash(hash, b'0'), seen_classes | DIGIT);
        } else {
            let letters = text.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
            hash = letters
                .map(|run| if run[0].is_ascii_digit() { b'0' } else { run[0].to_ascii_lowercase() })
                .fold(hash, update_hash);
            first_class = if first_class == 0 { BYTE_CLASSES[usize::from(text[0])] | NON_HEX } else { first_class };
            seen_classes |= classes;
        }
        end = offset + length;
        offset = end + scan_connectors(&bytes[end..], seen_classes);
        connectors = end..offset;
        if connectors.is_empty() {
            break;
        }
    }
    let is_suffix_byte = |byte: &&u8| **byte == b'_' || (**byte == b'/' && (path_score > 0 || end == start));
    let suffix_len = bytes[end..].iter().take_while(is_suffix_byte).count();
    let is_root = bytes[start] == b'/' && suffix_len == 1 && bytes.get(start + 1) == Some(&b' ') && start > 0;
    if end == start && bytes[start] != b'_' && !is_root {
        return None;
    }
    let word_type = match seen_classes {
        _ if seen_classes & DIGIT != 0 || path_score > 1 || bytes[start] == b'/' => WordType::Data,
        _ if seen_classes & CONNECTOR != 0 || suffix_len > 0 => WordType::Identifier,
        _ => WordType::Alphabetic,
    };
    let case = match (seen_classes & LOWER != 0, seen_classes & UPPER != 0) {
        (_, false) => LetterCase::Lower,
        (false, true) => LetterCase::Upper,
        (true, true) if first_class & UPPER != 0 => LetterCase::Title,
        (true, true) => LetterCase::Mixed,
    };
    let hash = bytes[end..end + suffix_len].iter().copied().fold(hash, update_hash);
    Some(Word { start: start as u32, end: (end + suffix_len) as u32, hash, word_type, case, follows_space: false })
}

/// Returns the length of the leading punctuation that may start a word: a sign, underscores or a path prefix.
fn scan_word_prefix(text: &[u8]) -> usize {
    match text {
        [b'_', ..] => text.iter().take_while(|&&byte| byte == b'_').count(),
        [b'-' | b'+' | b'.', b'0'..=b'9', ..] | [b'/', ..] => 1,
        [b'.' | b'~', b'/', ..] | [b'.', b'.', b'/', ..] => text.iter().take_while(|b| b"./~".contains(b)).count(),
        _ => 0,
    }
}

/// Returns the length of the connectors at the start of `text`, which follows an alphanumeric run. A colon is a
/// connector in `12:30`, `a.b:80` and `https://`.
fn scan_connectors(text: &[u8], seen_classes: u8) -> usize {
    let connectors =
        |text: &[u8]| text.iter().take_while(|&&byte| BYTE_CLASSES[usize::from(byte)] & CONNECTOR != 0).count();
    let is_hex = |byte: &&u8| byte.is_ascii_hexdigit();
    match text {
        [b':', b'/', b'/', ..] | [b':', b'\\', ..] => 1 + connectors(&text[1..]),
        [b':', b'0'..=b'9', ..] => {
            usize::from(seen_classes & DIGIT != 0 || seen_classes & (CONNECTOR | UPPER) == CONNECTOR)
        }
        [b':', b'-', b'0'..=b'9', ..] => {
            2 * usize::from(seen_classes & DIGIT != 0 || seen_classes & (CONNECTOR | UPPER) == CONNECTOR)
        }
        [b':', rest @ ..] if seen_classes & DIGIT != 0 => {
            let digits = rest.iter().take_while(is_hex).count();
            usize::from(matches!(digits, 2 | 4) && !rest.get(digits).is_some_and(u8::is_ascii_alphabetic))
        }
        [b'.', b'.', ..] => 0,
        _ => connectors(text),
    }
}

/// Returns the byte length and the class flags of the alphanumeric run at `offset`. A run of ideographs is a separate
/// word.
fn scan_alphanumeric_run(line: &str, offset: usize, is_inside_word: bool) -> Option<(usize, u8)> {
    let bytes = &line.as_bytes()[offset..];
    let (mut length, mut classes) = (0, 0);
    while let Some(&byte) = bytes.get(length) {
        let class = BYTE_CLASSES[usize::from(byte)];
        if class & !CONNECTOR != 0 {
            (length, classes) = (length + 1, classes | class);
            continue;
        }
        let Some(c) = (!byte.is_ascii()).then(|| line[offset + length..].chars().next()).flatten() else { break };
        if classify_char(c) == TokenClass::Ideograph && length == 0 && !is_inside_word {
            let text = &line[offset..];
            let end = text.find(|c| classify_char(c) != TokenClass::Ideograph && !is_combining_mark(c));
            return Some((end.unwrap_or(text.len()), NON_HEX));
        }
        if !is_word_char(c) || classify_char(c) == TokenClass::Ideograph {
            break;
        }
        classes |= NON_HEX | if c.is_uppercase() { UPPER } else { LOWER };
        length += c.len_utf8();
    }
    (length > 0).then_some((length, classes))
}

// The hash is FNV-1a, because results must not depend on the platform.
const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
// These hashes are of line breaks, which no word contains.
const UNIT_HASH: u64 = update_hash(FNV_OFFSET_BASIS, b'\n');
const CALENDAR_HASH: u64 = update_hash(UNIT_HASH, b'\n');

const fn update_hash(state: u64, byte: u8) -> u64 {
    (state ^ byte as u64).wrapping_mul(0x0100_0000_01b3)
}
