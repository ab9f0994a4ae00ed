//! Tries a regex in source code on another document.

use tower_lsp::jsonrpc::Result;

use crate::ide::document::trial_anchor::TrialAnchor;
use crate::ide::document::trial_labels::TrialLabels;
use crate::ide::features::trial::RegexTrial;
use crate::ide::presentation::display;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::protocol;
use crate::lsp::protocol::{NoParams, TryParams};
use crate::lsp::server::Server;
use crate::lsp::state::RegexTrialTarget;
use crate::lsp::tasks::CancellationPolicy;

impl Server {
    pub async fn on_try(&self, params: TryParams) -> Result<Option<protocol::TrialResult>> {
        let TryParams { uri, position, target } = params;
        let request_snapshot = self.state.snapshot(&uri)?;
        let point = self.client_capabilities().encoding.to_point(&request_snapshot.buffer, position);
        let mut anchor =
            RegexTrial::create_anchor(&request_snapshot, point, &*self.configuration.get_settings().await)?;
        let Some(target) = target else { return Ok(None) };
        self.state.update_document(&target, |file| file.trial_labels = TrialLabels::default())?;
        self.state
            .snapshot(&uri)?
            .changes_since(&request_snapshot)?
            .iter()
            .for_each(|change| anchor.apply_change(change));
        self.state.update_document(&uri, |file| file.trial_anchor = Some(anchor))?;
        self.state.set_trial_target(RegexTrialTarget { source: uri, target });
        self.on_trial(NoParams {}).await
    }

    pub async fn on_trial(&self, _: NoParams) -> Result<Option<protocol::TrialResult>> {
        let Some((RegexTrialTarget { source, target }, trial)) = self.get_trial().await else { return Ok(None) };
        let (file, regex) = (self.state.snapshot(&target)?, display::format_label(trial.get_text()));
        let line = self.state.update_document(&source, |file| file.trial_anchor.as_ref().map(TrialAnchor::get_line))?;
        let task = self.tasks.start(&target, CancellationPolicy::OnCancelOnly, ProgressReporter::Disabled);
        let summary = task.run(move |budget| trial.format_summary(&file, &budget)).await?;
        Ok(Some(protocol::TrialResult { uri: source, line, target, regex, summary }))
    }

    /// Returns the regex that is being tried, parsed from the current source text.
    pub(super) async fn get_trial(&self) -> Option<(RegexTrialTarget, RegexTrial)> {
        self.state.get_trial_target()?;
        let (settings, tried) = (self.configuration.get_settings().await, self.state.get_trial_target()?);
        let trial = self.state.update_document(&tried.source, |source| RegexTrial::relocate(source, &settings)).ok()?;
        Some((tried, trial))
    }
}
