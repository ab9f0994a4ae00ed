//! `workspace/executeCommand`.

use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{ExecuteCommandParams, MessageType, ProgressToken, Range, Url, WorkspaceEdit};

use crate::ide::document::document_type::DocumentType;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::features::insertion_edit::InsertionEdit;
use crate::ide::inference::marks::LabeledSelections;
use crate::ide::inference::search::SessionSearch;
use crate::ide::presentation::actions::ActionCommand;
use crate::ide::presentation::display;
use crate::ide::settings::SettingOverrides;
use crate::lsp::protocol;
use crate::lsp::protocol::{ActionParams, DocumentParams, InferParams, RefineParams, TryParams};
use crate::lsp::server::Server;

impl Server {
    pub async fn on_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let token = params.work_done_progress_params.work_done_token;
        match params.command.as_str() {
            protocol::INFER_COMMAND => Ok(Some(json!(self.run_infer(parse_argument(params.arguments)?, token).await?))),
            protocol::ACTION_COMMAND => {
                // Not every client shows the error of a command.
                if let Err(error) = self.run_action(parse_argument(params.arguments)?, token).await {
                    self.client.show_message(MessageType::WARNING, format!("rexample: {}", error.message)).await;
                }
                Ok(None)
            }
            unknown => Err(Error::invalid_params(display::escape_message(&format!("unknown command {unknown:?}")))),
        }
    }

    async fn run_infer(
        &self,
        params: InferParams,
        token: Option<ProgressToken>,
    ) -> Result<Option<protocol::SessionResult>> {
        let overrides = SettingOverrides {
            has_fields: false,
            flavor: params.flavor.and_then(|flavor| flavor.0),
            algorithm: params.algorithm.map(|algorithm| algorithm.0),
            timeout: params.timeout_ms.map(Duration::from_millis),
        };
        let request =
            self.create_search_request(params.uri, &params.ranges, &params.reject_ranges.unwrap_or_default(), token)?;
        self.start_session(request, move |search, selections| search.infer(&selections, overrides).map(Some)).await
    }

    async fn run_action(&self, params: ActionParams, token: Option<ProgressToken>) -> Result<()> {
        let ActionParams { step, uri, version, range, target, edit } = params;
        let has_range = matches!(
            step,
            ActionCommand::Infer
                | ActionCommand::Example
                | ActionCommand::CounterExample
                | ActionCommand::Unmark
                | ActionCommand::Insert
                | ActionCommand::Repeat { .. }
                | ActionCommand::Try
        );
        if (has_range || edit.is_some()) && !self.state.snapshot(&uri)?.extends_version(version) {
            return Err(RequestError::DocumentChanged.into());
        }
        // The edit of a code action literal has already been applied by the client.
        let has_edit = edit.is_some() || self.client_capabilities().supports_action_literals;
        if let Some(edit) = edit {
            self.apply_edit(edit).await?;
        }
        if step.is_label_change() && self.is_trial_target(&uri) {
            let label = (step != ActionCommand::Unmark).then_some(step == ActionCommand::Example);
            return self.run_label_action(uri, range, label, token).await;
        }
        let selected_ranges = Some(vec![range]);
        let build_params = |ranges, reject_ranges| RefineParams {
            uri: uri.clone(),
            ranges,
            reject_ranges,
            work_done_token: token.clone(),
        };
        let session = match step {
            ActionCommand::Infer => return self.infer_and_insert(uri, range, token).await,
            ActionCommand::Accept { candidate } => {
                self.accept_candidate(uri, candidate).await?.filter(|it| !(has_edit && it.inserts_below))
            }
            ActionCommand::Example => self.on_refine(build_params(selected_ranges, None)).await?,
            ActionCommand::CounterExample => self.on_refine(build_params(None, selected_ranges)).await?,
            ActionCommand::Unmark => self.on_unmark(build_params(selected_ranges, None)).await?,
            ActionCommand::Undo => self.on_undo(DocumentParams { uri }).await?,
            ActionCommand::Insert => return self.insert_last(uri, range).await,
            ActionCommand::Repeat { candidate } => {
                return self.apply_repetition(uri, range.start.line as usize, candidate).await;
            }
            ActionCommand::Try => return self.run_try_action(TryParams { uri, position: range.start, target }).await,
            ActionCommand::Edit => None,
            ActionCommand::Clear => return self.on_clear(DocumentParams { uri }).await,
        };
        self.show_regex_message(session).await;
        Ok(())
    }

    async fn accept_candidate(&self, uri: Url, candidate: usize) -> Result<Option<protocol::SessionResult>> {
        let file = self.state.snapshot(&uri)?;
        let session = file.offered_session.or(file.session).ok_or(RequestError::NoSession)?;
        self.state.accept_candidate(&uri, &session.chosen.select_index(Some(candidate))?);
        self.notify_current_session(uri).await
    }

    async fn infer_and_insert(&self, uri: Url, range: Range, token: Option<ProgressToken>) -> Result<()> {
        let request = self.create_search_request(uri.clone(), &[range], &[], token)?;
        let search = |search: SessionSearch<'_>, selections: LabeledSelections| {
            Ok(Some(Arc::unwrap_or_clone(search.offer_candidates(&selections.positives[0])?)))
        };
        let inferred_session = self.start_session(request, search).await?;
        let (settings, file) = (self.configuration.get_settings().await, self.state.snapshot(&uri)?);
        if let Some(session) = file.session.as_ref().filter(|_| file.document_type != DocumentType::Code) {
            let insertion = InsertionEdit::below_examples(&file, &session.chosen, &settings)?;
            if self.apply_insertion(&uri, &file, insertion).await.is_ok() {
                return Ok(());
            }
        }
        self.show_regex_message(inferred_session).await;
        Ok(())
    }

    async fn insert_last(&self, uri: Url, range: Range) -> Result<()> {
        let (file, last) = (self.state.snapshot(&uri)?, self.state.get_last_regex().ok_or(RequestError::NoSession)?);
        let settings = self.resolve_settings(None, None).await;
        for insertion in self.plan_insertions(&uri, &file, Some(vec![range]), last.choice, settings).await? {
            self.state.snapshot(&uri)?.is_unchanged_since(&file).ok_or(RequestError::DocumentChanged)?;
            self.apply_insertion(&uri, &file, insertion).await?;
        }
        Ok(())
    }

    async fn apply_insertion(&self, uri: &Url, file: &DocumentState, insertion: InsertionEdit) -> Result<()> {
        self.apply_edit(self.to_workspace_edit(uri, file, insertion)).await
    }

    /// Sends `workspace/applyEdit`. Fails unless the client applies `edit`.
    pub(super) async fn apply_edit(&self, edit: WorkspaceEdit) -> Result<()> {
        self.client_capabilities().supports_apply_edit.ok_or(RequestError::NoApplyEdit)?;
        let client = self.client.clone();
        // A task of its own, as tower-lsp panics if a handler is cancelled while it awaits the client.
        let response = tokio::spawn(async move { client.apply_edit(edit).await }).await;
        Ok(matches!(response, Ok(Ok(response)) if response.applied).ok_or(RequestError::DocumentChanged)?)
    }

    /// Shows the chosen regex as a message, if the client is not a plugin.
    async fn show_regex_message(&self, session: Option<protocol::SessionResult>) {
        if let Some(session) = session.filter(|_| !self.client_capabilities().is_plugin) {
            let chosen = &session.candidates[session.chosen];
            let message = format!("{}: {}", chosen.summary, display::format_label(&chosen.reported.regex));
            self.client.show_message(MessageType::INFO, display::escape_message(&message)).await;
        }
    }
}

fn parse_argument<T: DeserializeOwned>(arguments: Vec<Value>) -> Result<T> {
    let Ok([argument]) = <[Value; 1]>::try_from(arguments) else {
        return Err(Error::invalid_params("the command takes one argument"));
    };
    serde_json::from_value(argument).map_err(|error| Error::invalid_params(display::escape_message(&error.to_string())))
}
