//! In source code the first answer follows the role of the examples, and its confidence says when it may not.

use rexample::document::Document;
use rexample::infer::{Candidate, Request};

use crate::documents::{NAMES, assert_matched_lines, build_document, create_line_request, select_fragment};
use crate::{render_candidates, run_inference};

fn build_program() -> Document {
    build_document(&[
        "def load_@(path, limit):",
        "    # Reads each @ once.",
        "    @_rows = read_rows(path)",
        "    for row in @_rows:",
        "        check(row, kind='@')",
        "    total_@ = 0",
        "    if total_@ == limit:",
        "        raise LimitError('too many of @')",
        "    return total_@",
        "",
    ])
}

fn count_fragments(document: &Document, selections: &[(&str, &str)]) -> (Option<usize>, String) {
    let examples = selections.iter().map(|(line_part, text)| select_fragment(document, line_part, text)).collect();
    let outcome = run_inference(&Request { examples, document: Some(document), fragments: true, ..Request::default() });
    (outcome.candidates[0].matches, render_candidates(&outcome).remove(0))
}

#[test]
fn assignments_without_a_common_word_select_all_assignments() {
    let document = build_program();
    let request = create_line_request(&document, &["ticket_rows =", "total_route = ", "depot_rows ="]);
    assert_matched_lines(&run_inference(&request), &document, |line| line.contains(" = "));
}

#[test]
fn assigned_names_keep_their_operator() {
    let selections =
        [("ticket_rows =", "ticket_rows"), ("total_route = ", "total_route"), ("depot_rows =", "depot_rows")];
    let (match_count, regex) = count_fragments(&build_program(), &selections);
    assert_eq!(match_count, Some(2 * NAMES.len()), "{regex}");
}

#[test]
fn keys_of_equal_indentation_keep_their_depth() {
    let document = build_document(&["@:", "  @_limits:", "    min_@: 1", "    max_@: 9", "  about_@:", "    owner: x"]);
    let selections = [("route_limits", "route_limits"), ("about_crate", "about_crate"), ("about_depot", "about_depot")];
    let (match_count, regex) = count_fragments(&document, &selections);
    assert_eq!(match_count, Some(2 * NAMES.len()), "{regex}");
}

#[test]
fn confidence_is_high_for_one_kind_of_statement() {
    let document = build_program();
    let outcome = run_inference(&create_line_request(&document, &["load_ticket", "load_route", "load_depot"]));
    assert_matched_lines(&outcome, &document, |line| line.starts_with("def "));
    assert!(outcome.candidates[0].confidence >= Some(Candidate::LOW_CONFIDENCE));
}

#[test]
fn confidence_is_low_for_unrelated_lines() {
    let document = build_program();
    let outcome = run_inference(&create_line_request(&document, &["Reads each ticket", "return total_route"]));
    assert!(outcome.candidates[0].confidence.is_some_and(|confidence| confidence < Candidate::LOW_CONFIDENCE));
    assert!(outcome.question.is_some());
}

#[test]
fn there_is_no_confidence_without_a_document() {
    let outcome = run_inference(&Request { examples: vec!["a1".into(), "b2".into()], ..Request::default() });
    assert_eq!(outcome.candidates[0].confidence, None);
}
