//! What a segment may match, given the values that it has in the pairs.

use super::text::{has_alphanumeric, has_letter, is_balanced, measure_common_affixes};
use crate::regex::expr::{CharSet, Expr, ExprKind};
use crate::regex::matcher::interpreter::is_full_match;
use crate::text::lexer::{TokenClass, tokenize};

/// How deep brackets may nest in an argument.
const NESTING: usize = 3;
const BRACKETS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('{', '}')];

/// A segment of a sketch, in all its applications.
pub(super) struct SegmentValues<'g, 'a> {
    /// No two are the same.
    pub values: &'g [&'a str],
    pub is_kept: bool,
    /// The characters on each side of the first value.
    pub neighbours: (Option<char>, Option<char>),
    /// Whether it starts inside a token, and whether it ends inside one.
    pub cuts_token: (bool, bool),
    /// Whether the rule says what stands on both sides of it.
    pub is_enclosed: bool,
    /// The characters that continue a word.
    pub word: &'g CharSet,
}

impl SegmentValues<'_, '_> {
    /// The expressions that match all the values and more, with their costs.
    pub fn fillings(&self) -> Vec<(Expr, f32)> {
        let is_wordy = self.values.iter().any(|value| has_alphanumeric(value));
        let mut fillings = if is_wordy { Vec::new() } else { self.separators() };
        let filled: Vec<&str> = self.values.iter().copied().filter(|value| !value.is_empty()).collect();
        let is_optional = filled.len() < self.values.len();
        if is_wordy {
            for (index, (prefix, suffix)) in frames(&filled).into_iter().enumerate() {
                let cores: Vec<&str> = filled.iter().map(|own| &own[prefix.len()..own.len() - suffix.len()]).collect();
                let neighbours =
                    (prefix.chars().last().or(self.neighbours.0), suffix.chars().next().or(self.neighbours.1));
                let is_enclosed = self.is_enclosed || !(prefix.is_empty() || suffix.is_empty());
                for (core, cost) in (SegmentValues { values: &cores, neighbours, is_enclosed, ..*self }).cores() {
                    // What follows an initial may be nothing.
                    let may_lack = cores.contains(&"") || (self.cuts_token.0 && !self.is_kept);
                    let core = if may_lack { core.optional() } else { core };
                    let framed = Expr::concat([Expr::literal(prefix), core, Expr::literal(suffix)]);
                    // Punctuation that is dropped in every pair is what parts the groups.
                    let unframed = if self.is_kept { 0.3 } else { 4.0 };
                    let cost = cost + if index > 0 { unframed } else { 0.0 };
                    if !self.is_kept && !is_optional && index == 0 && prefix.is_empty() != suffix.is_empty() {
                        fillings.push((framed.clone().optional(), cost + 1.2));
                    }
                    fillings.push((if is_optional { framed.optional() } else { framed }, cost));
                }
            }
        }
        // A middle name, or a further folder.
        if let Some(mark) = filled.iter().find(|own| !has_alphanumeric(own)).map(|own| Expr::literal(*own)) {
            let more = Expr::concat([Expr::class(CharSet::any()).star(), mark.clone()]).optional();
            fillings.push((Expr::concat([mark, more]), 0.7));
        }
        fillings.retain(|(expr, _)| self.values.iter().all(|value| is_full_match(expr, value)));
        fillings
    }

    /// For values that are only punctuation.
    fn separators(&self) -> Vec<(Expr, f32)> {
        let seen: CharSet = self.values.iter().flat_map(|value| value.chars()).collect();
        let usual = seen.union(&"-./ ".chars().collect());
        let marks = self.word.difference(&CharSet::from_iter(['_'])).complement();
        let mut fillings = Vec::new();
        // Numbers are told apart by any punctuation, or by their widths alone. Words are not.
        let is_digit = |side: Option<char>| side.is_none_or(|c| c.is_ascii_digit());
        if self.values.len() > 1 || (is_digit(self.neighbours.0) && is_digit(self.neighbours.1)) {
            fillings.extend([
                (Expr::one_of(self.values).optional(), 0.9),
                (Expr::class(usual.clone()), 0.6),
                (Expr::class(usual).plus(), 0.8),
                (Expr::class(marks.clone()).plus(), 0.8),
                (Expr::class(marks).star(), 0.7),
            ]);
        }
        if let [only] = self.values
            && only.ends_with(' ')
        {
            let spaced =
                |least: u32| Expr::concat([Expr::literal(only.trim_end()), Expr::literal(" ").repeat(least, None)]);
            fillings.push((spaced(1), 0.4));
            fillings.extend((!only.trim().is_empty()).then(|| (spaced(0), 0.6)));
        }
        fillings
    }

    fn cores(&self) -> Vec<(Expr, f32)> {
        let run = |set: &CharSet| Expr::class(set.clone()).plus();
        let chars = |text: &str| text.chars().collect::<CharSet>();
        let seen: CharSet = self.values.iter().flat_map(|value| value.chars()).collect();
        let (digits, solid) = (CharSet::digits(), CharSet::blanks().complement());
        let letters = self.word.difference(&digits.union(&chars("_")));
        let stops = [self.neighbours.0, self.neighbours.1].into_iter().flatten().collect::<CharSet>();
        let stops = stops.difference(&seen).difference(&letters.union(&digits));
        let wide = if self.is_enclosed { 0.0 } else { 0.5 };
        let mut cores = vec![(run(&digits), 0.2)];
        let width = self.values.first().map_or(0, |value| value.chars().count() as u32);
        if (1..=64).contains(&width) && self.values.iter().all(|value| value.chars().count() as u32 == width) {
            let exactly = |set: &CharSet| Expr::class(set.clone()).repeat(width, Some(width));
            let is_cut = self.cuts_token.0 || self.cuts_token.1;
            cores.push((exactly(&digits), if width > 1 || is_cut { 0.0 } else { 0.3 }));
            let chance = if is_cut { 0.0 } else { 1.0 };
            let sets = [(self.cased(&letters, "A-Z"), 0.0), (letters.clone(), 0.1), (self.word.clone(), 0.2)];
            cores.extend(sets.iter().map(|(set, cost)| (exactly(set), cost + chance)));
            cores.push((exactly(&CharSet::any()), 0.8 + chance));
        }
        let name = self.word.union(&seen.difference(&CharSet::blanks())).union(&chars(".'-").difference(&stops));
        let numeral = Expr::concat([
            Expr::class(digits.union(&chars(".,").difference(&stops))).star(),
            Expr::class(digits.clone()),
        ]);
        cores.extend([
            (Expr::concat([Expr::literal("-").optional(), numeral]), 0.5),
            (run(&self.cased(&letters, "a-z")), 0.35),
            (run(&self.cased(&letters, "A-Z")), 0.25),
            (Expr::concat([Expr::class(self.cased(&letters, "A-Z")), Expr::class(self.word.clone()).star()]), 0.4),
            (run(&letters), 0.35),
            (run(self.word), if has_letter(self.values.first().unwrap_or(&"")) { 0.3 } else { 0.7 }),
            (run(&name), 0.6),
            (run(&solid.difference(&stops)), 0.6 + wide / 2.0),
            (run(&digits.complement().difference(&stops)), 1.0),
            (run(&CharSet::any()), 0.7 + wide),
            (self.shape(), if self.is_kept && seen.intersects(&letters) { 0.9 } else { 0.45 }),
            (Expr::concat([Expr::class(self.cased(&letters, "A-Z")), run(&self.cased(&letters, "a-z"))]), 0.4),
        ]);
        cores.extend(seen.single().map(|_| (run(&seen), 0.2)));
        cores.extend((!self.is_kept).then(|| (Expr::class(CharSet::any()).star(), 0.75 + wide)));
        let closer = self.neighbours.1.filter(|&c| stops.contains(c));
        let opener = self.neighbours.0.filter(|&c| stops.contains(c) && c != ' ');
        cores.extend(
            [closer, opener].into_iter().flatten().map(|c| (run(&CharSet::from_iter([c]).complement()), 0.5 + wide)),
        );
        if self.values.iter().all(|value| is_balanced(value)) {
            let around = BRACKETS
                .into_iter()
                .find(|pair| self.neighbours.0 == Some(pair.0) || self.neighbours.1 == Some(pair.1));
            let pair = around.or((self.neighbours.1 == Some(',')).then_some(BRACKETS[0]));
            let is_listed = self.neighbours.0 == Some(' ') || self.neighbours.1 == Some(',');
            cores.extend(pair.map(|pair| (argument(pair, &chars(if is_listed { "," } else { "" })), 0.55 + wide)));
        }
        cores
    }

    /// The members of `letters` in the case of `range`. Caseless letters count as lowercase.
    fn cased(&self, letters: &CharSet, range: &str) -> CharSet {
        static CAPITALS: std::sync::LazyLock<CharSet> = std::sync::LazyLock::new(|| CharSet::from_syntax(r"\p{Lu}"));
        if range == "A-Z" { letters.intersection(&CAPITALS) } else { letters.difference(&CAPITALS) }
    }

    /// The first value with its punctuation, and any number or word in place of each of its own that varies.
    fn shape(&self) -> Expr {
        let first = self.values.first().copied().unwrap_or_default();
        let row: Vec<_> = tokenize(first).collect();
        let is_alone = self.values.len() == 1 && !first.contains(|c: char| c.is_ascii_digit());
        Expr::concat(row.chunk_by(|a, b| a.class.is_alphanumeric() && b.class.is_alphanumeric()).map(|run| {
            let text = crate::text::lexer::Token::join(run);
            match run {
                [only] if only.class == TokenClass::Digits => Expr::class(CharSet::digits()).plus(),
                _ if !run[0].class.is_alphanumeric() => Expr::literal(text),
                _ if !is_alone && !self.is_kept && self.values.iter().all(|own| own.contains(text)) => {
                    Expr::literal(text)
                }
                _ => Expr::class(self.word.clone()).plus(),
            }
        }))
    }
}

/// The punctuation that all of `values` start and end with: all of it, then less.
fn frames<'a>(values: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let Some(first) = values.first() else { return Vec::new() };
    let is_mark = |c: char| !c.is_alphanumeric();
    let head = values.iter().map(|value| measure_common_affixes(first, value).0).min().unwrap_or(0);
    let prefix = &first[..head - first[..head].trim_start_matches(is_mark).len()];
    let rest = &first[prefix.len()..];
    let mut suffix = &rest[rest.trim_end_matches(is_mark).len()..];
    while !values.iter().all(|value| value[prefix.len()..].ends_with(suffix)) {
        suffix = &suffix[suffix.ceil_char_boundary(1)..];
    }
    let mut frames = vec![(prefix, suffix), ("", suffix), (prefix, ""), ("", "")];
    // A call's own closing bracket is part of the value.
    if is_balanced(first) && !is_balanced(&first[prefix.len()..first.len() - suffix.len()]) {
        frames.reverse();
    }
    let mut seen = Vec::new();
    frames.retain(|frame| !seen.contains(frame) && (seen.push(*frame), true).1);
    frames
}

/// Whether a filling is an [`argument`]. No other repeats a choice.
pub(super) fn is_argument(filling: &Expr) -> bool {
    matches!(filling.kind(), ExprKind::Repeat { body, max: None, .. } if matches!(body.kind(), ExprKind::Alternation(_)))
}

/// Text in which these brackets pair up, and which has none of `stops` outside them.
fn argument((open, close): (char, char), stops: &CharSet) -> Expr {
    let brackets = CharSet::from_iter([open, close]);
    let bracketed = |inside: Expr| Expr::concat([Expr::literal(open), inside.star(), Expr::literal(close)]);
    let plain = Expr::class(brackets.complement());
    let inside = (1..NESTING).fold(plain.clone(), |inner, _| Expr::alternation([plain.clone(), bracketed(inner)]));
    Expr::alternation([Expr::class(brackets.union(stops).complement()), bracketed(inside)]).plus()
}
