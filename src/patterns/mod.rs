//! Named patterns, such as dates and IP addresses, and their matches in a line.

mod lattice;
mod library;
mod parse;
mod user;

pub(crate) use self::lattice::TokenLattice;
use self::library::{BUILT_IN_PATTERNS, BuiltInPattern};
pub(crate) use self::parse::parse_pattern;
pub use self::user::UserPattern;
use crate::regex::expr::Expr;
use crate::regex::matcher::interpreter::is_full_match;

/// A built-in or user-defined pattern.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Pattern<'a> {
    BuiltIn(&'static BuiltInPattern),
    User(&'a UserPattern),
}

/// Returns the most specific pattern that fully matches all `values`. `user_patterns` take precedence.
pub(crate) fn recognize_pattern<'a>(values: &[&str], user_patterns: &'a [UserPattern]) -> Option<Pattern<'a>> {
    let first = values.first()?;
    let matches_all = |expr: &Expr| values.iter().all(|value| is_full_match(expr, value));
    if let Some(pattern) = user_patterns.iter().find(|pattern| matches_all(&pattern.expr)) {
        return Some(Pattern::User(pattern));
    }
    library::find_candidates(first)
        .find(|&index| matches_all(BUILT_IN_PATTERNS[index].recognizer_expr()))
        .map(|i| Pattern::BuiltIn(&BUILT_IN_PATTERNS[i]))
}

impl<'a> Pattern<'a> {
    /// Returns the name used for capture groups. All variants of one pattern, such as `date`, have the same name.
    pub(crate) fn name(self) -> &'a str {
        match self {
            Self::BuiltIn(pattern) => pattern.name,
            Self::User(pattern) => &pattern.name,
        }
    }

    /// Returns the idiomatic expression to use in an inferred regex.
    pub(crate) fn expr(self) -> &'a Expr {
        match self {
            Self::BuiltIn(pattern) => pattern.output_expr(),
            Self::User(pattern) => &pattern.expr,
        }
    }

    /// Returns the recognizer of the most general variant with the same name that matches all `values`.
    pub(crate) fn get_widest_recognizer(self, values: &[&str]) -> &'a Expr {
        let Self::BuiltIn(pattern) = self else { return self.recognizer_expr() };
        let variants = BUILT_IN_PATTERNS.iter().filter(|variant| variant.name == pattern.name);
        let mut recognizers = variants.map(BuiltInPattern::recognizer_expr);
        recognizers
            .rfind(|expr| values.iter().all(|value| is_full_match(expr, value)))
            .unwrap_or(pattern.recognizer_expr())
    }

    /// Returns the expression that also validates numeric ranges, such as months from 1 to 12, if there is one.
    pub(crate) fn range_checked_expr(self) -> Option<Expr> {
        match self {
            Self::BuiltIn(pattern) => pattern.range_checked_expr(),
            Self::User(_) => None,
        }
    }

    /// Returns the expression that recognizes the pattern's values.
    pub(crate) fn recognizer_expr(self) -> &'a Expr {
        match self {
            Self::BuiltIn(pattern) => pattern.recognizer_expr(),
            Self::User(pattern) => &pattern.expr,
        }
    }

    /// Whether the pattern has no fixed format, like a path, so that a more specific expression may be preferable.
    pub(crate) fn is_free_form(self) -> bool {
        matches!(self, Self::BuiltIn(pattern) if pattern.is_free_form)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_widest_recognizer_is_a_variant_that_matches_the_values() {
        for (value, other) in [("2024-03-09", "1999-12-31"), ("0a:1b:2c:3d:4e:5f", "0A:1B:2C:3D:4E:5F")] {
            let recognizer = recognize_pattern(&[value], &[]).unwrap().get_widest_recognizer(&[value]);
            assert!(is_full_match(recognizer, other), "{value}");
        }
    }
}
