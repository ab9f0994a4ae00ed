//! File system and process access. Nothing here parses arguments or prints.

#[cfg(feature = "cli")]
pub(crate) mod batches;
#[cfg(feature = "cli")]
pub(crate) mod blocks;
#[cfg(feature = "cli")]
pub(crate) mod edit;
#[cfg(feature = "cli")]
pub(crate) mod error;
#[cfg(feature = "cli")]
pub(crate) mod files;
#[cfg(feature = "cli")]
pub(crate) mod handler;
#[cfg(feature = "cli")]
pub(crate) mod input;
pub(crate) mod platform;
#[cfg(feature = "cli")]
pub(crate) mod spool;
#[cfg(feature = "lsp")]
pub(crate) mod walk;
