//! Decides how many variants a position of a message needs to be a variable.
//!
//! Where messages have only a few different words in one position, the words are constants of different events. The
//! more their form and their context mark them as values, the fewer variants it takes.

use super::difference::Difference;
use super::evidence::{Content, Context, classify_content, classify_context};
use super::skeleton::{Skeleton, SymbolType};

/// The numbers of variants that make a variable, by the strength of the other evidence.
pub(super) const WITH_STRONG_EVIDENCE: usize = 2;
const WITH_WEAK_EVIDENCE: usize = 3;
const WITHOUT_EVIDENCE: usize = 4;
/// The same for a first word beside fewer than [`MIN_CONTEXT_WORDS`] constant words, and for a phrase.
const WITHOUT_CONTEXT: usize = 8;
const FOR_FREE_TEXT: usize = 20;
pub(super) const MIN_CONTEXT_WORDS: usize = 2;
/// Shorter text is more likely a name and a verb. Free text also needs as many constant words as it has symbols, so
/// that a shared prefix does not make a catch-all.
const MIN_FREE_TEXT_SYMBOLS: usize = 3;
/// With this many constant words, a message is unlikely to equal another but for one word.
const MIN_LONG_CONTEXT_WORDS: usize = 4;

/// The condition on which a [`Difference`] is a variable.
pub(super) struct VariableCondition {
    pub min_variant_count: usize,
    pub wildcard_type: SymbolType,
    /// Whether either skeleton has several words there, so that only variants with several words count.
    pub needs_phrases: bool,
    /// Whether the other skeleton does.
    pub is_phrase: bool,
}

/// What is known of one [`Difference`].
struct Evidence {
    /// Of the two contents, the one that is more like a value, and the other.
    best: Content,
    worst: Content,
    context: Context,
    is_at_end: bool,
    /// The number of symbols in the longer content.
    length: usize,
    shared_word_count: usize,
}

/// Returns `None` if `difference` tells the events of `seed` and `other` apart, however many variants it has.
pub(super) fn find_variable_condition(
    (seed, other): (&Skeleton, &Skeleton),
    difference: &Difference,
    shared_word_count: usize,
) -> Option<VariableCondition> {
    let contents = [classify_content(seed, difference.seed.clone()), classify_content(other, difference.other.clone())];
    let evidence = Evidence {
        best: contents[0].min(contents[1]),
        worst: contents[0].max(contents[1]),
        context: classify_context(seed, difference.seed.clone()),
        is_at_end: difference.seed.end == seed.symbols.len(),
        length: difference.seed.len().max(difference.other.len()),
        shared_word_count,
    };
    let get_wildcard_type = |content: Content| match content {
        Content::Data | Content::Identifier | Content::Punctuation | Content::Empty => SymbolType::Data,
        Content::TextWildcard | Content::Phrase | Content::Pair => SymbolType::Text,
        _ => SymbolType::Name,
    };
    let is_phrase = |content: &Content| matches!(content, Content::Term | Content::Phrase);
    Some(VariableCondition {
        min_variant_count: evidence.count_required_variants()?,
        wildcard_type: get_wildcard_type(contents[0]).max(get_wildcard_type(contents[1])),
        needs_phrases: contents.iter().any(is_phrase),
        is_phrase: is_phrase(&contents[1]),
    })
}

impl Evidence {
    fn count_required_variants(&self) -> Option<usize> {
        let has_no_words =
            self.best <= Content::Data && (self.worst <= Content::Data || self.worst == Content::Punctuation);
        match (self.worst, self.context) {
            _ if self.shared_word_count == 0 => None,
            _ if has_no_words => Some(WITH_STRONG_EVIDENCE),
            (_, Context::Key) if self.worst > Content::Identifier => None,
            (Content::Constant, Context::Label) => None,
            (_, Context::Quotes) if self.best == Content::Keyword => Some(WITHOUT_EVIDENCE),
            (_, Context::Quotes) => Some(WITH_STRONG_EVIDENCE),
            (Content::Pair, _) => None,
            (Content::Phrase, Context::Assignment) if self.is_at_end => self.count_required_phrases(),
            // A few words are the states of an enumeration.
            (_, Context::Assignment) if self.best >= Content::Name && self.worst <= Content::Keyword => {
                Some(WITHOUT_EVIDENCE)
            }
            (_, Context::Assignment) => Some(WITH_STRONG_EVIDENCE),
            (Content::Empty, Context::Brackets) if self.best <= Content::Name => Some(WITH_STRONG_EVIDENCE),
            (Content::Punctuation | Content::Empty, _) => None,
            _ if self.best == Content::TextWildcard => Some(WITH_STRONG_EVIDENCE),
            (Content::Term | Content::Keyword | Content::Phrase, _) => self.count_required_phrases(),
            _ => Some(self.count_required_names()),
        }
    }

    /// The case in which both contents are names or data.
    fn count_required_names(&self) -> usize {
        let has_context = self.shared_word_count >= MIN_CONTEXT_WORDS;
        let has_long_context = self.shared_word_count >= MIN_LONG_CONTEXT_WORDS;
        match self.context {
            Context::MessageStart if self.best == Content::Identifier && self.worst == self.best => WITH_WEAK_EVIDENCE,
            _ if self.worst == Content::Identifier || self.best == Content::NameWildcard => WITH_STRONG_EVIDENCE,
            _ if self.best == Content::Constant => WITHOUT_EVIDENCE,
            Context::Noun if !self.is_at_end || self.best <= Content::Compound => WITH_STRONG_EVIDENCE,
            Context::Label if self.best > Content::Identifier && has_context => WITHOUT_EVIDENCE,
            Context::MessageStart if self.best <= Content::Identifier => WITH_WEAK_EVIDENCE,
            // A message often starts with the name of the function that logs it.
            Context::MessageStart | Context::Label if !has_context => WITHOUT_CONTEXT,
            Context::MessageStart if self.best == Content::Compound => WITH_WEAK_EVIDENCE,
            Context::MessageStart => WITHOUT_EVIDENCE,
            _ if !has_context => WITHOUT_EVIDENCE,
            _ if self.best <= Content::Compound => WITH_STRONG_EVIDENCE,
            Context::Other if self.is_at_end && !has_long_context => WITHOUT_EVIDENCE,
            Context::Introduction if has_long_context => WITH_STRONG_EVIDENCE,
            _ => WITH_WEAK_EVIDENCE,
        }
    }

    /// The case in which a content is a keyword or has several words.
    fn count_required_phrases(&self) -> Option<usize> {
        let has_context = self.shared_word_count >= MIN_CONTEXT_WORDS;
        match (self.best, self.worst, self.context) {
            // A name can be a keyword by chance.
            (Content::NameWildcard, Content::Keyword, Context::Noun) if has_context => Some(WITH_STRONG_EVIDENCE),
            (Content::NameWildcard, Content::Keyword, Context::Introduction | Context::Label) if !self.is_at_end => {
                Some(WITH_STRONG_EVIDENCE)
            }
            (_, Content::Term, _) | (_, _, Context::Brackets) if has_context => Some(WITHOUT_EVIDENCE),
            (_, Content::Phrase, _) if (MIN_FREE_TEXT_SYMBOLS..=self.shared_word_count).contains(&self.length) => {
                Some(FOR_FREE_TEXT)
            }
            _ => None,
        }
    }
}
