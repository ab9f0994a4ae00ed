//! Lists, opens and validates the input files, and samples their text for rule inference.

use std::fmt::Display;
use std::fs;
use std::io::{Cursor, Read};
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::cli::error::CliError;
use crate::cli::input::{EncodingArgs, STDIN};
use crate::cli::{input, output};
use crate::io::edit::{SourceFile, TextEncoding, ValidationError, check_text};
use crate::io::input::InputName;
use crate::io::walk;
use crate::io::walk::FileEntry;
use crate::jobs::replace::{FileSample, Pair};
use crate::text::document::Document;

/// The maximum length of the prefix that is sampled from one file.
const MAX_HEAD_BYTES: u64 = 512 << 10;

pub(super) struct SourceFiles<'a> {
    encoding_args: &'a EncodingArgs,
    files: Vec<FileEntry>,
    /// The readers of the inputs that cannot be opened again, by index in `files`.
    pipes: FxHashMap<usize, (TextEncoding, Box<dyn Read + Send>)>,
    /// The number of files and directories whose errors have been reported, and that are not in `files`.
    failure_count: usize,
    has_multiple_files: bool,
    /// Whether a file that is binary or invalid is rejected. Otherwise such bytes pass through.
    requires_text: bool,
}

impl<'a> SourceFiles<'a> {
    /// Lists the files of `paths` and samples their text, preferring files that contain the `from` texts of `pairs`.
    /// `requires_text` is implied for multiple files.
    pub fn collect_and_sample(
        paths: &[PathBuf],
        encoding_args: &'a EncodingArgs,
        pairs: &[Pair<'_>],
        requires_text: bool,
    ) -> Result<(Self, Document), CliError> {
        input::check_stdin_once(paths.iter().map(PathBuf::as_path))?;
        let has_multiple_files = paths.len() > 1 || paths.iter().any(|path| path.is_dir());
        let list = walk::list_files(paths);
        list.warnings.iter().for_each(output::print_warning);
        list.errors.iter().for_each(|message| print_error(message));
        let mut sources = Self {
            encoding_args,
            files: Vec::new(),
            pipes: FxHashMap::default(),
            failure_count: list.errors.len(),
            has_multiple_files,
            requires_text: requires_text || has_multiple_files,
        };
        let mut sample = FileSample::new(pairs);
        for file in list.files {
            if !file.is_explicit && sample.is_complete() {
                sources.files.push(file);
                continue;
            }
            let text = match sources.read_head(&file) {
                Ok(Some(text)) => text,
                Ok(None) => continue,
                Err(CliError::BadInput(message)) if has_multiple_files => {
                    print_error(&message);
                    sources.failure_count += 1;
                    continue;
                }
                Err(error) => return Err(error),
            };
            sources.files.push(file);
            sample.add_head(&text);
        }
        if sources.files.is_empty() {
            sources.summarize_failures(0)?;
        }
        Ok((sources, sample.into_document()?))
    }

    pub fn has_multiple_files(&self) -> bool {
        self.has_multiple_files
    }

    /// Calls `process_file` on each file. A file that fails is reported, and the others are still processed.
    pub fn for_each_file(
        &mut self,
        budget: &Budget,
        mut process_file: impl FnMut(SourceFile<'_>) -> Result<(), CliError>,
    ) -> Result<(), CliError> {
        let mut failure_count = 0;
        for (index, file) in self.files.iter().enumerate() {
            let (path, name) = (&file.path, InputName(&file.path));
            let mut source = match self.pipes.remove(&index) {
                Some((encoding, reader)) => {
                    Ok(Some(SourceFile { path, name, metadata: None, encoding, reader, is_validated: false }))
                }
                None => open_file(file, self.encoding_args),
            };
            if self.requires_text
                && let Ok(Some(unvalidated)) = source
            {
                source = self.validate_source(unvalidated, file, budget);
            }
            match source.and_then(|source| source.map_or(Ok(()), &mut process_file)) {
                Err(CliError::BadInput(message)) if self.has_multiple_files && !budget.is_cancelled() => {
                    print_error(&message);
                    failure_count += 1;
                }
                result => result?,
            }
        }
        self.summarize_failures(failure_count)
    }

    /// Fails if any file failed, in [`Self::collect_and_sample`] or during processing.
    fn summarize_failures(&self, processing_failure_count: usize) -> Result<(), CliError> {
        let total_count = self.files.len() + self.failure_count;
        match self.failure_count + processing_failure_count {
            0 => Ok(()),
            count => Err(CliError::bad_input(format_args!("{count} of {total_count} files failed"))),
        }
    }

    /// Returns the first lines of `file`, which is the next entry of `self.files`, or `None` if it is skipped.
    fn read_head(&mut self, file: &FileEntry) -> Result<Option<String>, CliError> {
        let Some(SourceFile { path, name, encoding, mut reader, .. }) = open_file(file, self.encoding_args)? else {
            return Ok(None);
        };
        let mut head = Vec::new();
        reader.by_ref().take(MAX_HEAD_BYTES).read_to_end(&mut head).map_err(|error| name.create_error(error))?;
        let is_complete = (head.len() as u64) < MAX_HEAD_BYTES;
        let end = if is_complete { Some(head.len()) } else { memchr::memrchr2(b'\n', b'\r', &head) };
        // Without a line break the head may end inside a character, so it cannot be validated.
        if self.requires_text
            && let Err(error) = check_text(&head[..end.unwrap_or(0)], 0, encoding)
        {
            return reject_file(file, &error);
        }
        let text = encoding.decode_lossy(&head[..end.unwrap_or(head.len())]).into_owned();
        if !path.is_file() || path.as_os_str() == STDIN {
            self.pipes.insert(self.files.len(), (encoding, Box::new(Cursor::new(head).chain(reader))));
        }
        Ok(Some(text))
    }

    /// Reads `source` to its end and, if all of it is text, returns it rewound.
    fn validate_source<'p>(
        &self,
        source: SourceFile<'p>,
        file: &'p FileEntry,
        budget: &Budget,
    ) -> Result<Option<SourceFile<'p>>, CliError> {
        match source.validate(budget, |path| self.encoding_args.open_raw(path))? {
            Ok(source) => Ok(Some(source)),
            Err(error) => reject_file(file, &error),
        }
    }
}

fn print_error(message: &str) {
    output::print_note(format_args!("rexample: {message}"));
}

/// A binary file in a directory is expected, and only gets a warning. Any other rejected file is an error.
fn reject_file<T>(file: &FileEntry, error: &ValidationError) -> Result<Option<T>, CliError> {
    match error {
        ValidationError::Binary if !file.is_explicit => Ok(skip_file(file, error)),
        _ => Err(InputName(&file.path).create_error(format_args!("skipped: {error}")).into()),
    }
}

fn skip_file<T>(file: &FileEntry, reason: impl Display) -> Option<T> {
    output::print_warning(format_args!("{}: skipped: {reason}", InputName(&file.path)));
    None
}

/// Returns `None` for a file in a directory that is compressed, or whose first bytes are not text.
fn open_file<'p>(file: &'p FileEntry, encoding_args: &EncodingArgs) -> Result<Option<SourceFile<'p>>, CliError> {
    let (path, name) = (&file.path, InputName(&file.path));
    let metadata = fs::metadata(path).ok();
    let raw = encoding_args.open_raw(path)?;
    let is_utf16 = raw.encoding.output_encoding() != raw.encoding;
    if !file.is_explicit && (raw.size.is_none() || (raw.has_nul && !is_utf16) || raw.rejection_reason.is_some()) {
        return Ok(skip_file(file, raw.rejection_reason.as_deref().unwrap_or("it is binary")));
    }
    if let Some(reason) = raw.rejection_reason {
        return Err(name.create_error(reason).into());
    }
    let encoding = TextEncoding::from_encoding(raw.encoding, encoding_args.get_label())
        .map_err(|reason| name.create_error(reason))?;
    let metadata = metadata.filter(|_| raw.size.is_some());
    Ok(Some(SourceFile {
        path,
        name,
        metadata,
        encoding,
        reader: encoding.wrap_reader(raw.bytes),
        is_validated: false,
    }))
}
