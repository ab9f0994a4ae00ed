//! Builds the document sample for line inference. Numbers separate line groups only where a predicate may test them.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::predicates::{WordTest, find_numeric_affixes};
use crate::budget::Budget;
use crate::infer::align::document_sample::DocumentSample;
use crate::infer::align::table::{AlignedRow, AlignmentTable};
use crate::infer::input::InferenceInput;
use crate::text::lexer::{Word, WordType};
use crate::text::sample::sort_distinct;

/// If the sample is this small or the examples are this short, every difference in a number separates groups.
const SMALL_SAMPLE_BYTES: usize = 16 << 10;
const SHORT_LINE_BYTES: usize = 32;

/// Builds a sample of `positives`, then `negatives`, then the document's other sampled lines.
pub(super) fn build_sample<'a>(
    input: &InferenceInput<'_, 'a>,
    positives: &[&'a str],
    negatives: &[&'a str],
) -> DocumentSample<'a> {
    let examples = || input.positives.iter().chain(input.negatives);
    let mut line_numbers: FxHashMap<&str, Option<usize>> =
        examples().map(|example| (example.text, example.span.as_ref().map(|span| span.line))).collect();
    let lengths: FxHashSet<usize> = examples().map(|example| example.text.len()).collect();
    let mut others = input.sample_lines();
    others.retain(|&(text, number)| {
        match lengths.contains(&text.len()).then(|| line_numbers.get_mut(text)).flatten() {
            Some(known) => {
                known.get_or_insert(number);
                false
            }
            None => true,
        }
    });
    let is_small = others.iter().map(|(text, _)| text.len()).sum::<usize>() < SMALL_SAMPLE_BYTES;
    let is_exact = is_small || !negatives.is_empty() || positives.iter().all(|text| text.len() <= SHORT_LINE_BYTES);
    let shared_tests = if is_exact || positives.len() == 1 { Vec::new() } else { find_shared_data_tests(positives) };
    let hash_data = |word: &Word, text: &str| match is_exact {
        true => FxBuildHasher.hash_one(text),
        false => shared_tests
            .iter()
            .filter(|(key, _)| *key == word.hash)
            .fold(0, |bits, (_, test)| bits << 1 | u64::from(test.matches_text(text))),
    };
    let labeled = positives.iter().chain(negatives).map(|&text| (text, line_numbers[text]));
    DocumentSample::new(labeled, others.into_iter().map(|(text, number)| (text, Some(number))), hash_data, input.budget)
}

/// Returns the tests that the data words of all `positives` satisfy, each with the hash of the word that it applies to.
fn find_shared_data_tests<'a>(positives: &[&'a str]) -> Vec<(u64, WordTest<'a>)> {
    let budget = Budget::default();
    let sample = DocumentSample::new(positives.iter().map(|&text| (text, None)), std::iter::empty(), |_, _| 0, &budget);
    let table = AlignmentTable::new(sample, positives.len(), 0, &budget);
    let rows: Vec<AlignedRow<'_, 'a>> = table.rows(0..positives.len());
    let mut shared_tests = Vec::new();
    for slot in (0..table.slot_count()).filter(|&slot| table.template.slots[slot].word_type == Some(WordType::Data)) {
        let values = sort_distinct(rows.iter().filter_map(|row| row.value(slot)));
        let tests = match values[..] {
            [only] => vec![WordTest::Text(only)],
            _ => find_numeric_affixes(&values)
                .into_iter()
                .map(|(end, affix)| WordTest::NumericAffix(end, affix))
                .collect(),
        };
        shared_tests.extend(tests.into_iter().filter_map(|test| Some((rows[0].word(slot)?.hash, test))));
    }
    shared_tests
}
