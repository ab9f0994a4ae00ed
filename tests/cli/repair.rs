//! `rexample repair`.

use serde_json::json;

use crate::support::{CommandOutput, TestDirectory, run_rexample};

fn run_repair(regex: &str, options: &[&str]) -> CommandOutput {
    run_rexample(&[&["repair", "--regex", regex], options].concat(), "")
}

#[track_caller]
fn assert_repair(regex: &str, options: &[&str], expected: &str) {
    assert_eq!(run_repair(regex, options).expect_stdout().trim_end_matches('\n'), expected);
}

#[test]
fn examples_widen_the_regex() {
    assert_repair(r"^(?<unit>kg|lb) \d+?$", &["-e", "oz 3"], r"^(?<unit>kg|lb|oz) \d+?$");
    assert_repair(r"^id=[a-z]+;$", &["-e", "id=a_b;"], r"^id=[a-z_]+;$");
    assert_repair(r"^\d{4}$", &["-e", "12345"], r"^\d{4,5}$");
    assert_repair(r"^(\d+):(\d+)$", &["-e", "10:20:30"], r"^(\d+):(\d+)(?::\d+)?$");
    assert_repair(r"^key:\s+(\d+)$", &["-e", "key:7"], r"^key:\s*(\d+)$");
    assert_repair("Timeout", &["-e", "read timeout"], "[Tt]imeout");
}

#[test]
fn counter_examples_narrow_the_regex() {
    assert_repair(r"^\d+.\d+$", &["-e", "1.5", "-x", "1,5"], r"^\d+\.\d+$");
    assert_repair(r"^\d*$", &["-e", "12", "-x", ""], r"^\d+$");
    assert_repair("port", &["-e", "a port", "-x", "export"], r"\bport");
    assert_repair("^(on|off|auto)$", &["-e", "on", "-x", "auto"], "^(on|off)$");
}

#[test]
fn groups_keep_their_values() {
    assert_repair(r"(Agent)/(\d+)\.(\d+)\.(\d+)", &["-e", "Agent/45.10"], r"(Agent)/(\d+)\.(\d+)(?:\.(\d+))?");
    assert_repair(r"(Lynx|Xplorer)/(\d+)", &["-e", "webplorer/3"], r"(Lynx|Xplorer|webplorer)/(\d+)");
}

#[test]
fn a_long_regex_is_repaired_in_place() {
    let fields: String = (0..40).map(|index| format!(r" key{index}=(\d+)")).collect();
    let line: String = (0..40).map(|index| format!(" key{index}={}", index * 7)).collect();
    let example = format!("start{line} failed");
    assert_repair(
        &format!("^start{fields} (ok|slow)$"),
        &["-e", &example],
        &format!("^start{fields} (ok|slow|failed)$"),
    );
}

#[test]
fn edits_use_the_syntax_of_each_flavor() {
    for flavor in ["pcre", "python", "javascript", "rust", "go", "java", "dotnet", "ruby", "posix-ere"] {
        assert_repair("^(red|green)!$", &["--flavor", flavor, "-e", "blue!"], "^(red|green|blue)!$");
    }
    for flavor in ["posix-bre", "vim"] {
        assert_repair(r"^\(red\|green\)!$", &["--flavor", flavor, "-e", "blue!"], r"^\(red\|green\|blue\)!$");
    }
    assert_repair(r"\v^(red|green)!$", &["--flavor", "vim", "-e", "blue!"], r"\v^(red|green|blue)!$");
}

#[test]
fn posix_repairs_keep_group_indexes() {
    let output = run_repair("^size ([0-9]+)$", &["--flavor", "posix-ere", "-e", "total size 4"]);
    assert_eq!(&output.compile_regex().captures("size 12").unwrap().unwrap()[1], "12");
}

#[test]
fn satisfied_labels_leave_the_regex_unchanged() {
    assert_repair(r"(?i)a{1}\-", &["-e", "A-", "-x", "b"], r"(?i)a{1}\-");
}

#[test]
fn errors_name_their_cause() {
    run_repair("a", &["-e", "same", "-x", "same"]).assert_error(&["same"]);
    run_repair("(a", &["-e", "a"]).assert_error(&["unclosed group"]);
    run_repair("a", &[]).assert_error(&["--example"]);
    for (regex, example, construct) in
        [(r"^(?=.*\d)\w+$", "letters", r"(?=.*\d)"), (r"(a)?(?(1)b|c)", "d", "(?(1)b|c)")]
    {
        let output = run_repair(regex, &["-e", example]);
        assert!(output.status == Some(1) && output.stderr.contains(construct), "{output:?}");
    }
}

#[test]
fn json_has_the_edits_and_the_changed_lines() {
    let directory = TestDirectory::new().with_file("log", "job done\njob failed\nidle\njob failed\n");
    let arguments =
        ["repair", "--regex", "^job (done|queued)$", "--context", "log", "--line", "2", "--top", "1", "--json"];
    let expected = json!({"candidates": [{
        "regex": "^job (done|queued|failed)$",
        "edits": [{"start": 17, "end": 17, "text": "|failed"}],
        "matches": 3, "gained": [2, 4], "lost": [],
    }]});
    assert_eq!(directory.run(&arguments).parse_json(), expected);
}

#[test]
fn exponential_regex_gets_a_safe_rewrite() {
    let output = run_repair("^([a-z]+)+$", &["-e", "abc"]);
    assert!(output.stderr.trim_end().ends_with("without capture groups: ^[a-z]+$"), "{output:?}");
}
