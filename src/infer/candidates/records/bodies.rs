//! Hypotheses about the lines after the start line. Those for nested and closed blocks are in `blocks`.

use super::affixes::{build_prefixed_line, find_common_prefix, find_common_value, split_at_name, take_prefix};
use super::sample::RecordSample;
use super::starts::StartKind;
use crate::infer::layout::record::RecordLines;
use crate::regex::expr::record::{Gap, LineQuantifier, LineRun, RecordRegex, build_line_rest, build_non_blank};
use crate::regex::expr::{CharSet, Expr};
use crate::text::indentation::strip_indentation;
use crate::text::lexer::is_word_char;
use crate::text::lexicon::{is_month_or_weekday, is_severity};

/// The maximum number of lines in a body that is written line by line.
const MAX_SEQUENCE_LINES: usize = 12;
/// The maximum number of characters in the prefix that identifies the next start line.
const MAX_HEADER_CHARS: usize = 12;
/// The length of the shortest common log levels, `INFO` and `WARN`.
const MIN_LEVEL_CHARS: usize = 4;

/// What ends a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum EndRule {
    /// A line with no trailing backslash.
    Continuation,
    /// A closing bracket, tag, delimiter or keyword.
    Delimiter,
    /// A line without the prefix that all lines of the record have.
    Prefix,
    /// A line that is not nested.
    Indentation,
    BlankLine,
    /// The line that every example ends in.
    ConstantLine,
    /// A line that starts with a word or like the start line, where the inner lines start with various symbols.
    UnmarkedLine,
    /// The next line that starts like the start line.
    NextStart,
    /// A line that resembles the examples' last lines.
    SimilarLine,
    /// The number of lines.
    LineCount,
}

impl EndRule {
    /// All rules. Of those that reproduce the examples, the first is the least likely to do so by chance.
    pub const ALL: [Self; 10] = [
        Self::Continuation,
        Self::Delimiter,
        Self::Prefix,
        Self::Indentation,
        Self::BlankLine,
        Self::ConstantLine,
        Self::UnmarkedLine,
        Self::NextStart,
        Self::SimilarLine,
        Self::LineCount,
    ];
}

/// Completes the regex of a start line to regexes for the whole of `examples`.
pub(super) struct BodyGenerator<'s, 'a> {
    pub sample: &'s RecordSample<'a>,
    pub examples: &'s [RecordLines<'s>],
    pub start: &'s RecordRegex,
    pub start_kind: StartKind,
    pub allows_lookahead: bool,
}

impl BodyGenerator<'_, '_> {
    /// Returns the regexes that `rule` ends, simplest first. They may not reproduce the examples.
    pub fn generate_regexes(&self, rule: EndRule) -> Vec<RecordRegex> {
        match rule {
            EndRule::Continuation => self.generate_continued(),
            EndRule::Delimiter => self.generate_delimited(),
            EndRule::Prefix => self.generate_prefixed(),
            EndRule::Indentation => self.generate_indented(),
            EndRule::BlankLine => self.build_open_bodies(&LineRun::new(self.build_text_line(), LineQuantifier::One)),
            EndRule::ConstantLine => self.generate_with_constant_end(),
            EndRule::UnmarkedLine => self.generate_marked(),
            EndRule::NextStart => self.generate_until_next_start(),
            EndRule::SimilarLine => self.generate_with_similar_end(),
            EndRule::LineCount => self.build_sequence(|_| Some(build_line_rest())).into_iter().collect(),
        }
    }

    /// Returns the regex that lists the keys of the lines, if all examples have the same ones.
    pub fn generate_keyed_sequence(&self) -> Option<RecordRegex> {
        let regex = self.build_sequence(|texts| {
            let key = find_common_value(texts.iter().map(|text| &text[..text.len() - split_at_name(text).2.len()]))?;
            key.contains(char::is_alphabetic).then(|| build_prefixed_line(Expr::literal(key)))
        });
        regex.filter(|regex| regex.body.len() > 1 && self.examples.len() > 1)
    }

    /// Returns the regexes whose body is one or more, or any number, of `line`.
    pub(super) fn build_open_bodies(&self, line: &LineRun) -> Vec<RecordRegex> {
        let build =
            |quantifier| RecordRegex { body: vec![LineRun { quantifier, ..line.clone() }], ..self.start.clone() };
        [LineQuantifier::OneOrMore, LineQuantifier::ZeroOrMore].map(build).into()
    }

    /// Returns the regex with one expression for each line of the body, which `build_line` builds from its texts.
    fn build_sequence(&self, build_line: impl Fn(&[&str]) -> Option<Expr>) -> Option<RecordRegex> {
        let line_count = find_common_value(self.examples.iter().map(|example| example.body.len()))?;
        let build_run = |index: usize| {
            let texts = self.examples.iter().map(|example| example.body[index].strip_prefix(example.indentation));
            let text = build_line(&texts.collect::<Option<Vec<_>>>()?)?;
            Some(LineRun { is_indented: true, ..LineRun::new(text, LineQuantifier::One) })
        };
        let body =
            (line_count <= MAX_SEQUENCE_LINES).then(|| (0..line_count).map(build_run).collect::<Option<_>>())??;
        Some(RecordRegex { body, ..self.start.clone() })
    }

    fn generate_prefixed(&self) -> Vec<RecordRegex> {
        let body_texts = self.examples.iter().flat_map(|example| example.body).map(|line| strip_indentation(line));
        let texts: Vec<&str> = self.examples.iter().map(|example| example.start).chain(body_texts).collect();
        let common = find_common_prefix(&texts);
        let prefix = match take_prefix(common, |c| !is_word_char(c)).trim_end() {
            "" => common.split_inclusive(' ').next().filter(|word| word.ends_with(' ')),
            marker => Some(marker),
        };
        let Some(prefix) = prefix else { return Vec::new() };
        let line = LineRun::new(build_prefixed_line(Expr::literal(prefix)), LineQuantifier::One);
        self.build_open_bodies(&LineRun { is_indented: true, ..line })
    }

    fn generate_marked(&self) -> Vec<RecordRegex> {
        let lines = self.examples.iter().flat_map(|example| example.body);
        let markers = lines.map(|line| line.chars().next().filter(|&c| !is_word_char(c))).collect::<Option<CharSet>>();
        if !markers.is_some_and(|markers| markers.len() > 1 && markers.contains(' ')) {
            return Vec::new();
        }
        let start_chars: CharSet = self.examples.iter().filter_map(|example| example.start.chars().next()).collect();
        let line = self.build_other_line(&[CharSet::word().union(&start_chars)]);
        self.build_open_bodies(&LineRun { gap: self.sample.gap, ..line })
    }

    fn generate_until_next_start(&self) -> Vec<RecordRegex> {
        let header = find_header_classes(&self.examples.iter().map(|example| example.start).collect::<Vec<_>>());
        let Some(first_class) = header.first() else { return Vec::new() };
        let has_header = |line: &str| {
            let mut chars = line.chars();
            header.iter().all(|class| chars.next().is_some_and(|c| class.contains(c)))
        };
        let lines = self.sample.lines.iter().filter_map(|line| line.strip_prefix(self.examples[0].indentation));
        let needs_whole_header = first_class.single().is_some_and(char::is_alphabetic)
            || lines.filter(|line| line.starts_with(|c| first_class.contains(c))).any(|line| !has_header(line));
        let mut regexes = Vec::new();
        for classes in needs_whole_header.then_some(&header[..]).into_iter().chain([&header[..1]]) {
            let line = LineRun { is_indented: true, ..self.build_other_line(classes) };
            for gap in [self.sample.gap, Gap::None] {
                regexes.extend(self.build_open_bodies(&LineRun { gap, ..line.clone() }));
            }
        }
        regexes
    }

    /// Returns a line that is not blank and does not start with `classes`.
    fn build_other_line(&self, classes: &[CharSet]) -> LineRun {
        if !self.allows_lookahead || classes.len() == 1 {
            return LineRun::new(self.build_line_without_prefix(classes), LineQuantifier::One);
        }
        let negative_lookahead = Some(Expr::concat(classes.iter().cloned().map(Expr::class)));
        LineRun { negative_lookahead, ..LineRun::new(self.build_text_line(), LineQuantifier::One) }
    }

    /// Returns an expression for the lines that are not blank.
    fn build_text_line(&self) -> Expr {
        match self.sample.gap {
            Gap::BlankLines => {
                build_prefixed_line(Expr::concat([Expr::class(CharSet::blanks()).star(), build_non_blank()]))
            }
            Gap::EmptyLines | Gap::None => Expr::class(CharSet::any()).plus(),
        }
    }

    /// Returns an expression for the lines that are not blank and do not start with one character of each of `classes`.
    fn build_line_without_prefix(&self, classes: &[CharSet]) -> Expr {
        let first = match self.sample.gap {
            Gap::BlankLines => Expr::alternation([
                Expr::concat([Expr::class(CharSet::blanks()).plus(), build_non_blank()]),
                Expr::class(classes[0].union(&CharSet::blanks()).complement()),
            ]),
            Gap::EmptyLines | Gap::None => Expr::class(classes[0].complement()),
        };
        let mismatches = (1..classes.len()).map(|index| {
            let rest = build_prefixed_line(Expr::class(classes[index].complement())).optional();
            Expr::concat(classes[..index].iter().cloned().map(Expr::class).chain([rest]))
        });
        Expr::alternation([build_prefixed_line(first)].into_iter().chain(mismatches))
    }
}

/// Returns a class for each character that `texts` share through their first space. Digits, dates and log
/// levels are variable.
fn find_header_classes(texts: &[&str]) -> Vec<CharSet> {
    let generalize = |text: &str| -> Vec<CharSet> {
        let (marker, name, _) = split_at_name(text);
        if is_severity(name) && !name.contains(char::is_lowercase) {
            let letters = std::iter::repeat_n(CharSet::from_ranges([('A', 'Z')]), MIN_LEVEL_CHARS);
            return marker.chars().map(|c| CharSet::from_iter([c])).chain(letters).collect();
        }
        let is_date = is_month_or_weekday(name);
        let classify = |c: char| match c {
            '0'..='9' => CharSet::digits(),
            'A'..='Z' if is_date => CharSet::from_ranges([('A', 'Z')]),
            'a'..='z' if is_date => CharSet::from_ranges([('a', 'z')]),
            _ => CharSet::from_iter([c]),
        };
        text.split_inclusive(' ').take(1).flat_map(str::chars).take(MAX_HEADER_CHARS).map(classify).collect()
    };
    let headers: Vec<_> = texts.iter().map(|text| generalize(text)).collect();
    (0..MAX_HEADER_CHARS)
        .map_while(|index| find_common_value(headers.iter().map(|header| header.get(index)))?.cloned())
        .collect()
}
