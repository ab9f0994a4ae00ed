//! The preview refuses the regexes that the flavor's engine refuses, and takes those that it takes.

use rexample::preview::Finder;
use rexample::render::Flavor::{self, *};

use crate::programs::{lines, run};

/// Each is an error in some engine, or looks like one.
const DOUBTFUL: &str = r"(?<=a+)b (?<=ab?)c (?<=a|bc)d (?<=ab|cd)e (?<=a{2})b (?<=(?:a|bc))d (?<!a|b)c (?>a)b a++ a**
    a{2}{3} a{ a{1 a} a] a{3,2} a{1001} a{70000} *a (a a) [a [z-a] [\w-.] [\w.-] [a-\d] [:digit:] \- \: [\-] \x4 \x41
    \x{41} \u0041 \u{41} a\z a\Z \Aa (?i)a a(?i)b (?i:a) (?x)a (?s)a (?#c)a (?P<n>a) (?<n>a) (?P<1n>a) (?<a_b>a)
    (?<n>a)(?<n>b) (?P<n>a)(?P=n) (a)\1 a\Kb \Qa\E";

/// `program` reads a regex from each line, and prints 1 if it compiles and 0 if not.
fn check(flavor: Flavor, command: &[&str], file: &str, program: &str, except: &[&str]) {
    let regexes: Vec<_> = DOUBTFUL.split_whitespace().filter(|regex| !except.contains(regex)).collect();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), program).unwrap();
    let Some(output) = run(&[command, &[file]].concat(), folder.path(), &(regexes.join("\n") + "\n")) else { return };
    let verdicts = lines(&output);
    assert_eq!(verdicts.len(), regexes.len(), "{}", String::from_utf8_lossy(&output.stderr));
    let differs = |(regex, verdict): &(&&str, String)| Finder::parse(regex, flavor).is_ok() != (verdict == "1");
    assert_eq!(regexes.iter().zip(verdicts).filter(differs).collect::<Vec<_>>(), []);
}

#[test]
fn python() {
    let program = "import re, sys\nfor p in sys.stdin:\n try: re.compile(p[:-1]); print(1)\n except re.error: print(0)";
    // Python has `\z` from 3.14 on.
    check(Python, &["python3"], "a.py", program, &[r"a\z"]);
}

#[test]
fn javascript() {
    let program = "for (const p of require('fs').readFileSync(0, 'utf8').trim().split('\\n'))
        try { RegExp(p, process.env.FLAGS); console.log('1'); } catch { console.log('0'); }";
    // Newer engines have `(?i:`. Without `u` the others are plain text, which the preview will not pretend was meant.
    check(JavaScript, &["env", "FLAGS=u", "node"], "a.js", program, &["(?i:a)"]);
    check(LegacyJavaScript, &["node"], "a.js", program, &["(?i:a)", r"\x4", r"\x{41}", r"\u{41}"]);
}

#[test]
fn php() {
    let program =
        r#"<?php foreach (file('php://stdin', 2) as $p) echo @preg_match("/$p/u", '') === false ? 0 : 1, "\n";"#;
    check(Pcre, &["php"], "a.php", program, &[]);
}

#[test]
fn ruby() {
    let program = "STDIN.each_line(chomp: true) { |p| puts((Regexp.new(p) && 1 rescue 0)) }";
    // Ruby reads `\Q` as a letter, with a warning, and looks through a group that fills a lookbehind.
    check(Ruby, &["ruby", "-W0"], "a.rb", program, &[r"\Qa\E", "(?<=(?:a|bc))d"]);
}

#[test]
fn go() {
    let program = r#"package main
        import ("bufio"; "os"; "regexp")
        func main() { for s := bufio.NewScanner(os.Stdin); s.Scan(); {
            if _, e := regexp.Compile(s.Text()); e == nil { os.Stdout.WriteString("1\n") } else { os.Stdout.WriteString("0\n") } } }"#;
    // Go has `(?<` from 1.22 on.
    check(Go, &["go", "run"], "a.go", program, &["(?<n>a)", "(?<a_b>a)", "(?<n>a)(?<n>b)"]);
}

#[test]
fn java() {
    let program = "class A { public static void main(String[] a) { for (var s = new java.util.Scanner(System.in); s.hasNextLine();)
        try { java.util.regex.Pattern.compile(s.nextLine()); System.out.println(1); } catch (Exception e) { System.out.println(0); } } }";
    // Java takes a second count, and ignores it.
    check(Java, &["java"], "A.java", program, &["a{2}{3}"]);
}
