//! Detects the majority format in a column of values with mixed formats.

use rustc_hash::FxHashMap;

use super::label_set::LabelSet;
use super::{Example, Note, Options, Request, infer_without_snapshot, render_verified};
use crate::budget::Budget;
use crate::regex::expr::{ExprKind, Regex};
use crate::regex::matcher::Matcher;
use crate::text::document::Document;
use crate::text::lexer::split_words;

/// The minimum number of distinct examples for a majority to be significant.
const MIN_EXAMPLES: usize = 10;
/// The minimum fraction of the sampled examples that must share one format.
const MIN_MAJORITY_FRACTION: f64 = 0.6;
const MAX_SAMPLED_EXAMPLES: usize = 1000;

/// Returns a note with the regex of the majority format, if `best` is only a repeated character class although most
/// examples share one format. That regex is not a candidate, because a candidate must match every example.
pub(super) fn find_majority_format(
    best: &Regex,
    request: &Request<'_>,
    labels: &LabelSet<'_>,
    budget: &Budget,
) -> Option<Note> {
    let is_unstructured =
        matches!(best.body.without_captures().kind(), ExprKind::Repeat { body, .. } if body.as_set().is_some());
    if !is_unstructured || request.fragments || labels.positives.len() < MIN_EXAMPLES {
        return None;
    }
    let (mut examples_by_format, mut words) = (FxHashMap::<Vec<u64>, Vec<Example<'_>>>::default(), Vec::new());
    let non_empty = request.examples.iter().filter(|example| !example.text.is_empty());
    for example in crate::text::sample::sample_items(&non_empty.clone().collect::<Vec<_>>(), MAX_SAMPLED_EXAMPLES) {
        words.clear();
        split_words(example.text, &mut words);
        examples_by_format.entry(words.iter().map(|word| word.hash).collect()).or_default().push(example.text.into());
    }
    let (sample_count, has_several_formats) =
        (examples_by_format.values().map(Vec::len).sum::<usize>(), examples_by_format.len() > 1);
    let examples = examples_by_format
        .into_values()
        .find(|group| has_several_formats && group.len() as f64 >= MIN_MAJORITY_FRACTION * sample_count as f64)?;
    let options = Options { top: 1, ..request.options.clone() };
    let counter_examples = request.counter_examples.iter().map(|example| example.text.into()).collect();
    let majority_request = Request { examples, counter_examples, options, style: request.style, ..Request::default() };
    let outcome = infer_without_snapshot(&majority_request, budget).ok()?;
    let (candidate, matcher) = (&outcome.candidates[0], Matcher::new(&outcome.candidates[0].regex)?);
    let unmatched_count = non_empty.clone().filter(|example| !matcher.is_match(example.text)).count();
    // `unmatched_count` covers all examples, so the rendered text is verified on all of them.
    let document = Document::new(labels.get_positive_texts().join("\n")).ok()?;
    let regex = render_verified(&candidate.regex, &Request { document: Some(&document), ..majority_request }, budget)
        .ok()?
        .text;
    (unmatched_count > 0).then(|| Note::MajorityFormat { regex, unmatched_count, example_count: non_empty.count() })
}
