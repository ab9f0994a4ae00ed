//! The state of an open document: its text, selection, session, undo stack and caches.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::buffer::Buffer;
use super::change::BufferChange;
use super::document_type::DocumentType;
use super::edit::Extent;
use super::history::EditHistory;
use super::inserted_regexes::InsertedRegexes;
use super::masked_text::MaskedText;
use super::snapshot_cache::SnapshotCache;
use super::trial_anchor::TrialAnchor;
use super::trial_labels::TrialLabels;
use crate::budget::Budget;
use crate::ide::error::RequestError;
use crate::ide::features::cluster_view::ClusterView;
use crate::ide::features::runnable_regex::RunnableRegex;
use crate::ide::inference::candidate::CandidateHandle;
use crate::ide::inference::session::InferenceSession;
use crate::regex::render::Language;
use crate::text::document::Document;

/// The limits of the undo stack. Every entry is updated on every edit, so the total number of marks is limited too.
const MAX_UNDO_STEPS: usize = 20;
const MAX_UNDO_MARKS: usize = 100_000;

/// A clone is a snapshot. Its cost does not depend on the size of the document.
#[derive(Debug, Clone)]
pub(crate) struct DocumentState {
    pub buffer: Buffer,
    /// The earliest version since which text has only been appended.
    pub append_only_version: i32,
    pub language: Option<Language>,
    pub document_type: DocumentType,
    /// The last selection that the client reported.
    pub selection: Option<Extent>,
    /// Whether the user has invoked the code action menu on `selection`.
    pub is_selection_invoked: bool,
    pub session: Option<Arc<InferenceSession>>,
    /// The latest search result for a menu or a hover. It becomes `session` if the user accepts a candidate.
    pub offered_session: Option<Arc<InferenceSession>>,
    pub inserted_regexes: InsertedRegexes,
    pub history: EditHistory,
    /// The position of the regex that is being tried on another document.
    pub trial_anchor: Option<TrialAnchor>,
    /// The labeled lines, if a regex is being tried on this document.
    pub trial_labels: TrialLabels,
    /// The regex of the document's latest table.
    pub table_regex: Option<RunnableRegex>,
    /// The line clusters, computed on demand. Shared by all snapshots.
    pub cluster_view: Arc<Mutex<ClusterView>>,
    /// The session before each change of the marks, latest last.
    undo_stack: Vec<Option<Arc<InferenceSession>>>,
    snapshot_cache: Arc<SnapshotCache>,
    /// The changes made while older snapshots exist. Shared by all snapshots.
    journal: Arc<Mutex<Vec<BufferChange>>>,
    /// The number of `journal` entries that `buffer` includes.
    journal_position: usize,
}

impl DocumentState {
    pub fn new(buffer: Buffer, language: Option<Language>, document_type: DocumentType) -> Self {
        let (selection, session, offered_session, inserted_regexes, trial_anchor, undo_stack, snapshot_cache, journal) =
            Default::default();
        let (is_selection_invoked, journal_position) = (false, 0);
        Self {
            append_only_version: buffer.version,
            buffer,
            language,
            document_type,
            selection,
            is_selection_invoked,
            session,
            offered_session,
            inserted_regexes,
            history: EditHistory::default(),
            trial_anchor,
            table_regex: None,
            trial_labels: TrialLabels::default(),
            cluster_view: Arc::default(),
            undo_stack,
            snapshot_cache,
            journal,
            journal_position,
        }
    }

    /// Takes the session, undo stack and inserted regexes of `closed`, mapped through any difference between the texts.
    /// The session is dropped if none of its examples remains.
    pub fn inherit_session(&mut self, mut closed: Self) {
        let text = self.buffer.to_text();
        let (old, new_text) = closed.buffer.compute_diff(&text);
        if !old.is_empty() || !new_text.is_empty() {
            closed.replace(old, new_text);
        }
        self.table_regex = closed.table_regex;
        if closed.session.as_ref().is_some_and(|session| !session.marks.positives.is_empty()) {
            (self.session, self.undo_stack, self.inserted_regexes) =
                (closed.session, closed.undo_stack, closed.inserted_regexes);
        }
    }

    /// Returns a copy without the caches, to keep after the document is closed.
    pub fn without_caches(self) -> Self {
        let (offered_session, cluster_view, snapshot_cache, journal) = Default::default();
        Self { offered_session, cluster_view, snapshot_cache, journal, journal_position: 0, ..self }
    }

    pub fn to_masked_text(&self) -> MaskedText {
        MaskedText { buffer: self.buffer.clone(), masked_spans: self.inserted_regexes.spans.clone() }
    }

    /// Returns the masked text with a line index. It may copy the text or block, so call it on a worker thread.
    pub fn get_document(&self, budget: &Budget) -> Result<Arc<Document>, RequestError> {
        let masked_text = self.to_masked_text();
        self.snapshot_cache.get_or_create(self.buffer.revision, self.buffer.len_bytes(), budget, || {
            masked_text.get_text(masked_text.line_range())
        })
    }

    /// Replaces `old` with `text` and updates all tracked spans. Returns the candidate that the edit inserted, if any.
    pub fn replace(&mut self, old: Extent, text: &str) -> Option<CandidateHandle> {
        let change = BufferChange::apply(&mut self.buffer, old, text);
        for session in [&mut self.session, &mut self.offered_session].into_iter().chain(&mut self.undo_stack).flatten()
        {
            Arc::make_mut(session).apply_change(&change);
        }
        self.trial_anchor.iter_mut().for_each(|anchor| anchor.apply_change(&change));
        self.trial_labels.apply_change(&change);
        self.history.apply_change(&change);
        self.set_selection(None, false);
        let inserted = self.inserted_regexes.apply_change(&change, text);
        let has_snapshots = Arc::strong_count(&self.journal) > 1;
        let mut journal = lock_journal(&self.journal);
        if has_snapshots {
            journal.push(change);
        } else {
            journal.clear();
        }
        self.journal_position = journal.len();
        inserted
    }

    /// Sets the selection. Once true, `is_selection_invoked` stays true until the selection changes.
    pub fn set_selection(&mut self, selection: Option<Extent>, is_invoked: bool) {
        self.is_selection_invoked = is_invoked || self.is_selection_invoked && self.selection == selection;
        self.selection = selection;
    }

    /// Sets or ends the session. If the marks differ, the old session is pushed on the undo stack.
    pub fn set_session(&mut self, session: Option<Arc<InferenceSession>>) {
        let mut old = std::mem::replace(&mut self.session, session);
        (self.offered_session, self.is_selection_invoked) = (None, false);
        if old.as_ref().map(|session| &session.marks) == self.session.as_ref().map(|session| &session.marks) {
            return;
        }
        // The match counts would keep their snapshot of the text in memory.
        old.iter_mut().for_each(|old| Arc::make_mut(old).match_counts = None);
        self.undo_stack.push(old);
        let count_marks = |undo_stack: &[Option<Arc<InferenceSession>>]| {
            undo_stack.iter().flatten().map(|session| session.marks.len()).sum::<usize>()
        };
        while self.undo_stack.len() > MAX_UNDO_STEPS
            || self.undo_stack.len() > 1 && count_marks(&self.undo_stack) > MAX_UNDO_MARKS
        {
            self.undo_stack.remove(0);
        }
    }

    /// Restores the session from before the last change of the marks.
    pub fn undo(&mut self) -> Result<(), RequestError> {
        self.session = self.undo_stack.pop().ok_or(RequestError::NothingToUndo)?;
        (self.offered_session, self.is_selection_invoked) = (None, false);
        Ok(())
    }

    /// Whether [`Self::undo`] would restore a session.
    pub fn has_previous_session(&self) -> bool {
        self.undo_stack.last().is_some_and(Option::is_some)
    }

    /// Returns the changes made since `snapshot`. Fails if the document was closed in between.
    pub fn changes_since(&self, snapshot: &Self) -> Result<Vec<BufferChange>, RequestError> {
        if !Arc::ptr_eq(&self.journal, &snapshot.journal) {
            return Err(RequestError::DocumentChanged);
        }
        Ok(lock_journal(&self.journal)[snapshot.journal_position..self.journal_position].to_vec())
    }

    /// Whether a position in `version` of the text still means the same.
    pub fn extends_version(&self, version: i32) -> bool {
        (self.append_only_version..=self.buffer.version).contains(&version)
    }

    /// Whether the document has been neither edited nor reopened since `snapshot`.
    pub fn is_unchanged_since(&self, snapshot: &Self) -> bool {
        Arc::ptr_eq(&self.journal, &snapshot.journal) && self.journal_position == snapshot.journal_position
    }
}

fn lock_journal(journal: &Mutex<Vec<BufferChange>>) -> MutexGuard<'_, Vec<BufferChange>> {
    journal.lock().unwrap_or_else(PoisonError::into_inner)
}
