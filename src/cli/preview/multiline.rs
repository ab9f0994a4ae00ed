//! Previews a regex whose matches may span several lines.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use serde::Serialize;

use super::json::JsonGroups;
use super::text::LineWriter;
use super::{FileLocation, OUTPUT_BUFFER_BYTES, PreviewArgs};
use crate::cli::error::CliError;
use crate::cli::input::FileErrors;
use crate::cli::output::{self, convert_write_error};
use crate::io::blocks::{BlockDriver, BlockOptions};
use crate::io::error::IoError;
use crate::io::input::InvalidByteReporter;
use crate::io::input::{Input, LossyText};
use crate::jobs::preview::CaptureGroups;
use crate::jobs::preview::multiline::{MultilineScan, ScannedWindow, WINDOW_BYTES};
use crate::regex::matcher::multiline::MultilineMatcher;
use crate::regex::syntax::MULTILINE_FLAG;
use crate::text::lines::{split_lines, take_line};

/// Prints the matches of all files, and counts them.
struct MultilinePrinter<'a> {
    args: &'a PreviewArgs,
    writer: LineWriter<'a>,
    groups: Option<CaptureGroups>,
    out: BufWriter<io::Stdout>,
    counts: Counts,
}

#[derive(Default)]
struct Counts {
    lines: usize,
    selected_lines: usize,
    matches: usize,
}

#[derive(Serialize)]
struct JsonMatch<'a> {
    file: String,
    line: usize,
    last_line: usize,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<JsonGroups<'a>>,
}

pub(super) fn run(args: &PreviewArgs, flags: &str) -> Result<(), CliError> {
    if args.misses.is_some() || (args.invert_match && (args.json || args.only_matching)) {
        return Err(CliError::bad_input("a multi-line regex supports neither --misses, nor -v with --json or -o"));
    }
    let matcher = MultilineMatcher::parse(&args.regex, args.flavor, flags).map_err(CliError::bad_input)?;
    let groups = CaptureGroups::parse(&args.regex, args.flavor, &format!("{flags}{MULTILINE_FLAG}"));
    let mut printer = MultilinePrinter {
        args,
        writer: LineWriter::new(args),
        groups: groups.map_err(CliError::bad_input)?,
        out: BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout()),
        counts: Counts::default(),
    };
    let mut file_errors = FileErrors::new(args.files.len());
    for (index, path) in args.files.iter().enumerate() {
        let read_error = match args.encoding_args.open(path) {
            Ok(input) => printer.scan_file(input, &matcher)?,
            Err(error) => Some(error),
        };
        if let Some(error) = read_error {
            file_errors.record_error(index, error);
        }
    }
    file_errors.require_input(printer.counts.lines)?;
    printer.print_summary().map_err(convert_write_error)?;
    file_errors.finish(if printer.counts.selected_lines == 0 { Err(CliError::NoMatch) } else { Ok(()) })
}

impl MultilinePrinter<'_> {
    /// Scans `input` and prints its matches. Returns the read error that ended it, if any.
    fn scan_file(&mut self, input: Input<'_>, matcher: &MultilineMatcher) -> Result<Option<IoError>, CliError> {
        let mut invalid_bytes = InvalidByteReporter::new(&input, crate::cli::output::print_warning);
        let Input { name, encoding, reader, .. } = input;
        let (mut scan, mut location) = (MultilineScan::new(matcher), FileLocation { file: name, line_number: 1 });
        let (mut buffer, mut line_offset) = (Vec::new(), 0);
        let mut push_block = |block: Option<&[u8]>| -> Result<(), CliError> {
            buffer.extend_from_slice(block.unwrap_or_default());
            if block.is_some() && buffer.len() < WINDOW_BYTES {
                return Ok(());
            }
            let text = LossyText::decode(&buffer, encoding);
            invalid_bytes.check_block(&text, line_offset);
            let window = scan.scan_window(text.as_str(), block.is_none()).map_err(|error| name.create_error(error))?;
            self.print_window(&text, &window, &mut location).map_err(convert_write_error)?;
            // The next window starts with the terminator of the last printed line.
            line_offset = location.line_number.saturating_sub(2);
            buffer = text.restore_bytes(&text.as_str()[window.retained_start..]).to_vec();
            Ok(())
        };
        let driver = BlockDriver::new(name, reader, BlockOptions::default(), &mut push_block);
        driver.map_blocks(|block, turn| turn.emit(|push_block| push_block(Some(block.bytes))));
        let read_error = driver.finish()?.read_error;
        push_block(None)?;
        Ok(read_error)
    }

    /// Prints the result for `window`, and advances `location` past its lines.
    fn print_window(
        &mut self,
        block: &LossyText<'_>,
        window: &ScannedWindow,
        location: &mut FileLocation<'_>,
    ) -> io::Result<()> {
        let all_spans: Vec<_> = window.carried_span.iter().chain(&window.matches).cloned().collect();
        let (mut spans, mut rest) = (&all_spans[..], &block.as_str()[window.lines.clone()]);
        while let (start, Some(line)) = (window.lines.end - rest.len(), take_line(&mut rest)) {
            let end = window.lines.end - rest.len();
            let line_spans = &spans[..spans.partition_point(|span| span.start < end)];
            for span in
                line_spans.iter().filter(|&span| span.start >= start && Some(span) != window.carried_span.as_ref())
            {
                self.print_match(block, span, *location)?;
            }
            if line_spans.is_empty() == self.args.invert_match {
                let clamp = |offset: usize| offset.saturating_sub(start).min(line.len());
                self.print_line(
                    block,
                    line,
                    line_spans.iter().map(|span| clamp(span.start)..clamp(span.end)),
                    *location,
                )?;
            }
            spans = &spans[line_spans.partition_point(|span| span.end <= end)..];
            self.counts.lines += 1;
            location.line_number += 1;
        }
        self.out.flush()
    }

    fn print_line(
        &mut self,
        block: &LossyText<'_>,
        line: &str,
        spans: impl Iterator<Item = Range<usize>>,
        location: FileLocation<'_>,
    ) -> io::Result<()> {
        self.counts.selected_lines += 1;
        if self.args.count || self.args.json || self.args.only_matching {
            return Ok(());
        }
        self.writer.write_line(&mut self.out, location, line, || spans, block)
    }

    fn print_match(
        &mut self,
        block: &LossyText<'_>,
        span: &Range<usize>,
        location: FileLocation<'_>,
    ) -> io::Result<()> {
        self.counts.matches += 1;
        let text = &block.as_str()[span.clone()];
        if self.args.json {
            let (file, line) = (location.file.to_string(), location.line_number);
            let last_line = line + split_lines(text).skip(1).count();
            let groups = self.groups.as_ref().map(|groups| JsonGroups(groups.find_texts_at(block.as_str(), span)));
            self.out.write_all(if self.counts.matches == 1 { br#"{"matches":["# } else { b"," })?;
            self.out.write_all(&serde_json::to_vec(&JsonMatch { file, line, last_line, text, groups })?)?;
        } else if self.args.only_matching && !self.args.count {
            for (line_number, line) in (location.line_number..).zip(split_lines(text)) {
                let location = FileLocation { line_number, ..location };
                self.writer.write_line(&mut self.out, location, line, || std::iter::once(0..line.len()), block)?;
            }
        }
        Ok(())
    }

    fn print_summary(&mut self) -> io::Result<()> {
        let Counts { lines, selected_lines, matches } = self.counts;
        if self.args.json {
            let prefix = if matches == 0 { r#"{"matches":["# } else { "" };
            writeln!(self.out, r#"{prefix}],"lines":{lines},"matching_lines":{selected_lines}}}"#)?;
            return self.out.flush();
        }
        if self.args.count {
            writeln!(self.out, "{}", if self.args.invert_match { selected_lines } else { matches })?;
        }
        self.out.flush()?;
        match (self.args.invert_match, output::format_count(matches, "match", "matches")) {
            (true, _) => output::print_note(format_args!("{selected_lines} of {lines} lines do not match")),
            (false, matches) => output::print_note(format_args!("{matches} in {selected_lines} of {lines} lines")),
        }
        Ok(())
    }
}
