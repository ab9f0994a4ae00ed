//! Runs the cases in `fixtures/synthesize`.
//!
//! A case starts with `# name`, followed by its examples (`+`), its counter-examples (`-`), held-out strings that must
//! (`y`) or must not (`n`) match, and optionally the expected regex (`=`). `␛` stands for the escape character.

use rexample::infer::synthesize::SynthesisOptions;

use crate::{compile_candidate, render_pcre, synthesize_candidates};

fn assert_cases(cases: &str) {
    let cases = format!("\n{}", cases.replace('␛', "\x1b"));
    let mut failures = Vec::new();
    for case in cases.split("\n# ").skip(1) {
        let get_lines =
            |prefix: &str| case.lines().skip(1).filter_map(|line| line.strip_prefix(prefix)).collect::<Vec<_>>();
        let best = synthesize_candidates(&get_lines("+ "), &get_lines("- "), SynthesisOptions::default()).remove(0);
        let (regex, matcher) = (render_pcre(&best.expr, false), compile_candidate(&best));
        let is_correct = [get_lines("+ "), get_lines("y ")].concat().iter().all(|line| matcher.is_match(line))
            && ![get_lines("- "), get_lines("n ")].concat().iter().any(|line| matcher.is_match(line))
            && get_lines("= ").iter().all(|&expected| expected == regex);
        if !is_correct {
            failures.push(format!("{case}\ngot {regex}\n"));
        }
    }
    assert!(cases.contains("\n+ ") && failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn formats_are_learned_from_a_few_examples() {
    assert_cases(include_str!("../../fixtures/synthesize/formats.txt"));
}

#[test]
fn counter_examples_specialize_the_regex() {
    assert_cases(include_str!("../../fixtures/synthesize/counter-examples.txt"));
}

#[test]
fn common_pitfalls_are_avoided() {
    assert_cases(include_str!("../../fixtures/synthesize/pitfalls.txt"));
}

#[test]
fn invisible_characters_are_matched_literally() {
    assert_cases("# trailing space\n+ a=1 \n+ bb=22 \n+ c=333 \ny d=4 \nn d=4");
    assert_cases("# tabs\n+ a\t1\n+ bb\t22\ny c\t3\nn c 3");
    assert_cases("# decomposed\n+ cafe\u{301} 12\n+ nai\u{308}ve 7\n+ plain 100\ny de\u{301}ja\u{300} 1\nn 12 12");
    assert_cases("# joined emoji\n+ 👩\u{200d}💻 1\n+ ❤\u{fe0f} 22\ny ❤\u{fe0f} 3\nn 👩 3\nn \u{fe0f} 3");
}
