//! A regex that is inserted into a real command or program finds the line that it was made for, and only that.

use rexample::expr::{Boundary, CharSet, Expr, Regex};
use rexample::preview::Finder;
use rexample::render::{Language, render};
use rexample::syntax::{InsertionError, Site};

use crate::programs::{lines, run};

/// What ends a literal, a word or a script, or expands, somewhere.
const AWKWARD: [&str; 14] = [
    "a/b",
    "it's",
    "\"q\"",
    "$a ${b} $(c)",
    "`d`",
    "a\\b",
    "-x y",
    "#{e} #",
    "(f|g)+?",
    "[h]^-",
    "{2}*.",
    "@i; &<j>",
    "k: !~%",
    "l\tm,=",
];

/// Each regex with its line. The lines end in a number, and the file also has each with a letter there.
fn cases() -> Vec<(Regex, String)> {
    let number = || Expr::class(CharSet::digits()).plus();
    let forms = |(text, tag): (&&str, char)| {
        let (literal, class) = (Expr::literal(*text), Expr::class(text.chars().collect()).plus());
        let tail = |form| Expr::concat([Expr::one_of(&[&format!(" {tag}{form}"), "none"]), number()]);
        let mut open = Regex::bounded(Expr::concat([literal.clone(), tail('w')]), Boundary::Open);
        open.after.boundary = Boundary::NotNextTo(CharSet::word());
        let whole =
            [(literal, 'l'), (class, 'c')].map(|(start, form)| (Regex::line(Expr::concat([start, tail(form)])), form));
        whole
            .into_iter()
            .chain([(open, 'w')])
            .map(|(regex, form)| (regex, format!("{text} {tag}{form}17")))
            .collect::<Vec<_>>()
    };
    AWKWARD.iter().zip('A'..).flat_map(forms).collect()
}

/// `template` with `regex` inserted at its `§`.
fn insert(template: &str, language: Language, regex: &Regex) -> Result<String, InsertionError> {
    let (before, after) = template.split_once('§').unwrap();
    let site = Site::at(&format!("{before}{after}"), Some(language), before.len());
    let text = site.write(&render(regex, site.writes().into(), &CharSet::at_hand(AWKWARD)).text)?;
    Ok(format!("{before}{text}{after}"))
}

/// Runs one program, made of each template with each regex. They read the file `f` and print the lines that match.
fn check(language: &str, command: &[&str], [start, end]: [&str; 2], templates: &[&str]) {
    let language = Language::from_name(language).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let text: String = cases().iter().map(|(_, line)| format!("{line}\n{line}x\n")).collect();
    std::fs::write(folder.path().join("f"), &text).unwrap();
    let (mut source, mut expected) = (start.to_owned(), Vec::new());
    for template in templates {
        for (regex, line) in cases() {
            let written = insert(template, language, &regex).unwrap_or_else(|unfit| panic!("{template}: {unfit}"));
            let site = Site::at(&written, Some(language), template.find('§').unwrap());
            if site.is_regex {
                let finder = Finder::parse_with_flags(&site.text, site.flavor, &site.flags).expect(&written);
                let found: Vec<_> = text.lines().filter(|line| finder.is_match(line) == Some(true)).collect();
                assert_eq!(found, [&line], "as {written} is read back");
            }
            source += &format!("{written}\n");
            expected.push((line, written));
        }
    }
    std::fs::write(folder.path().join(command[command.len() - 1]), source + end).unwrap();
    let Some(output) = run(command, folder.path(), "") else { return };
    let (printed, errors) = (lines(&output), String::from_utf8_lossy(&output.stderr));
    for (index, (line, written)) in expected.iter().enumerate() {
        assert_eq!(printed.get(index), Some(line), "from {written}\n{errors}");
    }
    assert_eq!((printed.len(), &*errors), (expected.len(), ""));
}

fn in_bash(templates: &[&str]) {
    check("bash", &["bash", "a.sh"], ["", ""], templates);
}

#[test]
fn grep_and_ripgrep() {
    in_bash(&[
        "grep -P § f",
        r#"printf '%s\n' "$(grep -P '§' f)""#,
        r#"/usr/bin/env grep --perl-regexp "§" f"#,
        "grep '§' f",
        "grep -m 5 '§' f -E 2>&1",
        "cat f | \\\n  LC_ALL=C.UTF-8 /bin/grep -h \\\n  --regexp=§",
        r#"x=`grep -Ee "§" f`; printf '%s\n' "$x""#,
        "re='§'; grep -P -e \"$re\" f",
        r#"c="grep -P -e '§' f"; : $((1 << c_)); eval "$c""#,
        r#"sh -c "grep -E '§' f""#,
        "cat >/dev/null <<'END'\nit's\nEND\nrg --no-config $'§' f",
    ]);
}

#[test]
fn sed_awk_and_perl() {
    in_bash(&[
        "sed -n '/§/p' f",
        "sed -nE 's/§/&/p' f",
        r#"sed -rn -e 'y/0/0/' -e "s#§#&#p" f"#,
        r"sed -n '\%§%p' f",
        "gawk '/§/' f",
        r#"gawk '$0 ~ "§" { print }' f"#,
        "gawk -v re='§' '$0 ~ re' f",
        "perl -ne 'print if /§/' f",
        r#"perl -ne "print if m{§}x" f"#,
        "perl -ne 'print if §' f",
    ]);
}

#[test]
fn the_test_of_bash() {
    let each = |test: &str| format!(r#"while IFS= read -r x; do if {test}; then printf '%s\n' "$x"; fi; done <f"#);
    in_bash(&[&each("[[ $x =~ § ]]"), &format!("re=§; {}", each("[[ -n $x && $x =~ $re ]]"))]);
}

#[test]
fn a_makefile() {
    check("makefile", &["make", "-sf", "Makefile"], ["all:\n", ""], &["\t@grep -E '§' f", "\tsed -n \\\n\t\"/§/p\" f"]);
}

#[test]
fn commands_in_a_workflow() {
    let command =
        ["ruby", "-ryaml", "-e", "exec 'bash', '-c', YAML.load_file(ARGV[0]).map { _1['run'] }.join(\"\\n\")", "a.yml"];
    check("yaml", &command, ["", ""], &["- run: |\n    true\n    grep -P '§' f", "- run: \"grep § f\""]);
}

#[test]
fn python() {
    let start = "import re, os, subprocess\ndef show(p): print(*filter(re.compile(p).search, open('f').read().split('\\n')), flush=True)\n";
    let templates = [
        "show(re.compile(r\"\"\"\n    §  # it's\n\"\"\", re.VERBOSE))",
        "show(re.compile(\n    §,\n    flags=re.X,\n))",
        "show('''(?x)\n§\n''')",
        "show(r'§'.format())",
        "subprocess.run(['grep', '§', 'f'])",
        "os.system(\"grep -P '§' f\")",
    ];
    check("python", &["python3", "-Werror::SyntaxWarning", "a.py"], [start, ""], &templates);
}

#[test]
fn javascript() {
    let start = "const show = (p) => console.log(require('fs').readFileSync('f', 'utf8').split('\\n').filter((l) => p.test(l)).join());\n";
    let templates = [
        "show(/§/v);",
        "{ const p = '§'; show(new RegExp(p, 'v')); }",
        "{ const p = \"§\"; show(RegExp(p)); }",
        "show(new RegExp(`\n§\n`.trim()));",
        "`a ${show(§)} ${`'`}`;",
    ];
    check("javascript", &["node", "a.js"], [start, ""], &templates);
}

#[test]
fn php() {
    let start =
        "<?php $all = file('f', FILE_IGNORE_NEW_LINES); function show($found) { echo join($found), PHP_EOL; }\n";
    let templates = [
        "show(preg_grep('§', $all));",
        "show(preg_grep(\"~§~x\", $all));",
        "show(preg_grep(<<<'END'\n/§/\nEND, $all));",
    ];
    check("php", &["php", "a.php"], [start, ""], &templates);
}

#[test]
fn ruby() {
    let templates = ["puts ALL.grep(%r{\n  §\n}x)", "puts ALL.grep(Regexp.new(<<~END.chomp))\n  §\nEND"];
    check("ruby", &["ruby", "-W0", "a.rb"], ["ALL = File.readlines('f', chomp: true)\n", ""], &templates);
}

#[test]
fn cpp() {
    let start = "#include <fstream>\n#include <iostream>\n#include <regex.h>\nregex_t r;\nvoid show(int) { std::ifstream f(\"f\"); \
        for (std::string l; getline(f, l);) if (!regexec(&r, l.c_str(), 0, 0, 0)) std::cout << l << '\\n'; }\nint main() {\n";
    let templates = ["show(regcomp(&r, \"§\", REG_EXTENDED));", "show(regcomp(&r, R\"(§)\", 0));"];
    check("cpp", &["sh", "-c", "g++ -w $0 && ./a.out", "a.cpp"], [start, "}"], &templates);
}

#[test]
fn where_no_text_would_be_right_there_is_a_reason() {
    let regex = &cases()[15].0;
    for (language, template, reason) in [
        ("bash", r#"[[ $x =~ "§" ]]"#, InsertionError::QuotedOperand),
        ("bash", "grep -F '§' f", InsertionError::NoRegexes),
        ("bash", "sed 's/a/§/' f", InsertionError::NoPattern),
        ("bash", "grep -E a §", InsertionError::NoPattern),
        ("bash", "sed -E 's|§|X|' f", InsertionError::Delimiter('|')),
        ("python", "re.compile(r'[a§]')", InsertionError::InsidePiece),
        ("java", r#"f("\§n")"#, InsertionError::InsidePiece),
        ("python", "f'{g(§)}'", InsertionError::InsidePiece),
        ("bash", "find . -regex '§'", InsertionError::NoRegexes),
        ("bash", r#"psql -c "select a ~ '§'""#, InsertionError::UnknownString),
        ("java", r#"f("a"§)"#, InsertionError::Touching),
        ("rust", "f(na§me)", InsertionError::Touching),
        ("php", "preg_match('/§/U', $s)", InsertionError::Ungreedy),
        ("php", "preg_match('/a/§', $s)", InsertionError::NoPattern),
        ("kotlin", r#"Regex("""§""")"#, InsertionError::UnknownString),
        ("sql", "WHERE a ~ '§'", InsertionError::UnknownString),
        ("vue", "<template>\n<p title=\"§\">", InsertionError::InMarkup),
    ] {
        assert_eq!(
            insert(template, Language::from_name(language).unwrap_or(Language::UNKNOWN), regex),
            Err(reason),
            "{template}"
        );
    }
}
