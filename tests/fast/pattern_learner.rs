//! `--algorithm fast`: the search over built-in and user-defined patterns.

use rexample::budget::{Budget, StopReason};
use rexample::infer::{Algorithm, Options, Request, infer};
use rexample::patterns::UserPattern;
use rexample::render::Flavor;

fn build_request<'a>(examples: &[&'a str]) -> Request<'a> {
    let options = Options { algorithm: Algorithm::Fast, ..Options::default() };
    Request { examples: examples.iter().map(|&text| text.into()).collect(), options, ..Request::default() }
}

fn infer_best(request: &Request<'_>) -> String {
    let outcome = infer(request, &Budget::default()).unwrap();
    outcome.render(&outcome.candidates[0], Flavor::Pcre).text
}

#[test]
fn built_in_patterns_are_leaves() {
    let request = build_request(&["10.0.0.7 up 2031-04-05", "192.168.31.240 up 1998-11-23", "8.8.4.4 up 2007-01-30"]);
    assert_eq!(infer_best(&request), r"^\d{1,3}(?:\.\d{1,3}){3} up \d{4}-\d{2}-\d{2}$");
}

#[test]
fn a_list_becomes_a_loop() {
    assert_eq!(infer_best(&build_request(&["1,2,3", "40,5", "6,77,8,9"])), r"^\d+(?:,\d+)+$");
}

#[test]
fn user_patterns_extend_the_alphabet() {
    let mut request = build_request(&["see AB-12", "see XYZ-907", "see QR-5"]);
    request.options.patterns = vec![UserPattern::new("ticket", r"[A-Z]{2,4}-\d+").unwrap()];
    assert_eq!(infer_best(&request), r"^see [A-Z]{2,4}-\d+$");
}

#[test]
fn counter_examples_exclude_trees() {
    let mut request = build_request(&["pin 4 set", "pin 71 set", "pin 305 off"]);
    request.counter_examples = vec!["pin 9 bad".into()];
    let best = infer_best(&request);
    assert!([r"^pin \d+ (?:set|off)$", r"^pin \d+ (?:off|set)$"].contains(&best.as_str()), "{best}");
}

#[test]
fn an_example_outside_the_sample_is_matched() {
    let mut lines: Vec<String> = (100..400).map(|number| format!("slot {number}")).collect();
    lines.push("slot 205;".to_owned());
    let request = build_request(&lines.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(infer_best(&request), r"^slot \d+;?$");
}

#[test]
fn a_cancelled_search_returns_a_candidate() {
    let budget = Budget::default();
    budget.cancel();
    let outcome = infer(&build_request(&["pin 4 set", "pin 71 set"]), &budget).unwrap();
    assert_eq!((outcome.stop, outcome.candidates.len()), (StopReason::Cancelled, 1));
}
