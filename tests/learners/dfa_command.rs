//! `rexample dfa`.

use serde_json::json;

use crate::support::{TestDirectory, assert_matches_and_rejects, run_rexample};

const EVEN: &str = "5 1\n1 0\n0 1 a\n1 2 a a\n0 3 a a a\n1 4 a a a a\n";

fn plain(accepted: &str, rejected: &str, options: &[&str]) -> crate::support::CommandOutput {
    let directory = TestDirectory::new().with_file("yes", accepted).with_file("no", rejected);
    directory.run(&[&["dfa", "--accept", "yes", "--reject", "no"], options].concat())
}

#[test]
fn each_format_shows_the_same_automaton() {
    let expected = json!({
        "start": 0, "accepting": [0], "transitions": [[0, "a", 1], [1, "a", 0]],
        "states": 2, "minimal": true, "stop": "finished",
    });
    assert_eq!(run_rexample(&["dfa", "-", "--json"], EVEN).parse_json(), expected);
    assert_eq!(run_rexample(&["dfa", "-", "--json", "--algorithm", "edsm"], EVEN).parse_json()["minimal"], false);
    let table = run_rexample(&["dfa", "-"], EVEN);
    assert_eq!(
        (table.expect_stdout(), &table.stderr[..]),
        (">* 0   a -> 1\n   1   a -> 0\n", "2 states, proved minimal\n")
    );
    let dot = run_rexample(&["dfa", "-", "--format", "dot"], EVEN);
    assert!(
        ["0 [shape=doublecircle]", "1 [shape=circle]", "1 -> 0 [label=\"a\"]"]
            .iter()
            .all(|part| dot.expect_stdout().contains(part))
    );
    assert_eq!(run_rexample(&["dfa", "-", "--format", "regex"], EVEN).expect_stdout(), "^(?:aa)*$\n");
    assert_eq!(run_rexample(&["dfa", "-", "--flavor", "posix-ere"], EVEN).expect_stdout(), "^(aa)*$\n");
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let clean = run_rexample(&["dfa", "-"], EVEN);
    let utf16: Vec<_> = format!("\u{feff}{EVEN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shuffled = "6 1\n0 3 a a a\n1\t4  a a a a \n1 0\n1 0\n0 1 a\n1 2 a a";
    let texts = [EVEN.replace('\n', "\r\n"), format!("\u{feff}\n{}", EVEN.replace('\n', "\n \n")), shuffled.into()];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(run_rexample(&["dfa", "-"], bytes), clean);
    }
    assert_eq!(plain("\u{feff}aa\r\n\r\nb\r\naa", "a\r\n", &[]), plain("b\naa\n", "a\n", &[]));
}

#[test]
fn bad_input_is_refused_with_its_place() {
    TestDirectory::new()
        .with_file("train", "2 2\n1 1 a\n1 2 b\n")
        .run(&["dfa", "train"])
        .assert_error(&["train", "line 3"]);
    plain("a\n\nb\n", "c\nb\n", &[]).assert_error(&["line 2 of no", "line 3 of yes", "both labels"]);
    run_rexample(&["dfa", "-"], "0 2\n").assert_error(&["no labeled words"]);
    run_rexample(&["dfa", "missing"], "").assert_error(&["missing"]);
    run_rexample(&["dfa", "--accept", "-", "--reject", "-"], "a").assert_error(&["only once"]);
}

#[test]
fn it_says_when_nothing_is_rejected() {
    assert!(plain("a\nb\n", "", &[]).stderr.contains("no word is rejected"));
}

#[test]
fn a_regex_is_refused_where_it_would_mislead() {
    for (file, reason) in [("2 2\n1 2 1 1\n0 1 11\n", "is a prefix of"), ("1 1\n0 1 a\n", "accepts nothing")] {
        let output = run_rexample(&["dfa", "-", "--format", "regex"], file);
        assert!(output.status == Some(1) && output.stderr.contains(reason), "{output:?}");
    }
}

#[test]
fn symbols_stay_text() {
    let (accepted, rejected) = ("\u{1b}\"\\&\u{202e}.*", "\u{1b}");
    for format in ["table", "dot"] {
        let output = plain(accepted, rejected, &["--format", format]);
        assert!(output.expect_stdout().chars().all(|c| matches!(c, ' '..='~' | '\n')), "{output:?}");
    }
    let dot = run_rexample(&["dfa", "-", "--format", "dot"], "2 1\n1 1 \"];&lt;\\N\n0 0\n");
    assert!(dot.expect_stdout().contains(r#"[label="\"\\\"];&amp;lt;\\\\N\""];"#), "{dot:?}");
    assert_matches_and_rejects(
        &plain(accepted, rejected, &["--format", "regex"]).compile_regex(),
        &[accepted],
        &[rejected, "x"],
    );
}

#[test]
fn regex_is_verified_in_its_flavor() {
    // Vim matches a combining mark together with its base character, so `[ex]` would match the rejected word.
    let (accepted, rejected) = ("e\n", "x\u{301}\n");
    assert_matches_and_rejects(
        &plain(accepted, rejected, &["--flavor", "rust"]).compile_regex(),
        &["e"],
        &["x\u{301}"],
    );
    let output = plain(accepted, rejected, &["--flavor", "vim"]);
    assert!(output.status == Some(1) && output.stderr.contains("combining mark"), "{output:?}");
}
