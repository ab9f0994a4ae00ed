//! Tests of request options and outcome fields.

use std::time::Duration;

use rexample::budget::{Budget, StopReason};
use rexample::document::Document;
use rexample::error::Error;
use rexample::expr::{Boundary, CharSet, Expr, Regex, RegexSide};
use rexample::infer::{Algorithm, Example, Generality, Options, Request, infer, render_verified};
use rexample::matcher::Matcher;
use rexample::patterns::UserPattern;
use rexample::render::{Flavor, RenderStyle};

use crate::{render_candidates, run_inference};

const LOG: &str = "\
10:00:01 INFO auth: key added for user ines port=22
10:00:02 INFO auth: key added for user omar port=2200
10:00:03 INFO auth: key removed for user ines port=22
10:00:04 INFO auth: key added for user ines port=80
10:00:05 WARN disk: 93% full
";

fn create_log() -> Document {
    Document::new(LOG.to_owned()).unwrap()
}

fn build_first_line_request(document: &Document, options: Options) -> Request<'_> {
    Request { examples: vec![document.line(0).into()], document: Some(document), options, ..Request::default() }
}

fn to_examples<'a>(texts: &[&'a str]) -> Vec<Example<'a>> {
    texts.iter().copied().map(Example::from).collect()
}

#[test]
fn candidates_differ_and_the_question_is_where_the_first_two_disagree() {
    let outcome = run_inference(&build_first_line_request(&create_log(), Options::default()));
    let summary: Vec<_> =
        outcome.candidates.iter().map(|candidate| (candidate.label, candidate.matches.unwrap())).collect();
    assert_eq!(summary, [(Generality::Balanced, 3), (Generality::Strict, 2), (Generality::Loose, 4)]);
    assert_eq!(outcome.question.unwrap().line, 1);
}

#[test]
fn alpha_moves_from_strict_to_concise() {
    let matches = |alpha| {
        run_inference(&build_first_line_request(&create_log(), Options { alpha, ..Options::default() })).candidates[0]
            .matches
            .unwrap()
    };
    assert!(matches(0.0) < matches(0.5) && matches(0.5) <= matches(1.0));
}

#[test]
fn captures_are_named_after_keys_and_patterns() {
    let outcome = run_inference(&build_first_line_request(&create_log(), Options::default()));
    let style = RenderStyle { captures: true, ..Flavor::Python.into() };
    let expected = r"^(?P<time>\d{2}:\d{2}:\d{2}) INFO auth: key added for user (?P<user>\w+) port=(?P<port>\d+)$";
    assert_eq!(outcome.render(&outcome.candidates[0], style).text, expected);
}

#[test]
fn a_unit_stays_outside_its_capture() {
    let document = Document::new("took 77 ms\ntook 5 ms\n".to_owned()).unwrap();
    let outcome = run_inference(&build_first_line_request(&document, Options::default()));
    let style = RenderStyle { captures: true, ..Flavor::Pcre.into() };
    assert_eq!(outcome.render(&outcome.candidates[0], style).text, r"^took (?<number>\d+) ms$");
}

#[test]
fn user_pattern_is_used_for_the_slot_that_it_matches() {
    let patterns = vec![UserPattern::new("login", "[a-z]{4}").unwrap()];
    let regex = render_candidates(&run_inference(&build_first_line_request(
        &create_log(),
        Options { patterns, ..Options::default() },
    )))
    .remove(0);
    assert!(regex.contains("key added for user [a-z]{4} port"), "{regex}");
}

#[test]
fn state_merging_takes_its_negatives_from_the_document() {
    for algorithm in [Algorithm::Edsm, Algorithm::Exbar] {
        let options = Options { algorithm, ..Options::default() };
        let document = create_log();
        let learned = run_inference(&build_first_line_request(&document, options.clone())).candidates.remove(0);
        let matcher = Matcher::new(&learned.regex).unwrap();
        let found: Vec<_> = document.lines().map(|line| matcher.is_match(line)).collect();
        // The regex generalizes beyond its one example, and only the document's lines can have excluded "removed".
        assert_eq!([found[0], found[3], found[2], found[4]], [true, true, false, false], "{algorithm:?}");
        assert_eq!(learned.matches, Some(found.iter().filter(|&&is_found| is_found).count()));
        let without_document = Request { examples: to_examples(&["a1", "a2"]), options, ..Request::default() };
        assert_eq!(infer(&without_document, &Budget::default()), Err(Error::NoNegatives(algorithm.name())));
    }
}

#[test]
fn rare_message_in_a_large_document_is_generalized_and_counted_exactly() {
    let line = |number: usize| match number % 9001 {
        7 => format!(
            "10:00:{:02} WARN disk: quota hit by user {}\n",
            number % 60,
            ["ines", "omar", "lena", "jo"][number % 4]
        ),
        _ => format!("10:00:{:02} INFO web: served page {number}\n", number % 60),
    };
    let document = Document::new((0..60_000).map(line).collect()).unwrap();
    let request = Request { examples: vec![document.line(7).into()], document: Some(&document), ..Request::default() };
    assert_eq!(run_inference(&request).candidates[0].matches, Some(7));
}

#[test]
fn outliers_outside_the_sample_are_matched() {
    let line = |number: usize| match number {
        20_011 => "10:00:00 WARN disk: quota hit by user o'neil-2\n".to_owned(),
        _ if number.is_multiple_of(7) => {
            format!("10:00:00 WARN disk: quota hit by user {}\n", ["ines", "omar", "jo"][number % 3])
        }
        _ => format!("10:00:00 INFO web: served page {number}\n"),
    };
    let document = Document::new((0..40_000).map(line).collect()).unwrap();
    let examples = [0, 7, 14].map(|number| document.line(number).into()).to_vec();
    let expected_count = document.lines().filter(|line| line.contains("quota")).count();
    let request = Request { examples, document: Some(&document), ..Request::default() };
    assert_eq!(run_inference(&request).candidates[0].matches, Some(expected_count));
}

#[test]
fn mixed_format_column_reports_its_majority_format() {
    let outliers = ["c. 1900", "unknown", "n/a", "1890-1895", "18th century", "[1901]", "?"].map(str::to_owned);
    let cells: Vec<String> = (0..28).map(|year| (1850 + 5 * year).to_string()).chain(outliers).collect();
    let request = Request { examples: cells.iter().map(|cell| cell.as_str().into()).collect(), ..Request::default() };
    let expected =
        rexample::infer::Note::MajorityFormat { regex: r"^\d{4}$".to_owned(), unmatched_count: 7, example_count: 35 };
    assert_eq!(run_inference(&request).notes, [expected]);
}

#[test]
fn thousands_of_selected_lines_are_all_matched() {
    let line = |number: usize| {
        format!("10:00:00 INFO web: served {} in {number} ms\n", if number == 4321 { "a page" } else { "page" })
    };
    let document = Document::new((0..5000).map(line).collect()).unwrap();
    let request = Request {
        examples: document.lines().map(Example::from).collect(),
        document: Some(&document),
        ..Request::default()
    };
    assert_eq!(run_inference(&request).candidates[0].matches, Some(5000));
}

#[test]
fn fragment_regex_without_a_document_does_not_match_inside_counter_examples() {
    let (examples, counter_examples) = (to_examples(&["1.5", "12.25"]), to_examples(&["1.2.3"]));
    let regex = render_candidates(&run_inference(&Request {
        examples,
        counter_examples,
        fragments: true,
        ..Request::default()
    }))
    .remove(0);
    assert!(regex.starts_with(r"(?<![\w.])"), "{regex}");
}

#[test]
fn adjacent_fragments_at_line_start_are_all_matched() {
    let dash = Regex::bounded(Expr::literal("-"), Boundary::NotNextTo(CharSet::digits()));
    assert_eq!(Matcher::new(&dash).unwrap().find_all("--- 1-"), [0..1, 1..2, 2..3]);
}

#[test]
fn cancelled_request_still_returns_a_candidate() {
    let budget = Budget::default();
    budget.cancel();
    let document = create_log();
    // Without cancellation, this search would take an hour.
    let options = Options { algorithm: Algorithm::Chars, ..Options::default() };
    let examples = document.lines().take(3).map(Example::from).collect();
    let request = Request {
        examples,
        counter_examples: vec![document.line(3).into()],
        ..build_first_line_request(&document, options)
    };
    for request in [&request, &Request { options: Options::default(), ..request.clone() }] {
        let outcome = infer(request, &budget.clone().with_timeout(Duration::from_hours(1))).unwrap();
        let matcher = Matcher::new(&outcome.candidates[0].regex).unwrap();
        let found: Vec<_> = document.lines().take(4).map(|line| matcher.is_match(line)).collect();
        assert_eq!((outcome.stop, found), (StopReason::Cancelled, vec![true, true, true, false]));
    }
}

#[test]
fn cancelled_request_does_not_scan_a_large_document() {
    let document = Document::new(LOG.repeat(5000)).unwrap();
    let request = build_first_line_request(&document, Options { top: 2, ..Options::default() });
    let counts = |budget: &Budget| -> Vec<_> {
        infer(&request, budget).unwrap().candidates.iter().map(|candidate| candidate.matches.is_some()).collect()
    };
    let budget = Budget::default();
    assert_eq!(counts(&budget), [true, true]);
    budget.cancel();
    assert_eq!(counts(&budget), [false]);
}

#[test]
fn invalid_request_errors_name_the_cause() {
    let error = |request: Request<'_>| infer(&request, &Budget::default()).unwrap_err().to_string();
    assert!(error(Request { examples: to_examples(&[""]), ..Request::default() }).starts_with("no examples"));
    let contradictory =
        Request { examples: to_examples(&["a", "b"]), counter_examples: to_examples(&["b"]), ..Request::default() };
    assert_eq!(error(contradictory), r#""b" is both an example and a counter-example"#);
    let long = "x".repeat(200_000);
    assert!(error(Request { examples: to_examples(&[&long]), ..Request::default() }).contains("limit of 100 KB"));
}

#[test]
fn rendering_in_another_flavor_is_verified_on_the_document() {
    // Without lookaround, the first match consumes the comma that the second one needs.
    let document = Document::new("a,17,23,b\nc,5,d\ne 9 f,8.5,g\n".to_owned()).unwrap();
    let request = Request {
        examples: to_examples(&["17", "23", "5"]),
        document: Some(&document),
        fragments: true,
        ..Request::default()
    };
    let mut outcome = run_inference(&request);
    let comma = || RegexSide { context: Expr::literal(","), boundary: Boundary::Open };
    outcome.candidates[0].regex = Regex {
        before: comma(),
        body: Expr::class(CharSet::digits()).plus(),
        after: comma(),
        negative_lookahead: None,
    };
    let candidate = &outcome.candidates[0];
    assert_eq!(outcome.render(candidate, Flavor::Python).text, r"(?<=,)\d+(?=,)");
    assert!(matches!(
        outcome.try_render(candidate, Flavor::Rust),
        Err(Error::UnsupportedByFlavor { flavor: "rust", .. })
    ));
}

#[test]
fn negative_lookahead_is_not_rendered_in_a_flavor_without_lookahead() {
    let mut outcome = run_inference(&build_first_line_request(&create_log(), Options::default()));
    outcome.candidates[0].regex.negative_lookahead =
        Some(RegexSide { context: Expr::literal("10:00:04"), boundary: Boundary::Open });
    let candidate = &outcome.candidates[0];
    assert!(outcome.render(candidate, Flavor::Python).text.contains("(?!10:00:04)"));
    let error = outcome.try_render(candidate, Flavor::Rust).unwrap_err();
    assert!(error.to_string().contains("needs a negative lookahead"), "{error}");
}

#[test]
fn search_that_reaches_its_step_limit_reports_steps() {
    // Each line keeps a random subset of the words of the first, so the candidate match sets exceed the step limit.
    let mut random = fastrand::Rng::with_seed(5);
    let words: Vec<String> = (0..40).map(|_| (0..6).map(|_| random.char('g'..='z')).collect()).collect();
    let mut generate_line =
        || words.iter().map(|word| if random.u8(..8) == 0 { "other" } else { word }).collect::<Vec<_>>().join(" ");
    let lines: Vec<String> = (0..400).map(|_| generate_line()).collect();
    let document = Document::new(format!("{}\n{}", words.join(" "), lines.join("\n"))).unwrap();
    assert_eq!(run_inference(&build_first_line_request(&document, Options::default())).stop, StopReason::Steps);
    let small_document = Document::new("took 77 ms\ntook 5 ms\n".to_owned()).unwrap();
    assert_eq!(
        run_inference(&build_first_line_request(&small_document, Options::default())).stop,
        StopReason::Finished
    );
}

#[test]
fn verification_error_names_the_violated_label_or_the_backtracking_risk() {
    let request = Request {
        examples: to_examples(&["a"]),
        counter_examples: to_examples(&["aa"]),
        style: Flavor::Pcre.into(),
        ..Request::default()
    };
    let get_error = |body| render_verified(&Regex::line(body), &request, &Budget::default()).unwrap_err().to_string();
    assert_eq!(get_error(Expr::literal("a").plus()), r#"regex "^a+$" matches counter-example "aa""#);
    assert_eq!(get_error(Expr::literal("b")), r#"regex "^b$" does not match example "a""#);
    let word = Expr::concat([Expr::class(CharSet::word()).plus(), Expr::literal(" ").optional()]);
    let error = get_error(word.plus());
    assert!(error.contains("can backtrack excessively") && error.contains("exponential"), "{error}");
}
