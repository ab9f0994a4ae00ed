//! The parameters and results of the `rexample/*` methods, as `docs/protocol.md` specifies them.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::{Error, ErrorCode};
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::lsp_types::{Command, Position, ProgressToken, Range, Url, WorkspaceEdit};

use super::names::Named;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::presentation::actions::ActionCommand;
use crate::ide::presentation::display;
use crate::ide::settings::LiteralSetting;
use crate::infer::Algorithm;
use crate::regex::render::Flavor;
use crate::report::ReportedCandidate;

pub(super) const INFER_COMMAND: &str = "rexample.infer";
pub(super) const ACTION_COMMAND: &str = "rexample.action";
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct InferParams {
    pub uri: Url,
    pub ranges: Vec<Range>,
    pub reject_ranges: Option<Vec<Range>>,
    pub flavor: Option<Named<Option<Flavor>>>,
    pub algorithm: Option<Named<Algorithm>>,
    pub timeout_ms: Option<u64>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RefineParams {
    pub uri: Url,
    pub ranges: Option<Vec<Range>>,
    pub reject_ranges: Option<Vec<Range>>,
    pub work_done_token: Option<ProgressToken>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ActionParams {
    #[serde(flatten)]
    pub step: ActionCommand,
    pub uri: Url,
    /// The version of the text that `range` is in.
    pub version: i32,
    pub range: Range,
    /// The document on which [`ActionCommand::Try`] tries the regex.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Url>,
    /// The edit to apply before `step`, for a client that takes no code action literals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit: Option<WorkspaceEdit>,
}

impl ActionParams {
    pub fn new(step: ActionCommand, uri: &Url, file: &DocumentState, range: Range) -> Self {
        Self { step, uri: uri.clone(), version: file.buffer.version, range, target: None, edit: None }
    }

    pub fn to_command(&self, title: &str) -> Command {
        Command::new(title.to_owned(), ACTION_COMMAND.to_owned(), Some(vec![serde_json::json!(self)]))
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct DocumentParams {
    pub uri: Url,
}

#[derive(Debug, Deserialize)]
pub(super) struct NoParams {}

#[derive(Debug, Deserialize)]
pub(super) struct TryParams {
    pub uri: Url,
    pub position: Position,
    pub target: Option<Url>,
}

#[derive(Debug, Deserialize)]
pub(super) struct StopParams {
    pub uri: Option<Url>,
}

#[derive(Debug, Deserialize)]
pub(super) struct ChooseParams {
    pub uri: Url,
    pub candidate: usize,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MatchesParams {
    pub uri: Url,
    pub candidate: Option<usize>,
    pub range: Option<Range>,
    pub limit: Option<NonZeroUsize>,
    pub or_last: Option<bool>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RenderParams {
    pub uri: Option<Url>,
    pub candidate: Option<usize>,
    pub flavor: Option<Named<Option<Flavor>>>,
    pub literal: Option<Named<LiteralSetting>>,
    pub captures: Option<bool>,
    pub anchors: Option<bool>,
    pub short: Option<bool>,
    pub or_last: Option<bool>,
}

#[derive(Debug, Deserialize)]
pub(super) struct InsertParams {
    pub uri: Url,
    pub positions: Option<Vec<Position>>,
    pub ranges: Option<Vec<Range>>,
    pub source: Option<Url>,
    pub candidate: Option<usize>,
    pub captures: Option<bool>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SessionResult {
    pub uri: Url,
    pub fragments: bool,
    pub records: bool,
    pub examples: Vec<Range>,
    pub counter_examples: Vec<Range>,
    pub candidates: Vec<CandidateResult>,
    pub chosen: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    pub inserts_below: bool,
    pub stop: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct CandidateResult {
    #[serde(flatten)]
    pub reported: ReportedCandidate,
    pub summary: String,
    pub tag: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<String>,
    pub gist: String,
}

#[derive(Debug, Serialize)]
pub(super) struct MarkResult {
    pub range: Range,
    pub text: String,
    pub wanted: bool,
}

#[derive(Debug, Serialize)]
pub(super) struct TrialResult {
    pub uri: Url,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub target: Url,
    pub regex: String,
    pub summary: String,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Question {
    pub range: Range,
    pub text: String,
    /// A text such as "line 28".
    pub subject: String,
    /// The whole line of `range`.
    pub context: String,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MatchesResult {
    pub version: i32,
    pub matches: Vec<Range>,
    pub truncated: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Vec<Range>>,
    pub examples: Vec<Range>,
    pub counter_examples: Vec<Range>,
}

#[derive(Debug, Serialize)]
pub(super) struct RenderResult {
    pub text: String,
    pub group: usize,
    pub flavor: &'static str,
    pub multiline: bool,
}

#[derive(Debug, Serialize)]
pub(super) struct TextResult {
    pub version: i32,
    pub text: String,
}

/// Fails with an error for `parameter` unless `is_valid`.
pub(super) fn check_argument(is_valid: bool, parameter: &'static str, requirement: &'static str) -> Result<(), Error> {
    Ok(is_valid.ok_or(RequestError::InvalidArgument { parameter, requirement })?)
}

pub(super) enum DidChangeSession {}

impl Notification for DidChangeSession {
    /// `{uri, session}`. The trait requires `Deserialize`, which [`SessionResult`] does not implement.
    type Params = serde_json::Value;
    const METHOD: &str = "rexample/didChangeSession";
}

impl From<RequestError> for Error {
    fn from(error: RequestError) -> Self {
        let code = match error {
            RequestError::NotOpen
            | RequestError::NoCandidate(_)
            | RequestError::LineOutOfRange { .. }
            | RequestError::InvalidArgument { .. }
            | RequestError::InvalidRoot(_) => ErrorCode::InvalidParams,
            RequestError::DocumentChanged => ErrorCode::ContentModified,
            _ => REQUEST_FAILED,
        };
        Self { code, message: display::escape_message(&error.to_string()).into(), data: None }
    }
}
