//! `rexample kinds`: which lines are one kind, and what is printed of each.

use std::fmt::Write as _;

use serde_json::{Value, json};

use crate::support::{ROOT, TestDirectory, run_rexample};

fn join_lines(fixture: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/fixtures/{fixture}")).unwrap()
}

/// Whether `line` has only whitespace and the color reset code.
fn is_blank(line: &str) -> bool {
    line.replace("\x1b[0m", "").trim().is_empty()
}

/// The template and the lines of each kind, once it is checked that every line is in one, and matches only its regex.
#[track_caller]
fn list_kinds(text: &str) -> Vec<(String, Vec<usize>)> {
    let lines: Vec<&str> = text.lines().collect();
    let answer = run_rexample(&["kinds", "--json", "--flavor", "rust"], text).parse_json();
    let kind = |kind: &Value| {
        let numbers: Vec<usize> = serde_json::from_value(kind["lines"].clone()).unwrap();
        let regex = fancy_regex::Regex::new(kind["regex"].as_str().unwrap()).unwrap();
        let is_match = |number: &usize| {
            let line = lines[number - 1];
            !is_blank(line) && regex.is_match(line).unwrap()
        };
        assert_eq!((1..=lines.len()).filter(is_match).collect::<Vec<_>>(), numbers, "{regex}");
        assert_eq!(kind["count"], numbers.len());
        (kind["template"].as_str().unwrap().to_owned(), numbers)
    };
    let kinds: Vec<_> = answer["kinds"].as_array().unwrap().iter().map(kind).collect();
    let mut sorted: Vec<usize> = kinds.iter().flat_map(|(_, numbers)| numbers.clone()).collect();
    sorted.sort_unstable();
    assert!(sorted.into_iter().eq((1..=lines.len()).filter(|number| !is_blank(lines[number - 1]))));
    kinds
}

#[track_caller]
fn get_line_numbers(kinds: &[(String, Vec<usize>)], template: &str) -> Vec<usize> {
    kinds.iter().find(|(own, _)| own == template).unwrap_or_else(|| panic!("no {template} in {kinds:?}")).1.clone()
}

#[test]
fn the_list_has_a_count_a_bar_and_a_template_with_no_header() {
    let output = run_rexample(&["kinds"], join_lines("editors/kinds.log"));
    let expected = "\
4 █████      info   10:00:01 – 10:00:07  job <number> done in <number> ms
2 ██▌        info   10:00:02 – 10:00:06  cache miss for <path>
1 █▎         info   10:00:00             starting up
1 █▎         error  10:00:05             disk is full
";
    assert_eq!((output.expect_stdout(), &*output.stderr), (expected, "4 kinds in 8 lines\n"));
}

#[test]
fn a_kind_has_exactly_the_lines_of_its_message() {
    let log = join_lines("app.log");
    let kinds = list_kinds(&log);
    assert!(kinds.is_sorted_by_key(|(_, lines)| std::cmp::Reverse(lines.len())));
    for words in ["session closed for", "session opened for", "login failed for", "rate limit reached"] {
        let holders: Vec<usize> =
            (1..).zip(log.lines()).filter(|(_, line)| line.contains(words)).map(|it| it.0).collect();
        assert!(kinds.iter().any(|(template, lines)| template.starts_with(words) && *lines == holders), "{words}");
    }
}

#[test]
fn the_message_is_found_in_any_layout() {
    let layouts: [fn(usize, &str, &str) -> String; 6] = [
        |n, _, text| format!("Mar  9 10:00:{n:02} web{n} shop[{n}]: {text}"),
        |n, level, text| format!("[2024-03-09 10:00:{n:02},123] [{level}] {text}"),
        |n, level, text| format!("20240309-10:00:{n:02}|{level}|{n}|{text}"),
        |n, level, text| format!("2024-03-09T10:00:{n:02},{level},{text}"),
        |n, level, text| format!(r#"{{"ts":"10:00:{n:02}","level":"{level}","msg":"{text}","pid":{n}}}"#),
        |n, level, text| format!(r#"time=10:00:{n:02} level={level} msg="{text}""#),
    ];
    for layout in layouts {
        let message = |n: usize| match n % 3 {
            0 => format!("job {n} done"),
            1 => format!("lost the link to 192.0.2.{n}"),
            _ => "nothing to do".to_owned(),
        };
        let log: String = (0..30).map(|n| layout(n, ["INFO", "WARN"][n % 2], &message(n)) + "\n").collect();
        let templates: Vec<String> = list_kinds(&log).into_iter().map(|(template, _)| template).collect();
        assert_eq!(templates, ["job <number> done", "lost the link to <ipv4>", "nothing to do"], "{log}");
    }
}

#[test]
fn a_template_shows_as_constant_only_what_every_line_has() {
    let log: String =
        (0..3000).map(|n| format!("request {n} got status {}\n", if n == 1777 { 500 } else { 200 })).collect();
    assert_eq!(list_kinds(&log)[0].0, "request <number> got status <number>");
}

#[test]
fn a_column_is_sorted_by_format() {
    let kinds = list_kinds(&join_lines("kinds/dates.txt"));
    assert_eq!((&*kinds[0].0, kinds[0].1.len()), ("9999-99-99", 20));
    assert_eq!(get_line_numbers(&kinds, "99/99/9999"), [8, 21]);
    assert_eq!(get_line_numbers(&kinds, "N/A"), [9, 18]);
    assert_eq!(get_line_numbers(&kinds, "2024-3-9"), [4]);
    assert_eq!(get_line_numbers(&kinds, "9999-99-99␣"), [14]);
    let amounts = list_kinds("5\n120\n130\n47\n150\n160\n1 200\n");
    assert_eq!(get_line_numbers(&amounts, "<number>"), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn rare_prints_lines_in_the_order_of_the_files() {
    let directory = TestDirectory::new()
        .with_file("a", join_lines("editors/kinds.log"))
        .with_file("b", "\n10:01:00 INFO starting up\n10:01:01 WARN no fan");
    assert_eq!(
        directory.run(&["kinds", "a", "--rare", "1"]).expect_stdout(),
        "10:00:00 INFO starting up\n10:00:05 ERROR disk is full\n"
    );
    let both = directory.run(&["kinds", "b", "a", "--rare", "1", "-n"]);
    assert_eq!(both.expect_stdout(), "b:3:10:01:01 WARN no fan\na:6:10:00:05 ERROR disk is full\n");
    let files = directory.run(&["kinds", "b", "a", "--rare", "1", "--json"]).parse_json();
    assert_eq!(files["files"], json!([{"file": "b", "first_line": 1}, {"file": "a", "first_line": 4}]));
    assert_eq!([&files["kinds"][0]["lines"], &files["kinds"][1]["lines"]], [&json!([3]), &json!([9])]);
}

#[test]
fn not_in_keeps_the_kinds_that_another_log_lacks() {
    let old = "09:00:00 INFO starting up\n09:00:01 INFO job 1 done in 2 ms\n09:00:02 INFO cache miss for /a/b.js\n";
    let directory = TestDirectory::new().with_file("new", join_lines("editors/kinds.log")).with_file("old", old);
    let output = directory.run(&["kinds", "new", "--not-in", "old"]);
    assert_eq!(
        (output.expect_stdout(), &*output.stderr),
        ("1 █▎         error  10:00:05  disk is full\n", "1 of 4 kinds, with 1 of 8 lines\n")
    );
    assert_eq!(
        directory.run(&["kinds", "new", "--not-in", "old", "--json"]).parse_json()["kinds"][0]["lines"],
        json!([6])
    );
    let nothing = directory.run(&["kinds", "old", "--not-in", "new"]);
    assert_eq!((nothing.status, &*nothing.stdout), (Some(1), ""));
}

#[test]
fn a_regex_has_named_groups_in_the_flavor() {
    let output = run_rexample(&["kinds", "--captures", "--flavor", "python"], join_lines("editors/kinds.log"));
    let regex = fancy_regex::Regex::new(output.expect_stdout().lines().nth(1).unwrap().trim_start()).unwrap();
    assert!(regex.as_str().contains("(?P<job>"), "{regex}");
    assert_eq!(&regex.captures("11:22:33 INFO job 9 done in 5 ms").unwrap().unwrap()["job"], "9");
}

#[test]
fn kinds_are_stable_across_batches() {
    let mut log = String::new();
    for n in 0..220_000_usize {
        let user: String = (n / 500).to_string().bytes().map(|digit| char::from(digit - b'0' + b'k')).collect();
        let _ = match n % 2 {
            0 => writeln!(log, "10:00:00 INFO a session was opened for user {user} at desk {n}"),
            _ => writeln!(log, "10:00:00 INFO the backup of volume {n} is complete"),
        };
    }
    log += "10:00:01 WARN no fan\n";
    assert_eq!(run_rexample(&["kinds"], &log).stderr, "3 kinds in 220001 lines\n");
    assert_eq!(run_rexample(&["kinds", "--rare", "9", "-n"], &log).expect_stdout(), "220001:10:00:01 WARN no fan\n");
}

#[test]
fn past_the_limit_of_kinds_lines_are_counted_as_unsorted() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = || (0..9).map(|_| random.char('g'..='z')).collect::<String>();
    let log: String = (0..5100).map(|_| format!("{} {}\n", word(), word())).collect();
    let output = run_rexample(&["kinds"], log);
    assert!(output.stderr.contains("limit of 5000 kinds, so 100 lines are unsorted"), "{}", output.stderr);
    assert!(output.expect_stdout().ends_with("<unsorted lines>\n"));
}

#[test]
fn any_text_gets_regexes_that_match_it() {
    let pieces = [
        "a",
        "Bc",
        "é",
        "字",
        "7",
        "0x1f",
        " ",
        "  ",
        "\t",
        ":",
        "-",
        "/",
        "\"",
        "[",
        "]",
        "|",
        ",",
        "=",
        "\n",
        "\x1b[0m",
        "10:00:01 ",
    ];
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text: String = (0..400).map(|_| pieces[random.usize(..pieces.len())]).collect();
        text += &format!("\nlong {}\nlong {}\n", "é ".repeat(900), "x".repeat(5000));
        list_kinds(&text);
    }
}

#[test]
fn saved_in_other_ways_a_log_has_the_same_kinds() {
    let log = join_lines("editors/kinds.log");
    let wide: Vec<u8> = format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in
        [log.replace('\n', "\r\n").into(), log.replace('\n', "\r").into(), log.replace('\n', "\n\n").into(), wide]
    {
        assert_eq!(run_rexample(&["kinds"], saved).expect_stdout(), run_rexample(&["kinds"], &log).expect_stdout());
    }
    assert_eq!(run_rexample(&["kinds"], "\n \n").status, Some(1));
    assert!(!run_rexample(&["kinds"], "a \x1b[2J b\n").expect_stdout().contains('\x1b'));
    run_rexample(&["kinds", "--not-in", "-"], "").assert_error(&["stdin can be read only once"]);
}

/// Returns the template and the regex of each kind in the output of `kinds --regex`.
fn parse_regex_list(output: &str) -> Vec<(&str, &str)> {
    let lines: Vec<&str> = output.lines().collect();
    lines.chunks(2).map(|pair| (pair[0], pair[1].trim_start())).collect()
}

#[test]
fn regex_of_a_single_line_kind_matches_only_that_line() {
    let log = "08:15:01 INFO upload 4 stored\n08:15:02 INFO upload 5 stored\n08:15:09 WARN certificate expires soon\n";
    assert_eq!(get_line_numbers(&list_kinds(log), "certificate expires soon"), [3]);
}

#[test]
fn regex_covers_values_that_change_after_the_first_segment() {
    let padding = "x".repeat(150);
    let format_line = |message: &str| format!("2031-05-06 07:08:09 INFO {message} on {padding}\n");
    let early = ["queue mail was drained", "queue print was drained", "queue sms was drained"].map(format_line);
    let late = ["queue eu-west.7 was drained", "queue größe/2 was drained"].map(format_line);
    let other = format_line("checkpoint written");
    // 38 MB: five batches, and two segments in the temporary file.
    let log = [early.concat().repeat(60_000), late.concat().repeat(5_000), other.clone()].concat();
    let output = run_rexample(&["kinds", "--flavor", "rust"], log);
    let kinds = parse_regex_list(output.expect_stdout());
    let count_matching_kinds = |line: &String| {
        kinds
            .iter()
            .filter(|(_, regex)| fancy_regex::Regex::new(regex).unwrap().is_match(line.trim_end()).unwrap())
            .count()
    };
    for line in early.iter().chain(&late).chain([&other]) {
        assert_eq!(count_matching_kinds(line), 1, "{line} in {kinds:?}");
    }
}

#[test]
fn unsorted_lines_get_an_inexact_regex() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut generate_word = || (0..9).map(|_| random.char('g'..='z')).collect::<String>();
    let unique_lines: String = (0..5100).map(|_| format!("{} {}\n", generate_word(), generate_word())).collect();
    let report = run_rexample(&["kinds", "--json"], unique_lines).parse_json();
    let unsorted = report["kinds"].as_array().unwrap().last().unwrap();
    assert_eq!(unsorted["regex"], "^.*$");
    assert_eq!(unsorted["error"], "this regex also matches lines of other kinds: 5000");
}

#[test]
fn closest_regex_reports_its_false_positives() {
    // Only a lookahead could exclude the second kind, because the first has more variants than a union has branches.
    let mut random = fastrand::Rng::with_seed(5);
    let mut generate_word = || (0..6).map(|_| random.char('g'..='z')).collect::<String>();
    let mut log: String = (0..300).map(|_| format!("the spare pool is {}\n", generate_word())).collect();
    log += "the spare pool is toning\n";
    let report = run_rexample(&["kinds", "--json", "--flavor", "rust"], &log).parse_json();
    let regex = fancy_regex::Regex::new(report["kinds"][0]["regex"].as_str().unwrap()).unwrap();
    assert_eq!(log.lines().filter(|line| regex.is_match(line).unwrap()).count(), 301, "{regex}");
    assert_eq!(report["kinds"][0]["error"], "this regex also matches lines of other kinds: 1");
}

#[test]
fn distinct_words_do_not_share_a_hash() {
    // The first two pairs differ in bit 5 of one UTF-8 byte. The last collides in 32-bit FNV-1a.
    for (first, second) in [("上", "个"), ("ąk", "ĥk"), ("costarring", "liquid")] {
        let log: String =
            (10..40).map(|n| format!("09:30:{n} INFO {first} {n}\n09:30:{n} INFO {second} {n}\n")).collect();
        let line_counts: Vec<usize> = list_kinds(&log).iter().map(|(_, lines)| lines.len()).collect();
        assert_eq!(line_counts, [30, 30], "{first} and {second}");
    }
}

fn list_templates(log: &str) -> Vec<String> {
    list_kinds(log).into_iter().map(|(template, _)| template).collect()
}

#[test]
fn event_identifier_defines_the_kind() {
    let layouts: [fn(usize, usize, &str) -> String; 4] = [
        |n, id, text| format!("2031-05-06 07:08:{n:02} INFO pool.go:{id} {text}"),
        |n, id, text| format!("W0506 07:08:{n:02}.000001  41 pool.cc:{id}] {text}"),
        |n, id, text| format!("May  6 07:08:{n:02} oak POOL{id}: {text}"),
        |n, id, text| format!(r#"{{"time":"07:08:{n:02}","event_id":{id},"msg":"{text}"}}"#),
    ];
    let events = [(101, "link to oak is up"), (101, "link is back after a pause"), (1012, "link to elm is up")];
    for layout in layouts {
        let log: String = (0..30).map(|n| layout(n, events[n % 3].0, events[n % 3].1) + "\n").collect();
        let line_counts: Vec<usize> = list_kinds(&log).iter().map(|(_, lines)| lines.len()).collect();
        assert_eq!(line_counts, [20, 10], "{log}");
    }
    let records: String = (0..30).map(|n| format!("type={} seq={n} ok=1\n", ["DOOR", "DOOR_BELL"][n % 2])).collect();
    assert_eq!(list_kinds(&records).len(), 2);
}

#[test]
fn request_id_and_wrapper_call_site_are_not_event_identifiers() {
    let messages = ["pool is idle", "cache was flushed", "backup complete", "no route found", "fan stalls"];
    let layouts: [fn(usize, &str) -> String; 2] = [
        |n, text| format!(r#"{{"id":{},"msg":"{text}"}}"#, n / 5),
        |n, text| format!("07:08:{n:02} INFO logger.py:12 {text}"),
    ];
    for layout in layouts {
        let log: String = (0..50).map(|n| layout(n, messages[n % 5]) + "\n").collect();
        assert_eq!(list_templates(&log), messages);
    }
}

#[test]
fn list_length_and_color_do_not_split_a_kind() {
    let format_lines = |n: usize| {
        let items: Vec<String> = (0..n * 3).map(|item| item.to_string()).collect();
        format!(
            "07:08:{n:02} \x1b[3{}mINFO\x1b[0m evicted pages [{}] from cache\n07:09:{n:02} INFO fan {n} stalls\n",
            n % 8,
            items.join(", ")
        )
    };
    assert_eq!(list_kinds(&(1..15).map(format_lines).collect::<String>()).len(), 2);
}

#[test]
fn one_shared_word_does_not_make_a_catch_all() {
    let messages = ["Loading keyboard layout tables", "Loading remote printer drivers", "Loading done"];
    let log: String = (0..30).map(|n| format!("07:08:{n:02} INFO {}\n", messages[n % 3])).collect();
    assert_eq!(list_templates(&log), messages);
}

#[test]
fn kinds_are_sorted_and_filtered_by_level_and_time() {
    let directory = TestDirectory::new()
        .with_file("new", "2031-05-07 01:00:00 INFO fan 1 stalls\n2031-05-07 02:00:00 INFO pool is idle\n")
        .with_file("old", "2031-05-06 22:00:00 ERROR no route found\n2031-05-06 23:00:00 WARN fan 2 stalls\n");
    let run = |options: &[&str]| directory.run(&[&["kinds", "new", "old", "--json"], options].concat()).parse_json();
    let list_levels = |options: &[&str]| -> Value {
        run(options)["kinds"].as_array().unwrap().iter().map(|kind| kind["level"].clone()).collect()
    };
    let stalls = &run(&[])["kinds"][0];
    assert_eq!([&stalls["first_time"], &stalls["last_time"]], ["2031-05-06 23:00:00", "2031-05-07 01:00:00"]);
    assert_eq!(list_levels(&["--sort", "first"]), json!(["error", "warning", "info"]));
    assert_eq!(list_levels(&["--sort", "last"]), json!(["info", "warning", "error"]));
    assert_eq!(list_levels(&["--sort", "level", "--level", "WARN"]), json!(["error", "warning"]));
    let output = run_rexample(&["kinds", "--level", "loud"], "");
    assert!(output.status == Some(2) && output.stderr.contains("expected trace, debug"), "{output:?}");
}

#[test]
fn variant_count_and_context_decide_what_is_a_variable() {
    let count_kinds = |template: &str, values: &[&str]| {
        let format_line = |value: &&str| format!("07:08:09 INFO {}\n", template.replace("{}", value));
        list_kinds(&values.iter().map(format_line).collect::<String>().repeat(3)).len()
    };
    assert_eq!(count_kinds("lease for user {} renewed", &["ann", "bo"]), 1);
    assert_eq!(count_kinds("the pump is {}", &["warm", "cold"]), 2);
    assert_eq!(count_kinds("the pump is {}", &["warm", "cold", "dry", "wet"]), 1);
    assert_eq!(count_kinds("the pump was {}", &["started", "stopped", "drained", "flushed"]), 4);
    assert_eq!(count_kinds("pump check valid={}", &["true", "false"]), 2);
    assert_eq!(count_kinds("the pump is {}", &["half-closed", "half-opened"]), 2);
    let names: Vec<String> = ('g'..='z').flat_map(|c| [format!("{c}ax"), format!("guest user {c}ox")]).collect();
    assert_eq!(count_kinds("key of {} is on the hook", &names.iter().map(String::as_str).collect::<Vec<_>>()), 2);
    assert_eq!(count_kinds("pump moved {} in total", &["12 bytes", "4096 bytes (4 KB)", "1 byte"]), 1);
    assert_eq!(count_kinds("pump peers {}", &["p1 (ok) p2 (ok)", "p1 (ok) p2 (ok) p3 (ok)"]), 1);
}
