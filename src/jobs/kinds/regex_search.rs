//! Searches for a regex that matches all lines of one kind and no line of another.
//!
//! A regex is generated from samples and verified on the input. The lines that it misses become samples, and the lines
//! of other kinds that it matches become negative examples. If that does not converge, the next strategy is tried.

use super::LineKind;
use super::clustering::{KindId, LineClusterer, add_value_groups, append_wildcard, truncate_line};
use super::literal_regex::{build_constant_regex, build_event_regex};
use super::store::InputSegment;
use crate::budget::Budget;
use crate::error::Error;
use crate::infer::verify::refinement::{RefinementLoop, Verdict};
use crate::infer::{LineMatches, LineVerifier, Options, Request, infer_without_snapshot};
use crate::regex::expr::{CharSet, Expr, Regex};
use crate::regex::render::{RenderStyle, render};
use crate::text::document::Document;
use crate::text::sample::sample_items;

/// The maximum number of missed lines, and of false positives, that one round adds.
const MAX_LINES_PER_ROUND: usize = 12;
/// The maximum number of regexes that one strategy generates.
const MAX_ROUNDS: usize = 16;
/// The maximum size of the examples for [`Strategy::Inference`], which takes seconds on many long, similar lines.
const MAX_INFERENCE_BYTES: usize = 6 << 10;

/// A regex that matches the first line of each entry of a kind.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KindRegex {
    /// The number of lines of other kinds that it matches too. It is 0 unless no strategy found an exact regex.
    pub false_positive_count: usize,
    pub text: String,
}

impl KindRegex {
    /// Returns an error message if the regex is not exact.
    pub fn describe_error(&self) -> Option<String> {
        (self.false_positive_count > 0)
            .then(|| format!("this regex also matches lines of other kinds: {}", self.false_positive_count))
    }
}

#[derive(Debug, Clone, Copy)]
enum RegexStrategy {
    /// Matches the kind's event identifier. It has no capture groups, so it is first only if none are requested.
    Event { is_first: bool },
    /// Matches one constant of the kind's template.
    Constant,
    /// Synthesizes an expression for each column of the aligned samples.
    Columns,
    /// Joins the regexes of several subsets of the samples.
    Union { max_branches: usize },
    /// Runs `infer` with the negative examples, which can add a negative lookahead.
    Inference,
}

/// In the order in which they are tried: the most readable results first.
const STRATEGIES: [RegexStrategy; 7] = [
    RegexStrategy::Event { is_first: true },
    RegexStrategy::Columns,
    RegexStrategy::Event { is_first: false },
    RegexStrategy::Constant,
    RegexStrategy::Union { max_branches: 3 },
    RegexStrategy::Inference,
    RegexStrategy::Union { max_branches: 64 },
];

pub(super) struct RegexSearch<'a> {
    kind: KindId,
    clusterer: &'a LineClusterer,
    /// The constant parts of the kind's template.
    constants: Vec<String>,
    /// Truncated lines of this kind, and of other kinds.
    samples: Vec<String>,
    negatives: Vec<String>,
    /// Whether [`truncate_line`] shortens some line of this kind.
    has_truncated_line: bool,
    strategy_index: usize,
    round_count: usize,
    regex: Option<Regex>,
    /// The number of consecutive segments on which `regex` passed verification.
    verified_segment_count: usize,
    /// The best regex so far that matches all lines of this kind.
    closest: Option<KindRegex>,
    result: Option<KindRegex>,
}

impl<'a> RegexSearch<'a> {
    pub fn new(kind: &LineKind, clusterer: &'a LineClusterer) -> Self {
        Self {
            kind: kind.id,
            clusterer,
            constants: kind.constants().to_vec(),
            samples: kind.samples().into_iter().map(str::to_owned).collect(),
            negatives: Vec::new(),
            has_truncated_line: false,
            strategy_index: if clusterer.is_unclustered(kind.id) { STRATEGIES.len() } else { 0 },
            round_count: 0,
            regex: None,
            verified_segment_count: 0,
            closest: None,
            result: None,
        }
    }

    pub fn is_pending(&self) -> bool {
        self.result.is_none()
    }

    pub fn into_result(self) -> (KindId, Option<KindRegex>) {
        (self.kind, self.result)
    }

    /// Regenerates the regex until it passes verification on `segment`, or all strategies have failed.
    pub fn refine(&mut self, segment: &InputSegment<'_>, style: RenderStyle) {
        let get_line = |&index: &usize| segment.document.line(index);
        let member_indexes = segment.get_line_indexes(self.kind);
        if !self.has_truncated_line
            && member_indexes.iter().map(get_line).any(|line| truncate_line(line).len() < line.len())
        {
            (self.has_truncated_line, self.regex) = (true, None);
        }
        while let Some(&strategy) = STRATEGIES.get(self.strategy_index) {
            // A regex from an earlier segment is verified first, and is already in `round_count`.
            let max_rounds = MAX_ROUNDS.saturating_sub(self.round_count) + usize::from(self.regex.is_some());
            let result = RefinementLoop::new(max_rounds).run(|_| self.run_round(strategy, segment, style));
            if let Ok(Some(text)) = result {
                self.verified_segment_count += 1;
                self.result = (self.verified_segment_count == segment.segment_count)
                    .then_some(KindRegex { false_positive_count: 0, text });
                return;
            }
            (self.strategy_index, self.round_count, self.regex) = (self.strategy_index + 1, 0, None);
        }
        self.result = self.closest.take().or_else(|| {
            let any_line = Regex::line(Expr::class(CharSet::any()).star());
            let text = render(&any_line, style, segment.alphabet).text;
            Some(KindRegex { false_positive_count: segment.count_other_entries(self.kind), text })
        });
    }

    /// Verifies the current regex, or else a new one, on `segment`. The final value is the rendered regex, or `None` if
    /// `strategy` cannot make progress.
    fn run_round(
        &mut self,
        strategy: RegexStrategy,
        segment: &InputSegment<'_>,
        style: RenderStyle,
    ) -> Verdict<Option<String>> {
        if self.regex.is_none() {
            self.regex = self.generate_regex(strategy, style);
            (self.round_count, self.verified_segment_count) = (self.round_count + 1, 0);
        }
        let Some(Ok(LineMatches { text, line_indexes })) = self.verify_regex(segment, style) else {
            return Verdict::Final(None);
        };
        let get_line = |&index: &usize| segment.document.line(index);
        let member_indexes = segment.get_line_indexes(self.kind);
        let missed = member_indexes.iter().filter(|index| line_indexes.binary_search(index).is_err());
        let false_positives = line_indexes.iter().filter(|&&index| segment.has_other_kind(index, self.kind));
        let missed: Vec<&str> = missed.map(get_line).collect();
        let false_positives: Vec<&str> = false_positives.map(get_line).collect();
        if missed.is_empty() && false_positives.is_empty() {
            return Verdict::Final(Some(text));
        }
        if missed.is_empty() && segment.segment_count == 1 {
            let regex = KindRegex { false_positive_count: false_positives.len(), text };
            self.closest = self.closest.take().into_iter().chain([regex]).min();
        }
        self.regex = None;
        let mut has_new_examples = add_prefixes(&mut self.samples, &missed, &[]);
        self.negatives.retain(|line| !self.samples.contains(line));
        has_new_examples |= add_prefixes(&mut self.negatives, &false_positives, &self.samples);
        if has_new_examples { Verdict::Refuted(()) } else { Verdict::Final(None) }
    }

    fn verify_regex(&self, segment: &InputSegment<'_>, style: RenderStyle) -> Option<Result<LineMatches, Error>> {
        let verifier = LineVerifier {
            segment: &segment.document,
            style,
            alphabet: segment.alphabet,
            has_crlf: segment.has_crlf,
            is_only_segment: segment.segment_count == 1,
        };
        Some(verifier.verify(self.regex.as_ref()?, &borrow_lines(&self.samples)))
    }

    fn generate_event_regex(&self, samples: &[&str]) -> Option<Regex> {
        let event = self.clusterer.get_event(self.kind)?;
        let contexts = samples.iter().map(|line| {
            let range = self.clusterer.split_line(line).and_then(|parts| parts.event);
            let start = range
                .filter(|range| line[range.clone()] == *event)
                .map_or_else(|| line.find(event), |range| Some(range.start))?;
            Some((&line[..start], &line[start + event.len()..]))
        });
        Some(build_event_regex(event, &contexts.collect::<Option<Vec<_>>>()?))
    }

    fn generate_regex(&self, strategy: RegexStrategy, style: RenderStyle) -> Option<Regex> {
        let (samples, negatives) = (borrow_lines(&self.samples), borrow_lines(&self.negatives));
        let cover_long_lines = |regex| if self.has_truncated_line { append_wildcard(regex) } else { Some(regex) };
        let regex = match strategy {
            RegexStrategy::Event { is_first } if is_first == style.captures => None,
            RegexStrategy::Event { .. } => return self.generate_event_regex(&samples),
            RegexStrategy::Constant => return build_constant_regex(&self.constants, &samples, &negatives),
            RegexStrategy::Columns => {
                self.clusterer.generate_regex(self.kind, &samples, &negatives).and_then(cover_long_lines)
            }
            RegexStrategy::Union { max_branches } => {
                self.clusterer.generate_union(self.kind, &samples, &negatives, max_branches, self.has_truncated_line)
            }
            RegexStrategy::Inference => infer_regex(&samples, &negatives, style).and_then(cover_long_lines),
        }?;
        Some(if style.captures { add_value_groups(regex, &samples) } else { regex })
    }
}

/// Returns the best regex of `infer` in the flavor of `style`, unless it only lists `samples`.
fn infer_regex(samples: &[&str], negatives: &[&str], style: RenderStyle) -> Option<Regex> {
    let document = Document::new([samples, negatives].concat().join("\n")).ok()?;
    if document.text().len() > MAX_INFERENCE_BYTES {
        return None;
    }
    let request = Request {
        examples: samples.iter().map(|&line| line.into()).collect(),
        counter_examples: negatives.iter().map(|&line| line.into()).collect(),
        document: Some(&document),
        style: style.flavor.into(),
        options: Options { top: 1, ..Options::default() },
        ..Request::default()
    };
    let best = infer_without_snapshot(&request, &Budget::default()).ok()?.candidates.swap_remove(0);
    (!best.is_list).then_some(best.regex)
}

/// Truncates a sample of `lines` and adds it to `prefixes`, except those in `excluded`. Returns whether any was new.
fn add_prefixes(prefixes: &mut Vec<String>, lines: &[&str], excluded: &[String]) -> bool {
    let previous_count = prefixes.len();
    for line in sample_items(lines, MAX_LINES_PER_ROUND).into_iter().map(truncate_line) {
        if !prefixes.iter().chain(excluded).any(|known| known == line) {
            prefixes.push(line.to_owned());
        }
    }
    prefixes.len() > previous_count
}

fn borrow_lines(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
}
