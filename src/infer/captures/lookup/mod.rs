//! Finds each named field by its own context, whatever the rest of the line holds.
//!
//! A whole-line regex describes the entire example, so it misses lines whose other values, keys or key order differ.
//! Its rows are the evidence for a lookup: the `scope` decides which lines should be rows, and each field gets the
//! `locator` that reproduces the known values and finds a value in most of those lines. If possible, the locators are
//! joined into a `single_regex`.

mod identifier;
mod locator;
mod scope;
mod single_regex;

use std::ops::Range;

use self::locator::{FieldLocator, list_locators};
use self::scope::{RowScope, ScopeKind};
use super::Field;
use crate::infer::label_set::LabelSet;
use crate::regex::expr::{Expr, Regex, RegexSide};
use crate::regex::matcher::{CaptureMatcher, Captures, Matcher};
use crate::text::fraction::fraction_where;

/// The fraction of the regex's rows in which a lookup must find the fields.
const MIN_RETAINED_FRACTION: f32 = 0.9;
/// The fraction of the other events' lines that must have a key for it to be a column of the whole document.
const MIN_COLUMN_FRACTION: f32 = 0.9;

/// The byte range of each field in a line; `None` for an optional field that is absent.
type FieldSpans = Vec<Option<Range<usize>>>;

/// A sampled line, and the row that the whole-line regex extracts from it.
struct SampledLine<'a> {
    text: &'a str,
    regex_row: Option<FieldSpans>,
    /// Whether the line should be a row, if it has the fields.
    is_in_scope: bool,
}

/// One regex per field, and one that selects the lines. The first match of a field's regex is its value.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct FieldLookup {
    /// `None` if every line that has all fields is a row.
    pub selector: Option<Regex>,
    pub fields: Vec<(String, Regex)>,
}

/// A compiled [`FieldLookup`].
#[derive(Debug, Clone)]
pub(crate) struct LookupMatcher {
    selector: Option<Matcher>,
    fields: Vec<Matcher>,
}

/// A better description of the rows than the whole-line regex.
pub(crate) struct LearnedLookup {
    pub lookup: FieldLookup,
    /// A whole-line regex that extracts the same rows from the sample, if there is a safe one.
    pub single_regex: Option<Regex>,
}

impl FieldLookup {
    /// Returns `None` if a regex is too large to compile.
    pub fn compile(&self) -> Option<LookupMatcher> {
        let selector = match &self.selector {
            Some(selector) => Some(Matcher::new(selector)?),
            None => None,
        };
        let fields = self.fields.iter().map(|(_, regex)| Matcher::new(regex)).collect::<Option<_>>()?;
        Some(LookupMatcher { selector, fields })
    }

    /// Returns the selector, if any, and then each field's regex with its context and its named group.
    pub fn list_regexes(&self) -> impl Iterator<Item = Regex> {
        let include_context = |(name, regex): &(String, Regex)| {
            let remove_context = |side: &RegexSide| RegexSide { context: Expr::empty(), ..side.clone() };
            let parts = [regex.before.context.clone(), regex.body.clone().capture(name), regex.after.context.clone()];
            let (before, after) = (remove_context(&regex.before), remove_context(&regex.after));
            Regex { before, body: Expr::concat(parts), after, negative_lookahead: None }
        };
        self.selector.iter().cloned().chain(self.fields.iter().map(include_context))
    }
}

impl LookupMatcher {
    /// Returns the span of each field, or `None` if `line` is not selected or lacks a field.
    pub fn find_fields(&self, line: &str) -> Option<FieldSpans> {
        if self.selector.as_ref().is_some_and(|selector| !selector.is_match(line)) {
            return None;
        }
        self.fields.iter().map(|matcher| matcher.find_iter(line).next().map(Some)).collect()
    }
}

/// Learns a lookup for the groups of `regex`. Returns `None` if none is found, or if it extracts the same rows.
pub(crate) fn learn_lookup(regex: &Regex, labels: &LabelSet<'_>) -> Option<LearnedLookup> {
    let example = labels.fields.first()?.example;
    let find_field = |name: &str| labels.fields.iter().find(|field| field.name == name && field.example == example);
    let fields: Vec<&Field<'_>> = regex.body.capture_names().into_iter().map(find_field).collect::<Option<_>>()?;
    let RowScope { kind, mut identifier, lines } = RowScope::detect(labels, &fields, &compile_row_extractor(regex)?)?;
    let locators: Vec<FieldLocator> =
        (0..fields.len()).map(|index| select_locator(&fields, index, kind, &lines, labels)).collect::<Option<_>>()?;
    let named_regexes = fields.iter().zip(&locators).map(|(field, locator)| (field.name.into(), locator.regex.clone()));
    let mut lookup = FieldLookup { selector: None, fields: named_regexes.collect() };
    if locators.iter().all(|locator| locator.is_keyed) && is_document_column(&lookup.compile()?, &lines) {
        identifier = None;
    }
    lookup.selector = identifier.as_ref().map(|identifier| identifier.to_regex(example));
    let matcher = lookup.compile()?;
    if !satisfies_labels(&matcher, labels) || !improves_rows(&matcher, kind, &lines) {
        return None;
    }
    let has_same_rows = |regex: &Regex| {
        compile_row_extractor(regex).is_some_and(|extract_row| {
            lines.iter().all(|line| extract_row(line.text) == matcher.find_fields(line.text))
        })
    };
    let single_regex = single_regex::join_locators(&fields, &locators, identifier).filter(has_same_rows);
    Some(LearnedLookup { lookup, single_regex })
}

/// Returns a function from a line to the spans of the groups of `regex`, or `None` if `regex` is not a whole line.
fn compile_row_extractor(regex: &Regex) -> Option<impl Fn(&str) -> Option<FieldSpans> + use<>> {
    let matcher = Matcher::new(regex).filter(|_| regex.is_whole_line())?;
    let capture_matcher = CaptureMatcher::new(&regex.body);
    Some(move |line: &str| {
        let mut captures = Captures::default();
        (matcher.is_match(line) && capture_matcher.match_whole(line, &mut captures))
            .then(|| captures.groups().collect())
    })
}

/// Returns the locator of `fields[index]` that reproduces its examples, agrees most with the whole-line regex, and
/// then finds a value in the most lines. Among equals, the first wins.
fn select_locator(
    fields: &[&Field<'_>],
    index: usize,
    kind: ScopeKind,
    lines: &[SampledLine<'_>],
    labels: &LabelSet<'_>,
) -> Option<FieldLocator> {
    let lines: Vec<_> = lines.iter().filter(|line| line.is_in_scope).collect();
    let known_values = collect_known_values(fields[index], index, &lines);
    let examples: Vec<_> = labels.fields.iter().filter(|field| field.name == fields[index].name).collect();
    let mut best: Option<((usize, usize), FieldLocator)> = None;
    for locator in list_locators(fields, index).into_iter().filter(|locator| kind.allows(locator)) {
        let matcher = Matcher::new(&locator.regex)?;
        let finds = |text: &str, bytes: &Range<usize>| matcher.find_iter(text).next().as_ref() == Some(bytes);
        if !examples.iter().all(|example| finds(example.example, &example.bytes)) {
            continue;
        }
        let agreement_count = known_values.iter().filter(|(text, bytes)| finds(text, bytes)).count();
        let score = (agreement_count, lines.iter().filter(|line| matcher.is_match(line.text)).count());
        // A key outweighs the whole-line regex, which may cut a value. Any other context must agree with it.
        let is_plausible =
            locator.is_keyed || agreement_count as f32 >= MIN_RETAINED_FRACTION * known_values.len() as f32;
        if is_plausible && best.as_ref().is_none_or(|(best_score, _)| score > *best_score) {
            best = Some((score, locator));
        }
        if score == (known_values.len(), lines.len()) {
            break;
        }
    }
    best.map(|(_, locator)| locator)
}

/// Returns the spans of `field`, the group at `index`, in the regex's rows. Omits those that may be only the start of a
/// value, because they end neither at whitespace nor as in the example.
fn collect_known_values<'a>(
    field: &Field<'_>,
    index: usize,
    lines: &[&SampledLine<'a>],
) -> Vec<(&'a str, Range<usize>)> {
    let terminator = field.example[field.bytes.end..].chars().next();
    let is_whole = |(text, bytes): &(&str, Range<usize>)| {
        text[bytes.end..].chars().next().is_none_or(|next| next.is_whitespace() || Some(next) == terminator)
    };
    let values = lines.iter().filter_map(|line| Some((line.text, line.regex_row.as_ref()?[index].clone()?)));
    values.filter(is_whole).collect()
}

/// Whether nearly all `lines` outside the scope have the fields too.
fn is_document_column(matcher: &LookupMatcher, lines: &[SampledLine<'_>]) -> bool {
    let other_lines: Vec<_> = lines.iter().filter(|line| !line.is_in_scope).collect();
    fraction_where(&other_lines, |line| matcher.find_fields(line.text).is_some()) >= MIN_COLUMN_FRACTION
}

fn satisfies_labels(matcher: &LookupMatcher, labels: &LabelSet<'_>) -> bool {
    labels.positives.iter().all(|example| matcher.find_fields(example.text).is_some())
        && labels.negatives.iter().all(|example| matcher.find_fields(example.text).is_none())
}

/// Whether the rows of `matcher` differ from those of the whole-line regex, as far as a scope of `kind` justifies.
fn improves_rows(matcher: &LookupMatcher, kind: ScopeKind, lines: &[SampledLine<'_>]) -> bool {
    let is_row = |line: &&SampledLine<'_>| matcher.find_fields(line.text).is_some();
    let regex_rows: Vec<_> = lines.iter().filter(|line| line.is_in_scope && line.regex_row.is_some()).collect();
    let is_justified = match kind {
        ScopeKind::Event => fraction_where(&regex_rows, is_row) >= MIN_RETAINED_FRACTION,
        _ => regex_rows.iter().all(is_row) && lines.iter().filter(is_row).all(|line| line.is_in_scope),
    };
    is_justified && lines.iter().any(|line| matcher.find_fields(line.text) != line.regex_row)
}
