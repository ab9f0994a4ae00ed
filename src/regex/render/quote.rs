//! The kinds of string and regex literals, and how a regex is escaped for each.

use super::Language;
use super::generic_language::{GenericLanguage, Strings};
use super::protect::{closing, escape_if, number_if, protect};

/// One kind of literal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Quote {
    pub(crate) language: Language,
    /// The length of its opening, prefix aside.
    pub(crate) open_len: usize,
    /// How much of the text before the opening belongs to it, as `r#` does.
    pub(crate) prefix_len: usize,
    pub(crate) close: String,
    /// The character of `close` that is escaped inside it.
    pub(crate) mark: char,
    pub(crate) escaping: Escaping,
    /// The characters that start an interpolation, unless they follow a backslash.
    pub(crate) expands: &'static str,
    /// Whether braces interpolate unless doubled.
    pub(crate) doubles_braces: bool,
}

/// What a backslash does in a literal, and how the closing quote is written inside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Escaping {
    /// It starts an escape, as in C.
    Full,
    /// It escapes only itself, the quote and what expands.
    Lean,
    /// It stays, and keeps the next character from closing the literal.
    Kept,
    /// As [`Self::Kept`], in a regex literal.
    Regex,
    /// It is an ordinary character. The quote is written as this text.
    Plain(&'static str),
    /// We do not know.
    Unknown,
}

impl Quote {
    /// A literal between two of `mark`, or between the pair that it opens.
    pub(crate) fn new(language: Language, mark: char, escaping: Escaping, expands: &'static str) -> Self {
        let mark = closing(mark);
        let close = mark.to_string();
        Self { language, open_len: 1, prefix_len: 0, close, mark, escaping, expands, doubles_braces: false }
    }

    /// The lines of a here-document, which are raw if its name is in single quotes.
    pub(crate) fn here_document(language: Language, is_raw: bool) -> Self {
        let Self { escaping, expands, .. } = Self::opened(language, "", "\"").expect("each language has these");
        if is_raw {
            Self::new(language, '\n', Escaping::Plain("\n"), "")
        } else {
            Self::new(language, '\n', escaping, expands)
        }
    }

    /// The literal that starts with `rest`, if one does, given the text `before` it.
    pub(crate) fn opened(language: Language, before: &str, rest: &str) -> Option<Self> {
        use Escaping::{Full, Kept, Lean, Plain, Regex, Unknown};
        use Language::*;
        let mark = rest.chars().next().filter(char::is_ascii_punctuation)?;
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_#@$".contains(byte);
        let word = &before[before.len() - before.bytes().rev().take(LONGEST_PREFIX).take_while(is_in_word).count()..];
        let is_prefix = |letters: &str| word.len() <= 3 && word.chars().all(|c| letters.contains(c));
        let is_triple = matches!(language, Python | CSharp | Java | Toml | Unlisted(_))
            && matches!(mark, '"' | '\'')
            && rest.chars().take(3).eq([mark; 3])
            && !word.contains('@');
        let quote = |escaping, expands| match Self::new(language, mark, escaping, expands) {
            quote if is_triple => Self { open_len: 3, close: quote.close.repeat(3), ..quote },
            quote => quote,
        };
        let prefixed =
            |escaping, doubles_braces| Self { prefix_len: word.len(), doubles_braces, ..quote(escaping, "") };
        Some(match (language, mark) {
            (Python, '"' | '\'') if is_prefix("rRbBuUfFtT") => {
                prefixed(if word.contains(['r', 'R']) { Kept } else { Full }, word.contains(['f', 'F', 't', 'T']))
            }
            (Rust, '"') if matches!(word.trim_end_matches('#'), "r" | "br" | "cr") => {
                let hashes = word.trim_start_matches(char::is_alphabetic);
                Self { close: format!("\"{hashes}"), ..prefixed(Plain(r"\x22"), false) }
            }
            (Cpp, '"') if matches!(word, "R" | "LR" | "uR" | "UR" | "u8R") => {
                let open = rest.bytes().take(18).position(|byte| byte == b'(')?;
                Self { open_len: open + 1, close: format!("){}\"", &rest[1..open]), ..prefixed(Plain(r"\x22"), false) }
            }
            (Cpp, '"') if is_prefix("LuU8@") => prefixed(Full, false),
            (CSharp, '"') if is_prefix("@$") => match (is_triple, word.contains('@')) {
                (true, _) => prefixed(if word.is_empty() { Plain(r"\x22") } else { Unknown }, false),
                (_, true) => prefixed(Plain("\"\""), word.contains('$')),
                _ => prefixed(Full, word.contains('$')),
            },
            (JavaScript | TypeScript, '`') if before.ends_with("String.raw") => {
                Self { prefix_len: "String.raw".len(), ..quote(Plain(r"\x60"), "") }
            }
            (JavaScript | TypeScript, '`') => quote(Full, "$"),
            (JavaScript | TypeScript | Awk | Sed, '/') => quote(Regex, ""),
            (Go, '`') => quote(Plain(r"\x60"), ""),
            (Ruby, '/') => quote(Regex, "#"),
            (Ruby, '%') => {
                let kind = rest[1..].chars().next().filter(|kind| "rqQwWiI".contains(*kind));
                let open_len = 2 + usize::from(kind.is_some());
                let open = rest[open_len - 1..].chars().next().filter(|&c| c.is_ascii_punctuation() && c != '=')?;
                let (escaping, expands) = match kind {
                    Some('r') => (Regex, "#"),
                    Some('q') => (Lean, ""),
                    Some('Q') | None => (Full, "#"),
                    _ => (Unknown, ""),
                };
                Self { open_len, ..Self::new(language, open, escaping, expands) }
            }
            (Perl, _)
                if matches!(word, "m" | "qr" | "s" | "q" | "qq" | "qw" | "tr" | "y") && !"=,;)]}>".contains(mark) =>
            {
                let (escaping, expands) = match word {
                    "m" | "qr" | "s" => (Regex, if mark == '\'' { "" } else { "$@" }),
                    "q" => (Lean, ""),
                    "qq" => (Full, "$@"),
                    _ => (Unknown, ""),
                };
                Self { prefix_len: word.len(), ..quote(escaping, expands) }
            }
            (Perl, '/') => quote(Regex, "$@"),
            (Perl, '"') => quote(Full, "$@"),
            (Ruby, '"') => quote(Full, "#"),
            (Php, '"') => quote(Full, "$"),
            (Ruby | Php | Perl, '\'') => quote(Lean, ""),
            (Yaml, '\'') => quote(Plain("''"), ""),
            (Toml, '\'') => quote(Plain(r"\x27"), ""),
            (Shell, '\'') if !before.ends_with('$') => quote(Plain(r"'\''"), ""),
            (Shell, '"') => quote(Lean, "$`"),
            (Unlisted(&self::GenericLanguage { strings, .. }), '"' | '\'') => match (strings, mark) {
                _ if is_triple || !word.is_empty() => prefixed(Unknown, false),
                (Strings::Backslashed(expands), '"') => quote(Full, expands),
                (Strings::Doubled, '\'') => quote(Plain("''"), ""),
                _ => quote(Unknown, ""),
            },
            (_, '"') | (Python | JavaScript | TypeScript | Shell | Json, '\'') => quote(Full, ""),
            _ => return None,
        })
    }

    /// Whether it may go on past the end of its line.
    pub(crate) fn spans_lines(&self) -> bool {
        use Language::*;
        let is_raw = matches!(self.escaping, Escaping::Plain(_)) && !matches!(self.language, Toml | Unlisted(_));
        is_raw || self.open_len >= 3 || self.mark == '`' || matches!(self.language, Rust | Ruby | Php | Perl)
    }

    /// What to write between the quotes, in front of the text `after`, to get `regex`.
    pub(crate) fn escape(&self, regex: &str, after: &str) -> String {
        let body = match self.escaping {
            Escaping::Unknown => regex.to_owned(),
            Escaping::Plain(spelling) => regex.replace(&self.close, &self.close.replacen(self.mark, spelling, 1)),
            // In brackets sed takes both a delimiter and a backslash for members.
            Escaping::Regex if self.language == Language::Sed => {
                escape_if(regex, |it| it.c == self.mark && !it.in_class)
            }
            Escaping::Kept | Escaping::Regex => {
                escape_if(&protect(regex, self.mark), |piece| self.interpolates(piece.c, piece.rest.chars().next()))
            }
            // Each of these languages has its own way to escape what expands, and the regex has one for all.
            Escaping::Full if matches!(self.language, Language::Unlisted(_)) => {
                let numbered = number_if(regex, |piece| self.interpolates(piece.c, piece.rest.chars().next()));
                Self { expands: "", ..self.clone() }.backslashed(&numbered, after)
            }
            Escaping::Full | Escaping::Lean => self.backslashed(regex, after),
        };
        if self.doubles_braces { body.replace('{', "{{").replace('}', "}}") } else { body }
    }

    fn backslashed(&self, text: &str, after: &str) -> String {
        let is_mark = |c| c == self.mark || closing(c) == self.mark;
        let numbers_controls = matches!(self.language, Language::Json | Language::Yaml | Language::Toml);
        let mut body = String::new();
        for (at, c) in text.char_indices() {
            let next = text[at + c.len_utf8()..].chars().next();
            let is_lone = || {
                let is_escapable = |c| c == '\\' || is_mark(c) || self.expands.contains(c);
                !(next.is_none_or(is_escapable) || text[..at].ends_with('\\'))
            };
            match (c, self.escaping) {
                ('\\', Escaping::Lean) if is_lone() => body.push(c),
                _ if c == '\\' || is_mark(c) || self.interpolates(c, next.or(after.chars().next())) => {
                    body.extend(['\\', c]);
                }
                ('\t', Escaping::Full) => body.push_str(r"\t"),
                ('\0'..' ' | '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}', Escaping::Full) if numbers_controls => {
                    body.push_str(&format!(r"\u{:04x}", u32::from(c)));
                }
                _ => body.push(c),
            }
        }
        body
    }

    /// Whether an interpolation starts with `c`, if `next` follows it.
    pub(crate) fn interpolates(&self, c: char, next: Option<char>) -> bool {
        use Language::*;
        let starts_name = next.is_some_and(|next| next.is_alphanumeric() || "_{".contains(next) || !next.is_ascii());
        self.expands.contains(c)
            && match (c, self.language) {
                ('#', _) => matches!(next, Some('{' | '$' | '@')),
                ('%', _) | ('$', JavaScript | TypeScript) => next == Some('{'),
                ('@', _) => starts_name || matches!(next, Some('$' | ':' | '-' | '+' | '\'')),
                ('$', Perl) => self.escaping != Escaping::Regex || !matches!(next, None | Some(')' | '|' | ' ' | '\n')),
                ('$', Shell) => starts_name || next.is_some_and(|next| "([@*#?-$!".contains(next)),
                ('$', _) => starts_name || next == Some('('),
                _ => true,
            }
    }
}

/// The most bytes before a quote that can belong to its literal: Rust allows `br` and 255 hashes.
const LONGEST_PREFIX: usize = 257;
