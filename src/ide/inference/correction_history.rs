//! The regexes that a session had before its corrections, so that removing a mark restores one.

use rustc_hash::FxHashSet;

use super::marks::SessionMarks;
use crate::ide::document::change::BufferChange;
use crate::regex::expr::Regex;
use crate::text::document::Span;

/// The maximum number of steps. Each edit of the document updates the marks of all of them.
const MAX_STEPS: usize = 8;

/// The marks and the chosen regex before each correction, oldest first.
#[derive(Debug, Clone, Default)]
pub(crate) struct CorrectionHistory {
    steps: Vec<(SessionMarks, Regex)>,
}

impl CorrectionHistory {
    /// Returns a copy that ends with the `regex` that was chosen for `marks`.
    pub fn with_step(&self, marks: &SessionMarks, regex: &Regex) -> Self {
        let recent = &self.steps[(self.steps.len() + 1).saturating_sub(MAX_STEPS)..];
        Self { steps: [recent, &[(marks.clone(), regex.clone())]].concat() }
    }

    /// Returns a copy without the steps that have a mark that `marks` lacks.
    pub fn without_steps_beyond(&self, marks: &SessionMarks) -> Self {
        let [positives, negatives]: [FxHashSet<&Span>; 2] =
            [&marks.positives, &marks.negatives].map(|spans| spans.iter().collect());
        let is_subset = |(earlier, _): &&(SessionMarks, Regex)| {
            earlier.positives.iter().all(|span| positives.contains(span))
                && earlier.negatives.iter().all(|span| negatives.contains(span))
        };
        Self { steps: self.steps.iter().filter(is_subset).cloned().collect() }
    }

    pub fn get_latest_regex(&self) -> Option<&Regex> {
        self.steps.last().map(|(_, regex)| regex)
    }

    pub fn apply_change(&mut self, change: &BufferChange) {
        self.steps.iter_mut().for_each(|(marks, _)| marks.apply_change(change));
    }
}
