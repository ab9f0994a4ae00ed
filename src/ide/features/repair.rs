//! Repairs a regex in source code with the labels of the document on which it is tried.

use rustc_hash::FxHashSet;

use super::source_context::SourceContext;
use super::trial::RegexTrial;
use crate::budget::Budget;
use crate::ide::document::edit::{Extent, get_selected_lines};
use crate::ide::document::state::DocumentState;
use crate::ide::document::text_matcher::TextMatcher;
use crate::ide::document::tracked_spans::TrackedSpans;
use crate::ide::document::trial_labels::TrialLabels;
use crate::ide::error::RequestError;
use crate::ide::inference::selection::SelectionScope;
use crate::ide::presentation::display;
use crate::jobs::repair::{LineChanges, RepairRequest, compare_lines, repair_regex};
use crate::source_code::RegexLiteral;
use crate::text::document::Span;

const MAX_REPAIRS: usize = 3;

/// Selections, and their new label: `Some(true)` for examples, `Some(false)` for counter-examples, `None` for no label.
pub(crate) type LabelChange = (Vec<Extent>, Option<bool>);

/// A repaired regex, and the edits of the source code that apply it.
#[derive(Debug)]
pub(crate) struct LiteralRepair {
    pub regex: String,
    /// The indexes of the lines that only the repaired regex selects.
    pub gained: Vec<usize>,
    /// The indexes of the lines that only the current regex selects.
    pub lost: Vec<usize>,
    pub edits: Vec<(Extent, String)>,
}

impl LiteralRepair {
    /// Returns a text such as "gains 3 lines, loses 0".
    pub fn format_summary(&self) -> String {
        let [gained, lost] = [&self.gained, &self.lost].map(|lines| display::format_number(lines.len()));
        format!("gains {gained} {}, loses {lost}", if self.gained.len() == 1 { "line" } else { "lines" })
    }
}

/// Snapshots of the documents of a trial.
#[derive(Debug)]
pub(crate) struct TrialRepair {
    pub trial: RegexTrial,
    pub source: DocumentState,
    pub target: DocumentState,
}

impl TrialRepair {
    /// Returns the labels of the target after `changes`. A new label replaces that of each line with the same text.
    pub fn apply_label_changes(&self, changes: &[LabelChange], budget: &Budget) -> Result<TrialLabels, RequestError> {
        let (document, mut labels) = (self.target.get_document(budget)?, self.target.trial_labels.clone());
        for (extents, label) in changes.iter().filter(|(extents, _)| !extents.is_empty()) {
            let to_spans = |extent| SelectionScope::new(&document, extent).to_line_spans(&document);
            let lines: Vec<Span> = extents.iter().flat_map(to_spans).collect();
            if lines.is_empty() {
                return Err(RequestError::BlankLine);
            }
            let texts: FxHashSet<&str> = lines.iter().map(|span| document.line(span.line)).collect();
            labels.set_label(&lines, *label, |span| texts.contains(document.line(span.line)));
        }
        labels.push_undo_step(&self.target.trial_labels);
        Ok(labels)
    }

    /// Returns the label that contradicts the regex on the first line of `selection`, unless that line has a label.
    pub fn propose_label(&self, selection: &Extent) -> Option<bool> {
        let line = *get_selected_lines(selection).start();
        let TextMatcher::Lines(finder) = self.trial.get_regex().ok()?.build_matcher().ok()? else { return None };
        let is_match = finder.is_match(&String::from(self.target.buffer.line(line)))?;
        self.target.trial_labels.get_label(line).is_none().then_some(is_match == finder.is_inverted())
    }

    /// Returns the repairs that satisfy `labels`, best first. There are none if the regex already satisfies them.
    pub fn find_repairs(&self, labels: &TrialLabels, budget: &Budget) -> Result<Vec<LiteralRepair>, RequestError> {
        let point = self.trial.get_point().ok_or(RequestError::NoRegexLiteral)?;
        if matches!(self.trial.get_regex()?.build_matcher(), Ok(TextMatcher::Records(_) | TextMatcher::Multiline(_))) {
            return Err(RequestError::MultilineRepair);
        }
        let context = SourceContext::new(&self.source.buffer, point, self.source.language);
        let literal = RegexLiteral::find_at(&context.text, self.source.language, context.offset)
            .ok_or(RequestError::NoRegexLiteral)?;
        let (site, document) = (&literal.site, &*self.target.get_document(budget)?);
        let get_texts = |spans: &TrackedSpans| spans.iter().map(|span| document.line(span.line)).collect::<Vec<_>>();
        let request = RepairRequest {
            regex: &site.text,
            flavor: site.flavor,
            flags: &site.flags,
            examples: &get_texts(&labels.positives),
            counter_examples: &get_texts(&labels.negatives),
            document: Some(document),
            top: MAX_REPAIRS,
        };
        let (mut repairs, mut first_error) = (Vec::new(), None);
        for repair in repair_regex(&request, budget)?.into_iter().filter(|repair| !repair.edits.is_empty()) {
            match literal.build_edits(&repair.regex) {
                Ok(edits) => {
                    let LineChanges { gained, lost, .. } = compare_lines(&request, &repair, document)?;
                    let edits = edits.into_iter().map(|(range, text)| (context.to_extent(range), text)).collect();
                    repairs.push(LiteralRepair { regex: repair.regex, gained, lost, edits });
                }
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.filter(|_| repairs.is_empty()).map_or(Ok(repairs), |error| Err(error.into()))
    }
}
