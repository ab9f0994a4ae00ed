//! A label that corrects a regex changes its other matches as little as the labels allow.

use rexample::document::Document;
use rexample::infer::{Example, Outcome, Request};
use rexample::matcher::Matcher;
use rexample::render::Flavor;

use crate::documents::*;
use crate::{render_candidates, run_inference};

/// Runs `request`, and then corrects its first candidate with the additional `examples`.
fn run_correction<'a>(request: &Request<'a>, examples: &[Example<'a>]) -> Outcome {
    let first = run_inference(request);
    run_inference(&Request {
        examples: [&request.examples, examples].concat(),
        previous: Some(&first.candidates[0].regex),
        ..request.clone()
    })
}

fn build_conditional_document() -> Document {
    build_document(&[
        "def check_@(item)",
        "  if @.ready?",
        "    notify @",
        "  end",
        "  unless @.empty?",
        "    raise @.error",
        "  end",
        "  if @ == item",
        "    return @.size",
        "  end",
        "end",
    ])
}

#[test]
fn a_second_form_of_a_line_becomes_an_alternative() {
    let document = build_conditional_document();
    let request = create_line_request(&document, &["if ticket.", "if parcel ==", "if route."]);
    let outcome = run_correction(&request, &[select_line(&document, "unless depot")]);
    assert_matched_lines(&outcome, &document, |line| line.starts_with("  if ") || line.starts_with("  unless "));
}

#[test]
fn a_second_context_of_a_fragment_becomes_an_alternative() {
    let document = build_document(&["load @ from disk", "skip @ for now", "fetch @ over http", "drop @ from cache"]);
    let select = |verb: &str, name: &str| select_fragment(&document, &format!("{verb} {name}"), name);
    let examples = NAMES[..3].iter().map(|name| select("load", name)).collect();
    let counter_examples = vec![select("skip", "parcel")];
    let request =
        Request { examples, counter_examples, document: Some(&document), fragments: true, ..Request::default() };
    let outcome = run_correction(&request, &[select("fetch", "depot")]);
    assert_matched_lines(&outcome, &document, |line| line.starts_with("load") || line.starts_with("fetch"));
}

#[test]
fn one_outlier_keeps_the_previous_matches() {
    let document = build_document(&["order @ shipped in 3 days", "order @ cancelled", "# @: see ../notes (old)"]);
    let document = Document::new(format!("{}<<< 0x1F !!\n", document.text())).unwrap();
    let request = create_line_request(&document, &["ticket shipped", "parcel shipped", "route shipped"]);
    let outcome = run_correction(&request, &[select_line(&document, "<<<")]);
    assert_matched_lines(&outcome, &document, |line| line.contains("shipped") || line.starts_with("<<<"));
}

fn build_declaration_document() -> Document {
    build_document(&[
        "const @ = await load(\"@\");",
        "const @Size = @.length;",
        "const @Body = await @.text();",
        "const @Key = hash(@, seed);",
        "render(@);",
    ])
}

#[test]
fn a_word_that_only_the_examples_share_is_preferred_to_exceptions() {
    let document = build_declaration_document();
    let broad = run_inference(&create_line_request(&document, &["ticket = ", "parcelSize", "routeKey", "depotBody"]));
    assert_matched_lines(&broad, &document, |line| line.starts_with("const"));
    let outcome = run_inference(&Request {
        counter_examples: vec![select_line(&document, "driverSize"), select_line(&document, "crateKey")],
        previous: Some(&broad.candidates[0].regex),
        ..create_line_request(&document, &["ticket = ", "parcelBody", "routeBody"])
    });
    assert_matched_lines(&outcome, &document, |line| line.contains("await"));
}

#[test]
fn a_line_of_another_event_adds_that_event() {
    let document = build_document(&[
        "09:14:02 INFO gateway: session for @ opened by uid 1004",
        "09:14:05 WARN billing: invoice A-52205 of @ is overdue, 12 days late",
        "09:14:07 INFO gateway: session for @ closed by uid 1004",
        "09:14:09 WARN billing: card of @ expires in 30 days",
    ]);
    let request = create_line_request(&document, &["ticket opened", "parcel opened", "route opened"]);
    let outcome = run_correction(&request, &[select_line(&document, "of ticket is overdue")]);
    assert_matched_lines(&outcome, &document, |line| line.contains("opened") || line.contains("overdue"));
    assert!(render_candidates(&outcome)[0].contains("overdue"), "{:?}", render_candidates(&outcome));
}

#[test]
fn a_counter_example_in_a_comment_excludes_the_other_comments() {
    let document = build_document(&["# limit=@ is the default", "@_limit=40", "run @", "  export @=\"$HOME\"", "done"]);
    let broad = run_inference(&create_line_request(&document, &["ticket_limit", "export parcel", "limit=route"]));
    assert_matched_lines(&broad, &document, |line| line.contains('='));
    let outcome = run_inference(&Request {
        counter_examples: vec![select_line(&document, "limit=ticket")],
        previous: Some(&broad.candidates[0].regex),
        ..create_line_request(&document, &["ticket_limit", "export parcel", "route_limit"])
    });
    assert_matched_lines(&outcome, &document, |line| line.contains('=') && !line.starts_with('#'));
}

#[test]
fn a_label_that_the_previous_regex_satisfies_keeps_it() {
    let document = build_conditional_document();
    let request = create_line_request(&document, &["if ticket.", "if parcel =="]);
    let last = run_inference(&request).candidates.pop().unwrap();
    let outcome = run_inference(&Request { previous: Some(&last.regex), ..request });
    assert_eq!(outcome.candidates[0].matches, last.matches);
}

#[test]
fn a_counter_example_adds_no_matches_in_any_flavor_or_label_order() {
    let document = build_conditional_document();
    for flavor in [Flavor::Pcre, Flavor::Rust] {
        let mut request = create_line_request(&document, &["if ticket.", "if parcel ==", "if route."]);
        request.style = flavor.into();
        let previous = Matcher::new(&run_inference(&request).candidates[0].regex).unwrap();
        request.counter_examples = vec![select_line(&document, "if depot =="), select_line(&document, "if crate.")];
        let outcome = run_inference(&request);
        let matcher = Matcher::new(&outcome.candidates[0].regex).unwrap();
        assert!(
            document.lines().all(|line| previous.is_match(line) || !matcher.is_match(line)),
            "{:?}",
            render_candidates(&outcome)
        );
        request.examples.reverse();
        request.counter_examples.reverse();
        assert_eq!(run_inference(&request).candidates, outcome.candidates);
    }
}
