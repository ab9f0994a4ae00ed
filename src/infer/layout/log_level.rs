//! The severity of a log line, in the spellings that logging libraries use.

use serde::{Deserialize, Serialize};

/// In ascending order of severity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogLevel {
    Trace,
    Debug,
    Info,
    Notice,
    Warning,
    Error,
    Fatal,
}

impl LogLevel {
    /// Parses a level's name, abbreviation or initial, in any letter case.
    pub fn parse(text: &str) -> Option<Self> {
        let mut buffer = [0; "informational".len()];
        let name = buffer.get_mut(..text.len())?;
        name.copy_from_slice(text.as_bytes());
        name.make_ascii_lowercase();
        Some(match &*name {
            b"trace" | b"trc" | b"verbose" | b"vrb" | b"finest" | b"finer" | b"v" => Self::Trace,
            b"debug" | b"dbg" | b"fine" | b"d" => Self::Debug,
            b"info" | b"inf" | b"information" | b"informational" | b"log" | b"i" => Self::Info,
            b"notice" | b"note" => Self::Notice,
            b"warning" | b"warn" | b"wrn" | b"w" => Self::Warning,
            b"error" | b"err" | b"severe" | b"e" => Self::Error,
            b"fatal" | b"fatal error" | b"ftl" | b"critical" | b"crit" | b"alert" | b"emerg" | b"panic" | b"f" => {
                Self::Fatal
            }
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        ["trace", "debug", "info", "notice", "warning", "error", "fatal"][self as usize]
    }
}
