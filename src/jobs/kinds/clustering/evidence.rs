//! Classifies what a skeleton has where it differs from another, and what surrounds that.

use std::ops::Range;

use super::skeleton::{Skeleton, Symbol, SymbolType};
use crate::text::lexer::{LetterCase, WordType};
use crate::text::lexicon;

/// The maximum number of capitalized words in a name.
const MAX_NAME_WORDS: usize = 4;
const MAX_TERM_WORDS: usize = 3;

/// What a skeleton has in the range of a difference, in descending order of its resemblance to a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    TextWildcard,
    NameWildcard,
    Data,
    /// Qualified names, such as `db.Pool` or `ann@oak`, and any data among them.
    Identifier,
    /// One word in camel case or snake case, or with hyphens.
    Compound,
    /// One word, a list of such, or a few capitalized words.
    Name,
    /// One word in capitals.
    Constant,
    /// Two or three lowercase words, none of which is a keyword.
    Term,
    /// A verb, a state or a function word.
    Keyword,
    Phrase,
    Punctuation,
    Empty,
    /// Text with a key of its own, or that continues after the end of an object.
    Pair,
}

/// What surrounds the range of a difference.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// A value is assigned to it.
    Key,
    Quotes,
    Assignment,
    Brackets,
    /// It follows a noun such as `user`.
    Noun,
    /// It follows a preposition or a colon.
    Introduction,
    MessageStart,
    /// A colon follows it.
    Label,
    Other,
}

pub(super) fn classify_content(skeleton: &Skeleton, range: Range<usize>) -> Content {
    let symbols = &skeleton.symbols[range];
    if !symbols.iter().any(Symbol::is_word) {
        return match symbols.iter().map(|symbol| symbol.symbol_type).max() {
            Some(SymbolType::Text) => Content::TextWildcard,
            Some(SymbolType::Name) => Content::NameWildcard,
            Some(SymbolType::Data) => Content::Data,
            Some(_) => Content::Punctuation,
            None => Content::Empty,
        };
    }
    let count_of = |texts: &[&str]| symbols.iter().filter(|symbol| texts.contains(&skeleton.get_text(symbol))).count();
    if count_of(&["="]) > 0 || count_of(&["}"]) > count_of(&["{"]) {
        return Content::Pair;
    }
    let is_separator = |symbol: &Symbol| matches!(skeleton.get_text(symbol), "," | "|");
    let tokens = symbols.chunk_by(|previous, next| !next.word.follows_space && !is_separator(previous));
    let (mut token_count, mut plain_words) = (0, Vec::<&Symbol>::new());
    for token in tokens {
        token_count += 1;
        plain_words.extend(find_plain_word(skeleton, token));
    }
    let ends_term = |symbol: &&Symbol| {
        let text = skeleton.get_text(symbol);
        symbol.word.case != LetterCase::Lower
            || is_keyword(text)
            || lexicon::is_stop_word(text)
            || lexicon::precedes_name(text)
    };
    let is_list = symbols.iter().filter(|symbol| is_separator(symbol)).count() + 1 >= token_count;
    let is_proper_name = plain_words.len() == token_count
        && token_count <= MAX_NAME_WORDS
        && plain_words.iter().all(|symbol| symbol.word.case == LetterCase::Title);
    match plain_words[..] {
        [] => Content::Identifier,
        [symbol] if token_count == 1 => classify_word(skeleton, symbol),
        _ if (is_list || is_proper_name) && !plain_words.iter().any(|symbol| is_keyword(skeleton.get_text(symbol))) => {
            Content::Name
        }
        _ if plain_words.len() <= MAX_TERM_WORDS && !plain_words.iter().any(ends_term) => Content::Term,
        _ => Content::Phrase,
    }
}

/// Returns the word of the blank-separated `token`, unless it is part of a qualified name or there is none.
fn find_plain_word<'s>(skeleton: &Skeleton, token: &'s [Symbol]) -> Option<&'s Symbol> {
    let mut parts = token.iter().filter(|symbol| symbol.symbol_type != SymbolType::Punctuation);
    let only = parts.next().filter(|symbol| symbol.is_word() && parts.next().is_none());
    only.filter(|symbol| !skeleton.get_text(symbol).contains(['.', '/', '\\', '@', '$']))
}

fn classify_word(skeleton: &Skeleton, symbol: &Symbol) -> Content {
    let (text, word) = (skeleton.get_text(symbol), symbol.word);
    let is_compound = word.word_type == WordType::Identifier || word.case == LetterCase::Mixed;
    match () {
        // A state may have a prefix, as in `half-closed`.
        () if text.contains('-') && text.ends_with("ed") => Content::Keyword,
        () if is_compound && word.case != LetterCase::Upper => Content::Compound,
        () if is_keyword(text) => Content::Keyword,
        () if word.case == LetterCase::Upper => Content::Constant,
        () => Content::Name,
    }
}

/// Whether `word` is a keyword in any case, or its third person or plural.
fn is_keyword(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    lexicon::is_keyword(&word) || word.strip_suffix('s').is_some_and(lexicon::is_keyword)
}

pub(super) fn classify_context(skeleton: &Skeleton, range: Range<usize>) -> Context {
    let (previous, next) = (skeleton.get_text_at(range.start.wrapping_sub(1)), skeleton.get_text_at(range.end));
    match (previous, next) {
        (_, "=") => Context::Key,
        ("\"", "\"") if skeleton.get_text_at(range.end + 1) == ":" && is_in_object(skeleton, range.start) => {
            Context::Key
        }
        ("\"", "\"") | ("'" | "`", "'") | ("`", "`") | ("‘", "’") | ("“", "”") => Context::Quotes,
        ("=", _) => Context::Assignment,
        ("(", ")") | ("[", "]") | ("{", "}") | ("<", ">") => Context::Brackets,
        (_, ":") if !lexicon::precedes_name(previous) && !lexicon::is_preposition(previous) => Context::Label,
        _ if range.start == 0 => Context::MessageStart,
        _ if lexicon::precedes_name(previous) => Context::Noun,
        _ if previous == ":" || lexicon::is_preposition(previous) => Context::Introduction,
        _ => Context::Other,
    }
}

/// Whether the quoted text that starts at the symbol `index` starts a member of a JSON object.
fn is_in_object(skeleton: &Skeleton, index: usize) -> bool {
    matches!(skeleton.get_text_at(index.wrapping_sub(2)), "{" | ",")
}
