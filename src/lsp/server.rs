//! Routes each message to its handler.

use std::sync::OnceLock;

use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Request, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, ClientSocket, LanguageServer, LspService};

use super::capabilities::ClientCapabilities;
use super::configuration::Configuration;
use super::progress::ProgressReporter;
use super::protocol;
use super::state::ServerState;
use super::tasks::TaskRegistry;

pub(super) const ACTION_KIND: CodeActionKind = CodeActionKind::new("refactor.rexample");

#[derive(Debug)]
pub(super) struct Server {
    pub client: Client,
    pub configuration: Configuration,
    pub state: ServerState,
    pub tasks: TaskRegistry,
    client_capabilities: OnceLock<ClientCapabilities>,
}

impl Server {
    pub fn create_service() -> (LspService<Self>, ClientSocket) {
        let new = |client: Client| {
            let (state, tasks, client_capabilities) = Default::default();
            Self { configuration: Configuration::new(client.clone()), client, state, tasks, client_capabilities }
        };
        LspService::build(new)
            .custom_method("rexample/refine", Self::on_refine)
            .custom_method("rexample/unmark", Self::on_unmark)
            .custom_method("rexample/field", Self::on_field)
            .custom_method("rexample/table", Self::on_table)
            .custom_method("rexample/undo", Self::on_undo)
            .custom_method("rexample/marks", Self::on_marks)
            .custom_method("rexample/try", Self::on_try)
            .custom_method("rexample/trial", Self::on_trial)
            .custom_method("rexample/repair", Self::on_repair)
            .custom_method("rexample/session", Self::on_session)
            .custom_method("rexample/choose", Self::on_choose)
            .custom_method("rexample/clear", Self::on_clear)
            .custom_method("rexample/matches", Self::on_matches)
            .custom_method("rexample/render", Self::on_render)
            .custom_method("rexample/insert", Self::on_insert)
            .custom_method("rexample/kinds", Self::on_kinds)
            .custom_method("rexample/kindLines", Self::on_kind_lines)
            .custom_method("rexample/hide", Self::on_hide)
            .custom_method("rexample/repeat", Self::on_repeat)
            .custom_method("rexample/repeatInWorkspace", Self::on_repeat_in_workspace)
            .custom_method("rexample/text", Self::on_text)
            .custom_method("rexample/stop", Self::on_stop)
            .custom_method("window/workDoneProgress/cancel", Self::on_cancel_progress)
            .finish()
    }

    /// Stores the capabilities of an `initialize` request, and returns it with only its options. tower-lsp would reject
    /// an unknown enum value or an invalid URI, even in a field that the server never reads.
    pub fn take_capabilities(&self, request: &Request) -> Request {
        let params = request.params().unwrap_or_default();
        self.client_capabilities.get_or_init(|| ClientCapabilities::new(params));
        let params = json!({"capabilities": {}, "initializationOptions": params["initializationOptions"]});
        Request::build("initialize").id(request.id().cloned().unwrap_or_default()).params(params).finish()
    }

    pub fn client_capabilities(&self) -> ClientCapabilities {
        self.client_capabilities.get().copied().unwrap_or_default()
    }

    /// Returns the progress reporter for a request whose `workDoneToken` is `token`.
    pub fn create_progress_reporter(&self, token: Option<ProgressToken>) -> ProgressReporter {
        match token {
            Some(token) => ProgressReporter::ClientToken(self.client.clone(), token),
            None if self.client_capabilities().supports_progress => ProgressReporter::ServerToken(self.client.clone()),
            None => ProgressReporter::Disabled,
        }
    }

    async fn on_stop(&self, params: protocol::StopParams) {
        self.tasks.stop(|task| params.uri.as_ref().is_none_or(|uri| *uri == task.uri));
    }

    async fn on_cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.tasks.stop(|task| task.token == params.token);
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let client_capabilities = self.client_capabilities();
        self.configuration.initialize(params.initialization_options);
        let work_done_progress_options = WorkDoneProgressOptions { work_done_progress: Some(true) };
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..Default::default()
        };
        let capabilities = ServerCapabilities {
            position_encoding: Some(client_capabilities.encoding.to_kind()),
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            // A plugin has its own list of the kinds of line, and leaves the outline to other servers.
            document_symbol_provider: (!client_capabilities.is_plugin).then_some(OneOf::Left(true)),
            code_action_provider: Some(match client_capabilities.supports_action_literals {
                true => CodeActionOptions { code_action_kinds: Some(vec![ACTION_KIND]), ..Default::default() }.into(),
                false => true.into(),
            }),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: vec![protocol::INFER_COMMAND.to_owned(), protocol::ACTION_COMMAND.to_owned()],
                work_done_progress_options,
            }),
            ..Default::default()
        };
        let server_info = ServerInfo { name: "rexample".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities, server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        let capabilities = self.client_capabilities();
        // A plugin sends its settings by itself.
        if capabilities.supports_configuration_registration && !capabilities.is_plugin {
            self.configuration.register_for_changes();
        }
        if capabilities.supports_configuration {
            self.configuration.request_settings();
        }
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if !self.configuration.apply_notification(params.settings) && self.client_capabilities().supports_configuration
        {
            self.configuration.request_settings();
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.tasks.stop(|_| true);
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.on_open(params.text_document).await;
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.on_change(params);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.on_close(&params.text_document.uri).await;
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.on_code_action(params).await.map(Some)
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.on_hover(params).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.on_symbols(params.text_document.uri).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        self.on_command(params).await
    }
}
