//! Tests with many examples, long examples and cancelled searches.

use fastrand::Rng;
use rexample::budget::{Budget, StopReason};
use rexample::infer::synthesize::{SynthesisOptions, synthesize_regexes};

use crate::{compile_expr, render_pcre, sort_distinct, synthesize_best};

fn synthesize_pcre(examples: &[String], negatives: &[&str]) -> String {
    render_pcre(&synthesize_best(examples, negatives, SynthesisOptions::default()), false)
}

fn generate_job_lines(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("job {number} done")).collect()
}

#[test]
fn one_outlier_among_many_examples_is_matched() {
    let mut lines = generate_job_lines(20_000);
    lines.push("job 7.5 done".to_owned());
    assert_eq!(synthesize_pcre(&lines, &[]), r"job \d+(?:\.\d+)? done");
}

#[test]
fn one_similar_counter_example_among_many_is_excluded() {
    let mut negatives: Vec<String> = (0..5_000).map(|number| format!("job {number} failed")).collect();
    negatives.push("job 007 done".to_owned());
    assert_eq!(synthesize_pcre(&generate_job_lines(200), &sort_distinct(&negatives)), r"job (?:0|[1-9]\d*) done");
}

#[test]
fn lines_of_many_messages_keep_their_header() {
    let lines: Vec<String> = include_str!("../../fixtures/app.log").lines().map(str::to_owned).collect();
    assert_eq!(synthesize_pcre(&lines, &[]), r"\d{4}-\d{2}-\d{2} \d{2}:\d{2}:\d{2}\.\d{3} [A-Z]+ +\[[a-z]+\] .+");
}

#[test]
fn lines_with_nothing_in_common_are_free_text() {
    let mut rng = Rng::with_seed(1);
    let lines: Vec<String> = (0..500).map(|_| (0..rng.usize(5..80)).map(|_| rng.char(' '..='~')).collect()).collect();
    assert_eq!(synthesize_pcre(&lines, &[]), ".+");
}

#[test]
fn long_and_deeply_nested_examples_overflow_no_stack() {
    let lists =
        [20_000, 900, 3].map(|count| (0..count).map(|item| (item % 997).to_string()).collect::<Vec<_>>().join(","));
    assert_eq!(synthesize_pcre(&lists, &[]), r"\d+(?:,\d+)+");
    let nested = [50_000, 40_000].map(|depth| format!("{}{depth}{}", "(".repeat(depth), ")".repeat(depth)));
    let matcher = compile_expr(&synthesize_best(&nested, &[], SynthesisOptions::default()));
    assert!(nested.iter().all(|line| matcher.is_match(line)));
}

#[test]
fn cancelled_search_still_satisfies_the_labels() {
    let budget = Budget::default();
    budget.cancel();
    for (count, negatives) in [(3, &[][..]), (3, &["job 007 done"]), (5_000, &[]), (5_000, &["job 007 done"])] {
        let lines = generate_job_lines(count);
        let (candidates, stop) =
            synthesize_regexes(&sort_distinct(&lines), negatives, SynthesisOptions::default(), &budget);
        let matcher = compile_expr(&candidates[0].expr);
        assert!(
            lines.iter().all(|line| matcher.is_match(line)) && !negatives.iter().any(|line| matcher.is_match(line))
        );
        assert_eq!(stop, StopReason::Cancelled);
    }
}
