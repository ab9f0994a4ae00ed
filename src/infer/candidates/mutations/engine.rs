//! Runs a regex with its flavor's semantics, to verify a repair.

use regex_automata::meta;

use crate::regex::render::Flavor;
use crate::regex::syntax::translate;

pub(super) enum Engine {
    Automaton(meta::Regex),
    Backtracker(fancy_regex::Regex),
}

impl Engine {
    /// Compiles `regex`. The error is a message.
    pub fn compile(regex: &str, flavor: Flavor, flags: &str) -> Result<Self, String> {
        let text = translate(regex, flavor, flags).map_err(|error| error.to_string())?.text;
        match meta::Builder::new().configure(meta::Config::new().onepass(false).dfa(false)).build(&text) {
            Ok(automaton) => Ok(Self::Automaton(automaton)),
            Err(_) => fancy_regex::Regex::new(&text).map(Self::Backtracker).map_err(|error| error.to_string()),
        }
    }

    /// Returns whether `text` contains a match, or `None` if the backtracking limit is exceeded.
    pub fn is_match(&self, text: &str) -> Option<bool> {
        match self {
            Self::Automaton(automaton) => Some(automaton.is_match(text)),
            Self::Backtracker(backtracker) => backtracker.is_match(text).ok(),
        }
    }
}
