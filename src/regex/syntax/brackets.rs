//! Reads a class in brackets.

use super::escapes::{ASTRAL, Escape, class};
use super::translate::{SyntaxErrorReason, Translator, quoted};
use crate::regex::render::Flavor::{DotNet, Go, Java, JavaScript, Pcre, PosixEre, Ruby, Vim};
use crate::regex::render::SURROGATES;

/// Classes within classes are rare, and never deep.
const DEEPEST: usize = 16;

impl Translator<'_> {
    /// Translates a class whose `[` has been read.
    pub(super) fn brackets(&mut self) -> Result<(), SyntaxErrorReason> {
        let class = self.class(0)?;
        self.atom(&class);
        Ok(())
    }

    fn class(&mut self, depth: usize) -> Result<String, SyntaxErrorReason> {
        if depth > DEEPEST {
            return Err(format!("classes nested more than {DEEPEST} deep"));
        }
        let negated = self.cursor.eat("^");
        let has_set_operators = matches!(self.flavor, Java | Ruby) || self.has_sets();
        let mut members = String::new();
        if self.flavor == JavaScript && self.cursor.eat("]") {
            return Ok(class(r"[\s\S]", !negated));
        }
        while members.is_empty() || !self.cursor.eat("]") {
            if let Some(named) = self.named_class()? {
                members += &named;
            } else if self.cursor.eat(SURROGATES) {
                members += ASTRAL;
            } else if has_set_operators && self.cursor.eat("[") {
                members += &self.class(depth + 1)?;
            } else if has_set_operators && !members.is_empty() && self.cursor.eat("&&") {
                members += "&&";
            } else if self.has_sets() && !members.is_empty() && self.cursor.eat("--") {
                members += "--";
            } else if self.flavor == DotNet && !members.is_empty() && self.cursor.eat("-[") {
                let (kept, removed) = (class(&format!("[{members}]"), negated), self.class(depth + 1)?);
                return Ok(self.cursor.eat("]").then(|| format!("[{kept}--{removed}]")).ok_or("unclosed class")?);
            } else {
                members += &self.range()?;
            }
        }
        Ok(format!("[{}{members}]", if negated { "^" } else { "" }))
    }

    /// Reads `[:alpha:]`, if it comes next.
    fn named_class(&mut self) -> Result<Option<String>, SyntaxErrorReason> {
        let is_known = matches!(self.flavor, Pcre | Go | Ruby | PosixEre | Vim);
        let name = self.cursor.attempt(|cursor| {
            let negated = (is_known && cursor.eat("[:")).then(|| cursor.eat("^"))?;
            let name: String = std::iter::from_fn(|| cursor.next_if(|c| c.is_ascii_lowercase())).collect();
            cursor.eat(":]").then_some((name, negated))
        });
        name.map(|(name, negated)| Ok(class(&self.posix_class(&name)?, negated))).transpose()
    }

    /// Reads one member, or a range.
    fn range(&mut self) -> Result<String, SyntaxErrorReason> {
        let first = self.member()?;
        let operator = if self.has_sets() { "--" } else { "-[" };
        let is_subtraction = (self.flavor == DotNet || self.has_sets()) && self.cursor.rest.starts_with(operator);
        let is_range = self.cursor.rest.starts_with('-') && !self.cursor.rest.starts_with("-]") && !is_subtraction;
        let first = match first {
            Escape::Char(first) if is_range && self.cursor.eat("-") => first,
            Escape::Char(first) => return Ok(quoted(first)),
            Escape::Class(class) if is_range => return self.check_range_of_class(true).map(|()| class),
            Escape::Class(class) => return Ok(class),
        };
        match self.member()? {
            Escape::Char(last) if first <= last => Ok(format!("{}-{}", quoted(first), quoted(last))),
            Escape::Char(_) => Err("a range that runs backwards".to_owned()),
            Escape::Class(class) => self.check_range_of_class(false).map(|()| format!(r"{}\-{class}", quoted(first))),
        }
    }

    fn member(&mut self) -> Result<Escape, SyntaxErrorReason> {
        match (self.cursor.next().ok_or("unclosed class")?, self.flavor) {
            ('\\', Vim) => Ok(Escape::Char(self.vim_member().unwrap_or('\\'))),
            ('\\', PosixEre) if self.flags.contains('c') && self.cursor.rest.starts_with(['t', 'n', 'r', '\\']) => {
                self.escape()
            }
            (c, PosixEre) => Ok(Escape::Char(c)),
            ('\\', _) => self.escape(),
            (c, _) if self.has_sets() && "(){}|/-".contains(c) => {
                self.lacks(&format!("bare `{c}` in a class under the `v` flag"))
            }
            (c, _) => Ok(Escape::Char(c)),
        }
    }

    fn has_sets(&self) -> bool {
        self.flavor == JavaScript && self.flags.contains('v')
    }
}
