//! `rexample kinds`: a stack trace belongs to its log entry.

use serde_json::{Value, json};

use crate::support::{ROOT, TestDirectory, run_rexample};

const TIMEOUT_ENTRY: &str = "\
07:08:09 ERROR import 4 failed
Traceback (most recent call last):
  File \"feed.py\", line 3, in load
    read(url)
feed.Timeout: no answer
";

/// Returns the template, the count and the lines of each kind of `log`.
fn list_entries(log: &str) -> Value {
    let report = run_rexample(&["kinds", "--json"], log).parse_json();
    report["kinds"]
        .as_array()
        .unwrap()
        .iter()
        .map(|kind| json!([kind["template"], kind["count"], kind["lines"]]))
        .collect()
}

#[test]
fn entry_has_the_lines_of_its_trace_and_the_name_of_its_exception() {
    let log = std::fs::read_to_string(format!("{ROOT}/fixtures/kinds/traces.log")).unwrap();
    let expected = json!([
        ["payment <number> failed ⏎ IndexError", 2, [7, 8, 9, 10, 11, 12, 21, 22, 23, 24, 25]],
        ["limits are now", 1, [26]],
        ["retries: 3", 1, [27]],
        ["payment 17 failed ⏎ java.lang.IllegalStateException", 1, [1, 2, 3, 4, 5, 6]],
        ["payment 19 failed ⏎ TypeError", 1, [13, 14, 15, 16]],
        ["payment 20 failed ⏎ <stack trace>", 1, [17, 18, 19, 20]],
    ]);
    assert_eq!(list_entries(&log), expected);
}

#[test]
fn frames_may_have_log_headers() {
    let messages = [
        "sync 7 failed",
        "app.SyncException: stale",
        "\tat app.Sync.run(Sync.java:4)",
        "Caused by: java.io.IOException: reset",
        "\tat app.Net.read(Net.java:9)",
        "\t... 1 more",
        "retrying at app.Sync.run(later)",
    ];
    let log: String = messages.map(|message| format!("May  6 07:08:09 oak sync[41]: {message}\n")).concat();
    let expected = json!([
        ["retrying at app.Sync.run(later)", 1, [7]],
        ["sync 7 failed ⏎ app.SyncException, java.io.IOException", 1, [1, 2, 3, 4, 5, 6]],
    ]);
    assert_eq!(list_entries(&log), expected);
}

#[test]
fn chained_tracebacks_are_one_entry_without_a_log_header() {
    let traceback = TIMEOUT_ENTRY.split_once('\n').unwrap().1;
    let link = "\nDuring handling of the above exception, another exception occurred:\n\n";
    let log = [traceback, link, &traceback.replace("feed.Timeout", "KeyError"), "the import is over\n"].concat();
    let expected = json!([
        ["the import is over", 1, [12]],
        ["Traceback (most recent call last): ⏎ feed.Timeout, KeyError", 1, [1, 2, 3, 4, 6, 8, 9, 10, 11]],
    ]);
    assert_eq!(list_entries(&log), expected);
}

#[test]
fn long_message_leaves_room_for_the_exception() {
    let log = TIMEOUT_ENTRY.replace("failed", &"failed again and ".repeat(30));
    assert!(run_rexample(&["kinds"], log).expect_stdout().ends_with(" ⏎ feed.Timeout\n"));
}

#[test]
fn rare_and_not_in_take_the_whole_entry() {
    let new_entry = TIMEOUT_ENTRY.replace("feed.Timeout", "MemoryError");
    let log = [TIMEOUT_ENTRY, &new_entry, TIMEOUT_ENTRY].concat();
    let directory = TestDirectory::new().with_file("old", TIMEOUT_ENTRY).with_file("new", log);
    assert_eq!(directory.run(&["kinds", "new", "--rare", "1"]).expect_stdout(), new_entry);
    assert_eq!(directory.run(&["kinds", "new", "--not-in", "old", "--rare", "9"]).expect_stdout(), new_entry);
}

#[test]
fn entries_are_not_divided_between_batches() {
    let frames = "  File \"feed.py\", line 3, in load\n".repeat(200);
    let entry = TIMEOUT_ENTRY.replace("    read(url)\n", &frames);
    // 18 MB: three batches.
    let last_entry = entry.replace("feed.Timeout", "MemoryError");
    let output = run_rexample(&["kinds", "--rare", "9", "-n"], entry.repeat(2600) + &last_entry);
    let expected: String =
        (2600 * 204 + 1..).zip(last_entry.lines()).map(|(number, line)| format!("{number}:{line}\n")).collect();
    assert_eq!(output.expect_stdout(), expected);
    assert!(output.stderr.starts_with("1 of 2 kinds"), "{}", output.stderr);
}
