//! The attributes of a line, by which the network compares matches with the examples.

use super::{GroupSet, collect_groups};
use crate::infer::align::document_sample::{DocumentSample, SampledLine};
use crate::infer::rank::attributes::{AttributeValues, ExampleAttributes, find_symbol, hash_end_shape, hash_value};
use crate::infer::rank::inputs::{Attribute, NetworkInput, Statistic};
use crate::infer::rank::model::FeatureSink;
use crate::text::direction::StringEnd;
use crate::text::document::Document;
use crate::text::fraction::fraction;
use crate::text::indentation::{get_indentation, is_blank, strip_indentation};
use crate::text::lexer::{WordType, get_class_byte, is_word_char, measure_run};
use crate::text::lexical_state::LexicalState;
use crate::text::lexicon;

const ATTRIBUTE_COUNT: usize = 17;

pub(super) struct LineAttributes {
    examples: ExampleAttributes<ATTRIBUTE_COUNT>,
    /// For each attribute, the groups with a value that an example has.
    seen_groups: [GroupSet; ATTRIBUTE_COUNT],
}

impl LineAttributes {
    /// The first `example_count` groups of `sample` are the positive examples.
    pub fn new(sample: &DocumentSample<'_>, example_count: usize, document: &Document) -> Self {
        let compute_values = |group| compute_attributes(sample, sample.representative(group), document);
        let examples = ExampleAttributes::new((0..example_count).map(compute_values));
        let are_seen: Vec<_> =
            (0..sample.groups.len()).map(|group| examples.compare_values(&compute_values(group))).collect();
        let seen_groups = std::array::from_fn(|index| collect_groups(are_seen.len(), |group| are_seen[group][index]));
        Self { examples, seen_groups }
    }

    pub fn emit_inputs(&self, candidate: &GroupSet, sink: &mut impl FeatureSink) {
        let seen_counts = self.seen_groups.each_ref().map(|groups| groups.intersection_count(candidate));
        self.examples.emit_statistics(&seen_counts, candidate.count_ones(..), sink);
        for (index, groups) in self.seen_groups.iter().enumerate() {
            let input = NetworkInput::Attribute(self.examples.get_attribute(index), Statistic::Recall);
            sink.set_input(input, fraction(seen_counts[index], groups.count_ones(..)));
        }
    }
}

fn compute_attributes(
    sample: &DocumentSample<'_>,
    line: &SampledLine<'_>,
    document: &Document,
) -> AttributeValues<ATTRIBUTE_COUNT> {
    let (indentation, text, words) = (get_indentation(line.text), strip_indentation(line.text), sample.words(line));
    let first_word = &text[..measure_run(text, StringEnd::Start, is_word_char, |_| false)];
    let is_reserved_word = lexicon::is_statement_keyword(first_word) || lexicon::is_modifier(first_word);
    let punctuation = words.iter().filter(|word| word.word_type == WordType::Punctuation);
    let get_neighbor = |offset: isize| {
        let number = line.number.and_then(|number| number.checked_add_signed(offset));
        number.filter(|&number| number < document.line_count()).map_or("", |number| document.line(number))
    };
    let (previous_line, next_line) = (get_neighbor(-1), get_neighbor(1));
    [
        (Attribute::Indentation, hash_value(indentation)),
        (Attribute::FirstWord, hash_value(first_word)),
        (Attribute::LastSymbol, hash_value(find_symbol(text, StringEnd::End))),
        (Attribute::Region, LexicalState::scan_line(text, 0).region as u64),
        (Attribute::IsReservedWord, is_reserved_word.into()),
        (Attribute::IsIndented, indentation.is_empty().into()),
        (Attribute::FirstCharClass, hash_value(text.chars().next().map(get_class_byte))),
        (Attribute::FirstSymbol, hash_value(text.chars().find(|&c| c != ' ' && !is_word_char(c)))),
        (Attribute::LeadingShape, hash_end_shape(text, StringEnd::Start)),
        (Attribute::TrailingShape, hash_end_shape(text, StringEnd::End)),
        (Attribute::Punctuation, punctuation.fold(0, |hash: u64, word| hash.rotate_left(7) ^ word.hash)),
        (Attribute::BracketBalance, LexicalState::scan_line(text, text.len()).bracket_depth.signum() as u64),
        (Attribute::HasAssignment, has_assignment(text).into()),
        (Attribute::WordCount, words.len().max(1).ilog2().into()),
        (Attribute::NextIndentation, get_indentation(next_line).len().cmp(&indentation.len()) as u64),
        (Attribute::IsContinuation, previous_line.trim_ascii_end().ends_with([',', '(', '[']).into()),
        (Attribute::FollowsBlankLine, is_blank(previous_line).into()),
    ]
}

fn has_assignment(text: &str) -> bool {
    let delimiter_offset = text.find(['=', '(', '{', '"', '\'']);
    delimiter_offset.is_some_and(|offset| text[offset..].starts_with('=') && !text[offset..].starts_with("=="))
}
