//! Samples the lines of a document, splits them into words, and groups lines that differ only in their numbers.

use std::ops::Range;

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::text::document::Document;
use crate::text::lexer::{Word, split_words};
use crate::text::sample::{SampleLimits, sample_indexes, sample_matches};
use crate::text::shape::hash_line_shape;

/// The size limits of the stratified sample. A document within both limits is sampled completely.
const SAMPLE_LIMITS: SampleLimits = SampleLimits { min_count: 1, max_count: 3000, max_bytes: 768 << 10 };
/// The maximum number of lines added to the sample per rare word of the examples.
const MAX_LINES_PER_WORD: usize = 600;
const MAX_RARE_WORDS: usize = 2;
/// Longer lines are left out of the sample, unless they are labeled.
pub(crate) const MAX_LINE_BYTES: usize = 4096;

/// A sample of a document's lines, with the labeled lines first.
#[derive(Default)]
pub(crate) struct DocumentSample<'a> {
    pub lines: Vec<SampledLine<'a>>,
    pub groups: Vec<LineGroup>,
    /// The number of lines that the sample represents.
    pub represented_line_count: usize,
    words: Vec<Word>,
}

pub(crate) struct SampledLine<'a> {
    pub text: &'a str,
    /// The line number, if the line occurs in the document.
    pub number: Option<usize>,
    pub group: usize,
    words: Range<usize>,
}

/// Lines that differ only in their numbers, and that no candidate distinguishes.
pub(crate) struct LineGroup {
    pub first_line: usize,
    pub count: usize,
}

impl<'a> DocumentSample<'a> {
    /// Adds `labeled`, one group per line, and then `unlabeled`. `hash_data` hashes the properties of a data word that
    /// distinguish groups, in addition to the word's own hash.
    pub fn new(
        labeled: impl Iterator<Item = (&'a str, Option<usize>)>,
        unlabeled: impl Iterator<Item = (&'a str, Option<usize>)>,
        hash_data: impl Fn(&Word, &str) -> u64,
        budget: &Budget,
    ) -> Self {
        let mut sample = Self::default();
        let mut group_by_hash: FxHashMap<u64, usize> = FxHashMap::default();
        let eligible = unlabeled.filter(|(text, _)| text.len() <= MAX_LINE_BYTES && !text.trim_ascii().is_empty());
        let eligible = eligible.enumerate().take_while(|(index, _)| index % 256 != 255 || budget.check().is_ok());
        for (is_labeled, (text, number)) in labeled.map(|line| (true, line)).chain(eligible.map(|line| (false, line.1)))
        {
            let (start, new_group) = (sample.words.len(), sample.groups.len());
            split_words(text, &mut sample.words);
            let hash = || hash_line_shape(text, &sample.words[start..], &hash_data);
            let group = if is_labeled { new_group } else { *group_by_hash.entry(hash()).or_insert(new_group) };
            if group == new_group {
                sample.groups.push(LineGroup { first_line: sample.lines.len(), count: 0 });
            }
            sample.groups[group].count += 1;
            sample.lines.push(SampledLine { text, number, group, words: start..sample.words.len() });
        }
        Self { represented_line_count: sample.lines.len(), ..sample }
    }

    /// Creates a sample with one group per line.
    pub fn from_lines(lines: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(lines.into_iter().map(|text| (text, None)), std::iter::empty(), |_, _| 0, &Budget::default())
    }

    pub fn words(&self, line: &SampledLine<'_>) -> &[Word] {
        &self.words[line.words.clone()]
    }

    /// Returns the first line of `group`.
    pub fn representative(&self, group: usize) -> &SampledLine<'a> {
        &self.lines[self.groups[group].first_line]
    }
}

/// Returns the sorted line numbers of a stratified sample, plus lines that contain the rarest words of `examples`.
pub(crate) fn sample_line_numbers(document: &Document, examples: &[&str]) -> Vec<usize> {
    let mut line_numbers: Vec<usize> = sample_indexes(document.line_count(), compute_sample_size(document)).collect();
    if is_fully_sampled(document) {
        return line_numbers;
    }
    let probe: Vec<&str> = sample_indexes(document.line_count(), 256).map(|number| document.line(number)).collect();
    let mut words = find_shared_words(examples);
    words.sort_by_cached_key(|word| probe.iter().filter(|line| line.contains(word)).count());
    for word in words.into_iter().take(MAX_RARE_WORDS) {
        line_numbers.extend(find_lines_containing(document, word));
    }
    line_numbers.sort_unstable();
    line_numbers.dedup();
    line_numbers
}

pub(crate) fn is_fully_sampled(document: &Document) -> bool {
    document.line_count() <= compute_sample_size(document)
}

fn compute_sample_size(document: &Document) -> usize {
    SAMPLE_LIMITS.compute_count(document.line_count(), document.text().len())
}

/// Returns the words that the first 8 `examples` all contain, longest first.
fn find_shared_words<'a>(examples: &[&'a str]) -> Vec<&'a str> {
    let words = examples[0].split(|c: char| !c.is_alphabetic()).filter(|word| word.len() >= 2).take(64);
    let mut shared: Vec<&str> = words.filter(|word| examples.iter().take(8).all(|text| text.contains(word))).collect();
    shared.sort_unstable_by_key(|word| (std::cmp::Reverse(word.len()), *word));
    shared.dedup();
    shared
}

/// Returns the numbers of up to [`MAX_LINES_PER_WORD`] lines that contain `word`: the first few of each document chunk.
fn find_lines_containing(document: &Document, word: &str) -> Vec<usize> {
    const CHUNK_COUNT: usize = 60;
    let finder = Finder::new(word);
    let text = document.text().as_bytes();
    let chunk_bytes = text.len().div_ceil(CHUNK_COUNT);
    let offsets = sample_matches(text.len(), chunk_bytes, MAX_LINES_PER_WORD / CHUNK_COUNT, |range| {
        finder.find_iter(&text[range.clone()]).map(move |offset| range.start + offset)
    });
    offsets.into_iter().map(|offset| document.find_line_index(offset)).collect()
}
