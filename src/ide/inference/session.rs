//! An inference session: the marks of a document, and the candidates inferred from them.

use super::candidate::CandidateHandle;
use super::correction_history::CorrectionHistory;
use super::marks::SessionMarks;
use super::match_counts::CandidateMatchCounts;
use crate::budget::StopReason;
use crate::ide::document::change::BufferChange;
use crate::ide::settings::{EditorSettings, SettingOverrides};
use crate::text::document::Span;

#[derive(Debug, Clone)]
pub(crate) struct InferenceSession {
    /// The marks of `chosen`.
    pub marks: SessionMarks,
    /// The selected candidate, which also gives access to the others.
    pub chosen: CandidateHandle,
    /// A span on which the candidates disagree. For a record, it is the first line.
    pub question: Option<Span>,
    /// The marks and the question of the other candidates, if the selection is offered both as lines and as records.
    pub(super) alternative: Option<(SessionMarks, Option<Span>)>,
    /// `None` until the candidates' matches have been counted.
    pub match_counts: Option<CandidateMatchCounts>,
    pub overrides: SettingOverrides,
    /// Whether marks were added after the first search.
    pub is_refined: bool,
    pub history: CorrectionHistory,
    pub stop: StopReason,
    /// Warnings about the first candidate.
    pub notes: Vec<String>,
    /// The settings that the search used. `None` if it was cancelled or the text has been edited since.
    pub(super) search_settings: Option<EditorSettings>,
}

impl InferenceSession {
    pub fn is_counted(&self) -> bool {
        self.match_counts.as_ref().is_some_and(CandidateMatchCounts::is_current)
    }

    /// Returns the match count of `choice`, which must be one of the candidates.
    pub fn get_match_count(&self, choice: &CandidateHandle) -> Option<usize> {
        self.match_counts.as_ref().map(|counts| counts.counts[choice.index()])
    }

    /// Whether some candidate is for exactly `marks`.
    pub fn has_marks(&self, marks: &SessionMarks) -> bool {
        self.marks == *marks || self.alternative.as_ref().is_some_and(|(other, _)| other == marks)
    }

    /// Whether a search for `marks` with `settings` would reproduce this session.
    pub fn is_current_for(&self, marks: &SessionMarks, settings: &EditorSettings) -> bool {
        self.has_marks(marks) && self.search_settings == Some(settings.with_overrides(self.overrides))
    }

    /// Selects `choice`, which must be one of the candidates, together with its marks.
    pub fn choose(&mut self, choice: CandidateHandle) {
        if let Some((marks, question)) = self.alternative.as_mut().filter(|(it, _)| it.unit == choice.get_unit()) {
            std::mem::swap(&mut self.marks, marks);
            std::mem::swap(&mut self.question, question);
        }
        self.chosen = choice;
    }

    pub fn apply_change(&mut self, change: &BufferChange) {
        let alternative = self.alternative.as_mut().map(|(marks, question)| (marks, question));
        for (marks, question) in [(&mut self.marks, &mut self.question)].into_iter().chain(alternative) {
            marks.apply_change(change);
            *question = question.as_ref().and_then(|question| change.edit.map_span(question));
        }
        self.history.apply_change(change);
        self.match_counts.iter_mut().for_each(|counts| counts.apply_change(change));
        self.search_settings = None;
    }
}
