//! Input with file names and line numbers, for error messages.

use std::fmt::{self, Display};
use std::path::Path;

use super::error::CliError;
use super::input::{EncodingArgs, check_stdin_once};
use crate::io::input::InputName;
use crate::text::document::Document;

/// The name and entire text of an input.
pub(super) struct NumberedInput<'a> {
    pub name: InputName<'a>,
    pub text: Document,
}

/// An input name and a 1-based line number.
#[derive(Debug, Clone, Copy)]
pub(super) struct LineOrigin<'a>(InputName<'a>, usize);

impl<'a> NumberedInput<'a> {
    pub(super) fn read(path: &'a Path, encoding_args: &EncodingArgs) -> Result<Self, CliError> {
        let input = encoding_args.open(path)?;
        Ok(Self { name: input.name, text: input.read_document(|_| Ok(()), Err)? })
    }

    pub(super) fn read_all(paths: &[&'a Path], encoding_args: &EncodingArgs) -> Result<Vec<Self>, CliError> {
        check_stdin_once(paths.iter().copied())?;
        paths.iter().map(|path| Self::read(path, encoding_args)).collect()
    }

    /// Skips lines that are empty or contain only whitespace.
    pub(super) fn iter_nonblank_lines(&self) -> impl Iterator<Item = (LineOrigin<'a>, &str)> {
        let origins = (1..).map(|number| LineOrigin(self.name, number));
        origins.zip(self.text.lines()).filter(|(_, line)| !line.trim().is_empty())
    }
}

impl Display for LineOrigin<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {} of {}", self.1, self.0)
    }
}
