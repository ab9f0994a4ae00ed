//! `infer --record`, and multi-line regexes in `preview`.

use rexample::limits::{MAX_MULTILINE_MATCH_BYTES, MAX_RECORD_LINES};
use serde_json::json;

use crate::record_cases::{RECORD_CASES, RecordCase};
use crate::support::{CommandOutput, run_rexample};

const BLOCKS: &str = "a {\n  1\n}\nx\nb {\n\n  2\n}\n";
const BLOCK_REGEX: &str = r"^(\w) \{(?:\n.*)*?\n\}";

fn infer_records(text: &str, options: &[&str]) -> CommandOutput {
    run_rexample(&[&["infer", "--context", "-"], options].concat(), text)
}

fn infer_case(case: &RecordCase, text: &str) -> serde_json::Value {
    let options = case.format_options();
    infer_records(text, &[&options[0], &options[1], "--json"]).parse_json()["candidates"][0].clone()
}

#[test]
fn preview_of_inferred_regex_finds_all_records() {
    for case in &RECORD_CASES {
        for text in [case.text.to_owned(), case.text.replace('\n', "\r\n"), case.text.trim_end().to_owned()] {
            let candidate = infer_case(case, &text);
            assert_eq!(candidate["matches"], case.records.len(), "{}: {candidate}", case.name);
            let output = run_rexample(&["preview", "--json", candidate["regex"].as_str().unwrap()], &text);
            let report = output.parse_json();
            let matches = report["matches"].as_array().unwrap().iter();
            let actual: Vec<_> = matches.map(|found| json!([found["line"], found["last_line"]])).collect();
            assert_eq!((json!(actual), &*output.stderr), (json!(case.records), ""), "{}: {candidate}", case.name);
        }
    }
}

#[test]
fn prints_regex_and_record_count() {
    let output = infer_records(RECORD_CASES[0].text, &["--record", "4-7", "--record", "1-2", "--record", "1-3"]);
    assert_eq!((output.expect_stdout(), &*output.stderr), ("(?m)^Host:.*(?:\\n.+)+$\n", "  3 records\n"));
}

#[test]
fn line_oriented_flavor_is_refused() {
    let output = infer_records(BLOCKS, &["--record", "1-3", "--flavor", "posix-ere"]);
    assert_eq!(output.status, Some(1));
    assert!(output.stderr.contains("matches across lines; these flavors can: pcre, python"), "{output:?}");
    run_rexample(&["preview", "-U", "--flavor", "posix-ere", "a"], BLOCKS).assert_error(&["across lines"]);
}

#[test]
fn invalid_record_is_refused() {
    infer_records(BLOCKS, &["--record", "5-9"]).assert_error(&["record 5-9", "last line, 8"]);
    infer_records(BLOCKS, &["--record", "6-6"]).assert_error(&["record 6-6", "blank"]);
    infer_records(BLOCKS, &["--record", "1-3", "--record", "3-5"]).assert_error(&["record 3-5 overlaps record 1-3"]);
}

#[test]
fn record_past_line_limit_is_refused() {
    let build_text = |line_count: usize| format!("job a\n x\njob b\n y\njob c\n{}end\n", " z\n".repeat(line_count - 1));
    let options = ["--record", "1-2", "--record", "3-4"];
    assert_eq!(infer_records(&build_text(MAX_RECORD_LINES), &options).stderr, "  3 records\n");
    infer_records(&build_text(MAX_RECORD_LINES + 1), &options).assert_error(&["line 5", "10000 lines"]);
}

#[test]
fn preview_prints_lines_matches_and_counts() {
    let preview = |option: &str| run_rexample(&["preview", option, BLOCK_REGEX], BLOCKS);
    assert_eq!(preview("-n").expect_stdout(), "1:a {\n2:  1\n3:}\n5:b {\n6:\n7:  2\n8:}\n");
    assert_eq!(preview("-n").stderr, "2 matches in 7 of 8 lines\n");
    assert_eq!(preview("-c").expect_stdout(), "2\n");
    assert_eq!(preview("-v").expect_stdout(), "x\n");
    assert_eq!(preview("--json").parse_json()["matches"][1]["groups"], json!({"1": "b"}));
    assert_eq!(run_rexample(&["preview", "-o", r"\{\n +\d"], BLOCKS).expect_stdout(), "{\n  1\n");
}

#[test]
fn preview_has_line_semantics_of_each_flavor() {
    for (flavor, regex, expected) in [
        ("pcre", r"(?s)\{.*?\}", "2\n"),
        ("pcre", r"\A\w", "1\n"),
        ("ruby", r"(?m)\{.*\}", "1\n"),
        ("rust", r"^\w \{[^}]*\}$", "2\n"),
        ("vim", r"{\_[^}]*}", "2\n"),
        ("vim", r"[^}]\+", "5\n"),
    ] {
        let output = run_rexample(&["preview", "-U", "-c", "--flavor", flavor, regex], BLOCKS);
        assert_eq!(output.expect_stdout(), expected, "{flavor} {regex}");
    }
}

#[test]
fn preview_finds_matches_across_window_boundaries() {
    let record = format!("a {{\n{}}}\n", format!("{}\n", "é".repeat(500)).repeat(97));
    let record_count = 6 * MAX_MULTILINE_MATCH_BYTES / record.len();
    let output = run_rexample(&["preview", "-c", BLOCK_REGEX], record.repeat(record_count));
    let line_count = 99 * record_count;
    assert_eq!(output.stderr, format!("{record_count} matches in {line_count} of {line_count} lines\n"));
}

#[test]
fn preview_refuses_match_past_size_limit() {
    let text = format!("a {{\n{}\n}}\n", "x".repeat(MAX_MULTILINE_MATCH_BYTES));
    run_rexample(&["preview", "-c", BLOCK_REGEX], text).assert_error(&["4 MB"]);
}

#[test]
fn preview_refuses_match_that_does_not_end_in_its_window() {
    let filler = format!("{}\n", "x".repeat(1023)).repeat(4 * MAX_MULTILINE_MATCH_BYTES / 1024);
    let cases = [(BLOCK_REGEX, ""), (r"^( *)a \{(?:\n.*)*?\n\1\}", ""), (r"(?s)^a \{\n.*\}", "}\n")];
    for (regex, early_end) in cases {
        let text = format!("a {{\n{early_end}{filler}}}\n");
        run_rexample(&["preview", "-c", regex], text).assert_error(&["does not end", "4 MB"]);
    }
}

#[test]
fn counter_example_restricts_start_line_or_inner_lines() {
    let hosts = "Host: a\nUser: x\nPort: 1\n\nHost: b\nPort: 2\n\nHost: c\nPort: 3\nUser: y\n\nHost: d\nPort: 4\n\n\
                 Host: e\nUser: z\n\nHost: f\nPort: 5\n";
    let items = "<dep>\n  <id>a</id>\n  <scope>test</scope>\n</dep>\n<dep>\n  <id>b</id>\n  <scope>run</scope>\n</dep>\n\
                 <dep>\n  <scope>test</scope>\n</dep>\n<dep>\n  <id>c</id>\n</dep>\n<dep>\n  <scope>test</scope>\n</dep>\n";
    let functions = "def test_add():\n    a\n\ndef build():\n    b\n\ndef test_sub():\n    c\n\ndef load():\n    d\n\n\
                     def test_mul():\n    e\n";
    let cases = [
        (hosts, ["1-3", "8-10", "5"], vec![1, 8, 15]),
        (hosts, ["5-6", "12-13", "8-10"], vec![5, 12, 18]),
        (items, ["1-4", "9-11", "5-8"], vec![1, 9, 15]),
        (functions, ["1-2", "7-8", "4"], vec![1, 7, 13]),
        (functions, ["1-2", "10-11", "4"], vec![1, 7, 10, 13]),
    ];
    for (text, [first, second, rejected], expected_lines) in cases {
        for (text, flavor) in [(text.to_owned(), "vim"), (text.replace('\n', "\r\n"), "pcre")] {
            let options = ["--record", first, "--record", second, "--reject-record", rejected, "--flavor", flavor];
            let output = infer_records(&text, &options);
            let regex = output.expect_stdout().trim_end();
            let report = run_rexample(&["preview", "--json", "--flavor", flavor, regex], &text).parse_json();
            let lines: Vec<_> = report["matches"].as_array().unwrap().iter().map(|found| &found["line"]).collect();
            assert_eq!(json!(lines), json!(expected_lines), "{regex}");
        }
    }
}

#[test]
fn counter_example_inside_example_is_refused() {
    infer_records(BLOCKS, &["--record", "1-3", "--reject-record", "2"]).assert_error(&["in the example 1-3"]);
}
