//! The JSON representation of an inference outcome, shared by the command line and the language server.

use serde::Serialize;

use crate::infer::Outcome;
use crate::regex::render::Rendered;

/// An [`Outcome`] rendered in one flavor.
#[derive(Debug, Clone, Serialize)]
pub struct OutcomeReport {
    /// The candidates, best first.
    pub candidates: Vec<ReportedCandidate>,
    /// Why the search ended.
    pub stop: &'static str,
    /// Notes for the user about the first candidate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// One candidate of an [`OutcomeReport`].
#[derive(Debug, Clone, Serialize)]
pub struct ReportedCandidate {
    /// The regex, with no delimiters.
    pub regex: String,
    /// For whole-line examples with a document: a simpler regex that matches the same lines of the document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub short: Option<String>,
    /// The index of the capture group that contains the fragment, or 0 for the whole match.
    pub group: usize,
    /// `strict`, `balanced` or `loose`.
    pub label: &'static str,
    /// The number of lines or fragments of the document that the regex matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<usize>,
    /// From 0 to 1: the expected F1 score of the matches in the document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f32>,
}

impl OutcomeReport {
    /// Reports every candidate of `outcome` in the style of its request.
    pub fn new(outcome: &Outcome) -> Self {
        let texts = outcome.candidates.iter().map(|candidate| {
            (outcome.render(candidate, candidate.style()), outcome.render_short(candidate, candidate.style()))
        });
        Self::from_texts(outcome, texts)
    }

    /// Reports `outcome` with `texts`: the verified regex and short form of each candidate.
    pub fn from_texts(outcome: &Outcome, texts: impl Iterator<Item = (Rendered, Option<Rendered>)>) -> Self {
        let candidates = outcome.candidates.iter().zip(texts).map(|(candidate, (rendered, short))| ReportedCandidate {
            regex: rendered.text,
            short: short.map(|short| short.text),
            group: rendered.group,
            label: candidate.label.name(),
            matches: candidate.matches,
            confidence: candidate.confidence,
        });
        let notes = outcome.notes.iter().map(ToString::to_string).collect();
        Self { candidates: candidates.collect(), stop: outcome.stop.name(), notes }
    }
}
