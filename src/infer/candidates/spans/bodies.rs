//! Generates candidate bodies for a fragment: synthesized patterns, or common affixes around a generic infix.

use super::contexts::get_char_class;
use crate::infer::rank::features::CandidateFeature;
use crate::infer::rank::model::log_count;
use crate::infer::synthesize;
use crate::infer::synthesize::SynthesizedRegex;
use crate::patterns;
use crate::regex::expr::{CharSet, Expr};
use crate::regex::matcher::interpreter::is_full_match;
use crate::text::direction::StringEnd;
use crate::text::sample::sort_distinct;
use crate::text::substrings;

#[derive(Debug, Clone)]
pub(super) struct SpanBody {
    pub expr: Expr,
    /// The first feature identifies the kind of body.
    pub features: Vec<(CandidateFeature, f32)>,
}

/// The non-word characters adjacent to the positive examples.
pub(super) struct AdjacentDelimiters<'n> {
    /// The delimiters that follow the examples.
    pub closers: CharSet,
    /// The delimiters that precede the examples.
    pub openers: CharSet,
    /// The characters that count as word characters in this document.
    pub word_chars: &'n CharSet,
}

/// Returns bodies that match all `values`, with synthesized patterns first and an alternation of `values` last. The
/// `narrowed` patterns exclude the negative examples. If `delimiters` is `None`, there is no document to evaluate
/// affix and stem bodies on, so they are omitted.
pub(super) fn generate_bodies(
    values: &[&str],
    unconstrained: &[SynthesizedRegex],
    narrowed: &[SynthesizedRegex],
    delimiters: Option<&AdjacentDelimiters<'_>>,
) -> Vec<SpanBody> {
    let is_pattern = patterns::recognize_pattern(values, &[]).is_some();
    let synthesized = unconstrained
        .iter()
        .chain(narrowed)
        .filter(|synthesized| !synthesized.is_enumeration && synthesized.negative_lookahead.is_none())
        .map(|synthesized| {
            let is_narrowed = unconstrained.iter().all(|plain| plain.expr != synthesized.expr);
            let kind = match synthesized.generality {
                std::cmp::Ordering::Less => CandidateFeature::StrictBody,
                std::cmp::Ordering::Equal => CandidateFeature::SynthesizedBody,
                std::cmp::Ordering::Greater => CandidateFeature::LooseBody,
            };
            SpanBody {
                expr: synthesized.expr.clone(),
                features: vec![
                    (kind, 1.0),
                    (CandidateFeature::PatternBody, is_pattern.into()),
                    (CandidateFeature::SpecializedBody, is_narrowed.into()),
                ],
            }
        });
    let mut bodies: Vec<SpanBody> = synthesized.collect();
    for (prefix, suffix) in delimiters.map(|_| find_affix_pairs(values)).unwrap_or_default() {
        let middles = sort_distinct(values.iter().map(|value| &value[prefix.len()..value.len() - suffix.len()]));
        let log_letter_count = |text: &str| log_count(text.chars().filter(|c| c.is_alphabetic()).count());
        let has_non_alphanumeric = |text: &str| text.contains(|c: char| !c.is_alphanumeric());
        let affix_features = [
            (CandidateFeature::PrefixLetterCount, log_letter_count(prefix)),
            (CandidateFeature::SuffixLetterCount, log_letter_count(suffix)),
            (CandidateFeature::PunctuatedPrefix, has_non_alphanumeric(prefix).into()),
            (CandidateFeature::PunctuatedSuffix, has_non_alphanumeric(suffix).into()),
        ];
        for (kind, infix) in
            delimiters.into_iter().flat_map(|delimiters| generate_infixes(&middles, prefix, suffix, delimiters))
        {
            let infix = if middles.contains(&"") { infix.optional() } else { infix };
            if middles.iter().all(|middle| is_full_match(&infix, middle)) {
                let expr = Expr::concat([Expr::literal(prefix), infix, Expr::literal(suffix)]);
                bodies.push(SpanBody { expr, features: [(kind, 1.0)].into_iter().chain(affix_features).collect() });
            }
        }
    }
    if values.len() > 1 && values.iter().all(|value| value.eq_ignore_ascii_case(values[0])) {
        bodies.push(SpanBody {
            expr: synthesize::build_case_insensitive(values[0]),
            features: vec![(CandidateFeature::CaseInsensitiveBody, 1.0)],
        });
    }
    if let Some((stem, delimiters)) =
        substrings::find_common_substrings(values).first().zip(delimiters).filter(|_| values.len() > 1)
    {
        let rest = || Expr::class(delimiters.word_chars.clone()).star();
        let expr = Expr::concat([rest(), Expr::literal(*stem), rest()]);
        if values.iter().all(|value| is_full_match(&expr, value)) {
            bodies.push(SpanBody {
                expr,
                features: vec![
                    (CandidateFeature::StemBody, 1.0),
                    (CandidateFeature::PrefixLetterCount, log_count(stem.len())),
                ],
            });
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    bodies.retain(|body| !body.expr.is_nullable() && seen.insert(body.expr.without_captures()));
    bodies.push(SpanBody { expr: Expr::one_of(values), features: vec![(CandidateFeature::EnumeratedBody, 1.0)] });
    bodies
}

/// Returns the non-overlapping `(prefix, suffix)` pairs common to all `values`.
fn find_affix_pairs<'a>(values: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let shortest = values.iter().map(|value| value.len()).min().unwrap_or(0);
    let [prefixes, suffixes] = [StringEnd::Start, StringEnd::End].map(|end| {
        let mut affixes = substrings::find_common_affixes(values, end);
        affixes.retain(|affix| affix.len() < shortest || values.len() > 1);
        // A run of punctuation such as `${{` is never split.
        let punctuation =
            end.iter_inward(affixes.last().unwrap_or(&"").chars()).take_while(|&c| !c.is_alphanumeric() && c != ' ');
        let length: usize = punctuation.map(char::len_utf8).sum();
        affixes.insert(
            0,
            if end == StringEnd::Start { &values[0][..length] } else { &values[0][values[0].len() - length..] },
        );
        affixes.retain(|affix| !affix.is_empty() && affix.len() >= length);
        affixes.dedup();
        [vec![""], affixes].concat()
    });
    let mut affix_pairs: Vec<(&str, &str)> =
        prefixes.iter().flat_map(|&prefix| suffixes.iter().map(move |&suffix| (prefix, suffix))).collect();
    affix_pairs.retain(|(prefix, suffix)| prefix.len() + suffix.len() <= shortest);
    affix_pairs
}

/// Returns candidate patterns for the text between `prefix` and `suffix`, roughly from narrowest to widest.
fn generate_infixes(
    middles: &[&str],
    prefix: &str,
    suffix: &str,
    delimiters: &AdjacentDelimiters<'_>,
) -> Vec<(CandidateFeature, Expr)> {
    let one_or_more = |set: CharSet| Expr::class(set).plus();
    let chars = |text: &str| text.chars().collect::<CharSet>();
    let seen: CharSet = middles.iter().flat_map(|middle| middle.chars()).collect();
    if seen.is_empty() {
        return Vec::new();
    }
    let classes = |set: &CharSet| {
        set.chars().fold(CharSet::default(), |all, c| if all.contains(c) { all } else { all.union(&get_char_class(c)) })
    };
    let (digits, non_whitespace) = (CharSet::digits(), CharSet::blanks().complement());
    let word_chars = if seen.chars().any(|c| !c.is_ascii() && c.is_alphabetic()) {
        CharSet::word().union(&CharSet::letters())
    } else {
        delimiters.word_chars.clone()
    };
    let closers = match suffix.chars().find(|&c| c != ' ') {
        Some(c) => CharSet::from_iter([c]).difference(&word_chars),
        None => delimiters.closers.clone(),
    };
    let closers = closers.difference(&seen);
    let openers = prefix
        .chars()
        .last()
        .map_or(delimiters.openers.clone(), |c| CharSet::from_iter([c]))
        .difference(&seen)
        .difference(&word_chars);
    let (name, wide_name) = (word_chars.union(&seen), word_chars.union(&seen).union(&chars(".-")).difference(&closers));
    let initials = classes(&middles.iter().filter_map(|middle| middle.chars().next()).collect());
    let signed =
        |expr: Expr| Expr::concat([Expr::class(chars("-").union(&seen.intersection(&chars("+")))).optional(), expr]);
    let fraction = Expr::concat([Expr::literal("."), one_or_more(digits.clone())]).optional();
    let token_chars = non_whitespace.difference(&closers);
    let spaced = |set: &CharSet| {
        Expr::concat([one_or_more(set.clone()), Expr::concat([Expr::literal(" "), one_or_more(set.clone())]).star()])
    };
    let mut infixes = vec![
        (CandidateFeature::ClassInfix, one_or_more(classes(&seen))),
        (CandidateFeature::NumberInfix, signed(Expr::concat([one_or_more(digits.clone()), fraction]))),
        (
            CandidateFeature::NumeralInfix,
            signed(Expr::concat([
                Expr::class(digits.union(&chars(".,").difference(&closers))).star(),
                Expr::class(digits.clone()),
            ])),
        ),
        (CandidateFeature::WordInfix, one_or_more(name.clone())),
        (CandidateFeature::NameInfix, one_or_more(wide_name.clone())),
        (
            CandidateFeature::TrimmedNameInfix,
            Expr::concat([Expr::class(wide_name.clone()).star(), Expr::class(word_chars.clone())]),
        ),
        (CandidateFeature::FirstCharWordInfix, Expr::concat([Expr::class(initials.clone()), Expr::class(name).star()])),
        (
            CandidateFeature::FirstCharNonSpaceInfix,
            Expr::concat([Expr::class(initials), Expr::class(token_chars.clone()).star()]),
        ),
        (
            CandidateFeature::NonSpaceWithDigitInfix,
            Expr::concat([
                Expr::class(token_chars.difference(&digits)).star(),
                Expr::class(digits.clone()),
                Expr::class(token_chars.clone()).star(),
            ]),
        ),
        (
            CandidateFeature::UnbracketedInfix,
            one_or_more(token_chars.difference(&chars("\"'`()<>[]{},;").difference(&seen))),
        ),
        (CandidateFeature::NonSpaceInfix, one_or_more(token_chars.clone())),
        (CandidateFeature::PhraseInfix, spaced(&token_chars)),
        (CandidateFeature::AnyTextInfix, one_or_more(CharSet::any())),
    ];
    if !closers.is_empty() || !openers.is_empty() {
        infixes.push((CandidateFeature::NonDelimiterInfix, one_or_more(closers.union(&openers).complement())));
    }
    if !closers.is_empty() {
        infixes.insert(0, (CandidateFeature::UntilDelimiterInfix, one_or_more(closers.complement())));
    }
    let quote = suffix.chars().next().or(delimiters.closers.single()).filter(|c| matches!(c, '"' | '\''));
    if let Some(quote) = quote {
        infixes.push((CandidateFeature::NonDelimiterInfix, one_or_more(chars("\"'").complement())));
        let plain = Expr::class(CharSet::from_iter([quote, '\\']).complement());
        let escape = Expr::concat([Expr::literal("\\"), Expr::class(CharSet::any())]);
        infixes.push((CandidateFeature::EscapedInfix, Expr::alternation([plain, escape]).plus()));
        let doubled = Expr::alternation([
            Expr::class(CharSet::from_iter([quote]).complement()),
            Expr::literal(format!("{quote}{quote}")),
        ]);
        infixes.push((CandidateFeature::DoubledQuoteInfix, doubled.plus()));
    }
    if let Some(delimiter) =
        delimiters.closers.single().filter(|c| matches!(c, ',' | ';' | '|') && prefix.is_empty() && suffix.is_empty())
    {
        let none_of = |excluded: &[char]| Expr::class(excluded.iter().copied().collect::<CharSet>().complement());
        let quoted = Expr::concat([Expr::literal("\""), none_of(&['"']).star(), Expr::literal("\"")]).plus();
        infixes.push((CandidateFeature::CellInfix, Expr::alternation([quoted, none_of(&[delimiter, '"']).plus()])));
        let escape = Expr::concat([Expr::literal("\\"), Expr::class(CharSet::any())]);
        infixes.push((CandidateFeature::EscapedInfix, Expr::alternation([none_of(&[delimiter, '\\']), escape]).plus()));
    }
    // The first `*/` closes a comment, however many `*` characters precede it.
    if let [first, second] = suffix.trim_ascii_start().chars().collect::<Vec<_>>()[..]
        && first != second
        && !word_chars.contains(first)
    {
        let none_of = |chars: &[char]| Expr::class(chars.iter().copied().collect::<CharSet>().complement());
        let inner = Expr::alternation([
            none_of(&[first]),
            Expr::concat([Expr::literal(first).plus(), none_of(&[first, second])]),
        ]);
        infixes.push((CandidateFeature::EscapedInfix, inner.plus()));
    }
    if let Some(width) = Some(middles[0].chars().count() as u32)
        .filter(|&width| width <= 64 && middles.iter().all(|middle| middle.chars().count() as u32 == width))
    {
        infixes.push((CandidateFeature::FixedWidthInfix, Expr::class(CharSet::any()).repeat(width, Some(width))));
    }
    infixes
}
