//! `textDocument/codeAction`.

use std::pin::pin;
use std::sync::Arc;

use serde_json::json;
use tokio::time::{Instant, timeout_at};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionResponse, CodeActionTriggerKind,
    Range, Url,
};

use super::trial_actions::ActionLocation;
use crate::ide::document::edit::Extent;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::inference::candidate::CandidateHandle;
use crate::ide::inference::search::SessionSearch;
use crate::ide::inference::session::InferenceSession;
use crate::ide::presentation::actions::{ActionCommand, ActionMenu, MenuAction};
use crate::ide::settings::EditorSettings;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::protocol::ActionParams;
use crate::lsp::server::{ACTION_KIND, Server};
use crate::lsp::tasks::{CancellationPolicy, Task};

/// The fractions of the menu timeout after which the search is stopped, and after which its result is abandoned.
const STOP_FRACTION: f32 = 0.6;
const TIMEOUT_FRACTION: f32 = 0.85;

impl Server {
    pub async fn on_code_action(&self, params: CodeActionParams) -> Result<CodeActionResponse> {
        let (uri, arrival_time) = (params.text_document.uri, Instant::now());
        // Actions on save, and quick fixes, ask every server by kind.
        let includes_action_kind =
            |kind: &CodeActionKind| ["", "refactor", ACTION_KIND.as_str()].contains(&kind.as_str());
        let is_requested_kind = params.context.only.is_none_or(|kinds| kinds.iter().any(includes_action_kind));
        let Some(mut file) = self.state.snapshot(&uri).ok().filter(|_| is_requested_kind) else {
            return Ok(Vec::new());
        };
        let capabilities = self.client_capabilities();
        let mut selection = capabilities.encoding.to_extent(&file.buffer, params.range);
        if capabilities.has_block_cursor && file.buffer.is_one_character(&selection) {
            selection.end = selection.start;
        }
        let trigger = params.context.trigger_kind;
        // Without a region, eglot sends the word at the cursor and no trigger kind. A line session takes it as a cursor.
        let marks = file.session.as_ref().map(|session| &session.marks).filter(|marks| !marks.are_fragments());
        let is_inside_line = selection.start.line == selection.end.line;
        if trigger.is_none()
            && !capabilities.polls_code_actions
            && is_inside_line
            && marks.is_some_and(|it| it.contains_point(selection.start))
        {
            selection.end = selection.start;
        }
        let is_polled = trigger.is_none() && capabilities.polls_code_actions;
        let is_invoked = trigger != Some(CodeActionTriggerKind::AUTOMATIC) && !is_polled;
        self.state.update_document(&uri, |file| {
            file.set_selection(Some(selection.clone()).filter(|it| !it.is_empty()), is_invoked)
        })?;

        let task = self.tasks.start(
            &uri,
            CancellationPolicy::OnStopOrEdit,
            self.create_progress_reporter(params.work_done_progress_params.work_done_token),
        );
        let (last, settings) = (self.state.get_last_regex(), self.configuration.get_settings().await);
        if is_polled {
            file = self.update_match_counts(&uri, file).await?;
        }
        let menu = ActionMenu { file: &file, selection: &selection, settings: &settings };
        let last = last.filter(|last| menu.should_offer_last_regex(last.uri == uri)).map(|last| last.choice);
        let insert_last = async { self.insert_last_for_menu(&uri, &menu, last?, arrival_time).await };
        let timeout = settings.ui.menu_timeout.mul_f32(TIMEOUT_FRACTION);
        let (repeat, mut repeat_actions) = (self.list_repeat_actions(&uri, &file, &selection, timeout), Vec::new());
        let range = capabilities.encoding.to_range(&file.buffer, &selection);
        let location = ActionLocation { uri: &uri, file: &file, selection: &selection, range };
        let (repairs, mut repair_actions) = (self.list_repair_actions(&location, is_invoked.then_some(timeout)), None);
        // A log may grow during the search.
        let mut latest = file.clone();
        let mut actions = if is_invoked {
            let search = async {
                Some(
                    search_for_menu(&task, file.clone(), menu.get_search_extent()?, settings.clone(), arrival_time)
                        .await,
                )
            };
            let (search, insert_last, repeat, repairs) = tokio::join!(search, insert_last, repeat, repairs);
            (repeat_actions, repair_actions) = (repeat, repairs);
            let mut search = search.transpose()?;
            latest = self.state.store_offer(&uri, &file, search.as_mut().and_then(|search| search.as_mut().ok()))?;
            ActionMenu { file: &latest, ..menu }.list_invoked_actions(search.as_ref(), insert_last)
        } else if is_polled {
            (repeat_actions, repair_actions) = (repeat.await, repairs.await);
            menu.list_actions_without_search(insert_last.await)
        } else {
            menu.list_automatic_actions()
        };
        // During a trial, labels belong to the tried regex and not to the session.
        let is_for_session = |command: ActionCommand| command.is_label_change() || command == ActionCommand::Undo;
        actions.retain(|action| repair_actions.is_none() || !action.command.is_some_and(is_for_session));
        let try_actions =
            if is_invoked || is_polled { self.list_try_actions(&location, &settings) } else { Vec::new() };
        Ok(repeat_actions
            .into_iter()
            .chain(repair_actions.into_iter().flatten())
            .chain(actions.into_iter().map(|action| self.to_code_action(&uri, &latest, range, action)))
            .chain(try_actions)
            .filter_map(|action| self.adapt_action(action, &location))
            .collect())
    }

    async fn insert_last_for_menu(
        &self,
        uri: &Url,
        menu: &ActionMenu<'_>,
        last: CandidateHandle,
        arrival_time: Instant,
    ) -> Option<MenuAction> {
        let (file, selection, settings) = (menu.file.clone(), menu.selection.clone(), menu.settings.clone());
        let (task, timeout) = (
            self.tasks.start(uri, CancellationPolicy::OnCancelOnly, ProgressReporter::Disabled),
            settings.ui.menu_timeout,
        );
        let entry = task.run(move |_| {
            ActionMenu { file: &file, selection: &selection, settings: &settings }.build_insert_last_action(&last)
        });
        if timeout.is_zero() {
            return entry.await.ok()?;
        }
        timeout_at(arrival_time + timeout.mul_f32(TIMEOUT_FRACTION), entry)
            .await
            .unwrap_or(Ok(Some(MenuAction::deferred_insert())))
            .ok()?
    }

    /// Edit and command are both in the first answer, since Helix runs no command that it has to resolve.
    fn to_code_action(&self, uri: &Url, file: &DocumentState, range: Range, action: MenuAction) -> CodeAction {
        let command = action.command.map(|step| ActionParams::new(step, uri, file, range).to_command(&action.title));
        let edit = action.edit.map(|insertion| self.to_workspace_edit(uri, file, insertion));
        CodeAction { title: action.title, kind: Some(ACTION_KIND), edit, command, ..Default::default() }
    }

    /// Returns `action`, or a command with the same effect if the client takes no code action literals. Returns `None`
    /// if that client could not run it.
    fn adapt_action(&self, action: CodeAction, location: &ActionLocation<'_>) -> Option<CodeActionOrCommand> {
        let capabilities = self.client_capabilities();
        if capabilities.supports_action_literals {
            return Some(action.into());
        }
        let Some(edit) = action.edit.filter(|_| capabilities.supports_apply_edit) else {
            return action.command.map(Into::into);
        };
        let edit_only = || ActionParams::new(ActionCommand::Edit, location.uri, location.file, location.range);
        let mut command = action.command.unwrap_or_else(|| edit_only().to_command(&action.title));
        command.arguments.as_mut()?[0]["edit"] = json!(edit);
        Some(command.into())
    }
}

/// Returns the best result within the menu timeout, which is short because other servers' actions wait for it.
async fn search_for_menu(
    task: &Task<'_>,
    file: DocumentState,
    subject: Extent,
    settings: Arc<EditorSettings>,
    arrival_time: Instant,
) -> Result<std::result::Result<Arc<InferenceSession>, RequestError>> {
    let timeout = settings.ui.menu_timeout;
    let mut search =
        pin!(task.run(move |budget| SessionSearch::new(&file, &settings, &budget)?.offer_candidates(&subject)));
    if timeout.is_zero() {
        return search.await;
    }
    if let Ok(result) = timeout_at(arrival_time + timeout.mul_f32(STOP_FRACTION), &mut search).await {
        return result;
    }
    task.stop();
    timeout_at(arrival_time + timeout.mul_f32(TIMEOUT_FRACTION), search)
        .await
        .unwrap_or(Ok(Err(RequestError::Cancelled)))
}
