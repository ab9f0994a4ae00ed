//! The site at a place in a YAML document, whose values are often shell commands.

use std::ops::Range;

use super::writing::{EscapingStep, InsertionError};
use super::{Site, code, commands, line_around, shell};
use crate::regex::render::Language::Yaml;

const PLAIN: EscapingStep = EscapingStep::Forbid(&[": ", " #", "\t"], InsertionError::PlainScalar);

pub(super) fn site(source: &str, offset: usize, depth: usize) -> Site {
    if let Some((key, block)) = block_around(source, offset) {
        return in_scalar(source, block, key, offset, depth);
    }
    let line = line_around(source, offset);
    let (key, value) = entry(&source[line.clone()]);
    let start = line.end - value.len();
    let value =
        value.split(" #").next().filter(|_| !value.starts_with(['"', '\'', '[', '{'])).unwrap_or(value).trim_end();
    if offset < start || value.is_empty() || value.starts_with(['"', '\'', '[', '{', '#']) {
        let mut site = code::site(&source[line.clone()], Yaml, offset - line.start, depth).shifted(line.start);
        // A colon needs a space after it.
        site.steps.extend(
            (site.range.is_empty() && source[..offset].ends_with(':')).then_some(EscapingStep::Enclose(" ", "")),
        );
        return site;
    }
    if source[start..offset].contains(" #") {
        return Site::new(Yaml.flavor(), offset);
    }
    let mut site = in_scalar(source, start..offset.max(start + value.len()), key, offset, depth).then(PLAIN);
    site.steps.insert(0, EscapingStep::NoBareSpaces);
    if offset == start { site.then(EscapingStep::Refuse(InsertionError::Touching)) } else { site }
}

/// The site in a value that is written as it is.
fn in_scalar(source: &str, scalar: Range<usize>, key: &str, offset: usize, depth: usize) -> Site {
    let (text, cursor) = (&source[scalar.clone()], offset - scalar.start);
    if matches!(key, "run" | "script") {
        return shell::site(text, cursor, depth + 1).shifted(scalar.start);
    }
    commands::of_known_command(text, cursor, depth + 1).map(|site| site.shifted(scalar.start)).unwrap_or_else(|| {
        let regex = text.trim();
        let cursor = cursor.saturating_sub(text.len() - text.trim_start().len()).min(regex.len());
        let mut site = Site { range: scalar, ..Site::new(Yaml.flavor(), offset) }.holding(regex, cursor);
        site.is_regex |= code::names_regex(key);
        site.known_if(!regex.contains('\n') || regex.starts_with("(?x)"))
    })
}

/// The key of a line, if it has one, and the rest of the line from the start of its value.
fn entry(line: &str) -> (&str, &str) {
    let mut rest = line.trim_start();
    while let Some(item) = rest.strip_prefix("- ") {
        rest = item.trim_start();
    }
    let is_key = |(key, _): &(&str, &str)| {
        let is_quoted =
            key.len() > 1 && key.starts_with(['"', '\'']) && key[1..].find(&key[..1]) == Some(key.len() - 2);
        is_quoted || !key.contains(['"', '\'', '#', '[', '{'])
    };
    let parts = rest.split_once(": ").or(rest.strip_suffix(':').map(|key| (key, "")));
    parts.filter(is_key).map_or(("", rest), |(key, value)| (key, value.trim_start()))
}

/// The key and the lines of the block, as after `key: |`, that holds `offset`.
fn block_around(source: &str, offset: usize) -> Option<(&str, Range<usize>)> {
    let mut line = line_around(source, offset);
    let (end, mut depth) = (line.end, indentation(&source[line.clone()]));
    while line.start > 0 && depth > 0 {
        let start = line.start;
        line = line_around(source, start - 1);
        let text = &source[line.clone()];
        if text.trim().is_empty() || indentation(text) >= depth {
            continue;
        }
        let (key, value) = entry(text);
        let indicator = value.split(" #").next().unwrap_or_default().trim_end();
        let key_column = if key.is_empty() { indentation(text) } else { text.find(key).unwrap_or(0) };
        if key_column < depth
            && matches!(indicator.trim_end_matches(|c: char| "+-".contains(c) || c.is_ascii_digit()), "|" | ">")
        {
            let is_inside = |line: &&str| line.trim().is_empty() || indentation(line) > key_column;
            return Some((
                key,
                start..end + source[end..].split_inclusive('\n').take_while(is_inside).map(str::len).sum::<usize>(),
            ));
        }
        depth = indentation(text);
    }
    None
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
