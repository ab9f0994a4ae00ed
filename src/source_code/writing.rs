//! Turns a regex into the text for a site, or says why there is none.

use super::Site;
use crate::regex::render::Language;
use crate::regex::render::protect::{RegexChar, escape_if, number_if, pieces, protect, respell};
use crate::regex::render::quote::{Escaping, Quote};

/// Why a regex is not inserted at a place.
#[allow(missing_docs)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum InsertionError {
    #[error("the cursor touches a name or a literal: move it into a string, or to where a value can stand")]
    Touching,
    #[error("the cursor is inside an escape, a class in brackets or a placeholder")]
    InsidePiece,
    #[error("this part of the command takes no regex: move the cursor to its pattern")]
    NoPattern,
    #[error("this searches for plain text or takes a syntax of its own, so it would not read a regex")]
    NoRegexes,
    #[error("after `=~` quotes make a regex plain text: remove them")]
    QuotedOperand,
    #[error("the delimiter `{0}` is also an operator, and the regex holds it: choose another delimiter")]
    Delimiter(char),
    #[error("the flag `U` makes repetitions lazy, which would change what the regex finds")]
    Ungreedy,
    #[error("the regex needs Unicode, and here it would read bytes or ASCII only: turn Unicode on, as with a `u` flag")]
    NeedsUnicode,
    #[error("the regex needs a named group, a Unicode class or a word edge that this engine lacks")]
    Lacking,
    #[error(
        "the escapes of this kind of string are not known: copy the regex, or name a language in the setting `literal`"
    )]
    UnknownString,
    #[error("YAML would misread the regex in a value that has no quotes: quote the value, or make it a `|` block")]
    PlainScalar,
    #[error("the cursor is in markup: move it into a script or a `pattern` attribute")]
    InMarkup,
    #[error("the cursor is inside too many strings within strings")]
    TooDeep,
    #[error("the new regex cannot be written in this literal without changing its meaning")]
    NotRepresentable,
}

/// One change on the way from a regex to the text in a document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum EscapingStep {
    Refuse(InsertionError),
    /// Refuses a text that holds one of these.
    Forbid(&'static [&'static str], InsertionError),
    /// Refuses a text that some kind of string would not take as it is.
    UnknownString,
    /// Refuses a text that is not ASCII.
    OnlyAscii,
    /// Escapes what a verbose regex would skip.
    Verbose,
    /// Escapes what JavaScript's `v` flag reserves in a class.
    Sets,
    /// Escapes a closing delimiter.
    Protect(char),
    /// Writes these characters by their numbers.
    Number(&'static str),
    /// Keeps a regex from looking like an option.
    NoLeadingHyphen,
    /// Keeps YAML from seeing a key or a comment in it.
    NoBareSpaces,
    /// Keeps a block comment open.
    InComment,
    /// Escapes it for a literal, in front of this text.
    Quoted(Quote, String),
    /// Makes it a whole literal.
    Literal(Language),
    Enclose(&'static str, &'static str),
    /// Writes each of these characters twice.
    Double(&'static str),
    /// Escapes it for a command between backticks.
    InBackticks,
    /// Writes it after bash's `=~`, where whatever is quoted stands for itself.
    Operand,
}

impl Site {
    /// The text that puts `regex` here.
    ///
    /// # Errors
    /// If no text would give the engine that regex.
    pub fn write(&self, regex: &str) -> Result<String, InsertionError> {
        self.steps.iter().try_fold(regex.to_owned(), |text, step| step.apply(text))
    }

    /// Whether classes here know only ASCII, or hold bytes, though the flavor's usually know Unicode.
    pub fn is_ascii_only(&self) -> bool {
        self.flags.contains(['a', 'b'])
    }
}

impl EscapingStep {
    /// Escaping for `quote`, in front of the text `after`.
    pub(super) fn quoted(quote: &Quote, after: &str) -> Self {
        Self::Quoted(quote.clone(), after.chars().take(1).collect())
    }

    fn apply(&self, text: String) -> Result<String, InsertionError> {
        Ok(match self {
            Self::Refuse(reason) => return Err(*reason),
            Self::Forbid(parts, reason) if parts.iter().any(|part| text.contains(part)) => return Err(*reason),
            Self::OnlyAscii if !text.is_ascii() || text.contains(r"\u") => return Err(InsertionError::NeedsUnicode),
            Self::UnknownString if !is_plain(&text) => return Err(InsertionError::UnknownString),
            Self::Forbid(..) | Self::OnlyAscii | Self::UnknownString => text,
            Self::Verbose => escape_if(&text, |piece| matches!(piece.c, ' ' | '#')),
            Self::Sets => for_sets(&text),
            // PHP keeps the backslash, which would break the syntax that the character is part of.
            Self::Protect(close @ '!') if text.contains("(?!") || text.contains("(?<!") => {
                return Err(InsertionError::Delimiter(*close));
            }
            Self::Protect(close @ (':' | '=' | ',' | '>')) if text.contains(*close) && text.contains(['?', '{']) => {
                return Err(InsertionError::Delimiter(*close));
            }
            Self::Protect(close) => protect(check_delimiter(&text, *close)?, *close),
            Self::Number(chars) => number_if(&text, |piece| chars.contains(piece.c)),
            Self::NoLeadingHyphen => text.strip_prefix('-').map_or(text.clone(), |rest| format!("[-]{rest}")),
            Self::NoBareSpaces => for_plain_scalar(&text),
            Self::InComment => text.replace("*/", "*[/]").replace("/*", "[/]*"),
            Self::Quoted(quote, after) => match quote.escaping {
                Escaping::Unknown => Self::UnknownString.apply(text)?,
                Escaping::Regex => quote.escape(check_delimiter(&text, quote.mark)?, after),
                _ => quote.escape(&text, after),
            },
            Self::Literal(language) => language.literal(&text),
            Self::Enclose(open, close) => format!("{open}{text}{close}"),
            Self::Double(chars) => chars.chars().fold(text, |text, c| text.replace(c, &format!("{c}{c}"))),
            Self::InBackticks => text.replace('\\', r"\\").replace('`', r"\`"),
            Self::Operand => operand(&text),
        })
    }
}

/// What the flags, and the regex `before` the cursor, ask of more regex at the cursor.
pub(super) fn amid(before: &str, flags: &str) -> Vec<EscapingStep> {
    let inline_flags = |group: &str| group.chars().take_while(char::is_ascii_lowercase).any(|flag| flag == 'x');
    let is_verbose = flags.contains('x') || before.split("(?").skip(1).any(inline_flags);
    let line = before.rsplit('\n').next().unwrap_or_default();
    let is_inside =
        pieces(&format!("{line}..")).find(|piece| piece.rest == ".").is_some_and(|it| it.in_class || it.is_escaped);
    let steps = [
        (is_inside, EscapingStep::Refuse(InsertionError::InsidePiece)),
        (flags.contains('U'), EscapingStep::Refuse(InsertionError::Ungreedy)),
        (is_verbose, EscapingStep::Verbose),
        (flags.contains('v'), EscapingStep::Sets),
    ];
    steps.into_iter().filter_map(|(is_needed, step)| is_needed.then_some(step)).collect()
}

fn for_sets(regex: &str) -> String {
    let mut is_first = false;
    respell(regex, |RegexChar { c, is_escaped, in_class, rest }| {
        let is_reserved = in_class && ("(){}|/".contains(c) || (c == '-' && (is_first || rest.starts_with(']'))));
        is_first = !is_escaped && (c == '[' || (is_first && c == '^'));
        is_reserved.then(|| format!(r"\{c}"))
    })
}

fn for_plain_scalar(regex: &str) -> String {
    let mut previous = ' ';
    respell(regex, |RegexChar { c, in_class, rest, .. }| {
        let is_beside_syntax = std::mem::replace(&mut previous, c) == ':' || rest.starts_with('#');
        (c == ' ' && is_beside_syntax && !in_class).then(|| "[ ]".to_owned())
    })
}

/// Tools disagree on whether an escaped delimiter is still an operator.
fn check_delimiter(regex: &str, delimiter: char) -> Result<&str, InsertionError> {
    let is_clash = "|+*?.^$".contains(delimiter) && regex.contains(delimiter);
    if is_clash { Err(InsertionError::Delimiter(delimiter)) } else { Ok(regex) }
}

/// Whether `text` means itself in any kind of string.
fn is_plain(text: &str) -> bool {
    !text.trim_end_matches('$').contains(['\\', '"', '\'', '`', '$', '{', '%', '#'])
}

/// Bash has no way to write a word edge there, nor a backslash in brackets, but it reads both in a command's output.
fn operand(regex: &str) -> String {
    let is_unwritable = |piece: RegexChar<'_>| match piece.is_escaped {
        true => piece.in_class || "<>B".contains(piece.c),
        false => piece.c.is_control() || (piece.in_class && piece.c == ']'),
    };
    if pieces(regex).any(is_unwritable) {
        return format!("$(printf %s {})", Language::Shell.literal(regex));
    }
    respell(regex, |RegexChar { c, in_class, rest, .. }| {
        let is_first = rest.len() + 1 == regex.len();
        let is_harmful = " '\"`;&<>".contains(c) || (in_class && "()$".contains(c)) || (is_first && "#~]".contains(c));
        is_harmful.then(|| format!(r"\{c}"))
    })
}
