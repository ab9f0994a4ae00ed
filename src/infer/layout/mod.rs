//! Detects the structure of a document from sample lines. Depends on no other stage of inference.
//!
//! | type or function | result | module |
//! |---|---|---|
//! | [`Layout`] | the columns of a document, and the cells or the role of any line | `document` |
//! | [`Dialect`] | the cells of a line | `cells` |
//! | [`TableRows`] | the data rows of a table | `delimited` |
//! | [`LogLayout`] | the named header fields and the message of a log line | `log` |
//! | [`LogHeader`] | the header cells of a log line, as the ranking model was trained on them | `log_header` |
//! | [`MessageLocator`] | the message, time, level and event of a log line or a record | `message` |
//! | [`record::RecordLines`] | the lead lines, the start line and the body of a record of several lines | `record` |
//! | [`StanzaSyntax`] | the keys and values of a [`Layout`] of stanzas, and where each starts | `stanza` |
//! | [`find_traced_entries`] | the lines and the exceptions of each log entry with a stack trace | `stack_trace` |
//!
//! A `detect` function tests one hypothesis on the sample. Its result then applies to any line of the document.

mod access_log;
mod aligned;
mod cells;
mod column_names;
mod delimited;
mod diagnostic;
mod document;
mod event_id;
mod keyed;
mod log;
mod log_cells;
mod log_columns;
mod log_header;
mod log_level;
mod log_record;
mod logged;
mod margins;
mod message;
mod pairs;
pub(crate) mod record;
mod separated;
mod separator;
mod spaced;
mod stack_frame;
mod stack_trace;
mod stanza;

pub(crate) use self::cells::Dialect;
pub(crate) use self::delimited::TableRows;
pub(crate) use self::document::{Cells, Layout, LineRole, MAX_LAYOUT_LINES};
pub(crate) use self::log::LogLayout;
pub(crate) use self::log_header::LogHeader;
pub(crate) use self::log_level::LogLevel;
pub(crate) use self::message::{LineParts, MessageLocator};
pub(crate) use self::stack_trace::{MAX_LINES_BEFORE_FRAME, TracedEntry, find_traced_entries};
pub(crate) use self::stanza::{KeyValueLine, StanzaSyntax};
use crate::text::fraction::fraction_where;

/// The maximum number of lines on which a hypothesis about log lines is tested.
pub(crate) const MAX_SAMPLE_LINES: usize = 80;
/// The fraction of the sampled log lines that must fit a hypothesis.
const MIN_AGREEMENT: f32 = 0.85;
/// The maximum number of cells in a log header.
const MAX_HEADER_CELLS: usize = 16;
/// The candidate delimiters, in the order in which they are tested: those that are rare inside a cell come first.
pub(crate) const DELIMITERS: [u8; 4] = *b"|\t;,";

/// Whether at least [`MIN_AGREEMENT`] of `items` satisfy `predicate`.
fn is_typical<T>(items: &[T], predicate: impl Fn(&T) -> bool) -> bool {
    fraction_where(items, predicate) >= MIN_AGREEMENT
}

pub(crate) fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}
