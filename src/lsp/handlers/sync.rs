//! Text document synchronization.

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Url};

use crate::ide::document::buffer::Buffer;
use crate::ide::document::document_type;
use crate::ide::document::document_type::DocumentType;
use crate::ide::document::state::DocumentState;
use crate::lsp::protocol::{DocumentParams, TextResult};
use crate::lsp::server::Server;
use crate::lsp::tasks::CancellationPolicy;

impl Server {
    pub async fn on_open(&self, opened: TextDocumentItem) {
        let TextDocumentItem { uri, language_id, version, text } = opened;
        let (language, document_type) =
            (document_type::detect_language(&language_id, uri.path()), DocumentType::new(&language_id, uri.path()));
        let file = DocumentState::new(Buffer::new(&text, version), language, document_type);
        drop(text);
        if self.state.open(uri.clone(), file) {
            let _ = self.notify_current_session(uri).await;
        }
    }

    pub fn on_change(&self, params: DidChangeTextDocumentParams) {
        let (uri, encoding) = (params.text_document.uri, self.client_capabilities().encoding);
        let mut is_append = true;
        let changed = self.state.update_document(&uri, |file| {
            let mut written = None;
            for change in params.content_changes {
                let (old, text) = match change.range {
                    Some(range) => (encoding.to_extent(&file.buffer, range), change.text.as_str()),
                    None => file.buffer.compute_diff(&change.text),
                };
                is_append &= old.start == file.buffer.end_point();
                written = file.replace(old, text).or(written);
            }
            file.buffer.version = params.text_document.version;
            if !is_append {
                file.append_only_version = file.buffer.version;
            }
            written
        });
        self.tasks.stop(|task| !is_append && task.uri == uri && task.policy == CancellationPolicy::OnStopOrEdit);
        match changed {
            // Zed applies the edit of an action and skips its command.
            Ok(Some(choice)) if !self.client_capabilities().is_plugin => self.state.accept_candidate(&uri, &choice),
            Ok(_) => {}
            Err(error) => tracing::warn!("ignored a change: {error}"),
        }
    }

    pub async fn on_close(&self, uri: &Url) {
        self.tasks.stop(|task| task.uri == *uri);
        if let Some(successor) = self.state.close(uri) {
            let _ = self.notify_current_session(successor).await;
        }
    }

    pub async fn on_text(&self, params: DocumentParams) -> Result<TextResult> {
        let buffer = self.state.snapshot(&params.uri)?.buffer;
        Ok(TextResult { version: buffer.version, text: buffer.to_text() })
    }
}
