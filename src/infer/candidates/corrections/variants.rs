//! The variants of a regex: those with another component, with an alternative in one, or with an exclusion.

use std::ops::Range;

use super::combine::{extend_to_line_end, join_outward, restore_captures, unite_bodies, unite_sides};
use super::components::{Component, get_side, replace_side};
use super::derivation::{Derivation, Source};
use super::exclusions::{add_exclusion, list_exclusions};
use super::sample::CorrectionSample;
use super::token_patterns::{
    TokenPattern, list_adjacent_patterns, list_infix_patterns, list_line_end_patterns, list_line_start_patterns,
};
use crate::regex::expr::{Boundary, CharSet, Expr, Regex, RegexSide};
use crate::text::direction::StringEnd;
use crate::text::lexer::is_word_char;

/// The maximum number of variants of one component, from each list of patterns or donors.
const MAX_VARIANTS_PER_LIST: usize = 14;
/// The maximum number of variants of each component that are combined if several components reject an example.
const MAX_COMBINED_VARIANTS: usize = 6;
/// The cost of a character that a context must not contain or be next to.
const EXCLUDED_CHAR_COST: f32 = 0.5;

/// A regex, and the step that derives it from another.
struct Variant {
    regex: Regex,
    source: Source,
    cost: f32,
}

pub(super) struct VariantGenerator<'s> {
    sample: &'s CorrectionSample,
    /// The results of the search for all labels, best first, with their score deficits.
    donors: Vec<(Regex, f32)>,
    exclusions: Vec<TokenPattern>,
}

impl<'s> VariantGenerator<'s> {
    pub fn new(sample: &'s CorrectionSample, donors: Vec<(Regex, f32)>) -> Self {
        Self { sample, donors, exclusions: list_exclusions(sample) }
    }

    /// Returns the components of `regex` that reject a positive example.
    pub fn find_failing_components(&self, regex: &Regex) -> Vec<Component> {
        let components = Component::list(self.sample.are_fragments).iter().copied();
        components.filter(|component| !component.accepts_positives(regex, self.sample)).collect()
    }

    /// Returns the variants of `base`, which has `derivation`. They change each component that rejects a positive
    /// example or, if there is none, any one component. Some of them may violate a label.
    pub fn list_variants(&self, base: &Regex, derivation: Derivation) -> Vec<(Regex, Derivation)> {
        let (derivation, failing) = (derivation.start_variant(), self.find_failing_components(base));
        if failing.is_empty() {
            let components = Component::list(self.sample.are_fragments).iter();
            let variants = components.flat_map(|&it| self.list_replacements(base, it)).chain(self.list_excluding(base));
            return variants.map(|it| (it.regex, derivation.add_step(it.source, it.cost))).collect();
        }
        let limit = if failing.len() == 1 { usize::MAX } else { MAX_COMBINED_VARIANTS / (failing.len() - 1) };
        let mut combined = vec![(base.clone(), derivation)];
        for component in failing {
            let lists = [self.list_replacements(base, component), self.list_unions(base, component)];
            let variants: Vec<Variant> = lists.into_iter().flat_map(|list| list.into_iter().take(limit)).collect();
            let apply = |(regex, derivation): &(Regex, Derivation), variant: &Variant| {
                (component.replace(regex, &variant.regex), derivation.add_step(variant.source, variant.cost))
            };
            combined = combined.iter().flat_map(|partial| variants.iter().map(|it| apply(partial, it))).collect();
        }
        combined
    }

    /// Returns `base` with each other `component` that accepts the positive examples.
    fn list_replacements(&self, base: &Regex, component: Component) -> Vec<Variant> {
        let to_variant = |(donor, cost): &(Regex, f32)| Variant {
            regex: component.replace(base, donor),
            source: Source::Replacement,
            cost: *cost,
        };
        let mut variants = self.select_variants(component, self.donors.iter().map(to_variant));
        // The last positive example is not a missed one, which may be an outlier with few patterns in common.
        let example = &self.sample.positives[self.sample.positives.len() - 1];
        for patterns in self.list_patterns(example, component, true) {
            let to_variant = |TokenPattern { side, cost }| {
                let regex = match component {
                    Component::Side(end) => replace_side(base, end, side),
                    Component::Body => Regex { body: restore_captures(&base.body, &to_body(&side)), ..base.clone() },
                };
                Variant { regex, source: Source::SharedPattern, cost }
            };
            variants.extend(self.select_variants(component, patterns.into_iter().map(to_variant)));
        }
        if let (Component::Side(end), Some(negative)) = (component, self.sample.negatives.first()) {
            variants.extend(self.select_variants(component, self.list_restrictions(base, end, negative)));
        }
        variants
    }

    /// Returns `base` with each pattern of the first positive example that it rejects as an alternative in `component`.
    fn list_unions(&self, base: &Regex, component: Component) -> Vec<Variant> {
        let to_variant = |TokenPattern { side, cost }| {
            let regex = match component {
                Component::Side(end) => replace_side(base, end, unite_sides(get_side(base, end), &side, end)),
                Component::Body => unite_bodies(base, &to_body(&side)),
            };
            Variant { regex, source: Source::PatternUnion, cost }
        };
        let lists = self.list_patterns(&self.sample.positives[0], component, false).into_iter();
        lists.flat_map(|patterns| self.select_variants(component, patterns.into_iter().map(to_variant))).collect()
    }

    /// Returns lists of the patterns of `example` for `component`. If they `must_be_shared`, the lists also have the
    /// patterns that are only plausible when all positive examples match them.
    fn list_patterns(
        &self,
        example: &Range<usize>,
        component: Component,
        must_be_shared: bool,
    ) -> Vec<Vec<TokenPattern>> {
        let (sample, text) = (self.sample, self.sample.get_text(example));
        match component {
            Component::Side(end) => {
                let mut patterns = list_adjacent_patterns(end.select(sample.get_surrounding_text(example)), end);
                let word_boundary = TokenPattern::new(Expr::empty(), Boundary::NotNextTo(CharSet::word()), 0.0);
                patterns.splice(0..0, must_be_shared.then_some(word_boundary));
                vec![patterns]
            }
            Component::Body if sample.are_fragments && must_be_shared => {
                let chars = sample.positives.iter().flat_map(|positive| sample.get_text(positive).chars());
                let symbols: CharSet = chars.filter(|&c| !CharSet::word().contains(c)).collect();
                let run = Expr::class(symbols.union(&CharSet::word())).plus();
                vec![vec![TokenPattern::new(run, Boundary::Line, symbols.len() as f32)]]
            }
            Component::Body if sample.are_fragments => {
                let patterns = list_adjacent_patterns(text, StringEnd::End).into_iter();
                let is_whole_text =
                    |it: &TokenPattern| it.side.boundary == Boundary::Line && !is_padded(&it.side.context);
                vec![patterns.filter(is_whole_text).collect()]
            }
            Component::Body if must_be_shared => {
                let is_shared = |infix: &str| sample.positives.iter().all(|it| sample.get_text(it).contains(infix));
                vec![list_line_start_patterns(text), list_line_end_patterns(text), list_infix_patterns(text, is_shared)]
            }
            Component::Body => vec![list_line_start_patterns(text)],
        }
    }

    /// Returns `base` with a further condition on the line at `end` of the body, which `negative` may fail.
    fn list_restrictions(&self, base: &Regex, end: StringEnd, negative: &Range<usize>) -> Vec<Variant> {
        let (side, sample) = (get_side(base, end), self.sample);
        let create_variant = |context: Expr, boundary: Boundary, source: Source, cost: f32| Variant {
            regex: replace_side(base, end, RegexSide { context, boundary }),
            source,
            cost,
        };
        let excluded_neighbors = match &side.boundary {
            Boundary::Line => return Vec::new(),
            Boundary::Open => CharSet::default(),
            Boundary::NotNextTo(set) => set.clone(),
        };
        let adjacent_text = end.select(sample.get_surrounding_text(negative));
        let outward = end.select((StringEnd::End, StringEnd::Start)).iter_inward(adjacent_text.chars());
        let symbols: Vec<char> = outward.filter(|&c| !is_word_char(c) && !c.is_whitespace()).collect();
        let mut variants = Vec::new();
        if let Some(&nearest) = symbols.first() {
            let boundary = Boundary::NotNextTo(excluded_neighbors.union(&CharSet::from_iter([nearest])));
            variants.push(create_variant(side.context.clone(), boundary, Source::Exclusion, EXCLUDED_CHAR_COST));
        }
        let example_text = end.select(sample.get_surrounding_text(&sample.positives[0]));
        for symbol in CharSet::from_iter(symbols).chars().filter(|&symbol| !example_text.contains(symbol)) {
            let context = extend_to_line_end(side, end, &CharSet::any().difference(&CharSet::from_iter([symbol])));
            variants.push(create_variant(context, Boundary::Line, Source::Restriction, EXCLUDED_CHAR_COST));
        }
        // The patterns of the far end of the line are contexts of that end, so they are listed in the other direction.
        for pattern in list_adjacent_patterns(example_text.trim(), end.select((StringEnd::End, StringEnd::Start))) {
            let margin = end.select((Expr::class(CharSet::blanks()).star(), Expr::empty()));
            let outer = join_outward(pattern.side.context, margin, end);
            let context = join_outward(extend_to_line_end(side, end, &CharSet::any()), outer, end);
            variants.push(create_variant(context, Boundary::Line, Source::Restriction, 1.0 + pattern.cost));
        }
        variants
    }

    /// Returns `base` with each exclusion, in addition to its negative lookahead and instead of it.
    fn list_excluding(&self, base: &Regex) -> Vec<Variant> {
        let unrestricted =
            base.negative_lookahead.is_some().then(|| Regex { negative_lookahead: None, ..base.clone() });
        let mut variants = Vec::new();
        for regex in unrestricted.iter().chain([base]) {
            variants.extend(self.exclusions.iter().map(|pattern| Variant {
                regex: add_exclusion(regex, &pattern.side),
                source: Source::Exclusion,
                cost: pattern.cost,
            }));
        }
        variants
    }

    /// Returns the first distinct `variants` whose `component` accepts the positive examples.
    fn select_variants(&self, component: Component, variants: impl IntoIterator<Item = Variant>) -> Vec<Variant> {
        let mut selected: Vec<Variant> = Vec::new();
        for variant in variants {
            if selected.iter().all(|it| it.regex != variant.regex)
                && component.accepts_positives(&variant.regex, self.sample)
            {
                selected.push(variant);
            }
            if selected.len() == MAX_VARIANTS_PER_LIST {
                break;
            }
        }
        selected
    }
}

/// Returns the body that matches the texts whose start `side` matches.
fn to_body(side: &RegexSide) -> Expr {
    extend_to_line_end(side, StringEnd::End, &CharSet::any())
}

/// Returns whether `expr` ends with optional blanks, which belong to a context and not to a body.
fn is_padded(expr: &Expr) -> bool {
    expr.children().last() == Some(&Expr::class(CharSet::blanks()).star())
}
