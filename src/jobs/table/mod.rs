//! Table extraction: one row per regex match, one column per capture group.
//!
//! ```
//! use rexample::render::Flavor;
//! use rexample::table::{Extractor, Row};
//!
//! let extractor = Extractor::parse(r"(?<key>\w+)=(?<value>\d+)", Flavor::Pcre)?;
//! let (line, mut values) = ("a=1 b=22", Vec::new());
//! extractor.each_row(line, &mut Row::default(), |row| values.extend(row.cells(line).last()));
//! assert_eq!(extractor.columns(), ["key", "value"]);
//! assert_eq!(values, [Some("1"), Some("22")]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod abbreviation;
mod aligned;
mod delimited;
mod excerpt;
mod field_columns;
mod joined;
mod learn;
mod quoted_records;
pub(crate) mod records;
pub(crate) mod rows;
mod sample;
mod similar;

use std::ops::Range;

pub(crate) use self::aligned::ColumnAligner;
pub(crate) use self::delimited::DelimitedFormat;
pub(crate) use self::excerpt::Excerpt;
pub(crate) use self::field_columns::FieldCells;
pub(crate) use self::learn::{LearnedTable, TableRequest, learn_table, select_implicit_examples};
pub(crate) use self::similar::build_similar_line_matcher;
use super::preview::{CaptureGroups, Finder, InvalidRegex};
use crate::infer::captures::lookup::{FieldLookup, LookupMatcher};
use crate::regex::expr::{Regex, longest_first};
use crate::regex::matcher::{CaptureMatcher, Captures, Matcher};
use crate::regex::render::{Flavor, group_names};

/// The name of the only column of a regex without capture groups.
const WHOLE_MATCH_COLUMN: &str = "text";

/// A regex compiled for row extraction. Use one clone per thread to avoid contention.
#[derive(Debug, Clone)]
pub struct Extractor {
    columns: Vec<String>,
    engine: ExtractorEngine,
}

#[derive(Debug, Clone)]
enum ExtractorEngine {
    /// A whole-line candidate: the splitter alone decides whether a line matches.
    WholeLine(Matcher, CaptureMatcher),
    Candidate(Matcher, CaptureMatcher),
    Lookup(LookupMatcher),
    UserRegex(Finder, Option<CaptureGroups>),
}

/// The spans of one match and its groups. Reuse it across matches to avoid allocations.
#[derive(Debug, Default)]
pub struct Row {
    /// The byte range of the match in its line.
    pub span: Range<usize>,
    /// The byte range of each cell in the line; `None` for a group that did not participate in the match.
    pub cell_spans: Vec<Option<Range<usize>>>,
    split: Captures,
}

impl Row {
    /// Returns the text of each cell in `line`.
    pub fn cells<'a>(&self, line: &'a str) -> impl Iterator<Item = Option<&'a str>> + Clone {
        self.cell_spans.iter().map(move |span| Some(&line[span.clone()?]))
    }
}

impl Extractor {
    /// Compiles a candidate regex. Returns `None` if it is too large.
    pub fn new(regex: &Regex) -> Option<Self> {
        let mut body = if regex.is_whole_line() { regex.body.clone() } else { longest_first(&regex.body) };
        if body.capture_names().is_empty() {
            body = body.capture(WHOLE_MATCH_COLUMN);
        }
        let engine = if regex.is_whole_line() && regex.negative_lookahead.is_none() {
            ExtractorEngine::WholeLine
        } else {
            ExtractorEngine::Candidate
        };
        Some(Self { columns: group_names(&body), engine: engine(Matcher::new(regex)?, CaptureMatcher::new(&body)) })
    }

    /// Compiles a lookup of named fields. Returns `None` if it is too large.
    pub(crate) fn from_lookup(lookup: &FieldLookup) -> Option<Self> {
        let columns = lookup.fields.iter().map(|(name, _)| name.clone()).collect();
        Some(Self { columns, engine: ExtractorEngine::Lookup(lookup.compile()?) })
    }

    /// Compiles `regex`, written in `flavor`. The column of an unnamed group is named by the group number.
    pub fn parse(regex: &str, flavor: Flavor) -> Result<Self, InvalidRegex> {
        Self::parse_with_flags(regex, flavor, "")
    }

    /// Like [`Extractor::parse`], with the `flags` of [`crate::regex::syntax::translate`].
    pub fn parse_with_flags(regex: &str, flavor: Flavor, flags: &str) -> Result<Self, InvalidRegex> {
        let (finder, groups) =
            (Finder::parse_with_flags(regex, flavor, flags)?, CaptureGroups::parse(regex, flavor, flags)?);
        let columns = groups.as_ref().map_or(vec![WHOLE_MATCH_COLUMN.to_owned()], CaptureGroups::names);
        Ok(Self { columns, engine: ExtractorEngine::UserRegex(finder, groups) })
    }

    /// Returns the column names. There is at least one.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Returns a literal that occurs in every line that yields a row and in every line that `other` matches.
    pub(crate) fn find_shared_literal<'a>(&'a self, other: Option<&'a Matcher>) -> Option<&'a [u8]> {
        let (ExtractorEngine::WholeLine(matcher, _) | ExtractorEngine::Candidate(matcher, _)) = &self.engine else {
            return None;
        };
        let (literal, other) = (matcher.needle()?, other.unwrap_or(matcher).needle()?);
        other
            .find(literal.needle())
            .map(|_| other.needle())
            .or_else(|| literal.find(other.needle()).map(|_| literal.needle()))
    }

    /// Stores each match of `line` in `row` and passes it to `on_row`. Returns whether there was a match, or `None` if
    /// a user-supplied regex exceeds the backtracking limit.
    pub fn each_row(&self, line: &str, row: &mut Row, mut on_row: impl FnMut(&Row)) -> Option<bool> {
        let mut is_match = false;
        let mut emit_row = |row: &Row| {
            is_match = true;
            on_row(row);
        };
        let mut extract_row = |splitter: &CaptureMatcher, span: Range<usize>| {
            if splitter.match_whole(&line[span.clone()], &mut row.split) {
                let to_line_span = |group: Range<usize>| span.start + group.start..span.start + group.end;
                row.cell_spans.clear();
                row.cell_spans.extend(row.split.groups().map(|group| group.map(to_line_span)));
                row.span = span;
                emit_row(row);
            }
        };
        match &self.engine {
            ExtractorEngine::WholeLine(matcher, splitter) if matcher.has_needle(line) => {
                extract_row(splitter, 0..line.len())
            }
            ExtractorEngine::WholeLine(..) => {}
            ExtractorEngine::Candidate(matcher, splitter) => {
                matcher.find_iter(line).for_each(|span| extract_row(splitter, span))
            }
            ExtractorEngine::Lookup(matcher) => {
                if let Some(cell_spans) = matcher.find_fields(line) {
                    (row.span, row.cell_spans) = (0..line.len(), cell_spans);
                    emit_row(row);
                }
            }
            ExtractorEngine::UserRegex(finder, groups) => {
                let spans = finder.find_all(line)?;
                let whole_match_cells = || spans.iter().map(|span| vec![Some(span.clone())]).collect();
                let cells_by_match =
                    groups.as_ref().map_or_else(whole_match_cells, |groups| groups.find_spans(line, &spans));
                // The search for groups has its own backtracking limit.
                if cells_by_match.len() < spans.len() {
                    return None;
                }
                for (span, cell_spans) in spans.iter().zip(cells_by_match) {
                    // Skip empty matches: a nullable regex has one between any two characters.
                    if !span.is_empty() || cell_spans.iter().flatten().any(|cell_span| !cell_span.is_empty()) {
                        (row.span, row.cell_spans) = (span.clone(), cell_spans);
                        emit_row(row);
                    }
                }
            }
        }
        Some(is_match)
    }
}

/// Returns `columns` with a numeric suffix, as in `line_2`, on each name that is in `reserved_names`.
pub(crate) fn rename_reserved_columns(columns: &[&str], reserved_names: &[&str]) -> Vec<String> {
    let rename = |&name: &&str| {
        let mut candidates = (2..).map(|suffix| format!("{name}_{suffix}"));
        let renamed = reserved_names.contains(&name).then(|| candidates.find(|new| !columns.contains(&new.as_str())));
        renamed.flatten().unwrap_or_else(|| name.to_owned())
    };
    columns.iter().map(rename).collect()
}
