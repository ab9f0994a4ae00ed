//! The skeleton of a message: its constant words and punctuation, with a wildcard for each run of values.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHasher;

use crate::text::lexer::{Word, WordType};
use crate::text::lexicon;

/// The maximum number of symbols in a list item whose repetitions are removed, such as `node <data> (ok)`.
const MAX_ITEM_SYMBOLS: usize = 8;

/// The wildcards are in ascending order of generality.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SymbolType {
    Word,
    Punctuation,
    /// A wildcard for numbers, addresses, paths and qualified names.
    Data,
    /// A wildcard that also stands for a name.
    Name,
    /// A wildcard for any words.
    Text,
}

#[derive(Clone, Copy)]
pub(super) struct Symbol {
    pub symbol_type: SymbolType,
    /// The first word. Its hash is that of the symbol: case-sensitive, and equal for all wildcards of one type.
    pub word: Word,
}

impl Symbol {
    fn new(symbol_type: SymbolType, mut word: Word) -> Self {
        word.hash = if symbol_type >= SymbolType::Data { symbol_type as u64 } else { word.hash ^ word.case as u64 };
        Self { symbol_type, word }
    }

    pub fn is_word(&self) -> bool {
        self.symbol_type == SymbolType::Word
    }

    pub fn is_wildcard(&self) -> bool {
        self.symbol_type >= SymbolType::Data
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.word.hash == other.word.hash
    }
}

pub(super) struct Skeleton {
    /// The message whose words `symbols` refer to.
    text: Box<str>,
    pub symbols: Vec<Symbol>,
}

impl Skeleton {
    /// Creates the skeleton of `text` from the result of [`collect_symbols`].
    pub fn new(text: &str, symbols: &[Symbol]) -> Self {
        Self { text: text.into(), symbols: symbols.to_vec() }
    }

    /// Returns the text of `symbol`, which is empty for a wildcard.
    pub fn get_text(&self, symbol: &Symbol) -> &str {
        if symbol.is_wildcard() { "" } else { &self.text[symbol.word.bytes()] }
    }

    /// Like [`Self::get_text`], for the symbol at `index`. The result is also empty if `index` is out of range.
    pub fn get_text_at(&self, index: usize) -> &str {
        self.symbols.get(index).map_or("", |symbol| self.get_text(symbol))
    }

    /// Replaces each of the symbol ranges in `slots` with a wildcard of its type. Ranges that touch become one.
    pub fn generalize(&mut self, mut slots: Vec<(Range<usize>, SymbolType)>) {
        slots.sort_by_key(|(range, _)| range.start);
        slots.dedup_by(|(next, next_type), (range, symbol_type)| {
            let is_touching = next.start <= range.end;
            if is_touching {
                (range.end, *symbol_type) = (range.end.max(next.end), (*symbol_type).max(*next_type));
            }
            is_touching
        });
        for (range, symbol_type) in slots.into_iter().rev() {
            let word = self.symbols[range.start.min(self.symbols.len() - 1)].word;
            self.symbols.splice(range, [Symbol::new(symbol_type, word)]);
        }
    }
}

pub(super) fn hash_symbols(symbols: &[Symbol]) -> u64 {
    let mut hasher = FxHasher::default();
    symbols.iter().for_each(|symbol| symbol.word.hash.hash(&mut hasher));
    hasher.finish()
}

/// Replaces `symbols` with those of the message `text`, which has `words`. A list is one item, whatever its length.
pub(super) fn collect_symbols(text: &str, words: &[Word], symbols: &mut Vec<Symbol>) {
    symbols.clear();
    let get_text = |word: &Word| &text.as_bytes()[word.bytes()];
    // Without other words, the letters and connectors in the data are all that tells messages apart.
    let has_only_data = !words.iter().any(Word::is_textual);
    let mut is_in_query = false;
    for (index, word) in words.iter().enumerate() {
        // The query string of a URL belongs to it.
        let starts_query = get_text(word) == b"?" && symbols.last().is_some_and(Symbol::is_wildcard);
        is_in_query = !word.follows_space && (is_in_query || starts_query);
        let is_key = || {
            get_text(word)[0].is_ascii_alphabetic() && words.get(index + 1).is_some_and(|next| get_text(next) == b"=")
        };
        let symbol_type = match word.word_type {
            _ if is_in_query => continue,
            WordType::Punctuation => SymbolType::Punctuation,
            WordType::Data if !has_only_data && !is_key() => SymbolType::Data,
            _ if symbols.last().is_some_and(Symbol::is_wildcard) && lexicon::is_unit_name(&text[word.bytes()]) => {
                continue;
            }
            _ => SymbolType::Word,
        };
        if symbol_type == SymbolType::Data {
            match &symbols[..] {
                [.., last] if last.is_wildcard() => continue,
                [.., item, separator]
                    if item.is_wildcard() && matches!(get_text(&separator.word), b"," | b";" | b"|") =>
                {
                    symbols.pop();
                    continue;
                }
                _ => {}
            }
        }
        symbols.push(Symbol::new(symbol_type, *word));
        remove_repeated_item(symbols);
    }
}

/// Removes the last symbols if they contain a wildcard and repeat those before them.
fn remove_repeated_item(symbols: &mut Vec<Symbol>) {
    let count = symbols.len();
    let is_repeated = |&length: &usize| {
        let (previous, item) = symbols[count - 2 * length..].split_at(length);
        previous == item && item.iter().any(Symbol::is_wildcard)
    };
    let preceding = symbols.iter().rev().enumerate().take(MAX_ITEM_SYMBOLS.min(count / 2) + 1).skip(2);
    let mut lengths = preceding.filter(|(_, symbol)| **symbol == symbols[count - 1]).map(|(length, _)| length);
    if let Some(length) = lengths.find(is_repeated) {
        symbols.truncate(count - length);
    }
}
