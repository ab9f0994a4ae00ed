//! Reads several inputs as one text, in batches of whole lines.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use super::blocks::{BlockDriver, BlockOptions};
use super::error::IoError;
use super::handler::InputHandler;
use super::input::{Input, InvalidByteReporter, LossyText};
use crate::budget::Budget;
use crate::error::Error;
use crate::text::document::Document;
use crate::text::lines::{count_lines, split_lines};

/// The location of a line in one of the inputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct InputLocation {
    /// The index in the list of input paths.
    pub file_index: usize,
    /// 1-based.
    pub line_number: usize,
}

pub(crate) struct Batch {
    pub document: Document,
    /// For each input with lines in `document`: the index of its first such line, and that line's location.
    starts: Vec<(usize, InputLocation)>,
    /// The index and the original bytes of each line that may be invalid UTF-8, in ascending order.
    invalid_lines: Vec<(usize, Vec<u8>)>,
}

impl Batch {
    /// Returns the line at `index` with its invalid bytes restored.
    pub fn get_original_line(&self, index: usize) -> &[u8] {
        match self.invalid_lines.binary_search_by_key(&index, |&(index, _)| index) {
            Ok(position) => &self.invalid_lines[position].1,
            Err(_) => self.document.line(index).as_bytes(),
        }
    }

    /// Iterates over the inputs in `document`: the indexes of each one's lines, and the location of the first.
    pub fn iter_inputs(&self) -> impl Iterator<Item = (Range<usize>, InputLocation)> {
        let ends = self.starts.iter().skip(1).map(|&(index, _)| index).chain([self.document.line_count()]);
        self.starts.iter().zip(ends).map(|(&(start, first), end)| (start..end, first))
    }
}

/// Text that has been read but not yet returned as a [`Batch`].
#[derive(Default)]
struct PendingBatch {
    text: String,
    /// Like [`Batch::starts`], but with byte offsets in `text` instead of line indexes.
    starts: Vec<(usize, InputLocation)>,
    /// Like [`Batch::invalid_lines`], also with byte offsets.
    invalid_lines: Vec<(usize, Vec<u8>)>,
}

impl PendingBatch {
    fn start_input(&mut self, location: InputLocation) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.starts.push((self.text.len(), location));
    }

    fn append_block(&mut self, block: &LossyText<'_>) {
        let text = block.as_str();
        if block.has_restorable_bytes() {
            for line in split_lines(text).filter(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
                let offset = self.text.len() + (line.as_ptr().addr() - text.as_ptr().addr());
                self.invalid_lines.push((offset, block.restore_bytes(line).to_vec()));
            }
        }
        self.text.push_str(text);
    }

    /// Returns the location of the next line to be read.
    fn get_next_location(&self) -> InputLocation {
        let (start, first) = self.starts[self.starts.len() - 1];
        InputLocation { line_number: first.line_number + count_lines(&self.text.as_bytes()[start..]), ..first }
    }

    /// Removes and returns the lines before the byte offset `end`.
    fn take_batch(&mut self, end: usize) -> Result<Batch, Error> {
        let Self { mut text, mut starts, mut invalid_lines } = std::mem::take(self);
        let rest = text.split_off(end);
        let later_starts = starts.split_off(starts.partition_point(|&(offset, _)| offset <= end));
        let later_invalid_lines = invalid_lines.split_off(invalid_lines.partition_point(|&(offset, _)| offset < end));
        let document = Document::new(text)?;
        let starts: Vec<_> =
            starts.into_iter().map(|(offset, location)| (document.find_line_index(offset), location)).collect();
        if let Some(&(start, first)) = starts.last() {
            self.start_input(InputLocation { line_number: first.line_number + document.line_count() - start, ..first });
        }
        self.text = rest;
        self.starts.extend(later_starts.into_iter().map(|(offset, location)| (offset - end, location)));
        self.invalid_lines.extend(later_invalid_lines.into_iter().map(|(offset, bytes)| (offset - end, bytes)));
        let invalid_lines =
            invalid_lines.into_iter().map(|(offset, bytes)| (document.find_line_index(offset), bytes)).collect();
        Ok(Batch { document, starts, invalid_lines })
    }
}

/// Reads the lines of `paths` in batches of about `batch_bytes`, until `budget` is cancelled.
pub(crate) struct BatchReader<'a, H> {
    pub paths: &'a [&'a Path],
    /// The number of leading `paths` in which a read error is fatal.
    pub required_count: usize,
    pub batch_bytes: usize,
    /// Returns the offset of the line of a full batch from which its text is left to the next batch.
    pub find_batch_end: fn(&str) -> usize,
    pub budget: &'a Budget,
    pub handler: &'a mut H,
}

impl<H: InputHandler> BatchReader<'_, H> {
    pub fn read_batches(self, mut consume_batch: impl FnMut(Batch) -> Result<(), H::Error>) -> Result<(), H::Error> {
        let mut pending = PendingBatch::default();
        for (file_index, path) in self.paths.iter().enumerate().take_while(|_| !self.budget.is_cancelled()) {
            pending.start_input(InputLocation { file_index, line_number: 1 });
            let read_error = match self.handler.open_input(path) {
                Ok(input) => self.read_file(input, &mut pending, &mut consume_batch)?,
                Err(error) => Some(error),
            };
            match read_error {
                Some(error) if file_index < self.required_count => return Err(error.into()),
                Some(error) => {
                    self.handler.record_error(file_index, error);
                    self.handler.require_input(pending.get_next_location().line_number - 1)?;
                }
                None => {}
            }
        }
        consume_batch(pending.take_batch(pending.text.len())?)
    }

    /// Appends the input to `pending` and passes each full batch to `consume_batch`. Returns the read error that ended
    /// the input, if any.
    fn read_file(
        &self,
        input: Input<'_>,
        pending: &mut PendingBatch,
        consume_batch: &mut impl FnMut(Batch) -> Result<(), H::Error>,
    ) -> Result<Option<IoError>, H::Error> {
        let mut invalid_bytes = InvalidByteReporter::new(&input, H::report_warning);
        let Input { name, size, encoding, reader } = input;
        let progress = self.handler.create_progress(size);
        let options = BlockOptions { counts_lines: true, progress, ..BlockOptions::default() };
        let driver = BlockDriver::new(name, reader, options, pending);
        driver.map_blocks_until(|block, turn| {
            let text = LossyText::decode(block.bytes, encoding);
            invalid_bytes.check_block(&text, block.line_offset);
            turn.emit(|pending| {
                pending.append_block(&text);
                if pending.text.len() < self.batch_bytes {
                    return Ok(());
                }
                consume_batch(pending.take_batch((self.find_batch_end)(&pending.text))?)
            });
            if self.budget.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok(driver.finish()?.read_error)
    }
}
