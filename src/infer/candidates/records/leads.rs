//! Hypotheses about the lines before the start line of a record.

use super::affixes::{build_prefixed_line, build_suffixed_line, take_prefix};
use super::starts::StartKind;
use crate::infer::layout::record::{LeadKind, RecordLines, classify_lead};
use crate::regex::expr::record::{LeadLines, build_non_blank};
use crate::regex::expr::{CharSet, Expr};
use crate::text::sample::sort_distinct;

/// Returns the alternatives for the lead lines of `examples`, simplest first.
pub(super) fn generate_leads(examples: &[RecordLines<'_>], start_kind: StartKind) -> Vec<Option<LeadLines>> {
    let texts: Vec<&str> = examples
        .iter()
        .flat_map(|example| example.lead.iter().filter_map(|line| line.strip_prefix(example.indentation)))
        .collect();
    if !texts.is_empty() {
        return vec![Some(build_lead(&texts))];
    }
    // A start line with no keyword may continue the previous line, even if it does in no example.
    let ends_in_bracket = |example: &RecordLines<'_>| example.get_last_text().is_some_and(|text| text == "}");
    if start_kind != StartKind::Shape || !examples.iter().all(ends_in_bracket) {
        return vec![None];
    }
    let list_items = LeadLines { text: build_list_item(), is_repeated: true };
    vec![None, Some(list_items), Some(LeadLines { text: build_words(), is_repeated: false })]
}

fn build_lead(texts: &[&str]) -> LeadLines {
    let has_kind = |kind| texts.iter().any(|text| classify_lead(text) == Some(kind));
    let annotations = texts.iter().filter(|text| classify_lead(text) == Some(LeadKind::Annotation));
    let markers = sort_distinct(annotations.map(|text| get_first_symbol(text)));
    let branches = [
        has_kind(LeadKind::Annotation).then(|| build_prefixed_line(Expr::one_of(&markers))),
        (has_kind(LeadKind::ListItem) && !has_kind(LeadKind::Annotation)).then(build_list_item),
        has_kind(LeadKind::Words).then(build_words),
    ];
    let is_repeated = has_kind(LeadKind::Annotation) || has_kind(LeadKind::ListItem);
    LeadLines { text: Expr::alternation(branches.into_iter().flatten()), is_repeated }
}

/// Returns `text` through its first character that is not a space.
fn get_first_symbol(text: &str) -> &str {
    &text[..text.ceil_char_boundary(take_prefix(text, |c| c == ' ').len() + 1)]
}

fn build_list_item() -> Expr {
    Expr::concat([build_non_blank(), build_suffixed_line(Expr::literal(','))])
}

fn build_words() -> Expr {
    let members = CharSet::word().union(&" *&".chars().collect());
    Expr::concat([Expr::class(CharSet::word()), Expr::class(members).star()])
}
