//! Short patterns of the tokens in and around one label, such as `^\s*if `, `\w+\(` or `.*;$`.
//!
//! Those of a positive example become contexts or alternatives, and those of a negative example become exclusions.

use super::combine::join_outward;
use crate::regex::expr::{Boundary, CharSet, Expr, RegexSide};
use crate::text::direction::StringEnd;
use crate::text::indentation::{get_indentation, strip_indentation};
use crate::text::lexer::{is_word_char, measure_run, split_runs};

// The cost of each form of a token.
const LITERAL_WORD_COST: f32 = 1.5;
const LITERAL_NUMBER_COST: f32 = 2.0;
const WORD_CASE_COST: f32 = 1.25;
const CLASS_COST: f32 = 0.5;
const SYMBOL_COST: f32 = 0.5;
const SPACE_COST: f32 = 0.25;
/// The cost of an exact run of whitespace, and of a pattern that may be anywhere in the line.
const EXACT_WHITESPACE_COST: f32 = 0.5;
const UNANCHORED_COST: f32 = 1.0;
const MAX_PATTERN_COST: f32 = 4.0;
const MAX_PATTERN_TOKENS: usize = 5;
/// The maximum number of tokens in an unanchored pattern, and the number of tokens at which one may start.
const MAX_INFIX_TOKENS: usize = 4;
const MAX_INFIX_STARTS: usize = 96;

/// A context and its cost, which grows with its specificity.
#[derive(Debug, Clone)]
pub(super) struct TokenPattern {
    pub side: RegexSide,
    pub cost: f32,
}

impl TokenPattern {
    pub fn new(context: Expr, boundary: Boundary, cost: f32) -> Self {
        Self { side: RegexSide { context, boundary }, cost }
    }

    /// Returns the pattern at `end` of a body that matches this one, and then `outer`.
    fn extend(&self, outer: &Self, end: StringEnd) -> Self {
        let context = join_outward(self.side.context.clone(), outer.side.context.clone(), end);
        Self::new(context, outer.side.boundary.clone(), self.cost + outer.cost)
    }
}

/// Returns the contexts that match at `end` of a body which has `text` on that side, cheapest first.
pub(super) fn list_adjacent_patterns(mut text: &str, end: StringEnd) -> Vec<TokenPattern> {
    let inner_end = end.select((StringEnd::End, StringEnd::Start));
    let (mut patterns, mut longest) = (Vec::new(), vec![TokenPattern::new(Expr::empty(), Boundary::Open, 0.0)]);
    for index in 0..MAX_PATTERN_TOKENS {
        let is_line_end = text.trim().is_empty();
        let forms = if is_line_end {
            list_margin_forms(text, Boundary::Line)
        } else {
            let length = measure_run(text, inner_end, is_word_char, char::is_whitespace);
            let (left, right) = text.split_at(end.select((text.len() - length, length)));
            let token;
            (token, text) = end.select(((right, left), (left, right)));
            list_token_forms(token, index == 0)
        };
        let extended = longest.iter().flat_map(|inner| forms.iter().map(|outer| inner.extend(outer, end)));
        longest = extended.filter(|pattern| pattern.cost <= MAX_PATTERN_COST).collect();
        patterns.extend_from_slice(&longest);
        if is_line_end {
            break;
        }
    }
    sort_by_cost(patterns)
}

/// Returns the patterns of the indentation and the first tokens of `line`, as right contexts of the line start.
pub(super) fn list_line_start_patterns(line: &str) -> Vec<TokenPattern> {
    let margins = list_margin_forms(get_indentation(line), Boundary::NotNextTo(CharSet::blanks()));
    let tokens = list_adjacent_patterns(strip_indentation(line), StringEnd::End);
    let combine = |margin: &TokenPattern| tokens.iter().map(|it| margin.extend(it, StringEnd::End)).collect::<Vec<_>>();
    sort_by_cost(margins.iter().flat_map(combine).chain(margins.last().cloned()).collect())
}

/// Returns the patterns of the last tokens of `text`, as right contexts of any earlier position in its line.
pub(super) fn list_line_end_patterns(text: &str) -> Vec<TokenPattern> {
    let skip_to_pattern = |TokenPattern { side, cost }: TokenPattern| {
        TokenPattern::new(Expr::concat([build_wildcard(), side.context]), Boundary::Line, cost + UNANCHORED_COST)
    };
    let patterns = list_adjacent_patterns(text, StringEnd::Start).into_iter();
    patterns.filter(|pattern| pattern.side.boundary != Boundary::Line).map(skip_to_pattern).collect()
}

/// Returns a right context that finds each token sequence of `text` that `is_eligible`, cheapest first.
pub(super) fn list_infix_patterns(text: &str, is_eligible: impl Fn(&str) -> bool) -> Vec<TokenPattern> {
    let tokens: Vec<&str> = split_runs(text, is_word_char, char::is_whitespace).take(MAX_INFIX_STARTS).collect();
    let sequences = (1..=MAX_INFIX_TOKENS).flat_map(|length| tokens.windows(length));
    let to_pattern = |sequence: &[&str]| {
        let infix = sequence.concat();
        let cost = UNANCHORED_COST + sequence.iter().copied().map(compute_literal_cost).sum::<f32>();
        (!infix.trim().is_empty() && is_eligible(&infix))
            .then(|| TokenPattern::new(Expr::concat([build_wildcard(), Expr::literal(infix)]), Boundary::Open, cost))
    };
    sort_by_cost(sequences.filter_map(to_pattern).collect())
}

/// Returns the forms of the `whitespace` at one end of a line: any amount, and then the exact one.
fn list_margin_forms(whitespace: &str, boundary: Boundary) -> Vec<TokenPattern> {
    let exact_cost = if whitespace.is_empty() { 0.0 } else { EXACT_WHITESPACE_COST };
    vec![
        TokenPattern::new(Expr::class(CharSet::blanks()).star(), boundary.clone(), SPACE_COST),
        TokenPattern::new(Expr::literal(whitespace), boundary, exact_cost),
    ]
}

/// Returns the literal and the classes that match `token`. Only the token that `is_nearest` keeps its letter case.
fn list_token_forms(token: &str, is_nearest: bool) -> Vec<TokenPattern> {
    let word_boundary = Boundary::NotNextTo(CharSet::word());
    let create_run = |set: CharSet| TokenPattern::new(Expr::class(set).plus(), Boundary::Open, CLASS_COST);
    let mut literal = TokenPattern::new(Expr::literal(token), Boundary::Open, compute_literal_cost(token));
    let mut forms = Vec::new();
    if token.starts_with(is_word_char) {
        literal.side.boundary = word_boundary.clone();
        forms.push(create_run(CharSet::word()));
        let ranges = [('0', '9'), ('A', 'Z'), ('a', 'z'), ('_', '_')].into_iter();
        for range in ranges.filter(|&(first, last)| is_nearest && token.starts_with(|c| (first..=last).contains(&c))) {
            let word = Expr::concat([Expr::class(CharSet::from_ranges([range])), Expr::class(CharSet::word()).star()]);
            forms.push(TokenPattern::new(word, word_boundary.clone(), WORD_CASE_COST));
        }
    } else if token.starts_with(char::is_whitespace) && token != " " {
        forms.push(create_run(CharSet::blanks()));
        literal.cost += EXACT_WHITESPACE_COST;
    } else if matches!(token, "\"" | "'") {
        forms.push(TokenPattern::new(Expr::class("\"'".chars().collect()), Boundary::Open, SYMBOL_COST + SPACE_COST));
    }
    forms.push(literal);
    forms
}

fn compute_literal_cost(token: &str) -> f32 {
    match token.chars().next() {
        Some(c) if c.is_numeric() => LITERAL_NUMBER_COST,
        Some(c) if is_word_char(c) => LITERAL_WORD_COST,
        Some(c) if c.is_whitespace() => SPACE_COST,
        _ => SYMBOL_COST,
    }
}

fn build_wildcard() -> Expr {
    Expr::class(CharSet::any()).star()
}

pub(super) fn sort_by_cost(mut patterns: Vec<TokenPattern>) -> Vec<TokenPattern> {
    patterns.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    patterns
}
