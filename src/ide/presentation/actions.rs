//! Builds the code action menu. It runs no search: the caller passes in any search result.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::display;
use super::rows::CandidateRow;
use crate::budget::StopReason;
use crate::error::Error;
use crate::ide::document::document_type::DocumentType;
use crate::ide::document::edit::{Extent, get_selected_lines};
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::features::hover::PreviewRegex;
use crate::ide::features::insertion_edit::InsertionEdit;
use crate::ide::inference::candidate::CandidateHandle;
use crate::ide::inference::session::InferenceSession;
use crate::ide::settings::{EditorSettings, LightBulb};
use crate::source_code::InsertionError;

const INFER_TITLE: &str = "Infer regex from selection";

/// A code action: the client applies `edit`, then sends `command` to the server.
#[derive(Debug)]
pub(crate) struct MenuAction {
    pub title: String,
    pub edit: Option<InsertionEdit>,
    pub command: Option<ActionCommand>,
}

/// The effect of a code action on the session. The client stores it until the user picks the action.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum ActionCommand {
    /// Runs a search and inserts the best candidate.
    Infer,
    /// Promotes the offered session to the current one, and selects `candidate`.
    Accept {
        candidate: usize,
    },
    Example,
    CounterExample,
    Unmark,
    Undo,
    /// Inserts the last regex, when its edit was not computed before the menu timeout.
    Insert,
    /// Repeats the edit of a line, when the action could not include the changes.
    Repeat {
        #[serde(default)]
        candidate: usize,
    },
    /// Tries the regex at the position on another document.
    Try,
    /// Only applies the edit of its argument, for a client that takes commands and no code action literals.
    Edit,
    Clear,
}

impl ActionCommand {
    /// Whether it changes the label of the selection.
    pub fn is_label_change(self) -> bool {
        matches!(self, Self::Example | Self::CounterExample | Self::Unmark)
    }
}

/// The inputs of a code action menu.
#[derive(Debug)]
pub(crate) struct ActionMenu<'a> {
    pub file: &'a DocumentState,
    /// Empty for a cursor.
    pub selection: &'a Extent,
    pub settings: &'a EditorSettings,
}

impl ActionMenu<'_> {
    /// Returns the actions for an automatic request, which make the editor show its light bulb.
    pub fn list_automatic_actions(&self) -> Vec<MenuAction> {
        let is_enabled = match self.settings.ui.light_bulb {
            LightBulb::Logs => self.file.document_type == DocumentType::Log,
            light_bulb => light_bulb == LightBulb::Always,
        };
        let is_multiline = get_selected_lines(self.selection).count() > 1;
        Vec::from_iter(
            (is_enabled && is_multiline).then(|| MenuAction::with_command(INFER_TITLE, ActionCommand::Infer)),
        )
    }

    /// Returns the full menu without a search, for an editor that polls on every cursor move and never reports that the
    /// user invoked the menu.
    pub fn list_actions_without_search(&self, insert_last: Option<MenuAction>) -> Vec<MenuAction> {
        let is_enabled = match self.settings.ui.light_bulb {
            LightBulb::Logs => self.file.document_type != DocumentType::Code || self.file.session.is_some(),
            light_bulb => light_bulb == LightBulb::Always,
        };
        let infer =
            (is_enabled && self.has_examples()).then(|| MenuAction::with_command(INFER_TITLE, ActionCommand::Infer));
        let session = self.file.session.as_ref().filter(|_| self.is_on_session());
        let candidates = session.into_iter().flat_map(|session| self.list_candidate_actions(session));
        infer.into_iter().chain(candidates).chain(self.list_session_actions(false, insert_last)).collect()
    }

    /// Returns the extent to search when the user invokes the menu. An empty extent means the marks of the session.
    pub fn get_search_extent(&self) -> Option<Extent> {
        let cursor = self.selection.start..self.selection.start;
        if self.has_examples() { Some(self.selection.clone()) } else { self.is_on_session().then_some(cursor) }
    }

    /// Returns the menu that the user invoked. `search` is the result for [`Self::get_search_extent`].
    pub fn list_invoked_actions(
        &self,
        search: Option<&Result<Arc<InferenceSession>, RequestError>>,
        insert_last: Option<MenuAction>,
    ) -> Vec<MenuAction> {
        let mut actions = Vec::new();
        match search {
            None | Some(Err(RequestError::Search(Error::NoExamples))) => {}
            // A search that was stopped before it counted matches has no useful candidates yet.
            Some(Ok(session)) if session.chosen.get_search_count().is_none() => {
                actions.push(MenuAction::with_command(INFER_TITLE, ActionCommand::Infer));
            }
            Some(Ok(session)) => {
                actions.extend(self.list_candidate_actions(session));
                let is_cancelled = session.stop == StopReason::Cancelled;
                actions.extend(
                    is_cancelled.then(|| MenuAction::with_command("Search longer for a regex", ActionCommand::Infer)),
                );
            }
            Some(Err(RequestError::Cancelled)) => {
                actions.push(MenuAction::with_command(INFER_TITLE, ActionCommand::Infer))
            }
            // An error response would open a notification over the menu, which other servers also contribute to.
            Some(Err(error)) => {
                actions.push(MenuAction::with_command(
                    &format!("No regex: {}", display::format_label(&error.to_string())),
                    ActionCommand::Infer,
                ));
            }
        }
        let found = search.and_then(|search| search.as_ref().ok()).filter(|_| self.has_examples());
        let has_same_marks =
            found.zip(self.file.session.as_ref()).is_some_and(|(found, current)| found.has_marks(&current.marks));
        actions.extend(self.list_session_actions(has_same_marks, insert_last));
        actions
    }

    fn list_candidate_actions(&self, session: &InferenceSession) -> impl Iterator<Item = MenuAction> {
        let settings = self.settings.with_overrides(session.overrides);
        CandidateRow::for_session(session, settings.resolve_style(self.file.language)).into_iter().map(move |row| {
            let mut line = *get_selected_lines(self.selection).end();
            if let Some(record) = session.marks.find_record_at(line) {
                line = record.end - 1;
            }
            let edit = InsertionEdit::for_accepted_candidate(self.file, line, &row.choice, &settings).ok();
            MenuAction {
                title: row.format_title(if edit.is_some() { "Insert" } else { "Use" }),
                edit,
                command: Some(ActionCommand::Accept { candidate: row.choice.index() }),
            }
        })
    }

    /// Returns the actions that follow the candidates. `has_same_marks` is true if they are for the session's marks.
    fn list_session_actions(&self, has_same_marks: bool, insert_last: Option<MenuAction>) -> Vec<MenuAction> {
        let mut actions = Vec::new();
        let marks = self.file.session.as_ref().map(|session| &session.marks);
        if let Some(marks) = marks.filter(|_| !self.is_on_regex()) {
            let is_marked_in = |spans| {
                get_selected_lines(self.selection).count() == 1 && marks.is_point_marked(spans, self.selection.start)
            };
            if !has_same_marks && !is_marked_in(&marks.positives) {
                actions.push(MenuAction::with_command("Add as regex example", ActionCommand::Example));
            }
            if !is_marked_in(&marks.negatives) {
                actions.push(MenuAction::with_command("Add as regex counter-example", ActionCommand::CounterExample));
            }
            if marks.has_mark_at(self.selection) {
                actions.push(MenuAction::with_command("Remove the regex mark", ActionCommand::Unmark));
            }
        }
        actions.extend(insert_last);
        if marks.is_some() {
            actions.extend(
                self.file
                    .has_previous_session()
                    .then(|| MenuAction::with_command("Undo the last regex mark", ActionCommand::Undo)),
            );
            actions.push(MenuAction::with_command("Forget the regex examples", ActionCommand::Clear));
        }
        actions
    }

    /// Whether the menu should offer the last regex. `is_local` is true if it was inferred in this document.
    pub fn should_offer_last_regex(&self, is_local: bool) -> bool {
        let Extent { start, end } = self.selection;
        let is_example = || self.file.session.as_ref().is_some_and(|session| session.marks.contains_point(*start));
        // Outside source code, a selection means examples, and the examples' document already lists the candidates.
        match self.file.document_type {
            DocumentType::Code => start.line == end.line && !(is_local && is_example()),
            DocumentType::Log | DocumentType::Text => start == end && !is_local,
        }
    }

    /// Builds the action that inserts `last`. It is the only slow one: a different flavor is verified against the
    /// document of the examples.
    pub fn build_insert_last_action(&self, last: &CandidateHandle) -> Option<MenuAction> {
        let edit = match InsertionEdit::at_selection(self.file, self.selection, last, self.settings) {
            Ok(edit) => edit,
            // Users often open the menu on an identifier, and rarely to insert a regex there.
            Err(RequestError::Insertion(InsertionError::Touching)) => return None,
            Err(error) => {
                let reason =
                    if let RequestError::Insertion(cause) = &error { cause.to_string() } else { error.to_string() };
                return Some(MenuAction {
                    title: format!("Cannot insert the last regex: {reason}"),
                    edit: None,
                    command: None,
                });
            }
        };
        let suffix = if edit.old.is_empty() { "" } else { " over the selection" };
        let title = format!("Insert last regex{suffix}: {}", display::format_label(&edit.inserted_regex.regex));
        Some(MenuAction { title, edit: Some(edit), command: None })
    }

    fn has_examples(&self) -> bool {
        !self.selection.is_empty() && !self.is_on_regex()
    }

    fn is_on_session(&self) -> bool {
        let marks = self.file.session.as_ref().map(|session| &session.marks);
        marks.is_some_and(|marks| marks.contains_point(self.selection.start) || self.is_on_regex())
    }

    fn is_on_regex(&self) -> bool {
        let start = self.selection.start;
        match self.selection.is_empty() {
            true => PreviewRegex::find_at(self.file, start, self.settings).is_some(),
            false => {
                get_selected_lines(self.selection).count() == 1
                    && self.file.inserted_regexes.spans.contains_point(start)
            }
        }
    }
}

impl MenuAction {
    pub fn deferred_insert() -> Self {
        Self::with_command("Insert last regex", ActionCommand::Insert)
    }

    fn with_command(title: &str, command: ActionCommand) -> Self {
        Self { title: title.to_owned(), edit: None, command: Some(command) }
    }
}
