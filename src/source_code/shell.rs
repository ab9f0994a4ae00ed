//! The site at a place in a shell script.

use super::commands::{in_word, of_known_command};
use super::unescape::unescape;
use super::words::{CursorContext, EXPANSION, Script, ShellWord};
use super::writing::{EscapingStep, InsertionError};
use super::{Site, commands, is_in_quotes, line_around};
use crate::regex::render::quote::{Escaping, Quote};
use crate::regex::render::{Flavor, Language};

/// Only so many uses of a variable are looked at.
const USES: usize = 8;

pub(super) fn site(source: &str, offset: usize, depth: usize) -> Site {
    let nothing = Site::new(Flavor::PosixEre, offset);
    match Script::read(source, offset).place {
        Some(CursorContext::Word { words, current, spot }) => {
            let word = &words[current];
            let site = commands::site(&words, current, spot.cursor, depth)
                .or_else(|| of_program(word, spot.cursor, depth))
                .or_else(|| of_variable(source, word, spot.cursor, depth))
                .unwrap_or_else(|| nothing.holding(&word.value, spot.cursor).known_if(false));
            in_word(site, &words, current, &spot, &source[offset..])
        }
        Some(CursorContext::HereDocument(quote)) => nothing.then(EscapingStep::quoted(&quote, &source[offset..])),
        Some(CursorContext::Backticks(commands)) => {
            let plain = |text: &str| unescape(&Quote::new(Language::Shell, '`', Escaping::Lean, "$"), text).0;
            let before = plain(&source[commands.start..offset]);
            let inner = before.clone() + &plain(&source[offset..commands.end]);
            Site { range: commands, ..Site::within(&inner, Language::Shell, before.len(), depth + 1) }
                .then(EscapingStep::InBackticks)
        }
        Some(CursorContext::Comment) => nothing,
        None => nothing.then(EscapingStep::Refuse(InsertionError::Touching)),
    }
}

/// Make takes a dollar for its own unless it is doubled, and gives the shell one line at a time.
pub(super) fn in_makefile(source: &str, offset: usize, depth: usize) -> Site {
    let mut line = line_around(source, offset);
    while line.start > 0 && source[..line.start - 1].ends_with('\\') {
        line.start = line_around(source, line.start - 1).start;
    }
    let before = source[line.start..offset].trim_start_matches(['\t', '@', '-', '+']).replace("$$", "$");
    let command = before.clone() + &source[offset..line.end].replace("$$", "$");
    let site = Site { range: line.clone(), ..site(&command, before.len(), depth) }.then(EscapingStep::Double("$"));
    if source[line].starts_with('\t') {
        site
    } else {
        site.then(EscapingStep::Forbid(&["#"], InsertionError::UnknownString))
    }
}

/// Quotes inside a word make it some program's source: a command, as in an alias, or one that we cannot escape for.
fn of_program(word: &ShellWord, cursor: usize, depth: usize) -> Option<Site> {
    let before = &word.value[..cursor];
    let start = before.find('=').filter(|&at| !before[..at].contains(' ')).map_or(0, |at| at + 1);
    let unknown = || Site::new(Flavor::PosixEre, 0).then(EscapingStep::UnknownString);
    is_in_quotes(before)
        .then(|| of_known_command(&word.value[start..], cursor - start, depth + 1).unwrap_or_else(unknown))
}

/// The site in the value of `name=value`. The first command that takes the variable as a regex decides how it is read.
fn of_variable(source: &str, word: &ShellWord, cursor: usize, depth: usize) -> Option<Site> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (name, value) =
        word.value.split_once('=').filter(|(name, _)| name.len() < cursor && name.chars().all(is_name))?;
    let is_use = |at: &usize| {
        let rest = source[at + 1..].strip_prefix('{').unwrap_or(&source[at + 1..]);
        rest.strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_name))
    };
    let uses = source.match_indices('$').map(|(at, _)| at).filter(is_use).take(USES);
    let mut takers = uses.filter_map(|at| match Script::read(source, at).place? {
        CursorContext::Word { words, current, spot } => commands::site(&words, current, spot.cursor, depth),
        _ => None,
    });
    let site = match takers.find(|site| site.is_certain) {
        Some(site) if site.text.chars().eq([EXPANSION]) => site,
        // As a piece of a longer regex it is not held to the ends of the line.
        Some(site) => Site { flags: site.flags.replace(['^', '$', 'w', '!'], ""), is_certain: false, ..site },
        None => Site::new(Flavor::PosixEre, 0),
    };
    Some(site.holding(value, cursor - name.len() - 1))
}
