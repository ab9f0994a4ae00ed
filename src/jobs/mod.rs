//! Features built on inference: log clustering, preview, replacement and table extraction. They perform no I/O.

pub mod explain;
#[cfg(feature = "lsp")]
pub(crate) mod kinds;
pub mod preview;
pub mod repair;
pub mod replace;
pub mod table;
