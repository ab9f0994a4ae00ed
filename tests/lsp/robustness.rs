//! Whatever a client sends, the server stays up.

use serde_json::{Value, json};

use crate::client::{Client, build_action_params};
use crate::text::*;

fn assert_works(client: &mut Client) {
    client.open(LOG, "log", JOBS);
    assert_eq!(get_best_regex(&client.infer(LOG, &[lines(0, 2)])), JOB_DONE);
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_is_served() {
    let mut client = Client::new();
    let deep = "[".repeat(100_000);
    let cases: [(&[u8], i32); 8] = [
        (b"", -32700),
        (br#"{"jsonrpc":"2.0","method":"#, -32700),
        (b"\xff\xfe\x00", -32700),
        (deep.as_bytes(), -32700),
        (b"[]", -32600),
        (b"{}", -32600),
        (br#"{"method":7}"#, -32600),
        (br#"{"method":"shutdown","id":[]}"#, -32600),
    ];
    for (body, code) in cases {
        client.send_bytes(body);
        assert_eq!(client.wait_for(|message| message["id"].is_null())["error"]["code"], code);
    }
    client.send(json!({"id": "nobody asked", "result": null}));
    client.notify("textDocument/didOpen", json!({"textDocument": 7}));
    client.notify("no/suchThing", json!({}));
    assert_eq!(client.try_request("no/suchThing", json!({})).unwrap_err()["code"], -32601);
    assert_works(&mut client);
}

#[test]
fn invalid_bytes_and_lone_surrogates_keep_the_columns_right() {
    let cases: [(&str, &[u8], u32, &str); 2] =
        [("utf-8", b"caf\xe9\xff", 5, "caf\x1a\x1a"), ("utf-16", br"a\ud83d", 2, "a\u{fffd}")];
    for (encoding, broken, width, mended) in cases {
        let mut client =
            Client::with_initialize_params(json!({"capabilities": {"general": {"positionEncodings": [encoding]}}}));
        let start = br#"{"method":"textDocument/didOpen","params":{"textDocument":
            {"uri":"untitled:1","languageId":"","version":1,"text":""#;
        client.send_bytes(&[start, broken, br#" end"}}}"#].concat());
        client.change("untitled:1", 2, range(0, width + 1, 0, width + 2), "E");
        assert_eq!(client.get_text("untitled:1"), format!("{mended} End"));
    }
}

#[test]
fn an_unopened_document_gets_nothing_or_a_clear_error() {
    let mut client = Client::new();
    client.change(LOG, 2, cursor(0, 0), "x");
    client.close(LOG);
    assert_eq!(client.hover(LOG, 0, 0), None);
    assert!(client.request_code_actions(LOG, lines(0, 2)).is_empty());
    for request in ["refine", "session", "choose", "matches", "render", "insert", "text", "unmark", "undo", "marks"] {
        let error =
            client.try_request(&format!("rexample/{request}"), json!({"uri": LOG, "candidate": 0})).unwrap_err();
        assert_eq!(error, json!({"code": -32602, "message": "the document is not open"}), "{request}");
    }
    assert_works(&mut client);
}

#[test]
fn wrong_arguments_get_an_error_that_names_them() {
    let mut client = create_client_with_session();
    let with = |key: &str, value: Value| json!([{"uri": LOG, "ranges": [lines(0, 2)], key: value}]);
    let cases = [
        (json!([]), "one argument"),
        (json!([7]), "invalid type"),
        (json!([{"uri": LOG}]), "ranges"),
        (with("ranges", json!([])), "`ranges` must not be empty"),
        (with("ranges", json!([cursor(u32::MAX, u32::MAX)])), "no examples"),
        (with("flavor", json!("sed")), "unknown flavor \"sed\""),
        (with("algorithm", json!("magic")), "unknown algorithm"),
        (with("timeoutMs", json!(-5)), "-5"),
        (with("rejectRanges", json!([lines(1, 1)])), "job 203 done"),
    ];
    for (arguments, cause) in cases {
        let params = json!({"command": "rexample.infer", "arguments": arguments});
        let error = client.try_request("workspace/executeCommand", params).unwrap_err();
        assert!(error["message"].as_str().unwrap().contains(cause), "{error}");
    }
    assert!(client.try_request("workspace/executeCommand", json!({"command": "rm"})).is_err());
    let error = client.try_request("rexample/choose", json!({"uri": LOG, "candidate": 9})).unwrap_err();
    assert_eq!(error["message"], "there is no candidate 9");
}

#[test]
fn a_storm_of_edits_requests_and_cancels_is_answered_in_full() {
    let mut random = fastrand::Rng::with_seed(11);
    let mut client = create_client_with_session();
    let mut ids = Vec::new();
    for version in 2..3000 {
        let line = random.u32(..12);
        let somewhere = range(line, random.u32(..14), line + random.u32(..3), random.u32(..14));
        let at = json!({"textDocument": {"uri": LOG}, "position": somewhere["end"]});
        let marks = json!({"uri": LOG, random.choice(["ranges", "rejectRanges"]).unwrap(): [somewhere]});
        match random.u8(..40) {
            0 => client.open(LOG, random.choice(["log", "python", "javascript"]).unwrap(), JOBS),
            1 => client.notify("rexample/stop", json!({})),
            2..14 => {
                let text = random.choice(["", "😀", "job 5 done\n", "\r\n", "\r", "x = /a+/", "r'\\d"]).unwrap();
                client.change(LOG, version, somewhere, text);
            }
            14..18 => client.notify("$/cancelRequest", json!({"id": ids.last().unwrap_or(&0)})),
            18..20 => ids.push(client.start_infer(json!({"uri": LOG, "ranges": [somewhere]}))),
            20..23 => ids.push(client.start_request("rexample/refine", marks)),
            23 if random.bool() => ids.push(client.start_request("rexample/unmark", marks)),
            23 => ids.push(
                client.start_request("rexample/try", json!({"uri": LOG, "position": at["position"], "target": LOG})),
            ),
            24..28 => ids.push(
                client.start_request("textDocument/codeAction", build_action_params(LOG, somewhere, random.u8(1..3))),
            ),
            28..32 => ids.push(client.start_request("textDocument/hover", at)),
            32..34 => {
                ids.push(client.start_request("rexample/insert", json!({"uri": LOG, "positions": [at["position"]]})))
            }
            34..36 => ids.push(client.start_request("rexample/matches", json!({"uri": LOG, "range": somewhere}))),
            _ => {
                let request = random
                    .choice(["session", "choose", "render", "insert", "matches", "clear", "undo", "marks", "trial"])
                    .unwrap();
                ids.push(client.start_request(&format!("rexample/{request}"), json!({"uri": LOG, "candidate": 0})));
            }
        }
        // Waiting now and then lets searches finish, so that later edits meet a session.
        if random.u8(..10) == 0 {
            ids.drain(..).for_each(|id| drop(client.wait_for_response(id)));
        }
    }
    ids.into_iter().for_each(|id| drop(client.wait_for_response(id)));
    assert_works(&mut client);
    client.discard_messages("window/showMessage");
    client.close_stdin();
    let (_, log) = client.wait_for_exit();
    assert!(!log.contains("panic"), "{}", &log[log.find("panic").unwrap()..][..80]);
    assert!(log.contains("worker") && !log.contains("done"), "the log holds text of the document");
}

#[test]
fn out_of_range_arguments_cause_no_panic() {
    let (max, max_index) = (u32::MAX, u64::MAX);
    let ranges = [range(900, 0, 901, 5), range(max, max, max, max), range(max, 0, 1, max), range(8, 1, 9, 0)];
    let methods = "refine unmark field table choose matches render insert try kindLines hide repeat";
    for (range, index) in ranges.into_iter().zip([None, Some(max_index), None, Some(900)]) {
        let mut client = create_client_with_session();
        client.change(LOG, 2, cursor(3, 0), "the ");
        let params = json!({
            "uri": LOG, "target": LOG, "name": "field", "line": 3, "candidate": index, "limit": max_index,
            "kind": u16::MAX, "change": {"action": "only", "kind": u16::MAX},
            "range": range, "ranges": [range], "skip": [range], "position": range["start"],
        });
        let mut requests: Vec<_> =
            methods.split(' ').map(|name| (format!("rexample/{name}"), params.clone())).collect();
        requests.push(("textDocument/hover".into(), json!({"textDocument": {"uri": LOG}, "position": range["start"]})));
        requests.push(("textDocument/codeAction".into(), crate::client::build_action_params(LOG, range, 1)));
        for (method, params) in requests {
            let error_code = client.try_request(&method, params.clone()).err().map(|error| error["code"].clone());
            assert_ne!(error_code, Some(json!(-32603)), "{method} {params}");
        }
    }
}
