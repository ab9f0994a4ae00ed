//! `rexample infer`: its options, its output and its errors.

use crate::support::{TestDirectory, assert_matches_and_rejects, read_fixture, run_rexample};

const DATES: &str = "2024-03-09\n1999-12-31\n2031-07-15\n";

#[test]
fn prints_the_best_regex_alone() {
    let output = run_rexample(&["infer"], DATES);
    assert_matches_and_rejects(
        &output.compile_regex(),
        &["2024-03-09", "1987-11-22"],
        &["2024-03", "on 2024-03-09", "abcd-ef-gh"],
    );
    assert_eq!(output.stderr, "");
}

#[test]
fn examples_come_alike_from_stdin_files_and_arguments() {
    let expected = run_rexample(&["infer"], DATES);
    let directory = TestDirectory::new().with_file("a", "2024-03-09\n").with_file("b", "1999-12-31\n");
    assert_eq!(directory.run(&["infer", "a", "b", "-e", "2031-07-15"]), expected);
    assert_eq!(run_rexample(&["infer", "-e", DATES], "not read\n"), expected);
    assert_eq!(run_rexample(&["infer", "-", "-e", "2031-07-15"], "2024-03-09\n1999-12-31"), expected);
}

#[test]
fn an_example_may_start_with_a_hyphen() {
    let output = run_rexample(&["infer", "-e", "--force", "-e", "--json", "-x", "-f"], "");
    assert_matches_and_rejects(&output.compile_regex(), &["--force", "--json"], &["-f"]);
}

#[test]
fn counter_examples_do_not_match() {
    let directory = TestDirectory::new().with_file("good", "id-101\nid-245\nid-733\n").with_file("bad", "id-7\n");
    let output = directory.run(&["infer", "good", "--reject", "bad", "-x", "id-12345"]);
    assert_matches_and_rejects(&output.compile_regex(), &["id-101", "id-245", "id-733"], &["id-7", "id-12345"]);
}

#[test]
fn the_count_in_a_context_is_what_preview_finds() {
    let directory = TestDirectory::new()
        .with_file("few", read_fixture("three-lines.txt"))
        .with_file("log", read_fixture("app.log"));
    let outcome = directory.run(&["infer", "few", "--context", "log", "--json"]).parse_json();
    assert_eq!(outcome["candidates"][0]["matches"], read_fixture("app.log").matches("login failed").count());
    for candidate in outcome["candidates"].as_array().unwrap() {
        let counted = directory.run(&["preview", "--count", candidate["regex"].as_str().unwrap(), "log"]);
        assert_eq!(counted.expect_stdout().trim(), candidate["matches"].to_string());
    }
}

#[test]
fn json_and_top_list_the_same_candidates_best_first() {
    let outcome = run_rexample(&["infer", "--json"], DATES).parse_json();
    let candidates = outcome["candidates"].as_array().unwrap();
    let regexes: Vec<_> = candidates.iter().map(|candidate| candidate["regex"].as_str().unwrap()).collect();
    assert_eq!(run_rexample(&["infer", "--top", "3"], DATES).expect_stdout().lines().collect::<Vec<_>>(), regexes);
    assert_eq!(run_rexample(&["infer"], DATES).expect_stdout().trim_end(), regexes[0]);
    assert_eq!((&candidates[0]["group"], candidates[0].get("matches")), (&0.into(), None));
    assert!(["finished", "steps"].contains(&outcome["stop"].as_str().unwrap()));
}

#[test]
fn output_options_change_the_rendering() {
    let spelled = |args: &[&str]| {
        run_rexample(&[&["infer", "--algorithm", "chars"], args].concat(), "a.\n").expect_stdout().to_owned()
    };
    assert_eq!(spelled(&[]), "^a\\.$\n");
    assert_eq!(spelled(&["--no-anchors"]), "a\\.\n");
    assert_eq!(spelled(&["--literal", "java"]), "\"^a\\\\.$\"\n");
    assert!(spelled(&["--literal", "python", "--json"]).contains(r#""literal":"r\"^a\\.$\"""#));
}

#[test]
fn captures_make_a_parser_in_the_flavor_of_the_literal() {
    let lines = "took=15 ok\ntook=7 ok\ntook=230 ok\n";
    let regex = run_rexample(&["infer", "--captures", "--flavor", "python"], lines).compile_regex();
    assert_eq!(&regex.captures("took=42 ok").unwrap().unwrap()["took"], "42");
    assert!(
        run_rexample(&["infer", "--captures", "--literal", "javascript"], lines).expect_stdout().contains("(?<took>")
    );
}

#[test]
fn fragments_are_found_inside_a_line() {
    let output = run_rexample(&["infer", "--fragments"], DATES);
    assert_eq!(output.compile_regex().find("due 2001-02-03, late").unwrap().unwrap().as_str(), "2001-02-03");
}

#[test]
fn a_fragment_may_be_the_start_of_another() {
    let directory = TestDirectory::new().with_file("log", "a 42% b\nc 42 d\ne 7% f\n");
    let outcome =
        directory.run(&["infer", "--fragments", "-e", "42", "-e", "42%", "-e", "7%", "--context", "log", "--json"]);
    assert_eq!(outcome.parse_json()["candidates"][0]["matches"], 3);
}

#[test]
fn bad_input_gets_one_line_that_names_the_cause() {
    run_rexample(&["infer"], "\n\n").assert_error(&["no examples"]);
    run_rexample(&["infer", "absent.txt"], "").assert_error(&["absent.txt"]);
    run_rexample(&["infer", "."], "").assert_error(&[".:"]);
    run_rexample(&["infer", "--context", "absent.log"], DATES).assert_error(&["absent.log"]);
    run_rexample(&["infer", "--context", "-"], DATES).assert_error(&["stdin", "once"]);
    run_rexample(&["infer", "--pattern", "id"], DATES).assert_error(&["NAME=REGEX"]);
    run_rexample(&["infer", "--pattern", "id=[0-9"], DATES).assert_error(&["id", "class"]);
    run_rexample(&["infer", "--alpha", "-1"], DATES).assert_error(&["alpha"]);
    run_rexample(&["infer", "--alpha", "NaN"], DATES).assert_error(&["alpha"]);
    run_rexample(&["infer", "-e", "a", "-x", "a"], "").assert_error(&["both"]);
}

#[test]
fn a_message_does_not_pass_escapes_to_the_terminal() {
    run_rexample(&["infer", "\x1b]0;title\x07\n"], "").assert_error(&[r"\x1b]0;title\x07\x0a"]);
}

#[test]
fn prints_its_version_usage_and_completions() {
    assert_eq!(run_rexample(&["--version"], "").expect_stdout(), concat!("rexample ", env!("CARGO_PKG_VERSION"), "\n"));
    assert!(run_rexample(&["infer", "--help"], "").expect_stdout().contains("Examples:\n  rexample infer"));
    assert_eq!(run_rexample(&[], "").status, Some(2));
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run_rexample(&["completions", shell], "").expect_stdout().contains("counter-example"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_the_best_answer_so_far() {
    use rustix::process::{Pid, Signal, kill_process};

    let mut random = fastrand::Rng::with_seed(1);
    let words: Vec<String> = (0..40).map(|_| (0..30).map(|_| random.char('a'..='f')).collect()).collect();
    let directory = TestDirectory::new().with_file("words", words.join("\n"));
    let mut child = directory.spawn(&["infer", "words", "--json", "--algorithm", "chars", "--timeout-ms", "60000"]);

    let status = format!("/proc/{}/status", child.id());
    let catches_ctrl_c = || {
        let status = std::fs::read_to_string(&status).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() >> (Signal::INT.as_raw() - 1) & 1 == 1
    };
    while !catches_ctrl_c() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();

    let outcome = crate::support::wait_for_output(child, b"").parse_json();
    assert_eq!(outcome["stop"], "cancelled");
    let regex = fancy_regex::Regex::new(outcome["candidates"][0]["regex"].as_str().unwrap()).unwrap();
    assert!(words.iter().all(|word| regex.is_match(word).unwrap()));
}
