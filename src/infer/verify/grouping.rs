//! Adds capture groups to a candidate, and verifies that its matches do not change.

use super::refinement::{RefinementLoop, Verdict};
use super::verifier::{EvaluatedRegex, Verifier};
use crate::budget::Budget;
use crate::error::{Error, FieldError};
use crate::infer::captures::lookup::{FieldLookup, LearnedLookup, learn_lookup};
use crate::infer::captures::{CaptureInput, CaptureStrategy, Cell, FieldExample};
use crate::infer::input::{CandidateRegex, Example};
use crate::infer::{AcceptedCandidate, Algorithm};
use crate::regex::expr::Regex;
use crate::text::sample::{SampleLimits, sample_items};

/// The limits on the lines from which groups are first inferred. Later rounds add those that the result misses.
const SAMPLE_LIMITS: SampleLimits = SampleLimits { min_count: 8, max_count: 2000, max_bytes: 512 << 10 };
const MAX_MATCHES_PER_LINE: usize = 16;
/// The number of leading lines from which the layout is detected.
const MAX_HEADER_LINES: usize = 100;
const MAX_ROUNDS: usize = 4;

impl<'a> Verifier<'a> {
    /// Returns `regex` with the groups that the request specifies. `Err(None)` means that `regex` itself fails
    /// verification.
    pub fn add_groups(&self, regex: &Regex, budget: &Budget) -> Result<Regex, Option<Error>> {
        let fields = &self.labels.fields;
        // Without a document, the synthesizer's groups suffice: they were inferred from the examples.
        if fields.is_empty() && (!self.style.captures || self.labels.document.is_none()) {
            return Ok(regex.clone());
        }
        let evaluated = self.evaluate_regex(regex.clone()).ok_or(None)?;
        let mut closest = None;
        for strategy in CaptureStrategy::ALL {
            match self.apply_group_strategy(strategy, &evaluated, budget) {
                Some(grouped) if grouped.match_index == evaluated.match_index => return Ok(grouped.regex),
                grouped => closest = closest.or(grouped),
            }
        }
        // With named fields the match set may change: lines that lack a field are no longer meant to match.
        match fields.first() {
            None => Ok(regex.clone()),
            Some(field) => closest
                .map(|grouped| grouped.regex)
                .ok_or_else(|| Some(Error::Field { name: field.name.to_owned(), cause: FieldError::NotAligned })),
        }
    }

    /// Tests whether a lookup of each field describes the rows better than the first of `accepted`. If one regex
    /// expresses that lookup, it becomes the first candidate. Otherwise the lookup is returned.
    pub fn apply_field_lookup(&self, accepted: &mut Vec<AcceptedCandidate>, budget: &Budget) -> Option<FieldLookup> {
        if self.labels.are_fragments || self.options.algorithm != Algorithm::Patterns || budget.is_cancelled() {
            return None;
        }
        let LearnedLookup { lookup, single_regex } = learn_lookup(&accepted[0].1.evaluated.regex, self.labels)?;
        let Some(adapted) = single_regex.and_then(|regex| self.adapt_to_style(&regex).ok()) else {
            return Some(lookup);
        };
        let regex = adapted.evaluated.regex.clone();
        accepted.insert(0, (CandidateRegex::from(regex), adapted));
        accepted.truncate(self.options.top.max(1));
        None
    }

    fn apply_group_strategy(
        &self,
        strategy: CaptureStrategy,
        evaluated: &EvaluatedRegex,
        budget: &Budget,
    ) -> Option<EvaluatedRegex> {
        let (labels, document) = (self.labels, self.labels.document);
        let field_examples = labels
            .fields
            .iter()
            .filter_map(|field| labels.positives.iter().find(|positive| positive.text == field.example));
        let example_bytes = labels.positives.iter().map(|example| example.text.len()).sum();
        let sampled_examples =
            sample_items(&labels.positives, SAMPLE_LIMITS.compute_count(labels.positives.len(), example_bytes));
        let mut samples: Vec<Cell<'a>> = Vec::new();
        field_examples
            .chain(&sampled_examples)
            .for_each(|example| samples.push(self.locate_example(example, samples.len())));
        let field_spans = labels.fields.iter().zip(&samples).map(|(field, sample)| FieldExample {
            name: field.name,
            row: sample.row,
            bytes: sample.start + field.bytes.start..sample.start + field.bytes.end,
        });
        let field_spans: Vec<_> = field_spans.collect();
        let mut pending_lines: Vec<usize> =
            evaluated.match_index.iter().flat_map(|match_index| match_index.matched_lines()).collect();
        let header_lines: Vec<&str> =
            document.iter().flat_map(|document| document.lines().take(MAX_HEADER_LINES)).collect();
        let result = RefinementLoop::new(MAX_ROUNDS).try_run(|round| {
            for line in document.iter().flat_map(|text| {
                sample_items(&pending_lines, SAMPLE_LIMITS.compute_count(text.line_count(), text.text().len()))
                    .into_iter()
                    .map(|line| text.line(line))
            }) {
                for bytes in evaluated.matcher.find_iter(line).take(MAX_MATCHES_PER_LINE) {
                    samples.push(Cell { row: samples.len(), line, start: bytes.start, end: bytes.end });
                }
            }
            let group_input = CaptureInput {
                cells: &samples,
                field_examples: &field_spans,
                header_lines: &header_lines,
                user_patterns: &self.options.patterns,
                budget,
            };
            let regex = strategy.add_capture_groups(&evaluated.regex, &group_input).ok_or(())?;
            let matcher = self.compile_matcher(&regex).ok_or(())?;
            let missed: Vec<_> = labels.find_false_negatives(&matcher).collect();
            if !missed.is_empty() && !round.is_last {
                sample_items(&missed, SAMPLE_LIMITS.max_count)
                    .into_iter()
                    .for_each(|example| samples.push(self.locate_example(example, samples.len())));
                return Ok(Verdict::Refuted(None));
            }
            let grouped = self.evaluate_regex(regex).ok_or(())?;
            let pair = evaluated.match_index.as_ref().zip(grouped.match_index.as_ref());
            let differing_lines: Vec<usize> =
                pair.into_iter().flat_map(|(old, new)| old.find_differing_lines(new)).collect();
            if differing_lines.is_empty() || differing_lines == pending_lines || budget.is_cancelled() {
                return Ok::<_, ()>(Verdict::Final(grouped));
            }
            pending_lines = differing_lines;
            Ok(Verdict::Refuted(Some(grouped)))
        });
        result.ok()?.map_or_else(|latest| latest, Some)
    }

    /// Returns the line of `example` and its byte range in that line.
    fn locate_example(&self, example: &Example<'a>, row: usize) -> Cell<'a> {
        match self.labels.document.zip(example.span.as_ref()) {
            Some((document, span)) => {
                Cell { row, line: document.line(span.line), start: span.bytes.start, end: span.bytes.end }
            }
            None => Cell { row, line: example.text, start: 0, end: example.text.len() },
        }
    }
}
