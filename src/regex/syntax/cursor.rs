//! A cursor over text, which also reads the numbers in escapes.

/// What is left to read.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(crate) rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(rest: &'a str) -> Self {
        Self { rest }
    }

    pub(crate) fn next(&mut self) -> Option<char> {
        self.next_if(|_| true)
    }

    pub(crate) fn next_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        let next = self.rest.chars().next().filter(|&c| is_wanted(c))?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// Reads `text` if it comes next.
    pub(crate) fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    /// Reads past `end`, and returns what came before it.
    pub(crate) fn until(&mut self, end: &str) -> Option<&'a str> {
        let before;
        (before, self.rest) = self.rest.split_once(end)?;
        Some(before)
    }

    /// Reads nothing if `read` fails.
    pub(crate) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// A number of up to `most` digits.
    pub(crate) fn number(&mut self, radix: u32, most: usize) -> Option<u32> {
        let digits = self.rest.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let number = u32::from_str_radix(&self.rest[..digits], radix).ok()?;
        self.rest = &self.rest[digits..];
        Some(number)
    }

    /// A character given by up to `most` digits, by any number in braces, or as two surrogates.
    pub(crate) fn code_point(&mut self, radix: u32, most: usize) -> Option<char> {
        if self.eat("{") {
            return self.number(radix, 8).filter(|_| self.eat("}")).and_then(char::from_u32);
        }
        let code = self.number(radix, most)?;
        if (0xd800..0xdc00).contains(&code) && self.eat(r"\u") {
            return char::decode_utf16([code as u16, self.number(16, 4)? as u16]).next()?.ok();
        }
        char::from_u32(code)
    }
}
