//! The sampled lines and the labels in one text, on which hypotheses run without being compiled.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Correction;
use crate::infer::input::{Example, InferenceInput};
use crate::regex::expr::measure::width;
use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex, RegexSide};
use crate::regex::matcher::Matcher;
use crate::regex::matcher::bit_parallel::{BitParallelMatcher, PositionSet};
use crate::regex::matcher::match_plan::MatchPlan;
use crate::text::direction::StringEnd;
use crate::text::document::Span;
use crate::text::sample::sort_distinct;

/// Disjoint byte ranges in the text of a [`CorrectionSample`], in ascending order.
pub(super) type Matches = Vec<Range<usize>>;

pub(super) struct CorrectionSample {
    pub matcher: BitParallelMatcher,
    pub are_fragments: bool,
    /// The document index of each line, in ascending order. Labels that are not in the document follow those lines.
    line_indexes: Vec<usize>,
    /// The number of document lines that each line represents.
    weights: Vec<f32>,
    /// The first `missed_count` are those that the previous regex misses.
    pub positives: Vec<Range<usize>>,
    pub missed_count: usize,
    /// The first `matched_count` are those that the previous regex matches.
    pub negatives: Vec<Range<usize>>,
    pub matched_count: usize,
    labels: FxHashSet<Range<usize>>,
    side_cache: RefCell<[FxHashMap<RegexSide, Rc<PositionSet>>; 2]>,
    plan_cache: RefCell<FxHashMap<(Expr, RegexSide), Rc<MatchPlan>>>,
    line_cache: RefCell<FxHashMap<Regex, Rc<Matches>>>,
}

impl CorrectionSample {
    /// `lines` has the document index of each sampled line, with the number of document lines that it represents.
    pub fn new<'a>(
        correction: &Correction<'_, 'a>,
        input: &InferenceInput<'_, 'a>,
        mut lines: Vec<(usize, f32)>,
    ) -> Self {
        let (document, are_fragments) = (correction.document, input.are_fragments);
        let line_by_text: FxHashMap<&str, usize> = lines.iter().map(|&(line, _)| (document.line(line), line)).collect();
        let locate = |example: &Example<'a>| {
            let line = line_by_text.get(example.text).filter(|_| !are_fragments);
            let span = line.map(|&line| Span { line, bytes: 0..example.text.len() });
            Example { text: example.text, span: example.span.clone().or(span) }
        };
        let positives: Vec<Example> = correction.missed_positives.iter().chain(input.positives).map(locate).collect();
        let negatives: Vec<Example> = correction.matched_negatives.iter().chain(input.negatives).map(locate).collect();
        let examples = || positives.iter().chain(&negatives);
        lines.extend(examples().filter_map(|example| Some((example.span.as_ref()?.line, 1.0))));
        lines.sort_by_key(|&(line, _)| line);
        lines.dedup_by_key(|&mut (line, _)| line);
        let (line_indexes, weights): (Vec<usize>, Vec<f32>) = lines.into_iter().unzip();
        let unlocated = examples().filter(|example| example.span.is_none()).map(|example| example.text);
        let unlocated = sort_distinct(unlocated);
        let texts = line_indexes.iter().map(|&line| document.line(line)).chain(unlocated.iter().copied());
        let matcher = BitParallelMatcher::new(texts);
        let to_range = |example: &Example<'a>| {
            let (index, offset) = match &example.span {
                Some(span) => (line_indexes.partition_point(|&line| line < span.line), span.bytes.start),
                None => (line_indexes.len() + unlocated.partition_point(|&text| text < example.text), 0),
            };
            let line = matcher.line_range(index);
            if are_fragments { line.start + offset..line.start + offset + example.text.len() } else { line }
        };
        let mut labels = FxHashSet::default();
        let [positives, negatives]: [Vec<_>; 2] = [positives, negatives]
            .map(|examples| examples.iter().map(to_range).filter(|range| labels.insert(range.clone())).collect());
        let missed_count = correction.missed_positives.len().min(positives.len());
        let matched_count = correction.matched_negatives.len().min(negatives.len());
        let (side_cache, plan_cache, line_cache) = Default::default();
        Self {
            matcher,
            are_fragments,
            line_indexes,
            weights,
            positives,
            missed_count,
            negatives,
            matched_count,
            labels,
            side_cache,
            plan_cache,
            line_cache,
        }
    }

    pub fn count_lines(&self) -> usize {
        self.line_indexes.len()
    }

    pub fn get_text(&self, range: &Range<usize>) -> &str {
        &self.matcher.text()[range.clone()]
    }

    pub fn get_line(&self, range: &Range<usize>) -> Range<usize> {
        self.matcher.line_range(self.matcher.find_line_index(range.start))
    }

    /// Returns the text before and after `range` on its line.
    pub fn get_surrounding_text(&self, range: &Range<usize>) -> (&str, &str) {
        let line = self.get_line(range);
        (self.get_text(&(line.start..range.start)), self.get_text(&(range.end..line.end)))
    }

    /// Returns the text from the start of `range` to the end of its line.
    pub fn get_rest_of_line(&self, range: &Range<usize>) -> &str {
        self.get_text(&(range.start..self.get_line(range).end))
    }

    /// Returns the number of document matches that `range` represents.
    pub fn get_weight(&self, range: &Range<usize>) -> f32 {
        self.weights.get(self.matcher.find_line_index(range.start)).copied().unwrap_or_default()
    }

    /// Returns the span of `range` in the document, unless it is in a label that the document does not contain.
    pub fn to_span(&self, range: &Range<usize>) -> Option<Span> {
        let (line, start) =
            (self.line_indexes.get(self.matcher.find_line_index(range.start))?, self.get_line(range).start);
        Some(Span { line: *line, bytes: range.start - start..range.end - start })
    }

    /// Returns the unlabeled ones of `spans` that are in the sampled lines.
    pub fn convert_spans(&self, spans: &[Span]) -> Matches {
        let to_range = |span: &Span| {
            let start = self.matcher.line_range(self.line_indexes.binary_search(&span.line).ok()?).start;
            Some(start + span.bytes.start..start + span.bytes.end)
        };
        let mut matches = self.remove_labels(spans.iter().filter_map(to_range).collect());
        matches.sort_by_key(|range| range.start);
        matches
    }

    /// Returns the exact unlabeled matches of `matcher`.
    pub fn run_matcher(&self, matcher: &Matcher) -> Matches {
        let find_in_line = |index: usize| {
            let line = self.matcher.line_range(index);
            let found = matcher.find_iter(self.get_text(&line)).take(if self.are_fragments { usize::MAX } else { 1 });
            found.map(move |bytes| match self.are_fragments {
                true => line.start + bytes.start..line.start + bytes.end,
                false => line.clone(),
            })
        };
        self.remove_labels((0..self.count_lines()).flat_map(find_in_line).collect())
    }

    /// Returns the unlabeled matches of `regex`, or `None` if it violates a label. For fragments they are an estimate,
    /// because the extent of a left context is not computed.
    pub fn estimate_matches(&self, regex: &Regex) -> Option<Matches> {
        let matches = if self.are_fragments { self.find_fragments(regex)? } else { self.find_lines(regex) };
        let is_match = |range: &Range<usize>| {
            matches.binary_search_by_key(&range.start, |it| it.start).is_ok_and(|index| matches[index] == *range)
        };
        (self.positives.iter().all(is_match) && !self.negatives.iter().any(is_match))
            .then(|| self.remove_labels(matches))
    }

    /// Returns the positions at which `side` matches at `end` of a body. The result is cached.
    pub fn match_side(&self, side: &RegexSide, end: StringEnd) -> Rc<PositionSet> {
        let cache = &mut self.side_cache.borrow_mut()[end.select((0, 1))];
        if let Some(positions) = cache.get(side) {
            return Rc::clone(positions);
        }
        Rc::clone(cache.entry(side.clone()).or_insert(Rc::new(self.matcher.match_side(side, end))))
    }

    fn remove_labels(&self, mut matches: Matches) -> Matches {
        matches.retain(|range| !self.labels.contains(range));
        matches
    }

    fn find_lines(&self, regex: &Regex) -> Matches {
        let unrestricted = Regex { negative_lookahead: None, ..regex.clone() };
        let find = |regex: &Regex| {
            Rc::new(
                self.matcher.find_matching_lines(regex).ones().map(|index| self.matcher.line_range(index)).collect(),
            )
        };
        let mut lines = Matches::clone(self.line_cache.borrow_mut().entry(unrestricted).or_insert_with_key(find));
        if let Some(lookahead) = &regex.negative_lookahead {
            let excluded = self.match_side(lookahead, StringEnd::End);
            lines.retain(|line| !excluded[line.start]);
        }
        lines
    }

    /// Returns `None` if no match can start at one of the positive examples.
    fn find_fragments(&self, regex: &Regex) -> Option<Matches> {
        let build_plan =
            || Rc::new(self.matcher.plan_match(&regex.body, &self.match_side(&regex.after, StringEnd::End)));
        let key = (regex.body.clone(), regex.after.clone());
        let plan = Rc::clone(self.plan_cache.borrow_mut().entry(key).or_insert_with(build_plan));
        let mut starts = plan.starts() & &self.match_side(&regex.before, StringEnd::Start);
        if let Some(lookahead) = &regex.negative_lookahead {
            starts.difference_with(&self.match_side(lookahead, StringEnd::End));
        }
        if let Some(set) = find_trailing_run(&regex.before.context) {
            starts.difference_with(&self.matcher.get_mask(&set));
        }
        if !self.positives.iter().all(|positive| starts[positive.start]) {
            return None;
        }
        // A context that starts at the start of the line is greedy, and matches only once.
        let is_superseded = |start: usize| {
            regex.before.boundary == Boundary::Line
                && starts.contains_any_in_range(start + 1..self.get_line(&(start..start)).end + 1)
        };
        let gap = width(&regex.before.context).0 as usize + usize::from(regex.is_paired());
        let mut next_start = 0;
        let find_match = |start: usize| {
            let end =
                (start >= next_start && !is_superseded(start)).then(|| self.matcher.find_match_end(&plan, start))??;
            next_start = end + gap;
            Some(start..end)
        };
        Some(starts.ones().filter_map(find_match).collect())
    }
}

/// Returns the class of the run of blanks that ends `context`. The run is greedy, so no body starts with a member.
fn find_trailing_run(context: &Expr) -> Option<CharSet> {
    match context.kind() {
        ExprKind::Repeat { body, max: None, .. } => body.as_set().filter(|set| set.is_subset(&CharSet::blanks())),
        ExprKind::Concat(parts) => find_trailing_run(parts.last()?),
        _ => None,
    }
}
