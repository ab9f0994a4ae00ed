//! "Repeat this edit": its code action, and the request behind a plugin's preview.

use std::pin::pin;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{CodeAction, Command, Position, Range, TextEdit, Url, WorkspaceEdit};

use crate::ide::document::edit::Extent;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::features::repeat::{Repetition, RepetitionSearch};
use crate::ide::presentation::actions::ActionCommand;
use crate::lsp::names::Named;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::protocol;
use crate::lsp::protocol::ActionParams;
use crate::lsp::server::{ACTION_KIND, Server};
use crate::lsp::tasks::CancellationPolicy;
use crate::regex::render::{Flavor, RenderedSubstitution, ReplaceTool};

/// The command with which a plugin shows the changes.
const PREVIEW_COMMAND: &str = "rexample.repeatEdit";
/// A code action with more changes has a command instead of an inline edit.
const MAX_INLINE_CHANGES: usize = 2000;

#[derive(Debug, Deserialize)]
pub(in crate::lsp) struct RepeatParams {
    pub uri: Url,
    pub line: usize,
    #[serde(default)]
    pub candidate: usize,
    #[serde(default)]
    pub skip: Vec<Range>,
    #[serde(default)]
    earlier: Vec<EarlierLine>,
    flavor: Option<Named<Option<Flavor>>>,
}

#[derive(Debug, Deserialize)]
struct EarlierLine {
    line: usize,
    text: String,
}

#[derive(Debug, Serialize)]
pub(in crate::lsp) struct RepeatResult {
    version: i32,
    summary: String,
    label: String,
    edits: Vec<TextEdit>,
    steps: Vec<RenderedStep>,
    candidates: Vec<CandidateRule>,
    notes: Vec<String>,
}

/// One of the offered rules. Its count disregards skips.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct CandidateRule {
    label: String,
    summary: String,
    count: usize,
    is_literal: bool,
}

#[derive(Debug, Serialize)]
struct RenderedStep {
    #[serde(flatten)]
    replacement: RenderedSubstitution,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
}

impl From<&Repetition> for CandidateRule {
    fn from(repetition: &Repetition) -> Self {
        Self {
            label: repetition.format_label(),
            summary: repetition.format_summary(),
            count: repetition.changes.len(),
            is_literal: repetition.is_literal(),
        }
    }
}

fn select_candidate(repetitions: Vec<Repetition>, candidate: usize) -> std::result::Result<Repetition, RequestError> {
    repetitions.into_iter().nth(candidate).ok_or(RequestError::NoCandidate(candidate))
}

impl Server {
    pub async fn on_repeat(&self, params: RepeatParams) -> Result<RepeatResult> {
        self.record_earlier_lines(&params)?;
        let (candidate, skips) = (params.candidate, self.to_skipped_extents(&params)?);
        let flavor = params.flavor.and_then(|flavor| flavor.0);
        let build_response = move |search: &RepetitionSearch<'_>| {
            let repetitions = search.list_candidates(params.line)?;
            let candidates: Vec<_> = repetitions.iter().map(CandidateRule::from).collect();
            let repetition = search.apply_skips(select_candidate(repetitions, candidate)?, &skips)?;
            Ok((candidates, search.list_notes(&repetition)?, repetition))
        };
        let (file, (candidates, notes, repetition)) = self.run_repetition_search(&params.uri, build_response).await?;
        let step = |replacement: RenderedSubstitution| {
            let command =
                (flavor == Some(Flavor::Vim)).then(|| ReplaceTool::Vim.command(std::slice::from_ref(&replacement)));
            RenderedStep { replacement, command }
        };
        let steps =
            flavor.map_or(Ok(Vec::new()), |flavor| repetition.render_rule(flavor))?.into_iter().map(step).collect();
        let (summary, label, edits) =
            (repetition.format_summary(), repetition.format_label(), self.to_text_edits(&file, repetition));
        Ok(RepeatResult { version: file.buffer.version, summary, label, edits, steps, candidates, notes })
    }

    /// Validates the line numbers of `params`, then adds `params.earlier` to the document's history.
    pub(super) fn record_earlier_lines(&self, params: &RepeatParams) -> std::result::Result<(), RequestError> {
        self.state.update_document(&params.uri, |file| {
            let last_line = file.buffer.end_point().line;
            let earlier_lines = params.earlier.iter().map(|earlier| ("earlier[].line", earlier.line));
            let mut lines = [("line", params.line)].into_iter().chain(earlier_lines);
            if let Some((parameter, line)) = lines.find(|&(_, line)| line > last_line) {
                return Err(RequestError::LineOutOfRange { parameter, line, last_line });
            }
            if params.earlier.iter().any(|earlier| earlier.text.contains(['\n', '\r'])) {
                return Err(RequestError::InvalidArgument {
                    parameter: "earlier[].text",
                    requirement: "must be one line",
                });
            }
            for earlier in &params.earlier {
                file.history.record_previous_text(earlier.line, earlier.text.as_str().into());
            }
            Ok(())
        })?
    }

    /// Returns one code action for each rule that repeats the edit of the selected line. After `timeout` it returns one
    /// action whose command runs the search.
    pub(super) async fn list_repeat_actions(
        &self,
        uri: &Url,
        file: &DocumentState,
        selection: &Extent,
        timeout: Duration,
    ) -> Vec<CodeAction> {
        let line = selection.start.line;
        if selection.end.line != line || !Repetition::is_possible(file, line) {
            return Vec::new();
        }
        let search = pin!(self.run_repetition_search(uri, move |search| search.list_candidates(line)));
        let result = if timeout.is_zero() { Ok(search.await) } else { tokio::time::timeout(timeout, search).await };
        match result {
            Ok(Ok((snapshot, repetitions))) if snapshot.is_unchanged_since(file) => (repetitions
                .into_iter()
                .enumerate())
            .filter(|(_, repetition)| !repetition.changes.is_empty())
            .map(|(candidate, repetition)| self.build_repeat_action(uri, file, line, candidate, Some(repetition)))
            .collect(),
            Ok(_) => Vec::new(),
            Err(_) => vec![self.build_repeat_action(uri, file, line, 0, None)],
        }
    }

    fn build_repeat_action(
        &self,
        uri: &Url,
        file: &DocumentState,
        line: usize,
        candidate: usize,
        repetition: Option<Repetition>,
    ) -> CodeAction {
        let description = repetition.as_ref().map_or("other places".to_owned(), |repetition| {
            let tag = if candidate > 0 && repetition.is_literal() { " (literal)" } else { "" };
            format!("{}{tag}: {}", repetition.format_summary(), repetition.format_label())
        });
        let (title, is_plugin) = (format!("Repeat this edit in {description}"), self.client_capabilities().is_plugin);
        let capabilities = self.client_capabilities();
        // An edit that names no version could be applied to another, so then the command checks it.
        let is_inline = |repetition: &Repetition| {
            capabilities.supports_versioned_edits && repetition.changes.len() <= MAX_INLINE_CHANGES
                || !capabilities.supports_apply_edit
        };
        let inline_repetition = repetition.filter(|repetition| !is_plugin && is_inline(repetition));
        let edit = inline_repetition.map(|repetition| self.to_repetition_edit(uri, file, repetition));
        let start = Position::new(line as u32, 0);
        let argument = ActionParams::new(ActionCommand::Repeat { candidate }, uri, file, Range::new(start, start));
        let name = if is_plugin { PREVIEW_COMMAND } else { protocol::ACTION_COMMAND };
        let command = edit.is_none().then(|| Command { command: name.to_owned(), ..argument.to_command(&title) });
        CodeAction { title, kind: Some(ACTION_KIND), edit, command, ..Default::default() }
    }

    /// Computes the changes, and applies them with `workspace/applyEdit`.
    pub(super) async fn apply_repetition(&self, uri: Url, line: usize, candidate: usize) -> Result<()> {
        let (file, repetition) = self.compute_repetition(&uri, line, candidate, Vec::new()).await?;
        if repetition.changes.is_empty() {
            return Err(RequestError::NoOtherOccurrence.into());
        }
        self.apply_edit(self.to_repetition_edit(&uri, &file, repetition)).await
    }

    pub(super) fn to_skipped_extents(&self, params: &RepeatParams) -> Result<Vec<Extent>> {
        let (file, encoding) = (self.state.snapshot(&params.uri)?, self.client_capabilities().encoding);
        Ok(params.skip.iter().map(|&range| encoding.to_extent(&file.buffer, range)).collect())
    }

    /// Returns the changes of `candidate` without `skips`, and the snapshot that they apply to.
    pub(super) async fn compute_repetition(
        &self,
        uri: &Url,
        line: usize,
        candidate: usize,
        skips: Vec<Extent>,
    ) -> Result<(DocumentState, Repetition)> {
        self.run_repetition_search(uri, move |search| {
            search.apply_skips(select_candidate(search.list_candidates(line)?, candidate)?, &skips)
        })
        .await
    }

    /// Runs `job` on a worker, and returns its snapshot and its result. Fails if the document changes in the meantime.
    async fn run_repetition_search<T: Send + 'static>(
        &self,
        uri: &Url,
        job: impl FnOnce(&RepetitionSearch<'_>) -> std::result::Result<T, RequestError> + Send + 'static,
    ) -> Result<(DocumentState, T)> {
        let file = self.state.snapshot(uri)?;
        let (task, snapshot) =
            (self.tasks.start(uri, CancellationPolicy::OnStopOrEdit, ProgressReporter::Disabled), file.clone());
        let settings = self.configuration.get_settings().await;
        let result = task
            .run(move |budget| job(&RepetitionSearch { file: &snapshot, settings: &settings, budget: &budget }))
            .await?;
        if !self.state.snapshot(uri)?.is_unchanged_since(&file) {
            return Err(RequestError::DocumentChanged.into());
        }
        Ok((file, result?))
    }

    fn to_text_edits(&self, file: &DocumentState, repetition: Repetition) -> Vec<TextEdit> {
        let edit =
            |(extent, text)| TextEdit::new(self.client_capabilities().encoding.to_range(&file.buffer, &extent), text);
        repetition.changes.into_iter().map(edit).collect()
    }

    fn to_repetition_edit(&self, uri: &Url, file: &DocumentState, repetition: Repetition) -> WorkspaceEdit {
        self.build_workspace_edit(uri, file, self.to_text_edits(file, repetition))
    }
}
