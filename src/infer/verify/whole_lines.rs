//! Verifies a whole-line regex that was generated outside `infer`, on labeled words or on segments of an input.

use crate::budget::Budget;
use crate::error::Error;
use crate::infer::Request;
use crate::infer::label_set::LabelSet;
use crate::infer::verify::verifier::{VerificationScope, Verifier};
use crate::regex::expr::{CharSet, Regex};
use crate::regex::render::{RenderStyle, UnsupportedFeature};
use crate::text::document::Document;

/// Runs the [`Verifier`] of `infer` on one segment of the input.
pub(crate) struct LineVerifier<'a> {
    pub segment: &'a Document,
    pub style: RenderStyle,
    /// The characters of all segments.
    pub alphabet: &'a CharSet,
    /// Whether any segment has a CRLF line ending.
    pub has_crlf: bool,
    pub is_only_segment: bool,
}

/// A rendered regex, and the lines of a segment that the engine of its flavor matches.
pub(crate) struct LineMatches {
    pub text: String,
    /// In ascending order.
    pub line_indexes: Vec<usize>,
}

impl LineVerifier<'_> {
    /// Renders `regex` and runs it on the segment.
    ///
    /// # Errors
    /// If `regex` is unsafe, does not match all `examples`, or cannot be expressed in the flavor.
    pub fn verify(&self, regex: &Regex, examples: &[&str]) -> Result<LineMatches, Error> {
        let examples = examples.iter().map(|&text| text.into()).collect();
        let request = Request { examples, document: Some(self.segment), style: self.style, ..Request::default() };
        let budget = Budget::default();
        let labels = LabelSet::new(&request, &budget)?;
        let scope = if self.is_only_segment {
            VerificationScope::Complete
        } else {
            VerificationScope::Segment { has_crlf: self.has_crlf }
        };
        let verifier = Verifier { scope, ..Verifier::new(&request, &labels, self.alphabet, &budget) };
        let evaluated = verifier
            .evaluate_regex(regex.clone())
            .ok_or(Error::NoRegexFound("the regex misses an example or can backtrack excessively"))?;
        let verified =
            verifier.render_regex(&evaluated).map_err(|feature| verifier.build_unsupported_error(feature, regex))?;
        let line_indexes: Vec<usize> =
            evaluated.match_index.iter().flat_map(|match_index| match_index.matched_lines()).collect();
        if verified.matches != Some(line_indexes.len()) {
            return Err(verifier.build_unsupported_error(UnsupportedFeature::Marks, regex));
        }
        Ok(LineMatches { text: verified.rendered.text, line_indexes })
    }
}

/// Renders `regex`, the unambiguous expression of a DFA, in `style`. Being unambiguous, it needs no backtracking check.
///
/// # Errors
/// If the flavor cannot express `regex`, or its engine would miss an `accepted` word or match a `rejected` one.
pub(crate) fn render_for_words(
    regex: &Regex,
    accepted: &[&str],
    rejected: &[&str],
    style: RenderStyle,
) -> Result<String, Error> {
    let (request, budget) = (Request { style, ..Request::default() }, Budget::default());
    let labels = LabelSet::from_words(accepted, rejected);
    let alphabet = labels.compute_alphabet();
    // The words are only a part of the language, so the rendering must not be simplified for them.
    let scope = VerificationScope::Segment { has_crlf: false };
    let verifier = Verifier { scope, ..Verifier::new(&request, &labels, &alphabet, &budget) };
    let evaluated = verifier.run_regex(regex.clone()).ok_or_else(|| verifier.explain_rejection(regex))?;
    let verified =
        verifier.render_regex(&evaluated).map_err(|feature| verifier.build_unsupported_error(feature, regex))?;
    Ok(verified.rendered.text)
}
