//! An open document: its text, its edits, and the spans that are tracked through them.

pub(crate) mod buffer;
pub(crate) mod change;
pub(crate) mod document_type;
pub(crate) mod edit;
pub(crate) mod history;
pub(crate) mod inserted_regexes;
pub(crate) mod masked_text;
pub(crate) mod snapshot_cache;
pub(crate) mod state;
pub(crate) mod text_matcher;
pub(crate) mod tracked_spans;
pub(crate) mod trial_anchor;
pub(crate) mod trial_labels;
