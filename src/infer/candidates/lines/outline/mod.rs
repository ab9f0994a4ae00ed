//! Line candidates that do not depend on the alignment: a few tokens at the start, and a few at the end or inside.
//!
//! Statements of one kind often share only such an outline, as `^\s*\w+ = ` or `^\s*(?:for|while)\b.*\{$`.

mod parts;
mod phrases;

use self::parts::{OutlinePart, PartGenerator};
use super::GroupSet;
use crate::infer::input::InferenceInput;
use crate::infer::rank::features::CandidateFeature;
use crate::infer::rank::inputs::{NetworkInput, SymbolPosition};
use crate::infer::rank::model::FeatureSink;
use crate::regex::backtracking;
use crate::regex::expr::{Boundary, CharSet, Expr, Regex};
use crate::regex::matcher::bit_parallel::BitParallelMatcher;
use crate::regex::matcher::interpreter::is_full_match;

/// Indexes into the parts of an [`OutlineSpace`]. Index 0 is the part that accepts anything.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Outline {
    indentation: usize,
    head: usize,
    tail: usize,
}

pub(super) struct OutlineSpace<'a> {
    examples: Vec<&'a str>,
    indentations: Vec<OutlinePart>,
    heads: Vec<OutlinePart>,
    /// The tokens at the end of the line, and the phrases inside it.
    tails: Vec<OutlinePart>,
}

impl<'a> OutlineSpace<'a> {
    /// `matcher` has one line for each group, starting with the positive examples.
    pub fn new(input: &InferenceInput<'_, 'a>, matcher: &BitParallelMatcher) -> Self {
        let examples = input.get_positive_texts();
        let generator = PartGenerator { input, examples: &examples, matcher };
        let (indentations, heads, tails) =
            (generator.build_indentations(), generator.build_heads(), generator.build_tails());
        Self { examples, indentations, heads, tails }
    }

    /// Returns the outlines that have a single part.
    pub fn list_initial_outlines(&self) -> Vec<Outline> {
        self.find_neighbors(Outline::default())
    }

    /// Returns the outlines that differ from `outline` in one part.
    pub fn find_neighbors(&self, outline: Outline) -> Vec<Outline> {
        let indentations = (0..self.indentations.len()).map(|indentation| Outline { indentation, ..outline });
        let heads = (0..self.heads.len()).map(|head| Outline { head, ..outline });
        let tails = (0..self.tails.len()).map(|tail| Outline { tail, ..outline });
        let neighbors = indentations.chain(heads).chain(tails);
        // Indentation is tested only before a head, which does not start with whitespace, or on its own.
        let is_valid = |outline: &Outline| match (outline.indentation, outline.head, outline.tail) {
            (0, 0, 0) | (1.., 0, 1..) => false,
            (_, head, tail) => tail == 0 || self.heads[head].side.boundary != Boundary::Line,
        };
        neighbors.filter(is_valid).collect()
    }

    /// Returns the groups that have all parts of `outline`, or `None` if two parts overlap in an example.
    pub fn find_groups(&self, outline: Outline) -> Option<GroupSet> {
        let [indentation, head, tail] = self.get_parts(outline);
        let mut groups = &indentation.groups & &head.groups;
        groups.intersect_with(&tail.groups);
        let matches_examples = || {
            let body = self.build_body(outline);
            self.examples.iter().all(|example| is_full_match(&body, example))
        };
        (outline.head == 0 || outline.tail == 0 || matches_examples()).then_some(groups)
    }

    pub fn emit_features(&self, outline: Outline, sink: &mut impl FeatureSink) {
        let parts @ [_, head, tail] = self.get_parts(outline);
        sink.add_feature(CandidateFeature::OutlineCandidate, true);
        parts.iter().flat_map(|part| &part.features).for_each(|&(feature, value)| sink.add_feature(feature, value));
        for (part, position) in [(head, SymbolPosition::OutermostAfter), (tail, SymbolPosition::OutermostBefore)] {
            part.inner_symbol.inspect(|&class| sink.set_input(NetworkInput::Symbol(position, class), true));
        }
    }

    pub fn build_regex(&self, outline: Outline) -> Option<Regex> {
        backtracking::make_safe(Regex::line(self.build_body(outline)))
    }

    fn get_parts(&self, outline: Outline) -> [&OutlinePart; 3] {
        [&self.indentations[outline.indentation], &self.heads[outline.head], &self.tails[outline.tail]]
    }

    fn build_body(&self, outline: Outline) -> Expr {
        let [indentation, head, tail] = self.get_parts(outline);
        let start = match (outline.indentation, outline.head) {
            (0, 0) => Expr::empty(),
            (_, 0) => Expr::concat([indentation.side.context.clone(), Expr::class(CharSet::blanks().complement())]),
            _ => Expr::concat([indentation.side.context.clone(), head.side.context.clone()]),
        };
        Expr::concat([start, build_gap(&head.side.boundary, &tail.side.boundary), tail.side.context.clone()])
    }
}

/// Builds an expression for any text that satisfies the boundaries `after` the part before it and `before` the next.
fn build_gap(after: &Boundary, before: &Boundary) -> Expr {
    let any_text = || Expr::class(CharSet::any()).star().capture("text");
    let exclude = |set: &CharSet| Expr::class(set.complement());
    match (after, before) {
        (Boundary::Line, _) | (_, Boundary::Line) => Expr::empty(),
        (Boundary::Open, Boundary::Open) => any_text(),
        (Boundary::NotNextTo(set), Boundary::Open) => Expr::concat([exclude(set), any_text()]).optional(),
        (_, Boundary::NotNextTo(set)) => Expr::concat([any_text(), exclude(set)]).optional(),
    }
}
