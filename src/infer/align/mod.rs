//! Aligns examples into a template, and old and new text into an edit script.

pub(crate) mod document_sample;
pub(crate) mod edit_script;
pub(crate) mod table;
pub(crate) mod template;
