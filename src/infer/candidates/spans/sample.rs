//! The sample of document lines on which span candidates are evaluated, with the offsets of the examples in it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::infer::align::document_sample::DocumentSample;
use crate::infer::input::{Example, InferenceInput};
use crate::regex::matcher::bit_parallel::BitParallelMatcher;
use crate::text::sample::{SampleLimits, sample_groups, sample_items};

const SAMPLE_LIMITS: SampleLimits = SampleLimits { min_count: 1, max_count: usize::MAX, max_bytes: 96 << 10 };
/// Limits on the lines sampled from one line group. The first that fits in half of [`SAMPLE_LIMITS`] applies.
const LINES_PER_GROUP_LIMITS: [usize; 4] = [64, 12, 3, 1];

pub(super) struct SpanSample<'a> {
    pub matcher: BitParallelMatcher,
    /// Each line with its index in the document, in document order. An example without a span is appended as a line
    /// without an index.
    pub lines: Vec<(&'a str, Option<usize>)>,
    /// The number of document lines that each sampled line represents.
    pub weights: Vec<f32>,
    pub is_labeled: Vec<bool>,
    pub positives: Vec<Range<usize>>,
    pub negatives: Vec<Range<usize>>,
    /// The negative examples without a span, which must not contain any match.
    pub forbidden: Vec<Range<usize>>,
}

impl<'a> SpanSample<'a> {
    pub fn new(input: &InferenceInput<'_, 'a>) -> Self {
        let examples = || input.positives.iter().chain(input.negatives);
        let mut sampled = sample_lines(input);
        for line_index in examples().filter_map(|example| Some(example.span.as_ref()?.line)) {
            sampled.push((input.document.map_or("", |document| document.line(line_index)), Some(line_index), 1.0));
        }
        sampled.sort_by_key(|&(_, line_index, _)| line_index);
        sampled.dedup_by_key(|&mut (_, line_index, _)| line_index);
        let mut indexes: FxHashMap<Result<usize, &str>, usize> =
            sampled.iter().enumerate().filter_map(|(index, line)| Some((Ok(line.1?), index))).collect();
        for example in examples().filter(|example| example.span.is_none()) {
            indexes.insert(Err(example.text), sampled.len());
            sampled.push((example.text, None, 1.0));
        }
        let matcher = BitParallelMatcher::new(sampled.iter().map(|line| line.0));
        let locate = |example: &Example<'a>| {
            let start =
                matcher.line_range(indexes[&example.span.as_ref().map(|span| span.line).ok_or(example.text)]).start;
            let start = start + example.span.as_ref().map_or(0, |span| span.bytes.start);
            start..start + example.text.len()
        };
        let locate_negatives = |has_span: bool| {
            input.negatives.iter().filter(|example| example.span.is_some() == has_span).map(locate).collect()
        };
        let mut is_labeled = vec![false; sampled.len()];
        examples().for_each(|example| is_labeled[matcher.find_line_index(locate(example).start)] = true);
        let (positives, negatives, forbidden) =
            (input.positives.iter().map(locate).collect(), locate_negatives(true), locate_negatives(false));
        let (lines, weights) =
            sampled.into_iter().map(|(text, line_index, weight)| ((text, line_index), weight)).unzip();
        Self { matcher, lines, weights, is_labeled, positives, negatives, forbidden }
    }

    /// Returns the text before and after `span` on its line.
    pub fn get_surrounding_text(&self, span: &Range<usize>) -> (&'a str, &'a str) {
        let index = self.matcher.find_line_index(span.start);
        let (text, start) = (self.lines[index].0, self.matcher.line_range(index).start);
        (&text[..span.start - start], &text[span.end - start..])
    }
}

/// Samples document lines as `(text, line index, weight)`. Depending on the size of the document, returns all lines,
/// a few lines per line group, or an evenly spaced subset of those.
fn sample_lines<'a>(input: &InferenceInput<'_, 'a>) -> Vec<(&'a str, Option<usize>, f32)> {
    let lines = input.sample_lines().into_iter().map(|(text, line_index)| (text, Some(line_index)));
    let document_sample = DocumentSample::new(std::iter::empty(), lines, |_, _| 0, input.budget);
    let count_bytes = |max_per_group: usize| {
        (0..document_sample.groups.len())
            .map(|group| {
                document_sample.representative(group).text.len()
                    * document_sample.groups[group].count.min(max_per_group)
            })
            .sum::<usize>()
    };
    let max_per_group = LINES_PER_GROUP_LIMITS
        .into_iter()
        .find(|&max_per_group| count_bytes(max_per_group) <= SAMPLE_LIMITS.max_bytes / 2)
        .unwrap_or(1);
    let group_sizes: Vec<usize> = document_sample.groups.iter().map(|group| group.count).collect();
    let kept = sample_groups(&document_sample.lines, &group_sizes, max_per_group, |line| line.group);
    let kept: Vec<_> = kept.into_iter().map(|(line, weight)| (line.text, line.number, weight)).collect();
    sample_items(&kept, SAMPLE_LIMITS.compute_count(kept.len(), count_bytes(max_per_group)))
}
