//! Compares the attributes of a candidate's matches with those of the examples.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::inputs::{Attribute, NetworkInput, Statistic, SymbolClass, SymbolPosition};
use super::model::{FeatureSink, count_independent_samples};
use crate::regex::expr::measure::edge;
use crate::regex::expr::{Boundary, RegexSide};
use crate::text::direction::StringEnd;
use crate::text::fraction::fraction;
use crate::text::lexer::is_word_char;

/// The value of each attribute of one line or fragment, as a number or a hash.
pub(crate) type AttributeValues<const N: usize> = [(Attribute, u64); N];

/// The attribute values of the positive examples.
pub(crate) struct ExampleAttributes<const N: usize> {
    /// Not empty.
    examples: Vec<AttributeValues<N>>,
    is_shared: [bool; N],
}

impl<const N: usize> ExampleAttributes<N> {
    /// The number of examples that are compared.
    const MAX_EXAMPLES: usize = 16;

    pub fn new(examples: impl Iterator<Item = AttributeValues<N>>) -> Self {
        let examples: Vec<_> = examples.take(Self::MAX_EXAMPLES).collect();
        let is_shared = std::array::from_fn(|index| examples.iter().all(|values| values[index] == examples[0][index]));
        Self { examples, is_shared }
    }

    /// Returns, for each attribute, whether an example has its value in `values`.
    pub fn compare_values(&self, values: &AttributeValues<N>) -> [bool; N] {
        std::array::from_fn(|index| self.examples.iter().any(|example| example[index].1 == values[index].1))
    }

    pub fn get_attribute(&self, index: usize) -> Attribute {
        self.examples[0][index].0
    }

    /// Emits the statistics of `match_count` matches. For each attribute, `seen_counts` has the number of matches with
    /// a value that an example has.
    pub fn emit_statistics(&self, seen_counts: &[usize; N], match_count: usize, sink: &mut impl FeatureSink) {
        for (index, &seen_count) in seen_counts.iter().enumerate() {
            let mut set_input = |statistic, value: f32| {
                sink.set_input(NetworkInput::Attribute(self.get_attribute(index), statistic), value);
            };
            let unseen_fraction = fraction(match_count - seen_count, match_count);
            if self.is_shared[index] {
                let sample_count = count_independent_samples(self.examples.len());
                set_input(Statistic::IsShared, 1.0);
                set_input(Statistic::Mismatch, unseen_fraction.sqrt());
                set_input(Statistic::Surprisal, sample_count * fraction(match_count + 1, seen_count + 1).ln());
            } else {
                set_input(Statistic::Novelty, unseen_fraction);
            }
        }
    }
}

/// Returns the character at `end` of `text`, ignoring whitespace. Every word character is `a`.
pub(crate) fn find_symbol(text: &str, end: StringEnd) -> Option<char> {
    end.iter_inward(text.trim_ascii().chars()).next().map(collapse_word_char)
}

/// Emits the class of the symbol at `end` of `texts` as being at `position`, if they all have the same.
pub(crate) fn emit_shared_symbol<'a>(
    texts: impl Iterator<Item = &'a str>,
    end: StringEnd,
    position: SymbolPosition,
    sink: &mut impl FeatureSink,
) {
    let mut classes = texts.map(|text| SymbolClass::from_char(find_symbol(text, end)));
    if let Some(class) = classes.next().filter(|&first| classes.all(|class| class == first)) {
        sink.set_input(NetworkInput::Symbol(position, class), 1.0_f32);
    }
}

/// Returns the class of the character at `end` of the context of `side`, unless it varies or there is no context.
pub(crate) fn classify_outermost_symbol(side: &RegexSide, end: StringEnd) -> Option<SymbolClass> {
    if side.boundary == Boundary::Line {
        return Some(SymbolClass::LineBoundary);
    }
    let chars = edge(&side.context, end);
    let mut classes = chars.ranges().iter().map(|range| SymbolClass::from_char(Some(range.0)));
    classes.next().filter(|&first| classes.all(|class| class == first))
}

/// Hashes the classes of the three runs of equal characters at `end` of `text`.
pub(crate) fn hash_end_shape(text: &str, end: StringEnd) -> u64 {
    let (mut previous, symbols) = (None, end.iter_inward(text.chars()).map(collapse_word_char));
    let runs = symbols.filter(|&symbol| previous.replace(symbol) != Some(symbol));
    runs.take(3).fold(0, |hash, symbol| hash << 21 | u64::from(symbol))
}

/// Returns the word nearest to `end` of `text`, or an empty string.
pub(crate) fn find_end_word(text: &str, end: StringEnd) -> &str {
    end.iter_inward(text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())).next().unwrap_or_default()
}

pub(crate) fn hash_value(value: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn collapse_word_char(c: char) -> char {
    if is_word_char(c) { 'a' } else { c }
}
