//! The editor features, one per module.

pub(crate) mod cluster_view;
mod edit_example;
pub(crate) mod hover;
pub(crate) mod hover_target;
pub(crate) mod insertion;
pub(crate) mod insertion_edit;
mod record_table;
pub(crate) mod repair;
pub(crate) mod repeat;
pub(crate) mod runnable_regex;
pub(crate) mod short_form;
pub(crate) mod source_context;
pub(crate) mod table;
pub(crate) mod trial;
pub(crate) mod typed_regex;
pub(crate) mod workspace;
