//! Finds the records of a delimited file, in which a quoted cell may contain line breaks.

use memchr::memchr_iter;

use crate::text::lines::take_line;

/// A quote that is not closed within this many bytes is stray.
const MAX_RECORD_BYTES: usize = 1 << 20;

/// Takes lines from `text` until their quotes are balanced, and returns them without the last line break. Takes one
/// line if its quote is stray. Returns `None`, and takes nothing, if `text` ends inside the quote.
pub(super) fn find_quoted_record<'a>(text: &mut &'a str) -> Option<&'a str> {
    let (mut rest, mut quote_count) = (*text, 0);
    loop {
        let line_start = text.len() - rest.len();
        if line_start > MAX_RECORD_BYTES {
            return take_line(text);
        }
        let line = take_line(&mut rest)?;
        quote_count += memchr_iter(b'"', line.as_bytes()).count();
        if quote_count % 2 == 0 {
            return Some(&std::mem::replace(text, rest)[..line_start + line.len()]);
        }
    }
}

/// Iterates over the records of `text`. Only a quote after a delimiter or at the start of a line can open a cell.
pub(super) fn split_quoted_records(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let line = take_line(&mut { text })?;
        let has_quoted_cell =
            line.starts_with('"') || [",\"", ";\"", "\t\"", "|\""].iter().any(|start| line.contains(start));
        has_quoted_cell.then(|| find_quoted_record(&mut text)).flatten().or_else(|| take_line(&mut text))
    })
}
