//! The kinds of line: as a list for plugins, which can hide some, and as document symbols for other clients.

use std::num::NonZeroUsize;
use std::sync::PoisonError;

use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{
    DocumentSymbolResponse, Location, ProgressToken, Range, SymbolInformation, SymbolKind, Url,
};

use crate::budget::Budget;
use crate::ide::document::document_type::DocumentType;
use crate::ide::document::edit::Point;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::features::cluster_view::{ClusterRow, ClusterView, FilterChange};
use crate::ide::presentation::display;
use crate::infer::layout::LogLevel;
use crate::jobs::kinds::{KindId, KindOrder, render_bar};
use crate::lsp::positions::PositionEncoding;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::server::Server;
use crate::lsp::tasks::CancellationPolicy;
use crate::text::document::Document;

const BAR_CELLS: usize = 8;
const DEFAULT_LINE_LIMIT: usize = 20_000;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KindsParams {
    uri: Url,
    #[serde(default)]
    sort: KindOrder,
    /// The level that a kind must reach.
    level: Option<LogLevel>,
    /// Whether the IDs of the previous list must stay valid.
    #[serde(default)]
    refresh: bool,
    work_done_token: Option<ProgressToken>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct KindResult {
    id: KindId,
    template: String,
    count: usize,
    bar: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<LogLevel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first_time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_time: Option<String>,
    /// Both times, abbreviated for display.
    #[serde(skip_serializing_if = "Option::is_none")]
    time_span: Option<String>,
    hidden: bool,
    examples: Vec<Range>,
}

#[derive(Debug, Deserialize)]
pub struct KindLinesParams {
    uri: Url,
    kind: KindId,
    range: Option<Range>,
    limit: Option<NonZeroUsize>,
}

#[derive(Debug, Serialize)]
pub struct KindLinesResult {
    version: i32,
    lines: Vec<usize>,
    truncated: bool,
}

#[derive(Debug, Deserialize)]
pub struct HideParams {
    uri: Url,
    change: Option<FilterChange>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HideResult {
    version: i32,
    stretches: Vec<[usize; 2]>,
    summary: String,
    can_undo: bool,
}

/// A function that updates a cluster view for a document revision.
type ClusterViewUpdate = fn(&mut ClusterView, &Document, u64, &Budget);

impl Server {
    pub async fn on_kinds(&self, params: KindsParams) -> Result<Vec<KindResult>> {
        let (encoding, progress) =
            (self.client_capabilities().encoding, self.create_progress_reporter(params.work_done_token));
        let progress = if params.refresh { ProgressReporter::Disabled } else { progress };
        self.query_clusters(
            &params.uri,
            (CancellationPolicy::OnStop, progress),
            if params.refresh { ClusterView::update } else { ClusterView::rebuild },
            move |view, file| {
                let rows = view.list_rows(params.sort);
                let lines = rows.iter().map(|row| row.summary.line_count).sum();
                let kind = |row: ClusterRow<'_>| KindResult {
                    id: row.id,
                    template: display::format_label(row.template),
                    count: row.summary.entry_count,
                    bar: render_bar(row.summary.line_count, lines, BAR_CELLS),
                    level: row.summary.level,
                    first_time: row.summary.first.time.clone(),
                    last_time: row.summary.last.time.clone(),
                    time_span: row.summary.format_time_span(),
                    hidden: row.is_hidden,
                    examples: row.examples.into_iter().map(|line| to_line_range(file, line, encoding)).collect(),
                };
                Ok(rows.into_iter().filter(|row| row.summary.level >= params.level).map(kind).collect())
            },
        )
        .await
    }

    pub async fn on_kind_lines(&self, params: KindLinesParams) -> Result<KindLinesResult> {
        let KindLinesParams { uri, kind, range, limit } = params;
        let (encoding, limit) =
            (self.client_capabilities().encoding, limit.map_or(DEFAULT_LINE_LIMIT, NonZeroUsize::get));
        self.query_clusters(
            &uri,
            (CancellationPolicy::OnCancelOnly, ProgressReporter::Disabled),
            ClusterView::update,
            move |view, file| {
                view.check_kind(kind)?;
                let extent = range.map(|range| encoding.to_extent(&file.buffer, range));
                let mut kind_lines =
                    view.find_kind_lines(kind, extent.map_or(0..usize::MAX, |it| it.start.line..it.end.line + 1));
                let lines = kind_lines.by_ref().take(limit).collect();
                Ok(KindLinesResult { version: file.buffer.version, lines, truncated: kind_lines.next().is_some() })
            },
        )
        .await
    }

    pub async fn on_hide(&self, params: HideParams) -> Result<HideResult> {
        let HideParams { uri, change } = params;
        self.query_clusters(
            &uri,
            (CancellationPolicy::OnCancelOnly, ProgressReporter::Disabled),
            ClusterView::update,
            move |view, file| {
                change.into_iter().try_for_each(|change| view.change_filter(change))?;
                let hidden = view.find_hidden_ranges();
                Ok(HideResult {
                    version: file.buffer.version,
                    stretches: hidden.iter().map(|lines| [lines.start, lines.end - 1]).collect(),
                    summary: view.format_summary(&hidden),
                    can_undo: view.can_undo(),
                })
            },
        )
        .await
    }

    /// Returns a symbol for each kind of a log, at its first line. Other documents have no symbols.
    pub async fn on_symbols(&self, uri: Url) -> Result<Option<DocumentSymbolResponse>> {
        if self.state.snapshot(&uri)?.document_type != DocumentType::Log {
            return Ok(None);
        }
        let (encoding, symbol_uri) = (self.client_capabilities().encoding, uri.clone());
        let kind =
            if self.client_capabilities().supports_event_symbols { SymbolKind::EVENT } else { SymbolKind::STRING };
        self.query_clusters(
            &uri,
            (CancellationPolicy::OnCancelOnly, ProgressReporter::Disabled),
            ClusterView::rebuild,
            move |view, file| {
                #[expect(deprecated, reason = "the field has to be given")]
                let symbol = |row: ClusterRow<'_>| SymbolInformation {
                    name: format!("{}× {}", row.summary.entry_count, display::format_label(row.template)),
                    kind,
                    location: Location::new(symbol_uri.clone(), to_line_range(file, row.examples[0], encoding)),
                    tags: None,
                    deprecated: None,
                    container_name: None,
                };
                Ok(Some(view.list_rows(KindOrder::Count).into_iter().map(symbol).collect::<Vec<_>>().into()))
            },
        )
        .await
    }

    /// Updates the cluster view of the document on a worker thread, and runs `query` on it.
    async fn query_clusters<T: Send + 'static>(
        &self,
        uri: &Url,
        (policy, progress): (CancellationPolicy, ProgressReporter),
        update: ClusterViewUpdate,
        query: impl FnOnce(&mut ClusterView, &DocumentState) -> std::result::Result<T, RequestError> + Send + 'static,
    ) -> Result<T> {
        let file = self.state.snapshot(uri)?;
        let task = self.tasks.start(uri, policy, progress);
        task.run(move |budget| {
            let document = file.get_document(&budget)?;
            let mut view = file.cluster_view.lock().unwrap_or_else(PoisonError::into_inner);
            update(&mut view, &document, file.buffer.revision, &budget);
            Ok(query(&mut view, &file)?)
        })
        .await?
    }
}

fn to_line_range(file: &DocumentState, line: usize, encoding: PositionEncoding) -> Range {
    encoding.to_range(&file.buffer, &(Point { line, byte: 0 }..Point { line, byte: usize::MAX }))
}
