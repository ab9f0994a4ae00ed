//! The error type for reading and editing files.

#[derive(Debug, thiserror::Error)]
pub(crate) enum IoError {
    /// The file `name` cannot be read, decoded or written.
    #[error("{name}: {reason}")]
    File { name: String, reason: String },
    /// The budget was cancelled.
    #[error("interrupted")]
    Interrupted,
}
