//! The search space of regexes that match fragments (substrings of a line).
//!
//! A candidate is a left context, a body and a right context (`contexts`, `bodies`). It is run on a `sample` of the
//! document and scored by the `features` of its components and the `similarity` of its matches to the examples.

mod attributes;
mod bodies;
mod column_contexts;
mod context_source;
pub(super) mod contexts;
mod distant_contexts;
mod features;
mod regex_builder;
mod sample;
mod similarity;
mod token_contexts;

use std::cell::RefCell;
use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::attributes::{ATTRIBUTE_COUNT, compute_attributes};
use self::bodies::{AdjacentDelimiters, SpanBody, generate_bodies};
pub(crate) use self::context_source::ContextSource;
use self::contexts::{ContextGenerator, ContextKind, SpanContext};
use self::sample::SpanSample;
use self::similarity::{ExampleSimilarity, MismatchFlags};
use crate::infer::input::{CandidateRegex, InferenceInput};
use crate::infer::rank::attributes::{ExampleAttributes, classify_outermost_symbol};
use crate::infer::rank::features::CandidateFeature;
use crate::infer::rank::inputs::SymbolClass;
use crate::infer::rank::model::FeatureSink;
use crate::infer::rank::network::{Network, SPAN_NETWORK};
use crate::infer::rank::search::{MatchSetSummary, SearchSpace};
use crate::infer::synthesize;
use crate::infer::synthesize::SynthesizedRegex;
use crate::regex::expr::length::estimate_rendered_length;
use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex, RegexSide};
use crate::regex::matcher::bit_parallel::PositionSet;
use crate::regex::matcher::interpreter::find_prefix_lengths;
use crate::regex::matcher::match_plan::MatchPlan;
use crate::text::direction::StringEnd;
use crate::text::document::Span;
use crate::text::lexer::{TokenClass, tokenize};
use crate::text::sample::sample_items;

/// The number of a candidate's matches compared with the examples, and of lines sampled to detect a table layout.
const COMPARISON_SAMPLE_SIZE: usize = 64;
/// A candidate with more possible start positions than this is evaluated on a subset of the sampled lines.
const MAX_START_POSITIONS: usize = 1500;

/// The feature values of a match set, shared by all candidates that produce it.
struct MatchSetFeatures {
    values: Vec<(CandidateFeature, f32)>,
    /// The number of matches whose attributes were compared, and of those with an example's value of each attribute.
    compared_count: usize,
    seen_counts: [usize; ATTRIBUTE_COUNT],
}

/// Indexes into the `left_contexts`, `bodies` and `right_contexts` of a [`SpanSearchSpace`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SpanCandidate {
    left: usize,
    body: usize,
    right: usize,
}

pub(crate) struct SpanSearchSpace<'s, 'a> {
    input: &'s InferenceInput<'s, 'a>,
    sample: SpanSample<'a>,
    /// The characters that count as word characters in this document.
    word_chars: CharSet,
    synthesized: Vec<SynthesizedRegex>,
    left_contexts: Vec<LocatedContext>,
    bodies: Vec<SpanBody>,
    right_contexts: Vec<LocatedContext>,
    /// For each body and each of the first 8 positive examples, the offsets at or after the example's end at which a
    /// match of the body from the example's start can end.
    reachable_ends: Vec<Vec<Vec<usize>>>,
    similarity: ExampleSimilarity,
    example_attributes: ExampleAttributes<ATTRIBUTE_COUNT>,
    example_diversity: f32,
    /// A sample of the spans, other than the positive examples, that have the shape of those examples.
    same_shape_spans: Vec<Range<usize>>,
    /// A sample of the other occurrences of the positive examples' texts.
    same_text_spans: Vec<Range<usize>>,
    plan_cache: RefCell<FxHashMap<(usize, usize), Rc<MatchPlan>>>,
    mismatch_cache: RefCell<FxHashMap<Range<usize>, MismatchFlags>>,
    attribute_cache: RefCell<FxHashMap<Range<usize>, [bool; ATTRIBUTE_COUNT]>>,
    /// The features that depend only on the match set, keyed by its fingerprint.
    feature_cache: RefCell<FxHashMap<u64, Rc<MatchSetFeatures>>>,
}

/// A context and the sample offsets at which it lets a body start (left context) or end (right context).
struct LocatedContext {
    context: SpanContext,
    positions: PositionSet,
    position_count: usize,
    outermost_symbol: Option<SymbolClass>,
}

impl<'s, 'a> SpanSearchSpace<'s, 'a> {
    pub fn new(input: &'s InferenceInput<'s, 'a>) -> Self {
        let sample = SpanSample::new(input);
        let (matcher, values) = (&sample.matcher, input.get_positive_texts());
        let all_have_spans = input.positives.iter().all(|example| example.span.is_some());
        let surrounding_texts = |spans: &[Range<usize>], end: StringEnd| {
            spans.iter().map(|span| end.select(sample.get_surrounding_text(span))).collect::<Vec<_>>()
        };
        let word_chars = detect_word_chars(matcher.text());
        let lines: Vec<&str> =
            sample_items(&sample.lines, COMPARISON_SAMPLE_SIZE).into_iter().map(|line| line.0).collect();
        let [left_contexts, right_contexts] = [StringEnd::Start, StringEnd::End].map(|end| {
            let adjacent_texts = if all_have_spans { surrounding_texts(&sample.positives, end) } else { Vec::new() };
            let generator = ContextGenerator {
                input,
                end,
                adjacent_texts,
                negative_adjacent_texts: surrounding_texts(&sample.negatives, end),
                text: matcher.text(),
                lines: &lines,
                word_chars: &word_chars,
            };
            locate_contexts(generator.generate_contexts(), &sample, end)
        });
        let adjacent_punctuation = |end: StringEnd| {
            let nearest = surrounding_texts(&sample.positives, end)
                .into_iter()
                .filter_map(|text| end.select((text.trim_end().chars().last(), text.trim_start().chars().next())));
            nearest.filter(|&c| !word_chars.contains(c)).collect::<CharSet>()
        };
        let tabs: CharSet = surrounding_texts(&sample.positives, StringEnd::End)
            .iter()
            .chain(&surrounding_texts(&sample.positives, StringEnd::Start))
            .any(|text| text.starts_with('\t') || text.trim_start().ends_with('\t'))
            .then_some('\t')
            .into_iter()
            .collect();
        let delimiters = AdjacentDelimiters {
            closers: adjacent_punctuation(StringEnd::End).union(&tabs),
            openers: adjacent_punctuation(StringEnd::Start),
            word_chars: &word_chars,
        };
        let synthesize_bodies = |negatives: &[&str]| {
            synthesize::synthesize_regexes(&values, negatives, input.to_synthesis_options(), input.budget).0
        };
        let unconstrained = match input.bodies {
            Some(user_bodies) => {
                user_bodies.iter().map(|body| SynthesizedRegex::new(body.clone(), Ordering::Equal, &[])).collect()
            }
            None => synthesize_bodies(&[]),
        };
        let negatives = input.get_negative_texts();
        let narrowed =
            if negatives.is_empty() || input.bodies.is_some() { Vec::new() } else { synthesize_bodies(&negatives) };
        let has_document_lines = sample.lines.iter().any(|line| line.1.is_some()) && input.bodies.is_none();
        let bodies = generate_bodies(&values, &unconstrained, &narrowed, has_document_lines.then_some(&delimiters));
        let synthesized = if narrowed.is_empty() { unconstrained } else { narrowed };
        let reachable_ends = bodies.iter().map(|body| find_reachable_ends(&body.expr, &sample)).collect();
        let similarity = ExampleSimilarity::new(matcher.text(), &sample.positives, &values);
        let example_diversity = similarity.compute_diversity();
        let example_attributes =
            ExampleAttributes::new(sample.positives.iter().map(|span| compute_attributes(&sample, span)));
        let (plan_cache, mismatch_cache, attribute_cache, feature_cache) = Default::default();
        let (same_shape_spans, same_text_spans) = Default::default();
        let mut space = Self {
            input,
            sample,
            word_chars,
            synthesized,
            left_contexts,
            bodies,
            right_contexts,
            reachable_ends,
            similarity,
            example_diversity,
            same_shape_spans,
            same_text_spans,
            plan_cache,
            mismatch_cache,
            attribute_cache,
            example_attributes,
            feature_cache,
        };
        let is_loose = |body: &SpanBody| body.features[0].0 == CandidateFeature::LooseBody;
        let loose_body = space.bodies.iter().position(is_loose).unwrap_or(0);
        [space.same_shape_spans, space.same_text_spans] = [loose_body, space.bodies.len() - 1].map(|body| {
            let (mut matches, _) = space.scan_sample(0, &space.get_match_plan(body, 0), 0, usize::MAX);
            matches.retain(|span| !space.sample.positives.contains(span));
            sample_items(&matches, COMPARISON_SAMPLE_SIZE / 2)
        });
        space
    }

    /// Returns whether the longest match of `body` followed by context `right` ends where each positive example ends.
    fn matches_example_ends(&self, body: usize, right: usize) -> bool {
        let longest =
            |ends: &[usize]| ends.iter().rev().copied().find(|&end| self.right_contexts[right].positions[end]);
        self.reachable_ends[body].iter().zip(&self.sample.positives).all(|(ends, span)| longest(ends) == Some(span.end))
    }

    fn get_match_plan(&self, body: usize, right: usize) -> Rc<MatchPlan> {
        let build =
            || Rc::new(self.sample.matcher.plan_match(&self.bodies[body].expr, &self.right_contexts[right].positions));
        self.plan_cache.borrow_mut().entry((body, right)).or_insert_with(build).clone()
    }

    /// Returns the matches of `plan` after context `left`, from left to right, and the line stride. With more than
    /// `max_starts` start positions, only the labeled lines and every `stride`-th line are scanned.
    fn scan_sample(
        &self,
        left: usize,
        plan: &MatchPlan,
        right: usize,
        max_starts: usize,
    ) -> (Vec<Range<usize>>, usize) {
        let (left, right) = (&self.left_contexts[left], &self.right_contexts[right]);
        let gap = if left.context.side.pairs_with(&right.context.side) { 2 } else { 0 };
        let (mut starts, matcher) = (left.positions.clone(), &self.sample.matcher);
        starts.intersect_with(plan.starts());
        let line_count = self.sample.lines.len();
        let stride = starts.count_ones(..).div_ceil(max_starts);
        if stride > 1 {
            let skipped = (0..line_count).filter(|&line| line % stride != 0 && !self.sample.is_labeled[line]);
            skipped.for_each(|line| starts.remove_range(matcher.line_range(line)));
        }
        let mut next_start = 0;
        let matches = starts.ones().filter_map(|start| {
            let end = (start >= next_start).then(|| matcher.find_match_end(plan, start))??;
            next_start = end + gap;
            Some(start..end)
        });
        let mut matches: Vec<Range<usize>> = matches.collect();
        // A context that starts at the line boundary matches once in a line, and as much as it can.
        if left.context.side.boundary == Boundary::Line {
            matches.dedup_by(|later, earlier| {
                let is_same_line = later.start <= matcher.line_range(matcher.find_line_index(earlier.start)).end;
                if is_same_line {
                    earlier.clone_from(later);
                }
                is_same_line
            });
        }
        (matches, stride)
    }

    fn find_sample_matches(&self, candidate: &SpanCandidate) -> Vec<Range<usize>> {
        self.scan_sample(
            candidate.left,
            &self.get_match_plan(candidate.body, candidate.right),
            candidate.right,
            usize::MAX,
        )
        .0
    }

    /// Whether `candidate` starts after a quote but does not end at its pair. The closing quote of one string would then
    /// open another match.
    fn has_unpaired_quote(&self, candidate: &SpanCandidate) -> bool {
        let left_side = &self.left_contexts[candidate.left].context.side;
        left_side.pairs_with(left_side)
            && !left_side.pairs_with(&self.right_contexts[candidate.right].context.side)
            && self.right_contexts.iter().any(|located| left_side.pairs_with(&located.context.side))
    }

    /// Returns whether a match starts or ends inside a word of a negative example, as `55.0` does in `255.0`. Always
    /// false if a positive example splits a word too.
    fn splits_negative_example(&self, matches: &[Range<usize>]) -> bool {
        let (text, word_chars) = (self.sample.matcher.text(), CharSet::word());
        let is_word = |c: char| word_chars.contains(c);
        let splits = |offset: usize| text[..offset].ends_with(is_word) && text[offset..].starts_with(is_word);
        let is_split = |negative: &Range<usize>| {
            let overlapping = matches[matches.partition_point(|span| span.end <= negative.start)..].iter();
            let mut ends =
                overlapping.take_while(|span| span.start < negative.end).flat_map(|span| [span.start, span.end]);
            ends.any(|offset| negative.start < offset && offset < negative.end && splits(offset))
        };
        !self.sample.positives.iter().any(|span| splits(span.start) || splits(span.end))
            && self.sample.negatives.iter().any(is_split)
    }

    /// Returns the `matches` that the negative examples exclude, sorted by start offset.
    fn find_exceptions(&self, matches: &[Range<usize>]) -> Vec<Range<usize>> {
        let text = self.sample.matcher.text();
        let is_positive =
            |span: &Range<usize>| self.input.positives.iter().any(|example| example.text == &text[span.clone()]);
        let inside = self.sample.forbidden.iter().flat_map(|line| {
            let from = matches.partition_point(|span| span.start < line.start);
            matches[from..].iter().take_while(|span| span.end <= line.end).filter(|span| !is_positive(span))
        });
        let forbidden_texts: FxHashSet<&str> = self.sample.forbidden.iter().map(|line| &text[line.clone()]).collect();
        let compared = if forbidden_texts.is_empty() { &[] } else { matches };
        let same_text_matches = compared.iter().filter(|&span| forbidden_texts.contains(&text[span.clone()]));
        let labeled = self.sample.negatives.iter().filter(|span| contains_span(matches, span));
        let mut exceptions: Vec<Range<usize>> = labeled.chain(inside).chain(same_text_matches).cloned().collect();
        exceptions.sort_unstable_by_key(|span| span.start);
        exceptions.dedup();
        exceptions
    }
}

impl SearchSpace for SpanSearchSpace<'_, '_> {
    type Candidate = SpanCandidate;

    const MAX_STEPS: u64 = 500;

    fn example_diversity(&self) -> f32 {
        self.example_diversity
    }

    fn get_input(&self) -> &InferenceInput<'_, '_> {
        self.input
    }

    fn get_network(&self) -> Option<&'static Network> {
        let are_in_document = self.input.positives.iter().all(|example| example.span.is_some());
        (are_in_document && self.input.suits_network()).then(|| &*SPAN_NETWORK)
    }

    fn emit_example_inputs(&self, sink: &mut impl FeatureSink) {
        self.emit_shared_symbols(sink);
    }

    /// Returns each body with the first right context that ends it correctly, each left context with a narrow body and
    /// a wide one, and each right context with a word.
    fn initial_candidates(&self) -> Vec<SpanCandidate> {
        let complete_candidate = |body: usize| {
            Some(SpanCandidate {
                left: 0,
                body,
                right: (0..self.right_contexts.len()).find(|&right| self.matches_example_ends(body, right))?,
            })
        };
        let minimal: Vec<SpanCandidate> = (0..self.bodies.len()).filter_map(complete_candidate).collect();
        let find_by_kind = |kinds: &[CandidateFeature]| {
            kinds
                .iter()
                .find_map(|kind| minimal.iter().find(|candidate| self.bodies[candidate.body].features[0].0 == *kind))
        };
        let wide = [
            CandidateFeature::UntilDelimiterInfix,
            CandidateFeature::NonSpaceInfix,
            CandidateFeature::PhraseInfix,
            CandidateFeature::AnyTextInfix,
        ];
        let typical = [minimal.first(), find_by_kind(&[CandidateFeature::WordInfix]), find_by_kind(&wide)];
        let with_left_context = (1..self.left_contexts.len())
            .flat_map(|left| typical.into_iter().flatten().map(move |&candidate| SpanCandidate { left, ..candidate }));
        let with_right_context = typical[1].into_iter().flat_map(|&candidate| {
            let rights =
                (0..self.right_contexts.len()).filter(move |&right| self.matches_example_ends(candidate.body, right));
            rights.map(move |right| SpanCandidate { right, ..candidate })
        });
        let last = SpanCandidate {
            left: self.left_contexts.len() - 1,
            body: self.bodies.len() - 1,
            right: self.right_contexts.len() - 1,
        };
        minimal.iter().copied().chain([last]).chain(with_left_context).chain(with_right_context).collect()
    }

    /// Returns the candidates that replace the body or one context of `candidate`. A new body may also need a new
    /// right context.
    fn find_neighbors(&self, candidate: &SpanCandidate) -> Vec<SpanCandidate> {
        let right_indexes = || 0..self.right_contexts.len();
        let complete_candidate = |body: usize| {
            [candidate.right].into_iter().chain(right_indexes()).find(|&right| self.matches_example_ends(body, right))
        };
        let body_moves = (0..self.bodies.len())
            .filter_map(|body| Some(SpanCandidate { body, right: complete_candidate(body)?, ..*candidate }));
        let left_moves = (0..self.left_contexts.len()).map(|left| SpanCandidate { left, ..*candidate });
        let right_moves = right_indexes()
            .filter(|&right| self.matches_example_ends(candidate.body, right))
            .map(|right| SpanCandidate { right, ..*candidate });
        right_moves.chain(body_moves).chain(left_moves).collect()
    }

    fn evaluate(&self, candidate: &SpanCandidate, sink: &mut impl FeatureSink) -> Option<MatchSetSummary> {
        if self.has_unpaired_quote(candidate) {
            return None;
        }
        let plan = self.get_match_plan(candidate.body, candidate.right);
        let (mut matches, stride) = self.scan_sample(candidate.left, &plan, candidate.right, MAX_START_POSITIONS);
        if !self.sample.positives.iter().all(|span| contains_span(&matches, span))
            || self.splits_negative_example(&matches)
        {
            return None;
        }
        let exceptions = self.find_exceptions(&matches);
        matches.retain(|span| !contains_span(&exceptions, span));
        let (count, fingerprint) = (matches.len() * stride, FxBuildHasher.hash_one(&matches));
        self.emit_match_set_features(&matches, stride, fingerprint, sink);
        self.emit_component_features(candidate, count, sink);
        self.emit_exception_features(&matches, exceptions.len(), sink);
        Some(MatchSetSummary { count, fingerprint })
    }

    fn estimate_length(&self, candidate: &SpanCandidate) -> usize {
        let context_length = |located: &LocatedContext| {
            let RegexSide { context, boundary } = &located.context.side;
            estimate_rendered_length(context)
                + match boundary {
                    Boundary::NotNextTo(set) if *set != self.word_chars => {
                        4 + estimate_rendered_length(&Expr::class(set.clone()))
                    }
                    // A word boundary is as readable as no boundary, and generalizes better to other text.
                    Boundary::Open if located.context.features.contains(&(CandidateFeature::OpenBoundary, 1.0)) => 24,
                    Boundary::Open if located.context.kind == ContextKind::BoundaryOnly => 2,
                    Boundary::Line => 4,
                    _ => 1,
                }
        };
        // The rendered length of these bodies understates their cost.
        let vagueness_penalty = match self.bodies[candidate.body].features[0].0 {
            CandidateFeature::AnyTextInfix
                if self.right_contexts[candidate.right].context.side.context != Expr::empty() =>
            {
                16
            }
            CandidateFeature::AnyTextInfix => 8,
            CandidateFeature::FixedWidthInfix => 16,
            CandidateFeature::EnumeratedBody if self.input.get_positive_texts().len() > 1 => 100,
            _ => 0,
        };
        let has_negatives = !self.input.negatives.is_empty();
        let exceptions =
            if has_negatives { self.find_exceptions(&self.find_sample_matches(candidate)).len() } else { 0 };
        vagueness_penalty
            + 24 * exceptions
            + context_length(&self.left_contexts[candidate.left])
            + estimate_rendered_length(&self.bodies[candidate.body].expr)
            + context_length(&self.right_contexts[candidate.right])
    }

    fn simplify_candidate(&self, candidate: SpanCandidate) -> SpanCandidate {
        if self.input.suits_network() { self.shorten_contexts(candidate) } else { candidate }
    }

    fn build_regexes(&self, candidate: &SpanCandidate) -> Vec<CandidateRegex> {
        self.build_candidate_regexes(candidate)
    }

    fn assemble_components(&self, candidate: &SpanCandidate) -> Option<Regex> {
        Some(Regex {
            before: self.left_contexts[candidate.left].context.side.clone(),
            body: self.name_body(&self.bodies[candidate.body].expr),
            after: self.right_contexts[candidate.right].context.side.clone(),
            negative_lookahead: None,
        })
    }

    fn needs_lookahead(&self, candidate: &SpanCandidate) -> bool {
        !self.input.negatives.is_empty() && !self.find_exceptions(&self.find_sample_matches(candidate)).is_empty()
    }

    fn sampled_lines(&self) -> Vec<(usize, f32)> {
        self.sample
            .lines
            .iter()
            .zip(&self.sample.weights)
            .filter_map(|(line, &weight)| Some((line.1?, weight)))
            .collect()
    }

    fn find_matches(&self, candidate: &SpanCandidate) -> Vec<Span> {
        let (matches, matcher) = (self.find_sample_matches(candidate), &self.sample.matcher);
        let spans = matches.iter().filter(|span| !self.sample.negatives.contains(span)).filter_map(|span| {
            let index = matcher.find_line_index(span.start);
            let start = matcher.line_range(index).start;
            Some(Span { line: self.sample.lines[index].1?, bytes: span.start - start..span.end - start })
        });
        spans.collect()
    }
}

/// Locates `contexts` in `sample`. Keeps those that match at `end` of every positive example, except any with the same
/// kind and positions as an earlier one.
fn locate_contexts(contexts: Vec<SpanContext>, sample: &SpanSample<'_>, end: StringEnd) -> Vec<LocatedContext> {
    let mut located_contexts: Vec<LocatedContext> = Vec::new();
    let mut seen = FxHashSet::default();
    for context in contexts.into_iter().filter(|context| seen.insert(context.side.clone())) {
        let mut positions = sample.matcher.match_side(&context.side, end);
        // A repetition that ends a left context is greedy, so the body cannot start with one of its characters.
        let last = context.side.context.clone().into_sequence().pop().filter(|_| end == StringEnd::Start);
        let repeated_set = std::iter::successors(last, |part| {
            part.children().last().filter(|_| !matches!(part.kind(), ExprKind::Alternation(_))).cloned()
        })
        .find_map(|part| match part.kind() {
            ExprKind::Repeat { body, min, max } if *max != Some(*min) => body.as_set(),
            _ => None,
        });
        repeated_set.inspect(|repeated_set| positions.difference_with(&sample.matcher.get_mask(repeated_set)));
        let position_count = positions.count_ones(..);
        let is_new = !located_contexts.iter().any(|located| {
            located.position_count == position_count
                && located.context.kind == context.kind
                && located.positions == positions
        });
        if is_new && sample.positives.iter().all(|span| positions[end.select((span.start, span.end))]) {
            located_contexts.push(LocatedContext {
                outermost_symbol: classify_outermost_symbol(&context.side, end),
                context,
                positions,
                position_count,
            });
        }
    }
    located_contexts
}

/// Returns the entry of `SpanSearchSpace::reachable_ends` for `body`.
fn find_reachable_ends(body: &Expr, sample: &SpanSample<'_>) -> Vec<Vec<usize>> {
    let matcher = &sample.matcher;
    let find_ends = |span: &Range<usize>| {
        let rest = &matcher.text()[span.start..matcher.line_range(matcher.find_line_index(span.start)).end];
        find_prefix_lengths(body, rest)
            .iter()
            .map(|length| span.start + length)
            .filter(|&end| end >= span.end)
            .collect()
    };
    sample.positives.iter().take(8).map(find_ends).collect()
}

fn contains_span(matches: &[Range<usize>], span: &Range<usize>) -> bool {
    matches.binary_search_by_key(&span.start, |other| other.start).is_ok_and(|index| matches[index] == *span)
}

/// Returns the ASCII word characters, plus all letters if `text` has non-ASCII cased letters and no CJK characters.
fn detect_word_chars(text: &str) -> CharSet {
    let has_non_ascii_letter = |word: &str| {
        !word.is_ascii()
            && tokenize(word).any(|token| {
                !token.text().is_ascii()
                    && matches!(token.class, TokenClass::Lower | TokenClass::Upper | TokenClass::Title)
            })
    };
    match !text.is_ascii() && text.split_ascii_whitespace().any(has_non_ascii_letter) {
        true if !text.contains(|c| matches!(c, '\u{3040}'..='\u{9FFF}')) => CharSet::word().union(&CharSet::letters()),
        _ => CharSet::word(),
    }
}
