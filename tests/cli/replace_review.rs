//! `rexample replace`: choosing among rules, and the report of what a rule leaves unchanged.

use std::fs;

use serde_json::json;

use crate::replace::build_arguments;
use crate::support::{CommandOutput, TestDirectory, run_rexample};

const DATES: &str = "2024-03-09\n2023-11-30\n2022-01-15\n2021-07-04\n2020-02-29\n";
const DATE_PAIR: (&str, &str) = ("2024-03-09", "09.03.2024");

/// Runs `replace --write` on a file with `text`, and returns the output and the file's new text.
pub fn run_write(pairs: &[(&str, &str)], options: &[&str], text: &str) -> (CommandOutput, String) {
    let directory = TestDirectory::new().with_file("input.txt", text);
    let output = directory.run(&build_arguments(pairs, &[&["input.txt", "--write"], options].concat()));
    (output, fs::read_to_string(directory.path().join("input.txt")).unwrap())
}

#[test]
fn an_unlikely_literal_rule_does_not_block_a_write() {
    let (output, text) = run_write(&[DATE_PAIR], &[], DATES);
    assert_eq!(text, "09.03.2024\n30.11.2023\n15.01.2022\n04.07.2021\n29.02.2020\n");
    assert!(output.stderr.ends_with("replaced 5 matches in 1 file\n"), "{output:?}");
}

#[test]
fn the_literal_candidate_reports_the_values_that_it_leaves() {
    let candidates = run_rexample(&build_arguments(&[DATE_PAIR], &["--json"]), DATES).parse_json()["candidates"].take();
    let literal = candidates.as_array().unwrap().iter().find(|candidate| candidate["matches"] == 1).unwrap();
    let (output, text) = run_write(&[DATE_PAIR], &["--candidate", &literal["candidate"].to_string()], DATES);
    assert_eq!(text, DATES.replace(DATE_PAIR.0, DATE_PAIR.1));
    let expected = "  the rule only lists its examples\n  \
                    4 similar values are unchanged, such as \"2023-11-30\", \"2022-01-15\", \"2021-07-04\"\n";
    assert!(output.stderr.ends_with(expected), "{output:?}");
}

#[test]
fn a_missing_candidate_is_an_error() {
    let (output, text) = run_write(&[("cat", "dog")], &["--candidate", "3"], "cat\n");
    output.assert_error(&["--candidate is 3", "last candidate is 1"]);
    assert_eq!(text, "cat\n");
}

#[test]
fn a_write_after_a_timeout_requires_a_candidate() {
    let (output, text) = run_write(&[DATE_PAIR], &["--timeout-ms", "0"], DATES);
    assert_eq!((output.status, text.as_str()), (Some(1), DATES));
    assert!(output.stderr.contains("--candidate 1"), "{output:?}");
}

#[test]
fn literal_quotes_the_regex_and_the_replacement() {
    let run = |options: &[&str]| run_rexample(&build_arguments(&[("cat", r#"a"\b"#)], options), "a cat\n");
    let (find, replace) = (r#"r"\bcat\b""#, r#""a\"\\\\b""#);
    assert_eq!(run(&["--rule", "--literal", "python"]).expect_stdout(), format!("{find}\n{replace}\n"));
    let literal = &run(&["--json", "--literal", "python"]).parse_json()["candidates"][0]["literal"];
    assert_eq!(*literal, json!([{"find": find, "replace": replace}]));
    assert_eq!(run(&["--rule", "--literal", "javascript"]).expect_stdout(), "/\\bcat\\b/u\n\"a\\\"\\\\b\"\n");
}

#[test]
fn a_user_pattern_generalizes_the_changed_value() {
    let text = "use k-ab~1 now\nk-9 expired\nkeep j-ab~1\nthen (k-x~y~z)\n";
    let arguments = build_arguments(&[("k-ab~1", "KEY")], &["--pattern", "key=k-[a-z0-9~]+"]);
    assert_eq!(run_rexample(&arguments, text).expect_stdout(), "use KEY now\nKEY expired\nkeep j-ab~1\nthen (KEY)\n");
}

#[test]
fn conflicting_likely_rules_block_a_write_until_a_pair_or_a_candidate_settles_it() {
    let (pair, months) = (("2024-03-09", "03"), "03\n11\n01\n07\n02\n");
    let (output, text) = run_write(&[pair], &[], DATES);
    assert_eq!((output.status, text.as_str()), (Some(1), DATES));
    for expected in ["--from '2023-11-30' --to '11'", "--from '2023-11-30' --to '03'", "differ on 4 of 5 lines"] {
        assert!(output.stderr.contains(expected), "{output:?}");
    }
    assert_eq!(run_write(&[pair, ("2023-11-30", "11")], &[], DATES).1, months);
    assert_eq!(run_write(&[pair], &["--candidate", "1"], DATES).1, months);
    assert_eq!(run_rexample(&build_arguments(&[pair], &[]), DATES).expect_stdout(), months);
    assert!(run_rexample(&build_arguments(&[pair], &["--diff"]), DATES).expect_stdout().contains("+11\n"));
}
