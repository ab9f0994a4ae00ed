//! A regex in source code, tried on another document.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

const SCRIPT: &str = "file:///parser.py";

fn create_client_with_trial() -> Client {
    let mut client = open_jobs_log(Client::new());
    client.open(SCRIPT, "python", "import re\nx = re.compile(r'died')\n");
    let trial = client.request("rexample/try", json!({"uri": SCRIPT, "position": cursor(1, 18)["end"], "target": LOG}));
    assert_eq!(
        trial,
        json!({"uri": SCRIPT, "line": 1, "target": LOG, "regex": "died", "summary": "1 of 8 lines match"})
    );
    client
}

#[test]
fn the_matches_follow_edits_of_the_regex() {
    let mut client = create_client_with_trial();
    assert_eq!(client.get_matches(LOG)["matches"], json!([range(4, 7, 4, 11)]));
    let edits = [
        (cursor(0, 0), "# first\n", "1 of 8 lines match", 1),
        (range(2, 17, 2, 21), "", "no regex", 0),
        (cursor(2, 17), "(d", "invalid regex", 0),
        (cursor(2, 19), ")", "8 of 8 lines match (9 matches)", 9),
        (lines(2, 2), "", "no regex", 0),
        (cursor(2, 0), "x = re.compile(r'(d)')\n", "8 of 8", 9),
    ];
    for (range, text, summary, count) in edits {
        client.change(SCRIPT, 2, range, text);
        let trial = client.request("rexample/trial", json!({}));
        assert!(trial["summary"].as_str().unwrap().starts_with(summary), "{trial}");
        assert_eq!(client.get_matches(LOG)["matches"].as_array().unwrap().len(), count);
    }
    assert!(client.hover(SCRIPT, 2, 18).unwrap().contains("jobs.log"));
}

#[test]
fn it_ends_with_clear_a_new_session_or_closing() {
    let ends: [fn(&mut Client); 3] = [
        |client| drop(client.request("rexample/clear", json!({"uri": SCRIPT}))),
        |client| drop(client.infer(LOG, &[lines(0, 2)])),
        |client| client.close(LOG),
    ];
    for end in ends {
        let mut client = create_client_with_trial();
        end(&mut client);
        assert_eq!(client.request("rexample/trial", json!({})), Value::Null);
    }
}

#[test]
fn it_needs_a_regex() {
    let error =
        create_client_with_trial().try_request("rexample/try", json!({"uri": SCRIPT, "position": cursor(0, 2)["end"]}));
    assert_eq!(error.unwrap_err()["message"], "there is no regex under the cursor");
}

#[test]
fn the_hover_explains_the_regex_and_its_near_misses() {
    let mut client = create_client_with_trial();
    client.change(SCRIPT, 2, range(1, 17, 1, 21), "^job ([0-9]+) done(?:```)?$");
    let hover = client.hover(SCRIPT, 1, 18).unwrap();
    for expected in ["group 1: a digit, 1 or more times", "5: fails at ` done`", "\naccepts \"job ", "\n````text\n^  "]
    {
        assert!(hover.contains(expected), "{expected:?} is not in {hover}");
    }
}
