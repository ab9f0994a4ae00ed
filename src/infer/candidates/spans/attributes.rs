//! The attributes of a fragment, by which the network compares matches with the examples.

use std::ops::Range;

use super::sample::SpanSample;
use crate::infer::rank::attributes::{AttributeValues, find_end_word, find_symbol, hash_end_shape, hash_value};
use crate::infer::rank::inputs::Attribute;
use crate::text::direction::StringEnd;
use crate::text::indentation::{get_indentation, strip_indentation};
use crate::text::lexer::{is_word_char, measure_run};
use crate::text::lexical_state::LexicalState;
use crate::text::lexicon;

pub(super) const ATTRIBUTE_COUNT: usize = 16;

pub(super) fn compute_attributes(sample: &SpanSample<'_>, span: &Range<usize>) -> AttributeValues<ATTRIBUTE_COUNT> {
    let (line, value) =
        (sample.lines[sample.matcher.find_line_index(span.start)].0, &sample.matcher.text()[span.clone()]);
    let (before, after) = sample.get_surrounding_text(span);
    let (state, leading_text) = (LexicalState::scan_line(line, before.len()), strip_indentation(before));
    let first_word = &leading_text[..measure_run(leading_text, StringEnd::Start, is_word_char, |_| false)];
    let punctuation = leading_text.bytes().filter(u8::is_ascii_punctuation);
    let is_reserved_word = lexicon::is_statement_keyword(value) || lexicon::is_modifier(value);
    [
        (Attribute::Indentation, hash_value(get_indentation(before))),
        (Attribute::FirstWord, hash_value(first_word)),
        (Attribute::LastSymbol, hash_value(find_symbol(after, StringEnd::End))),
        (Attribute::Region, state.region as u64),
        (Attribute::IsReservedWord, is_reserved_word.into()),
        (Attribute::SymbolBefore, hash_value(find_symbol(before, StringEnd::End))),
        (Attribute::SymbolAfter, hash_value(find_symbol(after, StringEnd::Start))),
        (Attribute::ShapeBefore, hash_end_shape(leading_text, StringEnd::End)),
        (Attribute::ShapeAfter, hash_end_shape(after, StringEnd::Start)),
        (Attribute::WordBefore, hash_value(find_end_word(before, StringEnd::End))),
        (Attribute::WordAfter, hash_value(find_end_word(after, StringEnd::Start))),
        (Attribute::PunctuationBefore, punctuation.fold(0, |hash: u64, byte| hash.rotate_left(7) ^ u64::from(byte))),
        (Attribute::CellIndex, before.split_ascii_whitespace().count() as u64),
        (Attribute::InnermostBracket, state.get_innermost_bracket().into()),
        (Attribute::BracketDepth, state.bracket_depth as u64),
        (
            Attribute::LetterCase,
            hash_value((value.starts_with(char::is_uppercase), value.contains(char::is_lowercase))),
        ),
    ]
}
