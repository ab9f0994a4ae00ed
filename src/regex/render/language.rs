//! The languages in whose source a regex can be written.

use super::Flavor;
use super::generic_language::{GenericLanguage, UNKNOWN, UNLISTED};

/// A language that holds regexes in its literals.
#[allow(missing_docs)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    TypeScript,
    Rust,
    Go,
    Java,
    CSharp,
    Ruby,
    Php,
    Perl,
    Cpp,
    Json,
    Yaml,
    Toml,
    Shell,
    Make,
    Awk,
    Sed,
    /// HTML and its kin, with scripts in them.
    Markup,
    Unlisted(&'static GenericLanguage),
}

impl Language {
    /// That of source code whose language is none of the others.
    pub const UNKNOWN: Self = Self::Unlisted(&UNKNOWN);

    /// Every language that users can choose. A document can also be in one of the others.
    pub const ALL: [Self; 15] = [
        Self::Python,
        Self::JavaScript,
        Self::TypeScript,
        Self::Rust,
        Self::Go,
        Self::Java,
        Self::CSharp,
        Self::Ruby,
        Self::Php,
        Self::Perl,
        Self::Cpp,
        Self::Json,
        Self::Yaml,
        Self::Toml,
        Self::Shell,
    ];

    /// The name that users give it.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// Its name, then what else editors and people call it.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Python => &["python", "py"],
            Self::JavaScript => &["javascript", "js", "javascriptreact", "jsx"],
            Self::TypeScript => &["typescript", "ts", "typescriptreact", "tsx"],
            Self::Rust => &["rust", "rs"],
            Self::Go => &["go", "golang"],
            Self::Java => &["java"],
            Self::CSharp => &["csharp", "c#", "cs", "c-sharp"],
            Self::Ruby => &["ruby", "rb"],
            Self::Php => &["php"],
            Self::Perl => &["perl"],
            Self::Cpp => &["cpp", "c++", "c", "cuda", "cuda-cpp", "objective-c", "objective-cpp", "objc", "objcpp"],
            Self::Json => &["json", "jsonc", "json5", "jsonl"],
            Self::Yaml => &["yaml", "yml", "dockercompose", "github-actions-workflow", "ansible"],
            Self::Toml => &["toml"],
            Self::Shell => &["shell", "shellscript", "sh", "bash", "zsh", "dockerfile"],
            Self::Make => &["make", "makefile"],
            Self::Awk => &["awk"],
            Self::Sed => &["sed"],
            Self::Markup => &["html", "vue", "svelte", "astro"],
            Self::Unlisted(language) => language.names,
        }
    }

    /// The language with this among its [`names`](Self::names).
    pub fn from_name(name: &str) -> Option<Self> {
        let others = [Self::Make, Self::Awk, Self::Sed, Self::Markup];
        let mut all = Self::ALL.into_iter().chain(others).chain(UNLISTED.iter().map(Self::Unlisted));
        all.find(|language| language.names().contains(&name))
    }

    /// The language of a document with this LSP `languageId`. Neovim joins file types with dots, as in `yaml.ansible`.
    pub fn from_language_id(id: &str) -> Option<Self> {
        id.split('.').find_map(Self::from_name)
    }

    /// The dialect that its programs usually speak. Where they have many engines, it is RE2's, which most can read.
    pub fn flavor(self) -> Flavor {
        match self {
            Self::Python => Flavor::Python,
            Self::JavaScript | Self::TypeScript | Self::Json | Self::Markup => Flavor::JavaScript,
            Self::Rust => Flavor::Rust,
            Self::Go | Self::Cpp | Self::Toml => Flavor::Go,
            Self::Java => Flavor::Java,
            Self::CSharp => Flavor::DotNet,
            Self::Ruby => Flavor::Ruby,
            Self::Php | Self::Perl | Self::Yaml => Flavor::Pcre,
            Self::Shell | Self::Make | Self::Awk => Flavor::PosixEre,
            Self::Sed => Flavor::PosixBre,
            Self::Unlisted(language) => language.flavor,
        }
    }

    /// What starts a comment that ends with its line.
    pub(crate) fn comment(self) -> &'static str {
        use Language::*;
        match self {
            JavaScript | TypeScript | Rust | Go | Java | CSharp | Php | Cpp | Json | Markup => "//",
            Python | Ruby | Perl | Yaml | Toml | Shell | Make | Awk | Sed => "#",
            Unlisted(language) => language.comment,
        }
    }
}
