//! Lists the hypotheses for finding one field in a line: a left context, a value and a right context.

use std::ops::Range;

use crate::infer::captures::Field;
use crate::infer::captures::column::build_negated_class;
use crate::regex::expr::{Boundary, CharSet, Expr, Regex, RegexSide};
use crate::text::direction::StringEnd;
use crate::text::lexer::{is_word_char, split_runs};

/// The maximum number of words in a left context. Those before a key tell it from a nested key of the same name.
const MAX_CONTEXT_WORDS: usize = 3;
const QUOTES: [char; 2] = ['"', '\''];
/// The characters that may separate the pairs of a record, besides whitespace.
const PAIR_SEPARATORS: [char; 2] = [',', ';'];
/// The characters that close a list of pairs.
const CLOSING_BRACKETS: [char; 3] = [')', ']', '}'];

/// Text of the example next to a field, and the condition beyond that text.
#[derive(Debug, Clone)]
pub(super) struct Context {
    pub bytes: Range<usize>,
    pub boundary: Boundary,
}

#[derive(Debug, Clone)]
pub(super) struct FieldLocator {
    pub before: Context,
    pub after: Context,
    /// Its body is the value.
    pub regex: Regex,
    /// Whether the left context is a key, as in `port=` or `"port":`.
    pub is_keyed: bool,
    /// Whether the field is a cell at an edge of the line, enclosed by punctuation alone.
    pub is_edge_cell: bool,
}

/// Returns the locators for `fields[index]`, in order of preference. No context extends into another field.
pub(super) fn list_locators(fields: &[&Field<'_>], index: usize) -> Vec<FieldLocator> {
    let Field { example, ref bytes, .. } = *fields[index];
    let start = index.checked_sub(1).map_or(0, |previous| fields[previous].bytes.end);
    let end = fields.get(index + 1).map_or(example.len(), |next| next.bytes.start);
    let left_contexts = list_contexts(example, start..bytes.start, StringEnd::End, MAX_CONTEXT_WORDS);
    if let Some(values) = list_keyed_values(&example[start..bytes.start], &example[bytes.end..]) {
        let keys = left_contexts.iter().filter(|context| has_word(&example[context.bytes.clone()]));
        let pairs = keys.flat_map(|key| values.iter().map(move |value| (key, value)));
        return pairs
            .map(|(key, (value, boundary))| {
                let after = Context { bytes: bytes.end..bytes.end, boundary: boundary.clone() };
                FieldLocator { is_keyed: true, ..build_locator(example, key, value, &after) }
            })
            .collect();
    }
    let right_contexts = list_contexts(example, bytes.end..end, StringEnd::Start, 1);
    let delimiter = example[bytes.end..].chars().next().filter(|&c| !is_word_char(c));
    let token_chars = CharSet::from_iter([' ', '\t'].into_iter().chain(delimiter)).complement();
    let (token, number) = (Expr::class(token_chars.clone()).plus(), Expr::class(CharSet::digits()).plus());
    let phrase = build_negated_class(delimiter.filter(|&c| c != ' ')).plus();
    let token_end = Context { bytes: bytes.end..bytes.end, boundary: Boundary::NotNextTo(token_chars) };
    let mut locators = Vec::new();
    for before in &left_contexts {
        for after in &right_contexts {
            locators.extend([&token, &number, &phrase].map(|value| build_locator(example, before, value, after)));
        }
        locators.push(build_locator(example, before, &token, &token_end));
    }
    locators
}

/// Whether `field` is the value of a key.
pub(super) fn is_keyed(field: &Field<'_>) -> bool {
    list_keyed_values(&field.example[..field.bytes.start], &field.example[field.bytes.end..]).is_some()
}

/// Returns the expressions for a value between `before` and `after`, each with the condition at its end. Returns `None`
/// if `before` does not end with a key, or the value is only a prefix of the key's value.
fn list_keyed_values(before: &str, after: &str) -> Option<Vec<(Expr, Boundary)>> {
    let quote = before.chars().next_back().filter(|c| QUOTES.contains(c));
    let assignment = before.strip_suffix(QUOTES).unwrap_or(before);
    let key = assignment.strip_suffix('=').or_else(|| assignment.trim_end_matches(' ').strip_suffix("\":"))?;
    if !key.ends_with(is_word_char) {
        return None;
    }
    if let Some(quote) = quote {
        return after.starts_with(quote).then(|| list_quoted_values(quote));
    }
    let is_terminator = |c: &char| PAIR_SEPARATORS.contains(c) || CLOSING_BRACKETS.contains(c) || QUOTES.contains(c);
    let next = after.chars().next().filter(|c| !c.is_whitespace());
    if next.is_some_and(|c| !is_terminator(&c)) {
        return None;
    }
    let previous = key.trim_end_matches(is_word_char).trim_end_matches([' ', '"']).chars().next_back();
    let separator = previous.filter(|c| PAIR_SEPARATORS.contains(c));
    let json_terminators = [',', '}'].into_iter().filter(|_| !assignment.ends_with('='));
    let terminators: CharSet = [' ', '\t'].into_iter().chain(next).chain(separator).chain(json_terminators).collect();
    let token_chars = terminators.complement();
    // The words of a phrase end before the next key.
    let word = Expr::class(token_chars.difference(&CharSet::from_iter(['=']))).plus();
    let phrase = Expr::concat([word.clone(), Expr::concat([Expr::literal(" "), word]).star()]);
    let token = Expr::class(token_chars.clone()).plus();
    // Where spaces separate the pairs, a value rarely contains one.
    let values =
        if separator.or(next).is_some() && assignment.ends_with('=') { [phrase, token] } else { [token, phrase] };
    Some(values.map(|value| (value, Boundary::NotNextTo(token_chars.clone()))).into())
}

/// Returns the content of a string, with backslash escapes and without.
fn list_quoted_values(quote: char) -> Vec<(Expr, Boundary)> {
    let escape = Expr::concat([Expr::literal("\\"), build_negated_class(None)]);
    let escaped = Expr::alternation([build_negated_class([quote, '\\']), escape]).star();
    let boundary = Boundary::NotNextTo(CharSet::from_iter([quote]).complement());
    [escaped, build_negated_class([quote]).star()].map(|value| (value, boundary.clone())).into()
}

/// Returns the contexts that start at the `near` end of `example[gap]`: first those that end with a word, then
/// punctuation alone, and last those that contain a number, which may be constant by accident.
fn list_contexts(example: &str, gap: Range<usize>, near: StringEnd, max_word_count: usize) -> Vec<Context> {
    let measure_run = |offset: usize, is_word: bool| -> usize {
        let rest = &example[near.select((gap.start + offset..gap.end, gap.start..gap.end - offset))];
        near.iter_inward(rest.chars()).take_while(|&c| is_word_char(c) == is_word).map(char::len_utf8).sum()
    };
    let build_context = |length: usize, boundary: Boundary| {
        let bytes = near.select((gap.start..gap.start + length, gap.end - length..gap.end));
        let is_at_edge = near.select((bytes.end == example.len(), bytes.start == 0));
        let boundary = if is_at_edge && boundary == Boundary::Open { Boundary::Line } else { boundary };
        Context { bytes, boundary }
    };
    let (mut contexts, mut length) = (Vec::new(), 0);
    for _ in 0..max_word_count {
        length += measure_run(length, false);
        let word_length = measure_run(length, true);
        length += word_length;
        contexts.extend((word_length > 0).then(|| build_context(length, build_word_boundary(near))));
    }
    let punctuation = build_context(measure_run(0, false), Boundary::Open);
    let is_usable = !punctuation.bytes.is_empty() || punctuation.boundary == Boundary::Line;
    let text = &example[punctuation.bytes.clone()];
    let adjacent_length = near.iter_inward(text.split(' ')).next().map_or(0, str::len);
    let adjacent = (1..text.len()).contains(&adjacent_length).then(|| build_context(adjacent_length, Boundary::Open));
    contexts.extend(is_usable.then_some(punctuation).into_iter().chain(adjacent));
    let has_number = |text: &str| text.split(|c| !is_word_char(c)).any(|word| word.starts_with(char::is_numeric));
    contexts.sort_by_key(|context| has_number(&example[context.bytes.clone()]));
    contexts
}

/// Returns the boundary of a context's outermost word. On the left, `id=` must not match in `user-id=` or `user.id=`.
fn build_word_boundary(near: StringEnd) -> Boundary {
    Boundary::NotNextTo(CharSet::word().union(&near.select(("", "-.")).chars().collect()))
}

fn build_locator(example: &str, before: &Context, value: &Expr, after: &Context) -> FieldLocator {
    let build_side = |context: &Context| RegexSide {
        context: build_context_expr(example, context.bytes.clone()),
        boundary: context.boundary.clone(),
    };
    let is_enclosing = |context: &Context| {
        let text = &example[context.bytes.clone()];
        !has_word(text) && !text.trim().is_empty()
    };
    let is_at_edge = before.boundary == Boundary::Line || after.boundary == Boundary::Line;
    FieldLocator {
        regex: Regex {
            before: build_side(before),
            body: value.clone(),
            after: build_side(after),
            negative_lookahead: None,
        },
        is_keyed: false,
        is_edge_cell: is_at_edge && is_enclosing(before) && is_enclosing(after),
        before: before.clone(),
        after: after.clone(),
    }
}

/// Matches `example[bytes]`. If `example` is padded with spaces, they match any number of spaces.
pub(super) fn build_context_expr(example: &str, bytes: Range<usize>) -> Expr {
    let is_padded = example.contains("  ");
    let runs = split_runs(&example[bytes], |c| c != ' ', |_| true);
    Expr::concat(runs.map(|run| match is_padded && run.starts_with(' ') {
        true => Expr::literal(" ").plus(),
        false => Expr::literal(run),
    }))
}

fn has_word(text: &str) -> bool {
    text.contains(is_word_char)
}
