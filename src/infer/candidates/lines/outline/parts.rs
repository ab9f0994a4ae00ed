//! Generates the parts of outlines. Heads and tails are the token contexts of the line's two ends.

use rustc_hash::FxHashSet;

use super::phrases::find_phrases;
use super::{GroupSet, build_gap};
use crate::infer::candidates::spans::contexts::ContextGenerator;
use crate::infer::input::InferenceInput;
use crate::infer::rank::attributes::classify_outermost_symbol;
use crate::infer::rank::features::CandidateFeature;
use crate::infer::rank::inputs::SymbolClass;
use crate::regex::expr::measure::edge;
use crate::regex::expr::{Boundary, CharSet, Expr, RegexSide};
use crate::regex::matcher::bit_parallel::BitParallelMatcher;
use crate::text::direction::StringEnd;
use crate::text::indentation::{get_indentation, strip_indentation};

const MAX_HEAD_TOKENS: usize = 4;
/// The maximum number of tokens of a head after the text that it skips.
const MAX_TOKENS_AFTER_SKIP: usize = 2;
const MAX_TAIL_TOKENS: usize = 3;
/// A head may skip any text up to one of these.
const HEAD_DELIMITERS: [char; 3] = ['=', '(', ':'];

pub(super) type PartFeatures = Vec<(CandidateFeature, f32)>;

pub(super) struct OutlinePart {
    /// The text of the part, and the boundary at its end that faces the middle of the line.
    pub side: RegexSide,
    /// The groups whose lines have the part.
    pub groups: GroupSet,
    pub features: PartFeatures,
    /// The class of the character at that boundary.
    pub inner_symbol: Option<SymbolClass>,
}

pub(super) struct PartGenerator<'g, 'a> {
    pub input: &'g InferenceInput<'g, 'a>,
    pub examples: &'g [&'a str],
    pub matcher: &'g BitParallelMatcher,
}

impl<'a> PartGenerator<'_, 'a> {
    pub fn build_indentations(&self) -> Vec<OutlinePart> {
        let (blanks, non_blank) = (Expr::class(CharSet::blanks()), Expr::class(CharSet::blanks().complement()));
        let choices = [
            (blanks.clone().star(), None),
            (blanks.plus(), Some(CandidateFeature::RequiresIndentation)),
            (Expr::literal(get_indentation(self.examples[0])), Some(CandidateFeature::RequiresExactIndentation)),
        ];
        self.keep_shared_parts(choices.map(|(context, feature)| {
            let prefix =
                RegexSide { context: Expr::concat([context.clone(), non_blank.clone()]), boundary: Boundary::Line };
            OutlinePart {
                side: RegexSide { context, boundary: Boundary::Open },
                groups: self.matcher.find_lines_containing(&self.matcher.match_side(&prefix, StringEnd::Start)),
                features: feature.map(|feature| (feature, 1.0)).into_iter().collect(),
                inner_symbol: None,
            }
        }))
    }

    pub fn build_heads(&self) -> Vec<OutlinePart> {
        let texts: Vec<&str> = self.examples.iter().map(|example| strip_indentation(example)).collect();
        let mut sides = self.generate_token_sides(texts.clone(), StringEnd::End, MAX_HEAD_TOKENS);
        let (blanks, delimiters) = (CharSet::blanks(), CharSet::from_iter(HEAD_DELIMITERS));
        let skipped_sets = [
            (CharSet::word().union(&CharSet::from_iter(['.'])), CandidateFeature::DottedNameHead),
            (blanks.union(&delimiters).complement(), CandidateFeature::OperandHead),
            (delimiters.complement(), CandidateFeature::AnyTextHead),
        ];
        let up_to_delimiter =
            HEAD_DELIMITERS.map(|c| (CharSet::from_iter([c]).complement(), CandidateFeature::AnyTextHead));
        for (set, feature) in skipped_sets.into_iter().chain(up_to_delimiter) {
            let remainders: Vec<&str> = texts.iter().map(|text| text.trim_start_matches(|c| set.contains(c))).collect();
            if remainders.iter().zip(&texts).any(|(rest, text)| rest.is_empty() || rest.len() == text.len()) {
                continue;
            }
            let skipped = match set.contains(' ') {
                true => Expr::concat([Expr::class(CharSet::word()), Expr::class(set).star()]),
                false => Expr::class(set).plus(),
            };
            for (side, mut features) in self.generate_token_sides(remainders, StringEnd::End, MAX_TOKENS_AFTER_SKIP) {
                features.push((feature, 1.0));
                sides.push((RegexSide { context: Expr::concat([skipped.clone(), side.context]), ..side }, features));
            }
        }
        let indentation = RegexSide { context: Expr::class(blanks).star(), boundary: Boundary::Line };
        self.locate_parts(sides, &indentation, StringEnd::Start)
    }

    pub fn build_tails(&self) -> Vec<OutlinePart> {
        let sides = self.generate_token_sides(self.examples.to_vec(), StringEnd::Start, MAX_TAIL_TOKENS);
        let line_end = RegexSide { context: Expr::empty(), boundary: Boundary::Line };
        let mut parts = self.locate_parts(sides, &line_end, StringEnd::End);
        parts.extend(self.keep_shared_parts(find_phrases(self.examples).into_iter().map(|phrase| {
            let (before, after) = (phrase.get_boundary(StringEnd::Start), phrase.get_boundary(StringEnd::End));
            let side = RegexSide { context: Expr::literal(phrase.text), boundary: before };
            let context = Expr::concat([side.context.clone(), build_gap(&after, &Boundary::Open)]);
            OutlinePart {
                groups: phrase.find_lines(self.matcher),
                inner_symbol: classify_outermost_symbol(&side, StringEnd::Start),
                features: phrase.features,
                side: RegexSide { context, ..side },
            }
        })));
        parts
    }

    /// Returns the token contexts of `texts`, as if they were at `end` of a fragment.
    fn generate_token_sides(
        &self,
        texts: Vec<&'a str>,
        end: StringEnd,
        max_token_count: usize,
    ) -> Vec<(RegexSide, PartFeatures)> {
        let generator = ContextGenerator {
            input: self.input,
            end,
            adjacent_texts: texts,
            negative_adjacent_texts: Vec::new(),
            text: self.matcher.text(),
            lines: &[],
            word_chars: &CharSet::word(),
        };
        let mut contexts = Vec::new();
        generator.add_token_contexts(max_token_count, &mut contexts);
        // A context that ends in any non-whitespace text requires little more than the one before it.
        contexts.retain(|context| {
            let outer_chars = edge(&context.side.context, end);
            !outer_chars.is_empty() && !outer_chars.contains('\u{1}')
        });
        contexts.into_iter().map(|context| (context.side, context.features)).collect()
    }

    /// Returns the part that accepts anything, and then those of `sides`, each next to `margin` at `end` of a line.
    fn locate_parts(
        &self,
        sides: Vec<(RegexSide, PartFeatures)>,
        margin: &RegexSide,
        end: StringEnd,
    ) -> Vec<OutlinePart> {
        let (margin_positions, mut seen_sides) = (self.matcher.match_side(margin, end), FxHashSet::default());
        let inner_end = end.select((StringEnd::End, StringEnd::Start));
        let sides = [Default::default()].into_iter().chain(sides).filter(|(side, _)| seen_sides.insert(side.clone()));
        self.keep_shared_parts(sides.map(|(side, features)| {
            let mut positions = self.matcher.advance(&side.context, margin_positions.clone(), end);
            if side.boundary != Boundary::Open {
                let boundary = RegexSide { context: Expr::empty(), boundary: side.boundary.clone() };
                positions.intersect_with(&self.matcher.match_side(&boundary, inner_end));
            }
            let (groups, inner_symbol) =
                (self.matcher.find_lines_containing(&positions), classify_outermost_symbol(&side, inner_end));
            OutlinePart { side, groups, features, inner_symbol }
        }))
    }

    /// Returns the `parts` that all examples have, except any that is in the same lines as an earlier one.
    fn keep_shared_parts(&self, parts: impl IntoIterator<Item = OutlinePart>) -> Vec<OutlinePart> {
        let mut seen_groups = FxHashSet::default();
        let is_shared = |part: &OutlinePart| part.groups.contains_all_in_range(..self.examples.len());
        parts.into_iter().filter(|part| is_shared(part) && seen_groups.insert(part.groups.clone())).collect()
    }
}
