//! The posterior distribution over match sets, and the decisions that follow from it.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::text::document::Span;

/// The number of most probable match sets that are compared.
const MAX_HYPOTHESES: usize = 16;
/// A less probable match set is not compared.
const MIN_PROBABILITY: f32 = 0.003;
/// The first answer maximizes its expected F1, plus its probability of being exact times this.
const EXACTNESS_WEIGHT: f32 = 0.1;
/// An alternative must raise the expected F1 of the best answer by this much.
const MIN_ALTERNATIVE_GAIN: f32 = 0.001;
/// The posterior ignores that no candidate may be right. `benches/evaluate.py` fits this line from the expected
/// error of an answer to its measured error.
const ERROR_INTERCEPT: f32 = 0.025;
const ERROR_SLOPE: f32 = 0.9;

pub(crate) struct Posterior {
    hypotheses: Vec<Hypothesis>,
    /// The spans that any hypothesis matches.
    spans: Vec<Span>,
    /// The F1 between each two hypotheses.
    f1_matrix: Vec<Vec<f32>>,
}

struct Hypothesis {
    probability: f32,
    /// Indexes in `Posterior::spans`.
    matches: FixedBitSet,
}

impl Posterior {
    /// `scores` are unnormalized log-probabilities in descending order, and `find_matches` returns the unlabeled
    /// matches for an index in them. The hypotheses are a prefix of `scores`, which must not be empty.
    pub fn new(scores: &[f32], find_matches: impl Fn(usize) -> Vec<Span>) -> Self {
        let odds = || scores.iter().map(|score| (score - scores[0]).exp());
        let min_odds = MIN_PROBABILITY * odds().sum::<f32>();
        let odds: Vec<f32> = odds().take(MAX_HYPOTHESES).take_while(|&odds| odds >= min_odds.min(1.0)).collect();
        let (total_odds, mut spans, mut span_indexes) = (odds.iter().sum::<f32>(), Vec::new(), FxHashMap::default());
        let mut intern_span = |span: Span| {
            *span_indexes.entry(span).or_insert_with_key(|span| {
                spans.push(span.clone());
                spans.len() - 1
            })
        };
        let hypotheses = odds.iter().enumerate().map(|(index, odds)| Hypothesis {
            probability: odds / total_odds,
            matches: find_matches(index).into_iter().map(&mut intern_span).collect(),
        });
        let hypotheses: Vec<Hypothesis> = hypotheses.collect();
        let compute_row = |a: &Hypothesis| hypotheses.iter().map(|b| compute_f1(&a.matches, &b.matches)).collect();
        Self { f1_matrix: hypotheses.iter().map(compute_row).collect(), hypotheses, spans }
    }

    /// Returns the calibrated expected F1 of `matches`, which are unlabeled, to three decimal places.
    pub fn estimate_confidence(&self, matches: &[Span]) -> f32 {
        let matches: rustc_hash::FxHashSet<&Span> = matches.iter().collect();
        let mut indexes: FixedBitSet = (0..self.spans.len()).filter(|&i| matches.contains(&self.spans[i])).collect();
        // The matches that no hypothesis has get indexes of their own.
        indexes.extend(self.spans.len()..self.spans.len() + matches.len() - indexes.count_ones(..));
        let expected_f1: f32 = self.hypotheses.iter().map(|h| h.probability * compute_f1(&indexes, &h.matches)).sum();
        let confidence = (1.0 - ERROR_INTERCEPT - ERROR_SLOPE * (1.0 - expected_f1)).clamp(0.0, 1.0);
        (confidence * 1000.0).round() / 1000.0
    }

    /// Returns the indexes of up to `count` hypotheses. Each adds the most to the expected F1 of the best of them.
    pub fn select_answers(&self, count: usize) -> Vec<usize> {
        let (mut selected, mut best_f1) = (Vec::new(), vec![0.0_f32; self.hypotheses.len()]);
        while selected.len() < count {
            let compute_gain = |index: usize| {
                let gains = self.f1_matrix[index].iter().zip(&best_f1).map(|(f1, best)| (f1 - best).max(0.0));
                let gain: f32 = gains.zip(&self.hypotheses).map(|(gain, h)| gain * h.probability).sum();
                gain + EXACTNESS_WEIGHT * self.hypotheses[index].probability
            };
            let unselected = (0..self.hypotheses.len()).rev().filter(|index| !selected.contains(index));
            let best = unselected.map(|index| (index, compute_gain(index))).max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((index, _)) = best.filter(|&(_, gain)| gain >= MIN_ALTERNATIVE_GAIN) else { break };
            best_f1.iter_mut().zip(&self.f1_matrix[index]).for_each(|(best, &f1)| *best = best.max(f1));
            selected.push(index);
        }
        selected
    }

    /// Returns the span on which hypotheses `first` and `second` disagree and whose label is least certain. Among
    /// equally uncertain spans, it is the nearest to `anchor_line`.
    pub fn select_question(&self, first: usize, second: usize, anchor_line: usize) -> Option<Span> {
        /// Probabilities are compared in steps of this size.
        const PROBABILITY_STEP: f32 = 0.05;
        let compute_key = |&index: &usize| {
            let matching = self.hypotheses.iter().filter(|hypothesis| hypothesis.matches.contains(index));
            let probability: f32 = matching.map(|hypothesis| hypothesis.probability).sum();
            let Span { line, bytes } = &self.spans[index];
            (((probability - 0.5).abs() / PROBABILITY_STEP) as usize, line.abs_diff(anchor_line), *line, bytes.start)
        };
        let disputed = self.hypotheses[first].matches.symmetric_difference(&self.hypotheses[second].matches);
        disputed.min_by_key(compute_key).map(|index| self.spans[index].clone())
    }
}

fn compute_f1(a: &FixedBitSet, b: &FixedBitSet) -> f32 {
    match a.count_ones(..) + b.count_ones(..) {
        0 => 1.0,
        total => 2.0 * a.intersection_count(b) as f32 / total as f32,
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn create_spans(lines: Range<usize>) -> Vec<Span> {
        lines.map(|line| Span { line, bytes: 0..1 }).collect()
    }

    #[test]
    fn alternative_differs_from_the_first_answer() {
        let match_sets = [0..50, 0..51, 0..10];
        let posterior = Posterior::new(&[0.0, -0.5, -1.0], |index| create_spans(match_sets[index].clone()));
        assert_eq!(posterior.select_answers(2), [0, 2]);
        assert_eq!(posterior.select_question(0, 2, 3).map(|span| span.line), Some(10));
    }

    #[test]
    fn confidence_falls_with_a_likely_rival() {
        let estimate_confidence = |rival_score: f32| {
            Posterior::new(&[0.0, rival_score], |index| create_spans(0..10 + 90 * index))
                .estimate_confidence(&create_spans(0..10))
        };
        assert!(estimate_confidence(-9.0) > 0.95);
        assert!(estimate_confidence(-0.1) < 0.7);
    }
}
