//! Infers a table's regex from a sample of the input, and refines it with the similar lines that it fails to match.

use std::ops::Range;

use super::abbreviation::abbreviate_line;
use super::sample::{IndexedLines, TableSample};
use super::{Extractor, Row, build_similar_line_matcher};
use crate::budget::StopReason;
use crate::error::Error;
use crate::infer::layout::TableRows;
use crate::infer::verify::refinement::{RefinementLoop, Verdict};
use crate::infer::{Example, Outcome, has_whole_value};
use crate::limits;
use crate::regex::expr::{Boundary, CharSet, Expr, Regex};
use crate::regex::matcher::Matcher;
use crate::text::blocks::{BlockSource, LineBlock};
use crate::text::document::{Document, Span};
use crate::text::sample::{StreamSampler, sample_items};

/// The maximum number of times that inference runs.
const MAX_ROUNDS: usize = 5;
/// The maximum number of missed lines sampled from one block.
const MAX_MISSED_LINES_PER_BLOCK: usize = 8;
/// The maximum number of missed lines added in one round.
const MAX_MISSED_LINES: usize = 800;

/// The positive examples and, if they are the rows of a table, the title and header lines above them.
type ExamplesAndHeader<'a> = (Vec<Example<'a>>, Vec<Example<'a>>);

/// What decides which lines are sampled.
pub(crate) struct TableRequest<'a> {
    /// Whether the user gave examples. Otherwise [`select_implicit_examples`] takes them from the sample.
    pub has_examples: bool,
    /// The 0-based indexes of the lines that are examples.
    pub line_ranges: Vec<Range<usize>>,
    /// The examples that are substrings of lines.
    pub fragments: Vec<&'a str>,
    pub field_values: Vec<&'a str>,
}

pub(crate) struct LearnedTable {
    /// Its first candidate is the regex of `extractor`.
    pub outcome: Outcome,
    pub extractor: Extractor,
    /// Matches the lines that are similar to the examples.
    pub similar_line_matcher: Option<Matcher>,
}

/// Learns a table from `source`. `infer_regex` runs inference on a sample and its document, once per round.
pub(crate) fn learn_table<S: BlockSource>(
    source: &mut S,
    request: &TableRequest<'_>,
    mut infer_regex: impl FnMut(&TableSample, &Document) -> Result<Outcome, S::Error>,
) -> Result<LearnedTable, S::Error> {
    let &TableRequest { has_examples, ref line_ranges, ref fragments, ref field_values } = request;
    let search_terms = match has_examples {
        true => fragments.iter().map(|&text| vec![text]).collect(),
        false => vec![field_values.clone()],
    };
    // Without explicit examples, any line of the sample may become one.
    let copy_line = |line: &str| match has_examples || line.len() <= limits::MAX_EXAMPLE_BYTES {
        true => line.to_owned(),
        false => abbreviate_line(line, field_values),
    };
    let max_line_bytes = if has_examples { limits::MAX_EXAMPLE_BYTES } else { usize::MAX };
    let any_line = Regex::bounded(Expr::class(CharSet::blanks().complement()), Boundary::Open);
    let mut sample = TableSample::from_source(source, line_ranges, &search_terms, &copy_line)?;
    let (Ok(table) | Err(table)) = RefinementLoop::new(MAX_ROUNDS).try_run(|round| -> Result<_, S::Error> {
        let document = sample.to_document()?;
        let outcome = infer_regex(&sample, &document)?;
        let best = &outcome.candidates[0];
        let extractor = (outcome.field_lookup.as_ref())
            .map_or_else(|| Extractor::new(&best.regex), Extractor::from_lookup)
            .ok_or(Error::NoRegexFound("the best candidate is too large to compile"))?;
        let similar_line_regex =
            if has_examples || !field_values.is_empty() { best.short.as_ref() } else { Some(&any_line) };
        let similar_line_matcher = similar_line_regex.filter(|_| !sample.is_complete()).and_then(Matcher::new);
        let is_refuted = match &similar_line_matcher {
            Some(matcher) if !round.is_last && outcome.stop != StopReason::Cancelled => {
                sample.add_lines(find_missed_lines(source, &extractor, matcher, max_line_bytes, &copy_line)?)
            }
            _ => false,
        };
        let similar_line_matcher = (has_examples || !field_values.is_empty())
            .then(|| build_similar_line_matcher(&extractor, &document))
            .flatten()
            .or(similar_line_matcher);
        let table = LearnedTable { outcome, extractor, similar_line_matcher };
        Ok(if is_refuted { Verdict::Refuted(table) } else { Verdict::Final(table) })
    })?;
    Ok(table)
}

/// Selects the first line of `document` that contains all `field_values`. Without fields, selects every non-blank line
/// except a table's header. Returns `None` if no line contains them all.
pub(crate) fn select_implicit_examples<'a>(
    sample: &TableSample,
    document: &'a Document,
    field_values: &[&str],
) -> Option<ExamplesAndHeader<'a>> {
    let create_example =
        |(line, text): (usize, &'a str)| Example { text, span: Some(Span { line, bytes: 0..text.len() }) };
    let lines = document.lines().enumerate().filter(|(_, text)| !text.trim().is_empty()).map(create_example);
    if field_values.is_empty() {
        let lines: Vec<_> = lines.collect();
        return Some(split_header(&lines).unwrap_or((lines, Vec::new())));
    }
    let has_all = |line: &Example<'_>, contains: fn(&str, &str) -> bool| {
        field_values.iter().all(|value| contains(line.text, value))
    };
    let first = (lines.clone().find(|line| has_all(line, has_whole_value)))
        .or_else(|| lines.clone().find(|line| has_all(line, |text, value| text.contains(value))))
        .filter(|line| !has_values_by_chance(line.text, field_values, document))?;
    // From one variant of an abbreviated line, the abbreviation would be inferred as a literal.
    let variant_index = first.span.as_ref().filter(|span| sample.is_first_variant(span.line)).map(|span| span.line + 1);
    let second_variant = variant_index.map(|index| create_example((index, document.line(index))));
    Some((std::iter::once(first).chain(second_variant).collect(), Vec::new()))
}

/// Whether `values` are whole values of different lines of `document`, and `line` contains them only inside other
/// words or inside each other.
fn has_values_by_chance(line: &str, values: &[&str], document: &Document) -> bool {
    let (whole, partial): (Vec<&str>, Vec<&str>) = values.iter().partition(|value| has_whole_value(line, value));
    let is_overlapping = |value: &&str| whole.iter().any(|other| other.contains(value));
    values.len() > 1
        && (whole.is_empty() || partial.iter().any(is_overlapping))
        && partial.iter().all(|value| document.lines().any(|line| has_whole_value(line, value)))
}

/// Splits `lines` into data rows and header lines, or returns `None` if they are not a table.
fn split_header<'a>(lines: &[Example<'a>]) -> Option<ExamplesAndHeader<'a>> {
    let table = TableRows::detect(&lines.iter().map(|line| line.text).collect::<Vec<_>>())?;
    let rows = table.row_indexes.iter().map(|&index| lines[index].clone()).collect();
    Some((rows, lines[..table.header_line_count].to_vec()))
}

/// Samples the lines that match `similar_line_matcher` but yield no row. Either the regex is too strict for them, or
/// they are of another kind; repeating inference with them decides which.
fn find_missed_lines<S: BlockSource>(
    source: &mut S,
    extractor: &Extractor,
    similar_line_matcher: &Matcher,
    max_line_bytes: usize,
    copy_line: &(impl Fn(&str) -> String + Sync),
) -> Result<IndexedLines, S::Error> {
    let needle = extractor.find_shared_literal(Some(similar_line_matcher));
    let scan_block = |block: LineBlock<'_>| -> IndexedLines {
        let (extractor, similar_line_matcher, mut row) =
            (extractor.clone(), similar_line_matcher.clone(), Row::default());
        let lines =
            block.find_lines_containing(needle).map(|(index, line)| (block.global_offset.line_count + index, line));
        let missed_lines = lines.filter(|(_, line)| {
            extractor.each_row(line, &mut row, |_| ()) == Some(false) && similar_line_matcher.is_match(line)
        });
        let missed_lines: Vec<_> = missed_lines.filter(|(_, line)| line.len() <= max_line_bytes).collect();
        sample_items(&missed_lines, MAX_MISSED_LINES_PER_BLOCK)
            .into_iter()
            .map(|(number, line)| (number, copy_line(line)))
            .collect()
    };
    let mut missed_lines = StreamSampler::new(MAX_MISSED_LINES);
    source.scan_blocks(scan_block, |block_lines| missed_lines.extend(block_lines))?;
    Ok(missed_lines.into_items())
}
