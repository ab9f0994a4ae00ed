//! Runs the commands that the README and the docs show.
//!
//! In a `console` block, `$ ` starts a command for `sh`, and a backslash or `<<EOF` continues it. What follows is all
//! that it prints, on stdout and stderr. A line `...` stands for any lines, and `...` in a line for any part
//! of it. The blocks of one page share a directory, which starts with a copy of `fixtures/`. A command that starts with a
//! missing interpreter is skipped with a notice, unless `CI` is set.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::support::{BINARY, ROOT, TestDirectory, wait_for_output};

struct DocumentedCommand<'a> {
    command: String,
    output: Vec<&'a str>,
}

impl DocumentedCommand<'_> {
    fn is_unfinished(&self) -> bool {
        self.command.ends_with('\\') || (self.command.contains("<<EOF") && !self.command.ends_with("\nEOF"))
    }

    fn is_skipped(&self) -> bool {
        let is_missing =
            |name: &&str| self.command.starts_with(name) && Command::new(name).arg("--version").output().is_err();
        let missing = ["node", "python3", "ruby"].into_iter().find(is_missing).filter(|_| env::var_os("CI").is_none());
        missing.inspect(|name| eprintln!("SKIPPED for want of {name}: {}", self.command)).is_some()
    }
}

fn extract_commands(page: &str) -> Vec<DocumentedCommand<'_>> {
    let mut shown: Vec<DocumentedCommand<'_>> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match (line.strip_prefix("$ "), shown.last_mut()) {
                (_, Some(last)) if last.is_unfinished() => last.command += &format!("\n{line}"),
                (Some(command), _) => shown.push(DocumentedCommand { command: command.to_owned(), output: Vec::new() }),
                (None, last) => last.expect("a block starts with a command").output.push(line),
            }
        }
    }
    shown
}

fn matches_documented_output(expected: &[&str], actual: &[&str]) -> bool {
    match (expected, actual) {
        (["...", rest @ ..], _) => {
            (0..=actual.len()).any(|skipped| matches_documented_output(rest, &actual[skipped..]))
        }
        ([shown, expected @ ..], [printed, actual @ ..]) => {
            let fits_around = |(start, end)| printed.strip_prefix(start).is_some_and(|rest: &str| rest.ends_with(end));
            shown.rsplit_once("...").map_or(shown == printed, fits_around)
                && matches_documented_output(expected, actual)
        }
        _ => expected.is_empty() && actual.is_empty(),
    }
}

/// A report on each command of `page` that prints something else.
fn find_mismatches(page: &str) -> Vec<String> {
    let directory = TestDirectory::new();
    let copy = directory.create_command("cp").arg("-R").arg(Path::new(ROOT).join("fixtures")).arg(".").status();
    assert!(copy.unwrap().success());
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
    let check = |DocumentedCommand { command, output }| {
        let child =
            directory.create_command("sh").args(["-c", &format!("exec 2>&1\n{command}")]).env("PATH", &path).spawn();
        let printed = wait_for_output(child.unwrap(), b"").stdout;
        let is_right = matches_documented_output(&output, &printed.lines().collect::<Vec<_>>());
        (!is_right).then(|| format!("$ {command}\n--- shown\n{}\n--- printed\n{printed}", output.join("\n")))
    };
    extract_commands(page).into_iter().filter(|shown| !shown.is_skipped()).filter_map(check).collect()
}

#[test]
fn commands_print_what_the_docs_show() {
    let mut pages: Vec<PathBuf> =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.push(Path::new(ROOT).join("README.md"));
    let (mut report, mut count) = (String::new(), 0);
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        count += extract_commands(&text).len();
        report.extend(find_mismatches(&text).iter().map(|mistake| format!("\n{}\n{mistake}", page.display())));
    }
    assert!(count > 0 && report.is_empty(), "of {count} commands:{report}");
}

#[test]
fn wrong_output_is_noticed() {
    let mistakes_in =
        |output| find_mismatches(&format!("```console\n$ printf \\\n  'one\\ntwo\\n'\n{output}```\n")).len();
    assert_eq!(["one\ntwo\n", "...\ntwo\n", "o...e\n...\n"].map(mistakes_in), [0; 3]);
    assert_eq!(["one\n", "one\ntwo\nthree\n", "...\none\n", "tw...\n...\n", "o...o\n...\n"].map(mistakes_in), [1; 5]);
}
