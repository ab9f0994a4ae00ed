//! Finds the part of a regex at which a line fails.

use regex_syntax::hir::{Class, Dot, Hir, Look, Repetition};

use super::parts::{describe_run, split_literal_runs};
use super::{Explainer, MatchFailure, RegexPart};
use crate::jobs::preview::Finder;
use crate::jobs::preview::partial_match::{PartialMatcher, PatternNode};
use crate::regex::syntax::source_tree::{Assertion, GroupKind, SourceKind, SourceNode};

/// The step budget of all partial matches for one line.
const MAX_STEPS: usize = 20_000_000;
/// A repeated group with a higher minimum count is treated as one part.
const MAX_UNROLLED_COUNT: u32 = 8;
/// Groups are not unrolled once the sequence has this many parts.
const MAX_SEQUENCE_LENGTH: usize = 1000;
/// The maximum number of lookarounds and backreferences that are tested as the cause of a failure.
const MAX_TESTED_CONSTRUCTS: usize = 16;

/// A run of literals, or a single other node.
type Run<'a> = &'a [SourceNode];

/// A run that does not match after the runs before it, and the largest offset at which those end.
type FailedRun<'a> = (Run<'a>, usize);

impl Explainer<'_> {
    /// Returns the part at which `line`, which contains no match, fails.
    pub(super) fn locate_failure(&self, line: &str) -> MatchFailure {
        let mut step_budget = MAX_STEPS;
        let failed = find_failed_run(&mut Vec::new(), &self.tree, line, &mut step_budget).filter(|_| step_budget > 0);
        let Some(run) = failed.map(|(run, _)| run).or_else(|| self.find_failed_construct(line)) else {
            return MatchFailure { part: RegexPart::new(0..self.regex.len(), "the whole regex"), offset: None };
        };
        MatchFailure { part: describe_run(run), offset: failed.map(|(_, offset)| offset) }
    }

    /// Returns the last lookaround or backreference such that `line` matches when it and all later ones are disabled.
    fn find_failed_construct(&self, line: &str) -> Option<Run<'_>> {
        let mut constructs: Vec<(&SourceNode, &str)> =
            self.tree.descendants().filter_map(|node| Some((node, get_neutral_replacement(node)?))).collect();
        constructs.dedup_by(|(inner, _), (outer, _)| inner.range.start < outer.range.end);
        let mut relaxed = self.regex.to_owned();
        for (node, replacement) in constructs.into_iter().rev().take(MAX_TESTED_CONSTRUCTS) {
            relaxed.replace_range(node.range.clone(), replacement);
            if Finder::parse_with_flags(&relaxed, self.flavor, &self.flags).ok()?.is_match(line)? {
                return Some(std::slice::from_ref(node));
            }
        }
        None
    }
}

/// Returns the source text that disables `node`, if partial matching does not evaluate it.
fn get_neutral_replacement(node: &SourceNode) -> Option<&'static str> {
    match node.kind {
        SourceKind::Group { kind: GroupKind::Lookaround { .. }, .. } => Some(""),
        SourceKind::Backreference(_) => Some(".*"),
        _ => None,
    }
}

/// Matches `prefix` and then `node` against `line`, and returns the first run of `node` that fails.
fn find_failed_run<'a>(
    prefix: &mut Vec<PatternNode>,
    node: &'a SourceNode,
    line: &str,
    step_budget: &mut usize,
) -> Option<FailedRun<'a>> {
    let (prefix_length, mut runs) = (prefix.len(), Vec::new());
    flatten_sequence(std::slice::from_ref(node), &mut runs);
    prefix.extend(runs.iter().map(|run| PatternNode::new(&Hir::concat(run.iter().map(convert_to_hir).collect()))));
    let matched = PartialMatcher::<false> { line, step_budget }.match_prefix(prefix);
    let failed = runs.get(matched.node_count.checked_sub(prefix_length)?).map(|&run| (run, matched.max_bytes));
    prefix.truncate(matched.node_count);
    let mut result = failed;
    if let Some(([SourceNode { kind: SourceKind::Alternation(branches), .. }], offset)) = failed {
        // An alternation fails in the branch that matches furthest, if any matches a non-empty prefix.
        let failures = branches.iter().filter_map(|branch| find_failed_run(prefix, branch, line, step_budget));
        result = failures.filter(|failure| failure.1 > offset).max_by_key(|failure| failure.1).or(failed);
    }
    prefix.truncate(prefix_length);
    result
}

/// Appends the runs of `items` to `runs`, with groups and small fixed repetitions of groups expanded.
fn flatten_sequence<'a>(items: &'a [SourceNode], runs: &mut Vec<Run<'a>>) {
    for run in split_literal_runs(items) {
        match &run[0].kind {
            SourceKind::Group { kind: GroupKind::Lookaround { .. }, .. } | SourceKind::Directive => {}
            SourceKind::Concat(_) | SourceKind::Group { .. } => flatten_sequence(run[0].children(), runs),
            SourceKind::Repeat { body, min: count @ ..=MAX_UNROLLED_COUNT, max, .. }
                if *max == Some(*count) && !body.children().is_empty() && runs.len() < MAX_SEQUENCE_LENGTH =>
            {
                (0..*count).for_each(|_| flatten_sequence(run[0].children(), runs));
            }
            _ => runs.push(run),
        }
    }
}

/// Converts `node` to an over-approximation: lookaround is omitted, and unknown text becomes `.*`.
fn convert_to_hir(node: &SourceNode) -> Hir {
    let repeat = |sub, min, max| Hir::repetition(Repetition { min, max, greedy: true, sub: Box::new(sub) });
    let convert_children = || node.children().iter().map(convert_to_hir).collect();
    match &node.kind {
        SourceKind::Literal(_) | SourceKind::Class(_) => {
            Hir::class(Class::Unicode(node.to_char_set().unwrap_or_default().to_class()))
        }
        SourceKind::Assertion(assertion) => convert_to_look(*assertion).map_or_else(Hir::empty, Hir::look),
        SourceKind::Group { kind: GroupKind::Lookaround { .. }, .. } | SourceKind::Directive => Hir::empty(),
        SourceKind::Concat(_) | SourceKind::Group { .. } => Hir::concat(convert_children()),
        SourceKind::Alternation(_) => Hir::alternation(convert_children()),
        SourceKind::Repeat { body, min, max, .. } => repeat(convert_to_hir(body), *min, *max),
        SourceKind::Backreference(_) | SourceKind::Opaque => repeat(Hir::dot(Dot::AnyChar), 0, None),
    }
}

fn convert_to_look(assertion: Assertion) -> Option<Look> {
    match assertion {
        Assertion::Start => Some(Look::Start),
        Assertion::End => Some(Look::End),
        Assertion::WordBoundary => Some(Look::WordUnicode),
        Assertion::NotWordBoundary => Some(Look::WordUnicodeNegate),
        Assertion::WordStart => Some(Look::WordStartUnicode),
        Assertion::WordEnd => Some(Look::WordEndUnicode),
        Assertion::MatchStart | Assertion::MatchEnd => None,
    }
}
