//! Hypotheses about the start line of a record.
//!
//! The line pipeline describes a start line by all that the examples share. A record is also defined by its body, so
//! the beginning of that line often suffices: its keyword, its marker, or its first delimiter.

use rustc_hash::FxHashSet;

use super::affixes::{build_suffixed_line, find_common_prefix, find_common_value, split_at_name, take_prefix};
use super::sample::RecordSample;
use crate::budget::Budget;
use crate::infer::candidates::generate_candidates;
use crate::infer::input::{Example, InferenceInput, SinkResponse};
use crate::infer::layout::record::{OPENING_BRACKETS, RecordLines};
use crate::regex::expr::measure::edge;
use crate::regex::expr::record::{Indentation, RecordRegex, build_line_rest, build_non_blank};
use crate::regex::expr::{Boundary, CharSet, Expr, Regex};
use crate::text::direction::StringEnd;
use crate::text::document::Document;
use crate::text::indentation::{is_blank, strip_indentation};
use crate::text::lexer::is_word_char;
use crate::text::lexicon;
use crate::text::sample::{sample_items, sort_distinct};

/// The characters that follow the name of a definition or of an entry.
const DELIMITERS: [char; 4] = ['(', ':', '=', '{'];
/// The first characters of comments and list items.
pub(super) const COMMENT_MARKERS: &str = "#/*-;%";
/// The number of candidates that are taken from the line pipeline.
const MAX_LINE_CANDIDATES: usize = 2;
/// The maximum number of the examples' inner lines that the line pipeline gets as negative examples.
const MAX_NEGATIVE_LINES: usize = 12;

/// What identifies a start line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum StartKind {
    /// Its first word: `def `, `<item>`, `- name:`.
    Keyword,
    /// Its leading punctuation: `/**`, `## `.
    Marker,
    /// Leading punctuation or a word that the examples may share by chance: `.`, `/// Returns`.
    Prefix,
    /// Its first delimiter or its last character: `name(`, `name:`, `… {`.
    Shape,
    /// A regex of the line pipeline.
    Line,
}

/// Alternative regexes for one description of the start line, simplest first. They have no body.
pub(super) struct StartHypothesis {
    pub kind: StartKind,
    pub variants: Vec<RecordRegex>,
}

/// Generates the hypotheses for the start lines of `examples`.
pub(super) struct StartGenerator<'s, 'a> {
    pub sample: &'s RecordSample<'a>,
    pub examples: &'s [RecordLines<'s>],
}

impl StartGenerator<'_, '_> {
    /// Returns the hypotheses about the beginning of the start line.
    pub fn generate_heads(&self) -> Vec<StartHypothesis> {
        [
            self.build_keyword_start(),
            self.build_marker_start(),
            Some(self.build_shape_start()),
            self.build_prefix_start(),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// Returns the best candidates of the line pipeline, which runs on the lines without their indentation.
    pub fn generate_line_candidates(&self, budget: &Budget) -> Vec<StartHypothesis> {
        let lines: Vec<&str> = self.sample.lines.iter().map(|line| strip_indentation(line)).collect();
        let Ok(document) = Document::new(lines.join("\n")) else { return Vec::new() };
        let starts = sort_distinct(self.get_start_texts());
        let is_negative = |text: &&str| !is_blank(text) && !starts.contains(text);
        let inner_lines = self.examples.iter().flat_map(|example| example.body).map(|line| strip_indentation(line));
        let inner_lines = sample_items(&sort_distinct(inner_lines.filter(is_negative)), MAX_NEGATIVE_LINES);
        let rejected_lines = self.sample.negative_lines.iter().map(|&index| lines[index]).filter(is_negative);
        let negatives: Vec<_> = inner_lines.into_iter().chain(rejected_lines).map(Example::from).collect();
        let positives: Vec<Example<'_>> = starts.iter().copied().map(Example::from).collect();
        let input = InferenceInput {
            document: Some(&document),
            negatives: &negatives,
            ..InferenceInput::new(&positives, budget)
        };
        let mut regexes = Vec::new();
        generate_candidates(&input, &mut |candidate| {
            regexes.push(candidate.short.unwrap_or(candidate.regex));
            if regexes.len() < MAX_LINE_CANDIDATES { SinkResponse::Accepted } else { SinkResponse::Done }
        });
        regexes.iter().filter_map(|regex| self.convert_line_regex(regex)).collect()
    }

    fn convert_line_regex(&self, regex: &Regex) -> Option<StartHypothesis> {
        let skip = |boundary: &Boundary| if *boundary == Boundary::Line { Expr::empty() } else { build_line_rest() };
        let mut head = Expr::concat([skip(&regex.before.boundary), regex.body.without_captures()]);
        if edge(&head, StringEnd::Start).intersects(&CharSet::blanks()) {
            head = Expr::concat([build_non_blank(), head]);
        }
        let variants = self.build_variants(None, &[head], &[skip(&regex.after.boundary)]);
        regex.negative_lookahead.is_none().then_some(StartHypothesis { kind: StartKind::Line, variants })
    }

    fn build_keyword_start(&self) -> Option<StartHypothesis> {
        let parts: Vec<_> =
            self.get_start_texts().into_iter().map(|text| split_at_name(skip_modifiers(text))).collect();
        let (marker, keyword) = find_common_value(parts.iter().map(|&(marker, name, _)| (marker, name)))?;
        if !self.can_be_keyword(keyword, marker) {
            return None;
        }
        let mut next_chars: CharSet = parts.iter().filter_map(|(_, _, rest)| rest.chars().next()).collect();
        if marker == "<" {
            next_chars = next_chars.union(&" >".chars().collect());
        }
        let is_key = next_chars.single().is_some_and(|c| DELIMITERS.contains(&c));
        let modifiers = if marker.is_empty() { self.build_modifiers(keyword, &next_chars) } else { Expr::empty() };
        let name = Expr::concat([modifiers, Expr::literal(marker), Expr::literal(keyword)]);
        let (head, tail) = match parts.iter().any(|(_, _, rest)| rest.is_empty()) {
            true if next_chars.is_empty() => (name, Expr::empty()),
            true => (name, Expr::concat([Expr::class(next_chars), build_line_rest()]).optional()),
            false => (Expr::concat([name, Expr::class(next_chars)]), build_line_rest()),
        };
        // A keyword at the top level selects only the top level.
        let min_width = match (marker, self.examples[0].indentation) {
            ("", "") => None,
            _ => Some(u32::from(marker.is_empty())),
        };
        let kind = if marker.len() <= 1 || is_key { StartKind::Keyword } else { StartKind::Prefix };
        Some(StartHypothesis { kind, variants: self.build_variants(min_width, &[head], &[tail]) })
    }

    /// Whether the `name` that follows `marker` in all examples can be a keyword, rather than a value or a return type.
    fn can_be_keyword(&self, name: &str, marker: &str) -> bool {
        let is_capitalized = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        let is_declaration = |example: &RecordLines<'_>| {
            skip_modifiers(example.start).contains([' ', ':'])
                && example.start.contains('(')
                && example.get_last_text() == Some("}")
        };
        let is_type =
            marker.is_empty() && (is_capitalized || name.ends_with("_t")) && self.examples.iter().all(is_declaration);
        let has_modifier = self.get_start_texts().into_iter().any(|text| skip_modifiers(text) != text);
        let is_type = is_type || (has_modifier && name.starts_with(char::is_uppercase));
        !(name.is_empty()
            || name.contains(|c: char| c.is_ascii_digit())
            || lexicon::is_month_or_weekday(name)
            || is_type)
    }

    /// Returns an expression for the modifiers that precede `keyword` and one of `next_chars` in the sample.
    fn build_modifiers(&self, keyword: &str, next_chars: &CharSet) -> Expr {
        let is_keyword =
            |text: &str| text.strip_prefix(keyword).is_some_and(|rest| rest.starts_with(|c| next_chars.contains(c)));
        let texts = self.sample.lines.iter().map(|line| strip_indentation(line));
        let prefixes = texts.filter_map(|text| {
            let rest = skip_modifiers(text);
            is_keyword(rest).then(|| &text[..text.len() - rest.len()])
        });
        let prefixes = sort_distinct(prefixes);
        let modifiers = sort_distinct(prefixes.iter().flat_map(|prefix| prefix.split_terminator(' ')));
        let modifier = Expr::concat([Expr::one_of(&modifiers), Expr::literal(' ')]);
        match modifiers.len() {
            0 => Expr::empty(),
            1 => modifier.optional(),
            _ => modifier.star(),
        }
    }

    fn build_marker_start(&self) -> Option<StartHypothesis> {
        let marker = take_prefix(find_common_prefix(&self.get_start_texts()), |c| !is_word_char(c));
        let is_name_sigil = marker.len() == 1 && !marker.starts_with(['<', '[', '{', '@', '|', '>']);
        let kind = if is_name_sigil { StartKind::Prefix } else { StartKind::Marker };
        // The space after a run of one character sets its length, as in `## `.
        let is_run = find_common_value(marker.trim_end().chars()).is_some();
        let heads: Vec<_> =
            [marker].into_iter().chain((!is_run).then(|| marker.trim_end())).map(Expr::literal).collect();
        let variants = self.build_variants(Some(0), &heads, &[build_line_rest()]);
        (!marker.is_empty()).then_some(StartHypothesis { kind, variants })
    }

    /// Returns the whole words that the start lines share, if they exclude a counter-example.
    fn build_prefix_start(&self) -> Option<StartHypothesis> {
        let prefix = find_common_prefix(&self.get_start_texts()).trim_end_matches(char::is_alphanumeric);
        let lacks_prefix = |&index: &usize| !strip_indentation(self.sample.lines[index]).starts_with(prefix);
        (self.examples.len() > 1 && self.sample.negative_lines.iter().any(lacks_prefix)).then(|| StartHypothesis {
            kind: StartKind::Prefix,
            variants: self.build_variants(Some(0), &[Expr::literal(prefix)], &[build_line_rest()]),
        })
    }

    fn build_shape_start(&self) -> StartHypothesis {
        let texts = self.get_start_texts();
        let non_blank = CharSet::blanks().complement();
        let first_sets = match texts.iter().all(|text| text.starts_with(|c: char| c.is_ascii_digit())) {
            true => vec![CharSet::digits()],
            false => vec![CharSet::word(), non_blank.difference(&COMMENT_MARKERS.chars().collect()), non_blank],
        };
        let opener = find_common_value(texts.iter().map(|text| text.chars().next_back())).flatten();
        let opener = opener.filter(|c| OPENING_BRACKETS.contains(c)).map(Expr::literal);
        let name_rest = build_name_rest(&texts);
        // Without a delimiter, the opening bracket is all that identifies the line.
        let is_opener_required = opener.is_some() && name_rest == Expr::empty();
        let tails = opener.map(build_suffixed_line).into_iter().chain((!is_opener_required).then(build_line_rest));
        let heads: Vec<Expr> =
            first_sets.into_iter().map(|set| Expr::concat([Expr::class(set), name_rest.clone()])).collect();
        StartHypothesis { kind: StartKind::Shape, variants: self.build_variants(None, &heads, &Vec::from_iter(tails)) }
    }

    /// Returns each combination of an indentation, a head and a tail. If the examples have the same indentation, a
    /// variable one is included only with `min_width`.
    fn build_variants(&self, min_width: Option<u32>, heads: &[Expr], tails: &[Expr]) -> Vec<RecordRegex> {
        let fixed = find_common_value(self.examples.iter().map(|example| example.indentation));
        let min_width = if fixed.is_some() { min_width } else { Some(0) };
        let variable = min_width.map(|min_width| Indentation::Variable { min_width });
        let mut variants = Vec::new();
        for indentation in fixed.map(|text| Indentation::Fixed(text.to_owned())).into_iter().chain(variable) {
            for head in heads {
                let build = |tail: &Expr| RecordRegex::from_start(indentation.clone(), head.clone(), tail.clone());
                variants.extend(tails.iter().map(build));
            }
        }
        // Variants with the same start lines would be completed alike.
        let mut seen = FxHashSet::default();
        variants.retain(|variant| seen.insert(self.sample.find_start_lines(variant)));
        variants
    }

    fn get_start_texts(&self) -> Vec<&str> {
        self.examples.iter().map(|example| example.start).collect()
    }
}

/// Returns the expression from the second character of `texts` through their first delimiter, if they share one.
fn build_name_rest(texts: &[&str]) -> Expr {
    let is_shared = |&c: &char| texts.iter().all(|text| text.rfind(c) > Some(0));
    // `::` is a part of a name.
    let candidates = texts[0].replace("::", "");
    let Some(delimiter) = candidates.chars().filter(|&c| c != '{' && DELIMITERS.contains(&c)).find(is_shared) else {
        return Expr::empty();
    };
    let names: Vec<&str> = texts.iter().map(|text| take_prefix(text, |c| c != delimiter)).collect();
    let is_assignment = names.iter().any(|name| name.contains('='));
    let excluded: CharSet = [delimiter].into_iter().chain((!is_assignment).then_some('=')).collect();
    let mut name_rest = Expr::class(excluded.complement()).star();
    // Control statements differ from definitions by a space before the parenthesis.
    if delimiter == '(' && !names.iter().any(|name| name.ends_with(' ')) {
        name_rest = Expr::concat([name_rest, build_non_blank()]).optional();
    }
    Expr::concat([name_rest, Expr::literal(delimiter)])
}

/// Returns `text` without the modifiers that precede its first other word.
fn skip_modifiers(mut text: &str) -> &str {
    while let Some((word, rest)) = text.split_once(' ')
        && lexicon::is_modifier(take_prefix(word, is_word_char))
        && (word.ends_with(is_word_char) || word.ends_with(')'))
        && rest.starts_with(is_word_char)
    {
        text = rest;
    }
    text
}
