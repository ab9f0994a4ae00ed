//! Generates the contexts for one side of a fragment: a boundary only, shared adjacent tokens, or a table column.

use crate::infer::input::InferenceInput;
use crate::infer::rank::features::CandidateFeature;
use crate::infer::synthesize;
use crate::infer::synthesize::{SynthesisOptions, ValueContext};
use crate::regex::expr::length::estimate_rendered_length;
use crate::regex::expr::{Boundary, CharSet, Expr, RegexSide};
use crate::text::direction::StringEnd;
use crate::text::lexer::is_word_char;
use crate::text::sample::sort_distinct;

/// The maximum number of tokens in a context.
const MAX_CONTEXT_TOKENS: usize = 14;
/// The maximum length of the adjacent text from which a context is synthesized.
const MAX_SYNTHESIZED_CONTEXT_BYTES: usize = 64;
/// The maximum rendered length of a synthesized context.
const MAX_SYNTHESIZED_CONTEXT_LENGTH: usize = 32;

/// A candidate left or right context, with its ranking features.
#[derive(Debug, Clone)]
pub(crate) struct SpanContext {
    pub side: RegexSide,
    pub kind: ContextKind,
    pub features: Vec<(CandidateFeature, f32)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ContextKind {
    BoundaryOnly,
    /// Adjacent tokens that include no literal word.
    Punctuation,
    Words,
    /// A table column or a line boundary.
    Positional,
    Other,
}

/// Generates the candidate contexts at one `end` of the examples.
pub(crate) struct ContextGenerator<'o, 'a> {
    pub input: &'o InferenceInput<'o, 'a>,
    pub end: StringEnd,
    /// For each positive example, the text between its `end` and the line boundary. Empty if any of them has no span.
    pub adjacent_texts: Vec<&'a str>,
    /// The same text for each negative example that has a span.
    pub negative_adjacent_texts: Vec<&'a str>,
    /// The text of the document sample.
    pub text: &'o str,
    /// A sample of the lines of `text`.
    pub lines: &'o [&'a str],
    /// The characters that count as word characters in this document.
    pub word_chars: &'o CharSet,
}

impl<'a> ContextGenerator<'_, 'a> {
    /// Returns the candidate contexts for this side, starting with the boundary-only ones.
    pub fn generate_contexts(&self) -> Vec<SpanContext> {
        let mut contexts = self.build_boundary_contexts();
        if !self.adjacent_texts.is_empty() {
            self.add_token_contexts(MAX_CONTEXT_TOKENS, &mut contexts);
            self.add_column_contexts(&mut contexts);
            contexts.extend(self.build_leading_word_context());
            if self.input.suits_network() {
                self.add_distant_contexts(&mut contexts);
            }
            self.add_synthesized_contexts(&mut contexts);
        }
        contexts
    }

    fn build_boundary_contexts(&self) -> Vec<SpanContext> {
        let texts = || self.input.positives.iter().map(|example| example.text);
        let collect_neighbors =
            |texts: &[&str]| texts.iter().filter_map(|text| self.iter_chars_outward(text).next()).collect::<CharSet>();
        let (positive_neighbors, negative_neighbors) =
            (collect_neighbors(&self.adjacent_texts), collect_neighbors(&self.negative_adjacent_texts));
        let ends_in_word_char =
            texts().any(|text| self.end.iter_inward(text.chars()).next().is_some_and(|c| self.word_chars.contains(c)));
        let base = if ends_in_word_char && !positive_neighbors.intersects(self.word_chars) {
            self.word_chars.clone()
        } else {
            CharSet::default()
        };
        let inner_punctuation: CharSet =
            texts().flat_map(str::chars).filter(|&c| !c.is_alphanumeric() && c != ' ').collect();
        let strict = self.word_chars.union(&inner_punctuation);
        let member_chars = self
            .end
            .select((".>:$@\\", "("))
            .chars()
            .filter(|_| self.input.suits_network() && !self.adjacent_texts.is_empty());
        let member_chars: CharSet = member_chars.collect();
        let sets = [
            (base.clone(), None),
            (self.word_chars.clone(), None),
            (strict.difference(&positive_neighbors), Some(CandidateFeature::StrictBoundary)),
            (
                strict.union(&CharSet::from_iter(['.', '-'])).difference(&positive_neighbors),
                Some(CandidateFeature::StrictBoundary),
            ),
            (CharSet::blanks().complement(), Some(CandidateFeature::WhitespaceBoundary)),
            (
                base.union(&negative_neighbors.difference(&positive_neighbors).difference(&CharSet::from_iter([' ']))),
                Some(CandidateFeature::NegativeNeighborBoundary),
            ),
            (base.union(&member_chars.difference(&positive_neighbors)), Some(CandidateFeature::MemberBoundary)),
            (CharSet::default(), Some(CandidateFeature::OpenBoundary)),
        ];
        let context = |(set, feature): (CharSet, Option<CandidateFeature>)| SpanContext {
            side: RegexSide {
                context: Expr::empty(),
                boundary: if set.is_empty() { Boundary::Open } else { Boundary::NotNextTo(set) },
            },
            kind: ContextKind::BoundaryOnly,
            features: feature.into_iter().map(|feature| (feature, 1.0)).collect(),
        };
        sets.into_iter().filter(|(set, _)| !set.intersects(&positive_neighbors)).map(context).collect()
    }

    /// Builds a left context from the first word common to the examples' lines, followed by up to 3 words or by one
    /// parenthesized group, as in `func (r *T) `.
    fn build_leading_word_context(&self) -> Option<SpanContext> {
        let texts: Vec<&str> = self.adjacent_texts.iter().map(|text| text.trim_ascii_start()).collect();
        let first = texts[0]
            .split_inclusive(' ')
            .next()
            .filter(|word| self.end == StringEnd::Start && word.starts_with(is_word_char))?;
        let remainders: Vec<&str> =
            texts.iter().map(|text| text.strip_prefix(first).filter(|_| text.ends_with(' '))).collect::<Option<_>>()?;
        let is_group = |rest: &&str| rest.is_empty() || (rest.starts_with('(') && rest.ends_with(") "));
        let between = match remainders.iter().all(is_group) && remainders.iter().any(|rest| !rest.is_empty()) {
            true => Expr::concat([
                Expr::literal("("),
                Expr::class(CharSet::from_iter([')']).complement()).star(),
                Expr::literal(") "),
            ])
            .optional(),
            false => Expr::concat([Expr::class(CharSet::blanks().complement()).plus(), Expr::literal(" ")])
                .repeat(0, Some(3)),
        };
        let indentation =
            if texts == self.adjacent_texts { Expr::empty() } else { Expr::class(CharSet::blanks()).star() };
        let context = Expr::concat([indentation, Expr::literal(first), between]);
        (sort_distinct(remainders).len() > 1).then(|| SpanContext {
            kind: ContextKind::Words,
            ..build_positional_context(context, vec![(CandidateFeature::LeadingWord, 1.0)])
        })
    }

    /// Adds contexts that cover all text up to the line boundary: a synthesized pattern and, as a fallback, an
    /// alternation of the literal texts.
    fn add_synthesized_contexts(&self, contexts: &mut Vec<SpanContext>) {
        let texts =
            sort_distinct(self.adjacent_texts.iter().map(|text| {
                if self.end == StringEnd::Start { text.trim_ascii_start() } else { text.trim_ascii_end() }
            }));
        let non_empty: Vec<&str> = texts.iter().copied().filter(|text| !text.is_empty()).collect();
        let mut add = |context: Expr, feature| {
            contexts.push(SpanContext {
                kind: ContextKind::Other,
                ..build_positional_context(context, vec![(feature, 1.0)])
            });
        };
        if texts.len() > 1
            && self.end == StringEnd::Start
            && non_empty.iter().all(|text| text.len() <= MAX_SYNTHESIZED_CONTEXT_BYTES)
        {
            let value_context = Some(ValueContext { before: "", after: "", is_constant: false });
            let options = SynthesisOptions { alpha: 1.0, context: value_context, ..self.input.to_synthesis_options() };
            let synthesized =
                synthesize::synthesize_field(&non_empty, &[], options, self.input.budget).expr.without_captures();
            if estimate_rendered_length(&synthesized) <= MAX_SYNTHESIZED_CONTEXT_LENGTH
                && !crate::regex::expr::measure::edge(&synthesized, StringEnd::End).contains('\u{1}')
            {
                let synthesized = if non_empty.len() < texts.len() { synthesized.optional() } else { synthesized };
                let is_indented = self.adjacent_texts.iter().any(|text| text.starts_with([' ', '\t']));
                let indentation = Expr::class(CharSet::blanks()).repeat(0, (!is_indented).then_some(0));
                add(Expr::concat([indentation, synthesized]), CandidateFeature::SynthesizedBefore);
            }
        }
        add(Expr::one_of(&sort_distinct(self.adjacent_texts.iter().copied())), CandidateFeature::EnumeratedContext);
    }

    /// Iterates over the characters of the adjacent `text` from the fragment outward.
    pub fn iter_chars_outward(&self, text: &str) -> impl Iterator<Item = char> {
        self.end.select((StringEnd::End, StringEnd::Start)).iter_inward(text.chars())
    }

    /// Returns `text` without the `length` bytes nearest to the fragment.
    pub fn skip_nearest(&self, text: &'a str, length: usize) -> &'a str {
        if self.end == StringEnd::Start { &text[..text.len() - length] } else { &text[length..] }
    }

    /// Returns the `length` bytes of `text` nearest to the fragment.
    pub fn take_nearest(&self, text: &'a str, length: usize) -> &'a str {
        if self.end == StringEnd::Start { &text[text.len() - length..] } else { &text[..length] }
    }

    /// Concatenates `parts`, which are ordered from the fragment outward, in left-to-right order.
    pub fn concat_in_line_order(&self, parts: Vec<Expr>) -> Expr {
        Expr::concat(self.end.select((StringEnd::End, StringEnd::Start)).iter_inward(parts.into_iter()))
    }
}

pub(super) fn build_positional_context(context: Expr, features: Vec<(CandidateFeature, f32)>) -> SpanContext {
    SpanContext { side: RegexSide { context, boundary: Boundary::Line }, kind: ContextKind::Positional, features }
}

/// Returns the class of `c`: `[0-9]`, `[a-z]`, `[A-Z]`, all letters for a non-ASCII letter, or else only `c`.
pub(super) fn get_char_class(c: char) -> CharSet {
    let range = [('0', '9'), ('a', 'z'), ('A', 'Z')].into_iter().find(|range| (range.0..=range.1).contains(&c));
    if range.is_none() && c.is_alphabetic() {
        CharSet::letters()
    } else {
        CharSet::from_ranges([range.unwrap_or((c, c))])
    }
}
