//! Replaces the directories among a command's input paths with their text files.

use std::path::PathBuf;

use super::{EncodingArgs, STDIN};
use crate::cli::error::CliError;
use crate::cli::output;
use crate::io::input::InputName;
use crate::io::walk;

/// Replaces each directory in `paths` with its files, except hidden, ignored and binary ones. Fails if a directory
/// cannot be listed, or if no file remains.
pub(in crate::cli) fn expand_directories(
    paths: &mut Vec<PathBuf>,
    encoding_args: &EncodingArgs,
) -> Result<(), CliError> {
    for root in std::mem::take(paths) {
        if root.as_os_str() == STDIN || !root.is_dir() {
            paths.push(root);
            continue;
        }
        let list = walk::list_files(std::slice::from_ref(&root));
        list.warnings.iter().for_each(output::print_warning);
        if let Some(message) = list.errors.first() {
            return Err(CliError::bad_input(message));
        }
        let previous_count = paths.len();
        for path in list.files.into_iter().map(|file| file.path) {
            // A file that cannot be opened stays in the list, so that the command reports it.
            match encoding_args.open_raw(&path).ok().and_then(|input| input.rejection_reason) {
                Some(reason) => output::print_warning(format_args!("{}: skipped: {reason}", InputName(&path))),
                None => paths.push(path),
            }
        }
        if paths.len() == previous_count {
            return Err(InputName(&root)
                .create_error("the directory has no text file that is not hidden or ignored")
                .into());
        }
    }
    Ok(())
}
