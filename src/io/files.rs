//! Scans input files in parallel blocks, in any number of passes.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::blocks::{BlockDriver, BlockOptions};
use super::error::IoError;
use super::handler::InputHandler;
use super::input::{Input, InputName, InvalidByteReporter, LossyText, STDIN};
use super::spool::Spool;
use crate::text::blocks::{BlockSource, LineBlock, TextSize};

/// The size after which no further block of a file is part of its head.
const MAX_HEAD_BYTES: usize = 4 << 20;

pub(crate) struct InputFiles<'a, H> {
    paths: &'a [PathBuf],
    /// One for each path.
    sources: Vec<InputSource>,
    pub handler: H,
}

enum InputSource {
    /// Opened again for each pass.
    Path,
    Spooled(Spool),
    /// A pipe or a missing file that could not be opened.
    Unreadable,
}

impl InputSource {
    /// Returns `None` for an input that failed already.
    fn open<'p>(&mut self, path: &'p Path, handler: &impl InputHandler) -> Option<Result<Input<'p>, IoError>> {
        match self {
            Self::Path => Some(handler.open_input(path)),
            Self::Spooled(spool) => Some(spool.reopen(InputName(path))),
            Self::Unreadable => None,
        }
    }
}

/// Whole lines of one file.
#[derive(Clone, Copy)]
pub(crate) struct FileBlock<'b> {
    pub file: InputName<'b>,
    pub lines: LineBlock<'b>,
    /// The owner of the text of `lines`, which has its original bytes.
    decoded: &'b LossyText<'b>,
}

impl<'b> FileBlock<'b> {
    /// Returns the original bytes of `line` if it is a slice of this block, and otherwise its own.
    pub fn restore_bytes(&self, line: &'b str) -> &'b [u8] {
        let is_slice = self.lines.text.as_bytes().as_ptr_range().contains(&line.as_ptr());
        if is_slice { self.decoded.restore_bytes(line) } else { line.as_bytes() }
    }
}

impl<'a, H: InputHandler> InputFiles<'a, H> {
    pub fn new(paths: &'a [PathBuf], handler: H) -> Self {
        let sources = paths.iter().map(|_| InputSource::Path).collect();
        Self { paths, sources, handler }
    }

    pub fn has_multiple_files(&self) -> bool {
        self.paths.len() > 1
    }

    /// Whether a read may block indefinitely, because an input is a pipe that was not spooled.
    pub fn may_block(&self) -> bool {
        self.paths.iter().zip(&self.sources).any(|(path, source)| matches!(source, InputSource::Path) && is_pipe(path))
    }

    /// Copies each input that can be read only once to a temporary file.
    pub fn spool_pipes(&mut self) -> Result<(), H::Error> {
        for (index, path) in self.paths.iter().enumerate().filter(|(_, path)| is_pipe(path)) {
            if !matches!(self.sources[index], InputSource::Path) {
                continue;
            }
            let read_error;
            (self.sources[index], read_error) = match self.handler.open_input(path) {
                Ok(input) => Spool::create(input).map(|(spool, error)| (InputSource::Spooled(spool), error))?,
                Err(error) => (InputSource::Unreadable, Some(error)),
            };
            if let Some(error) = read_error {
                self.handler.record_error(index, error);
            }
        }
        Ok(())
    }

    /// Like [`BlockSource::scan_blocks`], for the last pass, which also reads the pipes that were not spooled.
    pub fn run_final_pass<T: Send>(
        &mut self,
        shows_progress: bool,
        is_sequential: bool,
        map_block: impl Fn(FileBlock<'_>) -> T + Sync,
        consume_result: impl FnMut(T) -> Result<(), H::Error> + Send,
    ) -> Result<TextSize, H::Error> {
        self.run_pass(
            ScanPass { size_read: TextSize::default(), is_final: true, is_sequential, shows_progress },
            map_block,
            consume_result,
        )
    }

    fn run_pass<T: Send>(
        &mut self,
        mut pass: ScanPass,
        map_block: impl Fn(FileBlock<'_>) -> T + Sync,
        mut consume_result: impl FnMut(T) -> Result<(), H::Error> + Send,
    ) -> Result<TextSize, H::Error> {
        for (index, (path, source)) in self.paths.iter().zip(&mut self.sources).enumerate() {
            let Some(opened) = source.open(path, &self.handler) else { continue };
            let read_error = match opened {
                Ok(input) => pass.scan_input(&self.handler, index, input, &map_block, &mut consume_result)?,
                Err(error) => Some(error),
            };
            if let Some(error) = read_error {
                self.handler.record_error(index, error);
            }
        }
        self.handler.require_input(pass.size_read.line_count)?;
        Ok(pass.size_read)
    }
}

/// Requires a preceding call of [`InputFiles::spool_pipes`].
impl<H: InputHandler> BlockSource for InputFiles<'_, H> {
    type Error = H::Error;

    fn scan_blocks<T: Send>(
        &mut self,
        map_block: impl Fn(LineBlock<'_>) -> T + Sync,
        mut consume_result: impl FnMut(T) + Send,
    ) -> Result<TextSize, H::Error> {
        let pass =
            ScanPass { size_read: TextSize::default(), is_final: false, is_sequential: false, shows_progress: true };
        self.run_pass(
            pass,
            |block| map_block(block.lines),
            |result| {
                consume_result(result);
                Ok(())
            },
        )
    }

    fn read_heads(&mut self, line_count: usize) -> impl Iterator<Item = Option<String>> {
        let inputs = self.paths.iter().zip(&mut self.sources).map(|(path, source)| source.open(path, &self.handler));
        inputs.map(move |input| Some(read_head(input?.ok()?, line_count)))
    }
}

struct ScanPass {
    size_read: TextSize,
    /// The final pass warns of invalid bytes, and processes lines as soon as they arrive.
    is_final: bool,
    /// Whether blocks are mapped one at a time.
    is_sequential: bool,
    shows_progress: bool,
}

impl ScanPass {
    /// Returns the read error that ended the input, if any; an error from `consume_result` is `Err`.
    fn scan_input<T: Send, H: InputHandler>(
        &mut self,
        handler: &H,
        file_index: usize,
        input: Input<'_>,
        map_block: &(impl Fn(FileBlock<'_>) -> T + Sync),
        consume_result: &mut (impl FnMut(T) -> Result<(), H::Error> + Send),
    ) -> Result<Option<IoError>, H::Error> {
        let invalid_bytes = self.is_final.then(|| InvalidByteReporter::new(&input, H::report_warning));
        let Input { name: file, size, encoding, reader } = input;
        let progress = self.shows_progress.then(|| handler.create_progress(size)).flatten();
        // The sample must not depend on whether the text was compressed, transcoded or piped.
        let size = size.filter(|_| !self.is_sequential);
        let options = BlockOptions { size, counts_lines: true, has_stable_boundaries: !self.is_final, progress };
        let driver = BlockDriver::new(file, reader, options, (&mut *consume_result, invalid_bytes));
        driver.run_workers(|| {
            driver.map_blocks(|block, turn| {
                let (decoded, line_offset) = (&LossyText::decode(block.bytes, encoding), block.line_offset);
                let global_offset = self.size_read.advance(line_offset, block.byte_offset);
                let lines =
                    LineBlock { text: decoded.as_str(), global_offset, file_index, line_offset, is_last: false };
                let result = map_block(FileBlock { file, lines, decoded });
                turn.emit(|(consume_result, invalid_bytes)| {
                    invalid_bytes.iter_mut().for_each(|reporter| reporter.check_block(decoded, line_offset));
                    consume_result(result)
                });
            });
        });
        let summary = driver.finish()?;
        self.size_read = self.size_read.advance(summary.line_count, summary.byte_count);
        if self.is_sequential {
            let (decoded, line_offset) = (&LossyText::decode(&[], encoding), summary.line_count);
            let lines = LineBlock { text: "", global_offset: self.size_read, file_index, line_offset, is_last: true };
            consume_result(map_block(FileBlock { file, lines, decoded }))?;
        }
        Ok(summary.read_error)
    }
}

/// Returns the first blocks of `input`, until they have `line_count` lines or [`MAX_HEAD_BYTES`].
fn read_head(Input { name, encoding, reader, .. }: Input<'_>, line_count: usize) -> String {
    let options = BlockOptions { counts_lines: true, has_stable_boundaries: true, ..BlockOptions::default() };
    let (driver, mut head) = (BlockDriver::<(), ()>::new(name, reader, options, ()), String::new());
    driver.map_blocks_until(|block, turn| {
        turn.emit(|()| Ok(()));
        if block.line_offset >= line_count || head.len() >= MAX_HEAD_BYTES {
            return ControlFlow::Break(());
        }
        head.push_str(LossyText::decode(block.bytes, encoding).as_str());
        ControlFlow::Continue(())
    });
    head
}

fn is_pipe(path: &Path) -> bool {
    path == Path::new(STDIN) || !path.is_file()
}
