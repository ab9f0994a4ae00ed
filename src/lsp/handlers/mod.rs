//! The request handlers, in one file for each feature.

mod code_action;
mod command;
mod current_regex;
mod export;
mod hover;
mod kinds;
mod matches;
mod repair;
mod repeat;
mod search;
mod session;
mod sync;
mod table;
mod trial;
mod trial_actions;
mod workspace;
