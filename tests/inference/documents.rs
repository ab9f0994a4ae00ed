//! Builds documents from line templates, and selects examples in them.

use rexample::document::{Document, Span};
use rexample::infer::{Example, Outcome, Request};
use rexample::matcher::Matcher;

use crate::render_candidates;

pub const NAMES: [&str; 8] = ["ticket", "parcel", "route", "driver", "depot", "invoice", "crate", "manifest"];

/// Returns a document with one line for each template and name. `@` in a template stands for the name.
pub fn build_document(templates: &[&str]) -> Document {
    let lines = NAMES.iter().flat_map(|name| templates.iter().map(|template| template.replace('@', name) + "\n"));
    Document::new(lines.collect()).unwrap()
}

/// Returns the first occurrence of `text` in the first line that contains `line_part`.
pub fn select_fragment<'a>(document: &'a Document, line_part: &str, text: &str) -> Example<'a> {
    let line = document.find_occurrences(line_part).next().unwrap().line;
    let start = document.line(line).find(text).unwrap();
    Example::from_span(document, Span { line, bytes: start..start + text.len() }).unwrap()
}

pub fn select_line<'a>(document: &'a Document, line_part: &str) -> Example<'a> {
    select_fragment(document, line_part, document.lines().find(|line| line.contains(line_part)).unwrap())
}

pub fn create_line_request<'a>(document: &'a Document, line_parts: &[&str]) -> Request<'a> {
    let examples = line_parts.iter().map(|line_part| select_line(document, line_part)).collect();
    Request { examples, document: Some(document), ..Request::default() }
}

#[track_caller]
pub fn assert_matched_lines(outcome: &Outcome, document: &Document, is_expected: impl Fn(&str) -> bool) {
    let matcher = Matcher::new(&outcome.candidates[0].regex).unwrap();
    let misclassified: Vec<&str> =
        document.lines().filter(|line| matcher.is_match(line) != is_expected(line)).collect();
    assert!(misclassified.is_empty(), "{} misclassifies {misclassified:?}", render_candidates(outcome)[0]);
}
