//! The character classification that tokens, words and shapes share.

use std::sync::LazyLock;

use regex_syntax::hir::{Class, ClassUnicode, HirKind};

/// The character class of a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TokenClass {
    /// ASCII digits.
    Digits,
    /// Lowercase or caseless letters.
    Lower,
    /// Uppercase letters.
    Upper,
    /// One uppercase letter followed by lowercase letters.
    Title,
    /// One character of a script that is written without spaces, such as Chinese.
    Ideograph,
    /// Spaces.
    Space,
    /// Any other grapheme cluster, such as a punctuation character or an emoji.
    Symbol,
}

impl TokenClass {
    pub(crate) fn is_alphanumeric(self) -> bool {
        !matches!(self, Self::Space | Self::Symbol)
    }
}

/// Returns the class of a token that consists of `c` alone, which is never [`TokenClass::Title`].
#[inline]
pub(super) fn classify_char(c: char) -> TokenClass {
    match c {
        _ if c.is_ascii() => classify_ascii(c as u8),
        _ if c.is_uppercase() => TokenClass::Upper,
        _ if !c.is_alphanumeric() => TokenClass::Symbol,
        '\u{E00}'..='\u{EFF}' | '\u{3040}'..='\u{9FFF}' | '\u{20000}'.. => TokenClass::Ideograph,
        _ => TokenClass::Lower,
    }
}

pub(super) const fn classify_ascii(byte: u8) -> TokenClass {
    match byte {
        b'0'..=b'9' => TokenClass::Digits,
        b'a'..=b'z' => TokenClass::Lower,
        b'A'..=b'Z' => TokenClass::Upper,
        b' ' => TokenClass::Space,
        _ => TokenClass::Symbol,
    }
}

/// Returns the representative of the class of `c`: `0` for a digit, `A` for an uppercase letter, `a` for any other
/// alphanumeric character, and otherwise `c` itself.
#[inline]
pub(crate) fn get_class_symbol(c: char) -> char {
    match classify_char(c) {
        TokenClass::Digits => '0',
        TokenClass::Upper | TokenClass::Title => 'A',
        TokenClass::Lower | TokenClass::Ideograph => 'a',
        TokenClass::Space | TokenClass::Symbol => c,
    }
}

/// Returns [`get_class_symbol`] of `c` as an ASCII byte, or NUL if the symbol is not ASCII.
#[inline]
pub(crate) fn get_class_byte(c: char) -> u8 {
    u8::try_from(get_class_symbol(c)).ok().filter(u8::is_ascii).unwrap_or(0)
}

/// Whether `c` is alphanumeric, an underscore or a combining mark.
pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}

/// Whether `c` modifies the preceding character: an accent, a zero-width joiner, a variation selector or a skin tone.
pub(crate) fn is_combining_mark(c: char) -> bool {
    static COMBINING_MARKS: LazyLock<ClassUnicode> = LazyLock::new(|| {
        match regex_syntax::parse(r"[\p{M}\x{200D}\x{1F3FB}-\x{1F3FF}]").map(regex_syntax::hir::Hir::into_kind) {
            Ok(HirKind::Class(Class::Unicode(class))) => class,
            _ => unreachable!("the regex is a valid Unicode class"),
        }
    });
    c >= '\u{300}' && {
        let ranges = COMBINING_MARKS.ranges();
        ranges.get(ranges.partition_point(|range| range.end() < c)).is_some_and(|range| range.start() <= c)
    }
}
