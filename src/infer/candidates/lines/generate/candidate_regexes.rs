//! Chooses between a regex built from columns and a synthesized regex with the same match set.

use super::LineRegexBuilder;
use crate::infer::candidates::lines::predicates::LinePredicate;
use crate::infer::candidates::lines::{GroupSet, LineSearchSpace};
use crate::infer::input::CandidateRegex;
use crate::infer::synthesize::{SynthesizedRegex, short_form};
use crate::regex::expr::Regex;

impl LineSearchSpace<'_, '_> {
    /// Returns the regexes that express `candidate`, best first.
    pub(crate) fn build_candidate_regexes(&self, candidate: &GroupSet) -> Vec<CandidateRegex> {
        let to_candidate_regex = |regex, generality, is_enumeration| CandidateRegex {
            generality,
            is_enumeration,
            ..self.add_short_form(regex)
        };
        if self.table.group_count() == self.table.negatives.end {
            let convert = |synthesized: &SynthesizedRegex| {
                to_candidate_regex(
                    synthesized.to_line_regex(),
                    Some(synthesized.generality),
                    synthesized.is_enumeration,
                )
            };
            return self.synthesized.iter().map(convert).collect();
        }
        let synthesized = self.find_synthesized(candidate);
        // A general synthesized regex omits the shared keywords, which are what makes a regex readable.
        let is_too_general = |synthesized: &SynthesizedRegex| {
            synthesized.generality.is_gt()
                && self.predicates.iter().filter(|evaluated| evaluated.is_keyword).count() > 1
        };
        let column_regex = synthesized.is_none_or(is_too_general).then(|| self.build_column_regex(candidate)).flatten();
        let regex = column_regex.or_else(|| synthesized.map(SynthesizedRegex::to_line_regex));
        regex.map(|regex| to_candidate_regex(regex, None, false)).into_iter().collect()
    }

    pub(crate) fn add_short_form(&self, regex: Regex) -> CandidateRegex {
        let short = self.input.document.map(|_| short_form::shorten_regex(&regex, &self.matcher));
        CandidateRegex { short, ..regex.into() }
    }

    /// Builds a regex for `candidate` from the columns of its matched lines.
    pub(crate) fn build_column_regex(&self, candidate: &GroupSet) -> Option<Regex> {
        LineRegexBuilder::new(self, candidate).build(candidate)
    }

    /// Returns the best synthesized regex whose match set equals `candidate`.
    fn find_synthesized(&self, candidate: &GroupSet) -> Option<&SynthesizedRegex> {
        let indexes = self.predicates.iter().filter_map(|evaluated| match evaluated.predicate {
            LinePredicate::Synthesized(index)
                if evaluated.matches == *candidate && !self.synthesized[index].is_enumeration =>
            {
                Some(index)
            }
            _ => None,
        });
        let has_exceptions = candidate.count_ones(self.table.negatives.clone()) > 0;
        indexes.min().filter(|_| !has_exceptions).map(|index| &self.synthesized[index])
    }
}
