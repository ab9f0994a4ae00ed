//! Marks can be taken back, and outlive what editors do to their lines.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

/// The line of each example, and of each counter-example.
fn get_labeled_lines(client: &mut Client) -> [Vec<u64>; 2] {
    let marks = client.request("rexample/marks", json!({"uri": LOG}));
    let lines = |wanted: bool| {
        let marks = marks.as_array().unwrap().iter().filter(|mark| mark["wanted"] == wanted);
        marks.map(|mark| mark["range"]["start"]["line"].as_u64().unwrap()).collect()
    };
    [lines(true), lines(false)]
}

fn add_label(client: &mut Client, kind: &str, line: u32) -> Value {
    client.request("rexample/refine", json!({"uri": LOG, kind: [cursor(line, 0)]}))
}

/// The first line is an example, and the second a counter-example.
fn create_client_with_both_labels() -> Client {
    let mut client = open_jobs_log(Client::new());
    add_label(&mut client, "ranges", 0);
    add_label(&mut client, "rejectRanges", 1);
    client
}

#[test]
fn undo_goes_back_through_each_correction_to_no_session() {
    let mut client = create_client_with_session();
    let mut sessions = vec![Value::Null, client.get_session(LOG)];
    sessions
        .extend([("ranges", 4), ("rejectRanges", 5), ("rejectRanges", 0)].map(|it| add_label(&mut client, it.0, it.1)));
    client.request("rexample/clear", json!({"uri": LOG}));
    for earlier in sessions.iter().rev() {
        assert_eq!(&client.request("rexample/undo", json!({"uri": LOG})), earlier);
    }
    let error = client.try_request("rexample/undo", json!({"uri": LOG})).unwrap_err();
    assert_eq!(error["message"], "there is no mark to undo");
}

#[test]
fn undo_after_an_edit_has_the_current_ranges_and_counts() {
    let mut client = create_client_with_session();
    add_label(&mut client, "ranges", 4);
    client.change(LOG, 2, cursor(0, 0), "job 1 done\n");
    let session = client.request("rexample/undo", json!({"uri": LOG}));
    assert_eq!(session["examples"], json!([range(1, 0, 3, 10)]));
    assert_eq!(session["candidates"][0]["summary"], "6 of 9 lines match");
}

#[test]
fn one_mark_is_removed_and_the_last_example_ends_the_session() {
    let mut client = create_client_with_session();
    add_label(&mut client, "ranges", 6);
    add_label(&mut client, "rejectRanges", 3);
    let mut unmark = |place| client.try_request("rexample/unmark", json!({"uri": LOG, "ranges": [place]}));
    let session = unmark(cursor(6, 3)).unwrap();
    assert_eq!((get_best_regex(&session), &session["counterExamples"]), (JOB_DONE, &json!([range(3, 0, 3, 14)])));
    assert_eq!(unmark(cursor(6, 3)).unwrap_err()["message"], "there is no mark here");
    assert_eq!(unmark(lines(0, 2)), Ok(Value::Null));
}

#[test]
fn of_two_fragments_on_a_line_the_one_under_the_cursor_is_removed() {
    let mut client = Client::new();
    client.open(LOG, "log", "from 10.0.0.7 to 10.0.0.81\n");
    client.infer(LOG, &[range(0, 5, 0, 13), range(0, 17, 0, 26)]);
    client.request("rexample/unmark", json!({"uri": LOG, "ranges": [cursor(0, 8)]}));
    let left = json!([{"range": range(0, 17, 0, 26), "text": "10.0.0.81", "wanted": true}]);
    assert_eq!(client.request("rexample/marks", json!({"uri": LOG})), left);
}

#[test]
fn the_menu_removes_a_mark_and_undoes_one() {
    let mut client = create_client_with_both_labels();
    for (action, after) in
        [("Remove the regex mark", [vec![0], vec![]]), ("Undo the last regex mark", [vec![0], vec![1]])]
    {
        let menu = client.request_code_actions(LOG, cursor(1, 3));
        client.accept_action(find_action(&menu, action));
        client.wait_for_notification("window/showMessage");
        assert_eq!(get_labeled_lines(&mut client), after);
    }
}

#[test]
fn marks_come_back_with_their_deleted_lines() {
    let mut client = create_client_with_both_labels();
    client.change(LOG, 2, lines(0, 1), "");
    assert_eq!(get_labeled_lines(&mut client), [[0_u64; 0]; 2]);
    client.change(LOG, 3, cursor(0, 0), "job 17 done\njob 203 done\n");
    assert_eq!(get_labeled_lines(&mut client), [[0], [1]]);
    client.change(LOG, 4, Value::Null, "");
    client.change(LOG, 5, Value::Null, &format!("first\n{JOBS}"));
    assert_eq!(get_labeled_lines(&mut client), [[1], [2]]);
}

#[test]
fn marks_move_with_their_lines_however_the_editor_says_it() {
    let ways: [&[(Value, &str)]; 5] = [
        &[(lines(0, 0), ""), (cursor(1, 0), "job 17 done\n")],
        &[(cursor(2, 0), "job 17 done\n"), (lines(0, 0), "")],
        &[(range(0, 11, 1, 12), ""), (cursor(0, 0), "job 203 done\n")],
        &[(cursor(1, 12), "\njob 17 done"), (lines(0, 0), "")],
        &[(range(0, 4, 1, 7), "203 done\njob 17")],
    ];
    for edits in ways {
        let mut client = create_client_with_both_labels();
        edits.iter().for_each(|(range, text)| client.change(LOG, 2, range.clone(), text));
        assert!(client.get_text(LOG).starts_with("job 203 done\njob 17 done\njob 4"));
        assert_eq!(get_labeled_lines(&mut client), [[1], [0]], "{edits:?}");
    }
}

#[test]
fn a_deleted_mark_does_not_pass_to_a_duplicate_or_to_the_next_line() {
    let mut client = Client::new();
    client.open(LOG, "log", "job 1 done\njob 1 done\njob 2 done\njob 3 done\n");
    client.infer(LOG, &[lines(0, 0), lines(2, 2)]);
    client.change(LOG, 2, range(2, 4, 3, 4), "");
    client.change(LOG, 3, lines(0, 0), "");
    assert_eq!(get_labeled_lines(&mut client), [[0_u64; 0]; 2]);
}

#[test]
fn a_fragment_that_was_cut_short_is_whole_again_after_an_undo() {
    let mut client = open_jobs_log(Client::new());
    let examples = client.infer(LOG, &[range(1, 4, 1, 7)])["examples"].take();
    client.change(LOG, 2, range(1, 6, 1, 7), "");
    client.change(LOG, 3, range(1, 5, 1, 6), "");
    client.change(LOG, 4, cursor(1, 5), "03");
    assert_eq!(client.get_session(LOG)["examples"], examples);
}

#[test]
fn the_counts_follow_random_edits() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut client = Client::new();
    client.open(LOG, "log", &JOBS.repeat(20));
    client.infer(LOG, &[lines(0, 2)]);
    for version in 2..600 {
        let line = random.u32(..170);
        let column = |random: &mut fastrand::Rng| if random.bool() { 0 } else { random.u32(..14) };
        let old = range(line, column(&mut random), line + random.u32(..2), column(&mut random));
        client.change(LOG, version, old, random.choice(["", "7", "job 5 done\n", "\n", "\r", "\r\n"]).unwrap());
        if random.bool() {
            let text = client.get_text(LOG).replace("\r\n", "\n").replace('\r', "\n");
            let found = text.lines().filter(|line| is_match(JOB_DONE, line)).count();
            let candidate = client.get_session(LOG)["candidates"][0].take();
            assert_eq!(candidate["summary"], format!("{found} of {} lines match", text.lines().count()));
            assert_eq!(candidate["matches"], found);
        }
    }
}
