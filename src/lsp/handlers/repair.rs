//! `rexample/repair`: labels lines of the document on which a regex is tried, and returns repairs of that regex.

use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{ProgressToken, Range, TextEdit, Url};

use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::features::repair::{LiteralRepair, TrialRepair};
use crate::ide::presentation::display;
use crate::lsp::server::Server;
use crate::lsp::tasks::CancellationPolicy;

/// The limit applies to the gained and to the lost lines of each repair.
const MAX_LISTED_LINES: usize = 5;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::lsp) struct RepairParams {
    pub uri: Url,
    pub ranges: Option<Vec<Range>>,
    pub reject_ranges: Option<Vec<Range>>,
    pub unmark_ranges: Option<Vec<Range>>,
    pub work_done_token: Option<ProgressToken>,
}

#[derive(Debug, Serialize)]
pub(in crate::lsp) struct RepairResult {
    /// The document that contains the regex.
    uri: Url,
    version: i32,
    pub repairs: Vec<RepairCandidate>,
}

#[derive(Debug, Serialize)]
pub(in crate::lsp) struct RepairCandidate {
    pub regex: String,
    pub summary: String,
    gained: Vec<NumberedLine>,
    lost: Vec<NumberedLine>,
    edits: Vec<TextEdit>,
}

#[derive(Debug, Serialize)]
struct NumberedLine {
    line: usize,
    text: String,
}

impl Server {
    pub async fn on_repair(&self, params: RepairParams) -> Result<RepairResult> {
        let RepairParams { uri, ranges, reject_ranges, unmark_ranges, work_done_token } = params;
        let (target, encoding) = (self.state.snapshot(&uri)?, self.client_capabilities().encoding);
        let to_extents = |ranges: Option<Vec<Range>>| -> Vec<_> {
            ranges.into_iter().flatten().map(|range| encoding.to_extent(&target.buffer, range)).collect()
        };
        let changes = [(ranges, Some(true)), (reject_ranges, Some(false)), (unmark_ranges, None)]
            .map(|(ranges, label)| (to_extents(ranges), label));
        let task = self.tasks.start(&uri, CancellationPolicy::OnStop, self.create_progress_reporter(work_done_token));
        // The lock makes each request build on the labels of the previous one.
        let _refinement_guard = self.state.get_refinement_lock(&uri)?.lock_owned().await;
        let (source_uri, repair) = self.get_trial_repair(&uri).await.ok_or(RequestError::NoTrial)?;
        if !repair.target.extends_version(target.buffer.version) {
            return Err(RequestError::DocumentChanged.into());
        }
        let (source, target) = (repair.source.clone(), repair.target.clone());
        let search = task.run(move |budget| {
            let labels = repair.apply_label_changes(&changes, &budget)?;
            Ok::<_, RequestError>((repair.find_repairs(&labels, &budget)?, labels))
        });
        let (repairs, mut labels) = search.await??;
        self.state.update_document(&uri, |live| {
            live.changes_since(&target)?.iter().for_each(|change| labels.apply_change(change));
            live.trial_labels = labels;
            Ok::<_, RequestError>(())
        })??;
        let repairs = repairs.iter().map(|repair| self.to_repair_candidate(repair, &source, &target)).collect();
        Ok(RepairResult { uri: source_uri, version: source.buffer.version, repairs })
    }

    /// Returns the URI of the tried regex and the documents of the trial, if `uri` is its target.
    pub(super) async fn get_trial_repair(&self, uri: &Url) -> Option<(Url, TrialRepair)> {
        let (tried, trial) = self.get_trial().await.filter(|(tried, _)| tried.target == *uri)?;
        let (source, target) = (self.state.snapshot(&tried.source).ok()?, self.state.snapshot(uri).ok()?);
        Some((tried.source, TrialRepair { trial, source, target }))
    }

    pub(super) fn to_repair_edits(&self, repair: &LiteralRepair, source: &DocumentState) -> Vec<TextEdit> {
        let encoding = self.client_capabilities().encoding;
        let edits = repair.edits.iter();
        edits.map(|(extent, text)| TextEdit::new(encoding.to_range(&source.buffer, extent), text.clone())).collect()
    }

    fn to_repair_candidate(
        &self,
        repair: &LiteralRepair,
        source: &DocumentState,
        target: &DocumentState,
    ) -> RepairCandidate {
        let quote_line = |&line: &usize| NumberedLine {
            line,
            text: display::format_quotation(&String::from(target.buffer.line(line))),
        };
        let [gained, lost] =
            [&repair.gained, &repair.lost].map(|lines| lines.iter().take(MAX_LISTED_LINES).map(quote_line).collect());
        let (regex, summary) = (display::format_label(&repair.regex), repair.format_summary());
        RepairCandidate { regex, summary, gained, lost, edits: self.to_repair_edits(repair, source) }
    }
}
