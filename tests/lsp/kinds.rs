//! The kinds of line: listed, hidden, and as document symbols.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

const TEXT: &str = include_str!("../../fixtures/editors/kinds.log");

fn list_kinds() -> (Client, Value) {
    let mut client = Client::new();
    client.open(LOG, "log", TEXT);
    let kinds = client.request("rexample/kinds", json!({"uri": LOG}));
    (client, kinds)
}

fn request_hide(client: &mut Client, action: &str, kind: &Value) -> Value {
    client.request("rexample/hide", json!({"uri": LOG, "change": {"action": action, "kind": kind["id"]}}))["stretches"]
        .take()
}

#[test]
fn a_kind_leads_to_its_lines_and_to_a_session() {
    let (mut client, kinds) = list_kinds();
    assert_eq!((&kinds[1]["template"], &kinds[1]["count"]), (&json!("cache miss for <path>"), &json!(2)));
    let asked = json!({"uri": LOG, "kind": kinds[0]["id"], "range": range(2, 0, 7, 0), "limit": 2});
    let found = client.request("rexample/kindLines", asked);
    assert_eq!((&found["lines"], &found["truncated"]), (&json!([3, 4]), &json!(true)));
    let session = client.infer(LOG, kinds[0]["examples"].as_array().unwrap());
    assert_eq!(session["candidates"][0]["matches"], 4);
}

#[test]
fn hiding_accumulates_and_is_undone_step_by_step() {
    let (mut client, kinds) = list_kinds();
    assert_eq!(request_hide(&mut client, "hide", &kinds[0]), json!([[1, 1], [3, 4], [7, 7]]));
    assert_eq!(request_hide(&mut client, "hide", &kinds[1]), json!([[1, 4], [6, 7]]));
    assert_eq!(request_hide(&mut client, "only", &kinds[1]), json!([[0, 1], [3, 5], [7, 7]]));
    assert_eq!(request_hide(&mut client, "show", &kinds[0]), json!([[0, 0], [5, 5]]));
    assert_eq!(request_hide(&mut client, "showAll", &Value::Null), json!([]));
    request_hide(&mut client, "undo", &Value::Null);
    request_hide(&mut client, "undo", &Value::Null);
    assert_eq!(request_hide(&mut client, "undo", &Value::Null), json!([[1, 4], [6, 7]]));
    assert_eq!(client.request("rexample/kinds", json!({"uri": LOG}))[1]["hidden"], true);
    assert_eq!(client.get_text(LOG), TEXT);
}

#[test]
fn what_is_hidden_follows_edits_and_takes_in_new_lines() {
    let (mut client, kinds) = list_kinds();
    request_hide(&mut client, "hide", &kinds[1]);
    client.change(LOG, 2, range(0, 0, 0, 0), "09:59:58 INFO cache miss for /js/app.js\n09:59:59 WARN no fan\n");
    let hidden = client.request("rexample/hide", json!({"uri": LOG}));
    let expected = json!({"version": 2, "stretches": [[0, 0], [4, 4], [8, 8]], "summary": "3 of 10 lines hidden", "canUndo": true});
    assert_eq!(hidden, expected);
}

#[test]
fn only_a_log_has_its_kinds_as_symbols() {
    let (mut client, _) = list_kinds();
    let symbols = client.request("textDocument/documentSymbol", json!({"textDocument": {"uri": LOG}}));
    assert_eq!(symbols[1]["name"], "2× cache miss for <path>");
    assert_eq!(symbols[1]["location"]["range"], range(2, 0, 2, 42));
    client.open("file:///a.py", "python", TEXT);
    assert_eq!(
        client.request("textDocument/documentSymbol", json!({"textDocument": {"uri": "file:///a.py"}})),
        Value::Null
    );
}

#[test]
fn kinds_have_a_level_and_times_and_are_sorted_and_filtered_by_them() {
    let (mut client, kinds) = list_kinds();
    assert_eq!([&kinds[0]["level"], &kinds[0]["firstTime"], &kinds[0]["lastTime"]], ["info", "10:00:01", "10:00:07"]);
    assert_eq!(client.request("rexample/kinds", json!({"uri": LOG, "sort": "first"}))[0]["template"], "starting up");
    let errors = client.request("rexample/kinds", json!({"uri": LOG, "level": "warning"}));
    assert_eq!((errors.as_array().unwrap().len(), &errors[0]["template"]), (1, &json!("disk is full")));
}
