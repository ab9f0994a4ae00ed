//! Finds the numbers in a line with bit masks, 64 bytes at a time. That is many times faster than tokenizing it.
//!
//! A number is a run of hexadecimal digits that contains a decimal digit. A single character between two decimal digits
//! belongs to it too, so that a date with its time, or an address, is one number.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHasher;

const WINDOW_BYTES: usize = u64::BITS as usize;

/// Returns a hash that is equal for lines that differ only in their numbers.
pub(super) fn hash_without_numbers(line: &str) -> u64 {
    let (bytes, mut hasher, mut start) = (line.as_bytes(), FxHasher::default(), 0);
    // The initial of a level can touch the date, as in `E0506`.
    hasher.write_u8(bytes.first().copied().filter(u8::is_ascii_uppercase).unwrap_or(0));
    for_each_number(line, |number| {
        hasher.write(&bytes[start..number.start]);
        start = number.end;
        true
    });
    hasher.write(&bytes[start..]);
    hasher.finish()
}

/// Returns the indexes of the numbers of `line` that overlap the byte range `bytes`.
pub(super) fn find_number_indexes(line: &str, bytes: Range<usize>) -> Range<usize> {
    let mut indexes = 0..0;
    for_each_number(line, |number| {
        indexes.start += usize::from(number.end <= bytes.start);
        indexes.end += usize::from(number.start < bytes.end);
        number.end < bytes.end
    });
    indexes
}

/// Mixes the numbers of `line` that have `indexes` into `hash`.
pub(super) fn add_numbers_to_hash(hash: u64, line: &str, indexes: Range<usize>) -> u64 {
    let (mut hasher, mut index) = (FxHasher::default(), 0);
    hasher.write_u64(hash);
    for_each_number(line, |number| {
        if indexes.contains(&index) {
            hasher.write(&line.as_bytes()[number]);
        }
        index += 1;
        index < indexes.end
    });
    hasher.finish()
}

/// Passes the byte range of each number in `line` to `on_number`, while that returns true. One that fills a window is split.
#[inline]
fn for_each_number(line: &str, mut on_number: impl FnMut(Range<usize>) -> bool) {
    let (mut rest, mut offset) = (line.as_bytes(), 0);
    while !rest.is_empty() {
        let (mut digits, members) = compute_masks(rest);
        // A run that may continue is left to the next window, as is a digit and the separator after it.
        let open_length = (members | 1 << (WINDOW_BYTES - 1)).leading_ones() as usize;
        let is_complete = rest.len() <= WINDOW_BYTES || open_length == WINDOW_BYTES;
        let length = if is_complete { rest.len().min(WINDOW_BYTES) } else { WINDOW_BYTES - open_length };
        digits &= u64::MAX >> (WINDOW_BYTES - length);
        while digits != 0 {
            let first_digit = digits.trailing_zeros();
            let start = first_digit + 1 - (members << (u64::BITS - 1 - first_digit)).leading_ones();
            let end = first_digit + (members >> first_digit).trailing_ones();
            if !on_number(offset + start as usize..offset + end as usize) {
                return;
            }
            digits &= u64::MAX.unbounded_shl(end);
        }
        (rest, offset) = (&rest[length..], offset + length);
    }
}

/// Returns one bit for each of the first 64 `bytes` that is a decimal digit, and one for each that may be in a number.
#[inline]
fn compute_masks(bytes: &[u8]) -> (u64, u64) {
    let (words, rest) = bytes[..bytes.len().min(WINDOW_BYTES)].as_chunks();
    let last_word = rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    let (mut digits, mut letters) = classify_bytes(last_word);
    for &word in words.iter().rev() {
        let (word_digits, word_letters) = classify_bytes(u64::from_le_bytes(word));
        (digits, letters) = (digits << 8 | word_digits, letters << 8 | word_letters);
    }
    (digits, digits | letters | (digits << 1 & digits >> 1))
}

/// Returns one bit for each of the 8 bytes in `word` that is a decimal digit, and one for each of `a` to `f`, in any case.
#[inline]
fn classify_bytes(word: u64) -> (u64, u64) {
    const ONES: u64 = u64::MAX / 0xff;
    /// Multiplying by it gathers the highest bit of each byte in the highest byte.
    const GATHER_BITS: u64 = 0x0002_0408_1020_4081;
    // Adding `0x80 - n` to a 7-bit byte sets its highest bit if it is at least `n`.
    let test_range = |bytes: u64, first: u8, last: u8| {
        let flags = (bytes + ONES * u64::from(0x80 - first)) & !(bytes + ONES * u64::from(0x7f - last));
        (flags & !word & (ONES * 0x80)).wrapping_mul(GATHER_BITS) >> 56
    };
    let ascii = word & (ONES * 0x7f);
    (test_range(ascii, b'0', b'9'), test_range(ascii | (ONES * 0x20), b'a', b'f'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_found_at_any_offset_in_a_window() {
        for padding_length in 0..2 * WINDOW_BYTES {
            let line = format!("{} 2031-05-06 07:08 face ab3f, é7 x12", "z".repeat(padding_length));
            let mut numbers = Vec::new();
            for_each_number(&line, |number| {
                numbers.push(&line[number]);
                true
            });
            assert_eq!(numbers, ["2031-05-06 07:08", "ab3f", "7", "12"], "{line}");
        }
    }
}
