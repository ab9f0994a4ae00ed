//! A rule, as printed, does in each real engine what it does in ours.
//!
//! A driver reads three lines at a time, a regex, a replacement and a text, and prints the text as they leave it.

use std::path::Path;
use std::sync::LazyLock;

use rexample::budget::Budget;
use rexample::document::Document;
use rexample::render::{Flavor, RenderedSubstitution, ReplaceTool};
use rexample::replace::{Pair, Request, Rule, learn};

use crate::drivers::{drivers, run_driver};
use crate::programs::{lines, run};

/// Pairs, and further lines. The last two change case.
const EDITS: [(&[(&str, &str)], &str); 10] = [
    (&[("2024-03-09", "09.03.2024")], "1999-12-31\n2001-01-05"),
    (&[("12 ab", r"ab0 $1 ${2} $& \1 \n & ~ 12_x")], "7 cd\n345 é"),
    (&[("x = try!(f(a));", "x = f(a)?;")], "\n  g(try!(h(i(1), 2)), try!(j));"),
    (
        &[("x = size(a)", "x = len(a)"), ("  n = a.size(b) + 1", "  n = a.size(b) + 1")],
        "\nsize(c) + d.size(e) + size(f);",
    ),
    (&[("it's a/b", "a/b #,:;!%=_` it's")], "he's c/d"),
    (&[("José Núñez", "Núñez, J.")], "Zoë Brontë\nAda Lovelace"),
    (&[("  colour = grey(1)", "  color = gray(1)")], "\nreturn grey + colour + colours + 1;"),
    (&[("4255550123", "(425) 555-0123")], "2065550188"),
    (&[("ADA LOVELACE", "Lovelace-x ada")], "ALAN TURING\nÉMILE ZOLA"),
    (&[("ada king", "KING ada!")], "alan turing"),
];

struct Case {
    pairs: Vec<Pair<'static>>,
    document: Document,
    rule: Rule,
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| cases("\n"));

fn cases(line_end: &str) -> Vec<Case> {
    let case = |(pairs, more): (&[(&'static str, &'static str)], &str)| {
        let pairs: Vec<Pair<'_>> = pairs.iter().map(|&(from, to)| Pair { from, to }).collect();
        let text = pairs.iter().map(|pair| pair.from).chain(more.lines()).flat_map(|line| [line, line_end]);
        let document = Document::new(text.collect()).unwrap();
        let request = Request { pairs: &pairs, document: &document, flavor: Some(Flavor::PosixEre), top: 1 };
        let rule = learn(&request, &Budget::default()).unwrap().remove(0);
        assert_ne!(rule.rewriter().rewrite(more.lines().last().unwrap()), more.lines().last().unwrap());
        Case { pairs, document, rule }
    };
    EDITS.into_iter().map(case).collect()
}

impl Case {
    fn spell(&self, flavor: Flavor) -> Option<Vec<RenderedSubstitution>> {
        self.rule.render_steps(flavor, &self.pairs, &self.document).ok()
    }

    fn expected(&self) -> Vec<String> {
        self.document.lines().map(|line| self.rule.rewriter().rewrite(line)).collect()
    }
}

fn check_driver(flavor: Flavor, count: usize, command: &str) {
    let (mut input, mut expected) = (String::new(), Vec::new());
    for case in &CASES[..count] {
        // Several steps are tried as commands.
        if let [RenderedSubstitution { find, replace }] = &case.spell(flavor).unwrap()[..] {
            input.extend(case.document.lines().map(|line| format!("{find}\n{replace}\n{line}\n")));
            expected.extend(case.expected());
        }
    }
    let Some(output) = run_driver(command, &input) else { return };
    assert_eq!((lines(&output), String::from_utf8_lossy(&output.stderr)), (expected, "".into()), "{input}");
}

drivers! {
    python: Python, 8, "python3 -Walways replace.py";
    node: JavaScript, 8, "node replace.js";
    perl: Pcre, 10, "perl replace.pl";
    php: Pcre, 8, "php replace.php";
    ruby: Ruby, 8, "ruby -w replace.rb";
    go: Go, 8, "go run replace.go";
    java: Java, 8, "java -Dfile.encoding=UTF-8 Replace.java";
    dotnet: DotNet, 8, "dotnet run --disable-build-servers replace.cs";
}

#[test]
fn a_flavor_that_cannot_change_case_says_so() {
    let refusal = CASES[9].rule.render_steps(Flavor::Go, &CASES[9].pairs, &CASES[9].document).unwrap_err().to_string();
    assert!(refusal.contains("changes the case") && refusal.ends_with("pcre, posix-ere, posix-bre, vim"), "{refusal}");
}

fn check_tool(cases: &[Case], flavor: Flavor, command: impl Fn(&[RenderedSubstitution]) -> Option<Vec<String>>) {
    for case in cases {
        let Some(command) = command(&case.spell(flavor).unwrap()) else { continue };
        let command: Vec<_> = command.iter().map(String::as_str).collect();
        let Some(output) = run(&command, Path::new("."), case.document.text()) else { return };
        let end = if case.document.has_crlf() { "\r" } else { "" };
        assert_eq!(lines(&output), Vec::from_iter(case.expected().into_iter().map(|line| line + end)), "{command:?}");
    }
}

#[test]
fn sed() {
    for cases in [&*CASES, &cases("\r\n")] {
        check_tool(cases, Flavor::PosixEre, |steps| {
            Some(vec!["sh".into(), "-c".into(), ReplaceTool::Sed.command(steps)])
        });
    }
    check_tool(&CASES, Flavor::PosixBre, |steps| {
        let script = steps.iter().map(|step| format!("s\x01{}\x01{}\x01g;", step.find, step.replace));
        Some(vec!["sed".into(), script.collect()])
    });
}

#[test]
fn vim() {
    check_tool(&CASES, Flavor::Vim, |steps| {
        let options = ["vim", "-Nes", "-u", "NONE", "-i", "NONE", "--cmd", "set encoding=utf-8", "/dev/stdin"];
        let typed = ReplaceTool::Vim.command(steps) + "\nwrite! /dev/stdout\nquit!";
        Some(options.into_iter().chain(typed.lines().flat_map(|line| ["-c", line])).map(str::to_owned).collect())
    });
}

#[test]
fn ripgrep() {
    check_tool(&CASES[..8], Flavor::Rust, |steps| {
        let [RenderedSubstitution { find, replace }] = steps else { return None };
        Some(["rg", "--no-config", "--passthru", "-r", replace, "-e", find, "-"].map(str::to_owned).into())
    });
}
