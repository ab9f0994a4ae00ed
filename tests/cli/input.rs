//! Files as people have them.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{BINARY, CommandOutput, TestDirectory, assert_matches_and_rejects, run_rexample};

const EXAMPLES: &str = "café 12 open\nthé 7 open\nmaté 340 open\n";
const REJECTED: &str = "café 12 shut\nthé x open\nopen\n";
const LOG: &str = "café 12 open\nthé 9 shut\nthé 7 open\ncacao 55 open\nmaté 340 open\n";

pub fn encode_utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

pub fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub fn encode_windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into_owned()
}

/// Infers from three files that were all saved in one way.
fn infer_from_files(save: impl Fn(&str) -> Vec<u8>, options: &[&str]) -> CommandOutput {
    let directory = TestDirectory::new()
        .with_file("few", save(EXAMPLES))
        .with_file("bad", save(REJECTED))
        .with_file("log", save(LOG));
    directory.run(&[&["infer", "few", "--reject", "bad", "--context", "log", "--json"], options].concat())
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    type Save = fn(&str) -> Vec<u8>;
    let ways: [(&str, Save); 11] = [
        ("gzip", |text| compress_gzip(text.as_bytes())),
        ("two gzips in a row", |text| {
            [compress_gzip(&text.as_bytes()[..4]), compress_gzip(&text.as_bytes()[4..])].concat()
        }),
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("no last line break", |text| text.trim_end().into()),
        ("a BOM", |text| format!("\u{feff}{text}").into()),
        ("PowerShell", |text| encode_utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes)),
        ("UTF-16BE", |text| encode_utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
        ("empty lines", |text| format!("\n{}", text.replace('\n', "\n\n")).into()),
        ("a line of spaces", |text| format!("{text} \t \n").into()),
        ("another order", |text| text.lines().rev().collect::<Vec<_>>().join("\n").into()),
    ];
    let clean = infer_from_files(|text| text.into(), &[]);
    assert!(clean.parse_json()["candidates"][0]["matches"].as_u64() >= Some(3));
    for (way, save) in ways {
        let saved = infer_from_files(save, &[]);
        let line_end = if matches!(way, "CRLF" | "PowerShell") { r"\\r?$" } else { "$" };
        assert_eq!(
            saved,
            CommandOutput { stdout: clean.stdout.replace('$', line_end), stderr: String::new(), ..clean },
            "{way}"
        );
    }
    assert_eq!(infer_from_files(encode_windows_1252, &["--encoding", "latin1"]), clean);
    assert_eq!(infer_from_files(|text| encode_utf16(text, u16::to_le_bytes), &["--encoding", "utf-16le"]), clean);
}

#[test]
fn repeated_examples_change_nothing() {
    assert_eq!(
        run_rexample(&["infer"], EXAMPLES.repeat(3)).expect_stdout(),
        run_rexample(&["infer"], EXAMPLES).expect_stdout()
    );
}

#[test]
fn another_encoding_is_refused_with_its_line_and_the_option() {
    let directory = TestDirectory::new()
        .with_file("old.txt", encode_windows_1252("tea\nthé\n"))
        .with_file("wide.txt", encode_utf16("tea", u16::to_le_bytes));
    directory.run(&["infer", "old.txt"]).assert_error(&["old.txt", "line 2", "--encoding"]);
    directory.run(&["infer", "-e", "a", "--reject", "old.txt"]).assert_error(&["old.txt", "line 2", "--encoding"]);
    directory.run(&["infer", "wide.txt"]).assert_error(&["wide.txt", "--encoding utf-16le"]);
}

#[test]
fn a_document_that_is_not_text_is_refused_with_the_cause() {
    let packed = compress_gzip(LOG.as_bytes());
    let cases: [(Vec<u8>, &str); 5] = [
        (encode_utf16(LOG, u16::to_le_bytes), "--encoding utf-16le"),
        (encode_utf16(LOG, u16::to_be_bytes), "--encoding utf-16be"),
        (b"\xfd7zXZ\0\0\x04".into(), "xzcat"),
        ((0..=255).collect(), "not text"),
        (packed[..packed.len() / 2].into(), "gzip"),
    ];
    for (bytes, cause) in cases {
        let directory = TestDirectory::new().with_file("log", bytes);
        directory.run(&["infer", "-e", "thé 7 open", "--context", "log"]).assert_error(&["log: ", cause]);
        directory.run(&["preview", "open", "log"]).assert_error(&["log: ", cause]);
    }
    let crashed = TestDirectory::new().with_file("log", format!("{}\n{LOG}", "\0".repeat(300)));
    assert_eq!(crashed.run(&["preview", "--count", "open", "log"]).expect_stdout(), "4\n");
}

#[test]
fn a_count_of_nothing_comes_with_its_cause() {
    let cases = [("", "thé", "is empty"), (LOG, "55", "--fragments"), (LOG, "#?!", "none of the examples")];
    for (log, example, cause) in cases {
        let output =
            TestDirectory::new().with_file("log", log).run(&["infer", "-e", example, "--context", "log", "--json"]);
        assert!(output.stderr.contains(cause) && output.parse_json()["notes"][0].is_string(), "{output:?}");
    }
}

#[test]
fn an_invalid_byte_in_a_log_gets_a_warning_and_the_command_continues() {
    let log = [b"job 1 done\n".repeat(50_000), b"job \xff done\njob 2 done\n".to_vec()].concat();
    let directory = TestDirectory::new().with_file("big.log", log);
    let inferred = directory.run(&["infer", "-e", "job 1 done", "-e", "job 2 done", "--context", "big.log"]);
    assert_matches_and_rejects(&inferred.compile_regex(), &["job 1 done", "job 2 done"], &[]);
    let previewed = directory.run(&["preview", "--count", "^job . done$", "big.log"]);
    assert_eq!(previewed.expect_stdout(), "50002\n");
    for output in [inferred, previewed] {
        assert!(
            output.stderr.contains("big.log: line 50001 is not UTF-8") && output.stderr.contains("--encoding"),
            "{output:?}"
        );
    }
}

#[test]
fn invisible_characters_are_matched_as_they_are_and_can_be_seen() {
    for (example, without) in [("done  ", "done"), ("a\tb", "a b"), ("\x1b[31mred", "[31mred"), ("cafe\u{301}", "cafe")]
    {
        let output = run_rexample(&["infer", "--flavor", "rust"], example);
        assert_matches_and_rejects(&output.compile_regex(), &[example], &[without]);
        assert!(output.stdout.trim_end().chars().all(|c| c == ' ' || c.is_ascii_graphic()), "{output:?}");
    }
}

#[test]
fn white_space_is_an_example_where_it_is_plainly_meant() {
    let output = run_rexample(&["infer"], "a\n \n");
    assert_matches_and_rejects(&output.compile_regex(), &["a", " "], &[]);
    assert!(output.stderr.contains("line 2 contains only whitespace"));
    assert_matches_and_rejects(
        &run_rexample(&["infer", "-e", "a", "-e", "b", "-e", "c", "-e", " "], "").compile_regex(),
        &[" "],
        &[],
    );
}

#[test]
fn zero_padding_after_a_gzip_member_is_skipped() {
    let padding = vec![0; 20_000];
    let padded = [compress_gzip(b"first open\n"), padding.clone(), compress_gzip(b"second open\n"), padding].concat();
    assert_eq!(run_rexample(&["preview", "open"], &padded).expect_stdout(), "first open\nsecond open\n");
    let damaged = run_rexample(&["preview", "open"], [&padded[..], b"trailing garbage"].concat());
    assert!(damaged.status == Some(2) && damaged.stderr.contains("gzip data is corrupt"), "{damaged:?}");
}

#[test]
fn invalid_bytes_are_reported_in_every_encoding() {
    let text = "弁 1 open\n".repeat(40_000);
    let unpaired_surrogate = [0x00, 0xd8, b'\n', 0x00];
    let cases = [
        ("Shift_JIS", [&encoding_rs::SHIFT_JIS.encode(&text).0[..], b"\x81\n"].concat()),
        ("UTF-16LE", [&encode_utf16(&text, u16::to_le_bytes)[..], &unpaired_surrogate].concat()),
        ("UTF-8", [text.as_bytes(), b"\xff\n"].concat()),
    ];
    for (encoding, bytes) in cases {
        let directory = TestDirectory::new().with_file("log", bytes);
        let run = |command: &[&str]| directory.run(&[command, &["log", "--encoding", encoding]].concat());
        let expected = format!("log: line 40001 is not {encoding}");
        let commands: [&[&str]; 4] =
            [&["table", "--regex", ".+"], &["preview", "open"], &["kinds"], &["infer", "-e", "弁 1 open", "--context"]];
        for command in commands {
            let output = run(command);
            assert_eq!(output.stderr.matches(&expected).count(), 1, "{command:?}: {}", output.stderr);
        }
        run(&["infer"]).assert_error(&[&expected]);
    }
}

#[test]
fn transcoding_preserves_text_around_dense_errors() {
    let bytes = [&b"\x82\xa0\xff"[..].repeat(50_000)[..], b"\x82"].concat();
    let output = run_rexample(&["preview", ".", "--encoding", "shift_jis"], bytes);
    assert!(output.expect_stdout() == "あ\u{fffd}".repeat(50_000) + "\u{fffd}\n");
    let literal_replacement = run_rexample(&["preview", "."], encode_utf16("\u{feff}a\u{fffd}\n", u16::to_le_bytes));
    assert_eq!(
        (literal_replacement.expect_stdout(), &*literal_replacement.stderr),
        ("a\u{fffd}\n", "1 of 1 lines match\n")
    );
}

#[test]
fn invalid_byte_messages_count_every_line_terminator() {
    let bytes =
        [&b"job 1 done\rjob 2 done\r\njob 3 done\n".repeat(10_000)[..], b"job 4 done\rcaf\xe9 closed\r"].concat();
    let directory = TestDirectory::new().with_file("log", bytes);
    let commands: [&[&str]; 5] = [
        &["table", "--regex", "closed"],
        &["preview", "closed"],
        &["kinds"],
        &["infer", "-e", "job 1 done", "--context"],
        &["replace", "--from", "done", "--to", "ended"],
    ];
    for command in commands {
        let output = directory.spawn(&[command, &["log"]].concat()).wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(stderr.matches("log: line 30002 is not UTF-8").count(), 1, "{command:?}: {stderr}");
    }
}

#[test]
fn rare_lines_keep_their_invalid_bytes() {
    let bytes = [&b"job 1 done\r".repeat(30_000)[..], b"the caf\xe9 is closed today\rjob 2 done\r"].concat();
    let directory = TestDirectory::new().with_file("log", bytes);
    let output = directory.spawn(&["kinds", "log", "--rare", "1", "-n"]).wait_with_output().unwrap();
    assert_eq!(output.stdout, b"30001:the caf\xe9 is closed today\n");
}

#[test]
fn table_summary_uses_the_singular() {
    assert_eq!(run_rexample(&["table", "--regex", "a"], "a\n").stderr, "  1 row from 1 of 1 line\n");
}

#[test]
fn printed_lines_keep_their_invalid_bytes() {
    let log = [&b"id=1\n".repeat(500_000)[..], b"caf\xe9 \xf0\x9f\x98 <\xff\xfe>\nid=2\n\xc3\n"].concat();
    let directory = TestDirectory::new().with_file("log", log);
    let get_stdout = |args: &[&str]| directory.create_command(BINARY).args(args).arg("log").output().unwrap().stdout;
    let expected = b"500001:caf\xe9 \xf0\x9f\x98 <\xff\xfe>\n500003:\xc3\n";
    assert_eq!(get_stdout(&["table", "--regex", r"id=\d", "--unmatched", "-n"]), expected);
    assert_eq!(get_stdout(&["preview", "-v", "-n", "id="]), expected);
    assert_eq!(get_stdout(&["preview", "-o", "<.*>"]), b"<\xff\xfe>\n");
}
