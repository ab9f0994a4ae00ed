//! Tests of `infer` on examples in a document.

mod cases;
mod corrections;
mod documents;
mod properties;
#[path = "../support/property.rs"]
mod property;
mod ranking;
mod requests;

use rexample::budget::Budget;
use rexample::infer::{Outcome, Request, infer};
use rexample::render::Flavor;

fn run_inference(request: &Request<'_>) -> Outcome {
    infer(request, &Budget::default()).expect("the request is valid")
}

fn render_candidates(outcome: &Outcome) -> Vec<String> {
    outcome.candidates.iter().map(|candidate| outcome.render(candidate, Flavor::Pcre).text).collect()
}
