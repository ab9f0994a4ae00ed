//! Generalizes the characters of a set of values to a conventional character class.

use std::sync::LazyLock;

use crate::regex::expr::CharSet;
use crate::text::lexer::is_combining_mark;

/// Scripts that generalize to one range. Any other non-ASCII letter generalizes to `\p{L}`.
const SCRIPT_RANGES: [(char, char); 9] = [
    ('\u{370}', '\u{3FF}'),
    ('\u{400}', '\u{4FF}'),
    ('\u{590}', '\u{5FF}'),
    ('\u{600}', '\u{6FF}'),
    ('\u{900}', '\u{97F}'),
    ('\u{E00}', '\u{E7F}'),
    ('\u{3040}', '\u{30FF}'),
    ('\u{4E00}', '\u{9FFF}'),
    ('\u{AC00}', '\u{D7A3}'),
];

static LETTERS: LazyLock<CharSet> = LazyLock::new(|| CharSet::from_syntax(r"\p{L}"));
static COMBINING_MARKS: LazyLock<CharSet> = LazyLock::new(|| CharSet::from_syntax(r"\p{M}"));
static DECIMAL_DIGITS: LazyLock<CharSet> = LazyLock::new(|| CharSet::from_syntax(r"\p{Nd}"));

/// A summary of the characters in a set of values.
#[derive(Debug, Clone, Default)]
pub(super) struct Alphabet {
    pub(super) digit_count: usize,
    pub(super) lowercase_count: usize,
    pub(super) uppercase_count: usize,
    pub(super) has_space: bool,
    /// Whether there is an ASCII letter after `f`, in either case.
    has_non_hex_letter: bool,
    /// Non-ASCII letters and digits, and combining marks inside words.
    non_ascii_word_chars: Vec<char>,
    /// All other characters, sorted and distinct.
    pub(super) symbols: Vec<char>,
}

impl Alphabet {
    pub(super) fn from_values<'a>(values: impl IntoIterator<Item = &'a str>) -> Self {
        let mut alphabet = Self::default();
        for value in values {
            let mut is_in_word = false;
            for c in value.chars() {
                is_in_word = c.is_alphanumeric() || (is_in_word && is_combining_mark(c));
                alphabet.has_non_hex_letter |= c.is_ascii_alphabetic() && !c.is_ascii_hexdigit();
                match c {
                    '0'..='9' => alphabet.digit_count += 1,
                    'a'..='z' => alphabet.lowercase_count += 1,
                    'A'..='Z' => alphabet.uppercase_count += 1,
                    ' ' => alphabet.has_space = true,
                    _ if is_in_word => alphabet.non_ascii_word_chars.push(c),
                    _ => alphabet.symbols.push(c),
                }
            }
        }
        alphabet.symbols.sort_unstable();
        alphabet.symbols.dedup();
        alphabet
    }

    pub(super) fn has_letters(&self) -> bool {
        self.lowercase_count + self.uppercase_count > 0 || !self.non_ascii_word_chars.is_empty()
    }

    pub(super) fn has_alphanumerics(&self) -> bool {
        self.has_letters() || self.digit_count > 0
    }

    pub(super) fn is_ascii(&self) -> bool {
        self.non_ascii_word_chars.is_empty() && self.symbols.iter().all(char::is_ascii)
    }

    /// Whether there are only letters and digits.
    pub(super) fn is_alphanumeric(&self) -> bool {
        self.symbols.is_empty() && !self.has_space
    }

    /// Whether there are more than three symbols, or any symbol that is not printable ASCII.
    pub(super) fn has_complex_symbols(&self) -> bool {
        self.symbols.len() > 3 || self.symbols.iter().any(|symbol| !symbol.is_ascii_graphic())
    }

    /// Whether values of `min_width` to `max_width` have enough letters, all in `a` to `f`, to be hexadecimal.
    pub(super) fn is_hex(&self, (min_width, max_width): (usize, usize)) -> bool {
        let letter_count = self.lowercase_count + self.uppercase_count;
        let is_long_enough = max_width >= 4 || (min_width == max_width && letter_count >= 5);
        let has_only_hex_digits =
            !self.has_non_hex_letter && self.non_ascii_word_chars.is_empty() && self.is_alphanumeric();
        has_only_hex_digits && self.digit_count > 0 && letter_count >= 2 && is_long_enough
    }

    /// Returns the union of each standard range, such as `a-z`, with an observed member, and the other characters.
    pub(super) fn to_char_set(&self, is_hex: bool) -> CharSet {
        let (last_lower, last_upper) = if is_hex { ('f', 'F') } else { ('z', 'Z') };
        let ascii = [
            (self.digit_count, '0', '9'),
            (self.lowercase_count, 'a', last_lower),
            (self.uppercase_count, 'A', last_upper),
        ];
        let mut ranges: Vec<_> = ascii.iter().filter(|range| range.0 > 0).map(|range| (range.1, range.2)).collect();
        ranges.extend(self.symbols.iter().chain(self.has_space.then_some(&' ')).map(|&c| (c, c)));
        let (mut has_letters, mut has_marks) = (false, false);
        for &c in &self.non_ascii_word_chars {
            let find_range =
                |ranges: &[(char, char)]| ranges.iter().copied().find(|range| (range.0..=range.1).contains(&c));
            match c
                .is_numeric()
                .then(|| find_range(DECIMAL_DIGITS.ranges()))
                .flatten()
                .or_else(|| find_range(&SCRIPT_RANGES))
            {
                Some(range) => ranges.push(range),
                None if LETTERS.contains(c) => has_letters = true,
                None if COMBINING_MARKS.contains(c) => (has_letters, has_marks) = (true, true),
                None => ranges.push((c, c)),
            }
        }
        let categories = [(has_letters, &LETTERS), (has_marks, &COMBINING_MARKS)];
        categories.iter().filter(|set| set.0).fold(CharSet::from_ranges(ranges), |class, set| class.union(set.1))
    }
}
