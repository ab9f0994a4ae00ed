//! Property tests of synthesis on random strings.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use rexample::infer::synthesize::SynthesisOptions;
use rexample::safety;

use crate::property::create_config;
use crate::{compile_candidate, render_pcre, synthesize_candidates};

#[rustfmt::skip]
const TOKENS: [&str; 48] = [
    "a", "bc", "word", "Name", "XY", "ms", "0", "7", "42", "007", "1.5", "-3", "1,200", "2e-9", "f3a9", "2024-03-15",
    "10:20:30", "10.0.0.7", "/a/b", "x@y.org", "http://a.b/c", "Mar", "true", " ", " ", "  ", "\t", ",", ", ", ";", "=",
    "<=", ".", "-", "_", "\\", "(", ")", "[", "]", "\"", "'", "é", "e\u{301}", "日本", "٣", "❤\u{fe0f}", "\x1b[0m",
];

/// Generates strings from one random template by replacing, deleting and repeating its tokens.
fn generate_similar_strings() -> impl Strategy<Value = Vec<String>> {
    let mutate_token = |token: &'static str| {
        prop_oneof![
            5 => Just(token.to_owned()),
            2 => select(&TOKENS).prop_map(str::to_owned),
            1 => (0..4_usize).prop_map(|count| token.repeat(count)),
        ]
    };
    let string_count = prop_oneof![9 => 1..9_usize, 1 => Just(40)];
    (vec(select(&TOKENS), 1..9), string_count)
        .prop_flat_map(move |(template, count)| vec(Vec::from_iter(template.into_iter().map(mutate_token)), count))
        .prop_map(|rows| {
            let mut strings: Vec<String> = rows.iter().map(|tokens| tokens.concat()).collect();
            strings.retain(|string| !string.is_empty());
            strings.sort_unstable();
            strings.dedup();
            strings
        })
        .prop_filter("all strings are empty", |strings| !strings.is_empty())
        .prop_shuffle()
}

proptest! {
    #![proptest_config(create_config(300))]

    #[test]
    fn every_candidate_satisfies_the_labels_and_is_safe(
        strings in generate_similar_strings(),
        negative_count: Index,
        alpha in select(&[0.0, 0.5, 0.5, 1.0]),
    ) {
        let (negatives, examples) = strings.split_at(negative_count.index(strings.len() / 2 + 1));
        let negatives: Vec<&str> = negatives.iter().map(String::as_str).collect();
        let options = SynthesisOptions { alpha, max_candidates: 5, ..SynthesisOptions::default() };
        let candidates = synthesize_candidates(examples, &negatives, options);
        assert!(!candidates.is_empty());
        for candidate in &candidates {
            let (matcher, context) =
                (compile_candidate(candidate), (render_pcre(&candidate.expr, false), examples, &negatives));
            assert!(examples.iter().all(|example| matcher.is_match(example)), "{context:?}");
            assert!(!negatives.iter().any(|string| matcher.is_match(string)), "{context:?}");
            assert_eq!(safety::check(&candidate.to_line_regex()), Ok(()), "{context:?}");
        }
    }
}
