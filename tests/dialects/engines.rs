//! Every engine finds what the tree means.

use std::path::Path;

use rexample::expr::Expr;
use rexample::render::{Flavor, Rendered};

use crate::cases::{CASES, Case};
use crate::drivers::{drivers, run_driver};
use crate::programs::{lines, run};

/// Compares what an engine found in each line of a case with what it should have.
pub fn judge(case: &Case, flavor: Flavor, finds_all: bool, found: impl IntoIterator<Item = Vec<String>>) {
    let Rendered { text, group } = case.render(flavor);
    // What a match consumes besides the fragment is lost to the next match.
    let is_exact = finds_all && group == 0 && case.regex.before.context == Expr::empty();
    let mut found = found.into_iter();
    for (line, expected) in &case.lines {
        let found = found.next().unwrap_or_else(|| panic!("no answer for {text}"));
        let context = format!("{text} on {line:?}, as {flavor:?}");
        if !case.is_clear_cut && (flavor.is_posix() || !case.regex.before.context.children().is_empty()) {
            assert_eq!(found.is_empty(), expected.is_empty(), "{context}");
        } else if is_exact {
            assert_eq!(&found, expected, "{context}");
        } else {
            assert_eq!(found.first(), expected.first(), "{context}");
        }
    }
}

fn check_driver(flavor: Flavor, command: &str) {
    let mut input = String::new();
    for case in CASES.iter() {
        let Rendered { text, group } = case.render(flavor);
        input += &format!("{group}{text}\n");
        input.extend(case.lines.iter().map(|(line, _)| format!(" {line}\n")));
    }
    let Some(output) = run_driver(command, &input) else { return };
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "not even a warning is allowed");
    let mut answers = lines(&output).into_iter().map(|line| line.split_terminator('\x01').map(str::to_owned).collect());
    for case in CASES.iter() {
        judge(case, flavor, flavor != Flavor::PosixEre, answers.by_ref().take(case.lines.len()));
    }
}

/// For tools that take one regex a run, and print `number:fragment`.
fn check_tool(flavor: Flavor, finds_all: bool, command: impl Fn(&Rendered) -> Option<Vec<String>>) {
    for case in CASES.iter() {
        let rendered = case.render(flavor);
        let Some(command) = command(&rendered) else { continue };
        let input: String = case.lines.iter().map(|(line, _)| format!("{line}\n")).collect();
        let command: Vec<_> = command.iter().map(String::as_str).collect();
        let Some(output) = run(&command, Path::new("."), &input) else { return };
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{}", rendered.text);
        let printed = lines(&output);
        let found = |number| {
            printed.iter().filter_map(|line| line.strip_prefix(&format!("{number}:"))).map(str::to_owned).collect()
        };
        judge(case, flavor, finds_all, (1..).map(found));
    }
}

fn grep(syntax: &str, Rendered { text, group }: &Rendered) -> Option<Vec<String>> {
    (*group == 0).then(|| ["grep", "-ano", syntax, "-e", text].map(str::to_owned).into())
}

drivers! {
    python: Python, "python3 -Walways find.py";
    node: JavaScript, "node find.js gu";
    node_without_unicode: LegacyJavaScript, "node find.js g";
    perl: Pcre, "perl find.pl";
    php: Pcre, "php find.php";
    ruby: Ruby, "ruby -w find.rb";
    go: Go, "go run find.go";
    java: Java, "java -Dfile.encoding=UTF-8 Find.java";
    dotnet: DotNet, "dotnet run --disable-build-servers find.cs";
    gawk: PosixEre, "gawk -f find.awk";
    vim: Vim, "vim -Nes -u NONE -i NONE -S find.vim";
}

#[test]
fn grep_perl() {
    check_tool(Flavor::Pcre, true, |rendered| grep("-P", rendered));
}

#[test]
fn grep_extended() {
    check_tool(Flavor::PosixEre, true, |rendered| grep("-E", rendered));
}

#[test]
fn grep_basic() {
    check_tool(Flavor::PosixBre, true, |rendered| grep("-G", rendered));
}

#[test]
fn ripgrep() {
    check_tool(Flavor::Rust, true, |Rendered { text, group }| {
        let options = ["rg", "--no-config", "--encoding=none", "-ano", "-r", &format!("${group}"), "-e", text, "-"];
        Some(options.map(str::to_owned).into())
    });
}

#[test]
fn sed() {
    check_tool(Flavor::PosixEre, false, |Rendered { text, group }| {
        let script = format!("s\x01{text}\x01\\n\\{group}\\n\x01;T;s/^[^\\n]*\\n//;s/\\n.*//;=;p");
        let joined = r#"sed -nE "$0" | sed 'N;s/\n/:/'"#;
        Some(["sh", "-c", joined, &script].map(str::to_owned).into())
    });
}
