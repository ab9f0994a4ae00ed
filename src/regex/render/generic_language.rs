//! Languages of which we know only the comments and the plainest string.

use super::Flavor;
use super::Flavor::{DotNet, Go, Java, LegacyJavaScript, Pcre, Python, Rust, Vim};
use Strings::{Backslashed, Doubled, Unknown};

/// A language that has no name for `--literal`.
#[derive(Debug, PartialEq, Eq)]
pub struct GenericLanguage {
    /// What editors call it.
    pub(super) names: &'static [&'static str],
    pub(super) flavor: Flavor,
    /// What starts a comment that ends with its line.
    pub(super) comment: &'static str,
    pub(crate) strings: Strings,
}

/// How a language writes a plain string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strings {
    /// In double quotes, with C's escapes. These characters can start an interpolation.
    Backslashed(&'static str),
    /// In single quotes, with no escape but a doubled quote.
    Doubled,
    /// We do not know.
    Unknown,
}

const fn row(
    names: &'static [&'static str],
    flavor: Flavor,
    comment: &'static str,
    strings: Strings,
) -> GenericLanguage {
    GenericLanguage { names, flavor, comment, strings }
}

pub(super) static UNLISTED: [GenericLanguage; 16] = [
    row(&["kotlin", "groovy"], Java, "//", Backslashed("$")),
    row(&["scala"], Java, "//", Backslashed("")),
    row(&["swift"], Java, "//", Backslashed("")),
    row(&["clojure"], Java, ";", Backslashed("")),
    row(&["dart"], LegacyJavaScript, "//", Backslashed("$")),
    row(&["fsharp", "f#"], DotNet, "//", Backslashed("")),
    row(&["powershell", "ps1"], DotNet, "#", Doubled),
    row(&["terraform", "hcl", "opentofu"], Go, "#", Backslashed("$%")),
    row(&["proto", "proto3", "protobuf", "jsonnet", "cue", "zig"], Go, "//", Backslashed("")),
    row(&["r"], Python, "#", Backslashed("")),
    row(&["julia"], Pcre, "#", Backslashed("$")),
    row(&["elixir"], Pcre, "#", Backslashed("#")),
    row(&["nim", "jq"], Pcre, "#", Backslashed("")),
    row(&["erlang"], Pcre, "%", Backslashed("")),
    row(&["nu", "nushell"], Rust, "#", Backslashed("")),
    row(&["vim", "viml"], Vim, "\"", Doubled),
];

pub(super) static UNKNOWN: GenericLanguage = row(&["unknown"], Pcre, "#", Unknown);
