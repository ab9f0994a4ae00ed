//! `rexample grammar` with real commands as its oracle, well behaved or not.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::support::{CommandOutput, TestDirectory, wait_for_output};

/// Leaves a process behind that only the end of its whole group stops, and notes its number.
const LINGER: &str = "sleep 600 & echo $! >> pids";
const AS_THEN_B: &str =
    r#"while read -r line; do case $line in \"b\" | \"ab\" | \"aab\") echo 1 ;; *) OTHER ;; esac; done"#;

fn create_directory() -> TestDirectory {
    TestDirectory::new().with_file("words", "aab\n\nb\n").with_file("pids", "")
}

fn grammar(directory: &TestDirectory, options: &[&str]) -> CommandOutput {
    directory.run(&[&["grammar", "words"], options].concat())
}

fn pids(directory: &TestDirectory) -> String {
    fs::read_to_string(directory.path().join("pids")).unwrap()
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(30));
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
fn assert_none_is_left(directory: &TestDirectory) {
    let is_gone = |pid: &str| {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        state.trim_ascii().first().is_none_or(|&state| state == b'Z')
    };
    assert_ne!(pids(directory), "");
    wait_until(|| pids(directory).lines().all(is_gone));
}

#[test]
fn both_kinds_of_oracle_give_the_same_grammar() {
    let each = grammar(&create_directory(), &["--oracle", "grep -qx 'a*b'", "--jobs", "3"]);
    assert_eq!(each.expect_stdout(), "S ::= \"b\" | \"a\" S\n");
    let lines = r#"while read -r line; do echo "$line" | grep -cx '"a*b"'; done"#;
    assert_eq!(grammar(&create_directory(), &["--oracle-lines", lines]).expect_stdout(), each.expect_stdout());
}

#[test]
fn queries_run_side_by_side() {
    let meet = "echo >> met; until [ $(wc -l < met) -ge 2 ]; do sleep 0.01; done; grep -qx 'a*b'";
    grammar(&create_directory(), &["--oracle", meet, "--jobs", "2"]).expect_stdout();
}

#[test]
fn candidates_reach_the_oracle_on_stdin_only() {
    let directory = create_directory().with_file("words", "$(touch hit)`touch hit`\n");
    grammar(&directory, &["--oracle", "echo \"$#\" >> seen; cat >> read; echo >> read", "--max-queries", "20"])
        .expect_stdout();
    let written = |name| fs::read_to_string(directory.path().join(name));
    assert!(written("read").unwrap().starts_with("$(touch hit)`touch hit`\n"));
    assert!(written("seen").unwrap().lines().all(|count| count == "0") && written("hit").is_err());
}

#[test]
fn each_fault_of_an_oracle_has_its_message() {
    let cases: [(_, _, &[&str]); 10] = [
        ("--oracle", "./no-such-program", &["oracle is missing"]),
        ("--oracle", "grep -q a", &["line 3 of words", "rejects this example: b"]),
        ("--oracle", "sleep 600", &["line 1 of words", "hangs"]),
        ("--oracle", "kill -KILL $$", &["line 1 of words", "dies"]),
        ("--oracle-lines", "./no-such-program 2> /dev/null", &["oracle is missing"]),
        ("--oracle-lines", "yes 0", &["line 1 of words", "rejects"]),
        ("--oracle-lines", "sleep 600", &["hangs", "flush"]),
        ("--oracle-lines", "read -r line; echo 1; exit 3", &["died", "3"]),
        ("--oracle-lines", "cat", &["answered", "aab"]),
        ("--oracle-lines", "cat /dev/zero", &["answered"]),
    ];
    for (option, command, causes) in cases {
        let patience = if command.starts_with("sleep") { "50" } else { "30000" };
        grammar(&create_directory(), &[option, command, "--oracle-timeout-ms", patience]).assert_error(causes);
    }
}

#[test]
fn a_candidate_that_hangs_or_kills_the_oracle_is_invalid() {
    let hangs_on_one = AS_THEN_B.replace("OTHER", r#"[ "$line" = '""' ] && sleep 600; echo 0"#);
    let output = grammar(&create_directory(), &["--oracle-lines", &hangs_on_one, "--oracle-timeout-ms", "2000"]);
    assert!(output.expect_stdout().starts_with("S ::=") && output.stderr.contains("timed out on 1 of"), "{output:?}");
    let output = grammar(&create_directory(), &["--oracle", "grep -qx 'a*b' || kill -KILL $$"]);
    assert!(output.expect_stdout() == "S ::= \"b\" | \"a\" S\n" && output.stderr.contains("crashed on"), "{output:?}");
}

#[test]
fn an_oracle_that_reads_nothing_is_pointed_out() {
    assert!(grammar(&create_directory(), &["--oracle-lines", "yes 1"]).stderr.contains("even malformed"));
    assert!(!grammar(&create_directory(), &["--oracle", "grep -qx 'a*b'"]).stderr.contains("warning"));
}

#[test]
fn no_process_is_left_after_success() {
    for (option, command) in
        [("--oracle", "grep -qx -e b -e aab".to_owned()), ("--oracle-lines", AS_THEN_B.replace("OTHER", "echo 0"))]
    {
        let directory = create_directory();
        grammar(&directory, &[option, &format!("{LINGER}; {command}")]).expect_stdout();
        assert_none_is_left(&directory);
    }
}

#[test]
fn ctrl_c_and_a_timeout_give_the_examples_and_leave_no_process() {
    for option in ["--oracle", "--oracle-lines"] {
        for (stop, timeout) in [("cancelled", "600000"), ("timeout", "2000")] {
            let (directory, stuck) = (create_directory(), format!("{LINGER}; wait"));
            let patient = ["--oracle-timeout-ms", "600000", "--timeout-ms", timeout];
            let child = directory.spawn(&[&["grammar", "words", "--json", option, &stuck], &patient[..]].concat());
            if stop == "cancelled" {
                wait_until(|| !pids(&directory).is_empty());
                assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
            }
            let report = wait_for_output(child, b"").parse_json();
            assert_eq!(report["rules"], serde_json::json!([["S", [{"t": "b"}]], ["S", [{"t": "aab"}]]]));
            assert_eq!(report["stop"], stop);
            assert_none_is_left(&directory);
        }
    }
}
