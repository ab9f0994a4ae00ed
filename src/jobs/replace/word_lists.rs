//! Extends a rule that joins and recases a varying number of words to more words than the pairs have.
//!
//! A replacement cannot convert each round of a repetition, so each number of words needs its own step.

use super::Rule;
use crate::regex::expr::{Casing, Expr, ExprKind, Regex, ReplacementPart, Substitution};

/// The maximum number of words that an optional word stands for. It keeps a typical rule within sed's nine groups.
const MAX_REPEAT_COUNT: usize = 6;

/// An optional separator and an optional captured word in the body of a substitution, as in `-?(\w*)`.
struct OptionalWord {
    /// The index of the separator in the body's sequence.
    part_index: usize,
    group_index: usize,
    /// The separator and the captured word, both required.
    required_parts: [Expr; 2],
}

/// If `rule` has one step, which converts the case of an optional word, returns it preceded by a step for each greater
/// number of words, longest first.
pub(super) fn extend_to_longer_lists(rule: &Rule) -> Option<Rule> {
    let [step] = rule.steps() else { return None };
    let word = OptionalWord::find(step)?;
    let longer_steps = (2..=MAX_REPEAT_COUNT).rev().map(|count| word.repeat_in(step, count));
    Rule::new(longer_steps.chain([step.clone()]).collect())
}

impl OptionalWord {
    fn find(step: &Substitution) -> Option<Self> {
        let parts = step.regex.body.clone().into_sequence();
        parts.windows(2).enumerate().find_map(|(part_index, window)| {
            let ExprKind::Repeat { body: separator, min: 0, max: Some(1) } = window[0].kind() else { return None };
            let ExprKind::Capture { name, body: word } = window[1].kind() else { return None };
            let ExprKind::Repeat { body: word_char, min: 0, max: None } = word.kind() else { return None };
            let group_index = parts[..part_index].iter().map(|part| part.capture_names().len()).sum();
            let is_converted = |part: &ReplacementPart| {
                matches!(*part, ReplacementPart::Group(index, casing) if index == group_index && casing != Casing::Same)
            };
            let required_parts = [(**separator).clone(), (**word_char).clone().plus().capture(name)];
            step.output.iter().any(is_converted).then_some(Self { part_index, group_index, required_parts })
        })
    }

    /// Returns `step` with `count` required words in place of this optional one.
    fn repeat_in(&self, step: &Substitution, count: usize) -> Substitution {
        let mut parts = step.regex.body.clone().into_sequence();
        let words = std::iter::repeat_n(self.required_parts.clone(), count).flatten();
        parts.splice(self.part_index..self.part_index + 2, words);
        let mut output = Vec::new();
        for part in &step.output {
            match *part {
                ReplacementPart::Group(index, casing) if index >= self.group_index => {
                    let first_index = if index == self.group_index { index } else { index + count - 1 };
                    output.extend((first_index..index + count).map(|index| ReplacementPart::Group(index, casing)));
                }
                _ => output.push(part.clone()),
            }
        }
        Substitution { regex: Regex { body: Expr::concat(parts), ..step.regex.clone() }, output }
    }
}
