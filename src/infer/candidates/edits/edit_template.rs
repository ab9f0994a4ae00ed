//! Derives edit templates from one pair: a range of the input split into segments, and the output built from them.

use std::ops::Range;

use super::text::{find_token_boundaries, has_alphanumeric, is_balanced};
use crate::infer::align::edit_script::{EditOp, EditScript};
use crate::regex::expr::{Casing, ReplacementPart};
use crate::text::lexer::is_word_char;

/// The maximum number of edits in a template that covers only the first edits of a line.
const MAX_PARTIAL_EDITS: usize = 3;
const MAX_SEGMENTS: usize = 24;
/// The maximum distance at which a second copy of a word counts as nearby.
const MAX_NEARBY_BYTES: usize = 40;
/// The cost of a copy that is more likely typed text. A second pair that needs the copy outweighs it.
const COINCIDENCE_COST: f32 = 5.0;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct EditTemplate<'a> {
    pub segments: Vec<TemplateSegment<'a>>,
    /// Group numbers are indexes into `segments`.
    pub output: Vec<ReplacementPart>,
    /// For the start of each segment and the end of the last: whether that boundary is inside a token.
    pub splits_token: Vec<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TemplateSegment<'a> {
    pub text: &'a str,
    /// Whether the output copies this segment. Two adjacent segments are never both deleted.
    pub is_kept: bool,
}

/// How much of a run of contiguous copies is merged into one segment.
#[derive(Clone, Copy, PartialEq)]
enum Granularity {
    WholeRun,
    /// The run without its leading and trailing punctuation.
    TrimmedRun,
    Words,
}

/// A position between two edit operations: the index of the second, and the offset in the old line.
type ScriptPosition = (usize, usize);

/// Whether a match range extends over a character.
type CharPredicate = fn(char) -> bool;

/// Returns the templates that are consistent with `script`, with their costs.
pub(super) fn derive_templates<'a>(from: &'a str, to: &str, script: &EditScript) -> Vec<(EditTemplate<'a>, f32)> {
    let (mut templates, coincidences) = (list_templates(from, to, script), find_coincidences(from, &script.ops));
    if !coincidences.is_empty() {
        templates.iter_mut().for_each(|(_, cost)| *cost += COINCIDENCE_COST);
        let mut ops = script.ops.clone();
        coincidences.into_iter().for_each(|index| ops[index].source = None);
        templates.extend(list_templates(from, to, &EditScript { ops, cost: script.cost }));
    }
    templates
}

/// Returns the indexes of the `ops` that copy a text for a second time without evidence. Such a copy needs a whole word,
/// in the same case and nearby.
fn find_coincidences(from: &str, ops: &[EditOp]) -> Vec<usize> {
    let get_source = |index: usize| Some(&ops.get(index)?.source.as_ref()?.0);
    let is_contiguous =
        |index: usize| get_source(index).zip(get_source(index + 1)).is_some_and(|(a, b)| a.end == b.start);
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in (0..ops.len()).filter(|&index| get_source(index).is_some()) {
        match runs.last_mut() {
            Some(run) if is_contiguous(index - 1) => run.end += 1,
            _ => runs.push(index..index + 1),
        }
    }
    let get_run_source = |run: &Range<usize>| Some(get_source(run.start)?.start..get_source(run.end - 1)?.end);
    let sources: Vec<Range<usize>> = runs.iter().filter_map(get_run_source).collect();
    let splits_word =
        |offset: usize| from[..offset].ends_with(is_word_char) && from[offset..].starts_with(is_word_char);
    let is_coincidence = |(run, source): &(Range<usize>, &Range<usize>)| {
        let contains_source = |other: &Range<usize>| other.start <= source.start && source.end <= other.end;
        let is_second_copy = sources.iter().any(|other| other != *source && contains_source(other));
        let has_evidence = !splits_word(source.start)
            && !splits_word(source.end)
            && source.start.abs_diff(ops[run.start].to.start) <= MAX_NEARBY_BYTES
            && ops[run.clone()].iter().all(|op| op.verbatim_source().is_some());
        is_second_copy && !has_evidence
    };
    runs.iter().cloned().zip(&sources).filter(is_coincidence).flat_map(|(run, _)| run).collect()
}

fn list_templates<'a>(from: &'a str, to: &str, script: &EditScript) -> Vec<(EditTemplate<'a>, f32)> {
    let (token_boundaries, mut templates) = (find_token_boundaries(from), Vec::new());
    for (start, end, cost) in list_match_ranges(from, &script.ops) {
        for granularity in [Granularity::WholeRun, Granularity::TrimmedRun, Granularity::Words] {
            let ops = merge_copies(&script.ops[start.0..end.0], from, to, granularity);
            let Some(template) = EditTemplate::new(&ops, start.1..end.1, from, to, &token_boundaries) else { continue };
            let kept = || template.segments.iter().filter(|segment| segment.is_kept);
            let unbalanced_count = kept().filter(|segment| !is_balanced(segment.text)).count();
            let cost = cost + 0.7 * script.cost + 0.15 * kept().count() as f32 + 1.5 * unbalanced_count as f32;
            let cost = cost + if is_balanced(&from[start.1..end.1]) { 0.0 } else { 0.3 };
            // In other lines, a leading number may be preceded by a bracket or a sign.
            if granularity == Granularity::Words && start.1 == 0 && from.starts_with(|c: char| c.is_ascii_digit()) {
                templates.extend(template.prepend_empty_segment().map(|template| (template, cost + 0.1)));
            }
            templates.push((template, cost));
        }
    }
    templates
}

/// Returns the ranges of `from` that a rule may match, with costs: the edit alone, its enclosing words, the whole line,
/// or the first edits of the line.
fn list_match_ranges(from: &str, ops: &[EditOp]) -> Vec<(ScriptPosition, ScriptPosition, f32)> {
    let mut starts = vec![(0, 0)];
    for op in ops {
        let (index, offset) = starts[starts.len() - 1];
        let Some(kept) = op.verbatim_source().filter(|kept| kept.start == offset) else { break };
        starts.push((index + 1, kept.end));
    }
    starts.reverse();
    let (first, mut ends) = (starts[0], vec![(ops.len(), from.len())]);
    for op in ops[first.0..].iter().rev() {
        let (index, offset) = ends[ends.len() - 1];
        let Some(kept) = op.verbatim_source().filter(|kept| kept.end == offset && kept.start >= first.1) else { break };
        ends.push((index - 1, kept.start));
    }
    ends.reverse();
    let sources = || ops[first.0..ends[0].0].iter().filter_map(|op| Some(op.source.as_ref()?.0.clone()));
    let (min_source_start, max_source_end) =
        (sources().map(|range| range.start).min(), sources().map(|range| range.end).max());
    let start_at = |extends_over: CharPredicate| {
        let is_boundary = |position: &&ScriptPosition| {
            min_source_start.is_none_or(|offset| position.1 <= offset) && !from[..position.1].ends_with(extends_over)
        };
        *starts.iter().find(is_boundary).unwrap_or(&(0, 0))
    };
    let end_at = |extends_over: CharPredicate| {
        let is_boundary = |position: &&ScriptPosition| {
            max_source_end.is_none_or(|offset| position.1 >= offset) && !from[position.1..].starts_with(extends_over)
        };
        *ends.iter().find(is_boundary).unwrap_or(&ends[ends.len() - 1])
    };
    let extensions: [(CharPredicate, f32); 4] =
        [(|_| false, 0.0), (is_word_char, 0.1), (|c| is_word_char(c) || "./:-".contains(c), 0.3), (|_| true, 0.2)];
    let mut ranges: Vec<_> =
        extensions.iter().map(|&(extends_over, cost)| (start_at(extends_over), end_at(extends_over), cost)).collect();
    let copy_starts = (first.0..ends[0].0).filter_map(|index| {
        let kept = ops[index].verbatim_source().filter(|kept| kept.start >= first.1)?;
        let is_contiguous =
            index > first.0 && ops[index - 1].verbatim_source().is_some_and(|last| last.end == kept.start);
        (!is_contiguous).then_some((index, kept.start))
    });
    ranges.extend(copy_starts.take(MAX_PARTIAL_EDITS).map(|end| (first, end, 0.0)));
    ranges.dedup_by_key(|match_range| (match_range.0, match_range.1));
    ranges
}

/// Merges contiguous copies in `ops`, and converts isolated copies of punctuation to insertions.
fn merge_copies(ops: &[EditOp], from: &str, to: &str, granularity: Granularity) -> Vec<EditOp> {
    let is_word = |op: &EditOp| has_alphanumeric(&to[op.to.clone()]);
    let join_run = |run: &[EditOp]| {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let (source, new) = (first.source.as_ref()?.0.start..last.source.as_ref()?.0.end, first.to.start..last.to.end);
        let casing = Casing::ALL.into_iter().find(|casing| casing.of(&from[source.clone()]) == to[new.clone()])?;
        Some(EditOp { to: new, source: Some((source, casing)) })
    };
    let is_continuation = |a: &EditOp, b: &EditOp| {
        let are_adjacent = a.source.as_ref().zip(b.source.as_ref()).is_some_and(|(a, b)| a.0.end == b.0.start);
        are_adjacent && (granularity != Granularity::Words || (is_word(a) && is_word(b)))
    };
    let mut merged = Vec::new();
    for mut run in ops.chunk_by(is_continuation) {
        while !run.is_empty() {
            let is_mergeable = |run: &[EditOp]| match granularity {
                Granularity::WholeRun => run.iter().any(is_word),
                _ => is_word(&run[0]) && is_word(&run[run.len() - 1]),
            };
            let mut lengths = (1..=run.len()).rev().filter(|&length| is_mergeable(&run[..length]));
            let insertion = (1, EditOp { to: run[0].to.clone(), source: None });
            let (length, op) =
                lengths.find_map(|length| Some((length, join_run(&run[..length])?))).unwrap_or(insertion);
            merged.push(op);
            run = &run[length..];
        }
    }
    merged
}

impl<'a> EditTemplate<'a> {
    /// Returns the template that replaces all of `from` with `to` and copies nothing.
    pub fn verbatim(from: &'a str, to: &str) -> Self {
        let mut output = Vec::new();
        ReplacementPart::Text(to.to_owned()).join(&mut output);
        Self { segments: vec![TemplateSegment { text: from, is_kept: false }], output, splits_token: vec![false; 2] }
    }

    /// Returns `None` if one of `ops` copies from outside `match_range`, or if there are too many segments.
    fn new(
        ops: &[EditOp],
        match_range: Range<usize>,
        from: &'a str,
        to: &str,
        token_boundaries: &[bool],
    ) -> Option<Self> {
        let sources = || ops.iter().filter_map(|op| Some(&op.source.as_ref()?.0));
        let mut offsets: Vec<usize> =
            sources().chain([&match_range]).flat_map(|range| [range.start, range.end]).collect();
        offsets.sort_unstable();
        offsets.dedup();
        if offsets[0] < match_range.start
            || offsets[offsets.len() - 1] > match_range.end
            || offsets.len() > MAX_SEGMENTS
        {
            return None;
        }
        let segment = |bounds: &[usize]| TemplateSegment {
            text: &from[bounds[0]..bounds[1]],
            is_kept: sources().any(|source| source.contains(&bounds[0])),
        };
        let mut output = Vec::new();
        for op in ops {
            let Some((source, casing)) = &op.source else {
                ReplacementPart::Text(to[op.to.clone()].to_owned()).join(&mut output);
                continue;
            };
            for index in (0..offsets.len()).filter(|&index| source.contains(&offsets[index])) {
                let is_past_initial = *casing == Casing::Title && offsets[index] > source.start;
                output.push(ReplacementPart::Group(index, if is_past_initial { Casing::Lower } else { *casing }));
            }
        }
        let splits_token = offsets.iter().map(|&offset| !token_boundaries[offset]).collect();
        Some(Self { segments: offsets.windows(2).map(segment).collect(), output, splits_token })
    }

    /// Returns a copy with an empty deleted segment in front, or `None` unless the first segment is kept.
    fn prepend_empty_segment(&self) -> Option<Self> {
        self.segments.first().filter(|first| first.is_kept)?;
        let shifted = |part: &ReplacementPart| match *part {
            ReplacementPart::Group(index, casing) => ReplacementPart::Group(index + 1, casing),
            _ => part.clone(),
        };
        Some(Self {
            segments: [&[TemplateSegment { text: "", is_kept: false }], &self.segments[..]].concat(),
            output: self.output.iter().map(shifted).collect(),
            splits_token: [&[false], &self.splits_token[..]].concat(),
        })
    }

    pub fn inserted_texts(&self) -> impl Iterator<Item = &str> {
        self.output
            .iter()
            .filter_map(|output| if let ReplacementPart::Text(text) = output { Some(&**text) } else { None })
    }

    pub fn deleted_texts(&self) -> impl Iterator<Item = &'a str> {
        self.segments.iter().filter(|segment| !segment.is_kept).map(|segment| segment.text)
    }
}
