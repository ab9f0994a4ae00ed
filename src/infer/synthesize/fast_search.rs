//! Runs the fAST search on an unaligned column to find its repeated groups.
//!
//! The resulting trees are used only to split the values. The substrings are then solved like any other column, so
//! that one cost function compares all decompositions.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::column::{ColumnValue, count_tokens};
use super::cost;
use super::decomposition::Decomposition;
use super::row::{UnitClass, UnitRow, UnitSplitter};
use crate::budget::Budget;
use crate::learners::fast::{LatticeEdge, Leaf, Op, Parser, Problem, RegexTree, StringLattice};
use crate::text::lexer::TokenClass;

/// The search runs on this many of the shortest values. The other values only have to match the resulting trees.
const MAX_SEARCHED_VALUES: usize = 8;
/// A column with more tokens than this per value is not searched until alignment has split it.
const MAX_MEAN_TOKENS: usize = 32;
/// About a millisecond of work, so the search needs no deadline or cancellation flag.
const MAX_SEARCH_STEPS: u64 = 600;
/// The number of best trees that are converted to decompositions.
const MAX_TREES: usize = 2;

/// The index of a leaf in a tree, and the range of units that the leaf matches.
type LeafSpan = (usize, Range<usize>);

/// Returns the decompositions of `column` by the best trees that the search finds.
pub(super) fn propose_decompositions<'a>(column: &[ColumnValue<'a>], alpha: f64) -> Vec<Decomposition<'a>> {
    if count_tokens(column) > MAX_MEAN_TOKENS * column.len() {
        return Vec::new();
    }
    let mut splitter = UnitSplitter::new(column);
    splitter.joins_words = false;
    let mut rows = splitter.split_column(column);
    rows.sort_by_key(|row| row.units.len());
    if !rows.iter().any(has_repeat) {
        return Vec::new();
    }
    let mut leaves = LeafInterner::default();
    let lattices: Vec<StringLattice> = rows.iter().map(|row| leaves.build_lattice(row)).collect();
    let examples = &lattices[..lattices.len().min(MAX_SEARCHED_VALUES)];
    let problem = Problem { examples, leaf_bits: &leaves.bits, operator_bits: 4.0, alpha };
    let (trees, _) = problem.search(&[], MAX_TREES, MAX_SEARCH_STEPS, &Budget::default());
    trees.iter().filter_map(|scored| decompose_by_tree(&scored.tree, &rows, &lattices)).collect()
}

/// Whether `row` has two adjacent units with equal signatures or a repeated pair of them, as any repeated group does.
fn has_repeat(row: &UnitRow<'_>) -> bool {
    let pairs = || row.units.windows(2).map(|pair| (pair[0].to_signature(), pair[1].to_signature()));
    pairs().enumerate().any(|(index, pair)| pair.0 == pair.1 || pairs().take(index).any(|earlier| earlier == pair))
}

/// Assigns a leaf id and a cost in bits to each unit signature.
#[derive(Default)]
struct LeafInterner {
    ids: FxHashMap<(UnitClass, u64), Leaf>,
    bits: Vec<f32>,
}

impl LeafInterner {
    fn build_lattice(&mut self, row: &UnitRow<'_>) -> StringLattice {
        let mut steps = Vec::new();
        for (from, unit) in row.units.iter().enumerate() {
            let mut add = |kind, leaf_bits, bits| {
                steps.push(LatticeEdge { from, to: from + 1, leaf: self.intern_leaf(kind, leaf_bits), bits })
            };
            let text_bits: f64 = row.slice(from..from + 1).tokens.iter().map(cost::count_token_bits).sum();
            // A word also matches a literal leaf, so its class leaf is charged the bits that encode its text.
            add(
                unit.to_signature(),
                4.0,
                if matches!(unit.class, UnitClass::Word(_)) { text_bits as f32 } else { 0.0 },
            );
            if unit.class == UnitClass::Symbol {
                // A leaf for any symbol, such as the operators between the terms of a sum.
                add((unit.class, 0), 6.0, 2.0);
            }
            if let UnitClass::Word(Some(TokenClass::Lower | TokenClass::Upper | TokenClass::Title)) = unit.class {
                add((unit.class, unit.key), 4.0 + text_bits as f32, 0.0);
            }
        }
        StringLattice::new(row.units.len(), steps)
    }

    fn intern_leaf(&mut self, kind: (UnitClass, u64), bits: f32) -> Leaf {
        *self.ids.entry(kind).or_insert_with(|| {
            self.bits.push(bits);
            (self.bits.len() - 1) as Leaf
        })
    }
}

/// Splits `rows` at the top-level loops of `tree`. Returns `None` if `tree` does not match a row.
fn decompose_by_tree<'a>(
    tree: &RegexTree,
    rows: &[UnitRow<'a>],
    lattices: &[StringLattice],
) -> Option<Decomposition<'a>> {
    let parser = Parser::new(tree);
    let parses: Vec<Vec<LeafSpan>> =
        lattices.iter().map(|lattice| Some(parser.parse(lattice)?.spans)).collect::<Option<_>>()?;
    let children = if tree.op() == Op::Concat { tree.children() } else { std::slice::from_ref(tree) };
    let mut end = 0;
    // Consecutive children that are not loops form one column.
    let parts = children.chunk_by(|a, b| !a.is_loop() && !b.is_loop()).map(|run| {
        let start = end;
        end += run.iter().map(RegexTree::leaf_count).sum::<usize>();
        let run_spans = parses.iter().map(|spans| {
            &spans[spans.partition_point(|span| span.0 < start)..spans.partition_point(|span| span.0 < end)]
        });
        let row_spans: Vec<(&UnitRow<'a>, &[LeafSpan])> = rows.iter().zip(run_spans).collect();
        if run[0].is_loop() {
            decompose_loop(&run[0].children()[0], start, &row_spans)
        } else {
            Decomposition::from_values(row_spans.iter().map(|(row, spans)| slice_row(row, spans)).collect())
        }
    });
    Some(Decomposition::sequence(parts.collect::<Vec<_>>()))
}

/// Decomposes `row_spans` into the iterations of a loop over `body`, whose first leaf has the index `position`.
fn decompose_loop<'a>(
    body: &RegexTree,
    position: usize,
    row_spans: &[(&UnitRow<'a>, &[LeafSpan])],
) -> Decomposition<'a> {
    let [first_leaves, last_leaves] = [false, true].map(|at_end| find_boundary_leaves(body, position, at_end));
    let is_same_iteration =
        |a: &LeafSpan, b: &LeafSpan| b.0 > a.0 || !last_leaves.contains(&a.0) || !first_leaves.contains(&b.0);
    let (mut iterations, mut counts) = (Vec::new(), Vec::new());
    for (row, spans) in row_spans.iter().filter(|(_, spans)| !spans.is_empty()) {
        let previous_len = iterations.len();
        iterations.extend(spans.chunk_by(is_same_iteration).map(|iteration| slice_row(row, iteration)));
        counts.push(iterations.len() - previous_len);
    }
    if counts.iter().all(|&count| count == 1) {
        return Decomposition::from_values(row_spans.iter().map(|(row, spans)| slice_row(row, spans)).collect());
    }
    let list =
        Decomposition::list(Decomposition::from_values(iterations), Decomposition::from_values(Vec::new()), &counts);
    if counts.len() < row_spans.len() { list.into_optional(counts.len(), row_spans.len()) } else { list }
}

fn slice_row<'a>(row: &UnitRow<'a>, spans: &[LeafSpan]) -> ColumnValue<'a> {
    row.slice(spans.first().zip(spans.last()).map_or(0..0, |(first, last)| first.1.start..last.1.end))
}

/// Returns the indexes of the leaves that can start `tree`, or end it if `at_end`. Its first leaf is at `position`.
fn find_boundary_leaves(tree: &RegexTree, mut position: usize, at_end: bool) -> Vec<usize> {
    if let Op::Leaf(_) = tree.op() {
        return vec![position];
    }
    let mut children: Vec<(&RegexTree, usize)> = Vec::new();
    for child in tree.children() {
        children.push((child, position));
        position += child.leaf_count();
    }
    if at_end {
        children.reverse();
    }
    let first_required = children.iter().position(|(child, _)| tree.op() == Op::Concat && !child.is_nullable());
    children.truncate(first_required.map_or(usize::MAX, |index| index + 1));
    children.into_iter().flat_map(|(child, position)| find_boundary_leaves(child, position, at_end)).collect()
}
