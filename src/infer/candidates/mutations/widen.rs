//! fAST's mutations as text edits: each makes the regex accept more of an example that it does not match.

use super::alignment::{Alignment, Subject};
use super::classes::{Source, expand_to_ranges, split_repeat};
use super::edit::{Mutation, TextEdit};
use super::generalize::{format_fixed_width, generalize_text};
use super::site_costs::{
    compute_alternative_cost, compute_bypass_cost, compute_split_cost, estimate_remaining_cost, is_capture, is_letter,
    is_separator,
};
use super::sites::{Site, find_sites};
use crate::regex::expr::CharSet;
use crate::regex::syntax::source_tree::{GroupKind, SourceKind, SourceNode};

// The base cost of each mutation.
const COUNT_COST: f64 = 2.0;
const CLASS_COST: f64 = 2.0;
const BRANCH_COST: f64 = 2.4;
const OPTIONAL_COST: f64 = 2.6;
const INSERTION_COST: f64 = 3.0;
const ALTERNATION_COST: f64 = 3.8;
const ASSERTION_REMOVAL_COST: f64 = 7.0;
/// The cost of the last resort: a top-level branch that matches only the example.
pub(super) const EXACT_BRANCH_COST: f64 = 14.0;

/// The cost of a mutation after which a node can consume the text of the adjacent node.
const OVERLAP_COST: f64 = 1.8;
/// The cost of an optional part or an unrelated alternative at an unanchored end, where it barely constrains a match.
const UNCONSTRAINED_END_COST: f64 = 1.5;
/// The cost of a new alternative that also occurs in examples that already match, so does not distinguish this one.
const COMMON_TEXT_COST: f64 = 1.5;
const MIN_SHARED_AFFIX_LENGTH: usize = 3;
/// The cost of each word after the first in an inserted part.
const EXTRA_WORD_COST: f64 = 0.4;
/// The cost of a run that starts to accept whitespace.
const WHITESPACE_COST: f64 = 1.2;
/// The cost that breaks ties between equivalent sites.
const TIE_BREAK_COST: f64 = 0.05;
/// The cost of each character or range that is added to a class.
const MEMBER_COST: f64 = 0.5;
/// The cost of a literal that starts to accept a character of another kind: a letter for a separator, or the reverse.
const MIXED_CLASS_COST: f64 = 3.0;
/// The cost of an optional part that ends with a capture group's separator, so that a later group takes its value.
const SHIFTED_CAPTURE_COST: f64 = 1.0;

/// Returns the mutations of `tree` for `example`, each with the estimated cost of the mutations that must follow it.
pub(super) fn propose_widenings(
    source: Source<'_>,
    tree: &SourceNode,
    example: &Subject,
    matching_examples: &[&Subject],
) -> Vec<(Mutation, f64)> {
    let mut proposals = vec![(add_exact_branches(source, &[example]), 0.0)];
    let is_leaf = |node: &&SourceNode| matches!(node.kind, SourceKind::Literal(_) | SourceKind::Class(_));
    let leaves: &Vec<&SourceNode> = &tree.descendants().filter(is_leaf).collect();
    for site in find_sites(tree, &Alignment::new(tree, example, true)) {
        let (text, remainder) = (&example.chars[site.window.clone()], estimate_remaining_cost(&site));
        let mut widener =
            Widener { source, tree, leaves, site, example, text, matching_examples, mutations: Vec::new() };
        widener.propose_mutations();
        proposals.extend(widener.mutations.into_iter().map(|mutation| (mutation, remainder)));
    }
    proposals
}

/// Returns the mutation that adds a top-level branch for each of `examples`, which matches only that example.
pub(super) fn add_exact_branches(source: Source<'_>, examples: &[&Subject]) -> Mutation {
    let format_branch = |example: &&Subject| {
        format!("{}^{}$", source.syntax.get_or_operator(), source.syntax.format_literal(&example.chars))
    };
    let branches: String = examples.iter().map(format_branch).collect();
    Mutation::new(EXACT_BRANCH_COST * examples.len() as f64, [TextEdit::insert(source.text.len(), branches)])
}

/// Proposes the mutations at one site.
struct Widener<'a> {
    source: Source<'a>,
    tree: &'a SourceNode,
    /// The literals and classes of `tree`, in source order.
    leaves: &'a [&'a SourceNode],
    site: Site<'a>,
    example: &'a Subject,
    /// The substring of `example` that the site must match.
    text: &'a [char],
    matching_examples: &'a [&'a Subject],
    mutations: Vec<Mutation>,
}

impl Widener<'_> {
    fn propose_mutations(&mut self) {
        let nodes = self.site.get_nodes();
        let is_fixed = |node: &SourceNode| {
            matches!(
                node.kind,
                SourceKind::Assertion(_)
                    | SourceKind::Directive
                    | SourceKind::Group { kind: GroupKind::Lookaround { .. }, .. }
            )
        };
        match nodes {
            [] if self.text.is_empty() => {}
            [] => self.insert_optional_part(),
            [node @ SourceNode { kind: SourceKind::Assertion(_), .. }] if self.text.is_empty() => {
                self.push(ASSERTION_REMOVAL_COST, [TextEdit::replace(node.range.clone(), "")]);
            }
            _ if nodes.iter().any(is_fixed) => {}
            _ if self.text.is_empty() => self.make_optional(),
            [node] => {
                self.widen_node(node);
                self.add_alternative();
            }
            _ => self.add_alternative(),
        }
    }

    fn push(&mut self, cost: f64, edits: impl IntoIterator<Item = TextEdit>) {
        // Of equivalent sites the last is preferred, so that the earlier groups capture what they did before.
        let relative_offset = self.site.get_source_range().start as f64 / self.source.text.len().max(1) as f64;
        self.mutations.push(Mutation::new(cost + TIE_BREAK_COST * (1.0 - relative_offset), edits));
    }

    fn insert_optional_part(&mut self) {
        let syntax = self.source.syntax;
        // Text that continues a word belongs inside that word's group, and text after a delimiter outside it.
        let is_nested = !std::ptr::eq(self.site.sequence, self.tree);
        let joining_char = self.text[if is_nested && self.site.indexes.start == 0 { self.text.len() - 1 } else { 0 }];
        let continues_word = joining_char.is_alphanumeric() && !self.text.contains(&' ');
        let nesting_cost = if is_nested == continues_word { 0.0 } else { MEMBER_COST };
        let word_count = self.text.split(|c| c.is_whitespace()).filter(|word| !word.is_empty()).count();
        let length_cost = EXTRA_WORD_COST * word_count.saturating_sub(1) as f64;
        let cost = INSERTION_COST + nesting_cost + length_cost + compute_split_cost(&self.site, self.example);
        for (form, form_cost) in generalize_text(self.text, syntax) {
            let is_one_char = self.text.len() == 1 && form == syntax.format_literal(self.text);
            let atom = if is_one_char { form } else { syntax.format_group(&form) };
            let part = atom + &syntax.format_quantifier(0, Some(1));
            self.push(cost + form_cost, [TextEdit::insert(self.site.get_source_range().start, part)]);
        }
    }

    fn make_optional(&mut self) {
        let (syntax, range) = (self.source.syntax, self.site.get_source_range());
        let end_cost = match self.site.get_nodes() {
            // A last field is optional together with its separator, and the fields before it keep their groups.
            [first, last] if is_separator(first) && is_capture(last) => 0.0,
            [first, last] if is_capture(first) && is_separator(last) => SHIFTED_CAPTURE_COST + self.compute_end_cost(),
            _ => self.compute_end_cost(),
        };
        let mut cost = OPTIONAL_COST
            + compute_bypass_cost(self.site.get_nodes())
            + compute_split_cost(&self.site, self.example)
            + end_cost;
        if self.site.is_whole_sequence() {
            cost += ASSERTION_REMOVAL_COST;
        }
        let has_keyword = self.site.get_nodes().iter().any(is_letter);
        if has_keyword && self.find_adjacent_leaves().filter_map(SourceNode::to_char_set).any(|set| is_wildcard(&set)) {
            cost += OVERLAP_COST;
        }
        match self.site.get_nodes() {
            [node] if split_repeat(node).1 <= 1 => {
                self.push(cost, [self.source.set_bounds(node, 0, split_repeat(node).2)])
            }
            _ => {
                let (open, close) = syntax.get_group_delimiters();
                let closing = close.to_owned() + &syntax.format_quantifier(0, Some(1));
                self.push(cost, [TextEdit::insert(range.start, open), TextEdit::insert(range.end, closing)]);
            }
        }
    }

    fn add_alternative(&mut self) {
        let (syntax, range) = (self.source.syntax, self.site.get_source_range());
        let or = syntax.get_or_operator();
        let is_parent =
            |node: &&SourceNode| node.children().iter().any(|child| std::ptr::eq(child, self.site.sequence));
        let parent = self.site.is_whole_sequence().then(|| self.tree.descendants().find(is_parent)).flatten();
        let is_common = |other: &&Subject| other.chars.windows(self.text.len()).any(|window| window == self.text);
        let is_common = self.text.len() > 2 && self.matching_examples.iter().any(is_common);
        let siblings = parent.map_or(self.site.get_nodes(), SourceNode::children);
        let text_cost = compute_alternative_cost(&self.site, siblings, self.example)
            + if is_common { COMMON_TEXT_COST } else { 0.0 };
        for (form, form_cost) in self.generalize_alternative() {
            let cost = text_cost + form_cost;
            match parent {
                Some(parent @ SourceNode { kind: SourceKind::Alternation(_), .. }) => {
                    self.push(BRANCH_COST + cost, [TextEdit::insert(parent.range.end, format!("{or}{form}"))]);
                }
                Some(_) => {
                    let cost = cost + ALTERNATION_COST + compute_bypass_cost(self.site.get_nodes()) - MEMBER_COST;
                    self.push(cost, [TextEdit::insert(range.end, format!("{or}{form}"))]);
                }
                None => {
                    let (open, close) = syntax.get_group_delimiters();
                    let edits = [
                        TextEdit::insert(range.start, open),
                        TextEdit::insert(range.end, format!("{or}{form}{close}")),
                    ];
                    let end_cost = if self.resembles_text() { 0.0 } else { self.compute_end_cost() };
                    self.push(cost + end_cost + ALTERNATION_COST + compute_bypass_cost(self.site.get_nodes()), edits);
                }
            }
        }
    }

    /// Returns the forms of a new alternative. It has the style of the nodes beside it: literal, or with exact counts.
    fn generalize_alternative(&self) -> Vec<(String, f64)> {
        let syntax = self.source.syntax;
        let mut nodes = self.site.get_nodes().iter().flat_map(SourceNode::descendants);
        let mut forms = generalize_text(self.text, syntax);
        let is_counted = |node: &SourceNode| matches!(split_repeat(node), (_, min @ 2.., Some(max)) if min == max);
        if self.text.len() > 2 && self.site.get_nodes().iter().any(is_counted) {
            forms.iter_mut().for_each(|(_, cost)| *cost += CLASS_COST);
            let is_literal = |node: &&SourceNode| matches!(node.kind, SourceKind::Literal(_));
            let literal_count = self.site.get_nodes().iter().take_while(is_literal).count();
            let uncounted_count = self.site.get_nodes().iter().take_while(|node| !is_counted(node)).count();
            for prefix_length in (literal_count..=uncounted_count + 1).take_while(|&length| length <= self.text.len()) {
                let cost = MEMBER_COST * prefix_length.abs_diff(uncounted_count) as f64;
                forms.push((format_fixed_width(self.text, prefix_length, syntax), cost));
            }
        } else if !nodes.any(|node| matches!(node.kind, SourceKind::Repeat { max: None, .. })) {
            forms.iter_mut().skip(1).for_each(|(_, cost)| *cost += CLASS_COST);
        }
        forms
    }

    /// Widens the class and the count of `node` until it matches the text.
    fn widen_node(&mut self, node: &SourceNode) {
        let (body, min, max) = split_repeat(node);
        let Some(set) = body.to_char_set() else { return self.widen_group_count(node) };
        let length = self.text.len() as u32;
        let missing: CharSet = self.text.iter().copied().filter(|&c| !set.contains(c)).collect();
        let is_count_valid = length >= min && max.is_none_or(|max| length <= max);
        let (new_min, new_max) = (min.min(length), max.map(|max| max.max(length)));
        let count_edit = (!is_count_valid).then(|| self.source.set_bounds(node, new_min, new_max));
        let count_cost =
            if is_count_valid { 0.0 } else { COUNT_COST + MEMBER_COST * f64::from(length.abs_diff(min)).ln() };
        if missing.is_empty() {
            let wildcard_cost = if max == Some(1) && is_wildcard(&set) { OVERLAP_COST } else { 0.0 };
            if max == Some(1) && (set.contains(' ') || length > 2) {
                self.push(COUNT_COST - TIE_BREAK_COST + wildcard_cost, [self.source.set_bounds(node, min, None)]);
            }
            if count_edit.is_some() {
                self.push(count_cost + wildcard_cost, count_edit);
            }
            return;
        }
        // A keyword that matches only the end of a longer word is not a variant of that word.
        let is_inside_word =
            self.site.indexes.start == 0 && is_letter(body) && !self.example.is_word_boundary(self.site.window.start);
        let split_cost = if is_inside_word { MIXED_CLASS_COST } else { 0.0 };
        for (class_edit, class_cost) in self.widen_class(body, &set, &missing, max != Some(1)) {
            self.push(count_cost + class_cost + split_cost, std::iter::once(class_edit).chain(count_edit.clone()));
        }
    }

    fn widen_group_count(&mut self, node: &SourceNode) {
        if let SourceKind::Repeat { min, max, .. } = node.kind {
            let more = max.map(|max| (min, Some(max + 1), COUNT_COST + MEMBER_COST));
            let unbounded = max.map(|_| (min, None, INSERTION_COST));
            let fewer = (min > 1).then(|| (min - 1, max, COUNT_COST + MEMBER_COST));
            for (min, max, cost) in [more, unbounded, fewer].into_iter().flatten() {
                self.push(cost, [self.source.set_bounds(node, min, max)]);
            }
        }
    }

    /// Returns edits that add `missing` to `set`, the members of `node`, with their costs.
    fn widen_class(&self, node: &SourceNode, set: &CharSet, missing: &CharSet, is_run: bool) -> Vec<(TextEdit, f64)> {
        let syntax = self.source.syntax;
        let is_literal = matches!(node.kind, SourceKind::Literal(_));
        let has_space = missing.chars().any(char::is_whitespace);
        // A run that starts to accept whitespace or the adjacent delimiter can span several fields.
        let is_added_delimiter = |leaf: &SourceNode| matches!(leaf.kind, SourceKind::Literal(c) if !c.is_alphanumeric() && missing.contains(c));
        let is_other_kind =
            |c: char| matches!(node.kind, SourceKind::Literal(own) if own.is_alphanumeric() != c.is_alphanumeric());
        let base_cost = match is_run {
            true if self.find_adjacent_leaves().any(is_added_delimiter) => CLASS_COST + OVERLAP_COST,
            true if has_space => CLASS_COST + WHITESPACE_COST,
            _ if missing.chars().any(is_other_kind) => CLASS_COST + MIXED_CLASS_COST,
            _ => CLASS_COST,
        };
        let ranges = expand_to_ranges(missing).difference(set);
        let is_open_class = !is_literal && (is_run || set.chars().nth(9).is_some());
        let (exact_cost, range_cost) = if is_open_class { (1.0, 0.0) } else { (0.0, 1.5) };
        let exact_cost = MEMBER_COST * missing.len() as f64 + if ranges == *missing { 0.0 } else { exact_cost };
        let range_cost =
            MEMBER_COST * ranges.ranges().len() as f64 + range_cost + if is_literal { CLASS_COST } else { 0.0 };
        let mut edits = Vec::new();
        for (members, cost) in [(missing, exact_cost), (&ranges, range_cost)] {
            edits.extend(self.source.add_members(node, members).map(|edit| (edit, base_cost + cost)));
        }
        if is_open_class {
            let is_word =
                |set: &CharSet| set.intersection(&CharSet::from_ranges([('\0', '\x7f')])).is_subset(&CharSet::word());
            let (class, cost) = match () {
                () if has_space || set.contains(' ') => (".", 3.0 * MEMBER_COST),
                () if is_word(set) && missing.is_subset(&CharSet::word()) => {
                    (syntax.get_word_class(), 1.9 * MEMBER_COST)
                }
                () => (syntax.get_non_space_class(), 1.9 * MEMBER_COST),
            };
            // A class of separators that accepts letters is no longer a separator.
            let separator_cost = if set.contains(' ') && !set.contains('a') { 2.0 * CLASS_COST } else { 0.0 };
            edits.push((TextEdit::replace(node.range.clone(), class), base_cost + cost));
            if missing.chars().any(char::is_alphanumeric) {
                edits.iter_mut().for_each(|(_, cost)| *cost += separator_cost);
            }
        }
        edits
    }

    fn compute_end_cost(&self) -> f64 {
        let is_assertion = |node: &SourceNode| matches!(node.kind, SourceKind::Assertion(_));
        let (range, items) = (self.site.get_source_range(), self.tree.children());
        let is_at_start = self.leaves.first().is_some_and(|leaf| range.start <= leaf.range.start)
            && !items.first().is_some_and(is_assertion);
        if is_at_start || range.end == self.tree.range.end { UNCONSTRAINED_END_COST } else { 0.0 }
    }

    /// Returns whether the source text of the site and the example's text share a prefix or a suffix, ignoring case.
    fn resembles_text(&self) -> bool {
        let source = &self.source.text[self.site.get_source_range()];
        let is_equal = |(a, b): &(char, &char)| a.eq_ignore_ascii_case(b);
        let prefix_length = source.chars().zip(self.text).take_while(is_equal).count();
        let suffix_length = source.chars().rev().zip(self.text.iter().rev()).take_while(is_equal).count();
        prefix_length.max(suffix_length) >= MIN_SHARED_AFFIX_LENGTH
    }

    /// Returns the literals and classes directly before and after the site, in source order.
    fn find_adjacent_leaves(&self) -> impl Iterator<Item = &SourceNode> {
        let range = self.site.get_source_range();
        let previous = self.leaves[..self.leaves.partition_point(|leaf| leaf.range.end <= range.start)].last();
        let next = self.leaves.get(self.leaves.partition_point(|leaf| leaf.range.start < range.end));
        previous.into_iter().chain(next).copied()
    }
}

/// Returns whether `set` has both letters and arbitrary punctuation, like `.` or `\S`.
fn is_wildcard(set: &CharSet) -> bool {
    "a0!#".chars().all(|c| set.contains(c))
}
