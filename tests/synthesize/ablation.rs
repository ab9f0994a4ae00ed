//! Ablation test: the score of alignment with and without fAST's mutations.

use rexample::infer::synthesize::SynthesisOptions;
use serde::Deserialize;

use crate::{compile_candidate, sort_distinct, synthesize_candidates};

#[derive(Deserialize)]
struct AblationTask {
    examples: Vec<String>,
    #[serde(default)]
    counter_examples: Vec<String>,
    accept: Vec<String>,
    reject: Vec<String>,
}

fn score_task(task: &AblationTask, use_mutations: bool) -> f64 {
    let options = SynthesisOptions { uses_fast_search: use_mutations, ..SynthesisOptions::default() };
    let matcher =
        compile_candidate(&synthesize_candidates(&task.examples, &sort_distinct(&task.counter_examples), options)[0]);
    let match_fraction =
        |texts: &[String]| texts.iter().filter(|text| matcher.is_match(text)).count() as f64 / texts.len() as f64;
    (match_fraction(&task.accept) - match_fraction(&task.reject)).max(0.0)
}

/// Returns the mean scores on `suite`, whose tasks have no document: with alignment alone, and with mutations.
fn score_suite(suite: &str) -> [f64; 2] {
    let tasks: Vec<AblationTask> =
        suite.lines().map(|line| serde_json::from_str(line).expect("a line is a task")).collect();
    [false, true]
        .map(|use_mutations| tasks.iter().map(|task| score_task(task, use_mutations)).sum::<f64>() / tasks.len() as f64)
}

#[test]
fn mutations_score_higher_than_alignment_alone() {
    let [alignment_score, mutation_score] = score_suite(include_str!("../../benches/scoreboard/data/everyday.jsonl"));
    assert!(mutation_score > alignment_score, "alignment {alignment_score:.3}, with the mutations {mutation_score:.3}");
}

#[test]
#[ignore = "needs data: SUITES='DIR/columns.jsonl …' cargo test --release --test synthesize -- --ignored --nocapture"]
fn mutations_lower_the_score_of_no_suite() {
    for path in std::env::var("SUITES").expect("SUITES lists the files").split_whitespace() {
        let [alignment_score, mutation_score] =
            score_suite(&std::fs::read_to_string(path).expect("the suite can be read"));
        println!("{path}: alignment {alignment_score:.3}, with the mutations {mutation_score:.3}");
        assert!(mutation_score >= alignment_score);
    }
}
