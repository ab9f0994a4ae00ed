//! The arguments that select and decode input, and the diagnostics for it.

mod directories;
mod errors;
mod handler;

use std::io::{self, IsTerminal};
use std::path::Path;

use encoding_rs::Encoding;

pub(super) use self::directories::expand_directories;
pub(super) use self::errors::FileErrors;
pub(super) use self::handler::TerminalHandler;
use super::error::CliError;
use super::output;
use crate::io::error::IoError;
pub(super) use crate::io::input::STDIN;
use crate::io::input::{Input, RawInput};
use crate::io::platform::END_OF_INPUT_KEYS;
use crate::text::document::Document;

/// The `--encoding` option, to be flattened into a subcommand's arguments.
#[derive(Debug, clap::Args)]
pub(super) struct EncodingArgs {
    /// The encoding of input that is not UTF-8 and has no BOM, such as windows-1252
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
    encoding: Option<String>,
}

/// Returns `label` in lowercase, if it names an encoding.
fn parse_encoding(label: &str) -> Result<String, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .map(|_| label.trim().to_ascii_lowercase())
        .ok_or("unknown encoding; try windows-1252, iso-8859-2, utf-16le, shift_jis or gbk")
}

impl EncodingArgs {
    /// Returns the value of `--encoding`, or an empty string.
    pub(super) fn get_label(&self) -> &str {
        self.encoding.as_deref().unwrap_or_default()
    }

    fn get_encoding(&self) -> Option<&'static Encoding> {
        Encoding::for_label(self.get_label().as_bytes())
    }

    /// Whether `--encoding` was given.
    pub(super) fn is_specified(&self) -> bool {
        self.encoding.is_some()
    }

    /// Calls [`Input::open`] with the specified encoding.
    pub(super) fn open<'a>(&self, path: &'a Path) -> Result<Input<'a>, IoError> {
        print_stdin_prompt(path);
        Input::open(path, self.get_encoding())
    }

    /// Reads the document of `--context`, and prints a warning for each recoverable error.
    pub(super) fn read_context(&self, path: &Path) -> Result<Document, IoError> {
        self.open(path)?.read_document(
            |_| Ok(()),
            |error| {
                super::output::print_warning(error);
                Ok(())
            },
        )
    }

    /// Calls [`RawInput::open`] with the specified encoding.
    pub(super) fn open_raw(&self, path: &Path) -> Result<RawInput, IoError> {
        print_stdin_prompt(path);
        RawInput::open(path, self.get_encoding())
    }
}

fn print_stdin_prompt(path: &Path) {
    if path == Path::new(STDIN) && io::stdin().is_terminal() {
        output::print_note(format_args!("Type or paste lines, then press {END_OF_INPUT_KEYS}."));
    }
}

/// Fails if more than one of `paths` is stdin.
pub(super) fn check_stdin_once<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<(), CliError> {
    if paths.filter(|&path| path == Path::new(STDIN)).count() > 1 {
        return Err(CliError::bad_input("stdin can be read only once: pass the other inputs as files"));
    }
    Ok(())
}
