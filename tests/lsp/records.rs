//! Sessions whose examples are records of several lines.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

const URI: &str = "file:///hosts.txt";
/// Four stanzas, at lines 0, 3, 9 and 12.
const HOSTS: &str = "Host: alpha\nPort: 22\n\nHost: beta\nUser: deploy\nPort: 2222\n\n# retired\n\n\
                     Host: gamma\nPort: 80\n\nHost: delta\nUser: root\nPort: 443\n";
const STANZA: &str = r"(?m)^Host:.*(?:\n.+)+$";

fn open_hosts() -> Client {
    let mut client = Client::new();
    client.open(URI, "plaintext", HOSTS);
    client
}

fn list_match_lines(client: &mut Client) -> Value {
    let found = client.get_matches(URI);
    found["matches"].as_array().unwrap().iter().map(|it| json!([it["start"]["line"], it["end"]["line"]])).collect()
}

#[test]
fn a_stanza_is_offered_as_a_record_and_as_lines() {
    let mut client = open_hosts();
    let menu = client.request_code_actions(URI, lines(0, 1));
    assert_eq!(get_titles(&menu)[0], format!("Insert regex (4 records match): {STANZA}"));
    assert!(get_titles(&menu).last().unwrap().contains("lines match, each line as an example"), "{menu:?}");
    client.accept_action(&menu[0]);
    assert_eq!(client.get_text(URI).lines().nth(2), Some(STANZA));
    assert_eq!(list_match_lines(&mut client), json!([[0, 1], [4, 6], [10, 11], [13, 15]]));
    let hover = client.hover(URI, 1, 2).unwrap();
    assert!(hover.contains("4 records match") && hover.contains(" 5: Host: beta  (3 lines)"), "{hover}");

    let last = menu.len() - 1;
    assert_eq!(client.request("rexample/choose", json!({"uri": URI, "candidate": last}))["records"], false);
    let refined = client.request("rexample/refine", json!({"uri": URI, "ranges": [cursor(5, 0)]}));
    assert_eq!(refined["examples"], json!([range(0, 0, 1, 8), range(5, 0, 5, 12)]));
}

#[test]
fn lines_that_look_alike_are_no_record() {
    let texts = [
        JOBS,
        "Ada,Lovelace,1815\nAlan,Turing,1912\nGrace,Hopper,1906\nAda,Byron,1815\nAlan,Kay,1940\nGrace,Kelly,1929\n",
        "ada@example.org\nbob@example.com\neve@example.net\n\nkim@example.org\nlee@example.com\n",
        " 12 ready\n  7 ready\n  9 ready\n 44 ready\n  1 ready\n",
        "INFO up\nWARN slow\nERROR down\nINFO up\nWARN slow\nERROR down\n",
    ];
    for text in texts {
        let mut client = Client::new();
        client.open(URI, "plaintext", text);
        assert!(!client.infer(URI, &[lines(0, 2)])["candidates"].to_string().contains("record"), "{text}");
    }
}

#[test]
fn several_blocks_or_one_selection_of_several_stanzas_are_several_records() {
    for ranges in [vec![lines(0, 1), lines(3, 5)], vec![lines(0, 5)]] {
        let session = open_hosts().infer(URI, &ranges);
        assert_eq!((get_best_regex(&session), &session["records"]), (STANZA, &json!(true)));
        assert_eq!(session["examples"], json!([range(0, 0, 1, 8), range(3, 0, 5, 10)]));
    }
}

#[test]
fn a_cursor_labels_the_whole_record_and_marks_follow_edits() {
    let mut client = open_hosts();
    client.infer(URI, &[lines(3, 5)]);
    client.request("rexample/refine", json!({"uri": URI, "ranges": [cursor(13, 1)]}));
    client.change(URI, 2, cursor(5, 0), "Alias: b\n");
    let session = client.request("rexample/refine", json!({"uri": URI, "rejectRanges": [cursor(1, 1)]}));
    assert_eq!(session["examples"], json!([range(3, 0, 6, 10), range(13, 0, 15, 9)]));
    assert_eq!(session["counterExamples"], json!([range(0, 0, 1, 8)]));
    assert_eq!(list_match_lines(&mut client)[0], json!([3, 6]));
    assert_eq!(client.request("rexample/marks", json!({"uri": URI}))[1]["range"], range(3, 0, 6, 10));

    let session = client.request("rexample/unmark", json!({"uri": URI, "ranges": [cursor(1, 3)]}));
    assert_eq!(session["candidates"][0]["summary"], "4 records match");
    client.change(URI, 3, cursor(16, 0), "\nHost: omega\nPort: 1\n");
    assert_eq!(client.get_session(URI)["candidates"][0]["summary"], "5 records match");
    let error = client.try_request("rexample/refine", json!({"uri": URI, "ranges": [cursor(8, 3)]})).unwrap_err();
    assert!(error["message"].as_str().unwrap().contains("select all lines of the record"), "{error}");
}

#[test]
fn the_table_has_a_row_for_each_record() {
    let mut client = open_hosts();
    client.infer(URI, &[lines(3, 5)]);
    let get_csv =
        |client: &mut Client| client.request("rexample/table", json!({"uri": URI, "csv": true}))["text"].take();
    assert_eq!(get_csv(&mut client), "Host,Port,User\nalpha,22,\nbeta,2222,deploy\ngamma,80,\ndelta,443,root\n");
    for (name, range) in [("name", range(3, 6, 3, 10)), ("user", range(13, 6, 13, 10))] {
        client.request("rexample/field", json!({"uri": URI, "range": range, "name": name}));
    }
    assert_eq!(get_csv(&mut client), "name,user\nalpha,\nbeta,deploy\ngamma,\ndelta,root\n");
    assert_eq!(client.get_matches(URI)["groups"][1], json!([range(4, 6, 4, 12), range(13, 6, 13, 10)]));
    assert_eq!(client.request("rexample/table", json!({"uri": URI}))["rows"][2], cursor(9, 0)["end"]);
}

#[test]
fn a_record_regex_is_rendered_for_each_search_or_refused() {
    let mut client = Client::new();
    client.open(URI, "plaintext", &HOSTS.replace('\n', "\r\n"));
    client.infer(URI, &[lines(0, 1)]);
    let found = client.request("rexample/render", json!({"uri": URI, "flavor": "vscode-find", "short": true}));
    assert_eq!((&found["text"], &found["multiline"]), (&json!(r"^Host:.*(?:\n.+)+$"), &json!(true)));
    let error = client.try_request("rexample/render", json!({"uri": URI, "flavor": "posix-ere"})).unwrap_err();
    assert!(error["message"].as_str().unwrap().contains("matches across lines"), "{error}");
    client.open("file:///a.py", "python", "re.compile()");
    let edit = client.request("rexample/insert", json!({"uri": "file:///a.py", "ranges": [cursor(0, 11)]}));
    assert!(edit["edits"][0]["newText"].as_str().unwrap().starts_with("r\"(?m)^Host:"), "{edit}");
}

#[test]
fn a_typed_regex_with_a_line_feed_is_tried_on_the_whole_text() {
    let mut client = open_hosts();
    client.open("file:///a.py", "python", r"re.compile(r'Host: (\w+)\nUser: (\w+)')");
    let params = json!({"uri": "file:///a.py", "position": cursor(0, 16)["end"], "target": URI});
    assert_eq!(client.request("rexample/try", params)["summary"], "2 records match");
    assert_eq!(list_match_lines(&mut client), json!([[3, 4], [12, 13]]));
    let table = client.request("rexample/table", json!({"uri": URI, "csv": true}));
    assert_eq!(table["text"], "1,2\nbeta,deploy\ndelta,root\n");
}
