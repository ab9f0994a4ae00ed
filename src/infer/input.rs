//! The input and output types of candidate generation.

use std::cmp::Ordering;

use super::align::document_sample::sample_line_numbers;
use super::captures::Field;
use super::synthesize::SynthesisOptions;
use crate::budget::Budget;
use crate::patterns::UserPattern;
use crate::regex::expr::{Expr, Regex};
use crate::text::document::{Document, Span};
use crate::text::sample::sort_distinct;

/// As in `benches/train_network.py`.
const MIN_NETWORK_LINES: usize = 32;

/// A positive or negative example.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Example<'a> {
    /// The text, without line breaks.
    pub text: &'a str,
    /// The span in the document, if the example was selected there.
    pub span: Option<Span>,
}

impl<'a> Example<'a> {
    /// Returns the example at `span` in `document`, or `None` if `span` is not a valid range of its line.
    pub fn from_span(document: &'a Document, span: Span) -> Option<Self> {
        let text = document.line(span.line).get(span.bytes.clone())?;
        Some(Self { text, span: Some(span) })
    }
}

impl<'a> From<&'a str> for Example<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, span: None }
    }
}

/// The labeled examples, document and options of one round of candidate generation.
#[derive(Debug, Clone, Copy)]
pub(crate) struct InferenceInput<'s, 'a> {
    pub document: Option<&'a Document>,
    /// Non-empty, and without duplicates.
    pub positives: &'s [Example<'a>],
    pub negatives: &'s [Example<'a>],
    pub fields: &'s [Field<'a>],
    pub are_fragments: bool,
    /// Expressions that another learner inferred for the fragments. If set, only their context is searched for.
    pub bodies: Option<&'s [Expr]>,
    /// Whether the examples were selected to find others like them, which is what the ranking network is trained on.
    pub allows_network: bool,
    /// The indexes of lines that are always part of the sample of a large document.
    pub missed_lines: &'s [usize],
    pub user_patterns: &'a [UserPattern],
    /// From 0 (strict) to 1 (concise).
    pub alpha: f64,
    /// The number of candidates that the sink is expected to accept.
    pub top: usize,
    pub budget: &'s Budget,
}

impl<'s, 'a> InferenceInput<'s, 'a> {
    /// Creates an input of whole lines, with the default options and no document or negative examples.
    pub(crate) fn new(positives: &'s [Example<'a>], budget: &'s Budget) -> Self {
        Self {
            document: None,
            positives,
            negatives: &[],
            fields: &[],
            are_fragments: false,
            bodies: None,
            allows_network: false,
            missed_lines: &[],
            user_patterns: &[],
            alpha: SynthesisOptions::default().alpha,
            top: 1,
            budget,
        }
    }

    /// Whether the ranking network applies: to several examples in a document that is long enough for statistics. Only
    /// then does the search include the candidates that the log-linear model has no weights for.
    pub(crate) fn suits_network(&self) -> bool {
        self.allows_network
            && self.positives.len() > 1
            && self.document.is_some_and(|document| document.line_count() >= MIN_NETWORK_LINES)
    }

    pub(crate) fn get_positive_texts(&self) -> Vec<&'a str> {
        sort_distinct(self.positives.iter().map(|example| example.text))
    }

    /// Returns the distinct texts of the negative examples, except those that are also positive at another span.
    pub(crate) fn get_negative_texts(&self) -> Vec<&'a str> {
        let texts = self.negatives.iter().map(|negative| negative.text);
        sort_distinct(texts.filter(|&text| self.positives.iter().all(|example| example.text != text)))
    }

    /// Returns the sampled lines of the document, each with its index.
    pub(crate) fn sample_lines(&self) -> Vec<(&'a str, usize)> {
        let Some(document) = self.document else { return Vec::new() };
        let get_line =
            |example: &Example<'a>| example.span.as_ref().map_or(example.text, |span| document.line(span.line));
        let mut line_indexes = sample_line_numbers(document, &self.positives.iter().map(get_line).collect::<Vec<_>>());
        line_indexes.extend(self.missed_lines);
        line_indexes.sort_unstable();
        line_indexes.dedup();
        line_indexes.into_iter().map(|index| (document.line(index), index)).collect()
    }

    pub(crate) fn to_synthesis_options(self) -> SynthesisOptions<'a> {
        SynthesisOptions {
            user_patterns: self.user_patterns,
            alpha: self.alpha,
            max_candidates: self.top.max(3),
            ..SynthesisOptions::default()
        }
    }
}

/// A generated regex before verification. It is backtracking-safe, and is expected to satisfy the labels.
#[derive(Debug, Clone)]
pub struct CandidateRegex {
    pub regex: Regex,
    /// For whole lines in a document: a simpler regex that matches the same lines.
    pub short: Option<Regex>,
    /// The size of its language relative to that of the first candidate, if that is known without a document.
    pub generality: Option<Ordering>,
    /// Whether the regex is only an alternation of the examples.
    pub is_enumeration: bool,
    /// The expected F1 of its matches in the document.
    pub confidence: Option<f32>,
    /// The span whose label would best discriminate between the probable match sets.
    pub question: Option<Span>,
}

impl From<Regex> for CandidateRegex {
    fn from(regex: Regex) -> Self {
        Self { regex, short: None, generality: None, is_enumeration: false, confidence: None, question: None }
    }
}

/// Receives candidates, best first, until it returns [`SinkResponse::Done`].
pub(crate) type CandidateSink<'t> = dyn FnMut(CandidateRegex) -> SinkResponse + 't;

/// The response of a [`CandidateSink`] to one candidate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SinkResponse {
    /// The rendered candidate failed verification. The generator may emit another regex for the same matches.
    Rejected,
    Accepted,
    /// The sink needs no more candidates.
    Done,
}
