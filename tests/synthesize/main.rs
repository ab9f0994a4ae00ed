//! Tests of regex synthesis from strings, without a document.

mod ablation;
mod candidates;
mod cases;
mod properties;
#[path = "../support/property.rs"]
mod property;
mod scale;
mod user_patterns;

use rexample::budget::Budget;
use rexample::expr::{CharSet, Expr, Regex};
use rexample::infer::synthesize::{SynthesisOptions, SynthesizedRegex, synthesize_regexes};
use rexample::matcher::Matcher;
use rexample::render::{Flavor, RenderStyle, render};

fn synthesize_candidates(
    examples: &[impl AsRef<str>],
    negatives: &[&str],
    options: SynthesisOptions<'_>,
) -> Vec<SynthesizedRegex> {
    synthesize_regexes(&sort_distinct(examples), negatives, options, &Budget::default()).0
}

fn sort_distinct(examples: &[impl AsRef<str>]) -> Vec<&str> {
    let mut examples: Vec<&str> = examples.iter().map(AsRef::as_ref).collect();
    examples.sort_unstable();
    examples.dedup();
    examples
}

fn synthesize_best(examples: &[impl AsRef<str>], negatives: &[&str], options: SynthesisOptions<'_>) -> Expr {
    synthesize_candidates(examples, negatives, options).remove(0).expr
}

/// Renders `expr` in PCRE, without anchors.
fn render_pcre(expr: &Expr, captures: bool) -> String {
    let style = RenderStyle { flavor: Flavor::Pcre, captures, anchors: false };
    render(&Regex::line(expr.clone()), style, &CharSet::at_hand([])).text
}

fn compile_expr(expr: &Expr) -> Matcher {
    Matcher::new(&Regex::line(expr.clone())).expect("the regex compiles")
}

/// Compiles `candidate`, including its negative lookahead.
fn compile_candidate(candidate: &SynthesizedRegex) -> Matcher {
    Matcher::new(&candidate.to_line_regex()).expect("the regex compiles")
}
