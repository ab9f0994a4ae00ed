//! The client's capabilities, resolved once from `initialize`.

use serde_json::{Value, json};
use tower_lsp::lsp_types::SymbolKind;

use super::positions::PositionEncoding;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ClientCapabilities {
    pub encoding: PositionEncoding,
    /// Workspace edits may carry a document version.
    pub supports_versioned_edits: bool,
    /// The client shows server-initiated progress.
    pub supports_progress: bool,
    /// The client answers `workspace/configuration`.
    pub supports_configuration: bool,
    /// The client sends `workspace/didChangeConfiguration` once the server registers for it.
    pub supports_configuration_registration: bool,
    /// The client takes code actions, and not only commands, in a menu.
    pub supports_action_literals: bool,
    /// The client answers `workspace/applyEdit`.
    pub supports_apply_edit: bool,
    /// The client knows [`SymbolKind::EVENT`].
    pub supports_event_symbols: bool,
    pub needs_plain_text_hovers: bool,
    /// The client is a rexample plugin, which displays sessions itself.
    pub is_plugin: bool,
    /// The client reports its cursor as a selection of one character.
    pub has_block_cursor: bool,
    /// The client requests code actions at every cursor move with no trigger kind, and shows that response as its menu.
    pub polls_code_actions: bool,
}

impl ClientCapabilities {
    /// Reads the raw parameters of `initialize`, in which an unknown or invalid value counts as absent.
    pub fn new(params: &Value) -> Self {
        let client = &params["capabilities"];
        let (workspace, document) = (&client["workspace"], &client["textDocument"]);
        let (edits, name) = (&workspace["workspaceEdit"], params["clientInfo"]["name"].as_str().unwrap_or_default());
        let contains = |list: &Value, item: Value| list.as_array().map(|items| items.contains(&item));
        let encodings = client["general"]["positionEncodings"].as_array().into_iter().flatten();
        Self {
            encoding: PositionEncoding::negotiate(encodings.filter_map(Value::as_str)),
            // Neovim lists only resource operations, which cannot be sent without versioned edits.
            supports_versioned_edits: edits["documentChanges"]
                .as_bool()
                .unwrap_or(edits["resourceOperations"].is_array()),
            supports_progress: client["window"]["workDoneProgress"] == true,
            supports_configuration: workspace["configuration"] == true,
            supports_configuration_registration: workspace["didChangeConfiguration"]["dynamicRegistration"] == true,
            supports_action_literals: document["codeAction"]["codeActionLiteralSupport"].is_object(),
            supports_apply_edit: workspace["applyEdit"] == true,
            supports_event_symbols: contains(
                &document["documentSymbol"]["symbolKind"]["valueSet"],
                json!(SymbolKind::EVENT),
            ) == Some(true),
            needs_plain_text_hovers: contains(&document["hover"]["contentFormat"], json!("markdown")) == Some(false),
            is_plugin: client["experimental"]["rexample"] == true,
            has_block_cursor: name == "helix",
            polls_code_actions: name.starts_with("Zed"),
        }
    }
}
