//! The size limits on input.

/// The maximum size of one example, in bytes.
pub const MAX_EXAMPLE_BYTES: usize = 100 * 1024;
/// The maximum number of examples in one request. The same limit applies separately to counter-examples.
pub const MAX_EXAMPLES: usize = 1_000_000;
/// The maximum size of a document, in bytes.
pub const MAX_DOCUMENT_BYTES: usize = 512 * 1024 * 1024;
/// The maximum number of lines in a document.
pub const MAX_DOCUMENT_LINES: usize = 50_000_000;
/// The maximum number of lines in a record of several lines.
pub const MAX_RECORD_LINES: usize = 10_000;
/// The maximum size of one match of a multi-line regex in a preview, in bytes.
pub const MAX_MULTILINE_MATCH_BYTES: usize = 4 * 1024 * 1024;
/// The maximum number of kinds (line clusters) in one text. Lines that would need more go into one "unsorted" kind.
pub const MAX_KINDS: usize = 5000;
/// The maximum size of the regex of a user-defined pattern, in bytes.
pub const MAX_PATTERN_BYTES: usize = 4096;
/// The maximum nesting depth of a user-defined pattern.
pub const MAX_PATTERN_NESTING: u32 = 32;
