//! Writes a regex as a new literal of a language.

use super::Language;
use super::generic_language::Strings;
use super::protect::protect;
use super::quote::Quote;

impl Language {
    /// `regex` as a literal of this language, ready to paste.
    ///
    /// ```
    /// use rexample::render::Language;
    ///
    /// assert_eq!(Language::Java.literal(r"\d+/s"), r#""\\d+/s""#);
    /// assert_eq!(Language::JavaScript.literal(r"\d+/s"), r"/\d+\/s/u");
    /// ```
    pub fn literal(self, regex: &str) -> String {
        let has_controls = regex.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'));
        let hashes = regex.split('"').skip(1).map(|after| after.len() - after.trim_start_matches('#').len() + 1).max();
        let rust_prefix = format!("r{}", "#".repeat(hashes.unwrap_or(0)));
        let (prefix, open) = match self {
            Self::Markup => return Self::JavaScript.literal(regex),
            Self::Make => return Self::Shell.literal(regex).replace('$', "$$"),
            Self::Python if regex.contains('"') && !regex.contains('\'') => ("r", "'"),
            Self::Python => ("r", "\""),
            Self::JavaScript | Self::TypeScript | Self::Ruby | Self::Awk | Self::Sed => ("", "/"),
            Self::Perl => ("qr", "/"),
            Self::Rust => (rust_prefix.as_str(), "\""),
            Self::Go if !regex.contains('`') => ("", "`"),
            Self::CSharp => ("@", "\""),
            Self::Yaml | Self::Toml if has_controls => ("", "\""),
            Self::Toml if regex.contains('\'') => ("", "\""),
            Self::Go | Self::Java | Self::Json | Self::Cpp => ("", "\""),
            Self::Php | Self::Yaml | Self::Toml | Self::Shell => ("", "'"),
            Self::Unlisted(language) => match language.strings {
                Strings::Backslashed(_) => ("", "\""),
                Strings::Doubled => ("", "'"),
                Strings::Unknown => return regex.to_owned(),
            },
        };
        let quote = Quote::opened(self, prefix, open).expect("each language reads its own literals");
        let body = match self {
            Self::Php => quote.escape(&format!("/{}/u", protect(regex, '/')), ""),
            _ => quote.escape(regex, ""),
        };
        let flags = if matches!(self, Self::JavaScript | Self::TypeScript) { "u" } else { "" };
        format!("{prefix}{open}{body}{}{flags}", quote.close)
    }
}
