//! Regex repair: a best-first search for the smallest text edits after which a regex satisfies its labels.
//!
//! [`search_repairs`] is the entry point. [`alignment`] locates the failure of a label in the source tree, [`widen`]
//! proposes fAST's mutations for an example that does not match, and [`narrow`] their inverses for a counter-example
//! that does. `docs/repair.md` lists the mutations.

mod alignment;
mod classes;
mod edit;
mod engine;
mod generalize;
mod narrow;
mod search;
mod site_costs;
mod sites;
mod widen;

pub use self::edit::TextEdit;
use crate::budget::{Budget, StopReason};
use crate::regex::render::Flavor;
use crate::text::document::Document;

/// A regex and the labels that it must satisfy. A text matches if the regex matches anywhere in it.
#[derive(Debug, Clone, Copy, Default)]
pub struct RepairRequest<'a> {
    /// The regex, without delimiters.
    pub regex: &'a str,
    /// The flavor of `regex` and of the repairs.
    pub flavor: Flavor,
    /// The flags outside `regex`, as [`translate`](crate::syntax::translate) takes them.
    pub flags: &'a str,
    /// Texts that must match.
    pub examples: &'a [&'a str],
    /// Texts that must not match.
    pub counter_examples: &'a [&'a str],
    /// A repair ranks lower the more lines of this document it gains or loses.
    pub document: Option<&'a Document>,
    /// The maximum number of repairs. 0 means 1.
    pub top: usize,
}

/// A regex that satisfies the labels, and has the capture groups of the original at the same indexes.
#[derive(Debug, Clone, PartialEq)]
pub struct Repair {
    /// The repaired regex.
    pub regex: String,
    /// The edits of the original regex, sorted and disjoint. Empty if it already satisfies the labels.
    pub edits: Vec<TextEdit>,
    /// The ranking cost; lower is better. One typical mutation costs 2 to 5.
    pub cost: f64,
}

/// Why there is no repair.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RepairError {
    /// The regex is malformed, or cannot be run.
    #[error("invalid regex: {0}")]
    InvalidRegex(String),
    /// This text is both an example and a counter-example.
    #[error("{0:?} is both an example and a counter-example")]
    ContradictoryLabels(String),
    /// The regex has a construct that cannot be edited or verified.
    #[error("the repair depends on `{0}`, which cannot be edited")]
    UneditableConstruct(String),
    /// The search ended without a repair.
    #[error("found no edit that satisfies the label {label:?} and all other labels (search ended: {})", .stop.name())]
    NotFound {
        /// The first label that the original regex violates.
        label: String,
        /// Why the search ended.
        stop: StopReason,
    },
}

/// Returns the repairs of `request.regex`, best first; at least one. Each is verified on the labels with the flavor's
/// semantics, and satisfies `is_acceptable`. A regex that satisfies the labels is returned unchanged.
///
/// `step_limit` grows with the number of violated labels. If it or `budget` runs out, the result is the best so far.
pub(crate) fn search_repairs(
    request: &RepairRequest<'_>,
    is_acceptable: &dyn Fn(&str) -> bool,
    step_limit: u64,
    budget: &Budget,
) -> Result<Vec<Repair>, RepairError> {
    search::Search::new(request, is_acceptable)?.run(step_limit, budget)
}
