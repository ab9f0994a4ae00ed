//! An ordered parallel map over the blocks of whole lines of one input, in constant memory.
//!
//! Each thread reads the next block into its own reused buffer, maps it, and waits for its [`Turn`] to emit the result.
//! A result may therefore borrow from its block, and results reach the sink in input order.

mod reader;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use self::reader::{BLOCK_BYTES, BlockReader, FillingReader};
use super::error::IoError;
use super::input::InputName;
use crate::text::lines::count_lines;

/// The input size below which threads cost more than they save. A pipe uses one thread, as a read may block forever.
const MIN_PARALLEL_BYTES: u64 = 2 << 20;
/// Reading and emitting are serialized, so more threads would not help.
const MAX_THREADS: usize = 8;

/// Receives the number of bytes processed so far.
pub(crate) type ProgressCallback = Box<dyn Fn(u64) + Send>;

#[derive(Default)]
pub(crate) struct BlockOptions {
    /// The size of the input in bytes, if it is a regular file.
    pub size: Option<u64>,
    /// Whether to compute [`Block::line_offset`], which costs a pass over each block.
    pub counts_lines: bool,
    /// Whether block boundaries depend only on the text. A block then waits for more input than its first line.
    pub has_stable_boundaries: bool,
    pub progress: Option<ProgressCallback>,
}

/// One or more whole lines.
#[derive(Clone, Copy)]
pub(crate) struct Block<'b> {
    pub bytes: &'b [u8],
    pub byte_offset: u64,
    /// The number of preceding lines, or 0 without [`BlockOptions::counts_lines`].
    pub line_offset: usize,
}

/// The part of an input that was read.
pub(crate) struct ReadSummary {
    pub byte_count: u64,
    /// 0 without [`BlockOptions::counts_lines`].
    pub line_count: usize,
    /// The error that ended the input early. All blocks before it were emitted.
    pub read_error: Option<IoError>,
}

/// Reads one input, and serializes access to a sink `S` whose operations fail with `E`.
pub(crate) struct BlockDriver<'a, S, E> {
    name: InputName<'a>,
    size: Option<u64>,
    counts_lines: bool,
    has_stable_boundaries: bool,
    input: Mutex<InputState>,
    output: Mutex<OutputState<S, E>>,
    turn_ended: Condvar,
    /// Set by an error of the sink, or a panic.
    is_aborted: AtomicBool,
}

struct InputState {
    reader: BlockReader<Box<dyn Read + Send>>,
    block_count: usize,
    summary: ReadSummary,
}

struct OutputState<S, E> {
    sink: S,
    block_count: usize,
    error: Option<E>,
    progress: Option<ProgressCallback>,
}

impl<'a, S, E> BlockDriver<'a, S, E> {
    pub fn new(name: InputName<'a>, reader: Box<dyn Read + Send>, options: BlockOptions, sink: S) -> Self {
        let BlockOptions { size, counts_lines, has_stable_boundaries, progress } = options;
        let reader =
            BlockReader::new(if has_stable_boundaries { Box::new(FillingReader::new(reader)) } else { reader });
        let summary = ReadSummary { byte_count: 0, line_count: 0, read_error: None };
        Self {
            name,
            size,
            counts_lines,
            has_stable_boundaries,
            input: Mutex::new(InputState { reader, block_count: 0, summary }),
            output: Mutex::new(OutputState { sink, block_count: 0, error: None, progress }),
            turn_ended: Condvar::new(),
            is_aborted: AtomicBool::new(false),
        }
    }

    /// Passes blocks to `map_block` on this thread, until the input ends or the sink fails.
    pub fn map_blocks(&self, mut map_block: impl FnMut(Block<'_>, Turn<'_, S, E>)) {
        self.map_blocks_until(|block, turn| {
            map_block(block, turn);
            ControlFlow::Continue(())
        });
    }

    /// Like [`Self::map_blocks`], but also returns when `map_block` breaks. A later call resumes at the next block.
    pub fn map_blocks_until(&self, mut map_block: impl FnMut(Block<'_>, Turn<'_, S, E>) -> ControlFlow<()>) {
        let mut buffer = Vec::new();
        while let Some((block, turn)) = self.read_block(&mut buffer)
            && map_block(block, turn).is_continue()
        {}
    }

    /// Whether the input is large enough for [`Self::run_workers`] to start threads.
    pub fn is_parallel(&self) -> bool {
        self.size >= Some(MIN_PARALLEL_BYTES)
    }

    /// Calls `run_worker`, which calls [`Self::map_blocks`], on this thread and, for a large file, on others too.
    pub fn run_workers<T: Send>(&self, run_worker: impl Fn() -> T + Sync) -> Vec<T>
    where
        Self: Sync,
    {
        if !self.is_parallel() {
            return vec![run_worker()];
        }
        let thread_count = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        thread::scope(|scope| {
            let workers: Vec<_> = (1..thread_count)
                .filter_map(|_| thread::Builder::new().spawn_scoped(scope, &run_worker).ok())
                .collect();
            let mut results = vec![run_worker()];
            results.extend(
                workers.into_iter().map(|worker| worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))),
            );
            results
        })
    }

    /// Returns the error of the sink, if it failed.
    pub fn finish(self) -> Result<ReadSummary, E> {
        let summary = self.input.into_inner().unwrap_or_else(PoisonError::into_inner).summary;
        self.output.into_inner().unwrap_or_else(PoisonError::into_inner).error.map_or(Ok(summary), Err)
    }

    fn read_block<'b>(&self, buffer: &'b mut Vec<u8>) -> Option<(Block<'b>, Turn<'_, S, E>)> {
        let InputState { reader, block_count, summary } = &mut *lock_mutex(&self.input);
        if summary.read_error.is_some() || self.is_aborted.load(Ordering::Relaxed) {
            return None;
        }
        if self.has_stable_boundaries {
            // A long line must not change the size of later blocks.
            buffer.truncate(BLOCK_BYTES);
        }
        let result =
            reader.read_block(buffer).map_err(|error| summary.read_error = Some(self.name.create_error(error)));
        let bytes = result.ok().filter(|bytes| !bytes.is_empty())?;
        let block = Block { bytes, byte_offset: summary.byte_count, line_offset: summary.line_count };
        summary.byte_count += bytes.len() as u64;
        summary.line_count += if self.counts_lines { count_lines(bytes) } else { 0 };
        let block_index = std::mem::replace(block_count, *block_count + 1);
        Some((block, Turn { driver: self, block_index, end_offset: summary.byte_count }))
    }
}

/// Access to the sink for one block. Dropping it gives access to the next block.
pub(crate) struct Turn<'d, S, E> {
    driver: &'d BlockDriver<'d, S, E>,
    block_index: usize,
    end_offset: u64,
}

impl<'d, S, E> Turn<'d, S, E> {
    /// Waits until all preceding blocks are emitted, then calls `write_result` unless one of them failed.
    pub fn emit(self, write_result: impl FnOnce(&mut S) -> Result<(), E>) {
        let mut output = self.wait_for_preceding_blocks();
        if !self.driver.is_aborted.load(Ordering::Relaxed)
            && let Err(error) = write_result(&mut output.sink)
        {
            output.error = Some(error);
            self.driver.is_aborted.store(true, Ordering::Relaxed);
        }
    }

    fn wait_for_preceding_blocks(&self) -> MutexGuard<'d, OutputState<S, E>> {
        let output = lock_mutex(&self.driver.output);
        let result = self.driver.turn_ended.wait_while(output, |output| output.block_count < self.block_index);
        result.unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S, E> Drop for Turn<'_, S, E> {
    fn drop(&mut self) {
        let mut output = self.wait_for_preceding_blocks();
        self.driver.is_aborted.fetch_or(thread::panicking(), Ordering::Relaxed);
        output.block_count = output.block_count.max(self.block_index + 1);
        output.progress.iter().for_each(|progress| progress(self.end_offset));
        drop(output);
        self.driver.turn_ended.notify_all();
    }
}

fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
