//! Synthesizes the regex for the values of one column.

use crate::infer::candidates::lines::LineSearchSpace;
use crate::infer::synthesize;
use crate::infer::synthesize::{SynthesisOptions, ValueContext};
use crate::regex::expr::length::estimate_rendered_length;
use crate::regex::expr::{CharSet, Expr};
use crate::text::lexer::is_word_char;
use crate::text::sample::sort_distinct;

/// If rejecting values makes a column's regex longer than this, it is synthesized again without rejecting them.
const MAX_COLUMN_REGEX_LENGTH: usize = 200;

/// The values that a column's regex must match, and those that it must reject.
#[derive(Clone)]
pub(super) struct ColumnValues<'f, 'a> {
    pub space: &'f LineSearchSpace<'f, 'a>,
    pub values: Vec<&'a str>,
    pub rejected: Vec<&'a str>,
    pub context: ValueContext<'a>,
}

impl<'a> ColumnValues<'_, 'a> {
    pub fn map(&self, transform: impl Fn(&'a str) -> Option<&'a str>) -> Self {
        let values = sort_distinct(self.values.iter().filter_map(|value| transform(value)));
        let rejected = self.rejected.iter().filter_map(|text| transform(text)).filter(|text| !values.contains(text));
        Self { rejected: sort_distinct(rejected), values, ..*self }
    }

    pub fn build_with_affixes(&self, prefix: &str, suffix: &str, build: impl Fn(&Self) -> Expr) -> Expr {
        if prefix.is_empty() && suffix.is_empty() {
            return build(self);
        }
        let suffix =
            if self.values.iter().all(|value| value.len() >= prefix.len() + suffix.len()) { suffix } else { "" };
        let inner = build(&self.map(|text| text.strip_prefix(prefix)?.strip_suffix(suffix)));
        self.wrap_in_capture(Expr::concat([Expr::literal(prefix), inner.without_captures(), Expr::literal(suffix)]))
    }

    pub fn synthesize(&self) -> Expr {
        if self.values.contains(&"") {
            let non_empty = self.map(|text| Some(text).filter(|text| !text.is_empty()));
            return if non_empty.values.is_empty() {
                Expr::empty()
            } else {
                synthesize::make_optional(non_empty.synthesize())
            };
        }
        let input = self.space.input;
        let options = SynthesisOptions { context: Some(self.context), ..input.to_synthesis_options() };
        let rejected: Vec<&str> = self.rejected.iter().copied().filter(|text| !text.is_empty()).collect();
        let expr = synthesize::synthesize_field(&self.values, &rejected, options, input.budget).expr;
        let is_too_long =
            !rejected.is_empty() && self.values.len() > 1 && estimate_rendered_length(&expr) > MAX_COLUMN_REGEX_LENGTH;
        if is_too_long { Self { rejected: Vec::new(), ..self.clone() }.synthesize() } else { expr }
    }

    /// Builds a regex for any text, excluding the punctuation character that follows if no value contains it.
    pub fn build_free_text(&self) -> Expr {
        let next = self.context.after.chars().next().filter(|&next| !is_word_char(next) && next != ' ');
        let delimiter: CharSet =
            next.filter(|&next| self.values.iter().all(|value| !value.contains(next))).into_iter().collect();
        Expr::class(delimiter.complement()).repeat(u32::from(!self.values.contains(&"")), None)
    }

    pub fn wrap_in_capture(&self, expr: Expr) -> Expr {
        let has_space = self.values.iter().any(|value| value.contains(' '));
        expr.capture(
            synthesize::find_preceding_key(self.context.before)
                .unwrap_or_else(|| if has_space { "text" } else { "name" }.to_owned()),
        )
    }
}
