//! Cuts source code into names, marks, comments and literals.

use std::ops::Range;

use crate::regex::render::Language;
use crate::regex::render::Language::*;
use crate::regex::render::protect::opening;
use crate::regex::render::quote::{Escaping, Quote};

/// Code inside a string inside code is followed no deeper than this.
const DEEPEST: usize = 16;

#[derive(Debug)]
pub(super) struct SourceToken<'a> {
    pub(super) text: &'a str,
    pub(super) range: Range<usize>,
    pub(super) kind: SourceTokenKind,
}

#[derive(Debug)]
pub(super) enum SourceTokenKind {
    Word,
    Mark,
    /// A line break that is not continued.
    Break,
    Comment,
    Literal(Box<SourceLiteral>),
}

#[derive(Debug)]
pub(super) struct SourceLiteral {
    pub(super) quote: Quote,
    pub(super) body: Range<usize>,
    pub(super) is_closed: bool,
    /// The code that is interpolated into it.
    pub(super) holes: Vec<Range<usize>>,
    /// The letters after a regex literal.
    pub(super) flags: String,
}

impl SourceToken<'_> {
    pub(super) fn literal(&self) -> Option<&SourceLiteral> {
        if let SourceTokenKind::Literal(literal) = &self.kind { Some(literal) } else { None }
    }
}

/// The tokens of a source. A half-typed literal ends with its line, or with the source if it may span lines.
pub(super) struct Tokens<'a> {
    source: &'a str,
    language: Language,
    at: usize,
    cursor: usize,
    depth: usize,
    /// The last token that is not a comment or a break.
    previous: &'a str,
    /// The here-document that starts on the next line: its name, and whether it is raw.
    pending: Option<(&'a str, bool)>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a str, language: Language, cursor: usize) -> Self {
        let at = if language == Php { source.find("<?php").unwrap_or(0) } else { 0 };
        Self { source, language, at, cursor, depth: 0, previous: "", pending: None }
    }

    /// The length of a comment, or of other text that is not code, that starts here.
    fn comment(&self, before: &str, rest: &str) -> Option<usize> {
        let line = || rest.find(['\n', '\r']).unwrap_or(rest.len());
        let through = |end: &str| Some(rest[1..].find(end).map_or(rest.len(), |at| 1 + at + end.len()));
        let starts_line = before.is_empty() || before.ends_with('\n');
        let opener = self.language.comment();
        match (rest.as_bytes(), self.language) {
            ([b'#', b'[', ..], Php) => None,
            ([b'#', ..], Php) => Some(line()),
            ([b'?', b'>', ..], Php) => through("<?"),
            ([b'=', b'a'..=b'z', ..], Perl) if starts_line => through("\n=cut"),
            ([b'=', b'b', ..], Ruby) if starts_line => through("\n=end"),
            // An editor closes `/` as it is typed, which makes an empty regex look like a comment.
            ([b'/', b'/', ..], JavaScript | TypeScript) if self.cursor == self.at + 1 => None,
            ([b'/', b'*', ..], _) if opener == "//" => through("*/"),
            _ => rest.starts_with(opener).then(line),
        }
    }

    /// The length of a name, or of a character literal or a variable whose quote opens nothing.
    fn word(&self, rest: &str) -> usize {
        match (rest.as_bytes(), self.language) {
            ([b'\'', b'\\', b'!'..=b'~', b'\'', ..], Rust | Go | Java | CSharp | Cpp) => 4,
            ([b'\'', b' '..=b'~', b'\'', ..], Rust | Go | Java | CSharp | Cpp) => 3,
            ([b'?', b'\'' | b'"' | b'`', b' ' | b'\n' | b',' | b')', ..], Ruby) => 2,
            ([b'$', b'\'' | b'"' | b'`' | b'#' | b'/', ..], Perl | Ruby) => 2,
            _ => rest.len() - rest.trim_start_matches(|c: char| c.is_alphanumeric() || "_$".contains(c)).len(),
        }
    }

    /// Tells a regex literal from a division.
    fn expects_value(&self) -> bool {
        const KEYWORDS: &str = "return case typeof yield await else of in if unless while and or not when split grep";
        let is_operator = self.previous.len() == 1 && "(,=:[!&|?{;+-*%>~".contains(self.previous);
        let code = self.source[..self.at].trim_end_matches([' ', '\t']);
        let starts_rule = matches!(self.language, Awk | Ruby) && (code.ends_with('\n') || self.previous == "}");
        self.previous.is_empty()
            || starts_rule
            || (is_operator && !code.ends_with("++") && !code.ends_with("--"))
            || KEYWORDS.split(' ').any(|keyword| keyword == self.previous)
    }

    fn quote(&self, before: &str, rest: &str) -> Option<Quote> {
        let quote = Quote::opened(self.language, before, rest)?;
        let is_argument = self.language == Ruby
            && before.ends_with(' ')
            && !rest[1..].starts_with([' ', '='])
            && self.previous.starts_with(char::is_alphabetic);
        let is_operator = rest.starts_with(['/', '%']) && quote.prefix_len == 0;
        // In `-s $file`, `%s` and `->y(…)` the letter opens nothing.
        let is_name =
            self.language == Perl && before[..before.len() - quote.prefix_len].ends_with(['-', '%', '&', '>']);
        let is_typed = rest.starts_with("//") && self.cursor == before.len() + 1;
        (if is_operator { is_argument || is_typed || self.expects_value() } else { quote.prefix_len == 0 || !is_name })
            .then_some(quote)
    }

    /// Reads the literal that opens here.
    fn literal(&mut self, quote: Quote) -> SourceLiteral {
        let prefix = &self.source[self.at - quote.prefix_len..self.at];
        self.at += quote.open_len;
        let mut literal = self.body(quote);
        if self.language == Perl && matches!(prefix, "s" | "tr" | "y") && literal.is_closed {
            let mut second = Quote { escaping: Escaping::Kept, ..literal.quote.clone() };
            if opening(second.mark).is_some() {
                let rest = self.source[self.at..].trim_start();
                let open = rest.chars().next().filter(char::is_ascii_punctuation);
                self.at = self.source.len() - rest.len() + usize::from(open.is_some());
                second = Quote::new(Perl, open.unwrap_or('\n'), Escaping::Kept, "");
            }
            self.body(second);
        }
        if literal.quote.escaping == Escaping::Regex && literal.is_closed && self.language != Awk {
            literal.flags = self.source[self.at..].chars().take_while(char::is_ascii_lowercase).collect();
            self.at += literal.flags.len();
        }
        literal
    }

    /// Reads up to the closing quote, and past it.
    fn body(&mut self, quote: Quote) -> SourceLiteral {
        let (start, mut holes) = (self.at, Vec::new());
        let has_classes = quote.escaping == Escaping::Regex && matches!(self.language, JavaScript | TypeScript | Awk);
        let (spans_lines, nesting) = (quote.spans_lines(), opening(quote.mark));
        let (mut depth, mut in_class) = (0, false);
        let is_closed = loop {
            let rest = &self.source[self.at..];
            let Some(c) = rest.chars().next().filter(|c| spans_lines || !matches!(c, '\n' | '\r')) else { break false };
            let mut length = c.len_utf8();
            match quote.escaping {
                Escaping::Plain(spelling) if spelling.starts_with(&quote.close) && rest.starts_with(spelling) => {
                    length = spelling.len();
                }
                Escaping::Plain(_) if c == '\\' => {}
                _ if rest.starts_with("\\\r\n") => length = 3,
                _ if c == '\\' => length += rest[1..].chars().next().map_or(0, char::len_utf8),
                _ if quote.doubles_braces && rest.starts_with("{{") => length = 2,
                _ if let Some(hole) = self.hole(&quote, rest) => {
                    length = hole.end - self.at;
                    holes.push(hole);
                }
                // Here a class may hold a bare slash.
                _ if has_classes && matches!(c, '[' | ']') => {
                    in_class = c == '[' && rest.chars().take(256).take_while(|&c| c != '\n').any(|c| c == ']');
                }
                _ if Some(c) == nesting => depth += 1,
                _ if in_class || !rest.starts_with(&quote.close) => {}
                _ if depth == 0 => break true,
                _ => depth -= 1,
            }
            self.at += length;
        };
        let body = start..self.at;
        self.at += if is_closed { quote.close.len() } else { 0 };
        SourceLiteral { quote, body, is_closed, holes, flags: String::new() }
    }

    /// The code of an interpolation that starts here.
    fn hole(&self, quote: &Quote, rest: &str) -> Option<Range<usize>> {
        let opener = match self.language {
            _ if self.depth >= DEEPEST => return None,
            JavaScript | TypeScript if quote.mark == '`' => "${",
            Ruby if quote.expands == "#" => "#{",
            _ => return None,
        };
        let start = self.at + rest.starts_with(opener).then_some(opener.len())?;
        let mut open = 1;
        let inner = Self { at: start, depth: self.depth + 1, previous: "", pending: None, ..*self };
        let mut marks = inner.filter(|token| matches!(token.kind, SourceTokenKind::Mark));
        let end = marks.find(|token| {
            open += i32::from(token.text == "{") - i32::from(token.text == "}");
            open == 0
        });
        Some(start..end.map_or(self.source.len(), |end| end.range.start))
    }

    /// The name of the here-document that is announced here, whether it is raw, and the length of the announcement.
    fn announcement(&self, rest: &'a str) -> Option<(&'a str, bool, usize)> {
        let after = match self.language {
            Php => rest.strip_prefix("<<<")?,
            Ruby | Perl => rest.strip_prefix("<<")?.trim_start_matches(['~', '-']),
            _ => return None,
        };
        let quote = usize::from(after.starts_with(['\'', '"']));
        let name = &after[quote..quote + self.word(&after[quote..])];
        let is_closed = after[quote + name.len()..].starts_with(&after[..quote]);
        let is_name = name.starts_with(|c: char| c.is_uppercase() || (quote == 1 && c.is_alphabetic()));
        (is_name && is_closed)
            .then(|| (name, after.starts_with('\''), rest.len() - after.len() + name.len() + 2 * quote))
    }

    fn here_document(&mut self, name: &str, is_raw: bool) -> SourceLiteral {
        let start = self.at + self.source[self.at..].find('\n').map_or(0, |at| at + 1);
        let is_end = |line: &str| {
            let after = line.trim_start().strip_prefix(name);
            after.is_some_and(|after| after.trim().is_empty() || (self.language == Php && self.word(after) == 0))
        };
        let lines = self.source[start..].split_inclusive('\n');
        let end = start + lines.take_while(|line| !is_end(line)).map(str::len).sum::<usize>();
        self.at = self.source[end..].find(name).map_or(end, |at| end + at + name.len());
        let body = start..start + self.source[start..end].strip_suffix('\n').map_or(end - start, str::len);
        let quote = Quote::here_document(self.language, is_raw);
        SourceLiteral { quote, body, is_closed: end < self.source.len(), holes: Vec::new(), flags: String::new() }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = SourceToken<'a>;

    fn next(&mut self) -> Option<SourceToken<'a>> {
        let mut rest = &self.source[self.at..];
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() && !matches!(c, '\n' | '\r'));
            let Some(continued) = rest.strip_prefix("\\\n").or(rest.strip_prefix("\\\r\n")) else { break };
            rest = continued;
        }
        self.at = self.source.len() - rest.len();
        let (mut start, first) = (self.at, rest.chars().next()?);
        let before = &self.source[..start];
        let word = self.word(rest);
        let prefix = word + rest[word..].bytes().take(256).take_while(|byte| b"#@$".contains(byte)).count();
        let is_break = matches!(first, '\n' | '\r');
        let kind = if let Some((name, is_raw)) = self.pending.take_if(|_| is_break) {
            SourceTokenKind::Literal(Box::new(self.here_document(name, is_raw)))
        } else if is_break {
            self.at += if rest.starts_with("\r\n") { 2 } else { 1 };
            SourceTokenKind::Break
        } else if let Some(length) = self.comment(before, rest) {
            self.at += length;
            SourceTokenKind::Comment
        } else if let Some((name, is_raw, length)) = self.announcement(rest) {
            (self.at, self.pending) = (start + length, Some((name, is_raw)));
            if self.language == Php {
                return self.next();
            }
            SourceTokenKind::Word
        } else if let Some((quote, at)) = [prefix, word].into_iter().find_map(|length| {
            let quote = self.quote(&self.source[..start + length], &rest[length..])?;
            (quote.prefix_len >= length).then_some((quote, start + length))
        }) {
            (self.at, start) = (at, at - quote.prefix_len);
            SourceTokenKind::Literal(Box::new(self.literal(quote)))
        } else {
            self.at += if word > 0 { word } else { first.len_utf8() };
            if word > 0 { SourceTokenKind::Word } else { SourceTokenKind::Mark }
        };
        let text = &self.source[start..self.at];
        if !matches!(kind, SourceTokenKind::Break | SourceTokenKind::Comment) {
            self.previous = text;
        }
        Some(SourceToken { text, range: start..self.at, kind })
    }
}
