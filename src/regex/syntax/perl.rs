//! Reads the operators of the flavors that descend from egrep: all but Vim.

use super::cursor::Cursor;
use super::escapes::{ASTRAL, Escape};
use super::translate::{SyntaxErrorReason, Translator, quoted};
use crate::regex::render::Flavor::{DotNet, Go, Java, JavaScript, Pcre, PosixEre, Python, Ruby};
use crate::regex::render::{BETWEEN_CHARACTERS, SURROGATES};

impl Translator<'_> {
    /// Translates the piece that starts with `c`.
    pub(super) fn perl_piece(&mut self, c: char) -> Result<(), SyntaxErrorReason> {
        match c {
            _ if self.mode.is_verbose && c.is_ascii_whitespace() => {}
            '#' if self.mode.is_verbose => self.cursor.rest = self.cursor.rest.trim_start_matches(|c| c != '\n'),
            '^' | '$' => self.assertion(c.encode_utf8(&mut [0; 4])),
            '.' if self.mode.is_dot_all => self.atom("(?s:.)"),
            '.' => self.atom(&format!(r"[^\n{}]", String::from_iter(self.flavor.dialect().dot_refuses))),
            '|' => self.or(),
            '(' if self.cursor.eat(&BETWEEN_CHARACTERS[1..]) => {}
            '(' => self.group()?,
            ')' => self.close()?,
            // Two surrogates are one character to us.
            '[' if self.cursor.eat(&format!("{SURROGATES}]{{2}}")) => self.atom(ASTRAL),
            '[' if matches!(self.flavor, Pcre | PosixEre) && is_class_name(self.cursor.rest) => {
                return Err("a name such as `[:digit:]` belongs inside brackets, as in `[[:digit:]]`".to_owned());
            }
            '[' => self.brackets()?,
            '*' => self.quantifier((0, None), false)?,
            '+' => self.quantifier((1, None), false)?,
            '?' => self.quantifier((0, Some(1)), false)?,
            '{' => match self.count() {
                Some(count) => self.quantifier(count, true)?,
                None if self.is_strict() || self.flavor == Java => {
                    return self.lacks("`{` without a count or a backslash");
                }
                None => self.literal(c),
            },
            '}' | ']' if self.is_strict() => return self.lacks(&format!("lone `{c}` under the `u` flag")),
            '\\' => self.backslash()?,
            _ => self.literal(c),
        }
        Ok(())
    }

    /// The bounds after a `{`, if it starts a count.
    fn count(&mut self) -> Option<(u32, Option<u32>)> {
        let may_omit_min = matches!(self.flavor, Python | Ruby | PosixEre);
        self.cursor.attempt(|cursor| {
            let min = cursor.number(10, 9);
            let max = if cursor.eat(",") { cursor.number(10, 9) } else { Some(min?) };
            let min = min.or(may_omit_min.then_some(0))?;
            cursor.eat("}").then_some((min, max))
        })
    }

    fn quantifier(&mut self, count: (u32, Option<u32>), in_braces: bool) -> Result<(), SyntaxErrorReason> {
        let suffixes = match self.flavor {
            PosixEre => "",
            Ruby if in_braces && Some(count.0) == count.1 => "",
            Ruby if in_braces => "?",
            JavaScript | Go | DotNet => "?",
            _ => "?+",
        };
        let suffix = self.cursor.next_if(|c| suffixes.contains(c));
        self.repeat(count, &String::from_iter(suffix))
    }

    fn group(&mut self) -> Result<(), SyntaxErrorReason> {
        if !self.cursor.eat("?") {
            return self.open_capture("");
        }
        if self.flavor == PosixEre {
            return self.lacks("`(?`");
        }
        if let Some(kind) = ["=", "!", "<=", "<!", ">"].into_iter().find(|kind| self.cursor.eat(kind)) {
            self.backtracks = true;
            return match (self.flavor, kind) {
                (Go | JavaScript, ">") => self.lacks("atomic groups"),
                (Go, _) => self.lacks("lookaround"),
                _ => self.open(&format!("(?{kind}")),
            };
        }
        if let Some(opening) = ["P<", "<", "'"].into_iter().find(|opening| self.cursor.eat(opening)) {
            let is_known = match opening {
                "P<" => matches!(self.flavor, Pcre | Python | Go),
                "<" => self.flavor != Python,
                _ => matches!(self.flavor, Pcre | DotNet | Ruby),
            };
            let name = self.name(if opening == "'" { "'" } else { ">" })?;
            self.check_name(name)?;
            return if is_known { self.open_capture(name) } else { self.lacks(&format!("`(?{opening}`")) };
        }
        if self.cursor.eat("P=") {
            return if matches!(self.flavor, Pcre | Python) { self.named_reference(")") } else { self.lacks("`(?P=`") };
        }
        if self.cursor.eat("#") {
            if matches!(self.flavor, JavaScript | Go | Java) {
                return self.lacks("`(?#`");
            }
            return self.cursor.until(")").map(drop).ok_or_else(|| "unclosed comment".to_owned());
        }
        self.flags()
    }

    /// Reads the rest of `(?i)` or of `(?i-x:`. The flag `m` is always in effect.
    fn flags(&mut self) -> Result<(), SyntaxErrorReason> {
        let (mut mode, mut is_on, mut kept) = (self.mode, true, String::new());
        let end = loop {
            let flag = self.cursor.next().ok_or("unclosed group")?;
            self.check_flag(flag)?;
            match (flag, self.flavor) {
                (end @ (':' | ')'), _) => break end,
                ('-', _) => is_on = false,
                (flag @ 'i', _) | (flag @ 'U', Pcre | Go) if !kept.contains(flag) => {
                    kept.extend((!is_on && !kept.contains('-')).then_some('-').into_iter().chain([flag]));
                }
                ('x', _) => mode.is_verbose = is_on,
                ('a', _) => mode.is_unicode = Some(!is_on),
                ('U', Java) | ('u', Pcre | Ruby) => mode.is_unicode = Some(is_on),
                ('s', _) | ('m', Ruby) => mode.is_dot_all = is_on && self.is_multiline(),
                ('m' | 'u' | 'd' | 'n', _) => {}
                _ => return Err("a kind of group that cannot be previewed".to_owned()),
            }
        };
        match end {
            ':' => self.open(&format!("(?{kept}:"))?,
            _ if self.flavor == Python && !(is_on && matches!(self.out.as_str(), "" | "(?i)")) => {
                return self.lacks("flags for the whole regex except at its start");
            }
            _ if kept.is_empty() => {}
            _ => self.assertion(&format!("(?{kept})")),
        }
        self.mode = mode;
        Ok(())
    }

    fn backslash(&mut self) -> Result<(), SyntaxErrorReason> {
        let flavor = self.flavor;
        let start = self.cursor;
        match (self.cursor.next().ok_or("a backslash with nothing after it")?, flavor) {
            (edge @ ('b' | 'B'), _) | (edge @ ('<' | '>'), PosixEre) => self.word_edge(edge),
            ('y', PosixEre) if self.flags.contains('c') => self.word_edge('b'),
            ('A', Pcre | Python | Go | Java | DotNet | Ruby) if self.is_multiline() => self.assertion(r"\A"),
            ('z', Pcre | Go | Java | DotNet | Ruby) | ('Z', Python) if self.is_multiline() => self.assertion(r"\z"),
            ('Z', Pcre | Java | DotNet | Ruby) if self.is_multiline() => self.assertion(r"(?=\n?\z)"),
            ('A', Pcre | Python | Go | Java | DotNet | Ruby) | ('`', PosixEre) => self.assertion("^"),
            (letter @ 'z', Python) | (letter @ 'Z', Go) => return self.lacks(&format!("`\\{letter}`")),
            ('z' | 'Z', Pcre | Python | Go | Java | DotNet | Ruby) | ('\'', PosixEre) => self.assertion("$"),
            ('K', Pcre | Ruby) => {
                self.backtracks = true;
                self.assertion(r"\K");
            }
            ('Q', Pcre | Java | Go) => {
                let text = self.cursor.until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.cursor.rest));
                text.chars().for_each(|c| self.literal(c));
            }
            ('-', _) if self.is_strict() => return self.lacks(r"`\-` outside a class under the `u` flag"),
            ('1'..='3', _) if flavor != PosixEre && is_octal(start.rest) => self.escaped_atom(start)?,
            ('1'..='9' | 'k', Go) => return self.lacks("backreferences"),
            (digit @ '1'..='9', _) => {
                let (first, groups) = (digit as usize - '0' as usize, self.captures.len());
                let is_group = |number: &usize| flavor != PosixEre && *number <= groups;
                let both =
                    self.cursor.attempt(|cursor| Some(first * 10 + cursor.number(10, 1)? as usize).filter(is_group));
                self.backreference(both.unwrap_or(first))?;
            }
            ('k', Pcre | JavaScript | Java | DotNet | Ruby) if self.cursor.eat("<") => self.named_reference(">")?,
            _ => self.escaped_atom(start)?,
        }
        Ok(())
    }

    fn named_reference(&mut self, end: &str) -> Result<(), SyntaxErrorReason> {
        let name = self.name(end)?;
        self.backreference(self.captures.iter().position(|&known| known == name).map_or(0, |index| index + 1))
    }
}

impl<'a> Translator<'a> {
    /// Reads from `start` again, as an escape that stands for a character or a class.
    fn escaped_atom(&mut self, start: Cursor<'a>) -> Result<(), SyntaxErrorReason> {
        self.cursor = start;
        match self.escape()? {
            Escape::Char(c) => self.atom(&quoted(c)),
            Escape::Class(class) => self.atom(&class),
        }
        Ok(())
    }

    fn name(&mut self, end: &str) -> Result<&'a str, SyntaxErrorReason> {
        let is_name = |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        Ok(self.cursor.until(end).filter(is_name).ok_or("a malformed group name")?)
    }
}

/// Whether the rest of a class is only a name, as in `[:digit:]`.
fn is_class_name(rest: &str) -> bool {
    let name = rest.strip_prefix(':').filter(|name| name.starts_with(|c: char| c.is_ascii_lowercase()));
    name.is_some_and(|name| name.trim_start_matches(|c: char| c.is_ascii_lowercase()).starts_with(":]"))
}

fn is_octal(escape: &str) -> bool {
    matches!(escape.as_bytes(), [b'0'..=b'7', b'0'..=b'7', b'0'..=b'7', ..])
}
