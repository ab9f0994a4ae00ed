//! A file to edit, and the validation of all its bytes.

use std::fs::Metadata;
use std::io::{Read, Seek, Write};
use std::ops::ControlFlow;
use std::path::Path;

use tempfile::SpooledTempFile;

use super::encoding::TextEncoding;
use super::validation::{ValidationError, check_text};
use crate::budget::Budget;
use crate::io::blocks::{BlockDriver, BlockOptions};
use crate::io::error::IoError;
use crate::io::input::{InputName, RawInput};

/// A pipe is buffered during validation. Beyond this size the buffer spills to disk.
const PIPE_BUFFER_BYTES: usize = 4 << 20;

/// An open file or stdin.
pub(crate) struct SourceFile<'a> {
    pub path: &'a Path,
    pub name: InputName<'a>,
    /// The metadata from before it was opened, if it is an uncompressed regular file.
    pub metadata: Option<Metadata>,
    pub encoding: TextEncoding,
    /// The file's bytes, with UTF-16 transcoded to UTF-8.
    pub reader: Box<dyn Read + Send>,
    /// Whether the entire file is known to be text in `encoding`.
    pub is_validated: bool,
}

impl SourceFile<'_> {
    /// Reads the file to its end and, if all of it is text, returns it rewound. `reopen` opens a regular file again.
    pub fn validate(
        self,
        budget: &Budget,
        reopen: impl FnOnce(&Path) -> Result<RawInput, IoError>,
    ) -> Result<Result<Self, ValidationError>, IoError> {
        let convert_error = |error| self.name.create_error(error);
        let mut pipe_buffer = self.metadata.is_none().then(|| SpooledTempFile::new(PIPE_BUFFER_BYTES));
        let options = BlockOptions { counts_lines: true, ..BlockOptions::default() };
        let (driver, mut validation) = (BlockDriver::new(self.name, self.reader, options, &mut pipe_buffer), Ok(()));
        driver.map_blocks_until(|block, turn| {
            validation = check_text(block.bytes, block.line_offset, self.encoding);
            turn.emit(|buffer| buffer.as_mut().map_or(Ok(()), |buffer| buffer.write_all(block.bytes)));
            if validation.is_err() || budget.is_cancelled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        driver.finish().map_err(convert_error)?.read_error.map_or(Ok(()), Err)?;
        if budget.is_cancelled() {
            return Err(IoError::Interrupted);
        }
        if let Err(error) = validation {
            return Ok(Err(error));
        }
        let reader: Box<dyn Read + Send> = match pipe_buffer {
            Some(mut pipe_buffer) => pipe_buffer.rewind().map(|()| Box::new(pipe_buffer)).map_err(convert_error)?,
            None => self.encoding.wrap_reader(reopen(self.path)?.bytes),
        };
        Ok(Ok(Self { reader, is_validated: true, ..self }))
    }
}
