//! The alignment of each line group with the template: the words in each slot and in the gaps between slots.

use std::ops::Range;

use super::document_sample::{DocumentSample, SampledLine};
use super::template::{Aligner, Alignment, Template};
use crate::budget::Budget;
use crate::text::lexer::Word;
use crate::text::sample::sample_indexes;

/// The maximum number of examples from which the template is built. The others are only aligned with it.
const MAX_TEMPLATE_EXAMPLES: usize = 12;

pub(crate) struct AlignmentTable<'a> {
    pub sample: DocumentSample<'a>,
    pub template: Template,
    /// The groups of the positive examples. They come first, followed by `negatives`.
    pub positives: Range<usize>,
    pub negatives: Range<usize>,
    alignments: Vec<Option<u16>>,
}

/// One line, aligned with the template.
#[derive(Clone, Copy)]
pub(crate) struct AlignedRow<'t, 'a> {
    pub text: &'a str,
    pub words: &'t [Word],
    alignment: &'t Alignment,
}

impl<'a> AlignmentTable<'a> {
    pub fn new(sample: DocumentSample<'a>, positive_count: usize, negative_count: usize, budget: &Budget) -> Self {
        let words = |group| sample.words(sample.representative(group));
        let template = Template::new(sample_indexes(positive_count, MAX_TEMPLATE_EXAMPLES).map(words));
        let (slot_count, mut aligner) = (template.slots.len(), Aligner::default());
        let mut alignments = vec![None; sample.groups.len() * slot_count];
        for (group, alignment) in alignments.chunks_mut(slot_count.max(1)).enumerate() {
            // When the budget is exhausted, the remaining groups keep empty alignments.
            if group > positive_count + negative_count
                && (group % 64 == 0 || slot_count > 64)
                && budget.check().is_err()
            {
                break;
            }
            aligner.align(&template, words(group), alignment);
        }
        Self {
            sample,
            template,
            positives: 0..positive_count,
            negatives: positive_count..positive_count + negative_count,
            alignments,
        }
    }

    pub fn group_count(&self) -> usize {
        self.sample.groups.len()
    }

    pub fn slot_count(&self) -> usize {
        self.template.slots.len()
    }

    /// Returns the row of the representative line of `group`.
    pub fn row(&self, group: usize) -> AlignedRow<'_, 'a> {
        self.row_for_line(self.sample.representative(group))
    }

    pub fn row_for_line(&self, line: &SampledLine<'a>) -> AlignedRow<'_, 'a> {
        let alignment = &self.alignments[line.group * self.slot_count()..][..self.slot_count()];
        AlignedRow { text: line.text, words: self.sample.words(line), alignment }
    }

    pub fn rows(&self, groups: Range<usize>) -> Vec<AlignedRow<'_, 'a>> {
        groups.map(|group| self.row(group)).collect()
    }
}

impl<'t, 'a> AlignedRow<'t, 'a> {
    pub fn slot_count(&self) -> usize {
        self.alignment.len()
    }

    /// Returns the index in `words` of the word aligned with `slot`.
    pub fn word_index(&self, slot: usize) -> Option<usize> {
        self.alignment[slot].map(usize::from)
    }

    pub fn word(&self, slot: usize) -> Option<&'t Word> {
        self.words.get(self.word_index(slot)?)
    }

    pub fn value(&self, slot: usize) -> Option<&'a str> {
        Some(self.word_text(self.word(slot)?))
    }

    pub fn word_text(&self, word: &Word) -> &'a str {
        &self.text[word.bytes()]
    }

    /// Returns the words between slots `gap - 1` and `gap`, or `None` if either is unfilled. The start and the end of
    /// the line count as filled slots.
    pub fn gap_words(&self, gap: usize) -> Option<&'t [Word]> {
        let start = if gap == 0 { 0 } else { self.word_index(gap - 1)? + 1 };
        let end = if gap == self.alignment.len() { self.words.len() } else { self.word_index(gap)? };
        self.words.get(start..end)
    }

    pub fn indentation(&self) -> &'a str {
        &self.text[..self.words.first().map_or(self.text.len(), |word| word.bytes().start)]
    }
}
