//! Inputs far larger than the paper's.

use rexample::budget::Budget;
use rexample::expr::Expr;
use rexample::limits;

use crate::{best, learn, random_word, text};

#[test]
fn finds_the_loop_in_the_longest_example() {
    let long = format!("x{}y", "ab".repeat(limits::MAX_EXAMPLE_BYTES / 2 - 1));
    assert_eq!(best(&[&long, "xaby"]), Expr::concat([text("x"), text("ab").plus(), text("y")]));
}

#[test]
fn long_examples_with_no_structure_get_a_short_answer() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut word = |_| format!("a{}t", random_word(&mut random, &['a', 'c', 'g', 't'], limits::MAX_EXAMPLE_BYTES - 2));
    assert!(format!("{:?}", best(&[0, 1, 2].map(&mut word))).len() < 2000);
}

#[test]
fn an_alphabet_too_large_to_search_keeps_what_the_examples_start_with() {
    let han: Vec<char> = ('一'..).take(3000).collect();
    let mut random = fastrand::Rng::with_seed(3);
    let examples: Vec<_> = (0..500).map(|_| format!("#{}", random_word(&mut random, &han, 40))).collect();
    assert_eq!(best(&examples).children()[0], text("#"));
}

#[test]
fn nested_prefixes_do_not_nest_the_answer_as_deep() {
    fn height(expr: &Expr) -> usize {
        expr.children().iter().map(|child| 1 + height(child)).max().unwrap_or(0)
    }
    let word = random_word(&mut fastrand::Rng::with_seed(4), &('a'..='z').collect::<Vec<_>>(), 400);
    assert!(height(&best(&(1..=400).map(|length| &word[..length]).collect::<Vec<_>>())) <= 32);
}

#[test]
fn strings_outside_the_sample_still_count() {
    let mut examples: Vec<_> = (10_000..50_000).map(|number| format!("n{number}")).collect();
    assert_eq!(best(&examples).children()[0], text("n"));

    // Any answer that overlooked the one odd string on either side would fail the checks in `learn`.
    examples.push("n499n9".into());
    let others: Vec<_> = (0..3000).map(|number| format!("{number}n")).chain(["n6543210".into()]).collect();
    learn(&examples, &others.iter().map(String::as_str).collect::<Vec<_>>(), 0.5, &Budget::default());
}
