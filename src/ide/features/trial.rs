//! Runs a regex in source code against another document while the user edits it.

use super::hover::PreviewRegex;
use super::runnable_regex::RunnableRegex;
use crate::budget::Budget;
use crate::ide::document::edit::Point;
use crate::ide::document::state::DocumentState;
use crate::ide::document::text_matcher::TextMatcher;
use crate::ide::document::trial_anchor::TrialAnchor;
use crate::ide::error::RequestError;
use crate::ide::inference::marks::MatchUnit;
use crate::ide::presentation::display;
use crate::ide::settings::EditorSettings;

/// The current regex at the tracked position, if there is one, and a point in it.
#[derive(Debug)]
pub(crate) struct RegexTrial(Option<(PreviewRegex, Point)>);

impl RegexTrial {
    /// Returns an anchor that tracks the regex at `point`.
    pub fn create_anchor(
        source: &DocumentState,
        point: Point,
        settings: &EditorSettings,
    ) -> Result<TrialAnchor, RequestError> {
        let regex = PreviewRegex::find_at(source, point, settings).ok_or(RequestError::NoRegex)?;
        Ok(TrialAnchor::new(&source.buffer, point, regex.text()))
    }

    /// If text with several regexes has replaced the one at the anchor, an unchanged one is preferred.
    fn from_source(source: &DocumentState, settings: &EditorSettings) -> Self {
        let Some(anchor) = &source.trial_anchor else { return Self(None) };
        let probes = anchor.list_probes(&source.buffer).into_iter();
        let mut found = probes.filter_map(|point| Some((PreviewRegex::find_at(source, point, settings)?, point)));
        let is_unchanged = |(regex, _): &(PreviewRegex, Point)| regex.text() == anchor.regex;
        Self(match found.next() {
            Some(first) if anchor.is_displaced() && !is_unchanged(&first) => found.find(is_unchanged).or(Some(first)),
            first => first,
        })
    }

    /// Finds the regex at the anchor of `source`, and moves the anchor to it.
    pub fn relocate(source: &mut DocumentState, settings: &EditorSettings) -> Self {
        let trial = Self::from_source(source, settings);
        if let Some(((regex, point), anchor)) = trial.0.as_ref().zip(source.trial_anchor.as_mut()) {
            if anchor.is_displaced() {
                *anchor = TrialAnchor::new(&source.buffer, *point, regex.text());
            }
            regex.text().clone_into(&mut anchor.regex);
        }
        trial
    }

    pub fn get_text(&self) -> &str {
        self.0.as_ref().map_or("", |(regex, _)| regex.text())
    }

    pub fn get_point(&self) -> Option<Point> {
        self.0.as_ref().map(|&(_, point)| point)
    }

    pub fn get_regex(&self) -> Result<&RunnableRegex, RequestError> {
        self.0.as_ref().map(|(found, _)| &found.regex).ok_or(RequestError::TriedRegexDeleted)
    }

    /// Formats the match count in `target`, or the error message.
    pub fn format_summary(&self, target: &DocumentState, budget: &Budget) -> String {
        let summarize = |regex: &RunnableRegex| {
            let (matcher, line_count) = (regex.build_matcher()?, target.buffer.line_count());
            let count = matcher.count_matches(target, &regex.apply_timeout(budget))?;
            Ok(match matcher {
                TextMatcher::Lines(_) => display::format_match_count(count, line_count),
                _ => display::format_count(count.matches, MatchUnit::Record, line_count),
            })
        };
        self.get_regex().and_then(summarize).unwrap_or_else(|error| display::escape_message(&error.to_string()))
    }
}
