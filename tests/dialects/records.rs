//! Every engine that can match across lines finds the expected records, with no flag but the regex's own.
//!
//! A `records` driver reads regexes and texts in turn, each followed by U+0002. For each pair it prints the matches,
//! each followed by U+0001, and then U+0002.

use std::path::Path;

use rexample::render::Flavor;
use serde_json::Value;

use crate::drivers::{drivers, run_driver};
use crate::programs::{lines, run};
use crate::record_cases::{RECORD_CASES, RecordCase};

/// The line terminator of the document, and that of the text on which its regex is run.
const LINE_TERMINATORS: [(&str, &str); 3] = [("\n", "\n"), ("\r\n", "\r\n"), ("\r\n", "\n")];

/// A regex inferred for `case`, and a text to run it on.
struct Trial {
    case: &'static RecordCase,
    regex: String,
    text: String,
}

impl Trial {
    /// Returns the text of each record, with line feeds between its lines.
    fn get_expected_texts(&self) -> Vec<String> {
        let lines: Vec<&str> = self.case.text.lines().collect();
        self.case.records.iter().map(|&(first, last)| lines[first - 1..last].join("\n")).collect()
    }

    fn assert_matches<'a>(&self, matches: impl Iterator<Item = &'a str>) {
        let normalize = |found: &str| found.replace("\r\n", "\n").trim_matches(['\r', '\n']).to_owned();
        let actual: Vec<String> = matches.map(normalize).collect();
        assert_eq!(actual, self.get_expected_texts(), "{}: {} on {:?}", self.case.name, self.regex, self.text);
    }
}

fn build_trials(flavor: Flavor) -> Vec<Trial> {
    let mut trials = Vec::new();
    for case in &RECORD_CASES {
        for (document_terminator, text_terminator) in LINE_TERMINATORS {
            let regex = infer_regex(case, flavor, document_terminator);
            trials.push(Trial { case, regex, text: case.text.replace('\n', text_terminator) });
        }
    }
    trials
}

fn infer_regex(case: &RecordCase, flavor: Flavor, terminator: &str) -> String {
    let options = case.format_options();
    let mut command = vec![env!("CARGO_BIN_EXE_rexample"), "infer", "--context", "-", "--flavor", flavor.name()];
    command.extend(options.iter().map(String::as_str));
    let output = run(&command, Path::new("."), &case.text.replace('\n', terminator)).unwrap();
    assert!(output.status.success(), "{}: {}", case.name, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end_matches('\n').to_owned()
}

fn check_driver(flavor: Flavor, command: &str) {
    let trials = build_trials(flavor);
    let input: String = trials.iter().map(|Trial { regex, text, .. }| format!("{regex}\x02{text}\x02")).collect();
    let Some(output) = run_driver(command, &input) else { return };
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let stdout = String::from_utf8(output.stdout).unwrap();
    let results: Vec<&str> = stdout.split_terminator('\x02').collect();
    assert_eq!(results.len(), trials.len());
    trials.iter().zip(results).for_each(|(trial, result)| trial.assert_matches(result.split_terminator('\x01')));
}

drivers! {
    python: Python, "python3 -Walways records.py";
    node: JavaScript, "node records.js";
    perl: Pcre, "perl records.pl";
    php: Pcre, "php records.php";
    ruby: Ruby, "ruby -w records.rb";
    go: Go, "go run records.go";
    java: Java, "java -Dfile.encoding=UTF-8 Records.java";
    dotnet: DotNet, "dotnet run --disable-build-servers records.cs";
    vim: Vim, "vim -Nes -u NONE -i NONE -S records.vim";
}

#[test]
fn ripgrep() {
    for trial in build_trials(Flavor::Rust) {
        let command = ["rg", "--no-config", "--multiline", "--json", "-e", &trial.regex, "-"];
        let Some(output) = run(&command, Path::new("."), &trial.text) else { return };
        let messages: Vec<Value> = lines(&output).iter().map(|line| serde_json::from_str(line).unwrap()).collect();
        let submatches = messages.iter().filter_map(|message| message["data"]["submatches"].as_array()).flatten();
        trial.assert_matches(submatches.map(|submatch| submatch["match"]["text"].as_str().unwrap()));
    }
}
