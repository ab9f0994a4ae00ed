//! The lines that the user has labeled in the document on which a regex is tried.

use super::change::BufferChange;
use super::tracked_spans::TrackedSpans;
use crate::ide::error::RequestError;
use crate::ide::inference::marks::SessionMarks;
use crate::text::document::Span;

const MAX_UNDO_STEPS: usize = 20;

/// One span for each labeled line. The spans follow edits.
#[derive(Debug, Clone, Default)]
pub(crate) struct TrialLabels {
    pub positives: TrackedSpans,
    pub negatives: TrackedSpans,
    /// The positives and the negatives before each change, latest last.
    undo_stack: Vec<[TrackedSpans; 2]>,
}

impl TrialLabels {
    pub fn apply_change(&mut self, change: &BufferChange) {
        self.positives.apply_change(change);
        self.negatives.apply_change(change);
        self.undo_stack.iter_mut().flatten().for_each(|spans| spans.apply_change(change));
    }

    /// Makes [`Self::undo`] restore the labels of `previous`, if they differ from these.
    pub fn push_undo_step(&mut self, previous: &Self) {
        if (&self.positives, &self.negatives) != (&previous.positives, &previous.negatives) {
            self.undo_stack.drain(..self.undo_stack.len().saturating_sub(MAX_UNDO_STEPS - 1));
            self.undo_stack.push([previous.positives.clone(), previous.negatives.clone()]);
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub fn undo(&mut self) -> Result<(), RequestError> {
        [self.positives, self.negatives] = self.undo_stack.pop().ok_or(RequestError::NothingToUndo)?;
        Ok(())
    }

    pub fn to_marks(&self) -> SessionMarks {
        SessionMarks { positives: self.positives.clone(), negatives: self.negatives.clone(), ..SessionMarks::default() }
    }

    /// Returns whether `line` is an example, or `None` if it has no label.
    pub fn get_label(&self, line: usize) -> Option<bool> {
        let has_line = |spans: &TrackedSpans| !spans.on_line(line).is_empty();
        (has_line(&self.positives) || has_line(&self.negatives)).then(|| has_line(&self.positives))
    }

    /// Removes the labels that satisfy `is_replaced`, and labels `lines`, unless `is_positive` is `None`.
    pub fn set_label(&mut self, lines: &[Span], is_positive: Option<bool>, is_replaced: impl Fn(&Span) -> bool) {
        for (spans, label) in [(&mut self.positives, true), (&mut self.negatives, false)] {
            let added = lines.iter().filter(|_| is_positive == Some(label));
            *spans = spans.with_spans(spans.iter().filter(|span| !is_replaced(span)).chain(added).cloned().collect());
        }
    }
}
