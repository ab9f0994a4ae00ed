//! Ways to read a line as symbols, and to write a symbol as a regex.

use rustc_hash::FxHashSet;

use crate::budget::Budget;
use crate::regex::expr::{CharSet, Expr};

/// Names that no piece of a line has, as they mix letters and brackets.
const VARIABLE: &str = "<variable>";
const SPACES: &str = "<spaces>";
const CLASSES: [(&str, char, char); 3] = [("<digit>", '0', '9'), ("<upper>", 'A', 'Z'), ("<lower>", 'a', 'z')];

/// What counts as one symbol.
pub(super) enum Symbols<'a> {
    /// Runs of letters and digits, runs of spaces, and other characters. Runs are alike, but for these keywords.
    Tokens(FxHashSet<&'a str>),
    /// Characters, of which the digits are alike, and so are the ASCII letters of one case.
    Classes,
    Characters,
}

impl<'a> Symbols<'a> {
    /// Tokens, whose keywords are the words that every line has.
    pub(super) fn shared_words(lines: &[&'a str], budget: &Budget) -> Self {
        let words = |line| tokens(line).filter(|token| is_word(token)).collect::<FxHashSet<_>>();
        Self::Tokens(in_time(lines, budget).map(words).reduce(|shared, more| &shared & &more).unwrap_or_default())
    }

    /// Tokens, whose keywords are the words that any line has.
    pub(super) fn all_words(lines: &[&'a str], budget: &Budget) -> Self {
        Self::Tokens(in_time(lines, budget).flat_map(tokens).filter(|token| is_word(token)).collect())
    }

    /// Tokens, with everything in the lines a keyword.
    pub(super) fn all_tokens(lines: &[&'a str], budget: &Budget) -> Self {
        Self::Tokens(in_time(lines, budget).flat_map(tokens).collect())
    }

    /// The name and the text of each symbol of `line`.
    pub(super) fn read<'t>(&self, line: &'t str) -> Vec<(&'t str, &'t str)> {
        let characters = line.split_inclusive(|_| true);
        match self {
            Self::Tokens(keywords) => tokens(line).map(|token| (token_name(token, keywords), token)).collect(),
            Self::Classes => characters.map(|text| (class_name(text), text)).collect(),
            Self::Characters => characters.map(|text| (text, text)).collect(),
        }
    }
}

/// A regex for the symbol `name` in a place where it stood for `texts`, which are distinct.
pub(super) fn spell(name: &str, texts: &[&str]) -> Expr {
    if let Some(&(_, first, last)) = CLASSES.iter().find(|class| class.0 == name) {
        return Expr::class(CharSet::from_ranges([(first, last)]));
    }
    match (name, texts) {
        (SPACES | VARIABLE, [only]) if !only.contains(char::is_numeric) => Expr::literal(*only),
        (SPACES, _) => Expr::literal(" ").plus(),
        (VARIABLE, _) => {
            Expr::class(narrowest_class(&texts.concat().chars().collect::<FxHashSet<_>>().into_iter().collect())).plus()
        }
        _ => Expr::literal(name),
    }
}

fn in_time<'a>(lines: &[&'a str], budget: &Budget) -> impl Iterator<Item = &'a str> {
    lines.iter().copied().take_while(|_| budget.check().is_ok())
}

fn narrowest_class(seen: &CharSet) -> CharSet {
    let hexadecimal = CharSet::from_ranges([('0', '9'), ('a', 'f')]);
    let ladder = [
        CharSet::digits(),
        CharSet::from_ranges([('a', 'z')]),
        CharSet::from_ranges([('A', 'Z')]),
        CharSet::from_ranges([('A', 'Z'), ('a', 'z')]),
        hexadecimal,
        CharSet::word(),
    ];
    ladder.into_iter().find(|class| seen.is_subset(class)).unwrap_or_else(|| CharSet::from_syntax(r"[\w\p{N}]"))
}

fn token_name<'t>(token: &'t str, keywords: &FxHashSet<&str>) -> &'t str {
    match token {
        _ if keywords.contains(token) => token,
        _ if token.starts_with(' ') => SPACES,
        _ if token.starts_with(is_word_character) => VARIABLE,
        _ => token,
    }
}

fn class_name(character: &str) -> &str {
    let class = CLASSES.iter().find(|&&(_, first, last)| character.starts_with(|c| (first..=last).contains(&c)));
    class.map_or(character, |class| class.0)
}

fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let after = match first {
            ' ' => rest.trim_start_matches(' '),
            _ if is_word_character(first) => rest.trim_start_matches(is_word_character),
            _ => &rest[first.len_utf8()..],
        };
        let token = &rest[..rest.len() - after.len()];
        rest = after;
        Some(token)
    })
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_word(token: &str) -> bool {
    token.chars().all(|c| c.is_alphabetic() || c == '_')
}
