//! The fAST search, through its two public forms.

mod chars;
mod pattern_learner;
mod patterns;
mod scale;

use rexample::budget::{Budget, StopReason};
use rexample::expr::{Expr, Regex};
use rexample::fast::learn_chars;
use rexample::matcher::Matcher;

/// The answers over characters. Each is checked for safety, and by another engine against every string.
fn learn(examples: &[impl AsRef<str>], rejected: &[&str], alpha: f64, budget: &Budget) -> (Vec<Expr>, StopReason) {
    let mut examples: Vec<&str> = examples.iter().map(AsRef::as_ref).collect();
    examples.sort_unstable();
    examples.dedup();
    let (answers, stop) = learn_chars(&examples, rejected, alpha, budget);
    assert!(!answers.is_empty());
    for answer in &answers {
        let regex = Regex::line(answer.clone());
        assert_eq!(rexample::safety::check(&regex), Ok(()), "{answer:?}");
        let matcher = Matcher::new(&regex).unwrap();
        assert_eq!(examples.iter().find(|word| !matcher.is_match(word)), None, "missed by {answer:?}");
        assert_eq!(rejected.iter().find(|word| matcher.is_match(word)), None, "matched by {answer:?}");
    }
    (answers, stop)
}

fn best(examples: &[impl AsRef<str>]) -> Expr {
    learn(examples, &[], 0.5, &Budget::default()).0.remove(0)
}

fn text(literal: &str) -> Expr {
    Expr::literal(literal)
}

fn class(members: &str) -> Expr {
    Expr::class(members.chars().collect())
}

fn random_word(random: &mut fastrand::Rng, alphabet: &[char], length: usize) -> String {
    (0..length).map(|_| alphabet[random.usize(..alphabet.len())]).collect()
}
