//! `rexample preview`: what goes where, and in what form.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::{BINARY, TestDirectory, run_rexample, wait_for_output};

const JOBS: &str = "job 1 done\nidle\njob 22 died\njob 333 done\n";

/// The near misses as they are shown, without their numbers.
fn get_near_misses(regex: &str, text: &str) -> Vec<String> {
    let output = run_rexample(&["preview", regex], text);
    output.stderr.lines().skip(2).map(|line| line.split_once(':').unwrap().1.to_owned()).collect()
}

#[test]
fn matches_go_to_stdout_and_the_rest_to_stderr() {
    let output = run_rexample(&["preview", r"^job \d+ done$"], JOBS);
    assert_eq!(output.expect_stdout(), "job 1 done\njob 333 done\n");
    assert_eq!(output.stderr, "2 of 4 lines match\nnearest misses, which stop matching at ▶\n  3:job 22 d▶ied\n");
}

#[test]
fn no_match_is_exit_1_and_a_bad_regex_exit_2() {
    assert_eq!(run_rexample(&["preview", "absent"], JOBS).status, Some(1));
    assert_eq!(run_rexample(&["preview", "a"], "").status, Some(1));
    run_rexample(&["preview", "job ("], JOBS).assert_error(&["invalid regex", "unclosed group"]);
    run_rexample(&["preview", "--flavor", "rust", r"\p{Nothing}"], JOBS).assert_error(&["invalid regex", "property"]);
    run_rexample(&["preview", "--json", "job", "absent.log"], "").assert_error(&["absent.log"]);
}

#[test]
fn json_holds_spans_counts_and_misses() {
    let expected = json!({
        "matches": [
            {"file": "stdin", "line": 1, "text": "job 1 done", "spans": [[4, 10]]},
            {"file": "stdin", "line": 4, "text": "job 333 done", "spans": [[4, 12]]},
        ],
        "misses": [{"file": "stdin", "line": 3, "text": "job 22 died", "stops_at": 8}],
        "lines": 4, "matching_lines": 2, "undecided_lines": 0,
    });
    assert_eq!(run_rexample(&["preview", "--json", r"\d+ done"], JOBS).parse_json(), expected);
    let none: serde_json::Value =
        serde_json::from_str(&run_rexample(&["preview", "--json", "#"], JOBS).stdout).unwrap();
    assert_eq!(none["matches"], json!([]));
}

#[test]
fn several_files_are_named_and_numbered_each_from_one() {
    let directory = TestDirectory::new()
        .with_file("a", "job 1 done")
        .with_file("empty", "")
        .with_file("b", "job 2 died\njob 3 done\n");
    let output = directory.run(&["preview", "-n", r"^job \d done", "a", "empty", "b"]);
    assert_eq!(output.expect_stdout(), "a:1:job 1 done\nb:2:job 3 done\n");
    assert!(output.stderr.ends_with("  b:1:job 2 d▶ied\n"), "{output:?}");
}

#[test]
fn reads_each_flavor_and_what_needs_backtracking() {
    for (flavor, regex) in [
        ("vim", r"\<\d\{3} done$"),
        ("posix-ere", "[[:digit:]]{3}"),
        ("python", r"(?P<digit>\d)(?P=digit) done"),
        ("pcre", r"job \K3"),
        ("javascript", r"(?<=job )\d+(?<!1)(?= done)"),
    ] {
        assert_eq!(
            run_rexample(&["preview", "--flavor", flavor, regex], JOBS).expect_stdout(),
            "job 333 done\n",
            "{regex}"
        );
    }
    assert_eq!(run_rexample(&["preview", "-i", "IDLE"], JOBS).expect_stdout(), "idle\n");
}

#[test]
fn the_nearest_miss_is_the_one_that_leaves_least_of_the_regex_out() {
    let text = "INFO login failed for ann\nDEBUG disk is full\nWARN login failed for 42\nxyz\n";
    let expected = ["WARN login failed for ▶42", "▶INFO login failed for ann"];
    assert_eq!(get_near_misses("^WARN login failed for [a-z]+$", text), expected);
    assert_eq!(get_near_misses(r"^.* took \d+ms$", "nothing at all\nit took 5s\n"), ["it took 5▶s"]);
    assert_eq!(get_near_misses(r"^(?:sent \d+ bytes|got \d+ lines)$", "got 7 linés\n"), ["got 7 lin▶és"]);
    assert_eq!(get_near_misses(r"^done$", "done \n"), ["done▶ "]);
    assert_eq!(get_near_misses(r"(?<=code )4\d\d", "it gave code 500\n"), ["it gave code ▶500"]);
}

#[test]
fn near_misses_with_different_failures_come_first() {
    let text = format!("{}job x done\n", "job 1 done!\n".repeat(9));
    assert_eq!(get_near_misses(r"^job \d done$", &text), ["job 1 done▶!", "job 1 done▶!", "job ▶x done"]);
}

#[test]
fn misses_are_sought_in_all_of_a_long_log_only_on_request() {
    let log = format!("{}job 1 died\n", "job of another kind\n".repeat(100_000));
    let quick = run_rexample(&["preview", r"^job \d done$"], &log);
    assert!(quick.stderr.contains("nearest misses in the first ") && !quick.stderr.contains("ied"), "{quick:?}");
    let complete = run_rexample(&["preview", "--misses", "1", r"^job \d done$"], &log);
    assert!(complete.stderr.ends_with("misses, which stop matching at ▶\n  100001:job 1 d▶ied\n"), "{complete:?}");
}

#[test]
fn control_characters_are_escaped_when_shown_and_intact_when_piped() {
    let text = "\x1b[2Jjob 1\u{9b}\u{202e}\n\x1b]0;title\x07job x\n";
    let shown = run_rexample(&["preview", "--color", "always", r"job \d"], text);
    assert_eq!(shown.expect_stdout(), "\\x1b[2J\x1b[1m\x1b[32mjob 1\x1b[0m\\x9b\\u{202e}\n");
    assert!(shown.stderr.contains(r"\x1b]0;title\x07job "), "{shown:?}");
    assert_eq!(run_rexample(&["preview", "job"], text).expect_stdout(), text);
}

#[test]
fn no_color_turns_color_off() {
    let is_coloured = |variables: &[&str]| {
        let directory = TestDirectory::new();
        let child = directory
            .create_command(BINARY)
            .args(["preview", "job"])
            .envs(variables.iter().map(|name| (name, "1")))
            .spawn();
        wait_for_output(child.unwrap(), JOBS.as_bytes()).expect_stdout().contains('\x1b')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn follows_a_log_that_is_still_being_written() {
    let directory = TestDirectory::new();
    let mut child = directory.spawn(&["preview", "-n", "job"]);
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    // The second piece completes a CRLF that the first began.
    for (piece, expected) in [("job 1\r\nidle\r", "1:job 1"), ("\njob 2\r\n", "3:job 2")] {
        child.stdin.as_mut().unwrap().write_all(piece.as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), expected);
    }
    assert_eq!(wait_for_output(child, b"").status, Some(0));
}

#[test]
fn a_line_may_be_longer_than_a_block() {
    let long = format!("{}job{}", "x".repeat(700_000), "y".repeat(700_000));
    assert_eq!(
        run_rexample(&["preview", "-n", "xjoby"], format!("a\n{long}\nb")).expect_stdout(),
        format!("2:{long}\n")
    );
}

#[test]
fn selects_other_lines_and_prints_only_matches_as_grep_does() {
    let inverted = run_rexample(&["preview", "-vn", "done"], JOBS);
    assert_eq!(
        (inverted.expect_stdout(), &*inverted.stderr),
        ("2:idle\n3:job 22 died\n", "2 of 4 lines do not match\n")
    );
    assert_eq!(run_rexample(&["preview", "-v", "."], JOBS).status, Some(1));
    assert_eq!(run_rexample(&["preview", "-vo", "done"], JOBS).expect_stdout(), "");
    assert_eq!(run_rexample(&["preview", "-on", r"\d*"], "a 1 22\nb\n3\n").expect_stdout(), "1:1\n1:22\n3:3\n");
    assert_eq!(run_rexample(&["preview", "-oc", r"\d"], JOBS).expect_stdout(), "3\n");
    let first =
        |flavor| run_rexample(&["preview", "-o", "--flavor", flavor, "a|ab"], "ab\n").expect_stdout().to_owned();
    assert_eq!(["pcre", "posix-ere"].map(first), ["a\n", "ab\n"]);
}

#[test]
fn json_holds_the_groups_of_each_match_as_the_flavor_numbers_them() {
    let groups = |flavor, regex| {
        run_rexample(&["preview", "--json", "--flavor", flavor, regex], "a=1 b=\n").parse_json()["matches"][0]["groups"]
            .take()
    };
    let expected = json!([{"key": "a", "2": "1"}, {"key": "b", "2": null}]);
    assert_eq!(groups("python", r"(?P<key>\w)=(\d)?"), expected);
    assert_eq!(groups("rust", r"(?P<key>\w)=(\d)?"), expected);
    assert_eq!(groups("pcre", r"(?<key>\w)(?==)=(\d)?"), expected);
    assert_eq!(groups("dotnet", r"(?<key>\w)=(\d)"), json!([{"key": "a", "1": "1"}]));
    assert_eq!(groups("posix-ere", "(a|a=1)"), json!([{"1": "a=1"}]));
}

#[test]
fn warns_of_bad_backtracking_and_of_nothing_else() {
    let warns =
        |flavor, regex| run_rexample(&["preview", "--flavor", flavor, regex], JOBS).stderr.contains("very slow");
    for regex in [r"^(\w+ ?)+$", "(a+)+b", r"^\S+,\S+,\S+$", "x|^(a|aa)+$"] {
        assert!(warns("python", regex) && !warns("rust", regex), "{regex}");
    }
    for regex in [r"^\w+( \w+)*$", r"(\w+ ?)+", r"^(\w++ ?)+$", r"^(\b\w+\b ?)+$", r"\d+x", "job.*done.*"] {
        assert!(!warns("python", regex), "{regex}");
    }
}

#[test]
fn a_large_file_comes_out_in_order_and_counted() {
    let line = |number| format!("{} {number} {}\r\n", if number % 7 == 0 { "Job" } else { "idle" }, "-".repeat(300));
    let directory = TestDirectory::new()
        .with_file("large", (1..=30_000).map(line).collect::<String>())
        .with_file("small", "job 1\n");
    let output = directory.run(&["preview", "-ino", r"job \d+", "large", "small"]);
    let expected: String = (7..=30_000).step_by(7).map(|number| format!("large:{number}:Job {number}\n")).collect();
    assert!(
        output.expect_stdout() == expected + "small:1:job 1\n" && output.stderr.starts_with("4286 of 30001 lines"),
        "{}",
        output.stderr
    );
}

#[test]
fn backreferences_match_as_in_pcre() {
    assert_eq!(run_rexample(&["preview", r"^(?:(\1|x)-){2}$"], "x-x-\nx-y-\n").expect_stdout(), "x-x-\n");
    // A lookahead is atomic, so its second branch is never tried after the first has matched.
    assert_eq!(run_rexample(&["preview", r"(?=7|(7))\1[7]"], "77\n").status, Some(1));
}
