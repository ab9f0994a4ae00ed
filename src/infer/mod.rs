//! The library's entry point: infers ranked, verified candidate regexes from examples.

pub(crate) mod align;
pub(crate) mod candidates;
pub(crate) mod captures;
mod fields;
mod generator;
pub(crate) mod input;
mod label_set;
pub(crate) mod layout;
mod majority_format;
mod occurrences;
mod outcome;
pub(crate) mod rank;
pub(crate) mod records;
mod request;
#[doc(hidden)]
pub mod synthesize;
pub(crate) mod verify;

use std::cmp::Ordering;
use std::sync::Arc;

#[doc(hidden)]
pub use self::candidates::corrections::training as correction_training;
pub use self::captures::Field;
pub(crate) use self::fields::has_whole_value;
use self::generator::CandidateGenerator;
pub use self::input::Example;
use self::input::{CandidateRegex, SinkResponse};
use self::label_set::LabelSet;
use self::outcome::RenderedForms;
pub use self::outcome::{Candidate, Generality, Note, Outcome};
#[doc(hidden)]
pub use self::rank::training;
pub use self::request::{Algorithm, Options, Request};
use self::verify::adapt::AdaptedRegex;
use self::verify::snapshot::RequestSnapshot;
use self::verify::verifier::Verifier;
pub(crate) use self::verify::whole_lines::{LineMatches, LineVerifier, render_for_words};
use crate::budget::{Budget, StopReason};
use crate::error::Error;
use crate::regex::expr::{CharSet, Regex};
use crate::regex::render::Rendered;
use crate::text::document::Span;

/// Infers regexes for the examples of `request`. If `budget` runs out, it returns the best candidates found so far.
///
/// The outcome copies the examples and shares the document, to verify its candidates in other styles.
pub fn infer(request: &Request<'_>, budget: &Budget) -> Result<Outcome, Error> {
    let outcome = infer_without_snapshot(request, budget)?;
    Ok(Outcome { request: Some(Arc::new(RequestSnapshot::new(request))), ..outcome })
}

/// [`infer`] without the copy of `request`. The outcome renders only in `request.style`; use [`render_verified`] for
/// other styles.
pub(crate) fn infer_without_snapshot(request: &Request<'_>, budget: &Budget) -> Result<Outcome, Error> {
    let options = &Options { top: request.options.top.max(1), ..request.options.clone() };
    if !(0.0..=1.0).contains(&options.alpha) {
        return Err(Error::Alpha(options.alpha));
    }
    let labels = &LabelSet::new(request, budget)?;
    let alphabet = &labels.compute_alphabet();
    let verifier = Verifier::new(request, labels, alphabet, budget);
    let (previous, has_lookahead) = (request.previous, request.style.flavor.has_lookahead());
    let generator = CandidateGenerator { labels, previous, has_lookahead, options, budget };
    let (mut accepted, fallback_reason, stop) = collect_verified_candidates(&verifier, &generator)?;
    let field_lookup = verifier.apply_field_lookup(&mut accepted, budget);
    let has_no_matches = accepted[0].1.verified.matches == Some(0);
    let no_match_note =
        labels.document.filter(|_| has_no_matches).map(|document| Note::explain_no_matches(document, labels, budget));
    let has_crlf = labels.document.is_some_and(|document| document.has_crlf());
    Ok(Outcome {
        question: accepted[0].0.question.clone().or_else(|| select_query_span(&verifier, &accepted)),
        candidates: build_candidates(&verifier, &accepted),
        notes: fallback_reason
            .map(Note::Fallback)
            .into_iter()
            .chain(no_match_note)
            .chain(field_lookup.is_some().then_some(Note::FieldLookup))
            .chain(accepted[0].0.is_enumeration.then_some(Note::List))
            .chain(majority_format::find_majority_format(&accepted[0].0.regex, request, labels, budget))
            .collect(),
        alphabet: alphabet.union(&CharSet::from_iter(has_crlf.then_some('\r'))),
        stop: if budget.is_cancelled() { StopReason::Cancelled } else { stop },
        algorithm: options.algorithm,
        request: None,
        field_lookup,
    })
}

/// Renders `regex`, from an earlier search, in `request.style`, and verifies it on the labels and the document.
///
/// # Errors
/// If its matches would differ in that style; the error lists the flavors that support it. Also if `request` is
/// invalid, or `regex` violates a label or can backtrack excessively.
pub fn render_verified(regex: &Regex, request: &Request<'_>, budget: &Budget) -> Result<Rendered, Error> {
    let labels = &LabelSet::new(request, budget)?;
    let alphabet = labels.compute_alphabet();
    let verifier = Verifier::new(request, labels, &alphabet, budget);
    let grouped = if request.fields.is_empty() { verifier.add_groups(regex, budget) } else { Ok(regex.clone()) };
    match grouped.and_then(|regex| verifier.adapt_to_style(&regex)) {
        Ok(AdaptedRegex { relaxation_reason: Some(error), .. }) | Err(Some(error)) => Err(error),
        Ok(adapted) => Ok(adapted.verified.rendered),
        Err(None) => Err(verifier.explain_rejection(regex)),
    }
}

/// Returns `regex`, from an earlier search, with the capture groups that `request` specifies.
///
/// # Errors
/// If `request` is invalid, `regex` fails verification, or no group of `regex` can capture one of the fields.
pub fn rebuild_groups(regex: &Regex, request: &Request<'_>, budget: &Budget) -> Result<Regex, Error> {
    let labels = &LabelSet::new(request, budget)?;
    let alphabet = CharSet::default();
    let verifier = Verifier::new(request, labels, &alphabet, budget);
    verifier.add_groups(regex, budget).map_err(|error| error.unwrap_or_else(|| verifier.explain_rejection(regex)))
}

pub(crate) type AcceptedCandidate = (CandidateRegex, AdaptedRegex);

/// Returns the first `top` distinct candidates that pass verification, the error of the best candidate if the style
/// could not express it, and the reason that the search stopped.
fn collect_verified_candidates(
    verifier: &Verifier<'_>,
    generator: &CandidateGenerator<'_>,
) -> Result<(Vec<AcceptedCandidate>, Option<Error>, StopReason), Error> {
    /// The maximum number of rejected or duplicate candidates after the first accepted one.
    const MAX_EXTRA_ATTEMPTS: usize = 4;
    let (mut accepted, mut fallback_reason, mut attempt_count) = (Vec::<AcceptedCandidate>::new(), None, 0);
    let stop = generator.generate_candidates(&mut |candidate| {
        let grouped = verifier.add_groups(&candidate.regex, generator.budget);
        let response = match grouped.and_then(|regex| verifier.adapt_to_style(&regex)) {
            // An enumeration of the examples is kept only if no other candidate was accepted.
            Ok(_) if candidate.is_enumeration && !accepted.is_empty() => SinkResponse::Accepted,
            Ok(adapted) => {
                let is_duplicate = |(_, earlier): &AcceptedCandidate| {
                    let (earlier, current) = (&earlier.evaluated, &adapted.evaluated);
                    earlier.regex == current.regex
                        || (candidate.generality.is_none()
                            && current.match_index.is_some()
                            && earlier.match_index == current.match_index)
                };
                fallback_reason =
                    fallback_reason.take().or(adapted.relaxation_reason.clone().filter(|_| accepted.is_empty()));
                if !accepted.iter().any(is_duplicate) {
                    accepted.push((candidate, adapted));
                }
                SinkResponse::Accepted
            }
            Err(error) => {
                fallback_reason = fallback_reason.take().or(error.filter(|_| accepted.is_empty()));
                SinkResponse::Rejected
            }
        };
        attempt_count += usize::from(!accepted.is_empty());
        let top = generator.options.top;
        let is_cancelled = !accepted.is_empty() && verifier.scanner.is_some_and(|scanner| scanner.is_cancelled());
        if accepted.len() >= top || attempt_count >= top + MAX_EXTRA_ATTEMPTS || is_cancelled {
            SinkResponse::Done
        } else {
            response
        }
    })?;
    if accepted.is_empty() {
        return Err(fallback_reason
            .unwrap_or(Error::NoRegexFound("no context distinguishes the examples from the counter-examples")));
    }
    Ok((accepted, fallback_reason, stop))
}

/// Returns the span nearest to the examples at which the first candidate disagrees with the next one that differs.
fn select_query_span(verifier: &Verifier<'_>, accepted: &[AcceptedCandidate]) -> Option<Span> {
    let anchor_line = verifier.labels.positives.iter().filter_map(|example| Some(example.span.as_ref()?.line)).min();
    let mut evaluations = accepted
        .iter()
        .filter_map(|(_, adapted)| Some((&adapted.evaluated.matcher, adapted.evaluated.match_index.as_ref()?)));
    let (scanner, first) = (verifier.scanner?, evaluations.next()?);
    evaluations.find_map(|other| scanner.find_disagreement([first, other], anchor_line.unwrap_or(0)))
}

fn build_candidates(verifier: &Verifier<'_>, accepted: &[AcceptedCandidate]) -> Vec<Candidate> {
    let build_candidate = |(candidate, adapted): &AcceptedCandidate| {
        let (matches, first) = (adapted.verified.matches, accepted[0].1.verified.matches);
        let by_count = matches.zip(first).map_or(Ordering::Equal, |(current, first)| current.cmp(&first));
        let is_first = std::ptr::eq(adapted, &accepted[0].1);
        let label = Generality::from_ordering(
            by_count.then(candidate.generality.filter(|_| !is_first).unwrap_or(Ordering::Equal)),
        );
        let (short, short_text) = verifier.verify_short_form(candidate, adapted).unzip();
        let rendered =
            RenderedForms { style: verifier.style, full: adapted.verified.rendered.clone(), short: short_text };
        Candidate {
            regex: adapted.evaluated.regex.clone(),
            short,
            label,
            matches,
            confidence: candidate.confidence,
            is_list: candidate.is_enumeration,
            rendered,
        }
    };
    accepted.iter().map(build_candidate).collect()
}
