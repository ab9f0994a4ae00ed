//! What is reported for a document is what each engine finds in it with the printed regex.
//!
//! `SELECTIONS` says how many to try, and `SEED` which.

use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use rexample::budget::Budget;
use rexample::document::{Document, Span};
use rexample::expr::{Boundary, CharSet, Expr, Regex, RegexSide};
use rexample::infer::{infer, render_verified};
use rexample::matcher::Matcher;
use rexample::render::{Flavor, Rendered};

use crate::cases::random_regex;
use crate::drivers::{drivers, run_driver};
use crate::programs::{lines, run, seeded};
use crate::selections::{Selection, files};
use crate::trees::Maker;

static SELECTIONS: LazyLock<Vec<Selection>> = LazyLock::new(|| {
    let (mut rng, files) = (seeded(), files());
    std::iter::repeat_with(|| Selection::new(&mut rng, &files)).flatten().take(how_many()).collect()
});

/// Trees that no learner would propose, each with a document and its first match as the example.
static TREES: LazyLock<Vec<(Regex, Selection)>> = LazyLock::new(|| {
    let mut rng = seeded();
    std::iter::repeat_with(|| tree(&mut Maker::new(&mut rng))).flatten().take(how_many()).collect()
});

fn how_many() -> usize {
    std::env::var("SELECTIONS").map_or(40, |count| count.parse().unwrap())
}

fn tree(maker: &mut Maker) -> Option<(Regex, Selection)> {
    let mut regex = random_regex(maker);
    if maker.rng.u8(..5) == 0 {
        let any_case = ["Aa", "Zz"].map(|pair| Expr::class(pair.chars().collect()));
        regex.body = Expr::concat([regex.body].into_iter().chain(any_case));
    }
    if maker.rng.u8(..4) == 0 {
        let anywhere = if maker.rng.bool() { Expr::class(CharSet::any()).star() } else { Expr::empty() };
        let boundary = maker.rng.choice([Boundary::Open, Boundary::Line, Boundary::NotNextTo(CharSet::word())])?;
        regex.negative_lookahead = Some(RegexSide { context: Expr::concat([anywhere, maker.expr(1)]), boundary });
    }
    let parts = [&regex.before.context, &regex.body, &regex.after.context, &regex.body];
    let (line_break, mut text) = (maker.rng.choice(["\n", "\n", "\r\n"])?, String::new());
    for round in 0..16 {
        let line: String =
            parts.iter().cycle().take(3 + round % 4 * round / 3).map(|part| maker.sample(part)).collect();
        text += &(if round % 3 == 2 { maker.near(&line) } else { line } + line_break);
    }
    let (document, matcher) = (Document::new(text).unwrap(), Matcher::new(&regex)?);
    let first = document
        .lines()
        .enumerate()
        .find_map(|(line, text)| Some(Span { line, bytes: matcher.find_iter(text).next()? }))?;
    let (fragments, captures) = (!regex.is_whole_line(), maker.rng.bool());
    Some((regex, Selection { document, fragments, wanted: vec![first], unwanted: Vec::new(), captures, anchors: true }))
}

/// A printed regex, and what was reported for it.
struct Claim {
    rendered: Rendered,
    fragments: bool,
    /// Each line as the engine gets it, with the fragments in it or, for a line that matches, itself.
    lines: Vec<(String, Vec<String>)>,
    /// The count, where that is all that was reported: Vim finds more lines than the tree in text with combining marks.
    only_count: Option<usize>,
}

impl Claim {
    fn new(selection: &Selection, flavor: Flavor, regex: &Regex, rendered: Rendered, count: Option<usize>) -> Self {
        let Selection { document, fragments, wanted, unwanted, .. } = selection;
        let matcher =
            Matcher::new(regex).map(|matcher| if *fragments { matcher } else { matcher.for_lines() }).unwrap();
        let is_found = |place: &Span| matcher.find_all(document.line(place.line)).contains(&place.bytes);
        assert!(wanted.iter().all(is_found) && !unwanted.iter().any(is_found), "{} disobeys a mark", rendered.text);
        let keeps_returns = !Flavor::OF_EDITORS.contains(&flavor);
        let lines = document.text().split_terminator('\n').zip(document.lines()).map(|(raw, line)| {
            let found = matcher.find_iter(line).map(|bytes| line[bytes].to_owned()).collect();
            (if keeps_returns { raw } else { line }.to_owned(), found)
        });
        let lines: Vec<(String, Vec<String>)> = lines.collect();
        let only_count = count.filter(|_| {
            flavor == Flavor::Vim && !fragments && document.alphabet().intersects(&CharSet::from_syntax(r"\p{M}"))
        });
        if let Some(count) = count.filter(|_| only_count.is_none()) {
            assert_eq!(count, lines.iter().map(|line| line.1.len()).sum::<usize>(), "the count of {}", rendered.text);
        }
        Self { rendered, fragments: *fragments, lines, only_count }
    }

    fn input(&self) -> String {
        self.lines.iter().map(|(line, _)| format!("{line}\n")).collect()
    }

    /// How the engine's finds in each line differ from the claim, if they do. `grep -o` shows no empty ones.
    fn difference(&self, found: &[Vec<String>], shows_empty: bool) -> Option<String> {
        assert_eq!(found.len(), self.lines.len(), "the answers for {}", self.rendered.text);
        if let Some(count) = self.only_count {
            let total = found.iter().filter(|all| !all.is_empty()).count();
            return (total != count)
                .then(|| format!("{} finds {total}, not {count}, in {:?}", self.rendered.text, self.input()));
        }
        let differs = |((_, claimed), found): &(&(String, Vec<String>), &Vec<String>)| match self.fragments {
            true => !claimed.iter().filter(|text| shows_empty || !text.is_empty()).eq(*found),
            false => claimed.is_empty() != found.is_empty(),
        };
        let ((line, claimed), found) = self.lines.iter().zip(found).find(differs)?;
        Some(format!("{} finds {found:?}, not {claimed:?}, in {line:?}", self.rendered.text))
    }
}

fn claims(flavor: Flavor) -> Vec<Claim> {
    let (budget, mut claims) = (Budget::default(), Vec::new());
    for selection in SELECTIONS.iter() {
        let request = selection.request(flavor.into());
        let Ok(outcome) = infer(&request, &budget) else { continue };
        for candidate in &outcome.candidates {
            let full = (&candidate.regex, outcome.render(candidate, request.style));
            let short = candidate.short.as_ref().zip(outcome.render_short(candidate, request.style));
            let claim = |(regex, rendered)| Claim::new(selection, flavor, regex, rendered, candidate.matches);
            claims.extend([full].into_iter().chain(short).map(claim));
        }
    }
    for (regex, selection) in TREES.iter() {
        if let Ok(rendered) = render_verified(regex, &selection.request(flavor.into()), &budget) {
            claims.push(Claim::new(selection, flavor, regex, rendered, None));
        }
    }
    assert!(claims.len() > how_many(), "{flavor:?} refuses too much");
    claims
}

fn conclude(engine: &str, claims: &[&Claim], differences: &[String]) {
    let (regexes, lines) = (claims.len(), claims.iter().map(|claim| claim.lines.len()).sum::<usize>());
    if std::env::var_os("SELECTIONS").is_some() {
        let tally = format!("{engine}: {regexes} regexes on {lines} lines, {} differ\n", differences.len());
        std::io::stderr().write_all(tally.as_bytes()).unwrap();
    }
    assert!(differences.is_empty(), "in {engine}:\n{}", differences[..differences.len().min(12)].join("\n"));
}

fn check_driver(flavor: Flavor, command: &str) {
    let (claims, mut input) = (claims(flavor), String::new());
    for Claim { rendered: Rendered { text, group }, lines, .. } in &claims {
        if Flavor::OF_EDITORS.contains(&flavor) {
            let mut escapes = text.split(r"\\").flat_map(|part| part.split('\\').skip(1));
            assert!(!escapes.any(|escape| escape.starts_with(['n', 'r', 'W'])), "{text} would search across lines");
        }
        input += &format!("{group}{text}\n");
        input.extend(lines.iter().map(|(line, _)| format!(" {line}\n")));
    }
    let Some(output) = run_driver(command, &input) else { return };
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "not even a warning is allowed");
    let mut answers = lines(&output).into_iter().map(|line| line.split_terminator('\x01').map(str::to_owned).collect());
    let difference =
        |claim: &Claim| claim.difference(&answers.by_ref().take(claim.lines.len()).collect::<Vec<_>>(), true);
    conclude(command, &claims.iter().collect::<Vec<_>>(), &claims.iter().filter_map(difference).collect::<Vec<_>>());
}

/// For tools that take one regex a run, and print `number:fragment` or, with marks around them, `number:line`. `command` is `None` for a claim that the tool
/// cannot show.
fn check_tool(name: &str, flavor: Flavor, command: impl Fn(&Claim) -> Option<Vec<String>>) {
    let (claims, mut tried, mut differences) = (claims(flavor), Vec::new(), Vec::new());
    for claim in &claims {
        let Some(command) = command(claim) else { continue };
        let Some(output) = run(&command.iter().map(String::as_str).collect::<Vec<_>>(), Path::new("."), &claim.input())
        else {
            return;
        };
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{}", claim.rendered.text);
        let mut found = vec![Vec::new(); claim.lines.len()];
        for (number, text) in lines(&output).iter().filter_map(|line| line.split_once(':')) {
            let fragments = if name.starts_with("grep") { vec![text] } else { marked(text) };
            let shown = fragments.into_iter().filter(|text| !(claim.fragments && text.is_empty()));
            found[number.parse::<usize>().unwrap() - 1].extend(shown.map(str::to_owned));
        }
        differences.extend(claim.difference(&found, false));
        tried.push(claim);
    }
    conclude(name, &tried, &differences);
}

/// The texts between U+0002 and U+0001.
fn marked(line: &str) -> Vec<&str> {
    line.split('\x02').skip(1).filter_map(|rest| rest.split('\x01').next()).collect()
}

fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).into()
}

fn grep(syntax: &str, Claim { rendered: Rendered { text, group }, fragments, .. }: &Claim) -> Option<Vec<String>> {
    (*group == 0 || !fragments).then(|| words(["grep", if *fragments { "-ano" } else { "-an" }, syntax, "-e", text]))
}

fn sed(options: &str, Claim { rendered: Rendered { text, group }, .. }: &Claim) -> Vec<String> {
    let script = format!("s\x03{text}\x03\x02\\{group}\x01\x03g;T;=;p");
    words(["sh", "-c", &format!(r#"sed {options} "$0" | sed 'N;s/\n/:/'"#), &script])
}

/// The DFA of ripgrep 13 forgets what stands before a further match in a line, so it is given no room.
fn ripgrep(engine: &str, text: &str, claim: &Claim) -> Vec<String> {
    let replacement = format!("-r\x02${{{}}}\x01", claim.rendered.group);
    words(["rg", "--no-config", "--encoding=none", engine, "--dfa-size-limit=0", "-an", &replacement, "-e", text, "-"])
}

drivers! {
    python: Python, "python3 -Walways find.py";
    node: JavaScript, "node find.js gu";
    node_without_unicode: LegacyJavaScript, "node find.js g";
    vscode_find: VsCodeFind, "node find.js gmu";
    vscode_search_in_open_files: VsCodeSearch, "node find.js gmu";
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
    check_tool("grep -P", Flavor::Pcre, |claim| grep("-P", claim));
}

#[test]
fn grep_and_sed() {
    check_tool("grep -E", Flavor::PosixEre, |claim| grep("-E", claim));
    check_tool("sed -E", Flavor::PosixEre, |claim| Some(sed("-nE", claim)));
    check_tool("sed", Flavor::PosixBre, |claim| Some(sed("-n", claim)));
}

/// There `[A-Z]` holds `É`, and `[!-~]` no letter.
#[test]
fn sed_in_a_locale_that_collates() {
    let folder = tempfile::tempdir().unwrap();
    let Some(made) = run(&["localedef", "-i", "en_US", "-f", "UTF-8", "./en_US.UTF-8"], folder.path(), "") else {
        return;
    };
    if !made.status.success() && std::env::var_os("CI").is_none() {
        return writeln!(std::io::stderr(), "SKIPPED: en_US is not installed; see .ci/install-engines").unwrap();
    }
    assert!(made.status.success(), "{made:?}");
    let locale = words(["env", &format!("LOCPATH={}", folder.path().display()), "LC_ALL=en_US.UTF-8"]);
    check_tool("sed -E in en_US", Flavor::PosixEre, |claim| Some([locale.clone(), sed("-nE", claim)].concat()));
}

#[test]
fn ripgrep_by_default() {
    check_tool("rg", Flavor::Rust, |claim| Some(ripgrep("--engine=default", &claim.rendered.text, claim)));
}

/// VS Code lets ripgrep choose its engine, and rewrites `\u00a0` as `\x{00a0}` for it.
#[test]
fn vscode_search_in_ripgrep() {
    let escape = fancy_regex::Regex::new(r"(?<!\\)((?:\\\\)*)\\u([0-9a-f]{4})").unwrap();
    check_tool("VS Code's rg", Flavor::VsCodeSearch, |claim| {
        Some(ripgrep("--engine=auto", &escape.replace_all(&claim.rendered.text, r"$1\x{$2}"), claim))
    });
}
