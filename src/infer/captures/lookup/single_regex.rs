//! Joins the locators of a lookup into one whole-line regex, with `.*` for the text between them.

use std::ops::Range;

use super::locator::{FieldLocator, build_context_expr};
use super::scope::EventIdentifier;
use crate::infer::captures::Field;
use crate::infer::captures::column::build_negated_class;
use crate::regex::backtracking;
use crate::regex::expr::{Boundary, Expr, Regex};

/// A part of the example that the regex describes.
struct RegexPart {
    bytes: Range<usize>,
    /// `None` for constant text.
    group: Option<Expr>,
    /// The condition after the part.
    boundary: Boundary,
}

/// Returns a regex with the fields in the order of their example, or `None` if it can backtrack excessively.
pub(super) fn join_locators(
    fields: &[&Field<'_>],
    locators: &[FieldLocator],
    identifier: Option<EventIdentifier>,
) -> Option<Regex> {
    let example = fields[0].example;
    let (mut exprs, mut offset, mut boundary) = (Vec::new(), 0, Boundary::Open);
    for part in list_parts(fields, locators, identifier) {
        if part.bytes.start > offset {
            exprs.push(build_gap(&boundary));
        }
        let bytes = part.bytes.start.max(offset)..part.bytes.end.max(offset);
        if part.bytes.end >= offset {
            (offset, boundary) = (part.bytes.end, part.boundary);
        }
        exprs.push(part.group.unwrap_or_else(|| build_context_expr(example, bytes)));
    }
    exprs.push(build_gap(&boundary));
    Some(Regex::line(Expr::concat(exprs))).filter(|regex| backtracking::check(regex).is_ok())
}

/// Returns the identifier, the contexts and the groups, sorted by position. Constant parts may overlap.
fn list_parts(fields: &[&Field<'_>], locators: &[FieldLocator], identifier: Option<EventIdentifier>) -> Vec<RegexPart> {
    let example = fields[0].example;
    // The character before a word stands for its boundary.
    let include_neighbor = |bytes: &Range<usize>| example.floor_char_boundary(bytes.start.saturating_sub(1))..bytes.end;
    let build_constant = |bytes, boundary| RegexPart { bytes, group: None, boundary };
    let mut parts: Vec<_> = identifier
        .map(|identifier| build_constant(include_neighbor(&identifier.bytes), EventIdentifier::get_boundary()))
        .into_iter()
        .collect();
    for (field, FieldLocator { before, after, regex, .. }) in fields.iter().zip(locators) {
        let starts_with_word = matches!(before.boundary, Boundary::NotNextTo(_));
        let before_bytes = if starts_with_word { include_neighbor(&before.bytes) } else { before.bytes.clone() };
        let group = Some(regex.body.clone().capture(field.name));
        parts.extend([
            build_constant(before_bytes, Boundary::Open),
            RegexPart { bytes: field.bytes.clone(), group, boundary: Boundary::Open },
            build_constant(after.bytes.clone(), after.boundary.clone()),
        ]);
    }
    parts.sort_by_key(|part| (part.bytes.start, part.bytes.end));
    parts
}

/// Matches any text that may follow a part with `boundary`.
fn build_gap(boundary: &Boundary) -> Expr {
    let any_text = build_negated_class(None).star();
    match boundary {
        Boundary::Open => any_text,
        Boundary::Line => Expr::empty(),
        Boundary::NotNextTo(set) => Expr::concat([Expr::class(set.complement()), any_text]).optional(),
    }
}
