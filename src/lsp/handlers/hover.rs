//! `textDocument/hover`.

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind, Url};

use crate::ide::features::hover::{PreviewRegex, Tooltip};
use crate::ide::features::hover_target::HoverTarget;
use crate::ide::inference::search::SessionSearch;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::server::Server;
use crate::lsp::tasks::CancellationPolicy;

impl Server {
    /// Returns no hover on any error, which the editor would otherwise show at every pointer movement.
    pub async fn on_hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let Some(tooltip) = self.build_tooltip(params).await else { return Ok(None) };
        let contents = if self.client_capabilities().needs_plain_text_hovers {
            MarkupContent { kind: MarkupKind::PlainText, value: tooltip.to_plain_text() }
        } else {
            MarkupContent { kind: MarkupKind::Markdown, value: tooltip.to_markdown() }
        };
        Ok(Some(Hover { contents: HoverContents::Markup(contents), range: None }))
    }

    async fn build_tooltip(&self, params: HoverParams) -> Option<Tooltip> {
        let position_params = params.text_document_position_params;
        let (uri, token) = (position_params.text_document.uri, params.work_done_progress_params.work_done_token);
        let file = self.state.snapshot(&uri).ok()?;
        let search = self.tasks.start(&uri, CancellationPolicy::OnStopOrEdit, self.create_progress_reporter(token));
        let preview = self.tasks.start(&uri, CancellationPolicy::OnStopOrEdit, ProgressReporter::Disabled);
        let settings = self.configuration.get_settings().await;
        let point = self.client_capabilities().encoding.to_point(&file.buffer, position_params.position);
        let regex = match HoverTarget::find_at(&file, point, &settings)? {
            HoverTarget::Regex(regex) => regex,
            HoverTarget::Selection(selection) => {
                let (snapshot, search_settings) = (file.clone(), settings.clone());
                let offer = move |budget| {
                    SessionSearch::new(&snapshot, &search_settings, &budget)?.offer_candidates(&selection)
                };
                let mut session = search.run(offer).await.ok()?.ok()?;
                self.state.store_offer(&uri, &file, Some(&mut session)).ok()?;
                PreviewRegex::from_session(&file, &session, &settings)
            }
        };
        let regex = regex.with_line(point.line);
        let tried = self.state.get_trial_target().map(|tried| tried.target);
        let last = tried.or(self.state.get_last_regex().map(|last| last.uri)).filter(|_| !regex.is_local);
        let (source, source_uri) = last
            .and_then(|last| Some((self.state.snapshot_open_or_closed(&last)?, last)))
            .unwrap_or((file.clone(), uri.clone()));
        let name = (!regex.is_local).then(|| get_file_name(&source_uri));
        let tooltip =
            preview.run(move |budget| regex.build_tooltip(&source, name.as_deref(), &budget)).await.ok()?.ok()?;
        tooltip.filter(|_| self.state.snapshot(&uri).is_ok_and(|live| live.extends_version(file.buffer.version)))
    }
}

pub(super) fn get_file_name(uri: &Url) -> String {
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file").unwrap_or_else(|| uri.path().into());
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
