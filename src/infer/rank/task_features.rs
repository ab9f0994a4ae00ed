//! Computes the inputs of the network that describe the document and the examples.

use super::inputs::{NetworkInput, TaskFeature};
use super::model::{FeatureSink, count_independent_samples, log_count};
use crate::infer::input::{Example, InferenceInput};
use crate::text::fraction::fraction_where;
use crate::text::indentation::{is_blank, strip_indentation};
use crate::text::lexer::is_word_char;
use crate::text::lexical_state::{LexicalState, Region};
use crate::text::sample::{sample_indexes, sample_items};

const MAX_SAMPLED_LINES: usize = 96;
const MAX_SAMPLED_EXAMPLES: usize = 16;
/// The training documents have at most about this many lines.
const MAX_LINE_COUNT: usize = 2000;

pub(crate) fn emit_task_features(input: &InferenceInput<'_, '_>, example_diversity: f32, sink: &mut impl FeatureSink) {
    let Some(document) = input.document else { return };
    let lines = sample_indexes(document.line_count(), MAX_SAMPLED_LINES).map(|index| document.line(index));
    let lines: Vec<&str> = lines.filter(|line| !is_blank(line)).map(str::trim_ascii_end).collect();
    let examples = sample_items(input.positives, MAX_SAMPLED_EXAMPLES);
    let line_fraction = |test: fn(&str) -> bool| fraction_where(&lines, |line| test(line));
    let example_fraction = |test: fn(&str) -> bool| fraction_where(&examples, |e| test(strip_indentation(e.text)));
    let region_fraction = |region: Region| {
        let get_region = |example: &Example<'_>| {
            let span = example.span.as_ref()?;
            Some(LexicalState::scan_line(document.line(span.line), span.bytes.start).region)
        };
        fraction_where(&examples, |example| get_region(example) == Some(region))
    };
    let line_bytes: usize = lines.iter().map(|line| line.len()).sum();
    let example_bytes: usize = examples.iter().map(|example| example.text.len()).sum();
    let features = [
        (TaskFeature::DocumentLineCount, log_count(document.line_count().min(MAX_LINE_COUNT))),
        (TaskFeature::MeanLineLength, log_count(line_bytes / lines.len().max(1)).min(6.0)),
        (TaskFeature::IndentedLines, line_fraction(|line| line.starts_with([' ', '\t']))),
        (TaskFeature::TimestampedLines, line_fraction(has_time_of_day)),
        (TaskFeature::DigitLines, line_fraction(has_digit)),
        (TaskFeature::TerminatedLines, line_fraction(|line| line.ends_with([';', '{', '}']))),
        (TaskFeature::CommaLines, line_fraction(|line| line.ends_with(','))),
        (TaskFeature::TagLines, line_fraction(|line| line.ends_with('>'))),
        (TaskFeature::CommentLines, line_fraction(|line| LexicalState::scan_line(line, 0).region == Region::Comment)),
        (TaskFeature::AssignmentLines, line_fraction(|line| line.contains('='))),
        (TaskFeature::KeyLines, line_fraction(|line| line.contains(": "))),
        (TaskFeature::ParenthesisLines, line_fraction(|line| line.contains('('))),
        (TaskFeature::ExampleCount, count_independent_samples(input.positives.len())),
        (TaskFeature::NegativeCount, log_count(input.negatives.len()).min(2.0)),
        (TaskFeature::ExampleDiversity, example_diversity),
        (TaskFeature::ExampleLength, log_count(example_bytes / examples.len()).min(6.0)),
        (TaskFeature::WordExamples, example_fraction(|text| text.chars().all(is_word_char))),
        (TaskFeature::DigitExamples, example_fraction(has_digit)),
        (TaskFeature::SpacedExamples, example_fraction(|text| text.contains(' '))),
        (TaskFeature::UppercaseExamples, example_fraction(|text| text.starts_with(char::is_uppercase))),
        (TaskFeature::CommentExamples, region_fraction(Region::Comment)),
        (TaskFeature::StringExamples, region_fraction(Region::String)),
    ];
    features.into_iter().for_each(|(feature, value)| sink.set_input(NetworkInput::Task(feature), value));
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

fn has_time_of_day(line: &str) -> bool {
    line.as_bytes().array_windows().any(|bytes| matches!(bytes, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b':']))
}
