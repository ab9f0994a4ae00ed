//! Tests of user-defined patterns.

use rexample::infer::synthesize::SynthesisOptions;
use rexample::limits;
use rexample::patterns::UserPattern;

use crate::{render_pcre, synthesize_best};

fn synthesize_with_pattern(regex: &str, examples: &[&str]) -> String {
    let user_patterns = [UserPattern::new("mine", regex).expect("the pattern is valid")];
    render_pcre(
        &synthesize_best(
            examples,
            &[],
            SynthesisOptions { user_patterns: &user_patterns, ..SynthesisOptions::default() },
        ),
        true,
    )
}

#[test]
fn user_pattern_is_used_only_where_it_matches() {
    assert_eq!(
        synthesize_with_pattern(r"[A-Z]{2,5}-\d+", &["fix AB-1 now", "fix CD-22 now"]),
        r"fix (?<mine>[A-Z]{2,5}-\d+) now"
    );
    assert_eq!(synthesize_with_pattern(r"[A-Z]{2,5}-\d+", &["fix AB-1 now"]), r"fix (?<mine>[A-Z]{2,5}-\d+) now");
    assert_eq!(synthesize_with_pattern(r"[A-Z]{2,5}-\d+", &["a 1", "a 22"]), r"a (?<number>\d+)");
}

#[test]
fn user_pattern_takes_precedence_over_built_in_pattern() {
    assert_eq!(
        synthesize_with_pattern(r"10(?:\.\d+){3}", &["at 10.0.0.1", "at 10.2.30.4"]),
        r"at (?<mine>10(?:\.\d+){3})"
    );
}

#[test]
fn user_pattern_can_be_a_list_item() {
    assert_eq!(synthesize_with_pattern("v[0-3]", &["v1", "v2,v0", "v3,v1,v1"]), "(?<list>v[0-3](?:,v[0-3])*)");
}

#[test]
fn leading_and_trailing_anchors_are_ignored() {
    assert_eq!(UserPattern::new("p", r"^\d+\b"), UserPattern::new("p", "[0-9]+"));
}

#[test]
fn invalid_pattern_error_names_the_cause() {
    let (long, deep) = ("a".repeat(limits::MAX_PATTERN_BYTES + 1), format!("{}a{}", "(".repeat(100), ")".repeat(100)));
    let cases = [
        ("(a", "unclosed group"),
        (r"\d*", "empty string"),
        ("a$b", "anchor"),
        ("a(?=b)c", "look-around"),
        (r"(\w+ ?)+", "exponential"),
        (r"a\nb", "line break"),
        (r"[^\s\S]", "matches nothing"),
        ("(a{1000}){1000}", "limit"),
        (&long, "limit"),
        (&deep, "nested"),
    ];
    for (regex, expected) in cases {
        let message = UserPattern::new("p", regex).expect_err(regex).to_string();
        assert!(message.contains(expected) && !message.contains('\n'), "{regex}: {message}");
    }
    assert!(UserPattern::new("two words", "a").is_err());
}
