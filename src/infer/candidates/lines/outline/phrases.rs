//! Finds the phrases that all examples contain: a word, with some of the punctuation and words next to it.

use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::GroupSet;
use super::parts::PartFeatures;
use crate::infer::rank::features::CandidateFeature;
use crate::infer::rank::model::log_count;
use crate::regex::expr::{Boundary, CharSet};
use crate::regex::matcher::bit_parallel::BitParallelMatcher;
use crate::text::direction::StringEnd;
use crate::text::lexer::{WordType, is_word_char, split_words};
use crate::text::lexicon;
use crate::text::sample::sample_items;

const MAX_PHRASES: usize = 48;
/// The numbers of tokens before and after the word of a phrase.
const WINDOWS: [(usize, usize); 6] = [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (4, 1)];
/// Later words of the first example start no phrase.
const MAX_WORDS: usize = 120;

#[derive(Clone)]
pub(super) struct Phrase<'a> {
    pub text: &'a str,
    pub features: PartFeatures,
}

impl Phrase<'_> {
    pub fn get_boundary(&self, end: StringEnd) -> Boundary {
        let ends_in_word = end.iter_inward(self.text.chars()).next().is_some_and(is_ascii_word_char);
        if ends_in_word { Boundary::NotNextTo(CharSet::word()) } else { Boundary::Open }
    }

    /// Returns the lines of `matcher` that contain the phrase.
    pub fn find_lines(&self, matcher: &BitParallelMatcher) -> GroupSet {
        let mut lines = GroupSet::with_capacity(matcher.line_count());
        lines.extend(find_offsets(matcher.text(), self.text).map(|offset| matcher.find_line_index(offset)));
        lines
    }
}

pub(super) fn find_phrases<'a>(examples: &[&'a str]) -> Vec<Phrase<'a>> {
    let (first, mut words, mut seen_texts) = (examples[0], Vec::new(), FxHashSet::default());
    split_words(first, &mut words);
    let is_shared = |text: &str| examples[1..].iter().all(|example| find_offsets(example, text).next().is_some());
    let mut phrases = Vec::new();
    for (index, word) in words.iter().enumerate().take(MAX_WORDS) {
        if word.word_type == WordType::Punctuation || !is_shared(&first[word.bytes()]) {
            continue;
        }
        for (before, after) in WINDOWS {
            let Some(tokens) = index.checked_sub(before).and_then(|start| words.get(start..=index + after)) else {
                continue;
            };
            let bytes = tokens[0].bytes().start..tokens[tokens.len() - 1].bytes().end;
            let text = &first[bytes.clone()];
            if is_shared(text) && seen_texts.insert(text) {
                let mut features = compute_features(examples, bytes, word.bytes());
                features.push((CandidateFeature::PhraseTokenCount, tokens.len() as f32));
                phrases.push(Phrase { text, features });
            }
        }
    }
    sample_items(&phrases, MAX_PHRASES)
}

/// `phrase_bytes` and `word_bytes` are ranges in the first of `examples`.
fn compute_features(examples: &[&str], phrase_bytes: Range<usize>, word_bytes: Range<usize>) -> PartFeatures {
    let (text, word) = (&examples[0][phrase_bytes.clone()], &examples[0][word_bytes.clone()]);
    let prefix = &examples[0][phrase_bytes.start..word_bytes.start];
    let count_cells_before = |example: &&str| {
        find_offsets(example, text).next().map(|offset| example[..offset].split_ascii_whitespace().count())
    };
    let cell_index =
        count_cells_before(&examples[0]).filter(|&count| examples.iter().all(|e| count_cells_before(e) == Some(count)));
    vec![
        (CandidateFeature::Phrase, 1.0),
        (CandidateFeature::PhraseWordLength, log_count(word.len())),
        (CandidateFeature::NumberPhrase, word.contains(|c: char| c.is_ascii_digit()).into()),
        (CandidateFeature::KeyPhrase, text.ends_with(['=', ':', '(']).into()),
        (CandidateFeature::ValuePhrase, (prefix.contains(['=', ':']) && prefix.contains(is_word_char)).into()),
        (CandidateFeature::EnclosedPhrase, (!text.starts_with(is_word_char) && !text.ends_with(is_word_char)).into()),
        (CandidateFeature::AlignedPhrase, cell_index.is_some().into()),
        (CandidateFeature::PhraseCellIndex, cell_index.map_or(0.0, log_count)),
        (CandidateFeature::LogLevelContext, lexicon::is_severity(word).into()),
        (CandidateFeature::VerbContext, lexicon::is_keyword(word).into()),
        (CandidateFeature::ModifierContext, lexicon::is_modifier(word).into()),
        (CandidateFeature::StatementContext, lexicon::is_statement_keyword(word).into()),
    ]
}

/// Iterates over the offsets in `text` at which `phrase` occurs, and is not part of a longer word.
fn find_offsets(text: &str, phrase: &str) -> impl Iterator<Item = usize> {
    let splits_word = move |offset: usize| {
        text[..offset].ends_with(is_ascii_word_char) && text[offset..].starts_with(is_ascii_word_char)
    };
    memmem::find_iter(text.as_bytes(), phrase)
        .filter(move |&offset| !splits_word(offset) && !splits_word(offset + phrase.len()))
}

fn is_ascii_word_char(c: char) -> bool {
    c.is_ascii() && is_word_char(c)
}
