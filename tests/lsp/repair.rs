//! Repairs of a regex in source code, from labels in the document on which it is tried.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

const SOURCE: &str = "file:///Parser.java";
const SOURCE_TEXT: &str = "var p = Pattern.compile(\"^job (\\\\d+) done$\");\n";

fn open_documents() -> Client {
    let mut client = open_jobs_log(Client::new());
    client.open(SOURCE, "java", SOURCE_TEXT);
    client
}

fn start_trial() -> Client {
    let mut client = open_documents();
    client.request("rexample/try", json!({"uri": SOURCE, "position": cursor(0, 27)["end"], "target": LOG}));
    client
}

fn apply_edits(client: &mut Client, edits: &Value) {
    for (version, edit) in (10..).zip(edits.as_array().unwrap().iter().rev()) {
        client.change(SOURCE, version, edit["range"].clone(), edit["newText"].as_str().unwrap());
    }
}

fn get_summary(client: &mut Client) -> Value {
    client.request("rexample/trial", json!({}))["summary"].clone()
}

#[test]
fn an_example_repairs_the_literal_in_place() {
    let mut client = start_trial();
    let result = client.request("rexample/repair", json!({"uri": LOG, "ranges": [cursor(4, 0)]}));
    let best = &result["repairs"][0];
    assert_eq!((&result["uri"], &best["summary"]), (&json!(SOURCE), &json!("gains 1 line, loses 0")));
    assert_eq!(best["gained"], json!([{"line": 4, "text": "job 58 died"}]));
    apply_edits(&mut client, &best["edits"]);
    let escaped = best["regex"].as_str().unwrap().replace('\\', r"\\");
    assert!(escaped.starts_with(r"^job (\\d+) "), "{escaped}");
    assert_eq!(client.get_text(SOURCE), format!("var p = Pattern.compile(\"{escaped}\");\n"));
    assert_eq!(get_summary(&mut client), "6 of 8 lines match");
}

#[test]
fn labels_accumulate_follow_edits_and_can_be_removed() {
    let mut client = start_trial();
    client.request("rexample/repair", json!({"uri": LOG, "ranges": [cursor(4, 0)]}));
    client.change(LOG, 2, cursor(0, 0), "boot\n");
    let result = client.request("rexample/repair", json!({"uri": LOG, "rejectRanges": [cursor(6, 0)]}));
    let regex = result["repairs"][0]["regex"].as_str().unwrap();
    assert!(is_match(regex, "job 58 died") && !is_match(regex, "job 9001 done"), "{regex}");
    let matches = client.get_matches(LOG);
    assert_eq!(matches["examples"], json!([range(5, 0, 5, 11)]));
    assert_eq!(matches["counterExamples"], json!([range(6, 0, 6, 13)]));
    let result = client.request("rexample/repair", json!({"uri": LOG, "unmarkRanges": [lines(5, 6)]}));
    assert_eq!(result["repairs"], json!([]));
}

#[test]
fn a_repair_needs_a_trial() {
    let error = open_documents().try_request("rexample/repair", json!({"uri": LOG, "ranges": [cursor(4, 0)]}));
    assert!(error.unwrap_err()["message"].as_str().unwrap().contains("no regex is being tried"));
}

#[test]
fn code_actions_start_a_trial_and_apply_a_repair() {
    let mut client = open_documents();
    let actions = client.request_code_actions(SOURCE, cursor(0, 27));
    client.accept_action(find_action(&actions, "Try this regex on jobs.log"));
    assert!(client.wait_for_notification("window/showMessage")["message"].as_str().unwrap().starts_with("5 of 8"));
    let actions = client.request_code_actions(LOG, cursor(4, 0));
    let action = find_action(&actions, "Add as regex example and repair (gains 1 line, loses 0): ^job (");
    apply_edits(&mut client, &action["edit"]["documentChanges"][0]["edits"]);
    client.request("workspace/executeCommand", action["command"].clone());
    assert_eq!(get_summary(&mut client), "6 of 8 lines match");
    assert_eq!(client.get_matches(LOG)["examples"], json!([range(4, 0, 4, 11)]));
}
