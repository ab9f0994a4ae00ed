//! The region of a pair between its unchanged prefix and suffix. Everything here takes linear time.

use std::ops::Range;

use super::Pair;
use super::edit_template::{EditTemplate, TemplateSegment};
use super::text::{collect_words, has_letter, is_balanced, shares_word};
use crate::regex::expr::{Boundary, Casing, CharSet, Expr, Regex, RegexSide, ReplacementPart, Substitution};
use crate::text::lexer::{is_word_char, split_runs};

/// The cost of a template that types the whole new region, if that has no word of the old region.
const TYPED_REGION_COST: f32 = 1.0;
/// The cost of a template that types text which it could copy.
pub(super) const VERBATIM_COST: f32 = 5.0;

impl<'a> Pair<'a> {
    /// Returns the changed byte range of `from`, and the text that replaces it.
    fn find_changed_region(&self) -> (Range<usize>, &'a str) {
        let (prefix_bytes, suffix_bytes) = self.measure_unchanged_affixes();
        (prefix_bytes..self.from.len() - suffix_bytes, &self.to[prefix_bytes..self.to.len() - suffix_bytes])
    }

    /// Returns the changed region, extended over the adjacent characters that satisfy `is_member`.
    fn extend_changed_region(&self, is_member: fn(char) -> bool) -> Self {
        let region = self.find_changed_region().0;
        let start = self.from[..region.start].trim_end_matches(is_member).len();
        let suffix_bytes = self.from[region.end..].trim_start_matches(is_member).len();
        Self {
            from: &self.from[start..self.from.len() - suffix_bytes],
            to: &self.to[start..self.to.len() - suffix_bytes],
        }
    }

    /// If the pair only types letters into one identifier, returns the identifier before and after.
    pub(super) fn find_extended_identifier(&self) -> Option<Self> {
        let is_identifier_char = |c: char| is_word_char(c) || c == '-';
        let (region, typed_text) = self.find_changed_region();
        let identifier = self.extend_changed_region(is_identifier_char);
        let is_extension = region.is_empty() && has_letter(typed_text) && typed_text.chars().all(is_identifier_char);
        (is_extension && has_letter(identifier.from)).then_some(identifier)
    }

    /// Whether the pair is an edit whose output has several words, all from its input.
    pub(crate) fn only_rearranges_words(&self) -> bool {
        let (old_words, new_words) = (collect_words(self.from), collect_words(self.to));
        self.is_edit() && new_words.len() > 1 && new_words.is_subset(&old_words)
    }

    /// Returns the plain find-and-replace operations that reproduce the pair, in whole words.
    pub(crate) fn list_literal_changes(&self) -> Vec<Self> {
        let [old_runs, new_runs] =
            [self.from, self.to].map(|text| split_runs(text, is_word_char, |_| false).collect::<Vec<_>>());
        if old_runs.len() == new_runs.len() {
            let runs = old_runs.into_iter().zip(new_runs).map(|(from, to)| Self { from, to });
            return runs.filter(Self::is_edit).collect();
        }
        let regions = [self.extend_changed_region(is_word_char), self.extend_changed_region(|c| c != ' '), *self];
        regions.into_iter().find(|region| !region.from.is_empty()).into_iter().collect()
    }

    /// Returns the substitution of `to` for each occurrence of `from` that splits no word.
    pub(crate) fn to_literal_substitution(self) -> Substitution {
        let word_chars = CharSet::unicode_word();
        let build_side = |outermost: Option<char>| RegexSide {
            context: Expr::empty(),
            boundary: match outermost.is_some_and(|c| word_chars.contains(c)) {
                true => Boundary::NotNextTo(word_chars.clone()),
                false => Boundary::Open,
            },
        };
        let regex = Regex {
            before: build_side(self.from.chars().next()),
            body: Expr::literal(self.from),
            after: build_side(self.from.chars().next_back()),
            negative_lookahead: None,
        };
        let mut output = Vec::new();
        ReplacementPart::Text(self.to.to_owned()).join(&mut output);
        Substitution { regex, output }
    }
}

/// Returns the template that wraps or overwrites the changed region of `pair`, with its cost.
pub(super) fn derive_region_template(pair: Pair<'_>) -> (EditTemplate<'_>, f32) {
    let (region, new_text) = pair.find_changed_region();
    let old_text = &pair.from[region.clone()];
    if old_text.is_empty() {
        let mut template = EditTemplate::verbatim(old_text, new_text);
        template.segments.clear();
        template.splits_token.pop();
        return (template, TYPED_REGION_COST);
    }
    if let Some((opener, closer)) = new_text.split_once(old_text) {
        let mut output = Vec::new();
        ReplacementPart::Text(opener.to_owned()).join(&mut output);
        output.push(ReplacementPart::Group(0, Casing::Same));
        ReplacementPart::Text(closer.to_owned()).join(&mut output);
        let segments = vec![TemplateSegment { text: balance_region(pair.from, region), is_kept: true }];
        return (EditTemplate { segments, output, splits_token: vec![false; 2] }, TYPED_REGION_COST);
    }
    let placeholder = find_repeated_placeholder(old_text, new_text);
    let (old_text, new_text) = placeholder.map_or((old_text, new_text), |first| (first.from, first.to));
    let cost = if shares_word(old_text, new_text) { VERBATIM_COST } else { TYPED_REGION_COST };
    (EditTemplate::verbatim(old_text, new_text), cost)
}

/// Returns the text of `region` in `line`, with an adjacent character if that balances its brackets. A bracket of a
/// wrapped value is outside the changed region if the wrapper has the same one.
fn balance_region(line: &str, Range { start, end }: Range<usize>) -> &str {
    let extended_start = start.saturating_sub(1);
    let ranges = [start..end, start..end + 1, extended_start..end, extended_start..end + 1];
    ranges.into_iter().filter_map(|range| line.get(range)).find(|text| is_balanced(text)).unwrap_or(&line[start..end])
}

/// If `new_text` starts and ends with one placeholder, and has unchanged text after the first, returns the first
/// replaced value and that placeholder.
fn find_repeated_placeholder<'a>(old_text: &'a str, new_text: &'a str) -> Option<Pair<'a>> {
    const MAX_PLACEHOLDER_BYTES: usize = 32;
    (1..=MAX_PLACEHOLDER_BYTES.min(new_text.len() / 2)).rev().find_map(|length| {
        let placeholder = new_text.get(..length)?;
        let unchanged_text = new_text[length..].strip_suffix(placeholder)?.split(placeholder).next()?;
        let value = old_text.split_once(unchanged_text)?.0;
        (!unchanged_text.is_empty() && !value.is_empty()).then_some(Pair { from: value, to: placeholder })
    })
}
