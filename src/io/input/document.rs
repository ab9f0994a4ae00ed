//! Reads a whole input into memory.

use std::io::Read;

use super::Input;
use crate::error::Error;
use crate::io::error::IoError;
use crate::limits;
use crate::text::document::Document;

const CHUNK_BYTES: usize = 256 * 1024;

impl Input<'_> {
    /// Reads the entire text, and passes each chunk to `check_chunk`, whose error aborts the read.
    ///
    /// The first invalid byte is passed to `on_invalid_byte`. If that returns `Ok`, invalid bytes become U+FFFD.
    pub fn read_document(
        mut self,
        check_chunk: impl FnMut(&[u8]) -> Result<(), String>,
        on_invalid_byte: impl FnOnce(IoError) -> Result<(), IoError>,
    ) -> Result<Document, IoError> {
        let text = match String::from_utf8(self.read_bytes(check_chunk)?) {
            Ok(text) => text,
            Err(error) => {
                let valid_prefix = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                on_invalid_byte(self.name.create_invalid_byte_error(self.encoding, 0, valid_prefix))?;
                String::from_utf8_lossy(error.as_bytes()).into_owned()
            }
        };
        Document::new(text).map_err(|error| self.name.create_error(error))
    }

    fn read_bytes(&mut self, mut check_chunk: impl FnMut(&[u8]) -> Result<(), String>) -> Result<Vec<u8>, IoError> {
        let mut bytes = Vec::new();
        let size = self.size.map_or(0, |size| usize::try_from(size).unwrap_or(usize::MAX));
        while size.max(bytes.len()) <= limits::MAX_DOCUMENT_BYTES {
            let previous_length = bytes.len();
            bytes.try_reserve(CHUNK_BYTES).map_err(|_| self.name.create_error("not enough memory to read it"))?;
            let result = self.reader.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes);
            let read_count = result.map_err(|error| self.name.create_error(error))?;
            check_chunk(&bytes[previous_length..]).map_err(|reason| self.name.create_error(reason))?;
            if read_count < CHUNK_BYTES {
                return Ok(bytes);
            }
        }
        Err(self.name.create_error(Error::DocumentTooLarge))
    }
}
