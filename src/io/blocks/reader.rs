//! Splits a byte stream into blocks of whole lines.

use std::io::{self, Read};

/// Small enough to stay in the CPU cache between passes over a block.
pub(super) const BLOCK_BYTES: usize = 256 * 1024;
/// Excludes the line terminator.
const MAX_LINE_BYTES: usize = 64 << 20;
/// The maximum line length plus a CRLF.
const MAX_BUFFER_BYTES: usize = MAX_LINE_BYTES + 2;

pub(super) struct BlockReader<R> {
    reader: R,
    /// An incomplete line that has been read but not returned.
    pending: Vec<u8>,
    is_eof: bool,
}

impl<R: Read> BlockReader<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { reader, pending: Vec::new(), is_eof: false }
    }

    /// Reads whole lines into `buffer` and returns them, or an empty slice at EOF. Returns as soon as one line is
    /// complete, so that a growing log can be followed.
    pub(super) fn read_block<'a>(&mut self, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
        let mut filled_length = self.pending.len();
        buffer.resize(buffer.len().max(BLOCK_BYTES).max(filled_length), 0);
        buffer[..filled_length].copy_from_slice(&self.pending);
        let end = loop {
            if filled_length == buffer.len() {
                grow_buffer(buffer)?;
            }
            let search_start = filled_length.saturating_sub(1);
            let read_count = if self.is_eof { 0 } else { self.reader.read(&mut buffer[filled_length..])? };
            (filled_length, self.is_eof) = (filled_length + read_count, read_count == 0);
            if self.is_eof {
                break filled_length;
            }
            // A trailing carriage return may be the first half of a CRLF.
            let unsearched = &buffer[search_start..filled_length];
            if let Some(index) = memchr::memrchr2(b'\n', b'\r', unsearched.strip_suffix(b"\r").unwrap_or(unsearched)) {
                break search_start + index + 1;
            }
        };
        buffer[end..filled_length].clone_into(&mut self.pending);
        Ok(&buffer[..end])
    }
}

fn grow_buffer(buffer: &mut Vec<u8>) -> io::Result<()> {
    if buffer.len() >= MAX_BUFFER_BYTES {
        return Err(io::Error::other(format!("a line exceeds the limit of {} MB", MAX_LINE_BYTES >> 20)));
    }
    buffer.resize((buffer.len() * 2).min(MAX_BUFFER_BYTES), 0);
    Ok(())
}

/// Fills the whole buffer in each read. Block boundaries then depend only on the text, and not on
/// whether it was compressed, transcoded or piped.
pub(super) struct FillingReader<R> {
    reader: R,
    /// An error that followed the bytes last returned.
    deferred_error: Option<io::Error>,
}

impl<R> FillingReader<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { reader, deferred_error: None }
    }
}

impl<R: Read> Read for FillingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = 0;
        while length < buffer.len() && self.deferred_error.is_none() {
            match self.reader.read(&mut buffer[length..]) {
                Ok(0) => break,
                Ok(read_count) => length += read_count,
                Err(error) => self.deferred_error = Some(error),
            }
        }
        self.deferred_error.take_if(|_| length == 0).map_or(Ok(length), Err)
    }
}
