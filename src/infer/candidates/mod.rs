//! Candidate generation for spans, lines and edits.
//!
//! The search first chooses a match set in the document, and only then the regex that expresses it.
//! `docs/inference.md` explains each stage.

pub(crate) mod spans;

pub(crate) mod lines;

pub(crate) mod edits;

pub(crate) mod mutations;

pub(crate) mod records;

pub(crate) mod corrections;

mod equivalence;
mod selection;

pub(crate) use self::equivalence::MAX_SUMMED_EQUIVALENTS;
use self::equivalence::{build_class_regexes, group_by_match_set};
use self::lines::LineSearchSpace;
use self::selection::OutputSelection;
use self::spans::SpanSearchSpace;
use super::input::{CandidateRegex, CandidateSink, InferenceInput, SinkResponse};
use super::rank::search::{SearchSpace, search_candidates};
use super::rank::weights::Weights;
use crate::budget::StopReason;

/// Passes candidate regexes to `sink`, most likely first, until it responds with [`SinkResponse::Done`].
pub(crate) fn generate_candidates(input: &InferenceInput<'_, '_>, sink: &mut CandidateSink<'_>) -> StopReason {
    match input.are_fragments {
        true => emit_candidates(&SpanSearchSpace::new(input), input, sink),
        false => {
            let space = LineSearchSpace::new(input);
            emit_candidates(&space, input, sink).max(space.synthesis_stop)
        }
    }
}

fn emit_candidates<S: SearchSpace>(
    space: &S,
    input: &InferenceInput<'_, '_>,
    sink: &mut CandidateSink<'_>,
) -> StopReason {
    let (candidates, stop) = search_candidates(space, &Weights::default(), input.alpha, input.budget);
    let mut selection = OutputSelection::new(space, group_by_match_set(candidates));
    'classes: for class in std::mem::take(&mut selection.classes) {
        let confidence = selection.estimate_confidence(&class);
        for regex in build_class_regexes(space, class.candidate) {
            let regex = CandidateRegex { confidence, question: selection.question.clone(), ..regex };
            let has_variants = regex.generality.is_some();
            match sink(regex) {
                SinkResponse::Done => break 'classes,
                SinkResponse::Accepted if !has_variants => break,
                SinkResponse::Accepted | SinkResponse::Rejected => {}
            }
        }
    }
    stop
}
