//! Decides whether selected lines may be records of several lines. It runs before every search, and runs no regex.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::selection::SelectionScope;
use crate::ide::document::edit::Extent;
use crate::limits::MAX_RECORD_LINES;
use crate::text::document::Document;
use crate::text::fraction::{fraction, fraction_where};
use crate::text::indentation::{get_indentation, is_blank, is_nested, strip_indentation};
use crate::text::lexicon::{is_month_or_weekday, is_severity};
use crate::text::shape::{Granularity, hash_shape};

/// The number of lines on each side of a selection in which its structure must recur.
const CONTEXT_LINES: usize = 2500;
/// The fraction of the pairs of adjacent lines that must recur, and how often the first of a pair must predict the
/// second.
const MIN_RECURRING_FRACTION: f32 = 0.5;
/// Lines with the same number, and at least this many, of one of `CELL_SEPARATORS` are the rows of a table.
const MIN_SEPARATOR_COUNT: usize = 2;
const CELL_SEPARATORS: [char; 4] = [',', '\t', '|', ';'];

/// The records that the selections may be.
#[derive(Debug)]
pub(super) struct RecordOffer {
    pub examples: Vec<Range<usize>>,
    /// Whether they are more probably records than separate lines.
    pub is_preferred: bool,
}

/// How a line starts. Lines with the same key look alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum LineKey<'a> {
    /// Its leading punctuation, and the word that adjoins it.
    Prefix(&'a str),
    /// The shape of its first token, if that is a value.
    Shape(u64),
    /// A log level, a month or a weekday.
    LogHeader,
}

impl RecordOffer {
    /// Returns an offer for several blocks of unlike lines, or for one that has nested lines or whose structure recurs.
    pub fn find(document: &Document, selections: &[Extent]) -> Option<Self> {
        let to_block = |extent| match SelectionScope::new(document, extent) {
            SelectionScope::Lines(lines) => Some(*lines.start()..*lines.end() + 1),
            SelectionScope::Cursor(_) | SelectionScope::Fragment(_) => None,
        };
        let blocks: Vec<Range<usize>> = selections.iter().map(to_block).collect::<Option<_>>()?;
        let is_too_large = blocks.iter().map(Range::len).sum::<usize>() > MAX_RECORD_LINES;
        if is_too_large || blocks.iter().all(|block| are_alike(&list_text_lines(document, block))) {
            return None;
        }
        let examples: Vec<_> = blocks.iter().flat_map(|block| split_block(document, block)).collect();
        let is_preferred = match &examples[..] {
            [block] if is_whole_nested_block(document, block) || is_section(document, block) => true,
            [block] if is_paragraph(document, block) && has_similar_paragraph(document, block) => true,
            [block] if has_recurring_structure(document, block) => is_paragraph(document, block),
            [_] => return None,
            _ => true,
        };
        Some(Self { examples, is_preferred })
    }
}

impl<'a> LineKey<'a> {
    fn new(line: &'a str) -> Self {
        let token = line.split_whitespace().next().unwrap_or_default();
        let after_marker = token.trim_start_matches(|c: char| !c.is_alphanumeric());
        let rest = after_marker.trim_start_matches(|c: char| c.is_alphabetic() || c == '_');
        match &after_marker[..after_marker.len() - rest.len()] {
            "" if !rest.is_empty() => Self::Shape(hash_shape(token.chars(), Granularity::Punctuation)),
            word if is_month_or_weekday(word) || is_severity(word) && !word.contains(char::is_lowercase) => {
                Self::LogHeader
            }
            _ => Self::Prefix(&token[..token.len() - rest.len()]),
        }
    }
}

fn list_text_lines<'a>(document: &'a Document, block: &Range<usize>) -> Vec<&'a str> {
    block.clone().map(|index| document.line(index)).filter(|line| !is_blank(line)).collect()
}

fn are_alike(lines: &[&str]) -> bool {
    let is_table = |&separator: &char| {
        let count = |line: &str| strip_indentation(line).matches(separator).count();
        count(lines[0]) >= MIN_SEPARATOR_COUNT && lines.array_windows().all(|[a, b]| count(a) == count(b))
    };
    lines.array_windows().all(|[a, b]| LineKey::new(a) == LineKey::new(b)) || CELL_SEPARATORS.iter().any(is_table)
}

/// Splits `block` before each line like its first, if every part then has several lines.
fn split_block(document: &Document, block: &Range<usize>) -> Vec<Range<usize>> {
    let describe_line = |index: usize| (get_indentation(document.line(index)), LineKey::new(document.line(index)));
    let text_lines: Vec<usize> = block.clone().filter(|&index| !is_blank(document.line(index))).collect();
    let parts = text_lines.chunk_by(|_, &next| describe_line(next) != describe_line(block.start));
    let parts: Vec<_> = parts.map(|part| part[0]..part[part.len() - 1] + 1).collect();
    if parts.iter().all(|part| part.len() > 1) { parts } else { vec![block.clone()] }
}

/// Whether `block` has lines that are nested in its first, and no further one follows it.
fn is_whole_nested_block(document: &Document, block: &Range<usize>) -> bool {
    let (lines, indentation) = (list_text_lines(document, block), get_indentation(document.line(block.start)));
    let next = (block.end..document.line_count()).map(|index| document.line(index)).find(|line| !is_blank(line));
    lines.iter().all(|line| line.starts_with(indentation))
        && lines.iter().any(|line| is_nested(line, indentation))
        && !next.is_some_and(|line| is_nested(line, indentation))
}

/// Whether `block` extends from one line to just before the next like it, and repeats some other kind of line, as a
/// log entry with an unindented stack trace does.
fn is_section(document: &Document, block: &Range<usize>) -> bool {
    let keys = Vec::from_iter(list_text_lines(document, block).into_iter().map(LineKey::new));
    LineKey::new(document.line(block.end)) == keys[0]
        && !keys[1..].contains(&keys[0])
        && keys.array_windows().any(|[key, next]| key == next)
}

fn is_paragraph(document: &Document, block: &Range<usize>) -> bool {
    is_blank(document.line(block.end)) && block.start.checked_sub(1).is_none_or(|index| is_blank(document.line(index)))
}

/// Whether another paragraph starts like `block`, and has a further line like one of its others.
fn has_similar_paragraph(document: &Document, block: &Range<usize>) -> bool {
    let keys = Vec::from_iter(list_text_lines(document, block).into_iter().map(LineKey::new));
    let is_similar = |paragraph: &[&str]| {
        let mut other_keys = paragraph.iter().map(|line| LineKey::new(line));
        other_keys.next() == Some(keys[0]) && other_keys.any(|key| key != keys[0] && keys.contains(&key))
    };
    list_contexts(block).into_iter().any(|context| {
        Vec::from_iter(context.map(|index| document.line(index))).split(|line| is_blank(line)).any(is_similar)
    })
}

/// Returns the lines before and after `block` in which its structure must recur.
fn list_contexts(block: &Range<usize>) -> [Range<usize>; 2] {
    [block.start.saturating_sub(CONTEXT_LINES)..block.start, block.end..block.end + CONTEXT_LINES]
}

/// Whether the unlike adjacent lines of `block` are usually adjacent elsewhere too.
fn has_recurring_structure(document: &Document, block: &Range<usize>) -> bool {
    let list_keys = |lines| Vec::from_iter(list_text_lines(document, &lines).into_iter().map(LineKey::new));
    let mut successors = FxHashMap::<LineKey<'_>, Vec<LineKey<'_>>>::default();
    let keys = list_keys(block.clone());
    for context in list_contexts(block) {
        for [key, next] in list_keys(context).array_windows() {
            successors.entry(*key).or_default().push(*next);
        }
    }
    let is_recurring = |[key, next]: &[LineKey<'_>; 2]| {
        successors.get(key).is_some_and(|all| fraction_where(all, |other| other == next) >= MIN_RECURRING_FRACTION)
    };
    let mut pairs: Vec<_> = keys.array_windows().filter(|[key, next]| key != next).collect();
    let pair_count = pairs.len();
    pairs.retain(|pair| is_recurring(pair));
    fraction(pairs.len(), pair_count) >= MIN_RECURRING_FRACTION
}
