//! The way back: from a line of source to a regex, and from a flavor to what it matches.

use fancy_regex::Error::ParseError;
use fancy_regex::ParseError::TargetNotRepeatable;
use rexample::render::Flavor::{self, *};
use rexample::render::Language;
use rexample::syntax::{Site, translate};

use crate::cases::CASES;
use crate::engines::judge;
use crate::programs::seeded;

type Finder = Box<dyn Fn(&str) -> Vec<String>>;

/// What a translated regex finds, in the first engine that takes it.
fn finder(translated: &str, group: usize) -> Finder {
    let config = regex_automata::meta::Config::new().nfa_size_limit(None);
    if let Ok(regex) = regex_automata::meta::Regex::builder().configure(config).build(translated) {
        let find = move |line: &str| {
            regex.captures_iter(line).map(|found| line[found.get_group(group).unwrap()].to_owned()).collect()
        };
        return Box::new(find);
    }
    let regex = fancy_regex::Regex::new(translated).unwrap_or_else(|error| panic!("{translated}: {error}"));
    Box::new(move |line| regex.captures_iter(line).map(|found| found.unwrap()[group].to_owned()).collect())
}

#[test]
fn everything_printed_is_read_back() {
    for flavor in Flavor::ALL.into_iter().chain([LegacyJavaScript]) {
        for case in CASES.iter() {
            let rendered = case.render(flavor);
            let translated =
                translate(&rendered.text, flavor, "").unwrap_or_else(|error| panic!("{rendered:?}: {error}"));
            let find = finder(&translated.text, rendered.group);
            judge(case, flavor, true, case.lines.iter().map(|(line, _)| find(line)));
        }
    }
}

#[test]
fn a_typed_regex_keeps_its_flavors_meaning() {
    for (flavor, regex, flags, line, expected) in [
        (Python, r"\d+", "", "1٢", "1٢"),
        (Python, r"\d+", "a", "1٢", "1"),
        (Python, "a b # comment", "ix", "AB", "AB"),
        (Python, r"(?P<q>['x])\w(?P=q)\1", "", "xa' 'b''", "'b''"),
        (Python, "a{,2}[[&&]", "", "aaa&", "aa&"),
        (JavaScript, r"\w+\b", "", "café", "caf"),
        (JavaScript, r"(?<=a)\w+\b", "", "café", "f"),
        (LegacyJavaScript, r"\<a{[^]\/", "", "<a{b/", "<a{b/"),
        (Pcre, r"\Qa.\E\h++[[:digit:]]", "", "ab 1 a. 2", "a. 2"),
        (Pcre, r"\w+", "u", "café", "café"),
        (Pcre, r"(?i:a)b(?#no)", "", "AB Ab", "Ab"),
        (Java, r"[a-z&&[^b]]+\p{Alpha}", "", "bacD", "acD"),
        (DotNet, "[a-z-[b]]+", "", "bac", "ac"),
        (Ruby, r"\h{2}?x", "", "x", "x"),
        (PosixEre, r"[\n]+\>", "", "a\\n", "\\n"),
        (PosixBre, r"*a+\(b\|c\)\{2\}$x", "", "*a+bc$x", "*a+bc$x"),
        (JavaScript, r"[\w--[a\-]]+", "v", "abc", "bc"),
        (Python, r"[\101-\132]\141", "", "aa Ba", "Ba"),
        (Python, "a|ab", "^$", "ab", "ab"),
        (PosixEre, "-?[0-9]", "w", "a1 12 -3", "-3"),
        (Rust, "b # comment", "x$", "b b", "b"),
        (Rust, r"(?x) \d + ", "", "12", "12"),
        (Vim, r"\v<(a|b){-1,}c\c", "", "xac ABc", "ABc"),
        (Vim, r"a+(b$)\|^*", "", "a+(b$)", "a+(b$)"),
        (Vim, r"\Va.\(x\)\@!\d", "", "ab1 a.2", "a.2"),
        (Vim, r"a\zsb\zec\|z", "", "ab abc", "b"),
    ] {
        let found = finder(&translate(regex, flavor, flags).unwrap().text, 0)(line);
        assert_eq!(found.first().map(String::as_str), Some(expected), "{regex}");
    }
}

#[test]
fn a_malformed_regex_says_where() {
    for (flavor, regex, message) in [
        (Pcre, "é(a", "unclosed group at character 4 of the regex"),
        (Pcre, "a[z-a]", "a range that runs backwards at character 2 of the regex"),
        (Python, "(?<n>a)", "python has no `(?<` at character 1 of the regex"),
        (Go, "a(?=b)", "go has no lookaround at character 2 of the regex"),
        (PosixEre, r"\d", r"posix-ere has no `\d` at character 1 of the regex"),
        (Python, "(?<=a)+", "nothing to repeat at character 7 of the regex"),
        (Vim, r"\+", "nothing to repeat at character 1 of the regex"),
    ] {
        assert_eq!(translate(regex, flavor, "").unwrap_err().to_string(), message);
    }
}

/// A language, a source with `§` at the cursor, and the regex and flags there if there evidently is one.
type Source = (&'static str, &'static str, Option<(&'static str, &'static str)>);

const SOURCES: &[Source] = &[
    ("python", r#"m = re.search("a\\.§\d", s, re.I | re.X)  # "b""#, Some((r"a\.\d", "ix"))),
    ("python", r#"PATTERN = §r'\d+ \''"#, Some((r"\d+ \'", ""))),
    ("python", r#"re.compile(r"half§"#, Some(("half", ""))),
    ("python", r#"re.compile(rf"{pre§fix}\d+")"#, None),
    ("python", r#"open(r"C:\da§ta\words")"#, None),
    ("python", r#"store.compile("a§")"#, None),
    ("python", r#"x = 1  # don't re.compile("a§")"#, None),
    ("javascript", r"if (/[/]§a\//gi.test(s))", Some((r"[/]a\/", "gi"))),
    ("javascript", "a = b / c§ / d", None),
    ("typescript", r#"new RegExp("\\d§\d", "i")"#, Some((r"\dd", "i"))),
    ("rust", r##"fn f<'a>() { g('"'); Regex::new(r#"a"§b"#) }"##, Some(("a\"b", ""))),
    ("go", "regexp.MustCompile(`a§\\`)", Some(("a\\", ""))),
    ("java", r#"/* " */ Pattern.compile("\\s§", Pattern.CASE_INSENSITIVE);"#, Some((r"\s", "i"))),
    ("csharp", r#"Regex.IsMatch(line, @"a""§", RegexOptions.IgnoreCase)"#, Some(("a\"", "i"))),
    ("ruby", "when %r{a{2}§/}i then", Some(("a{2}/", "i"))),
    ("ruby", "line.split /,§ /", Some((", ", ""))),
    ("php", r"preg_match('~\\\\a§/~iu', $s)", Some((r"\\a/", "iu"))),
    ("json", r#"{"pattern": "a§\\."}"#, Some((r"a\.", ""))),
    ("yaml", "regex: 'it''s§' # it's", Some(("it's", ""))),
    ("shell", r"cat 'f' | grep -iE 'a'\''§b' 'file'", Some(("a'b", "i"))),
    ("shell", r"grep -E 'a' 'fi§le'", None),
    ("shell", "grep -vx -m 1 a§b f", Some(("ab", "^$!"))),
    ("shell", r#"sed "s/a§/$b/I""#, Some(("a", "ci"))),
    ("shell", r#"grep "a§$b""#, None),
    ("shell", r#"[[ $x =~ ^(a|§b\ c)"."$ ]]"#, Some((r"^(a|b c)\.$", ""))),
    ("python", "re.match('a§', s)", Some(("a", "^"))),
    (
        "python",
        "re.compile(\n    'a'  # it's\n    r'\\d§'\n    'b',\n    re.I,\n).fullmatch(s)",
        Some((r"a\db", "i^$")),
    ),
    ("python", "re.compile(r\"\"\"\n a # one\n b§\n\"\"\", re.VERBOSE)", Some(("\n a # one\n b\n", "x"))),
    ("python", "P: Pattern = re.compile('a§')\nP.match(x)\nif P.match(y): pass", Some(("a", "^"))),
    ("python", "P = re.compile('a§')\nP.match(x)\nP.search(y)", Some(("a", ""))),
    ("python", "P = 'a§'\nre.fullmatch(P, x, flags=re.A)", Some(("a", "^$a"))),
    ("python", "re.compile('a§' + name)", None),
    ("python", "re.compile('%s§' % name)", None),
    ("python", "re.sub('a', 'b§', s)", None),
    ("python", "\"\"\"\nre.compile('a§')\n\"\"\"", None),
    ("java", "s.matches(\"a\"\n + \"b§\")", Some(("ab", "^$"))),
    ("java", "Pattern p = Pattern.compile(\"a§\");\nMatcher m = p.matcher(s);\nif (m.matches()) {}", Some(("a", "^$"))),
    ("rust", "RegexBuilder::new(\"a\\\n    b§\").case_insensitive(true).build()", Some(("ab", "i"))),
    ("javascript", "x = `${a}\n'`; /a§/y.test(s)", Some(("a", "^"))),
    ("perl", "$n = $#a / 2; s{a§}{b}gi;", Some(("a", "gip"))),
    ("cpp", "std::regex word(R\"(a§\\d)\", std::regex::icase);", Some((r"a\d", "bi"))),
    ("vue", "<template><p>it's</p></template>\n<script setup>\nconst r = /a§/u\n</script>", Some(("a", "u"))),
    ("yaml", "steps:\n  - run: |\n      grep -iE 'a§' f\n", Some(("a", "i"))),
    ("yaml", "exclude: |\n  (?x)^(\n    a§\n  )$\nother: 1", Some(("(?x)^(\n    a\n  )$", ""))),
    ("toml", "pattern = 'a§\\.'", Some((r"a\.", ""))),
];

fn site(language: &str, marked: &str) -> Site {
    Site::at(&marked.replace('§', ""), Language::from_name(language), marked.find('§').unwrap())
}

#[test]
fn a_regex_is_found_in_its_source() {
    for &(language, marked, expected) in SOURCES {
        let site = site(language, marked);
        assert_eq!(site.is_regex.then_some((&*site.text, &*site.flags)), expected, "{marked}");
    }
    let flavors = ["x = /a§/gu", "x = /a§/g", "RegExp('a§')", "x = 'a§'"].map(|marked| site("js", marked).flavor);
    let commands = ["git log --grep='§'", "git log -P --grep §", "expr $x : §"];
    assert_eq!(commands.map(|marked| site("sh", marked).flavor), [PosixBre, Pcre, PosixBre]);
    assert_eq!(flavors, [JavaScript, LegacyJavaScript, LegacyJavaScript, LegacyJavaScript]);
}

#[test]
fn each_place_gets_its_own_spelling() {
    for (language, marked, regex, expected) in [
        ("java", "f(§)", r"\d", r#""\\d""#),
        ("java", "f(\"\"\"\n  §\"\"\")", r"\d", r"\\d"),
        ("java", "/* § */", ".*/", ".*[/]"),
        ("ruby", "x = /a§/x", "a #$", r"a\ \#$"),
        ("c-sharp", "f(\"§\")", r"\d", r"\\d"),
        ("vue", "const p = \"§\"", r"\d", r"\\d"),
        ("html", "<input pattern=\"§\">", "[\"(]", r"[\x22\(]"),
        ("kotlin", "Regex(\"§\")", r"\$a\d$", r"\\x24a\\d$"),
        ("powershell", "$x -match '§'", r"'\d", r"''\d"),
        ("rust", "format!(r\"{a}§\")", "a{2}", "a{{2}}"),
        ("yaml", "- run: grep -E '§' f", "a: b #", "a:[ ]b[ ]#"),
        ("sh", r#"jq 'test("§")'"#, r"\d", r"\\d"),
        ("js", "if (x) /§/.test(s)", "a/b", r"a\/b"),
        ("yaml", "pattern:§", r"\d", r" '\d'"),
        ("markdown", "grep -E '§' log", "it's", r"it'\''s"),
        ("markdown", "grep for § here", "it's", "it's"),
    ] {
        assert_eq!(site(language, marked).write(regex).as_deref(), Ok(expected), "{marked}");
    }
}

/// Mutates real regexes and lines. `ROUNDS` in the environment makes it a longer run.
#[test]
fn mangled_input_is_read_or_refused() {
    const PIECES: &str = r##"\ ( ) [ ] { } ^ $ | * + ? - , : ' " ` / # % @ < > = ! & é 😀 0 9 r (? (?< (?<= (?x) (?i) [: :] \u \x \p{ \k< \Q \% \@ \ze \v \_ {2,1} \ud83d """ r#" %r /* << <<A $( ${ =~ s/ -e"##;
    let pieces: Vec<_> = PIECES.split(' ').chain([" ", "\n", "\r\n"]).collect();
    let mut rng = seeded();
    let printed = CASES.iter().flat_map(|case| [Pcre, DotNet, PosixEre, Vim].map(|flavor| case.render(flavor).text));
    let sources: Vec<_> = SOURCES.iter().map(|source| source.1.to_owned()).collect();
    let regexes: Vec<_> = printed.filter(|text| text.len() < 60 && !text.contains(r"\p")).collect();
    for _ in 0..std::env::var("ROUNDS").map_or(10_000, |rounds| rounds.parse().unwrap()) {
        let originals = if rng.bool() { &sources } else { &regexes };
        let mut text = rng.choice(originals).unwrap().clone();
        for _ in 0..rng.u8(1..5) {
            let places: Vec<_> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
            let start = rng.usize(..places.len());
            let end = (start + rng.choice([0, 0, 1, 3, 99]).unwrap()).min(places.len() - 1);
            text.replace_range(places[start]..places[end], rng.choice(&pieces).unwrap());
        }
        let others = ["make", "sed", "awk", "vue", "kotlin"].into_iter().filter_map(Language::from_name);
        let language = rng.choice(Language::ALL.into_iter().chain(others).map(Some).chain([None]).collect::<Vec<_>>());
        let offset = text.floor_char_boundary(rng.usize(..text.len() + 2));
        let site = Site::at(&text, language.unwrap(), offset);
        assert!(text.get(site.range.clone()).is_some(), "{text}");
        assert!(site.write("a").is_ok_and(|text| text.contains('a')) || site.write(&text).is_err(), "{text}");
        let flavor = rng.choice(Flavor::ALL).unwrap();
        match translate(&text, flavor, rng.choice(["", "x", "iu"]).unwrap()).map(|it| it.text) {
            Ok(translated) if flavor != Rust => {
                // `fancy-regex` refuses to repeat what matches no text, and says so itself.
                let is_read = regex_syntax::ast::parse::Parser::new().parse(&translated).is_ok()
                    || matches!(
                        fancy_regex::Expr::parse_tree(&translated),
                        Ok(_) | Err(ParseError(_, TargetNotRepeatable))
                    );
                assert!(is_read, "{text} as {flavor:?} became {translated}");
            }
            Ok(_) => {}
            Err(error) => assert!(error.column <= text.chars().count() + 1, "{text}"),
        }
    }
}
