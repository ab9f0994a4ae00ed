//! fAST as published.

use std::time::Duration;

use rexample::budget::{Budget, StopReason};
use rexample::expr::Expr;

use crate::{best, class, learn, random_word, text};

#[test]
fn finds_the_papers_example() {
    assert_eq!(best(&["abc", "abcabc", "abcabcabc"]), text("abc").plus());
}

#[test]
fn loops_over_a_part_of_a_row() {
    let examples: Vec<_> = (1..=6).map(|rounds| format!("a{}d", "bc".repeat(rounds))).collect();
    assert_eq!(best(&examples), Expr::concat([text("a"), text("bc").plus(), text("d")]));
}

#[test]
fn loops_over_some_branches_of_a_choice() {
    let examples = ["c", "d", "a", "b", "aa", "ab", "ba", "bb", "aab", "aba", "abb", "baa", "bab", "bba", "abab"];
    assert_eq!(best(&examples), Expr::alternation([class("ab").plus(), class("cd")]));
}

#[test]
fn does_not_unroll_a_loop() {
    for longest in [2, 3, 12] {
        assert_eq!(best(&(1..=longest).map(|length| "e".repeat(length)).collect::<Vec<_>>()), text("e").plus());
    }
}

#[test]
fn characters_need_not_be_letters_or_ascii() {
    assert_eq!(best(&["(é.🦀", "(é.é.🦀", "(é.é.é.🦀"]), Expr::concat([text("("), text("é.").plus(), text("🦀")]));
}

#[test]
fn alpha_goes_from_strict_to_concise() {
    let examples = ["ab", "abab", "abba"];
    let at = |alpha, rejected: &[&str]| learn(&examples, rejected, alpha, &Budget::default()).0.remove(0);
    assert_eq!(at(1.0, &[]), class("ab").plus());
    let strict = rexample::matcher::Matcher::new(&rexample::expr::Regex::line(at(0.0, &[]))).unwrap();
    assert!(["aa", "ba", "bb", "abaa", "abbb", "baab"].iter().all(|word| !strict.is_match(word)));
}

#[test]
fn a_rejected_string_rules_out_the_loop() {
    let (answers, _) = learn(&["ab", "abab", "ababab"], &["abababab"], 0.5, &Budget::default());
    assert!(!answers.contains(&text("ab").plus()));
}

#[test]
fn passes_over_a_cheaper_tree_that_backtracks() {
    // `(d+[ad])+` would be the cheapest; `learn` checks that no answer is as ambiguous.
    let rounds = ["", "da", "dd", "dda", "ddd"];
    let pairs = rounds.map(|a| rounds.map(|b| format!("{a}{b}"))).concat();
    let examples: Vec<_> =
        pairs.iter().flat_map(|pair| rounds[1..].iter().map(move |last| format!("{pair}{last}"))).collect();
    assert!(best(&examples).children().len() < 5, "the examples are not just listed");
}

#[test]
fn a_search_by_steps_is_reproducible() {
    let examples = ["cab", "cabb", "dab", "cdcab", "ddabbb", "e", "cde", "dce", "abe"];
    let run = || learn(&examples, &[], 0.5, &Budget::default());
    assert_eq!(run(), run());
}

#[test]
fn every_answer_fits_the_strings_however_the_search_ends() {
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let alphabet = &['a', 'b', '|', 'é', ' '][..random.usize(1..=5)];
        let mut word = |_| {
            let length = random.usize(1..10);
            random_word(&mut random, alphabet, length)
        };
        let examples: Vec<String> = (0..=seed).map(&mut word).collect();
        let others: Vec<String> = (0..seed % 4 * 10).map(word).filter(|word| !examples.contains(word)).collect();
        let rejected: Vec<&str> = others.iter().map(String::as_str).collect();
        let alpha = [0.5, 0.0, 1.0, 0.1, 0.9][seed as usize % 5];

        learn(&examples, &rejected, alpha, &Budget::default());
        learn(&examples, &rejected, alpha, &Budget::default().with_timeout(Duration::from_micros(100 * seed)));
        let cancelled = Budget::default();
        cancelled.cancel();
        assert_eq!(learn(&examples, &rejected, alpha, &cancelled).1, StopReason::Cancelled);
    }
}

#[test]
fn a_cancel_from_another_thread_ends_a_search_by_the_clock() {
    let mut random = fastrand::Rng::with_seed(1);
    let examples: Vec<_> = (0..300).map(|_| random_word(&mut random, &['a', 'b', 'c', 'd', 'e'], 8)).collect();
    let budget = Budget::default().with_timeout(Duration::from_secs(3600));
    std::thread::scope(|scope| {
        let search = scope.spawn(|| learn(&examples, &[], 0.5, &budget));
        // A whole search by steps gives the other one time to be under way.
        best(&examples);
        budget.cancel();
        assert_eq!(search.join().unwrap().1, StopReason::Cancelled);
    });
}
