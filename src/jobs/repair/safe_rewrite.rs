//! Rewrites a user's regex so that it cannot backtrack catastrophically.

use super::{RepairRequest, find_backtracking_risk};
use crate::jobs::preview::Finder;
use crate::regex::backtracking::make_safe;
use crate::regex::expr::{Boundary, CharSet, Expr, Regex};
use crate::regex::render::render;
use crate::regex::syntax::source_tree::{Assertion, Greediness, GroupKind, SourceKind, SourceNode, parse_source_tree};

/// Returns a regex without capture groups and without backtracking risk that matches the same texts as `regex`, over
/// printable ASCII and the characters of the labels and the document. It is verified on the labels of `request`.
pub fn find_safe_rewrite(regex: &str, request: &RepairRequest<'_>) -> Option<String> {
    let tree = parse_source_tree(regex, request.flavor, request.flags).ok()?;
    let labels = request.examples.iter().chain(request.counter_examples).copied();
    let document_alphabet = request.document.map(|document| document.alphabet().clone()).unwrap_or_default();
    let alphabet = CharSet::at_hand(labels.clone()).union(&document_alphabet);
    let rewrite = render(&make_safe(convert_root(&tree)?)?, request.flavor.into(), &alphabet).text;
    let compile = |regex| Finder::parse_with_flags(regex, request.flavor, request.flags).ok();
    let (original, rewritten) = (compile(regex)?, compile(&rewrite)?);
    let agrees_on_labels = labels.into_iter().all(|text| original.is_match(text) == rewritten.is_match(text));
    (agrees_on_labels && find_backtracking_risk(&rewrite, request).is_none()).then_some(rewrite)
}

fn convert_root(tree: &SourceNode) -> Option<Regex> {
    let SourceKind::Concat(items) = &tree.kind else {
        return Some(Regex::bounded(convert_node(tree)?, Boundary::Open));
    };
    let (mut items, mut regex) = (items.as_slice(), Regex::bounded(Expr::empty(), Boundary::Open));
    if let [SourceNode { kind: SourceKind::Assertion(Assertion::Start), .. }, rest @ ..] = items {
        (items, regex.before.boundary) = (rest, Boundary::Line);
    }
    if let [rest @ .., SourceNode { kind: SourceKind::Assertion(Assertion::End), .. }] = items {
        (items, regex.after.boundary) = (rest, Boundary::Line);
    }
    regex.body = Expr::concat(convert_nodes(items)?);
    Some(regex)
}

fn convert_nodes(nodes: &[SourceNode]) -> Option<Vec<Expr>> {
    nodes.iter().map(convert_node).collect()
}

/// Returns `None` if `node` has a construct that an [`Expr`] cannot represent.
fn convert_node(node: &SourceNode) -> Option<Expr> {
    match &node.kind {
        SourceKind::Concat(items) => convert_nodes(items).map(Expr::concat),
        SourceKind::Alternation(branches) => convert_nodes(branches).map(Expr::alternation),
        SourceKind::Repeat { body, min, max, greediness: Greediness::Greedy } => {
            Some(convert_node(body)?.repeat(*min, *max))
        }
        SourceKind::Group { kind: GroupKind::Capture { .. } | GroupKind::NonCapturing, body } => convert_node(body),
        _ => node
            .to_char_set()
            .map(|set| set.intersection(&CharSet::any()))
            .filter(|set| !set.is_empty())
            .map(Expr::class),
    }
}
