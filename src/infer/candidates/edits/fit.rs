//! Fits an edit template to a pair: finds where it applies, and the offsets of its segments in each application.

use super::Pair;
use super::edit_template::{EditTemplate, TemplateSegment};
use super::text::{ShapeHash, find_token_boundaries, has_alphanumeric, is_balanced, measure_common_affixes};
use crate::regex::expr::{Casing, ReplacementPart};

/// The maximum number of search steps for one application of a template.
const MAX_SEARCH_STEPS: usize = 1500;
/// Comparing this many bytes of a group counts as one step, so that a long pair takes linear time.
const BYTES_PER_STEP: usize = 128;
/// The maximum number of search steps for all applications in one line.
const MAX_TOTAL_STEPS: usize = 12_000;
/// The maximum distance from the start of an application to the first differing byte.
const MAX_LOOKBACK_BYTES: usize = 160;

/// A pair with the precomputed token boundaries of its input.
pub(super) struct FitTarget<'a> {
    pub pair: Pair<'a>,
    token_boundaries: Vec<bool>,
}

/// The applications of a template that reproduce a pair.
#[derive(Debug, Clone)]
pub(super) struct TemplateFit {
    /// For each application: the start offset of each segment, then the end offset of the last.
    pub segment_offsets: Vec<Vec<usize>>,
    /// For each part of the output: a bit set of the casings that produce it.
    pub casings: Vec<u8>,
    /// The dissimilarity from the pair from which the template was derived.
    pub cost: f32,
}

#[derive(Clone)]
struct ApplicationState {
    offsets: Vec<Option<usize>>,
    casings: Vec<u8>,
    /// The end offset of the application in the new line.
    end: usize,
    cost: f32,
}

struct FitSearch<'s, 'a> {
    template: &'s EditTemplate<'a>,
    target: &'s FitTarget<'a>,
    current: ApplicationState,
    best: Option<ApplicationState>,
    step_count: usize,
}

impl<'a> FitTarget<'a> {
    pub fn new(pair: Pair<'a>) -> Self {
        Self { pair, token_boundaries: find_token_boundaries(pair.from) }
    }

    /// Returns `None` if no number of applications of `template` rewrites `pair.from` to `pair.to`.
    pub fn fit_template(&self, template: &EditTemplate<'a>) -> Option<TemplateFit> {
        let Pair { from, to } = self.pair;
        let mut fit =
            TemplateFit { segment_offsets: Vec::new(), casings: vec![u8::MAX; template.output.len()], cost: 0.0 };
        let (mut old, mut new, mut step_count) = (0, 0, 0);
        while from[old..] != to[new..] {
            let offsets = vec![None; template.splits_token.len()];
            let current = ApplicationState { offsets, casings: fit.casings.clone(), end: 0, cost: 0.0 };
            let mut search = FitSearch { template, target: self, current, best: None, step_count: 0 };
            let common_bytes = measure_common_affixes(&from[old..], &to[new..]).0;
            for skipped in
                (0..=common_bytes).rev().filter(|&skipped| skipped == 0 || common_bytes - skipped <= MAX_LOOKBACK_BYTES)
            {
                if let Some(cost) = search.compute_boundary_cost(0, old + skipped) {
                    search.current.offsets[0] = Some(old + skipped);
                    search.match_output(0, new + skipped, cost);
                }
            }
            step_count += search.step_count;
            let found = search.best.filter(|_| step_count <= MAX_TOTAL_STEPS)?;
            let offsets: Vec<usize> = found.offsets.into_iter().flatten().collect();
            (old, new) = (offsets[offsets.len() - 1], found.end);
            fit.segment_offsets.push(offsets);
            (fit.casings, fit.cost) = (found.casings, fit.cost + found.cost);
        }
        fit.cost /= fit.segment_offsets.len().max(1) as f32;
        Some(fit)
    }
}

impl FitSearch<'_, '_> {
    /// Matches the template's output parts from index `part` on, starting at `output_offset` in the new line.
    fn match_output(&mut self, part: usize, output_offset: usize, cost: f32) {
        self.step_count += 1;
        if self.step_count > MAX_SEARCH_STEPS || self.best.as_ref().is_some_and(|best| cost >= best.cost) {
            return;
        }
        match self.template.output.get(part) {
            None => self.finish_application(output_offset, cost),
            Some(ReplacementPart::Text(text)) if self.target.pair.to[output_offset..].starts_with(text) => {
                self.match_output(part + 1, output_offset + text.len(), cost);
            }
            Some(ReplacementPart::Text(_)) => {}
            Some(&ReplacementPart::Group(segment, casing)) => {
                self.match_group(part, segment, casing, output_offset, cost)
            }
        }
    }

    fn match_group(&mut self, part: usize, segment: usize, casing: Casing, output_offset: usize, cost: f32) {
        let Pair { from, to } = self.target.pair;
        let known = [self.current.offsets[segment], self.current.offsets[segment + 1]];
        let min_offset = self.current.offsets[..=segment].iter().rev().find_map(|&offset| offset).unwrap_or(0);
        let max_offset = self.current.offsets[segment + 1..].iter().find_map(|&offset| offset).unwrap_or(from.len());
        let (allowed, mut cased) = (self.current.casings[part], String::new());
        'starts: for start in min_offset..=known[0].unwrap_or(max_offset) {
            let Some(start_cost) = known[0].map_or_else(|| self.compute_boundary_cost(segment, start), |_| Some(0.0))
            else {
                continue;
            };
            let matching_chars = from[start..max_offset].chars().zip(to[output_offset..].chars());
            let matching_chars = matching_chars.take_while(|&(a, b)| a == b || a.to_lowercase().eq(b.to_lowercase()));
            let longest: usize = matching_chars.map(|pair| pair.0.len_utf8()).sum();
            // An empty group is allowed only at `min_offset`, because no text determines its position.
            let shortest = usize::from(start > min_offset);
            for end in (start + shortest..=start + longest)
                .rev()
                .filter(|&end| known[1].is_none_or(|known_end| known_end == end))
            {
                let Some(end_cost) =
                    known[1].map_or_else(|| self.compute_boundary_cost(segment + 1, end), |_| Some(0.0))
                else {
                    continue;
                };
                let next =
                    to.get(output_offset + end - start..).filter(|rest| match self.template.output.get(part + 1) {
                        Some(ReplacementPart::Text(text)) => rest.starts_with(text),
                        _ => true,
                    });
                self.step_count += if next.is_some() { (end - start) / BYTES_PER_STEP } else { 0 };
                if self.step_count > MAX_SEARCH_STEPS {
                    break 'starts;
                }
                let mut produces_output = |casing: &Casing| {
                    cased.clear();
                    casing.push(&from[start..end], &mut cased);
                    cased == to[output_offset..output_offset + end - start]
                };
                let casings = Casing::ALL.iter().filter(|candidate| next.is_some() && produces_output(candidate));
                let casings = casings.fold(0, |bits, &candidate| bits | 1 << candidate as u8) & allowed;
                if casings != 0 {
                    let casing_cost = f32::from(casings >> casing as u8 & 1 == 0);
                    let dissimilarity = compute_dissimilarity(self.template.segments[segment], &from[start..end]);
                    self.current.offsets[segment..=segment + 1].copy_from_slice(&[Some(start), Some(end)]);
                    self.current.casings[part] = casings;
                    self.match_output(
                        part + 1,
                        output_offset + end - start,
                        cost + start_cost + end_cost + casing_cost + dissimilarity,
                    );
                    self.current.offsets[segment..=segment + 1].copy_from_slice(&known);
                }
            }
        }
        self.current.casings[part] = allowed;
    }

    /// Chooses the end of the last segment, and records the application if it is the cheapest so far.
    fn finish_application(&mut self, output_offset: usize, cost: f32) {
        let Pair { from, to } = self.target.pair;
        self.step_count += from.len() / BYTES_PER_STEP;
        let (last, rest) = (self.template.segments.len(), &to[output_offset..]);
        let min_offset = self.current.offsets.iter().rev().find_map(|&offset| offset).unwrap_or(0);
        let ends = match self.current.offsets[last] {
            Some(end) => [Some(end), None, None],
            None => {
                let segment_text = self.template.segments[last - 1].text;
                let resync_offset = find_resync_offset(&from[min_offset..], rest).map(|offset| min_offset + offset);
                let final_offset = from.len().checked_sub(rest.len()).filter(|&end| end >= min_offset);
                [
                    from[min_offset..].starts_with(segment_text).then_some(min_offset + segment_text.len()),
                    resync_offset,
                    final_offset,
                ]
            }
        };
        for end in ends.into_iter().flatten() {
            let Some(end_cost) = self.compute_boundary_cost(last, end) else { continue };
            let mut offsets = self.current.offsets.clone();
            offsets[last] = Some(end);
            let start = offsets[0].unwrap_or(0);
            // An application must extend past the first differing byte.
            let common_bytes =
                measure_common_affixes(&from[start..], &to[self.find_output_start(&offsets, output_offset)..]).0;
            let is_resynchronized = from[end..].chars().next().is_some_and(|next| rest.starts_with(next));
            let is_no_op = end - start <= common_bytes
                && output_offset - self.find_output_start(&offsets, output_offset) == end - start;
            if is_no_op {
                continue;
            }
            let deleted = self.template.segments.iter().enumerate().filter(|(_, segment)| !segment.is_kept);
            let dissimilarity = deleted.map(|(index, &segment)| match (offsets[index], offsets[index + 1]) {
                (Some(start), Some(end)) if start <= end => compute_dissimilarity(segment, &from[start..end]),
                _ => f32::INFINITY,
            });
            let cost = cost
                + end_cost
                + dissimilarity.sum::<f32>()
                + if from[end..] == *rest {
                    0.0
                } else if is_resynchronized {
                    0.4
                } else {
                    1.5
                };
            if cost < self.best.as_ref().map_or(f32::INFINITY, |best| best.cost) {
                self.best =
                    Some(ApplicationState { offsets, casings: self.current.casings.clone(), end: output_offset, cost });
            }
        }
    }

    /// Returns the start offset in the new line of the output that ends at `output_offset`.
    fn find_output_start(&self, offsets: &[Option<usize>], output_offset: usize) -> usize {
        let length = |output: &ReplacementPart| match *output {
            ReplacementPart::Text(ref text) => text.len(),
            ReplacementPart::Group(segment, _) => offsets[segment + 1].unwrap_or(0) - offsets[segment].unwrap_or(0),
        };
        output_offset - self.template.output.iter().map(length).sum::<usize>()
    }

    /// Returns the cost of segment boundary `boundary_index` at `offset` in the old line, or `None` if it is invalid.
    fn compute_boundary_cost(&self, boundary_index: usize, offset: usize) -> Option<f32> {
        let from = self.target.pair.from;
        match (self.template.splits_token[boundary_index], self.target.token_boundaries[offset]) {
            (false, true) => Some(0.0),
            (true, true) => Some(0.5),
            (true, false) => from.is_char_boundary(offset).then_some(0.0),
            (false, false) => from.as_bytes()[offset].is_ascii_digit().then_some(0.7),
        }
    }
}

fn compute_dissimilarity(segment: TemplateSegment<'_>, value: &str) -> f32 {
    if segment.text == value {
        return 0.0;
    }
    let cost = match (has_alphanumeric(segment.text), has_alphanumeric(value)) {
        (false, false) => return 0.5,
        (true, true) if ShapeHash::from_text(segment.text).coarse == ShapeHash::from_text(value).coarse => 0.1,
        (true, true) => 0.6,
        _ if segment.is_kept => 3.0,
        _ => 1.2,
    };
    let imbalance_cost = if is_balanced(value) { 0.0 } else { 0.2 };
    imbalance_cost + if segment.is_kept { cost } else { cost + 0.4 }
}

/// Returns the first offset in `old_text` at which the longest prefix of `new_text` occurs.
fn find_resync_offset(old_text: &str, new_text: &str) -> Option<usize> {
    const MAX_OCCURRENCES: usize = 64;
    let offsets = old_text.match_indices(new_text.chars().next()?).take(MAX_OCCURRENCES).map(|(offset, _)| offset);
    let count_common_bytes =
        |offset: usize| old_text[offset..].bytes().zip(new_text.bytes()).take_while(|(old, new)| old == new).count();
    offsets.min_by_key(|&offset| std::cmp::Reverse(count_common_bytes(offset)))
}
