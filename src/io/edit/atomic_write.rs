//! Edits a file in place, completely or not at all.
//!
//! The new text is written to a temporary file in the same directory, which is renamed over the file if the two can be
//! given the same metadata. Otherwise its bytes are copied into the file: that keeps hard links, an owner that cannot
//! be set, and on Windows the permissions and streams that a rename would drop.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::source::SourceFile;
use crate::budget::Budget;
use crate::io::error::IoError;
use crate::io::input::InputName;
use crate::io::platform;

/// Collects the new content of a file. Dropping it without [`Self::commit`] leaves the file unchanged.
pub(crate) struct AtomicWriter<'a> {
    name: InputName<'a>,
    path: PathBuf,
    /// From before the file was read.
    metadata: Metadata,
    /// Created at the first change.
    temporary_file: Option<NamedTempFile>,
    length: u64,
}

impl<'a> AtomicWriter<'a> {
    pub fn new(source: &SourceFile<'a>) -> Result<Self, IoError> {
        let name = source.name;
        let metadata = source
            .metadata
            .clone()
            .ok_or_else(|| name.create_error("--write requires an uncompressed regular file"))?;
        let path = fs::canonicalize(source.path).map_err(|error| create_unchanged_error(name, error))?;
        Ok(Self { name, path, metadata, temporary_file: None, length: 0 })
    }

    /// Appends `bytes` to the new content. `is_changed` is whether they differ from the bytes that they replace.
    pub fn append(&mut self, bytes: &[u8], is_changed: bool) -> Result<(), IoError> {
        let convert_error = |error| create_unchanged_error(self.name, error);
        if self.temporary_file.is_none() && is_changed {
            self.temporary_file = Some(create_temporary_file(&self.path, self.length).map_err(convert_error)?);
        }
        self.length += bytes.len() as u64;
        self.temporary_file.as_mut().map_or(Ok(()), |file| file.as_file_mut().write_all(bytes)).map_err(convert_error)
    }

    /// Replaces the content of the file, unless `budget` is cancelled. Returns false if there was no change to write.
    pub fn commit(self, budget: &Budget) -> Result<bool, IoError> {
        let Self { name, path, metadata, temporary_file: Some(temporary_file), .. } = self else { return Ok(false) };
        let convert_error = |error| create_unchanged_error(name, error);
        let new_content = temporary_file.as_file();
        new_content.sync_all().map_err(convert_error)?;
        // A rename would succeed on a read-only file.
        if metadata.permissions().readonly() {
            return Err(name.create_error("not changed: it is read-only"));
        }
        let file = platform::open_for_writing(&path).map_err(convert_error)?;
        let can_rename = platform::prepare_rename(new_content, temporary_file.path(), &path, &metadata);
        let version = platform::get_file_version(&metadata);
        if !fs::metadata(&path).is_ok_and(|current| platform::get_file_version(&current) == version) {
            return Err(name.create_error("not changed: another process modified it during the edit"));
        }
        if budget.is_cancelled() {
            return Err(IoError::Interrupted);
        }
        if can_rename {
            return temporary_file.persist(&path).map(|_| true).map_err(|failed| convert_error(failed.error));
        }
        extend_file(&file, new_content, metadata.len()).map_err(convert_error)?;
        overwrite_file(&file, new_content).map(|()| true).map_err(|error| match temporary_file.keep() {
            Ok((_, kept_path)) => {
                name.create_error(format_args!("{error}; its new text is in {}", kept_path.display()))
            }
            Err(_) => name.create_error(error),
        })
    }
}

fn create_unchanged_error(name: InputName<'_>, error: io::Error) -> IoError {
    name.create_error(format_args!("not changed: {error}"))
}

/// Creates a temporary file next to `path` with a copy of its first `length` bytes.
fn create_temporary_file(path: &Path, length: u64) -> io::Result<NamedTempFile> {
    platform::handle_file_size_signal();
    let mut file = tempfile::Builder::new().prefix(".rexample-").tempfile_in(path.parent().unwrap_or(path))?;
    io::copy(&mut File::open(path)?.take(length), file.as_file_mut())?;
    Ok(file)
}

/// Appends the part of `new_content` past `length` to `file`, so that a full disk fails before any text is overwritten.
fn extend_file(mut file: &File, mut new_content: &File, length: u64) -> io::Result<()> {
    let mut append_tail = || {
        new_content.seek(SeekFrom::Start(length))?;
        file.seek(SeekFrom::Start(length))?;
        io::copy(&mut new_content, &mut file)?;
        file.sync_all()
    };
    append_tail().or_else(|error| file.set_len(length).and(Err(error)))
}

fn overwrite_file(mut file: &File, mut new_content: &File) -> io::Result<()> {
    new_content.rewind()?;
    file.rewind()?;
    let length = io::copy(&mut new_content, &mut file)?;
    file.set_len(length)?;
    file.sync_all()
}
