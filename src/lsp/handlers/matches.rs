//! `rexample/matches`: what to highlight, select or list.

use std::num::NonZeroUsize;

use tower_lsp::jsonrpc::Result;

use crate::ide::document::edit::{Extent, to_extent};
use crate::ide::features::table;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::protocol::{MatchesParams, MatchesResult};
use crate::lsp::server::Server;
use crate::lsp::tasks::CancellationPolicy;

/// tower-lsp builds an answer as a tree of JSON values, in which one range takes 2 KB.
const DEFAULT_MATCH_LIMIT: usize = 20_000;

impl Server {
    pub async fn on_matches(&self, params: MatchesParams) -> Result<MatchesResult> {
        let MatchesParams { uri, candidate, range, limit, or_last } = params;
        let (file, encoding) = (self.state.snapshot(&uri)?, self.client_capabilities().encoding);
        let (is_tried, or_last) = (self.is_trial_target(&uri), or_last == Some(true));
        let mut result = MatchesResult { version: file.buffer.version, ..MatchesResult::default() };
        if is_tried {
            [result.examples, result.counter_examples] = [&file.trial_labels.positives, &file.trial_labels.negatives]
                .map(|spans| spans.iter().map(|span| encoding.to_range(&file.buffer, &to_extent(span))).collect());
        } else if let Some(session) = &file.session {
            result.examples = self.to_label_ranges(&file, session, &session.marks.positives);
            result.counter_examples = self.to_label_ranges(&file, session, &session.marks.negatives);
        } else if !or_last {
            return Ok(result);
        }
        // A tried regex is often invalid while it is being typed. It then has no highlights.
        let ignores_errors = is_tried && !or_last;
        let regex = match self.get_current_regex(&uri, &file, or_last).await {
            Err(_) if ignores_errors => return Ok(result),
            current => current?.regex.select_index(candidate)?,
        };
        let limit = limit.map_or(DEFAULT_MATCH_LIMIT, NonZeroUsize::get);
        let requested_extent = range.map(|range| encoding.to_extent(&file.buffer, range));
        let lines = requested_extent.map_or(0..usize::MAX, |it| it.start.line..it.end.line + 1);
        let task = self.tasks.start(&uri, CancellationPolicy::OnCancelOnly, ProgressReporter::Disabled);
        task.run(move |budget| {
            let budget = regex.apply_timeout(&budget);
            let found =
                regex.build_matcher().and_then(|it| it.find_matches(&file, lines, limit.saturating_add(1), &budget));
            let extents = if ignores_errors { found.unwrap_or_default() } else { found? };
            let to_ranges =
                |extents: &[Extent]| extents.iter().take(limit).map(|it| encoding.to_range(&file.buffer, it)).collect();
            let groups = table::find_group_extents(&file, &regex, &extents, DEFAULT_MATCH_LIMIT, &budget)?;
            let groups = groups.iter().map(|extents| to_ranges(extents)).collect();
            Ok(MatchesResult { matches: to_ranges(&extents), groups, truncated: extents.len() > limit, ..result })
        })
        .await?
    }
}
