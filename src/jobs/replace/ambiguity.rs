//! Detects that the pairs do not determine the rule: two likely rules have different outputs on many lines.

use super::Rule;
use crate::text::document::Document;

/// A rule is likely if its probability is at least this fraction of the best rule's.
const MIN_PROBABILITY_RATIO: f32 = 0.5;
/// Two rules are in conflict if they differ on at least this many lines, and on more than `MAX_DIFFERING_FRACTION` of
/// the lines that either changes.
const MIN_DIFFERING_LINES: usize = 3;
const MAX_DIFFERING_FRACTION: f32 = 0.1;
/// A longer line is chosen as the example only if there is no shorter one.
const PREFERRED_LINE_BYTES: usize = 120;

/// A conflict between the best rule and another likely rule.
#[derive(Debug)]
pub(crate) struct Ambiguity<'d> {
    /// The index of the other rule.
    pub rule_index: usize,
    /// The number of lines that either rule changes.
    pub changed_line_count: usize,
    pub differing_line_count: usize,
    /// A line on which the outputs differ. A pair with this input rules out one of the two.
    pub line: &'d str,
}

/// Returns the first conflict of `rules[0]` with another likely rule on `document`.
pub(crate) fn find_ambiguity<'d>(rules: &[Rule], document: &'d Document) -> Option<Ambiguity<'d>> {
    let min_probability = rules.first()?.probability() * MIN_PROBABILITY_RATIO;
    (1..rules.len())
        .filter(|&index| rules[index].probability() >= min_probability)
        .filter_map(|index| compare_with_best(rules, index, document))
        .find(Ambiguity::is_significant)
}

/// Returns `None` if the rule at `rule_index` has the same output on `document` as the best rule.
fn compare_with_best<'d>(rules: &[Rule], rule_index: usize, document: &'d Document) -> Option<Ambiguity<'d>> {
    let (mut changed_line_count, mut differing_lines) = (0, Vec::new());
    for line in document.lines() {
        let [best_output, other_output] = [0, rule_index].map(|index| rules[index].rewriter().rewrite(line));
        changed_line_count += usize::from(best_output != line || other_output != line);
        differing_lines.extend((best_output != other_output).then_some(line));
    }
    let line = differing_lines.iter().min_by_key(|line| line.len().max(PREFERRED_LINE_BYTES))?;
    Some(Ambiguity { rule_index, changed_line_count, differing_line_count: differing_lines.len(), line })
}

impl Ambiguity<'_> {
    fn is_significant(&self) -> bool {
        self.differing_line_count >= MIN_DIFFERING_LINES
            && self.differing_line_count as f32 > MAX_DIFFERING_FRACTION * self.changed_line_count as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::replace::{Pair, learn_literal};

    /// Compares `old` → `new` with `old()` → `new()`, on lines that both change and lines that only the first changes.
    fn count_conflicts(probability: f32, common_line_count: usize, differing_line_count: usize) -> Option<usize> {
        let rename = learn_literal(&[Pair { from: "old", to: "new" }]).unwrap();
        let rename_call = Rule::new(vec![Pair { from: "old()", to: "new()" }.to_literal_substitution()]).unwrap();
        let rules = [rename.with_probability(1.0 - probability), rename_call.with_probability(probability)];
        let text = "old()\n".repeat(common_line_count) + &"old.x\n".repeat(differing_line_count);
        let document = Document::new(text).unwrap();
        let ambiguity = find_ambiguity(&rules, &document)?;
        assert_eq!((ambiguity.line, ambiguity.rule_index), ("old.x", 1));
        Some(ambiguity.differing_line_count)
    }

    #[test]
    fn a_conflict_requires_a_likely_rule_and_many_differing_lines() {
        assert_eq!(count_conflicts(0.45, 10, 5), Some(5));
        assert_eq!(count_conflicts(0.05, 10, 5), None);
        assert_eq!(count_conflicts(0.45, 100, 5), None);
        assert_eq!(count_conflicts(0.45, 2, 2), None);
    }
}
