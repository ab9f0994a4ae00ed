//! Derives templates from some pairs, and fits them to all.

use rustc_hash::FxHashMap;

use super::Pair;
use super::changed_region::{VERBATIM_COST, derive_region_template};
use super::edit_template::{EditTemplate, derive_templates};
use super::fit::{FitTarget, TemplateFit};
use super::hill_climbing::EXPLAINED;
use super::rule_space::TemplateApplication;
use crate::budget::Budget;
use crate::infer::align::edit_script::find_edit_scripts;
use crate::regex::expr::{Casing, ReplacementPart};
use crate::text::sample::SampleLimits;

/// The maximum number of pairs from which templates are derived.
const MAX_SEED_PAIRS: usize = 4;
/// The maximum number of templates that are fitted to all pairs, not counting verbatim templates.
/// Longer pairs get fewer.
const TEMPLATE_LIMITS: SampleLimits = SampleLimits { min_count: 2, max_count: 120, max_bytes: 48 << 10 };
const MAX_FIT_COST: f32 = 4.0;

/// A template and its fits to the pairs that it reproduces.
pub(super) struct FittedTemplate<'f, 'a> {
    pub template: EditTemplate<'a>,
    pub fits: Vec<(&'f FitTarget<'a>, TemplateFit)>,
    pub cost: f32,
}

impl<'f, 'a> FittedTemplate<'f, 'a> {
    pub fn estimate_score(&self) -> f32 {
        EXPLAINED * self.fits.len() as f32 - self.cost
    }

    pub fn list_applications(&self) -> impl Iterator<Item = TemplateApplication<'_, 'a>> {
        let fits = self.fits.iter();
        fits.flat_map(|(target, fit)| fit.segment_offsets.iter().map(|offsets| (target.pair.from, &offsets[..])))
    }

    /// Returns the template's output with casings that all fits allow, or `None` if a group has no such casing.
    pub fn resolve_output(&self) -> Option<Vec<ReplacementPart>> {
        let resolve_part = |(index, part): (usize, &ReplacementPart)| {
            let &ReplacementPart::Group(segment, preferred) = part else { return Some(part.clone()) };
            let allowed = self.fits.iter().fold(u8::MAX, |bits, (_, fit)| bits & fit.casings[index]);
            let casing = [preferred].into_iter().chain(Casing::ALL).find(|&casing| allowed >> casing as u8 & 1 == 1)?;
            Some(ReplacementPart::Group(segment, casing))
        };
        self.template.output.iter().enumerate().map(resolve_part).collect()
    }
}

/// Fits the templates that overwrite or wrap the changed region of a pair, and type no word that they could copy.
pub(super) fn fit_region_templates<'f, 'a>(
    targets: &'f [FitTarget<'a>],
    budget: &Budget,
) -> Vec<FittedTemplate<'f, 'a>> {
    let templates = select_seed_pairs(targets).map(derive_region_template).filter(|entry| entry.1 < VERBATIM_COST);
    fit_templates(templates, targets, budget)
}

/// Fits the templates that the edit scripts of the pairs give, and those that copy nothing.
pub(super) fn fit_script_templates<'f, 'a>(
    targets: &'f [FitTarget<'a>],
    budget: &Budget,
) -> Vec<FittedTemplate<'f, 'a>> {
    let mut templates = Vec::new();
    for pair @ Pair { from, to } in select_seed_pairs(targets) {
        let scripts = find_edit_scripts(from, to, budget);
        let base_cost = scripts.first().map_or(0.0, |best| 0.7 * best.cost);
        let script_templates = scripts.iter().flat_map(|script| derive_templates(from, to, script));
        templates.extend(script_templates.map(|(template, cost)| (template, cost - base_cost)));
        templates.extend([derive_region_template(pair), (EditTemplate::verbatim(from, to), VERBATIM_COST)]);
    }
    fit_templates(templates.into_iter(), targets, budget)
}

/// Selects from both ends: the latest pairs are corrections, which show cases that the first ones did not.
fn select_seed_pairs<'a>(targets: &[FitTarget<'a>]) -> impl Iterator<Item = Pair<'a>> {
    let is_seed = |index: &usize| *index < MAX_SEED_PAIRS / 2 || index + MAX_SEED_PAIRS / 2 >= targets.len();
    (0..targets.len()).filter(is_seed).map(|index| targets[index].pair)
}

/// Returns the distinct `templates`, each with its lowest cost, by ascending cost.
fn deduplicate_templates<'a>(templates: impl Iterator<Item = (EditTemplate<'a>, f32)>) -> Vec<(EditTemplate<'a>, f32)> {
    let mut entries: FxHashMap<EditTemplate<'a>, (f32, usize)> = FxHashMap::default();
    for (order, (template, cost)) in templates.enumerate() {
        let known = entries.entry(template).or_insert((cost, order));
        known.0 = known.0.min(cost);
    }
    let mut entries: Vec<_> = entries.into_iter().collect();
    entries.sort_by(|a, b| a.1.0.total_cmp(&b.1.0).then(a.1.1.cmp(&b.1.1)));
    entries.into_iter().map(|(template, (cost, _))| (template, cost)).collect()
}

/// Fits the cheapest of `templates` to `targets`. Returns them by descending estimated score.
fn fit_templates<'f, 'a>(
    templates: impl Iterator<Item = (EditTemplate<'a>, f32)>,
    targets: &'f [FitTarget<'a>],
    budget: &Budget,
) -> Vec<FittedTemplate<'f, 'a>> {
    let is_verbatim = |template: &EditTemplate<'a>| {
        targets.iter().any(|target| *template == EditTemplate::verbatim(target.pair.from, target.pair.to))
    };
    let max_pair_bytes = targets.iter().map(|target| target.pair.from.len()).max().unwrap_or(0);
    let template_count = TEMPLATE_LIMITS.compute_count(1, max_pair_bytes);
    let mut fitted_templates: Vec<FittedTemplate<'f, 'a>> = Vec::new();
    for (rank, (template, cost)) in deduplicate_templates(templates).into_iter().enumerate() {
        let is_past_limit = rank >= template_count || (!fitted_templates.is_empty() && budget.check().is_err());
        if is_past_limit && !is_verbatim(&template) {
            continue;
        }
        let fits: Vec<_> = targets
            .iter()
            .filter_map(|target| Some((target, target.fit_template(&template)?)))
            .filter(|entry| entry.1.cost < MAX_FIT_COST)
            .collect();
        // A pair with a high fit cost may have another format, which needs a separate step.
        let close_fits: Vec<_> = fits.iter().filter(|(_, fit)| fit.cost < 1.0).cloned().collect();
        for fits in (close_fits.len() < fits.len()).then_some(close_fits).into_iter().chain([fits]) {
            let fit_cost = fits.iter().map(|(_, fit)| fit.cost).sum::<f32>() / (fits.len() as f32).sqrt();
            let fitted = FittedTemplate { template: template.clone(), fits, cost: cost + fit_cost };
            let is_duplicate = |other: &FittedTemplate<'_, '_>| {
                other.template.output == template.output && other.list_applications().eq(fitted.list_applications())
            };
            if !fitted.fits.is_empty() && !fitted_templates.iter().any(is_duplicate) {
                fitted_templates.push(fitted);
            }
        }
    }
    fitted_templates.sort_by(|a, b| b.estimate_score().total_cmp(&a.estimate_score()));
    fitted_templates
}
