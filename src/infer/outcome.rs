//! The result types of inference: candidates and notes.

use std::cmp::Ordering;
use std::sync::Arc;

use super::captures::lookup::FieldLookup;
use super::label_set::LabelSet;
use super::verify::snapshot::RequestSnapshot;
use super::{Algorithm, occurrences};
use crate::budget::{Budget, StopReason};
use crate::error::Error;
use crate::regex::expr::{CharSet, Regex};
use crate::regex::render::{RenderStyle, Rendered};
use crate::text::document::{Document, Span};

/// The result of a request.
#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    /// At least one, best first. Each matches every example and no counter-example.
    pub candidates: Vec<Candidate>,
    /// The span in the document whose label would best discriminate between the candidates.
    pub question: Option<Span>,
    /// Warnings about the first candidate.
    pub notes: Vec<Note>,
    /// The alphabet of the examples and the document, which the renderer needs to choose between `\d` and `[0-9]`.
    pub alphabet: CharSet,
    /// Why the search ended.
    pub stop: StopReason,
    /// The learner that found the candidates.
    pub algorithm: Algorithm,
    /// `None` inside the crate, where callers keep the request themselves.
    pub(super) request: Option<Arc<RequestSnapshot>>,
    /// Finds the fields in the lines that are meant, if the first candidate cannot. See [`Note::FieldLookup`].
    pub(crate) field_lookup: Option<FieldLookup>,
}

impl Outcome {
    /// Renders `candidate` in `style`, verified on the examples and the document of the request. Candidates of
    /// [`Algorithm::Chars`] use only the operators of the paper.
    ///
    /// # Errors
    /// If `style` cannot express the regex, or its engine would find different matches. This never happens in the
    /// request's style.
    pub fn try_render(&self, candidate: &Candidate, style: impl Into<RenderStyle>) -> Result<Rendered, Error> {
        match style.into() {
            style if style == candidate.style() => Ok(candidate.rendered.full.clone()),
            style => self.render_verified(&candidate.regex, style),
        }
    }

    /// Like [`Outcome::try_render`], for a `style` that is known to express `candidate`, such as the request's.
    ///
    /// # Panics
    /// If [`Outcome::try_render`] returns an error.
    #[track_caller]
    pub fn render(&self, candidate: &Candidate, style: impl Into<RenderStyle>) -> Rendered {
        match self.try_render(candidate, style) {
            Ok(rendered) => rendered,
            Err(error) => panic!("cannot render the candidate: {error}"),
        }
    }

    /// Renders the short form of `candidate`. Returns `None` if it has none, or if that fails verification in `style`.
    pub fn render_short(&self, candidate: &Candidate, style: impl Into<RenderStyle>) -> Option<Rendered> {
        let (short, style) = (candidate.short.as_ref()?, RenderStyle { anchors: true, ..style.into() });
        let captures = style.captures && short.body != short.body.without_captures();
        let verified_style = candidate.style();
        if style.flavor == verified_style.flavor
            && (style.captures == verified_style.captures || short.body == short.body.without_captures())
        {
            return candidate.rendered.short.clone();
        }
        self.render_verified(short, RenderStyle { captures, ..style }).ok()
    }

    fn render_verified(&self, regex: &Regex, style: RenderStyle) -> Result<Rendered, Error> {
        let request =
            self.request.as_ref().ok_or(Error::NoRegexFound("verification in another style needs the request"))?;
        request.render_verified(regex, style)
    }
}

/// One verified regex for the examples.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    /// The regex, with its variable parts marked as captures.
    pub regex: Regex,
    /// For whole lines in a document: the simplest regex that matches the same lines, for use in a search.
    pub short: Option<Regex>,
    /// Its generality relative to the first candidate.
    pub label: Generality,
    /// The number of lines or fragments that it matches in the document, if there is a document.
    pub matches: Option<usize>,
    /// From 0 to 1: the expected F1 score of its matches against those that are meant, if there is a document.
    pub confidence: Option<f32>,
    /// Whether the regex is only an alternation of the examples, because no generalization satisfies the labels.
    pub is_list: bool,
    pub(super) rendered: RenderedForms,
}

impl Candidate {
    /// Below this confidence, the user should check the matches.
    pub const LOW_CONFIDENCE: f32 = 0.9;

    /// The style in which the regex was verified and its matches were counted.
    pub fn style(&self) -> RenderStyle {
        self.rendered.style
    }
}

/// The verified renderings of a candidate in `style`.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct RenderedForms {
    pub style: RenderStyle,
    pub full: Rendered,
    pub short: Option<Rendered>,
}

/// A one-line warning about the result.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Note {
    /// The style cannot express the best candidate, so another one is first.
    #[error("using a fallback regex: {0}")]
    Fallback(Error),
    /// No generalization of the examples satisfies the labels.
    #[error("the regex only lists the examples: no generalization excludes the counter-examples")]
    List,
    /// No regex that is safe from excessive backtracking captures the fields in all lines of the examples' kind.
    #[error("no single regex captures the fields in all lines of this kind; a table finds each field separately")]
    FieldLookup,
    /// The examples have mixed formats, but most share one.
    #[error("mixed formats: the majority format {regex} does not match {unmatched_count} of {example_count} examples")]
    MajorityFormat {
        /// The regex of the majority format, in the request's style.
        regex: String,
        /// The number of examples that `regex` does not match.
        unmatched_count: usize,
        /// The number of non-empty examples.
        example_count: usize,
    },
    /// There are no matches, because the document is blank.
    #[error("no matches: the document is empty")]
    EmptyDocument,
    /// There are no matches, because the examples were treated as whole lines but occur only inside lines.
    #[error("no matches: the examples are fragments, not whole lines of the document")]
    OnlyInsideLines,
    /// There are no matches, and no example occurs in the document.
    #[error("no matches: none of the examples occurs in the document")]
    NotInDocument,
}

impl Note {
    /// Returns the note that explains why the best candidate has no match in `document`.
    pub(super) fn explain_no_matches(document: &Document, labels: &LabelSet<'_>, budget: &Budget) -> Self {
        if document.text().trim().is_empty() {
            Self::EmptyDocument
        } else if occurrences::find_best_occurrences(document, &labels.get_positive_texts(), budget)
            .iter()
            .any(Option::is_some)
        {
            Self::OnlyInsideLines
        } else {
            Self::NotInDocument
        }
    }
}

/// The generality of a candidate relative to the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generality {
    /// Matches less than the first candidate.
    Strict,
    /// The most probable candidate, or one that matches as much.
    Balanced,
    /// Matches more than the first candidate.
    Loose,
}

impl Generality {
    /// Converts the comparison of a candidate's matches with those of the first.
    pub(crate) fn from_ordering(ordering: Ordering) -> Self {
        match ordering {
            Ordering::Less => Self::Strict,
            Ordering::Equal => Self::Balanced,
            Ordering::Greater => Self::Loose,
        }
    }

    /// The name in user-facing output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Strict => "strict",
            Self::Balanced => "balanced",
            Self::Loose => "loose",
        }
    }
}
