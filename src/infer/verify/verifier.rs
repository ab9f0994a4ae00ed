//! Renders a regex, and runs it on the labels and the document with the semantics of the flavor's engine.

use super::match_index::{DocumentScanner, MatchIndex};
use crate::budget::Budget;
use crate::error::Error;
use crate::infer::label_set::LabelSet;
use crate::infer::{Algorithm, Options, Request};
use crate::regex::backtracking;
use crate::regex::expr::{CharSet, MatchSemantics, Regex};
use crate::regex::matcher::Matcher;
use crate::regex::render::{RenderOptions, RenderStyle, Rendered, UnsupportedFeature, render};

/// Verifies the candidates of one request.
#[derive(Clone, Copy)]
pub struct Verifier<'a> {
    pub labels: &'a LabelSet<'a>,
    pub style: RenderStyle,
    /// The characters of the examples and the input.
    pub alphabet: &'a CharSet,
    /// `None` if there is no document.
    pub scanner: Option<DocumentScanner<'a>>,
    pub options: &'a Options,
    pub scope: VerificationScope,
}

/// The part of the input that the document of a [`Verifier`] contains.
#[derive(Debug, Clone, Copy)]
pub enum VerificationScope {
    Complete,
    /// One of several segments. The rendered text must be the same for all, so it depends only on the alphabet and on
    /// whether any segment `has_crlf`.
    Segment {
        has_crlf: bool,
    },
}

/// A regex that is backtracking-safe and satisfies the labels, with its matches.
#[derive(Debug)]
pub struct EvaluatedRegex {
    pub regex: Regex,
    pub matcher: Matcher,
    /// `None` if there is no document, or the request is cancelled.
    pub match_index: Option<MatchIndex>,
}

/// A rendered regex that was verified to behave like its syntax tree in the flavor's engine.
#[derive(Debug)]
pub struct VerifiedRendering {
    pub rendered: Rendered,
    /// The number of matches that the engine finds in the document.
    pub matches: Option<usize>,
}

impl<'a> Verifier<'a> {
    pub fn new(request: &'a Request<'_>, labels: &'a LabelSet<'a>, alphabet: &'a CharSet, budget: &'a Budget) -> Self {
        let scanner = labels.document.map(|document| DocumentScanner::new(document, budget));
        Self {
            labels,
            style: request.style,
            alphabet,
            scanner,
            options: &request.options,
            scope: VerificationScope::Complete,
        }
    }

    /// Runs `regex` on the labels and the document. Returns `None` if it is unsafe or violates a label.
    pub fn evaluate_regex(&self, regex: Regex) -> Option<EvaluatedRegex> {
        backtracking::check(&regex).ok()?;
        self.run_regex(regex)
    }

    /// Like [`Self::evaluate_regex`], but does not check for excessive backtracking.
    pub(super) fn run_regex(&self, regex: Regex) -> Option<EvaluatedRegex> {
        let matcher = self.compile_matcher(&regex)?;
        if !self.labels.is_satisfied_by(&matcher) {
            return None;
        }
        let match_index =
            self.scanner.and_then(|scanner| scanner.build_index(&matcher, |text| self.labels.is_excluded(text)));
        let is_valid = match_index.is_some() || self.scanner.is_none_or(|scanner| scanner.is_cancelled());
        is_valid.then_some(EvaluatedRegex { regex, matcher, match_index })
    }

    /// Returns the error that names why [`Self::evaluate_regex`] rejects `regex`.
    pub fn explain_rejection(&self, regex: &Regex) -> Error {
        let reason = match (backtracking::check(regex), self.compile_matcher(regex)) {
            (Err(risk), _) => format!("can backtrack excessively: {risk}"),
            (Ok(()), None) => "is too large to compile".to_owned(),
            (Ok(()), Some(matcher)) => {
                match (
                    self.labels.find_false_negatives(&matcher).next(),
                    self.labels.find_false_positives(&matcher).next(),
                ) {
                    (Some(positive), _) => format!("does not match example {:?}", positive.text),
                    (None, Some(negative)) => format!("matches counter-example {:?}", negative.text),
                    (None, None) => "matches a counter-example in the document".to_owned(),
                }
            }
        };
        Error::VerificationFailed { regex: render(regex, self.style, self.alphabet).text, reason }
    }

    /// Returns a feature of `regex` that the flavor cannot express, whatever the input.
    pub fn find_unsupported_feature(&self, regex: &Regex) -> Option<UnsupportedFeature> {
        self.build_conservative_options(regex).find_unsupported_syntax()
    }

    /// Returns the simplest rendering that has the same matches as `evaluated`.
    pub fn render_regex(&self, evaluated: &EvaluatedRegex) -> Result<VerifiedRendering, UnsupportedFeature> {
        let mut options = match self.scope {
            VerificationScope::Complete => {
                self.adapt_to_line_endings(self.build_simplest_options(evaluated), evaluated)
            }
            VerificationScope::Segment { has_crlf: true } => {
                self.build_conservative_options(&evaluated.regex).with_crlf_support()
            }
            VerificationScope::Segment { has_crlf: false } => self.build_conservative_options(&evaluated.regex),
        };
        let rendered = loop {
            let output = options.print();
            options.find_unsupported_feature(&output.rendered.text).map_or(Ok(()), Err)?;
            if self.is_invariant_under(&output.semantics, evaluated) {
                break output.rendered;
            }
            if !output.semantics.uses_lookbehind {
                let longest = MatchSemantics {
                    is_leftmost_longest: output.semantics.is_leftmost_longest,
                    ..MatchSemantics::from_regex(&evaluated.regex)
                };
                return Err(if self.is_invariant_under(&longest, evaluated) {
                    UnsupportedFeature::Overlap
                } else {
                    UnsupportedFeature::Longest
                });
            }
            options.may_look_behind = false;
        };
        let get_match_count =
            |evaluated: &EvaluatedRegex| evaluated.match_index.as_ref().map(|match_index| match_index.count);
        let matches = match self.build_conservative_options(&evaluated.regex).join_combining_marks() {
            Some(joined) => {
                // Additional lines can be reported in the count, but different fragment spans could not be displayed.
                let is_reportable =
                    |rerun: &EvaluatedRegex| !self.labels.are_fragments || rerun.match_index == evaluated.match_index;
                get_match_count(&self.run_regex(joined).filter(is_reportable).ok_or(UnsupportedFeature::Marks)?)
            }
            None => get_match_count(evaluated),
        };
        Ok(VerifiedRendering {
            rendered,
            matches: matches.filter(|_| self.scanner.is_some_and(|scanner| !scanner.is_cancelled())),
        })
    }

    fn build_conservative_options(&self, regex: &Regex) -> RenderOptions {
        let mut options = RenderOptions::new(regex.clone(), self.style, self.alphabet.clone());
        options.finds_lines = !self.labels.are_fragments;
        options.keeps_tree = self.options.algorithm == Algorithm::Chars;
        options
    }

    /// Returns options that ignore the characters outside the positive examples, if that does not change the matches.
    fn build_simplest_options(&self, evaluated: &EvaluatedRegex) -> RenderOptions {
        let conservative = self.build_conservative_options(&evaluated.regex);
        let narrows = self.options.patterns.is_empty();
        let Some((simplified, bounds)) = conservative.simplify_for_alphabet(&self.labels.positive_alphabet, narrows)
        else {
            return conservative;
        };
        let get_non_plain_line =
            |line| self.labels.document.map(|document| document.line(line)).filter(|text| !CharSet::is_plain(text));
        if bounds.iter().all(|bound| self.has_same_matches(bound, evaluated, get_non_plain_line)) {
            simplified
        } else {
            conservative
        }
    }

    fn adapt_to_line_endings(&self, options: RenderOptions, evaluated: &EvaluatedRegex) -> RenderOptions {
        let Some(document) = self.labels.document.filter(|document| document.has_crlf()) else { return options };
        let is_equivalent = |(_, upper_bound): &(RenderOptions, Regex)| {
            self.has_same_matches(upper_bound, evaluated, |line| document.get_line_with_cr(line))
        };
        options
            .with_lenient_crlf_support()
            .filter(is_equivalent)
            .map_or_else(|| options.with_crlf_support(), |(lenient, _)| lenient)
    }

    /// Whether `other` satisfies the labels, and has the same matches as `evaluated` in each line for which `get_text`
    /// returns a text.
    fn has_same_matches(
        &self,
        other: &Regex,
        evaluated: &EvaluatedRegex,
        get_text: impl Fn(usize) -> Option<&'a str> + Sync,
    ) -> bool {
        let Some(matcher) = self.compile_matcher(other) else { return false };
        let agrees = |scanner: DocumentScanner| {
            evaluated
                .match_index
                .as_ref()
                .is_some_and(|match_index| scanner.agrees_on_lines(&matcher, match_index, get_text))
        };
        self.scanner.is_none_or(agrees) && self.labels.is_satisfied_by(&matcher)
    }

    /// Whether `evaluated` has the same matches under `semantics`. The set of lines with a match does not depend on the
    /// semantics, so only those lines are scanned again.
    fn is_invariant_under(&self, semantics: &MatchSemantics, evaluated: &EvaluatedRegex) -> bool {
        let semantics = self.labels.are_fragments.then(|| semantics.simplify_for(&evaluated.regex));
        let Some(semantics) = semantics.filter(|semantics| *semantics != MatchSemantics::from_regex(&evaluated.regex))
        else {
            return true;
        };
        let only_resumes_later = !semantics.uses_lookbehind && !semantics.is_leftmost_longest;
        let Some(matcher) = evaluated.matcher.with_semantics(&evaluated.regex, semantics) else { return false };
        let agrees = |(scanner, match_index): (DocumentScanner, &MatchIndex)| {
            (only_resumes_later && match_index.has_one_match_per_line())
                || scanner.agrees_on_matched_lines(&matcher, match_index)
                || scanner.is_cancelled()
        };
        self.labels.is_satisfied_by(&matcher) && self.scanner.zip(evaluated.match_index.as_ref()).is_none_or(agrees)
    }

    /// Compiles `regex` to match fragments or whole lines, as the request specifies.
    pub fn compile_matcher(&self, regex: &Regex) -> Option<Matcher> {
        Matcher::new(regex).map(|matcher| if self.labels.are_fragments { matcher } else { matcher.for_lines() })
    }
}
