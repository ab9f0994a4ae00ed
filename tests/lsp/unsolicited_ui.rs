//! What someone sees who has not asked for a regex.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

fn create_client_with_settings(settings: Value) -> Client {
    Client::with_initialize_params(json!({"capabilities": {}, "initializationOptions": settings}))
}

#[test]
fn the_light_bulb_is_for_logs_unless_a_setting_says_otherwise() {
    let documents = [
        ("file:///a.log", "plaintext", true),
        ("file:///a.log.1", "", true),
        ("file:///var/log/syslog", "", true),
        ("output:tasks", "Log", true),
        ("file:///notes.txt", "plaintext", false),
        ("file:///log.py", "python", false),
        ("file:///catalog", "", false),
    ];
    for setting in ["logs", "always", "never"] {
        let mut client = create_client_with_settings(json!({"lightBulb": setting}));
        for (uri, language, is_log) in documents {
            client.open(uri, language, JOBS);
            let has_bulb = !client.request_automatic_code_actions(uri, lines(0, 2)).is_empty();
            assert_eq!(has_bulb, setting == "always" || setting == "logs" && is_log, "{uri}, {setting}");
            assert!(get_titles(&client.request_code_actions(uri, lines(0, 2)))[0].contains("lines match"));
        }
    }
}

#[test]
fn a_selection_has_a_hover_once_it_is_asked_about_and_while_it_lasts() {
    let mut client = open_jobs_log(Client::new());
    client.request_automatic_code_actions(LOG, lines(0, 2));
    assert_eq!(client.hover(LOG, 1, 5), None);
    client.request_code_actions(LOG, lines(0, 2));
    client.request_automatic_code_actions(LOG, lines(0, 2));
    assert!(client.hover(LOG, 1, 5).unwrap().contains("5 of 8 lines match"));
    assert_eq!(client.hover(LOG, 3, 0), None);
    client.request_automatic_code_actions(LOG, lines(0, 1));
    assert_eq!(client.hover(LOG, 1, 5), None);
}

#[test]
fn each_unsolicited_hover_has_a_setting() {
    for is_on in [true, false] {
        let mut client =
            open_jobs_log(create_client_with_settings(json!({"hoverSelections": is_on, "hoverRegexes": is_on})));
        client.request_automatic_code_actions(LOG, lines(0, 2));
        client.open("file:///a.py", "python", "re.compile(r'job')\n");
        assert_eq!([client.hover(LOG, 1, 5).is_some(), client.hover("file:///a.py", 0, 14).is_some()], [is_on; 2]);
    }
}

#[test]
fn a_menu_does_not_wait_for_a_long_search_and_offers_to_go_on_with_it() {
    let mut client = open_jobs_log(create_client_with_settings(
        json!({"algorithm": "chars", "timeoutMs": 3_600_000, "menuTimeoutMs": null}),
    ));
    let menu = client.request_code_actions(LOG, lines(0, 7));
    assert_eq!(menu.last().unwrap()["command"]["arguments"][0]["kind"], "infer");
    client.wait_for_log("worker stopped");
}

#[test]
fn rows_differ_where_they_start() {
    let mut client = Client::new();
    client.open(LOG, "log", include_str!("../../fixtures/app.log"));
    for first in (0..1900).step_by(100) {
        let session = client.infer(LOG, &[lines(first, first)]);
        let rows = session["candidates"].as_array().unwrap();
        for field in ["gist", "tag"] {
            let distinct: std::collections::HashSet<_> = rows.iter().map(|row| row[field].as_str().unwrap()).collect();
            assert_eq!(distinct.len(), rows.len(), "{session}");
        }
    }
}
