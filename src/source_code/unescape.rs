//! The value of a string or regex literal.

use crate::regex::render::Language;
use crate::regex::render::Language::*;
use crate::regex::render::protect::closing;
use crate::regex::render::quote::{Escaping, Quote};
use crate::regex::syntax::cursor::Cursor;

/// The text that `body` stands for, and whether that is constant: nothing is interpolated into it.
pub(super) fn unescape(quote: &Quote, body: &str) -> (String, bool) {
    let body = dedented(quote, &body.replace("\r\n", "\n"));
    let mut cursor = Cursor::new(&body);
    let (mut text, mut is_constant) = (String::new(), quote.escaping != Escaping::Unknown);
    let (mark, is_template) = (quote.mark, quote.mark == '`' && matches!(quote.language, JavaScript | TypeScript));
    while !cursor.rest.is_empty() {
        if matches!(quote.escaping, Escaping::Plain(spelling) if spelling.starts_with(mark) && cursor.eat(spelling)) {
            text.push(mark);
            continue;
        }
        let Some(c) = cursor.next() else { break };
        let next = cursor.rest.chars().next();
        is_constant &= !(quote.interpolates(c, next) || (is_template && (c, next) == ('$', Some('{'))));
        match (c, quote.escaping) {
            ('{' | '}', _) if quote.doubles_braces => {
                is_constant &= cursor.eat(c.encode_utf8(&mut [0; 4]));
                text.push(c);
            }
            ('\\', Escaping::Kept | Escaping::Regex) => text.extend([c].into_iter().chain(cursor.next())),
            ('\\', Escaping::Full) if cursor.eat("\n") => {
                cursor.rest = if quote.language == Rust { cursor.rest.trim_start() } else { cursor.rest };
            }
            ('\\', Escaping::Lean | Escaping::Full) => {
                let quoted =
                    cursor.next_if(|next| next == '\\' || closing(next) == mark || quote.expands.contains(next));
                let is_full = quote.escaping == Escaping::Full;
                text.push(quoted.or_else(|| is_full.then(|| escape(&mut cursor, quote.language))?).unwrap_or('\\'));
            }
            _ => text.push(c),
        }
    }
    (text, is_constant)
}

/// A block of text without the line break that opens it and, in some languages, without its indentation.
fn dedented(quote: &Quote, body: &str) -> String {
    let Some(block) = body.strip_prefix('\n').filter(|_| quote.close.len() == 3) else { return body.to_owned() };
    let lines = || block.split('\n').map(str::trim_start).collect::<Vec<_>>().join("\n");
    match quote.language {
        Toml => block.to_owned(),
        Java => lines(),
        CSharp => lines().trim_end_matches('\n').to_owned(),
        _ => body.to_owned(),
    }
}

/// The character that an escape stands for; `None`, with nothing read, where the backslash stays.
pub(super) fn escape(cursor: &mut Cursor<'_>, language: Language) -> Option<char> {
    if !matches!(language, Json | Toml | Yaml)
        && let Some(code) = cursor.number(8, 3)
    {
        return char::from_u32(code);
    }
    cursor.attempt(|cursor| match (cursor.next()?, language) {
        ('n', _) => Some('\n'),
        ('r', _) => Some('\r'),
        ('t', _) => Some('\t'),
        ('f', _) => Some('\x0c'),
        ('v', _) => Some('\x0b'),
        ('x', _) => cursor.code_point(16, 2),
        ('u', _) => cursor.code_point(16, 4),
        ('e', Ruby | Php | Perl | Yaml | Shell) => Some('\x1b'),
        (_, Php) => None,
        ('a', Python | Go | CSharp | Ruby | Perl | Cpp | Shell) => Some('\x07'),
        ('b', _) => Some('\x08'),
        ('U', Python | Go | CSharp | Yaml | Toml | Cpp) => cursor.code_point(16, 8),
        ('s', Ruby | Java) => Some(' '),
        (c @ ('"' | '\''), _) | (c @ '/', Json | Yaml) | (c, JavaScript | TypeScript | Ruby | Perl | Cpp | Awk) => {
            Some(c)
        }
        _ => None,
    })
}
