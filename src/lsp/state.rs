//! The server's state: the open documents, the last regex and the regex trial.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dashmap::DashMap;
use tower_lsp::lsp_types::Url;

use super::closed_documents::{ClosedDocuments, is_saved_copy};
use crate::ide::document::change::BufferChange;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::inference::candidate::CandidateHandle;
use crate::ide::inference::session::InferenceSession;

#[derive(Debug, Default)]
pub(super) struct ServerState {
    files: DashMap<Url, DocumentEntry>,
    last_regex: Mutex<Option<LastRegex>>,
    trial_target: Mutex<Option<RegexTrialTarget>>,
    closed: Mutex<ClosedDocuments>,
    next_sequence: AtomicU64,
}

#[derive(Debug)]
struct DocumentEntry {
    file: DocumentState,
    /// The sequence number of the request that last set the session.
    sequence: RequestSequence,
    /// Held by a refinement, so that the next one builds on its result.
    refinement_lock: Arc<tokio::sync::Mutex<()>>,
}

/// The order in which requests arrived. Of two that set a session, the later wins, whichever finishes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RequestSequence(u64);

/// The most recently chosen regex, and the document of its examples.
#[derive(Debug, Clone)]
pub(super) struct LastRegex {
    pub uri: Url,
    pub choice: CandidateHandle,
}

/// The document whose regex is being tried, and the one that it is tried on.
#[derive(Debug, Clone)]
pub(super) struct RegexTrialTarget {
    pub source: Url,
    pub target: Url,
}

impl ServerState {
    /// Adds a document. Returns `true` if it takes the session of a closed one.
    pub fn open(&self, uri: Url, mut file: DocumentState) -> bool {
        if let Some((closed_uri, closed)) = lock(&self.closed).take_predecessor(&uri, &file) {
            file.inherit_session(closed);
            self.move_last_regex(&closed_uri, &uri);
        }
        let has_session = file.session.is_some();
        self.files.insert(uri, DocumentEntry { file, sequence: self.next_sequence(), refinement_lock: Arc::default() });
        has_session
    }

    /// Removes a document. If it was untitled and its saved copy is open, that takes its session and is returned.
    pub fn close(&self, uri: &Url) -> Option<Url> {
        self.end_trial_in(uri);
        let (_, DocumentEntry { file, .. }) =
            self.files.remove(uri).filter(|(_, entry)| entry.file.session.is_some())?;
        let is_successor = |other_uri: &Url, other: &DocumentState| {
            other.session.is_none() && is_saved_copy((uri, &file), (other_uri, other))
        };
        let Some(mut successor) = self.files.iter_mut().find(|entry| is_successor(entry.key(), &entry.file)) else {
            lock(&self.closed).insert(uri.clone(), file);
            return None;
        };
        successor.file.inherit_session(file);
        self.move_last_regex(uri, successor.key());
        Some(successor.key().clone())
    }

    /// Returns a snapshot of an open document, or of a closed one whose session is kept.
    pub fn snapshot_open_or_closed(&self, uri: &Url) -> Option<DocumentState> {
        self.snapshot(uri).ok().or_else(|| lock(&self.closed).get(uri).cloned())
    }

    pub fn snapshot(&self, uri: &Url) -> Result<DocumentState, RequestError> {
        self.update_document(uri, |file| file.clone())
    }

    /// Returns a snapshot of every open document.
    pub fn snapshot_all(&self) -> Vec<(Url, DocumentState)> {
        self.files.iter().map(|entry| (entry.key().clone(), entry.file.clone())).collect()
    }

    /// Applies `change` to the live document. It takes a closure so that no lock can be held across an `await`.
    pub fn update_document<T>(
        &self,
        uri: &Url,
        change: impl FnOnce(&mut DocumentState) -> T,
    ) -> Result<T, RequestError> {
        Ok(change(&mut self.files.get_mut(uri).ok_or(RequestError::NotOpen)?.file))
    }

    /// Stores `search`, the result behind a menu or a hover, and maps it through the text that has been appended since
    /// `snapshot`. Returns a new snapshot. Fails after any other edit.
    pub fn store_offer(
        &self,
        uri: &Url,
        snapshot: &DocumentState,
        search: Option<&mut Arc<InferenceSession>>,
    ) -> Result<DocumentState, RequestError> {
        let file = &mut self.files.get_mut(uri).ok_or(RequestError::DocumentChanged)?.file;
        let changes = file.changes_since(snapshot)?;
        changes.iter().all(BufferChange::is_append).ok_or(RequestError::DocumentChanged)?;
        if let Some(session) = search {
            changes.iter().for_each(|change| Arc::make_mut(session).apply_change(change));
            file.offered_session = Some(session.clone());
        }
        Ok(file.clone())
    }

    pub fn get_refinement_lock(&self, uri: &Url) -> Result<Arc<tokio::sync::Mutex<()>>, RequestError> {
        Ok(self.files.get(uri).ok_or(RequestError::NotOpen)?.refinement_lock.clone())
    }

    pub fn next_sequence(&self) -> RequestSequence {
        RequestSequence(self.next_sequence.fetch_add(1, Ordering::Relaxed))
    }

    /// Sets or ends the session. Returns `false`, and does nothing, if a later request has already set it.
    pub fn set_session(&self, uri: &Url, sequence: RequestSequence, session: Option<Arc<InferenceSession>>) -> bool {
        let Some(mut entry) = self.files.get_mut(uri).filter(|entry| entry.sequence < sequence) else { return false };
        if let Some(session) = &session {
            self.set_last_regex(uri, &session.chosen);
            self.end_trial_on(uri);
        }
        entry.sequence = sequence;
        entry.file.set_session(session);
        true
    }

    /// Makes `choice` the chosen candidate, if it is one of the document's offer or of its session.
    pub fn accept_candidate(&self, uri: &Url, choice: &CandidateHandle) {
        let Ok(DocumentState { offered_session: offer, session, .. }) = self.snapshot(uri) else { return };
        if let Some(mut session) = offer.into_iter().chain(session).find(|it| it.chosen.is_from_same_search(choice)) {
            Arc::make_mut(&mut session).choose(choice.clone());
            self.set_session(uri, self.next_sequence(), Some(session));
        }
    }

    pub fn undo(&self, uri: &Url, sequence: RequestSequence) -> Result<(), RequestError> {
        let mut entry = self.files.get_mut(uri).ok_or(RequestError::NotOpen)?;
        entry.file.undo()?;
        entry.sequence = entry.sequence.max(sequence);
        entry.file.session.iter().for_each(|session| self.set_last_regex(uri, &session.chosen));
        Ok(())
    }

    pub fn set_last_regex(&self, uri: &Url, choice: &CandidateHandle) {
        *lock(&self.last_regex) = Some(LastRegex { uri: uri.clone(), choice: choice.clone() });
    }

    fn move_last_regex(&self, old_uri: &Url, new_uri: &Url) {
        if let Some(last) = lock(&self.last_regex).as_mut().filter(|last| last.uri == *old_uri) {
            last.uri = new_uri.clone();
        }
    }

    pub fn get_last_regex(&self) -> Option<LastRegex> {
        lock(&self.last_regex).clone()
    }

    pub fn set_trial_target(&self, trial_target: RegexTrialTarget) {
        *lock(&self.trial_target) = Some(trial_target);
    }

    pub fn get_trial_target(&self) -> Option<RegexTrialTarget> {
        lock(&self.trial_target).clone()
    }

    /// Ends the trial, if this is its target.
    pub fn end_trial_on(&self, uri: &Url) {
        lock(&self.trial_target).take_if(|trial_target| trial_target.target == *uri);
    }

    /// Ends the trial, if this is either of its documents.
    pub fn end_trial_in(&self, uri: &Url) {
        lock(&self.trial_target).take_if(|trial_target| trial_target.source == *uri || trial_target.target == *uri);
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
