//! The hypothesis that the document consists of stanzas: records of `Key: value` or `key = value` lines.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::LineRole;
use super::document::{Hypothesis, RowSyntax};
use crate::text::fraction::{fraction, fraction_where};
use crate::text::indentation::{is_blank, is_indented, strip_indentation};

/// Less than that of a log, whose levels and source locations also precede a colon.
const SPECIFICITY: f32 = 0.78;
const MAX_KEY_BYTES: usize = 48;
/// The fraction of the lines, and of the stanzas, that must fit the hypothesis.
const MIN_FIT_FRACTION: f32 = 0.8;

pub(crate) struct StanzaSyntax {
    pub line_syntax: KeyValueLine,
    /// The start of the first line of each stanza, or `None` if blank lines separate the stanzas.
    pub first_key: Option<String>,
}

/// The syntax of a line that is one key and its value. The key may contain spaces, and the value anything.
#[derive(Clone, Copy)]
pub(crate) struct KeyValueLine {
    separator: u8,
    /// Whether an indented line may have a key. Otherwise it continues the previous value.
    allows_indentation: bool,
}

pub(super) fn propose_layouts(lines: &[&str]) -> Vec<Hypothesis> {
    let create_hypothesis = |syntax: StanzaSyntax| Hypothesis {
        syntax: Box::new(syntax),
        column_names: vec![String::new(); 2],
        specificity: SPECIFICITY,
    };
    StanzaSyntax::detect(lines).map(create_hypothesis).into_iter().collect()
}

impl StanzaSyntax {
    fn detect(lines: &[&str]) -> Option<Self> {
        let line_syntax = KeyValueLine::detect(lines)?;
        if line_syntax.has_recurring_keys(lines.split(|line| is_blank(line))) {
            return Some(Self { line_syntax, first_key: None });
        }
        let (index, key) =
            lines.iter().enumerate().find_map(|(index, line)| Some((index, line_syntax.split_line(line)?.0)))?;
        let first_key = &lines[index][..lines[index].ceil_char_boundary(key.end + 1)];
        (line_syntax.has_recurring_keys(lines[index..].chunk_by(|_, next| !next.starts_with(first_key))))
            .then(|| Self { line_syntax, first_key: Some(first_key.to_owned()) })
    }
}

impl KeyValueLine {
    pub fn detect(lines: &[&str]) -> Option<Self> {
        let text_lines = lines.iter().copied().filter(|line| !is_blank(line) && !line.starts_with('#'));
        let (indented, unindented): (Vec<&str>, Vec<&str>) = text_lines.partition(|line| is_indented(line));
        b":=".iter().find_map(|&separator| {
            let syntax = Self { separator, allows_indentation: true };
            let are_pairs =
                |lines| fraction_where(lines, |line: &&str| syntax.split_line(line).is_some()) >= MIN_FIT_FRACTION;
            are_pairs(&unindented).then(|| Self { separator, allows_indentation: are_pairs(&indented) })
        })
    }

    /// Returns the byte ranges of the key and the value of `line`, without padding.
    #[inline]
    pub fn split_line(self, line: &str) -> Option<(Range<usize>, Range<usize>)> {
        let start = if self.allows_indentation { line.len() - strip_indentation(line).len() } else { 0 };
        let offset = start + line.as_bytes()[start..].iter().position(|&byte| byte == self.separator)?;
        let (key, value) = (line[start..offset].trim_ascii_end(), &line[offset + 1..]);
        let is_key = key.len() <= MAX_KEY_BYTES && key.starts_with(|c: char| c.is_alphabetic() || c == '_');
        // A URL and a time of day contain the separator too.
        let is_inside_value = matches!(
            line.as_bytes()[offset.checked_sub(1)?..],
            [_, _, b'/', b'/', ..] | [b'0'..=b'9', b':', b'0'..=b'9', ..]
        );
        let value_start = line.len() - value.trim_ascii_start().len();
        (is_key && !is_inside_value)
            .then(|| (start..start + key.len(), value_start..value_start + value.trim_ascii().len()))
    }

    /// Whether few keys recur inside one of `stanzas`, and two keys are in most of them.
    fn has_recurring_keys<'a>(self, stanzas: impl Iterator<Item = &'a [&'a str]>) -> bool {
        let (mut stanza_counts, mut stanza_count, mut pair_count) = (FxHashMap::<&str, usize>::default(), 0, 0);
        for stanza in stanzas {
            let keys = stanza.iter().filter_map(|line| Some(&line[self.split_line(line)?.0]));
            let keys: FxHashSet<&str> = keys.inspect(|_| pair_count += 1).collect();
            stanza_count += usize::from(!keys.is_empty());
            keys.into_iter().for_each(|key| *stanza_counts.entry(key).or_default() += 1);
        }
        let is_common = |&&count: &&usize| count > 1 && fraction(count, stanza_count) >= MIN_FIT_FRACTION;
        stanza_counts.values().filter(is_common).count() > 1
            && fraction(stanza_counts.values().sum(), pair_count) >= MIN_FIT_FRACTION
    }
}

impl RowSyntax for StanzaSyntax {
    fn describe(&self) -> String {
        "lines of a key and a value".to_owned()
    }

    fn as_stanzas(&self) -> Option<&StanzaSyntax> {
        Some(self)
    }

    fn split_line(&self, line: &str, cells: &mut [Option<Range<usize>>]) -> LineRole {
        if let Some((key, value)) = self.line_syntax.split_line(line) {
            cells.clone_from_slice(&[Some(key), Some(value)]);
            return LineRole::Row;
        }
        cells[1] = Some(line.len() - strip_indentation(line).len()..line.len());
        if is_indented(line) { LineRole::Continuation } else { LineRole::Other }
    }
}
