//! Repeating the edit of a line.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

const CODE: &str = "file:///calls.py";
const CALLS: &str = "x = size(a)\n\n  n = list.size(b) + 1\n# 🚀 size(c) + map.size(d)\n";

/// Has the first `size` typed over with `len`, key by key.
fn create_client_with_edit(mut client: Client) -> Client {
    client.open(CODE, "python", CALLS);
    client.change(CODE, 2, range(0, 4, 0, 8), "");
    (0..).zip(["l", "e", "n"]).for_each(|(at, key)| client.change(CODE, 3 + i64::from(at), cursor(0, 4 + at), key));
    client
}

fn get_edit_ranges(edits: &Value) -> Vec<Value> {
    edits.as_array().unwrap().iter().map(|edit| edit["range"].clone()).collect()
}

#[test]
fn the_action_carries_every_change_for_one_version() {
    let mut client = create_client_with_edit(Client::new());
    assert_eq!(
        (client.request_automatic_code_actions(CODE, cursor(0, 7)), client.request_code_actions(CODE, cursor(2, 0))),
        (vec![], vec![])
    );
    let menu = client.request_code_actions(CODE, cursor(0, 7));
    assert_eq!(get_titles(&menu), [r"Repeat this edit in 3 other places: \bsize\b → len"]);
    let edit = &menu[0]["edit"]["documentChanges"][0];
    assert_eq!(edit["textDocument"]["version"], 5);
    assert_eq!(get_edit_ranges(&edit["edits"]), [range(2, 11, 2, 15), range(3, 5, 3, 9), range(3, 19, 3, 23)]);
}

#[test]
fn a_skipped_match_narrows_the_rule() {
    let mut client = create_client_with_edit(Client::new());
    let repeated = client.request("rexample/repeat", json!({"uri": CODE, "line": 0, "skip": [range(2, 11, 2, 15)]}));
    assert_eq!(
        (get_edit_ranges(&repeated["edits"]), &repeated["summary"]),
        (vec![range(3, 5, 3, 9)], &json!("1 other place"))
    );
}

#[test]
fn the_edit_follows_its_line_and_ends_when_it_is_undone() {
    let mut client = create_client_with_edit(Client::new());
    client.change(CODE, 6, cursor(0, 0), "import a\nimport b\n");
    assert!(client.request_code_actions(CODE, cursor(0, 0)).is_empty());
    find_action(&client.request_code_actions(CODE, cursor(2, 0)), "Repeat this edit in 3");
    client.change(CODE, 7, range(2, 4, 2, 7), "size");
    assert!(client.request_code_actions(CODE, cursor(2, 0)).is_empty());
}

#[test]
fn lines_that_were_edited_alike_are_further_examples() {
    let mut client = Client::new();
    client.open(CODE, "plaintext", "01/01/2020\n02/03/2021\n04/05/2022\nend\n06/07/2023\n08/09/2024\n");
    for (version, (line, width, text)) in (2..).zip([(1, 10, "03.02.2021"), (3, 3, "fin"), (0, 10, "01.01.2020")]) {
        client.change(CODE, version, range(line, 0, line, width), text);
    }
    let edits = client.request("rexample/repeat", json!({"uri": CODE, "line": 0}))["edits"].clone();
    assert_eq!((&edits[0]["newText"], get_edit_ranges(&edits).len()), (&json!("05.04."), 3));
}

#[test]
fn without_versioned_edits_a_command_checks_the_version() {
    let mut client = create_client_with_edit(Client::with_initialize_params(json!({"capabilities": {}})));
    let action = client.request_code_actions(CODE, cursor(0, 7)).remove(0);
    assert_eq!(action.get("edit"), None);
    let running = client.start_request("workspace/executeCommand", action["command"].clone());
    let applied = client.answer_request("workspace/applyEdit", json!({"applied": true}));
    assert_eq!(get_edit_ranges(&applied["edit"]["changes"][CODE]).len(), 3);
    client.wait_for_response(running).unwrap();

    client.change(CODE, 6, cursor(1, 0), "\n");
    client.request("workspace/executeCommand", action["command"].clone());
    assert!(client.wait_for_notification("window/showMessage")["message"].as_str().unwrap().contains("has changed"));
}

const DATES: &str = "file:///dates.txt";

fn create_client_with_date_edit(mut client: Client) -> Client {
    client.open(DATES, "plaintext", "2024-03-09\n2023-11-30\n2024-03-09\n2022-01-15\n");
    client.change(DATES, 2, range(0, 0, 0, 10), "09.03.2024");
    client
}

#[test]
fn the_literal_rule_is_among_the_candidates() {
    let mut client = create_client_with_date_edit(Client::new());
    let best = client.request("rexample/repeat", json!({"uri": DATES, "line": 0}));
    let candidates = best["candidates"].as_array().unwrap();
    let index = candidates.iter().position(|candidate| candidate["isLiteral"] == true).unwrap();
    assert_eq!(
        (&candidates[0]["count"], &candidates[index]["count"], &best["notes"]),
        (&json!(3), &json!(1), &json!([]))
    );

    let literal = client.request("rexample/repeat", json!({"uri": DATES, "line": 0, "candidate": index}));
    assert_eq!(get_edit_ranges(&literal["edits"]), [range(2, 0, 2, 10)]);
    assert_eq!(literal["notes"][1], r#"2 similar values are unchanged: "2023-11-30", "2022-01-15""#);

    let menu = client.request_code_actions(DATES, cursor(0, 0));
    let action = find_action(&menu, "Repeat this edit in 1 other place (literal)");
    assert_eq!(action["edit"]["documentChanges"][0]["edits"], literal["edits"]);
}

#[test]
fn the_command_of_an_action_applies_its_candidate() {
    let mut client = create_client_with_date_edit(Client::with_initialize_params(json!({"capabilities": {}})));
    let action = client.request_code_actions(DATES, cursor(0, 0)).pop().unwrap();
    let running = client.start_request("workspace/executeCommand", action["command"].clone());
    let applied = client.answer_request("workspace/applyEdit", json!({"applied": true}));
    assert_eq!(get_edit_ranges(&applied["edit"]["changes"][DATES]), [range(2, 0, 2, 10)]);
    client.wait_for_response(running).unwrap();
}

#[test]
fn each_skip_yields_a_subset_of_the_previous_edits() {
    let text = "raise Stale(job)\nexcept Stale:\n  raise Stale(key)\nimport Stale, Fresh\nx = errors.Stale(a)\n\
                raise Fresh(job)\n# Stale is raised\nf(Stale, Stale)\nraise Stale\ny = Stale(b)\n";
    let mut client = Client::new();
    client.open(CODE, "python", text);
    client.change(CODE, 2, range(0, 6, 0, 11), "Expired");
    let mut request_edits = |skip: &[Value]| {
        let response = client.request("rexample/repeat", json!({"uri": CODE, "line": 0, "skip": skip}));
        response["edits"].as_array().unwrap().clone()
    };
    for stride in [1, 4, 7] {
        let (mut skip, mut previous) = (Vec::new(), request_edits(&[]));
        assert_eq!(previous.len(), 9);
        while !previous.is_empty() {
            let skipped = previous.remove((skip.len() + 1) * stride % previous.len());
            skip.push(skipped["range"].clone());
            let edits = request_edits(&skip);
            assert!(edits.iter().all(|edit| previous.contains(edit)), "{skip:?}: {edits:?}");
            previous = edits;
        }
    }
}
