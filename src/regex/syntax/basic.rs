//! Reads the operators of POSIX's basic regexes, as GNU's `grep` and `sed` do.

use super::translate::{SyntaxErrorReason, Translator};

impl Translator<'_> {
    /// Translates the piece that starts with `c`.
    pub(super) fn basic_piece(&mut self, c: char) -> Result<(), SyntaxErrorReason> {
        let rest = self.cursor.rest;
        match c {
            '^' if !self.starts_branch() => self.literal(c),
            '$' if !(rest.is_empty() || rest.starts_with(r"\)") || rest.starts_with(r"\|")) => self.literal(c),
            '*' if self.atom.is_none() => self.literal(c),
            '(' | ')' | '|' | '+' | '?' | '{' => self.literal(c),
            '\\' => match self.cursor.next_if(|next| "()|+?{".contains(next)) {
                Some('(') => self.open_capture("")?,
                Some('{') => self.basic_count()?,
                Some(operator @ ('+' | '?')) if self.atom.is_none() => self.literal(operator),
                Some(operator) => self.perl_piece(operator)?,
                None => self.perl_piece(c)?,
            },
            _ => self.perl_piece(c)?,
        }
        Ok(())
    }

    fn basic_count(&mut self) -> Result<(), SyntaxErrorReason> {
        let min = self.cursor.number(10, 9);
        let max = if self.cursor.eat(",") { self.cursor.number(10, 9) } else { Some(min.ok_or("an empty count")?) };
        if !self.cursor.eat(r"\}") {
            return Err("unclosed count".to_owned());
        }
        self.repeat((min.unwrap_or(0), max), "")
    }

    fn starts_branch(&self) -> bool {
        self.atom.is_none() && (self.out.is_empty() || self.out.ends_with(['(', '|']))
    }
}
