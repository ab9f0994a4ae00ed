//! Ranks candidates: their features, the log-linear model, and the best-first search.

pub(crate) mod attributes;
pub(crate) mod correction;
pub(crate) mod features;
pub(crate) mod inputs;
pub(crate) mod model;
pub(crate) mod network;
pub(crate) mod posterior;
pub(crate) mod predicate_order;
pub(crate) mod search;
mod task_features;
pub mod training;
pub(crate) mod weights;
