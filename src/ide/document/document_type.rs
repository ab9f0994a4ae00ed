//! Classifies a document as a log, text or code, which determines the automatic actions and insertions allowed in it.

use crate::regex::render::Language;

/// The language IDs that editors give to a file of unknown type.
const UNKNOWN_LANGUAGE_IDS: [&str; 5] = ["", "plaintext", "plain text", "text", "fundamental"];
const LOG_NAMES: [&str; 5] = ["log", "logs", "logfile", "messages", "syslog"];
const TEXT_NAMES: [&str; 11] =
    ["txt", "text", "out", "csv", "tsv", "md", "markdown", "rst", "org", "asciidoc", "gitcommit"];

/// Returns the language of `language_id` or, if that is in `UNKNOWN_LANGUAGE_IDS`, of the extension of `path`.
/// Eglot 1.9 gives every file the language ID of the first.
pub(crate) fn detect_language(language_id: &str, path: &str) -> Option<Language> {
    let extension = path.rsplit_once('.').filter(|_| UNKNOWN_LANGUAGE_IDS.contains(&language_id));
    Language::from_language_id(extension.map_or(language_id, |(_, extension)| extension))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DocumentType {
    Log,
    /// Prose or a table.
    Text,
    /// Any syntax that an inserted line could break.
    Code,
}

impl DocumentType {
    pub fn new(language_id: &str, path: &str) -> Self {
        let (id, path) = (language_id.to_lowercase(), path.to_lowercase());
        let name = path.rsplit('/').next().unwrap_or_default();
        // Log rotation appends a number or a date.
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | '-'));
        let extension = name.rsplit_once('.').map(|(_, extension)| extension);
        let is_unknown = UNKNOWN_LANGUAGE_IDS.contains(&id.as_str());
        let is_named_log = LOG_NAMES.contains(&extension.unwrap_or(name)) || name.ends_with("_log");
        if LOG_NAMES.contains(&id.as_str()) || extension == Some("log") || is_unknown && is_named_log {
            Self::Log
        } else if id.split(' ').any(|word| TEXT_NAMES.contains(&word)) && !is_unknown
            || is_unknown && extension.is_none_or(|extension| TEXT_NAMES.contains(&extension))
        {
            Self::Text
        } else {
            Self::Code
        }
    }
}
