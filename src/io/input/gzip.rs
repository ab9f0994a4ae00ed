//! Gzip decompression.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

/// Decompresses concatenated gzip members and skips the zero padding that block devices and `tar` add after them.
pub(super) struct GzipReader<R> {
    /// `None` after the last member.
    member: Option<GzDecoder<R>>,
}

impl<R: BufRead> GzipReader<R> {
    pub(super) fn new(compressed: R) -> Self {
        Self { member: Some(GzDecoder::new(compressed)) }
    }

    fn read_members(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let has_next_member = skip_padding(member.get_mut())?;
            self.member = self.member.take().filter(|_| has_next_member).map(|last| GzDecoder::new(last.into_inner()));
        }
        Ok(0)
    }
}

impl<R: BufRead> Read for GzipReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_members(buffer)
            .map_err(|error| io::Error::new(error.kind(), format!("its gzip data is corrupt or truncated: {error}")))
    }
}

/// Consumes zero bytes. Returns whether any other byte follows them.
fn skip_padding(reader: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = reader.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zero_count => reader.consume(zero_count),
        }
    }
}
