//! Runs inference on the selections in a document to create or refine a session.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::candidate::CandidateHandle;
use super::marks::{LabeledSelections, MatchUnit, SessionMarks};
use super::record_offer::RecordOffer;
use super::selection::SelectionScope;
use super::session::InferenceSession;
use super::single_search::SearchResult;
use crate::budget::Budget;
use crate::ide::document::edit::Extent;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::settings::{EditorSettings, SettingOverrides};
use crate::infer::Algorithm;
use crate::infer::verify::refinement::{RefinementLoop, Verdict};
use crate::regex::expr::Regex;
use crate::regex::matcher::Matcher;
use crate::text::document::{Document, Span};

/// The limit on repeated searches. A regex that avoids one fragment of a rejected line may match another in it.
const MAX_REFINEMENT_ROUNDS: usize = 6;
/// The limits of the search that takes the lines of probable records for separate examples. Unlike lines take long to
/// generalize.
const MAX_ALTERNATIVE_LINES: usize = 12;
const ALTERNATIVE_TIMEOUT: Duration = Duration::from_millis(10);

/// The state shared by the searches of one request.
pub(crate) struct SessionSearch<'a> {
    pub(super) file: &'a DocumentState,
    pub(super) document: Arc<Document>,
    pub(super) settings: &'a EditorSettings,
    pub(super) budget: &'a Budget,
}

impl<'a> SessionSearch<'a> {
    pub fn new(
        file: &'a DocumentState,
        settings: &'a EditorSettings,
        budget: &'a Budget,
    ) -> Result<Self, RequestError> {
        Ok(Self { file, document: file.get_document(budget)?, settings, budget })
    }

    /// Creates a session from `selections`.
    pub fn infer(
        &self,
        selections: &LabeledSelections,
        overrides: SettingOverrides,
    ) -> Result<InferenceSession, RequestError> {
        let records = self.search_offered_records(selections, overrides);
        let marks = SessionMarks::new(&self.document, selections);
        let session = match records {
            Some((records, true)) => {
                let hurried = SettingOverrides { timeout: Some(ALTERNATIVE_TIMEOUT), ..overrides };
                let is_offered = marks.positives.len() <= MAX_ALTERNATIVE_LINES;
                let lines = is_offered.then(|| self.run_search(marks, hurried, None).ok()).flatten();
                self.build_session(records, lines, overrides)
            }
            _ => self.build_session(self.run_search(marks, overrides, None)?, records.map(|it| it.0), overrides),
        };
        // In a fragment session, a negative line means the matches in it, which are known only after the first search.
        let is_line = |extent: &&Extent| !SelectionScope::new(&self.document, extent).is_fragment();
        let lines = LabeledSelections {
            positives: Vec::new(),
            negatives: selections.negatives.iter().filter(is_line).cloned().collect(),
        };
        if !session.marks.are_fragments() || lines.negatives.is_empty() {
            return Ok(session);
        }
        match self.add_marks(&session, &lines) {
            Err(RequestError::NoFragment) => Ok(session),
            refined => refined,
        }
    }

    /// Returns the candidates for `selections` as records, and whether they precede those for lines.
    fn search_offered_records(
        &self,
        selections: &LabeledSelections,
        overrides: SettingOverrides,
    ) -> Option<(SearchResult, bool)> {
        if self.settings.with_overrides(overrides).options.algorithm != Algorithm::Patterns {
            return None;
        }
        let offer = RecordOffer::find(&self.document, &selections.positives)?;
        let mut result = self.run_search(SessionMarks::from_records(&self.document, &offer.examples), overrides, None);
        if !selections.negatives.is_empty() {
            let first = self.build_session(result.ok()?, None, overrides);
            let rejected = LabeledSelections { positives: Vec::new(), negatives: selections.negatives.clone() };
            result = self.run_search(self.merge_marks(&first, &rejected).ok()?, overrides, None);
        }
        let result = result.ok().filter(|result| result.candidates[0].get_search_count() > Some(1))?;
        Some((result, offer.is_preferred))
    }

    /// Returns the current session with `selections` added, or a new session if there is none.
    pub fn refine(&self, selections: &LabeledSelections) -> Result<InferenceSession, RequestError> {
        match &self.file.session {
            Some(session) => self.add_marks(session, selections),
            None => self.infer(selections, SettingOverrides::default()),
        }
    }

    /// Returns the current session with the first positive selection as the field `name`. If there is no session, the
    /// selection's line starts one.
    pub fn name_field(&self, name: &str, selections: &LabeledSelections) -> Result<InferenceSession, RequestError> {
        let selection = selections.positives.first().map(|extent| SelectionScope::new(&self.document, extent));
        let Some(SelectionScope::Fragment(field_span)) = selection else { return Err(RequestError::NoFieldSelection) };
        let session = self.file.session.as_deref();
        let (marks, overrides) = session.map(|current| (current.marks.clone(), current.overrides)).unwrap_or_default();
        let marks = match session.filter(|_| marks.unit == MatchUnit::Record) {
            Some(session) => marks.with_record_field(&self.document, name, &field_span, &self.find_records(session))?,
            None => marks.with_field(&self.document, name, &field_span, &session.map_or_default(build_matchers))?,
        };
        Ok(InferenceSession { is_refined: true, ..self.run_inference(marks, overrides, None)? })
    }

    /// Returns the current session without the marks at `selections`, or `None` if no positive example remains.
    pub fn remove_marks(&self, selections: &[Extent]) -> Result<Option<InferenceSession>, RequestError> {
        let session = self.file.session.as_ref().ok_or(RequestError::NoSession)?;
        let marks = session.marks.without_marks_at(selections)?;
        if marks.positives.is_empty() {
            return Ok(None);
        }
        let history = session.history.without_steps_beyond(&marks);
        let restored = self.run_inference(marks, session.overrides, history.get_latest_regex())?;
        Ok(Some(InferenceSession { is_refined: true, history, ..restored }))
    }

    /// Returns a session with the candidates for `selection`. If that is a cursor, or contains only examples of a
    /// refined session, all marks of the current session are used.
    pub fn offer_candidates(&self, selection: &Extent) -> Result<Arc<InferenceSession>, RequestError> {
        let selected = SessionMarks::new(&self.document, &LabeledSelections::from_positive(selection));
        let continued = self.file.session.as_ref().filter(|session| {
            selection.is_empty()
                || session.has_marks(&selected)
                || session.is_refined && session.marks.includes_examples_of(&selected)
        });
        let (marks, overrides) = match continued {
            Some(session) => (session.marks.clone(), session.overrides),
            None => (selected, SettingOverrides::default()),
        };
        let mut cached = self.file.session.iter().chain(&self.file.offered_session);
        if let Some(cached) = cached.find(|cached| cached.is_current_for(&marks, self.settings)) {
            return Ok(cached.clone());
        }
        let refined = continued.filter(|session| session.is_refined);
        if refined.is_none() && !selection.is_empty() {
            return Ok(Arc::new(self.infer(&LabeledSelections::from_positive(selection), overrides)?));
        }
        Ok(Arc::new(InferenceSession {
            is_refined: refined.is_some(),
            history: refined.map(|session| session.history.clone()).unwrap_or_default(),
            ..self.run_inference(marks, overrides, refined.and_then(|session| session.chosen.get_line_regex()))?
        }))
    }

    fn add_marks(
        &self,
        session: &InferenceSession,
        selections: &LabeledSelections,
    ) -> Result<InferenceSession, RequestError> {
        let mut session = self.rerun_inference(session, self.merge_marks(session, selections)?)?;
        _ = RefinementLoop::new(MAX_REFINEMENT_ROUNDS).run(|_| {
            let rejected_matches = self.find_rejected_matches(&session, &selections.negatives);
            if rejected_matches.is_empty() || self.budget.is_cancelled() {
                return Verdict::Final(());
            }
            let negatives =
                session.marks.negatives.with_spans([&session.marks.negatives[..], &rejected_matches].concat());
            let Ok(next) = self.rerun_inference(&session, SessionMarks { negatives, ..session.marks.clone() }) else {
                return Verdict::Final(());
            };
            session = next;
            Verdict::Refuted(())
        });
        Ok(session)
    }

    fn merge_marks(
        &self,
        session: &InferenceSession,
        selections: &LabeledSelections,
    ) -> Result<SessionMarks, RequestError> {
        match session.marks.unit {
            MatchUnit::Record => {
                session.marks.with_selected_records(&self.document, selections, &self.find_records(session))
            }
            _ => session.marks.with_selections(&self.document, selections, &build_matchers(session)),
        }
    }

    /// Returns the line ranges that each record candidate of `session` matches now, the chosen one first.
    fn find_records(&self, session: &InferenceSession) -> Vec<Vec<Range<usize>>> {
        let find_line_ranges = |candidate: CandidateHandle| {
            let extents = candidate.build_matcher().ok()?.find_in_document(&self.document, 0..usize::MAX).ok()?;
            Some(extents.iter().map(|extent| extent.start.line..extent.end.line + 1).collect())
        };
        list_candidates(session, MatchUnit::Record).filter_map(find_line_ranges).collect()
    }

    /// Returns the matches of the chosen candidate on the whole lines in `rejected`, except those that overlap a
    /// positive example.
    fn find_rejected_matches(&self, session: &InferenceSession, rejected: &[Extent]) -> Vec<Span> {
        let selections = rejected.iter().map(|extent| SelectionScope::new(&self.document, extent));
        let whole = selections
            .filter(|selection| session.marks.are_fragments() && matches!(selection, SelectionScope::Lines(_)));
        let lines: Vec<_> = whole.flat_map(|selection| selection.to_line_spans(&self.document)).collect();
        let matcher = session.chosen.get_line_regex().filter(|_| !lines.is_empty()).and_then(Matcher::new);
        let Some(matcher) = matcher else { return Vec::new() };
        let find_matches = |line| matcher.find_iter(self.document.line(line)).map(move |bytes| Span { line, bytes });
        let is_example = session.marks.positives.build_overlap_predicate();
        lines.iter().flat_map(|span| find_matches(span.line)).filter(|span| !is_example(span)).collect()
    }

    /// Corrects the chosen candidate of `session` to satisfy `marks`.
    fn rerun_inference(
        &self,
        session: &InferenceSession,
        marks: SessionMarks,
    ) -> Result<InferenceSession, RequestError> {
        let previous = session.chosen.get_line_regex();
        let history = previous.map_or_default(|regex| session.history.with_step(&session.marks, regex));
        Ok(InferenceSession { is_refined: true, history, ..self.run_inference(marks, session.overrides, previous)? })
    }

    fn run_inference(
        &self,
        marks: SessionMarks,
        overrides: SettingOverrides,
        previous: Option<&Regex>,
    ) -> Result<InferenceSession, RequestError> {
        Ok(self.build_session(self.run_search(marks, overrides, previous)?, None, overrides))
    }
}

/// Iterates over the candidates of `session` that have `unit`, the chosen one first.
fn list_candidates(session: &InferenceSession, unit: MatchUnit) -> impl Iterator<Item = CandidateHandle> {
    let candidates = [session.chosen.clone()].into_iter().chain(session.chosen.iter_all());
    candidates.filter(move |candidate| candidate.get_unit() == unit)
}

/// Compiles the candidates of a fragment session, the chosen one first. Returns none for another session.
fn build_matchers(session: &InferenceSession) -> Vec<Matcher> {
    let candidates = list_candidates(session, MatchUnit::Fragment);
    candidates.filter_map(|candidate| Matcher::new(candidate.get_line_regex()?)).collect()
}
