//! Selects the record regex of a table.
//!
//! A table usually has one example, which shows little of how a start line varies. So the candidates of record
//! inference are extended with each generalization of that line, and ranked by how much their matches resemble it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::signature::{get_signature, iter_text_words};
use crate::budget::Budget;
use crate::error::Error;
use crate::infer::candidates::records::{RecordLabels, generate_record_regexes};
use crate::regex::expr::record::{
    Gap, Indentation, LeadLines, LineQuantifier, LineRun, RecordRegex, build_line_rest, build_non_blank,
};
use crate::regex::expr::{CharSet, Expr};
use crate::regex::matcher::record::RecordMatcher;
use crate::text::document::Document;
use crate::text::fraction::fraction;
use crate::text::indentation::{get_indentation, is_blank, is_nested, strip_indentation};
use crate::text::lexer::{is_word_char, split_runs};

/// The number of leading words of a start line that are tried as its identifier.
const MAX_START_WORDS: usize = 4;
/// The score of any match. One that has all keys of the example scores 1 more.
const MATCH_SCORE: f32 = 0.05;
/// The cost of a match that shares no key with the example.
const UNRELATED_COST: f32 = 0.5;
/// The cost of a match that lacks the example's keyword.
const OTHER_KEYWORD_COST: f32 = 0.25;
/// The cost of a match that continues into another paragraph, if the example does not.
const EXTRA_PARAGRAPH_COST: f32 = 0.6;

/// The properties of the example that matches are compared with.
struct ExampleProfile<'a> {
    keys: FxHashSet<&'a str>,
    /// The first word of the example, if other lines start with it too.
    keyword: Option<&'a str>,
    has_paragraphs: bool,
}

/// Returns the best matcher for records like `examples`, and its matches in `lines`, the lines of `document`. Each
/// example is the start of a match.
pub(super) fn select_record_matcher(
    document: &Document,
    lines: &[&str],
    examples: &[Range<usize>],
    budget: &Budget,
) -> Result<(RecordMatcher, Vec<Range<usize>>), Error> {
    let example = &lines[examples[0].clone()];
    let profile = ExampleProfile::new(example, lines);
    // The first of equals wins. Blocks are the fastest to match, and sections the most likely to include foreign lines.
    let regexes = [
        generate_blocks(example),
        generate_record_regexes(document, RecordLabels { examples, negative_lines: &[] }, true, budget),
        generate_sections(example),
    ]
    .concat();
    let mut best: Option<(f32, RecordMatcher, Vec<Range<usize>>)> = None;
    for matcher in regexes.iter().map(RecordMatcher::new) {
        let is_covered =
            |example: &Range<usize>| matcher.measure_record(&lines[example.start..]) >= Some(example.len());
        if !examples.iter().all(is_covered) {
            continue;
        }
        let Ok(records) = matcher.find_records(lines) else { continue };
        let score = records.iter().map(|record| profile.score_record(&lines[record.clone()])).sum();
        let has_examples = examples.iter().all(|example| records.iter().any(|record| record.start == example.start));
        if has_examples && best.as_ref().is_none_or(|(best_score, ..)| score > *best_score) {
            best = Some((score, matcher, records));
        }
    }
    let (_, matcher, records) = best.ok_or(Error::NoRegexFound("the records have no common start and end"))?;
    Ok((matcher, records))
}

/// Returns the regex for runs of non-blank lines whose first has `indentation` and then `head`.
pub(super) fn build_paragraph(indentation: &str, head: Expr) -> RecordRegex {
    build_record(indentation, head, LineRun::new(build_text_line(), LineQuantifier::ZeroOrMore))
}

/// Returns the regex for the lines from one that has `indentation` and then `head` until the next such line.
pub(super) fn build_section(indentation: &str, head: Expr) -> RecordRegex {
    let negative_lookahead = Some(Expr::concat([Expr::literal(indentation), head.clone()]));
    let line = LineRun::new(build_line_rest(), LineQuantifier::ZeroOrMore);
    build_record(indentation, head, LineRun { gap: Gap::BlankLines, negative_lookahead, ..line })
}

/// Returns the regex for a line that has `indentation` and then `head`, with the lines that are indented more.
fn build_nested_block(indentation: &str, head: Expr) -> RecordRegex {
    let text = Expr::concat([Expr::class(CharSet::blanks()), build_line_rest()]);
    let line = LineRun::new(text, LineQuantifier::ZeroOrMore);
    build_record(indentation, head, LineRun { gap: Gap::BlankLines, is_indented: true, ..line })
}

fn build_record(indentation: &str, head: Expr, body: LineRun) -> RecordRegex {
    let start = RecordRegex::from_start(Indentation::Fixed(indentation.to_owned()), head, build_line_rest());
    RecordRegex { body: vec![body], ..start }
}

fn build_text_line() -> Expr {
    Expr::concat([Expr::class(CharSet::blanks()).star(), build_non_blank(), build_line_rest()])
}

/// Returns a regex for each generalization of the first line of `example`, with its nested lines or its paragraph.
fn generate_blocks(example: &[&str]) -> Vec<RecordRegex> {
    let build_block = if is_nested_block(example) { build_nested_block } else { build_paragraph };
    let heads = list_heads(strip_indentation(example[0])).into_iter();
    heads.map(|head| build_block(get_indentation(example[0]), head)).collect()
}

/// Returns regexes that end before the next line like the first of `example`, which may be optional.
fn generate_sections(example: &[&str]) -> Vec<RecordRegex> {
    if is_nested_block(example) {
        return Vec::new();
    }
    let heads = list_heads(strip_indentation(example[0])).into_iter();
    let with_lead = example.get(1).and_then(|second| build_section_with_lead(example[0], second));
    heads.map(|head| build_section(get_indentation(example[0]), head)).chain(with_lead).collect()
}

fn is_nested_block(record: &[&str]) -> bool {
    record.len() > 1 && record[1..].iter().all(|line| is_blank(line) || is_nested(line, get_indentation(record[0])))
}

/// Returns the regex for sections that start with a line like `start`, after an optional line like `lead`.
fn build_section_with_lead(lead: &str, start: &str) -> Option<RecordRegex> {
    let (indentation, signatures) = (get_indentation(start), [lead, start].map(get_signature));
    if signatures.contains(&"") || get_indentation(lead) != indentation {
        return None;
    }
    let text = Expr::concat([Expr::literal(signatures[0]), build_line_rest()]);
    Some(RecordRegex {
        lead: Some(LeadLines { text, is_repeated: false }),
        head: Expr::literal(signatures[1]),
        ..build_section(indentation, Expr::one_of(&signatures))
    })
}

/// Returns expressions for the beginning of lines like `text`. Of those with the same matches, the first
/// is the most likely to hold in the rest of the input.
fn list_heads(text: &str) -> Vec<Expr> {
    let runs: Vec<&str> = split_runs(text, is_word_char, |_| true).collect();
    let is_word = |run: &str| run.starts_with(is_word_char);
    let word_indexes = (0..runs.len()).filter(|&index| is_word(runs[index])).take(MAX_START_WORDS);
    // Each prefix ends with the character after a word, so that `Name:` does not match `Namespace:`.
    let build_prefix = |index: usize| {
        let next = runs.get(index + 1).map_or("", |run| &run[..run.ceil_char_boundary(1)]);
        Expr::literal(runs[..=index].concat() + next)
    };
    let mut heads: Vec<Expr> = word_indexes.map(build_prefix).collect();
    let marker = text.split(is_word_char).next().unwrap_or_default();
    heads.extend([get_signature(text), marker].into_iter().filter(|prefix| !prefix.is_empty()).map(Expr::literal));
    let build_keyword_line = |word| Expr::concat([build_non_blank(), build_line_rest(), Expr::literal(word)]);
    heads.extend(iter_text_words(text).take(MAX_START_WORDS).map(build_keyword_line));
    let build_shape = |run: &&str| if is_word(run) { Expr::class(CharSet::word()).plus() } else { Expr::literal(*run) };
    heads.push(Expr::concat(runs.iter().take_while(|run| !is_blank(run)).map(build_shape)));
    heads.extend(text.starts_with(|c: char| c.is_ascii_digit()).then(|| Expr::class(CharSet::digits())));
    heads.extend([Expr::class(CharSet::word()), build_non_blank()]);
    heads
}

impl<'a> ExampleProfile<'a> {
    fn new(example: &[&'a str], lines: &[&str]) -> Self {
        let first_word = example[0].split_whitespace().next().filter(|word| word.starts_with(char::is_alphabetic));
        let is_recurring =
            |word: &&str| lines.iter().filter(|line| line.split_whitespace().next() == Some(word)).nth(1).is_some();
        let keyword = first_word.filter(is_recurring).map(get_signature);
        Self { keys: collect_keys(example), keyword, has_paragraphs: has_paragraphs(example) }
    }

    /// Squares the fraction of the example's keys in `record`, so that two halves score less than the whole.
    fn score_record(&self, record: &[&str]) -> f32 {
        let has_signature = |keyword| record.iter().any(|line| get_signature(line) == keyword);
        let recall = fraction(collect_keys(record).intersection(&self.keys).count(), self.keys.len());
        let costs = [
            (recall == 0.0 && !self.keys.is_empty(), UNRELATED_COST),
            (self.keyword.is_some_and(|keyword| !has_signature(keyword)), OTHER_KEYWORD_COST),
            (!self.has_paragraphs && has_paragraphs(record), EXTRA_PARAGRAPH_COST),
        ];
        let cost: f32 = costs.into_iter().filter_map(|(applies, cost)| applies.then_some(cost)).sum();
        MATCH_SCORE + recall * recall - cost
    }
}

/// Returns the words of the first line of `record`, and the signatures of the others.
fn collect_keys<'a>(record: &[&'a str]) -> FxHashSet<&'a str> {
    let signatures = record.iter().map(|line| get_signature(line)).filter(|signature| !signature.is_empty());
    iter_text_words(record[0]).take(MAX_START_WORDS).chain(signatures).collect()
}

/// Whether a blank line of `record` precedes a line that is not nested in its first line.
fn has_paragraphs(record: &[&str]) -> bool {
    let indentation = get_indentation(record[0]);
    record
        .array_windows()
        .any(|[previous, line]| is_blank(previous) && !is_blank(line) && !is_nested(line, indentation))
}
