//! Editor features, expressed in lines and byte offsets and independent of protocol types.
//!
//! A `DocumentState` is an open document with its `InferenceSession`. A clone of it is a snapshot. Every function here
//! that takes a `Budget` is slow, and runs on a snapshot.

pub(crate) mod document;
pub(crate) mod error;
pub(crate) mod features;
pub(crate) mod inference;
pub(crate) mod presentation;
pub(crate) mod settings;
