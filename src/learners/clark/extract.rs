//! Reads a small grammar off the table.
//!
//! Slots with equal columns are one nonterminal, and so are rules with equal rows: Clark's congruence classes. A
//! nonterminal names the smaller ones that it includes, and does not repeat their rules.

use std::collections::{BTreeMap, BTreeSet};

use super::bits::BitSet;
use super::families::TokenFamily;
use super::forest::ForestNode;
use super::grammar::{Grammar, GrammarSymbol, Nonterminal};
use super::lexicon::{Lexicon, TerminalKind, TokenId};
use super::table::{ObservationTable, START};

/// The grammar of `table`, with one more alternative for each of the `listed` words.
pub(super) fn extract(
    table: &ObservationTable,
    listed: &[&[TokenId]],
    families: &[TokenFamily],
    lexicon: &Lexicon,
) -> Grammar {
    let sets = rule_sets(table);
    // The nonterminals are the start, then one for each set, then one for each family.
    let of_set =
        |set: &BitSet| GrammarSymbol::Nonterminal(1 + sets.iter().position(|other| other == set).unwrap_or_default());
    let family = |token: &TokenId| families.iter().position(|family| family.delegate == *token);
    let terminal =
        |tokens: &[TokenId]| GrammarSymbol::Terminal(tokens.iter().map(|&token| lexicon.text(token)).collect());
    let of_word = |word: &[TokenId]| -> Vec<GrammarSymbol> {
        let runs = word.chunk_by(|a, b| family(a).or(family(b)).is_none());
        runs.map(|run| {
            family(&run[0]).map_or_else(|| terminal(run), |at| GrammarSymbol::Nonterminal(1 + sets.len() + at))
        })
        .collect()
    };
    let body = |rule: usize| match table.forest.shape(table.rules[rule].tree) {
        ForestNode::Leaf(token) => of_word(&[*token]),
        _ => table.slots[table.rules[rule].slots.clone()].iter().map(|slot| of_set(&slot.rules)).collect(),
    };

    let whole = [vec![of_set(&table.slots[START].rules)]].into_iter();
    let start = whole.chain(listed.iter().map(|word| of_word(word))).collect();
    let phrases = sets.iter().map(|set| {
        let (included, rest) = split(set, &sets);
        included.into_iter().map(|subset| vec![of_set(subset)]).chain(rest.iter().map(body)).collect()
    });
    let anonymous = |alternatives| Nonterminal { name: String::new(), alternatives, is_open: false };
    let tokens = families.iter().map(|family| Nonterminal {
        name: family_name(family.kind).to_owned(),
        alternatives: family.members.iter().map(|&member| vec![terminal(&[member])]).collect(),
        is_open: true,
    });
    Grammar::tidy([start].into_iter().chain(phrases).map(anonymous).chain(tokens).collect())
}

/// The distinct columns, and the classes of rules with equal rows.
fn rule_sets(table: &ObservationTable) -> Vec<BitSet> {
    let mut sets: BTreeSet<_> = table.slots.iter().map(|slot| slot.rules.clone()).collect();
    let mut classes = BTreeMap::<Vec<bool>, BitSet>::new();
    for rule in 0..table.rules.len() {
        classes.entry(sets.iter().map(|set| set.contains(rule)).collect()).or_default().insert(rule);
    }
    sets.extend(classes.into_iter().filter(|(row, _)| row.contains(&true)).map(|(_, class)| class));
    sets.into_iter().collect()
}

/// A few smaller sets that make up most of `set`, and its other rules.
fn split<'a>(set: &BitSet, sets: &'a [BitSet]) -> (Vec<&'a BitSet>, BitSet) {
    let subsets: Vec<_> = sets.iter().filter(|&other| other != set && other.is_subset(set)).collect();
    let mut included = Vec::new();
    let mut rest = set.clone();
    loop {
        // Of those that bring the most, the smallest overlaps least.
        let gain = |subset: &BitSet| subset.iter().filter(|&rule| rest.contains(rule)).count();
        let best = subsets.iter().max_by_key(|subset| (gain(subset), std::cmp::Reverse(subset.len())));
        let Some(&best) = best.filter(|best| best.intersects(&rest)) else { return (included, rest) };
        best.iter().for_each(|rule| rest.remove(rule));
        included.push(best);
    }
}

fn family_name(kind: TerminalKind) -> &'static str {
    match kind {
        TerminalKind::Number => "NUMBER",
        TerminalKind::Quoted("\"") => "STRING",
        TerminalKind::Quoted("'") => "SINGLE_QUOTED",
        TerminalKind::Quoted("`") => "BACKQUOTED",
        TerminalKind::Quoted("'''") => "LONG_SINGLE_QUOTED",
        TerminalKind::Quoted(_) => "LONG_STRING",
        TerminalKind::Comment(_) => "COMMENT",
        _ => "NAME",
    }
}
