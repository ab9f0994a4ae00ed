//! Fields, and the table of their values.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::{LOG, cursor, get_best_regex, lines, range};

const LOGINS: &str =
    "login by ada from 10.0.4.17\ncache miss\nlogin by grace from 192.168.7.201\nlogin by =x from 172.16.30.5\n";

fn open_logins() -> Client {
    let mut client = Client::new();
    client.open(LOG, "log", LOGINS);
    client
}

fn name_field(client: &mut Client, range: Value, name: &str) -> Result<Value, Value> {
    client.try_request("rexample/field", json!({ "uri": LOG, "range": range, "name": name }))
}

#[test]
fn a_field_starts_a_session_and_is_a_group_wherever_the_regex_goes() {
    let mut client = open_logins();
    let session = name_field(&mut client, range(0, 18, 0, 27), "host").unwrap();
    assert!(get_best_regex(&session).contains("(?<host>"), "{session}");
    assert_eq!(client.get_matches(LOG)["groups"][0][1], range(2, 20, 2, 33));
    let text = client.request("rexample/render", json!({ "flavor": "python" }))["text"].take();
    assert!(text.as_str().unwrap().contains("(?P<host>"), "{text}");
    assert!(client.hover(LOG, 0, 3).unwrap().contains("host  10.0.4.17  192.168.7.201"));
}

#[test]
fn fields_follow_edits_and_can_be_renamed_and_removed() {
    let mut client = open_logins();
    name_field(&mut client, range(0, 9, 0, 12), "who").unwrap();
    client.change(LOG, 2, range(0, 0, 0, 0), "start\n");
    let both = name_field(&mut client, range(3, 20, 3, 33), "host").unwrap();
    assert!(get_best_regex(&both).contains("(?<who>") && get_best_regex(&both).contains("(?<host>"), "{both}");
    let renamed = name_field(&mut client, range(1, 9, 1, 12), "user").unwrap();
    assert!(get_best_regex(&renamed).contains("(?<user>") && !get_best_regex(&renamed).contains("who"), "{renamed}");
    let removed = client.request("rexample/unmark", json!({ "uri": LOG, "ranges": [cursor(1, 10)] }));
    assert!(!get_best_regex(&removed).contains("(?<user>") && removed["examples"] == renamed["examples"], "{removed}");
}

#[test]
fn with_no_field_the_table_and_the_hover_have_every_value() {
    let mut client = open_logins();
    client.infer(LOG, &[lines(0, 0), lines(2, 3)]);
    let table = client.request("rexample/table", json!({ "uri": LOG, "limit": 2 }));
    let last: Vec<_> = table["text"].as_str().unwrap().lines().last().unwrap().split_whitespace().collect();
    assert_eq!((last, &table["truncated"]), (vec!["3", "grace", "192.168.7.201"], &json!(true)));
    assert_eq!(table["rows"][1], json!({ "line": 2, "character": 0 }));
    let csv = client.request("rexample/table", json!({ "uri": LOG, "csv": true }));
    assert!(csv["text"].as_str().unwrap().ends_with("x,172.16.30.5\n"), "{csv}");
    assert!(client.hover(LOG, 2, 3).unwrap().contains("ipv4  192.168.7.201  10.0.4.17"));
    assert_eq!(client.get_matches(LOG)["groups"], Value::Null);
}

#[test]
fn a_bad_field_leaves_the_session_as_it_was() {
    let mut client = open_logins();
    let session = client.infer(LOG, &[lines(0, 0)]);
    for (range, given, cause) in [(cursor(0, 10), "user", "select the part"), (range(0, 9, 0, 12), "a-b", "try a_b")] {
        let error = name_field(&mut client, range, given).unwrap_err();
        assert!(error["message"].as_str().unwrap().contains(cause), "{error}");
    }
    assert_eq!(client.get_session(LOG), session);
}

#[test]
fn a_similar_line_with_no_row_is_listed_and_can_become_an_example() {
    let missed_line = "login by eve from 10.0.0.9 was refused by the gateway twice";
    let mut client = Client::new();
    client.open(LOG, "log", &format!("{}{missed_line}\n", LOGINS.replace("=x", "ken")));
    name_field(&mut client, range(0, 9, 0, 12), "user").unwrap();
    let table = client.request("rexample/table", json!({ "uri": LOG }));
    assert_eq!(table["missedCount"], 1, "{table}");
    let text_line = table["missed"][0]["textLine"].as_u64().unwrap() as usize;
    assert_eq!(table["text"].as_str().unwrap().lines().nth(text_line).unwrap(), format!("5: {missed_line}"));
    client.request("rexample/refine", json!({ "uri": LOG, "ranges": [table["missed"][0]["range"]] }));
    let table = client.request("rexample/table", json!({ "uri": LOG, "csv": true }));
    assert_eq!((&table["text"], &table["missedCount"]), (&json!("user\nada\ngrace\nken\neve\n"), &json!(0)));
}
