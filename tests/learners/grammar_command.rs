//! `rexample grammar`, with no oracle.

use serde_json::json;

use crate::support::{TestDirectory, run_rexample};

#[test]
fn it_prints_ebnf_json_or_samples() {
    assert_eq!(run_rexample(&["grammar", "-"], "a+b\n").expect_stdout(), "S ::= \"a+b\"\n");
    let report = run_rexample(&["grammar", "-", "--json", "--samples", "5"], "a+b\n").parse_json();
    assert_eq!((&report["start"], &report["rules"]), (&json!("S"), &json!([["S", [{"t": "a+b"}]]])));
    assert_eq!((&report["samples"], &report["stop"]), (&json!(["a+b"]), &json!("finished")));
    let samples = run_rexample(&["grammar", "-", "--samples", "10"], "x\ny\nx+y\n");
    let mut samples: Vec<_> = samples.expect_stdout().lines().collect();
    samples.sort_unstable();
    assert_eq!(samples, ["x", "x+y", "y"]);
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    assert_eq!(
        run_rexample(&["grammar", "-"], "\u{feff}y\r\n\r\nx+y\r\nx\r\ny"),
        run_rexample(&["grammar", "-"], "x\ny\nx+y\n")
    );
    let whole = |text| run_rexample(&["grammar", "--whole-files", "-"], text);
    assert_eq!(whole("\u{feff}a\r\n\r\nb"), whole("a\n\nb\n"));
    assert_eq!(whole("a\n\nb\n").expect_stdout(), "S ::= \"a\\n\\nb\\n\"\n");
}

#[test]
fn terminals_stay_text() {
    let output = run_rexample(&["grammar", "-"], "\" | \\\u{1b}\u{202e}\n");
    assert_eq!(output.expect_stdout(), "S ::= \"\\\" | \\\\\\u{1b}\\u{202e}\"\n");
}

#[test]
fn bad_input_is_refused() {
    run_rexample(&["grammar", "-"], " \n\n").assert_error(&["no examples"]);
    let directory = TestDirectory::new().with_file("big", format!("a\n{}", "b".repeat(200_000)));
    directory.run(&["grammar", "big"]).assert_error(&["line 2 of big", "100 KB"]);
}
