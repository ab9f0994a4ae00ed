//! Reads the escapes that stand for a character, a class or the edge of a word.

use super::source_tree::Token;
use super::translate::{SyntaxErrorReason, Translator};
use crate::regex::render::Flavor::{DotNet, Go, Java, JavaScript, Pcre, PosixEre, Python, Ruby, Vim};

pub(super) const ASTRAL: &str = r"[\x{10000}-\x{10ffff}]";
const ASCII_WORD: &str = "[0-9A-Za-z_]";

/// One member of a class, or one atom.
pub(super) enum Escape {
    Char(char),
    /// In the output's syntax, fit to stand inside brackets or outside.
    Class(String),
}

impl Translator<'_> {
    /// Reads what follows a backslash, and means the same inside brackets and outside.
    pub(super) fn escape(&mut self) -> Result<Escape, SyntaxErrorReason> {
        let start = self.cursor;
        let letter = self.cursor.next().ok_or("a backslash with nothing after it")?;
        let class = |members: &str| Ok(Escape::Class(class(members, letter.is_uppercase())));
        let code = match (letter, self.flavor) {
            ('t' | 'n' | 'r', PosixEre) if self.flags.contains('c') => {
                "tnr".find(letter).map(|at| ['\t', '\n', '\r'][at])
            }
            ('w' | 'W', PosixEre) => return class(r"[\p{L}\d_]"),
            ('s' | 'S', PosixEre) => return class(r"[\t-\r ]"),
            ('0'..='9' | 'A'..='Z' | 'a'..='z', PosixEre) => return self.lacks(&format!("`\\{letter}`")),
            ('d' | 'D' | 'w' | 'W' | 's' | 'S', _) => return class(self.shorthand(letter.to_ascii_lowercase())),
            ('h' | 'H', Ruby) => return class("[0-9A-Fa-f]"),
            ('h' | 'H', Pcre | Java) => return class(r"[\t\p{Zs}]"),
            ('v' | 'V' | 'R', Pcre | Java) | ('R', Ruby) => {
                return Ok(Escape::Class(self::class(r"[\n-\r\x85\x{2028}\x{2029}]", letter == 'V')));
            }
            ('p' | 'P', _) if self.is_legacy => return self.lacks(r"`\p` without the `u` flag"),
            ('p' | 'P', Pcre | JavaScript | Go | Java | DotNet | Ruby) => return class(&self.property()?),
            ('t', _) => Some('\t'),
            ('n', _) => Some('\n'),
            ('r', _) => Some('\r'),
            ('f', _) => Some('\x0c'),
            ('v', _) => Some('\x0b'),
            ('b', _) => Some('\x08'),
            ('a', Pcre | Python | Go | Java | DotNet | Ruby) => Some('\x07'),
            ('e', Pcre | Java | DotNet | Ruby) => Some('\x1b'),
            ('c', Pcre | JavaScript | Java | DotNet | Ruby) => {
                self.cursor.next_if(|c| c.is_ascii_graphic()).map(|c| char::from(c.to_ascii_uppercase() as u8 ^ 0x40))
            }
            ('0', _) => char::from_u32(self.cursor.number(8, 2).unwrap_or(0)),
            ('1'..='7', Pcre | Python | Go | DotNet | Ruby | JavaScript) if !self.is_strict() => {
                self.cursor = start;
                self.cursor.number(8, 3).and_then(char::from_u32)
            }
            ('x', _) => self.numbered(letter, 2)?,
            ('u', Python | JavaScript | Java | DotNet | Ruby) => self.numbered(letter, 4)?,
            ('U', Python) => self.numbered(letter, 8)?,
            _ if self.is_legacy && letter.is_ascii_alphabetic() => Some(letter),
            _ if self.is_strict() && !self.is_escapable(letter) => {
                return self.lacks(&format!("`\\{letter}` under the `u` flag"));
            }
            _ if letter.is_ascii_alphanumeric() => {
                return Err(format!("`\\{letter}` is unknown in {} or cannot be previewed", self.flavor.name()));
            }
            _ => Some(letter),
        };
        Ok(Escape::Char(code.ok_or("an escape that names no character")?))
    }

    fn numbered(&mut self, letter: char, digits: usize) -> Result<Option<char>, SyntaxErrorReason> {
        self.check_number(letter, digits)?;
        Ok(self.cursor.code_point(16, digits))
    }

    /// Whether JavaScript allows a backslash before `c` under the `u` or `v` flag.
    fn is_escapable(&self, c: char) -> bool {
        r"\.*+?()[]{}|^$/-".contains(c) || (self.flags.contains('v') && "&!#%,:;<=>@`~".contains(c))
    }

    /// What `\d`, `\w` or `\s` means here.
    fn shorthand(&self, letter: char) -> &'static str {
        let shorthands = &self.flavor.dialect().shorthands;
        match (self.mode.is_unicode, letter) {
            (Some(false), 'd') => "[0-9]",
            (Some(false), 'w') => ASCII_WORD,
            (Some(false), _) => r"[\t-\r ]",
            (Some(true), 'd') => r"[\d]",
            (Some(true), 'w') => r"[\p{L}\p{N}_]",
            (Some(true), _) => r"[\s]",
            (None, _) => {
                let named = shorthands.iter().find(|name| name.text.chars().eq(['\\', letter]));
                named.map_or("", |name| name.surely.syntax())
            }
        }
    }

    /// The class that `\p` and what follows stand for.
    fn property(&mut self) -> Result<String, SyntaxErrorReason> {
        let name = match self.cursor.next() {
            Some('{') => self.cursor.until("}").map(str::to_owned),
            letter => letter.map(String::from),
        };
        let name = name.filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || "^=_- ".contains(c)));
        let name = name.ok_or("a malformed property name")?;
        let (negated, name) = name.strip_prefix('^').map_or((false, name.as_str()), |name| (true, name));
        let lowercase = name.to_lowercase();
        let members = match (name, self.flavor) {
            ("Cs", DotNet) => ASTRAL.to_owned(),
            (_, Java | Ruby | Pcre) if POSIX_CLASSES.contains(&lowercase.as_str()) => self.posix_class(&lowercase)?,
            _ => format!(r"[\p{{{name}}}]"),
        };
        regex_syntax::parse(&members).map_err(|_| format!("unknown property `{name}`"))?;
        Ok(class(&members, negated))
    }

    /// The class that `[:name:]` stands for.
    pub(super) fn posix_class(&self, name: &str) -> Result<String, SyntaxErrorReason> {
        let is_unicode = self.mode.is_unicode.unwrap_or(matches!(self.flavor, PosixEre | Ruby));
        Ok(match name {
            "alpha" if is_unicode => r"[\p{L}]".to_owned(),
            "alnum" if is_unicode => r"[\p{L}\d]".to_owned(),
            "upper" | "lower" if is_unicode || self.flavor == Vim => format!(r"[\p{{{name}}}]"),
            _ if POSIX_CLASSES.contains(&name) => format!("[[:{name}:]]"),
            _ => return Err(format!("unknown class `[:{name}:]`")),
        })
    }

    /// Writes `\b`, `\B`, `\<` or `\>`.
    pub(super) fn word_edge(&mut self, edge: char) {
        let is_unicode = self.mode.is_unicode.unwrap_or(!matches!(self.flavor, Pcre | JavaScript | Go));
        let word = ASCII_WORD;
        self.tokens.push(Token::WordEdge(edge));
        self.write_operator(&match edge {
            _ if is_unicode || matches!(edge, '<' | '>') => format!(r"\{edge}"),
            _ if !self.backtracks => format!(r"(?-u:\{edge})"),
            // `fancy-regex` cannot turn Unicode off.
            'b' => format!("(?:(?<!{word})(?={word})|(?<={word})(?!{word}))"),
            _ => format!("(?:(?<={word})(?={word})|(?<!{word})(?!{word}))"),
        });
    }
}

const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "word",
    "xdigit",
];

/// A class in brackets, or its complement.
pub(super) fn class(members: &str, negated: bool) -> String {
    if negated { format!("[^{members}]") } else { members.to_owned() }
}
