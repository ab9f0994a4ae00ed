//! A recogniser that shares nothing with the learner, to check its grammars.

use std::collections::HashSet;

use rexample::clark::{Grammar, GrammarSymbol, Nonterminal};

/// Whether the listed rules derive `text`.
pub fn derives(grammar: &Grammar, text: &str) -> bool {
    derives_with(grammar, text, |_, _| None)
}

/// As [`derives`], but an open nonterminal also derives the `unseen` bytes at the start of the rest of the text.
pub fn derives_with(grammar: &Grammar, text: &str, unseen: impl Fn(&Nonterminal, &str) -> Option<usize>) -> bool {
    let all = grammar.nonterminals();
    // An item is a head, what is left of its body, and where it began.
    type Item<'a> = (usize, &'a [GrammarSymbol], usize);
    let mut scanned: Vec<Vec<Item>> = vec![Vec::new(); text.len() + 1];
    let mut waiting: Vec<Vec<Vec<Item>>> = vec![vec![Vec::new(); all.len()]; text.len() + 1];
    let whole = all.len();
    scanned[0].push((whole, &[GrammarSymbol::Nonterminal(0)], 0));
    let mut seen = HashSet::new();
    for at in 0..=text.len() {
        let mut agenda = std::mem::take(&mut scanned[at]);
        seen.clear();
        while let Some(item @ (head, rest, origin)) = agenda.pop() {
            if !seen.insert(item) {
                continue;
            }
            match rest.split_first() {
                None => agenda.extend(waiting[origin].get(head).into_iter().flatten()),
                Some((GrammarSymbol::Terminal(terminal), rest)) if text[at..].starts_with(terminal) => {
                    scanned[at + terminal.len()].push((head, rest, origin));
                }
                Some((GrammarSymbol::Terminal(_), _)) => {}
                Some((&GrammarSymbol::Nonterminal(next), rest)) => {
                    if waiting[at][next].is_empty() {
                        agenda.extend(all[next].alternatives.iter().map(|body| (next, &body[..], at)));
                    }
                    waiting[at][next].push((head, rest, origin));
                    agenda.extend(seen.contains(&(next, &[], at)).then_some((head, rest, origin)));
                    if let Some(length) = unseen(&all[next], &text[at..]).filter(|_| all[next].is_open) {
                        scanned[at + length].push((head, rest, origin));
                    }
                }
            }
        }
    }
    seen.contains(&(whole, &[], 0))
}
