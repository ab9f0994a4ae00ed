//! Cuts a shell script into commands and words, and finds the word at the cursor.

use std::ops::Range;

use super::unescape::escape;
use crate::regex::render::Language::Shell;
use crate::regex::render::quote::{Escaping, Quote};
use crate::regex::syntax::cursor::Cursor;

/// Stands in a word's value for what the shell will expand there.
pub(super) const EXPANSION: char = '\u{fffc}';
/// Commands within commands are followed no deeper than this.
const DEEPEST: usize = 32;

#[derive(Debug, Default)]
pub(super) struct ShellWord {
    pub(super) range: Range<usize>,
    /// What the command gets. After `=~` it is the regex that bash makes of the word.
    pub(super) value: String,
}

/// The place of the cursor in its word.
#[derive(Debug)]
pub(super) struct Spot {
    /// The bytes of the word's value before it.
    pub(super) cursor: usize,
    /// The quotes around it.
    pub(super) quote: Option<Quote>,
    pub(super) is_in_escape: bool,
}

#[derive(Debug)]
pub(super) enum CursorContext {
    /// In the word `current` of a command. Between words it is an empty one. Redirections are left out.
    Word {
        words: Vec<ShellWord>,
        current: usize,
        spot: Spot,
    },
    HereDocument(Quote),
    /// In the commands that have these bytes between backticks.
    Backticks(Range<usize>),
    Comment,
}

/// One reading of a script.
pub(super) struct Script<'a> {
    source: &'a str,
    cursor: Cursor<'a>,
    offset: usize,
    depth: usize,
    /// The here-documents that start on the next line: the name of each, and whether it is raw.
    pending: Vec<(String, bool)>,
    /// Where the cursor is, once its word has been read and until its command has.
    spot: Option<Spot>,
    pub(super) place: Option<CursorContext>,
}

impl<'a> Script<'a> {
    pub(super) fn read(source: &'a str, offset: usize) -> Self {
        let (cursor, pending) = (Cursor::new(source), Vec::new());
        let mut script = Self { source, cursor, offset, depth: 0, pending, spot: None, place: None };
        script.commands(None);
        script
    }

    fn at(&self) -> usize {
        self.source.len() - self.cursor.rest.len()
    }

    /// Reads commands, up to and past `closer`.
    fn commands(&mut self, closer: Option<char>) {
        let outer = self.spot.take();
        self.depth += 1;
        let mut open = 0;
        loop {
            self.command();
            if self.arithmetic() {
                continue;
            }
            match self.cursor.next() {
                Some('(') => open += 1,
                Some(')') if open > 0 => open -= 1,
                Some('\n') => self.line_break(),
                next if next.is_none() || next == closer => break,
                _ => {}
            }
        }
        self.depth -= 1;
        self.spot = outer;
    }

    /// Reads words, up to the operator that ends their command.
    fn command(&mut self) {
        let (mut words, mut current) = (Vec::<ShellWord>::new(), None);
        let mut redirection = "";
        loop {
            while self.at() != self.offset && (self.cursor.eat("\\\n") || self.cursor.eat("\\\r\n")) {}
            let (start, had_spot) = (self.at(), self.spot.is_some());
            if self.cursor.rest.starts_with('#') && start != self.offset {
                self.cursor.rest = self.cursor.rest.trim_start_matches(|c| c != '\n');
                self.place =
                    self.place.take().or((start..=self.at()).contains(&self.offset).then_some(CursorContext::Comment));
            }
            let word = self.word(words.last().is_some_and(|word| word.value == "=~"));
            let (is_current, is_word) = (self.spot.is_some() && !had_spot, !word.range.is_empty());
            if is_word && matches!(redirection, "<<" | "<<-") && word.value.starts_with(|c: char| !c.is_ascii_digit()) {
                self.pending.push((word.value.clone(), word.value.len() != word.range.len()));
            }
            let is_descriptor =
                word.value.len() == 1 && word.range.len() == 1 && self.cursor.rest.starts_with(['<', '>']);
            if is_current && !redirection.is_empty() {
                self.place = self.spot.take().map(|spot| CursorContext::Word { words: vec![word], current: 0, spot });
            } else if is_current || (is_word && redirection.is_empty() && !is_descriptor) {
                current = current.or(is_current.then_some(words.len()));
                words.push(word);
            }
            redirection = if is_word { "" } else { redirection };
            if let Some(operator) =
                ["<<<", "<<-", "<<", ">&", "<&", "<", ">"].into_iter().find(|it| self.cursor.eat(it))
            {
                redirection = operator;
            } else if self.cursor.next_if(|c| " \t\r".contains(c)).is_none() {
                break;
            }
        }
        if let Some((current, spot)) = current.zip(self.spot.take()) {
            self.place.get_or_insert(CursorContext::Word { words, current, spot });
        }
    }

    /// Reads a word, which may be empty. After `=~` it `is_operand`, and parentheses and bars belong to it.
    fn word(&mut self, is_operand: bool) -> ShellWord {
        let (start, mut value) = (self.at(), String::new());
        let (mut quote, mut open) = (None::<Quote>, 0);
        loop {
            self.notice(&value, quote.as_ref(), false);
            let escaping = quote.as_ref().map(|quote| quote.escaping);
            let ends = |c: char| match c {
                '(' | '|' if is_operand => false,
                _ => c == '\n' || (open == 0 && " \t\r;&|()<>".contains(c)),
            };
            let (before, is_substitution) = (self.cursor.rest, self.cursor.rest.starts_with("<("));
            let Some(c) = self.cursor.next_if(|c| quote.is_some() || is_substitution || !ends(c)) else { break };
            let literal = match (c, escaping) {
                _ if quote.take_if(|quote| quote.mark == c).is_some() => None,
                (_, Some(Escaping::Plain(_))) => Some(c),
                ('\\', _) => {
                    self.notice(&value, quote.as_ref(), true);
                    self.escaped(escaping)
                }
                (_, Some(Escaping::Full)) => Some(c),
                ('$', None) if self.cursor.eat("'") => {
                    quote = Quote::opened(Shell, "$", "'");
                    None
                }
                ('\'' | '"', None) => {
                    quote = Quote::opened(Shell, "", before);
                    None
                }
                ('$' | '`', _) | ('<', None) if self.expansion(c) => Some(EXPANSION),
                (_, None) => {
                    open += i32::from(c == '(') - i32::from(c == ')');
                    value.push(c);
                    None
                }
                _ => Some(c),
            };
            value.extend(literal.filter(|&c| is_operand && r"\.*+?()[{|^$".contains(c)).map(|_| '\\'));
            value.extend(literal);
        }
        ShellWord { range: start..self.at(), value }
    }

    fn notice(&mut self, value: &str, quote: Option<&Quote>, is_in_escape: bool) {
        if self.at() == self.offset && self.place.is_none() && self.spot.is_none() {
            self.spot = Some(Spot { cursor: value.len(), quote: quote.cloned(), is_in_escape });
        }
    }

    /// What a backslash and the next character stand for.
    fn escaped(&mut self, escaping: Option<Escaping>) -> Option<char> {
        match escaping {
            Some(Escaping::Full) => {
                escape(&mut self.cursor, Shell).or_else(|| self.cursor.next_if(|c| c == '\\')).or(Some('\\'))
            }
            _ if self.cursor.eat("\n") || self.cursor.eat("\r\n") => None,
            Some(_) => self.cursor.next_if(|c| "\\\"$`".contains(c)).or(Some('\\')),
            None => self.cursor.next(),
        }
    }

    /// Reads the rest of an expansion that starts with `first`, if one does.
    fn expansion(&mut self, first: char) -> bool {
        if first == '`' {
            let start = self.at();
            while let Some(c) = self.cursor.next_if(|c| c != '`') {
                self.cursor.next_if(|_| c == '\\');
            }
            if (start..=self.at()).contains(&self.offset) {
                self.place = Some(CursorContext::Backticks(start..self.at()));
            }
            self.cursor.eat("`");
        } else if self.arithmetic() {
            return true;
        } else if self.depth < DEEPEST && self.cursor.eat("(") {
            self.commands(Some(')'));
        } else if self.cursor.eat("{") {
            self.cursor.rest = self.cursor.rest.trim_start_matches(|c| c != '}' && c != '\n');
            self.cursor.eat("}");
        } else if self.cursor.next_if(|c| "@*#?-$!".contains(c)).is_none() {
            let name = std::iter::from_fn(|| self.cursor.next_if(|c| c.is_ascii_alphanumeric() || c == '_'));
            return name.count() > 0;
        }
        true
    }

    /// Skips `((…))` if it comes next. There `<<` is a shift.
    fn arithmetic(&mut self) -> bool {
        let is_next = self.cursor.eat("((");
        let mut open = if is_next { 2 } else { 0 };
        while let Some(c) = self.cursor.next_if(|_| open > 0) {
            open += i32::from(c == '(') - i32::from(c == ')');
        }
        is_next
    }

    /// Reads the here-documents that follow a line break.
    fn line_break(&mut self) {
        for (name, is_raw) in std::mem::take(&mut self.pending) {
            let start = self.at();
            let lines = self.cursor.rest.split_inclusive('\n').take_while(|line| line.trim() != name);
            self.cursor.rest = &self.cursor.rest[lines.map(str::len).sum()..];
            if (start..self.at()).contains(&self.offset) {
                self.place = Some(CursorContext::HereDocument(Quote::here_document(Shell, is_raw)));
            }
            self.cursor.rest = self.cursor.until("\n").map_or("", |_| self.cursor.rest);
        }
    }
}
