//! Tests of alternative candidates, α, capture groups and the mutation search.

use std::cmp::Ordering::{Equal, Greater, Less};

use rexample::infer::synthesize::SynthesisOptions;

use crate::{compile_expr, render_pcre, synthesize_best, synthesize_candidates};

const ORDERS: [&str; 3] = ["lamp 1.50 2024-03-15", "chair 20.25 2023-11-02", "rug 7.00 2025-07-28"];

#[test]
fn stricter_and_looser_candidates_follow_the_best() {
    let candidates = synthesize_candidates(&ORDERS, &[], SynthesisOptions::default());
    assert_eq!(candidates.iter().map(|candidate| candidate.generality).collect::<Vec<_>>(), [Equal, Less, Greater]);
    let match_results =
        |line| candidates.iter().map(|candidate| compile_expr(&candidate.expr).is_match(line)).collect::<Vec<_>>();
    assert_eq!(match_results("desk 3.10 2024-19-01"), [true, false, true]);
    assert_eq!(match_results("Desk2 3 2024-10-01"), [false, false, true]);
}

#[test]
fn top_sets_the_candidate_count() {
    for top in [1, 2, 4] {
        assert_eq!(
            synthesize_candidates(
                &ORDERS,
                &[],
                SynthesisOptions { max_candidates: top, ..SynthesisOptions::default() }
            )
            .len(),
            top
        );
    }
}

#[test]
fn alpha_moves_from_strict_to_concise() {
    let render_with_alpha = |alpha| {
        render_pcre(
            &synthesize_best(
                &["id-0041 ab", "id-1780 xyz"],
                &[],
                SynthesisOptions { alpha, ..SynthesisOptions::default() },
            ),
            false,
        )
    };
    assert_eq!([render_with_alpha(0.5), render_with_alpha(1.0)], [r"id-\d{4} [a-z]+", r"id-\d+ \w+"]);
    let strict = synthesize_best(&ORDERS, &[], SynthesisOptions { alpha: 0.0, ..SynthesisOptions::default() });
    assert!(!compile_expr(&strict).is_match("desk 3.10 2024-19-01"));
}

#[test]
fn captures_are_named_by_key_or_by_pattern() {
    let lines = ["10.0.0.7 port=80 \"userName\": \"ann\" at 12", "172.16.4.1 port=5432 \"userName\": \"bo\" at 7"];
    assert_eq!(
        render_pcre(&synthesize_best(&lines, &[], SynthesisOptions::default()), true),
        r#"(?<ipv4>\d{1,3}(?:\.\d{1,3}){3}) port=(?<port>\d+) "userName": "(?<user_name>[a-z]+)" at (?<number>\d+)"#
    );
}

#[test]
fn a_list_is_one_capture() {
    let lines = ["ids=1", "ids=20,3", "ids=4,5,600"];
    assert_eq!(
        render_pcre(&synthesize_best(&lines, &[], SynthesisOptions::default()), true),
        r"ids=(?<ids>\d+(?:,\d+)*)"
    );
}

#[test]
fn mutation_search_finds_repeated_groups_that_alignment_misses() {
    let sums = ["1 + 2", "30 * 4 - 5", "7 / 8 + 9 * 10", "6 - 1"];
    let build_matcher = |use_mutations| {
        compile_expr(&synthesize_best(
            &sums,
            &[],
            SynthesisOptions { uses_fast_search: use_mutations, ..SynthesisOptions::default() },
        ))
    };
    let names = ["toText", "openNextFileName", "isLastRow", "readLine"];
    assert!(build_matcher(true).is_match("1 - 2 / 3 * 4 + 5") && !build_matcher(true).is_match("1 + + 2"));
    let render_names = |use_mutations| {
        render_pcre(
            &synthesize_best(
                &names,
                &[],
                SynthesisOptions { uses_fast_search: use_mutations, ..SynthesisOptions::default() },
            ),
            false,
        )
    };
    assert_eq!(render_names(true), "[a-z]+(?:[A-Z][a-z]+)+");
    assert_ne!(render_names(false), render_names(true));
}
