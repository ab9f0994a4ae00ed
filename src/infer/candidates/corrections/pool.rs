//! The scored hypotheses of one correction, with one hypothesis for each distinct match set.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::derivation::Derivation;
use super::sample::Matches;
use super::scorer::CorrectionScorer;
use crate::infer::input::CandidateRegex;
use crate::infer::rank::correction::CorrectionFeatures;
use crate::regex::backtracking::make_safe;
use crate::regex::expr::Regex;

/// Among regexes with the same matches the shortest is preferred. One unit of cost offsets this many characters.
const CHARS_PER_COST: f32 = 2.0;
/// The maximum work for running regexes: one unit for each match, and for each [`BYTES_PER_WORK_UNIT`] of the sample.
const MAX_WORK: usize = 1_500_000;
const BYTES_PER_WORK_UNIT: usize = 64;

/// One way to express a match set.
pub(super) struct Expression<'h> {
    pub derivation: Derivation,
    /// The regex from which variants are derived, if it is known before `regexes` are built.
    pub template: Option<Regex>,
    /// Best first. They are built on demand, which costs more than scoring the match set.
    pub regexes: Box<dyn Iterator<Item = CandidateRegex> + 'h>,
}

impl Expression<'_> {
    pub fn from_regex(regex: Regex, derivation: Derivation) -> Self {
        let (derivation, template) = (derivation.with_form_of(&regex), Some(regex.clone()));
        let regexes = std::iter::once(regex).filter_map(make_safe).map(CandidateRegex::from);
        Self { derivation, template, regexes: Box::new(regexes) }
    }

    fn compute_sort_key(&self) -> (bool, usize) {
        let cost = CHARS_PER_COST * self.derivation.compute_total_cost();
        (self.derivation.needs_lookahead, self.derivation.length + cost as usize)
    }
}

/// A match set that may be the intended one.
pub(super) struct Hypothesis<'h> {
    pub matches: Matches,
    /// Best first.
    pub expressions: Vec<Expression<'h>>,
    /// The merged derivations of `expressions`.
    pub derivation: Derivation,
    pub features: CorrectionFeatures,
    pub score: f32,
}

pub(super) struct HypothesisPool<'h> {
    pub scorer: CorrectionScorer<'h>,
    pub hypotheses: Vec<Hypothesis<'h>>,
    index_by_fingerprint: FxHashMap<u64, usize>,
    seen_regexes: FxHashSet<Regex>,
    work: usize,
}

impl<'h> HypothesisPool<'h> {
    pub fn new(scorer: CorrectionScorer<'h>) -> Self {
        let (hypotheses, index_by_fingerprint, seen_regexes) = Default::default();
        Self { scorer, hypotheses, index_by_fingerprint, seen_regexes, work: 0 }
    }

    /// Adds `regex`, unless it violates a label.
    pub fn add_regex(&mut self, regex: Regex, derivation: Derivation) {
        if self.seen_regexes.insert(regex.clone())
            && let Some(matches) = self.scorer.sample.estimate_matches(&regex)
        {
            self.add_expression(matches, Expression::from_regex(regex, derivation));
        }
    }

    /// Whether the pool has taken so much work that a local search should add no further regex.
    pub fn is_exhausted(&self) -> bool {
        self.work > MAX_WORK
    }

    pub fn add_expression(&mut self, matches: Matches, expression: Expression<'h>) {
        self.work += matches.len() + self.scorer.sample.matcher.text().len() / BYTES_PER_WORK_UNIT;
        let count = self.hypotheses.len();
        let index = *self.index_by_fingerprint.entry(FxBuildHasher.hash_one(&matches)).or_insert(count);
        if index == count {
            let (features, derivation) = (self.scorer.compute_match_features(&matches), expression.derivation);
            self.hypotheses.push(Hypothesis { matches, expressions: Vec::new(), derivation, features, score: 0.0 });
        }
        let hypothesis = &mut self.hypotheses[index];
        hypothesis.derivation = hypothesis.derivation.merge(&expression.derivation);
        hypothesis.score = self.scorer.compute_score(&mut hypothesis.features, &hypothesis.derivation);
        let key = expression.compute_sort_key();
        let position = hypothesis.expressions.partition_point(|other| other.compute_sort_key() <= key);
        hypothesis.expressions.insert(position, expression);
    }

    /// Returns the template and its derivation for each hypothesis that has one, best first.
    pub fn rank_templates(&self) -> impl Iterator<Item = (&Regex, Derivation)> {
        let mut ranked: Vec<&Hypothesis<'h>> = self.hypotheses.iter().collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        ranked.into_iter().filter_map(|hypothesis| {
            hypothesis.expressions.iter().find_map(|it| Some((it.template.as_ref()?, it.derivation)))
        })
    }
}
