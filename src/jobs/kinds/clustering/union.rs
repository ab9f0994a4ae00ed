//! Generates an alternation for a kind whose lines share too little structure to exclude the other kinds.

use super::line_counts::may_be_truncated;
use super::{KindId, LineClusterer, append_wildcard};
use crate::regex::backtracking;
use crate::regex::expr::{Expr, Regex};
use crate::regex::matcher::interpreter::is_full_match;
use crate::text::lexer::split_words;

/// A line, after the sort key that groups similar lines: the word hashes of its message.
type KeyedLine<'a> = (Vec<u64>, &'a str);

impl LineClusterer {
    /// Partitions `samples` of `kind` until the regex of each part excludes `negatives`, and joins those regexes.
    /// Returns `None` if that takes more than `max_branches`. With `has_truncated_line`, the branches for long samples
    /// end in `.*`.
    pub fn generate_union(
        &self,
        kind: KindId,
        samples: &[&str],
        negatives: &[&str],
        max_branches: usize,
        has_truncated_line: bool,
    ) -> Option<Regex> {
        let mut keyed_lines: Vec<KeyedLine<'_>> =
            samples.iter().map(|&line| (hash_words(self.extract_message(line)), line)).collect();
        keyed_lines.sort_unstable();
        let (mut pending, mut branches) = (vec![&keyed_lines[..]], Vec::new());
        while let Some(part) = pending.pop() {
            if branches.len() + pending.len() >= max_branches {
                return None;
            }
            let lines: Vec<&str> = part.iter().map(|&(_, line)| line).collect();
            let is_consistent = |body: &Expr| {
                lines.iter().all(|line| is_full_match(body, line))
                    && !negatives.iter().any(|line| is_full_match(body, line))
            };
            let is_truncated = has_truncated_line && lines.iter().any(|line| may_be_truncated(line));
            let build_branch = |regex: Regex| {
                let regex = if is_truncated { append_wildcard(regex)? } else { regex };
                Some(regex.body.without_captures())
            };
            let body = self.generate_regex(kind, &lines, negatives).and_then(build_branch);
            match (body.filter(is_consistent), find_split_index(part)) {
                (Some(body), _) => branches.push(body),
                (None, Some(index)) => pending.extend([&part[index..], &part[..index]]),
                (None, None) => branches.push(build_branch(Regex::line(Expr::literal(lines[0])))?),
            }
        }
        backtracking::make_safe(Regex::line(factor_prefix(&branches)))
            .or_else(|| backtracking::make_safe(Regex::line(Expr::alternation(branches))))
    }
}

fn hash_words(text: &str) -> Vec<u64> {
    let mut words = Vec::new();
    split_words(text, &mut words);
    words.iter().map(|word| word.hash).collect()
}

/// Returns the index between the two adjacent `lines` that share the fewest leading words, nearest to the middle.
fn find_split_index(lines: &[KeyedLine<'_>]) -> Option<usize> {
    (1..lines.len()).min_by_key(|&index| {
        let shared_count = lines[index - 1].0.iter().zip(&lines[index].0).take_while(|(a, b)| a == b).count();
        (shared_count, index.abs_diff(lines.len() / 2))
    })
}

/// Returns the alternation of `branches`, with their common prefix written once.
fn factor_prefix(branches: &[Expr]) -> Expr {
    let sequences: Vec<Vec<Expr>> = branches.iter().map(|branch| branch.clone().into_sequence()).collect();
    let is_shared = |&(index, item): &(usize, &Expr)| sequences.iter().all(|other| other.get(index) == Some(item));
    let prefix_length = sequences[0].iter().enumerate().take_while(is_shared).count();
    let suffixes = sequences.iter().map(|sequence| Expr::concat(sequence[prefix_length..].iter().cloned()));
    Expr::concat(sequences[0][..prefix_length].iter().cloned().chain([Expr::alternation(suffixes)]))
}
