//! Validates user-defined patterns.

use super::parse::parse_pattern;
use crate::error::Error;
use crate::limits;
use crate::regex::backtracking;
use crate::regex::expr::{Expr, Regex};

/// The maximum number of characters and classes in a pattern after unrolling counted repetitions, as engines do.
const MAX_UNROLLED_SIZE: u64 = 10_000;

/// A named, user-defined pattern.
#[derive(Debug, Clone, PartialEq)]
pub struct UserPattern {
    /// The pattern name, also used for capture groups.
    pub name: String,
    /// The parsed regex.
    pub expr: Expr,
}

impl UserPattern {
    /// Validates `name` and parses `regex`. `\d`, `\w` and `\s` are ASCII-only. Leading and trailing anchors are
    /// ignored.
    pub fn new(name: &str, regex: &str) -> Result<Self, Error> {
        let expr = validate_pattern(name, regex).map_err(|reason| Error::Pattern { name: name.to_owned(), reason })?;
        Ok(Self { name: name.to_owned(), expr })
    }
}

fn validate_pattern(name: &str, regex: &str) -> Result<Expr, String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(is_allowed) {
        return Err("the name must start with a letter and contain only ASCII letters, digits, _ and -".to_owned());
    }
    if regex.len() > limits::MAX_PATTERN_BYTES {
        return Err(format!("the regex exceeds the limit of {} bytes", limits::MAX_PATTERN_BYTES));
    }
    let expr = parse_pattern(regex)?;
    if expr.is_nullable() {
        return Err("the regex matches the empty string, so it would match at every position".to_owned());
    }
    if expr.unrolled_size() > MAX_UNROLLED_SIZE {
        return Err(format!("the unrolled repetitions exceed the limit of {MAX_UNROLLED_SIZE} characters"));
    }
    let regex = Regex::line(expr);
    backtracking::check(&regex).map_err(|risk| risk.to_string())?;
    Ok(regex.body)
}
