//! The language server, as an editor sees it: every test talks to the real binary.

mod accepting;
mod actions;
mod cancelling;
mod client;
mod clients;
mod conformance;
mod current_regex;
mod hover;
mod insertion;
mod kinds;
mod marks;
mod records;
mod reopening;
mod repair;
mod repeat;
mod robustness;
mod sessions;
mod settings;
mod sync;
mod table;
mod text;
mod trial;
mod unsolicited_ui;
mod workspace;
