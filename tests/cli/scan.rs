//! The preview's shortcuts change nothing: it agrees with trying the regex on each line.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rexample::budget::{Budget, StopReason};
use rexample::document::{Document, Span};
use rexample::preview::{Finder, Wanted, preview};
use rexample::render::Flavor;

use crate::property::create_config;

fn generate_regex() -> impl Strategy<Value = String> {
    let atoms = &[
        "a", "b", "ab", "é", " ", ".", "[^a]", r"\s", r"\n", "^", "$", "(?m:^)", "(?=a)", "(?<!b)", "(?<=a)",
        "(?i:ab)", "(?i:é)",
    ];
    select(atoms).prop_map(str::to_owned).prop_recursive(3, 16, 2, |inner| {
        prop_oneof![
            1 => (inner.clone(), inner.clone()).prop_map(|(left, right)| format!("(?:{left}|{right})")),
            1 => (inner.clone(), select(&["*", "+", "?", "{2}", "{1,3}"]))
                .prop_map(|(body, quantifier)| format!("(?:{body}b){quantifier}")),
            4 => (inner.clone(), inner).prop_map(|(left, right)| left + &right),
        ]
    })
}

fn generate_text() -> impl Strategy<Value = String> {
    let tokens = vec(select(&["a", "a", "b", "b", "B", "é", " ", "\n", "\r\n", "\r"]), 0..40);
    // A long first line makes the regex's literals rare enough to enable the prefilter.
    (select(&[0, 0, 0, 800]), tokens).prop_map(|(length, tokens)| "-".repeat(length) + "\n" + &tokens.concat())
}

proptest! {
    #![proptest_config(create_config(1000))]

    #[test]
    fn agrees_with_trying_every_line(regex in generate_regex(), text in generate_text()) {
        let document = Document::new(text).unwrap();

        let reference = fancy_regex::Regex::new(&regex).unwrap();
        let expected: Vec<_> = (document.lines().enumerate())
            .flat_map(|(line, text)| {
                reference.find_iter(text).map(move |found| Span { line, bytes: found.unwrap().range() })
            })
            .collect();

        let finder = Finder::parse(&regex, Flavor::Pcre).unwrap();
        // With no misses to look for, lines are skipped from the start.
        for misses in [0, 3] {
            let seen = preview(&finder, &document, Wanted { matches: usize::MAX, misses }, &Budget::default());
            let case = format!("{regex} in {:?}", document.text());
            assert_eq!((&seen.matches, seen.summary.lines), (&expected, document.line_count()), "{case}");
            for miss in seen.summary.misses {
                assert_eq!(miss.text, document.line(miss.line), "{case}");
                assert!(
                    miss.text.is_char_boundary(miss.stops_at) && !reference.is_match(&miss.text).unwrap(),
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn a_cancelled_preview_reads_nothing() {
    let budget = Budget::default();
    budget.cancel();
    let (finder, document) = (Finder::parse("a", Flavor::Pcre).unwrap(), Document::new("a\n".repeat(9)).unwrap());
    let summary = preview(&finder, &document, Wanted { matches: 1, misses: 1 }, &budget).summary;
    assert_eq!((summary.lines, summary.stop), (0, StopReason::Cancelled));
}
