//! The inference session of a document: its labels, candidates and match counts.

pub(crate) mod candidate;
mod correction_history;
pub(crate) mod difference;
pub(crate) mod fields;
pub(crate) mod marks;
pub(crate) mod match_counts;
pub(crate) mod record_candidate;
mod record_marks;
mod record_offer;
pub(crate) mod search;
pub(crate) mod selection;
pub(crate) mod session;
mod single_search;
pub(crate) mod source;
