//! A temporary copy of a pipe, which inference reads several times.

use std::fs::File;
use std::io::{self, Seek, Write};

use encoding_rs::Encoding;

use super::blocks::{BlockDriver, BlockOptions};
use super::error::IoError;
use super::input::{Input, InputName};

/// The decoded text of an input, in an unnamed temporary file that is deleted when the process ends.
pub(crate) struct Spool {
    file: File,
    size: u64,
    encoding: &'static Encoding,
}

impl Spool {
    /// Copies `input` to its end. Also returns the read error that ended it early, if any; a write error is `Err`.
    pub fn create(Input { name, encoding, reader, .. }: Input<'_>) -> Result<(Self, Option<IoError>), IoError> {
        let convert_error = |error: io::Error| {
            let directory = std::env::temp_dir();
            name.create_error(format_args!("cannot copy it to a temporary file in {}: {error}", directory.display()))
        };
        let mut file = tempfile::tempfile().map_err(convert_error)?;
        let driver = BlockDriver::new(name, reader, BlockOptions::default(), &mut file);
        driver.map_blocks(|block, turn| turn.emit(|file| file.write_all(block.bytes)));
        let summary = driver.finish().map_err(convert_error)?;
        Ok((Self { file, size: summary.byte_count, encoding }, summary.read_error))
    }

    /// Returns an input that reads the copy from its start.
    pub fn reopen<'a>(&mut self, name: InputName<'a>) -> Result<Input<'a>, IoError> {
        let file = self.file.rewind().and_then(|()| self.file.try_clone()).map_err(|error| name.create_error(error))?;
        Ok(Input { name, size: Some(self.size), encoding: self.encoding, reader: Box::new(file) })
    }
}
