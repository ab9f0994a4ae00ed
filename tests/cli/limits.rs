//! Input at and past the limits, and pipes that close.

use std::io::{BufRead, BufReader, Write};

use rexample::limits;

use crate::support::{CommandOutput, TestDirectory, read_fixture, run_rexample, wait_for_output};

/// Feeds `piece` without end, so that this returns only if the input is refused before it has all been read.
fn feed_endless_input(args: &[&str], piece: &str) -> CommandOutput {
    let directory = TestDirectory::new();
    let mut child = directory.spawn(args);
    let (mut stdin, pieces) = (child.stdin.take().unwrap(), piece.repeat(1 << 16));
    while stdin.write_all(pieces.as_bytes()).is_ok() {}
    wait_for_output(child, b"")
}

#[test]
fn endless_input_is_refused_with_the_limit() {
    feed_endless_input(&["infer"], "a").assert_error(&["stdin", "line 1", "100 KB"]);
    feed_endless_input(&["infer"], "a\r\n").assert_error(&["stdin", "1000000"]);
    feed_endless_input(&["infer", "-e", "b", "--reject", "-"], "a\n").assert_error(&["stdin", "1000000"]);
    feed_endless_input(&["preview", "b"], "a").assert_error(&["stdin", "64 MB"]);
    feed_endless_input(&["table"], "a").assert_error(&["stdin", "64 MB"]);
}

#[test]
fn input_at_the_limits_is_answered() {
    let longest = "a".repeat(limits::MAX_EXAMPLE_BYTES);
    assert!(run_rexample(&["infer"], format!("{longest}\r\n")).expect_stdout().starts_with('^'));
    run_rexample(&["infer"], format!("a\n{longest}a")).assert_error(&["line 2", "100 KB"]);
    assert!(run_rexample(&["infer"], "a\n\n".repeat(limits::MAX_EXAMPLES)).expect_stdout().starts_with('^'));
}

#[test]
fn a_document_past_the_limit_is_refused() {
    let directory = TestDirectory::new();
    let sparse = std::fs::File::create(directory.path().join("huge.log")).unwrap();
    sparse.set_len(limits::MAX_DOCUMENT_BYTES as u64 + 1).unwrap();
    directory.run(&["infer", "-e", "a", "--context", "huge.log"]).assert_error(&["huge.log", "512 MB"]);
}

#[test]
fn huge_and_deep_regexes_are_refused() {
    let deep = format!("{}a{}", "(".repeat(1500), ")".repeat(1500));
    run_rexample(&["infer", "-e", "a", "--pattern", &format!("deep={deep}")], "").assert_error(&["deep", "32"]);
    run_rexample(&["infer", "-e", "a", "--pattern", &format!("long={}", "a".repeat(5000))], "")
        .assert_error(&["long", "4096"]);
    run_rexample(&["preview", &deep], "a").assert_error(&["nested"]);
    run_rexample(&["preview", "((a{1000}){1000}){1000}"], "a").assert_error(&["too large"]);
}

#[test]
fn catastrophic_backtracking_reaches_the_limit() {
    let output = run_rexample(&["preview", r"^(a|aa)+\1(?<!!)$"], format!("aa\n{}!\n", "a".repeat(80)));
    assert_eq!((output.status, output.stdout.as_str()), (Some(2), "aa\n"));
    assert!(output.stderr.contains("backtracking on 1 of the lines"), "{output:?}");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let directory = TestDirectory::new().with_file("log", read_fixture("app.log").repeat(20));
    let mut child = directory.spawn(&["preview", ".", "log"]);
    assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().is_ok());
    let quiet = CommandOutput { status: Some(0), stdout: String::new(), stderr: String::new() };
    assert_eq!(wait_for_output(child, b""), quiet);

    let mut child = directory.spawn(&["infer"]);
    drop(child.stdout.take());
    assert_eq!(wait_for_output(child, b"example"), quiet);
}

/// Here and not with the other faults of an oracle, so that it runs on Windows too.
#[test]
fn a_missing_oracle_is_not_taken_for_a_rejection() {
    let output = crate::support::run_rexample(&["grammar", "--oracle", "no-such-program", "-"], "a\n");
    output.assert_error(&["oracle is missing"]);
}

#[test]
fn a_later_match_past_the_backtracking_limit_is_reported() {
    let (regex, line) = (r"(7)\1|(k|kk)+\2!", format!("77 {} 77\n", "k".repeat(60)));
    for command in [&["preview", "-o"][..], &["preview", "--json"], &["table", "--regex"]] {
        let output = run_rexample(&[command, &[regex]].concat(), &line);
        assert!(output.status == Some(2) && output.stderr.contains("backtracking on 1 of the lines"), "{output:?}");
    }
    // The first match decides whether the line is printed.
    assert_eq!(run_rexample(&["preview", regex], &line).expect_stdout(), line);
}

#[test]
fn table_infers_from_a_line_of_the_maximum_length() {
    let value = "f".repeat((64 << 20) - "id=2 data=".len());
    let output = run_rexample(&["table"], format!("id=1 data=abc\r\nid=2 data={value}\r\nid=3 data=de\r\n"));
    assert_eq!(output.status, Some(0), "{}", output.stderr);
    assert!(output.stdout == format!("id,data\n1,abc\n2,{value}\n3,de\n"), "{}", output.stderr);
}
