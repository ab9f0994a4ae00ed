//! Entry point for learning replacement rules from input/output pairs.
//!
//! ```
//! use rexample::budget::Budget;
//! use rexample::document::Document;
//! use rexample::replace::{Pair, Request, learn};
//!
//! let dates = Document::new("2024-03-09\n1999-12-31\n".to_owned())?;
//! let pairs = [Pair { from: "2024-03-09", to: "09.03.2024" }];
//! let rules = learn(&Request { pairs: &pairs, document: &dates, flavor: None, top: 1 }, &Budget::default())?;
//! assert_eq!(rules[0].rewriter().rewrite("1999-12-31"), "31.12.1999");
//! # Ok::<(), rexample::error::Error>(())
//! ```

mod ambiguity;
mod cell_syntax;
mod column;
mod ranking;
#[cfg(feature = "cli")]
mod record_stream;
mod records;
mod rule;
mod sample;
mod similar;
mod steps;
mod verifier;
mod word_lists;

pub(crate) use self::ambiguity::find_ambiguity;
use self::column::{expand_cell_pairs, learn_column_rules};
use self::ranking::{build_literal_rule, select_rules};
#[cfg(feature = "cli")]
pub(crate) use self::record_stream::RecordEditor;
pub(crate) use self::records::{FoldedPairs, replace_markers, unfold_error};
pub use self::rule::Rule;
pub(crate) use self::sample::FileSample;
pub(crate) use self::similar::{SimilarValueFinder, UnchangedValues};
use self::steps::learn_steps;
pub(crate) use self::verifier::RuleVerifier;
use crate::budget::Budget;
use crate::error::Error;
use crate::infer::candidates::edits::EditInput;
pub use crate::infer::candidates::edits::Pair;
pub(crate) use crate::infer::candidates::edits::share_edit_template;
use crate::infer::verify::refinement::{RefinementLoop, Verdict};
use crate::limits;
use crate::patterns::UserPattern;
use crate::regex::render::Flavor;
use crate::text::document::Document;

/// The number of rules that the command line and the editors offer.
pub(crate) const MAX_OFFERED_RULES: usize = 3;
/// The maximum number of substitutions in a rule. Pairs that need more are reported as having no common rule.
const MAX_STEPS: usize = 8;
/// The number of pairs in the initial training set. Other pairs are added only if the learned rule fails on them.
const INITIAL_PAIR_COUNT: usize = 24;
/// No failed pairs are added to a training set of this size. Each round adds one or more, so it also bounds the rounds.
const MAX_PAIR_COUNT: usize = 96;
const MAX_FAILED_PAIRS_PER_ROUND: usize = 4;

/// The input of [`learn`].
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    /// The input/output examples, in the order in which the user gave them.
    pub pairs: &'a [Pair<'a>],
    /// The document to which the rule will be applied.
    pub document: &'a Document,
    /// The flavor in which the rule will be rendered, if known.
    pub flavor: Option<Flavor>,
    /// The maximum number of rules to return.
    pub top: usize,
}

/// Returns at least one rule that rewrites `from` to `to` for every pair of `request`, most likely rule first. A
/// pair that rearranges a whole cell of a delimited file applies to that cell in its row.
///
/// The rules have different outputs on the document. If `request.top` is greater than 1, one of them is literal, unless
/// no literal rule reproduces the pairs or `budget` runs out.
pub fn learn(request: &Request<'_>, budget: &Budget) -> Result<Vec<Rule>, Error> {
    learn_with_patterns(request, &[], budget)
}

/// Returns the rule that replaces the changed words of `pairs` as plain text.
pub fn learn_literal(pairs: &[Pair<'_>]) -> Result<Rule, Error> {
    validate_pairs(pairs)?;
    build_literal_rule(pairs).ok_or_else(|| build_no_rule_error(pairs[0], pairs[pairs.len() - 1]))
}

/// Like [`learn`], with `user_patterns` in addition to the built-in patterns.
pub fn learn_with_patterns(
    request: &Request<'_>,
    user_patterns: &[UserPattern],
    budget: &Budget,
) -> Result<Vec<Rule>, Error> {
    validate_pairs(request.pairs)?;
    let lines: Vec<&str> = request.document.lines().collect();
    let rows = expand_cell_pairs(request.pairs, &lines).unwrap_or_default();
    let row_pairs: Vec<Pair<'_>> = rows.iter().map(|[from, to]| Pair { from, to }).collect();
    let all_pairs = if row_pairs.is_empty() { request.pairs } else { &row_pairs };
    let mut pairs: Vec<Pair<'_>> = all_pairs.iter().copied().take(INITIAL_PAIR_COUNT).collect();
    pairs.extend(all_pairs.iter().find(|pair| pair.is_edit()).filter(|_| !pairs.iter().any(Pair::is_edit)));
    let allows_exceptions = request.flavor.is_none_or(Flavor::has_lookahead);
    RefinementLoop::new(MAX_PAIR_COUNT).with_budget(budget).try_run(|_| {
        let input = EditInput {
            pairs: &pairs,
            lines: &lines,
            allows_exceptions,
            user_patterns,
            rule_count: request.top,
            budget,
        };
        let mut rules = learn_column_rules(&input).map_or_else(|| learn_steps(&input), Ok)?;
        let fails_on = |rule: &Rule, pair: &Pair<'_>| rule.rewriter().rewrite(pair.from) != pair.to;
        let failed_pairs: Vec<Pair<'_>> = all_pairs
            .iter()
            .copied()
            .filter(|pair| fails_on(&rules[0].rule, pair))
            .take(MAX_FAILED_PAIRS_PER_ROUND)
            .collect();
        if failed_pairs.is_empty() {
            rules.retain(|scored| scored.rule.is_consistent_with(all_pairs));
            return Ok(Verdict::Final(select_rules(rules, all_pairs, &lines, request.top, budget)));
        }
        let error = build_no_rule_error(pairs[0], failed_pairs[0]);
        if pairs.len() >= MAX_PAIR_COUNT {
            return Err(error);
        }
        pairs.extend(failed_pairs);
        Ok(Verdict::Refuted(error))
    })?
}

fn validate_pairs(pairs: &[Pair<'_>]) -> Result<(), Error> {
    let mut pairs_by_input = rustc_hash::FxHashMap::default();
    for pair in pairs {
        for text in [pair.from, pair.to] {
            if text.len() > limits::MAX_EXAMPLE_BYTES {
                return Err(Error::ExampleTooLong(text.len()));
            }
            if text.contains(['\n', '\r']) {
                return Err(Error::Pair(format!("{text:?} contains a line break, but a rule applies to single lines")));
            }
        }
        if pair.from.is_empty() {
            return Err(Error::Pair(format!("the pair with output {:?} has an empty input", pair.to)));
        }
        let first_pair: Pair<'_> = *pairs_by_input.entry(pair.from).or_insert(*pair);
        if first_pair != *pair {
            return Err(Error::Pair(format!(
                "input {:?} has conflicting outputs {:?} and {:?}",
                pair.from, first_pair.to, pair.to
            )));
        }
    }
    match pairs.iter().any(Pair::is_edit) {
        true => Ok(()),
        false => Err(Error::Pair("no pair changes its input".to_owned())),
    }
}

fn build_no_rule_error(a: Pair<'_>, b: Pair<'_>) -> Error {
    let format_pair = |pair: Pair<'_>| match pair.is_edit() {
        true => format!("turns {:?} into {:?}", pair.from, pair.to),
        false => format!("keeps {:?}", pair.from),
    };
    Error::NoRule(if a == b { format_pair(a) } else { format!("{} and {}", format_pair(a), format_pair(b)) })
}
