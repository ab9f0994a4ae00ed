//! Long searches: what goes on beside them, and how they end.

use serde_json::{Value, json};

use crate::client::{Client, build_action_params};
use crate::text::*;

const NOISE: &str = "untitled:noise";
const ONE_HOUR_MS: u64 = 3_600_000;

fn generate_noise() -> String {
    let mut random = fastrand::Rng::with_seed(3);
    (1..=12 * 25).map(|at| if at % 25 == 0 { '\n' } else { random.char('a'..='f') }).collect()
}

fn build_endless_search_params() -> Value {
    json!({"uri": NOISE, "ranges": [lines(0, 11)], "algorithm": "chars", "timeoutMs": ONE_HOUR_MS})
}

/// Starts a search that would take an hour.
fn start_endless_search(client: &mut Client) -> u64 {
    client.open(NOISE, "plaintext", &generate_noise());
    let id = client.start_infer(build_endless_search_params());
    client.wait_for_log("worker started");
    id
}

fn assert_best_so_far(session: &Value) {
    assert_eq!(session["stop"], "cancelled");
    assert!(generate_noise().lines().all(|line| is_match(get_best_regex(session), line)), "{session}");
}

#[test]
fn cancelling_a_request_stops_its_worker() {
    let mut client = Client::new();
    let id = start_endless_search(&mut client);
    client.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.wait_for_response(id).unwrap_err()["code"], -32800);
    client.wait_for_log("worker stopped");
    assert_eq!(client.get_session(NOISE), Value::Null);
}

#[test]
fn stopping_gives_the_best_so_far_on_the_lines_where_the_examples_are_now() {
    let mut client = Client::new();
    let id = start_endless_search(&mut client);
    client.change(NOISE, 2, cursor(0, 0), "first\n");
    client.notify("rexample/stop", json!({}));
    let session = client.wait_for_response(id).unwrap();
    assert_best_so_far(&session);
    assert_eq!(session["examples"], json!([range(1, 0, 12, 24)]));
}

#[test]
fn a_long_search_reports_progress_that_can_be_cancelled() {
    for own_token in [None, Some(json!("mine"))] {
        let mut client =
            Client::with_initialize_params(json!({"capabilities": {"window": {"workDoneProgress": true}}}));
        client.open(NOISE, "plaintext", &generate_noise());
        let params = json!({"command": "rexample.infer", "arguments": [build_endless_search_params()], "workDoneToken": own_token});
        let id = client.start_request("workspace/executeCommand", params);
        let token = own_token
            .unwrap_or_else(|| client.answer_request("window/workDoneProgress/create", Value::Null)["token"].take());
        let begin = json!({"kind": "begin", "title": "Inferring a regex", "cancellable": true});
        assert_eq!(client.wait_for_notification("$/progress"), json!({"token": token, "value": begin}));
        client.notify("window/workDoneProgress/cancel", json!({"token": token}));
        assert_best_so_far(&client.wait_for_response(id).unwrap());
        client.wait_for(|message| message["params"]["value"]["kind"] == "end");
        client.discard_messages("$/progress");
    }
}

#[test]
fn a_request_may_be_cancelled_while_the_server_waits_for_the_client() {
    let mut client = Client::with_initialize_params(json!({"capabilities": {"window": {"workDoneProgress": true}}}));
    let id = start_endless_search(&mut client);
    let create = client.wait_for(|message| message["method"] == "window/workDoneProgress/create");
    client.notify("$/cancelRequest", json!({"id": id}));
    client.wait_for_response(id).unwrap_err();
    client.send(json!({"id": create["id"], "result": null}));
    assert_eq!(client.wait_for_notification("$/progress")["value"]["kind"], "begin");
    assert_eq!(client.wait_for_notification("$/progress")["value"]["kind"], "end");
}

#[test]
fn other_requests_are_answered_while_many_searches_run() {
    let mut client = open_jobs_log(Client::new());
    let mut ids = vec![start_endless_search(&mut client)];
    ids.extend((0..5).map(|_| client.start_infer(build_endless_search_params())));
    client.infer(LOG, &[lines(0, 2)]);
    assert!(client.hover(LOG, 0, 0).unwrap().contains("5 of 8 lines match"));
    client.notify("rexample/stop", json!({"uri": NOISE}));
    for id in ids {
        assert_best_so_far(&client.wait_for_response(id).unwrap());
    }
}

#[test]
fn the_later_request_sets_the_session_whichever_ends_first() {
    let mut client = Client::new();
    let slow = start_endless_search(&mut client);
    client.infer(NOISE, &[lines(0, 0)]);
    client.notify("rexample/stop", json!({}));
    client.wait_for_response(slow).unwrap();
    assert_eq!(client.request("rexample/session", json!({"uri": NOISE}))["examples"], json!([range(0, 0, 0, 24)]));
}

#[test]
fn an_edit_ends_the_search_for_a_menu_and_no_edit_is_offered() {
    let options = json!({"algorithm": "chars", "timeoutMs": ONE_HOUR_MS});
    let mut client = Client::with_initialize_params(json!({"capabilities": {}, "initializationOptions": options}));
    client.open(NOISE, "plaintext", &generate_noise());
    let id = client.start_request("textDocument/codeAction", build_action_params(NOISE, lines(0, 11), 1));
    client.change(NOISE, 2, cursor(0, 0), "first\n");
    assert_eq!(client.wait_for_response(id).unwrap_err()["code"], -32801);
}

#[test]
fn closing_a_document_stops_its_search() {
    let mut client = Client::new();
    let id = start_endless_search(&mut client);
    client.close(NOISE);
    client.wait_for_response(id).unwrap_err();
}

#[test]
fn a_time_limit_ends_the_search() {
    let mut client = Client::new();
    client.open(NOISE, "plaintext", &generate_noise());
    let mut argument = build_endless_search_params();
    argument["timeoutMs"] = json!(20);
    let id = client.start_infer(argument);
    assert_eq!(client.wait_for_response(id).unwrap()["stop"], "timeout");
}

#[test]
fn the_server_exits_during_a_search() {
    let mut client = Client::new();
    start_endless_search(&mut client);
    client.close_stdin();
    assert_eq!(client.wait_for_exit().0.code(), Some(0));

    let mut client = Client::new();
    start_endless_search(&mut client);
    client.notify("exit", Value::Null);
    assert_eq!(client.wait_for_exit().0.code(), Some(1));

    let mut client = Client::new();
    let search = start_endless_search(&mut client);
    let shutdown = client.start_request("shutdown", Value::Null);
    client.wait_for_response(search).unwrap();
    client.notify("exit", json!({}));
    assert_eq!(client.wait_for_response(shutdown), Ok(Value::Null));
    assert_eq!(client.wait_for_exit().0.code(), Some(0));
}
