//! `rexample replace`: what it learns, and what it prints.

use rexample::budget::Budget;
use rexample::document::Document;
use rexample::replace::{Pair, Request, learn};
use serde_json::json;

use crate::support::{CommandOutput, read_fixture, run_rexample};

pub fn build_arguments<'a>(pairs: &[(&'a str, &'a str)], more: &[&'a str]) -> Vec<&'a str> {
    let options = pairs.iter().flat_map(|&(from, to)| ["--from", from, "--to", to]);
    ["replace"].into_iter().chain(options).chain(more.iter().copied()).collect()
}

/// Repeats `lines` until the text is longer than the 512 KB that a rule is learned on.
pub fn create_oversized_sample(lines: &str) -> String {
    lines.repeat((520 << 10) / lines.len())
}

fn run_replace(pairs: &[(&str, &str)], more: &[&str], text: &str) -> CommandOutput {
    run_rexample(&build_arguments(pairs, more), text)
}

/// The names of the cases that are still wrong after their first two changes and so many corrections.
fn find_failing_cases(file: &str, corrections: usize) -> Vec<String> {
    let is_wrong = |case: &&str| {
        let lines: Vec<_> = case.lines().skip(1).map(|line| line.split_once(" ⇒ ").unwrap_or((line, line))).collect();
        let text: String = lines.iter().map(|line| format!("{}\n", line.0)).collect();
        let mut pairs: Vec<_> = lines.iter().copied().filter(|(old, new)| old != new).take(2).collect();
        (0..=corrections).all(|_| {
            let printed = run_replace(&pairs, &[], &text).stdout;
            let got = printed.lines().chain(std::iter::repeat(""));
            let wrong = lines.iter().zip(got).find(|(line, got)| line.1 != *got).map(|(line, _)| *line);
            pairs.extend(wrong);
            wrong.is_some()
        })
    };
    read_fixture(file)[2..].split("\n# ").filter(is_wrong).map(|case| case.lines().next().unwrap().to_owned()).collect()
}

#[test]
fn edits_of_code_and_text_are_learned_from_two_lines() {
    let wrong = find_failing_cases("edits/code.txt", 0);
    assert!(wrong.len() <= 1, "{wrong:?}");
}

#[test]
fn columns_are_learned_from_two_lines_or_a_few_more() {
    let wrong = find_failing_cases("edits/columns.txt", 0);
    assert!(wrong.len() <= 8, "{wrong:?}");
    let wrong = find_failing_cases("edits/columns.txt", 2);
    assert!(wrong.len() <= 1, "{wrong:?}");
}

#[test]
fn one_pair_is_often_enough() {
    let cases = [
        (("Ada Lovelace", "Lovelace, A."), "Ada Lovelace\nAlan Turing\n", "Lovelace, A.\nTuring, A.\n"),
        (
            ("f(a)", "a.f()"),
            "let x = f(g(1, 2)) + 1;\n\n  if(f(y)) {}\n",
            "let x = g(1, 2).f() + 1;\n\n  if(y.f()) {}\n",
        ),
        (("cat", "tiger"), "a cat\nno pet\n", "a tiger\nno pet\n"),
        (("cat", "cow"), "cat\ncar\npet\ncat\n", "cow\ncar\npet\ncow\n"),
        (("colour", "color"), "Pick a colour.\n\nNo other word.\n", "Pick a color.\n\nNo other word.\n"),
    ];
    for (pair, text, expected) in cases {
        assert_eq!(run_replace(&[pair], &[], text).expect_stdout(), expected);
    }
}

#[test]
fn text_that_must_stay_corrects_the_rule() {
    let text = "x = size(a)\n\n  n = list.size(b) + 1\nreturn size(c) + map.size(d);\n";
    let pairs = [("x = size(a)", "x = len(a)"), ("  n = list.size(b) + 1", "  n = list.size(b) + 1")];
    assert!(run_replace(&pairs[..1], &[], text).expect_stdout().ends_with("len(c) + map.len(d);\n"));
    assert!(
        run_replace(&pairs, &[], text).expect_stdout().ends_with("list.size(b) + 1\nreturn len(c) + map.size(d);\n")
    );
}

#[test]
fn word_boundaries_do_not_depend_on_the_sample() {
    let sample = create_oversized_sample("one port is open\n");
    let input = format!("{sample}portée réport port\u{301} portой\n打开port了 ⚠\u{fe0f}port «port»\n");
    let result = run_replace(&[("port", "socket")], &[], &input);
    let last_lines: Vec<&str> = result.expect_stdout().lines().rev().take(2).collect();
    assert_eq!(last_lines, ["打开socket了 ⚠\u{fe0f}socket «socket»", "portée réport port\u{301} portой"]);
}

#[test]
fn a_rule_learned_on_ascii_captures_whole_non_ascii_words() {
    let pairs = [Pair { from: "Ada Lovelace", to: "Lovelace, Ada" }];
    for text in ["Ada Lovelace\n", "Ada Lovelace\nAlan Turing\n", "Authors:\n\nAda Lovelace\n\n  (1843)\n"] {
        let document = Document::new(text.to_owned()).unwrap();
        let request = Request { pairs: &pairs, document: &document, flavor: None, top: 1 };
        let rule = learn(&request, &Budget::default()).unwrap().remove(0);
        assert_eq!(rule.rewriter().rewrite("Émile Poincaré"), "Poincaré, Émile");
        assert_eq!(rule.rewriter().rewrite("Софья Ковалевская"), "Ковалевская, Софья");
    }
}

#[test]
fn a_candidate_past_the_match_limit_is_penalized_for_all_its_lines() {
    let format_line =
        |address: &str| format!("Mar 12 08:15:42 gate proxy: request was denied for {address} (policy)\n");
    let input: String = (0..150).map(|index| format_line(&format!("172.16.{index}.{}", index + 20))).collect();
    let result = run_replace(&[("172.16.0.20", "HOST"), ("172.16.1.21", "HOST")], &[], &input);
    assert_eq!(result.expect_stdout(), format_line("HOST").repeat(150));
}

#[test]
fn the_users_text_stays_text() {
    assert_eq!(
        run_replace(&[("a.b", r"$1 \1 & \U")], &[], "see a.b;\n\nsee a.b\n").expect_stdout(),
        "see $1 \\1 & \\U;\n\nsee $1 \\1 & \\U\n"
    );
}

#[test]
fn pairs_with_no_rule_are_named() {
    run_replace(&[("cat", "dog"), ("cat", "cow")], &[], "cat\n").assert_error(&["\"cat\"", "\"dog\"", "\"cow\""]);
    run_replace(&[("cat", "cat")], &[], "cat\n").assert_error(&["changes"]);
    run_replace(&[("a\rb", "c")], &[], "a\nb\n").assert_error(&["line break"]);
    run_replace(&[("a", "b")], &["--from", "c"], "a\n").assert_error(&["--to"]);
    let output = run_replace(&[("cat", "dog"), ("12 red", "blue")], &[], "cat\n12 red\n");
    assert_eq!((output.status, output.stdout.as_str()), (Some(1), ""));
    assert!(
        output.stderr.contains("\"cat\" into \"dog\"") && output.stderr.contains("\"12 red\" into \"blue\""),
        "{output:?}"
    );
}

#[test]
fn the_rule_is_printed_in_a_flavor() {
    let (text, swap) = ("2024-03\n1999-12\n", [("2024-03", "03/2024")]);
    let best = &run_replace(&swap, &["--json", "--flavor", "python"], text).parse_json()["candidates"][0];
    assert_eq!([&best["replace"], &best["matches"]], [&json!(r"\2/\1"), &json!(2)]);
    assert_eq!(
        run_replace(&swap, &["--rule", "--flavor", "python"], text).expect_stdout(),
        format!("{}\n\\2/\\1\n", best["find"].as_str().unwrap())
    );

    let output = run_replace(&[("ada", "ADA")], &["--json", "--flavor", "python"], "ada\nalan\n");
    assert_eq!((output.status, output.stdout.as_str()), (Some(1), ""));
    assert!(output.stderr.contains("changes the case") && output.stderr.contains("pcre"), "{output:?}");
}

#[test]
fn with_no_match_the_text_is_printed_and_the_status_is_1() {
    let output = run_replace(&[("cat", "dog")], &[], "12, 13\n");
    assert_eq!((output.status, output.stdout.as_str()), (Some(1), "12, 13\n"));
}

#[cfg(unix)]
#[test]
fn a_diff_is_what_patch_takes() {
    let lines = (0..40).map(|n| if [0, 7, 15, 16, 39].contains(&n) { format!("{n}: a cat") } else { format!("{n}") });
    let text = lines.collect::<Vec<_>>().join("\r\n");
    let directory = crate::support::TestDirectory::new().with_file("a b.txt", &text);
    let diff = directory.run(&build_arguments(&[("cat", "dog")], &["a b.txt", "--diff"]));
    assert_eq!(diff.expect_stdout().matches("@@ -").count(), 3, "{diff:?}");
    let patch = directory.create_command("patch").args(["-p0", "--binary", "--fuzz=0"]).spawn().unwrap();
    crate::support::wait_for_output(patch, diff.stdout.as_bytes()).expect_stdout();
    assert_eq!(std::fs::read_to_string(directory.path().join("a b.txt")).unwrap(), text.replace("cat", "dog"));
}
