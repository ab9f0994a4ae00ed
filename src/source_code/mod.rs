//! A place in source code: the regex that stands there, what runs it, and how to write another there.
//!
//! One language often holds another, as a workflow holds a command and that a script for sed. The site is found in
//! the innermost, and each language around it adds its own escaping.

mod arguments;
mod calls;
mod code;
mod commands;
#[cfg(feature = "lsp")]
mod literal_edit;
mod markup;
mod regex_functions;
mod sed;
mod shell;
mod tokens;
mod unescape;
mod words;
mod writing;
mod yaml;

use std::ops::Range;

#[cfg(feature = "lsp")]
pub(crate) use self::literal_edit::RegexLiteral;
use self::writing::EscapingStep;
pub use self::writing::InsertionError;
use crate::regex::render::{Flavor, Language};

/// Languages are looked for inside one another no deeper than this.
const DEEPEST: usize = 4;

/// What a place in source code means for a regex.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Site {
    /// The bytes of the literal there, with its quotes and the others that it is joined to; empty if there is none.
    pub range: Range<usize>,
    /// What the engine gets from that literal: unescaped, and without delimiters.
    pub text: String,
    /// Whether `text` is evidently a regex, and all of it is known: nothing is interpolated.
    pub is_regex: bool,
    /// Whether the code shows what runs it, and the literal is finished. If not, `flavor` is a guess.
    pub is_certain: bool,
    /// The dialect of what runs it.
    pub flavor: Flavor,
    /// How it is run, as flags for [`translate`](crate::regex::syntax::translate). Also `b` if it reads bytes, and `!` if the lines
    /// that it does not match are selected.
    pub flags: String,
    /// The byte offset in `text` that corresponds to the offset in the source code.
    cursor: usize,
    /// The dialect to write in, if that is narrower than `flavor`.
    subset: Option<Flavor>,
    /// How a regex becomes text for this place, from the innermost language outwards.
    steps: Vec<EscapingStep>,
}

impl Site {
    /// The site at the byte `offset` of `source`. With no language, only a shell command is made out.
    ///
    /// ```
    /// use rexample::render::{Flavor, Language};
    /// use rexample::syntax::Site;
    ///
    /// let site = Site::at("sed 's//X/' notes", Some(Language::Shell), 7);
    /// assert_eq!(site.writes(), Flavor::PosixBre);
    /// assert_eq!(site.write("it's a/b").unwrap(), r"it'\''s a\/b");
    /// ```
    pub fn at(source: &str, language: Option<Language>, offset: usize) -> Self {
        let offset = source.floor_char_boundary(offset);
        match language {
            Some(language) => Self::within(source, language, offset, 0),
            None => markup::in_prose(source, offset),
        }
    }

    /// The dialect in which to write a regex here.
    pub fn writes(&self) -> Flavor {
        self.subset.unwrap_or(self.flavor)
    }

    fn within(source: &str, language: Language, offset: usize, depth: usize) -> Self {
        match language {
            _ if depth > DEEPEST => {
                Self::new(language.flavor(), offset).then(EscapingStep::Refuse(InsertionError::TooDeep))
            }
            Language::Shell => shell::site(source, offset, depth),
            Language::Make => shell::in_makefile(source, offset, depth),
            Language::Sed => sed::site(source, offset),
            Language::Yaml => yaml::site(source, offset, depth),
            Language::Markup => markup::site(source, offset, depth),
            _ => code::site(source, language, offset, depth),
        }
    }

    /// A place that holds nothing, and takes a regex as it is.
    fn new(flavor: Flavor, offset: usize) -> Self {
        let (text, flags, cursor, steps) = Default::default();
        Self {
            range: offset..offset,
            text,
            is_regex: false,
            is_certain: false,
            flavor,
            flags,
            cursor,
            subset: None,
            steps,
        }
    }

    fn then(mut self, step: EscapingStep) -> Self {
        self.steps.push(step);
        self
    }

    /// The same site, seen from a text that has `length` more bytes in front.
    fn shifted(self, length: usize) -> Self {
        Self { range: self.range.start + length..self.range.end + length, ..self }
    }

    /// Makes it the place of `text`, with the cursor after its first `cursor` bytes.
    fn holding(mut self, text: &str, cursor: usize) -> Self {
        self.steps.splice(0..0, writing::amid(&text[..cursor], &self.flags));
        self.is_regex = self.is_certain || has_regex_syntax(text);
        Self { text: text.to_owned(), cursor, ..self }
    }

    /// Takes back that it is a regex, unless all of the text `is_known`.
    fn known_if(self, is_known: bool) -> Self {
        Self { is_regex: self.is_regex && is_known, ..self }
    }
}

/// Whether `text` holds something that hardly occurs in prose, paths or globs.
fn has_regex_syntax(text: &str) -> bool {
    let signs = r"(?: (?P< (?< (?= (?! (?i) (?x) (.* (.+ ]+ ]{ ]\{ \d+ \d* \d{ \w+ \w* \w{ \s+ \s* \S+ \p{";
    let is_anchored = text.len() > 2 && text.starts_with('^') && text.ends_with('$');
    is_anchored || signs.split(' ').any(|sign| text.contains(sign))
}

/// The line that holds `offset`, without its line break.
fn line_around(source: &str, offset: usize) -> Range<usize> {
    let start = source[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    start..source[offset..].find(['\n', '\r']).map_or(source.len(), |at| offset + at)
}

/// Whether a quote is still open after this text.
fn is_in_quotes(before: &str) -> bool {
    ['"', '\''].iter().any(|&quote| before.matches(quote).count() % 2 == 1)
}
