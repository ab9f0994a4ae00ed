//! Generates left and right contexts for spans that another search space has found.

use super::contexts::{ContextGenerator, ContextKind};
use crate::infer::input::InferenceInput;
use crate::regex::expr::{CharSet, RegexSide};
use crate::text::direction::StringEnd;

/// The text that contains the spans.
pub(crate) struct ContextSource<'s, 'a> {
    pub text: &'s str,
    /// A sample of the lines of `text`.
    pub lines: &'s [&'a str],
    pub word_chars: &'s CharSet,
}

impl<'a> ContextSource<'_, 'a> {
    /// Returns the candidate contexts at `end` of the examples, each with whether it is positional. `adjacent_texts`
    /// and `negative_adjacent_texts` hold the text between each positive or negative example and the line boundary.
    pub fn generate_sides(
        &self,
        input: &InferenceInput<'_, 'a>,
        end: StringEnd,
        adjacent_texts: Vec<&'a str>,
        negative_adjacent_texts: Vec<&'a str>,
    ) -> Vec<(RegexSide, bool)> {
        let Self { text, lines, word_chars } = *self;
        let contexts =
            ContextGenerator { input, end, adjacent_texts, negative_adjacent_texts, text, lines, word_chars }
                .generate_contexts();
        contexts.into_iter().map(|context| (context.side, context.kind == ContextKind::Positional)).collect()
    }
}
