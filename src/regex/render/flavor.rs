//! The regex dialects, by name.

/// A regex dialect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Flavor {
    /// Perl, PHP and `grep -P`.
    #[default]
    Pcre,
    /// Python's `re`.
    Python,
    /// JavaScript with the `u` flag.
    JavaScript,
    /// The `regex` crate and ripgrep.
    Rust,
    /// Go's `regexp`.
    Go,
    /// `java.util.regex`.
    Java,
    /// `System.Text.RegularExpressions`.
    DotNet,
    /// Ruby's `Regexp`.
    Ruby,
    /// `grep -E`, `sed -E` and awk.
    PosixEre,
    /// Plain `grep` and `sed`.
    PosixBre,
    /// Vim and Neovim, with the default `'magic'`.
    Vim,
    /// JavaScript without the `u` flag. Users do not choose it: it is for a literal that is already written so.
    LegacyJavaScript,
    /// VS Code's Find, which an extension asks for.
    VsCodeFind,
    /// VS Code's Search, which runs a regex in JavaScript on open files and in ripgrep on the others.
    VsCodeSearch,
}

impl Flavor {
    /// Every flavor that users can choose.
    pub const ALL: [Self; 11] = [
        Self::Pcre,
        Self::Python,
        Self::JavaScript,
        Self::Rust,
        Self::Go,
        Self::Java,
        Self::DotNet,
        Self::Ruby,
        Self::PosixEre,
        Self::PosixBre,
        Self::Vim,
    ];

    /// Whether it can say what must not follow, which a regex with a veto needs.
    pub fn has_lookahead(self) -> bool {
        self.dialect().operators.look.is_some()
    }

    /// The flavors of an editor's own searches.
    pub const OF_EDITORS: [Self; 2] = [Self::VsCodeFind, Self::VsCodeSearch];

    /// Whether it is one of POSIX's, whose tools take the longest match.
    pub fn is_posix(self) -> bool {
        matches!(self, Self::PosixEre | Self::PosixBre)
    }

    /// The name that users give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pcre => "pcre",
            Self::Python => "python",
            Self::JavaScript | Self::LegacyJavaScript => "javascript",
            Self::Rust => "rust",
            Self::Go => "go",
            Self::Java => "java",
            Self::DotNet => "dotnet",
            Self::Ruby => "ruby",
            Self::PosixEre => "posix-ere",
            Self::PosixBre => "posix-bre",
            Self::Vim => "vim",
            Self::VsCodeFind => "vscode-find",
            Self::VsCodeSearch => "vscode-search",
        }
    }
}
