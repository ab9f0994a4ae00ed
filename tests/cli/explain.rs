//! `rexample explain`.

use rexample::preview::Finder;
use rexample::render::Flavor;
use serde_json::{Value, json};

use crate::support::TestDirectory;

fn run_explain(args: &[&str]) -> Value {
    let directory = TestDirectory::new().with_file("log", "took 5ms\ntook 5s\n");
    directory.run(&[&["explain", "--json"], args].concat()).parse_json()
}

fn collect_field<'a>(parts: &'a Value, field: &str) -> Vec<&'a str> {
    let parts = parts.as_array().into_iter().flatten();
    parts.flat_map(|part| part[field].as_str().into_iter().chain(collect_field(&part["parts"], field))).collect()
}

#[test]
fn equivalent_regexes_have_the_same_description_in_every_flavor() {
    let expected = ["the start of the line", r#"the text "id ""#, "group 1: a digit, 2 to 4 times"];
    for flavor in Flavor::ALL {
        let regex = match flavor {
            Flavor::PosixBre | Flavor::Vim => r"^id \([0-9]\{2,4\}\)",
            _ => "^id ([0-9]{2,4})",
        };
        let result = run_explain(&["--flavor", flavor.name(), regex]);
        assert_eq!(collect_field(&result["parts"], "description"), expected, "{flavor:?}");
    }
}

#[test]
fn classes_are_described_by_their_members() {
    let cases = [
        (".", "any character"),
        (r"\S", "any character except whitespace"),
        (r"[\w.-]", r#"a word character, "-" or ".""#),
        ("[^,;]", r#"any character except "," or ";""#),
        ("[0-9a-f]", r#"a digit or "a" to "f""#),
        (r"\p{L}", "a Unicode letter"),
    ];
    for (regex, expected) in cases {
        assert_eq!(run_explain(&[regex])["parts"][0]["description"], expected);
    }
}

#[test]
fn built_in_patterns_are_named_in_any_spelling() {
    let cases: [(&str, &[&str]); 5] = [
        (r"from \d+\.\d+\.\d+\.\d+ at \d\d:\d\d:\d\d", &["ipv4", "time"]),
        (r"^(\d{4})-(\d{2})-(\d{2}) (WARN|ERROR)", &["date", "level"]),
        (r"<([\w.]+@\w+\.[a-z]{2,})>", &["email"]),
        (r"\d+:\d+ \w+/\w+ [A-Z]+ .*", &[]),
        ("ERROR in /tmp", &[]),
    ];
    for (regex, expected) in cases {
        assert_eq!(collect_field(&run_explain(&[regex])["parts"], "pattern"), expected, "{regex}");
    }
}

#[test]
fn generated_strings_agree_with_the_regex() {
    for regex in [r"^(\w+)=\1$", r"(?<=\$)\d+(?=k)", r"^(?=.*\d)(?=.*[A-Z])\S{8,}$", "é[α-ω]+", "^(a|bc)*d$"] {
        let (result, finder) = (run_explain(&[regex]), Finder::parse(regex, Flavor::Pcre).unwrap());
        let matches: Vec<_> = result["matches"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect();
        let misses = collect_field(&result["nearMisses"], "text");
        assert!(matches.iter().all(|text| finder.is_match(text) == Some(true)), "{result}");
        assert!(misses.iter().all(|text| finder.is_match(text) == Some(false)), "{result}");
        assert!(!matches.is_empty() && !misses.is_empty(), "{result}");
    }
    assert_eq!(run_explain(&["a^b"])["matches"], json!([]));
}

#[test]
fn a_failure_names_the_part_and_the_offset() {
    let cases = [
        (r"^v(\d+)\.(\d+)$", "v1.2.3", "$", json!(4)),
        (r"^\d+(?:\.\d+){3}$", "10.0.x.1", r"\d+", json!(5)),
        (r"^(?:get \d+|put [a-z]+)$", "put 7", "[a-z]+", json!(4)),
        ("^(?:on|off)$", "up", "on|off", json!(0)),
        (r"^(?!tmp)\w+(?<!_)$", "tmp1", "(?!tmp)", Value::Null),
        (r"^(\w+)=\1$", "a=b", r"\1", Value::Null),
    ];
    for (regex, text, source, offset) in cases {
        let failure = &run_explain(&[regex, "-e", text])["tests"][0]["failure"];
        assert_eq!((&failure["source"], &failure["offset"]), (&json!(source), &offset), "{regex}");
    }
}

#[test]
fn lines_of_a_document_are_tested() {
    let tests = &run_explain(&[r"\d+ms", "--context", "log", "--line", "1-2"])["tests"];
    assert_eq!(tests[0], json!({"text": "took 5ms", "line": 1, "matches": true}));
    assert_eq!((&tests[1]["line"], &tests[1]["failure"]["source"]), (&json!(2), &json!("ms")));
}

#[test]
fn an_invalid_regex_is_bad_input() {
    assert_eq!(TestDirectory::new().run(&["explain", "a("]).status, Some(2));
}
