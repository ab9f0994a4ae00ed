//! Applies a rule for folded records to a stream of blocks. Only the lines of one undecided record are held back.

use super::records::{FoldResult, FoldedPairs, FoldedRecord};
use crate::error::Error;
use crate::io::edit::{EditedText, TextEncoding};
use crate::limits::MAX_RECORD_LINES;
use crate::regex::matcher::Rewriter;
use crate::text::lines::split_lines;

pub(crate) struct RecordEditor<'a> {
    pairs: &'a FoldedPairs,
    rewriter: &'a Rewriter,
    encoding: TextEncoding,
    /// Whole lines that may start a record, with their terminators.
    pending_bytes: Vec<u8>,
    /// The number of lines before `pending_bytes`.
    line_offset: usize,
    /// The terminator of the latest line that has one.
    terminator: &'static str,
    pub match_count: usize,
    /// The number of records that were not changed because of invalid bytes.
    pub skipped_count: usize,
}

/// The decided lines of a stream.
#[derive(Default)]
pub(crate) struct EditedRecords {
    old_bytes: Vec<u8>,
    new_bytes: Vec<u8>,
    /// The offsets in both of the start and of the end of each changed record.
    boundaries: Vec<(usize, usize)>,
}

impl<'a> RecordEditor<'a> {
    pub fn new(pairs: &'a FoldedPairs, rewriter: &'a Rewriter, encoding: TextEncoding) -> Self {
        Self {
            pairs,
            rewriter,
            encoding,
            pending_bytes: Vec::new(),
            line_offset: 0,
            terminator: "\n",
            match_count: 0,
            skipped_count: 0,
        }
    }

    /// Adds `bytes`, which are whole lines and end the stream if `is_last`. Returns the lines that are now decided.
    pub fn edit_lines(&mut self, bytes: &[u8], is_last: bool) -> Result<EditedRecords, String> {
        let mut old_bytes = [&self.pending_bytes, bytes].concat();
        let text = self.encoding.decode_lossy(&old_bytes);
        let (lines, line_starts) = (Vec::from_iter(split_lines(&text)), find_line_starts(&old_bytes));
        let (mut edited, mut index) = (EditedRecords::default(), 0);
        while index < lines.len() {
            self.terminator = get_terminator(&old_bytes[..line_starts[index + 1]]).unwrap_or(self.terminator);
            match self.pairs.shape.fold_record(&lines[index..], is_last) {
                FoldResult::Record(record) if let Some(new_lines) = self.rewrite_record(&record) => {
                    let range = line_starts[index]..line_starts[index + record.line_count];
                    if let Some(new_bytes) = self.encode_record(&old_bytes[range.clone()], &new_lines)? {
                        edited.copy_unchanged(&old_bytes[..range.start]);
                        edited.new_bytes.extend(new_bytes);
                        edited.boundaries.push((range.end, edited.new_bytes.len()));
                    }
                    index += record.line_count;
                }
                FoldResult::Incomplete(_) if lines.len() - index <= MAX_RECORD_LINES => break,
                FoldResult::Incomplete(prefix) if self.may_match(&prefix) => {
                    return Err(Error::RecordTooLong(self.line_offset + index + 1).to_string());
                }
                _ => index += 1,
            }
        }
        self.line_offset += index;
        self.pending_bytes = old_bytes.split_off(line_starts[index]);
        edited.copy_unchanged(&old_bytes);
        Ok(EditedRecords { old_bytes, ..edited })
    }

    /// Returns the new lines of `record`, or `None` if the rule does not change it.
    fn rewrite_record(&self, record: &FoldedRecord<'_>) -> Option<Vec<String>> {
        let new_text = self.pairs.has_line_keys(&record.text).then(|| self.rewriter.rewrite(&record.text))?;
        (new_text != record.text).then(|| self.pairs.shape.unfold_record(record, &new_text))?
    }

    /// Whether the rule can change a record whose folded text starts with `prefix`.
    fn may_match(&self, prefix: &str) -> bool {
        let text = self.pairs.complete_record(prefix);
        self.pairs.has_line_keys(&text) && self.rewriter.rewrite(&text) != text
    }

    /// Returns the bytes of `new_lines`, which replace the record `old_bytes`, or `None` if that has invalid bytes.
    fn encode_record(&mut self, old_bytes: &[u8], new_lines: &[String]) -> Result<Option<Vec<u8>>, String> {
        let Some(old_text) = self.encoding.decode(old_bytes) else {
            self.skipped_count += 1;
            return Ok(None);
        };
        self.match_count += 1;
        let last_terminator = get_terminator(old_bytes).filter(|_| !new_lines.is_empty());
        let new_text = new_lines.join(self.terminator) + last_terminator.unwrap_or_default();
        Ok(Some(self.encoding.encode_line(old_bytes, &old_text, &new_text)?.into_owned()))
    }
}

impl EditedRecords {
    pub fn get_text(&self) -> EditedText<'_> {
        EditedText { old: &self.old_bytes, new: &self.new_bytes, boundaries: &self.boundaries }
    }

    /// Appends the part of `old_prefix` after the last boundary to the new bytes.
    fn copy_unchanged(&mut self, old_prefix: &[u8]) {
        self.new_bytes.extend(&old_prefix[self.boundaries.last().map_or(0, |last| last.0)..]);
        self.boundaries.push((old_prefix.len(), self.new_bytes.len()));
    }
}

/// Returns the offset of each line in `bytes`, followed by the length of `bytes`.
fn find_line_starts(bytes: &[u8]) -> Vec<usize> {
    let terminator_ends =
        memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&offset| !bytes[offset..].starts_with(b"\r\n"));
    let mut starts: Vec<usize> = [0].into_iter().chain(terminator_ends.map(|offset| offset + 1)).collect();
    starts.extend((starts.last() != Some(&bytes.len())).then_some(bytes.len()));
    starts
}

/// Returns the line terminator at the end of `bytes`.
fn get_terminator(bytes: &[u8]) -> Option<&'static str> {
    ["\r\n", "\n", "\r"].into_iter().find(|terminator| bytes.ends_with(terminator.as_bytes()))
}
