//! Converts a solved structure to an expression.

use super::ValueContext;
use super::capture_names::find_preceding_key;
use super::column::ColumnValue;
use super::field::{FieldContext, ValuePart, VariableField};
use super::number::is_zero_padded;
use super::restriction::PartStyle;
use super::restriction::Restriction::MinLength;
use super::structure::{ListStructure, ValueStructure};
use crate::regex::expr::{Expr, ExprKind};

/// The minimum number of observed lists of equal length for that length to be treated as fixed.
const MIN_LISTS_FOR_FIXED_LENGTH: usize = 3;

/// A structure whose leaves are literals and fields.
pub(super) type SolvedStructure<'a> = ValueStructure<ValuePart<'a>>;

/// Counts the slots of `structure`: its fields and lists, each of which has its own style.
pub(super) fn count_style_slots(structure: &SolvedStructure<'_>) -> usize {
    let mut count = 0;
    structure.visit_nodes(&mut |node| {
        count += usize::from(matches!(node, ValueStructure::Part(ValuePart::Field(_)) | ValueStructure::List(_)))
    });
    count
}

/// Returns the expression for `structure`. `styles` yields the style of each slot, from left to right.
pub(super) fn build_expr(
    structure: &SolvedStructure<'_>,
    styles: &mut dyn Iterator<Item = PartStyle>,
    value_context: Option<ValueContext<'_>>,
) -> Expr {
    let texts = || structure.collect_parts().into_iter().map(ValuePart::get_sample_text);
    let is_in_sentence =
        texts().any(|text| text.contains(' ')) && texts().any(|text| text.contains(char::is_lowercase));
    let is_quantity = |part: &&ValuePart<'_>| match part {
        ValuePart::Field(field) => field.is_digits() && field.get_width_range().0 < field.get_width_range().1,
        ValuePart::Text(_) => false,
    };
    let is_among_quantities = structure.collect_parts().iter().any(is_quantity);
    let context = FieldContext {
        is_whole_value: matches!(structure, ValueStructure::Part(_)) && value_context.is_none(),
        is_in_sentence: is_in_sentence || value_context.is_some(),
        is_in_line: value_context.is_some(),
        terminators: value_context
            .and_then(|value_context| value_context.after.chars().next())
            .filter(|c| !c.is_alphanumeric())
            .into_iter()
            .collect(),
        is_among_quantities,
        ..FieldContext::default()
    };
    ExprBuilder {
        styles,
        preceding_text: value_context.map_or("", |value_context| value_context.before).to_owned(),
        emits_captures: true,
    }
    .build_node(structure, &context)
}

struct ExprBuilder<'s> {
    styles: &'s mut dyn Iterator<Item = PartStyle>,
    /// The literal text since the last variable part, from which the next capture name is derived.
    preceding_text: String,
    /// False inside a list, where a group would capture only the last item.
    emits_captures: bool,
}

impl ExprBuilder<'_> {
    fn build_node(&mut self, structure: &SolvedStructure<'_>, context: &FieldContext) -> Expr {
        match structure {
            ValueStructure::Part(ValuePart::Text(ColumnValue { text, .. })) => {
                self.preceding_text.push_str(text);
                Expr::literal(*text)
            }
            ValueStructure::Part(ValuePart::Field(field)) => self.build_field(field, context),
            ValueStructure::Sequence(parts) => self.build_sequence(parts, context),
            ValueStructure::Optional(body) => {
                let expr = make_optional(self.build_node(body, context));
                self.preceding_text.clear();
                expr
            }
            ValueStructure::Union(branches) => {
                let preceding_text = self.preceding_text.clone();
                let branches: Vec<Expr> = (branches.iter())
                    .map(|branch| {
                        self.preceding_text.clone_from(&preceding_text);
                        self.build_node(branch, context)
                    })
                    .collect();
                Expr::alternation(branches)
            }
            ValueStructure::List(list) => self.build_list(list, false, context),
        }
    }

    fn build_field(&mut self, field: &VariableField<'_>, context: &FieldContext) -> Expr {
        let expr = field.build_expr(self.styles.next().unwrap_or_default(), context);
        if field.is_whitespace() {
            self.preceding_text.push(' ');
            return expr;
        }
        self.add_capture(expr, field.get_type_name(), field.pattern.is_some())
    }

    /// Wraps `expr` in a capture named after the preceding key, or otherwise `type_name`. If `is_pattern`, only a key
    /// followed by `=` or `:` is used.
    fn add_capture(&mut self, expr: Expr, type_name: &str, is_pattern: bool) -> Expr {
        let preceding_text = std::mem::take(&mut self.preceding_text);
        if !self.emits_captures || matches!(expr.kind(), ExprKind::Literal(_)) {
            return expr;
        }
        let key = find_preceding_key(&preceding_text)
            .filter(|_| !is_pattern || preceding_text.trim_end_matches([' ', '"']).ends_with(['=', ':']));
        expr.capture(key.unwrap_or_else(|| type_name.replace('-', "_")))
    }

    fn build_sequence(&mut self, parts: &[SolvedStructure<'_>], context: &FieldContext) -> Expr {
        let mut exprs: Vec<Expr> = Vec::new();
        let is_delimiter = |part: &SolvedStructure<'_>| match part {
            ValueStructure::Part(ValuePart::Text(ColumnValue { text, .. })) => {
                text.contains([',', ';', '=', '|', '\t']) || (context.is_in_sentence && text.contains(' '))
            }
            _ => false,
        };
        let mut rest = parts;
        for segment in parts.split_inclusive(is_delimiter) {
            let is_in_fixed_width_code = is_fixed_width_code(segment, context)
                || (context.is_in_fixed_width_code && segment.len() == parts.len());
            for part in segment {
                rest = &rest[1..];
                let inner_context = FieldContext {
                    terminators: find_terminators(rest, context),
                    is_in_fixed_width_code,
                    is_whole_value: false,
                    ..context.clone()
                };
                let expr = match part {
                    ValueStructure::List(list) => {
                        let has_leading_separator = strip_trailing_separator(&mut exprs, list);
                        self.build_list(list, has_leading_separator, &inner_context)
                    }
                    _ => self.build_node(part, &inner_context),
                };
                exprs.push(expr);
            }
        }
        Expr::concat(exprs)
    }

    /// Returns `item(?:separator item)*`, or `(?:separator item)+` if `has_leading_separator`.
    fn build_list(
        &mut self,
        list: &ListStructure<ValuePart<'_>>,
        has_leading_separator: bool,
        context: &FieldContext,
    ) -> Expr {
        let style = self.styles.next().unwrap_or_default();
        let (preceding_text, emits_captures) =
            (std::mem::take(&mut self.preceding_text), std::mem::replace(&mut self.emits_captures, false));
        let mut separators = find_terminators(std::slice::from_ref(&list.separator), &FieldContext::default());
        separators.extend(&context.terminators);
        let inner_context = FieldContext {
            terminators: separators.clone(),
            separators,
            is_whole_value: false,
            is_in_fixed_width_code: false,
            ..context.clone()
        };
        let (item, separator) =
            (self.build_node(&list.item, &inner_context), self.build_node(&list.separator, &FieldContext::default()));
        (self.preceding_text, self.emits_captures) = (preceding_text, emits_captures);

        let (min_items, max_items) = list.length_range;
        let is_fixed = min_items == max_items && list.list_count >= MIN_LISTS_FOR_FIXED_LENGTH && !style.is_loose;
        let default_bounds = if is_fixed {
            (min_items, Some(max_items))
        } else {
            (if min_items > 1 && list.list_count >= MIN_LISTS_FOR_FIXED_LENGTH { 2 } else { 1 }, None)
        };
        let is_pair = max_items == 2 && list.item_count >= list.list_count + MIN_LISTS_FOR_FIXED_LENGTH;
        let default_bounds = if style.is_loose {
            (1, None)
        } else if is_pair {
            (min_items, Some(2))
        } else {
            default_bounds
        };
        let (min, max) = style.choose_repeat_bounds(list.length_range, default_bounds);
        let expr = if has_leading_separator || separator == Expr::empty() {
            Expr::concat([separator, item]).repeat(if max.is_some() || style.has(MinLength) { min } else { 1 }, max)
        } else {
            Expr::concat([item.clone(), Expr::concat([separator, item]).repeat(min - 1, max.map(|max| max - 1))])
        };
        self.add_capture(expr, "list", false)
    }
}

/// Removes the separator of `list` from the end of `exprs`, and returns whether it did.
fn strip_trailing_separator(exprs: &mut [Expr], list: &ListStructure<ValuePart<'_>>) -> bool {
    let ValueStructure::Part(ValuePart::Text(separator)) = &list.separator else { return false };
    // A space stays with the preceding word, as in `tags: a b`.
    let is_detachable = exprs.len() == 1 || separator.text != " ";
    let Some(last) = exprs.last_mut().filter(|_| is_detachable) else { return false };
    let ExprKind::Literal(text) = last.kind() else { return false };
    let Some(rest) = text.strip_suffix(separator.text) else { return false };
    *last = Expr::literal(rest);
    true
}

/// Returns `expr?`, with a capture moved outside the `?`, so that `(\d+)?` becomes `(\d*)`.
pub(crate) fn make_optional(expr: Expr) -> Expr {
    match expr.kind() {
        ExprKind::Capture { name, body } => make_optional((**body).clone()).capture(name),
        _ => expr.optional(),
    }
}

/// Returns the spaces and symbols that can start `following` or, if it can be whitespace, come after it.
fn find_terminators(following: &[SolvedStructure<'_>], context: &FieldContext) -> Vec<char> {
    let mut terminators = Vec::new();
    if add_first_symbols(following, &mut terminators) {
        terminators.extend(&context.terminators);
    }
    terminators.extend(&context.separators);
    terminators
}

/// Appends the symbols that can start `parts`, skipping spaces. Returns whether `parts` can be empty or whitespace.
fn add_first_symbols(parts: &[SolvedStructure<'_>], symbols: &mut Vec<char>) -> bool {
    let add_text = |text: &str, symbols: &mut Vec<char>| {
        let rest = text.trim_start_matches(' ');
        symbols.extend((rest.len() < text.len()).then_some(' '));
        symbols.extend(rest.chars().next().filter(|c| !c.is_alphanumeric()));
        rest.is_empty()
    };
    parts.iter().all(|part| match part {
        ValueStructure::Part(ValuePart::Text(value)) => add_text(value.text, symbols),
        ValueStructure::Part(ValuePart::Field(field)) => field.is_whitespace() && add_text(field.values[0], symbols),
        ValueStructure::Sequence(inner) => add_first_symbols(inner, symbols),
        ValueStructure::Optional(body) => add_first_symbols(std::slice::from_ref(body), symbols) | true,
        ValueStructure::Union(branches) => branches.iter().fold(false, |may_be_whitespace, branch| {
            add_first_symbols(std::slice::from_ref(branch), symbols) | may_be_whitespace
        }),
        ValueStructure::List(list) => add_first_symbols(std::slice::from_ref(&list.item), symbols),
    })
}

/// Whether `parts` form a code: each number has one width, and the numbers are zero-padded, have at least six digits
/// in total, or occur with uppercase letters.
fn is_fixed_width_code(parts: &[SolvedStructure<'_>], context: &FieldContext) -> bool {
    let numbers: Vec<&VariableField<'_>> = (parts.iter())
        .filter_map(|part| if let ValueStructure::Part(ValuePart::Field(field)) = part { Some(field) } else { None })
        .filter(|field| field.is_digits())
        .collect();
    let widths = || numbers.iter().map(|field| field.get_width_range());
    let has_uppercase = parts.iter().any(|part| match part {
        ValueStructure::Part(part) => part.get_sample_text().bytes().all(|byte| byte.is_ascii_uppercase()),
        _ => false,
    });
    let is_long = !context.is_in_line
        && numbers.len() > 1
        && widths().map(|range| range.0).sum::<usize>() >= 6
        && widths().any(|range| range.0 >= 3);
    widths().all(|(min_width, max_width)| min_width == max_width)
        && (is_long
            || (has_uppercase && numbers.iter().any(|field| field.get_width_range().0 >= 3 && field.values.len() >= 3))
            || numbers.iter().any(|field| is_zero_padded(&field.values)))
}
