//! A rule that `replace` prints does in the real tool what `replace` does on the whole input, or is refused.

use crate::replace::{build_arguments, create_oversized_sample};
use crate::support::{CommandOutput, TestDirectory, run_rexample, wait_for_output};

const SWAP: [(&str, &str); 1] = [("Ada Lovelace", "Lovelace, Ada")];

/// Runs `command` in a directory where `input` is both stdin and the file `input`.
fn run_tool(command: &[&str], locale: &str, input: &str) -> String {
    let directory = TestDirectory::new().with_file("input", input);
    let child = directory.create_command(command[0]).args(&command[1..]).env("LC_ALL", locale).spawn().unwrap();
    let result = wait_for_output(child, input.as_bytes());
    assert_eq!(result.stderr, "", "{command:?}");
    result.expect_stdout().to_owned()
}

fn run_sed(pairs: &[(&str, &str)], locale: &str, input: &str) -> String {
    run_tool(
        &["sh", "-c", run_rexample(&build_arguments(pairs, &["--command", "sed"]), input).expect_stdout()],
        locale,
        input,
    )
}

fn run_perl(pairs: &[(&str, &str)], input: &str) -> String {
    let rule = run_rexample(&build_arguments(pairs, &["--rule"]), input);
    let (regex, template) = rule.expect_stdout().strip_suffix('\n').unwrap().split_once('\n').unwrap();
    run_tool(&["perl", "-CSD", "-Mutf8", "-wpe", &format!("s~{regex}~{template}~g")], "C.UTF-8", input)
}

/// Asserts that `replace`, sed and Perl all produce the same text, which ends with `expected_suffix`.
#[track_caller]
fn assert_tools_agree(pairs: &[(&str, &str)], input: &str, expected_suffix: &str) {
    let expected = run_rexample(&build_arguments(pairs, &[]), input).expect_stdout().to_owned();
    let get_tail = |text: &str| text[text.floor_char_boundary(text.len().saturating_sub(100))..].to_owned();
    assert!(expected.ends_with(expected_suffix), "replace: {:?}", get_tail(&expected));
    for (tool, actual) in [("sed", run_sed(pairs, "C.UTF-8", input)), ("perl", run_perl(pairs, input))] {
        assert!(actual == expected, "{tool}: {:?}", get_tail(&actual));
    }
}

#[track_caller]
fn assert_unsupported(result: &CommandOutput, cause: &str) {
    assert_eq!((result.status, result.stdout.as_str()), (Some(1), ""));
    assert!(result.stderr.contains(cause), "{result:?}");
}

#[test]
fn a_bom_stays_before_the_first_line() {
    let input = "\u{feff}Ada Lovelace\r\nAlan Turing\r\n";
    let expected = "\u{feff}Lovelace, Ada\r\nTuring, Alan\r\n";
    assert_tools_agree(&SWAP, input, expected);
    assert_eq!(run_sed(&SWAP, "C", input), expected);
    assert_tools_agree(&[("a+b; c", "c (a+b)")], "\u{feff}a+b; c\n#d e; f\n", "\u{feff}c (a+b)\nf (#d e)\n");
    assert_unsupported(&run_rexample(&build_arguments(&SWAP, &["--command", "sed"]), input.repeat(2)), "U+FEFF");
}

#[test]
fn line_terminators_after_the_sample_are_preserved() {
    let sample = create_oversized_sample("Ada Lovelace\n");
    assert_tools_agree(&SWAP, &format!("{sample}Alan Turing\r\n"), "\nTuring, Alan\r\n");
    let result =
        run_rexample(&build_arguments(&SWAP, &["--command", "sed"]), format!("{sample}Alan Turing\rKurt Godel\r"));
    assert_unsupported(&result, "lone carriage return");
}

#[test]
fn vim_edits_a_file_with_mixed_line_terminators() {
    let input = "Ada Lovelace\nAlan Turing\r\n";
    let command = run_rexample(&build_arguments(&SWAP, &["--command", "vim"]), input);
    let script = r#"vim -Nes -u NONE -i NONE -c "$0" -c wq input && cat input"#;
    let actual = run_tool(&["sh", "-c", script, command.expect_stdout().trim_end()], "C.UTF-8", input);
    assert_eq!(actual, "Lovelace, Ada\nTuring, Alan\r\n");
}

#[test]
fn non_ascii_letters_after_the_sample_are_word_characters() {
    let input = create_oversized_sample("Ada Lovelace\n") + "Émile Borel\n";
    assert_tools_agree(&SWAP, &input, "\nBorel, Émile\n");
    let input = create_oversized_sample("one port is open\n") + "la portée, 打开port了\n";
    assert_tools_agree(&[("port", "socket")], &input, "\nla portée, 打开socket了\n");
}

#[test]
fn adjacent_matches_after_the_sample_are_verified() {
    // With both scripts, sed needs boundaries that consume a character, and so would skip the second match.
    let input = create_oversized_sample("one port is open\n") + "port port\nportée 打开\n";
    let result = run_rexample(&build_arguments(&[("port", "socket")], &["--command", "sed"]), input);
    assert_unsupported(&result, "matches touch");
}

#[test]
fn a_case_mapping_that_the_tool_lacks_is_refused() {
    let uppercase = [("weg", "WEG"), ("gasse", "GASSE")];
    assert_tools_agree(&uppercase, "weg\ngasse\nbrücke\n", "BRÜCKE\n");
    let input = create_oversized_sample("weg\ngasse\nallee\n") + "straße\n";
    assert!(run_perl(&uppercase, &input).ends_with("\nSTRASSE\n"));
    assert_unsupported(&run_rexample(&build_arguments(&uppercase, &["--command", "sed"]), &input), "'ß'");
    assert_unsupported(&run_rexample(&build_arguments(&[("WEG", "weg")], &["--rule"]), "WEG\nΟΔΟΣ\n"), "'Σ'");
}

#[test]
fn perl_interpolates_only_groups() {
    for (from, to, other_line, expected) in [
        ("ada", "ada@example.org", "alan", "alan@example.org"),
        ("ada host", "ada@host", "alan server", "alan@server"),
        ("to ada@example.org now", "to ada now", "to alan@example.org now", "to alan now"),
        ("rows", "rows[0]", "cells", "cells[0]"),
        ("id row", "row->{id}", "name user", "user->{name}"),
    ] {
        assert_tools_agree(&[(from, to)], &format!("{from}\n{other_line}\n"), &format!("{to}\n{expected}\n"));
    }
}

#[test]
fn sed_is_refused_for_other_encodings() {
    let utf16: Vec<u8> = "\u{feff}Ada Lovelace\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    run_rexample(&build_arguments(&SWAP, &["--command", "sed"]), utf16).assert_error(&["requires UTF-8"]);
}

#[test]
fn vscode_search_templates_keep_literal_text() {
    let run = |pair, input| run_rexample(&build_arguments(&[pair], &["--command", "vscode"]), input);
    for (pair, input, expected_template, has_empty_group) in [
        (("query", "$"), "x = query(a);\n\n  query(b)\n", "$", false),
        (("price", "$5"), "the price is\n\n  a price\n", "$$5$1", true),
        (("alan", "ALAN7"), "alan\ngrace\n", r"\U$1$27", true),
        (("alan", "alan42"), "alan\ngrace\n", "$1$242", true),
    ] {
        let result = run(pair, input);
        let (regex, template) = result.expect_stdout().trim_end().split_once('\n').unwrap();
        assert_eq!((template, regex.ends_with("()")), (expected_template, has_empty_group), "{regex}");
    }
    assert_unsupported(&run(("12", r"\u12"), "12\n34\n"), "literal case operator");
}

#[test]
fn vscode_search_regexes_avoid_shorthands_that_its_engines_read_differently() {
    let result = run_rexample(&build_arguments(&SWAP, &["--command", "vscode"]), "Ada Lovelace\nAlan Turing\n");
    let regex = result.expect_stdout().lines().next().unwrap();
    assert!(!regex.contains(r"\w") && !regex.contains(r"\b"), "{regex}");
    assert!(fancy_regex::Regex::new(regex).unwrap().is_match("Émile Borel").unwrap(), "{regex}");
}

#[test]
fn sed_skips_the_header_of_an_edited_column() {
    let pairs = [("4,Port Ellen,12", "4,[Port Ellen],12"), ("7,Oban,7", "7,[Oban],7")];
    for terminator in ["\n", "\r\n"] {
        let input = ["id/no,town,area", "4,Port Ellen,12", "7,Oban,7", "9,Fort William,31", ""].join(terminator);
        let expected =
            ["id/no,town,area", "4,[Port Ellen],12", "7,[Oban],7", "9,[Fort William],31", ""].join(terminator);
        assert_tools_agree(&pairs, &input, &expected);
    }
}
