//! `rexample table`.

use std::io::{BufRead, BufReader, Write};

use rexample::expr::{CharSet, Expr, Regex};
use rexample::matcher::{CaptureMatcher, Captures};
use rexample::render::{Flavor, RenderStyle, render};

use crate::support::{TestDirectory, read_fixture, run_rexample};

const LOG: &str = "\
login by ada from 10.0.4.17 port 22
cache miss
login by grace from 192.168.7.201 port 2201
login by ada from 172.16.30.5 port 80
";
const FIELDS: [&str; 4] = ["--field", "user=ada", "--field", "host=10.0.4.17"];
const TABLE: &str = "user,host\nada,10.0.4.17\ngrace,192.168.7.201\nada,172.16.30.5\n";

fn run_table(more: &[&str]) -> String {
    let directory =
        TestDirectory::new().with_file("a.log", LOG).with_file("b.log", "login by linus from 10.1.1.1 port 9\n");
    directory.run(&[&["table", "a.log"], &FIELDS[..], more].concat()).expect_stdout().to_owned()
}

#[test]
fn prints_each_format() {
    assert_eq!(run_table(&["--line=1"]), TABLE);
    assert_eq!(run_table(&["--format=tsv"]), TABLE.replace(',', "\t"));
    assert!(run_table(&["--format=aligned"]).starts_with("user   host\nada    10.0.4.17\ngrace  192"));
    let last = r#"{"file":"b.log","line":1,"fields":{"user":"linus","host":"10.1.1.1"}}"#;
    assert_eq!(run_table(&["b.log", "--format=json"]).lines().last(), Some(last));
    assert!(run_table(&["b.log", "-n"]).starts_with("file,line,user,host\na.log,1,ada,10.0.4.17\na.log,3,"));
}

#[test]
fn counts_values_and_lists_the_other_lines() {
    assert_eq!(run_table(&["--count-by=user"]), "user,count\nada,2\ngrace,1\n");
    assert!(run_table(&["--count-by=user", "--json"]).starts_with(r#"{"count":2,"fields":{"user":"ada"}}"#));
    assert_eq!(run_table(&["--unmatched", "-n"]), "2:cache miss\n");
}

#[test]
fn a_file_as_people_save_it_gives_the_same_table() {
    let utf16: Vec<u8> = format!("\u{feff}{LOG}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [LOG.replace('\n', "\r\n"), LOG.replace('\n', "\r"), format!("\u{feff}{}", LOG.trim_end())];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(run_rexample(&[&["table", "--line=1"], &FIELDS[..]].concat(), bytes).expect_stdout(), TABLE);
    }
}

#[test]
fn takes_a_regex_and_follows_a_pipe() {
    assert_eq!(run_rexample(&["table", "--regex", r"(?<k>\w)=(\d)?"], "a=1 b=\n").expect_stdout(), "k,2\na,1\nb,\n");
    assert_eq!(run_rexample(&["table", "--regex", "z"], "a\n").status, Some(1));
    let directory = TestDirectory::new();
    let mut child = directory.spawn(&["table", "--regex", r"\d+"]);
    child.stdin.as_mut().unwrap().write_all(b"took 15 ms\n").unwrap();
    let first: Vec<_> = BufReader::new(child.stdout.take().unwrap()).lines().take(2).map(Result::unwrap).collect();
    assert_eq!(first, ["text", "15"]);
    assert!(child.wait().unwrap().success());
}

#[test]
fn no_cell_is_a_formula_and_json_keeps_it() {
    let cells = "=1+1\n+x\n-2+3\n@a,b\n-2.5\n+7\nsay \"hi\"\n";
    let print =
        |format| run_rexample(&["table", "--regex", ".+", "--format", format], cells).expect_stdout().to_owned();
    assert_eq!(print("csv"), "text\n'=1+1\n'+x\n'-2+3\n\"'@a,b\"\n-2.5\n+7\n\"say \"\"hi\"\"\"\n");
    assert_eq!(print("tsv"), "text\n'=1+1\n'+x\n'-2+3\n'@a,b\n-2.5\n+7\nsay \"hi\"\n");
    assert!(print("json").contains(r#"{"text":"=1+1"}"#) && print("json").contains(r#""say \"hi\"""#));
}

#[test]
fn the_first_rows_are_aligned_with_the_last() {
    let directory = TestDirectory::new().with_file("a.log", "ada 1\n".repeat(5000) + "margaret 2\n");
    let output = directory.run(&["table", "a.log", "--regex", r"(?<user>\w+) (?<id>\d)", "--format=aligned"]);
    assert_eq!(output.expect_stdout().lines().nth(1), Some("ada       1"));
}

#[test]
fn fields_are_taken_from_the_example_that_has_them_all() {
    let directory = TestDirectory::new().with_file("app.log", read_fixture("app.log"));
    let fields = ["--field=time=2025-03-14 21:40:15.754", "--field=level=INFO", "--field=component=orders"];
    let output = directory.run(&[&["table", "app.log", "--line=1-2000"], &fields[..]].concat());
    assert_eq!(output.expect_stdout().lines().nth(5), Some("2025-03-14 21:40:28.167,ERROR,db"));
}

#[test]
fn a_bad_field_says_which_and_what_to_do() {
    let run = |command: &str, more: &[&str]| {
        run_rexample(&[&[command, "-e", "from 22 to 22 at 1220 by ada"], more].concat(), "")
    };
    for command in ["infer", "table"] {
        run(command, &["--field", "user=eve"]).assert_error(&["\"user\"", "\"eve\" is in no example"]);
        run(command, &["--field", "port=22"]).assert_error(&["2 times", "port@2=22"]);
        run(command, &["--field", "port@3=22"]).assert_error(&["2 times"]);
        run(command, &["--field", "user="]).assert_error(&["value is empty"]);
        run(command, &["--field", "a b=ada"]).assert_error(&["pcre", "try a_b"]);
        run(command, &["--field", "a_b=ada", "--flavor=java"]).assert_error(&["java", "try aB"]);
        run(command, &["--field", "a=by ada", "--field", "b=ada"]).assert_error(&["overlaps field \"a\""]);
        run(command, &["--field", "a=ada", "--field", "a=1220"]).assert_error(&["twice"]);
    }
    let regex = run("infer", &["--field", "port@2=22"]).compile_regex();
    assert_eq!(&regex.captures("from 22 to 80 at 1220 by ada").unwrap().unwrap()["port"], "80");
    run_rexample(&["table", "--regex", "(?<a>.)", "--count-by", "b"], "x").assert_error(&["the columns are a"]);
    run_rexample(&["table", "--field", "a=b"], "x").assert_error(&["no line contains"]);
}

#[test]
fn a_large_file_is_learned_from_a_sample_and_loses_no_row() {
    let line = |n: usize| match n {
        70_001 => "2024-03-09 10:00:00 request served for josé.ñ in 3 ms\n".to_owned(),
        _ if n % 2 == 1 => {
            format!("2024-03-09 10:00:00 request served for {} in {} ms\n", ["ada", "bob", "eve"][n % 3], n % 997)
        }
        _ => format!("2024-03-09 10:00:00 cache entry {n} expired and was removed\n"),
    };
    let directory = TestDirectory::new().with_file("big.log", (0..80_000).map(line).collect::<String>());
    let output = directory.run(&["table", "big.log", "--line=60002", "--field=user=bob", "-n"]);
    assert_eq!(output.expect_stdout().lines().count(), 40_001, "{}", output.stderr);
    assert!(output.stdout.contains("\n70002,josé.ñ\n70004,bob\n"));
}

fn generate_expr(random: &mut fastrand::Rng, depth: u32) -> Expr {
    let several = |random: &mut fastrand::Rng| {
        (0..random.u32(2..4)).map(|_| generate_expr(random, depth - 1)).collect::<Vec<_>>()
    };
    match random.u32(if depth == 0 { 0..2 } else { 0..7 }) {
        0 => Expr::literal(["a", "é", "ab", " "][random.usize(..4)]),
        1 => Expr::class([CharSet::any(), "aé".chars().collect(), "b ".chars().collect()][random.usize(..3)].clone())
            .repeat(random.u32(..2), [None, Some(2)][random.usize(..2)]),
        2 | 3 => Expr::concat(several(random)),
        4 => Expr::alternation(several(random)),
        5 => generate_expr(random, depth - 1).capture("g"),
        _ => Expr::concat([Expr::literal("b"), generate_expr(random, depth - 1)])
            .repeat(0, [None, Some(1)][random.usize(..2)]),
    }
}

#[test]
fn cells_are_what_the_printed_regex_captures() {
    let (mut random, mut split, mut matches) = (fastrand::Rng::with_seed(7), Captures::default(), 0);
    for _ in 0..400 {
        let expr = Expr::concat((0..3).map(|_| generate_expr(&mut random, 2).capture("top")));
        let style = RenderStyle { captures: true, ..Flavor::Rust.into() };
        let printed = render(&Regex::line(expr.clone()), style, &CharSet::at_hand(["é"])).text;
        let (splitter, engine) = (CaptureMatcher::new(&expr), fancy_regex::Regex::new(&printed).unwrap());
        for _ in 0..40 {
            let text: String = (0..random.usize(..8)).map(|_| ['a', 'b', 'é', ' '][random.usize(..4)]).collect();
            let expected = engine
                .captures(&text)
                .unwrap()
                .map(|all| all.iter().skip(1).map(|it| Some(it?.range())).collect::<Vec<_>>());
            matches += usize::from(expected.is_some());
            assert_eq!(
                splitter.match_whole(&text, &mut split).then(|| split.groups().collect()),
                expected,
                "{printed} on {text:?}"
            );
        }
    }
    assert!(matches > 300, "{matches}");
}

#[test]
fn a_line_that_would_need_much_backtracking_is_still_split() {
    let any = || Expr::class(CharSet::any()).star();
    let parts = [any().capture("a"), Expr::literal("x"), any(), Expr::literal("x"), any(), Expr::literal("y"), any()];
    let (text, mut split) = (format!("-xxy{}", "x".repeat(100_000)), Captures::default());
    assert!(CaptureMatcher::new(&Expr::concat(parts)).match_whole(&text, &mut split));
    assert_eq!(split.groups().next(), Some(Some(0..1)));
}

#[test]
fn formula_guard_skips_placeholders_and_numbers_and_can_be_disabled() {
    let (plain, formulas) = ("-\n---\n+\n@\n-12%\n-1.5e-3\n-.5\n", "--A1\n-1-1\n=2\n-e1\n+SUM(A1)\n");
    for format in ["csv", "tsv"] {
        let args = ["table", "--regex", ".+", "--format", format];
        let guarded: String = formulas.lines().map(|cell| format!("'{cell}\n")).collect();
        assert_eq!(run_rexample(&args, [plain, formulas].concat()).expect_stdout(), format!("text\n{plain}{guarded}"));
        let unguarded = run_rexample(&[&args[..], &["--no-formula-guard"]].concat(), formulas);
        assert_eq!(unguarded.expect_stdout(), format!("text\n{formulas}"));
    }
}

#[test]
fn column_names_are_unique() {
    let directory = TestDirectory::new().with_file("a", "x y z w\n");
    let regex = r"(?<file>\w) (?<line>\w) (?<line_2>\w) (?<count>\w)";
    let get_table =
        |args: &[&str]| directory.run(&[&["table", "--regex", regex], args].concat()).expect_stdout().to_owned();
    assert_eq!(get_table(&["a"]), "file,line,line_2,count\nx,y,z,w\n");
    assert_eq!(get_table(&["a", "-n"]), "line,file,line_3,line_2,count\n1,x,y,z,w\n");
    assert!(get_table(&["a", "a", "-n"]).starts_with("file,line,file_2,line_3,line_2,count\n"));
    assert_eq!(get_table(&["a", "--count-by=count", "--count-by=count"]), "count_2,count\nw,1\n");
    assert!(get_table(&["a", "-n", "--json"]).contains(r#""fields":{"file":"x","line":"y","#));
    let shared_name = run_rexample(&["table", "--flavor=ruby", "--regex", r"a(?<id>\d)|b(?<id>\d)"], "a1\nb2\n");
    assert_eq!(shared_name.expect_stdout(), "id\n1\n2\n");
}

#[test]
fn a_pipe_gives_the_same_rows_as_a_file() {
    let format_line = |index: usize| match index {
        ..100_000 => format!("2025-06-01 08:00:{:02} INFO request {index} served from the cache\n", index % 60),
        _ => format!("2025-06-01 08:01:{:02} ERROR volume /dev/sd{} is read-only\n", index % 60, index % 7),
    };
    let log: String = (0..100_050).map(format_line).collect();
    assert!(log.find("ERROR").unwrap() > 5 << 20);
    let (from_pipe, from_file) =
        (run_rexample(&["table"], &log), TestDirectory::new().with_file("log", &log).run(&["table", "log"]));
    assert_eq!(from_pipe.stderr, from_file.stderr);
    assert!(from_pipe.expect_stdout() == from_file.expect_stdout());
    assert_eq!((from_pipe.stdout.lines().count(), from_pipe.stdout.matches("ERROR").count()), (100_051, 50));
}

#[test]
fn a_line_longer_than_an_example_gives_a_row() {
    let text = "lorem ipsum dolor sit amet ".repeat(8000) + "end";
    let csv = format!("id,title,body,score\n1,a b,c,4\n2,{text},{text},7\n3,d,e f,9\n");
    assert!(run_rexample(&["table"], &csv).expect_stdout() == csv);
    assert_eq!(run_rexample(&["table"], &text).expect_stdout().lines().count(), 2);
    let log = format!("body={text} user=ada\nbody=short user=bob\n");
    assert!(run_rexample(&["table", "--field=user=ada"], log).expect_stdout().starts_with("user\nada\n"));
}

#[test]
fn field_with_an_ambiguous_synthesized_expression_keeps_its_rows() {
    let hosts = ["oak-15", "elm-fir12", "yew03", "ash-box-03", "fir-07", "larch-alder-11", "elm20", "box-23"];
    let format_lines = |(index, host): (usize, &&str)| {
        format!("07:08:{index:02} link: moved to {host} without delay\n07:08:{index:02} link: idle for {index} s now\n")
    };
    let log: String = hosts.iter().enumerate().map(format_lines).collect();
    let output = run_rexample(&["table", "--field", "host=oak-15"], log);
    assert_eq!(output.expect_stdout(), format!("host\n{}\n", hosts.join("\n")), "{}", output.stderr);
}
