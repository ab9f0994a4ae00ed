//! Scans one file, and prints its matching lines in order.

use std::convert::Infallible;
use std::io::Write;
use std::ops::ControlFlow;

use super::{FileLocation, PreviewPrinter};
use crate::budget::Budget;
use crate::cli::error::CliError;
use crate::cli::output::convert_write_error;
use crate::cli::output::print_warning;
use crate::cli::progress::DelayedProgressBar;
use crate::io::blocks::{Block, BlockDriver, BlockOptions, Turn};
use crate::io::error::IoError;
use crate::io::input::InvalidByteReporter;
use crate::io::input::{Input, InputName, LossyText};
use crate::jobs::preview::{Finder, LineScan, NearMissEffort};

/// The file size below which a scan is faster than the setup of another one per thread.
const MIN_PARALLEL_BYTES: u64 = 8 << 20;

/// The destination of the matching lines of one file.
struct MatchSink<'a> {
    file: InputName<'a>,
    printer: &'a mut (dyn PreviewPrinter + Send),
    out: &'a mut (dyn Write + Send),
    invalid_bytes: InvalidByteReporter<'a>,
    /// The number of lines in the blocks printed so far.
    line_count: usize,
}

/// Scans `input` and prints its matching lines. Returns the read error that ended it, if any; a write error is `Err`.
pub(super) fn scan_file(
    input: Input<'_>,
    finder: &Finder,
    scan: &mut LineScan<'_>,
    printer: &mut (dyn PreviewPrinter + Send),
    out: &mut (dyn Write + Send),
    progress: Option<DelayedProgressBar>,
) -> Result<Option<IoError>, CliError> {
    if scan.has_stopped() {
        return Ok(None);
    }
    let sink = MatchSink {
        file: input.name,
        printer,
        out,
        invalid_bytes: InvalidByteReporter::new(&input, print_warning),
        line_count: 0,
    };
    let Input { name, size, encoding, reader } = input;
    let options =
        BlockOptions { size, progress: progress.map(DelayedProgressBar::into_callback), ..BlockOptions::default() };
    let driver = BlockDriver::new(name, reader, options, sink);
    let scan_block = |scan: &mut LineScan<'_>, block: Block<'_>, turn: Turn<'_, MatchSink<'_>, CliError>| {
        let text = LossyText::decode(block.bytes, encoding);
        let (first_line, mut matches) = (scan.line_count(), Vec::new());
        let Ok(()) = scan.scan_block::<Infallible>(text.as_str(), |line, text| {
            matches.push((line - first_line, text));
            Ok(())
        });
        turn.emit(|sink| sink.print_matches(&text, &matches, scan.line_count() - first_line));
    };
    // The search for near misses is sequential, so the threads start when it ends.
    let can_split = |scan: &LineScan<'_>| size >= Some(MIN_PARALLEL_BYTES) && scan.is_parallelizable();
    driver.map_blocks_until(|block, turn| {
        scan_block(scan, block, turn);
        if scan.has_stopped() || can_split(scan) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if can_split(scan) {
        let summaries = driver.run_workers(|| {
            // A clone of the finder per thread avoids contention on its caches.
            let (finder, budget) = (finder.clone(), Budget::default());
            let mut scan = LineScan::new(&finder, 0, NearMissEffort::Bounded, &budget);
            scan.use_first_match_only();
            driver.map_blocks(|block, turn| scan_block(&mut scan, block, turn));
            scan.finish()
        });
        summaries.iter().for_each(|summary| scan.merge_counts(summary));
    }
    Ok(driver.finish()?.read_error)
}

impl MatchSink<'_> {
    /// Prints `matches`: the matching lines of `block`, each with its index among the block's `line_count` lines.
    fn print_matches(
        &mut self,
        block: &LossyText<'_>,
        matches: &[(usize, &str)],
        line_count: usize,
    ) -> Result<(), CliError> {
        let line_offset = self.line_count;
        self.line_count += line_count;
        self.invalid_bytes.check_block(block, line_offset);
        for &(index, text) in matches {
            let location = FileLocation { file: self.file, line_number: line_offset + index + 1 };
            self.printer.print_matching_line(self.out, location, text, block).map_err(convert_write_error)?;
        }
        self.out.flush().map_err(convert_write_error)
    }
}
