//! The token lattice of a line: its tokens, bracket pairs and pattern matches.

use std::ops::Range;

use super::library;
use super::library::BUILT_IN_PATTERNS;
use super::user::UserPattern;
use crate::regex::expr::Expr;
use crate::regex::matcher::interpreter::find_prefix_lengths;
use crate::text::lexer::{PatternId, PatternMatch, Token, TokenClass, tokenize};
use crate::text::numeral::Numeral;

/// The maximum number of tokens in a pattern match. The limit keeps the scan linear in the line length.
const MAX_PATTERN_TOKENS: usize = 128;

/// The tokens of a line, each annotated with the bracket pair and the pattern matches that start at it.
#[derive(Debug, Clone)]
pub(crate) struct TokenLattice<'a> {
    pub(crate) tokens: Vec<Token<'a>>,
}

impl<'a> TokenLattice<'a> {
    /// Builds the lattice of `line`. Matches of `user_patterns` take precedence over built-in patterns.
    pub(crate) fn new(line: &'a str, user_patterns: &[UserPattern]) -> Self {
        let mut lattice = Self { tokens: tokenize(line).collect() };
        lattice.pair_brackets();
        let mut from = 0;
        for covered in lattice.add_user_matches(user_patterns) {
            lattice.add_built_in_matches(from..covered.start);
            from = covered.end;
        }
        lattice.add_built_in_matches(from..lattice.tokens.len());
        lattice
    }

    fn pair_brackets(&mut self) {
        /// The maximum number of unclosed brackets that a closing bracket may skip. Most are operators, such as `<`.
        const MAX_SKIPPED_BRACKETS: usize = 3;
        let mut open: Vec<(usize, &str)> = Vec::new();
        for index in 0..self.tokens.len() {
            if self.tokens[index].class != TokenClass::Symbol {
                continue;
            }
            let text = self.tokens[index].text();
            let before = index.checked_sub(1).map(|before| &self.tokens[before]);
            let is_after_word = before.is_some_and(|token| token.class.is_alphanumeric());
            let is_before_word = self.tokens.get(index + 1).is_some_and(|token| token.class.is_alphanumeric());
            let is_escaped = text == "\"" && before.is_some_and(|token| token.text() == "\\");
            if is_escaped || (text == "'" && is_after_word && is_before_word) {
                continue;
            }
            if let Some(skipped) =
                open.iter().rev().take(MAX_SKIPPED_BRACKETS + 1).position(|&(_, closer)| closer == text)
            {
                let depth = open.len() - skipped - 1;
                let opener = open[depth].0;
                self.tokens[opener].closer_distance = Some(index - opener);
                open.truncate(depth);
            } else if let Some(closer) = find_closer(text).filter(|_| text != "'" || !is_after_word) {
                // The `[` of an ANSI escape sequence is never closed.
                if before.is_none_or(|token| token.text() != "\x1b") {
                    open.push((index, closer));
                }
            }
        }
    }

    /// Adds the leftmost-longest matches of `user_patterns`, and returns their token ranges.
    fn add_user_matches(&mut self, user_patterns: &[UserPattern]) -> Vec<Range<usize>> {
        let mut covered = Vec::new();
        let mut start = 0;
        while start < self.tokens.len() && !user_patterns.is_empty() {
            let tokens = &self.tokens[start..self.tokens.len().min(start + MAX_PATTERN_TOKENS)];
            let pattern_matches = user_patterns.iter().enumerate().filter_map(|(index, pattern)| {
                Some(PatternMatch {
                    pattern_id: PatternId::User(index),
                    token_count: find_longest_match(&pattern.expr, tokens, |_| true)?,
                })
            });
            let Some(pattern_match) = pattern_matches.rev().max_by_key(|pattern_match| pattern_match.token_count)
            else {
                start += 1;
                continue;
            };
            self.tokens[start].pattern_matches.push(pattern_match);
            covered.push(start..start + pattern_match.token_count);
            start += pattern_match.token_count;
        }
        covered
    }

    /// Adds the matches of built-in patterns in the token `range`. Fixed-format matches do not overlap each other, but
    /// may be nested in a free-form match.
    fn add_built_in_matches(&mut self, range: Range<usize>) {
        let (mut fixed_end, mut free_form_end) = (range.start, range.start);
        let mut group_ends = vec![range.end];
        for start in range.clone() {
            while group_ends.last().is_some_and(|&end| end <= start) {
                group_ends.pop();
            }
            let limit = group_ends.last().map_or(range.end, |&end| end).min(start + MAX_PATTERN_TOKENS);
            group_ends.extend(self.tokens[start].closer_distance.map(|len| range.end.min(start + len)));
            let match_start = MatchStart { before: &self.tokens[..start], remaining: &self.tokens[start..limit] };
            if start < fixed_end || match_start.remaining[0].class == TokenClass::Space {
                continue;
            }
            let [fixed, free_form] =
                match_start.match_built_in(start >= free_form_end, start <= fixed_end + 1 && fixed_end > range.start);
            let fixed = fixed.or_else(|| match_start.match_number());
            free_form_end = free_form.map_or(free_form_end, |pattern_match| start + pattern_match.token_count);
            fixed_end = fixed.map_or(fixed_end, |pattern_match| start + pattern_match.token_count);
            let pattern_matches = &mut self.tokens[start].pattern_matches;
            pattern_matches.extend(free_form.into_iter().chain(fixed));
            pattern_matches.sort_by_key(|pattern_match| std::cmp::Reverse(pattern_match.token_count));
        }
    }
}

/// A position between two tokens at which a pattern match may start.
struct MatchStart<'t, 'a> {
    before: &'t [Token<'a>],
    remaining: &'t [Token<'a>],
}

impl MatchStart<'_, '_> {
    /// Returns the longest fixed-format match and the longest free-form match.
    fn match_built_in(&self, allows_free_form: bool, is_after_pattern: bool) -> [Option<PatternMatch>; 2] {
        let mut found: [Option<PatternMatch>; 2] = [None, None];
        for pattern in library::find_candidates(Token::join(self.remaining)).map(|index| &BUILT_IN_PATTERNS[index]) {
            let token_count = if !pattern.is_free_form {
                find_longest_match(pattern.recognizer_expr(), self.remaining, |len| {
                    self.is_complete(len, is_after_pattern)
                })
            } else if allows_free_form && self.starts_word() {
                find_longest_match(pattern.recognizer_expr(), self.current_cell(), |len| self.ends_word(len))
            } else {
                None
            };
            let best = &mut found[usize::from(pattern.is_free_form)];
            if let Some(token_count) = token_count
                .filter(|&token_count| token_count > best.map_or(1, |pattern_match| pattern_match.token_count))
            {
                *best = Some(PatternMatch { pattern_id: PatternId::BuiltIn(pattern.name), token_count });
            }
        }
        found
    }

    /// Returns `remaining`. If the preceding token is a delimiter, truncates it at that delimiter's next occurrence.
    fn current_cell(&self) -> &[Token<'_>] {
        let delimiter = self.before.last().filter(|token| matches!(token.text(), "," | ";" | "|"));
        let end = delimiter.and_then(|delimiter| self.remaining.iter().position(|token| token.hash == delimiter.hash));
        &self.remaining[..end.unwrap_or(self.remaining.len())]
    }

    fn match_number(&self) -> Option<PatternMatch> {
        let may_start = self.remaining[0].class == TokenClass::Digits || self.starts_word();
        let numeral = Numeral::parse_prefix(Token::join(self.current_cell())).filter(|_| may_start)?;
        let after = &Token::join(self.remaining).as_bytes()[numeral.len..];
        let is_two_cells = numeral.integer.contains(',') && matches!(after, [b',', next, ..] if *next != b' ');
        let is_country_code = numeral.sign == "+"
            && numeral.fraction.is_empty()
            && matches!(after, [b' ' | b'-', b'0'..=b'9' | b'(', ..]);
        if is_two_cells || is_country_code {
            return None;
        }

        let len = numeral.len;
        let token_count = count_tokens(self.remaining, len)
            .filter(|&token_count| token_count > 1 && self.is_complete(token_count, false))?;
        Some(PatternMatch { pattern_id: PatternId::Number, token_count })
    }

    /// Whether the first `len` tokens are not part of a longer sequence with the same separator, as `1.2` is in
    /// `1.2.3`.
    fn is_complete(&self, len: usize, is_after_pattern: bool) -> bool {
        let continues = |separator: &Token<'_>, neighbor: &Token<'_>| {
            let is_inner = self.remaining[1..len].iter().any(|token| token.hash == separator.hash);
            neighbor.class == TokenClass::Digits && separator.class == TokenClass::Symbol && is_inner
        };
        let extends_left =
            matches!(self.before, [.., neighbor, separator] if !is_after_pattern && continues(separator, neighbor));
        let extends_right =
            matches!(&self.remaining[len..], [separator, neighbor, ..] if continues(separator, neighbor));
        !extends_left && !extends_right
    }

    fn starts_word(&self) -> bool {
        let is_opening_punctuation =
            |token: &Token<'_>| token.text().starts_with(['\t', '"', '\'', '=', ':', ',', ';', '|', '(', '[', '{']);
        self.before.last().is_none_or(|token| token.class == TokenClass::Space || is_opening_punctuation(token))
    }

    /// Whether the first `len` tokens end at a word boundary, and not in punctuation other than `/`.
    fn ends_word(&self, len: usize) -> bool {
        let last = &self.remaining[len - 1];
        let splits_word = self.remaining.get(len).is_some_and(|next| next.class.is_alphanumeric());
        !splits_word && (last.class.is_alphanumeric() || last.text() == "/")
    }
}

/// Returns the token count of the longest prefix of `tokens` that `expr` matches and `may_end` accepts.
fn find_longest_match(expr: &Expr, tokens: &[Token<'_>], may_end: impl Fn(usize) -> bool) -> Option<usize> {
    let lengths = find_prefix_lengths(expr, Token::join(tokens));
    let mut end = 0;
    let ends = tokens.iter().map(|token| {
        end += token.text().len();
        end
    });
    let within = ends.take_while(|end| Some(end) <= lengths.last()).zip(1..);
    within
        .filter(|(end, token_count)| lengths.binary_search(end).is_ok() && may_end(*token_count))
        .last()
        .map(|(_, token_count)| token_count)
}

/// Returns the number of tokens in the first `byte_count` bytes of `tokens`, or `None` if no token ends there.
fn count_tokens(tokens: &[Token<'_>], byte_count: usize) -> Option<usize> {
    (1..=tokens.len())
        .find(|&len| Token::join(&tokens[..len]).len() >= byte_count)
        .filter(|&len| Token::join(&tokens[..len]).len() == byte_count)
}

fn find_closer(opener: &str) -> Option<&'static str> {
    const PAIRS: [(&str, &str); 11] = [
        ("(", ")"),
        ("[", "]"),
        ("{", "}"),
        ("<", ">"),
        ("\"", "\""),
        ("'", "'"),
        ("`", "`"),
        ("“", "”"),
        ("«", "»"),
        ("（", "）"),
        ("「", "」"),
    ];
    PAIRS.iter().find(|pair| pair.0 == opener).map(|pair| pair.1)
}
