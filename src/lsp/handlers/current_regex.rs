//! Resolves the one regex that highlights, counts, searches and tables use for a document.

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::Url;

use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::features::runnable_regex::RunnableRegex;
use crate::lsp::server::Server;

/// A regex, and the document of its examples or on which it is tried.
pub(super) struct CurrentRegex {
    pub regex: RunnableRegex,
    pub uri: Url,
}

impl Server {
    /// Returns the regex that is tried on the document, or else the chosen candidate of its session, or else the tried
    /// regex that it contains.
    pub(super) async fn find_own_regex(&self, uri: &Url, file: &DocumentState) -> Result<Option<CurrentRegex>> {
        match self.get_trial().await {
            Some((tried, trial)) if tried.target == *uri || tried.source == *uri && file.session.is_none() => {
                Ok(Some(CurrentRegex { regex: trial.get_regex()?.clone(), uri: tried.target }))
            }
            _ => Ok(file.session.as_ref().map(|session| CurrentRegex {
                regex: RunnableRegex::Candidate(session.chosen.clone()),
                uri: uri.clone(),
            })),
        }
    }

    /// Returns the document's own regex, or else the last regex if `or_last`.
    pub(super) async fn get_current_regex(
        &self,
        uri: &Url,
        file: &DocumentState,
        or_last: bool,
    ) -> Result<CurrentRegex> {
        match self.find_own_regex(uri, file).await? {
            Some(current) => Ok(current),
            None if or_last => self.get_last_regex(),
            None => Err(RequestError::NoSession.into()),
        }
    }

    pub(super) fn get_last_regex(&self) -> Result<CurrentRegex> {
        let last = self.state.get_last_regex().ok_or(RequestError::NoSession)?;
        Ok(CurrentRegex { regex: RunnableRegex::Candidate(last.choice), uri: last.uri })
    }

    pub(super) fn is_trial_target(&self, uri: &Url) -> bool {
        self.state.get_trial_target().is_some_and(|tried| tried.target == *uri)
    }
}
