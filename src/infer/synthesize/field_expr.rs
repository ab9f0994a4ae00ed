//! Chooses the expression for a field: an enumeration, a pattern, a number or a run of one class.

use super::field::{FieldContext, VariableField};
use super::restriction::PartStyle;
use super::restriction::Restriction::{Enumerated, ObservedClasses, ObservedRanges, Prefix, Validated};
use super::{class_run, number, positional, words};
use crate::patterns::Pattern;
use crate::regex::expr::{CharSet, Expr, ExprKind};
use crate::regex::matcher::interpreter::is_full_match;
use crate::text::lexer::tokenize;
use crate::text::numeral::Numeral;

impl VariableField<'_> {
    pub(super) fn build_expr(&self, style: PartStyle, context: &FieldContext) -> Expr {
        let is_constant = style.has(ObservedClasses)
            && self.values.len() == 1
            && self.count_occurrences() > 1
            && self.pattern.is_none();
        // An emoji may be several characters, so it cannot be a member of a class.
        let is_emoji = !self.alphabet.has_alphanumerics()
            && !self.alphabet.is_ascii()
            && self.values.iter().all(|value| tokenize(value).count() == 1);
        if style.has(Enumerated) || is_constant || is_emoji {
            return Expr::one_of(&self.values);
        }
        if let Some(pattern) = self.pattern {
            let is_word = self.alphabet.is_alphanumeric() && !matches!(pattern, Pattern::User(_));
            let enumeration = words::build_enumeration(self, style).filter(|_| is_word && pattern.is_free_form());
            return enumeration.unwrap_or_else(|| self.build_pattern_expr(pattern, style, context));
        }
        if self.is_numeric {
            let numerals: Vec<Numeral<'_>> = self.values.iter().filter_map(|value| Numeral::parse(value)).collect();
            return number::build_number_expr(self, &numerals, style, context);
        }
        let is_plain = !style.is_loose && self.alphabet.is_alphanumeric();
        (is_plain.then(|| words::build_repeated_substring(&self.values)).flatten())
            .or_else(|| words::build_enumeration(self, style))
            .or_else(|| positional::build_per_character(self, style))
            .unwrap_or_else(|| class_run::build_class_run(self, style, context))
    }

    fn build_pattern_expr(&self, pattern: Pattern<'_>, style: PartStyle, context: &FieldContext) -> Expr {
        let matches_all = |expr: &Expr| self.values.iter().all(|value| is_full_match(expr, value));
        let validated = || style.has(Validated).then(|| pattern.range_checked_expr()).flatten().filter(matches_all);
        let restricted = (style.has(ObservedRanges).then(|| positional::build_per_character(self, style)).flatten())
            .or_else(|| style.has(Prefix).then(|| positional::build_per_token(&self.values)).flatten())
            .or_else(validated)
            .or_else(|| positional::build_per_character(self, style));
        match restricted {
            Some(expr) => expr,
            None if !pattern.is_free_form() => pattern.expr().clone(),
            None if style.is_loose => class_run::build_class_run(self, style, context),
            None => remove_chars(
                pattern.expr(),
                &self.filter_absent_chars(&context.terminators).filter(|&terminator| terminator != '.').collect(),
            ),
        }
    }
}

/// Returns `expr` with `terminators` removed from its character classes.
fn remove_chars(expr: &Expr, terminators: &CharSet) -> Expr {
    match expr.kind() {
        ExprKind::Class(set) if set.intersects(terminators) && !set.is_subset(terminators) => {
            Expr::class(set.difference(terminators))
        }
        _ => expr.map_children(|child| remove_chars(child, terminators)),
    }
}
