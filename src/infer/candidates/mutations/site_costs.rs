//! The costs that depend on a site and on the example's text there, whichever mutation is applied.

use super::alignment::Subject;
use super::sites::Site;
use crate::regex::syntax::source_tree::{GroupKind, SourceKind, SourceNode};

/// The cost of each literal or class that a mutation bypasses, and of each capture group.
const BYPASSED_LEAF_COST: f64 = 0.12;
const BYPASSED_CAPTURE_COST: f64 = 0.5;
/// The cost of a site boundary inside a word of the regex, inside a word of the example, or inside a compound.
const SPLIT_LITERAL_COST: f64 = 1.6;
const SPLIT_WORD_COST: f64 = 1.0;
const SPLIT_COMPOUND_COST: f64 = 1.0;
/// The cost of a boundary inside a number, at a site with a separator: the number would be captured in two parts.
const SPLIT_NUMBER_COST: f64 = 1.2;
/// The cost of an alternative to a word, for each letter or digit that it has fewer than [`MIN_WORD_LENGTH`].
const SHORT_ALTERNATIVE_COST: f64 = 1.5;
const MIN_WORD_LENGTH: usize = 3;
/// The estimated cost of the further mutations that an example needs: a constant, and a term per unit of distance.
const REMAINDER_COST: f64 = 2.5;
const REMAINDER_COST_PER_ERROR: f64 = 0.15;

/// Returns the estimated cost of the mutations that must follow one at `site`.
pub(super) fn estimate_remaining_cost(site: &Site<'_>) -> f64 {
    match site.remaining_distance {
        0 => 0.0,
        distance => REMAINDER_COST + REMAINDER_COST_PER_ERROR * f64::from(distance),
    }
}

/// Returns the cost of allowing a match that skips `nodes`.
pub(super) fn compute_bypass_cost(nodes: &[SourceNode]) -> f64 {
    let compute_node_cost = |node: &SourceNode| match node.kind {
        _ if is_capture(node) => BYPASSED_CAPTURE_COST,
        SourceKind::Literal(_) | SourceKind::Class(_) => BYPASSED_LEAF_COST,
        _ => 0.0,
    };
    nodes.iter().flat_map(SourceNode::descendants).map(compute_node_cost).sum()
}

/// Returns the cost of the boundaries of `site` that are inside a word.
pub(super) fn compute_split_cost(site: &Site<'_>, example: &Subject) -> f64 {
    let is_letter_at = |index: usize| site.sequence.children().get(index).is_some_and(is_letter);
    let compute_boundary_cost = |index: usize, offset: usize| {
        let [is_after_digit, is_at_digit] =
            [offset.wrapping_sub(1), offset].map(|offset| example.chars.get(offset).is_some_and(char::is_ascii_digit));
        if is_letter_at(index.wrapping_sub(1)) && is_letter_at(index) {
            let is_capital = matches!(site.sequence.children()[index].kind, SourceKind::Literal(c) if c.is_uppercase());
            if is_capital { SPLIT_WORD_COST } else { SPLIT_LITERAL_COST }
        } else if is_after_digit && is_at_digit && site.get_nodes().iter().any(is_separator) {
            SPLIT_NUMBER_COST
        } else if example.is_word_boundary(offset) || is_at_digit || site.window.is_empty() {
            0.0
        } else {
            SPLIT_WORD_COST
        }
    };
    compute_boundary_cost(site.indexes.start, site.window.start)
        + compute_boundary_cost(site.indexes.end, site.window.end)
}

/// Returns the cost of the window of `site` as an alternative to `siblings`. An alternative to words should be a word.
pub(super) fn compute_alternative_cost(site: &Site<'_>, siblings: &[SourceNode], example: &Subject) -> f64 {
    let split_cost = compute_split_cost(site, example);
    if siblings
        .iter()
        .flat_map(SourceNode::descendants)
        .filter(|node| is_letter(node))
        .nth(MIN_WORD_LENGTH - 1)
        .is_none()
    {
        return split_cost;
    }
    let word_length = example.chars[site.window.clone()].iter().filter(|c| c.is_alphanumeric()).count();
    let offsets = [site.window.start, site.window.end];
    let split_count = offsets.into_iter().filter(|&offset| !example.is_compound_boundary(offset)).count();
    split_cost
        + SPLIT_COMPOUND_COST * split_count as f64
        + SHORT_ALTERNATIVE_COST * MIN_WORD_LENGTH.saturating_sub(word_length) as f64
}

pub(super) fn is_capture(node: &SourceNode) -> bool {
    matches!(node.kind, SourceKind::Group { kind: GroupKind::Capture { .. }, .. })
}

pub(super) fn is_separator(node: &SourceNode) -> bool {
    matches!(node.kind, SourceKind::Literal(c) if !c.is_alphanumeric())
}

pub(super) fn is_letter(node: &SourceNode) -> bool {
    matches!(node.kind, SourceKind::Literal(c) if c.is_alphabetic())
}
