//! `rexample.infer` and the requests for plugins.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

const HOSTS: &str = "from 10.0.0.7 port 22\n  10.0.0.81\nto 192.168.1.20, then 10.1.2.3\nmask 255.255.255.0\nnone\n";

fn request_refinement(client: &mut Client, wanted: &[Value], unwanted: &[Value]) -> Value {
    client.request("rexample/refine", json!({"uri": LOG, "ranges": wanted, "rejectRanges": unwanted}))
}

#[test]
fn infer_answers_with_the_outcome_and_edits_nothing() {
    let mut client = open_jobs_log(Client::new());
    let session = client.infer(LOG, &[lines(0, 0), lines(2, 2), lines(5, 5)]);
    let first = ["regex", "group", "label", "matches", "summary"].map(|field| &session["candidates"][0][field]);
    assert_eq!(json!(first), json!([JOB_DONE, 0, "balanced", 5, "5 of 8 lines match"]));
    assert_eq!(session["examples"], json!([range(0, 0, 0, 11), range(2, 0, 2, 10), range(5, 0, 5, 13)]));
    assert_eq!(client.request("rexample/session", json!({"uri": LOG})), session);
    assert_eq!(client.get_text(LOG), JOBS);
}

#[test]
fn a_range_means_whole_lines_or_a_fragment() {
    let mut client = Client::new();
    client.open(LOG, "log", "  one 1  \r\n\r\n  two 2\r\nthree 3");
    let (first, third) = (range(0, 0, 0, 9), range(2, 0, 2, 7));
    let cases = [
        (range(0, 2, 0, 7), false, json!([first])),
        (range(0, 0, 1, 0), false, json!([first])),
        (cursor(0, 3), false, json!([first])),
        (range(0, 4, 2, 4), false, json!([first, third])),
        (range(2, 4, 0, 4), false, json!([first, third])),
        (range(0, 9, 3, 0), false, json!([third])),
        (range(0, 2, 2, 2), false, json!([first])),
        (range(3, 0, 99, 99), false, json!([range(3, 0, 3, 7)])),
        (range(0, 2, 0, 5), true, json!([range(0, 2, 0, 5)])),
        (range(2, 6, 3, 0), true, json!([range(2, 6, 2, 7)])),
    ];
    for (selected, fragments, examples) in cases {
        let session = client.infer(LOG, std::slice::from_ref(&selected));
        assert_eq!((&session["fragments"], &session["examples"]), (&json!(fragments), &examples), "{selected}");
    }
}

#[test]
fn later_marks_take_the_kind_of_the_session() {
    let mut client = create_client_with_session();
    assert_eq!(request_refinement(&mut client, &[range(4, 7, 4, 11)], &[])["examples"][1], range(4, 0, 4, 11));

    client.open(LOG, "log", HOSTS);
    let session = client.infer(LOG, &[range(0, 5, 0, 13), lines(1, 1), range(2, 3, 2, 15)]);
    assert_eq!(session["examples"], json!([range(0, 5, 0, 13), range(1, 2, 1, 11), range(2, 3, 2, 15)]));
    assert_eq!(session["candidates"][0]["summary"], "5 matches");
    assert_eq!(request_refinement(&mut client, &[cursor(2, 25)], &[])["examples"][3], range(2, 22, 2, 30));
    assert_eq!(request_refinement(&mut client, &[], &[lines(3, 3)])["counterExamples"][0], range(3, 5, 3, 18));
}

#[test]
fn a_line_that_is_rejected_with_fragments_holds_no_match() {
    let mut client = Client::new();
    client.open(LOG, "log", HOSTS);
    let ranges = [range(0, 5, 0, 13), range(2, 3, 2, 15)];
    let id = client.start_infer(json!({"uri": LOG, "ranges": ranges, "rejectRanges": [lines(3, 4)]}));
    let session = client.wait_for_response(id).unwrap();
    assert!(!is_match(get_best_regex(&session), "mask 255.255.255.0"), "{session}");
}

#[test]
fn one_occurrence_of_a_fragment_may_be_positive_and_another_negative() {
    let mut client = Client::new();
    client.open(LOG, "log", "port 22\npid 22\nport 80\n");
    client.infer(LOG, &[range(0, 5, 0, 7)]);
    let session = request_refinement(&mut client, &[], &[range(1, 4, 1, 6)]);
    assert!(
        is_match(get_best_regex(&session), "port 22") && !is_match(get_best_regex(&session), "pid 22"),
        "{session}"
    );
}

#[test]
fn a_new_label_replaces_the_old_one() {
    let mut client = create_client_with_session();
    let session = request_refinement(&mut client, &[], &[cursor(1, 0)]);
    assert_eq!(session["examples"], json!([range(0, 0, 0, 11), range(2, 0, 2, 10)]));
    assert!(!is_match(get_best_regex(&session), "job 203 done"));
    let session = request_refinement(&mut client, &[cursor(1, 0)], &[]);
    assert_eq!((get_best_regex(&session), &session["counterExamples"]), (JOB_DONE, &json!([])));
}

#[test]
fn a_refinement_that_fails_leaves_the_session_alone() {
    let mut client = create_client_with_session();
    let before = client.request("rexample/session", json!({"uri": LOG}));
    for params in [json!({"uri": LOG, "rejectRanges": [lines(0, 2)]}), json!({"uri": LOG, "ranges": [cursor(8, 0)]})] {
        assert_eq!(client.try_request("rexample/refine", params).unwrap_err()["code"], -32803);
    }
    assert_eq!(client.request("rexample/session", json!({"uri": LOG})), before);
}

#[test]
fn refinements_sent_together_all_count() {
    let mut client = open_jobs_log(Client::new());
    let add = |line| json!({"uri": LOG, "ranges": [cursor(line, 0)]});
    let ids = [0, 1, 2].map(|line| client.start_request("rexample/refine", add(line)));
    client.change(LOG, 2, cursor(0, 0), "first\n");
    for id in ids {
        client.wait_for_response(id).unwrap();
    }
    assert_eq!(client.request("rexample/session", json!({"uri": LOG}))["examples"], json!([range(1, 0, 3, 10)]));
}

#[test]
fn answering_the_question_settles_it() {
    let text = "GET /a 200\nGET /b 200\nGET /c 404\nGET /d 200\nPUT /e 200\nPUT /f 500\n";
    for is_wanted in [true, false] {
        let mut client = Client::new();
        client.open(LOG, "log", text);
        let question = client.infer(LOG, &[lines(0, 1)])["question"].take();
        let line = text.lines().nth(question["range"]["start"]["line"].as_u64().unwrap() as usize).unwrap();
        assert_eq!(question["text"], line);
        let answer = [question["range"].clone()];
        let session = if is_wanted {
            request_refinement(&mut client, &answer, &[])
        } else {
            request_refinement(&mut client, &[], &answer)
        };
        assert_eq!(is_match(get_best_regex(&session), line), is_wanted);
        assert_ne!(session["question"], question);
    }
}

#[test]
fn marks_follow_edits() {
    let mut client = create_client_with_session();
    let mut version = 1;
    let mut examples_after = |range, text| {
        version += 1;
        client.change(LOG, version, range, text);
        client.request("rexample/matches", json!({"uri": LOG}))["examples"].take()
    };
    assert_eq!(examples_after(cursor(0, 0), "a\nb\n"), json!([range(2, 0, 4, 10)]));
    assert_eq!(examples_after(cursor(2, 11), "\nbetween"), json!([range(2, 0, 2, 11), range(4, 0, 5, 10)]));
    assert_eq!(examples_after(range(2, 4, 2, 6), "12345"), json!([range(2, 0, 2, 14), range(4, 0, 5, 10)]));
    assert_eq!(examples_after(lines(1, 4), ""), json!([range(1, 0, 1, 10)]));
    assert_eq!(examples_after(Value::Null, "top\na\njob 4 done\nserver started\n"), json!([range(2, 0, 2, 10)]));
}

#[test]
fn marks_survive_a_client_that_sends_the_whole_text() {
    let mut client = create_client_with_session();
    client.change(LOG, 2, Value::Null, &format!("première\n{JOBS}"));
    assert_eq!(client.request("rexample/session", json!({"uri": LOG}))["examples"], json!([range(1, 0, 3, 10)]));
}

#[test]
fn matches_are_found_by_range_and_up_to_a_limit() {
    let mut client = create_client_with_session();
    let all = [(0, 11), (1, 12), (2, 10), (5, 13), (7, 11)].map(|(line, end)| range(line, 0, line, end));
    let mut found = |mut params: Value| {
        params["uri"] = json!(LOG);
        let mut answer = client.request("rexample/matches", params);
        (answer["matches"].take(), answer["truncated"] == true)
    };
    assert_eq!(found(json!({})), (json!(all), false));
    assert_eq!(found(json!({"limit": 5})), (json!(all), false));
    assert_eq!(found(json!({"limit": 2})), (json!(all[..2]), true));
    assert_eq!(found(json!({"range": range(2, 3, 5, 0)})), (json!(all[2..4]), false));
    assert_eq!(found(json!({"range": range(6, 0, 9999, 0)})), (json!(all[4..]), false));
}

#[test]
fn a_plugin_is_notified_of_every_change_to_the_session() {
    let capabilities = json!({"experimental": {"rexample": true}});
    let mut client = open_jobs_log(Client::with_initialize_params(json!({"capabilities": capabilities})));
    let menu = client.request_code_actions(LOG, lines(0, 2));
    client.accept_action(&menu[1]);
    assert_eq!(client.wait_for_notification("rexample/didChangeSession")["session"]["chosen"], 1);
    let session = client.request("rexample/choose", json!({"uri": LOG, "candidate": 0}));
    assert_eq!(client.wait_for_notification("rexample/didChangeSession"), json!({"uri": LOG, "session": session}));
    let session = request_refinement(&mut client, &[cursor(4, 0)], &[]);
    assert_eq!(client.wait_for_notification("rexample/didChangeSession")["session"], session);
    client.request("rexample/clear", json!({"uri": LOG}));
    assert_eq!(client.wait_for_notification("rexample/didChangeSession"), json!({"uri": LOG, "session": null}));
    assert_eq!(client.request("rexample/matches", json!({"uri": LOG}))["matches"], json!([]));
}

#[test]
fn a_candidate_is_rendered_for_its_target() {
    let mut client = create_client_with_session();
    let mut render = |params| client.request("rexample/render", params)["text"].as_str().unwrap().to_owned();
    assert_eq!(render(json!({})), JOB_DONE);
    assert_eq!(render(json!({"uri": LOG, "flavor": "posix-ere", "anchors": false})), "job [0-9]+ done");
    assert_eq!(render(json!({"literal": "javascript"})), r"/^job \d+ done$/u");
    assert!(render(json!({"flavor": "python", "captures": true})).starts_with("^job (?P<"));
    assert_ne!(render(json!({"candidate": 1})), JOB_DONE);
}

#[test]
fn the_last_regex_is_inserted_as_the_target_needs_it() {
    let mut client = create_client_with_session();
    client.close(LOG);
    let cases = [
        ("python", "x = re.compile(|)", r#"x = re.compile(r"^job \d+ done$")"#),
        ("python", "x = '😀' + \"|\"", r#"x = '😀' + "^job \\d+ done$""#),
        ("javascript", "x = /|/", r"x = /^job \d+ done$/"),
        ("shellscript", "grep -E |", "grep -E '^job [0-9]+ done$'"),
        ("shellscript", "grep -P '|'", r"grep -P '^job \d+ done$'"),
        ("markdown", "Use | here", r"Use ^job \d+ done$ here"),
    ];
    for (language, before, after) in cases {
        client.open("untitled:target", language, &before.replace('|', ""));
        let character = before.split('|').next().unwrap().encode_utf16().count();
        let positions = json!([{"line": 0, "character": character}]);
        let edit = client.request("rexample/insert", json!({"uri": "untitled:target", "positions": positions}));
        client.apply(&edit);
        assert_eq!(client.get_text("untitled:target"), after);
        assert!(client.hover("untitled:target", 0, character as u32 + 4).unwrap().contains("^job "), "{after}");
    }
}

#[test]
fn without_positions_a_candidate_is_inserted_below_the_examples() {
    let mut client = create_client_with_session();
    client.change(LOG, 7, cursor(0, 0), "first\n");
    let edit = client.request("rexample/insert", json!({"uri": LOG}));
    assert_eq!(edit["textDocument"], json!({"uri": LOG, "version": 7}));
    assert_eq!(edit["edits"], json!([{"range": cursor(3, 10), "newText": format!("\n{JOB_DONE}")}]));
}

#[test]
fn another_flavor_is_checked_before_it_is_rendered() {
    let mut client = Client::new();
    client.open(LOG, "log", "allow 10.0.0.1 10.0.0.2 10.0.0.3\nversion 1.2.3.4.5\n");
    client.infer(LOG, &[range(0, 6, 0, 14), range(0, 15, 0, 23)]);
    client.request("rexample/refine", json!({"uri": LOG, "rejectRanges": [range(1, 8, 1, 15), range(1, 10, 1, 17)]}));
    for flavor in ["rust", "vscode-find", "vscode-search"] {
        match client.try_request("rexample/render", json!({"flavor": flavor})) {
            Ok(rendered) => {
                let regex = fancy_regex::Regex::new(rendered["text"].as_str().unwrap()).unwrap();
                assert_eq!(regex.find_iter("allow 10.0.0.1 10.0.0.2 10.0.0.3").count(), 3, "{rendered}");
            }
            Err(error) => assert!(flavor == "rust" && error["message"].to_string().contains("can: pcre"), "{error}"),
        }
    }
}

#[test]
fn a_very_long_line_can_join_a_session_of_fragments() {
    let mut client = Client::new();
    let records = |ids: std::ops::Range<u32>| ids.map(|id| format!(r#"{{"id":{id},"n":"é"}},"#)).collect::<String>();
    client.open(LOG, "log", &format!("{}\n{}\n", records(1..4), records(4..30_002)));
    client.infer(LOG, &[range(0, 6, 0, 7), range(0, 23, 0, 24), range(1, 108, 1, 110)]);
    for _ in 0..2 {
        let session = client.request("rexample/refine", json!({"uri": LOG, "ranges": [lines(1, 1)]}));
        assert!(session["candidates"][0]["matches"].as_u64() > Some(29_000));
    }
}
