//! Runs one search for one set of marks, and combines the results of such searches into a session.

use std::ops::Range;
use std::sync::Arc;

use super::candidate::{CandidateForm, CandidateHandle, SessionCandidate};
use super::correction_history::CorrectionHistory;
use super::difference::compute_differences;
use super::marks::{MatchUnit, SessionMarks};
use super::match_counts::CandidateMatchCounts;
use super::record_candidate::RecordForm;
use super::search::SessionSearch;
use super::session::InferenceSession;
use super::source::InferenceSource;
use crate::budget::StopReason;
use crate::ide::error::RequestError;
use crate::ide::settings::{EditorSettings, SettingOverrides};
use crate::infer::records::{RecordCandidate, RecordRequest, infer_records};
use crate::infer::{Request, infer_without_snapshot};
use crate::regex::expr::Regex;
use crate::text::document::Span;

/// The result of one search.
pub(super) struct SearchResult {
    marks: SessionMarks,
    pub candidates: Vec<SessionCandidate>,
    question: Option<Span>,
    stop: StopReason,
    notes: Vec<String>,
}

impl SessionSearch<'_> {
    /// Searches for the regexes of `marks`. `previous` is the regex that they correct.
    pub(super) fn run_search(
        &self,
        marks: SessionMarks,
        overrides: SettingOverrides,
        previous: Option<&Regex>,
    ) -> Result<SearchResult, RequestError> {
        let marks = marks.without_stray_fields();
        let settings = self.settings.with_overrides(add_field_override(overrides, &marks));
        let source =
            InferenceSource::new(self.file.to_masked_text(), &self.document, marks.clone(), settings.options.clone());
        match marks.unit {
            MatchUnit::Record => self.search_records(marks, Arc::new(source), &settings),
            MatchUnit::Line | MatchUnit::Fragment => self.search_lines(marks, Arc::new(source), &settings, previous),
        }
    }

    /// Builds the session of `result`, followed by the best candidate of `alternative`.
    pub(super) fn build_session(
        &self,
        result: SearchResult,
        alternative: Option<SearchResult>,
        overrides: SettingOverrides,
    ) -> InferenceSession {
        let SearchResult { marks, mut candidates, question, stop, notes } = result;
        let alternative = alternative.map(|other| {
            candidates.extend(other.candidates.into_iter().take(1));
            (other.marks, other.question)
        });
        compute_differences(&mut candidates, &self.document, marks.positives.first().map_or(0, |mark| mark.line));
        let (chosen, overrides) = (CandidateHandle::from_best(candidates), add_field_override(overrides, &marks));
        InferenceSession {
            marks,
            question,
            alternative,
            match_counts: CandidateMatchCounts::from_search(&chosen, &self.file.to_masked_text()),
            overrides,
            is_refined: false,
            history: CorrectionHistory::default(),
            stop,
            notes,
            search_settings: (stop != StopReason::Cancelled).then(|| self.settings.with_overrides(overrides)),
            chosen,
        }
    }

    fn search_lines(
        &self,
        marks: SessionMarks,
        source: Arc<InferenceSource>,
        settings: &EditorSettings,
        previous: Option<&Regex>,
    ) -> Result<SearchResult, RequestError> {
        let request = source.build_request(&self.document, settings.resolve_search_style(self.file.language));
        let outcome = infer_without_snapshot(&Request { previous, ..request }, &settings.apply_timeout(self.budget))?;
        let outcome = Arc::new(outcome);
        let forms = (0..outcome.candidates.len()).map(|index| CandidateForm::Line(outcome.clone(), index));
        Ok(SearchResult {
            marks,
            candidates: build_candidates(forms, &source),
            question: outcome.question.clone(),
            stop: outcome.stop,
            notes: outcome.notes.iter().map(ToString::to_string).collect(),
        })
    }

    fn search_records(
        &self,
        marks: SessionMarks,
        source: Arc<InferenceSource>,
        settings: &EditorSettings,
    ) -> Result<SearchResult, RequestError> {
        let (document, budget) = (&*self.document, settings.apply_timeout(self.budget));
        let flavor = Some(settings.resolve_search_style(self.file.language).flavor);
        let request = RecordRequest {
            document,
            examples: &marks.list_records(&marks.positives),
            counter_examples: &marks.list_records(&marks.negatives),
            flavor: flavor.filter(|flavor| flavor.supports_multiline()).unwrap_or_default(),
            top: settings.options.top,
        };
        let found = infer_records(&request, &budget)?;
        let question = find_disputed_line(&found).map(|line| Span { line, bytes: 0..document.line(line).len() });
        let forms = RecordForm::from_candidates(found, document, &marks, request.flavor)?;
        let candidates = build_candidates(forms.into_iter().map(Box::new).map(CandidateForm::Record), &source);
        let stop = budget.check().err().unwrap_or(StopReason::Finished);
        Ok(SearchResult { marks, candidates, question, stop, notes: Vec::new() })
    }
}

fn add_field_override(overrides: SettingOverrides, marks: &SessionMarks) -> SettingOverrides {
    SettingOverrides { has_fields: !marks.fields.is_empty(), ..overrides }
}

fn build_candidates(
    forms: impl Iterator<Item = CandidateForm>,
    source: &Arc<InferenceSource>,
) -> Vec<SessionCandidate> {
    forms.map(|form| SessionCandidate { form, difference: None, source: source.clone() }).collect()
}

/// Returns the first line of a record that the first candidate or another matches, but not both.
fn find_disputed_line(candidates: &[RecordCandidate]) -> Option<usize> {
    let find_uncovered_start = |records: &[Range<usize>], others: &[Range<usize>]| {
        let is_covered = |line: &usize| {
            others.get(others.partition_point(|other| other.end <= *line)).is_some_and(|other| other.contains(line))
        };
        records.iter().map(|record| record.start).find(|line| !is_covered(line))
    };
    let (RecordCandidate { records: first, .. }, others) = candidates.split_first()?;
    let mut others = others.iter().map(|other| &other.records);
    others.find_map(|other| find_uncovered_start(first, other).or_else(|| find_uncovered_start(other, first)))
}
