//! Builds a unified diff of an edit, given which old and new lines correspond.

use std::collections::VecDeque;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use std::{env, fs};

use tempfile::SpooledTempFile;

/// The number of unchanged lines shown on each side of a change.
const CONTEXT_LINES: usize = 3;
/// A hunk, and the diff of a file, are buffered until they are complete. Beyond this size a buffer spills to disk.
const MAX_IN_MEMORY_BYTES: usize = 4 << 20;

/// Returns `path` as `./directory/name`, which both `patch -p0` and `git apply` (`-p1`) resolve to the same file.
/// Neither follows a symbolic link, nor accepts a path that is absolute or has `..`.
pub(crate) fn resolve_patch_path(path: &Path) -> io::Result<Vec<u8>> {
    let absolute_path = fs::canonicalize(path)?;
    let relative_path = absolute_path.strip_prefix(fs::canonicalize(env::current_dir()?)?).map_err(|_| {
        io::Error::other(
            "a diff cannot apply outside the current directory; run in a parent of the file, or use --write",
        )
    })?;
    Ok(Path::new(".").iter().chain(relative_path).map(|name| name.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/'))
}

/// Formats `path` for a header: as it is if possible, or else as a C string literal.
fn quote_path(path: &[u8]) -> String {
    match str::from_utf8(path) {
        Ok(text) if !text.ends_with(' ') && !text.contains(char::is_control) => {
            // A name with spaces must be terminated by a tab.
            format!("{text}{}", if text.contains(' ') { "\t" } else { "" })
        }
        _ => {
            let escape_byte = |&byte: &u8| match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
                _ => format!("\\{byte:03o}"),
            };
            format!("\"{}\"", path.iter().map(escape_byte).collect::<String>())
        }
    }
}

fn create_buffer() -> BufWriter<SpooledTempFile> {
    BufWriter::new(SpooledTempFile::new(MAX_IN_MEMORY_BYTES))
}

fn copy_buffer(buffer: BufWriter<SpooledTempFile>, out: &mut impl Write) -> io::Result<()> {
    let mut file = buffer.into_inner().map_err(io::IntoInnerError::into_error)?;
    file.rewind()?;
    io::copy(&mut file, out).map(drop)
}

/// Consecutive bytes of a file before and after an edit.
#[derive(Clone, Copy)]
pub(crate) struct EditedText<'t> {
    pub old: &'t [u8],
    pub new: &'t [u8],
    /// Corresponding offsets in `old` and `new`, ascending. Text between two of them that keeps its line count is
    /// compared line by line.
    pub boundaries: &'t [(usize, usize)],
}

/// Collects the hunks of one file.
pub(crate) struct DiffBuilder {
    hunks: BufWriter<SpooledTempFile>,
    has_hunks: bool,
    /// The old and new bytes of an incomplete line: one without a line feed so far, though it may contain carriage
    /// returns.
    partial_lines: [Vec<u8>; 2],
    /// The number of old lines and of new lines so far.
    line_counts: [usize; 2],
    /// The most recent unchanged lines that are not yet in a hunk.
    unchanged_lines: VecDeque<Vec<u8>>,
    hunk: Option<Hunk>,
}

struct Hunk {
    /// The number of old lines and of new lines before the hunk, and in it.
    line_offsets: [usize; 2],
    line_counts: [usize; 2],
    text: BufWriter<SpooledTempFile>,
}

impl DiffBuilder {
    pub fn new() -> Self {
        Self {
            hunks: create_buffer(),
            has_hunks: false,
            partial_lines: Default::default(),
            line_counts: [0; 2],
            unchanged_lines: VecDeque::new(),
            hunk: None,
        }
    }

    /// Appends the next part of the file.
    pub fn add_text(&mut self, text: EditedText<'_>) -> io::Result<()> {
        let mut start = (0, 0);
        for &end in text.boundaries.iter().chain([&(text.old.len(), text.new.len())]) {
            self.add_bytes([&text.old[start.0..end.0], &text.new[start.1..end.1]], false)?;
            start = end;
        }
        Ok(())
    }

    /// Ends the last hunk, and returns whether there is any.
    pub fn finish(&mut self) -> io::Result<bool> {
        self.add_bytes([&[], &[]], true)?;
        self.end_hunk()?;
        Ok(self.has_hunks)
    }

    /// Writes the header for `path` and the hunks to `out`.
    pub fn write_diff(self, path: &[u8], out: &mut impl Write) -> io::Result<()> {
        let path = quote_path(path);
        writeln!(out, "--- {path}\n+++ {path}")?;
        copy_buffer(self.hunks, out)
    }

    /// Appends old and new `bytes`. Unless `is_last`, a line without a line feed waits for the next call.
    fn add_bytes(&mut self, bytes: [&[u8]; 2], is_last: bool) -> io::Result<()> {
        let mut texts = std::mem::take(&mut self.partial_lines);
        texts.iter_mut().zip(bytes).for_each(|(text, bytes)| text.extend_from_slice(bytes));
        let ends = texts.each_ref().map(|text| match is_last {
            true => text.len(),
            false => memchr::memrchr(b'\n', text).map_or(0, |offset| offset + 1),
        });
        let [old, new] =
            [0, 1].map(|side| Vec::from_iter(texts[side][..ends[side]].split_inclusive(|&byte| byte == b'\n')));
        if old.len() == new.len() {
            old.chunks(1).zip(new.chunks(1)).try_for_each(|(old, new)| self.add_lines(old, new))?;
        } else {
            self.add_lines(&old, &new)?;
        }
        texts.iter_mut().zip(ends).for_each(|(text, end)| drop(text.drain(..end)));
        self.partial_lines = texts;
        Ok(())
    }

    /// Adds the replacement of `old` by `new`, of which the common first and last lines are unchanged.
    fn add_lines(&mut self, old: &[&[u8]], new: &[&[u8]]) -> io::Result<()> {
        let prefix_count = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let (prefix, old, new) = (&old[..prefix_count], &old[prefix_count..], &new[prefix_count..]);
        let suffix_count = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
        let ((deleted, suffix), inserted) = (old.split_at(old.len() - suffix_count), &new[..new.len() - suffix_count]);
        prefix.iter().try_for_each(|line| self.add_unchanged_line(line))?;
        if !deleted.is_empty() || !inserted.is_empty() {
            let line_offsets = self.line_counts.map(|count| count - self.unchanged_lines.len());
            let hunk =
                self.hunk.get_or_insert_with(|| Hunk { line_offsets, line_counts: [0; 2], text: create_buffer() });
            self.unchanged_lines.drain(..).try_for_each(|line| hunk.push_line(b' ', &line))?;
            deleted.iter().try_for_each(|line| hunk.push_line(b'-', line))?;
            inserted.iter().try_for_each(|line| hunk.push_line(b'+', line))?;
            self.line_counts = [self.line_counts[0] + deleted.len(), self.line_counts[1] + inserted.len()];
        }
        suffix.iter().try_for_each(|line| self.add_unchanged_line(line))
    }

    fn add_unchanged_line(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.line_counts = self.line_counts.map(|count| count + 1);
        if self.unchanged_lines.len() == 2 * CONTEXT_LINES {
            self.end_hunk()?;
        }
        let is_full = self.hunk.is_none() && self.unchanged_lines.len() == CONTEXT_LINES;
        let mut line = self.unchanged_lines.pop_front_if(|_| is_full).unwrap_or_default();
        bytes.clone_into(&mut line);
        self.unchanged_lines.push_back(line);
        Ok(())
    }

    /// Writes the open hunk.
    fn end_hunk(&mut self) -> io::Result<()> {
        let Some(mut hunk) = self.hunk.take() else { return Ok(()) };
        self.unchanged_lines
            .drain(..self.unchanged_lines.len().min(CONTEXT_LINES))
            .try_for_each(|line| hunk.push_line(b' ', &line))?;
        self.has_hunks = true;
        // An empty range has the number of the line before it.
        let [old_range, new_range] = [0, 1].map(|side| {
            let count = hunk.line_counts[side];
            format!("{},{count}", hunk.line_offsets[side] + usize::from(count > 0))
        });
        writeln!(self.hunks, "@@ -{old_range} +{new_range} @@")?;
        copy_buffer(hunk.text, &mut self.hunks)
    }
}

impl Hunk {
    fn push_line(&mut self, prefix: u8, line: &[u8]) -> io::Result<()> {
        self.line_counts[0] += usize::from(prefix != b'+');
        self.line_counts[1] += usize::from(prefix != b'-');
        let end: &[u8] = if line.ends_with(b"\n") { b"" } else { b"\n\\ No newline at end of file\n" };
        [&[prefix], line, end].into_iter().try_for_each(|bytes| self.text.write_all(bytes))
    }
}
