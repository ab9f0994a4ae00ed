//! Applies a substitution to a file, so that all unedited bytes are preserved.

mod atomic_write;
mod charset;
mod diff;
mod encoding;
mod rewrite;
mod source;
mod validation;

pub(crate) use self::atomic_write::AtomicWriter;
pub(crate) use self::diff::{DiffBuilder, EditedText, resolve_patch_path};
pub(crate) use self::encoding::TextEncoding;
pub(crate) use self::rewrite::{EditedBlock, get_bom_length, rewrite_block};
pub(crate) use self::source::SourceFile;
pub(crate) use self::validation::{ValidationError, check_encoding, check_text};
