//! Lossy UTF-8 decoding that can recover the original bytes.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// A block of input with U+FFFD in place of each invalid sequence.
pub(crate) struct LossyText<'a> {
    text: Cow<'a, str>,
    bytes: &'a [u8],
    /// Whether `bytes` are those of the file, rather than the output of a transcoder.
    has_original_bytes: bool,
    /// The end offset of each replacement, in `text` and in `bytes`.
    replacement_ends: Vec<(u32, u32)>,
}

impl<'a> LossyText<'a> {
    /// Decodes `bytes`, a block of less than 1 GB from an [`Input`](super::Input) whose file is in `encoding`.
    pub fn decode(bytes: &'a [u8], encoding: &'static Encoding) -> Self {
        let mut replacement_ends = Vec::new();
        let replace_invalid = |_| {
            let (mut text, mut offset) = (String::with_capacity(bytes.len()), 0);
            for chunk in bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                offset += chunk.valid().len() + chunk.invalid().len();
                if !chunk.invalid().is_empty() {
                    text.push(char::REPLACEMENT_CHARACTER);
                    replacement_ends.push((text.len() as u32, offset as u32));
                }
            }
            Cow::Owned(text)
        };
        let text = simdutf8::basic::from_utf8(bytes).map_or_else(replace_invalid, Cow::Borrowed);
        Self { text, bytes, has_original_bytes: encoding == UTF_8, replacement_ends }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Returns the bytes before the first invalid sequence, or `None` if the whole block is valid.
    pub fn find_valid_prefix(&self) -> Option<&[u8]> {
        let &(end, _) = self.replacement_ends.first()?;
        Some(&self.bytes[..end as usize - char::REPLACEMENT_CHARACTER.len_utf8()])
    }

    /// Whether [`Self::restore_bytes`] differs from the text for any substring.
    pub fn has_restorable_bytes(&self) -> bool {
        !self.replacement_ends.is_empty() && self.has_original_bytes
    }

    /// Returns the bytes to print for `substring`, a slice of [`Self::as_str`]: the original ones for UTF-8 input.
    pub fn restore_bytes<'s>(&'s self, substring: &'s str) -> &'s [u8] {
        if !self.has_restorable_bytes() {
            return substring.as_bytes();
        }
        let start = substring.as_ptr().addr() - self.text.as_ptr().addr();
        &self.bytes[self.map_offset(start)..self.map_offset(start + substring.len())]
    }

    /// Converts a character boundary in `text` to an offset in `bytes`.
    fn map_offset(&self, offset: usize) -> usize {
        let preceding_count = self.replacement_ends.partition_point(|&(end, _)| end as usize <= offset);
        let (text_end, bytes_end) = self.replacement_ends[..preceding_count].last().copied().unwrap_or_default();
        bytes_end as usize + (offset - text_end as usize)
    }
}
