//! Applies fAST's mutations to one component of the previous regex, through the search that repairs a user's regex.

use std::ops::Range;

use super::combine::restore_captures;
use super::components::{Component, get_side, replace_side};
use super::sample::CorrectionSample;
use crate::budget::Budget;
use crate::infer::candidates::mutations::{Repair, RepairRequest, search_repairs};
use crate::patterns::parse_pattern;
use crate::regex::expr::{Boundary, CharSet, Expr, Regex, RegexSide};
use crate::regex::render::{Flavor, render};
use crate::text::direction::StringEnd;
use crate::text::sample::{sample_items, sort_distinct};

/// The maximum number of mutated regexes for one component.
const MAX_MUTANTS: usize = 4;
/// The maximum number of positive examples that guide the search, besides the missed ones.
const MAX_GUIDING_EXAMPLES: usize = 16;
/// The step limit of the search, which is one of several sources of a correction.
const MAX_STEPS: u64 = 40;
/// The maximum product of the lengths of the regex and of an example. The first expansion takes that time at any limit.
const MAX_ALIGNMENT_CELLS: usize = 1 << 20;
/// The flavor in which a component is written for the search. Like [`parse_pattern`], it has ASCII shorthands.
const SEARCH_FLAVOR: Flavor = Flavor::Go;

/// Returns `base` with the smallest edits of `component` that accept the missed examples, each with its cost.
pub(super) fn mutate_component(base: &Regex, component: Component, sample: &CorrectionSample) -> Vec<(Regex, f32)> {
    let get_subject = |range: &Range<usize>| match component {
        Component::Side(end) => end.select(sample.get_surrounding_text(range)),
        Component::Body => sample.get_text(range),
    };
    let guiding = sample_items(&sample.positives, MAX_GUIDING_EXAMPLES);
    let examples = sort_distinct(guiding.iter().chain(&sample.positives[..sample.missed_count]).map(get_subject));
    let alphabet = CharSet::at_hand(examples.iter().copied());
    let regex = render(&isolate_component(component, base), SEARCH_FLAVOR.into(), &alphabet).text;
    if examples.iter().any(|example| example.len() * regex.len() > MAX_ALIGNMENT_CELLS) {
        return Vec::new();
    }
    let request = RepairRequest {
        regex: &regex,
        flavor: SEARCH_FLAVOR,
        examples: &examples,
        top: MAX_MUTANTS,
        ..RepairRequest::default()
    };
    // A deadline would replace the step limit, and leave no time for the other sources.
    let repairs = search_repairs(&request, &|text| parse_pattern(text).is_ok(), MAX_STEPS, &Budget::default())
        .unwrap_or_default();
    let to_mutant = |repair: Repair| {
        Some((substitute_component(base, component, parse_pattern(&repair.regex).ok()?), repair.cost as f32))
    };
    repairs.into_iter().filter(|repair| !repair.edits.is_empty()).filter_map(to_mutant).collect()
}

fn substitute_component(regex: &Regex, component: Component, expr: Expr) -> Regex {
    match component {
        Component::Side(end) => replace_side(regex, end, RegexSide { context: expr, ..get_side(regex, end).clone() }),
        Component::Body => Regex { body: restore_captures(&regex.body, &expr), ..regex.clone() },
    }
}

/// Returns a regex for the text of `component` alone, anchored where it meets the next component.
fn isolate_component(component: Component, regex: &Regex) -> Regex {
    let get_anchor = |boundary: &Boundary| if *boundary == Boundary::Line { Boundary::Line } else { Boundary::Open };
    let (expr, start, end) = match component {
        Component::Side(StringEnd::Start) => {
            (&regex.before.context, get_anchor(&regex.before.boundary), Boundary::Line)
        }
        Component::Body => (&regex.body, Boundary::Line, Boundary::Line),
        Component::Side(StringEnd::End) => (&regex.after.context, Boundary::Line, get_anchor(&regex.after.boundary)),
    };
    let mut isolated = Regex::line(expr.clone());
    (isolated.before.boundary, isolated.after.boundary) = (start, end);
    isolated
}
