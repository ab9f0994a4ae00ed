//! Builds the expression for a numeric field.

use super::field::{FieldContext, VariableField, compute_width_range};
use super::integer_range::build_integer_range;
use super::positional::{build_observed_ranges, concat_classes, find_common_prefix};
use super::restriction::PartStyle;
use super::restriction::Restriction::{
    AdjacentWidths, NoLeadingZero, ObservedClasses, ObservedRanges, Prefix, SameWidth, Suffix,
};
use crate::regex::expr::{CharSet, Expr};
use crate::text::numeral::Numeral;

pub(super) fn build_number_expr(
    field: &VariableField<'_>,
    numerals: &[Numeral<'_>],
    style: PartStyle,
    context: &FieldContext,
) -> Expr {
    let column = |part: for<'a> fn(&Numeral<'a>) -> &'a str| numerals.iter().map(part).collect::<Vec<_>>();
    let (integer_parts, fractions, exponents) = (column(|n| n.integer), column(|n| n.fraction), column(|n| n.exponent));
    let is_integer = fractions.iter().chain(&exponents).all(|part| part.is_empty());
    let integer_part = build_optional_part(&integer_parts, |integer_parts| {
        if integer_parts.iter().any(|integer_part| integer_part.contains(',')) {
            let is_always_grouped =
                style.has(ObservedClasses) && integer_parts.iter().all(|integer_part| integer_part.contains(','));
            let is_mixed =
                integer_parts.iter().any(|integer_part| integer_part.len() > 3 && !integer_part.contains(','));
            let groups =
                Expr::concat([Expr::literal(","), repeat_digits(3, Some(3))]).repeat(is_always_grouped.into(), None);
            match is_mixed && style.has(ObservedClasses) {
                true => Expr::alternation([Expr::concat([repeat_digits(1, Some(3)), groups]), repeat_digits(4, None)]),
                false => Expr::concat([repeat_digits(1, (!is_mixed).then_some(3)), groups]),
            }
        } else {
            let is_fixed = is_zero_padded(integer_parts) || (field.is_digits() && is_identifier(field, context));
            // A number with a sign or a decimal point is a quantity, whose width is not significant.
            build_integer(
                integer_parts,
                is_fixed,
                if field.is_digits() { style } else { style.without(SameWidth).without(AdjacentWidths) },
            )
        }
    });
    let fraction = build_optional_part(&fractions, |fractions| {
        // A trailing zero indicates a fixed precision, and two decimal digits indicate a currency amount.
        let (width, count) = (fractions[0].len(), fractions.len());
        let has_trailing_zero = fractions.iter().any(|fraction| fraction.ends_with('0'));
        let is_fixed = (width == 2 && count > 1) || (has_trailing_zero && width > 1) || count >= 8;
        Expr::concat([Expr::literal("."), build_digit_run(fractions, is_fixed, style)])
    });
    let exponent = build_optional_part(&exponents, |exponents| {
        let letters = Expr::class(exponents.iter().flat_map(|exponent| exponent.chars().take(1)).collect());
        let signs: Vec<&str> =
            exponents.iter().map(|e| e[1..].trim_end_matches(|c: char| c.is_ascii_digit())).collect();
        let sign = Expr::class("+-".chars().collect());
        let is_signed = signs.iter().all(|sign| !sign.is_empty()) && signs.contains(&"+");
        Expr::concat([letters, if is_signed { sign } else { sign.optional() }, repeat_digits(1, None)])
    });
    let fraction =
        if style.is_loose && !is_integer && !integer_parts.contains(&"") { fraction.optional() } else { fraction };
    Expr::concat([build_sign(&column(|n| n.sign), style), integer_part, fraction, exponent])
}

/// Whether the values of `field`, if they have equal widths, are identifiers and not quantities.
fn is_identifier(field: &VariableField<'_>, context: &FieldContext) -> bool {
    let (width, count) = (field.get_width_range().0, field.values.len());
    let is_year = |value: &&str| width == 4 && (value.starts_with("19") || value.starts_with("20"));
    let min_value_count = match width {
        _ if field.values.iter().all(is_year) && (field.count_occurrences() > 1 || context.is_in_fixed_width_code) => 1,
        1 if context.is_in_fixed_width_code => 4,
        _ if context.is_in_fixed_width_code => 1,
        _ if context.is_in_line => usize::MAX,
        ..=2 => 10,
        _ if context.is_in_sentence || context.is_among_quantities => 8,
        3 => 4,
        _ => 3,
    };
    count >= min_value_count
}

pub(super) fn is_zero_padded(values: &[&str]) -> bool {
    values.iter().any(|value| value.len() > 1 && value.starts_with('0'))
}

/// Applies `build_part` to the non-empty `parts`. The result is optional if some `parts` are empty.
fn build_optional_part(parts: &[&str], build_part: impl Fn(&[&str]) -> Expr) -> Expr {
    let present: Vec<&str> = parts.iter().copied().filter(|part| !part.is_empty()).collect();
    match present.len() {
        0 => Expr::empty(),
        count if count == parts.len() => build_part(&present),
        _ => build_part(&present).optional(),
    }
}

fn build_sign(signs: &[&str], style: PartStyle) -> Expr {
    let sign_class =
        build_optional_part(signs, |signs| Expr::class(signs.iter().flat_map(|sign| sign.chars()).collect()));
    // Fewer than eight negative numbers are not enough evidence that the sign is required.
    let is_all_negative = signs.iter().all(|&sign| sign == "-");
    if style.is_loose || (is_all_negative && !style.has(ObservedClasses) && signs.len() < 8) {
        sign_class.optional()
    } else {
        sign_class
    }
}

fn build_integer(values: &[&str], is_fixed: bool, style: PartStyle) -> Expr {
    let (min_width, max_width) = compute_width_range(values);
    let has_equal_widths = min_width == max_width;
    let numbers: Vec<u64> = values.iter().filter(|_| max_width < 16).filter_map(|value| value.parse().ok()).collect();
    let observed_range = numbers.iter().min().zip(numbers.iter().max());
    let (lower_bound, upper_bound) =
        observed_range.map(|(&min, &max)| style.compute_bounds(min, max)).unwrap_or_default();
    if style.has(ObservedRanges) && has_equal_widths {
        let first_free = find_common_prefix(values).len();
        let class = |index: usize| {
            if index <= first_free {
                build_observed_ranges(values.iter().map(|value| &value[index..=index]))
            } else {
                CharSet::digits()
            }
        };
        return concat_classes((0..max_width).map(class));
    }
    let fits_width = |upper_bound: u64| upper_bound.to_string().len() <= max_width;
    let is_fixed_width =
        has_equal_widths && (is_zero_padded(values) || style.has(SameWidth)) && upper_bound.is_none_or(fits_width);
    if (lower_bound.is_some() || upper_bound.is_some()) && (is_fixed_width || !is_zero_padded(values)) {
        let lower_bound = lower_bound.unwrap_or(u64::from(style.has(NoLeadingZero) && !numbers.contains(&0)));
        return build_integer_range(lower_bound, upper_bound, is_fixed_width.then_some(max_width));
    }
    if let Some(suffix) = build_common_suffix(values).filter(|_| style.has(Suffix)) {
        return Expr::concat([repeat_digits(0, None), suffix]);
    }
    if let Some(expr) = style.build_width_alternation(&Expr::class(CharSet::digits()), values) {
        return expr;
    }
    let prefix = if style.has(Prefix) { find_common_prefix(values) } else { "" };
    let starts_with_zero = values.iter().any(|value| value.starts_with('0'));
    if prefix.is_empty() && style.has(NoLeadingZero) && !is_zero_padded(values) {
        let rest: Vec<&str> = values.iter().map(|value| &value[1..]).collect();
        let rest = if has_equal_widths && (is_fixed || style.has(SameWidth)) {
            build_digit_run(&rest, true, style)
        } else {
            build_restricted_digits(&rest, (0, None), style)
        };
        let positive = Expr::concat([Expr::class(CharSet::from_ranges([('1', '9')])), rest]);
        return if starts_with_zero { Expr::alternation([Expr::literal("0"), positive]) } else { positive };
    }
    let rest: Vec<&str> = values.iter().map(|value| &value[prefix.len()..]).collect();
    Expr::concat([Expr::literal(prefix), build_digit_run(&rest, is_fixed || !prefix.is_empty(), style)])
}

/// Returns the common suffix of `values`, or otherwise the class of even digits if all `values` are even.
fn build_common_suffix(values: &[&str]) -> Option<Expr> {
    let shared = (1..=values[0].len()).map(|length| &values[0][values[0].len() - length..]);
    let shared = shared.take_while(|end| values.iter().all(|value| value.ends_with(end))).last();
    let even = ['0', '2', '4', '6', '8'];
    shared
        .map(Expr::literal)
        .or_else(|| values.iter().all(|value| value.ends_with(even)).then(|| Expr::class(even.into_iter().collect())))
}

/// Returns a run of digits, whose count is exact if `is_fixed` and all `values` have the same width.
fn build_digit_run(values: &[&str], is_fixed: bool, style: PartStyle) -> Expr {
    let (min_width, max_width) = compute_width_range(values);
    let is_fixed = is_fixed && min_width == max_width && !style.is_loose;
    build_restricted_digits(
        values,
        if is_fixed { (min_width, Some(max_width)) } else { (min_width.min(1), None) },
        style,
    )
}

fn build_restricted_digits(values: &[&str], default_bounds: (usize, Option<usize>), style: PartStyle) -> Expr {
    let (min, max) = style.choose_repeat_bounds(compute_width_range(values), default_bounds);
    repeat_digits(min, max)
}

fn repeat_digits(min: u32, max: Option<u32>) -> Expr {
    Expr::class(CharSet::digits()).repeat(min, max)
}
