//! What a person reads.

use rexample::expr::{Boundary, CharSet, Expr, Regex, RegexSide};
use rexample::matcher::Matcher;
use rexample::render::Flavor::{self, *};
use rexample::render::{Language, RenderStyle, render, render_plain};

use crate::trees::{expr, fragment};

#[track_caller]
fn check(regex: &Regex, style: impl Into<RenderStyle>, at_hand: &str, expected: &str) {
    assert_eq!(render(regex, style.into(), &CharSet::at_hand([at_hand])).text, expected);
}

#[track_caller]
fn check_all(at_hand: &str, cases: &[(Flavor, &str, &str)]) {
    for &(flavor, body, expected) in cases {
        check(&Regex::line(expr(body)), RenderStyle { anchors: false, ..flavor.into() }, at_hand, expected);
    }
}

#[test]
fn what_is_idiomatic_stays_as_it_is() {
    let bodies = [
        r"\d{4}-\d{2}-\d{2}",
        r"\S+ [^,]+,\s*.+",
        r"[\w.-]+@[^\s@]+",
        r"[0-9a-f]{8}:[A-Za-z0-9]+:[\d.]+",
        r"(?:GET|PUT) /a(?:/\w+)*\?x=1(?:\.5)?",
        r#"<a b="c">#&~'"#,
        r"[!-~]\W\D[^\x00-\x7f]",
    ];
    for body in bodies {
        let tree = body.replace(r"\W", r"[^\w]").replace(r"\D", r"[^\d]");
        check_all(
            "",
            &[Pcre, Python, JavaScript, Rust, Go, Java, DotNet, Ruby].map(|flavor| (flavor, tree.as_str(), body)),
        );
    }
}

#[test]
fn posix_and_vim_have_their_own_syntax() {
    check_all(
        "",
        &[
            (PosixEre, r"\d{2,}(?:ab)?\S+\]\}", r"[0-9]{2,}(ab)?[^[:space:]]+]}"),
            (PosixEre, r"[\]\\^\[-]", r"[]\\[^-]"),
            (Vim, r"\d{2,3}(?:ab|cd)?\S+\(~", r"\C\d\{2,3}\%(ab\|cd\)\=\S\+(\~"),
            (Vim, r"[\w.]", r"[A-Za-z0-9._]"),
        ],
    );
    check(&Regex::line(expr("ok")), Vim, "", r"\C^ok$");
    check(&Regex::line(expr(r"\w+")), Vim, "", r"^\w\+$");
}

#[test]
fn runs_become_counts() {
    check_all("", &[(Pcre, r"\d\d\d\d", r"\d{4}"), (Pcre, r"\d\d*", r"\d+"), (Pcre, "a   b==========", "a {3}b={10}")]);
    let plain = render_plain(&Regex::line(expr(r"\d\d")), Pcre.into(), &CharSet::at_hand([]));
    assert_eq!(plain.text, "^[0-9][0-9]$");
}

#[test]
fn a_shorthand_gives_way_where_engines_would_misread_it() {
    check_all("٣", &[(Python, r"\d", "[0-9]"), (Pcre, r"\d", "[0-9]"), (Go, r"\d", r"\d"), (Python, r"\s", r"\s")]);
    check_all("\u{a0}", &[(JavaScript, r"\S", r"[^ \t]"), (Java, r"\S", r"\S")]);
    check_all("é", &[(Pcre, r"\S", r"[^\s]"), (Python, r"\S", r"\S")]);
    check_all("𝟘", &[(DotNet, "[a𝟎-𝟿]", "(?:a|𝟘)")]);
    check_all("\u{2028}", &[(JavaScript, ".", r"[^\n]"), (Python, ".", ".")]);
}

#[test]
fn letters_and_scripts_have_names() {
    check_all(
        "é語",
        &[
            (Pcre, r"\p{L}+", r"\p{L}+"),
            (Go, r"[\p{L}\p{M}-]+", r"[\p{L}\p{M}-]+"),
            (Python, r"\p{L}+", r"[^\W\d_]+"),
            (Python, r"[\p{L}\d]+", r"[^\W_]+"),
            (Python, r"[\p{L}\p{M}\p{Nd}_]+", r"\w+"),
            (PosixEre, r"\p{L}+", "[[:alpha:]]+"),
            (JavaScript, r"\p{Han}", r"\p{Script=Han}"),
            (Java, r"\p{Han}", r"\p{IsHan}"),
            (Python, r"\p{Han}", r"[\u4e00-\u9fff]"),
        ],
    );
}

#[test]
fn the_invisible_is_spelled_out() {
    check_all("", &[(Rust, "e\u{301} हि", r"e\x{301} हि")]);
    let body = " a\t\x1b\u{a0}é ";
    check_all(body, &[(Python, body, r"[ ]a\t\x1b\u00a0é[ ]"), (Pcre, body, r"[ ]a\t\x1b\x{a0}é[ ]")]);
}

#[test]
fn a_fragment_uses_what_the_flavor_has() {
    let size = fragment(["size +", r"\d+", " kB"], r"\w");
    check(&size, JavaScript, "", r"(?<=\bsize +)\d+(?= kB\b)");
    check(&size, Pcre, "", r"\bsize +\K\d+(?= kB\b)");
    check(&size, Python, "", r"\bsize +(\d+)(?= kB\b)");
    check(&size, Go, "", r"\bsize +(\d+) kB\b");
    check(&size, Vim, "", r"\C\<size \+\zs\d\+\ze kB\>");
    check(&fragment(["", r"#\d+", ""], r"\w"), Go, "", r"\B#\d+\b");
    check(&fragment(["", r"\d+", ""], r"\w"), Rust, "é", r"(?-u:\b)\d+(?-u:\b)");
    let mut after_prefix = fragment([".+,.+;", r"\d", ""], "");
    after_prefix.before.boundary = Boundary::Line;
    check(&after_prefix, JavaScript, "", r"^.+,.+;(\d)");
    let version = fragment(["", r"\d\.\d", ""], r"[\d.]");
    check(&version, Python, "", r"(?<![\d.])\d\.\d(?![\d.])");
    check(&version, Rust, "", r"(?:^|[^\d.])(\d\.\d)(?:[^\d.]|$)");
}

#[test]
fn a_veto_is_a_negative_lookahead() {
    let vetoed = |context, boundary, regex| Regex {
        negative_lookahead: Some(RegexSide { context: expr(context), boundary }),
        ..regex
    };
    let without_alt = vetoed(".*alt=", Boundary::Open, Regex::line(expr("<img .+")));
    check(&without_alt, Python, "", "^(?!.*alt=)<img .+$");
    check(&without_alt, Vim, "", r"\C^\%(.*alt=\)\@!<img .\+$");
    let matcher = Matcher::new(&without_alt).unwrap();
    assert_eq!(["<img src=a>", "<img alt=a>"].map(|line| matcher.is_match(line)), [true, false]);

    let but_two = vetoed("22|80", Boundary::NotNextTo(CharSet::word()), fragment(["port=", r"\d+", ""], r"\w"));
    check(&but_two, Pcre, "", r"(?<=\bport=)(?!(?:22|80)\b)\d+\b");
    assert_eq!(Matcher::new(&but_two).unwrap().find_all("port=22 port=220 port=80 port=8"), [13..16, 30..31]);
}

#[test]
fn a_word_in_any_case_is_one_group() {
    let error = "x[Ee][Rr]{2} [Oo][Rr] -";
    check_all("", &[(Python, error, "x(?i:er{2} or) -"), (JavaScript, error, "x[Ee][Rr]{2} [Oo][Rr] -")]);
    check_all("", &[(Go, "(?:[Oo][Kk]|[Nn][Oo])+", "(?i:ok|no)+"), (Go, "0[Xx]1", "0[Xx]1")]);
    check_all("\u{212a}", &[(Python, "[Oo][Kk]", "[Oo][Kk]")]);
    check(&fragment(["[Ss][Tt]=", r"\d", ""], ""), Ruby, "", r"(?<=[Ss][Tt]=)\d");
}

#[test]
fn a_carriage_return_is_never_part_of_a_fragment() {
    let last = Regex { before: RegexSide::default(), ..Regex::line(expr("[^,]+")) };
    check(&Regex::line(expr(r".+ \d")), Pcre, "\r", r"^.+ \d\r?$");
    check(&last, Pcre, "\r", r"[^\r,]+(?=\r?$)");
    check(&last, PosixEre, "\r", r"([^[:cntrl:],]+)[[:cntrl:]]?$");
    check(&last, VsCodeFind, "\r", "[^,]+$");
}

#[test]
fn without_anchors_it_can_be_embedded() {
    let words = Expr::alternation(["in", "int", "on"].map(Expr::literal));
    check(&Regex::line(words), RenderStyle { anchors: false, ..Pcre.into() }, "", "(?:int|in|on)");
}

#[test]
fn capture_names_are_legal_and_distinct() {
    let regex = Regex::line(Expr::concat(["user_id", "user_id", "2nd"].map(|name| expr(r"\d").capture(name))));
    let style = |flavor: Flavor| RenderStyle { captures: true, ..flavor.into() };
    check(&regex, style(Python), "", r"^(?P<user_id>\d)(?P<user_id_2>\d)(?P<field_2nd>\d)$");
    check(&regex, style(Java), "", r"^(?<userId>\d)(?<userId2>\d)(?<field2nd>\d)$");
}

#[test]
fn literals_are_the_ones_that_people_write() {
    let expected = [
        r#"r'\d"/'"#,
        r#"/\d"\//u"#,
        r#"/\d"\//u"#,
        r##"r#"\d"/"#"##,
        r#"`\d"/`"#,
        r#""\\d\"/""#,
        r#"@"\d""/""#,
        r#"/\d"\//"#,
        r#"'/\d"\//u'"#,
        r#"qr/\d"\//"#,
        r#""\\d\"/""#,
        r#""\\d\"/""#,
        r#"'\d"/'"#,
        r#"'\d"/'"#,
        r#"'\d"/'"#,
    ];
    assert_eq!(Language::ALL.map(|language| language.literal(r#"\d"/"#)), expected);
    assert_eq!(Language::from_language_id("typescriptreact"), Some(Language::TypeScript));
    assert_eq!(Language::from_language_id("yaml.ansible"), Some(Language::Yaml));
    assert_eq!(Language::from_language_id("log"), None);
}
