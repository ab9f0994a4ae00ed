//! The published learning algorithms: fAST, state merging (EDSM and Exbar) and Clark's grammar learner.

pub mod automata;
pub mod clark;
pub mod fast;
pub mod merge;
