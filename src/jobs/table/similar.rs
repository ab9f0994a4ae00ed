//! Recognizes the lines that resemble a table's rows. If such a line gives no row, the user is told.

use rustc_hash::FxHashSet;

use super::{Extractor, Row};
use crate::infer::layout::MessageLocator;
use crate::regex::expr::{Boundary, CharSet, Expr, Regex};
use crate::regex::matcher::Matcher;
use crate::text::document::Document;
use crate::text::lexer::split_words;
use crate::text::sample::{SampleLimits, sample_indexes};

const SAMPLE_LIMITS: SampleLimits = SampleLimits { min_count: 8, max_count: 2000, max_bytes: 512 << 10 };
/// The number of distinctive words that a similar line must have.
const KEYWORD_COUNT: usize = 2;
/// A word that is in a larger fraction of the lines without a row does not distinguish the rows.
const MAX_OTHER_LINE_FRACTION: f32 = 0.5;
/// Fewer lines without a row do not show that a word is common.
const MIN_COMMON_LINE_COUNT: usize = 10;

/// Returns a matcher for the lines that have the first distinctive words that the messages of all rows share, or `None`
/// if there is no such word.
pub(crate) fn build_similar_line_matcher(extractor: &Extractor, document: &Document) -> Option<Matcher> {
    let count = SAMPLE_LIMITS.compute_count(document.line_count(), document.text().len());
    let mut row = Row::default();
    let (rows, other_lines): (Vec<&str>, Vec<&str>) = sample_indexes(document.line_count(), count)
        .map(|index| document.line(index))
        .partition(|line| extractor.each_row(line, &mut row, |_| ()) == Some(true));
    let max_count = MIN_COMMON_LINE_COUNT.max((other_lines.len() as f32 * MAX_OTHER_LINE_FRACTION) as usize);
    let is_keyword = |word: &&str| {
        rows.iter().all(|row| row.contains(word))
            && other_lines.iter().filter(|line| line.contains(word)).count() <= max_count
    };
    let (first_row, mut locator) = (rows.first()?, MessageLocator::default());
    let all_lines = [&rows[..], &other_lines].concat();
    locator.detect_layouts(&all_lines, &all_lines);
    let message = &first_row[locator.split_line(first_row).message];
    let keywords: Vec<&str> = list_distinct_words(message).filter(is_keyword).take(KEYWORD_COUNT).collect();
    let (first, rest) = keywords.split_first()?;
    let following = rest.iter().flat_map(|word| [Expr::class(CharSet::any()).star(), Expr::literal(*word)]);
    let body = Expr::concat([Expr::literal(*first)].into_iter().chain(following));
    Matcher::new(&Regex::bounded(body, Boundary::NotNextTo(CharSet::word())))
}

fn list_distinct_words(line: &str) -> impl Iterator<Item = &str> {
    let (mut words, mut seen_words) = (Vec::new(), FxHashSet::default());
    split_words(line, &mut words);
    let textual_words = words.into_iter().filter(|word| word.is_textual()).map(|word| &line[word.bytes()]);
    textual_words.filter(move |word| seen_words.insert(*word))
}
