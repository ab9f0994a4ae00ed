//! Bodies that are defined by indentation or by a closing line.

use super::affixes::{
    build_prefixed_line, build_suffixed_line, find_common_prefix, find_common_suffix, find_common_value, split_at_name,
    take_prefix,
};
use super::bodies::BodyGenerator;
use super::starts::StartKind;
use crate::infer::layout::record::{CLOSING_BRACKETS, RecordLines};
use crate::regex::expr::measure::edge;
use crate::regex::expr::record::{Gap, LineQuantifier, LineRun, RecordRegex, build_line_rest, build_non_blank};
use crate::regex::expr::{CharSet, Expr};
use crate::regex::matcher::interpreter::is_full_match;
use crate::regex::matcher::record::RecordMatcher;
use crate::text::direction::StringEnd;
use crate::text::indentation::{get_indentation, is_blank, is_nested, strip_indentation};
use crate::text::lexer::is_word_char;

/// The maximum number of distinct prefixes of the inner lines that are not nested, such as `)`, `else` or `#`.
const MAX_INNER_PREFIXES: usize = 6;
/// The characters that may follow a closing bracket.
const SEPARATORS: [char; 2] = [',', ';'];
/// The prefixes of lines that continue a record at its own indentation.
const CONTINUATION_MARKERS: [&str; 5] = [")", "]", "}", "</", "-"];

impl BodyGenerator<'_, '_> {
    /// Returns bodies that end in a closing bracket, tag or delimiter, or in a word after nested lines.
    pub(super) fn generate_delimited(&self) -> Vec<RecordRegex> {
        let closers =
            self.get_last_texts().filter(|texts| self.are_closing_lines(texts)).map(|texts| self.build_closers(&texts));
        let mut regexes: Vec<_> =
            closers.iter().flatten().flat_map(|closer| self.build_closed_blocks(closer)).collect();
        if let Some(suffix) = self.find_paired_suffix() {
            regexes.extend(self.build_terminated(Expr::literal(suffix)));
        }
        regexes
    }

    /// Returns bodies that end in the line that all examples end in.
    pub(super) fn generate_with_constant_end(&self) -> Vec<RecordRegex> {
        let text = self.get_last_texts().and_then(find_common_value);
        text.map_or_else(Vec::new, |text| self.build_closed_blocks(&Expr::literal(text)))
    }

    /// Returns bodies that end in a line with the prefix or the last character that the examples' last lines share.
    pub(super) fn generate_with_similar_end(&self) -> Vec<RecordRegex> {
        let Some(texts) = self.get_last_texts() else { return Vec::new() };
        let key = find_common_value(texts.iter().map(|text| &text[..text.len() - split_at_name(text).2.len()]));
        let closer = build_prefixed_line(key.map_or_else(build_non_blank, Expr::literal));
        let terminator = find_common_suffix(&texts).chars().next_back().filter(char::is_ascii_punctuation);
        let terminated = terminator.into_iter().flat_map(|c| self.build_terminated(Expr::literal(c)));
        self.build_closed_blocks(&closer).into_iter().chain(terminated).collect()
    }

    /// Returns bodies in which a trailing backslash continues a line.
    pub(super) fn generate_continued(&self) -> Vec<RecordRegex> {
        if !self.examples.iter().all(|example| example.start.ends_with('\\')) {
            return Vec::new();
        }
        let continued = build_suffixed_line(Expr::literal('\\'));
        let body = vec![
            LineRun::new(continued.clone(), LineQuantifier::ZeroOrMore),
            LineRun::new(build_line_rest(), LineQuantifier::One),
        ];
        let regex = RecordRegex { tail: continued, body, ..self.start.clone() };
        let complete = build_suffixed_line(Expr::class(CharSet::from_iter(['\\']).complement()));
        vec![regex.clone(), self.add_single_line_form(regex, complete)]
    }

    /// Returns bodies of the lines that are indented more than the start line.
    pub(super) fn generate_indented(&self) -> Vec<RecordRegex> {
        if !self.examples.iter().all(RecordLines::has_nested_line) {
            return Vec::new();
        }
        let prefixes = self.find_continuation_markers().into_iter().map(Expr::literal).collect();
        let text = self.build_inner_line(prefixes);
        self.build_open_bodies(&LineRun {
            gap: self.sample.gap,
            is_indented: true,
            ..LineRun::new(text, LineQuantifier::One)
        })
    }

    fn get_last_texts(&self) -> Option<Vec<&str>> {
        self.examples.iter().map(RecordLines::get_last_text).collect()
    }

    fn are_closing_lines(&self, texts: &[&str]) -> bool {
        let is_closing = |(text, example): (&&str, &RecordLines<'_>)| {
            let is_word = text.chars().all(char::is_alphabetic) && example.has_nested_line();
            let is_bracket = text.starts_with(CLOSING_BRACKETS) && !example.has_sibling_block();
            is_word || is_bracket || text.starts_with("</")
        };
        texts.iter().zip(self.examples).all(is_closing)
    }

    /// Returns expressions for the closing lines `texts`, strictest first.
    fn build_closers(&self, texts: &[&str]) -> Vec<Expr> {
        let bare = find_common_value(texts.iter().map(|text| text.trim_end_matches(SEPARATORS))).map(Expr::literal);
        let separator = Expr::class(SEPARATORS.into_iter().collect()).optional();
        let separated = bare.clone().map(|bare| Expr::concat([bare, separator]));
        let is_open_ended = bare.is_none() || self.start_kind != StartKind::Shape;
        let prefix = match texts[0].starts_with(CLOSING_BRACKETS) {
            true => Expr::class(texts.iter().filter_map(|text| text.chars().next()).collect()),
            false => Expr::literal(find_common_prefix(texts)),
        };
        let any_bracket = texts[0].starts_with(CLOSING_BRACKETS) && self.start_kind == StartKind::Keyword;
        let prefixes = (is_open_ended.then_some(prefix).into_iter())
            .chain(any_bracket.then(|| Expr::class(CLOSING_BRACKETS.into_iter().collect())));
        bare.into_iter().chain(separated).chain(prefixes.map(build_prefixed_line)).collect()
    }

    /// Returns the suffix of the examples that mirrors their first character, as `*/` does for `/*`.
    fn find_paired_suffix(&self) -> Option<&str> {
        let last_lines: Vec<&str> =
            self.examples.iter().map(|example| example.body.last().copied()).collect::<Option<_>>()?;
        let common = find_common_suffix(&last_lines);
        let suffix = match common.rfind("</") {
            Some(offset) => &common[offset..],
            None => &common[common.trim_end_matches(|c: char| c.is_ascii_punctuation() && c != '.').len()..],
        };
        let opener = find_common_value(self.examples.iter().map(|example| example.start.chars().next()))??;
        (suffix.len() > 1 && suffix.ends_with(if opener == '<' { '>' } else { opener })).then_some(suffix)
    }

    /// Returns regexes that end at the first line with `suffix`, which may be the start line.
    fn build_terminated(&self, suffix: Expr) -> Vec<RecordRegex> {
        let end = build_suffixed_line(suffix);
        let body = vec![build_any_lines(), LineRun::new(end.clone(), LineQuantifier::One)];
        let regex = RecordRegex { body, ..self.start.clone() };
        vec![regex.clone(), self.add_single_line_form(regex, end)]
    }

    /// Returns regexes that end in `closer` at the record's indentation, with ever more permissive inner lines.
    fn build_closed_blocks(&self, closer: &Expr) -> Vec<RecordRegex> {
        let gap = self.sample.gap;
        let closing_line = LineRun { gap, is_indented: true, ..LineRun::new(closer.clone(), LineQuantifier::One) };
        let terminator = self.build_single_line_terminator();
        let mut regexes = Vec::new();
        for prefixes in [Some(Vec::new()), self.find_inner_prefixes(closer)].into_iter().flatten() {
            let text = self.build_inner_line(prefixes);
            let can_be_closer = edge(&text, StringEnd::Start).intersects(&edge(closer, StringEnd::Start));
            let quantifier = if can_be_closer { LineQuantifier::LazyZeroOrMore } else { LineQuantifier::ZeroOrMore };
            let inner_lines = LineRun { text, quantifier, ..closing_line.clone() };
            let regex = RecordRegex { body: vec![inner_lines, closing_line.clone()], ..self.start.clone() };
            regexes.push(regex.clone());
            regexes.push(match self.start_kind {
                StartKind::Keyword => RecordRegex { is_body_optional: true, ..regex },
                _ => self.add_single_line_form(regex, terminator.clone()),
            });
        }
        let body = vec![build_any_lines(), LineRun { gap: Gap::None, ..closing_line }];
        let regex = RecordRegex { body, ..self.start.clone() };
        regexes.extend([regex.clone(), self.add_single_line_form(regex, terminator)]);
        regexes
    }

    /// Returns the rest of a start line that closes its own record.
    fn build_single_line_terminator(&self) -> Expr {
        let closer = self.examples[0].body.last().map_or("", |line| strip_indentation(line));
        match (closer, self.start_kind) {
            ("}", StartKind::Keyword) => build_suffixed_line(Expr::one_of(&["}", ";"])),
            (_, StartKind::Shape) => {
                Expr::concat([build_line_rest(), Expr::literal('{'), build_suffixed_line(Expr::literal('}'))])
            }
            _ => build_suffixed_line(Expr::literal(closer)),
        }
    }

    fn add_single_line_form(&self, regex: RecordRegex, tail: Expr) -> RecordRegex {
        RecordRegex { single_line_tail: (self.start.tail == build_line_rest()).then_some(tail), ..regex }
    }

    /// Returns the expression for a nested line, or one with one of `prefixes`, after the record's indentation.
    fn build_inner_line(&self, prefixes: Vec<Expr>) -> Expr {
        let blank = Expr::class(CharSet::blanks());
        let nested =
            if self.sample.gap == Gap::BlankLines { Expr::concat([blank.plus(), build_non_blank()]) } else { blank };
        build_prefixed_line(Expr::alternation([nested].into_iter().chain(prefixes)))
    }

    /// Returns the prefixes of the lines that are not nested but lie between a start line and its `closer`. Returns
    /// `None` if there are none or too many.
    fn find_inner_prefixes(&self, closer: &Expr) -> Option<Vec<Expr>> {
        let (matcher, lines) = (RecordMatcher::new(self.start), &self.sample.lines);
        let mut prefixes = Vec::new();
        for (index, start) in lines.iter().enumerate() {
            if !matcher.is_start_line(start) || start.ends_with([';', '}']) {
                continue;
            }
            let (indentation, mut block_prefixes) = (get_indentation(start), Vec::new());
            for line in lines[index + 1..].iter().filter(|line| !is_blank(line) && !is_nested(line, indentation)) {
                let Some(text) = line.strip_prefix(indentation) else { break };
                if is_full_match(closer, text) {
                    prefixes.append(&mut block_prefixes);
                    break;
                }
                if matcher.is_start_line(line) {
                    break;
                }
                block_prefixes.push(build_first_token(text));
            }
        }
        prefixes.sort_unstable();
        prefixes.dedup();
        (1..=MAX_INNER_PREFIXES).contains(&prefixes.len()).then_some(prefixes)
    }

    /// Returns the [`CONTINUATION_MARKERS`] that follow a start line or its nested lines in the sample.
    fn find_continuation_markers(&self) -> Vec<&'static str> {
        let lines = &self.sample.lines;
        let find_next_text = |index: usize| {
            let indentation = get_indentation(lines[index]);
            let next = lines[index + 1..].iter().find(|line| !is_blank(line) && !is_nested(line, indentation))?;
            next.strip_prefix(indentation)
        };
        let starts = self.sample.find_start_lines(self.start).into_iter();
        let next_texts: Vec<&str> = starts.filter_map(find_next_text).collect();
        let is_continuation = |marker: &&str| {
            next_texts.iter().any(|text| text.starts_with(marker))
                && !self.examples.iter().any(|example| example.start.starts_with(marker))
        };
        CONTINUATION_MARKERS.into_iter().filter(is_continuation).collect()
    }
}

/// Returns an expression for the first token of `text`: a label, a word or a punctuation character.
fn build_first_token(text: &str) -> Expr {
    match take_prefix(text, is_word_char) {
        "" => Expr::literal(&text[..text.ceil_char_boundary(1)]),
        word if text[word.len()..].starts_with(':') => {
            Expr::concat([Expr::class(CharSet::word()).plus(), Expr::literal(':')])
        }
        word => Expr::literal(word),
    }
}

/// Returns `(?:\n.*)*?`.
fn build_any_lines() -> LineRun {
    LineRun::new(build_line_rest(), LineQuantifier::LazyZeroOrMore)
}
