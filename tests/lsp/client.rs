//! A client that waits for the message it expects, and fails on any that nobody expected.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// Far more than any answer needs, and far less than a search that was not stopped would take.
const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Client {
    process: Child,
    stdin: Option<ChildStdin>,
    messages: Receiver<Value>,
    log: Receiver<String>,
    unread: VecDeque<Value>,
    last_id: u64,
    pub capabilities: Value,
}

impl Client {
    /// An editor that takes versioned edits and has no plugin.
    pub fn new() -> Self {
        Self::with_initialize_params(
            json!({"capabilities": {"workspace": {"workspaceEdit": {"documentChanges": true}}}}),
        )
    }

    /// An editor that also takes code action literals and `workspace/applyEdit`.
    pub fn with_initialize_params(mut initialize: Value) -> Self {
        let capabilities = &mut initialize["capabilities"];
        capabilities["textDocument"]["codeAction"]["codeActionLiteralSupport"] =
            json!({"codeActionKind": {"valueSet": []}});
        capabilities["workspace"]["applyEdit"] = json!(true);
        Self::with_exact_capabilities(initialize)
    }

    /// Unless it says otherwise, its menus wait for their search, however busy the machine is.
    pub fn with_exact_capabilities(mut initialize: Value) -> Self {
        if initialize["initializationOptions"].get("menuTimeoutMs").is_none() {
            initialize["initializationOptions"]["menuTimeoutMs"] = json!(0);
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_rexample"));
        command.args(["lsp", "--stdio"]).env("REXAMPLE_LOG", "trace");
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(process.stdout.take().unwrap());
        let stderr = BufReader::new(process.stderr.take().unwrap());
        let mut client = Self {
            stdin: process.stdin.take(),
            process,
            messages: spawn_forwarder(std::iter::from_fn(move || read_message(&mut stdout))),
            log: spawn_forwarder(stderr.lines().map_while(Result::ok)),
            unread: VecDeque::new(),
            last_id: 0,
            capabilities: Value::Null,
        };
        client.capabilities = client.request("initialize", initialize)["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let message = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.stdin.as_mut().unwrap().write_all(&message).unwrap();
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.send_bytes(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    /// Sends a request, and gives its id.
    pub fn start_request(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// The result of a request, or its error.
    pub fn wait_for_response(&mut self, id: u64) -> Result<Value, Value> {
        let mut response = self.wait_for(|message| message["id"] == id && message.get("method").is_none());
        response.get_mut("result").map(Value::take).ok_or_else(|| response["error"].take())
    }

    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.start_request(method, params);
        self.wait_for_response(id)
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap()
    }

    /// The parameters of the next notification of this kind.
    pub fn wait_for_notification(&mut self, method: &str) -> Value {
        self.wait_for(|message| message["method"] == method)["params"].take()
    }

    /// Answers the server's next request of this kind, and gives its parameters.
    pub fn answer_request(&mut self, method: &str, result: Value) -> Value {
        let mut request = self.wait_for(|message| message["method"] == method);
        self.send(json!({"id": request["id"], "result": result}));
        request["params"].take()
    }

    pub fn wait_for(&mut self, predicate: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unread.iter().position(&predicate) {
            return self.unread.remove(index).unwrap();
        }
        loop {
            match self.messages.recv_timeout(TIMEOUT) {
                Ok(message) if predicate(&message) => return message,
                Ok(message) => self.unread.push_back(message),
                Err(error) => panic!("{error}; unread: {:?}", self.unread),
            }
        }
    }

    /// Drops the messages of this kind that have come so far.
    pub fn discard_messages(&mut self, method: &str) {
        self.unread.retain(|message| message["method"] != method);
    }

    pub fn wait_for_log(&mut self, text: &str) {
        while !self.log.recv_timeout(TIMEOUT).expect(text).contains(text) {}
    }

    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }

    /// Waits until the server has left, and gives its status and the rest of its log.
    pub fn wait_for_exit(&mut self) -> (ExitStatus, String) {
        let mut log = String::new();
        loop {
            match self.log.recv_timeout(TIMEOUT) {
                Ok(line) => log += &line,
                Err(RecvTimeoutError::Disconnected) => return (self.process.wait().unwrap(), log),
                Err(RecvTimeoutError::Timeout) => panic!("the server is still running"),
            }
        }
    }

    pub fn open(&mut self, uri: &str, language: &str, text: &str) {
        let document = json!({"uri": uri, "languageId": language, "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    pub fn change(&mut self, uri: &str, version: i64, range: Value, text: &str) {
        let changes = json!([{"range": range, "text": text}]);
        let document = json!({"uri": uri, "version": version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
    }

    /// Applies a `TextDocumentEdit` of one edit, as an editor would.
    pub fn apply(&mut self, edit: &Value) {
        let (document, change) = (&edit["textDocument"], &edit["edits"][0]);
        let (uri, version) = (document["uri"].as_str().unwrap(), document["version"].as_i64().unwrap());
        self.change(uri, version + 1, change["range"].clone(), change["newText"].as_str().unwrap());
    }

    /// The server's copy of a document.
    pub fn get_text(&mut self, uri: &str) -> String {
        self.request("rexample/text", json!({"uri": uri}))["text"].as_str().unwrap().to_owned()
    }

    pub fn get_session(&mut self, uri: &str) -> Value {
        self.request("rexample/session", json!({"uri": uri}))
    }

    pub fn get_matches(&mut self, uri: &str) -> Value {
        self.request("rexample/matches", json!({"uri": uri}))
    }

    pub fn start_infer(&mut self, argument: Value) -> u64 {
        self.start_request("workspace/executeCommand", json!({"command": "rexample.infer", "arguments": [argument]}))
    }

    #[track_caller]
    pub fn infer(&mut self, uri: &str, ranges: &[Value]) -> Value {
        let id = self.start_infer(json!({"uri": uri, "ranges": ranges}));
        self.wait_for_response(id).unwrap()
    }

    pub fn hover(&mut self, uri: &str, line: u32, character: u32) -> Option<String> {
        let params = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}});
        let hover = self.request("textDocument/hover", params);
        (!hover.is_null()).then(|| hover["contents"]["value"].as_str().unwrap().to_owned())
    }

    /// The code actions that the user asks for.
    pub fn request_code_actions(&mut self, uri: &str, range: Value) -> Vec<Value> {
        serde_json::from_value(self.request("textDocument/codeAction", build_action_params(uri, range, 1))).unwrap()
    }

    /// The code actions that an editor asks for at each change of selection.
    pub fn request_automatic_code_actions(&mut self, uri: &str, range: Value) -> Vec<Value> {
        serde_json::from_value(self.request("textDocument/codeAction", build_action_params(uri, range, 2))).unwrap()
    }

    /// Applies an action's edit, then runs its command.
    pub fn accept_action(&mut self, action: &Value) {
        if let Some(edit) = action.pointer("/edit/documentChanges/0") {
            self.apply(edit);
        }
        if let Some(command) = action.get("command") {
            self.request("workspace/executeCommand", command.clone());
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        assert!(thread::panicking() || self.unread.is_empty(), "unexpected messages: {:?}", self.unread);
    }
}

pub fn build_action_params(uri: &str, range: Value, trigger: u8) -> Value {
    json!({"textDocument": {"uri": uri}, "range": range, "context": {"diagnostics": [], "triggerKind": trigger}})
}

fn spawn_forwarder<T: Send + 'static>(mut items: impl Iterator<Item = T> + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = channel();
    thread::spawn(move || items.try_for_each(|item| sender.send(item).ok()));
    receiver
}

fn read_message(stdout: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<_> = stdout.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.first()?.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    serde_json::from_reader(stdout.take(length)).ok()
}
