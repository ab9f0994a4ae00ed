//! A replacement rule and its verified rendering in a flavor.

use super::{Pair, RuleVerifier};
use crate::error::Error;
use crate::regex::expr::{Boundary, Expr, Regex, RegexSide, Substitution};
use crate::regex::matcher::Rewriter;
use crate::regex::render::{Flavor, RenderedSubstitution};
use crate::text::document::Document;

/// A sequence of substitutions applied to each line. It has several only if one cannot express the edit.
#[derive(Debug, Clone)]
pub struct Rule {
    steps: Vec<Substitution>,
    rewriter: Rewriter,
    probability: f32,
    is_literal: bool,
}

impl Rule {
    /// Returns `None` if `steps` are too large to compile.
    pub(super) fn new(steps: Vec<Substitution>) -> Option<Self> {
        let rewriter = Rewriter::new(&steps)?;
        Some(Self::from_compiled(steps, rewriter))
    }

    /// `rewriter` must be the compiled form of `steps`.
    pub(super) fn from_compiled(steps: Vec<Substitution>, rewriter: Rewriter) -> Self {
        Self { steps, rewriter, probability: 1.0, is_literal: false }
    }

    pub(super) fn with_probability(self, probability: f32) -> Self {
        Self { probability, ..self }
    }

    pub(super) fn mark_literal(self) -> Self {
        Self { is_literal: true, ..self }
    }

    /// Returns the estimated probability that this is the intended rule among those that were returned with it.
    pub fn probability(&self) -> f32 {
        self.probability
    }

    /// Whether this is the literal rule among those that were returned with it: on the document it has the same output
    /// as [`learn_literal`](super::learn_literal). Not computed if only one rule was requested.
    pub fn is_literal(&self) -> bool {
        self.is_literal
    }

    /// Returns the substitutions in application order.
    pub fn steps(&self) -> &[Substitution] {
        &self.steps
    }

    /// Returns the compiled form of the rule.
    pub fn rewriter(&self) -> &Rewriter {
        &self.rewriter
    }

    pub(super) fn is_consistent_with(&self, pairs: &[Pair<'_>]) -> bool {
        pairs.iter().all(|pair| self.rewriter.rewrite(pair.from) == pair.to)
    }

    /// Splits off the negative lookaheads at the line start, which sed has to express as addresses. Returns the rule
    /// without them, and for each step a rule that matches the lines which that step skips.
    pub(crate) fn split_line_exceptions(&self) -> Option<(Self, Vec<Option<Self>>)> {
        let (mut steps, mut exceptions) = (self.steps.clone(), Vec::new());
        for Substitution { regex, .. } in &mut steps {
            let lookahead = regex.negative_lookahead.take_if(|_| regex.before.boundary == Boundary::Line);
            exceptions.push(match lookahead {
                Some(RegexSide { context, boundary }) => {
                    let regex = Regex { after: RegexSide { context: Expr::empty(), boundary }, ..Regex::line(context) };
                    Some(Self::new(vec![Substitution { regex, output: Vec::new() }])?)
                }
                None => None,
            });
        }
        Some((Self::new(steps)?, exceptions))
    }

    /// Renders each step in `flavor`.
    ///
    /// # Errors
    /// Fails if the rendered steps would rewrite `pairs` or `document` differently from the rule. The error lists the
    /// flavors in which they would not.
    pub fn render_steps(
        &self,
        flavor: Flavor,
        pairs: &[Pair<'_>],
        document: &Document,
    ) -> Result<Vec<RenderedSubstitution>, Error> {
        let mut verifier = RuleVerifier::new(self, flavor, pairs)?;
        verifier.add_text(document.text());
        verifier.render_steps()
    }
}
