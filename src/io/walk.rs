//! Expands directories into files, with the ignore rules of ripgrep, inside or outside a git repository.

use std::collections::hash_map::Entry;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::WalkBuilder;
use rustc_hash::FxHashMap;

use super::platform;

const RIPGREP_IGNORE_FILE: &str = ".rgignore";
const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", RIPGREP_IGNORE_FILE];

/// The result of [`list_files`].
#[derive(Debug, Default)]
pub(crate) struct FileList {
    /// In the order of the roots, then by name. A file with several hard or symbolic links appears once.
    pub files: Vec<FileEntry>,
    /// One message per invalid pattern in an ignore file. The other patterns still apply.
    pub warnings: Vec<String>,
    /// One message per directory that was skipped because it, or one of its ignore files, is unreadable.
    pub errors: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct FileEntry {
    pub path: PathBuf,
    /// Whether the file is one of the roots. Such a file is listed even if it is ignored or does not exist.
    pub is_explicit: bool,
}

/// Lists the regular files under `roots`, except hidden and ignored ones. Only a root may be a symbolic link.
pub(crate) fn list_files(roots: &[PathBuf]) -> FileList {
    let mut list = FileList::default();
    for root in roots {
        if !root.is_dir() {
            list.files.push(FileEntry { path: root.clone(), is_explicit: true });
        } else if let Err(message) = walk_directory(root, &mut list) {
            list.errors.push(message);
        }
    }
    list.files = deduplicate_files(list.files);
    list
}

fn walk_directory(root: &Path, list: &mut FileList) -> Result<(), String> {
    let absolute_root = fs::canonicalize(root).map_err(|error| format!("{}: {error}", root.display()))?;
    let repository = absolute_root.ancestors().find(|directory| directory.join(".git").exists());
    absolute_root
        .ancestors()
        .take_while(|directory| repository.is_none_or(|repository| directory.starts_with(repository)))
        .try_for_each(|directory| check_ignore_files(directory, root))?;
    let (error_sender, error_receiver) = mpsc::channel();
    let walk = WalkBuilder::new(root)
        // With `false`, a .gitignore above the repository would apply too, unlike in git.
        .require_git(repository.is_some())
        .add_custom_ignore_filename(RIPGREP_IGNORE_FILE)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(move |entry| {
            !entry.file_type().is_some_and(|file_type| file_type.is_dir())
                || check_ignore_files(entry.path(), entry.path()).map_err(|message| error_sender.send(message)).is_ok()
        })
        .build();
    for entry in walk {
        match entry {
            Ok(entry) => {
                list.warnings.extend(entry.error().into_iter().flat_map(format_warnings));
                if entry.file_type().is_some_and(|file_type| file_type.is_file()) {
                    list.files.push(FileEntry { path: entry.into_path(), is_explicit: false });
                }
            }
            Err(error) if error.is_io() => list.errors.push(error.to_string()),
            Err(error) => list.warnings.extend(format_warnings(&error)),
        }
    }
    list.errors.extend(error_receiver.try_iter());
    Ok(())
}

fn format_warnings(error: &ignore::Error) -> Vec<String> {
    error.to_string().lines().map(str::to_owned).collect()
}

/// Fails if an ignore file in `directory`, which applies to `walked_directory`, cannot be read as UTF-8. The `ignore`
/// crate would silently drop its patterns, and the files that they exclude would be edited.
fn check_ignore_files(directory: &Path, walked_directory: &Path) -> Result<(), String> {
    let mut paths = IGNORE_FILES.iter().map(|name| directory.join(name)).filter(|path| path.is_file());
    paths.try_for_each(|path| match fs::read_to_string(&path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(format!("{}: skipped: cannot read {}: {error}", walked_directory.display(), path.display()))
        }
        _ => Ok(()),
    })
}

/// Keeps the first entry of each file. It is explicit if any of the file's entries is.
fn deduplicate_files(files: Vec<FileEntry>) -> Vec<FileEntry> {
    let mut unique_files: Vec<FileEntry> = Vec::new();
    let mut index_by_id = FxHashMap::<_, usize>::default();
    for file in files {
        match platform::get_file_id(&file.path).map(|id| index_by_id.entry(id)) {
            Ok(Entry::Occupied(index)) => unique_files[*index.get()].is_explicit |= file.is_explicit,
            Ok(Entry::Vacant(index)) => {
                index.insert(unique_files.len());
                unique_files.push(file);
            }
            Err(_) => unique_files.push(file),
        }
    }
    unique_files
}
