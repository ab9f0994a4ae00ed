//! The negative lookaheads that reject a counter-example: by a pattern of its class, or by its text.

use std::ops::Range;

use super::combine::unite_sides;
use super::sample::CorrectionSample;
use super::token_patterns::{
    TokenPattern, list_adjacent_patterns, list_infix_patterns, list_line_end_patterns, list_line_start_patterns,
};
use crate::infer::synthesize::build_negative_lookahead;
use crate::regex::expr::{Boundary, CharSet, Expr, Regex, RegexSide};
use crate::text::direction::StringEnd;
use crate::text::lexer::is_word_char;
use crate::text::sample::sort_distinct;

/// The maximum number of exclusions of each kind: by the start, by the end, and by an infix of the rest of the line.
const MAX_EXCLUSIONS_PER_KIND: [usize; 3] = [12, 4, 10];

/// Returns the lookaheads that match at the start of the first negative example and of no positive example.
pub(super) fn list_exclusions(sample: &CorrectionSample) -> Vec<TokenPattern> {
    let Some(negative) = sample.negatives.first() else { return Vec::new() };
    let rest = sample.get_rest_of_line(negative);
    let is_exclusive = |infix: &str| !sample.positives.iter().any(|it| sample.get_rest_of_line(it).contains(infix));
    let kinds = [
        if sample.are_fragments {
            list_adjacent_patterns(rest, StringEnd::End)
        } else {
            list_line_start_patterns(rest)
        },
        list_line_end_patterns(rest),
        list_infix_patterns(rest, is_exclusive),
    ];
    let spares_positives = |pattern: &TokenPattern| {
        let positions = sample.match_side(&pattern.side, StringEnd::End);
        !sample.positives.iter().any(|positive| positions[positive.start])
    };
    let select =
        |(patterns, limit): (Vec<TokenPattern>, usize)| patterns.into_iter().filter(spares_positives).take(limit);
    kinds.into_iter().zip(MAX_EXCLUSIONS_PER_KIND).flat_map(select).collect()
}

/// Returns `regex` with `lookahead` as a further alternative of its negative lookahead.
pub(super) fn add_exclusion(regex: &Regex, lookahead: &RegexSide) -> Regex {
    let united = regex.negative_lookahead.as_ref().map(|earlier| unite_sides(earlier, lookahead, StringEnd::End));
    Regex { negative_lookahead: Some(united.unwrap_or_else(|| lookahead.clone())), ..regex.clone() }
}

/// Returns a lookahead for only `negatives`. It excludes a fragment by its text, unless a positive example or one of
/// the `kept` matches starts with that text too: then by the rest of its line.
pub(super) fn build_exception(
    sample: &CorrectionSample,
    negatives: &[Range<usize>],
    kept: &[Range<usize>],
) -> Option<RegexSide> {
    let texts = sort_distinct(negatives.iter().map(|negative| sample.get_text(negative)));
    let kept_rests = kept.iter().chain(&sample.positives).map(|range| sample.get_rest_of_line(range));
    let is_word_prefix = |text: &&str| {
        kept_rests.clone().any(|rest| rest.strip_prefix(*text).is_some_and(|rest| !rest.starts_with(is_word_char)))
    };
    if sample.are_fragments && !texts.is_empty() && !texts.iter().any(is_word_prefix) {
        return Some(RegexSide { context: Expr::one_of(&texts), boundary: Boundary::NotNextTo(CharSet::word()) });
    }
    let rests = sort_distinct(negatives.iter().map(|negative| sample.get_rest_of_line(negative)));
    build_negative_lookahead(&[], &rests, kept_rests)
}
