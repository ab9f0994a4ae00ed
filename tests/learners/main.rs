//! Exbar, EDSM and Clark's learner, through the library and through the binary.

mod abbadingo;
mod automata;
mod dfa_command;
mod earley;
mod grammar_command;
mod grammars;
mod lines;
#[cfg(unix)]
mod oracles;
#[cfg(unix)]
mod python;
#[path = "../cli/support.rs"]
mod support;

use fastrand::Rng;

/// A string over `letters` whose length is in `lengths`.
fn random_text(letters: &str, lengths: std::ops::RangeInclusive<usize>, rng: &mut Rng) -> String {
    let letters: Vec<_> = letters.chars().collect();
    (0..rng.usize(lengths)).map(|_| letters[rng.usize(..letters.len())]).collect()
}
