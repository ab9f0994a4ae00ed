//! An automaton as text. `alphabet` names its symbols.

use std::collections::BTreeMap;

use super::{Dfa, DfaState};

impl Dfa {
    /// A line for each state: `>` marks the start and `*` accepts, and each target follows the symbols that lead to it.
    pub fn to_table(&self, alphabet: &[String]) -> String {
        let width = (self.states.len() - 1).to_string().len();
        let line = |(number, state): (usize, &DfaState)| {
            let start = if number == 0 { '>' } else { ' ' };
            let accepts = if state.accepting { '*' } else { ' ' };
            let moves = grouped(state, alphabet).map(|(target, symbols)| format!("   {symbols} -> {target:<width$}"));
            format!("{start}{accepts} {number:>width$}{}", moves.collect::<String>()).trim_end().to_owned()
        };
        self.states.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
    }

    /// A graph in Graphviz's language.
    pub fn to_dot(&self, alphabet: &[String]) -> String {
        let mut dot = String::from("digraph dfa {\n  rankdir=LR;\n  start [shape=point];\n  start -> 0;\n");
        for (number, state) in self.states.iter().enumerate() {
            let shape = if state.accepting { "doublecircle" } else { "circle" };
            dot += &format!("  {number} [shape={shape}];\n");
            for (target, symbols) in grouped(state, alphabet) {
                // Graphviz reads escapes such as \N, and HTML entities, in a label.
                let label = symbols.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
                dot += &format!("  {number} -> {target} [label=\"{label}\"];\n");
            }
        }
        dot + "}"
    }
}

/// Each target of `state` with its symbols, in the order of their first symbols.
fn grouped(state: &DfaState, alphabet: &[String]) -> impl Iterator<Item = (usize, String)> {
    let mut symbols = BTreeMap::<usize, Vec<_>>::new();
    state.moves.iter().for_each(|&(symbol, target)| symbols.entry(target).or_default().push(symbol));
    let mut groups: Vec<_> = symbols.into_iter().collect();
    groups.sort_unstable_by_key(|(_, symbols)| symbols[0]);
    groups.into_iter().map(|(target, symbols)| {
        (target, symbols.iter().map(|&symbol| spell(&alphabet[symbol as usize])).collect::<Vec<_>>().join(" "))
    })
}

/// A name of ASCII letters and digits as it is, and any other quoted, with escapes for what is invisible.
fn spell(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) { name.to_owned() } else { format!("{name:?}") }
}
