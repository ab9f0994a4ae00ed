//! Checks that a file is text in its encoding, from the first byte to the last.

use std::fmt::{self, Display};

use super::encoding::TextEncoding;
use crate::text::lines::count_lines;

/// Why a file must not be edited.
#[derive(Debug)]
pub(crate) enum ValidationError {
    /// It contains a NUL character.
    Binary,
    /// The line with this number, from 1, is invalid in the encoding.
    InvalidLine(usize, TextEncoding),
}

impl Display for ValidationError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary => out.write_str("it is binary (it contains a NUL character)"),
            Self::InvalidLine(line_number, encoding) => {
                write!(out, "line {line_number} is not {}; specify its encoding with --encoding", encoding.get_name())
            }
        }
    }
}

/// Fails if `block`, the whole lines after the first `line_offset` of a file, is binary or invalid in `encoding`.
pub(crate) fn check_text(block: &[u8], line_offset: usize, encoding: TextEncoding) -> Result<(), ValidationError> {
    if memchr::memchr(0, block).is_some() {
        Err(ValidationError::Binary)
    } else {
        check_encoding(block, line_offset, encoding)
    }
}

/// Like [`check_text`], but accepts NUL characters.
pub(crate) fn check_encoding(block: &[u8], line_offset: usize, encoding: TextEncoding) -> Result<(), ValidationError> {
    if encoding.decode(block).is_some() {
        return Ok(());
    }
    let lines = block.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let valid_length: usize = lines.take_while(|line| encoding.decode(line).is_some()).map(<[u8]>::len).sum();
    Err(ValidationError::InvalidLine(line_offset + count_lines(&block[..valid_length]) + 1, encoding))
}
