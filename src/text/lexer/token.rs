//! Splits a line into tokens, the smallest units that inference aligns.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use unicode_segmentation::UnicodeSegmentation;

use super::char_class::{TokenClass, classify_char, is_combining_mark};

/// A run of digits, of spaces or of letters up to a change of case, or one symbol.
#[derive(Debug, Clone)]
pub(crate) struct Token<'a> {
    /// The line from the start of this token, from which [`Token::join`] slices the text of several tokens.
    rest: &'a str,
    len: usize,
    pub(crate) char_count: usize,
    pub(crate) class: TokenClass,
    /// A hash of the token's text.
    pub(crate) hash: u64,
    /// For an opening bracket or quote that is closed: the distance in tokens to the closing one.
    pub(crate) closer_distance: Option<usize>,
    /// The pattern matches that start at this token, longest first.
    pub(crate) pattern_matches: SmallVec<PatternMatch, 1>,
}

/// A match of a pattern on consecutive tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PatternMatch {
    pub(crate) pattern_id: PatternId,
    pub(crate) token_count: usize,
}

/// Identifies the pattern of a [`PatternMatch`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum PatternId {
    /// The user-defined pattern with this index.
    User(usize),
    /// Any variant of the built-in pattern with this name.
    BuiltIn(&'static str),
    /// A number with a sign, thousands separators, a fraction or an exponent.
    Number,
}

impl<'a> Token<'a> {
    pub(crate) fn text(&self) -> &'a str {
        &self.rest[..self.len]
    }

    /// Returns the text of `tokens`, which must be consecutive tokens of one line.
    pub(crate) fn join(tokens: &[Self]) -> &'a str {
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return "" };
        &first.rest[..first.rest.len() - last.rest.len() + last.len]
    }
}

/// Returns the tokens of `line`, with `closer_distance` and `pattern_matches` unset.
pub(crate) fn tokenize(mut line: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let (class, len) = scan_token(line)?;
        let hash = FxBuildHasher.hash_one(&line[..len]);
        let token = Token {
            rest: line,
            len,
            char_count: line[..len].chars().count(),
            class,
            hash,
            closer_distance: None,
            pattern_matches: SmallVec::new(),
        };
        line = &line[len..];
        Some(token)
    })
}

fn scan_token(text: &str) -> Option<(TokenClass, usize)> {
    let first = text.chars().next()?;
    if matches!(text.as_bytes(), [b'\\', b'|' | b',' | b';' | b':', ..]) {
        // An escaped delimiter is one token with its backslash, so it is not treated as a delimiter.
        return Some((TokenClass::Symbol, 2));
    }
    let class = classify_char(first);
    let run_end = |from: usize, class| {
        text[from..].find(|c| classify_char(c) != class && !is_combining_mark(c)).map(|len| from + len)
    };
    let end = match class {
        TokenClass::Digits | TokenClass::Space => text.find(|c| classify_char(c) != class),
        TokenClass::Ideograph | TokenClass::Symbol => Some(measure_grapheme(text)),
        _ => run_end(0, class),
    };
    let end = end.unwrap_or(text.len());
    if class != TokenClass::Upper || !text[end..].starts_with(char::is_lowercase) {
        return Some((class, end));
    }
    // The last uppercase letter starts the next token, as in `HTTPServer`.
    match text[..end].rfind(char::is_uppercase) {
        Some(last @ 1..) => Some((TokenClass::Upper, last)),
        _ => Some((TokenClass::Title, run_end(end, TokenClass::Lower).unwrap_or(text.len()))),
    }
}

/// Returns the length in bytes of the first extended grapheme cluster of `text`, which is part of one line.
fn measure_grapheme(text: &str) -> usize {
    match text.as_bytes() {
        [_] | [..0x80, ..0x80, ..] => 1,
        _ => text.graphemes(true).next().map_or(0, str::len),
    }
}
