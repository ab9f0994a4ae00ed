//! The site at a place in a script for sed.

use super::Site;
use super::writing::{EscapingStep, InsertionError};
use crate::regex::render::protect::pieces;
use crate::regex::render::quote::{Escaping, Quote};
use crate::regex::render::{Flavor, Language};
use crate::regex::syntax::cursor::Cursor;

pub(super) fn site(script: &str, offset: usize) -> Site {
    let nothing = Site::new(Flavor::PosixBre, offset);
    let mut cursor = Cursor::new(script);
    let at = |cursor: &Cursor<'_>| script.len() - cursor.rest.len();
    while let Some(command) = (at(&cursor) < offset).then(|| cursor.next()).flatten() {
        let delimiter = match command {
            '/' => command,
            '\\' | 's' | 'y' => cursor.next().unwrap_or('/'),
            _ if command.is_whitespace() || command.is_ascii_digit() || ";{}!$,~+".contains(command) => continue,
            _ => {
                let ends: &[char] = if "#aicrwRWe".contains(command) { &['\n'] } else { &['\n', ';', '}'] };
                cursor.rest = cursor.rest.trim_start_matches(|c| !ends.contains(&c));
                if offset <= at(&cursor) {
                    return nothing.then(EscapingStep::Refuse(InsertionError::NoPattern));
                }
                continue;
            }
        };
        let start = at(&cursor);
        let (regex, is_closed) = part(&mut cursor, delimiter, command != 'y');
        let is_address = matches!(command, '/' | '\\');
        if !is_address {
            part(&mut cursor, delimiter, false);
        }
        let flags: String =
            std::iter::from_fn(|| cursor.next_if(|c| "IM".contains(c) || (!is_address && c.is_ascii_alphanumeric())))
                .collect();
        if command != 'y' && delimiter.is_ascii() && (start..=start + regex.len()).contains(&offset) {
            let flags = if flags.contains(['i', 'I']) { "ci" } else { "c" }.to_owned();
            let site = Site { range: start..start + regex.len(), flags, is_certain: is_closed, ..nothing };
            let quote = Quote { mark: delimiter, ..Quote::new(Language::Sed, delimiter, Escaping::Regex, "") };
            let site = site.holding(regex, offset - start).then(EscapingStep::quoted(&quote, ""));
            return site.known_if(!delimiter.is_alphanumeric());
        }
        if offset < at(&cursor) || (offset == at(&cursor) && !(is_address && is_closed && flags.is_empty())) {
            return nothing.then(EscapingStep::Refuse(InsertionError::NoPattern));
        }
    }
    nothing.then(if script[..offset].ends_with('/') {
        EscapingStep::Refuse(InsertionError::Touching)
    } else {
        EscapingStep::Literal(Language::Sed)
    })
}

/// Reads past `delimiter`. Gives what came before it, and whether it came at all.
fn part<'a>(cursor: &mut Cursor<'a>, delimiter: char, has_classes: bool) -> (&'a str, bool) {
    let text = cursor.rest;
    let is_shielded = |in_class: bool| in_class && has_classes;
    let end =
        pieces(text).find(|it| !it.is_escaped && (it.c == '\n' || (it.c == delimiter && !is_shielded(it.in_class))));
    cursor.rest = end.map_or("", |end| end.rest);
    end.map_or((text, false), |end| (&text[..text.len() - end.rest.len() - end.c.len_utf8()], end.c == delimiter))
}
