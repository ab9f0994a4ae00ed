//! Captures each value in a group. A value is the text between two separators, or a longer recognized pattern.

use super::names::GroupNamer;
use super::refine::is_column;
use super::segments::{
    Cell, ExprSegment, collect_distinct_values, concat_segments, find_common_value, is_separator, matches_only,
    split_into_segments,
};
use crate::patterns::recognize_pattern;
use crate::regex::expr::{CharSet, Expr, ExprKind};
use crate::text::lexicon;
use crate::text::sample::sample_items;
use crate::text::timestamp::is_timestamp;

/// The maximum number of separator-delimited tokens in one value, as in `Mon, 02 Jan 2006 15:04:05 -0700`.
const MAX_TOKENS_PER_VALUE: usize = 9;
/// The number of rows sampled to recognize a pattern.
const MAX_SAMPLED_ROWS: usize = 24;

pub(super) fn capture_values(expr: &Expr, cells: &[Cell<'_>], namer: &mut GroupNamer<'_>) -> Expr {
    let segments = split_into_segments(expr, cells);
    let (mut parts, mut index) = (Vec::new(), 0);
    while let Some(segment) = segments.get(index) {
        // The commas of a record separate pairs, not cells.
        let cell_length = count_table_cell_segments(&segments[index..]).filter(|_| !namer.columns.has_keys);
        if cell_length.is_none() && is_separator_segment(segment) {
            let inner = segment.to_optional_body().filter(|inner| !is_separator_expr(&inner.expr));
            parts.push(
                inner.map_or(segment.expr.clone(), |inner| capture_values(&inner.expr, &inner.cells, namer).optional()),
            );
            index += 1;
            continue;
        }
        let length = cell_length
            .max((!is_separator_segment(segment)).then(|| count_value_segments(&segments[index..], namer)))
            .unwrap_or(1);
        parts.push(build_group(&segments[index..index + length], namer));
        index += length;
    }
    Expr::concat(parts)
}

fn is_separator_expr(expr: &Expr) -> bool {
    matches_only(expr, &is_separator)
}

/// Returns whether `segment` is a separator, or an optional expression that contains separators.
fn is_separator_segment(segment: &ExprSegment<'_>) -> bool {
    let has_separator = |part: &Expr| matches!(part.kind(), ExprKind::Literal(text) if text.contains(is_separator));
    let ExprKind::Repeat { body, max: Some(1), .. } = segment.expr.kind() else {
        return is_separator_expr(&segment.expr);
    };
    let parts = Expr::clone(body).into_sequence();
    !segment.is_bracketed_suffix() && parts.iter().any(|part| has_separator(part) || is_separator_expr(part))
}

/// Returns the number of leading `segments` that form one table cell, or `None` if none do or the cell has a keyword.
fn count_table_cell_segments(segments: &[ExprSegment<'_>]) -> Option<usize> {
    let is_keyword =
        |segment: &ExprSegment<'_>| segment.as_literal().is_some_and(|text| text.contains(char::is_alphabetic));
    let is_whole_cell = |&end: &usize| {
        let rows = segments[0].cells.iter().zip(&segments[end - 1].cells);
        !segments[0].cells.is_empty()
            && rows.into_iter().all(|(first, last)| Cell { end: last.end, ..*first }.is_whole_table_cell())
    };
    let length = (2..=segments.len().min(2 * MAX_TOKENS_PER_VALUE)).rfind(is_whole_cell)?;
    let has_keyword = segments[..length]
        .split(ExprSegment::is_whitespace)
        .any(|word| !word.is_empty() && word.iter().all(is_keyword));
    (!has_keyword).then_some(length)
}

/// Returns the number of leading `segments` that form one value.
fn count_value_segments(segments: &[ExprSegment<'_>], namer: &GroupNamer<'_>) -> usize {
    let is_end =
        |&end: &usize| !is_separator_segment(&segments[end - 1]) && segments.get(end).is_none_or(is_separator_segment);
    let ends: Vec<usize> = (1..=segments.len()).filter(is_end).take(MAX_TOKENS_PER_VALUE).collect();
    let joined = |end: usize| {
        let rows = segments[0].cells.iter().zip(&segments[end - 1].cells);
        rows.map(|(first, last)| Cell { end: last.end, ..*first }).collect::<Vec<_>>()
    };
    let is_pattern = |&&end: &&usize| {
        let values = collect_distinct_values(&sample_items(&joined(end), MAX_SAMPLED_ROWS));
        let is_known = || {
            values.iter().all(|value| is_timestamp(value)) || recognize_pattern(&values, namer.user_patterns).is_some()
        };
        !values.is_empty() && !namer.is_after_file_name(&segments[0].cells) && is_known()
    };
    // The colons in a time of day do not split a name such as `app.log.2024-01-31_09:30`.
    let is_timestamped_name = |&&end: &&usize| {
        let values = collect_distinct_values(&sample_items(&joined(end), MAX_SAMPLED_ROWS));
        let is_name = |value: &&str| {
            let (name, rest) = value.split_once(':').unwrap_or_default();
            let hour = &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
            is_timestamp(&format!("{hour}:{rest}")) && !value.contains(|c| c != ':' && is_separator(c))
        };
        !values.is_empty() && values.iter().all(is_name)
    };
    let pattern = ends[1..].iter().rfind(|end| is_pattern(end) || is_timestamped_name(end)).copied();
    pattern.max(ends.iter().rev().find_map(|&end| count_sentence_segments(segments, end))).unwrap_or(ends[0])
}

/// If the first `end` segments form a sentence, returns `end`, plus 1 if an optional segment continues the sentence.
/// A sentence is one value, however the regex segments it.
fn count_sentence_segments(segments: &[ExprSegment<'_>], end: usize) -> Option<usize> {
    let rest = segments
        .get(end)
        .and_then(ExprSegment::to_optional_body)
        .map(|rest| split_into_segments(&rest.expr, &rest.cells));
    let has_optional_tail = matches!(rest.as_deref(), Some([gap, text]) if gap.is_whitespace() && text.is_free_text());
    let is_keyed = segments[0].cells.iter().any(|cell| cell.before().ends_with('='));
    let is_text = |token: &[ExprSegment<'_>]| {
        !token.iter().any(is_separator_segment)
            && (token.iter().any(ExprSegment::is_free_text) || !is_column(&ExprSegment::join(token).cells))
    };
    let mut tokens = segments[..end].split(ExprSegment::is_whitespace).filter(|token| !token.is_empty());
    ((has_optional_tail || segments[end - 1].is_free_text()) && !is_keyed && tokens.all(is_text))
        .then_some(end + usize::from(has_optional_tail))
}

/// Wraps `segments` in a named group, excluding constant text around the value. A keyword gets no group.
fn build_group(segments: &[ExprSegment<'_>], namer: &mut GroupNamer<'_>) -> Expr {
    if segments.iter().all(|segment| segment.as_literal().is_some() || segment.is_whitespace()) || is_keyword(segments)
    {
        return concat_segments(segments);
    }
    let is_punctuation = |segment: &ExprSegment<'_>, kept: &str| {
        segment.as_literal().is_some_and(|text| !text.contains(|c: char| c.is_alphanumeric() || kept.contains(c)))
    };
    let is_next_to_free_text = |segment: &ExprSegment<'_>, next: &ExprSegment<'_>| {
        segment.as_literal().is_some_and(|text| text.contains(char::is_alphabetic)) && next.is_free_text()
    };
    let start =
        matches!(segments, [first, next, ..] if is_punctuation(first, "/\\-+._~") || is_next_to_free_text(first, next));
    let end = matches!(segments, [.., next, last] if is_punctuation(last, "/\\_-")
        || is_next_to_free_text(last, next)
        || last.as_literal().is_some_and(lexicon::is_unit)
            && matches_only(&next.expr, &|c| c.is_ascii_digit() || c == '.'));
    let (start, end) = (usize::from(start), segments.len() - usize::from(end));
    let value = ExprSegment::join(&segments[start..end]);
    Expr::concat([
        concat_segments(&segments[..start]),
        value.expr.capture(namer.infer_name(&value.cells)),
        concat_segments(&segments[end..]),
    ])
}

/// Returns whether `segments` match only case variants of one word, or the same lowercase word in different lines.
fn is_keyword(segments: &[ExprSegment<'_>]) -> bool {
    let is_letter = |set: &CharSet| set.len() == 2 && set.chars().all(char::is_alphabetic);
    let is_literal_or_case_pair = |segment: &ExprSegment<'_>| {
        segment.as_literal().is_some() || segment.expr.as_set().as_ref().is_some_and(is_letter)
    };
    let cells = ExprSegment::join(segments).cells;
    let word = find_common_value(&cells, |cell| (!cell.before().ends_with(['=', '"', '[', ','])).then(|| cell.text()));
    let is_constant = word.is_some_and(|word| word.chars().all(char::is_lowercase))
        && find_common_value(&cells, |cell| Some(cell.line)).is_none();
    is_constant || (segments.len() > 1 && segments.iter().all(is_literal_or_case_pair))
}
