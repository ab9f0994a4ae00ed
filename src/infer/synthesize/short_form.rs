//! The short form: reduces a whole-line regex to a subsequence that matches the same lines of the document.

use std::ops::Range;

use crate::regex::backtracking;
use crate::regex::expr::length::estimate_rendered_length;
use crate::regex::expr::measure::edge;
use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex, RegexSide};
use crate::regex::matcher::bit_parallel::{BitParallelMatcher, PositionSet};
use crate::text::direction::StringEnd;
use crate::text::lexer::{is_word_char, split_runs};

/// A phrase is extended to about this length even if a shorter one suffices, since users read and reuse it.
const TARGET_PHRASE_LENGTH: usize = 20;
const MAX_PHRASE_ATTEMPTS: usize = 6;
/// Up to this length, one contiguous range of segments is preferred to several.
const MAX_RANGE_LENGTH: usize = 25;
/// A shorter regex is not informative, unless it is anchored at the start of the line.
const MIN_READABLE_LENGTH: usize = 6;
/// A regex with more segments than this is not shortened.
const MAX_SEGMENTS: usize = 200;

/// The segments of a whole-line regex. A short form keeps some of them, with `.*` in place of each omitted range.
struct Shortener<'s> {
    matcher: &'s BitParallelMatcher,
    /// The first and the last are empty, and represent the line anchors.
    segments: Vec<Expr>,
    /// All positions in the lines that the full regex does not match and its negative lookahead does not exclude.
    negative_positions: PositionSet,
    anchor_positions: [PositionSet; 2],
}

/// Returns a short regex that matches exactly the lines of `matcher` that `full` matches.
pub(crate) fn shorten_regex(full: &Regex, matcher: &BitParallelMatcher) -> Regex {
    let uncaptured = Regex { body: full.body.without_captures(), ..full.clone() };
    let mut segments = vec![Expr::empty()];
    segments.extend(uncaptured.body.clone().into_sequence().into_iter().flat_map(split_literal));
    segments.push(Expr::empty());
    if segments.len() > MAX_SEGMENTS {
        return uncaptured;
    }
    let any = Expr::class(CharSet::any()).star();
    let mut lines = matcher.find_matching_lines(&Regex { body: any.clone(), ..uncaptured.clone() });
    lines.difference_with(&matcher.find_matching_lines(&uncaptured));
    let negative_positions = matcher.collect_line_positions(&lines);
    let anchor = |end| matcher.match_side(&RegexSide { boundary: Boundary::Line, ..RegexSide::default() }, end);
    let shortener = Shortener {
        matcher,
        segments,
        negative_positions,
        anchor_positions: [anchor(StringEnd::Start), anchor(StringEnd::End)],
    };
    let kept = shortener
        .find_phrase()
        .or_else(|| shortener.find_shortest_range())
        .map_or_else(|| shortener.minimize_segments(), |kept| kept.collect());
    let mut short = shortener.build_regex(&shortener.extend_for_readability(kept));
    if full.negative_lookahead.is_some() && short.before.boundary != Boundary::Line {
        (short.before.boundary, short.body) = (Boundary::Line, Expr::concat([any, short.body]));
    }
    backtracking::make_safe(Regex { negative_lookahead: full.negative_lookahead.clone(), ..short })
        .filter(|short| short.body != Expr::empty())
        .unwrap_or(uncaptured)
}

impl Shortener<'_> {
    /// Returns a sufficient range of literal segments, preferring those with the most letters and spaces.
    fn find_phrase(&self) -> Option<Range<usize>> {
        let text = |segment_index: usize| {
            if let ExprKind::Literal(text) = self.segments[segment_index].kind() { text.as_str() } else { "" }
        };
        let is_word = |segment_index: &usize| text(*segment_index).starts_with(char::is_alphabetic);
        let phrase_from = |start: usize| {
            let mut total_length = 0;
            let within = (start..self.segments.len()).take_while(|&segment_index| {
                total_length += estimate_rendered_length(&self.segments[segment_index]);
                !text(segment_index).is_empty() && (total_length <= TARGET_PHRASE_LENGTH || segment_index == start)
            });
            start..within.filter(is_word).last().unwrap_or(start) + 1
        };
        let mut phrases: Vec<Range<usize>> = (0..self.segments.len()).filter(is_word).map(phrase_from).collect();
        let score_char = |c: char| if c == ' ' || c.is_alphabetic() { 1 } else { -2 };
        phrases.sort_by_cached_key(|phrase| {
            -phrase.clone().flat_map(|segment_index| text(segment_index).chars()).map(score_char).sum::<i32>()
        });
        let is_long_enough = |phrase: &Range<usize>| {
            phrase.clone().map(|segment_index| text(segment_index).len()).sum::<usize>() >= TARGET_PHRASE_LENGTH / 3
        };
        phrases
            .into_iter()
            .filter(is_long_enough)
            .take(MAX_PHRASE_ATTEMPTS)
            .find(|phrase| self.is_sufficient(&phrase.clone().collect::<Vec<_>>()))
    }

    /// Returns the shortest sufficient range of segments, with a length penalty unless it starts at the line anchor.
    fn find_shortest_range(&self) -> Option<Range<usize>> {
        let (mut best, mut limit) = (None, MAX_RANGE_LENGTH);
        for start in (0..self.segments.len())
            .filter(|&segment_index| segment_index == 0 || !self.segments[segment_index].is_nullable())
        {
            let (mut reached, mut total_length) = (self.negative_positions.clone(), if start == 0 { 0 } else { 4 });
            for segment_index in start..self.segments.len() {
                total_length += estimate_rendered_length(&self.segments[segment_index]);
                if total_length > limit {
                    break;
                }
                reached = self.advance_over_segment(segment_index, reached);
                if reached.is_clear() && !self.segments[start..=segment_index].iter().all(Expr::is_nullable) {
                    (best, limit) = (Some(start..segment_index + 1), total_length.saturating_sub(1));
                    break;
                }
            }
        }
        best
    }

    /// Returns the segment indexes left after removing ever smaller chunks, from the end, while the rest is sufficient.
    fn minimize_segments(&self) -> Vec<usize> {
        let mut kept: Vec<usize> = (0..self.segments.len()).collect();
        for size in (0..self.segments.len().ilog2()).rev().map(|power| 1 << power) {
            for start in (0..kept.len()).step_by(size).rev() {
                let trial = [&kept[..start], kept.get(start + size..).unwrap_or_default()].concat();
                let cost = |kept: &[usize]| estimate_rendered_length(&self.build_regex(kept).body);
                if cost(&trial) <= cost(&kept)
                    && self.is_sufficient(&trial)
                    && backtracking::check(&self.build_regex(&trial)).is_ok()
                {
                    kept = trial;
                }
            }
        }
        kept
    }

    /// Adds adjacent segments to `kept` until it has `MIN_READABLE_LENGTH` and no range ends in a space or a hyphen.
    fn extend_for_readability(&self, mut kept: Vec<usize>) -> Vec<usize> {
        let has_dangling_separator = |segment_index: usize, end: StringEnd| {
            [' ', '-'].iter().any(|&c| edge(&self.segments[segment_index], end).contains(c))
        };
        loop {
            let total_length = estimate_rendered_length(&self.build_regex(&kept).body);
            let neighbors = kept.iter().flat_map(|&segment_index| {
                [
                    (segment_index, segment_index + 1, StringEnd::End),
                    (segment_index, segment_index.wrapping_sub(1), StringEnd::Start),
                ]
            });
            let mut extensions = neighbors.filter(|&(segment_index, next, end)| {
                (1..self.segments.len() - 1).contains(&next)
                    && !kept.contains(&next)
                    && total_length + estimate_rendered_length(&self.segments[next]) <= MAX_RANGE_LENGTH
                    && ((total_length < MIN_READABLE_LENGTH && kept[0] > 0)
                        || (has_dangling_separator(segment_index, end) && (end == StringEnd::Start || kept[0] > 0)))
            });
            let Some((_, next, _)) = extensions.next() else { return kept };
            kept.insert(kept.partition_point(|&segment_index| segment_index < next), next);
        }
    }

    fn is_sufficient(&self, kept: &[usize]) -> bool {
        let any = Expr::class(CharSet::any()).star();
        let runs = kept.chunk_by(|a, b| a + 1 == *b).enumerate();
        let reached = runs.fold(self.negative_positions.clone(), |reached, (index, run)| {
            let reached = if index > 0 { self.matcher.advance(&any, reached, StringEnd::Start) } else { reached };
            run.iter().fold(reached, |reached, &segment_index| self.advance_over_segment(segment_index, reached))
        });
        reached.is_clear()
    }

    fn advance_over_segment(&self, segment_index: usize, mut from: PositionSet) -> PositionSet {
        if segment_index == 0 || segment_index + 1 == self.segments.len() {
            from.intersect_with(&self.anchor_positions[segment_index.min(1)]);
        }
        self.matcher.advance(&self.segments[segment_index], from, StringEnd::Start)
    }

    fn build_regex(&self, kept: &[usize]) -> Regex {
        let side = |anchor: usize| RegexSide {
            boundary: if kept.contains(&anchor) { Boundary::Line } else { Boundary::Open },
            ..RegexSide::default()
        };
        let parts = kept.iter().enumerate().flat_map(|(index, &segment_index)| {
            let skips = index > 0 && kept[index - 1] + 1 < segment_index;
            skips.then(|| Expr::class(CharSet::any()).star()).into_iter().chain([self.segments[segment_index].clone()])
        });
        Regex { before: side(0), after: side(self.segments.len() - 1), ..Regex::line(Expr::concat(parts)) }
    }
}

/// Splits a literal `part` into words and other characters. Any other expression is one segment.
fn split_literal(part: Expr) -> Vec<Expr> {
    let ExprKind::Literal(text) = part.kind() else { return vec![part] };
    split_runs(text, is_word_char, |c| c != ' ').map(Expr::literal).collect()
}
