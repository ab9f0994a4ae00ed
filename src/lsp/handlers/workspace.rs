//! `rexample/repeatInWorkspace`: the edits with which a plugin repeats an edit in all files.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{TextEdit, Url};

use super::repeat::RepeatParams;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::features::workspace::{ChangedFile, OpenDocument, TextSource, WorkspaceChanges};
use crate::lsp::positions::PositionEncoding;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::server::Server;
use crate::lsp::tasks::CancellationPolicy;

#[derive(Debug, Deserialize)]
pub(in crate::lsp) struct WorkspaceRepeatParams {
    #[serde(flatten)]
    repeat: RepeatParams,
    roots: Vec<Url>,
}

#[derive(Debug, Serialize)]
pub(in crate::lsp) struct WorkspaceRepeatResult {
    summary: String,
    label: String,
    files: Vec<FileEdits>,
    skipped: Vec<SkippedFile>,
    warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
struct FileEdits {
    uri: Url,
    /// `None` for a file that was read from disk.
    version: Option<i32>,
    /// The original text of each line that `edits` change. The client verifies it before applying them.
    lines: Vec<OriginalLine>,
    edits: Vec<TextEdit>,
}

#[derive(Debug, Serialize)]
struct OriginalLine {
    line: usize,
    text: String,
}

#[derive(Debug, Serialize)]
struct SkippedFile {
    uri: Url,
    reason: String,
}

impl Server {
    pub async fn on_repeat_in_workspace(&self, params: WorkspaceRepeatParams) -> Result<WorkspaceRepeatResult> {
        let WorkspaceRepeatParams { repeat, roots } = params;
        let roots = roots.iter().map(parse_root).collect::<std::result::Result<Vec<_>, _>>()?;
        self.record_earlier_lines(&repeat)?;
        let task = self.tasks.start(&repeat.uri, CancellationPolicy::OnStopOrEdit, ProgressReporter::Disabled);
        let skips = self.to_skipped_extents(&repeat)?;
        let (file, repetition) = self.compute_repetition(&repeat.uri, repeat.line, repeat.candidate, skips).await?;
        let origin = to_open_document((repeat.uri, file));
        let open_documents = self.state.snapshot_all().into_iter().map(to_open_document).collect();
        let encoding = self.client_capabilities().encoding;
        task.run(move |budget| {
            let changes = WorkspaceChanges::compute(&repetition, origin, open_documents, &roots, &budget)?;
            let skipped = changes.skipped_files.iter();
            Ok(WorkspaceRepeatResult {
                summary: changes.format_summary(),
                label: repetition.format_label(),
                skipped: skipped
                    .map(|(path, reason)| SkippedFile { uri: to_uri(path), reason: reason.to_string() })
                    .collect(),
                warnings: changes.warnings,
                files: changes.files.into_iter().map(|file| to_file_edits(file, encoding)).collect(),
            })
        })
        .await?
    }
}

fn parse_root(uri: &Url) -> std::result::Result<PathBuf, RequestError> {
    to_path(uri).filter(|path| path.is_dir()).ok_or_else(|| RequestError::InvalidRoot(uri.to_string()))
}

fn to_path(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

fn to_uri(path: &Path) -> Url {
    Url::from_file_path(path).expect("a path under a root is absolute")
}

fn to_open_document((uri, file): (Url, DocumentState)) -> OpenDocument<Url> {
    OpenDocument { path: to_path(&uri), id: uri, file }
}

fn to_file_edits(ChangedFile { source, buffer, changes }: ChangedFile<Url>, encoding: PositionEncoding) -> FileEdits {
    let (uri, version) = match source {
        TextSource::OpenDocument(uri) => (uri, Some(buffer.version)),
        TextSource::Disk(path) => (to_uri(&path), None),
    };
    let mut line_numbers: Vec<usize> = changes.iter().map(|(extent, _)| extent.start.line).collect();
    line_numbers.dedup();
    let lines = line_numbers.into_iter().map(|line| OriginalLine { line, text: buffer.line(line).into() }).collect();
    let edits = changes.into_iter().map(|(extent, text)| TextEdit::new(encoding.to_range(&buffer, &extent), text));
    FileEdits { uri, version, lines, edits: edits.collect() }
}
