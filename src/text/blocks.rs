//! Texts that need not fit in memory: blocks of whole lines that can be read any number of times.

use memchr::memmem::Finder;

use crate::error::Error;
use crate::text::lines::{count_lines_with_hint, find_line_start, split_lines, take_line};

/// The concatenated text of one or more files. Every scan yields the same blocks.
pub(crate) trait BlockSource {
    type Error: From<Error>;

    /// Applies `map_block` to each block, possibly in parallel, and passes the results to `consume_result` in order.
    /// Returns the size of the text.
    fn scan_blocks<T: Send>(
        &mut self,
        map_block: impl Fn(LineBlock<'_>) -> T + Sync,
        consume_result: impl FnMut(T) + Send,
    ) -> Result<TextSize, Self::Error>;

    /// Iterates over the heads of the files: the first blocks of each, until they have `line_count` lines or a few
    /// megabytes. A file that cannot be read gives `None`, and a later scan reports it.
    fn read_heads(&mut self, line_count: usize) -> impl Iterator<Item = Option<String>>;
}

/// Whole lines of a [`BlockSource`].
#[derive(Clone, Copy)]
pub(crate) struct LineBlock<'b> {
    pub text: &'b str,
    /// The size of the text before this block, across all files.
    pub global_offset: TextSize,
    pub file_index: usize,
    /// The number of lines before this block in its file.
    pub line_offset: usize,
    /// Whether this is the empty block that ends each file of a sequential scan.
    pub is_last: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct TextSize {
    pub line_count: usize,
    pub byte_count: usize,
}

impl TextSize {
    pub fn advance(self, line_count: usize, byte_count: u64) -> Self {
        Self { line_count: self.line_count + line_count, byte_count: self.byte_count + byte_count as usize }
    }
}

impl<'b> LineBlock<'b> {
    pub fn lines(&self) -> impl Iterator<Item = &'b str> + use<'b> {
        split_lines(self.text)
    }

    /// Iterates over the lines that contain `needle`, or all lines for `None`, each with its index in the block.
    pub fn find_lines_containing(&self, needle: Option<&[u8]>) -> impl Iterator<Item = (usize, &'b str)> {
        let (mut rest, mut line_count, finder) = (self.text, 0, needle.map(Finder::new));
        let has_cr = needle.is_some() && memchr::memchr(b'\r', rest.as_bytes()).is_some();
        std::iter::from_fn(move || {
            if let Some(finder) = &finder {
                let skipped;
                (skipped, rest) = rest.split_at(find_line_start(rest, finder.find(rest.as_bytes())?));
                line_count += count_lines_with_hint(skipped.as_bytes(), has_cr);
            }
            line_count += 1;
            Some((line_count - 1, take_line(&mut rest)?))
        })
    }
}
