//! Receives, requests and validates the client's settings.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tokio::sync::watch;
use tower_lsp::Client;
use tower_lsp::lsp_types::{ConfigurationItem, MessageType, Registration};

use super::names::Named;
use crate::error::Error;
use crate::ide::presentation::display;
use crate::ide::settings::EditorSettings;
use crate::patterns::UserPattern;

const SECTION: &str = "rexample";
const KEYS: [&str; 11] = [
    "flavor",
    "literal",
    "captures",
    "algorithm",
    "alpha",
    "timeoutMs",
    "patterns",
    "lightBulb",
    "hoverSelections",
    "hoverRegexes",
    "menuTimeoutMs",
];
const CLIENT_KEYS: [&str; 2] = ["serverPath", "trace"];
/// How long requests wait for a pending `workspace/configuration` response.
const CONFIGURATION_TIMEOUT: Duration = Duration::from_millis(500);
/// A longer timeout could overflow an `Instant`.
const MAX_MENU_TIMEOUT: Duration = Duration::from_hours(24);

#[derive(Debug, Clone)]
pub(super) struct Configuration {
    client: Client,
    state: Arc<watch::Sender<ConfigurationState>>,
}

#[derive(Debug, Default)]
struct ConfigurationState {
    /// The initialization options, which apply to the keys that `latest` lacks.
    initial: Map<String, Value>,
    latest: Map<String, Value>,
    settings: Arc<EditorSettings>,
    /// The validation errors that have already been shown.
    reported_errors: Vec<String>,
    /// The number of `workspace/configuration` requests without a response.
    pending_request_count: usize,
}

impl Configuration {
    pub fn new(client: Client) -> Self {
        Self { client, state: Arc::default() }
    }

    /// Returns the settings, after any pending `workspace/configuration` request has finished.
    pub async fn get_settings(&self) -> Arc<EditorSettings> {
        if self.state.borrow().pending_request_count > 0 {
            let _ = self.state.subscribe().wait_for(|state| state.pending_request_count == 0).await;
        }
        self.state.borrow().settings.clone()
    }

    pub fn initialize(&self, options: Option<Value>) {
        self.update(|state| state.initial = extract_section(options.unwrap_or_default()).unwrap_or_default());
    }

    /// Applies the settings of `workspace/didChangeConfiguration`. Returns `false` if `settings` has no rexample section.
    pub fn apply_notification(&self, settings: Value) -> bool {
        extract_section(settings).map(|section| self.update(|state| state.latest = section)).is_some()
    }

    /// Asks the client to send `workspace/didChangeConfiguration`.
    pub fn register_for_changes(&self) {
        let (client, method) = (self.client.clone(), "workspace/didChangeConfiguration".to_owned());
        let registration =
            Registration { id: SECTION.to_owned(), method, register_options: Some(json!({"section": SECTION})) };
        tokio::spawn(async move { client.register_capability(vec![registration]).await });
    }

    /// Sends `workspace/configuration`, and applies the response.
    pub fn request_settings(&self) {
        self.state.send_modify(|state| state.pending_request_count += 1);
        let this = self.clone();
        let request_task = tokio::spawn(async move {
            let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.to_owned()) };
            if let Ok([section, ..]) = this.client.configuration(vec![item]).await.as_deref() {
                this.update(|state| state.latest = section.as_object().cloned().unwrap_or_default());
            }
        });
        let state = self.state.clone();
        tokio::spawn(async move {
            let _ = tokio::time::timeout(CONFIGURATION_TIMEOUT, request_task).await;
            state.send_modify(|state| state.pending_request_count -= 1);
        });
    }

    fn update(&self, change: impl FnOnce(&mut ConfigurationState)) {
        self.state.send_modify(|state| {
            change(state);
            let (settings, errors) =
                parse_settings(state.initial.clone().into_iter().chain(state.latest.clone()).collect());
            for error in errors.iter().filter(|error| !state.reported_errors.contains(error)) {
                let (client, message) = (self.client.clone(), display::escape_message(error));
                tokio::spawn(async move { client.show_message(MessageType::WARNING, message).await });
            }
            (state.settings, state.reported_errors) = (Arc::new(settings), errors);
        });
    }
}

/// Returns the rexample section of `settings`. Some clients omit the section name, and some send other servers' sections.
fn extract_section(settings: Value) -> Option<Map<String, Value>> {
    let Value::Object(mut settings) = settings else { return None };
    match settings.remove(SECTION) {
        Some(Value::Object(section)) => Some(section),
        _ => KEYS.iter().any(|key| settings.contains_key(*key)).then_some(settings),
    }
}

/// Returns the settings, and an error for each invalid one, which keeps its default.
fn parse_settings(section: Map<String, Value>) -> (EditorSettings, Vec<String>) {
    let (mut settings, mut errors) = (EditorSettings::default(), Vec::new());
    for (key, value) in section.into_iter().filter(|(_, value)| !value.is_null()) {
        errors.extend(apply_setting(&mut settings, &key, value).err().map(|error| format!("{SECTION}.{key}: {error}")));
    }
    (settings, errors)
}

fn apply_setting(settings: &mut EditorSettings, key: &str, value: Value) -> Result<(), String> {
    match key {
        "flavor" => Named(settings.flavor) = parse_value(value)?,
        "literal" => Named(settings.literal) = parse_value(value)?,
        "captures" => settings.captures = parse_value(value)?,
        "algorithm" => Named(settings.options.algorithm) = parse_value(value)?,
        "alpha" => match parse_value(value)? {
            alpha @ 0.0..=1.0 => settings.options.alpha = alpha,
            alpha => return Err(Error::Alpha(alpha).to_string()),
        },
        "timeoutMs" => settings.timeout = parse_duration(&value)?,
        "lightBulb" => Named(settings.ui.light_bulb) = parse_value(value)?,
        "hoverSelections" => settings.ui.hover_selections = parse_value(value)?,
        "hoverRegexes" => settings.ui.hover_regexes = parse_value(value)?,
        "menuTimeoutMs" => settings.ui.menu_timeout = parse_duration(&value)?.min(MAX_MENU_TIMEOUT),
        // Lua writes an empty table as a list.
        "patterns" if value.as_array().is_some_and(Vec::is_empty) => {}
        "patterns" => return set_patterns(settings, &parse_value(value)?),
        _ if CLIENT_KEYS.contains(&key) => {}
        _ => return Err(format!("no such setting: expected one of {}", KEYS.join(", "))),
    }
    Ok(())
}

/// Adds the valid `patterns`, and returns the errors of the others.
fn set_patterns(settings: &mut EditorSettings, patterns: &BTreeMap<String, String>) -> Result<(), String> {
    let mut errors = Vec::new();
    for (name, regex) in patterns {
        match UserPattern::new(name, regex) {
            Ok(pattern) => settings.options.patterns.push(pattern),
            Err(error) => errors.push(error.to_string()),
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors.join("; ")) }
}

fn parse_duration(value: &Value) -> Result<Duration, String> {
    value.as_u64().map(Duration::from_millis).ok_or(format!("expected a whole number of milliseconds, not {value}"))
}

fn parse_value<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_json::from_value(value).map_err(|error| error.to_string())
}
