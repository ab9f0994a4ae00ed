//! Reads examples from files and arguments, one per line.

use std::path::PathBuf;

use super::error::CliError;
use super::input::EncodingArgs;
use super::output;
use crate::error::Error;
use crate::io::input::InputName;
use crate::limits;
use crate::text::document::Document;

/// Whitespace-only lines are skipped as blank, unless at least one in this many non-empty lines is whitespace-only.
const MAX_LINES_PER_WHITESPACE_EXAMPLE: usize = 3;

/// The examples with one label, positive or negative.
pub(super) struct ExampleSet<'a> {
    files: Vec<ExampleFile>,
    arguments: &'a [String],
}

impl<'a> ExampleSet<'a> {
    /// Reads `paths`, and fails as soon as the count or the length of the examples exceeds its limit.
    pub(super) fn read(
        paths: &[PathBuf],
        arguments: &'a [String],
        encoding_args: &EncodingArgs,
    ) -> Result<Self, CliError> {
        let mut limit_checker = ExampleLimitChecker::default();
        let read_file = |path: &PathBuf| {
            limit_checker =
                ExampleLimitChecker { example_count: limit_checker.example_count, ..ExampleLimitChecker::default() };
            let input = encoding_args.open(path)?;
            let name = input.name;
            let text = input.read_document(|chunk| limit_checker.check_chunk(chunk), Err)?;
            if !encoding_args.is_specified() {
                reject_nul(&text, name)?;
            }
            Ok(ExampleFile::new(text, name))
        };
        Ok(Self { files: paths.iter().map(read_file).collect::<Result<_, CliError>>()?, arguments })
    }

    /// Iterates over the non-blank lines of the files, then the non-empty lines of the arguments.
    pub(super) fn lines(&self) -> impl Iterator<Item = &str> {
        let arguments = self.arguments.iter().flat_map(|text| text.split(['\n', '\r']));
        self.files.iter().flat_map(ExampleFile::lines).chain(arguments).filter(|line| !line.is_empty())
    }
}

struct ExampleFile {
    text: Document,
    keeps_whitespace_lines: bool,
}

impl ExampleFile {
    fn new(text: Document, name: InputName<'_>) -> Self {
        let whitespace_line_count = text.lines().filter(|line| is_whitespace_only(line)).count();
        let keeps_whitespace_lines = whitespace_line_count > 0
            && whitespace_line_count * MAX_LINES_PER_WHITESPACE_EXAMPLE
                >= text.lines().filter(|line| !line.is_empty()).count();
        if keeps_whitespace_lines {
            let line = text.lines().take_while(|line| !is_whitespace_only(line)).count() + 1;
            output::print_warning(format_args!(
                "{name}: line {line} contains only whitespace, and is not skipped as blank"
            ));
        }
        Self { text, keeps_whitespace_lines }
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.lines().filter(|line| self.keeps_whitespace_lines || !is_whitespace_only(line))
    }
}

fn is_whitespace_only(line: &str) -> bool {
    !line.is_empty() && line.trim_start().is_empty()
}

/// Fails if `text` contains a NUL. UTF-16 without a BOM can be valid UTF-8, and would yield a regex for the wrong text.
fn reject_nul(text: &Document, name: InputName<'_>) -> Result<(), CliError> {
    if memchr::memchr(0, text.text().as_bytes()).is_none() {
        return Ok(());
    }
    let line = text.lines().take_while(|line| !line.contains('\0')).count() + 1;
    let advice = "use --encoding utf-16le if it is UTF-16, or --encoding utf-8 if the NUL is intentional";
    Err(name.create_error(format_args!("line {line} contains a NUL byte; {advice}")).into())
}

/// Checks the example limits incrementally, so that unbounded input is rejected before it exhausts memory.
#[derive(Default)]
struct ExampleLimitChecker {
    example_count: usize,
    line_count: usize,
    line_bytes: usize,
    /// Whether the last line terminator was a carriage return.
    follows_cr: bool,
}

impl ExampleLimitChecker {
    fn check_chunk(&mut self, chunk: &[u8]) -> Result<(), String> {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', chunk) {
            self.extend_line(end - start)?;
            self.example_count += usize::from(self.line_bytes > 0);
            let is_crlf_end = self.follows_cr && self.line_bytes == 0 && chunk[end] == b'\n';
            self.line_count += usize::from(!is_crlf_end);
            self.follows_cr = chunk[end] == b'\r';
            (self.line_bytes, start) = (0, end + 1);
        }
        self.extend_line(chunk.len() - start)?;
        if self.example_count > limits::MAX_EXAMPLES { Err(Error::TooManyExamples.to_string()) } else { Ok(()) }
    }

    fn extend_line(&mut self, bytes: usize) -> Result<(), String> {
        self.line_bytes += bytes;
        if self.line_bytes > limits::MAX_EXAMPLE_BYTES {
            let (line, kilobytes) = (self.line_count + 1, limits::MAX_EXAMPLE_BYTES / 1024);
            return Err(format!("line {line} exceeds the limit of {kilobytes} KB per example"));
        }
        Ok(())
    }
}
