//! Each source literal, evaluated by its own language, is the regex again.

use rexample::expr::{CharSet, Expr, Regex};
use rexample::render::{Language, render};
use rexample::syntax::Site;

use crate::cases::CASES;
use crate::programs::{lines, run};

/// How to print strings in a language. In `print` and `quotes`, `§` marks where something is inserted.
struct Host {
    language: Language,
    file: &'static str,
    command: &'static str,
    around: [&'static str; 2],
    print: &'static str,
    quotes: &'static str,
}

/// Texts that end a literal, or interpolate, in some language.
const AWKWARD: [&str; 12] = [
    "\"",
    "'",
    "'\"\"\"#",
    "\"##\"#",
    "`a`",
    "${a} $a $(a) $1",
    "#{a} #$a #@a #",
    "\\",
    "\\'\\\"\\/",
    "a/b",
    "{a}",
    "\t\x1b\u{2028}",
];

/// Some literals can hold a character only as one of the regex's own escapes, which means the same.
fn plain(regex: &str) -> String {
    let escapes = [
        (r"\\", "\0"),
        (r"\x22", "\""),
        (r"\x60", "`"),
        (r"\/", "/"),
        (r"\#", "#"),
        ("\\\"", "\""),
        (r"\'", "'"),
        (r"\!", "!"),
        (r"\{", "{"),
        (r"\}", "}"),
        (r"\x27", "'"),
        (r"\$", "$"),
        (r"\@", "@"),
    ];
    escapes.iter().fold(regex.to_owned(), |regex, (escape, c)| regex.replace(escape, c))
}

fn check(host: &Host) {
    let Host { language, .. } = *host;
    let awkward = AWKWARD.iter().flat_map(|text| [Expr::literal(*text), Expr::class(text.chars().collect()).plus()]);
    let awkward = awkward.map(|body| render(&Regex::line(body), language.flavor().into(), &CharSet::at_hand(AWKWARD)));
    let generated = CASES.iter().rev().take(40).map(|case| case.render(language.flavor()));
    let (mut source, mut written) = (host.around[0].to_owned(), Vec::new());
    for regex in awkward.chain(generated).map(|rendered| rendered.text) {
        for quote in ["§"].into_iter().chain(host.quotes.split_whitespace()) {
            let template = host.print.replace('§', quote);
            let (before, after) = template.split_once('§').unwrap();
            let site = |line: &str, offset| Site::at(line, Some(language), offset);
            let text = site(&format!("{before}{after}"), before.len()).write(&regex).unwrap();
            let line = format!("{before}{text}{after}");
            assert_eq!(plain(&site(&line, before.len()).text), plain(&regex), "read back from {line}");
            source += &format!("{line}\n");
            written.push((line, if language == Language::Php { format!("/{regex}/u") } else { regex.clone() }));
        }
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(host.file), source + host.around[1]).unwrap();
    let command: Vec<_> = host.command.split(';').collect();
    let Some(output) = run(&command, folder.path(), "") else { return };
    let printed = lines(&output);
    assert_eq!(printed.len(), written.len(), "{}{printed:?}", String::from_utf8_lossy(&output.stderr));
    for (printed, (line, regex)) in printed.iter().zip(written) {
        assert_eq!(plain(printed), plain(&regex), "printed by {line}");
    }
}

macro_rules! hosts {
    ($($name:ident: $language:ident, $file:literal, $command:literal, $around:expr, $print:literal, $quotes:literal;)*) => {$(
        #[test]
        fn $name() {
            check(&Host {
                language: Language::$language,
                file: $file,
                command: $command,
                around: $around,
                print: $print,
                quotes: $quotes,
            });
        }
    )*};
}

const SHOW: &str = "const show = (text) => console.log(text.source ?? text);\n";

hosts! {
    python: Python, "a.py", "python3;-Werror;a.py", ["", ""], "print(§)", r#""§" '§' r"§" R'§' f"§" r"""§""" '''§'''"#;
    javascript: JavaScript, "a.js", "node;a.js", [SHOW, ""], "show(§);", r#""§" '§' `§` /§/u String.raw`§`"#;
    typescript: TypeScript, "a.js", "node;a.js", [SHOW, ""], "show(§);", "";
    rust: Rust, "a.rs", "sh;-c;rustc a.rs && ./a", ["fn main() { for text in [\n", "] { println!(\"{text}\") } }"], "§,",
        r###""§" r"§" r#"§"# r##"§"##"###;
    go: Go, "a.go", "go;run;a.go", ["package main\nimport \"fmt\"\nfunc main() {\n", "}"], "fmt.Println(§)", r#""§" `§`"#;
    java: Java, "A.java", "java;-Dfile.encoding=UTF-8;A.java", ["class A { public static void main(String[] a) {\n", "} }"],
        "System.out.println(§);", r#""§""#;
    csharp: CSharp, "a.cs", "dotnet;run;--disable-build-servers;a.cs", ["#:property PublishAot=false\n", ""],
        "Console.WriteLine(§);", r#""§" @"§" $"§" $@"§""#;
    ruby: Ruby, "a.rb", "ruby;a.rb", ["def show(text) = puts(text.is_a?(Regexp) ? text.source : text)\n", ""], "show(§)",
        r#""§" '§' /§/ %r{§} %r!§!"#;
    php: Php, "a.php", "php;a.php", ["<?php\n", ""], "echo §, PHP_EOL;", r#"'/§/u' "/§/u""#;
    perl: Perl, "a.pl", "perl;a.pl", ["use re 'regexp_pattern'; sub show { print ref $_[0] ? (regexp_pattern($_[0]))[0] : $_[0], qq(\n) }\n", ""],
        "show($_ = §);", r#""§" '§' qr{§} q{§} qq{§}"#;
    cpp: Cpp, "a.cpp", "sh;-c;g++ -w a.cpp && ./a.out", ["#include <cstdio>\nint main() {\n", "}"], "puts(§);", r#""§" R"(§)" R"re(§)re""#;
    toml: Toml, "a.toml", "python3;-c;print(*__import__('tomllib').load(open('a.toml', 'rb'))['a'], sep='\\n')", ["a = [\n", "]"], "§,",
        r#""§" """§""""#;
    json: Json, "a.json", "ruby;-rjson;-e;puts JSON.load_file('a.json').compact", ["[\n", "null]"], "§,", r#""§""#;
    yaml: Yaml, "a.yaml", "ruby;-ryaml;-e;puts YAML.load_file('a.yaml')", ["", ""], "- §", r#""§" '§'"#;
    shell: Shell, "a.sh", "bash;a.sh", ["", ""], r"printf %s\\n §", r#""§" '§' $'§'"#;
}
