//! Cyclic best-first search over sequences of mutations, with branch and bound. A contour is a number of mutations.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::alignment::Subject;
use super::classes::Source;
use super::edit::{EditedRegex, Mutation};
use super::engine::Engine;
use super::narrow::propose_narrowings;
use super::site_costs::is_capture;
use super::widen::{EXACT_BRANCH_COST, add_exact_branches, propose_widenings};
use super::{Repair, RepairError, RepairRequest};
use crate::budget::{Budget, StopReason};
use crate::learners::fast::CyclicQueue;
use crate::regex::render::EditSyntax;
use crate::regex::syntax::source_tree::{Greediness, GroupKind, SourceKind, SourceNode, parse_source_tree};
use crate::text::sample::{sample_indexes, sample_items, sort_distinct};

/// The steps that each violated label adds to the limit. Evaluating a short regex is one step.
const STEPS_PER_VIOLATION: u64 = 40;
/// Proposing the mutations of a regex takes as long as this many evaluations.
const EXPANSION_STEPS: u64 = 10;
/// An evaluation takes a further step for this product of the regex's length and a label's length.
const CELLS_PER_STEP: usize = 16_000;
/// A repair that costs this much more than the best one is not searched for.
const MAX_EXTRA_COST: f64 = 4.0;
/// The maximum number of matching examples that guide the mutations. All examples verify them.
const MAX_GUIDING_EXAMPLES: usize = 16;
/// The maximum number of document lines that rank the repairs.
const MAX_SAMPLED_LINES: usize = 2000;
/// The cost of a repair that changes the whole match set in the document.
const DOCUMENT_CHANGE_COST: f64 = 3.0;
/// The minimum cost of the mutation that a violated label needs.
const MIN_MUTATION_COST: f64 = 1.5;

struct Label<'a> {
    text: &'a str,
    subject: Subject,
    must_match: bool,
}

/// An evaluated regex.
#[derive(Clone)]
struct State {
    regex: EditedRegex,
    cost: f64,
    depth: u32,
    /// For each label, whether the regex satisfies it.
    satisfied: Vec<bool>,
}

/// A mutation that is not applied yet.
struct Successor {
    parent: Rc<State>,
    mutation: Mutation,
    /// The index of the label that it must satisfy, unless it is one of several mutations for that label.
    target_index: Option<usize>,
    priority: f64,
}

pub(super) struct Search<'a> {
    request: &'a RepairRequest<'a>,
    is_acceptable: &'a dyn Fn(&str) -> bool,
    labels: Vec<Label<'a>>,
    mean_label_length: usize,
    tree: SourceNode,
    /// The start offset of each capture group of `tree`.
    capture_offsets: Vec<usize>,
    engine: Engine,
    /// Whether [`Subject::is_match`] is inexact for the regex, so that every evaluation needs an [`Engine`].
    needs_engine: bool,
    /// Sampled document lines, and whether the original regex matches each.
    lines: Vec<(&'a str, bool)>,
    queue: CyclicQueue<Successor>,
    visited: FxHashSet<String>,
    repairs: Vec<Repair>,
}

impl<'a> Search<'a> {
    pub fn new(request: &'a RepairRequest<'a>, is_acceptable: &'a dyn Fn(&str) -> bool) -> Result<Self, RepairError> {
        let RepairRequest { regex, flavor, flags, .. } = *request;
        let labels = collect_labels(request)?;
        let tree =
            parse_source_tree(regex, flavor, flags).map_err(|error| RepairError::InvalidRegex(error.to_string()))?;
        let engine = Engine::compile(regex, flavor, flags).map_err(|message| {
            let opaque = tree.descendants().find(|node| node.kind == SourceKind::Opaque);
            opaque.map_or(RepairError::InvalidRegex(message), |node| {
                RepairError::UneditableConstruct(regex[node.range.clone()].to_owned())
            })
        })?;
        let sampled_lines = request.document.into_iter().flat_map(|document| {
            sample_indexes(document.line_count(), MAX_SAMPLED_LINES).map(|index| document.line(index))
        });
        Ok(Self {
            request,
            is_acceptable,
            mean_label_length: labels.iter().map(|label| label.text.len()).sum::<usize>() / labels.len().max(1),
            labels,
            capture_offsets: list_capture_offsets(&tree).collect(),
            needs_engine: flags.contains('w') || tree.descendants().any(is_approximated),
            lines: sampled_lines.map(|line| (line, engine.is_match(line) == Some(true))).collect(),
            tree,
            engine,
            queue: CyclicQueue::new(),
            visited: FxHashSet::from_iter([regex.to_owned()]),
            repairs: Vec::new(),
        })
    }

    pub fn run(mut self, base_steps: u64, budget: &Budget) -> Result<Vec<Repair>, RepairError> {
        let regex = self.request.regex;
        let satisfied: Vec<bool> = self.labels.iter().map(|label| label.is_satisfied_by(&self.engine)).collect();
        let Some(violated_index) = satisfied.iter().position(|is_satisfied| !is_satisfied) else {
            return Ok(vec![Repair { regex: regex.to_owned(), edits: Vec::new(), cost: 0.0 }]);
        };
        let violation_count = satisfied.iter().filter(|is_satisfied| !**is_satisfied).count() as u64;
        let root = State { regex: EditedRegex::new(regex), cost: 0.0, depth: 0, satisfied };
        let step_limit = base_steps + STEPS_PER_VIOLATION * violation_count;
        self.expand_state(root.clone(), &self.tree.clone());
        let mut stop = self.drain_queue(budget, step_limit).err();
        if self.repairs.is_empty() && stop == Some(StopReason::Steps) {
            self.restart_with_exact_branches(root);
            stop = self.drain_queue(budget, step_limit).err().or(stop);
        }
        if self.repairs.first().is_none_or(|repair| repair.cost >= EXACT_BRANCH_COST)
            && let Some(node) = self.find_blocking_construct(&self.labels[violated_index])
        {
            return Err(RepairError::UneditableConstruct(regex[node.range.clone()].to_owned()));
        }
        if self.repairs.is_empty() {
            let label = self.labels[violated_index].text.to_owned();
            return Err(RepairError::NotFound { label, stop: stop.unwrap_or(StopReason::Finished) });
        }
        Ok(self.repairs)
    }

    /// Replaces the queue with one mutation that adds a branch for each example that `root` does not match.
    fn restart_with_exact_branches(&mut self, root: State) {
        let RepairRequest { regex, flavor, flags, .. } = *self.request;
        let violated =
            self.labels.iter().zip(&root.satisfied).filter(|(label, is_satisfied)| label.must_match && !**is_satisfied);
        let examples: Vec<_> = violated.map(|(label, _)| &label.subject).collect();
        let mutation =
            add_exact_branches(Source { text: regex, syntax: EditSyntax::new(regex, flavor, flags) }, &examples);
        self.queue = CyclicQueue::new();
        self.queue.push(0, 0.0, Successor { parent: Rc::new(root), mutation, target_index: None, priority: 0.0 });
    }

    /// Returns the node that no mutation edits and that makes the original regex fail on the example `label`.
    fn find_blocking_construct(&self, label: &Label<'_>) -> Option<&SourceNode> {
        let RepairRequest { regex, flavor, flags, .. } = *self.request;
        let is_blocking = |node: &&SourceNode| match node.kind {
            SourceKind::Group { kind: GroupKind::Lookaround { .. }, .. } => {
                let without_node = [&regex[..node.range.start], &regex[node.range.end..]].concat();
                Engine::compile(&without_node, flavor, flags).is_ok_and(|engine| label.is_satisfied_by(&engine))
            }
            _ => is_approximated(node) && label.subject.is_match(&self.tree),
        };
        self.tree.descendants().filter(|_| label.must_match).find(is_blocking)
    }

    fn drain_queue(&mut self, budget: &Budget, step_limit: u64) -> Result<(), StopReason> {
        let mut steps = budget.create_step_counter(step_limit);
        while let Some(successor) = self.queue.pop() {
            if successor.priority >= self.get_cost_bound() {
                continue;
            }
            let regex = successor.parent.regex.apply_edits(&successor.mutation.edits);
            if !self.visited.insert(regex.text.clone()) {
                continue;
            }
            let step_count = 1 + (regex.text.len() * self.mean_label_length / CELLS_PER_STEP) as u64;
            steps.consume_steps(step_count)?;
            let Some((state, tree)) = self.evaluate_successor(&successor, regex) else { continue };
            if !state.satisfied.contains(&false) {
                self.add_repair(state);
            } else if state.cost + MIN_MUTATION_COST < self.get_cost_bound() {
                steps.consume_steps(EXPANSION_STEPS * step_count)?;
                self.expand_state(state, &tree);
            }
        }
        Ok(())
    }

    /// Returns the cost below which a repair enters the result.
    fn get_cost_bound(&self) -> f64 {
        let get_cost = |index: usize| self.repairs.get(index).map_or(f64::INFINITY, |repair| repair.cost);
        get_cost(self.request.top.max(1) - 1).min(get_cost(0) + MAX_EXTRA_COST)
    }

    /// Evaluates `regex`. Returns `None` if it is invalid, renumbers a group, or violates a label that it must satisfy.
    fn evaluate_successor(&self, successor: &Successor, regex: EditedRegex) -> Option<(State, SourceNode)> {
        let (RepairRequest { flavor, flags, .. }, parent) = (*self.request, &successor.parent);
        let tree = parse_source_tree(&regex.text, flavor, flags).ok()?;
        let groups = list_capture_offsets(&tree).map(|offset| regex.origins[offset]);
        if !groups.take(self.capture_offsets.len()).eq(self.capture_offsets.iter().copied().map(Some)) {
            return None;
        }
        let engine = if self.needs_engine { Some(Engine::compile(&regex.text, flavor, flags).ok()?) } else { None };
        let is_satisfied = |label: &Label<'_>| match &engine {
            Some(engine) => label.is_satisfied_by(engine),
            None => label.subject.is_match(&tree) == label.must_match,
        };
        if successor.target_index.is_some_and(|index| !is_satisfied(&self.labels[index])) {
            return None;
        }
        let check_label =
            |(label, &was_satisfied): (_, &bool)| Some(is_satisfied(label)).filter(|&is| is || !was_satisfied);
        let satisfied = self.labels.iter().zip(&parent.satisfied).map(check_label).collect::<Option<_>>()?;
        Some((State { regex, cost: parent.cost + successor.mutation.cost, depth: parent.depth + 1, satisfied }, tree))
    }

    /// Enqueues the mutations for the first label that `state` violates.
    fn expand_state(&mut self, state: State, tree: &SourceNode) {
        let Some(index) = state.satisfied.iter().position(|is_satisfied| !is_satisfied) else { return };
        let RepairRequest { regex, flavor, flags, .. } = *self.request;
        let source = Source { text: &state.regex.text, syntax: EditSyntax::new(regex, flavor, flags) };
        let labels = self.labels.iter().zip(&state.satisfied);
        let matching = labels.filter(|(label, is_satisfied)| label.must_match && **is_satisfied);
        let matching =
            sample_items(&matching.map(|(label, _)| &label.subject).collect::<Vec<_>>(), MAX_GUIDING_EXAMPLES);
        let Label { subject, must_match, .. } = &self.labels[index];
        let proposals = if *must_match {
            propose_widenings(source, tree, subject, &matching)
        } else {
            propose_narrowings(source, tree, subject, &matching).into_iter().map(|mutation| (mutation, 0.0)).collect()
        };
        let (parent, bound) = (Rc::new(state), self.get_cost_bound());
        for (mutation, remainder) in proposals {
            let priority = parent.cost + mutation.cost + remainder;
            if priority < bound {
                let target_index = (remainder == 0.0).then_some(index);
                self.queue.push(
                    parent.depth,
                    priority,
                    Successor { parent: Rc::clone(&parent), mutation, target_index, priority },
                );
            }
        }
    }

    /// Verifies the regex of `state` with the flavor's semantics, and inserts it into the ranking.
    fn add_repair(&mut self, state: State) {
        let RepairRequest { regex, flavor, flags, top, .. } = *self.request;
        let edits = state.regex.compute_edits(regex.len());
        // A repair that contains all the edits of another has needless edits.
        if self.repairs.iter().any(|known| known.edits.iter().all(|edit| edits.contains(edit))) {
            return;
        }
        let Ok(engine) = Engine::compile(&state.regex.text, flavor, flags) else { return };
        if !self.labels.iter().all(|label| label.is_satisfied_by(&engine)) || !(self.is_acceptable)(&state.regex.text) {
            return;
        }
        let cost = state.cost + DOCUMENT_CHANGE_COST * self.measure_document_change(&engine);
        self.repairs.retain(|known| !edits.iter().all(|edit| known.edits.contains(edit)));
        let index = self.repairs.partition_point(|repair| repair.cost <= cost);
        self.repairs.insert(index, Repair { edits, regex: state.regex.text, cost });
        self.repairs.truncate(top.max(1));
    }

    /// Returns the Jaccard distance between the sampled lines that `engine` and the original regex match.
    fn measure_document_change(&self, engine: &Engine) -> f64 {
        let (mut changed_count, mut union_count) = (0_u32, 1_u32);
        for &(line, was_match) in &self.lines {
            let is_match = engine.is_match(line) == Some(true);
            changed_count += u32::from(is_match != was_match);
            union_count += u32::from(is_match || was_match);
        }
        f64::from(changed_count) / f64::from(union_count)
    }
}

impl Label<'_> {
    fn is_satisfied_by(&self, engine: &Engine) -> bool {
        engine.is_match(self.text) == Some(self.must_match)
    }
}

/// Returns the distinct labels of `request`, examples first.
fn collect_labels<'a>(request: &RepairRequest<'a>) -> Result<Vec<Label<'a>>, RepairError> {
    let examples = sort_distinct(request.examples.iter().copied());
    let counter_examples = sort_distinct(request.counter_examples.iter().copied());
    let rejected: FxHashSet<&str> = counter_examples.iter().copied().collect();
    if let Some(&text) = examples.iter().find(|text| rejected.contains(*text)) {
        return Err(RepairError::ContradictoryLabels(text.to_owned()));
    }
    let create_label = |text, must_match| Label { text, subject: Subject::new(text, request.flags), must_match };
    let examples = examples.into_iter().map(|text| create_label(text, true));
    Ok(examples.chain(counter_examples.into_iter().map(|text| create_label(text, false))).collect())
}

/// Returns the start offset of each capture group of `tree`, in the order of their indexes.
fn list_capture_offsets(tree: &SourceNode) -> impl Iterator<Item = usize> {
    tree.descendants().filter(|node| is_capture(node)).map(|node| node.range.start)
}

fn is_approximated(node: &SourceNode) -> bool {
    matches!(
        node.kind,
        SourceKind::Opaque
            | SourceKind::Backreference(_)
            | SourceKind::Group { kind: GroupKind::Atomic, .. }
            | SourceKind::Repeat { greediness: Greediness::Possessive, .. }
    )
}
