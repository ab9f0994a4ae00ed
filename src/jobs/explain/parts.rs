//! Splits a regex into parts, and describes each.

use std::ops::Range;

use super::class_description::{describe_class, join_alternatives, quote_text};
use super::recognition::{find_pattern_windows, recognize_alternation};
use crate::regex::syntax::source_tree::{Assertion, Greediness, GroupKind, SourceKind, SourceNode};

/// The maximum number of literal alternatives that one description lists.
const MAX_INLINE_ALTERNATIVES: usize = 8;

/// A part of a regex.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RegexPart {
    /// Its byte range in the regex. It is empty for an anchor that a flag implies.
    pub range: Range<usize>,
    /// What it matches. Control characters are escaped.
    pub description: String,
    /// The name of the built-in pattern, such as `ipv4`, that recognizes its typical matches.
    pub pattern: Option<&'static str>,
    /// The parts inside it.
    pub children: Vec<RegexPart>,
}

impl RegexPart {
    pub(super) fn new(range: Range<usize>, description: impl Into<String>) -> Self {
        Self { range, description: description.into(), pattern: None, children: Vec::new() }
    }

    /// Creates the part `label` around `children`. A single child is merged into it.
    fn from_children(range: Range<usize>, label: String, children: Vec<Self>) -> Self {
        match <[Self; 1]>::try_from(children) {
            Ok([child]) => Self { range, description: format!("{label}: {}", child.description), ..child },
            Err(children) => Self { children, ..Self::new(range, label) },
        }
    }
}

/// Returns the parts of `node`.
pub(super) fn list_parts(node: &SourceNode) -> Vec<RegexPart> {
    let SourceKind::Concat(items) = &node.kind else { return vec![describe_node(node)] };
    let (mut parts, mut next_index) = (Vec::new(), 0);
    for (window, name) in find_pattern_windows(items) {
        parts.extend(describe_sequence(&items[next_index..window.start]));
        let range = items[window.start].range.start..items[window.end - 1].range.end;
        next_index = window.end;
        let children = describe_sequence(&items[window]);
        parts.push(RegexPart { range, description: format!("built-in pattern {name}"), pattern: Some(name), children });
    }
    parts.extend(describe_sequence(&items[next_index..]));
    parts
}

/// Splits `items` into runs of literals with one case mode, and single other nodes.
pub(super) fn split_literal_runs(items: &[SourceNode]) -> impl Iterator<Item = &[SourceNode]> {
    items.chunk_by(|left, right| {
        get_literal(left).is_some() && get_literal(right).is_some() && left.ignores_case == right.ignores_case
    })
}

fn describe_sequence(items: &[SourceNode]) -> Vec<RegexPart> {
    split_literal_runs(items).map(describe_run).collect()
}

/// Describes one item of [`split_literal_runs`].
pub(super) fn describe_run(run: &[SourceNode]) -> RegexPart {
    match quote_literals(run) {
        Some(text) => RegexPart::new(run[0].range.start..run[run.len() - 1].range.end, format!("the text {text}")),
        None => describe_node(&run[0]),
    }
}

fn describe_node(node: &SourceNode) -> RegexPart {
    let range = node.range.clone();
    match &node.kind {
        SourceKind::Literal(_) => describe_run(std::slice::from_ref(node)),
        SourceKind::Class(set) => RegexPart::new(range, describe_class(set, node.ignores_case)),
        SourceKind::Assertion(assertion) => RegexPart::new(range, describe_assertion(*assertion)),
        SourceKind::Directive => RegexPart::new(range, "inline flags or a comment"),
        SourceKind::Backreference(index) => RegexPart::new(range, format!("the text that group {index} captured")),
        SourceKind::Opaque => RegexPart::new(range, "a construct that rexample does not analyze"),
        SourceKind::Concat(_) => describe_body(node, range),
        SourceKind::Alternation(branches) => describe_alternation(range, branches),
        SourceKind::Group { kind, body } => match describe_group(kind) {
            Some(label) => RegexPart::from_children(range, label, list_parts(body)),
            None => describe_body(body, range),
        },
        SourceKind::Repeat { body, min, max, greediness } => {
            let part = describe_node(body);
            let quantifier = describe_quantifier(*min, *max, *greediness);
            // After a group, the quantifier would seem to apply to the last element of the content.
            let description = match body.kind {
                SourceKind::Group { .. } => format!("{quantifier}: {}", part.description),
                _ => format!("{}, {quantifier}", part.description),
            };
            RegexPart { range, description, ..part }
        }
    }
}

/// Describes `body`, a branch or the content of a non-capturing group, as one part at `range`.
fn describe_body(body: &SourceNode, range: Range<usize>) -> RegexPart {
    match <[RegexPart; 1]>::try_from(list_parts(body)) {
        Ok([part]) => RegexPart { range, ..part },
        Err(children) if children.is_empty() => RegexPart::new(range, "the empty string"),
        Err(children) => RegexPart { children, ..RegexPart::new(range, "a sequence") },
    }
}

fn describe_alternation(range: Range<usize>, branches: &[SourceNode]) -> RegexPart {
    let texts: Option<Vec<String>> = branches.iter().map(|branch| quote_literals(branch.children())).collect();
    let part = match texts.filter(|texts| texts.len() <= MAX_INLINE_ALTERNATIVES) {
        Some(texts) => RegexPart::new(range, join_alternatives(&texts)),
        None => RegexPart {
            children: branches.iter().map(describe_node).collect(),
            ..RegexPart::new(range, format!("one of {} alternatives", branches.len()))
        },
    };
    let Some(name) = recognize_alternation(branches) else { return part };
    RegexPart { description: format!("{} (built-in pattern {name})", part.description), pattern: Some(name), ..part }
}

/// Returns the quoted text of `nodes`, if they are all literals.
fn quote_literals(nodes: &[SourceNode]) -> Option<String> {
    let text: String = nodes.iter().map(get_literal).collect::<Option<_>>()?;
    let ignores_case = nodes.iter().any(|node| node.ignores_case) && text.to_lowercase() != text.to_uppercase();
    Some(quote_text(&text) + if ignores_case { " in any case" } else { "" })
}

pub(super) fn get_literal(node: &SourceNode) -> Option<char> {
    if let SourceKind::Literal(c) = node.kind { Some(c) } else { None }
}

/// Returns the label of a group, or `None` for a non-capturing group.
fn describe_group(kind: &GroupKind) -> Option<String> {
    Some(match kind {
        GroupKind::NonCapturing => return None,
        GroupKind::Capture { index, name: None } => format!("group {index}"),
        GroupKind::Capture { index, name: Some(name) } => format!("group {index} {}", quote_text(name)),
        GroupKind::Atomic => "atomic group".to_owned(),
        GroupKind::Lookaround { is_behind, is_negative } => {
            format!("{}{} by", if *is_negative { "not " } else { "" }, if *is_behind { "preceded" } else { "followed" })
        }
    })
}

fn describe_assertion(assertion: Assertion) -> &'static str {
    match assertion {
        Assertion::Start => "the start of the line",
        Assertion::End => "the end of the line",
        Assertion::WordBoundary => "a word boundary",
        Assertion::NotWordBoundary => "a position that is not a word boundary",
        Assertion::WordStart => "the start of a word",
        Assertion::WordEnd => "the end of a word",
        Assertion::MatchStart => "the start of the reported match",
        Assertion::MatchEnd => "the end of the reported match",
    }
}

fn describe_quantifier(min: u32, max: Option<u32>, greediness: Greediness) -> String {
    let count = match (min, max) {
        (0, Some(1)) => "optional".to_owned(),
        (1, Some(1)) => "once".to_owned(),
        (_, Some(max)) if max == min => format!("{min} times"),
        (_, Some(max)) => format!("{min} to {max} times"),
        (_, None) => format!("{min} or more times"),
    };
    match greediness {
        Greediness::Greedy => count,
        Greediness::Lazy => count + " (lazy)",
        Greediness::Possessive => count + " (possessive)",
    }
}
