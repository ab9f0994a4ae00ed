//! LSP 3.17 for clients with few capabilities, and the validation of arguments.

use serde_json::{Value, json};

use crate::client::{Client, build_action_params};
use crate::text::*;

fn start_client(capabilities: Value) -> Client {
    open_jobs_log(Client::with_exact_capabilities(json!({"capabilities": capabilities})))
}

#[test]
fn an_unknown_request_is_answered_even_with_a_dollar_prefix() {
    let mut client = Client::new();
    client.notify("$/unknown", json!({}));
    for method in ["$/unknown", "unknown"] {
        assert_eq!(client.try_request(method, json!({})).unwrap_err()["code"], -32601);
    }
}

#[test]
fn unknown_enum_values_in_capabilities_are_ignored() {
    let client = start_client(json!({
        "general": {"positionEncodings": ["utf-7", "utf-8"]},
        "workspace": {"workspaceEdit": {"resourceOperations": ["link"], "failureHandling": "retry"}},
        "textDocument": {"hover": {"contentFormat": ["html", "markdown"]}},
    }));
    assert_eq!(client.capabilities["positionEncoding"], "utf-8");
}

#[test]
fn a_null_configuration_restores_the_defaults_and_changes_are_registered_for() {
    let workspace = json!({"configuration": true, "didChangeConfiguration": {"dynamicRegistration": true}});
    let mut client = start_client(json!({"workspace": workspace}));
    let registrations = client.answer_request("client/registerCapability", Value::Null);
    assert_eq!(registrations["registrations"][0]["method"], "workspace/didChangeConfiguration");
    client.answer_request("workspace/configuration", json!([{"flavor": "posix-ere"}]));
    assert_ne!(get_best_regex(&client.infer(LOG, &[lines(0, 2)])), JOB_DONE);
    client.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    client.answer_request("workspace/configuration", json!([null]));
    assert_eq!(get_best_regex(&client.infer(LOG, &[lines(0, 2)])), JOB_DONE);
}

#[test]
fn a_client_without_action_literals_gets_commands_that_apply_the_edit() {
    let mut client = start_client(json!({"workspace": {"applyEdit": true}}));
    assert_eq!(client.capabilities["codeActionProvider"], true);
    let command = client.request_code_actions(LOG, lines(0, 2)).remove(0);
    assert_eq!(command["command"], "rexample.action");
    let id = client.start_request("workspace/executeCommand", command);
    let asked = client.answer_request("workspace/applyEdit", json!({"applied": true}));
    assert_eq!(asked["edit"]["changes"][LOG][0]["newText"], format!("\n{JOB_DONE}"));
    client.wait_for_response(id).unwrap();
    assert_eq!(get_best_regex(&client.get_session(LOG)), JOB_DONE);
}

#[test]
fn a_client_with_no_capabilities_gets_the_regex_as_a_message_and_basic_symbols() {
    let mut client = start_client(json!({}));
    let commands =
        [client.request_code_actions(LOG, lines(0, 2)), client.request_automatic_code_actions(LOG, lines(0, 2))];
    for menu in commands {
        client.request("workspace/executeCommand", menu[0].clone());
        assert!(client.wait_for_notification("window/showMessage")["message"].as_str().unwrap().ends_with(JOB_DONE));
    }
    let params = json!({"textDocument": {"uri": LOG}});
    assert_eq!(client.request("textDocument/documentSymbol", params.clone())[0]["kind"], 15);
    let mut client = start_client(json!({"textDocument": {"documentSymbol": {"symbolKind": {"valueSet": [15, 24]}}}}));
    assert_eq!(client.request("textDocument/documentSymbol", params)[0]["kind"], 24);
}

#[test]
fn a_menu_and_its_actions_survive_appended_lines() {
    let mut client = open_jobs_log(Client::new());
    let id = client.start_request("textDocument/codeAction", build_action_params(LOG, lines(0, 2), 1));
    client.change(LOG, 2, cursor(8, 0), "job 1 done\n");
    let menu = client.wait_for_response(id).unwrap();
    client.request("workspace/executeCommand", menu[0]["command"].clone());
    assert_eq!(client.get_session(LOG)["candidates"][0]["summary"], "6 of 9 lines match");

    let menu = client.request_code_actions(LOG, cursor(4, 0));
    client.change(LOG, 3, cursor(9, 0), "job 2 done\n");
    client.accept_action(find_action(&menu, "Add as regex example"));
    let message = client.wait_for_notification("window/showMessage");
    assert!(message["message"].as_str().unwrap().starts_with("8 of 10 lines match"), "{message}");
}

#[test]
fn invalid_arguments_are_refused_and_change_nothing() {
    let mut client = create_client_with_session();
    let cases = [
        ("refine", json!({"ranges": []})),
        ("unmark", json!({})),
        ("field", json!({"range": range(0, 4, 0, 6), "name": " "})),
        ("choose", json!({"candidate": 99})),
        ("choose", json!({"candidate": -1})),
        ("matches", json!({"limit": 0})),
        ("matches", json!({"candidate": 99})),
        ("table", json!({"limit": 0})),
        ("render", json!({"flavor": "cobol"})),
        ("insert", json!({"positions": []})),
        ("insert", json!({"ranges": [lines(0, 1), lines(1, 2)]})),
        ("insert", json!({"ranges": [cursor(0, 0)], "positions": [cursor(0, 0)["end"]]})),
        ("insert", json!({"source": "file:///closed.log"})),
        ("kinds", json!({"sort": "size"})),
        ("kindLines", json!({"kind": 4000})),
        ("hide", json!({"change": {"action": "only", "kind": 4000}})),
        ("hide", json!({"change": {"action": "hide"}})),
        ("repeat", json!({"line": 99})),
        ("repeat", json!({"line": 0, "earlier": [{"line": 0, "text": "two\nlines"}]})),
    ];
    let session = client.get_session(LOG);
    for (method, mut params) in cases {
        params["uri"] = json!(LOG);
        let error = client.try_request(&format!("rexample/{method}"), params.clone()).unwrap_err();
        assert_eq!(error["code"], -32602, "{method} {params}: {error}");
    }
    assert_eq!(client.get_session(LOG), session);
}
