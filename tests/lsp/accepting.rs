//! What happens after a candidate is accepted.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

const SCRIPT: &str = "file:///a.py";

/// A client that has accepted the best candidate for the first three lines. It stands on the fourth.
fn create_client_with_accepted_regex() -> Client {
    let mut client = open_jobs_log(Client::new());
    let menu = client.request_code_actions(LOG, lines(0, 2));
    client.accept_action(&menu[0]);
    client
}

#[test]
fn the_inserted_regex_is_no_evidence() {
    let fixture = include_str!("../../fixtures/app.log");
    let refined = |accepts: bool| {
        let mut client = Client::new();
        client.open(LOG, "log", fixture);
        let menu = client.request_code_actions(LOG, lines(1546, 1547));
        client.accept_action(&if accepts { menu[0].clone() } else { json!({"command": menu[0]["command"]}) });
        let session = client.request("rexample/refine", json!({"uri": LOG, "ranges": [cursor(20, 0)]}));
        (get_best_regex(&session).to_owned(), session["candidates"][0]["matches"].clone())
    };
    assert_eq!(refined(true), refined(false));
}

#[test]
fn the_inserted_regex_is_no_example_and_no_match_even_after_an_undo_and_a_redo() {
    let mut client = create_client_with_accepted_regex();
    let inserted = client.get_text(LOG).lines().nth(3).unwrap().to_owned();
    client.change(LOG, 3, lines(3, 3), "");
    client.change(LOG, 4, cursor(3, 0), &format!("{inserted}\n"));
    let session = client.infer(LOG, &[lines(0, 8)]);
    assert_eq!(session["examples"], json!([range(0, 0, 2, 10), range(4, 0, 8, 11)]));
    assert_eq!(session["candidates"][0]["matches"], 8);
    let error = client.try_request("rexample/refine", json!({"uri": LOG, "ranges": [cursor(3, 2)]})).unwrap_err();
    assert!(error["message"].as_str().unwrap().contains("inserted regex"), "{error}");

    let session = client.infer(LOG, &[range(0, 0, 0, 3), range(1, 0, 1, 3)]);
    for found in
        [client.get_matches(LOG), client.request("rexample/matches", json!({"uri": LOG, "range": lines(0, 5)}))]
    {
        let on_line = |line| found["matches"].as_array().unwrap().iter().any(|it| it["start"]["line"] == line);
        assert!(on_line(2) && !on_line(3), "{} in {found}", get_best_regex(&session));
    }
}

#[test]
fn a_candidate_accepted_on_the_inserted_regex_replaces_it() {
    let mut client = create_client_with_accepted_regex();
    let refined = client.request("rexample/refine", json!({"uri": LOG, "ranges": [cursor(5, 0)]}));
    let menu = client.request_code_actions(LOG, cursor(3, 2));
    client.accept_action(&menu[0]);
    assert_eq!(
        client.get_text(LOG),
        JOBS.replace("job 4 done\n", &format!("job 4 done\n{}\n", get_best_regex(&refined)))
    );
    assert_eq!(client.infer(LOG, &[lines(2, 3)])["examples"], json!([range(2, 0, 2, 10)]));
}

#[test]
fn a_copied_regex_that_is_pasted_is_no_example() {
    let mut client = create_client_with_session();
    let copied = client.request("rexample/render", json!({"uri": LOG}));
    client.change(LOG, 2, cursor(0, 0), &format!("{}\n", copied["text"].as_str().unwrap()));
    assert_eq!(client.infer(LOG, &[lines(0, 3)])["examples"], json!([range(1, 0, 3, 10)]));
}

#[test]
fn hover_shows_the_accepted_candidate_though_the_selection_has_grown() {
    let mut client = open_jobs_log(Client::new());
    let menu = client.request_code_actions(LOG, lines(0, 2));
    client.accept_action(menu.last().unwrap());
    let accepted = client.get_text(LOG).lines().nth(3).unwrap().to_owned();
    client.request_automatic_code_actions(LOG, lines(0, 3));
    for line in [0, 3] {
        assert!(client.hover(LOG, line, 2).unwrap().contains(&format!("\n{accepted}\n")));
    }
}

#[test]
fn hover_shows_the_candidate_that_was_chosen_for_several_selections() {
    let mut client = open_jobs_log(Client::new());
    client.request_code_actions(LOG, lines(0, 0));
    let session = client.infer(LOG, &[lines(0, 0), lines(1, 1), lines(2, 2)]);
    let last = session["candidates"].as_array().unwrap().len() - 1;
    client.request("rexample/choose", json!({"uri": LOG, "candidate": last}));
    client.request_automatic_code_actions(LOG, lines(0, 0));
    let regex = session["candidates"][last]["regex"].as_str().unwrap();
    assert!(client.hover(LOG, 0, 2).unwrap().contains(&format!("\n{regex}\n")));
}

#[test]
fn accepting_in_source_code_edits_nothing_and_the_regex_goes_where_the_cursor_is() {
    let code = "f(\n    job_17,\n    job_203,\n)\nre.compile()\n";
    for (uri, language) in [(SCRIPT, "python"), ("file:///a.cpp", "cpp"), ("file:///a.toml", "plaintext")] {
        let mut client = Client::new();
        client.open(uri, language, code);
        let menu = client.request_code_actions(uri, range(1, 4, 1, 10));
        client.accept_action(&menu[0]);
        assert!(client.wait_for_notification("window/showMessage")["message"].as_str().unwrap().contains("match"));
        assert_eq!(client.get_text(uri), code);
        assert_eq!(client.get_session(uri)["insertsBelow"], false);
        assert!(client.try_request("rexample/insert", json!({"uri": uri})).is_err());
        let menu = client.request_code_actions(uri, cursor(4, 11));
        assert_eq!(
            find_action(&menu, "Insert last regex")["edit"]["documentChanges"][0]["edits"][0]["range"],
            cursor(4, 11)
        );
    }
}

#[test]
fn the_last_regex_replaces_a_selection_but_not_its_quotes_or_brackets() {
    let cases = [
        ("x = re.compile(|old|)", format!("x = re.compile(r\"{JOB_DONE}\")")),
        ("x = re.compile(|r'old'|)", format!("x = re.compile(r\"{JOB_DONE}\")")),
        ("x = re.compile(r'|old|')", format!("x = re.compile(r'{JOB_DONE}')")),
        ("x = re.compile(r|''|)", format!("x = re.compile(r'{JOB_DONE}')")),
        ("x = re.compile|()|", format!("x = re.compile(r\"{JOB_DONE}\")")),
    ];
    let mut client = create_client_with_session();
    for (before, after) in cases {
        client.open(SCRIPT, "python", &before.replace('|', ""));
        let selected = range(0, before.find('|').unwrap() as u32, 0, before.rfind('|').unwrap() as u32 - 1);
        let edit: Value = client.request("rexample/insert", json!({"uri": SCRIPT, "ranges": [selected]}));
        let menu = client.request_code_actions(SCRIPT, selected);
        assert_eq!(find_action(&menu, "Insert last regex")["edit"]["documentChanges"][0], edit);
        client.apply(&edit);
        assert_eq!(client.get_text(SCRIPT), after);
    }
}

#[test]
fn the_last_regex_finds_matches_in_a_document_with_no_session() {
    let mut client = create_client_with_session();
    client.open("file:///old.log", "log", "idle\njob 5 done\n");
    let found = client.request("rexample/matches", json!({"uri": "file:///old.log", "orLast": true}));
    assert_eq!(found["matches"], json!([range(1, 0, 1, 10)]));
}

#[test]
fn a_search_takes_the_short_form_only_while_it_finds_the_same_lines() {
    let mut client = open_jobs_log(Client::new());
    let candidate = client.infer(LOG, &[lines(0, 2)])["candidates"][0].take();
    let for_search =
        |client: &mut Client| client.request("rexample/render", json!({"uri": LOG, "short": true}))["text"].take();
    assert_eq!(&for_search(&mut client), candidate.get("short").unwrap_or(&candidate["regex"]));
    client.change(LOG, 2, cursor(8, 0), "job 5 done?\nno job 5 done\njob x done\n");
    let regex = for_search(&mut client);
    assert_eq!(
        client.get_text(LOG).lines().filter(|line| is_match(regex.as_str().unwrap(), line)).count(),
        5,
        "{regex}"
    );
}
