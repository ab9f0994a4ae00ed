//! Code actions, in a client with no plugin.

use serde_json::{Value, json};

use crate::client::{Client, build_action_params};
use crate::text::*;

#[test]
fn accepting_a_candidate_inserts_it_below_and_changes_nothing_else() {
    let mut client = open_jobs_log(Client::new());
    let menu = client.request_code_actions(LOG, lines(0, 2));
    let title = get_titles(&menu)[0];
    assert!(title.starts_with("Insert regex (5 of 8 lines match): ") && title.ends_with(JOB_DONE), "{title}");
    assert_eq!(menu[0]["edit"]["documentChanges"][0]["textDocument"]["version"], 1);
    client.accept_action(&menu[0]);
    assert_eq!(client.get_text(LOG), JOBS.replace("job 4 done\n", &format!("job 4 done\n{JOB_DONE}\n")));
    assert_eq!(client.request("rexample/session", json!({"uri": LOG}))["examples"], json!([range(0, 0, 2, 10)]));
}

#[test]
fn the_new_line_ends_like_the_others_even_at_the_end_of_the_text() {
    for line_break in ["\n", "\r\n", "\r"] {
        let mut client = Client::new();
        let text = ["job 17 done", "job 203 done", "job 4 done"].join(line_break);
        client.open(LOG, "log", &text);
        let menu = client.request_code_actions(LOG, range(0, 0, 2, 10));
        client.accept_action(&menu[0]);
        let regex = if line_break == "\r\n" { JOB_DONE.replace('$', r"\r?$") } else { JOB_DONE.to_owned() };
        assert_eq!(client.get_text(LOG), format!("{text}{line_break}{regex}"));
    }
}

#[test]
fn a_client_without_versioned_edits_gets_plain_ones() {
    let mut client = open_jobs_log(Client::with_initialize_params(json!({"capabilities": {}})));
    let edit = json!({"changes": {LOG: [{"range": cursor(2, 10), "newText": format!("\n{JOB_DONE}")}]}});
    assert_eq!(client.request_code_actions(LOG, lines(0, 2))[0]["edit"], edit);
}

#[test]
fn an_automatic_request_gets_an_action_only_for_several_lines_and_runs_no_search() {
    let mut client = open_jobs_log(Client::new());
    for quiet in [cursor(1, 3), range(1, 4, 1, 7), lines(1, 1)] {
        assert_eq!(client.request_automatic_code_actions(LOG, quiet), [] as [Value; 0]);
    }
    assert_eq!(get_titles(&client.request_automatic_code_actions(LOG, lines(0, 2))), ["Infer regex from selection"]);
    client.close_stdin();
    assert!(!client.wait_for_exit().1.contains("worker"));
}

#[test]
fn the_automatic_action_inserts_the_best_candidate() {
    let mut client = open_jobs_log(Client::new());
    let command = client.request_automatic_code_actions(LOG, lines(0, 2))[0]["command"].take();
    let id = client.start_request("workspace/executeCommand", command);
    let asked = client.answer_request("workspace/applyEdit", json!({"applied": true}));
    client.wait_for_response(id).unwrap();
    client.apply(&asked["edit"]["documentChanges"][0]);
    assert_eq!(client.get_text(LOG).lines().nth(3), Some(JOB_DONE));
}

#[test]
fn nothing_is_offered_for_a_cursor_a_blank_selection_or_another_kind() {
    let mut client = open_jobs_log(Client::new());
    client.open("untitled:blank", "plaintext", "\n  \n\n");
    assert!(client.request_code_actions(LOG, cursor(1, 3)).is_empty());
    assert!(client.request_code_actions("untitled:blank", lines(0, 2)).is_empty());
    for kind in ["quickfix", "source.fixAll", "refactor.extract"] {
        let mut params = build_action_params(LOG, lines(0, 2), 1);
        params["context"]["only"] = json!([kind]);
        assert_eq!(client.request("textDocument/codeAction", params), json!([]));
    }
}

#[test]
fn a_menu_that_was_dismissed_leaves_nothing_behind() {
    let mut client = open_jobs_log(Client::new());
    client.request_code_actions(LOG, lines(0, 2));
    assert!(client.request_code_actions(LOG, cursor(4, 0)).is_empty());
    assert_eq!(client.hover(LOG, 1, 1), None);
}

#[test]
fn actions_refine_the_regex_and_then_offer_the_refined_one() {
    let mut client = create_client_with_session();
    let menu = client.request_code_actions(LOG, cursor(4, 2));
    assert_eq!(
        get_titles(&menu),
        ["Add as regex example", "Add as regex counter-example", "Forget the regex examples"]
    );
    client.accept_action(&menu[0]);
    let told = client.wait_for_notification("window/showMessage");
    assert!(told["message"].as_str().unwrap().starts_with("6 of 8 lines match: ^job"), "{told}");

    let menu = client.request_code_actions(LOG, lines(5, 5));
    client.accept_action(find_action(&menu, "Add as regex counter-example"));
    client.wait_for_notification("window/showMessage");
    for place in [cursor(0, 1), lines(0, 2)] {
        let menu = client.request_code_actions(LOG, place);
        let regex = menu[0]["edit"]["documentChanges"][0]["edits"][0]["newText"].as_str().unwrap().trim_start();
        assert!(is_match(regex, "job 58 died") && !is_match(regex, "job 9001 done"), "{regex}");
    }

    let menu = client.request_code_actions(LOG, cursor(6, 0));
    client.accept_action(find_action(&menu, "Forget"));
    assert!(client.request_code_actions(LOG, cursor(0, 1)).is_empty());
}

#[test]
fn an_action_from_before_an_edit_is_refused() {
    let mut client = create_client_with_session();
    let actions = [
        client.request_automatic_code_actions(LOG, lines(0, 2)).remove(0),
        client.request_code_actions(LOG, cursor(4, 2)).remove(0),
    ];
    client.change(LOG, 2, cursor(0, 0), "new line\n");
    for action in actions {
        client.accept_action(&action);
        assert_eq!(
            client.wait_for_notification("window/showMessage")["message"],
            "rexample: the text has changed since: try again"
        );
    }
}

#[test]
fn the_last_regex_is_offered_in_another_document() {
    let mut client = create_client_with_session();
    client.open("file:///Main.java", "java", "var p = Pattern.compile();\n");
    let menu = client.request_code_actions("file:///Main.java", cursor(0, 24));
    client.accept_action(find_action(&menu, "Insert last regex"));
    assert_eq!(client.get_text("file:///Main.java"), "var p = Pattern.compile(\"^job \\\\d+ done$\");\n");
}

#[test]
fn the_last_regex_can_be_inserted_by_a_command() {
    let mut client = create_client_with_session();
    client.open("file:///a.py", "python", "re.compile()");
    let argument = json!({"kind": "insert", "uri": "file:///a.py", "version": 1, "range": cursor(0, 11)});
    let id = client
        .start_request("workspace/executeCommand", json!({"command": "rexample.action", "arguments": [argument]}));
    let asked = client.answer_request("workspace/applyEdit", json!({"applied": true}));
    client.wait_for_response(id).unwrap();
    client.apply(&asked["edit"]["documentChanges"][0]);
    assert_eq!(client.get_text("file:///a.py"), format!("re.compile(r\"{JOB_DONE}\")"));
}

#[test]
fn a_search_that_fails_says_why_in_the_menu() {
    let mut client = Client::new();
    client.open(LOG, "log", &format!("{}\nb\n", "a".repeat(200_000)));
    let menu = client.request_code_actions(LOG, lines(0, 1));
    assert!(get_titles(&menu)[0].starts_with("No regex: ") && get_titles(&menu)[0].contains("100 KB"), "{menu:?}");
}

#[test]
fn the_cursor_of_helix_is_no_selection() {
    let mut client =
        open_jobs_log(Client::with_initialize_params(json!({"capabilities": {}, "clientInfo": {"name": "helix"}})));
    assert!(client.request_code_actions(LOG, range(0, 4, 0, 5)).is_empty());
    assert!(client.request_code_actions(LOG, range(0, 11, 1, 0)).is_empty());
    assert!(!client.request_code_actions(LOG, range(0, 4, 0, 6)).is_empty());
}
