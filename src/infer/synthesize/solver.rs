//! Finds the structure with the minimum description length for a column, by recursive decomposition.
//!
//! Columns are memoized and shared between decompositions. The first pass explores only the best-ranked decomposition
//! of each column, so a result exists early. Each further pass doubles the beam width, until the step limit is reached.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::align::{ProposedDecompositions, propose_decompositions};
use super::boundary_cost::BoundaryCost;
use super::column::{ColumnValue, ValueColumn, count_tokens, recognize_pattern};
use super::constant::{MIN_CONSTANT_NAME_WEIGHT, decompose_constant};
use super::cost::DescriptionLength;
use super::decomposition::Decomposition;
use super::field::{ValuePart, VariableField};
use super::structure::ValueStructure;
use super::{SynthesisOptions, cost, fast_search};
use crate::budget::{Budget, StopReason};
use crate::patterns::Pattern;
use crate::text::numeral::Numeral;

/// The maximum number of decompositions explored per column.
const MAX_BEAM_WIDTH: usize = 8;
/// The maximum nesting depth of decompositions, which bounds stack usage.
const MAX_DEPTH: usize = 48;
/// The step budget is `BASE_STEPS` plus `STEPS_PER_TOKEN` for each token, up to `MAX_STEPS`. A step reads one token.
const BASE_STEPS: usize = 30_000;
const STEPS_PER_TOKEN: usize = 8;
const MAX_STEPS: usize = 40_000;
/// The steps charged for a decomposition in addition to one per token.
const STEPS_PER_DECOMPOSITION: usize = 15;
/// The maximum number of columns that the fAST search runs on.
const MAX_FAST_SEARCHES: usize = 2;
/// The fAST search runs only on columns whose cost exceeds their estimate by more than this.
const MIN_EXCESS_BITS: f64 = 8.0;

/// A decomposition is pruned if its estimated cost exceeds the best cost so far by this margin.
const PRUNING_MARGIN_BITS: f64 = 12.0;

/// An index into `DecompositionSolver::nodes`.
type ColumnId = usize;

struct ColumnNode<'a> {
    column: Rc<[ColumnValue<'a>]>,
    pattern: Option<Pattern<'a>>,
    /// The description length of the best structure so far.
    bits: f64,
    boundary_cost: BoundaryCost,
    /// The description length estimated before any decomposition is explored.
    estimated_bits: f64,
    /// The best decomposition so far, or `None` if a single part is best.
    best: Option<ValueStructure<ColumnId>>,
    /// The decompositions in ascending order of estimated cost. Computed lazily.
    decompositions: Option<Rc<[CostedDecomposition]>>,
    /// Whether alignment failed on the values, so that the fAST search may find a better decomposition.
    is_unaligned: bool,
    /// The beam width of the last pass over this node.
    beam_width: usize,
}

/// A decomposition into interned columns. `bits` excludes the cost of those columns.
#[derive(Clone)]
struct CostedDecomposition {
    structure: ValueStructure<ColumnId>,
    bits: f64,
}

pub(super) struct DecompositionSolver<'a, 's> {
    options: SynthesisOptions<'a>,
    budget: &'s Budget,
    nodes: Vec<ColumnNode<'a>>,
    ids: FxHashMap<Rc<[ColumnValue<'a>]>, ColumnId>,
    steps: usize,
    step_limit: usize,
    pub(super) stop_reason: StopReason,
}

impl<'a, 's> DecompositionSolver<'a, 's> {
    pub(super) fn new(options: SynthesisOptions<'a>, budget: &'s Budget) -> Self {
        let (nodes, ids) = Default::default();
        Self { options, budget, nodes, ids, steps: 0, step_limit: 0, stop_reason: StopReason::Finished }
    }

    /// Returns the structure of `decomposition` with each column replaced by its lowest-cost structure.
    pub(super) fn solve(&mut self, decomposition: &Decomposition<'a>) -> ValueStructure<ValuePart<'a>> {
        let total_tokens: usize =
            decomposition.structure.collect_parts().into_iter().map(|column| count_tokens(column)).sum();
        let step_budget = (BASE_STEPS + STEPS_PER_TOKEN * total_tokens).min(MAX_STEPS);
        let root = self.register_decomposition(decomposition).structure;
        let start = self.steps;
        let max_beam_width = if self.options.context.is_some() { 2 } else { MAX_BEAM_WIDTH };
        for beam_width in (0..=max_beam_width.ilog2()).map(|doublings| 1 << doublings) {
            // The result is poor unless the first pass completes, and under a deadline time is the limit, not steps.
            let has_extended_budget = beam_width == 1 || self.budget.deadline().is_some();
            self.step_limit =
                start + if has_extended_budget { 4 * step_budget + 16 * total_tokens } else { step_budget };
            for &id in root.collect_parts() {
                self.improve_node(id, beam_width, 0);
            }
        }
        if self.options.uses_fast_search {
            self.run_fast_search(&root);
        }
        root.expand_parts(&mut |&id| self.build_structure(id))
    }

    /// Returns the structures of the solved `column` that cost at most `margin_bits` above the best, cheapest first.
    pub(super) fn find_alternatives(
        &mut self,
        column: &ValueColumn<'a>,
        margin_bits: f64,
    ) -> Vec<ValueStructure<ValuePart<'a>>> {
        let id = self.intern_column(column);
        let decompositions = self.nodes[id].decompositions.clone().unwrap_or_default();
        let mut alternatives: Vec<(f64, &CostedDecomposition)> = decompositions
            .iter()
            .map(|decomposition| (self.evaluate_decomposition(decomposition).0, decomposition))
            .collect();
        alternatives.retain(|(bits, _)| *bits <= self.nodes[id].bits + margin_bits);
        alternatives.sort_by(|a, b| a.0.total_cmp(&b.0));
        alternatives
            .into_iter()
            .map(|(_, decomposition)| decomposition.structure.expand_parts(&mut |&id| self.build_structure(id)))
            .collect()
    }

    fn improve_node(&mut self, id: ColumnId, beam_width: usize, depth: usize) {
        if self.nodes[id].beam_width >= beam_width || depth > MAX_DEPTH || !self.check_budget() {
            return;
        }
        self.nodes[id].beam_width = beam_width;
        let decompositions = self.get_decompositions(id);
        for decomposition in decompositions.iter().take(beam_width) {
            if self.sum_bits(decomposition, |node| node.estimated_bits.min(node.bits))
                < self.nodes[id].bits + PRUNING_MARGIN_BITS
            {
                self.explore_decomposition(id, decomposition, beam_width, depth);
            }
        }
    }

    /// Runs the fAST search on the unaligned columns under `root` whose cost exceeds their estimate the most.
    fn run_fast_search(&mut self, root: &ValueStructure<ColumnId>) {
        let mut used: Vec<ColumnId> = root.collect_parts().into_iter().copied().collect();
        let mut next = 0;
        while let Some(&id) = used.get(next) {
            used.extend(self.nodes[id].best.iter().flat_map(ValueStructure::collect_parts));
            next += 1;
        }
        let excess_bits = |id: &ColumnId| self.nodes[*id].bits - self.nodes[*id].estimated_bits;
        used.retain(|id| self.nodes[*id].is_unaligned && excess_bits(id) > MIN_EXCESS_BITS);
        used.sort_by(|a, b| excess_bits(b).total_cmp(&excess_bits(a)));
        for id in used.into_iter().take(MAX_FAST_SEARCHES) {
            self.step_limit = self.steps + BASE_STEPS / 4;
            if !self.check_budget() {
                return;
            }
            let found = fast_search::propose_decompositions(&self.nodes[id].column, self.options.alpha.min(1.0));
            for decomposition in self.rank_decompositions(id, &found) {
                self.explore_decomposition(id, &decomposition, MAX_BEAM_WIDTH / 2, 0);
            }
        }
    }

    fn explore_decomposition(
        &mut self,
        id: ColumnId,
        decomposition: &CostedDecomposition,
        beam_width: usize,
        depth: usize,
    ) {
        for &part in decomposition.structure.collect_parts() {
            self.improve_node(part, beam_width, depth + 1);
        }
        let (bits, boundary_cost) = self.evaluate_decomposition(decomposition);
        let node = &mut self.nodes[id];
        if bits < node.bits {
            (node.bits, node.boundary_cost, node.best) = (bits, boundary_cost, Some(decomposition.structure.clone()));
        }
    }

    /// Returns the total bits and the boundary cost of `decomposition`, using the best structure of each column.
    fn evaluate_decomposition(&self, decomposition: &CostedDecomposition) -> (f64, BoundaryCost) {
        let boundary_cost =
            BoundaryCost::from_structure(&decomposition.structure, &|&part| self.nodes[part].boundary_cost);
        (
            self.sum_bits(decomposition, |node| node.bits)
                + DescriptionLength { model: boundary_cost.bits, data: 0.0 }.to_weighted_bits(self.options.alpha),
            boundary_cost,
        )
    }

    /// Updates `stop_reason` and returns whether solving may continue.
    fn check_budget(&mut self) -> bool {
        // A minimum of steps is always allowed, so small inputs get a useful result even after the deadline.
        let has_min_steps = self.steps > BASE_STEPS / 10;
        let status = if self.steps > self.step_limit { Err(StopReason::Steps) } else { self.budget.check() };
        self.stop_reason = self.stop_reason.max(status.err().unwrap_or(StopReason::Finished));
        status.is_ok() || !has_min_steps
    }

    fn get_decompositions(&mut self, id: ColumnId) -> Rc<[CostedDecomposition]> {
        if let Some(decompositions) = &self.nodes[id].decompositions {
            return decompositions.clone();
        }
        let column = self.nodes[id].column.clone();
        let ProposedDecompositions { decompositions, is_unaligned, is_required } = propose_decompositions(&column);
        self.nodes[id].is_unaligned = is_unaligned;
        self.steps += (count_tokens(&column) + STEPS_PER_DECOMPOSITION) * (decompositions.len() + 2);
        let decompositions: Rc<[CostedDecomposition]> = self.rank_decompositions(id, &decompositions).into();
        if is_required && !decompositions.is_empty() {
            self.nodes[id].bits = f64::INFINITY;
        }
        self.nodes[id].decompositions = Some(decompositions.clone());
        decompositions
    }

    /// Returns the distinct `decompositions` that do not contain the node `id`, in ascending order of estimated cost.
    fn rank_decompositions(&mut self, id: ColumnId, decompositions: &[Decomposition<'a>]) -> Vec<CostedDecomposition> {
        let (steps, budget) = (self.steps, self.budget);
        let mut ranked: Vec<(f64, CostedDecomposition)> = Vec::new();
        for decomposition in decompositions.iter().take_while(|_| steps < BASE_STEPS / 10 || !budget.is_cancelled()) {
            let decomposition = self.register_decomposition(decomposition);
            if !decomposition.structure.collect_parts().contains(&&id)
                && ranked.iter().all(|(_, other)| other.structure != decomposition.structure)
            {
                // The estimate alone would favor splits that defer all the work. A list or a union is exempt, since
                // grouping its values is already progress.
                let is_list = matches!(decomposition.structure, ValueStructure::List(_) | ValueStructure::Union(_));
                ranked.push((
                    self.sum_bits(
                        &decomposition,
                        if is_list {
                            |node| node.estimated_bits
                        } else {
                            |node| 0.5 * (node.estimated_bits + node.bits)
                        },
                    ),
                    decomposition,
                ));
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|(_, decomposition)| decomposition).collect()
    }

    fn register_decomposition(&mut self, decomposition: &Decomposition<'a>) -> CostedDecomposition {
        let bits = DescriptionLength {
            model: cost::count_operator_bits(&decomposition.structure),
            data: decomposition.choice_bits,
        }
        .to_weighted_bits(self.options.alpha);
        CostedDecomposition {
            structure: decomposition
                .structure
                .expand_parts(&mut |column| ValueStructure::Part(self.intern_column(column))),
            bits,
        }
    }

    fn sum_bits(&self, decomposition: &CostedDecomposition, bits: fn(&ColumnNode<'a>) -> f64) -> f64 {
        decomposition.bits
            + decomposition.structure.collect_parts().into_iter().map(|&id| bits(&self.nodes[id])).sum::<f64>()
    }

    /// Returns the id of the node for `column`. A new node starts with the cost of a single part.
    fn intern_column(&mut self, column: &[ColumnValue<'a>]) -> ColumnId {
        if let Some(&id) = self.ids.get(column) {
            return id;
        }
        let alpha = self.options.alpha;
        let pattern = recognize_pattern(column, self.options.user_patterns);
        let numerals: Option<Vec<Numeral<'_>>> =
            column.iter().map(|value| Numeral::parse(value.text).filter(|_| value.is_number())).collect();
        let is_bounded = column.len() == 1
            || numerals.is_some()
            || pattern.is_some_and(|pattern| !pattern.is_free_form())
            || (column.len() > 2 && column.iter().all(|value| value.text.len() == column[0].text.len()));
        let boundary_cost =
            if is_bounded { BoundaryCost::from_bounded(column) } else { BoundaryCost::from_run(column) };
        let (bits, is_final) = match (pattern, column, numerals) {
            (Some(pattern), ..) if !pattern.is_free_form() => (cost::measure_pattern(column, pattern), true),
            (_, [value], numerals) => {
                (cost::measure_constant(value), value.weight > 1 || numerals.is_some() || pattern.is_some())
            }
            (Some(pattern), ..) => (cost::measure_pattern(column, pattern), false),
            (None, _, Some(numerals)) => (cost::measure_numbers(&numerals), true),
            (None, _, None) => (cost::measure_field(column, alpha), false),
        };
        let bits = bits.to_weighted_bits(alpha);
        let is_final = is_final
            || column.iter().all(|value| matches!(value.tokens, [token] if token.class == column[0].tokens[0].class));
        let estimated_bits =
            if is_final || column.len() == 1 { bits } else { cost::estimate_description_length(column, bits) };
        let beam_width = if is_final { usize::MAX } else { 0 };
        let column: Rc<[ColumnValue<'a>]> = column.into();
        self.ids.insert(column.clone(), self.nodes.len());
        self.nodes.push(ColumnNode {
            column,
            pattern,
            bits,
            boundary_cost,
            estimated_bits,
            best: None,
            decompositions: None,
            is_unaligned: false,
            beam_width,
        });
        self.nodes.len() - 1
    }

    /// Caps the weight of `value` inside a line: a document's lines often share a number by chance, at any line count.
    fn cap_weight(&self, value: ColumnValue<'a>) -> ColumnValue<'a> {
        let max_weight = if self.options.context.is_some() { MIN_CONSTANT_NAME_WEIGHT } else { usize::MAX };
        ColumnValue { weight: value.weight.min(max_weight), ..value }
    }

    fn build_structure(&self, id: ColumnId) -> ValueStructure<ValuePart<'a>> {
        let node = &self.nodes[id];
        match (&node.best, &*node.column) {
            (Some(structure), _) => structure.expand_parts(&mut |&id| self.build_structure(id)),
            (None, [value]) => decompose_constant(self.cap_weight(*value), self.options.user_patterns),
            (None, column) => ValueStructure::Part(ValuePart::Field(VariableField::new(column, node.pattern))),
        }
    }
}
