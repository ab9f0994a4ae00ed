//! Settings, by each way that they arrive.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

const POSIX: &str = "^job [0-9]+ done$";

fn send_settings(client: &mut Client, section: Value) {
    client.notify("workspace/didChangeConfiguration", json!({"settings": {"rexample": section}}));
}

#[test]
fn initialization_options_hold_until_a_setting_replaces_them() {
    for options in [json!({"flavor": "posix-ere"}), json!({"rexample": {"flavor": "posix-ere"}})] {
        let mut client = open_jobs_log(Client::with_initialize_params(
            json!({"capabilities": {}, "initializationOptions": options}),
        ));
        send_settings(&mut client, json!({"alpha": 0.5, "patterns": [], "serverPath": "/bin/rexample"}));
        client.notify("workspace/didChangeConfiguration", json!({"settings": {"python": {"strict": true}}}));
        assert_eq!(get_best_regex(&client.infer(LOG, &[lines(0, 2)])), POSIX);
        send_settings(&mut client, json!({"flavor": "auto"}));
        assert_eq!(get_best_regex(&client.infer(LOG, &[lines(0, 2)])), JOB_DONE);
    }
}

#[test]
fn a_request_waits_for_settings_that_the_client_has_announced() {
    let mut client =
        open_jobs_log(Client::with_initialize_params(json!({"capabilities": {"workspace": {"configuration": true}}})));
    assert_eq!(
        client.answer_request("workspace/configuration", json!([null])),
        json!({"items": [{"section": "rexample"}]})
    );
    client.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    let id = client.start_infer(json!({"uri": LOG, "ranges": [lines(0, 2)]}));
    client.answer_request("workspace/configuration", json!([{"flavor": "posix-ere"}]));
    assert_eq!(get_best_regex(&client.wait_for_response(id).unwrap()), POSIX);
}

#[test]
fn a_client_that_never_answers_about_settings_is_still_served() {
    let mut client =
        open_jobs_log(Client::with_initialize_params(json!({"capabilities": {"workspace": {"configuration": true}}})));
    client.wait_for_notification("workspace/configuration");
    assert_eq!(get_best_regex(&client.infer(LOG, &[lines(0, 2)])), JOB_DONE);
}

#[test]
fn a_bad_setting_is_reported_once_by_name_and_the_others_apply() {
    let mut client = open_jobs_log(Client::new());
    let bad = [
        ("algorithm", json!("magic"), "chars, edsm"),
        ("alpha", json!(7), "from 0 to 1"),
        ("captures", json!("yes"), "boolean"),
        ("dialect", json!("python"), "no such setting"),
        ("literal", json!("cobol"), "python"),
        ("patterns", json!({"ticket": "(unclosed"}), "ticket"),
        ("timeoutMs", json!(-1), "milliseconds"),
    ];
    for (key, value, hint) in bad {
        for _ in 0..2 {
            send_settings(&mut client, json!({key: value, "flavor": "posix-ere"}));
        }
        let message = client.wait_for_notification("window/showMessage")["message"].as_str().unwrap().to_owned();
        assert!(message.starts_with(&format!("rexample.{key}: ")) && message.contains(hint), "{message}");
        assert_eq!(get_best_regex(&client.infer(LOG, &[lines(0, 2)])), POSIX);
    }
}

#[test]
fn literal_and_captures_shape_what_is_inserted() {
    let mut client = open_jobs_log(Client::new());
    client.request_code_actions(LOG, lines(0, 2));
    send_settings(&mut client, json!({"literal": "python", "captures": true}));
    let menu = client.request_code_actions(LOG, lines(0, 2));
    client.accept_action(&menu[0]);
    assert!(client.get_text(LOG).contains("\nr\"^job (?P<"));

    send_settings(&mut client, json!({"literal": "none"}));
    client.open("file:///a.sh", "shellscript", "");
    let edit = client.request("rexample/insert", json!({"uri": "file:///a.sh", "positions": [cursor(0, 0)["end"]]}));
    assert_eq!(edit["edits"][0]["newText"], POSIX);
}

#[test]
fn the_algorithm_and_user_patterns_reach_the_search() {
    let mut client = Client::new();
    client.open(LOG, "log", "abc\nabcabc\nabcabcabc\nticket QX-1\nticket QX-22\n");
    send_settings(&mut client, json!({"algorithm": "chars"}));
    assert_eq!(get_best_regex(&client.infer(LOG, &[lines(0, 2)])).replace("?:", ""), "^(abc)+$");
    send_settings(&mut client, json!({"captures": true, "patterns": {"issue": r"[A-Z]{2}-\d+"}}));
    assert!(get_best_regex(&client.infer(LOG, &[lines(3, 4)])).contains("<issue>"));
}
