//! The search space of whole-line candidates.
//!
//! The examples are aligned into a template, and every sampled line is aligned with it. The properties that the
//! examples share are `predicates`, each with the set of line groups that satisfy it. A candidate is an intersection of
//! such sets: it requires some predicates and drops others, and `predicate_features` determine the cost of each choice.
//! `generate` then builds its regex, in full and in short form. An `outline` is a candidate that needs no alignment.

mod attributes;
mod candidate_features;
mod fields;
mod generate;
mod outline;
mod predicate_features;
mod predicates;
mod sample;
mod search_space;
pub(crate) mod similar;

use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::attributes::LineAttributes;
use self::outline::OutlineSpace;
use self::predicate_features::{PredicateFeatureExtractor, PredicateFeatures};
use self::predicates::{GapTest, LinePredicate, WordTest};
use crate::budget::StopReason;
use crate::infer::align::document_sample::MAX_LINE_BYTES;
use crate::infer::align::table::AlignmentTable;
use crate::infer::input::InferenceInput;
use crate::infer::rank::inputs::SymbolClass;
use crate::infer::rank::model::PredicateRole;
use crate::infer::rank::predicate_order::PredicateOrder;
use crate::infer::synthesize;
use crate::infer::synthesize::{SynthesisOptions, SynthesizedRegex};
use crate::regex::matcher::bit_parallel::BitParallelMatcher;
use crate::text::indentation::is_blank;

/// Longer examples are log lines or table rows, which a synthesized value regex cannot distinguish from other lines.
const MAX_VALUE_BYTES: usize = 64;
/// The maximum number of nearest unmatched line groups to which a candidate is generalized.
const MAX_GENERALIZATIONS: usize = 16;

/// More examples than this determine the predicates well enough.
const MAX_OUTLINE_EXAMPLES: usize = 32;

/// A set of line groups, by index.
type GroupSet = FixedBitSet;

pub(crate) struct LineSearchSpace<'s, 'a> {
    input: &'s InferenceInput<'s, 'a>,
    table: AlignmentTable<'a>,
    matcher: BitParallelMatcher,
    synthesized: Vec<SynthesizedRegex>,
    /// Why the synthesis of `synthesized` stopped.
    pub synthesis_stop: StopReason,
    /// Sorted by `PredicateOrder`.
    predicates: Vec<EvaluatedPredicate<'a>>,
    /// The groups whose lines start like all positive examples.
    same_start_groups: GroupSet,
    example_diversity: f32,
    distinct_example_count: usize,
    /// For each group, the number of its unlabeled lines between the first and the last positive example.
    skipped_line_counts: Vec<usize>,
    /// If the examples are single values, the groups that match the best synthesized regex, unless it enumerates them.
    synthesized_value_groups: Option<GroupSet>,
    /// `None` if the network does not apply.
    attributes: Option<LineAttributes>,
    outlines: Option<OutlineSpace<'a>>,
}

/// A predicate, the groups that satisfy it, and its features.
struct EvaluatedPredicate<'a> {
    predicate: LinePredicate<'a>,
    matches: GroupSet,
    features: PredicateFeatures,
    is_keyword: bool,
    /// The class of the punctuation that the predicate tests, if any.
    symbol: Option<SymbolClass>,
    /// The index of the predicate's family in the surprisal features, if it has one.
    family_index: Option<usize>,
}

/// The role of each predicate in a candidate: `None` if all matched lines satisfy it but it is not required.
type PredicateRoles = Vec<Option<PredicateRole>>;

impl<'s, 'a> LineSearchSpace<'s, 'a> {
    pub fn new(input: &'s InferenceInput<'s, 'a>) -> Self {
        let (positives, negatives) = (input.get_positive_texts(), input.get_negative_texts());
        let table = AlignmentTable::new(
            sample::build_sample(input, &positives, &negatives),
            positives.len(),
            negatives.len(),
            input.budget,
        );
        let has_only_examples = table.group_count() == table.negatives.end;
        // In a document, a user pattern applies to a single value, not to each word of a line that happens to match it.
        let is_value = positives.iter().all(|text| !text.contains(' '));
        let user_patterns = if has_only_examples || is_value { input.user_patterns } else { &[] };
        let options = SynthesisOptions { user_patterns, ..input.to_synthesis_options() };
        let (synthesized, synthesis_stop) =
            match has_only_examples || positives.iter().all(|text| text.len() <= MAX_VALUE_BYTES) {
                true => synthesize::synthesize_regexes(&positives, &negatives, options, input.budget),
                false => (Vec::new(), StopReason::Finished),
            };
        let mut space = Self { synthesis_stop, ..Self::from_table(input, table, synthesized) };
        // Examples that differ only in their numbers are one message, and their attributes are no further evidence.
        let suits_network = !has_only_examples && input.suits_network() && space.distinct_example_count > 1;
        if let Some(document) = input.document.filter(|_| suits_network) {
            space.attributes = Some(LineAttributes::new(&space.table.sample, positives.len(), document));
            let has_outlines = (2..=MAX_OUTLINE_EXAMPLES).contains(&positives.len())
                && positives.iter().all(|text| text.len() <= MAX_LINE_BYTES && !is_blank(text));
            space.outlines = has_outlines.then(|| OutlineSpace::new(input, &space.matcher));
        }
        space
    }

    fn from_table(
        input: &'s InferenceInput<'s, 'a>,
        table: AlignmentTable<'a>,
        synthesized: Vec<SynthesizedRegex>,
    ) -> Self {
        let matcher =
            BitParallelMatcher::new((0..table.group_count()).map(|group| table.sample.representative(group).text));
        let extractor = PredicateFeatureExtractor::new(&table);
        let rows = table.rows(0..table.group_count());
        let shared_predicates = predicates::find_shared_predicates(&table, input)
            .into_iter()
            .chain((0..synthesized.len()).map(LinePredicate::Synthesized));
        // A predicate on a field is kept if it rejects a negative example, which may differ only in that field.
        let is_field_predicate = |predicate: &LinePredicate<'_>| {
            input.fields.iter().any(|field| fields::constrains_field(predicate, field, &table))
                && table.negatives.clone().all(|group| predicate.matches_row(&rows[group]))
        };
        let shared_predicates = shared_predicates.filter(|predicate| !is_field_predicate(predicate));
        let evaluate = |predicate: LinePredicate<'a>| {
            let matches = match predicate {
                LinePredicate::Synthesized(index) => matcher.find_matching_lines(&synthesized[index].to_line_regex()),
                _ => collect_groups(rows.len(), |group| predicate.matches_row(&rows[group])),
            };
            let is_redundant = matches.is_full()
                && !matches!(
                    predicate,
                    LinePredicate::Word(_, WordTest::Present | WordTest::Key(_))
                        | LinePredicate::Synthesized(_)
                        | LinePredicate::Gap(_, GapTest::Empty | GapTest::MaxSpaces(_))
                );
            let features = if matches.is_full() {
                Vec::new()
            } else {
                extractor.extract_features(&predicate, &matches, &synthesized)
            };
            (!is_redundant).then(|| EvaluatedPredicate {
                is_keyword: extractor.is_keyword(&predicate),
                symbol: extractor.classify_symbol(&predicate),
                family_index: candidate_features::find_family_index(&features),
                predicate,
                matches,
                features,
            })
        };
        let mut predicates: Vec<EvaluatedPredicate<'a>> = shared_predicates.filter_map(evaluate).collect();
        let order = PredicateOrder::new(extractor.example_diversity());
        predicates.sort_by_cached_key(|evaluated| order.compute_sort_key(&evaluated.features));
        let line_numbers = || table.sample.lines[table.positives.clone()].iter().filter_map(|line| line.number);
        let example_range = line_numbers().min().unwrap_or(0)..line_numbers().max().unwrap_or(0);
        let mut skipped_line_counts = vec![0; table.group_count()];
        for line in table.sample.lines[table.negatives.end..]
            .iter()
            .filter(|line| line.number.is_some_and(|n| example_range.contains(&n)))
        {
            skipped_line_counts[line.group] += 1;
        }
        let (example_diversity, distinct_example_count) =
            (extractor.example_diversity(), extractor.count_distinct_examples());
        let mut same_start_groups = collect_groups(rows.len(), |_| true);
        predicates
            .iter()
            .filter(|evaluated| extractor.constrains_line_start(&evaluated.predicate))
            .for_each(|evaluated| same_start_groups.intersect_with(&evaluated.matches));
        let are_values = rows[0].words.iter().filter(|word| word.follows_space && word.is_textual()).count() <= 1;
        let synthesized_value_groups = predicates
            .iter()
            .find(|evaluated| evaluated.predicate == LinePredicate::Synthesized(0))
            .filter(|_| are_values && !synthesized[0].is_enumeration)
            .map(|evaluated| evaluated.matches.clone());
        drop((extractor, rows));
        Self {
            input,
            table,
            matcher,
            synthesized,
            synthesis_stop: StopReason::Finished,
            predicates,
            same_start_groups,
            example_diversity,
            distinct_example_count,
            skipped_line_counts,
            synthesized_value_groups,
            attributes: None,
            outlines: None,
        }
    }

    /// Returns the groups that satisfy all `predicates`.
    fn intersect_matches<'e>(&self, predicates: impl Iterator<Item = &'e EvaluatedPredicate<'e>>) -> GroupSet {
        let mut intersection = collect_groups(self.table.group_count(), |_| false);
        intersection.insert_range(..);
        predicates.for_each(|evaluated| intersection.intersect_with(&evaluated.matches));
        intersection
    }

    /// Returns roles in which no predicate is required.
    fn find_dropped_predicates(&self, candidate: &GroupSet) -> PredicateRoles {
        let is_dropped = |evaluated: &EvaluatedPredicate<'_>| !candidate.is_subset(&evaluated.matches);
        self.predicates.iter().map(|evaluated| is_dropped(evaluated).then_some(PredicateRole::Dropped)).collect()
    }

    /// Returns the role of each predicate in `candidate`, requiring the last ones that suffice to define it.
    fn assign_roles(&self, candidate: &GroupSet) -> PredicateRoles {
        let mut roles = self.find_dropped_predicates(candidate);
        let satisfied: Vec<usize> = (0..roles.len())
            .filter(|&index| roles[index].is_none() && !self.predicates[index].features.is_empty())
            .collect();
        let mut required_matches = self.intersect_matches(std::iter::empty());
        let block_count = required_matches.as_slice().len();
        // For each satisfied predicate, the intersection of the matches of all later ones.
        let mut suffix_matches = vec![usize::MAX; block_count * (satisfied.len() + 1)];
        for (position, &index) in satisfied.iter().enumerate().rev() {
            let (row, next) = suffix_matches[position * block_count..].split_at_mut(block_count);
            let passed = next.iter().zip(self.predicates[index].matches.as_slice());
            row.iter_mut().zip(passed).for_each(|(block, (a, b))| *block = a & b);
        }
        for (&index, suffix_matches) in satisfied.iter().zip(suffix_matches.chunks(block_count).skip(1)) {
            let mut without = required_matches.as_slice().iter().zip(suffix_matches).zip(candidate.as_slice());
            if without
                .any(|((required_matches, suffix_matches), expected)| required_matches & suffix_matches != *expected)
            {
                roles[index] = Some(PredicateRole::Required);
                required_matches.intersect_with(&self.predicates[index].matches);
            }
        }
        roles
    }

    /// Returns the candidate that drops exactly the predicates that are dropped in `roles` or that `group` fails.
    fn generalize_to(&self, roles: &PredicateRoles, group: usize) -> GroupSet {
        let satisfied = self.predicates.iter().zip(roles).filter(|(_, role)| **role != Some(PredicateRole::Dropped));
        self.intersect_matches(satisfied.map(|(evaluated, _)| evaluated).filter(|evaluated| evaluated.matches[group]))
    }

    /// Returns candidates that each add one of the unmatched groups that fail the fewest predicates of `candidate`.
    fn find_generalizations(&self, candidate: &GroupSet, roles: &PredicateRoles) -> Vec<GroupSet> {
        let mut failures = vec![(0_u32, 0_u32); self.table.group_count()];
        for (index, evaluated) in
            self.predicates.iter().enumerate().filter(|&(index, _)| roles[index] != Some(PredicateRole::Dropped))
        {
            let hash = FxBuildHasher.hash_one(index + 1) as u32;
            evaluated
                .matches
                .zeroes()
                .for_each(|group| failures[group] = (failures[group].0 + 1, failures[group].1 ^ hash));
        }
        let mut seen = FxHashSet::default();
        let mut nearest: Vec<usize> = candidate.zeroes().filter(|&group| seen.insert(failures[group])).collect();
        nearest.sort_by_key(|&group| failures[group].0);
        nearest.into_iter().take(MAX_GENERALIZATIONS).map(|group| self.generalize_to(roles, group)).collect()
    }

    /// Returns the indexes of the sampled lines that `candidate` matches, excluding negative examples.
    fn matched_line_indexes(&self, candidate: &GroupSet) -> impl Iterator<Item = usize> {
        let lines = self.table.sample.lines.iter().enumerate();
        lines
            .filter(|(_, line)| candidate[line.group] && !self.table.negatives.contains(&line.group))
            .map(|(index, _)| index)
    }
}

fn collect_groups(count: usize, is_member: impl Fn(usize) -> bool) -> GroupSet {
    let block = |start: usize| {
        (start..count.min(start + usize::BITS as usize))
            .rfold(0, |bits, group| bits << 1 | usize::from(is_member(group)))
    };
    GroupSet::with_capacity_and_blocks(count, (0..count).step_by(usize::BITS as usize).map(block))
}
