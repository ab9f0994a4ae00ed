//! Reads Vim's operators.

use super::cursor::Cursor;
use super::escapes::class;
use super::source_tree::Token;
use super::translate::{SyntaxErrorReason, Translator, quoted};

impl Translator<'_> {
    /// Translates the piece that starts with `first`.
    pub(super) fn vim_piece(&mut self, first: char) -> Result<(), SyntaxErrorReason> {
        let matches_line_break = first == '\\' && self.cursor.rest.starts_with('_');
        let start = self.out.len();
        self.read_vim_operator(first)?;
        // A class matches a line break if and only if it follows `\_`.
        if self.is_multiline() && self.atom == Some(start) {
            let atom = self.out.split_off(start);
            self.out += &match matches_line_break {
                true => format!(r"(?:{atom}|\n)"),
                false if atom.starts_with('[') => format!(r"[{atom}&&[^\n]]"),
                false => atom,
            };
        }
        Ok(())
    }

    fn read_vim_operator(&mut self, first: char) -> Result<(), SyntaxErrorReason> {
        let is_escaped = first == '\\';
        let c = if is_escaped { self.cursor.next().unwrap_or(first) } else { first };
        if is_escaped && (c.is_ascii_alphanumeric() || c == '_') {
            return self.vim_letter(c);
        }
        let bare_operators = match self.magic {
            'v' => "^$.*[~()|+?={@%<>&",
            'm' => "^$.*[~",
            'M' => "^$",
            _ => "",
        };
        let is_operator = bare_operators.contains(c) != is_escaped;
        let ends_branch =
            |rest: &str| rest.is_empty() || [r"\|", r"\)", r"\c", r"\C", r"\n"].iter().any(|end| rest.starts_with(end));
        match if is_operator { c } else { ' ' } {
            '^' if self.magic == 'v' || self.atom.is_none() || self.out.ends_with(&quoted('\n')) => self.assertion("^"),
            '$' if self.magic == 'v' || ends_branch(self.cursor.rest) => self.assertion("$"),
            '.' => self.atom("."),
            '[' if self.cursor.rest.contains(']') => self.brackets()?,
            '(' => self.open_capture("")?,
            ')' => self.close()?,
            '|' => self.or(),
            '*' if self.atom.is_some() => self.repeat((0, None), "")?,
            '+' => self.repeat((1, None), "")?,
            '?' | '=' => self.repeat((0, Some(1)), "")?,
            '{' => self.vim_count()?,
            '<' | '>' => self.word_edge(c),
            '@' => self.vim_lookaround()?,
            '%' if self.cursor.eat("(") => self.open("(?:")?,
            '%' => {
                let c = self.cursor.attempt(numbered).ok_or(r"a kind of `\%` that cannot be previewed")?;
                self.literal(c);
            }
            '~' | '&' => return Err(format!("`{c}` cannot be previewed")),
            _ => self.literal(c),
        }
        Ok(())
    }

    fn vim_letter(&mut self, letter: char) -> Result<(), SyntaxErrorReason> {
        match letter {
            'v' | 'm' | 'M' | 'V' => self.magic = letter,
            'c' => self.ignores_case = true,
            '_' => match self.cursor.next().ok_or(r"nothing after `\_`")? {
                '[' => self.brackets()?,
                '.' => self.atom("."),
                edge @ ('^' | '$') => self.assertion(&edge.to_string()),
                letter => self.vim_class(letter)?,
            },
            'C' => {}

            'z' if self.cursor.eat("s") => self.assertion(r"\K"),
            'z' if self.cursor.eat("e") => {
                self.open("(?=")?;
                self.open.iter_mut().rev().take(1).for_each(|group| group.ends_with_branch = true);
                self.tokens.push(Token::MatchEnd);
            }
            '1'..='9' => self.backreference(letter as usize - '0' as usize)?,
            _ => match control(letter) {
                Some(c) => self.literal(c),
                None => self.vim_class(letter)?,
            },
        }
        Ok(())
    }

    fn vim_class(&mut self, letter: char) -> Result<(), SyntaxErrorReason> {
        let members = match letter.to_ascii_lowercase() {
            'd' => "[0-9]",
            'w' => "[0-9A-Za-z_]",
            's' => r"[ \t]",
            'a' => "[A-Za-z]",
            'l' => "[a-z]",
            'u' => "[A-Z]",
            'x' => "[0-9A-Fa-f]",
            'o' => "[0-7]",
            'h' => "[A-Za-z_]",
            'k' | 'i' if letter.is_lowercase() => r"\w",
            _ => return Err(format!("`\\{letter}` is unknown in vim or cannot be previewed")),
        };
        self.atom(&class(members, letter.is_uppercase()));
        Ok(())
    }

    fn vim_count(&mut self) -> Result<(), SyntaxErrorReason> {
        let is_lazy = self.cursor.eat("-");
        let min = self.cursor.number(10, 9);
        let max = if self.cursor.eat(",") { self.cursor.number(10, 9) } else { min };
        if !self.cursor.eat("}") && !self.cursor.eat(r"\}") {
            return Err("unclosed count".to_owned());
        }
        self.repeat((min.unwrap_or(0), max), if is_lazy { "?" } else { "" })
    }

    /// Vim writes lookaround after the atom that it applies to.
    fn vim_lookaround(&mut self) -> Result<(), SyntaxErrorReason> {
        self.cursor.number(10, 9);
        let kind = ["=", "!", "<=", "<!", ">"].into_iter().find(|kind| self.cursor.eat(kind));
        let (start, kind) = self.atom.take().zip(kind).ok_or("malformed lookaround")?;
        self.wrap(start, &format!("(?{kind}"));
        self.tokens.push(Token::PostfixGroup(format!("(?{kind}")));
        Ok(())
    }

    /// Reads what follows a backslash in brackets; nothing where the backslash stands for itself.
    pub(super) fn vim_member(&mut self) -> Option<char> {
        self.cursor.attempt(numbered).or_else(|| {
            self.cursor.attempt(|cursor| cursor.next().and_then(|c| control(c).or(r"\]^-".contains(c).then_some(c))))
        })
    }
}

/// Reads a character by its number, as in `d123` or `u00a0`.
fn numbered(cursor: &mut Cursor<'_>) -> Option<char> {
    let (radix, most) = match cursor.next()? {
        'd' => (10, 7),
        'o' => (8, 3),
        'x' => (16, 2),
        'u' => (16, 4),
        'U' => (16, 8),
        _ => return None,
    };
    char::from_u32(cursor.number(radix, most)?)
}

fn control(letter: char) -> Option<char> {
    "etrnb".find(letter).map(|at| char::from(b"\x1b\t\r\n\x08"[at]))
}
