//! Regexes for lines, as `infer --algorithm edsm|exbar` and the editors get them.

use fastrand::Rng;
use rexample::budget::{Budget, StopReason};
use rexample::expr::Regex;
use rexample::matcher::Matcher;
use rexample::merge::{Learner, learn_expr};

use crate::random_text;
use crate::support::{TestDirectory, assert_matches_and_rejects, read_fixture, run_rexample};

fn infer(algorithm: &str, accepted: &[&str], rejected: &[&str]) -> fancy_regex::Regex {
    let directory = TestDirectory::new().with_file("yes", accepted.join("\n")).with_file("no", rejected.join("\n"));
    directory.run(&["infer", "yes", "--reject", "no", "--algorithm", algorithm]).compile_regex()
}

#[track_caller]
fn assert_consistent(accepted: &[&str], rejected: &[&str], budget: &Budget) -> StopReason {
    Learner::ALL.into_iter().fold(StopReason::Finished, |worst, learner| {
        let (exprs, stop) = learn_expr(learner, accepted, rejected, budget);
        assert!(!exprs.is_empty());
        for expr in exprs {
            let matcher = Matcher::new(&Regex::line(expr.clone())).unwrap();
            assert!(accepted.iter().all(|line| matcher.is_match(line)), "{expr:?} on {accepted:?}");
            assert!(!rejected.iter().any(|line| matcher.is_match(line)), "{expr:?} on {rejected:?}");
        }
        worst.max(stop)
    })
}

#[test]
fn short_strings_get_their_loop_or_their_widths() {
    for algorithm in ["edsm", "exbar"] {
        let pairs = infer(algorithm, &["ab", "abab", "ababab"], &["a", "b", "ba", "aab", "aba", "abb"]);
        assert_eq!(pairs.as_str(), "^(?:ab)+$");
        let dates = infer(algorithm, &["2024-01-02", "1999-12-31"], &["2024-1-2", "20240102"]);
        assert_eq!(dates.as_str(), r"^\d{4}-\d{2}-\d{2}$");
    }
}

#[test]
fn log_lines_keep_their_words_and_free_their_values() {
    let accepted = ["job 17 done by ada in 31ms", "job 204 done by grace in 7ms", "job 3 done by linus in 120ms"];
    let rejected = ["job 17 failed by ada in 31ms", "job 9 queued", "disk 2 done"];
    for algorithm in ["edsm", "exbar"] {
        assert_eq!(infer(algorithm, &accepted, &rejected).as_str(), r"^job \d+ done by [a-z]+ in \w+$");
    }
}

#[test]
fn words_become_keywords_when_only_they_tell_the_labels_apart() {
    let regex = infer("edsm", &["port 1 opened", "port 22 closed"], &["port 3 jammed"]);
    assert_matches_and_rejects(&regex, &["port 443 opened", "port 443 closed"], &["port 443 jammed", "opened"]);
}

#[test]
fn a_document_gives_the_negatives() {
    let directory = TestDirectory::new()
        .with_file("few", read_fixture("three-lines.txt"))
        .with_file("log", read_fixture("app.log"));
    let regex = directory.run(&["infer", "few", "--context", "log", "--algorithm", "edsm"]).compile_regex();
    let log = read_fixture("app.log");
    let matched: Vec<_> = log.lines().filter(|line| regex.is_match(line).unwrap()).collect();
    assert!(matched.len() > 30 && matched.iter().all(|line| line.contains("login failed")), "{regex}");
    run_rexample(&["infer", "-e", "ab", "--algorithm", "exbar"], "")
        .assert_error(&["exbar needs strings that must not"]);
}

#[test]
fn every_expression_obeys_the_labels() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..150 {
        let mut texts: Vec<_> = (0..rng.usize(2..10)).map(|_| random_text("ab1 ,é٣_Z", 1..=7, &mut rng)).collect();
        texts.sort();
        texts.dedup();
        rng.shuffle(&mut texts);
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let (accepted, rejected) = texts.split_at(texts.len().div_ceil(2));
        assert_consistent(accepted, rejected, &Budget::default());
    }
}

#[test]
fn noise_ends_by_steps_or_cancel_with_a_correct_answer() {
    let mut rng = Rng::with_seed(2);
    let texts: Vec<_> = (0..200).map(|_| random_text("ab01 -", 30..=60, &mut rng)).collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    let budget = Budget::default();
    assert_eq!(assert_consistent(&texts[..100], &texts[100..], &budget), StopReason::Steps);
    budget.cancel();
    assert_eq!(assert_consistent(&texts[..100], &texts[100..], &budget), StopReason::Cancelled);
}
