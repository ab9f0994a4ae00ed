//! The code actions that start a trial, label lines of its target, and repair its regex.

use std::time::Duration;

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{CodeAction, MessageType, ProgressToken, Range, Url};

use super::hover::get_file_name;
use super::repair::RepairParams;
use crate::ide::document::document_type::DocumentType;
use crate::ide::document::edit::{Extent, get_selected_lines};
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::features::hover::PreviewRegex;
use crate::ide::features::repair::{LiteralRepair, TrialRepair};
use crate::ide::presentation::actions::ActionCommand;
use crate::ide::presentation::display;
use crate::ide::settings::EditorSettings;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::protocol::{ActionParams, TryParams};
use crate::lsp::server::{ACTION_KIND, Server};
use crate::lsp::tasks::CancellationPolicy;

/// The commands that a plugin registers to show its picker of repairs.
const PLUGIN_EXAMPLE_COMMAND: &str = "rexample.addExample";
const PLUGIN_COUNTER_EXAMPLE_COMMAND: &str = "rexample.addCounterExample";
const MAX_TRIAL_TARGETS: usize = 5;

/// The document and the selection of a code action request.
pub(super) struct ActionLocation<'a> {
    pub uri: &'a Url,
    pub file: &'a DocumentState,
    pub selection: &'a Extent,
    pub range: Range,
}

impl ActionLocation<'_> {
    fn build_action(&self, title: String, step: ActionCommand, target: Option<Url>) -> CodeAction {
        let command =
            ActionParams { target, ..ActionParams::new(step, self.uri, self.file, self.range) }.to_command(&title);
        CodeAction { title, kind: Some(ACTION_KIND), command: Some(command), ..Default::default() }
    }
}

impl Server {
    /// Returns the actions for the target of the trial, or `None` for another document. It searches for repairs for up
    /// to `timeout`: without a limit if that is zero, and not at all if it is `None`.
    pub(super) async fn list_repair_actions(
        &self,
        location: &ActionLocation<'_>,
        timeout: Option<Duration>,
    ) -> Option<Vec<CodeAction>> {
        let (source_uri, repair) = self.get_trial_repair(location.uri).await?;
        let is_plugin = self.client_capabilities().is_plugin;
        let mut actions = match timeout.filter(|_| !is_plugin) {
            Some(timeout) => {
                self.search_repair_actions(location, &source_uri, repair, timeout).await.unwrap_or_default()
            }
            None => Vec::new(),
        };
        let label = location.file.trial_labels.get_label(*get_selected_lines(location.selection).start());
        for (is_positive, plugin_command) in [(true, PLUGIN_EXAMPLE_COMMAND), (false, PLUGIN_COUNTER_EXAMPLE_COMMAND)] {
            let (title, step) = describe_label(is_positive);
            let mut action = location.build_action(title.to_owned(), step, None);
            if let Some(command) = action.command.as_mut().filter(|_| is_plugin) {
                command.command = plugin_command.to_owned();
            }
            actions.push(action);
        }
        if label.is_some() && !is_plugin {
            actions.push(location.build_action("Remove the regex mark".to_owned(), ActionCommand::Unmark, None));
        }
        if location.file.trial_labels.can_undo() && !is_plugin {
            actions.push(location.build_action("Undo the last regex mark".to_owned(), ActionCommand::Undo, None));
        }
        actions.push(location.build_action("Stop trying the regex".to_owned(), ActionCommand::Clear, None));
        Some(actions)
    }

    /// Returns an action for each repair. An unlabeled selection gets the label that the regex contradicts.
    async fn search_repair_actions(
        &self,
        location: &ActionLocation<'_>,
        source_uri: &Url,
        repair: TrialRepair,
        timeout: Duration,
    ) -> Option<Vec<CodeAction>> {
        let (source, selection) = (repair.source.clone(), location.selection.clone());
        let task = self.tasks.start(location.uri, CancellationPolicy::OnStopOrEdit, ProgressReporter::Disabled);
        let search = task.run(move |budget| {
            let label = repair.propose_label(&selection);
            let changes = Vec::from_iter(label.map(|_| (vec![selection], label)));
            let labels = repair.apply_label_changes(&changes, &budget)?;
            Ok::<_, RequestError>((label, repair.find_repairs(&labels, &budget)?))
        });
        let result = if timeout.is_zero() { search.await } else { tokio::time::timeout(timeout, search).await.ok()? };
        let (label, repairs) = result.ok()?.ok()?;
        let build_action = |repair: &LiteralRepair| {
            let (prefix, step) = label.map(describe_label).unzip();
            let prefix = prefix.map_or("Repair the regex".to_owned(), |prefix| format!("{prefix} and repair"));
            let title = format!("{prefix} ({}): {}", repair.format_summary(), display::format_label(&repair.regex));
            let edit = Some(self.build_workspace_edit(source_uri, &source, self.to_repair_edits(repair, &source)));
            // An edit of the target itself would make the range of the command stale.
            let step = step.filter(|_| source_uri != location.uri);
            let command = step.and_then(|step| location.build_action(title.clone(), step, None).command);
            CodeAction { title, kind: Some(ACTION_KIND), edit, command, ..Default::default() }
        };
        Some(repairs.iter().map(build_action).collect())
    }

    /// Returns an action for each open log or text that the regex at `location` can be tried on. A plugin has a command
    /// for this instead.
    pub(super) fn list_try_actions(&self, location: &ActionLocation<'_>, settings: &EditorSettings) -> Vec<CodeAction> {
        if self.client_capabilities().is_plugin
            || location.file.document_type != DocumentType::Code
            || PreviewRegex::find_at(location.file, location.selection.start, settings).is_none()
        {
            return Vec::new();
        }
        let documents = self.state.snapshot_all().into_iter();
        let mut targets: Vec<Url> =
            documents.filter(|(_, file)| file.document_type != DocumentType::Code).map(|(uri, _)| uri).collect();
        targets.sort_unstable();
        let build_action = |target: Url| {
            let title = format!("Try this regex on {}", display::format_label(&get_file_name(&target)));
            location.build_action(title, ActionCommand::Try, Some(target))
        };
        targets.into_iter().take(MAX_TRIAL_TARGETS).map(build_action).collect()
    }

    pub(super) async fn run_try_action(&self, params: TryParams) -> Result<()> {
        if let Some(trial) = self.on_try(params).await? {
            self.show_info(&format!("{}: {}", trial.summary, trial.regex)).await;
        }
        Ok(())
    }

    /// Sets the `label` of the lines of `range` in the target of the trial, and reports whether a repair is needed.
    pub(super) async fn run_label_action(
        &self,
        uri: Url,
        range: Range,
        label: Option<bool>,
        work_done_token: Option<ProgressToken>,
    ) -> Result<()> {
        let [ranges, reject_ranges, unmark_ranges] =
            [Some(true), Some(false), None].map(|other| (other == label).then(|| vec![range]));
        let result =
            self.on_repair(RepairParams { uri, ranges, reject_ranges, unmark_ranges, work_done_token }).await?;
        if let Some(best) = result.repairs.first() {
            let (summary, regex) = (&best.summary, &best.regex);
            self.show_info(&format!("The code actions on a marked line offer a repair ({summary}): {regex}")).await;
        }
        Ok(())
    }

    async fn show_info(&self, message: &str) {
        self.client.show_message(MessageType::INFO, display::escape_message(message)).await;
    }
}

fn describe_label(is_positive: bool) -> (&'static str, ActionCommand) {
    if is_positive {
        ("Add as regex example", ActionCommand::Example)
    } else {
        ("Add as regex counter-example", ActionCommand::CounterExample)
    }
}
