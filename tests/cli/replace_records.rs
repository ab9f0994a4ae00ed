//! `rexample replace` with pairs that add, remove and join lines.

use std::fs;

use rexample::limits::MAX_RECORD_LINES;

use crate::replace::build_arguments;
use crate::replace_review::run_write;
use crate::support::{TestDirectory, run_rexample};

const UNWRAP: (&str, &str) = ("with lock:\n    save()\nend", "save()");
const ADD_LINE: [(&str, &str); 2] = [("min = 1", "min = 1\nmax = 1"), ("    min = 25", "    min = 25\n    max = 25")];

#[track_caller]
fn assert_output(pairs: &[(&str, &str)], text: &str, expected: &str) {
    assert_eq!(run_rexample(&build_arguments(pairs, &[]), text).expect_stdout(), expected);
}

#[test]
fn an_added_line_has_the_indentation_and_the_terminator_of_its_record() {
    let text = "\u{feff}min = 1\nstep = 2\n    min = 25\r\n\tmin = 7\r\n  min = 9";
    let expected = "\u{feff}min = 1\nmax = 1\nstep = 2\n    min = 25\r\n    max = 25\r\n\tmin = 7\r\n\tmax = 7\r\n  min = 9\r\n  max = 9";
    assert_output(&ADD_LINE, text, expected);
}

#[test]
fn a_copied_block_has_any_number_of_lines() {
    let text = "with lock:\n    save()\nend\nwith file:\n    read()\nend\n  with lock:\n      if a:\n        b()\n\n      c()\n  end\n";
    assert_output(&[UNWRAP], text, "save()\nwith file:\n    read()\nend\n  if a:\n    b()\n\n  c()\n");
}

#[test]
fn a_line_is_added_only_after_lines_with_the_same_key() {
    let pairs = [("  read: yes", "  read: yes\n  list: yes"), ("  read: no", "  read: no\n  list: no")];
    let text = "ann:\n  read: yes\nbob:\n  read: no\ncy:\n  read: no\n";
    let expected = "ann:\n  read: yes\n  list: yes\nbob:\n  read: no\n  list: no\ncy:\n  read: no\n  list: no\n";
    assert_output(&pairs, text, expected);
}

#[test]
fn lines_are_joined() {
    let pairs = [("city: Oslo\nzip: 150", "Oslo;150"), ("city: Le Mans\nzip: 72000", "Le Mans;72000")];
    let text = "city: Oslo\nzip: 150\ncity: Le Mans\nzip: 72000\ncity: Bern\nnote: none\ncity: Graz\nzip: 8010\n";
    assert_output(&pairs, text, "Oslo;150\nLe Mans;72000\ncity: Bern\nnote: none\nGraz;8010\n");
}

#[test]
fn an_input_with_a_terminator_and_no_output_is_removed() {
    let pairs = [("trace(1)\n", ""), ("trace(name)\n", "")];
    assert_output(&pairs, "trace(1)\nrun(2)\n  trace(name)\nstop(); trace(x)\ntrace(3)", "run(2)\nstop(); trace(x)\n");
}

#[test]
fn one_pair_leaves_the_records_with_other_line_starts() {
    let pair = [("[web]\nport=1", "[web]\nport=1\ntls=on")];
    assert_output(&pair, "[web]\nport=1\n[db]\nport=2\n", "[web]\nport=1\ntls=on\n[db]\nport=2\n");
    assert_output(&[("trace(1)\n", "")], "trace(1)\nrun(2)\n", "run(2)\n");
}

#[test]
fn records_across_block_boundaries_are_written_and_diffed() {
    let format_body = |index: usize, indentation: &str| -> String {
        (0..=index % 7).map(|line| format!("{indentation}step({index}, {line})\r\n")).collect()
    };
    // About three blocks of 256 KB, nearly all of which is inside some record.
    let text: String = (0..7000).map(|index| format!("with lock:\r\n{}end\r\n", format_body(index, "    "))).collect();
    let expected: String = (0..7000).map(|index| format_body(index, "")).collect();
    let (output, new_text) = run_write(&[UNWRAP], &[], &text);
    assert!(new_text == expected && output.stderr.contains("replaced 7000 matches"), "{output:?}");
    assert_diff_applies(&[UNWRAP], &text, &expected);
}

#[test]
fn a_diff_has_the_line_numbers_of_both_sides() {
    let filler = "other\n".repeat(9);
    let text = format!("min = 1\n{filler}    min = 25\n{filler}min = 3");
    let expected = format!("min = 1\nmax = 1\n{filler}    min = 25\n    max = 25\n{filler}min = 3\nmax = 3");
    let diff = assert_diff_applies(&ADD_LINE, &text, &expected);
    assert_eq!(
        Vec::from_iter(diff.lines().filter(|line| line.starts_with("@@")))[..2],
        ["@@ -1,4 +1,5 @@", "@@ -9,6 +10,7 @@"]
    );
}

/// Returns the diff of `text`, after checking on Unix that `patch` turns `text` into `expected` with it.
fn assert_diff_applies(pairs: &[(&str, &str)], text: &str, expected: &str) -> String {
    let directory = TestDirectory::new().with_file("input.txt", text);
    let diff = directory.run(&build_arguments(pairs, &["input.txt", "--diff"])).expect_stdout().to_owned();
    if cfg!(unix) {
        let patch = directory.create_command("patch").args(["-p0", "--binary", "--fuzz=0"]).spawn().unwrap();
        crate::support::wait_for_output(patch, diff.as_bytes()).expect_stdout();
        assert!(fs::read_to_string(directory.path().join("input.txt")).unwrap() == expected);
    }
    diff
}

#[test]
fn an_overlong_record_is_refused_only_if_the_rule_can_match_it() {
    let (record, body) = (format!("{}\n", UNWRAP.0), "    step()\n".repeat(MAX_RECORD_LINES + 5));
    let text = format!("{record}with lock:\n{body}end\n");
    let (output, new_text) = run_write(&[UNWRAP], &[], &text);
    output.assert_error(&["line 4"]);
    assert!(new_text == text);
    let other_block = format!("class Long:\n{body}end\n");
    assert!(run_write(&[UNWRAP], &[], &format!("{other_block}{record}")).1 == other_block + "save()\n");
}

#[test]
fn a_record_keeps_its_encoding() {
    let directory = TestDirectory::new();
    fs::write(directory.path().join("input.txt"), b"with lock:\n    caf\xe9()\nend\n").unwrap();
    directory.run(&build_arguments(&[UNWRAP], &["input.txt", "--write"])).assert_error(&["input.txt"]);
    directory.run(&build_arguments(&[UNWRAP], &["input.txt", "--write", "--encoding", "windows-1252"])).expect_stdout();
    assert_eq!(fs::read(directory.path().join("input.txt")).unwrap(), b"caf\xe9()\n");
}

#[test]
fn unsupported_pairs_and_outputs_are_named() {
    let run = |pairs: &[(&str, &str)], options: &[&str]| run_rexample(&build_arguments(pairs, options), "a\nb\n");
    run(&[("a\nb", "ab"), ("a\nb\nc", "abc")], &[]).assert_error(&["same number of lines"]);
    run(&[("a\nb", "ab"), ("a\nb", "ba")], &[]).assert_error(&[r#""a\nb""#, "conflicting"]);
    run(&[("\na", "a")], &[]).assert_error(&["blank"]);
    run(&[("a\nb", "ab")], &["--command", "sed"]).assert_error(&["single lines"]);
}
