//! Requests that start a session or change its labels.

use std::sync::Arc;

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{MessageType, ProgressToken, Range, Url};

use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::inference::marks::LabeledSelections;
use crate::ide::inference::search::SessionSearch;
use crate::ide::inference::session::InferenceSession;
use crate::ide::presentation::display;
use crate::lsp::protocol;
use crate::lsp::protocol::{DocumentParams, RefineParams};
use crate::lsp::server::Server;
use crate::lsp::state::RequestSequence;
use crate::lsp::tasks::CancellationPolicy;

/// The ranges of a request, in the text as it was when the request arrived.
pub(super) struct SearchRequest {
    uri: Url,
    file: DocumentState,
    selections: LabeledSelections,
    sequence: RequestSequence,
    token: Option<ProgressToken>,
}

/// The session after a search, or `None` if the search ends it.
type SearchResult = std::result::Result<Option<InferenceSession>, RequestError>;

impl Server {
    pub(super) fn create_search_request(
        &self,
        uri: Url,
        positives: &[Range],
        negatives: &[Range],
        token: Option<ProgressToken>,
    ) -> Result<SearchRequest> {
        let file = self.state.snapshot(&uri)?;
        protocol::check_argument(!positives.is_empty() || !negatives.is_empty(), "ranges", "must not be empty")?;
        let encoding = self.client_capabilities().encoding;
        let extents = |ranges: &[Range]| ranges.iter().map(|range| encoding.to_extent(&file.buffer, *range)).collect();
        let selections = LabeledSelections { positives: extents(positives), negatives: extents(negatives) };
        Ok(SearchRequest { uri, file, selections, sequence: self.state.next_sequence(), token })
    }

    /// Replaces the document's session with what `search` finds.
    pub(super) async fn start_session(
        &self,
        request: SearchRequest,
        search: impl FnOnce(SessionSearch<'_>, LabeledSelections) -> SearchResult + Send + 'static,
    ) -> Result<Option<protocol::SessionResult>> {
        let SearchRequest { uri, file, selections, sequence, token } = request;
        let task = self.tasks.start(&uri, CancellationPolicy::OnStop, self.create_progress_reporter(token));
        let (snapshot, settings) = (file.clone(), self.configuration.get_settings().await);
        let session =
            task.run(move |budget| search(SessionSearch::new(&snapshot, &settings, &budget)?, selections)).await??;
        self.store_session(&uri, sequence, &file, session).await
    }

    /// Like [`Server::start_session`], for a `search` that refines the session and so waits for earlier refinements.
    pub(super) async fn revise_session(
        &self,
        request: SearchRequest,
        search: impl FnOnce(SessionSearch<'_>, LabeledSelections) -> SearchResult + Send + 'static,
    ) -> Result<Option<protocol::SessionResult>> {
        let SearchRequest { uri, file: request_snapshot, mut selections, sequence, token } = request;
        let task = self.tasks.start(&uri, CancellationPolicy::OnStop, self.create_progress_reporter(token));
        let _refinement_guard = self.state.get_refinement_lock(&uri)?.lock_owned().await;
        let settings = self.configuration.get_settings().await;
        let file = self.state.snapshot(&uri)?;
        file.changes_since(&request_snapshot)?.iter().for_each(|change| selections.apply_edit(&change.edit));
        let snapshot = file.clone();
        let session =
            task.run(move |budget| search(SessionSearch::new(&snapshot, &settings, &budget)?, selections)).await??;
        self.store_session(&uri, sequence, &file, session).await
    }

    pub async fn on_refine(&self, params: RefineParams) -> Result<Option<protocol::SessionResult>> {
        let (positives, negatives) = (params.ranges.unwrap_or_default(), params.reject_ranges.unwrap_or_default());
        let request = self.create_search_request(params.uri, &positives, &negatives, params.work_done_token)?;
        self.revise_session(request, |search, selections| search.refine(&selections).map(Some)).await
    }

    pub async fn on_unmark(&self, params: RefineParams) -> Result<Option<protocol::SessionResult>> {
        let request =
            self.create_search_request(params.uri, &params.ranges.unwrap_or_default(), &[], params.work_done_token)?;
        self.revise_session(request, |search, selections| search.remove_marks(&selections.positives)).await
    }

    pub async fn on_undo(&self, params: DocumentParams) -> Result<Option<protocol::SessionResult>> {
        let (uri, sequence) = (params.uri, self.state.next_sequence());
        let _refinement_guard = self.state.get_refinement_lock(&uri)?.lock_owned().await;
        if self.is_trial_target(&uri) {
            self.state.update_document(&uri, |file| file.trial_labels.undo())??;
            return Ok(None);
        }
        self.state.undo(&uri, sequence)?;
        self.notify_current_session(uri).await
    }

    /// Applies the edits that were made during the search to `session`, and stores it in the document.
    async fn store_session(
        &self,
        uri: &Url,
        sequence: RequestSequence,
        searched: &DocumentState,
        mut session: Option<InferenceSession>,
    ) -> Result<Option<protocol::SessionResult>> {
        let settings = self.configuration.get_settings().await;
        let file = self.state.snapshot(uri)?;
        for change in file.changes_since(searched)? {
            session.iter_mut().for_each(|session| session.apply_change(&change));
        }
        let result = session.as_ref().map(|session| self.to_session_result(uri, &file, session, &settings));
        if self.state.set_session(uri, sequence, session.map(Arc::new)) {
            self.notify_session(uri, result.as_ref()).await;
            for note in result.iter().flat_map(|result| &result.notes) {
                self.client
                    .show_message(MessageType::INFO, display::escape_message(&format!("rexample: {note}")))
                    .await;
            }
        }
        Ok(result)
    }
}
