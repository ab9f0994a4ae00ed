//! The fAST search (Raynal, Buob and Quénot, 2023): one search, and two objectives.
//!
//! [`learn_chars`] searches over characters and [`PatternLearner`] over patterns. [`Problem`] is the latter's search,
//! for any alphabet. `docs/fast.md` explains them.

mod chars;
mod density;
mod density_objective;
mod frame;
mod generalize;
mod lattice;
mod local_search;
mod mdl_objective;
mod mutate;
mod objective;
mod parse;
mod pattern_alphabet;
mod patterns;
mod plan;
mod positions;
mod queue;
mod search;
#[cfg(test)]
mod tests;
mod top_k;
mod tree;
mod words;

pub use self::chars::learn_chars;
pub use self::lattice::{LatticeEdge, StringLattice};
pub use self::mdl_objective::Problem;
pub use self::parse::{LatticeParse, Parser};
pub use self::patterns::PatternLearner;
pub(crate) use self::queue::CyclicQueue;
pub use self::top_k::Scored;
pub use self::tree::{Leaf, Op, RegexTree};
