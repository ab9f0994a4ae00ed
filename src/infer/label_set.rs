//! The positive and negative examples of a request: validated, sorted, and located in the document.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::captures::Field;
use super::input::Example;
use super::{Request, fields, occurrences};
use crate::budget::Budget;
use crate::error::Error;
use crate::limits;
use crate::regex::expr::CharSet;
use crate::regex::matcher::Matcher;
use crate::text::document::Document;
use crate::text::sample::sort_distinct;

/// Longer lists of examples are sorted in parallel.
const MAX_SEQUENTIAL_SORT_LEN: usize = 20_000;

/// The labels that every candidate must satisfy.
#[derive(Debug)]
pub struct LabelSet<'a> {
    pub positives: Vec<Example<'a>>,
    pub negatives: Vec<Example<'a>>,
    pub fields: Vec<Field<'a>>,
    pub document: Option<&'a Document>,
    pub are_fragments: bool,
    /// The alphabet of `positives` alone.
    pub positive_alphabet: CharSet,
    /// The texts of the negative fragments without a span. They must not match anywhere in the document.
    excluded_texts: FxHashSet<&'a str>,
}

impl<'a> LabelSet<'a> {
    pub fn new(request: &Request<'a>, budget: &Budget) -> Result<Self, Error> {
        let (document, are_fragments) = (request.document, request.fragments);
        let positives = normalize_examples(&request.examples, are_fragments)?;
        let negatives = normalize_examples(&request.counter_examples, are_fragments)?;
        if positives.is_empty() {
            return Err(Error::NoExamples);
        }
        if let Some(negative) = negatives.iter().find(|negative| is_contradicted(negative, &positives, are_fragments)) {
            return Err(Error::Contradiction(negative.text.to_owned()));
        }
        fields::validate_fields(&request.fields, &positives, request.style.flavor)?;
        let fields = request.fields.clone();
        let positive_alphabet = CharSet::at_hand(positives.iter().map(|example| example.text));
        let mut labels = Self {
            positives,
            negatives,
            fields,
            document,
            are_fragments,
            positive_alphabet,
            excluded_texts: FxHashSet::default(),
        };
        if let Some(document) = document.filter(|_| are_fragments) {
            labels.locate_examples(document, budget);
        }
        Ok(labels)
    }

    /// Labels whole strings without validating them: unlike the examples of a request, they may be blank or very long.
    pub fn from_words(accepted: &[&'a str], rejected: &[&'a str]) -> Self {
        let to_examples =
            |words: &[&'a str]| sort_distinct(words.iter().copied()).into_iter().map(Example::from).collect();
        Self {
            positives: to_examples(accepted),
            negatives: to_examples(rejected),
            fields: Vec::new(),
            document: None,
            are_fragments: false,
            positive_alphabet: CharSet::at_hand(accepted.iter().copied()),
            excluded_texts: FxHashSet::default(),
        }
    }

    /// Assigns its best occurrence to each positive example without a span, and adds a negative example for the first
    /// occurrences of each negative one without a span.
    fn locate_examples(&mut self, document: &Document, budget: &Budget) {
        let get_unlocated_texts = |examples: &[Example<'a>]| -> Vec<&'a str> {
            examples.iter().filter(|example| example.span.is_none()).map(|example| example.text).collect()
        };
        let best_spans = occurrences::find_best_occurrences(document, &get_unlocated_texts(&self.positives), budget);
        for (example, best_span) in self.positives.iter_mut().filter(|example| example.span.is_none()).zip(best_spans) {
            example.span = best_span;
        }
        let excluded_texts = get_unlocated_texts(&self.negatives);
        for (&text, spans) in
            excluded_texts.iter().zip(occurrences::find_first_occurrences(document, &excluded_texts, budget))
        {
            self.negatives.extend(spans.into_iter().map(|span| Example { text, span: Some(span) }));
        }
        self.negatives.sort_by_key(get_sort_key);
        self.excluded_texts = excluded_texts.into_iter().collect();
    }

    pub fn get_positive_texts(&self) -> Vec<&'a str> {
        collect_distinct_texts(&self.positives)
    }

    /// Returns the distinct texts of the negative examples, except those that are also positive at another span.
    pub fn get_negative_texts(&self) -> Vec<&'a str> {
        collect_distinct_texts(&self.negatives).into_iter().filter(|text| !self.is_positive(text)).collect()
    }

    /// Returns the alphabet of all examples and of the document.
    pub fn compute_alphabet(&self) -> CharSet {
        let label_alphabet =
            self.positive_alphabet.union(&CharSet::at_hand(self.negatives.iter().map(|example| example.text)));
        self.document.map_or(label_alphabet.clone(), |document| label_alphabet.union(document.alphabet()))
    }

    /// Whether `text` must not be a match anywhere in the document.
    pub fn is_excluded(&self, text: &str) -> bool {
        !self.excluded_texts.is_empty() && self.excluded_texts.contains(text)
    }

    /// Returns the positive examples that `matcher` does not match exactly.
    pub fn find_false_negatives(&self, matcher: &Matcher) -> impl Iterator<Item = &Example<'a>> {
        let mut find = self.create_match_finder(matcher);
        self.positives.iter().filter(move |example| find(example) != Some(0..example.text.len()))
    }

    /// Returns the negative examples that `matcher` matches. One without a span must not even contain a match, unless
    /// that match is a positive example. It is tested at its occurrences or, if it has none, as a separate line.
    pub fn find_false_positives<'s>(&'s self, matcher: &Matcher) -> impl Iterator<Item = &'s Example<'a>> {
        let mut find = self.create_match_finder(matcher);
        let find_in_group = move |negatives: &'s [Example<'a>]| {
            let is_false_positive =
                |bytes: Range<usize>| negatives[0].text.get(bytes).is_some_and(|text| !self.is_positive(text));
            let (unlocated, located) = negatives.split_at(usize::from(negatives[0].span.is_none()));
            let mut contains_match = located.is_empty() && matcher.find_iter(negatives[0].text).any(is_false_positive);
            let mut false_positives = Vec::new();
            for negative in located {
                let found = find(negative);
                false_positives.extend((found == Some(0..negative.text.len())).then_some(negative));
                contains_match |= found.is_some_and(is_false_positive);
            }
            unlocated.iter().filter(move |_| contains_match).chain(false_positives)
        };
        self.negatives.chunk_by(|a, b| a.text == b.text).flat_map(find_in_group)
    }

    pub fn is_satisfied_by(&self, matcher: &Matcher) -> bool {
        self.find_false_negatives(matcher).chain(self.find_false_positives(matcher)).next().is_none()
    }

    fn is_positive(&self, text: &str) -> bool {
        self.positives.binary_search_by_key(&text, |example| example.text).is_ok()
    }

    /// Returns a function that finds the first match at or after the start of an example, as a byte range relative to
    /// that start. Each line is searched once, and only up to its last example.
    fn create_match_finder(&self, matcher: &Matcher) -> impl FnMut(&Example<'_>) -> Option<Range<usize>> {
        let mut searches = FxHashMap::default();
        move |example| {
            let Some((document, span)) = self.document.filter(|_| self.are_fragments).zip(example.span.as_ref()) else {
                return matcher.find_iter(example.text).next();
            };
            let start_search = || (Vec::<Range<usize>>::new(), matcher.find_iter(document.line(span.line)));
            let (found, remaining) = searches.entry(span.line).or_insert_with(start_search);
            while found.last().is_none_or(|last| last.start < span.bytes.start)
                && let Some(next) = remaining.next()
            {
                found.push(next);
            }
            let next = found.get(found.partition_point(|bytes| bytes.start < span.bytes.start))?;
            Some(next.start - span.bytes.start..next.end - span.bytes.start)
        }
    }
}

/// Whether `negative` is also in `positives`. A fragment may be positive at one span and negative at another.
fn is_contradicted(negative: &Example<'_>, positives: &[Example<'_>], are_fragments: bool) -> bool {
    let first = positives.get(positives.partition_point(|example| example.text < negative.text));
    first.filter(|first| first.text == negative.text).is_some_and(|first| {
        !are_fragments
            || negative.span.is_none()
            || first.span.is_none()
            || positives.binary_search_by_key(&get_sort_key(negative), get_sort_key).is_ok()
    })
}

fn get_sort_key<'a>(example: &Example<'a>) -> (&'a str, Option<(usize, usize)>) {
    (example.text, example.span.as_ref().map(|span| (span.line, span.bytes.start)))
}

fn normalize_examples<'a>(examples: &[Example<'a>], compare_spans: bool) -> Result<Vec<Example<'a>>, Error> {
    if let Some(oversized) = examples.iter().find(|example| example.text.len() > limits::MAX_EXAMPLE_BYTES) {
        return Err(Error::ExampleTooLong(oversized.text.len()));
    }
    let mut sorted: Vec<Example> = examples.iter().filter(|example| !example.text.is_empty()).cloned().collect();
    if sorted.len() > limits::MAX_EXAMPLES {
        return Err(Error::TooManyExamples);
    }
    if sorted.len() > MAX_SEQUENTIAL_SORT_LEN {
        sorted.par_sort_unstable_by_key(get_sort_key)
    } else {
        sorted.sort_unstable_by_key(get_sort_key)
    }
    sorted.dedup_by(|a, b| a.text == b.text && (!compare_spans || a.span == b.span));
    Ok(sorted)
}

fn collect_distinct_texts<'a>(examples: &[Example<'a>]) -> Vec<&'a str> {
    let mut texts: Vec<&str> = examples.iter().map(|example| example.text).collect();
    texts.dedup();
    texts
}
