//! Finds the parts of a regex whose generated matches a built-in pattern recognizes, however they are spelled.

use std::ops::Range;

use super::generator::{CharChoice, TextGenerator};
use super::parts::get_literal;
use crate::patterns::{TokenLattice, recognize_pattern};
use crate::regex::syntax::source_tree::{GroupKind, SourceKind, SourceNode};
use crate::text::lexer::{PatternId, Token};

/// The number of generated strings in which a pattern must be recognized.
const SAMPLE_COUNT: usize = 8;

/// A range of consecutive nodes, and the name of a built-in pattern.
type PatternWindow = (Range<usize>, &'static str);

/// Returns the disjoint, leftmost-longest windows of two or more `items` that a built-in pattern recognizes.
pub(super) fn find_pattern_windows(items: &[SourceNode]) -> Vec<PatternWindow> {
    if items.len() < 2 || items.iter().all(|item| get_literal(item).is_some()) {
        return Vec::new();
    }
    let mut generator = TextGenerator::new(CharChoice::Canonical);
    let mut list_windows =
        || generator.generate_sequence(items).map(|(text, offsets)| list_sample_windows(&text, &offsets));
    let mut windows = list_windows().unwrap_or_default();
    windows.retain(|(window, _)| is_describable(&items[window.clone()]));
    for _ in 1..SAMPLE_COUNT {
        if windows.is_empty() {
            break;
        }
        let others = list_windows().unwrap_or_default();
        windows.retain(|window| others.contains(window));
    }
    windows.sort_by_key(|(window, _)| (window.start, std::cmp::Reverse(window.end)));
    windows.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    windows
}

/// Returns the name of the built-in pattern that recognizes a match of each of `branches`.
pub(super) fn recognize_alternation(branches: &[SourceNode]) -> Option<&'static str> {
    let mut generator = TextGenerator::new(CharChoice::Canonical);
    let texts: Vec<String> = branches.iter().map(|branch| generator.generate_text(branch)).collect::<Option<_>>()?;
    Some(recognize_pattern(&texts.iter().map(String::as_str).collect::<Vec<_>>(), &[])?.name())
}

/// Whether `items` are several nodes, not all literals, that neither start nor end with a zero-width node.
fn is_describable(items: &[SourceNode]) -> bool {
    let is_zero_width = |node: &SourceNode| {
        matches!(
            node.kind,
            SourceKind::Assertion(_)
                | SourceKind::Directive
                | SourceKind::Group { kind: GroupKind::Lookaround { .. }, .. }
        )
    };
    matches!(items, [first, .., last] if !is_zero_width(first) && !is_zero_width(last))
        && items.iter().any(|item| get_literal(item).is_none())
}

/// Returns the windows whose text is a match of a built-in pattern in `text`. Node `i` starts at `offsets[i]`.
fn list_sample_windows(text: &str, offsets: &[usize]) -> Vec<PatternWindow> {
    let find_indexes =
        |offset| offsets.partition_point(|&other| other < offset)..offsets.partition_point(|&other| other <= offset);
    let tokens = TokenLattice::new(text, &[]).tokens;
    let (mut windows, mut start) = (Vec::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        for found in &token.pattern_matches {
            let PatternId::BuiltIn(name) = found.pattern_id else { continue };
            let end = start + Token::join(&tokens[index..index + found.token_count]).len();
            for first in find_indexes(start) {
                windows.extend(find_indexes(end).map(|last| (first..last, name)));
            }
        }
        start += token.text().len();
    }
    windows
}
