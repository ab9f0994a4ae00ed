//! Aligns the words of two skeletons, and lists the ranges in which they differ.

use std::ops::Range;

use super::skeleton::{Skeleton, Symbol};
use crate::infer::align::template::{Aligner, Template};
use crate::text::lexer::Word;

/// A range of the seed's symbols, and the range that another skeleton has in its place. One may be empty.
pub(super) struct Difference {
    pub seed: Range<usize>,
    pub other: Range<usize>,
}

pub(super) struct Comparison {
    pub shared_word_count: usize,
    pub differences: Vec<Difference>,
}

/// Compares one skeleton, the seed, with others.
pub(super) struct SkeletonComparer<'s> {
    seed: &'s Skeleton,
    template: Template,
    aligner: Aligner,
    words: Vec<Word>,
    alignment: Vec<Option<u16>>,
}

impl<'s> SkeletonComparer<'s> {
    pub fn new(seed: &'s Skeleton) -> Self {
        let words: Vec<Word> = iter_anchors(seed).map(|(_, word)| word).collect();
        let template = Template::new([&words[..]].into_iter());
        Self { seed, alignment: vec![None; template.slots.len()], template, aligner: Aligner::default(), words }
    }

    pub fn compare(&mut self, other: &Skeleton) -> Comparison {
        self.words.clear();
        self.words.extend(iter_anchors(other).map(|(_, word)| word));
        self.alignment.fill(None);
        self.aligner.align(&self.template, &self.words, &mut self.alignment);
        let (mut other_words, mut next_word_index) = (iter_anchors(other), 0);
        let shared_anchors =
            iter_anchors(self.seed).zip(&self.alignment).filter_map(|((seed_index, word), aligned)| {
                let word_index = usize::from((*aligned)?);
                let (other_index, other_word) = other_words.nth(word_index - next_word_index)?;
                next_word_index = word_index + 1;
                (word.hash == other_word.hash).then_some((seed_index, other_index))
            });
        let (mut differences, mut shared_word_count, mut starts) = (Vec::new(), 0, (0, 0));
        for ends in shared_anchors.chain([(self.seed.symbols.len(), other.symbols.len())]) {
            let gap = Difference { seed: starts.0..ends.0, other: starts.1..ends.1 };
            differences.extend(trim_gap(gap, &self.seed.symbols, &other.symbols));
            shared_word_count += usize::from(self.seed.symbols.get(ends.0).is_some_and(Symbol::is_word));
            starts = (ends.0 + 1, ends.1 + 1);
        }
        Comparison { shared_word_count, differences }
    }
}

/// Iterates over the symbols of `skeleton` that are aligned, each with its index: its words and equals signs.
fn iter_anchors(skeleton: &Skeleton) -> impl Iterator<Item = (usize, Word)> {
    let anchors =
        skeleton.symbols.iter().enumerate().filter(|(_, symbol)| symbol.is_word() || skeleton.get_text(symbol) == "=");
    anchors.map(|(index, symbol)| (index, symbol.word))
}

/// Returns the `gap` between two shared anchors without the symbols at its ends that `seed` and `other` share, or `None`
/// if they share all. An insertion keeps an adjacent wildcard, because it may extend that value.
fn trim_gap(gap: Difference, seed: &[Symbol], other: &[Symbol]) -> Option<Difference> {
    let (seed, other) = (&seed[gap.seed.clone()], &other[gap.other.clone()]);
    if seed == other {
        return None;
    }
    let mut prefix_length = seed.iter().zip(other).take_while(|(a, b)| a == b).count();
    let suffixes = seed[prefix_length..].iter().rev().zip(other[prefix_length..].iter().rev());
    let mut suffix_length = suffixes.take_while(|(a, b)| a == b).count();
    if prefix_length + suffix_length == seed.len().min(other.len()) {
        if seed[..prefix_length].last().is_some_and(Symbol::is_wildcard) {
            prefix_length -= 1;
        } else if seed[seed.len() - suffix_length..].first().is_some_and(Symbol::is_wildcard) {
            suffix_length -= 1;
        }
    }
    let trim = |range: Range<usize>| range.start + prefix_length..range.end - suffix_length;
    Some(Difference { seed: trim(gap.seed), other: trim(gap.other) })
}
