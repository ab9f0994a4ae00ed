//! Every command that reads a document treats it alike: the same options, messages and exit statuses.

use std::fs::{self, File};

use serde_json::Value;

use crate::input::{compress_gzip, encode_utf16, encode_windows_1252};
use crate::support::{BINARY, CommandOutput, TestDirectory, wait_for_output};

const LOG: &str = "café 12 open\nthé 9 shut\nthé 7 open\ncacao 55 open\nmaté 340 open\n";

/// Each takes the document next.
const COMMANDS: [&[&str]; 5] = [
    &["infer", "-e", "café 12 open", "--context"],
    &["table", "-e", "café 12 open"],
    &["replace", "--from", "café 12 open", "--to", "12 café open"],
    &["kinds"],
    &["preview", "é.*open$"],
];

fn run_command(command: &[&str], saved: &[u8], rest: &[&str]) -> CommandOutput {
    let directory = TestDirectory::new().with_file("log", saved);
    wait_for_output(directory.spawn(&[command, rest].concat()), saved)
}

#[test]
fn the_way_a_document_was_saved_changes_nothing() {
    let crlf = LOG.replace('\n', "\r\n");
    let ways: [(&str, Vec<u8>, &[&str]); 11] = [
        ("CRLF", crlf.clone().into(), &["log"]),
        ("CR", LOG.replace('\n', "\r").into(), &["log"]),
        ("no last line break", LOG.trim_end().into(), &["log"]),
        ("a BOM", format!("\u{feff}{LOG}").into(), &["log"]),
        ("PowerShell", encode_utf16(&format!("\u{feff}{crlf}"), u16::to_le_bytes), &["log"]),
        ("UTF-16 with no BOM", encode_utf16(LOG, u16::to_be_bytes), &["log", "--encoding", "utf-16be"]),
        ("Latin-1", encode_windows_1252(LOG), &["log", "--encoding", "latin1"]),
        ("gzip", compress_gzip(LOG.as_bytes()), &["log"]),
        ("Latin-1 in gzip", compress_gzip(&encode_windows_1252(LOG)), &["log", "--encoding", "latin1"]),
        ("stdin", LOG.into(), &["-"]),
        ("gzip on stdin", compress_gzip(LOG.as_bytes()), &["-"]),
    ];
    for command in COMMANDS {
        // As text, `replace` would print the document as it was saved.
        let result = |saved: &[u8], rest: &[&str]| {
            let output = run_command(command, saved, &[rest, &["--json", "--flavour", "Python"]].concat());
            if command[0] == "replace" {
                // A printed rule also has to preserve a BOM, so only its matches are the same.
                return output.parse_json()["candidates"][0]["matches"].as_u64().unwrap().to_string();
            }
            output.expect_stdout().replace(r"\\r?$", "$").replace(r#""stdin""#, r#""log""#)
        };
        let clean = result(LOG.as_bytes(), &["log"]);
        // `replace` refuses to print an anchored rule for lone carriage returns, where no flavor's `$` matches.
        for (way, saved, rest) in ways.iter().filter(|(way, ..)| (command[0], *way) != ("replace", "CR")) {
            assert_eq!(result(saved, rest), clean, "{command:?} on {way}");
        }
    }
}

#[test]
fn a_bad_document_gets_the_same_refusal() {
    let cases: [(Vec<u8>, &[&str], &str); 6] = [
        (Vec::new(), &["missing"], "rexample: missing: "),
        (encode_utf16(LOG, u16::to_le_bytes), &["log"], "--encoding utf-16le"),
        ((0..=255).collect(), &["log"], "not text"),
        (b"\xfd7zXZ\0\0\x04".into(), &["log"], "xzcat"),
        (compress_gzip(LOG.as_bytes())[..11].into(), &["log"], "corrupt or truncated"),
        (LOG.into(), &["-", "-"], "stdin can be read only once"),
    ];
    for (saved, rest, cause) in cases {
        let [first, others @ ..] = COMMANDS.map(|command| run_command(command, &saved, rest));
        first.assert_error(&[cause]);
        assert!(others.iter().all(|output| *output == first), "{first:?} and {others:?}");
    }
}

#[test]
fn an_encoding_that_was_not_named_gets_one_warning() {
    for command in COMMANDS {
        let output = run_command(command, &encode_windows_1252(LOG), &["log", "--json"]);
        assert_eq!(output.stderr.matches("warning: log: line 1 is not UTF-8").count(), 1, "{command:?}: {output:?}");
    }
}

#[test]
fn an_empty_document_has_no_match() {
    // `infer` still has a regex to give.
    assert_eq!(COMMANDS.map(|command| run_command(command, b"", &["log"]).status), [0, 1, 1, 1, 1].map(Some));
}

#[test]
fn only_infer_rejects_a_directory() {
    for command in COMMANDS {
        let output = run_command(command, LOG.as_bytes(), &["."]);
        match command[0] {
            "replace" => assert!(output.expect_stdout().contains("+12 café open"), "{output:?}"),
            "infer" => output.assert_error(&[".: it is a directory"]),
            _ => assert!(!output.expect_stdout().is_empty(), "{output:?}"),
        }
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for command in COMMANDS {
        let directory = TestDirectory::new();
        let mut child = directory.spawn(&[command, &["-"]].concat());
        drop(child.stdout.take());
        let output = wait_for_output(child, LOG.as_bytes());
        assert!(output.status == Some(0) && !output.stderr.contains("rexample:"), "{command:?}: {output:?}");
    }
}

#[test]
fn utf32_is_refused_with_its_cause() {
    for to_bytes in [u32::to_le_bytes, u32::to_be_bytes] {
        let bytes: Vec<u8> = format!("\u{feff}{LOG}").chars().map(u32::from).flat_map(to_bytes).collect();
        for command in COMMANDS {
            run_command(command, &bytes, &["log"]).assert_error(&["log: UTF-32", "iconv"]);
            run_command(command, &bytes, &["log", "--encoding", "latin1"]).assert_error(&["log: UTF-32"]);
        }
    }
}

#[test]
fn an_input_that_is_also_stdout_is_refused() {
    let log = LOG.repeat(10_000);
    for command in COMMANDS {
        for argument in ["log", "-"] {
            let directory = TestDirectory::new().with_file("log", &log);
            let path = directory.path().join("log");
            let (stdin, stdout) = (File::open(&path).unwrap(), File::options().append(true).open(&path).unwrap());
            let child =
                directory.create_command(BINARY).args(command).arg(argument).stdin(stdin).stdout(stdout).spawn();
            wait_for_output(child.unwrap(), b"").assert_error(&["also stdout"]);
            assert!(fs::read_to_string(path).unwrap() == log, "{command:?} {argument}");
        }
    }
}

#[test]
fn an_unreadable_file_does_not_stop_the_others() {
    let directory = TestDirectory::new()
        .with_file("a", LOG)
        .with_file("b", LOG)
        .with_file("binary", (0..=255).collect::<Vec<u8>>());
    let commands: [&[&str]; 4] = [COMMANDS[1], &["table", "--regex", r"\d+"], COMMANDS[3], COMMANDS[4]];
    for command in commands {
        let run_on = |files: &[&str]| directory.run(&[command, files].concat());
        let expected = run_on(&["a", "b"]);
        for unreadable in ["missing", "binary"] {
            let output = run_on(&["a", unreadable, "b"]);
            assert_eq!(
                (output.status, &*output.stdout),
                (Some(2), expected.expect_stdout()),
                "{command:?} {unreadable}"
            );
            assert_eq!(output.stderr.matches(&format!("rexample: {unreadable}: ")).count(), 1, "{output:?}");
        }
    }
    directory.run(&["kinds", "a", "--not-in", "missing"]).assert_error(&["missing: "]);
}

#[test]
fn json_is_complete_after_a_read_error() {
    let compressed =
        compress_gzip((0..20_000).map(|index| format!("thé {index} open\n")).collect::<String>().as_bytes());
    let directory =
        TestDirectory::new().with_file("truncated", &compressed[..compressed.len() / 2]).with_file("log", LOG);
    for command in [COMMANDS[1], COMMANDS[3], COMMANDS[4]] {
        for files in [&["truncated"][..], &["missing", "truncated", "log"]] {
            let output = directory.run(&[command, files, &["--json"]].concat());
            assert_eq!(
                (output.status, output.stderr.matches("rexample: truncated: ").count()),
                (Some(2), 1),
                "{}",
                output.stderr
            );
            assert!(output.stdout.contains("thé") || output.stdout.contains("fields"), "{command:?} {files:?}");
            assert!(output.stdout.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()), "{command:?}");
        }
    }
}
