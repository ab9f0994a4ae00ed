//! Runs the labeled documents in `fixtures/documents`.

use rexample::document::{Document, Span};
use rexample::infer::{Example, Request};
use rexample::matcher::Matcher;

use crate::{render_candidates, run_inference};

#[derive(Default)]
struct DocumentCase {
    text: String,
    examples: Vec<Span>,
    counter_examples: Vec<Span>,
    /// In document order.
    expected_matches: Vec<Span>,
    expected_regex: Option<String>,
}

#[test]
fn line_fixtures_produce_expected_matches() {
    assert_cases(include_str!("../../fixtures/documents/lines.txt"), false, |case, line, label, text| {
        let span = Span { line, bytes: 0..text.len() };
        case.examples.extend((label == '>').then(|| span.clone()));
        case.counter_examples.extend((label == 'x').then(|| span.clone()));
        case.expected_matches.extend(matches!(label, '>' | '+').then_some(span));
        text.to_owned()
    });
}

#[test]
fn fragment_fixtures_produce_expected_matches() {
    assert_cases(include_str!("../../fixtures/documents/fragments.txt"), true, |case, line, _, annotated| {
        let (mut text, mut start) = (String::new(), 0);
        for c in annotated.chars() {
            let span = Span { line, bytes: start..text.len() };
            match c {
                '«' | '⟦' | '‹' => start = text.len(),
                '⟧' => case.counter_examples.push(span),
                '»' | '›' => {
                    case.examples.extend((c == '»').then(|| span.clone()));
                    case.expected_matches.push(span);
                }
                _ => text.push(c),
            }
        }
        text
    });
}

/// Runs each case in `file`. `parse_line` adds the labels of one line to the case, and returns the line's text.
fn assert_cases(file: &str, fragments: bool, parse_line: impl Fn(&mut DocumentCase, usize, char, &str) -> String) {
    let mut failures = Vec::new();
    for section in file.split("\n## ").skip(1) {
        let mut lines = section.lines().filter(|line| !line.is_empty());
        let name = lines.next().unwrap();
        let mut case = DocumentCase::default();
        for (line_index, line) in lines.enumerate() {
            match (char::from(line.as_bytes()[0]), &line[2..]) {
                ('=', regex) => case.expected_regex = Some(regex.to_owned()),
                (label, text) => {
                    let text = parse_line(&mut case, line_index, label, text);
                    case.text.extend([&text, "\n"]);
                }
            }
        }
        failures.extend(run_case(&case, fragments).err().map(|failure| format!("{name}: {failure}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn run_case(case: &DocumentCase, fragments: bool) -> Result<(), String> {
    let document = Document::new(case.text.clone()).unwrap();
    let to_examples =
        |spans: &[Span]| spans.iter().map(|span| Example::from_span(&document, span.clone()).unwrap()).collect();
    let (examples, counter_examples) = (to_examples(&case.examples), to_examples(&case.counter_examples));
    let outcome = run_inference(&Request {
        examples,
        counter_examples,
        document: Some(&document),
        fragments,
        ..Request::default()
    });
    let regex = render_candidates(&outcome).remove(0);
    let matcher = Matcher::new(&outcome.candidates[0].regex).unwrap();
    let find_in_line = |(line, text)| matcher.find_all(text).into_iter().map(move |bytes| Span { line, bytes });
    let actual_matches: Vec<Span> = document.lines().enumerate().flat_map(find_in_line).collect();
    if actual_matches != case.expected_matches || outcome.candidates[0].matches != Some(actual_matches.len()) {
        return Err(format!(
            "{regex} finds {:?}",
            actual_matches.iter().map(|span| &document.line(span.line)[span.bytes.clone()]).collect::<Vec<_>>()
        ));
    }
    match &case.expected_regex {
        Some(expected) if *expected != regex => Err(format!("{regex} is not {expected}")),
        _ => Ok(()),
    }
}
