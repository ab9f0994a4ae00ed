//! `rexample table` on records of several lines.

use std::fmt::Write;

use crate::support::{CommandOutput, run_rexample};

const PRINTERS: &str = "\
Printer: lobby
Model: Inkwell 300
Old tray: 1
Tray: 250 sheets

Printer: lab-2
Old tray: 4
Model: Plotter

Tray: none
Printer: attic
Model: 9000 Pro (refurbished)
";

fn run_table(document: &str, args: &[&str]) -> CommandOutput {
    run_rexample(&[&["table"], args].concat(), document)
}

/// Asserts that the CSV table of `document` is `expected`, with LF and with CRLF.
#[track_caller]
fn assert_table(document: &str, args: &[&str], expected: &str) {
    for terminator in ["\n", "\r\n"] {
        let output = run_table(&document.replace('\n', terminator), args);
        assert_eq!(output.expect_stdout(), expected, "{terminator:?}: {}", output.stderr);
    }
}

#[test]
fn lines_may_be_missing_or_reordered() {
    let args = ["--record=1-4", "--field=name=lobby", "--field=tray=250 sheets", "--field=model=Inkwell 300"];
    let expected = "name,tray,model\nlobby,250 sheets,Inkwell 300\nlab-2,,Plotter\nattic,none,9000 Pro (refurbished)\n";
    assert_table(PRINTERS, &args, expected);
    assert_table(PRINTERS, &args[1..], expected);
}

#[test]
fn json_has_the_first_line_and_null_for_a_missing_field() {
    let output = run_table(PRINTERS, &["--record=1-4", "--field=tray=250 sheets", "--json"]);
    let row: serde_json::Value = serde_json::from_str(output.expect_stdout().lines().nth(1).unwrap()).unwrap();
    assert_eq!((&row["line"], &row["fields"]), (&6.into(), &serde_json::json!({"tray": null})));
}

#[test]
fn field_is_not_taken_from_another_kind_of_block() {
    let document = "zone east\n  ttl 300\n  owner ops\nzone west\n  ttl 60\nalias mail\n  owner post\nzone north\n  owner web team\n";
    let args = ["--record=1-3", "--field=zone=east", "--field=owner=ops"];
    assert_table(document, &args, "zone,owner\neast,ops\nwest,\nnorth,web team\n");
    assert!(run_table(document, &args).stderr.contains("no row from 1 similar line"));
    assert_table(document, &[&args[..], &["--unmatched"]].concat(), "alias mail\n  owner post\n");
}

#[test]
fn repeated_key_is_selected_by_its_line_or_parent() {
    let document = "\
pump1 is on
  in flow:5 faults:2
  out flow:6 faults:3
  Low
    limit: 10
  High
    limit: 90
spare is off
  out flow:0 faults:7
  High
    limit: 80
  Low
    limit: 20
";
    let args = ["--record=1-7", "--field=pump=pump1", "--field=faults=3", "--field=high=90"];
    assert_table(document, &args, "pump,faults,high\npump1,3,90\nspare,7,80\n");
}

#[test]
fn record_without_separators_is_inferred() {
    let document = "report\njob 1\nhost: oak\ntook 3.5s\njob 2\nhost: elm\njob 3\nhost: ash\ntook 12s\n";
    assert_table(
        document,
        &["--field=host=oak", "--field=took=3.5", "-n"],
        "line,host,took\n2,oak,3.5\n5,elm,\n7,ash,12\n",
    );
}

#[test]
fn value_inside_another_value_does_not_make_a_line_the_example() {
    let document = "plural: doors\nsingular: door\n\nplural: mice\nsingular: mouse\n";
    assert_table(document, &["--field=many=doors", "--field=one=door"], "many,one\ndoors,door\nmice,mouse\n");
}

#[test]
fn other_values_of_a_line_may_first_vary_after_the_sample() {
    let document = "port a\n  kind: copper, speed: 10\n".repeat(800) + "port b\n  kind: dark fiber, speed: 40\n";
    let args = ["--record=1-2", "--field=speed=10", "--count-by=speed"];
    assert_table(&document, &args, "speed,count\n10,800\n40,1\n");
}

#[test]
fn distant_example_adds_another_key_for_a_field() {
    let document = "disk a\n  size: 1\n".repeat(1500) + "disk b\n  capacity: 7\n";
    let args = ["--record=1-2", "--record=3001-3002", "--field=size=1", "--field=size=7", "--count-by=size"];
    assert_table(&document, &args, "size,count\n1,1500\n7,1\n");
}

#[test]
fn enclosed_value_may_span_lines() {
    let document =
        "note a\n  text = {one {x}},\n  rank = 1\nnote b\n  text = {two\n    lines},\nnote c\n  text = \"three\"\n";
    assert_table(document, &["--record=1-3", "--field=text=one {x}"], "text\none {x}\ntwo lines\nthree\n");
}

#[test]
fn stanzas_need_no_examples() {
    let expected = "Printer,Model,Old tray,Tray\nlobby,Inkwell 300,1,250 sheets\nlab-2,Plotter,4,\nattic,9000 Pro (refurbished),,none\n";
    assert_table(PRINTERS, &[], expected);
    assert_table(PRINTERS, &["--record=1-4"], expected);
    let unseparated = "id = 1\nnote = a\n  more text\nid = 2\nnote = b\nid = 3\nnote = c\n";
    assert_table(unseparated, &[], "id,note\n1,\"a\nmore text\"\n2,b\n3,c\n");
}

#[test]
fn log_with_level_prefixes_is_not_stanzas() {
    let document =
        "INFO: started\nWARN: slow\nINFO: read 3 files\nINFO: wrote 2 files\nWARN: disk is full\nINFO: done\n";
    assert_eq!(run_table(document, &["--json"]).expect_stdout().lines().count(), 6);
}

#[test]
fn records_cross_block_boundaries() {
    let (mut document, mut expected) = (String::new(), "Item,Weight,Late\n".to_owned());
    for index in 0..9000 {
        let weight = if index % 7 == 3 { String::new() } else { format!("{index} g") };
        let weight_line = if weight.is_empty() { String::new() } else { format!("Weight: {weight}\n") };
        writeln!(document, "Item: i{index}\nText: {}\n{weight_line}", "x".repeat(40 + index % 50)).unwrap();
        writeln!(expected, "i{index},{weight},").unwrap();
    }
    document.push_str("Item: last\nLate: yes");
    expected.push_str("last,,yes\n");
    assert_table(&document, &["--columns=Item,Weight,Late"], &expected);
    let fields = ["--field=Item=i8999", "--field=Weight=8999 g", "--field=Late=yes"];
    let line_count = document.lines().count();
    let records = [
        format!("--record={}-{}", line_count - 5, line_count - 3),
        format!("--record={}-{line_count}", line_count - 1),
    ];
    assert_table(&document, &[&fields[..], &[&records[0], &records[1]]].concat(), &expected);
}

#[test]
fn record_past_the_size_limit_is_refused() {
    let document = "unit a\n  size 1\n".repeat(600) + "unit b\n" + &"  size 2\n".repeat(10_001);
    let output = run_table(&document, &["--record=1-2", "--field=size=1"]);
    assert_eq!(output.status, Some(2));
    assert!(
        output.stderr.contains("the record at line 1201 does not end within the limit of 10000 lines"),
        "{output:?}"
    );
}

#[test]
fn invalid_examples_are_errors() {
    run_table(PRINTERS, &["--record=10-40", "--field=a=none"]).assert_error(&["record 10-40", "after the last line"]);
    run_table(PRINTERS, &["--record=1-4", "--field==lobby"]).assert_error(&["the name is empty"]);
    run_table(PRINTERS, &["--record=5", "--field=a=none"]).assert_error(&["only blank lines"]);
    run_table(PRINTERS, &["--record=1-4", "--field=a=Plotter"]).assert_error(&["--field a", "Plotter"]);
}

#[test]
fn diagnostics_of_alternating_files_are_not_stanzas() {
    let diagnostics: String = (1..=12)
        .map(|number| format!("{}.rs:{number}:5: warning: unused import\n", ["main", "lib"][number % 2]))
        .collect();
    let output = run_rexample(&["table", "--columns", "file,line"], diagnostics);
    assert_eq!(output.expect_stdout().lines().take(3).collect::<Vec<_>>(), ["file,line", "lib.rs,1", "main.rs,2"]);
}
