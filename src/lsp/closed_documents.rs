//! Keeps the most recently closed documents that have a session, so that reopening one restores its marks.

use tower_lsp::lsp_types::Url;

use crate::ide::document::state::DocumentState;

/// The limits of the list. The latest document is kept whatever its size.
const MAX_DOCUMENTS: usize = 16;
const MAX_TOTAL_BYTES: usize = 128 << 20;

/// Oldest first.
#[derive(Debug, Default)]
pub(super) struct ClosedDocuments(Vec<(Url, DocumentState)>);

impl ClosedDocuments {
    pub fn insert(&mut self, uri: Url, file: DocumentState) {
        self.0.push((uri, file.without_caches()));
        while self.0.len() > MAX_DOCUMENTS || self.0.len() > 1 && self.count_bytes() > MAX_TOTAL_BYTES {
            self.0.remove(0);
        }
    }

    pub fn get(&self, uri: &Url) -> Option<&DocumentState> {
        self.0.iter().find(|(closed_uri, _)| closed_uri == uri).map(|(_, file)| file)
    }

    /// Removes and returns the document that `file`, which is being opened at `uri`, continues.
    pub fn take_predecessor(&mut self, uri: &Url, file: &DocumentState) -> Option<(Url, DocumentState)> {
        // Editors reuse the URIs of untitled documents for unrelated text.
        let stale = self.0.extract_if(.., |(closed_uri, _)| closed_uri == uri).last();
        let reopened = stale.filter(|(_, closed)| !is_untitled(uri) || closed.buffer.has_same_words(&file.buffer));
        let is_saved = |(closed_uri, closed): &(Url, DocumentState)| is_saved_copy((closed_uri, closed), (uri, file));
        reopened.or_else(|| self.0.iter().rposition(is_saved).map(|index| self.0.remove(index)))
    }

    fn count_bytes(&self) -> usize {
        self.0.iter().map(|(_, file)| file.buffer.len_bytes()).sum()
    }
}

/// Whether the document `copy` results from saving the untitled document `original`.
pub(super) fn is_saved_copy(original: (&Url, &DocumentState), copy: (&Url, &DocumentState)) -> bool {
    is_untitled(original.0) && !is_untitled(copy.0) && original.1.buffer.has_same_words(&copy.1.buffer)
}

fn is_untitled(uri: &Url) -> bool {
    uri.scheme() == "untitled"
}
