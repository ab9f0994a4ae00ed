//! Builds contexts from the tokens adjacent to all examples, adding one token at a time as a literal or a class.

use super::contexts::{ContextGenerator, ContextKind, SpanContext};
use crate::infer::rank::features::CandidateFeature;
use crate::infer::rank::model::log_count;
use crate::regex::expr::{Boundary, CharSet, Expr, RegexSide};
use crate::text::direction::StringEnd;
use crate::text::lexer::{is_word_char, measure_run};
use crate::text::lexicon;
use crate::text::sample::sort_distinct;

/// The characters that combine into longer operators, such as `==` and `=>`.
const OPERATOR_CHARS: &str = "=:<>";
const QUOTES: [char; 2] = ['"', '\''];
/// The maximum number of different tokens of the examples that become alternatives.
const MAX_ALTERNATIVES: usize = 3;
/// The maximum number of literal words in a context.
const MAX_CONTEXT_WORDS: usize = 4;

/// How far the tokens of a context are generalized.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum GeneralizationLevel {
    /// Keeps even numbers and indentation literal.
    Verbatim,
    Exact,
    /// Accepts any number of spaces, and any text in brackets.
    AnySpacing,
    /// Also accepts any word in place of the word nearest to the fragment.
    AnyWord,
    /// Accepts any spacing, and lists the examples' different tokens and the keywords of their family.
    Alternatives,
}

/// One token of a context. Tokens are ordered from the fragment outward.
#[derive(Clone, Copy, PartialEq)]
enum ContextToken<'a> {
    Word(&'a str),
    Punctuation(&'a str),
    Padding,
    /// Words or numbers that vary between examples.
    Class,
    /// The start or end of the line, with any whitespace next to it.
    LineBoundary,
}

impl<'a> ContextGenerator<'_, 'a> {
    pub fn add_token_contexts(&self, max_token_count: usize, contexts: &mut Vec<SpanContext>) {
        // One example does not show which of its numbers are constants.
        let has_evidence = !self.input.negatives.is_empty() || self.input.suits_network();
        let levels = [GeneralizationLevel::Exact, GeneralizationLevel::AnySpacing, GeneralizationLevel::AnyWord]
            .into_iter()
            .chain(has_evidence.then_some(GeneralizationLevel::Verbatim))
            .chain(self.input.suits_network().then_some(GeneralizationLevel::Alternatives));
        for level in levels {
            let (mut remainders, mut parts, mut tokens) = (self.adjacent_texts.clone(), Vec::new(), Vec::new());
            while tokens.len() < max_token_count
                && let Some((token, part, consumed_lengths)) = self.find_next_token(&remainders, &tokens, level)
            {
                // Consecutive classes merge: the wider one replaces the previous one.
                if token == ContextToken::Class && tokens.last() == Some(&ContextToken::Class) {
                    tokens.pop();
                    parts.pop();
                }
                let is_redundant = token != ContextToken::LineBoundary
                    && (part.is_nullable() || (token == ContextToken::Padding && tokens.len() > 1));
                parts.push(part);
                tokens.push(token);
                if !is_redundant {
                    contexts.extend(self.build_token_contexts(&parts, &tokens, level));
                }
                if token == ContextToken::LineBoundary || iter_words(&tokens).count() == MAX_CONTEXT_WORDS {
                    break;
                }
                remainders
                    .iter_mut()
                    .zip(consumed_lengths)
                    .for_each(|(remainder, length)| *remainder = self.skip_nearest(remainder, length));
            }
        }
        // The examples may be delimited by different non-word characters, or by the line boundary.
        let nearest: Vec<Option<char>> =
            self.adjacent_texts.iter().map(|text| self.iter_chars_outward(text).next()).collect();
        if nearest.iter().any(|neighbor| *neighbor != nearest[0]) && !nearest.iter().flatten().any(|&c| is_word_char(c))
        {
            let boundary = Boundary::NotNextTo(nearest.into_iter().flatten().collect::<CharSet>().complement());
            let side = RegexSide { context: Expr::empty(), boundary };
            contexts.push(SpanContext {
                side,
                kind: ContextKind::Punctuation,
                features: vec![(CandidateFeature::SeenNeighborBoundary, 1.0)],
            });
        }
    }

    /// Returns the next token common to all `remainders`, its expression, and its length in bytes in each remainder.
    fn find_next_token(
        &self,
        remainders: &[&'a str],
        tokens: &[ContextToken<'a>],
        level: GeneralizationLevel,
    ) -> Option<(ContextToken<'a>, Expr, Vec<usize>)> {
        let token_texts: Vec<&str> = remainders.iter().map(|remainder| self.find_nearest_token(remainder)).collect();
        let all = |test: fn(&str) -> bool| token_texts.iter().all(|token_text| test(token_text));
        let is_same = token_texts.iter().all(|token_text| *token_text == token_texts[0]);
        let token_lengths = || token_texts.iter().map(|token_text| token_text.len()).collect();
        let lengths_until = |stop: &dyn Fn(char) -> bool| -> Vec<usize> {
            remainders
                .iter()
                .map(|remainder| self.iter_chars_outward(remainder).take_while(|&c| !stop(c)).map(char::len_utf8).sum())
                .collect()
        };
        let punctuation =
            if let Some(ContextToken::Punctuation(punctuation)) = tokens.last() { *punctuation } else { "" };
        let opener = self.find_matching_bracket(punctuation).filter(|&opener| {
            (level >= GeneralizationLevel::AnySpacing || !is_same)
                && remainders.iter().all(|remainder| remainder.contains(opener))
        });
        // The spacing around `=` and `:` varies in handwritten text.
        let is_assignment = |text: &str| matches!(text, "=" | ":");
        let is_next_to_assignment = is_assignment(punctuation)
            || remainders.iter().all(|remainder| {
                is_assignment(
                    self.find_nearest_token(self.skip_nearest(remainder, self.find_nearest_token(remainder).len())),
                )
            });
        let has_space = token_texts.iter().any(|token_text| token_text.starts_with(' '));
        Some(if remainders.iter().all(|remainder| remainder.trim_ascii().is_empty()) {
            let is_exact = (remainders[0].len() <= 1 && level == GeneralizationLevel::Exact)
                || level == GeneralizationLevel::Verbatim;
            match is_exact && remainders.iter().all(|remainder| *remainder == remainders[0]) {
                true => (ContextToken::LineBoundary, Expr::literal(remainders[0]), Vec::new()),
                false => (ContextToken::LineBoundary, Expr::class(CharSet::blanks()).star(), Vec::new()),
            }
        } else if let Some(opener) = opener {
            (
                ContextToken::Class,
                Expr::class(CharSet::from_iter([opener]).complement()).star(),
                lengths_until(&|c| c == opener),
            )
        } else if has_space && is_same && level <= GeneralizationLevel::Exact && token_texts[0].len() == 1 {
            (ContextToken::Padding, Expr::literal(" "), token_lengths())
        } else if has_space {
            let is_required = all(|token_text| token_text.starts_with(' '))
                && !(level == GeneralizationLevel::AnySpacing && is_next_to_assignment);
            (ContextToken::Padding, Expr::literal(" ").repeat(is_required.into(), None), lengths_until(&|c| c != ' '))
        } else if level == GeneralizationLevel::Alternatives
            && !tokens.contains(&ContextToken::Class)
            && let Some(alternatives) = self.list_alternatives(&token_texts)
        {
            let is_word = token_texts[0].starts_with(is_word_char);
            let token =
                if is_word { ContextToken::Word(token_texts[0]) } else { ContextToken::Punctuation(token_texts[0]) };
            (token, Expr::one_of(&alternatives), token_lengths())
        } else if all(|token_text| !token_text.is_empty() && token_text.bytes().all(|byte| byte.is_ascii_digit()))
            && !(is_same && level == GeneralizationLevel::Verbatim)
        {
            (ContextToken::Class, Expr::class(CharSet::digits()).plus(), token_lengths())
        } else if all(|token_text| token_text.starts_with(is_word_char)) {
            let is_nearest = iter_words(tokens).next().is_none() && !tokens.contains(&ContextToken::Class);
            match is_same && !(level == GeneralizationLevel::AnyWord && is_nearest) {
                true => (ContextToken::Word(token_texts[0]), Expr::literal(token_texts[0]), token_lengths()),
                false => (ContextToken::Class, Expr::class(self.word_chars.clone()).plus(), token_lengths()),
            }
        } else if all(|token_text| token_text.len() > 3)
            && token_texts.iter().all(|token_text| {
                token_text.get(..1).is_some_and(|punctuation| token_texts[0].starts_with(punctuation))
            })
        {
            // A dot leader, as in `name ..... value`, is padding.
            (ContextToken::Padding, Expr::literal(&token_texts[0][..1]).plus(), token_lengths())
        } else if is_same {
            (ContextToken::Punctuation(token_texts[0]), Expr::literal(token_texts[0]), token_lengths())
        } else if !tokens.is_empty()
            && all(|token_text| !token_text.is_empty())
            && tokens.iter().filter(|token| **token == ContextToken::Class).count() < 3
        {
            (ContextToken::Class, Expr::class(CharSet::blanks().complement()).plus(), lengths_until(&|c| c == ' '))
        } else {
            return None;
        })
    }

    /// Returns the distinct `token_texts` and their equivalents that occur in the document, if they are a few keywords
    /// or a few punctuation characters.
    fn list_alternatives(&self, token_texts: &[&'a str]) -> Option<Vec<&'a str>> {
        let distinct = sort_distinct(token_texts.iter().copied());
        let is_keyword = |text: &&str| {
            lexicon::is_statement_keyword(text) || lexicon::is_modifier(text) || lexicon::is_keyword(text)
        };
        let is_punctuation = |text: &&str| text.len() == 1 && !text.starts_with(is_word_char);
        if distinct.len() > MAX_ALTERNATIVES
            || !(distinct.iter().all(is_keyword) || distinct.iter().all(is_punctuation))
        {
            return None;
        }
        let get_family =
            |text: &&str| if text.starts_with(QUOTES) { &["\"", "'"] } else { lexicon::get_keyword_family(text) };
        let occurs = |text: &&str| {
            let is_whole = |(offset, _): (usize, &str)| {
                !self.text[..offset].ends_with(is_word_char) && self.text[offset + text.len()..].starts_with([' ', '('])
            };
            if text.starts_with(QUOTES) {
                self.text.contains(text)
            } else {
                self.text.match_indices(text).any(is_whole)
            }
        };
        let equivalents = distinct.iter().flat_map(get_family).copied().filter(occurs);
        Some(sort_distinct(equivalents.chain(distinct.iter().copied()))).filter(|alternatives| alternatives.len() > 1)
    }

    /// Builds the contexts that consist of `tokens`, one per outer boundary. `parts` holds the tokens' expressions.
    fn build_token_contexts(
        &self,
        parts: &[Expr],
        tokens: &[ContextToken<'a>],
        level: GeneralizationLevel,
    ) -> Vec<SpanContext> {
        let count = |test: fn(&ContextToken<'_>) -> bool| tokens.iter().filter(|token| test(token)).count();
        let (punctuation_count, class_count) = (
            count(|token| matches!(token, ContextToken::Punctuation(_))),
            count(|token| *token == ContextToken::Class),
        );
        let (outermost, word_count, reaches_line_boundary) = (
            iter_words(tokens).last().unwrap_or_default(),
            iter_words(tokens).count(),
            tokens.contains(&ContextToken::LineBoundary),
        );
        let inner_punctuation =
            tokens.iter().take_while(|token| matches!(token, ContextToken::Punctuation(_) | ContextToken::Padding));
        let is_key = word_count > 0
            && inner_punctuation
                .clone()
                .any(|token| matches!(token, ContextToken::Punctuation("=" | ":" | ">" | "(" | "{")));
        let pick = |pair| self.end.select(pair);
        let features = vec![
            (pick((CandidateFeature::TokensBefore, CandidateFeature::TokensAfter)), 1.0),
            (pick((CandidateFeature::HasWordBefore, CandidateFeature::HasWordAfter)), (word_count > 0).into()),
            (pick((CandidateFeature::WordCountBefore, CandidateFeature::WordCountAfter)), word_count as f32),
            (
                pick((CandidateFeature::PunctuationCountBefore, CandidateFeature::PunctuationCountAfter)),
                log_count(punctuation_count),
            ),
            (pick((CandidateFeature::ClassCountBefore, CandidateFeature::ClassCountAfter)), class_count as f32),
            (pick((CandidateFeature::LineStart, CandidateFeature::LineEnd)), reaches_line_boundary.into()),
            (
                pick((CandidateFeature::WhitespaceBefore, CandidateFeature::WhitespaceAfter)),
                (tokens == [ContextToken::Padding]).into(),
            ),
            (CandidateFeature::KeyBefore, (self.end == StringEnd::Start && is_key).into()),
            (CandidateFeature::FlexibleSpacing, (level == GeneralizationLevel::AnySpacing).into()),
            (CandidateFeature::FlexibleWord, (level == GeneralizationLevel::AnyWord).into()),
            (
                CandidateFeature::LiteralContextNumber,
                (level == GeneralizationLevel::Verbatim && !reaches_line_boundary).into(),
            ),
            (
                CandidateFeature::ExactIndentation,
                (level == GeneralizationLevel::Verbatim && reaches_line_boundary).into(),
            ),
            (CandidateFeature::LogLevelContext, (outermost.len() > 1 && lexicon::is_severity(outermost)).into()),
            (CandidateFeature::VerbContext, (outermost.len() > 4 && lexicon::is_keyword(outermost)).into()),
            (CandidateFeature::AlternativeTokens, (level == GeneralizationLevel::Alternatives).into()),
            (CandidateFeature::ModifierContext, lexicon::is_modifier(outermost).into()),
            (CandidateFeature::StatementContext, lexicon::is_statement_keyword(outermost).into()),
            (CandidateFeature::SingleExampleWordContext, (word_count > 0 && self.adjacent_texts.len() == 1).into()),
        ];
        let kind = match (word_count, reaches_line_boundary) {
            (1.., _) => ContextKind::Words,
            (0, true) => ContextKind::Positional,
            (0, false) => ContextKind::Punctuation,
        };
        let side = RegexSide { context: self.concat_in_line_order(parts.to_vec()), boundary: Boundary::Open };
        let boundaries = match (tokens, side.context.as_set()) {
            ([.., ContextToken::LineBoundary], _) => vec![Boundary::Line],
            ([.., ContextToken::Word(_)], _) => vec![Boundary::NotNextTo(self.word_chars.clone())],
            // Neither the second quote of an empty string nor an apostrophe opens a string.
            ([ContextToken::Punctuation(punctuation)], Some(quote))
                if self.end == StringEnd::Start && side.pairs_with(&side) =>
            {
                let is_doubled = self.text.contains(&punctuation.repeat(2));
                let plain = if is_doubled { Boundary::NotNextTo(quote.clone()) } else { Boundary::Open };
                vec![plain, Boundary::NotNextTo(quote.union(self.word_chars))]
            }
            _ => vec![Boundary::Open],
        };
        let build_context =
            |boundary| SpanContext { side: RegexSide { boundary, ..side.clone() }, kind, features: features.clone() };
        let mut contexts: Vec<SpanContext> = boundaries.into_iter().map(build_context).collect();
        if let [ContextToken::Punctuation(operator)] | [ContextToken::Padding, ContextToken::Punctuation(operator)] =
            tokens
            && OPERATOR_CHARS.contains(operator)
            && self.input.suits_network()
        {
            let mut context = build_context(Boundary::NotNextTo(OPERATOR_CHARS.chars().collect()));
            context.features.push((CandidateFeature::OperatorBoundary, 1.0));
            contexts.push(context);
        }
        contexts
    }

    /// Returns the token of `text` nearest to the fragment: a word, a run of spaces, a run of more than 3 identical
    /// `.`, `-` or `=` characters, or else a single character.
    fn find_nearest_token(&self, text: &'a str) -> &'a str {
        const LEADER_CHARS: [char; 3] = ['.', '-', '='];
        let near_end = self.end.select((StringEnd::End, StringEnd::Start));
        let is_repeatable = |c| c == ' ' || LEADER_CHARS.contains(&c);
        let run = self.take_nearest(text, measure_run(text, near_end, |c| self.word_chars.contains(c), is_repeatable));
        let is_short_leader =
            run.len() <= 3 && run.chars().all(|c| LEADER_CHARS.contains(&c) && !self.word_chars.contains(c));
        if is_short_leader { &run[..run.len().min(1)] } else { run }
    }

    /// Returns the bracket that pairs with `punctuation`, if that bracket would be farther from the fragment.
    fn find_matching_bracket(&self, punctuation: &str) -> Option<char> {
        let pairs = [('(', ')'), ('[', ']'), ('{', '}')].map(|pair| self.end.select((pair, (pair.1, pair.0))));
        pairs.into_iter().find(|pair| punctuation.starts_with(pair.1)).map(|pair| pair.0)
    }
}

fn iter_words<'a>(tokens: &[ContextToken<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter_map(|token| if let ContextToken::Word(word) = token { Some(*word) } else { None })
}
