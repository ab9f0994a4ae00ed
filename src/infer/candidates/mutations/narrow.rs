//! The inverse mutations: each makes the regex reject a counter-example that it matches.

use super::alignment::{Alignment, Subject};
use super::classes::{Source, expand_to_ranges, split_repeat};
use super::edit::{Mutation, TextEdit};
use super::generalize::generalize_text;
use crate::regex::expr::CharSet;
use crate::regex::syntax::source_tree::{Assertion, SourceKind, SourceNode};

// The base cost of each mutation.
const ESCAPE_COST: f64 = 1.5;
const BRANCH_REMOVAL_COST: f64 = 2.0;
const WORD_BOUNDARY_COST: f64 = 2.2;
const ANCHOR_COST: f64 = 2.4;
const REQUIRED_PART_COST: f64 = 2.5;
const CLASS_COST: f64 = 3.0;
const COUNT_COST: f64 = 3.6;
const CONTEXT_COST: f64 = 3.8;
const MEMBER_REMOVAL_COST: f64 = 4.0;
/// One letter is rarely the reason why a word is unwanted.
const LETTER_REMOVAL_COST: f64 = 7.5;
const EXCEPTION_COST: f64 = 7.0;
const EXACT_EXCEPTION_COST: f64 = 14.0;
/// The cost of each character or range of a narrowed class, or removed from a class.
const MEMBER_COST: f64 = 0.2;
/// The maximum number of words and separators in added context or in an exception.
const MAX_CONTEXT_TOKENS: usize = 4;

/// Returns the mutations of `tree` that may reject `counter_example` and still match `examples`.
pub(super) fn propose_narrowings(
    source: Source<'_>,
    tree: &SourceNode,
    counter_example: &Subject,
    examples: &[&Subject],
) -> Vec<Mutation> {
    let mut narrower = Narrower {
        source,
        negative: Alignment::new(tree, counter_example, false),
        positives: examples.iter().map(|example| Alignment::new(tree, example, false)).collect(),
        mutations: Vec::new(),
    };
    for node in tree.descendants() {
        if narrower.negative.find_offsets(node, false).is_empty() {
            continue;
        }
        match &node.kind {
            SourceKind::Class(set) => narrower.narrow_class(node, set),
            SourceKind::Repeat { .. } => narrower.narrow_count(node),
            SourceKind::Alternation(branches) => narrower.remove_branches(branches),
            SourceKind::Concat(items) => narrower.add_exceptions(items),
            _ => {}
        }
    }
    let is_alternation = matches!(tree.kind, SourceKind::Alternation(_));
    for branch in if is_alternation { tree.children() } else { std::slice::from_ref(tree) } {
        narrower.constrain_ends(branch.children());
    }
    narrower.mutations
}

struct Narrower<'a> {
    source: Source<'a>,
    negative: Alignment<'a>,
    positives: Vec<Alignment<'a>>,
    mutations: Vec<Mutation>,
}

impl Narrower<'_> {
    fn push(&mut self, cost: f64, edit: impl Into<Option<TextEdit>>) {
        self.mutations.extend(edit.into().map(|edit| Mutation::new(cost, [edit])));
    }

    fn narrow_class(&mut self, node: &SourceNode, set: &CharSet) {
        let collect_chars = |alignment: &Alignment<'_>| -> Vec<char> {
            let offsets = alignment.find_offsets(node, false).into_iter();
            offsets.filter_map(|offset| alignment.subject.chars.get(offset).copied()).collect()
        };
        let required: CharSet = self.positives.iter().flat_map(collect_chars).collect();
        let offending = CharSet::from_iter(collect_chars(&self.negative)).difference(&required);
        let (source, syntax) = (self.source, self.source.syntax);
        let replace_class = |class: String| TextEdit::replace(node.range.clone(), class);
        if source.get_text(node) == "." && required.chars().all(|c| c == '.') {
            self.push(ESCAPE_COST, replace_class(syntax.format_literal(&['.'])));
        }
        let ranges = expand_to_ranges(&required).intersection(set);
        let shorthands = [
            (CharSet::digits(), syntax.get_digit_class()),
            (CharSet::word(), syntax.get_word_class()),
            (CharSet::from_ranges([('!', '~')]), syntax.get_non_space_class()),
        ];
        for (index, (members, class)) in shorthands.into_iter().enumerate().rev() {
            if required.is_subset(&members) && members.is_subset(set) && !offending.is_subset(&members) {
                self.push(CLASS_COST - MEMBER_COST * index as f64, replace_class(class.to_owned()));
            }
        }
        if !offending.is_subset(&ranges) {
            let cost = CLASS_COST + MEMBER_COST * ranges.ranges().len() as f64;
            self.push(cost, source.format_class(&ranges).map(replace_class));
        }
        let is_enumeration = set.chars().nth(9).is_none();
        for c in offending.chars() {
            let cost = match c {
                _ if is_enumeration || !c.is_alphanumeric() => CLASS_COST,
                '0'..='9' => MEMBER_REMOVAL_COST,
                _ => LETTER_REMOVAL_COST,
            };
            self.push(cost + MEMBER_COST, source.remove_members(node, &CharSet::from_iter([c])));
        }
    }

    fn narrow_count(&mut self, node: &SourceNode) {
        let (body, min, max) = split_repeat(node);
        let mut bounds = Vec::new();
        if max.is_none_or(|max| min < max) {
            bounds.push((min + 1, max, if min == 0 { REQUIRED_PART_COST } else { COUNT_COST + MEMBER_COST }));
            bounds.extend(max.filter(|&max| max > 1).map(|max| (min, Some(max - 1), COUNT_COST)));
        }
        let measure_length = |alignment: &Alignment<'_>| {
            let (starts, ends) = (alignment.find_offsets(node, false), alignment.find_offsets(node, true));
            Some(ends.last()?.saturating_sub(*starts.first()?) as u32)
        };
        let lengths: Vec<u32> = self.positives.iter().filter_map(measure_length).collect();
        if let (Some(&shortest), Some(&longest), Some(_)) =
            (lengths.iter().min(), lengths.iter().max(), body.to_char_set())
        {
            let longest = longest.min(max.unwrap_or(u32::MAX)).max(1);
            let cost = COUNT_COST + if shortest == longest { 0.0 } else { 3.0 * MEMBER_COST };
            bounds.push((shortest, Some(longest), cost));
            bounds.extend(
                [(shortest, max), (min, Some(longest))].map(|(min, max)| (min, max, COUNT_COST + 2.0 * MEMBER_COST)),
            );
        }
        for (min, max, cost) in bounds {
            self.push(cost, self.source.set_bounds(node, min, max));
        }
    }

    fn remove_branches(&mut self, branches: &[SourceNode]) {
        for (index, branch) in branches.iter().enumerate() {
            if !self.negative.find_offsets(branch, false).is_empty() {
                let range = match index {
                    0 => branch.range.start..branches[1].range.start,
                    _ => branches[index - 1].range.end..branch.range.end,
                };
                let size_cost =
                    MEMBER_COST * branch.descendants().filter(|node| node.children().len() == 1).count() as f64;
                // One counter-example is weak evidence against the other texts of a branch with a class.
                let is_value_class = |node: &SourceNode| matches!(&node.kind, SourceKind::Class(set) if set.intersects(&CharSet::word()));
                let is_general = branch.descendants().any(is_value_class);
                let cost = if is_general { MEMBER_REMOVAL_COST + CLASS_COST } else { BRANCH_REMOVAL_COST };
                self.push(cost + size_cost, TextEdit::replace(range, ""));
            }
        }
    }

    /// Adds a negative lookahead for the counter-example's text before each variable node of `items`.
    fn add_exceptions(&mut self, items: &[SourceNode]) {
        let (syntax, subject) = (self.source.syntax, self.negative.subject);
        for node in items.iter().filter(|node| !node.children().is_empty()) {
            let Some(&start) = self.negative.find_offsets(node, false).first() else { continue };
            let Some(token) = list_contexts(subject, start, true).next() else { continue };
            let is_word = token.last().is_some_and(|c| c.is_alphanumeric());
            let body = syntax.format_literal(token) + if is_word { syntax.get_word_boundaries().1 } else { "" };
            let exception = syntax.format_negative_lookaround(&body, false);
            self.push(EXCEPTION_COST, exception.map(|exception| TextEdit::insert(node.range.start, exception)));
        }
    }

    /// Adds anchors, context or an exception at the ends of `items`, a top-level branch.
    fn constrain_ends(&mut self, items: &[SourceNode]) {
        let is_consuming = |node: &&SourceNode| node.kind != SourceKind::Directive;
        let (Some(first), Some(last)) = (items.iter().find(is_consuming), items.iter().rfind(is_consuming)) else {
            return;
        };
        let Some(&match_start) = self.negative.find_offsets(first, false).first() else { return };
        let syntax = self.source.syntax;
        let is_start_open = first.kind != SourceKind::Assertion(Assertion::Start);
        let is_end_open = last.kind != SourceKind::Assertion(Assertion::End);
        let (word_start, word_end) = syntax.get_word_boundaries();
        for (start, end, cost) in [(word_start, word_end, WORD_BOUNDARY_COST), ("^", "$", ANCHOR_COST)] {
            let start = is_start_open.then(|| TextEdit::insert(first.range.start, start));
            let end = is_end_open.then(|| TextEdit::insert(last.range.end, end));
            self.mutations.push(Mutation::new(cost + MEMBER_COST, start.clone().into_iter().chain(end.clone())));
            self.push(cost, start);
            self.push(cost, end);
        }
        if is_start_open {
            self.add_context(first, false);
        }
        if is_end_open {
            self.add_context(last, true);
        }
        let rest = syntax.format_literal(&self.negative.subject.chars[match_start..]) + "$";
        let offset = if is_start_open { first.range.start } else { first.range.end };
        let exception = syntax.format_negative_lookaround(&rest, false);
        self.push(EXACT_EXCEPTION_COST, exception.map(|exception| TextEdit::insert(offset, exception)));
    }

    /// Requires an example's text, or forbids the counter-example's, before `node`, or after it if `is_after`.
    fn add_context(&mut self, node: &SourceNode, is_after: bool) {
        let syntax = self.source.syntax;
        let insertion_offset = if is_after { node.range.end } else { node.range.start };
        let collect_contexts = |alignment: &Alignment<'_>| -> Vec<Vec<char>> {
            let offsets = alignment.find_offsets(node, is_after);
            let offset = if is_after { offsets.last() } else { offsets.first() };
            offset
                .iter()
                .flat_map(|&&offset| list_contexts(alignment.subject, offset, is_after))
                .map(Vec::from)
                .collect()
        };
        for context in self.positives.first().map(collect_contexts).unwrap_or_default() {
            for (form, cost) in generalize_text(&context, syntax) {
                self.push(CONTEXT_COST + cost, TextEdit::insert(insertion_offset, form));
            }
        }
        for context in collect_contexts(&self.negative) {
            let exception = syntax.format_negative_lookaround(&syntax.format_literal(&context), !is_after);
            let cost = EXCEPTION_COST + MEMBER_COST * (context.len() as f64).ln();
            self.push(cost, exception.map(|exception| TextEdit::insert(insertion_offset, exception)));
        }
    }
}

/// Returns the substrings of `subject` from `offset` to each of the nearest word boundaries, after or before it.
fn list_contexts(subject: &Subject, offset: usize, is_after: bool) -> impl Iterator<Item = &[char]> {
    let max_length = if is_after { subject.chars.len() - offset } else { offset };
    (1..=max_length)
        .map(move |length| if is_after { offset + length } else { offset - length })
        .filter(|&other| subject.is_word_boundary(other))
        .take(MAX_CONTEXT_TOKENS)
        .map(move |other| &subject.chars[offset.min(other)..offset.max(other)])
}
