//! Renders a rule in a flavor, verified on an input of any size that is read once.

use std::borrow::Cow;

use super::{Pair, Rule};
use crate::error::Error;
use crate::regex::expr::{Boundary, Casing, CharSet, MatchSemantics, ResumePosition, Substitution};
use crate::regex::matcher::{Matcher, Rewriter};
use crate::regex::render::{
    Flavor, InputProfile, RenderError, RenderedSubstitution, UnsupportedFeature, spell_substitution,
};

/// Records the properties of an input that decide how a rule is rendered, and whether an engine runs it correctly.
pub(crate) struct RuleVerifier<'r> {
    flavor: Flavor,
    profile: InputProfile,
    steps: Vec<StepVerifier<'r>>,
}

struct StepVerifier<'r> {
    substitution: &'r Substitution,
    rewriter: Rewriter,
    /// The match semantics that the rendered regex may have, as long as they find the same matches as `rewriter`.
    /// Which of them it has depends on the alphabet, which is known only at the end of the input.
    equivalent_matchers: Vec<(MatchSemantics, Matcher)>,
}

impl<'r> RuleVerifier<'r> {
    pub fn new(rule: &'r Rule, flavor: Flavor, pairs: &[Pair<'_>]) -> Result<Self, Error> {
        let steps = rule.steps().iter().map(|step| StepVerifier::new(step, flavor)).collect::<Option<_>>();
        let steps = steps.ok_or(Error::NoRegexFound("the rule is too large"))?;
        let mut verifier = Self { flavor, profile: InputProfile::default(), steps };
        pairs.iter().for_each(|pair| verifier.add_line(pair.from));
        Ok(verifier)
    }

    /// Records that a file starts with a BOM, which is not passed to [`RuleVerifier::add_text`].
    pub fn add_bom(&mut self) {
        self.profile.has_bom = true;
    }

    /// Adds whole lines, with their terminators.
    pub fn add_text(&mut self, text: &str) {
        for line in text.split_inclusive('\n') {
            let without_crlf = line.strip_suffix("\r\n");
            self.profile.has_crlf |= without_crlf.is_some();
            self.profile.has_lf |= without_crlf.is_none() && line.ends_with('\n');
            let content = without_crlf.unwrap_or_else(|| line.trim_end_matches('\n'));
            self.profile.has_lone_cr |= content.contains('\r');
            content.split('\r').for_each(|line| self.add_line(line));
        }
    }

    fn add_line(&mut self, line: &str) {
        let (mut line, step_count) = (Cow::from(line), self.steps.len());
        for (index, step) in self.steps.iter_mut().enumerate() {
            step.add_line(&line, &mut self.profile);
            if index + 1 < step_count {
                line = step.rewriter.rewrite(&line).into();
            }
        }
    }

    /// Returns the steps as text, or an error that lists the flavors that are verified to run them correctly.
    pub fn render_steps(&self) -> Result<Vec<RenderedSubstitution>, Error> {
        let render = |flavor: Flavor| -> Result<Vec<RenderedSubstitution>, RenderError> {
            self.steps.iter().map(|step| step.render(flavor, &self.profile)).collect()
        };
        render(self.flavor).map_err(|error| Error::UnsupportedByFlavor {
            flavor: self.flavor.name(),
            reason: error.to_string(),
            capable_flavors: Flavor::ALL.into_iter().filter(|&other| render(other).is_ok()).map(Flavor::name).collect(),
        })
    }
}

impl<'r> StepVerifier<'r> {
    /// `None` if the regex is too large.
    fn new(substitution: &'r Substitution, flavor: Flavor) -> Option<Self> {
        let rewriter = Rewriter::new(std::slice::from_ref(substitution))?;
        let regex = &substitution.regex;
        // Without lookaround, a boundary may have to consume the adjacent character.
        let list_choices = |boundary: &Boundary| match boundary {
            Boundary::NotNextTo(_) if !flavor.has_lookahead() => &[false, true][..],
            _ => &[false],
        };
        let mut equivalent_matchers = Vec::new();
        for &consumes_previous in list_choices(&regex.before.boundary) {
            for &consumes_next in list_choices(&regex.after.boundary) {
                let resume = if consumes_next { ResumePosition::AfterNeighbor } else { ResumePosition::AfterBody };
                let semantics = MatchSemantics {
                    consumes_neighbor: consumes_previous,
                    resume,
                    is_leftmost_longest: flavor.is_posix(),
                    ..MatchSemantics::default()
                };
                let semantics = semantics.simplify_for(regex);
                if semantics != MatchSemantics::from_regex(regex) {
                    equivalent_matchers
                        .push((semantics.clone(), Matcher::new(regex)?.with_semantics(regex, semantics)?));
                }
            }
        }
        Some(Self { substitution, rewriter, equivalent_matchers })
    }

    fn add_line(&mut self, line: &str, profile: &mut InputProfile) {
        if !CharSet::is_plain(line) {
            profile.characters.extend(line.chars().filter(|c| !matches!(c, ' '..='~')));
        }
        if !self.equivalent_matchers.is_empty() {
            let expected = self.rewriter.find_matches(line);
            // The semantics differ only in where a match ends, and in where the next search starts.
            self.equivalent_matchers.retain(|(semantics, matcher)| {
                expected.len() < if semantics.is_leftmost_longest { 1 } else { 2 } || matcher.find_all(line) == expected
            });
        }
        self.rewriter.visit_converted_groups(line, |casing, text| {
            profile.converts_empty_group |= text.is_empty();
            let get_casing = |offset: usize| if casing == Casing::Title && offset > 0 { Casing::Lower } else { casing };
            profile.case_conversions.extend(text.char_indices().map(|(offset, c)| (get_casing(offset), c)));
        });
    }

    fn render(&self, flavor: Flavor, profile: &InputProfile) -> Result<RenderedSubstitution, RenderError> {
        let regex = &self.substitution.regex;
        let (replacement, semantics) = spell_substitution(self.substitution, flavor, profile)?;
        let semantics = semantics.simplify_for(regex);
        if semantics == MatchSemantics::from_regex(regex)
            || self.equivalent_matchers.iter().any(|(other, _)| *other == semantics)
        {
            return Ok(replacement);
        }
        Err(if semantics.consumes_neighbor || !semantics.is_leftmost_longest {
            UnsupportedFeature::Overlap
        } else {
            UnsupportedFeature::Longest
        }
        .into())
    }
}
