//! A grammar as EBNF.

use std::fmt::{self, Display};

use super::{Grammar, GrammarSymbol, Nonterminal};

/// Past this width, each alternative gets a line.
const LINE_WIDTH: usize = 80;

/// EBNF with `::=`, `|` and `?`. Terminals are in double quotes, with backslash escapes for what is not plainly visible.
impl Display for Grammar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown: Vec<_> =
            (0..self.nonterminals.len()).filter(|&number| self.optional(number).is_none()).collect();
        shown.sort_by_key(|&number| self.nonterminals[number].is_open);
        let lines: Vec<_> = shown.into_iter().map(|number| self.definition(&self.nonterminals[number])).collect();
        out.write_str(&lines.join("\n"))
    }
}

impl Grammar {
    fn definition(&self, head: &Nonterminal) -> String {
        let spell = |body: &Vec<GrammarSymbol>| match &body[..] {
            [] => "\"\"".to_owned(),
            _ => body.iter().map(|symbol| self.spell(symbol)).collect::<Vec<_>>().join(" "),
        };
        let bodies: Vec<_> = head.alternatives.iter().map(spell).collect();
        let is_wide = bodies.iter().map(|body| body.len() + 3).sum::<usize>() > LINE_WIDTH && !head.is_open;
        let bar = if is_wide { format!("\n{:width$}   | ", "", width = head.name.len()) } else { " | ".to_owned() };
        let comment = if head.is_open { " /* or another of the kind */" } else { "" };
        format!("{} ::= {}{comment}", head.name, bodies.join(&bar))
    }

    fn spell(&self, symbol: &GrammarSymbol) -> String {
        match symbol {
            GrammarSymbol::Terminal(text) => format!("{text:?}"),
            GrammarSymbol::Nonterminal(number) => match self.optional(*number) {
                Some(inner) => format!("{}?", self.spell(inner)),
                None => self.nonterminals[*number].name.clone(),
            },
        }
    }

    /// The symbol that a nonterminal only makes optional, if it is written in place with `?`.
    pub(super) fn optional(&self, number: usize) -> Option<&GrammarSymbol> {
        let is_empty_or_one = |number: usize| match &self.nonterminals[number].alternatives[..] {
            [a, b] if a.len() + b.len() == 1 && number != 0 => a.first().or(b.first()),
            _ => None,
        };
        is_empty_or_one(number).filter(|inner| inner.nonterminal().and_then(is_empty_or_one).is_none())
    }
}
