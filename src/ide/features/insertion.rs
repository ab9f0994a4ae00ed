//! Renders a candidate as text to insert into a document.

use super::source_context;
use crate::budget::Budget;
use crate::ide::document::document_type::DocumentType;
use crate::ide::document::edit::Point;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::inference::candidate::CandidateHandle;
use crate::ide::settings::{EditorSettings, LiteralSetting};
use crate::regex::render::{Language, RenderStyle};
use crate::source_code::{InsertionError, Site};

/// Text to insert at `position`. It replaces nothing.
#[derive(Debug, Clone)]
pub(crate) struct Insertion {
    pub position: Point,
    pub text: String,
    /// `text` without the line break and indentation.
    pub source_text: String,
    /// The regex without quotes or string escapes, in the inserted flavor.
    pub regex: String,
    pub choice: CandidateHandle,
    /// Whether its examples are in the same document.
    pub is_local: bool,
}

impl Insertion {
    /// Inserts on a new line below `line`. A literal gets the indentation of `line`.
    pub fn below_line(
        file: &DocumentState,
        line: usize,
        choice: &CandidateHandle,
        settings: &EditorSettings,
    ) -> Result<Self, RequestError> {
        let above = file.buffer.line(line);
        let regex = choice.render_verified(settings.resolve_style(file.language), &Budget::default())?.text;
        let (source_text, indentation) = match settings.resolve_literal_language(file.language) {
            Some(language) => (language.literal(&regex), above.chars().take_while(|c| " \t".contains(*c)).collect()),
            None => (regex.clone(), String::new()),
        };
        let text = format!("{}{indentation}{source_text}", file.buffer.detect_line_break());
        Ok(Self {
            position: Point { line, byte: above.len_bytes() },
            text,
            source_text,
            regex,
            choice: choice.clone(),
            is_local: true,
        })
    }

    /// Inserts at `position`. Inside an existing literal, inserts only the escaped body, in the flavor of the function
    /// or command that receives the literal.
    pub fn at_cursor(
        file: &DocumentState,
        position: Point,
        choice: &CandidateHandle,
        settings: &EditorSettings,
    ) -> Result<Self, RequestError> {
        let language = settings.resolve_literal_language(
            file.language.or((file.document_type == DocumentType::Code).then_some(Language::UNKNOWN)),
        );
        let site = (settings.literal != LiteralSetting::Bare)
            .then(|| source_context::analyze_site(&file.buffer, position, language));
        let default_style = settings.resolve_style(file.language);
        let flavor = settings.flavor.or(site.as_ref().map(Site::writes)).unwrap_or(default_style.flavor);
        let regex = choice.render_verified(RenderStyle { flavor, ..default_style }, &Budget::default())?.text;
        let text = match site {
            Some(site) if site.is_ascii_only() && choice.needs_unicode() => {
                return Err(InsertionError::NeedsUnicode.into());
            }
            Some(site) => site.write(&regex)?,
            None => regex.clone(),
        };
        let is_local = file.session.as_ref().is_some_and(|session| session.chosen.is_from_same_search(choice));
        Ok(Self { position, source_text: text.clone(), text, regex, choice: choice.clone(), is_local })
    }
}
