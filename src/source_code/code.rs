//! The site at a place in a program.

use std::ops::Range;

use super::calls::Code;
use super::tokens::{SourceLiteral, SourceToken, SourceTokenKind, Tokens};
use super::unescape::unescape;
use super::words::ShellWord;
use super::writing::{EscapingStep, InsertionError};
use super::{Site, commands, markup, regex_functions};
use crate::regex::render::Language::*;
use crate::regex::render::protect::closing;
use crate::regex::render::quote::{Escaping, Quote};
use crate::regex::render::{Flavor, Language, Strings};

pub(super) fn site(source: &str, language: Language, offset: usize, depth: usize) -> Site {
    if matches!(language, Unlisted(unlisted) if unlisted.strings == Strings::Unknown) {
        return markup::in_unknown_code(source, offset);
    }
    let mut tokens: Vec<SourceToken<'_>> = Vec::new();
    for token in Tokens::new(source, language, offset) {
        let is_block = token.text.starts_with("/*");
        match token.kind {
            SourceTokenKind::Comment
                if token.range.start < offset && offset + usize::from(is_block) <= token.range.end =>
            {
                let site = Site::new(language.flavor(), offset);
                return if is_block { site.then(EscapingStep::InComment) } else { site };
            }
            SourceTokenKind::Comment | SourceTokenKind::Break => {}
            _ => {
                // A prefix such as `String.raw` has been read as tokens of its own.
                tokens.truncate(tokens.partition_point(|earlier| earlier.range.start < token.range.start));
                tokens.push(token);
            }
        }
    }
    let code = Code { source, language, tokens };
    let holds = |token: &SourceToken<'_>| token.literal().is_some_and(|literal| offset <= literal.body.end);
    let index = code.tokens.partition_point(|token| token.range.end <= offset && !holds(token));
    let Some(literal) =
        code.tokens.get(index).filter(|token| token.range.start <= offset).and_then(SourceToken::literal)
    else {
        return between_tokens(&code, index, offset);
    };
    match literal.holes.iter().find(|hole| hole.start <= offset && offset <= hole.end) {
        Some(hole) => Site::within(&source[hole.clone()], language, offset - hole.start, depth + 1).shifted(hole.start),
        None => in_literal(&code, index, literal, offset, depth),
    }
}

/// The site of a whole new literal, in front of the token `index`.
fn between_tokens(code: &Code<'_>, index: usize, offset: usize) -> Site {
    let language = code.language;
    let site =
        regex_functions::site(code, index..index, offset).unwrap_or_else(|| Site::new(language.flavor(), offset));
    let touches = |token: &SourceToken<'_>| {
        !matches!(token.kind, SourceTokenKind::Mark) && token.range.start <= offset && offset <= token.range.end
    };
    if code.tokens[index.saturating_sub(1)..].iter().take(2).any(touches) {
        return site.then(EscapingStep::Refuse(InsertionError::Touching));
    }
    let site = site.holding("", 0).known_if(false);
    // As a condition `qr/…/` is always true, and as a value `/…/` is the result of a match.
    if language == Perl && !matches!(code.before(index), "=" | ">" | "," | "[" | "return") {
        let quote = Quote::opened(Perl, "", "/").expect("Perl has regex literals");
        return site.then(EscapingStep::quoted(&quote, "")).then(EscapingStep::Enclose("/", "/"));
    }
    site.then(EscapingStep::Literal(language))
}

fn in_literal(code: &Code<'_>, index: usize, literal: &SourceLiteral, offset: usize, depth: usize) -> Site {
    let SourceLiteral { quote, body, .. } = literal;
    let joined = code.joined(index);
    let value = |token: &SourceToken<'_>| token.literal().map(|it| unescape(&it.quote, &code.source[it.body.clone()]));
    let values = |tokens: Range<usize>| code.tokens[tokens].iter().filter_map(value);
    let text: String = values(joined.clone()).map(|(text, _)| text).collect();
    let is_alone = quote.escaping == Escaping::Regex || code.stands_alone(joined.clone());
    // A here-document stands apart from the code that may trim it.
    let is_apart = quote.mark == '\n' && code.language != Php;
    let is_known = is_alone && !is_apart && values(joined.clone()).all(|(_, is_constant)| is_constant);
    let typed = &code.source[body.start..offset.clamp(body.start, body.end)];
    let earlier: usize = values(joined.start..index).map(|(text, _)| text.len()).sum();
    let cursor = earlier + unescape(quote, typed).0.len();
    let is_trimmed = code.chain(joined.end).next().is_some_and(|(method, _)| matches!(method, "trim" | "strip"));
    let (text, skipped) = if is_trimmed { (text.trim(), text.len() - text.trim_start().len()) } else { (&*text, 0) };
    let cursor = text.floor_char_boundary(cursor.saturating_sub(skipped));

    let taken = match quote.escaping {
        Escaping::Regex => Some(of_regex_literal(code.language, &literal.flags, offset)),
        _ => regex_functions::site(code, joined.clone(), offset),
    };
    let as_command =
        || commands::of_known_command(text, cursor, depth + 1).or_else(|| of_argument(code, index, cursor, depth));
    let command = taken.is_none().then(as_command).flatten();
    let mut site = command.unwrap_or_else(|| {
        let mut site = taken.unwrap_or_else(|| guess(code.language, text, offset));
        if code.language == Python && code.tokens[index].text[..quote.prefix_len].contains(['b', 'B']) {
            site.flags.push('a');
            site.steps.push(EscapingStep::OnlyAscii);
        }
        let mut site =
            if code.language == Php { delimited(site, text, cursor, is_alone) } else { site.holding(text, cursor) };
        site.is_regex |= matches!(code.language, Json | Toml | Yaml) && names_regex(code.key(joined.start));
        site
    });
    let is_in_escape =
        !matches!(quote.escaping, Escaping::Plain(_)) && (typed.len() - typed.trim_end_matches('\\').len()) % 2 == 1;
    let is_in_placeholder =
        quote.doubles_braces && typed.replace("{{", "").rfind('{') > typed.replace("{{", "").rfind('}');
    site.steps.extend((is_in_escape || is_in_placeholder).then_some(EscapingStep::Refuse(InsertionError::InsidePiece)));
    site.steps
        .extend((offset < body.start || body.end < offset).then_some(EscapingStep::Refuse(InsertionError::Touching)));
    site.steps.extend(code.placeholders(joined.clone()).map(EscapingStep::Double));
    site.is_certain &= literal.is_closed;
    site.range = code.tokens[joined.start].range.start..code.tokens[joined.end - 1].range.end;
    site.known_if(is_known).then(EscapingStep::quoted(quote, &code.source[offset..]))
}

/// The site in one of a list of strings, if that is a command with its arguments.
fn of_argument(code: &Code<'_>, index: usize, cursor: usize, depth: usize) -> Option<Site> {
    let string =
        |index: usize| code.tokens.get(index)?.literal().map(|it| unescape(&it.quote, &code.source[it.body.clone()]).0);
    let earlier =
        |&at: &usize| at.checked_sub(2).filter(|&earlier| code.before(at) == "," && string(earlier).is_some());
    let first = std::iter::successors(Some(index), earlier).last()?;
    let all = std::iter::successors(Some(first), |&at| (code.text(at + 1) == ",").then_some(at + 2));
    let words: Vec<_> = all.map_while(string).map(|value| ShellWord { value, ..ShellWord::default() }).collect();
    let current = (index - first) / 2;
    commands::site(&words, current, words[current].value.floor_char_boundary(cursor), depth + 1)
        .filter(|site| site.is_certain && words[current - 1].value != "=~")
}

fn of_regex_literal(language: Language, flags: &str, offset: usize) -> Site {
    let mut site = Site { is_certain: true, ..Site::new(language.flavor(), offset) };
    regex_functions::add_flags(&mut site, language, flags);
    site.flags.extend((language == Perl).then_some('p'));
    site
}

/// The site of a string whose use the code does not show.
pub(super) fn guess(language: Language, text: &str, offset: usize) -> Site {
    let needs_unicode = text.contains(r"\p{") || text.contains(r"\u{");
    let (flavor, subset) = match language.flavor() {
        Flavor::Go if language != Go => (Flavor::Pcre, Flavor::Go),
        Flavor::JavaScript if needs_unicode => (Flavor::JavaScript, Flavor::JavaScript),
        Flavor::JavaScript if language == Json => (Flavor::LegacyJavaScript, Flavor::JavaScript),
        // What needs no `u` flag is right with any flags that the string gets later.
        Flavor::JavaScript => (Flavor::LegacyJavaScript, Flavor::LegacyJavaScript),
        flavor => (flavor, flavor),
    };
    Site { subset: Some(subset), ..Site::new(flavor, offset) }
}

/// Whether the value of this key in a configuration file is a regex.
pub(super) fn names_regex(key: &str) -> bool {
    let key = key.trim_end_matches(['"', '\'', ' ']).to_lowercase();
    ["regex", "regexp", "pattern"].iter().any(|name| key.ends_with(name))
}

/// In PHP the string holds delimiters and flags around the regex.
fn delimited(mut site: Site, text: &str, cursor: usize, is_alone: bool) -> Site {
    let is_delimiter = |c: &char| if site.is_certain { c.is_ascii_punctuation() } else { "/#~%!@;,`({".contains(*c) };
    let Some(open) = text.chars().next().filter(is_delimiter).filter(|_| is_alone || text.starts_with(['/', '#', '~']))
    else {
        let is_taken = site.is_certain;
        let site = site.holding(text, cursor).known_if(!is_taken).then(EscapingStep::Protect('/'));
        return if text.is_empty() && is_alone { site.then(EscapingStep::Enclose("/", "/u")) } else { site };
    };
    let is_flags = |(_, flags): &(&str, &str)| flags.chars().all(|flag| "imsxuADSUXJn".contains(flag));
    let parts = text[1..].rsplit_once(closing(open)).filter(is_flags);
    if let Some((_, flags)) = parts {
        site.flags = flags.replace('A', "^") + if flags.contains('u') { "" } else { "b" };
    }
    let regex = parts.map_or(&text[1..], |(regex, _)| regex);
    site.is_certain &= parts.is_some();
    let site = site.holding(regex, cursor.saturating_sub(1).min(regex.len())).known_if(parts.is_some());
    site.then(if (1..=regex.len() + 1).contains(&cursor) {
        EscapingStep::Protect(closing(open))
    } else {
        EscapingStep::Refuse(InsertionError::NoPattern)
    })
}
