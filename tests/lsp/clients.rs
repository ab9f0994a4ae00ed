//! Clients with habits of their own.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

/// Zed asks at every move with no `triggerKind`, and runs an action's command only if it has no edit.
struct ZedClient(Client);

impl ZedClient {
    fn new() -> Self {
        let capabilities = json!({"workspace": {"workspaceEdit": {"documentChanges": true}}});
        Self(open_jobs_log(Client::with_initialize_params(
            json!({"capabilities": capabilities, "clientInfo": {"name": "Zed Preview"}}),
        )))
    }

    fn move_to(&mut self, uri: &str, range: Value) -> Vec<Value> {
        let params = json!({"textDocument": {"uri": uri}, "range": range, "context": {"diagnostics": []}});
        serde_json::from_value(self.0.request("textDocument/codeAction", params)).unwrap()
    }

    fn pick_action(&mut self, action: &Value) {
        match action.pointer("/edit/documentChanges/0") {
            Some(edit) => self.0.apply(edit),
            None => drop(self.0.request("workspace/executeCommand", action["command"].clone())),
        }
    }
}

#[test]
fn moving_in_zed_searches_nothing() {
    let mut zed = ZedClient::new();
    zed.0.open("file:///a.py", "python", JOBS);
    assert!(zed.move_to(LOG, cursor(1, 3)).is_empty() && zed.move_to("file:///a.py", lines(0, 2)).is_empty());
    for selection in [range(1, 4, 1, 7), lines(0, 2)] {
        assert_eq!(get_titles(&zed.move_to(LOG, selection)), ["Infer regex from selection"]);
    }
    assert_eq!(zed.0.hover(LOG, 1, 1), None);
    zed.0.close_stdin();
    assert!(!zed.0.wait_for_exit().1.contains("worker"));
}

#[test]
fn zed_infers_refines_accepts_and_inserts_elsewhere() {
    let mut zed = ZedClient::new();
    let infer = zed.move_to(LOG, lines(0, 2))[0]["command"].take();
    let id = zed.0.start_request("workspace/executeCommand", infer);
    let asked = zed.0.answer_request("workspace/applyEdit", json!({"applied": true}));
    zed.0.apply(&asked["edit"]["documentChanges"][0]);
    zed.0.wait_for_response(id).unwrap();
    assert!(get_titles(&zed.move_to(LOG, cursor(0, 1)))[0].contains("5 of 9 lines match"));

    let menu = zed.move_to(LOG, cursor(5, 0));
    zed.pick_action(find_action(&menu, "Add as regex example"));
    zed.0.wait_for_notification("window/showMessage");
    let menu = zed.move_to(LOG, cursor(5, 0));
    zed.pick_action(menu.iter().rfind(|action| action.get("edit").is_some()).unwrap());
    let accepted = zed.0.get_text(LOG).lines().nth(6).unwrap().to_owned();
    assert!(is_match(&accepted, "job 58 died"), "{accepted}");
    assert!(zed.0.hover(LOG, 0, 1).unwrap().contains(&format!("\n{accepted}\n")));

    zed.0.open("file:///notes.txt", "plaintext", "");
    let menu = zed.move_to("file:///notes.txt", cursor(0, 0));
    zed.pick_action(find_action(&menu, "Insert last regex"));
    assert_eq!(zed.0.get_text("file:///notes.txt"), accepted);
}

#[test]
fn the_edit_of_a_candidate_starts_its_session_without_the_command() {
    let mut client = open_jobs_log(Client::new());
    let menu = client.request_code_actions(LOG, lines(0, 2));
    client.apply(&menu.last().unwrap()["edit"]["documentChanges"][0]);
    assert_eq!(client.get_session(LOG)["chosen"], menu.len() - 1);
}

#[test]
fn a_file_that_the_editor_calls_text_has_the_language_of_its_extension() {
    let mut client = create_client_with_session();
    client.open("file:///a.py", "text", "re.compile()");
    let menu = client.request_code_actions("file:///a.py", cursor(0, 11));
    client.accept_action(find_action(&menu, "Insert last regex"));
    assert_eq!(client.get_text("file:///a.py"), format!("re.compile(r\"{JOB_DONE}\")"));
}

#[test]
fn what_we_do_not_read_of_initialize_may_be_anything() {
    let odd = json!({"capabilities": {}, "trace": "compact", "rootUri": "", "workspaceFolders": [{"uri": "/a"}]});
    assert_eq!(Client::with_initialize_params(odd).capabilities["hoverProvider"], true);
}
