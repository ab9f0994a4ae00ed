//! The symbols that a grammar is learned over: characters, or tokens.

use rustc_hash::FxHashMap;

const QUOTES: [&str; 5] = ["\"\"\"", "'''", "\"", "'", "`"];
const BLANKS: [char; 3] = [' ', '\t', '\n'];
const BLOCK_COMMENT: &str = "/*";
/// What starts a comment in some language.
pub(super) const COMMENT_MARKERS: [&str; 6] = ["#", "//", BLOCK_COMMENT, "--", ";", "%"];

/// The place of a symbol in a [`Lexicon`].
pub(super) type TokenId = u32;

/// What sort of text a token is. Over characters, all are [`TerminalKind::Other`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TerminalKind {
    Name,
    Number,
    /// Text between two of this quote.
    Quoted(&'static str),
    /// Text from this marker to the end of the line, or from `/*` to `*/`.
    Comment(&'static str),
    /// Spaces, tabs and line breaks.
    Blank,
    /// One character.
    Other,
}

#[derive(Debug)]
pub(super) struct Lexicon {
    over_tokens: bool,
    /// What starts a comment in this language.
    pub comment_markers: Vec<&'static str>,
    entries: Vec<(String, TerminalKind)>,
    numbers: FxHashMap<String, TokenId>,
    invented: Vec<TokenId>,
}

impl Lexicon {
    pub(super) fn new(over_tokens: bool) -> Self {
        let (comment_markers, entries, numbers, invented) = Default::default();
        Self { over_tokens, comment_markers, entries, numbers, invented }
    }

    /// The symbols of `text`, which spell it again when joined.
    pub(super) fn read(&mut self, mut text: &str) -> Vec<TokenId> {
        let mut word = Vec::new();
        while let Some(first) = text.chars().next() {
            let token = if self.over_tokens { long_token(text, first, &self.comment_markers) } else { None };
            let (length, kind) = token.unwrap_or((first.len_utf8(), TerminalKind::Other));
            word.push(self.intern(&text[..length], kind));
            text = &text[length..];
        }
        word
    }

    /// The text of `word`; `None` if two of its tokens would run together into one.
    pub(super) fn spell(&self, word: &[TokenId]) -> Option<String> {
        let run_together = |pair: &[TokenId]| match (self.kind(pair[0]), self.kind(pair[1])) {
            (TerminalKind::Name | TerminalKind::Number, TerminalKind::Name | TerminalKind::Number)
            | (TerminalKind::Blank, TerminalKind::Blank) => true,
            (TerminalKind::Comment(marker), _) => marker != BLOCK_COMMENT && !self.text(pair[1]).starts_with('\n'),
            _ => false,
        };
        (!word.windows(2).any(run_together)).then(|| word.iter().map(|&token| self.text(token)).collect())
    }

    pub(super) fn text(&self, token: TokenId) -> &str {
        &self.entries[token as usize].0
    }

    pub(super) fn kind(&self, token: TokenId) -> TerminalKind {
        self.entries[token as usize].1
    }

    /// A token of this kind that has not been seen; `None` for kinds whose members are all distinct.
    pub(super) fn invent(&mut self, kind: TerminalKind) -> Option<TokenId> {
        let (before, letter, after) = match kind {
            TerminalKind::Name => ("", "q", ""),
            TerminalKind::Number => ("", "7", ""),
            TerminalKind::Quoted(quote) => (quote, "q", quote),
            TerminalKind::Comment(BLOCK_COMMENT) => (BLOCK_COMMENT, " q", " */"),
            TerminalKind::Comment(marker) => (marker, " q", ""),
            TerminalKind::Blank | TerminalKind::Other => return None,
        };
        let mut texts = (1..).map(|length| format!("{before}{}{after}", letter.repeat(length)));
        let text = texts.find(|text| !self.numbers.contains_key(text))?;
        let token = self.intern(&text, kind);
        self.invented.push(token);
        Some(token)
    }

    pub(super) fn is_invented(&self, token: TokenId) -> bool {
        self.invented.contains(&token)
    }

    fn intern(&mut self, text: &str, kind: TerminalKind) -> TokenId {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            let token = self.entries.len() as TokenId;
            self.entries.push((text.to_owned(), kind));
            self.numbers.insert(text.to_owned(), token);
            token
        })
    }
}

/// The length and kind of the token that starts `text`, unless it is a lone character.
fn long_token(text: &str, first: char, comment_markers: &[&'static str]) -> Option<(usize, TerminalKind)> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let quoted = |quote| Some((after_quoted(text.strip_prefix(quote)?, quote)?, TerminalKind::Quoted(quote)));
    let comment = |&marker| Some((after_comment(text.strip_prefix(marker)?, marker), TerminalKind::Comment(marker)));
    let (rest, kind) = match first {
        _ if BLANKS.contains(&first) => (text.trim_start_matches(BLANKS), TerminalKind::Blank),
        '0'..='9' => {
            let rest = text.trim_start_matches(in_word);
            let fraction = rest.strip_prefix('.').filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit()));
            (fraction.map_or(rest, |digits| digits.trim_start_matches(in_word)), TerminalKind::Number)
        }
        _ if in_word(first) => (text.trim_start_matches(in_word), TerminalKind::Name),
        _ => QUOTES.into_iter().find_map(quoted).or_else(|| comment_markers.iter().find_map(comment))?,
    };
    Some((text.len() - rest.len(), kind))
}

/// What follows the closing quote, if there is one. Only triple quotes span lines.
fn after_quoted<'a>(text: &'a str, quote: &str) -> Option<&'a str> {
    let mut rest = text.chars();
    while !rest.as_str().starts_with(quote) {
        match rest.next()? {
            '\n' if quote.len() == 1 => return None,
            '\\' => drop(rest.next()),
            _ => {}
        }
    }
    rest.as_str().strip_prefix(quote)
}

fn after_comment<'a>(text: &'a str, marker: &str) -> &'a str {
    match marker {
        BLOCK_COMMENT => text.split_once("*/").map_or("", |(_, rest)| rest),
        _ => text.trim_start_matches(|c| c != '\n'),
    }
}
