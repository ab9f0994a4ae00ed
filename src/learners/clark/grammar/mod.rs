//! Context-free grammars, as the learner hands them out.

mod ebnf;
mod sample;
mod tidy;

/// A context-free grammar. Its first nonterminal is the start, and each one derives some string.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grammar {
    nonterminals: Vec<Nonterminal>,
}

/// A nonterminal with its rules.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Nonterminal {
    /// Capital letters, digits and `_`.
    pub name: String,
    /// The right side of each rule.
    pub alternatives: Vec<Vec<GrammarSymbol>>,
    /// Whether it lists the names, numbers or strings that were seen, and the oracle took a new one just as well.
    pub is_open: bool,
}

/// One symbol in the right side of a rule.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum GrammarSymbol {
    /// This text, which is not empty.
    Terminal(String),
    /// A place in [`Grammar::nonterminals`].
    Nonterminal(usize),
}

impl GrammarSymbol {
    fn nonterminal(&self) -> Option<usize> {
        match self {
            Self::Terminal(_) => None,
            Self::Nonterminal(number) => Some(*number),
        }
    }
}

impl Grammar {
    /// Its nonterminals, in the order that a reader meets them.
    pub fn nonterminals(&self) -> &[Nonterminal] {
        &self.nonterminals
    }

    /// Each rule, as its left and right side.
    pub fn rules(&self) -> impl Iterator<Item = (&Nonterminal, &[GrammarSymbol])> {
        self.nonterminals.iter().flat_map(|head| head.alternatives.iter().map(move |body| (head, &body[..])))
    }
}
