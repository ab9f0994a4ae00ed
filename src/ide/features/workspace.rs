//! Computes the changes that a repeated edit makes to the files of a workspace. It writes nothing.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::ide::document::buffer::Buffer;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::features::repeat::{Repetition, TextChanges};
use crate::ide::presentation::display;
use crate::io::platform::get_file_id;
use crate::io::walk::{FileEntry, FileList, list_files};
use crate::text::document::Document;

/// The limits of one workspace edit. The editor loads every changed file and lists every change for review.
const MAX_CHANGES: usize = 10_000;
const MAX_CHANGED_FILES: usize = 1_000;
const MAX_CHANGED_MEGABYTES: usize = 200;
/// VS Code does not give extensions access to larger files.
const MAX_FILE_MEGABYTES: u64 = 50;

/// The changes to a workspace. `Id` identifies an open document to the caller.
#[derive(Debug)]
pub(crate) struct WorkspaceChanges<Id> {
    pub files: Vec<ChangedFile<Id>>,
    pub skipped_files: Vec<(PathBuf, SkipReason)>,
    /// One message per unreadable directory or invalid ignore pattern.
    pub warnings: Vec<String>,
    change_count: usize,
    changed_file_bytes: usize,
}

#[derive(Debug)]
pub(crate) struct ChangedFile<Id> {
    pub source: TextSource<Id>,
    /// The text that `changes` refer to, without a BOM if it was read from disk.
    pub buffer: Buffer,
    pub changes: TextChanges,
}

#[derive(Debug)]
pub(crate) enum TextSource<Id> {
    OpenDocument(Id),
    Disk(PathBuf),
}

#[derive(Debug)]
pub(crate) struct OpenDocument<Id> {
    pub id: Id,
    /// `None` if it is not a local file.
    pub path: Option<PathBuf>,
    pub file: DocumentState,
}

/// Why a file is left out of a workspace edit.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SkipReason {
    #[error("binary")]
    Binary,
    #[error("not valid UTF-8")]
    InvalidUtf8,
    /// VS Code normalizes line endings on save, and Neovim does not count a lone CR as one.
    #[error("mixed or CR line endings")]
    MixedLineEndings,
    #[error("read-only")]
    ReadOnly,
    #[error("larger than {MAX_FILE_MEGABYTES} MB")]
    TooLarge,
    #[error("unreadable: {0}")]
    Unreadable(#[from] std::io::Error),
}

impl<Id> WorkspaceChanges<Id> {
    /// Applies the rule of `repetition`, which was learned in `origin`, to the files under `roots`. The changes to
    /// `origin` are `repetition.changes`. A file that is among `open_documents` is not read from disk.
    pub fn compute(
        repetition: &Repetition,
        origin: OpenDocument<Id>,
        open_documents: Vec<OpenDocument<Id>>,
        roots: &[PathBuf],
        budget: &Budget,
    ) -> Result<Self, RequestError> {
        let FileList { files: entries, warnings, errors } = list_files(roots);
        let mut result = Self {
            files: Vec::new(),
            skipped_files: Vec::new(),
            warnings: [errors, warnings].concat(),
            change_count: 0,
            changed_file_bytes: 0,
        };
        // Files are compared by identity, because the editor may have opened one through a link.
        let get_document_id = |document: &OpenDocument<Id>| get_file_id(document.path.as_deref()?).ok();
        let origin_id = get_document_id(&origin);
        let mut documents_by_id: FxHashMap<_, _> =
            open_documents.into_iter().filter_map(|document| Some((get_document_id(&document)?, document))).collect();
        result.add_file(TextSource::OpenDocument(origin.id), origin.file.buffer, repetition.changes.clone())?;

        for FileEntry { path, .. } in entries {
            budget.check().map_err(|_| RequestError::Cancelled)?;
            let file_id = get_file_id(&path).ok();
            if file_id.is_some() && file_id == origin_id {
                continue;
            }
            let open_document = file_id.and_then(|file_id| documents_by_id.remove(&file_id));
            let skip_reason = match open_document {
                Some(document) => result.add_open_document(repetition, document, &path, budget)?,
                None => result.add_disk_file(repetition, &path, budget)?,
            };
            result.skipped_files.extend(skip_reason.map(|reason| (path, reason)));
        }
        Ok(result)
    }

    /// Returns a text such as "27 changes in 3 files".
    pub fn format_summary(&self) -> String {
        let format_count =
            |count, noun| format!("{} {noun}{}", display::format_number(count), if count == 1 { "" } else { "s" });
        format!("{} in {}", format_count(self.change_count, "change"), format_count(self.files.len(), "file"))
    }

    fn add_open_document(
        &mut self,
        repetition: &Repetition,
        OpenDocument { id, file, .. }: OpenDocument<Id>,
        path: &Path,
        budget: &Budget,
    ) -> Result<Option<SkipReason>, RequestError> {
        let changes = repetition.find_changes_in_file(&file, MAX_CHANGES, budget)?;
        // The editor decoded invalid bytes as U+FFFD, so saving this buffer would destroy them.
        if !changes.is_empty()
            && file.get_document(budget)?.text().contains([char::REPLACEMENT_CHARACTER, '\0'])
            && let Err(reason) = read_text(path)
        {
            return Ok(Some(reason));
        }
        self.add_file(TextSource::OpenDocument(id), file.buffer, changes).map(|()| None)
    }

    fn add_disk_file(
        &mut self,
        repetition: &Repetition,
        path: &Path,
        budget: &Budget,
    ) -> Result<Option<SkipReason>, RequestError> {
        let document = match read_text(path) {
            Ok(text) => Document::new(text)?,
            Err(reason) => return Ok(Some(reason)),
        };
        let changes = repetition.find_changes(&document, |_, _| true, MAX_CHANGES, budget)?;
        if changes.is_empty() {
            Ok(None)
        } else if !has_uniform_line_endings(document.text()) {
            Ok(Some(SkipReason::MixedLineEndings))
        } else if fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly()) {
            Ok(Some(SkipReason::ReadOnly))
        } else {
            self.add_file(TextSource::Disk(path.to_owned()), Buffer::new(document.text(), 0), changes).map(|()| None)
        }
    }

    /// Adds a file unless `changes` is empty. Fails if that exceeds a limit.
    fn add_file(&mut self, source: TextSource<Id>, buffer: Buffer, changes: TextChanges) -> Result<(), RequestError> {
        if changes.is_empty() {
            return Ok(());
        }
        self.change_count += changes.len();
        self.changed_file_bytes += buffer.len_bytes();
        self.files.push(ChangedFile { source, buffer, changes });
        let totals = [
            (self.change_count, MAX_CHANGES, "changes"),
            (self.files.len(), MAX_CHANGED_FILES, "changed files"),
            (self.changed_file_bytes.div_ceil(1_000_000), MAX_CHANGED_MEGABYTES, "MB of changed files"),
        ];
        match totals.into_iter().find(|(total, limit, _)| total > limit) {
            Some((_, limit, unit)) => {
                Err(RequestError::WorkspaceEditTooLarge(format!("{} {unit}", display::format_number(limit))))
            }
            None => Ok(()),
        }
    }
}

/// Reads a UTF-8 text file without its BOM, which editors exclude from positions.
fn read_text(path: &Path) -> Result<String, SkipReason> {
    if fs::metadata(path)?.len() > MAX_FILE_MEGABYTES * 1_000_000 {
        return Err(SkipReason::TooLarge);
    }
    let mut text = match String::from_utf8(fs::read(path)?) {
        Ok(text) if !text.contains('\0') => text,
        Err(error) if !error.as_bytes().contains(&0) => return Err(SkipReason::InvalidUtf8),
        _ => return Err(SkipReason::Binary),
    };
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// Whether the line endings of `text` are all LF or all CRLF.
fn has_uniform_line_endings(text: &str) -> bool {
    let count = |pattern| text.matches(pattern).count();
    !text.contains('\r') || [count("\r"), count("\n")] == [count("\r\n"); 2]
}
