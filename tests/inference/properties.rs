//! Property tests of inference on random documents and labels.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use rexample::budget::Budget;
use rexample::document::{Document, Span};
use rexample::error::Error;
use rexample::infer::{Example, Request, infer};
use rexample::matcher::Matcher;
use rexample::safety;

use crate::property::create_config;
use crate::{render_candidates, run_inference};

#[rustfmt::skip]
const WORDS: [&str; 44] = [
    " ", " ", " ", "  ", "\t", "=", ",", ":", "\"", "'", "(", ")", "[", "]", "|", "# ", ".", "-", "/", "@", "_",
    "0", "17", "-5", "0x1f", "10.0.0.7", "12:30:00", "2026-01-05T10:00:00Z", "Jan", "KB", "user", "opened",
    "for", "INFO", "a.b", "/x/y", "é", "e\u{301}", "日本", "😀", "٣", "\u{1b}[0m", "\u{a0}", "\\",
];

/// Generates lines from three random templates, so that some are similar, with or without a log header.
fn generate_text() -> impl Strategy<Value = String> {
    let templates = vec(vec(select(&WORDS), 1..10), 3);
    let substitutions = vec(option::weighted(0.2, select(&WORDS)), 10);
    let lines = vec(("12:00:[0-5][0-9] (INFO|WARN) app\\[[1-9][0-9]{0,2}\\]: ", 0..3_usize, substitutions), 2..30);
    (templates, any::<bool>(), lines).prop_map(|(templates, has_header, lines)| {
        let mut text = String::new();
        for (header, template_index, substitutions) in &lines {
            text += if has_header { header } else { "" };
            text.extend(
                templates[*template_index].iter().zip(substitutions).map(|(word, other)| other.unwrap_or(word)),
            );
            text.push('\n');
        }
        text
    })
}

/// Converts each `(line, start, length)` to a nonempty fragment or, without `fragments`, a whole line.
fn pick_spans<'a>(document: &'a Document, indexes: &[[Index; 3]], fragments: bool) -> Vec<Example<'a>> {
    let pick_span = |[line, start, length]: &[Index; 3]| {
        let line = line.index(document.line_count());
        let line_length = document.line(line).len();
        let start = start.index(line_length + 1);
        let bytes = if fragments { start..start + length.index(line_length - start + 1) } else { 0..line_length };
        Example::from_span(document, Span { line, bytes }).filter(|example| !example.text.is_empty())
    };
    indexes.iter().filter_map(pick_span).collect()
}

/// Converts each `(line, word)` to a whole line or, with `fragments`, an alphanumeric run, as users typically select.
fn pick_words<'a>(document: &'a Document, indexes: &[[Index; 2]], fragments: bool) -> Vec<Example<'a>> {
    let pick_word = |[line, word]: &[Index; 2]| {
        let line = line.index(document.line_count());
        let text = document.line(line);
        let words: Vec<&str> =
            text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let word = if fragments { words.get(word.index(words.len().max(1)))? } else { text };
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Example::from_span(document, Span { line, bytes: start..start + word.len() })
    };
    indexes.iter().filter_map(pick_word).collect()
}

fn is_matched(matcher: &Matcher, document: &Document, example: &Example<'_>) -> bool {
    let span = example.span.as_ref().unwrap();
    matcher.find_all(document.line(span.line)).contains(&span.bytes)
}

#[test]
fn every_candidate_satisfies_the_labels_is_safe_and_has_an_exact_match_count() {
    let (config, unanswered_count) = (create_config(400), Cell::new(0));
    let labels = (vec(any::<[Index; 3]>(), 1..5), vec(any::<[Index; 3]>(), 0..3));
    proptest!(config.clone(), |(text in generate_text(), fragments in prop::bool::weighted(0.33), labels in labels)| {
        let document = Document::new(text).unwrap();
        let examples = pick_spans(&document, &labels.0, fragments);
        let counter_examples = pick_spans(&document, &labels.1, fragments);
        let request =
            Request { examples, counter_examples, document: Some(&document), fragments, ..Request::default() };
        let outcome = match infer(&request, &Budget::default()) {
            Err(Error::NoExamples | Error::Contradiction(_)) => return Ok(()),
            // Random spans may overlap, or have contexts that no regex can distinguish.
            Err(Error::NoRegexFound(_)) if fragments => {
                unanswered_count.update(|count| count + 1);
                return Ok(());
            }
            result => result?,
        };
        for (candidate, text) in outcome.candidates.iter().zip(render_candidates(&outcome)) {
            let matcher = Matcher::new(&candidate.regex).unwrap();
            let is_example_matched = |example: &Example<'_>| is_matched(&matcher, &document, example);
            assert!(request.examples.iter().all(is_example_matched), "{text} misses an example");
            assert!(!request.counter_examples.iter().any(is_example_matched), "{text} matches a counter-example");
            assert!(safety::check(&candidate.regex).is_ok(), "{text} is unsafe");
            let count = document.lines().map(|line| matcher.find_all(line).len()).sum();
            assert_eq!(candidate.matches, Some(count), "{text}");
        }
    });
    assert!(unanswered_count.get() * 10 < config.cases, "{} requests had no answer", unanswered_count.get());
}

#[test]
fn a_counter_example_that_did_not_match_changes_nothing() {
    let (config, checked_count) = (create_config(300), Cell::new(0));
    proptest!(config.clone(), |(text in generate_text(), fragments: bool, labels: [[[Index; 2]; 2]; 2])| {
        let document = Document::new(text).unwrap();
        let examples = pick_words(&document, &labels[0], fragments);
        let request = Request { examples, document: Some(&document), fragments, ..Request::default() };
        let Ok(before) = infer(&request, &Budget::default()) else { return Ok(()) };
        let matcher = Matcher::new(&before.candidates[0].regex).unwrap();
        let mut counter_examples = pick_words(&document, &labels[1], fragments);
        counter_examples.retain(|negative| !is_matched(&matcher, &document, negative));
        checked_count.update(|count| count + u32::from(!counter_examples.is_empty()));
        let after = run_inference(&Request { counter_examples, ..request });
        assert_eq!(render_candidates(&after)[0], render_candidates(&before)[0]);
    });
    assert!(checked_count.get() * 3 > config.cases, "only {} counter-examples did not match", checked_count.get());
}

#[test]
fn inference_succeeds_with_any_match_as_counter_example() {
    let (config, checked_count) = (create_config(300), Cell::new(0));
    proptest!(config.clone(), |(
        text in generate_text(),
        fragments in prop::bool::weighted(0.75),
        positives: [[Index; 2]; 2],
        negative: Index,
    )| {
        let document = Document::new(text).unwrap();
        let mut examples = pick_words(&document, &positives, fragments);
        // The fallback regex contains the line's prefix up to an example, so it matches only one example per line.
        examples.dedup_by_key(|example| example.span.as_ref().map(|span| span.line));
        let request = Request { examples, document: Some(&document), fragments, ..Request::default() };
        let Ok(before) = infer(&request, &Budget::default()) else { return Ok(()) };
        let matcher = Matcher::new(&before.candidates[0].regex).unwrap();
        // No regex can distinguish equal byte ranges of equal lines.
        let get_context =
            |example: &Example<'_>| example.span.clone().map(|span| (document.line(span.line), span.bytes));
        let others: Vec<Example<'_>> = (0..document.line_count())
            .flat_map(|line| matcher.find_all(document.line(line)).into_iter().map(move |bytes| Span { line, bytes }))
            .filter_map(|span| Example::from_span(&document, span))
            .filter(|other| request.examples.iter().all(|example| get_context(example) != get_context(other)))
            .collect();
        if others.is_empty() {
            return Ok(());
        }
        checked_count.update(|count| count + 1);
        let request = Request { counter_examples: vec![negative.get(&others).clone()], ..request };
        let after = infer(&request, &Budget::default());
        assert!(after.is_ok(), "{after:?} for {:?}", request.counter_examples);
    });
    assert!(
        checked_count.get() * 3 > config.cases,
        "only {} regexes matched more than their examples",
        checked_count.get()
    );
}

/// Generates 12 values of one format.
fn generate_values() -> impl Strategy<Value = Vec<String>> {
    prop_oneof![
        vec((0..30, 1..13, 1..29).prop_map(|(year, month, day)| format!("20{year:02}-{month:02}-{day:02}")), 12),
        vec(any::<[u8; 4]>().prop_map(|octets| std::net::Ipv4Addr::from(octets).to_string()), 12),
        vec((0..24, 0..60, 0..60).prop_map(|(hour, minute, second)| format!("{hour:02}:{minute:02}:{second:02}")), 12),
        vec("[A-Z]{2}-[0-9]{4}", 12),
        vec((0..20, 0..20, 0..20).prop_map(|(major, minor, patch)| format!("v{major}.{minor}.{patch}")), 12),
    ]
}

#[test]
fn values_get_the_same_regex_with_and_without_a_document() {
    proptest!(create_config(40), |(values in generate_values())| {
        let document = Document::new(values.iter().map(|value| format!("{value}\nno value\n")).collect()).unwrap();
        let examples: Vec<Example<'_>> = values[..8].iter().map(|value| value.as_str().into()).collect();
        let infer_regexes = |document| {
            render_candidates(&run_inference(&Request { examples: examples.clone(), document, ..Request::default() }))
        };
        assert_eq!(infer_regexes(Some(&document))[0], infer_regexes(None)[0]);
    });
}

#[test]
fn result_is_independent_of_example_order_and_duplicates() {
    let permutations = Just(Vec::from_iter(0..8_usize)).prop_shuffle();
    proptest!(create_config(100), |(text in generate_text(), indexes: [[Index; 3]; 4], permutation in permutations)| {
        let document = Document::new(text).unwrap();
        let shuffled: Vec<_> = permutation.iter().map(|index| indexes[index % 4]).collect();
        let infer_regexes = |indexes| {
            let examples = pick_spans(&document, indexes, false);
            render_candidates(&run_inference(&Request { examples, document: Some(&document), ..Request::default() }))
        };
        assert_eq!(infer_regexes(&indexes), infer_regexes(&shuffled));
    });
}
