//! The candidates of a session: regexes for lines, fragments or records, behind one interface.

use std::ops::Deref;
use std::sync::Arc;

use super::difference::Difference;
use super::marks::MatchUnit;
use super::record_candidate::RecordForm;
use super::source::InferenceSource;
use crate::budget::Budget;
use crate::ide::document::text_matcher::TextMatcher;
use crate::ide::error::RequestError;
use crate::infer::{Candidate, Generality, Outcome};
use crate::jobs::preview::Finder;
use crate::jobs::table::Extractor;
use crate::regex::expr::{CharSet, Expr, ExprKind, Regex};
use crate::regex::matcher::record::RecordMatcher;
use crate::regex::render::{RenderStyle, Rendered};

/// A reference to one of the candidates of a session. Edits to the document do not affect it.
#[derive(Debug, Clone)]
pub(crate) struct CandidateHandle {
    all: Arc<[SessionCandidate]>,
    index: usize,
}

#[derive(Debug)]
pub(crate) struct SessionCandidate {
    pub form: CandidateForm,
    /// `None` for the first candidate.
    pub difference: Option<Difference>,
    pub(super) source: Arc<InferenceSource>,
}

#[derive(Debug)]
pub(crate) enum CandidateForm {
    /// The candidate at an index of an outcome. It matches within one line.
    Line(Arc<Outcome>, usize),
    Record(Box<RecordForm>),
}

impl CandidateHandle {
    /// Refers to the first of `candidates`, which must not be empty.
    pub(super) fn from_best(candidates: Vec<SessionCandidate>) -> Self {
        Self { all: candidates.into(), index: 0 }
    }

    pub fn is_from_same_search(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.all, &other.all)
    }

    pub fn index(&self) -> usize {
        self.index
    }

    /// Returns the candidate at `index` of the same search, or this one if `index` is `None`.
    pub fn select_index(&self, index: Option<usize>) -> Result<Self, RequestError> {
        let index = index.unwrap_or(self.index);
        self.iter_all().nth(index).ok_or(RequestError::NoCandidate(index))
    }

    /// Iterates over the candidates of the same search, best first.
    pub fn iter_all(&self) -> impl Iterator<Item = Self> {
        (0..self.all.len()).map(|index| Self { index, ..self.clone() })
    }
}

impl Deref for CandidateHandle {
    type Target = SessionCandidate;

    fn deref(&self) -> &SessionCandidate {
        &self.all[self.index]
    }
}

impl SessionCandidate {
    pub fn get_unit(&self) -> MatchUnit {
        self.source.get_unit()
    }

    /// Returns `None` for a record.
    pub fn get_line_candidate(&self) -> Option<&Candidate> {
        let CandidateForm::Line(outcome, index) = &self.form else { return None };
        Some(&outcome.candidates[*index])
    }

    /// Returns `None` for a record.
    pub fn get_line_regex(&self) -> Option<&Regex> {
        self.get_line_candidate().map(|candidate| &candidate.regex)
    }

    /// Returns the style in which the search verified it.
    pub fn get_search_style(&self) -> RenderStyle {
        match &self.form {
            CandidateForm::Line(outcome, index) => outcome.candidates[*index].style(),
            CandidateForm::Record(record) => record.flavor.into(),
        }
    }

    /// Returns its match count at the time of the search, or `None` if that was stopped before counting.
    pub fn get_search_count(&self) -> Option<usize> {
        match &self.form {
            CandidateForm::Line(outcome, index) => outcome.candidates[*index].matches,
            CandidateForm::Record(record) => Some(record.match_count),
        }
    }

    pub fn get_label(&self) -> Generality {
        match &self.form {
            CandidateForm::Line(outcome, index) => outcome.candidates[*index].label,
            CandidateForm::Record(record) => record.label,
        }
    }

    /// Returns the expected F1 score of the matches, if it was estimated.
    pub fn get_confidence(&self) -> Option<f32> {
        match &self.form {
            CandidateForm::Line(outcome, index) => outcome.candidates[*index].confidence,
            CandidateForm::Record(_) => None,
        }
    }

    pub fn has_fields(&self) -> bool {
        self.source.has_fields()
    }

    pub fn build_matcher(&self) -> Result<TextMatcher, RequestError> {
        match &self.form {
            CandidateForm::Line(outcome, index) => Finder::new(&outcome.candidates[*index].regex)
                .map(TextMatcher::Lines)
                .ok_or(RequestError::RegexTooLarge),
            CandidateForm::Record(record) => Ok(TextMatcher::Records(Box::new(RecordMatcher::new(&record.regex)))),
        }
    }

    /// Builds an extractor that converts the matches in a line to table rows, or returns `None` for a record. Adds
    /// capture groups if the search ran without them.
    pub fn build_extractor(&self, budget: &Budget) -> Result<Option<Extractor>, RequestError> {
        let CandidateForm::Line(outcome, index) = &self.form else { return Ok(None) };
        let candidate = &outcome.candidates[*index];
        let extractor = match outcome.field_lookup.as_ref().filter(|_| *index == 0) {
            Some(lookup) => Extractor::from_lookup(lookup),
            None if candidate.style().captures => Extractor::new(&candidate.regex),
            None => Extractor::new(&self.source.add_capture_groups(&candidate.regex, budget)?),
        };
        extractor.map(Some).ok_or(RequestError::RegexTooLarge)
    }

    /// Renders it in `style`, verified to have the same matches as in the search. A record has no groups or anchors to
    /// choose, so only the flavor applies to one.
    pub fn render_verified(&self, style: RenderStyle, budget: &Budget) -> Result<Rendered, RequestError> {
        Ok(match &self.form {
            CandidateForm::Record(record) if style.flavor != record.flavor => {
                self.source.render_record_verified(&record.regex, style.flavor, budget)?
            }
            CandidateForm::Line(outcome, index) if style != self.get_search_style() => {
                self.source.render_verified(&outcome.candidates[*index].regex, style, budget)?
            }
            _ => self.render_as_searched(),
        })
    }

    /// Renders verified text for display: in `style`, or in the style of the search if `style` cannot express it.
    pub fn render_with_fallback(&self, style: RenderStyle) -> Rendered {
        self.render_verified(style, &Budget::default()).unwrap_or_else(|_| self.render_as_searched())
    }

    fn render_as_searched(&self) -> Rendered {
        match &self.form {
            CandidateForm::Line(outcome, index) => outcome.render(&outcome.candidates[*index], self.get_search_style()),
            CandidateForm::Record(record) => Rendered { text: record.text.clone(), group: 0 },
        }
    }

    /// Returns the short form, if it has a word or a line anchor that a reader can relate to the lines.
    pub fn get_short_form(&self) -> Option<&Regex> {
        let is_word =
            |expr: &Expr| matches!(expr.kind(), ExprKind::Literal(text) if text.contains(char::is_alphabetic));
        let short = self.get_line_candidate()?.short.as_ref()?;
        let is_anchored = short.before != Default::default() || short.after != Default::default();
        (is_anchored || has_subexpression(&short.body, &is_word)).then_some(short)
    }

    /// Renders the short form, which is used for searching and so has no capture groups. Returns `None` if there is
    /// none or verification fails.
    pub fn render_short(&self, style: RenderStyle, budget: &Budget) -> Option<Rendered> {
        let CandidateForm::Line(outcome, index) = &self.form else { return None };
        let (short, style) = (self.get_short_form()?, RenderStyle { captures: false, anchors: true, ..style });
        let rendered = outcome.render_short(&outcome.candidates[*index], style);
        rendered.or_else(|| self.source.render_verified(short, style, budget).ok())
    }

    /// Whether a character class contains a non-ASCII character of the searched text. Classes that extend to
    /// `char::MAX`, such as negated ones, are ignored.
    pub fn needs_unicode(&self) -> bool {
        let (expr, alphabet) = match &self.form {
            CandidateForm::Line(outcome, index) => {
                let Regex { before, body, after, .. } = outcome.candidates[*index].regex.clone();
                (Expr::concat([before.context, body, after.context]), &outcome.alphabet)
            }
            CandidateForm::Record(record) => (record.regex.to_expr(""), &record.alphabet),
        };
        let non_ascii = alphabet.intersection(&CharSet::from_ranges([('\u{80}', char::MAX)]));
        has_subexpression(
            &expr,
            &|expr| matches!(expr.kind(), ExprKind::Class(set) if set.intersects(&non_ascii) && !set.contains(char::MAX)),
        )
    }
}

fn has_subexpression(expr: &Expr, predicate: &dyn Fn(&Expr) -> bool) -> bool {
    predicate(expr) || expr.children().iter().any(|child| has_subexpression(child, predicate))
}
