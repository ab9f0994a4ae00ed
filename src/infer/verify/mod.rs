//! Verifies a candidate on the labels and on the whole document, with the semantics of the flavor's engine.

pub(crate) mod adapt;
pub(crate) mod grouping;
pub(crate) mod match_index;
pub(crate) mod missed_lines;
pub(crate) mod records;
pub(crate) mod refinement;
pub(crate) mod snapshot;
pub(crate) mod verifier;
pub(crate) mod whole_lines;
