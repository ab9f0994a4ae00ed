//! Stores the input and the kind of each line until the regexes are verified, in bounded memory.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use super::{KindId, LineClass};
use crate::regex::expr::CharSet;
use crate::text::document::Document;

/// An input of up to about this size stays in memory. A larger one is written to a temporary file, in such segments.
const SEGMENT_BYTES: usize = 32 << 20;
/// The stored kind of a blank line, and of a line of a stack trace.
const NO_KIND: KindId = KindId::MAX;

#[derive(Default)]
pub(crate) struct LineStore {
    /// The segment that is being filled.
    text: String,
    line_kinds: Vec<KindId>,
    /// An anonymous temporary file with the text and then the kinds of each full segment.
    file: Option<File>,
    /// The byte count and line count of each segment in `file`.
    segment_sizes: Vec<(usize, usize)>,
    /// The number of entries of each kind, by its id.
    entry_counts: Vec<usize>,
    alphabet: CharSet,
    has_crlf: bool,
}

impl LineStore {
    /// Appends `batch`, whose lines have `classes`.
    pub fn append(&mut self, batch: &Document, classes: &[Option<LineClass>]) -> io::Result<()> {
        if batch.text().is_empty() {
            return Ok(());
        }
        if self.text.len() >= SEGMENT_BYTES {
            self.flush_segment()?;
        } else if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.text.push_str(batch.text());
        self.line_kinds
            .extend(classes.iter().map(|class| class.and_then(|class| class.message_kind).unwrap_or(NO_KIND)));
        for kind in classes.iter().flatten().filter_map(|class| class.message_kind).map(usize::from) {
            self.entry_counts.resize(self.entry_counts.len().max(kind + 1), 0);
            self.entry_counts[kind] += 1;
        }
        self.alphabet = self.alphabet.union(batch.alphabet());
        self.has_crlf |= batch.has_crlf();
        Ok(())
    }

    fn flush_segment(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile()?),
        };
        file.write_all(self.text.as_bytes())?;
        file.write_all(&self.line_kinds.iter().flat_map(|kind| kind.to_le_bytes()).collect::<Vec<_>>())?;
        self.segment_sizes.push((self.text.len(), self.line_kinds.len()));
        self.text.clear();
        self.line_kinds.clear();
        Ok(())
    }

    /// Returns a reader that cycles through the segments.
    pub(super) fn into_segments(mut self) -> io::Result<SegmentReader> {
        if self.file.is_some() {
            self.flush_segment()?;
        }
        Ok(SegmentReader { store: self, next_index: 0 })
    }
}

pub(super) struct SegmentReader {
    store: LineStore,
    next_index: usize,
}

/// Consecutive lines of the input.
pub(super) struct InputSegment<'a> {
    pub document: Document,
    line_kinds: &'a [KindId],
    /// The line indexes of each kind, by its id.
    indexes_by_kind: Vec<Vec<usize>>,
    /// The number of entries of each kind in the whole input.
    entry_counts: &'a [usize],
    /// The number of segments in the input.
    pub segment_count: usize,
    /// The characters of the whole input, and whether it has a CRLF line ending.
    pub alphabet: &'a CharSet,
    pub has_crlf: bool,
}

impl SegmentReader {
    /// Loads the next segment, or the first after the last.
    pub fn load_next(&mut self) -> io::Result<InputSegment<'_>> {
        let store = &mut self.store;
        let text = match &mut store.file {
            None => store.text.clone(),
            Some(file) => {
                if self.next_index == 0 {
                    file.rewind()?;
                }
                let (byte_count, line_count) = store.segment_sizes[self.next_index];
                self.next_index = (self.next_index + 1) % store.segment_sizes.len();
                let (mut text, mut kinds) = (vec![0; byte_count], vec![0; line_count * size_of::<KindId>()]);
                file.read_exact(&mut text)?;
                file.read_exact(&mut kinds)?;
                store.line_kinds = kinds.as_chunks().0.iter().copied().map(KindId::from_le_bytes).collect();
                String::from_utf8(text).map_err(io::Error::other)?
            }
        };
        let mut indexes_by_kind = Vec::new();
        for (index, &kind) in store.line_kinds.iter().enumerate().filter(|(_, kind)| **kind != NO_KIND) {
            indexes_by_kind.resize_with(indexes_by_kind.len().max(usize::from(kind) + 1), Vec::new);
            indexes_by_kind[usize::from(kind)].push(index);
        }
        Ok(InputSegment {
            document: Document::new(text).map_err(io::Error::other)?,
            line_kinds: &store.line_kinds,
            indexes_by_kind,
            entry_counts: &store.entry_counts,
            segment_count: store.segment_sizes.len().max(1),
            alphabet: &store.alphabet,
            has_crlf: store.has_crlf,
        })
    }
}

impl InputSegment<'_> {
    /// Returns the indexes of the lines of `kind`, in ascending order.
    pub fn get_line_indexes(&self, kind: KindId) -> &[usize] {
        self.indexes_by_kind.get(usize::from(kind)).map_or(&[], Vec::as_slice)
    }

    /// Returns the number of entries in the whole input that have a kind other than `kind`.
    pub fn count_other_entries(&self, kind: KindId) -> usize {
        self.entry_counts.iter().sum::<usize>() - self.entry_counts[usize::from(kind)]
    }

    /// Whether the line at `index` starts an entry and has a kind other than `kind`.
    pub fn has_other_kind(&self, index: usize, kind: KindId) -> bool {
        ![kind, NO_KIND].contains(&self.line_kinds[index])
    }
}
