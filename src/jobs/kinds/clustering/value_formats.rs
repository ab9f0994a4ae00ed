//! Clusters a column of values by format. A format is split by a finer one only if most of its values agree on that,
//! so that outliers get their own kinds.

use rustc_hash::FxHashMap;

use super::line_counts::LineGroupCounts;
use super::{Cluster, ClusterList, KindId, LogTemplate};
use crate::patterns::recognize_pattern;
use crate::text::fraction::{fraction, fraction_where};
use crate::text::lexer::{LetterCase, TokenClass, WordType, split_words, tokenize};
use crate::text::lexicon;
use crate::text::numeral::Numeral;
use crate::text::sample::{sample_items, sort_distinct};
use crate::text::shape::{Granularity, hash_shape};

const MAX_VALUE_BYTES: usize = 100;
/// The minimum fraction of lines that must be values for the input to be a column.
const MIN_VALUE_FRACTION: f32 = 0.85;
/// A format is split if more than this fraction of its values share one finer format.
const MAJORITY_FRACTION: f32 = 0.5;

/// Whether `lines` are values rather than log messages: short, and neither sentences nor table rows.
pub(super) fn is_value_column(lines: &[&str]) -> bool {
    let non_blank: Vec<&str> =
        lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).take(20_000).collect();
    let is_value = |line: &&str| {
        if line.len() > MAX_VALUE_BYTES
            || line.split_ascii_whitespace().count() > 5
            || line.contains(['\t', '=', '|', '{'])
        {
            return false;
        }
        let mut words = Vec::new();
        split_words(line, &mut words);
        let is_prose = words.iter().filter(|word| word.is_textual()).any(|word| {
            let text = &line[word.bytes()];
            (word.word_type == WordType::Alphabetic && word.case == LetterCase::Lower)
                || (text.len() > 1 && lexicon::is_severity(text))
        });
        !line.contains(' ') || !is_prose
    };
    fraction_where(&sample_items(&non_blank, 200), is_value) >= MIN_VALUE_FRACTION
}

/// Hashes the character classes of `value`, and whether each of its numbers starts with 0.
pub(super) fn hash_value_shape(value: &str) -> u64 {
    hash_shape(value.chars(), Granularity::NumberFormats)
}

/// The number of granularities at which a value's format is computed, from coarse to fine.
const GRANULARITY_COUNT: usize = 3;

/// Stores, for each format seen, either that it is split by the next finer granularity, or its kind.
#[derive(Default)]
pub(super) struct FormatClusterer {
    is_split: [FxHashMap<String, bool>; GRANULARITY_COUNT - 1],
    kinds: FxHashMap<String, KindId>,
}

impl FormatClusterer {
    /// Returns the kind of each group in `new_groups`.
    pub fn assign_kinds(&mut self, new_groups: &LineGroupCounts<'_, '_>, clusters: &mut ClusterList) -> Vec<KindId> {
        let values: Vec<ValueFormats> = new_groups
            .iter_prefixes()
            .zip(&new_groups.groups)
            .map(|(text, line_group)| ValueFormats::new(text, line_group.count))
            .collect();
        let mut granularities = vec![0; values.len()];
        for (granularity, is_split) in self.is_split.iter_mut().enumerate() {
            let mut groups: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
            for index in (0..values.len()).filter(|&index| granularities[index] == granularity) {
                groups.entry(&values[index].formats[granularity]).or_default().push(index);
            }
            for (format, group) in groups {
                let known = is_split.get(format).copied();
                let should_split = known
                    .unwrap_or_else(|| has_majority_format(group.iter().map(|&index| &values[index]), granularity + 1));
                if !clusters.is_full() {
                    is_split.insert(format.to_owned(), should_split);
                }
                group.iter().for_each(|&index| granularities[index] += usize::from(should_split));
            }
        }
        let assign_kind = |(value, granularity): (&ValueFormats, usize)| {
            let format = &value.formats[granularity];
            match self.kinds.get(format) {
                Some(&kind) => kind,
                None if clusters.is_full() => clusters.get_unclustered(),
                None => *self.kinds.entry(format.clone()).or_insert(clusters.add(Cluster::Format(format.clone()))),
            }
        };
        values.iter().zip(granularities).map(assign_kind).collect()
    }
}

/// Whether most of `values` have one format at `granularity`. Quantities are never split by their digit counts.
fn has_majority_format<'v>(values: impl Iterator<Item = &'v ValueFormats>, granularity: usize) -> bool {
    let (mut counts, mut is_code) = (FxHashMap::<&str, usize>::default(), false);
    for value in values {
        *counts.entry(&value.formats[granularity]).or_default() += value.count;
        is_code |= !value.is_quantity;
    }
    let (max_count, total_count) = (counts.values().copied().max().unwrap_or(0), counts.values().sum());
    (is_code || granularity < GRANULARITY_COUNT - 1) && fraction(max_count, total_count) > MAJORITY_FRACTION
}

struct ValueFormats {
    /// By granularity: punctuation (`<id>-<id>`), then letter case and numbers (`Aa-<number>`), then digit counts
    /// (`Aa-999`).
    formats: [String; GRANULARITY_COUNT],
    count: usize,
    is_quantity: bool,
}

impl ValueFormats {
    fn new(text: &str, count: usize) -> Self {
        let trimmed = text.trim();
        let start = text.len() - text.trim_start().len();
        let mut formats: [String; GRANULARITY_COUNT] = Default::default();
        // Digit counts are significant in a date or a time, but not in an address or a path.
        match recognize_pattern(&[trimmed], &[])
            .filter(|pattern| pattern.is_free_form() || matches!(pattern.name(), "uuid" | "ipv4" | "ipv6" | "mac"))
        {
            Some(pattern) => formats.fill(format!("<{}>", pattern.name())),
            None => tokenize(trimmed).for_each(|token| {
                let (text, is_word) = (token.text(), token.class.is_alphanumeric());
                let symbol = match token.class {
                    TokenClass::Digits => "<n>",
                    TokenClass::Lower => "a",
                    TokenClass::Upper => "A",
                    TokenClass::Title => "Aa",
                    TokenClass::Ideograph if formats[1].ends_with('字') => return,
                    TokenClass::Ideograph => "字",
                    TokenClass::Space if text.len() > 1 => "␣␣",
                    TokenClass::Space | TokenClass::Symbol => text,
                };
                if !is_word || !formats[0].ends_with("<id>") {
                    formats[0].push_str(if is_word { "<id>" } else { symbol });
                }
                formats[1].push_str(symbol);
                formats[2].push_str(&if token.class == TokenClass::Digits {
                    "9".repeat(token.char_count)
                } else {
                    symbol.to_owned()
                });
            }),
        }
        let get_space_marker = |is_present: bool| if is_present { "␣" } else { "" };
        let formats = formats.map(|format| {
            [get_space_marker(start > 0), &format, get_space_marker(start + trimmed.len() < text.len())].concat()
        });
        let amount = trimmed.trim_matches(|c: char| !c.is_ascii_digit() && !c.is_alphabetic());
        let is_padded = amount.starts_with('0') && amount[1..].starts_with(|c: char| c.is_ascii_digit());
        Self { formats, count, is_quantity: Numeral::parse(amount).is_some() && !is_padded }
    }
}

/// Returns a template of `format`, or of the text of `samples` if they are all equal.
pub(super) fn build_format_template(format: &str, samples: &[&str]) -> LogTemplate {
    match sort_distinct(samples.iter().copied())[..] {
        [only] if only.trim() == only && !only.contains("  ") => LogTemplate::from_messages(&[only]),
        _ => LogTemplate::from_label(&format.replace("<n>", "<number>")),
    }
}
