//! Shape signatures: hashes of the character classes of a value, or of the words of a line.

use super::lexer::{Word, WordType, get_class_symbol};

/// What a shape distinguishes, from coarse to fine. The examples are the shapes of `Ab--07`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Granularity {
    /// The runs of non-alphanumeric characters: `-`.
    Punctuation,
    /// The runs of letters, of digits and of each other character: `a-0`.
    Runs,
    /// Also letter case: `Aa-0`.
    CasedRuns,
    /// Also the length of each run, except runs of letters: `Aa--00`.
    DigitCounts,
    /// The class of every character.
    Chars,
    /// Also leading zeros, and which letters are hexadecimal digits.
    NumberFormats,
}

/// Computes a shape incrementally, for callers that iterate over the characters for other purposes too.
pub(crate) struct ShapeHasher {
    granularity: Granularity,
    previous_symbol: char,
    hash: u64,
}

impl ShapeHasher {
    pub(crate) fn new(granularity: Granularity) -> Self {
        Self { granularity, previous_symbol: '\0', hash: 0 }
    }

    #[inline]
    pub(crate) fn push(&mut self, c: char) {
        let symbol = match get_class_symbol(c) {
            'A' if self.granularity == Granularity::Runs => 'a',
            symbol => symbol,
        };
        let starts_run = std::mem::replace(&mut self.previous_symbol, symbol) != symbol;
        let is_significant = match self.granularity {
            Granularity::Punctuation => starts_run && !symbol.is_ascii_alphanumeric(),
            Granularity::Runs | Granularity::CasedRuns => starts_run,
            Granularity::DigitCounts => starts_run || !symbol.is_ascii_alphabetic(),
            Granularity::Chars | Granularity::NumberFormats => true,
        };
        let number_flags = match self.granularity {
            Granularity::NumberFormats => u64::from(starts_run && c == '0') << 1 | u64::from(c.is_ascii_hexdigit()),
            _ => 0,
        };
        if is_significant {
            self.hash = mix_hash(self.hash, number_flags << 32 | u64::from(symbol));
        }
    }

    pub(crate) fn finish(&self) -> u64 {
        self.hash
    }
}

/// Returns the shape of `chars` at `granularity`.
#[inline]
pub(crate) fn hash_shape(chars: impl Iterator<Item = char>, granularity: Granularity) -> u64 {
    let mut hasher = ShapeHasher::new(granularity);
    chars.for_each(|c| hasher.push(c));
    hasher.finish()
}

/// Returns a hash of the line `text` with `words` that ignores its numbers. `hash_data` hashes the properties of a data
/// word that are significant nevertheless.
pub(crate) fn hash_line_shape(text: &str, words: &[Word], hash_data: impl Fn(&Word, &str) -> u64) -> u64 {
    let indentation = words.first().map_or(0, |word| word.bytes().start) as u64;
    words.iter().fold(indentation << 1 | u64::from(text.ends_with(' ')), |hash, word| {
        let hash = mix_hash(mix_hash(hash, word.hash), (word.case as u64) << 1 | u64::from(word.follows_space));
        if word.word_type == WordType::Data { mix_hash(hash, hash_data(word, &text[word.bytes()])) } else { hash }
    })
}

fn mix_hash(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[cfg(test)]
mod tests {
    use super::Granularity::*;
    use super::*;

    #[test]
    fn each_granularity_distinguishes_more_than_the_previous() {
        let granularities = [Punctuation, Runs, CasedRuns, DigitCounts, Chars, NumberFormats];
        let values = ["Xy.17", "1-a", "xy-17", "Xy-170", "Xyz-17", "Xy-07"];
        for (expected_index, value) in values.into_iter().enumerate() {
            let is_distinct =
                |granularity| hash_shape(value.chars(), granularity) != hash_shape("Xy-17".chars(), granularity);
            assert_eq!(granularities.into_iter().position(is_distinct), Some(expected_index), "{value}");
        }
    }
}
