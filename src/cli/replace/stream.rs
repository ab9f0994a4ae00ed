//! Runs a rule over the blocks of a file, with a progress bar and a warning for invalid bytes.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use crate::budget::Budget;
use crate::cli::error::CliError;
use crate::cli::output::convert_write_error;
use crate::cli::progress::DelayedProgressBar;
use crate::cli::{output, search};
use crate::io::blocks::{Block, BlockDriver, BlockOptions};
use crate::io::edit::{
    AtomicWriter, DiffBuilder, EditedBlock, EditedText, SourceFile, TextEncoding, check_encoding, get_bom_length,
    resolve_patch_path, rewrite_block,
};
use crate::jobs::replace::{FoldedPairs, RecordEditor, SimilarValueFinder, UnchangedValues};
use crate::regex::matcher::Rewriter;

/// Applies one rule to files.
pub(super) struct FileEditor<'a> {
    pub rewriter: &'a Rewriter,
    /// Set if the rule edits folded records instead of lines.
    pub folded_pairs: Option<&'a FoldedPairs>,
    pub finder: Option<SimilarValueFinder>,
    pub budget: &'a Budget,
}

/// The result of editing one file or several.
#[derive(Default)]
pub(super) struct EditCounts {
    pub match_count: usize,
    pub changed_file_count: usize,
    pub unchanged: UnchangedValues,
}

impl EditCounts {
    pub fn merge(&mut self, other: Self) {
        self.match_count += other.match_count;
        self.changed_file_count += other.changed_file_count;
        self.unchanged.merge(other.unchanged);
    }
}

/// Passes each block of `source` to `consume` in order, with its edited form for each of `rewriters`, and the values
/// of `finder` that the first leaves unchanged. Fails if `budget` is cancelled.
pub(super) fn rewrite_blocks(
    SourceFile { name, encoding, reader, metadata, is_validated, .. }: SourceFile<'_>,
    rewriters: &[&Rewriter],
    finder: Option<&SimilarValueFinder>,
    budget: &Budget,
    consume: impl FnMut(Block<'_>, &[EditedBlock<'_>], UnchangedValues) -> Result<(), CliError> + Send,
) -> Result<(), CliError> {
    let size = metadata.map(|metadata| metadata.len());
    let progress = size.filter(|_| !io::stdout().is_terminal()).and_then(DelayedProgressBar::for_file_size);
    let progress = progress.map(DelayedProgressBar::into_callback);
    let options = BlockOptions { size, counts_lines: !is_validated, progress, ..BlockOptions::default() };
    let check_cancellation = || if budget.is_cancelled() { Err(CliError::Interrupted) } else { Ok(()) };
    let driver = BlockDriver::new(name, reader, options, (consume, false));
    let is_parallel = driver.is_parallel();
    driver.run_workers(|| {
        // A clone per thread avoids contention on the caches. One thread reuses the caches of earlier files.
        let rewriters: Vec<_> = rewriters.iter().map(|&rewriter| clone_if(is_parallel, rewriter)).collect();
        let finder = finder.map(|finder| clone_if(is_parallel, finder));
        driver.map_blocks(|block, turn| {
            let validation =
                if is_validated { Ok(()) } else { check_encoding(block.bytes, block.line_offset, encoding) };
            let edits: Result<Vec<_>, _> =
                rewriters.iter().map(|rewriter| rewrite_block(block, rewriter, encoding)).collect();
            let unchanged = match (&finder, edits.as_deref()) {
                (Some(finder), Ok([edit, ..])) => {
                    finder.find_unchanged(&encoding.decode_lossy(block.bytes), &encoding.decode_lossy(&edit.new_bytes))
                }
                _ => UnchangedValues::default(),
            };
            turn.emit(|(consume, has_warned)| {
                check_cancellation()?;
                if let Err(error) = validation
                    && !std::mem::replace(has_warned, true)
                {
                    output::print_warning(name.create_error(error));
                }
                consume(block, edits.as_ref().map_err(|reason| name.create_error(reason))?, unchanged)
            });
        });
    });
    driver.finish()?.read_error.map_or(Ok(()), Err)?;
    check_cancellation()
}

fn clone_if<T: Clone>(should_clone: bool, value: &T) -> Cow<'_, T> {
    if should_clone { Cow::Owned(value.clone()) } else { Cow::Borrowed(value) }
}

impl FileEditor<'_> {
    /// Writes the edited text of `source` to `out`.
    pub fn write_text(&self, source: SourceFile<'_>, out: &mut (impl Write + Send)) -> Result<EditCounts, CliError> {
        self.edit_source(source, |text, encoding| {
            out.write_all(&encoding.to_file_bytes(text.new)).and_then(|()| out.flush()).map_err(convert_write_error)
        })
    }

    /// Writes the diff of `source` to `out`. If the edit fails, nothing is written.
    pub fn write_diff(&self, source: SourceFile<'_>, out: &mut impl Write) -> Result<EditCounts, CliError> {
        let (name, path, is_regular_file) = (source.name, source.path, source.metadata.is_some());
        let mut diff = DiffBuilder::new();
        let counts = self.edit_source(source, |text, _| diff.add_text(text).map_err(convert_write_error))?;
        if diff.finish().map_err(convert_write_error)? {
            let header_path = match resolve_patch_path(path) {
                Ok(patch_path) if is_regular_file => patch_path,
                // No program applies a diff from a terminal.
                Err(error) if is_regular_file && !io::stdout().is_terminal() => {
                    return Err(name.create_error(error).into());
                }
                _ => path.as_os_str().as_encoded_bytes().to_vec(),
            };
            diff.write_diff(&header_path, out).map_err(convert_write_error)?;
        }
        Ok(counts)
    }

    /// Edits the file of `source`. A file with no change is not written.
    pub fn edit_in_place(&self, source: SourceFile<'_>) -> Result<EditCounts, CliError> {
        // An interrupt must not leave a temporary file or a partial copy, so the guard outlives the writer.
        let _exit_guard = search::defer_exit(self.budget);
        let mut writer = AtomicWriter::new(&source)?;
        let counts = self.edit_source(source, |text, encoding| {
            Ok(writer.append(&encoding.to_file_bytes(text.new), text.old != text.new)?)
        })?;
        let is_written = writer.commit(self.budget)?;
        Ok(if is_written { counts } else { EditCounts { unchanged: counts.unchanged, ..EditCounts::default() } })
    }

    /// Passes consecutive parts of `source` to `consume`, before and after the edit.
    fn edit_source(
        &self,
        source: SourceFile<'_>,
        mut consume: impl FnMut(EditedText<'_>, TextEncoding) -> Result<(), CliError> + Send,
    ) -> Result<EditCounts, CliError> {
        let (name, encoding) = (source.name, source.encoding);
        let consume_text = |text: EditedText<'_>| consume(text, encoding);
        let (counts, skipped_count) = match self.folded_pairs {
            Some(pairs) => self.edit_records(source, pairs, consume_text)?,
            None => self.edit_lines(source, consume_text)?,
        };
        match skipped_count {
            0 => Ok(EditCounts { changed_file_count: usize::from(counts.match_count > 0), ..counts }),
            _ => Err(name
                .create_error(format_args!("matches left unchanged because of invalid bytes: {skipped_count}"))
                .into()),
        }
    }

    /// Also returns the number of matches that were skipped because of invalid bytes.
    fn edit_lines(
        &self,
        source: SourceFile<'_>,
        mut consume: impl FnMut(EditedText<'_>) -> Result<(), CliError> + Send,
    ) -> Result<(EditCounts, usize), CliError> {
        let (mut counts, mut skipped_count) = (EditCounts::default(), 0);
        rewrite_blocks(source, &[self.rewriter], self.finder.as_ref(), self.budget, |block, edits, unchanged| {
            counts.match_count += edits[0].match_count;
            counts.unchanged.merge(unchanged);
            skipped_count += edits[0].skipped_count;
            consume(EditedText { old: block.bytes, new: &edits[0].new_bytes, boundaries: &[] })
        })?;
        Ok((counts, skipped_count))
    }

    /// Like [`Self::edit_lines`]. A record can span blocks, so they are edited in order.
    fn edit_records(
        &self,
        source: SourceFile<'_>,
        pairs: &FoldedPairs,
        mut consume: impl FnMut(EditedText<'_>) -> Result<(), CliError> + Send,
    ) -> Result<(EditCounts, usize), CliError> {
        let (name, mut editor) = (source.name, RecordEditor::new(pairs, self.rewriter, source.encoding));
        let mut edit_bytes = |bom: &[u8], bytes: &[u8], is_last: bool| {
            let edited = editor.edit_lines(bytes, is_last).map_err(|reason| name.create_error(reason))?;
            consume(EditedText { old: bom, new: bom, boundaries: &[] })?;
            consume(edited.get_text())
        };
        rewrite_blocks(source, &[], None, self.budget, |block, _, _| {
            let (bom, bytes) = block.bytes.split_at(get_bom_length(block));
            edit_bytes(bom, bytes, false)
        })?;
        edit_bytes(&[], &[], true)?;
        Ok((EditCounts { match_count: editor.match_count, ..EditCounts::default() }, editor.skipped_count))
    }
}
