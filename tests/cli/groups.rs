//! Where groups are drawn, and what they are called.

use serde_json::{Value, json};

use crate::support::TestDirectory;

/// The fields of each row of the table of `text`.
#[track_caller]
fn extract_rows(text: &str, args: &[&str]) -> Vec<Value> {
    let output = TestDirectory::new().with_file("in", text).run(&[&["table", "in", "--json"], args].concat());
    output.expect_stdout().lines().map(|row| serde_json::from_str::<Value>(row).unwrap()["fields"].take()).collect()
}

/// What the one field of `args` holds in each row.
#[track_caller]
fn get_column(text: &str, args: &[&str]) -> Vec<Value> {
    extract_rows(text, args).iter().map(|row| row["x"].clone()).collect()
}

fn join_lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[track_caller]
fn assert_rows_contain(row: &Value, expected: &Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&row[name], value, "{name} in {row}");
    }
}

#[test]
fn a_compiler_location_is_file_line_and_column() {
    let text = join_lines(12, |n| {
        let (file, what) =
            (["a.c", "src/main.c", "util.h"][n % 3], ["unused variable x", "no return", "bad cast to int"][n % 4 % 3]);
        format!("{file}:{}:{}: warning: {what}\n    int x = {n};", 2 + n * 17, 36 - n * 3)
    });
    let rows = extract_rows(&text, &["--line=1", "--line=3", "--line=5"]);
    assert_eq!(rows[1], json!({"file": "src/main.c", "line": "19", "column": "33", "message": "no return"}));
}

#[test]
fn a_value_does_not_include_an_optional_key() {
    let text = join_lines(20, |n| {
        format!("failure; uid={n} rhost=10.0.{}.{}{}", n % 3, 70 + n, ["", " user=root", "", " user=guest"][n % 4])
    });
    let all = extract_rows(&text, &["--line=1-4"]);
    assert_eq!(all[1], json!({"uid": "1", "rhost": "10.0.1.71", "user": "root"}));
    assert_eq!(all[2], json!({"uid": "2", "rhost": "10.0.2.72", "user": null}));
    assert_eq!(get_column(&text, &["--line=1-4", "--field=x=10.0.0.70"])[..2], ["10.0.0.70", "10.0.1.71"]);
    assert_eq!(
        get_column(&text, &["--line=1-4", "--field=x=root"])[1..4],
        [json!("root"), Value::Null, json!("guest")]
    );
}

#[test]
fn fragments_have_groups_inside() {
    let text = "x = copy(src, dst)\nif ok: copy(old, new)\ncopy(left, right);\nreturn x\n";
    let examples = ["--fragments", "-e", "copy(src, dst)", "-e", "copy(old, new)"];
    let all = extract_rows(text, &examples);
    let values: Vec<_> = all[2].as_object().unwrap().values().collect();
    assert!(values.contains(&&json!("left")) && values.contains(&&json!("right")), "{values:?}");
    assert_eq!(get_column(text, &[&examples[..], &["--field=x=dst"]].concat()), ["dst", "new", "right"]);
}

const MESSAGES: [&str; 5] = [
    "session closed for user root",
    "ready",
    "got 3 answers: none (0) is new",
    "disk sda1 is full",
    "link up, 100 Mbps",
];

#[test]
fn a_whole_syslog_gives_time_host_source_and_message() {
    let text = join_lines(60, |n| {
        let (host, source) =
            (["gate", "dn228", "mail-2"][n % 3], ["crond[2915]: ", "kernel: ", "ntpd[77]: ", "sshd[410]: "][n % 4]);
        format!("Nov {:2} 12:{n:02}:01 {host} {}{}", 9 + n / 30, if n == 41 { "" } else { source }, MESSAGES[n % 5])
    });
    let rows = extract_rows(&text, &[]);
    let first =
        json!({"time": "Nov  9 12:00:01", "host": "gate", "source": "crond", "pid": "2915", "message": MESSAGES[0]});
    assert_eq!((rows.len(), &rows[0]), (60, &first));
    assert_rows_contain(&rows[41], &json!({"source": null, "message": "ready"}));
}

#[test]
fn a_whole_log_gives_time_level_source_and_message_even_with_stack_traces() {
    let line = |n: usize| {
        let (level, source) =
            (["INFO", "WARN", "ERROR"][n % 3], ["app.Main", "db.pool.Lease", "net.Client", "app.Jobs"][n % 4]);
        format!("2024-03-{:02} 10:{n:02}:07,{:03} {level} {source}: {}", 1 + n / 9, n * 13, MESSAGES[n % 5])
    };
    let second =
        json!({"time": "2024-03-01 10:01:07,013", "level": "WARN", "source": "db.pool.Lease", "message": "ready"});
    assert_eq!(extract_rows(&join_lines(40, line), &[])[1], second);
    let traced = extract_rows(
        &join_lines(40, |n| line(n) + if n % 8 == 2 { "\n\tat app.Main.run(Main.java:7)" } else { "" }),
        &[],
    );
    assert_eq!(traced[1], second);
    assert_rows_contain(&traced[3], &json!({"time": null, "message": "\tat app.Main.run(Main.java:7)"}));
}

#[test]
fn a_changelogs_trailer_is_name_address_and_time() {
    let text = join_lines(9, |n| {
        let who =
            ["Ann Lee <ann@example.org>", "Bob van der Ray <bob.ray@example.com>", "José Ñu <jose@example.net>"][n % 3];
        let (day, month) = (["Mon", "Fri"][n % 2], ["Jan", "Mar", "Dec"][n % 3]);
        format!("pkg (1.{n}) unstable\n\n  * Fix it.\n\n -- {who}  {day}, 1{n} {month} 201{n} 1{n}:30:00 +0100\n")
    });
    let second =
        json!({"name": "Bob van der Ray", "email": "bob.ray@example.com", "time": "Fri, 11 Mar 2011 11:30:00 +0100"});
    assert_eq!(extract_rows(&text, &["--line=5", "--line=11"])[1], second);
}

#[test]
fn names_never_come_from_a_nearby_value() {
    let text = join_lines(12, |n| {
        format!("api.log.2017-05-1{}_13:5{}:08 Jan {} run.py:{} 10.0.0.{n} done", n % 3, n % 7, 2001 + n, 5 + n * 9)
    });
    let row = &extract_rows(&text, &["--line=1-3"])[1];
    assert_rows_contain(row, &json!({"file": "api.log.2017-05-11_13:51:08", "line": "14", "ipv4": "10.0.0.1"}));
    assert!(["jan", "py", "time", "id"].iter().all(|name| row.get(name).is_none()), "{row}");
}

#[test]
fn a_tables_cells_are_whole_and_take_their_headers() {
    let rest = join_lines(12, |n| format!("{},{},{}.50", 1000 + n, ["Paris", "New York", "Rome"][n % 3], n * 7));
    let text = format!("Order ID,city,amount\n{rest}");
    assert_eq!(extract_rows(&text, &[])[1], json!({"Order ID": "1001", "city": "New York", "amount": "7.50"}));
    assert_eq!(get_column(&text, &["--line=2-4", "--field=x=Paris"])[..3], ["Paris", "New York", "Rome"]);
    for saved in [format!("Sales report\nMarch 2024\n\n{text}"), format!("```\n{text}```\n"), text.replace(',', ", ")] {
        assert_eq!(extract_rows(&saved, &[]), extract_rows(&text, &[]), "{saved}");
    }
}

#[test]
fn a_field_may_start_inside_text_with_no_spaces() {
    assert_eq!(get_column("リスト8-11に示したように。\n", &["--field=x=スト8"]), ["スト8"]);
}

#[test]
fn a_field_may_be_part_of_a_word_or_several_words() {
    let text = join_lines(12, |n| {
        format!("2024-03-{:02} 10:{:02}:07 node{} gave {} to worker-{}", n + 1, n * 5, 7 + n * 31, n * 3, 400 - n)
    });
    let second = |field| get_column(&text, &["--line=4", "--field", field])[1].clone();
    assert_eq!(second("x=100"), "38");
    assert_eq!(second("x=397"), "399");
    assert_eq!(second("x=04 10:15"), "02 10:05");
    assert_eq!(second("x=node100 gave 9"), "node38 gave 3");
}

#[test]
fn a_field_takes_values_that_look_different() {
    let text = join_lines(12, |n| {
        format!("acquire lock={n}1, ws={}, uid=7{n}\nidle", ["null", "null", "Source{10057}"][n % 3])
    });
    assert_eq!(get_column(&text, &["--field=x=null"])[..3], ["null", "null", "Source{10057}"]);
    let text = join_lines(12, |n| format!("moved by {} px", ["15", "-3", "0.25"][n % 3]));
    assert_eq!(get_column(&text, &["--line=1-3", "--field=x=15"])[..3], ["15", "-3", "0.25"]);
}

#[test]
fn infer_makes_only_the_fields_groups_with_no_document_too() {
    let output = TestDirectory::new().run(&["infer", "-e", "login alice from 10.0.0.7", "--field", "user=alice"]);
    let regex = output.compile_regex();
    assert_eq!(regex.capture_names().flatten().collect::<Vec<_>>(), ["user"]);
    assert_eq!(&regex.captures("login bob from 10.0.0.7").unwrap().unwrap()["user"], "bob");
}

#[test]
fn groups_take_the_names_of_the_layouts_columns() {
    let text = join_lines(12, |n| format!(r#"{{"http":{{"status":{},"bytes":{}}}}}"#, 200 + n, 31 * n + 5));
    assert_eq!(extract_rows(&text, &["--line=1-2"])[1], json!({"http_status": "201", "http_bytes": "36"}));
}

#[test]
fn a_noun_that_ends_like_a_participle_names_its_value() {
    let regex = TestDirectory::new().run(&["infer", "--captures", "-e", "seed 8", "-e", "seed 317"]).compile_regex();
    assert_eq!(regex.capture_names().flatten().collect::<Vec<_>>(), ["seed"]);
}
