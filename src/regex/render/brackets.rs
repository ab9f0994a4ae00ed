//! Spells single characters, and lists of them in brackets.

use super::context::RenderContext;
use super::dialect::{Dialect, Escapes};
use super::shorthand::LazyCharSet;
use crate::regex::expr::CharSet;

/// Whether a reader could overlook `c`, or take it for a space.
pub(super) fn is_invisible(c: char) -> bool {
    static INVISIBLE: LazyCharSet = LazyCharSet::new(r"[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]");
    if c.is_ascii() { c.is_ascii_control() } else { INVISIBLE.set().contains(c) }
}

pub(super) fn is_mark(c: char) -> bool {
    static MARKS: LazyCharSet = LazyCharSet::new(r"\p{M}");
    c >= '\u{300}' && MARKS.set().contains(c)
}

/// Whether a range holds every visible ASCII character.
pub(super) fn spans_ascii(&(first, last): &(char, char)) -> bool {
    first <= '!' && last >= '~'
}

impl Dialect {
    /// Writes `c` by its number.
    pub(super) fn push_escaped(&self, out: &mut String, c: char, in_brackets: bool) {
        let code = u32::from(c);
        let vim_prefix = if in_brackets { r"\" } else { r"\%" };
        out.push_str(&match (self.escapes, c) {
            (Escapes::None, _) => c.to_string(),
            (_, '\t') => r"\t".to_owned(),
            (_, '\n') => r"\n".to_owned(),
            (_, '\r') => r"\r".to_owned(),
            (Escapes::Vim, ..='\x7f') => format!("{vim_prefix}x{code:02x}"),
            (Escapes::Vim, ..='\u{ffff}') => format!("{vim_prefix}u{code:04x}"),
            (Escapes::Vim, _) => format!("{vim_prefix}U{code:08x}"),
            (_, ..='\x7f') => format!(r"\x{code:02x}"),
            // VS Code translates no longer escape for ripgrep.
            (_, '\u{10000}'..) if self.is_editor_search => c.to_string(),
            (Escapes::Braces, _) => format!(r"\x{{{code:x}}}"),
            _ if code <= 0xffff || self.splits_astral => {
                c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\u{unit:04x}")).collect()
            }
            (Escapes::FourDigits((open, "")), _) => format!("{open}{code:08x}"),
            (Escapes::FourDigits((open, close)), _) => format!("{open}{code:x}{close}"),
        });
    }

    /// Writes `c` so that it stands for itself. A combining mark is spelled out, having no base to sit on.
    pub(super) fn push_char(&self, out: &mut String, c: char, in_brackets: bool) {
        if is_invisible(c) || is_mark(c) {
            return self.push_escaped(out, c, in_brackets);
        }
        if if in_brackets { self.special_in_brackets } else { self.special }.contains(c) {
            out.push('\\');
        }
        out.push(c);
    }
}

impl RenderContext {
    /// A class of the shorthands in `names` and of `members`.
    pub(super) fn brackets(&self, negated: bool, names: &str, members: &CharSet) -> String {
        let is_positional = self.dialect.escapes == Escapes::None;
        let (mut ranges, mut singles) = readable_ranges(members, !is_positional);
        if self.lists_ranges {
            singles.extend(ranges.drain(..).flat_map(|range| range.0..=range.1));
            singles.sort_unstable();
        }
        let is_hex = !members.contains('z') && !members.contains('Z');
        ranges.sort_by_key(|&(first, _)| (!first.is_ascii(), first.is_ascii_digit() != is_hex));
        // In this order `[` never comes before `.`, `:` or `=`, and the hyphen makes no range.
        singles.sort_by_key(|&c| (c != ']' || !is_positional, "[^-".find(c), c != ' '));

        let mut list = String::new();
        if is_positional && singles.first() == Some(&']') {
            list.push(singles.remove(0));
        }
        list.push_str(names);
        for (first, last) in ranges {
            // The ends of a range in a large script are rare characters that say less than their numbers.
            let push = if last < '\u{530}' { Dialect::push_char } else { Dialect::push_escaped };
            push(self.dialect, &mut list, first, true);
            list.push('-');
            push(self.dialect, &mut list, last, true);
        }
        for c in singles {
            self.dialect.push_char(&mut list, c, true);
        }
        match (negated, list.as_str()) {
            (true, _) => format!("[^{list}]"),
            (false, "^-") => "[-^]".to_owned(),
            (false, _) => format!("[{list}]"),
        }
    }
}

/// Splits a set into the ranges that a person would write as ranges, and single characters.
fn readable_ranges(members: &CharSet, wide_ranges: bool) -> (Vec<(char, char)>, Vec<char>) {
    const RUNS: [(char, char); 5] = [('\0', '\x1f'), ('0', '9'), ('A', 'Z'), ('a', 'z'), ('\u{80}', char::MAX)];
    let (mut ranges, mut singles) = (Vec::new(), Vec::new());
    for &(first, last) in members.ranges() {
        if spans_ascii(&(first, last)) && wide_ranges {
            ranges.push((first, last));
            continue;
        }
        let runs = RUNS.iter().map(|&(start, end)| (start.max(first), end.min(last)));
        let is_long = |&(start, end): &(char, char)| (start.is_ascii() || wide_ranges) && (start..=end).count() > 2;
        let runs: Vec<_> = runs.filter(is_long).collect();
        let mut next = Some(first);
        for &(start, end) in &runs {
            singles.extend(next.into_iter().flat_map(|next| next..start));
            next = (end..=char::MAX).nth(1);
        }
        singles.extend(next.into_iter().flat_map(|next| next..=last));
        ranges.extend(runs);
    }
    (ranges, singles)
}
