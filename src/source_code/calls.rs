//! The little grammar that C's descendants share: calls, assignments and joined strings.

use std::ops::Range;

use super::tokens::{SourceToken, SourceTokenKind};
use crate::regex::render::Language;
use crate::regex::render::Language::*;
use crate::regex::render::quote::Escaping;

/// A call is looked for no further away than this many tokens.
const REACH: usize = 2000;
/// Only so many uses of a name are looked at.
const USES: usize = 100;

/// A program, without its comments and line breaks. Places in it are indices of tokens.
pub(super) struct Code<'a> {
    pub(super) source: &'a str,
    pub(super) language: Language,
    pub(super) tokens: Vec<SourceToken<'a>>,
}

/// A call, as one of its arguments sees it.
pub(super) struct Call {
    /// The name that is called, with all its parts, as in `re.compile`.
    pub(super) callee: Range<usize>,
    /// What stands between the parentheses.
    pub(super) arguments: Range<usize>,
    /// Which argument it is, from 0.
    pub(super) position: usize,
}

impl<'a> Code<'a> {
    pub(super) fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub(super) fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub(super) fn spell(&self, tokens: Range<usize>) -> String {
        tokens.map(|index| self.text(index)).collect()
    }

    /// The strings that make one with the string at `index`, and the operators between them.
    pub(super) fn joined(&self, index: usize) -> Range<usize> {
        let is_string = |index: usize| {
            self.tokens.get(index).and_then(SourceToken::literal).is_some_and(|it| it.quote.escaping != Escaping::Regex)
        };
        let joins_neighbours = match self.language {
            Python => self.opener(index).is_some(),
            language => language == Cpp,
        };
        let are_joined = |left: usize, right: usize| {
            let on_one_line = || {
                !self.source[self.tokens[left].range.end..self.tokens[right].range.start]
                    .replace("\\\n", "")
                    .contains('\n')
            };
            is_string(left)
                && is_string(right)
                && match right - left {
                    1 => joins_neighbours || (matches!(self.language, Python | Ruby) && on_one_line()),
                    _ => self.text(left + 1) == self.plus(),
                }
        };
        let mut joined = index..index + 1;
        while let Some(step) = (1..=2.min(joined.start)).find(|step| are_joined(joined.start - step, joined.start)) {
            joined.start -= step;
        }
        while let Some(step) = (1..=2).find(|step| are_joined(joined.end - 1, joined.end - 1 + step)) {
            joined.end += step;
        }
        joined
    }

    /// Whether these strings are a whole value, and not a piece or a template of one.
    pub(super) fn stands_alone(&self, strings: Range<usize>) -> bool {
        let is_appended = self.before(strings.start) == "=" && self.before(strings.start - 1) == self.plus();
        let is_listed = || self.call(strings.clone()).is_some_and(|call| self.spell(call.callee) == "concat!");
        let is_piece = self.before(strings.start) == self.plus() || self.text(strings.end) == self.plus();
        !(is_piece || is_appended || is_listed())
            && self.chain(strings.end).all(|(method, _)| matches!(method, "trim" | "strip" | "toRegex" | "freeze"))
            && self.placeholders(strings).is_none()
    }

    /// The characters that stand for themselves only if doubled, where these strings are a format.
    pub(super) fn placeholders(&self, strings: Range<usize>) -> Option<&'static str> {
        match (self.language, self.text(strings.end), self.text(strings.end + 1)) {
            (Python | Ruby, "%", _) | (Java, ".", "formatted") => return Some("%"),
            (Python, ".", "format") => return Some("{}"),
            _ => {}
        }
        let callee = self.spell(self.call(strings).filter(|call| call.position == 0)?.callee);
        match (self.language, callee.as_str()) {
            (Rust, "format!") | (CSharp, "string.Format" | "String.Format") | (Cpp, "std::format") => Some("{}"),
            (Java, "String.format") | (Go, "fmt.Sprintf") | (Php | Perl | Ruby | Awk, "sprintf") => Some("%"),
            _ => None,
        }
    }

    /// The call of which these tokens are an argument, or part of one.
    pub(super) fn call(&self, tokens: Range<usize>) -> Option<Call> {
        let openers = std::iter::successors(self.opener(tokens.start), |&(open, _)| self.opener(open));
        // Parentheses with no name before them only group.
        let is_group =
            |&(open, commas): &(usize, usize)| self.text(open) == "(" && commas == 0 && self.path(open).is_empty();
        let (open, position) = openers.take(4).find(|opener| !is_group(opener))?;
        (self.text(open) == "(").then(|| Call {
            callee: self.path(open),
            arguments: open + 1..self.closer(open),
            position,
        })
    }

    /// The name, with all its parts, that ends before `end`.
    pub(super) fn path(&self, end: usize) -> Range<usize> {
        let is_word = |index: usize| index < end && matches!(self.tokens[index].kind, SourceTokenKind::Word);
        let is_joint = |index: usize| match self.text(index) {
            ":" => self.before(index) == ":" || self.text(index + 1) == ":",
            "!" => index + 1 == end && is_word(index.wrapping_sub(1)),
            text => text == "." && !matches!(self.language, Php | Perl),
        };
        let belongs = |&index: &usize| is_joint(index) || (is_word(index) && !is_word(index + 1));
        end - (0..end).rev().take(REACH).take_while(belongs).count()..end
    }

    /// The key or the name to which the value at `index` is given; empty if there is none.
    pub(super) fn key(&self, index: usize) -> &'a str {
        if !matches!(self.before(index), "=" | ":") {
            return "";
        }
        // A type may stand between, as in `NAME: &str =`, or nothing, as in `name :=`.
        let is_in_type = |&at: &usize| self.text(at) == "&" || matches!(self.tokens[at].kind, SourceTokenKind::Word);
        let start = index - 1 - (0..index - 1).rev().take(2).take_while(is_in_type).count();
        let has_type = self.before(start) == ":"
            && self.before(index) == "="
            && matches!(self.language, Rust | Go | TypeScript | Python);
        let is_on_line =
            || !self.source[self.tokens[start - 1].range.end..self.tokens[index - 1].range.start].contains('\n');
        self.before(if has_type && is_on_line() { start - 1 } else { index - 1 })
    }

    /// The places where `name` stands.
    pub(super) fn uses(&self, name: &'a str) -> impl Iterator<Item = usize> {
        (0..self.tokens.len()).filter(move |&index| self.text(index) == name).take(USES)
    }

    /// The methods that are called one after another from `index` on, each with its first argument.
    pub(super) fn chain(&self, mut index: usize) -> impl Iterator<Item = (&'a str, &'a str)> {
        std::iter::from_fn(move || {
            let method = (self.text(index + 1), self.text(index + 3));
            (self.text(index) == "." && self.text(index + 2) == "(").then(|| index = self.closer(index + 2) + 1)?;
            Some(method)
        })
    }

    /// The bracket that is open at `index`, and the commas since.
    fn opener(&self, index: usize) -> Option<(usize, usize)> {
        let (mut depth, mut commas) = (0, 0);
        for at in (0..index).rev().take(REACH) {
            match self.text(at) {
                "(" | "[" | "{" if depth == 0 => return Some((at, commas)),
                ";" if depth == 0 => break,
                "," if depth == 0 => commas += 1,
                "(" | "[" | "{" => depth -= 1,
                ")" | "]" | "}" => depth += 1,
                _ => {}
            }
        }
        None
    }

    /// What closes the parenthesis at `open`. In half-typed code that is the next token.
    fn closer(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |&at: &usize| {
            depth += i32::from(self.text(at) == "(") - i32::from(self.text(at) == ")");
            depth == 0
        };
        (open..self.tokens.len()).take(REACH).find(closes).unwrap_or(open + 1)
    }

    /// The operator that joins strings.
    fn plus(&self) -> &'static str {
        if matches!(self.language, Php | Perl) { "." } else { "+" }
    }
}
