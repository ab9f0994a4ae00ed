//! The site at a place in a text that is mostly not code: a web page, prose, or code in a language that we do not know.

use std::ops::Range;

use super::writing::{EscapingStep, InsertionError};
use super::{Site, commands, is_in_quotes, line_around};
use crate::regex::render::{Flavor, Language};

pub(super) fn site(source: &str, offset: usize, depth: usize) -> Site {
    if let Some(script) = script_around(source, offset) {
        let site = Site::within(&source[script.clone()], Language::TypeScript, offset - script.start, depth);
        return site.shifted(script.start);
    }
    let before = &source[..offset];
    let start = before.rfind('"').map(|at| at + 1).filter(|&start| before[..start].ends_with(" pattern=\""));
    let Some((start, end)) = start.zip(source[offset..].find('"').map(|at| offset + at)) else {
        return Site::new(Flavor::JavaScript, offset).then(EscapingStep::Refuse(InsertionError::InMarkup));
    };
    let value = &source[start..end];
    let site =
        Site { range: start..end, flags: "v^$".to_owned(), is_certain: true, ..Site::new(Flavor::JavaScript, offset) };
    site.holding(value, offset - start)
        .known_if(!(value.contains('&') && value.contains(';')))
        .then(EscapingStep::Number("\"&"))
}

/// The script that holds `offset`. Text before any tag is one, as Astro's front matter is.
fn script_around(source: &str, offset: usize) -> Option<Range<usize>> {
    let before = &source[..offset];
    let start = match before.rfind("<script") {
        Some(tag) => tag + before[tag..].find('>')? + 1,
        None => before.lines().all(|line| !line.trim_start().starts_with('<')).then_some(0)?,
    };
    let end = source[start..].find("</script").map_or(source.len(), |at| start + at);
    (offset <= end).then_some(start..end)
}

/// A line that is a shell command gets what the shell wants, and any other the bare regex, except in a call's string.
pub(super) fn in_prose(source: &str, offset: usize) -> Site {
    let line = line_around(source, offset);
    let before = &source[line.start..offset];
    let command =
        commands::of_known_command(&source[line.clone()], before.len(), 1).map(|site| site.shifted(line.start));
    command.filter(|site| site.is_certain && source[site.range.clone()].starts_with(['"', '\''])).unwrap_or_else(|| {
        let site = Site::new(Flavor::default(), offset);
        if before.ends_with("(\"") || before.ends_with("('") { site.then(EscapingStep::UnknownString) } else { site }
    })
}

/// Between quotes we cannot tell how to escape.
pub(super) fn in_unknown_code(source: &str, offset: usize) -> Site {
    let site = in_prose(source, offset);
    let is_in_string = !site.is_certain && is_in_quotes(&source[line_around(source, offset).start..offset]);
    if is_in_string { site.then(EscapingStep::UnknownString) } else { site }
}
