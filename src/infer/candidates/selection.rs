//! Chooses the order in which match sets are offered, their confidence, and the question for the user.

use rustc_hash::FxHashSet;

use super::equivalence::{EquivalenceClass, MAX_SUMMED_EQUIVALENTS};
use crate::infer::rank::posterior::Posterior;
use crate::infer::rank::search::{SearchSpace, order_for_output};
use crate::text::document::Span;

/// The scores of the log-linear model alone are overconfident by about this factor. The networks include theirs.
const LINEAR_TEMPERATURE: f32 = 2.0;
/// The number of answers that the editors show.
const ANSWER_COUNT: usize = 3;

pub(super) struct OutputSelection<'s, S: SearchSpace> {
    space: &'s S,
    /// In output order.
    pub classes: Vec<EquivalenceClass<S::Candidate>>,
    pub question: Option<Span>,
    /// `None` without a document.
    posterior: Option<Posterior>,
}

impl<'s, S: SearchSpace> OutputSelection<'s, S> {
    /// The answers that cover the probable intents come first. A stricter and a looser class follow, then the rest.
    pub fn new(space: &'s S, mut classes: Vec<EquivalenceClass<S::Candidate>>) -> Self {
        let input = space.get_input();
        if input.document.is_none() || classes.is_empty() {
            let classes = order_for_output(classes, input.positives.len());
            return Self { space, classes, question: None, posterior: None };
        }
        let temperature = if space.get_network().is_some() { 1.0 } else { LINEAR_TEMPERATURE };
        for class in &mut classes {
            let summed_count = if space.get_network().is_some() { MAX_SUMMED_EQUIVALENTS } else { 1 };
            let odds = class.candidate.iter().take(summed_count).map(|scored| (scored.score - class.score).exp());
            class.score = (class.score + odds.sum::<f32>().ln()) / temperature;
        }
        classes.sort_by(|a, b| b.score.total_cmp(&a.score));
        let scores: Vec<f32> = classes.iter().map(|class| class.score).collect();
        let posterior = Posterior::new(&scores, |index| find_unlabeled_matches(space, &classes[index]));
        let answers = if space.get_network().is_some() { posterior.select_answers(ANSWER_COUNT) } else { vec![0] };
        let anchor_line = input.positives.iter().filter_map(|example| Some(example.span.as_ref()?.line)).min();
        let question =
            answers.get(1).and_then(|&second| posterior.select_question(answers[0], second, anchor_line.unwrap_or(0)));
        let answer_sets: Vec<_> = answers.iter().map(|&index| classes[index].match_set).collect();
        classes[..=answers[0]].rotate_right(1);
        let mut classes = order_for_output(classes, input.positives.len());
        classes.sort_by_key(|class| answer_sets.iter().position(|set| *set == class.match_set).unwrap_or(usize::MAX));
        Self { space, classes, question, posterior: Some(posterior) }
    }

    pub fn estimate_confidence(&self, class: &EquivalenceClass<S::Candidate>) -> Option<f32> {
        Some(self.posterior.as_ref()?.estimate_confidence(&find_unlabeled_matches(self.space, class)))
    }
}

fn find_unlabeled_matches<S: SearchSpace>(space: &S, class: &EquivalenceClass<S::Candidate>) -> Vec<Span> {
    let labeled: FxHashSet<&Span> = space.get_input().positives.iter().filter_map(|e| e.span.as_ref()).collect();
    let mut matches = space.find_matches(&class.candidate[0].candidate);
    matches.retain(|span| !labeled.contains(span));
    matches
}
