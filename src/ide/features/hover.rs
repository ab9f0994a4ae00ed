//! Finds the regex at a position, and previews its matches in a document.

use super::runnable_regex::RunnableRegex;
use super::source_context;
use super::typed_regex::TypedRegex;
use crate::budget::Budget;
use crate::ide::document::edit::Point;
use crate::ide::document::inserted_regexes::InsertedRegex;
use crate::ide::document::state::DocumentState;
use crate::ide::document::text_matcher::TextMatcher;
use crate::ide::error::RequestError;
use crate::ide::inference::session::InferenceSession;
pub(crate) use crate::ide::presentation::tooltip::Tooltip;
use crate::ide::settings::EditorSettings;
use crate::jobs::explain::Explainer;
use crate::jobs::preview::{Wanted, preview};
use crate::limits;

const PREVIEW_LIMITS: Wanted = Wanted { matches: 5, misses: 3 };
/// Longer lines are not searched for a regex.
const MAX_LINE_BYTES: usize = 4 * limits::MAX_EXAMPLE_BYTES;

/// A regex to preview.
#[derive(Debug, Clone)]
pub(crate) struct PreviewRegex {
    /// The regex as the user sees it.
    text: String,
    pub regex: RunnableRegex,
    /// Whether the code shows what runs it. Only then is a syntax error reported.
    is_certain: bool,
    /// Whether it is previewed on the document that contains it, instead of the document of the last examples.
    pub is_local: bool,
    /// The line whose group values are listed first, if it matches.
    line: Option<usize>,
}

impl PreviewRegex {
    fn new(text: String, regex: RunnableRegex, is_local: bool) -> Self {
        Self { text, regex, is_certain: false, is_local, line: None }
    }

    /// Returns the chosen candidate of `session`, rendered for `file`.
    pub fn from_session(file: &DocumentState, session: &InferenceSession, settings: &EditorSettings) -> Self {
        let text = session
            .chosen
            .render_with_fallback(settings.with_overrides(session.overrides).resolve_style(file.language))
            .text;
        Self::new(text, RunnableRegex::Candidate(session.chosen.clone()), true)
    }

    /// Returns the inserted or typed regex at `point`.
    pub fn find_at(file: &DocumentState, point: Point, settings: &EditorSettings) -> Option<Self> {
        let line = String::from(Some(file.buffer.line(point.line)).filter(|line| line.len_bytes() <= MAX_LINE_BYTES)?);
        let find_inserted = |predicate: &dyn Fn(&InsertedRegex) -> bool| {
            let insertion = file.inserted_regexes.iter().find(|insertion| predicate(insertion))?;
            let regex = RunnableRegex::Candidate(insertion.choice.clone());
            Some(Self::new(insertion.regex.clone(), regex, insertion.is_local))
        };
        let site = file.language.map(|language| source_context::analyze_site(&file.buffer, point, Some(language)));
        if let Some(site) = site.filter(|site| !site.text.is_empty()) {
            // Any other flag changes what the regex matches.
            let is_unchanged = site.flags.chars().all(|flag| "ucpgmsd".contains(flag));
            let inserted = find_inserted(&|insertion| is_unchanged && insertion.regex == site.text);
            let regex =
                RunnableRegex::Typed(TypedRegex { text: site.text.clone(), flavor: site.flavor, flags: site.flags });
            let typed = Self { is_certain: site.is_certain, ..Self::new(site.text, regex, false) };
            return inserted.or(site.is_regex.then_some(typed));
        }
        let has_point = |(start, text): (usize, &str)| (start..=start + text.len()).contains(&point.byte);
        find_inserted(&|insertion| line.match_indices(&insertion.source_text).any(has_point))
            .or_else(|| Self::find_pasted(file, line.trim(), point, settings))
    }

    /// Recognizes a `line` that consists of a pasted, and possibly edited, candidate. Requires a session in `file`.
    fn find_pasted(file: &DocumentState, line: &str, point: Point, settings: &EditorSettings) -> Option<Self> {
        let session = file.session.as_ref().filter(|session| !session.marks.contains_point(point))?;
        let style = settings.with_overrides(session.overrides).resolve_style(file.language);
        let is_anchored = line.starts_with('^') && line.ends_with('$');
        let regex = match session.chosen.iter_all().find(|choice| choice.render_with_fallback(style).text == line) {
            Some(choice) => RunnableRegex::Candidate(choice),
            None if is_anchored => {
                RunnableRegex::Typed(TypedRegex { text: line.to_owned(), flavor: style.flavor, flags: String::new() })
            }
            None => return None,
        };
        Some(Self::new(line.to_owned(), regex, true))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Previews the regex on `source`. `document_name` is set unless the regex belongs to `source`.
    /// Returns `None` for an invalid regex whose flavor is uncertain.
    pub fn build_tooltip(
        &self,
        source: &DocumentState,
        document_name: Option<&str>,
        budget: &Budget,
    ) -> Result<Option<Tooltip>, RequestError> {
        let flags = if let RunnableRegex::Typed(typed) = &self.regex { typed.flags.as_str() } else { "" };
        let matcher = match self.regex.build_matcher() {
            Ok(matcher) => matcher,
            Err(error) => return Ok(self.is_certain.then(|| Tooltip::from_error(&self.text, &error.to_string()))),
        };
        let budget = self.regex.apply_timeout(budget);
        let document = &*source.get_document(&budget)?;
        let TextMatcher::Lines(finder) = matcher else {
            let matches = matcher.find_in_document(document, 0..usize::MAX)?;
            let tooltip = Tooltip::from_regex(&self.text, "", None);
            return Ok(Some(tooltip.with_records(&matches, PREVIEW_LIMITS.matches, document, document_name)));
        };
        let tooltip = Tooltip::from_regex(&self.text, flags, finder.find_backtracking_risk());
        let result = preview(&finder, document, PREVIEW_LIMITS, &budget);
        let mut tooltip = tooltip.with_preview(&result, finder.is_inverted(), document, document_name);
        let explainer = self.build_explainer();
        if let Some(explainer) = &explainer {
            tooltip = tooltip.with_failures(explainer, &result);
        }
        let lines = self
            .line
            .filter(|_| document_name.is_none())
            .into_iter()
            .chain(result.matches.iter().map(|span| span.line));
        if let Some(extractor) = self.regex.build_extractor(&budget).ok().flatten().filter(|_| !finder.is_inverted()) {
            tooltip = tooltip.with_values(&extractor, document, lines);
        }
        if let Some(explainer) = &explainer {
            tooltip = tooltip.with_explanation(explainer, &budget);
        }
        Ok(Some(tooltip))
    }

    /// Returns the explainer of a typed regex. An inferred one is already illustrated by its examples.
    fn build_explainer(&self) -> Option<Explainer<'_>> {
        let RunnableRegex::Typed(TypedRegex { flavor, flags, .. }) = &self.regex else { return None };
        Explainer::parse(&self.text, *flavor, flags).ok()
    }

    /// Sets the hovered line, if the regex `is_local`.
    pub fn with_line(self, line: usize) -> Self {
        Self { line: self.is_local.then_some(line), ..self }
    }
}
