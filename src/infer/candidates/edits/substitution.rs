//! Converts a candidate of a rule space to a substitution with as few capture groups as possible.

use super::rule_space::RuleSpace;
use crate::regex::expr::{Boundary, Casing, CharSet, Expr, ExprKind, Regex, RegexSide, ReplacementPart, Substitution};

pub(super) fn build_substitution(rule_space: &RuleSpace, candidate: &[u8], exceptions: &[&str]) -> Substitution {
    let get_choice = |slot: usize| &rule_space.slots[slot][usize::from(candidate[slot])];
    let mut parts: Vec<Expr> = (0..candidate.len()).map(|slot| get_choice(slot).expr.clone()).collect();
    let mut output = Vec::new();
    for part in &rule_space.output {
        match part {
            &ReplacementPart::Group(slot, casing) => match parts[slot].kind() {
                ExprKind::Empty => {}
                ExprKind::Literal(text) => ReplacementPart::Text(casing.of(text)).join(&mut output),
                _ => output.push(part.clone()),
            },
            ReplacementPart::Text(_) => part.clone().join(&mut output),
        }
    }
    merge_adjacent_groups(&mut parts, &mut output);
    let captured: Vec<usize> = (0..parts.len()).filter(|&slot| count_references(&output, slot) > 0).collect();
    for part in &mut output {
        if let ReplacementPart::Group(slot, _) = part {
            *slot = captured.partition_point(|other_slot| other_slot < slot);
        }
    }
    let parts = parts.into_iter().enumerate().map(|(slot, part)| match captured.contains(&slot) {
        true => part.without_captures().capture("part"),
        false => part.without_captures(),
    });
    let build_side = |slot: usize| RegexSide { context: Expr::empty(), boundary: get_choice(slot).boundary.clone() };
    let negative_lookahead = (!exceptions.is_empty()).then(|| RegexSide {
        context: Expr::one_of(exceptions),
        boundary: Boundary::NotNextTo(CharSet::unicode_word()),
    });
    let regex = Regex {
        before: build_side(0),
        body: Expr::concat(parts),
        after: build_side(candidate.len() - 1),
        negative_lookahead,
    };
    Substitution { regex, output }
}

fn count_references(output: &[ReplacementPart], slot: usize) -> usize {
    output.iter().filter(|part| matches!(part, ReplacementPart::Group(other_slot, _) if *other_slot == slot)).count()
}

/// Merges adjacent groups that `output` references only once each, consecutively and without case conversion.
fn merge_adjacent_groups(parts: &mut [Expr], output: &mut Vec<ReplacementPart>) {
    for index in (1..output.len()).rev() {
        if let [ReplacementPart::Group(first, Casing::Same), ReplacementPart::Group(second, Casing::Same)] =
            output[index - 1..=index]
            && first + 1 == second
            && count_references(output, first) + count_references(output, second) == 2
        {
            parts[first] = Expr::concat([std::mem::take(&mut parts[first]), std::mem::take(&mut parts[second])]);
            output.remove(index);
        }
    }
}
