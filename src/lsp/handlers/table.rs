//! `rexample/field` and `rexample/table`: naming a substring of an example, and the values of the groups.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Position, ProgressToken, Range, Url};

use crate::ide::document::edit::to_extent;
use crate::ide::error::RequestError;
use crate::ide::features::table;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::protocol;
use crate::lsp::server::Server;
use crate::lsp::tasks::CancellationPolicy;

/// The row limit of an aligned table. A CSV table has no limit.
const DEFAULT_ROW_LIMIT: usize = 20_000;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FieldParams {
    uri: Url,
    range: Range,
    name: String,
    work_done_token: Option<ProgressToken>,
}

#[derive(Debug, Deserialize)]
pub struct TableParams {
    uri: Url,
    candidate: Option<usize>,
    limit: Option<NonZeroUsize>,
    csv: Option<bool>,
    refresh: Option<bool>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TableResult {
    version: i32,
    text: String,
    rows: Vec<Position>,
    truncated: bool,
    missed_count: usize,
    missed: Vec<MissedLine>,
}

/// A line of the document that gives no row, and the line of the table's text that lists it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct MissedLine {
    text_line: usize,
    range: Range,
}

impl Server {
    pub async fn on_field(&self, params: FieldParams) -> Result<Option<protocol::SessionResult>> {
        let FieldParams { uri, range, name, work_done_token } = params;
        protocol::check_argument(!name.trim().is_empty(), "name", "must not be blank")?;
        let request = self.create_search_request(uri, &[range], &[], work_done_token)?;
        self.revise_session(request, move |search, selections| search.name_field(name.trim(), &selections).map(Some))
            .await
    }

    pub async fn on_table(&self, params: TableParams) -> Result<TableResult> {
        let (file, encoding) = (self.state.snapshot(&params.uri)?, self.client_capabilities().encoding);
        // A table that is already open keeps its regex when the document has none of its own any more.
        let regex = match self.find_own_regex(&params.uri, &file).await? {
            Some(own) => own.regex,
            None if params.refresh == Some(true) => file.table_regex.clone().ok_or(RequestError::NoSession)?,
            None => self.get_last_regex()?.regex,
        };
        let regex = regex.select_index(params.candidate)?;
        self.state.update_document(&params.uri, |file| file.table_regex = Some(regex.clone()))?;
        let task = self.tasks.start(&params.uri, CancellationPolicy::OnCancelOnly, ProgressReporter::Disabled);
        task.run(move |budget| {
            let (version, limit) = (file.buffer.version, params.limit.map_or(DEFAULT_ROW_LIMIT, NonZeroUsize::get));
            if params.csv == Some(true) {
                let (text, missed) = table::build_csv(&file, &regex, &budget)?;
                return Ok(TableResult { version, text, missed_count: missed.count, ..TableResult::default() });
            }
            let (table, missed) = table::build_aligned_table(&file, &regex, limit, &budget)?;
            let rows = table.match_starts.into_iter().map(|point| encoding.to_position(&file.buffer, point)).collect();
            let to_missed_line =
                |(text_line, span)| MissedLine { text_line, range: encoding.to_range(&file.buffer, &to_extent(&span)) };
            Ok(TableResult {
                version,
                text: table.text,
                rows,
                truncated: table.is_truncated,
                missed_count: missed.count,
                missed: table.listed_lines.into_iter().map(to_missed_line).collect(),
            })
        })
        .await?
    }
}
