//! One regex for the highlights, counts, searches and table of a document, and the rows that describe it.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

const SCRIPT: &str = "file:///parser.py";

/// Returns a client with a session in the log, on which the regex at `§` in `source` is then tried.
fn start_trial(source: &str) -> Client {
    let (mut client, (line, character)) = (create_client_with_session(), find_cursor(source));
    client.open(SCRIPT, "python", &source.replace('§', ""));
    client.request("rexample/try", json!({"uri": SCRIPT, "position": cursor(line, character)["end"], "target": LOG}));
    client
}

#[test]
fn searching_copying_and_the_table_use_the_tried_regex() {
    let mut client = start_trial(r"re.compile(r'^§JOB (?P<id>\d+) died', re.I)");
    for uri in [LOG, SCRIPT] {
        assert_eq!(client.request("rexample/render", json!({"uri": uri}))["text"], r"^JOB (?P<id>\d+) died");
        assert_eq!(client.request("rexample/table", json!({"uri": LOG, "csv": true}))["text"], "id\n58\n");
    }
    for flavor in ["vscode-find", "rust"] {
        let rendered = client.request("rexample/render", json!({"uri": LOG, "flavor": flavor, "short": true}));
        let matches: Vec<_> = JOBS.lines().filter(|line| is_match(rendered["text"].as_str().unwrap(), line)).collect();
        assert_eq!(matches, ["job 58 died"], "{rendered}");
    }
    client.request("rexample/choose", json!({"uri": LOG, "candidate": 0}));
    assert_eq!(client.request("rexample/render", json!({"uri": LOG}))["text"], JOB_DONE);
}

#[test]
fn a_tried_regex_that_a_search_cannot_express_is_refused() {
    let mut client = start_trial(r"re.compile(r'§(\d)\1')");
    assert_eq!(client.request("rexample/render", json!({"uri": LOG, "flavor": "vscode-find"}))["text"], r"(\d)\1");
    let error = client.try_request("rexample/render", json!({"uri": LOG, "flavor": "rust"})).unwrap_err();
    assert!(error["message"].as_str().unwrap().contains("cannot run the tried regex"), "{error}");
}

#[test]
fn the_tried_regex_survives_edits_around_it() {
    let plain = "a = re.compile(r'idle')\nx = re.compile(r'di§ed')\n";
    let verbose = "x = re.compile(r\"\"\"\n  jo§b\n  [ ]5\n\"\"\", re.X)\n";
    let cases = [
        (plain, cursor(1, 15), "\n    ", 1),
        (plain, lines(1, 1), "pattern = re.compile(r'done')\n", 5),
        (plain, lines(0, 1), "b = re.compile(r'disk')\nc = re.compile(r'done')\ny = re.compile(\"died\")", 1),
        (verbose, lines(1, 1), "", 1),
    ];
    for (source, range, text, expected_count) in cases {
        let mut client = start_trial(source);
        client.change(SCRIPT, 2, range, text);
        for version in 3..5 {
            let trial = client.request("rexample/trial", json!({}));
            assert_eq!(trial["summary"], format!("{expected_count} of 8 lines match"), "{text:?}");
            assert_ne!(trial["regex"], "disk");
            client.change(SCRIPT, version, cursor(0, 0), "import re\n");
        }
    }
}

#[test]
fn undo_takes_back_a_label_of_the_trial() {
    let mut client = start_trial("re.compile(r'do§ne')");
    client.request("rexample/repair", json!({"uri": LOG, "ranges": [cursor(0, 0)]}));
    client.request("rexample/repair", json!({"uri": LOG, "rejectRanges": [cursor(6, 0)]}));
    for expected_count in [2, 1] {
        assert_eq!(client.request("rexample/marks", json!({"uri": LOG})).as_array().unwrap().len(), expected_count);
        client.request("rexample/undo", json!({"uri": LOG}));
    }
    assert!(client.try_request("rexample/undo", json!({"uri": LOG})).is_err());
    assert_eq!(get_best_regex(&client.get_session(LOG)), JOB_DONE);
}

#[test]
fn an_open_table_keeps_its_regex_and_follows_its_document() {
    let mut client = create_client_with_session();
    client.request("rexample/table", json!({"uri": LOG}));
    client.request("rexample/clear", json!({"uri": LOG}));
    client.open("file:///b.log", "log", "disk is full\nfan is slow\n");
    client.infer("file:///b.log", &[lines(0, 0)]);
    client.change(LOG, 2, cursor(8, 0), "job 1 done\n");
    let table = client.request("rexample/table", json!({"uri": LOG, "refresh": true}));
    assert_eq!(table["rows"].as_array().unwrap().len(), 6);
}

#[test]
fn a_search_counts_each_matching_line_once() {
    let rows = (0..60).map(|index| match index % 3 {
        0 => format!("retry {index} of 9, retry again\n"),
        _ => format!("sent {index} of 9, done\n"),
    });
    let (mut client, text) = (Client::new(), rows.collect::<String>());
    client.open(LOG, "log", &text);
    assert_eq!(client.infer(LOG, &[lines(0, 0), lines(3, 3), lines(12, 12)])["candidates"][0]["matches"], 20);
    let rendered = client.request("rexample/render", json!({"uri": LOG, "flavor": "vscode-find", "short": true}));
    let regex = fancy_regex::Regex::new(rendered["text"].as_str().unwrap()).unwrap();
    assert_eq!(text.lines().map(|line| regex.find_iter(line).count()).sum::<usize>(), 20, "{rendered}");
}

#[test]
fn later_candidates_say_how_they_differ_from_the_first() {
    let mut client = Client::new();
    client.open(LOG, "log", include_str!("../../fixtures/editors/jobs.log"));
    let session = client.infer(LOG, &[lines(0, 2)]);
    let (first, others) = session["candidates"].as_array().unwrap().split_first().unwrap();
    assert!(first.get("difference").is_none() && !others.is_empty());
    for other in others {
        let gained_count = other["matches"].as_i64().unwrap() - first["matches"].as_i64().unwrap();
        let expected = match gained_count {
            2.. => format!("also {gained_count} lines such as “"),
            1 => "also the line “".to_owned(),
            0 => "the same lines".to_owned(),
            _ => "without ".to_owned(),
        };
        assert!(other["difference"].as_str().unwrap().starts_with(&expected), "{other}");
    }
}

#[test]
fn a_second_candidate_replaces_the_inserted_one() {
    let mut client = create_client_with_session();
    for captures in [true, false] {
        let edit = client.request("rexample/insert", json!({"uri": LOG, "captures": captures}));
        client.apply(&edit);
    }
    let expected = JOBS.replace("job 4 done\n", &format!("job 4 done\n{JOB_DONE}\n"));
    assert_eq!(client.get_text(LOG), expected);
    let menu = client.request_code_actions(LOG, lines(0, 2));
    client.accept_action(&menu[0]);
    assert_eq!(client.get_text(LOG), expected);
}

#[test]
fn the_flavor_of_the_language_does_not_limit_a_search() {
    let blocks = "fn a() {\n    x\n}\nfn b() {\n    y\n}\n";
    for (uri, language) in [("file:///a.rs", "rust"), ("file:///a.sh", "shellscript")] {
        let mut client = Client::new();
        client.open(uri, language, &format!("{blocks}fn c() {{\n    y\n}}\nfn d() {{\n    z\n}}\n"));
        client.infer(uri, &[lines(0, 2), lines(9, 11)]);
        let session = client.request("rexample/refine", json!({"uri": uri, "rejectRanges": [cursor(4, 0)]}));
        assert_eq!(session["notes"], Value::Null);
        assert_eq!(client.request("rexample/render", json!({"uri": uri}))["text"], get_best_regex(&session));
    }
}
