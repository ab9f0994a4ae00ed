//! Adapts a candidate to an output style: unchanged if that passes verification, or else with relaxed boundaries.

use super::verifier::{EvaluatedRegex, VerifiedRendering, Verifier};
use crate::error::Error;
use crate::infer::input::CandidateRegex;
use crate::regex::backtracking::make_safe;
use crate::regex::expr::{Boundary, CharSet, Expr, Regex, RegexSide};
use crate::regex::render::{RenderStyle, Rendered, UnsupportedFeature};

/// A candidate in the form in which it is output.
#[derive(Debug)]
pub struct AdaptedRegex {
    pub evaluated: EvaluatedRegex,
    pub verified: VerifiedRendering,
    /// The error of the original candidate, if this regex was relaxed and has more matches.
    pub relaxation_reason: Option<Error>,
}

impl Verifier<'_> {
    /// Adapts `regex` to `self.style`. `Err(None)` means that `regex` fails verification regardless of the style.
    pub fn adapt_to_style(&self, regex: &Regex) -> Result<AdaptedRegex, Option<Error>> {
        if let Some(feature) = self.find_unsupported_feature(regex) {
            return Err(Some(self.build_unsupported_error(feature, regex)));
        }
        if !self.style.anchors && iter_sides(regex).any(|side| side.boundary == Boundary::Line) {
            return self.adapt_without_anchors(regex);
        }
        let evaluated = self.evaluate_regex(regex.clone()).ok_or(None)?;
        let rendering = self.render_regex(&evaluated);
        // A word boundary is more readable than a consumed adjacent character, and hides no match in other input.
        let may_consume = !self.style.flavor.has_lookahead() && evaluated.match_index.is_some();
        let mut relaxed = Vec::new();
        if rendering.as_ref().map_or_else(
            |feature| matches!(feature, UnsupportedFeature::Overlap | UnsupportedFeature::Longest),
            |text| may_consume && text.rendered.group > 0,
        ) {
            for regex in relax_boundaries(regex) {
                let Some(adapted) = self.evaluate_regex(regex).and_then(|other| self.render_unchanged(other).ok())
                else {
                    continue;
                };
                if adapted.evaluated.match_index == evaluated.match_index {
                    return Ok(adapted);
                }
                relaxed.push(adapted);
            }
        }
        let error = match rendering {
            Ok(verified) => return Ok(AdaptedRegex { evaluated, verified, relaxation_reason: None }),
            Err(feature) => self.build_unsupported_error(feature, regex),
        };
        // Prefer a superset: users can see and correct false positives, but do not notice false negatives.
        let get_match_count =
            |evaluated: &EvaluatedRegex| evaluated.match_index.as_ref().map(|match_index| match_index.count);
        let supersets = relaxed.into_iter().filter(|adapted| {
            get_match_count(&adapted.evaluated) > get_match_count(&evaluated)
                && adapted.evaluated.regex.after.context == regex.after.context
        });
        match supersets.min_by_key(|adapted| get_match_count(&adapted.evaluated)) {
            Some(closest) => Ok(AdaptedRegex { relaxation_reason: Some(error), ..closest }),
            None => Err(Some(error)),
        }
    }

    /// Returns the short form of `candidate` and its rendering, if it matches the same lines as `full`.
    pub fn verify_short_form(&self, candidate: &CandidateRegex, full: &AdaptedRegex) -> Option<(Regex, Rendered)> {
        let verifier = Self { style: RenderStyle { anchors: true, ..self.style }, ..*self };
        let regex = candidate.short.as_ref().filter(|short| verifier.find_unsupported_feature(short).is_none())?;
        let evaluated = verifier.evaluate_regex(regex.clone())?;
        let is_same = full.verified.matches > Some(0) && evaluated.match_index == full.evaluated.match_index;
        let verified =
            verifier.render_regex(&evaluated).ok().filter(|short| is_same && short.matches == full.verified.matches)?;
        Some((evaluated.regex, verified.rendered))
    }

    fn render_unchanged(&self, evaluated: EvaluatedRegex) -> Result<AdaptedRegex, UnsupportedFeature> {
        Ok(AdaptedRegex { verified: self.render_regex(&evaluated)?, evaluated, relaxation_reason: None })
    }

    /// Removes the line anchors, or replaces them with the weakest boundary that excludes the negative examples.
    fn adapt_without_anchors(&self, regex: &Regex) -> Result<AdaptedRegex, Option<Error>> {
        let substitutes = [CharSet::default(), CharSet::word(), CharSet::blanks().complement()];
        let mut unanchored = substitutes.into_iter().map(|set| {
            let substitute = if set.is_empty() { Boundary::Open } else { Boundary::NotNextTo(set) };
            let side = |side: &RegexSide| match side.boundary {
                Boundary::Line => RegexSide { boundary: substitute.clone(), ..side.clone() },
                _ => side.clone(),
            };
            Regex {
                before: side(&regex.before),
                body: regex.body.clone(),
                after: side(&regex.after),
                negative_lookahead: regex.negative_lookahead.as_ref().map(side),
            }
        });
        let has_no_anchor =
            |text: &AdaptedRegex| self.style.flavor.has_lookahead() || text.verified.rendered.group == 0;
        let adapted = |regex| self.adapt_to_style(&make_safe(regex)?).ok().filter(has_no_anchor);
        unanchored.find_map(adapted).ok_or(Some(Error::NeedsAnchors))
    }

    pub fn build_unsupported_error(&self, feature: UnsupportedFeature, regex: &Regex) -> Error {
        let supporting_flavors =
            feature.find_supporting_flavors(regex, self.alphabet).filter(|&other| other != self.style.flavor);
        Error::UnsupportedByFlavor {
            flavor: self.style.flavor.name(),
            reason: feature.to_string(),
            capable_flavors: supporting_flavors.map(|flavor| flavor.name()).collect(),
        }
    }
}

fn iter_sides(regex: &Regex) -> impl Iterator<Item = &RegexSide> {
    [&regex.before, &regex.after].into_iter().chain(&regex.negative_lookahead)
}

/// Returns the variants of `regex` whose sides consume less text, the smallest change first.
fn relax_boundaries(regex: &Regex) -> Vec<Regex> {
    let list_variants = |side: &RegexSide| match &side.boundary {
        Boundary::NotNextTo(set) if *set != CharSet::word() => {
            let boundaries = [Boundary::NotNextTo(CharSet::word()), Boundary::Open, side.boundary.clone()];
            boundaries.map(|boundary| RegexSide { boundary, context: side.context.clone() }).into()
        }
        _ => vec![side.clone()],
    };
    let mut after_variants = list_variants(&regex.after);
    if regex.after.context != Expr::empty() && regex.before.context != Expr::empty() {
        after_variants.push(RegexSide::default());
    }
    let combine_with_after = |before: RegexSide| {
        after_variants.iter().map(move |after| Regex { before: before.clone(), after: after.clone(), ..regex.clone() })
    };
    list_variants(&regex.before).into_iter().flat_map(combine_with_after).filter(|other| other != regex).collect()
}
