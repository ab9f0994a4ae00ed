//! Named fields: which lines give a row, whatever else they hold.

use crate::support::{TestDirectory, run_rexample};

/// Returns the CSV table of `lines`.
#[track_caller]
fn build_table(lines: &[String], args: &[&str]) -> String {
    run_rexample(&[&["table"], args].concat(), &(lines.join("\n") + "\n")).expect_stdout().to_owned()
}

/// Returns the CSV table with the column `x`.
fn format_column(values: impl Iterator<Item = usize>) -> String {
    values.fold("x\n".to_owned(), |table, value| format!("{table}{value}\n"))
}

/// JSON lines of two events that share the key `bytes`. The other keys and their order vary.
fn generate_json_lines() -> Vec<String> {
    let format_line = |n: usize| {
        let message = ["upload finished", "cache entry evicted"][n % 2];
        let (before, after) = [("", ""), (r#""retry":true,"#, ""), ("", r#","peer":{"zone":"east"}"#)][n % 3];
        let other = if n % 4 == 3 { "weight" } else { "bytes" };
        format!(r#"{{"msg":"{message}",{before}"{other}":{}{after},"worker":{}}}"#, 500 + n, 900 + n)
    };
    (0..60).map(format_line).collect()
}

#[test]
fn a_key_gives_a_row_in_every_record_of_the_event() {
    assert_eq!(build_table(&generate_json_lines(), &["--field=x=500"]), format_column((500..560).step_by(2)));
}

#[test]
fn a_key_that_every_record_has_is_a_column() {
    assert_eq!(build_table(&generate_json_lines(), &["--field=x=900"]), format_column(900..960));
}

#[test]
fn keys_may_come_in_any_order() {
    let lines =
        ["disk=sda free=71 state=ok", "state=low free=4 pool=b disk=nvme0", "free=18 disk=md127"].map(String::from);
    let table = build_table(&lines, &["--field=disk=sda", "--field=free=71"]);
    assert_eq!(table, "disk,free\nsda,71\nnvme0,4\nmd127,18\n");
}

#[test]
fn a_call_site_selects_the_lines() {
    let format_line = |n: usize| {
        let (call_site, arrow) = [("graph.cc:71", "=>"), ("graph.cc:204", "<=")][n % 2];
        let suffix = ["", " (cached copy)", ", skipped by the planner"][n % 3];
        format!("2031-05-06 07:08:{n:02} INFO {call_site} edge {} {arrow} node{n}{suffix}", 700 + n)
    };
    let lines: Vec<_> = (0..60).map(format_line).collect();
    assert_eq!(build_table(&lines, &["--field=x=700"]), format_column((700..760).step_by(2)));
}

#[test]
fn a_field_that_is_constant_in_similar_lines_varies() {
    let lines = [
        "x.sh:3: note: quote this word (quoting)",
        "x.sh:9: note: quote this word (quoting)",
        "y.sh:2: note: the variable is never read (unused)",
    ];
    assert_eq!(build_table(&lines.map(String::from), &["--field=x=quoting"]), "x\nquoting\nquoting\nunused\n");
}

#[test]
fn a_field_accepts_values_without_the_prefix_of_the_known_ones() {
    let log: String = (0..20).map(|n| format!("moved {n} rows to table=sales.part_{} in time\n", n % 7)).collect();
    let args = ["infer", "--context=log", "--line=1", "--field=x=sales.part_0"];
    let regex = TestDirectory::new().with_file("log", &log).run(&args).compile_regex();
    assert_eq!(&regex.captures("moved 3 rows to table=hr.staff in time").unwrap().unwrap()["x"], "hr.staff");
}

#[test]
fn similar_lines_with_no_row_are_counted_and_shown() {
    let missed_line = "login by eve from 10.0.0.9 was refused by the gateway twice";
    let log = format!("login by ada from 10.0.0.1\nlogin by ken from 10.0.0.2\ncache miss\n{missed_line}\n");
    let output = run_rexample(&["table", "--field=x=ada"], &log);
    assert_eq!(output.expect_stdout(), "x\nada\nken\n");
    assert!(output.stderr.contains("no row from 1 similar line;"), "{}", output.stderr);
    assert!(output.stderr.contains(&format!("4: {missed_line}")), "{}", output.stderr);
}

#[test]
fn a_field_that_is_a_cell_is_its_column_in_every_row() {
    let lines = ["part,finish,bin", "bolt,zinc,north", r#""nut, ""M4""",plain,south"#, "pin,,north", "cap,red,east"];
    let table = build_table(&lines.map(String::from), &["--field=shelf=north", "--field=item=bolt"]);
    assert_eq!(table, "item,shelf\nbolt,north\n\"nut, \"\"M4\"\"\",south\npin,north\ncap,east\n");
}

#[test]
fn a_table_that_needs_several_regexes_prints_them() {
    let lines = "a=1 b=2 c=3\nc=4 b=5 a=6\nb=7 a=8 c=9\n";
    let output = run_rexample(&["table", "--field=a=1", "--field=c=3"], lines);
    assert_eq!(output.expect_stdout(), "a,c\n1,3\n6,4\n8,9\n");
    assert!(
        ["no single regex", "a=(?<a>", "c=(?<c>"].iter().all(|text| output.stderr.contains(text)),
        "{}",
        output.stderr
    );
}
