//! Learns rules from the edit of one line, and applies them to the rest of the document.

use std::sync::Arc;

use super::edit_example::{EditExample, build_context, find_manual_edit, to_pairs};
use crate::budget::{Budget, StopReason};
use crate::ide::document::edit::{Extent, to_extent};
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::presentation::display;
use crate::ide::settings::EditorSettings;
use crate::jobs::replace::{
    MAX_OFFERED_RULES, Pair, Request, Rule, SimilarValueFinder, UnchangedValues, learn_with_patterns,
};
use crate::regex::matcher::LineChange;
use crate::regex::render::{Flavor, RenderedSubstitution};
use crate::text::document::{Document, Span};

/// Each request replays its skips, so only this many relearn the rule. A later one removes only its own change.
const MAX_RELEARNED_SKIPS: usize = 12;

/// Extents to replace, each within one line and with its new text, in document order.
pub(crate) type TextChanges = Vec<(Extent, String)>;

/// A learned rule, and its changes to the rest of a document.
#[derive(Debug, Clone)]
pub(crate) struct Repetition {
    pub changes: TextChanges,
    rule: Rule,
    examples: Vec<EditExample>,
    context: Arc<Document>,
}

/// Learns the repetitions of an edit in `file`. The results are reproducible, so a request can refer to a candidate or
/// a change in an earlier response.
pub(crate) struct RepetitionSearch<'a> {
    pub file: &'a DocumentState,
    pub settings: &'a EditorSettings,
    pub budget: &'a Budget,
}

impl RepetitionSearch<'_> {
    /// Returns at least one repetition of the edit of `line`, best first.
    pub fn list_candidates(&self, line: usize) -> Result<Vec<Repetition>, RequestError> {
        let mut result = Err(RequestError::NoEdit);
        for example in EditExample::list_for_line(self.file, line) {
            let examples = self.run_with_timeout(|budget| example.with_similar_edits(self.file, budget))?;
            let context = Arc::new(build_context(self.file, &examples)?);
            result = self.learn_repetitions(&examples, &context)?.map_err(RequestError::from);
            if result.as_ref().is_ok_and(|candidates| !candidates[0].changes.is_empty()) {
                break;
            }
        }
        result
    }

    /// Removes the changes at `skips`, and those that a relearned rule excludes with them. The skips apply in order,
    /// so the result is a subset of the result for any prefix of `skips`.
    pub fn apply_skips(&self, mut repetition: Repetition, skips: &[Extent]) -> Result<Repetition, RequestError> {
        for (index, skip) in skips.iter().enumerate() {
            self.budget.check().map_err(|_| RequestError::Cancelled)?;
            if let Some(line) = repetition.remove_changes(std::slice::from_ref(skip))
                && index < MAX_RELEARNED_SKIPS
            {
                repetition = self.relearn(&repetition, line, &skips[..=index])?.unwrap_or(repetition);
            }
        }
        Ok(repetition)
    }

    /// Returns the best rule that edits `line` as `reviewed` does and, outside `skips`, makes only changes of `reviewed`.
    fn relearn(
        &self,
        reviewed: &Repetition,
        line: usize,
        skips: &[Extent],
    ) -> Result<Option<Repetition>, RequestError> {
        let from = String::from(self.file.buffer.line(line));
        let mut to = from.clone();
        for (extent, text) in reviewed.changes.iter().rev().filter(|(extent, _)| extent.start.line == line) {
            to.replace_range(extent.start.byte..extent.end.byte, text);
        }
        let other_examples = reviewed.examples.iter().filter(|example| example.line != line).cloned();
        let examples: Vec<_> = other_examples.chain([EditExample { line, from, to }]).collect();
        let mut candidates = self.learn_repetitions(&examples, &reviewed.context)?.unwrap_or_default();
        for candidate in &mut candidates {
            candidate.remove_changes(skips);
        }
        Ok(candidates.into_iter().find(|candidate| candidate.changes.iter().all(|change| reviewed.has_change(change))))
    }

    /// The inner error says that no rule fits `examples`. The outer one ends the request.
    fn learn_repetitions(
        &self,
        examples: &[EditExample],
        context: &Arc<Document>,
    ) -> Result<Result<Vec<Repetition>, crate::error::Error>, RequestError> {
        let request = Request { pairs: &to_pairs(examples), document: context, flavor: None, top: MAX_OFFERED_RULES };
        let build_repetition = |rule: Rule| {
            let mut repetition =
                Repetition { changes: Vec::new(), rule, examples: examples.to_vec(), context: context.clone() };
            repetition.changes = repetition.find_changes_in_file(self.file, usize::MAX, self.budget)?;
            repetition.changes.retain(|(extent, _)| find_manual_edit(self.file, examples, extent.start.line).is_none());
            Ok(repetition)
        };
        match self.run_with_timeout(|budget| learn_with_patterns(&request, &self.settings.options.patterns, budget))? {
            Ok(rules) => rules.into_iter().map(build_repetition).collect::<Result<_, _>>().map(Ok),
            Err(error) => Ok(Err(error)),
        }
    }

    /// Fails if `search` was stopped, because its result would not be reproducible.
    fn run_with_timeout<T>(&self, search: impl FnOnce(&Budget) -> T) -> Result<T, RequestError> {
        let budget = self.settings.apply_timeout(self.budget);
        let result = search(&budget);
        match budget.check() {
            Ok(()) => Ok(result),
            Err(StopReason::Timeout) => Err(RequestError::RuleTimeout),
            Err(_) => Err(RequestError::Cancelled),
        }
    }

    /// Returns what the user should know of the rule's coverage: that it only lists its examples, and which similar
    /// values it does not match.
    pub fn list_notes(&self, repetition: &Repetition) -> Result<Vec<String>, RequestError> {
        let Repetition { rule, examples, .. } = repetition;
        let mut unchanged = UnchangedValues::default();
        if let Some(finder) = SimilarValueFinder::new(rule, &to_pairs(examples), &self.settings.options.patterns) {
            for line in self.file.get_document(self.budget)?.lines() {
                self.budget.check().map_err(|_| RequestError::Cancelled)?;
                unchanged.merge(finder.find_unchanged(line, &rule.rewriter().rewrite(line)));
            }
        }
        let notes = rule.list_coverage_notes(&unchanged, display::format_number);
        Ok(notes.iter().map(|note| display::escape_message(note)).collect())
    }
}

impl Repetition {
    /// Whether `line` has a recorded edit and was not blank before it. It runs no search.
    pub fn is_possible(file: &DocumentState, line: usize) -> bool {
        EditExample::list_for_line(file, line).next().is_some()
    }

    pub fn is_literal(&self) -> bool {
        self.rule.is_literal()
    }

    fn has_change(&self, change: &(Extent, String)) -> bool {
        let first = self.changes.partition_point(|(extent, _)| extent.start < change.0.start);
        self.changes[first..].iter().take_while(|other| other.0.start == change.0.start).any(|other| other == change)
    }

    /// Removes the changes that touch any of `skips`, and returns the line of the last one.
    fn remove_changes(&mut self, skips: &[Extent]) -> Option<usize> {
        let is_skipped =
            |extent: &Extent| skips.iter().any(|skip| skip.start <= extent.end && extent.start <= skip.end);
        self.changes.extract_if(.., |change| is_skipped(&change.0)).last().map(|(extent, _)| extent.start.line)
    }

    /// Returns the rule's changes to an open document, except on lines where the user has already made the edit.
    /// Stops after the line at which their number exceeds `limit`.
    pub fn find_changes_in_file(
        &self,
        file: &DocumentState,
        limit: usize,
        budget: &Budget,
    ) -> Result<TextChanges, RequestError> {
        // An inserted regex is masked in the document, so its line differs from the buffer's.
        let is_editable =
            |line, text: &str| file.buffer.line(line) == text && !self.is_already_applied(file, line, text);
        self.find_changes(&*file.get_document(budget)?, is_editable, limit, budget)
    }

    /// Returns the rule's changes to the lines of `document` that satisfy `is_editable`.
    /// Stops after the line at which their number exceeds `limit`.
    pub fn find_changes(
        &self,
        document: &Document,
        is_editable: impl Fn(usize, &str) -> bool,
        limit: usize,
        budget: &Budget,
    ) -> Result<TextChanges, RequestError> {
        let mut changes = Vec::new();
        for (line, text) in document.lines().enumerate() {
            budget.check().map_err(|_| RequestError::Cancelled)?;
            let line_changes = self.rule.rewriter().find_changes(text);
            if !line_changes.is_empty() && is_editable(line, text) {
                changes.extend(line_changes.into_iter().map(|change| trim_unchanged_ends(line, text, change)));
            }
            if changes.len() > limit {
                break;
            }
        }
        Ok(changes)
    }

    /// Whether `text` results from applying the rule to an earlier text of `line`, at one match or at all of them.
    fn is_already_applied(&self, file: &DocumentState, line: usize, text: &str) -> bool {
        let rewriter = self.rule.rewriter();
        let mut earlier_texts = file.history.get_line(line).into_iter().flat_map(|edited| &edited.previous_texts);
        earlier_texts.any(|earlier| {
            let produces_text = |change: &LineChange| {
                let (prefix, suffix) = (&earlier[..change.bytes.start], &earlier[change.bytes.end..]);
                text.strip_circumfix(prefix, suffix) == Some(change.text.as_str())
            };
            rewriter.rewrite(earlier) == text || rewriter.find_changes(earlier).iter().any(produces_text)
        })
    }

    pub fn render_rule(&self, flavor: Flavor) -> Result<Vec<RenderedSubstitution>, RequestError> {
        Ok(self.rule.render_steps(flavor, &to_pairs(&self.examples), &self.context)?)
    }

    /// Formats the rule as a one-line label.
    pub fn format_label(&self) -> String {
        let format_step = |replacement: &RenderedSubstitution| {
            format!(
                "{} → {}",
                replacement.find,
                if replacement.replace.is_empty() { "nothing" } else { &replacement.replace }
            )
        };
        display::format_label(
            &self
                .render_rule(Flavor::default())
                .unwrap_or_default()
                .iter()
                .map(format_step)
                .collect::<Vec<_>>()
                .join(", then "),
        )
    }

    /// Returns a text such as "27 other places".
    pub fn format_summary(&self) -> String {
        let count = self.changes.len();
        format!("{} other {}", display::format_number(count), if count == 1 { "place" } else { "places" })
    }
}

/// Converts `change` to an extent and its new text, without the unchanged words at both ends.
fn trim_unchanged_ends(line: usize, text: &str, change: LineChange) -> (Extent, String) {
    let (head, tail) = Pair { from: &text[change.bytes.clone()], to: &change.text }.measure_unchanged_affixes();
    let bytes = change.bytes.start + head..change.bytes.end - tail;
    (to_extent(&Span { line, bytes }), change.text[head..change.text.len() - tail].to_owned())
}
