//! The error type for user-supplied regexes.

use std::fmt::Display;

/// A user-supplied regex cannot be parsed or compiled. The message is a single line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("invalid regex: {0}")]
pub struct InvalidRegex(String);

impl InvalidRegex {
    pub(super) fn new(reason: impl Display) -> Self {
        // A `regex-syntax` error prints the pattern first and the cause on its last line.
        let reason = reason.to_string();
        Self(reason.lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned())
    }
}

impl From<regex_syntax::Error> for InvalidRegex {
    fn from(error: regex_syntax::Error) -> Self {
        Self::new(error)
    }
}

impl From<fancy_regex::Error> for InvalidRegex {
    fn from(error: fancy_regex::Error) -> Self {
        // Omit error offsets: they refer to the translated regex, not to the user's text.
        match error {
            fancy_regex::Error::ParseError(_, reason) => Self::new(reason),
            fancy_regex::Error::CompileError(reason) => Self::new(format_args!("it cannot be previewed: {reason}")),
            _ => Self::new(error),
        }
    }
}
